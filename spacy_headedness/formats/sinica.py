"""The Sinica Treebank's notation, rewritten as brackets."""

import re
from collections.abc import Iterable, Iterator

from ..errors import HeadednessError
from ..files.encodings import split_lines
from ..trees.brackets import HEAD_MARK
from ..trees.labels import escape
from .batches import RawTree
from .limits import MAX_LEAF_BYTES, MAX_NODES, TOO_LARGE

SINICA_LINE = re.compile(r"(?a)^[ \t]*#[^\s\[\]()]*\[\d+\][ \t]*(?=[^\s()]+\()", re.MULTILINE)

_NEXT_TREE = re.compile(r"(?a)(?<=[)#\s])(?=#\d[^\s\[\]()#]*\[\d+\])")
_PIECE = re.compile(r"([^()|]*)([()|])")
_EXAMPLE = "A line looks like #1:1.[0] NP(property:Na:花|Head:Nab:貓)#。(PERIODCATEGORY)"


def cut_sinica(pieces: Iterable[str], source: str) -> Iterator[RawTree]:
    """Roles other than `Head` are dropped, and so is the punctuation after the tree."""
    has_begun = False
    for number, line in _split_joined(split_lines(pieces, source)):
        identifier = SINICA_LINE.match(line)
        has_begun = has_begun or bool(identifier)
        looks_like_tree = re.match(r"#\d" if line.startswith("#") else r".*\(.*:", line)
        if not identifier and not ("Head:" in line or (has_begun and looks_like_tree)):
            continue
        text = line[identifier.end() if identifier else 0 :]
        try:
            yield source, number, _to_brackets(text)
        except HeadednessError as error:
            yield source, number, HeadednessError(error.problem, source, number)


def _split_joined(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Several trees may share a line."""
    for number, line in lines:
        for part in _NEXT_TREE.split(line) if "]" in line else [line]:
            yield number, part


def _to_brackets(text: str) -> str:
    if len(text) > MAX_LEAF_BYTES // 4:  # So many bytes may go to a character.
        raise HeadednessError(TOO_LARGE)
    pieces: list[str] = []
    open_heads: list[list[int]] = []
    follows_phrase = False
    position = 0
    while match := _PIECE.match(text, position):
        content, delimiter = match.groups()
        position = match.end()
        fields = [part.strip() for part in content.split(":")]
        if follows_phrase:
            if fields != [""] or delimiter == "(":
                break
        elif delimiter == "(" or (open_heads and len(fields) >= 3 and all(fields[-2:])):
            if open_heads and fields[0] == "Head" and len(fields) > 1:
                open_heads[-1].append(len(pieces))
            if delimiter == "(":
                pieces.append("(" + escape(fields[-1]))
                open_heads.append([])
            else:
                pieces += ["(" + escape(fields[-2]), escape(fields[-1]) + ")"]
        else:
            raise HeadednessError(f"the leaf {content[:40]!r} is not role:tag:word. {_EXAMPLE}")
        if len(pieces) > 2 * MAX_NODES:
            raise HeadednessError(TOO_LARGE)
        follows_phrase = delimiter == ")"
        if follows_phrase:
            heads = open_heads.pop()
            if len(heads) == 1:  # With several or none, the phrase has no gold head.
                pieces[heads[0]] += HEAD_MARK
            pieces.append(")")
            if not open_heads:
                if text[position:].strip()[:1] in ("", "#"):
                    return " ".join(pieces)
                break
    raise HeadednessError(f"the brackets are unbalanced. {_EXAMPLE}")
