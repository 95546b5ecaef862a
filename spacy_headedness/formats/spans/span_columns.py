"""The coreference, entity and argument columns of CoNLL-2012 files, a passage a sentence."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest

from ...errors import HeadednessError
from ...files.encodings import decoding_fault
from ...trees.labels import SLASHED_MARKS, unescape
from ..conll2012 import EMPTY_WORD, has_empty_word, rows_to_brackets, sentence_rows
from ..limits import MAX_NODES, TOO_LARGE
from ..rows import split_cells
from .passage import Fields, Passage

_DOCUMENT, _PART, _INDEX, _WORD, _TAG, _FRAGMENT, _LEMMA, _FRAMESET = range(8)
_ENTITIES = 10
_BLANKS = ("-", "_", "*", "")
_UNPARSED_TAG = "XX"
_STAR_CELL = re.compile(r"((?:\([^()*]+)*)\*?(\)*)")
_MENTION_EDGE = re.compile(r"(\(?)([^\s()|]+)(\)?)")
_NUMBERED_EDGE = re.compile(r"\(\d|\d+\)")


class _BadCell(Exception):
    """Its arguments are the problem and the word whose line has it."""


def read_span_columns(pieces: Iterable[str], source: str) -> Iterator[Passage]:
    """Yield a passage for each sentence. They are numbered from 0 in each part of a document."""
    part, number = None, 0
    for rows in sentence_rows(pieces, source):
        this_part = rows[0][1].split()[:_INDEX]
        part, number = this_part, number + 1 if this_part == part else 0
        passage = Passage(source, rows[0][0], sum(len(line) for _, line in rows), "sentence")
        with passage.noting_faults():
            try:
                _read_sentence(passage, rows, number)
            except _BadCell as error:
                problem, word = error.args
                passage.add_fault(problem, rows[word][0])
        yield passage


def _read_sentence(passage: Passage, rows: list[tuple[int, str]], number: int) -> None:
    for line, text in rows:
        if fault := decoding_fault(text, first_line=line):
            raise fault
    table = _read_table([line for _, line in rows])
    columns = list(zip_longest(*table, fillvalue=""))
    if len(columns) <= _TAG or not _is_coreference(columns[-1]):
        columns.append(("",) * len(table))
    words = [x[1:] if x in SLASHED_MARKS else unescape(x) for x in columns[_WORD]]
    row: Fields = {
        "document": table[0][_DOCUMENT],
        "part": int(table[0][_PART]),
        "sentence": number,
        "tokens": words,
    }
    if _has_tree(columns):
        _, _, tree = rows_to_brackets(rows, "")
        if isinstance(tree, HeadednessError):
            raise tree
        passage.trees, row["trees"] = [tree], tree
    spans = _mentions(columns[-1])
    if len(columns) > _ENTITIES + 1:
        spans += [_span("entity", x, y, label=name) for x, y, name in _starred(columns[_ENTITIES])]
        spans += _arguments(columns)
    passage.fields = row | {"spans": spans, "columns": [cells[_TAG:] for cells in table]}
    passage.set_spans(spans)
    passage.set_words(words)
    passage.has_own_tokens, passage.sentence_starts = True, [0]


def _read_table(lines: list[str]) -> list[list[str]]:
    """Give each word's cells, without the empty ones at the end of its line."""
    if len(lines) > MAX_NODES:
        raise _BadCell(TOO_LARGE, 0)
    for word, line in enumerate(lines):
        if has_empty_word(line):
            raise _BadCell(EMPTY_WORD, word)
    # Two tabs stand around an empty cell, unless they only line the columns up.
    if any("\t\t" in line for line in lines):
        with suppress(_BadCell):
            return _split_cells(lines, "\t")
    try:
        return _split_cells(lines, None)
    except _BadCell:
        with suppress(_BadCell):  # Between tabs, a word may hold a space.
            return _split_cells(lines, "\t")
        raise


def _split_cells(lines: list[str], separator: str | None) -> list[list[str]]:
    table: list[list[str]] = []
    for word, line in enumerate(lines):
        cells = [x.strip(" ") for x in line.split(separator)] if separator else split_cells(line)
        has_word = len(cells) > _WORD and cells[_WORD]
        if not has_word or not re.fullmatch(r"\d{1,9}", cells[_PART]) or cells[_INDEX] != str(word):
            raise _BadCell(f"expected a document, a part, the number {word} and a word.", word)
        table.append(cells)
    # LitBank leaves the last cell empty where no mention begins or ends. A line that is short for
    # another reason has lost a cell, and the later ones would be read in the wrong columns.
    width = max(map(len, table))
    has_blanks = any(len(cells) == width and cells[-1] in _BLANKS for cells in table)
    for word, cells in enumerate(table):
        if len(cells) == width:
            continue
        is_shifted = len(cells) > _TAG and _NUMBERED_EDGE.match(cells[-1])
        if has_blanks or is_shifted or (separator is None and len(cells) < width - 1):
            widest = next(x[_WORD] for x in table if len(x) == width)
            problem = f"{len(cells)} columns, where the word {widest[:40]!r} has {width}."
            raise _BadCell(f"{problem} Give all words of a sentence the same.", word)
    return table


