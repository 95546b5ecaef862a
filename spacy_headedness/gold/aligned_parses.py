"""Score a parser whose tokens and sentences differ from the gold trees', as JP-EVALB does.

    gold:    It | ca | n't | last | . ‖ We | know | .
    parsed:  It | can't    | last | .   We | know | .

Sentences are joined until both sides end at the same place, and so are words. The brackets of
such a stretch are then matched by those joined words, which are called units here.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, compress
from typing import NamedTuple

import numpy as np

from ..errors import HeadednessError
from ..formats.offsets import Misfit, overlaps, plain_characters, spelling
from ..formats.reading import ReadOptions, read_batches
from ..scoring.bracket_scores import BracketCounts, Bracketing, bracketings, match_brackets
from ..trees.bare import has_words

_Units = tuple[list[int], list[int]]
"""The unit of each gold word, and that of each parsed one."""
_UNKNOWN_WORD = re.compile(r"(?<![a-z])unk(?![a-z])|^\Wunknown\W$")
"""As in `<unk>` and `unk-caps`. The words have lost their case."""


class _Sentence(NamedTuple):
    place: tuple[str, int]
    bracketing: Bracketing


@dataclass
class Alignment:
    """How much had to be aligned. All counts are of the gold's sentences and words."""

    sentences: int = 0
    joined_sentences: int = 0
    """Those that the parser began or ended elsewhere."""
    words: int = 0
    joined_words: int = 0
    """Those that the parser cut otherwise."""
    respelled_words: int = 0
    """Those that were paired by their place alone, such as a parser's `<UNK>`."""


@dataclass
class ScoredParses:
    """The counts of brackets in each stretch, and how many gold sentences it ends after."""

    rows: list[tuple[int, int, int]] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    alignment: Alignment = field(default_factory=Alignment)

    def counts(self, other: "ScoredParses | None" = None) -> BracketCounts:
        """Give the counts. To pair them with another parser's, join the stretches that differ."""
        totals = np.array(self.rows, np.intp).reshape(-1, 3).cumsum(0)
        is_shared = np.isin(self.ends, (other or self).ends)
        return BracketCounts(np.diff(totals[is_shared], axis=0, prepend=0))


def score_parses(
    gold_path: str, parsed_path: str, options: ReadOptions, *, keep_punctuation: bool = True
) -> ScoredParses:
    """Refuse files whose texts differ by more than the spelling of some words."""
    golds, parses = _Side(gold_path, options), _Side(parsed_path, options)
    scored = ScoredParses()
    alignment = scored.alignment
    while golds.begin_stretch() | parses.begin_stretch():
        units = _fit_stretch(golds, parses)
        gold, parsed = golds.joined(), parses.joined()
        if units is None:
            alignment.respelled_words += len(_unlike(gold.words, parsed.words))
        else:
            sizes = Counter([*units[0], *units[1]])
            alignment.joined_words += sum(sizes[unit] != 2 for unit in units[0])
        alignment.words += len(gold.words)
        alignment.sentences += (count := len(golds.stretch))
        alignment.joined_sentences += count * (count + len(parses.stretch) > 2)
        scored.rows.append(match_brackets(gold, parsed, units, keep_punctuation=keep_punctuation))
        scored.ends.append(alignment.sentences)
    return scored


class _Side:
    """One of the two files, with the sentences of the present stretch."""

    def __init__(self, path: str, options: ReadOptions):
        self.path = path
        self._upcoming = self._read(options)
        self.stretch: list[_Sentence] = []
        self.words: list[str] = []
        self.letters = ""
        """The letters and digits of the words that the other side has not yet reached."""

    def begin_stretch(self) -> bool:
        self.stretch, self.words, self.letters = [], [], ""
        return self.extend()

    def extend(self) -> bool:
        """Add the next sentence, if there is one."""
        if sentence := next(self._upcoming, None):
            self.stretch.append(sentence)
            self.words += sentence.bracketing.words
            self.letters += "".join(map(_letters, sentence.bracketing.words))
        return sentence is not None

    def joined(self) -> Bracketing:
        return Bracketing.join([sentence.bracketing for sentence in self.stretch])

    def place_of(self, word: int) -> tuple[str, int]:
        ends = accumulate(len(sentence.bracketing.words) for sentence in self.stretch[:-1])
        return self.stretch[sum(end <= word for end in ends)].place

    def _read(self, options: ReadOptions) -> Iterator[_Sentence]:
        for batch in read_batches([self.path], options):
            places = compress(batch.places, has_words(batch.forest)[batch.forest.shape.roots])
            yield from map(_Sentence, places, bracketings(batch.forest))


def _fit_stretch(gold: _Side, parsed: _Side) -> _Units | None:
    """Read on until both sides end together. None means that their words pair up one by one."""
    if gold.words == parsed.words:
        return None
    while True:
        is_first_try = len(gold.stretch) == len(parsed.stretch) == 1
        behind, ahead = sorted((gold, parsed), key=lambda x: (bool(x.stretch), len(x.letters)))
        # Letters show cheaply that a side is behind, so a long stretch is aligned only once.
        lacks_letters = ahead.letters != behind.letters and ahead.letters.startswith(behind.letters)
        if is_first_try or (behind.stretch and not lacks_letters):
            words, tokens = ([_folded(x) for x in side.words] for side in (gold, parsed))
            try:
                return _units(overlaps(words, tokens), len(words))
            except Misfit as misfit:
                word, token = misfit.word, misfit.place
            if word == len(words):
                behind, ahead = gold, parsed
            elif words[word].startswith("".join(tokens[token:])):
                behind, ahead = parsed, gold
            elif is_first_try and _is_respelled(words, tokens):
                return None
            else:
                raise HeadednessError(
                    f"this tree has {parsed.words[token][:40]!r}, where "
                    f"{'{}:{}'.format(*gold.place_of(word))} has {gold.words[word][:40]!r}. "
                    "Give both files the same text.",
                    *parsed.place_of(token),
                )
        ahead.letters, behind.letters = ahead.letters[len(behind.letters) :], ""
        if not behind.extend():
            problem = (
                f"{parsed.path} has fewer trees, and ends before this one does."
                if behind is parsed
                else f"this file has more trees than {gold.path}, which ends before this one does."
            )
            raise HeadednessError(f"{problem} Give both the same text.", *ahead.stretch[-1].place)


def _units(overlapped: list[range], word_count: int) -> _Units:
    """A unit begins wherever both sides begin a word."""
    begins_unit, token_units, count, covered = [0] * word_count, [], 0, 0
    for words in overlapped:
        if words and covered and words.start >= covered:
            begins_unit[words.start], count = 1, count + 1
        covered = max(covered, words.stop)
        token_units.append(count)
    return list(accumulate(begins_unit)), token_units


def _is_respelled(words: list[str], tokens: list[str]) -> bool:
    """A parser may hide any word as unknown, and respell up to half of the sentence."""
    if len(words) != len(tokens):
        return False
    return 2 * sum(not _UNKNOWN_WORD.search(x) for x in _unlike(words, tokens)) <= len(words)


def _unlike(words: list[str], tokens: list[str]) -> list[str]:
    pairs = zip(words, tokens, strict=True)
    return [b for a, b in pairs if a != b and spelling(a).casefold() != spelling(b).casefold()]


@lru_cache(maxsize=1 << 16)
def _folded(word: str) -> str:
    """Spell a word plainly and without case, which some parsers drop."""
    return plain_characters(word).casefold()


@lru_cache(maxsize=1 << 16)
def _letters(word: str) -> str:
    return "".join(filter(str.isalnum, _folded(word)))
