"""A tree on its side, one word a line, which fits a terminal at any sentence length."""

from collections.abc import Iterator

import numpy as np
from rich.cells import cell_len

from ..errors import HeadednessError
from ..trees.forest import Forest
from .captions import captions, rival_heads

MAX_CHARACTERS = 500_000_000
"""Each line is as long as its word is deep, so a picture grows with the square of the depth."""

# By whether the child is the first and the last: the light and the heavy branch.
_BRANCHES = {(True, True): "─━", (True, False): "┬┯", (False, False): "├┝", (False, True): "└┕"}
_MAX_WORD_COLUMN = 100
_BOLD, _RED, _RESET = "\x1b[1;36m", "\x1b[1;31m", "\x1b[0m"


def draw_lines(tree: Forest, other: Forest | None = None, *, colour: bool = False) -> Iterator[str]:
    """Heavy lines and `=H` mark the heads, and `=?` the other version's where they differ."""
    shape, (labels, words) = tree.shape, captions(tree)
    rivals = set(rival_heads(tree, other).tolist())
    is_last = (np.arange(len(shape)) == shape.last_child[shape.parent]).tolist()
    cells, lefts = [], []
    rights: list[int] = []
    for node, parent in enumerate(shape.parent.tolist()):
        is_head = int(tree.is_head[node])
        text = labels[node] + "=H" * is_head + "=?" * (node in rivals)
        if node:
            branch = _BRANCHES[node == parent + 1, is_last[node]][is_head]
            text = f" {branch}{'─━'[is_head]} {text}"
        style = _BOLD if is_head else _RED if node in rivals else ""
        cells.append(style + text + _RESET if colour and style else text)
        lefts.append(rights[parent] if node else 0)
        rights.append(lefts[node] + cell_len(text))
    leaves = shape.leaves.tolist()
    if sum(rights[leaf] for leaf in leaves) > MAX_CHARACTERS:
        problem = f"This tree would take over {MAX_CHARACTERS:,} characters. Draw it as .svg."
        raise HeadednessError(problem)

    column = min(max(rights[leaf] for leaf in leaves), _MAX_WORD_COLUMN)
    margin, first = "", 0
    for leaf, word in zip(leaves, words, strict=True):
        margin, nodes = margin[: lefts[first]], range(first, leaf + 1)
        dots = "·" * (column - rights[leaf])
        yield f"{margin}{''.join(cells[first : leaf + 1])} {dots}· {word}\n"
        # Below a child that is not the last, its parent's line runs on.
        margin += "".join(
            (" │" if node and not is_last[node] else "").ljust(rights[node] - lefts[node])
            for node in nodes
        )
        first = leaf + 1