def _is_coreference(cells: Sequence[str]) -> bool:
    """Whether the last column that holds anything is the one for mentions, which may be empty."""
    if any(map(_NUMBERED_EDGE.match, cells)):
        return True
    joined = "".join(cells)
    return "*" not in joined and ("(" in joined or ")" in joined or "-" in cells)


def _has_tree(columns: Sequence[Sequence[str]]) -> bool:
    """OntoNotes tags a sentence that it left unparsed XX, and other corpora have blanks."""
    if len(columns) <= _FRAGMENT or not any("*" in cell for cell in columns[_FRAGMENT]):
        return False
    unparsed = sum(tag == _UNPARSED_TAG for tag in columns[_TAG])
    has_phrases = any("(" in cell for cell in columns[_FRAGMENT][1:])
    return "(" in columns[_FRAGMENT][0] and (has_phrases or 2 * unparsed < len(columns[_TAG]))


def _span(kind: str, first: int, last: int, **more: object) -> Fields:
    return {"kind": kind, **more, "token_start": first, "token_end": last}


def _mentions(cells: Sequence[str]) -> list[Fields]:
    """Read cells such as `(3|(7)` and `3)`. Mentions come in the order in which they open."""
    mentions: list[Fields] = []
    unclosed: dict[str, list[Fields]] = {}
    for word, cell in enumerate(cells):
        for opens, name, closes in () if cell in _BLANKS else _MENTION_EDGE.findall(cell):
            if opens:
                cluster = int(name) if name.isdecimal() and len(name) < 19 else name
                mentions.append(_span("mention", word, word, cluster=cluster))
                if not closes:
                    unclosed.setdefault(name, []).append(mentions[-1])
            elif closes and unclosed.get(name):
                unclosed[name].pop()["token_end"] = word
            else:
                problem = f"{cell[:40]!r} opens no mention, and closes none that is open."
                raise _BadCell(f"{problem} Mend the last column, which is for coreference.", word)
    for name, found in unclosed.items():
        if found:
            problem = f"the mention ({name} is not closed in its sentence. Mend the last column."
            raise _BadCell(problem, found[0]["token_start"])
    return mentions


def _starred(cells: Sequence[str]) -> list[tuple[int, int, str]]:
    """Read cells such as `(ARG0*`, `*` and `*)` as first word, last word and label."""
    spans: list[tuple[int, int, str]] = []
    unclosed: list[int] = []
    for word, cell in enumerate(cells):
        found = _STAR_CELL.fullmatch("*" if cell in _BLANKS else cell)
        for label in found[1].split("(")[1:] if found else ():
            unclosed.append(len(spans))
            spans.append((word, word, label))
        if not found or len(found[2]) > len(unclosed):
            raise _BadCell(f"{cell[:40]!r} does not fit its column. Write (LABEL*, * or *).", word)
        for _ in found[2]:
            first, _last, label = spans[index := unclosed.pop()]
            spans[index] = first, word, label
    if unclosed:
        first, _last, label = spans[unclosed[0]]
        raise _BadCell(f"({label}* is not closed in its sentence. Add the missing *).", first)
    return spans


def _arguments(columns: Sequence[Sequence[str]]) -> Iterator[Fields]:
    """Each column between entities and mentions holds a predicate, labelled V, and its roles."""
    framed = [word for word, cell in enumerate(columns[_FRAMESET]) if cell not in _BLANKS]
    for number, cells in enumerate(columns[_ENTITIES + 1 : -1]):
        spans = _starred(cells)
        verb = [x for first, last, label in spans if label == "V" for x in range(first, last + 1)]
        candidates = [x for x in verb if x in framed] or verb or framed[number : number + 1]
        predicate = None
        if candidates:
            word = candidates[0]
            lemma, frameset = columns[_LEMMA][word], columns[_FRAMESET][word]
            predicate = {"token": word, "lemma": lemma, "frameset": frameset}
        for first, last, label in spans:
            if label != "V":
                yield _span("argument", first, last, label=label, predicate=predicate)
