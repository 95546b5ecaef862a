"""Fit words to a text, or to another tokenization of it, however each is spelled."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from operator import itemgetter

from ..errors import HeadednessError
from ..trees.labels import SLASHED_MARKS, is_invisible, unescape

Extent = tuple[int, int]
"""A half-open range of characters."""

# A double quote becomes two single ones, so that it makes no difference where it is cut.
_VARIANTS = str.maketrans(
    dict.fromkeys('"“”„«»', "''")
    | dict.fromkeys("`‘’‹›′", "'")
    | dict.fromkeys("[{", "(")
    | dict.fromkeys("]}", ")")
    | dict.fromkeys("‐–—−", "-")
)
_DASHES = re.compile("[-‐–—−]*")
# The marks that are part of a word, as in 3.5, O'Neill and C++.
_JOINS_WORD = re.compile(r"(?<=\d)[.,:](?=\d)|(?<=\w)['’](?=\w\w)|\+(?!\w)")
_WIDE_CHARACTER = re.compile("[\U00010000-\U0010ffff]")
_LONGEST_ESCAPE = len("-LRB-")


class Misfit(HeadednessError):
    """Words do not cover a text. Either number is past the end where that side ran out."""

    word = 0
    """The first word that does not fit."""
    place = 0
    """The character that it met there, or for `overlaps` the token."""


@lru_cache(maxsize=1 << 16)
def spelling(word: str) -> str:
    """Reduce a word to what every treebank and tokenizer writes alike.

    >>> spelling("à_peu_près"), spelling("“"), spelling("-LSB-")
    ('àpeuprès', "''", '(')
    """
    return re.sub("-+", "-", plain_characters(word).replace("_", "")) or "_"


@lru_cache(maxsize=1 << 16)
def plain_characters(word: str) -> str:
    """Unlike `spelling`, this keeps dashes and underscores, so a word is the sum of its parts."""
    text = unicodedata.normalize("NFKC", unescape(word[1:] if word in SLASHED_MARKS else word))
    return "".join(c for c in text.translate(_VARIANTS) if not is_invisible(c))


def locate(words: Sequence[str], text: str, name: str = "words") -> list[Extent]:
    """Find words that cover the text in order, though they may spell quotes or dashes otherwise.

    name: What an error calls the words.

    >>> locate(["``", "Go", "-LRB-", "on"], "“Go (on")
    [(0, 1), (1, 3), (4, 5), (5, 7)]
    """
    extents: list[Extent] = []
    end = 0
    for word, following in pairwise([*words, ""]):
        start = end if word and text.startswith(word, end) else _skip_invisible(text, end)
        found = _end_of(word, text, start)
        if found is not None:
            end = _past_repeated_marks(word, following, text, found)
        elif is_invisible(word) or (word == "." and text.endswith(".", 0, end)):
            start = end  # Penn tokenizers add a second full stop after a final "U.S.".
        else:
            raise _misfit(words, len(extents), text, start, name)
        extents.append((start, end))
    if (rest := _skip_invisible(text, end)) < len(text):
        raise _misfit(words, len(words), text, rest, name)
    return extents


def overlaps(words: Sequence[str], tokens: Sequence[str]) -> list[range]:
    """For each token, give the words of another tokenization that share characters with it.

    >>> overlaps(["``", "Well-fed", "do", "n't"], ["“", "Well", "-", "fed", "don’t"])
    [range(0, 1), range(1, 2), range(1, 2), range(1, 2), range(2, 4)]
    """
    if "".join(words) != "".join(tokens):
        words, tokens = (list(map(plain_characters, side)) for side in (words, tokens))
    text, token_extents = join_words(tokens, [0] * len(tokens))
    try:
        word_extents = locate(words, text)
    except Misfit as misfit:
        misfit.place = touched(token_extents, misfit.place, misfit.place).start
        raise
    return [touched(word_extents, *extent) for extent in token_extents]


def touched(extents: Sequence[Extent], start: int, end: int) -> range:
    """Say which of these ordered extents share a character with a stretch of the text."""
    first = bisect_right(extents, start, key=itemgetter(1))
    return range(first, bisect_left(extents, end, key=itemgetter(0)))


def join_words(words: Sequence[str], gaps: Sequence[int]) -> tuple[str, list[Extent]]:
    """Make a text of words, each followed by this many spaces."""
    pieces = [word + " " * gap for word, gap in zip(words, gaps, strict=True)]
    starts = accumulate(map(len, pieces), initial=0)
    extents = [(start, start + len(word)) for word, start in zip(words, starts, strict=False)]
    return "".join(pieces), extents


def is_inside_word(text: str, place: int) -> bool:
    """Whether the characters before and after this place are both part of one word.

    >>> [is_inside_word("Go?We pay 3.5", place) for place in (1, 2, 3, 11)]
    [True, False, False, True]
    """
    return 0 < place < len(text) and all(
        unicodedata.category(text[at])[0] in "LNM" or _JOINS_WORD.match(text, at)
        for at in (place - 1, place)
    )


class Utf16:
    """Converts between the characters of a text and its units in UTF-16."""

    def __init__(self, text: str):
        self._wide = [found.start() for found in _WIDE_CHARACTER.finditer(text)]
        self._second_halves = [start + count for count, start in enumerate(self._wide, 1)]
        self.differs = bool(self._wide)

    def from_characters(self, offset: int) -> int:
        return offset + bisect_left(self._wide, offset)

    def to_characters(self, offset: int) -> int:
        """Give the offset in characters, or -1 if it lies in the middle of one."""
        passed = bisect_left(self._second_halves, offset)
        return -1 if self._second_halves[passed : passed + 1] == [offset] else offset - passed


def _end_of(word: str, text: str, start: int) -> int | None:
    if text.startswith(word, start):
        return start + len(word)
    if is_invisible(word):
        return None
    wanted = spelling(word)
    last = min(start + 3 * len(word) + _LONGEST_ESCAPE, len(text))
    ends = range(start + max(len(wanted) // 3, 1), last + 1) if len(word) < 200 else ()
    return next((end for end in ends if spelling(text[start:end]) == wanted), None)


def _past_repeated_marks(word: str, following: str, text: str, end: int) -> int:
    """A dash may stand for a run of dashes, and the stop of "U.S." for the sentence's stop too."""
    mark = text[end : end + 1].translate(_VARIANTS)
    if mark not in ("-", ".") or not spelling(word).endswith(mark):
        return end
    if spelling(following).startswith(mark):
        return end
    if mark == ".":
        return end + word[-2:-1].isalpha()
    return run.end() if (run := _DASHES.match(text, end)) else end


def _skip_invisible(text: str, position: int) -> int:
    while position < len(text) and is_invisible(text[position]):
        position += 1
    return position


def _misfit(words: Sequence[str], word: int, text: str, position: int, name: str) -> Misfit:
    given = f"have {words[word][:40]!r}" if word < len(words) else "end"
    found = f"has {text[position : position + 20]!r}" if position < len(text) else "ends"
    misfit = Misfit(
        f"the {name} {given} where the text {found}, at character {position}. "
        f"The {name} must cover the text, in order."
    )
    misfit.word, misfit.place = word, position
    return misfit
