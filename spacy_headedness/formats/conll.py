"""Dependencies in CoNLL-U, CoNLL-X and Malt-TAB.

The conllu and udapi libraries read only the first, and give no line for a fault.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ..errors import HeadednessError
from ..files.encodings import split_rows, undecodable
from ..trees.arcs import ROOT, UNKNOWN_RELATION
from .limits import MAX_NODES, MAX_SENTENCE_BYTES, Rows

CONLL_ROW = re.compile(
    rb"^[ \t]*\d+(?:-\d+)?(?:(?:\t[^\t\n]*){6}|(?: +\S+){5} +\d+\s)", re.MULTILINE
)
MALT_ROW = re.compile(rb"^[ \t]*\S+[ \t]+\S+[ \t]+\d+(?:[ \t]+\S+)?[ \t]*$", re.MULTILINE)

_MARKUP_ALONE = b"# markup_alone = "
"""Stands for trees of markup that had no sentence to go with. See `reversible`."""
_SPACES = re.compile(" +")
_COLUMNS = 10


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
        """The MISC column of a word."""
        return dict(item.partition("=")[::2] for item in self.misc[word].split("|"))


def cut_conll(blocks: Iterable[bytes], source: str) -> Iterator[ConllSentence | HeadednessError]:
    rows = Rows()
    comments: list[bytes] = []
    upcoming: list[bytes] = []
    last_word, follows_blank = 0, False
    for number, line in split_rows(blocks, source):
        if line.startswith(_MARKUP_ALONE):
            if rows:
                yield _read_sentence(rows, comments, source, is_malt=False)
            yield ConllSentence(source, number, comments=_read_comments([line]))
            rows, last_word = Rows(), 0
        elif line.startswith(b"#"):
            upcoming = [*upcoming[-100:], line]
            while len(upcoming) > 1 and sum(map(len, upcoming)) > MAX_SENTENCE_BYTES:
                del upcoming[0]
        elif not line.strip():
            follows_blank = True
        elif rows or CONLL_ROW.match(line) or line.startswith(b"1\t"):
            identifier = line.split(None, 1)[0]
            # The numbering ends a sentence more surely than a blank line does.
            is_first = identifier == b"1" or identifier.startswith((b"1-", b"0."))
            is_astray = follows_blank and not _continues(identifier, last_word)
            if not rows or (last_word and (is_first or is_astray)):
                if rows:
                    yield _read_sentence(rows, comments, source, is_malt=False)
                rows, comments, upcoming, last_word = Rows(), upcoming, [], 0
            if identifier.isdigit():
                last_word = int(identifier[:9])
            follows_blank = False
            rows.add(number, line)
    if rows:
        yield _read_sentence(rows, comments, source, is_malt=False)


def _continues(identifier: bytes, word: int) -> bool:
    following = b"%d" % (word + 1)
    return identifier == following or identifier.startswith((following + b"-", b"%d." % word))


def cut_malt(blocks: Iterable[bytes], source: str) -> Iterator[ConllSentence | HeadednessError]:
    rows = Rows()
    has_begun = False
    for number, line in split_rows(blocks, source):
        if _is_malt_comment(line):
            continue
        has_begun = has_begun or line.count(b"\t") >= 2 or bool(MALT_ROW.match(line))
        if not line and rows:
            yield _read_sentence(rows, [], source, is_malt=True)
            rows = Rows()
        elif line and has_begun:
            rows.add(number, line)


def _is_malt_comment(line: bytes) -> bool:
    """`#` is also a word, but then a tab or the tag `#` follows it."""
    if not line.startswith(b"#"):
        return False
    return not ((b"\t" in line or line.split(None, 2)[:2] == [b"#", b"#"]) and MALT_ROW.match(line))


def _read_sentence(
    rows: Rows, comments: list[bytes], source: str, *, is_malt: bool
) -> ConllSentence | HeadednessError:
    sentence = ConllSentence(source, rows[0][0])
    if rows.is_too_large:
        problem = (
            f"a sentence of over {MAX_NODES:,} words or {MAX_SENTENCE_BYTES >> 20} MB. Split it."
        )
        return HeadednessError(problem, source, sentence.line)
    sentence.comments = _read_comments(comments)
    word_lines = []
    for number, row in rows:
        try:
            text = row.decode()
            columns = text.split("\t", _COLUMNS) if "\t" in text else _SPACES.split(text, _COLUMNS)
            columns = [column.strip(" ") for column in columns]
            if is_malt:
                columns = _widen_malt(columns, len(sentence.forms) + 1)
            if _add_row(sentence, columns):
                word_lines.append(number)
        except UnicodeDecodeError:
            return HeadednessError(undecodable(), source, number)
        except HeadednessError as error:
            return HeadednessError(error.problem, source, number)
    if not word_lines:
        return HeadednessError("a sentence without words. Remove it.", source, sentence.line)
    fault = find_bad_arc(sentence.governors)
    return HeadednessError(fault[1], source, word_lines[fault[0]]) if fault else sentence


def _read_comments(lines: list[bytes]) -> dict[str, str]:
    pairs = (line[1:].decode(errors="replace").partition("=") for line in lines)
    return {key.strip(): value.strip() for key, _, value in pairs}


def _widen_malt(columns: list[str], number: int) -> list[str]:
    if len(columns) not in (3, 4):
        raise HeadednessError("a Malt-TAB row needs word, tag, governor and perhaps a relation.")
    form, tag, governor, *relation = columns
    return [str(number), form, "_", tag, tag, "_", governor, *(relation or ["_"])]


def _add_row(sentence: ConllSentence, columns: list[str]) -> bool:
    """Return whether the row was a word, rather than a multiword token or an empty node."""
    index = len(sentence.forms)
    first, is_range, last = columns[0].partition("-")
    if is_range and first == str(index + 1) and _is_number(last) and len(columns) > 1:
        sentence.multiwords[index] = max(int(last), index + 1), columns[1]
        return False
    if re.fullmatch(r"\d+\.\d+", columns[0]):
        return False
    if len(columns) < 8 or not columns[1]:
        raise HeadednessError("this row is incomplete. CoNLL has ten columns, separated by tabs.")
    if columns[0] != str(index + 1):
        raise HeadednessError(
            f"expected word {index + 1}, but found {columns[0][:20]!r}. Number words from 1."
        )
    if not _is_number(columns[6]):
        raise HeadednessError(
            f"the governor {columns[6][:20]!r} is not a word's number. Use 0 for the root."
        )
    sentence.forms.append(columns[1])
    sentence.lemmas.append(columns[2])
    sentence.upos.append(columns[3])
    sentence.features.append(columns[5])
    sentence.tags.append(columns[3] if columns[4] == "_" else columns[4])
    sentence.governors.append(int(columns[6]) - 1)
    sentence.relations.append(UNKNOWN_RELATION if columns[7] in ("_", "") else columns[7])
    sentence.misc.append(columns[9] if len(columns) > 9 else "_")
    return True


def _is_number(text: str) -> bool:
    return text.isdecimal() and len(text) < 10


def find_bad_arc(governors: list[int]) -> tuple[int, str] | None:
    """A word whose governor is out of range or on a cycle, and what to say of it."""
    for word, governor in enumerate(governors):
        if governor >= len(governors):
            return word, (
                f"the governor {governor + 1} is out of range, as the sentence has "
                f"{len(governors)} words. Mend it, or check whether the file was cut short."
            )
    reached_from = [-1] * len(governors)
    for start in range(len(governors)):
        word = start
        while word != ROOT and reached_from[word] < 0:
            reached_from[word], word = start, governors[word]
        if word != ROOT and reached_from[word] == start:
            return word, f"word {word + 1} lies on a cycle. Give it a governor outside the cycle."
    return None
