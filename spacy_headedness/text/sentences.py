"""Split text into the sentences that a reader sees, by its layout and its punctuation."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..files.encodings import without_surrogates
from ..formats.offsets import Extent, join_words
from ..trees.labels import is_invisible, unescape
from ..trees.spacing import guess_spaces
from .line_breaks import CONTEXT, LINE_BREAK, line_ends_sentence
from .stops import STOP, stop_ends_sentence
from .stray_marks import (
    HOLE,
    LONGEST_BLOCK,
    StrayMark,
    blocks_in,
    marks_in_sentence,
    marks_in_text,
    mask,
)

MAX_SENTENCE_CHARS = 10_000
"""Text is cut after this many characters without an end, so that a stream need not hold it."""

_LINE_END = re.compile(rf"(?P<line>{LINE_BREAK.pattern})[\s\u200b\ufeff]*")
_BLOCK_END = re.compile(
    r"(?:</(?:h[1-6]|p|li|d[dt]|t[dhr]|[uo]l|div|blockquote|(?:fig)?caption|summary|title)>"
    r"|<br ?/?>\s*<br ?/?>)(?:\s|</\w+>|<br ?/?>)*",
    re.IGNORECASE,
)
_CELL = re.compile(r"(?<= )(?=\|[^|\n]{0,200}\w.{0,500}\|[ \r]*$)", re.MULTILINE)
"""Matches before each later cell of a Markdown table's row."""
_LAST_TAG = re.compile(r"<\w[^<>]*>\Z")
_REST_OF_LINE = re.compile(rf".{{1,{CONTEXT}}}$", re.MULTILINE)
_SPACE = re.compile(r"[\s\u200b\ufeff]*")
_UP_TO_LAST_SPACE = re.compile(r".*\s", re.DOTALL)
# A word with any other backslash, such as a Windows path, was not spelled by a treebank.
_TREEBANK_WORD = re.compile(r"-[LR][RSC]B-|(?:\\\*)+|(?:[^\\]*\\/)+[^\\]*")


class Sentence(NamedTuple):
    """A stretch of a text to be parsed."""

    text: str
    """The whole text, in which the extents count."""
    extent: Extent
    """What the parser reads. It may begin inside a token of the sentence before: "open?We"."""
    tokens: list[Extent]
    """Its tokens, without those of whitespace. There is at least one."""
    numbers: list[int]
    """Their places among all the tokens that the sentence was made from."""
    may_be_cut: bool = False
    """Whether it may become several sentences if it runs on."""

    @classmethod
    def given(cls, text: str, tokens: Sequence[Extent]) -> "Sentence":
        """A sentence that the input states, and which therefore gets exactly one tree."""
        numbers = _visible(text, tokens, range(len(tokens)))
        visible = [tokens[number] for number in numbers]
        return cls(text, (visible[0][0], visible[-1][1]), visible, numbers)

    @classmethod
    def from_words(cls, words: Sequence[str]) -> "Sentence":
        """A given sentence without its text, whose words may have a treebank's escapes."""
        plain = [unescape(word) if _TREEBANK_WORD.fullmatch(word) else word for word in words]
        return cls.given(*join_words(plain, guess_spaces(plain)))

    @property
    def words(self) -> list[str]:
        return [without_surrogates(self.text[start:end]) for start, end in self.tokens]

    def cut(self, tokens: Iterable[int]) -> list["Sentence"]:
        """Make a sentence begin at each of these tokens."""
        firsts = sorted({0, *(token for token in tokens if token > 0)})
        starts = [self.extent[0], *(self.tokens[first][0] for first in firsts[1:])]
        ends = [*(self.tokens[first - 1][1] for first in firsts[1:]), self.extent[1]]
        parts = (slice(*pair) for pair in pairwise([*firsts, len(self.tokens)]))
        return [
            Sentence(self.text, (start, end), self.tokens[part], self.numbers[part])
            for start, end, part in zip(starts, ends, parts, strict=True)
        ]


def split_tokens(
    text: str, tokens: Sequence[Extent], given: Sequence[int] | None = None
) -> list[Sentence]:
    """Find the sentences of a tokenized text. Invisible tokens belong to none.

    given: What is already decided, as in spaCy's `SENT_START`: 1 for a token that begins
        a sentence, -1 for one that does not, and otherwise 0.
    """
    given = given or [0] * len(tokens)
    found: dict[int, int] = {}
    if 0 in given:
        token_starts = [start for start, _ in tokens]
        found = {bisect_left(token_starts, start): start for start in sentence_starts(text)[1:]}
    firsts = [i for i, x in enumerate(given) if i == 0 or x == 1 or (x == 0 and i in found)]
    sentences = []
    for first, end in pairwise([*firsts, len(tokens)]):
        if numbers := _visible(text, tokens, range(first, end)):
            visible = [tokens[number] for number in numbers]
            start = min(visible[0][0], found.get(first, len(text)))
            extent = (
                start,
                max(min(visible[-1][1], found.get(end, len(text))), visible[-1][0] + 1),
            )
            may_be_cut = -1 not in given[first + 1 : end]
            sentences.append(Sentence(text, extent, visible, numbers, may_be_cut))
    return sentences


