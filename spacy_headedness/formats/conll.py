"""Read CoNLL-U, CoNLL-X and Malt-TAB: their dependencies, and the trees that Stanza adds.

The conllu and udapi libraries read only the first, and give no line for a fault.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..errors import HeadednessError
from ..files.encodings import decoding_fault, without_surrogates
from ..trees.arcs import ROOT, UNKNOWN_RELATION
from .batches import RawTree
from .cutting import cut_one_tree
from .limits import MAX_NODES, MAX_SENTENCE_LENGTH
from .rows import Rows, split_cells, split_rows

CONLL_ROW = re.compile(r"(?am)^[ \t]*\d+(?:[-.]\d+)?(?:(?:\t[^\t\n]*){6}|(?: +\S+){5} +\d+\s)")
MALT_ROW = re.compile(r"(?am)^[ \t]*\S+[ \t]+\S+[ \t]+\d+(?:[ \t]+\S+)?[ \t]*$")
TREE_COMMENT = re.compile(r"(?m)^# ?constituency ?=")

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)

_MARKUP_ALONE = "# markup_alone = "
"""Stands for trees of markup that had no sentence to go with. See `reversible`."""
_NO_TREE = "this sentence has no '# constituency' tree. Parse it with that processor of Stanza."
_EMPTY_NODE = re.compile(r"\d+\.\d+")


class Row(NamedTuple):
    line: int
    cells: list[str]
    word: int | None
    """Its number among the words, from 0. A multiword token or an empty node has none."""


class RawSentence(NamedTuple):
    """The lines of one sentence, before they are read."""

    comments: Rows
    rows: Rows

    def named_comments(self) -> dict[str, str]:
        """Read the comments as `# name = value`."""
        pairs = (without_surrogates(line[1:]).partition("=") for _, line in self.comments)
        return {name.strip(): value.strip() for name, _, value in pairs}


@dataclass
class ConllSentence:
    """Governors count words from 0, and a root's is `ROOT`."""

    source: str
    line: int
    forms: list[str] = field(default_factory=list)
    lemmas: list[str] = field(default_factory=list)
    upos: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    features: list[str] = field(default_factory=list)
    governors: list[int] = field(default_factory=list)
    relations: list[str] = field(default_factory=list)
    misc: list[str] = field(default_factory=list)
    comments: dict[str, str] = field(default_factory=dict)
    multiwords: dict[int, tuple[int, str]] = field(default_factory=dict)
    """For the first word of each multiword token: the word after its last, and its form."""

    def attributes(self, word: int) -> dict[str, str]:
        """Read the MISC column of a word."""
        return dict(item.partition("=")[::2] for item in self.misc[word].split("|"))


def cut_conll(pieces: Iterable[str], source: str) -> Iterator[ConllSentence | HeadednessError]:
    return (_read_or_blame(raw, source) for raw in cut_sentences(split_rows(pieces, source)))


def cut_malt(pieces: Iterable[str], source: str) -> Iterator[ConllSentence | HeadednessError]:
    rows = Rows()
    has_begun = False
    for number, line in split_rows(pieces, source):
        if _is_malt_comment(line):
            continue
        has_begun = has_begun or line.count("\t") >= 2 or bool(MALT_ROW.match(line))
        if not line and rows:
            yield _read_or_blame(RawSentence(Rows(), rows), source, is_malt=True)
            rows = Rows()
        elif line and has_begun:
            rows.add(number, line)
    if rows:
        yield _read_or_blame(RawSentence(Rows(), rows), source, is_malt=True)


def cut_stanza_trees(pieces: Iterable[str], source: str) -> Iterator[RawTree]:
    """Yield the tree in each sentence's comment `# constituency`."""
    document = None
    for raw in cut_sentences(split_rows(pieces, source)):
        named = raw.named_comments()
        document = named.get("newdoc id") or (None if "newdoc" in named else document)
        trees = [(number, line) for number, line in raw.comments if TREE_COMMENT.match(line)]
        # A sentence that has lost its rows leaves its comments to the next, and keeps its tree.
        for number, comment in trees or [((raw.rows or raw.comments)[0][0], "")]:
            sentence_id = named.get("sent_id") if len(trees) == 1 else None
            text = comment.partition("=")[2].strip()
            yield cut_one_tree(text, (source, number), (sentence_id, document), _NO_TREE)


def cut_sentences(lines: Iterable[tuple[int, str]]) -> Iterator[RawSentence]:
    """Group the lines of CoNLL-U or CoNLL-X. A title before the first row is passed over."""
    sentence, upcoming = RawSentence(Rows(), Rows()), Rows()
    last_word, follows_blank = 0, False
    for number, line in lines:
        if line.startswith(_MARKUP_ALONE):
            if sentence.rows:
                yield sentence
            yield RawSentence(Rows([(number, line)]), Rows())
            sentence, last_word = RawSentence(Rows(), Rows()), 0
        elif line.startswith("#"):
            upcoming = Rows() if upcoming.is_too_large else upcoming
            upcoming.add(number, line)
        elif not line.strip():
            follows_blank = True
        elif sentence.rows or CONLL_ROW.match(line) or line.startswith("1\t"):
            identifier = line.split(None, 1)[0]
            # The numbering ends a sentence more surely than a blank line does.
            is_first = identifier == "1" or identifier.startswith(("1-", "0."))
            is_astray = follows_blank and not _continues(identifier, last_word)
            if not sentence.rows or (last_word and (is_first or is_astray)):
                if sentence.rows:
                    yield sentence
                sentence, upcoming, last_word = RawSentence(upcoming, Rows()), Rows(), 0
            if identifier.isdecimal():
                last_word = int(identifier[:9])
            follows_blank = False
            sentence.rows.add(number, line)
    if sentence.rows:
        yield sentence
    if any(TREE_COMMENT.match(line) for _, line in upcoming):
        yield RawSentence(upcoming, Rows())


