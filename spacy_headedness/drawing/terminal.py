"""A tree on its side, one word a line, which fits a terminal at any sentence length."""

from rich.cells import cell_len

from ..trees.forest import Forest
from .captions import captions, rival_heads

# By whether the child is the first and the last: the light and the heavy branch.
_BRANCHES = {(True, True): "─━", (True, False): "┬┯", (False, False): "├┝", (False, True): "└┕"}
_MAX_WORD_COLUMN = 100
_BOLD, _RED, _RESET = "\x1b[1;36m", "\x1b[1;31m", "\x1b[0m"


def draw_text(tree: Forest, other: Forest | None = None, *, colour: bool = False) -> str:
    """Heavy lines and `=H` mark the heads, and `=?` the other version's where they differ."""
    shape, (labels, words) = tree.shape, captions(tree)
    rivals = set(rival_heads(tree, other).tolist())
    margins: list[str] = [""]
    rows: list[tuple[str, int]] = []
    row, width = "", 0
    for node, (depth, parent) in enumerate(zip(shape.depth, shape.parent, strict=True)):
        is_head, is_last = int(tree.is_head[node]), node == shape.last_child[parent]
        text = labels[node] + "=H" * is_head + "=?" * (node in rivals)
        if depth:
            text = f" {_BRANCHES[node == parent + 1, is_last][is_head]}{'─━'[is_head]} {text}"
        if not row:
            row, width = margins[depth], len(margins[depth])
        style = _BOLD if is_head else _RED if node in rivals else ""
        row += style + text + _RESET if colour and style else text
        width += cell_len(text)
        below = " │" if depth and not is_last else ""
        margins[depth + 1 :] = [margins[depth] + below.ljust(cell_len(text))]
        if shape.is_leaf[node]:
            rows.append((row, width))
            row = ""
    column = min(max(width for _, width in rows), _MAX_WORD_COLUMN)
    return "".join(
        f"{row} {'·' * (column - width)}· {word}\n"
        for (row, width), word in zip(rows, words, strict=True)
    )
