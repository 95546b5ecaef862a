"""Find the marks that are no part of a sentence, by the table in `data/stray_marks.txt`."""

import re
import string
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from ..data import DATA
from ..trees.table_files import listed, table_rows
from .stops import CUES, needs_noun

HOLE = "\0"
"""Stands where a mark has been taken out, if a space would mislead."""
LONGEST_BLOCK = 51_000
"""No expression reads further than this many characters to find where a block closes."""

_FILE = "stray_marks.txt"
_ROWS = [row for _, row in table_rows((DATA / _FILE).read_text("utf-8"), _FILE)]
_DEFINED = {row[1]: "".join(row[2:]) for row in _ROWS if row[0] == "define"}
_STAND_INS = {kind: row[1] for row in _ROWS if row[0] == "stand-in" for kind in row[2:]}
_IN_SENTENCES = ("sentence", "aside", "doubtful")
_PLAIN = frozenset(string.ascii_letters)
"""Letters are no sign of anything."""


class StrayMark(NamedTuple):
    start: int
    end: int
    tag: str
    is_word: bool = False
    """Whether it only looks like a mark, and the parser reads it."""
    is_doubtful: bool = False
    """Whether it is a word only until the tree shows that the sentence does not need it."""
    stand_in: str = ""
    """What the parser reads in place of such a word, whose own letters would tell it nothing."""

    def as_mark(self) -> "StrayMark":
        """The same stretch, as one that the parser does not read."""
        return StrayMark(self.start, self.end, self.tag)


class _Rule(NamedTuple):
    kind: str
    place: str
    tag: str
    sign: str
    expression: str

    def marks_in(self, text: str, begin: int = 0) -> list[StrayMark]:
        matches = compile_defined(self.expression).finditer(text, begin)
        return [mark for match in matches for mark in self._marks_of(match)]

    def _marks_of(self, match: re.Match[str]) -> Iterator[StrayMark]:
        is_aside, is_doubtful = self.place == "aside", self.place == "doubtful"
        if self.place == "block" or (is_aside and not needs_noun(match.string, match.start())):
            yield StrayMark(*match.span(), self.tag)
            return
        word = match.re.groupindex.get("word", 0 if is_aside or is_doubtful else None)
        for group in filter(match.group, range(1, match.re.groups + 1) or [0]):
            if group == word:
                stand_in = self._stand_in(match)
                yield StrayMark(*match.span(group), self.tag, True, is_doubtful, stand_in)
            else:
                yield StrayMark(*match.span(group), self.tag)

    def _stand_in(self, match: re.Match[str]) -> str:
        if self.kind == "altered":
            return "".join(filter(str.isalpha, match[0]))
        return _STAND_INS.get(self.kind, "")


_RULES = [
    _Rule(row[0], row[1], row[2], row[3], "".join(row[4:]))
    for row in _ROWS
    if row[0] not in ("define", "stand-in")
]


@cache
def compile_defined(expression: str) -> re.Pattern[str]:
    """Compile an expression that may use the table's definitions, such as `{time}`."""

    def meaning(name: re.Match[str]) -> str:
        if name[1] in _DEFINED:
            return f"(?:{compile_defined(_DEFINED[name[1]]).pattern})"
        return f"(?i:{'|'.join(sorted(listed(CUES, name[1])))})"

    return re.compile(re.sub(r"\{([a-z]+)\}", meaning, expression))


def blocks_in(text: str, begin: int = 0) -> list[StrayMark]:
    """The fences of code and the headers from `begin` on, in order. None overlaps another."""
    found = [x for rule in _rules_for(text, "block") for x in rule.marks_in(text, begin)]
    blocks: list[StrayMark] = []
    for block in sorted(found):
        if not blocks or blocks[-1].end <= block.start:
            blocks.append(block)
    return blocks


def marks_in_text(text: str) -> list[StrayMark]:
    """The marks that can be told before the sentences are known. They may overlap."""
    marks, text = _in_turn(text, _rules_for(text, "code"))
    return marks + [x for rule in _rules_for(text, "text") for x in rule.marks_in(text)]


def marks_in_sentence(text: str, start: int = 0, end: int | None = None) -> list[StrayMark]:
    """All marks of the sentence `text[start:end]`, counted from its start. They may overlap.

    >>> text = "RT @ada: Owls **hunt**.[19]"
    >>> [text[mark.start : mark.end] for mark in sorted(marks_in_sentence(text))]
    ['RT @ada:', '**', '**', '[19]']
    """
    sentence = text[start:end]
    # Another pipe may have ended a sentence inside a block, so only the whole text shows one.
    blocks = _blocks_in_last_text(text)
    first = bisect_left(blocks, start + 1, key=lambda block: block.end)
    marks = [
        StrayMark(max(x.start - start, 0), min(x.end - start, len(sentence)), x.tag)
        for x in blocks[first : bisect_left(blocks, (start + len(sentence),))]
    ]
    marks += marks_in_text(mask(sentence, marks))
    return marks + _in_turn(mask(sentence, marks), _rules_for(sentence, *_IN_SENTENCES))[0]


def mask(text: str, marks: Iterable[StrayMark], filler: str = " ") -> str:
    """Put the filler in place of each character of a mark, and letters in place of a word.

    >>> mask("Run `a. B` **now**", marks_in_text("Run `a. B` **now**"), "_")
    'Run _Xxxx_ __now__'
    """
    parts, done = [], 0
    for start, end, _, is_word, *_ in sorted(marks):
        if end > done:
            size = end - max(start, done)
            parts += [text[done:start], "X".ljust(size, "x") if is_word else filler * size]
            done = end
    return "".join([*parts, text[done:]])


_blocks_in_last_text = lru_cache(maxsize=1)(blocks_in)


def _in_turn(text: str, rules: Iterable[_Rule]) -> tuple[list[StrayMark], str]:
    """Let each rule see only what the earlier ones have left. Give the marks, and what is left."""
    marks = []
    for rule in rules:
        if found := rule.marks_in(text):
            marks += found
            text = mask(text, found)
    return marks, text


def _rules_for(text: str, *places: str) -> list[_Rule]:
    """Most text has the sign of few rules, and is spared the others."""
    return _rules_with_signs(frozenset(text) - _PLAIN, places)


@lru_cache(maxsize=1 << 12)
def _rules_with_signs(characters: frozenset[str], places: tuple[str, ...]) -> list[_Rule]:
    signs = "".join(characters) + " "
    return [rule for rule in _RULES if rule.place in places and re.search(rule.sign, signs)]