def sentence_starts(text: str) -> list[int]:
    """The offset of each sentence's first character.

    >>> sentence_starts('Tea\\nDr. Lee said "Go." We went\\nhome.')
    [0, 4, 23]
    """
    first = _skip_space(text, 0)
    return [x for x in [first, *_ends(text, first)] if x < len(text)]


def stream_sentences(pieces: Iterable[str]) -> Iterator[str]:
    """Cut a text of any size into sentences, each with the whitespace after it.

    Joined, they are the text again. Only the piece at hand and one sentence are held.
    """
    text, begin = "", 0
    for piece in pieces:
        kept_from = max(begin - CONTEXT, 0)
        text, begin = text[kept_from:] + piece, begin - kept_from
        for end in _ends(text, begin, is_complete=False):
            yield text[begin:end]
            begin = end
    for end in _ends(text, begin):
        yield text[begin:end]
        begin = end


def _ends(text: str, begin: int, *, is_complete: bool = True) -> Iterator[int]:
    """Yield the ends of sentences. If more text is to come, hold back those it may change."""
    blocks = blocks_in(text, begin)
    settled = len(text)
    if not is_complete:
        may_close_later = (x.start for x in blocks if x.start > len(text) - LONGEST_BLOCK)
        settled = min([len(text) - 2 * CONTEXT, *may_close_later])
    ends_of_blocks = {_skip_space(text, block.end) for block in blocks}
    for end in [*_breaks_around(blocks, text, begin), len(text)]:
        while min(end, settled) - begin > MAX_SENTENCE_CHARS and end not in ends_of_blocks:
            words = _UP_TO_LAST_SPACE.match(text, begin, begin + MAX_SENTENCE_CHARS)
            begin = words.end() if words else begin + MAX_SENTENCE_CHARS
            yield begin
        if begin < end <= settled:
            yield (begin := end)


def _breaks_around(blocks: list[StrayMark], text: str, begin: int) -> Iterator[int]:
    """Each block, such as a fence of code, is one sentence, and parts the prose around it."""
    shift = 0
    for block in blocks:
        yield from (shift + x for x in _breaks(text[shift : block.start], begin - shift))
        if (first := _skip_space(text, block.start)) > _skip_space(text, begin):
            yield first
        yield (begin := _skip_space(text, block.end))
        shift = block.end
    yield from (shift + x for x in _breaks(text[shift:], begin - shift))


def _breaks(text: str, begin: int) -> Iterator[int]:
    """Where the sentences after the one at `begin` start. Text before it is only context.

    Stops are judged with the stray marks taken out, and line breaks by the lines as they are.
    """
    marks = marks_in_text(text)
    plain, filled = mask(text, marks), mask(text, marks, HOLE)
    start = _skip_space(text, begin)
    searches = [(STOP, plain), (_LINE_END, filled), (_BLOCK_END, text)]
    searches += [(_CELL, filled)] if "|" in text else []
    candidates = [found for pattern, x in searches for found in pattern.finditer(x, start)]
    for found in sorted(candidates, key=re.Match.start):
        if found.start() < start + (found.re is not STOP):
            continue
        if found.re is STOP:
            following = _after_stop(text, plain, filled, found, start)
        else:
            following = _after_line(text, found) if found.re is _LINE_END else found.end()
        if start < following < len(text):
            # spaCy makes one token of the end of a tag and the next word: "/>The".
            tag = _LAST_TAG.search(text, max(found.start() + 1, following - CONTEXT), following)
            yield (start := tag.start() if tag else following)


def _after_line(text: str, line_break: re.Match[str]) -> int:
    """Where the next sentence starts, or -1 if this one goes on."""
    line_end, following = line_break.span()
    while text[line_end - 1].isspace():
        line_end -= 1
    return (
        following if following < len(text) and line_ends_sentence(text, line_end, following) else -1
    )


def _after_stop(
    text: str, plain: str, filled: str, stop: re.Match[str], sentence_start: int
) -> int:
    """Where the next sentence starts, or -1 if this one goes on."""
    end, word = stop.end(), _skip_space(plain, stop.end())
    # A footnote after the stop leaves no doubt, even where that ends an abbreviation too.
    is_cited = (
        text.startswith("[", end) and filled[end] == HOLE and plain[word : word + 1].isupper()
    )
    if not is_cited and not stop_ends_sentence(
        plain, stop, _skip_space(plain, sentence_start), word
    ):
        return -1
    # In tokenized text, only the count of straight quotes tells which side one is on.
    if plain.startswith('" ', word) and plain.count('"', sentence_start, word) % 2:
        end, word = word + 1, _skip_space(plain, word + 1)
        if plain[word : word + 1].islower():
            return -1
    if not plain[word : word + 1].isalpha() and (line := _REST_OF_LINE.match(text, end)):
        ending = "." + line[0]
        if mask(ending, marks_in_sentence(ending)).strip() == ".":
            return _skip_space(text, line.end())
    # Marks stay with the sentence before, unless they open a line or cling to the next word.
    if gap := LINE_BREAK.search(filled, end, word) or _UP_TO_LAST_SPACE.match(filled, end, word):
        return _skip_space(filled, gap.end())
    return word


def _visible(text: str, tokens: Sequence[Extent], numbers: range) -> list[int]:
    return [number for number in numbers if not is_invisible(text[slice(*tokens[number])])]


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position
