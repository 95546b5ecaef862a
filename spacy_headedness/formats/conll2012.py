"""The parse column of CoNLL-2012 files, rewritten as brackets."""

import re
from collections.abc import Iterable, Iterator

from ..errors import HeadednessError
from ..trees.labels import escape
from .batches import RawTree, name_tree
from .limits import MAX_NODES, TOO_LARGE, is_too_large
from .rows import Rows, split_cells, split_rows

_PARSE_CELL = r"((?:\([^\s()*]+){0,30000})\*(\)*)(?:\s|$)"
# Between single tabs, a cell may be empty, and a word may hold a space.
_TABBED = r"\S+\t\d+\t(\d+)\t([^\t\n]*)\t(\S*)\t" + _PARSE_CELL
_SPACED = r"\S+[ \t]+\d+[ \t]+(\d+)[ \t]+(\S+)[ \t]+(\S+)[ \t]+" + _PARSE_CELL
_TABBED_ROW, _SPACED_ROW = re.compile(_TABBED, re.ASCII), re.compile(_SPACED, re.ASCII)
CONLL2012_ROW = re.compile(rf"(?am)^[ \t]*(?:{_TABBED}|{_SPACED})")

has_empty_word = re.compile(r"\S+\t\d+\t\d+\t *\t").match
EMPTY_WORD = "the fourth column is empty. Put the word there."

# Lines before it are a title. Any row counts, so that a broken first one is reported.
_START_OF_DATA = re.compile(r"#begin document|\S+\s+\d+\s+0\s|\S+\t\d+\t\d+\t")
_DOCUMENT, _PART, _INDEX, _WORD = range(4)


def cut_conll2012(pieces: Iterable[str], source: str) -> Iterator[RawTree]:
    return (rows_to_brackets(rows, source) for rows in sentence_rows(pieces, source))


def sentence_rows(pieces: Iterable[str], source: str) -> Iterator[Rows]:
    """Yield the rows of each sentence, with their line numbers."""
    rows = Rows()
    has_begun = follows_blank = False
    for number, line in split_rows(pieces, source):
        has_begun = has_begun or bool(_START_OF_DATA.match(line) or CONLL2012_ROW.match(line))
        if not has_begun or not line or line.startswith("#"):
            follows_blank = True
            continue
        # Words are numbered from 0, which ends a sentence more surely than a blank line.
        index = "".join(split_cells(line, _WORD)[_INDEX : _INDEX + 1])
        if rows and (index == "0" or (follows_blank and index != str(len(rows)))):
            yield rows
            rows = Rows()
        follows_blank = False
        rows.add(number, line)
    if rows:
        yield rows


def rows_to_brackets(rows: list[tuple[int, str]], source: str) -> RawTree:
    def fault(problem: str, line: int = rows[0][0]) -> RawTree:
        return source, line, HeadednessError(problem, source, line)

    pieces, depth, tops, nodes = [], 0, 0, 0
    for index, (number, line) in enumerate(rows):
        if has_empty_word(line):
            return fault(EMPTY_WORD, number)
        if not (row := _TABBED_ROW.match(line) or _SPACED_ROW.match(line)):
            return fault(
                "not a CoNLL-2012 row. It needs document, part, index, word, tag, "
                "and a parse fragment with one '*'.",
                number,
            )
        stated_index, word, tag, opening, closing = row.groups()
        if stated_index != str(index):
            return fault(
                f"expected word {index} here. Number each sentence's words from 0.", number
            )
        pieces.append(f"{opening}({escape(tag or '-')} {escape(word.strip(' '))}){closing}")
        nodes += 1 + opening.count("(")
        depth += opening.count("(") - len(closing)
        tops += depth == 0
        if depth < 0:
            return fault("a ')' that closes nothing. Mend the parse column.", number)
    text = "".join(pieces)
    if nodes > MAX_NODES or is_too_large(text):
        return fault(TOO_LARGE)
    if depth:
        return fault("the tree that begins here is never closed. Mend the parse column.")
    first_line, first_row = rows[0]
    columns = split_cells(first_row, _INDEX)
    # Parts are annotated apart, so each is a document of its own.
    document = f"{columns[_DOCUMENT]}_{columns[_PART].zfill(3)}"
    tree = text if tops == 1 else f"(TOP{text})"
    return source, first_line, name_tree(tree, None, document)