def read_rows(
    raw: RawSentence, source: str, *, is_malt: bool = False
) -> tuple[ConllSentence, list[Row]]:
    """Read all of a sentence but its governors, which a file may leave blank."""
    sentence = ConllSentence(source, raw.rows[0][0], comments=raw.named_comments())
    if raw.rows.is_too_large:
        limit = f"{MAX_NODES:,} words or {MAX_SENTENCE_LENGTH >> 20} MB"
        raise HeadednessError(f"a sentence of over {limit}. Split it.", source, sentence.line)
    rows = []
    for number, text in raw.rows:
        if fault := decoding_fault(text, source, number):
            raise fault
        cells = text.split("\t", MISC + 1) if "\t" in text else split_cells(text, MISC + 1)
        if " " in text:
            cells = [cell.strip(" ") for cell in cells]
        try:
            cells = _widen_malt(cells, len(sentence.forms) + 1) if is_malt else cells
            rows.append(Row(number, cells, _add_row(sentence, cells)))
        except HeadednessError as error:
            raise HeadednessError(error.problem, source, number) from None
    if not sentence.forms:
        raise HeadednessError("a sentence without words. Remove it.", source, sentence.line)
    return sentence, rows


def read_governors(words: list[Row], source: str) -> list[int]:
    """Count the governors from 0. They must be in range, and form no cycle."""
    for line, cells, _ in words:
        if not _is_number(cells[HEAD]):
            problem = f"the governor {cells[HEAD][:20]!r} is not a word's number."
            raise HeadednessError(f"{problem} Use 0 for the root.", source, line)
        if int(cells[HEAD]) > len(words):
            problem = (
                f"the governor {cells[HEAD]} is out of range, as the sentence has "
                f"{len(words)} words. Mend it, or check whether the file was cut short."
            )
            raise HeadednessError(problem, source, line)
    governors = [int(word.cells[HEAD]) - 1 for word in words]
    reached_from = [-1] * len(words)
    for start in range(len(words)):
        word = start
        while word != ROOT and reached_from[word] < 0:
            reached_from[word], word = start, governors[word]
        if word != ROOT and reached_from[word] == start:
            problem = f"word {word + 1} lies on a cycle. Give it a governor outside the cycle."
            raise HeadednessError(problem, source, words[word].line)
    return governors


def _read_or_blame(
    raw: RawSentence, source: str, *, is_malt: bool = False
) -> ConllSentence | HeadednessError:
    if not raw.rows:
        return ConllSentence(source, raw.comments[0][0], comments=raw.named_comments())
    try:
        sentence, rows = read_rows(raw, source, is_malt=is_malt)
        sentence.governors = read_governors([x for x in rows if x.word is not None], source)
    except HeadednessError as error:
        return error
    return sentence


def _continues(identifier: str, word: int) -> bool:
    return identifier == str(word + 1) or identifier.startswith((f"{word + 1}-", f"{word}."))


def _is_malt_comment(line: str) -> bool:
    """`#` is also a word, but then a tab or the tag `#` follows it."""
    if not line.startswith("#"):
        return False
    return not (("\t" in line or line.split(None, 2)[:2] == ["#", "#"]) and MALT_ROW.match(line))


def _widen_malt(cells: list[str], number: int) -> list[str]:
    if len(cells) not in (3, 4):
        raise HeadednessError("a Malt-TAB row needs word, tag, governor and perhaps a relation.")
    form, tag, governor, *relation = cells
    return [str(number), form, "_", tag, tag, "_", governor, *(relation or ["_"])]


def _add_row(sentence: ConllSentence, cells: list[str]) -> int | None:
    """Return the word's number, or None for a multiword token or an empty node."""
    word = len(sentence.forms)
    if cells[ID] != str(word + 1):
        first, _, last = cells[ID].partition("-")
        if first == str(word + 1) and _is_number(last) and len(cells) > FORM:
            sentence.multiwords[word] = max(int(last), word + 1), cells[FORM]
            return None
        if _EMPTY_NODE.fullmatch(cells[ID]):
            return None
    if len(cells) <= DEPREL or not cells[FORM]:
        raise HeadednessError("this row is incomplete. CoNLL has ten columns, separated by tabs.")
    if cells[ID] != str(word + 1):
        raise HeadednessError(
            f"expected word {word + 1}, but found {cells[ID][:20]!r}. Number words from 1."
        )
    sentence.forms.append(cells[FORM])
    sentence.lemmas.append(cells[LEMMA])
    sentence.upos.append(cells[UPOS])
    sentence.features.append(cells[FEATS])
    sentence.tags.append(cells[UPOS] if cells[XPOS] == "_" else cells[XPOS])
    sentence.relations.append(UNKNOWN_RELATION if cells[DEPREL] in ("_", "") else cells[DEPREL])
    sentence.misc.append(cells[MISC] if len(cells) > MISC else "_")
    return word


def _is_number(text: str) -> bool:
    return text.isdecimal() and len(text) < 10
