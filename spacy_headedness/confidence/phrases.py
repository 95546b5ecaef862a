"""How likely each span is to be a phrase.

A parser scores every span, and all but a few are out of the question. Those few are kept as a
table, which `Forest.span_table` holds at the first leaf of each tree.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise, takewhile
from struct import Struct
from typing import Any

import numpy as np

from ..trees.arrays import Bools, Floats, Groups, Ints
from ..trees.forest import Forest
from .calibration import LEAST, Weights, log_doubt, probability

_ROW = Struct("<IIf?")
"""A span's first word, its end, its probability, and whether the tree has a phrase over it."""
_ROWS = np.dtype([("start", "<u4"), ("end", "<u4"), ("probability", "<f4"), ("is_phrase", "?")])
_NO_OPINION = 0.5
"""Stands in for the belief in a phrase that was put there without the parser."""


def make_table(likely: Iterable[tuple[int, int, float]], phrases: set[tuple[int, int]]) -> bytes:
    """Make one sentence's table, from each likely span's first word, end and belief.

    phrases: The spans of its tree. One of them is over all its words.
    """
    beliefs: dict[tuple[int, int], float] = dict.fromkeys(phrases, _NO_OPINION)
    # Where several spans have fallen on the same words, the likeliest comes last.
    beliefs |= {(start, end): x for start, end, x in sorted(likely)}
    return b"".join([_ROW.pack(*span, beliefs[span], span in phrases) for span in sorted(beliefs)])


def tables_of(forest: Forest) -> list[bytes]:
    """Each tree's packed table, which is empty if it has none."""
    if forest.span_table is None:
        return [b""] * len(forest)
    return list(forest.span_table[forest.shape.leaves[forest.shape.sentences.starts]])


def with_tables(forest: Forest, tables: Sequence[bytes]) -> Forest:
    if not any(tables):
        return forest
    column = np.full(len(forest.shape), b"", object)
    column[forest.shape.leaves[forest.shape.sentences.starts]] = np.array(tables, object)
    return replace(forest, span_table=column)


@dataclass(frozen=True, eq=False)
class LikelySpans:
    """The rows of a batch's tables, in order. Words count across the batch."""

    sentences: Groups
    is_rated: Bools
    """Whether each sentence has a table."""
    start: Ints
    end: Ints
    probability: Floats
    is_phrase: Bools
    """Whether the tree has a phrase over the span."""

    @classmethod
    def of(cls, forest: Forest) -> "LikelySpans":
        return cls.of_tables(tables_of(forest), forest.shape.sentences)

    @classmethod
    def of_tables(cls, tables: Sequence[bytes], sentences: Groups) -> "LikelySpans":
        """A table counts only for the whole of its tree, and not for a part that was cut out."""
        sizes = sentences.sizes.tolist()
        whole = [x if _length(x) == size else b"" for x, size in zip(tables, sizes, strict=True)]
        counts = np.array([len(table) // _ROW.size for table in whole], np.intp)
        rows, shift = np.frombuffer(b"".join(whole), _ROWS), sentences.starts.repeat(counts)
        start, end = rows["start"] + shift, rows["end"] + shift
        return cls(sentences, counts > 0, start, end, rows["probability"], rows["is_phrase"])

    @property
    def doubt(self) -> Floats:
        """The probability that the tree is wrong about each span."""
        return np.where(self.is_phrase, 1 - self.probability, self.probability)

    def features(self) -> list[Any]:
        """What calibration reads, while `probability` is still the parser's own belief."""
        odds = log_doubt(self.probability) - log_doubt(1 - self.probability)
        size = self.end - self.start
        is_sentence = size == self.sentences.sizes[self.sentences.group[self.start]]
        return [odds, self.is_phrase, self.is_phrase * odds, np.log(size), is_sentence]

    def look_up(self, start: Ints, end: Ints) -> Floats:
        """The probability of any spans that are not empty. NaN in a sentence without a table."""
        keys, wanted = self._sorted_keys, _keys(start, end)
        rows = keys.searchsorted(wanted)
        found = np.where(keys[rows] == wanted, self._padded[rows], LEAST)
        sentence = self.sentences.group
        return np.where(
            self.is_rated[sentence[start]] & self.is_rated[sentence[end - 1]], found, np.nan
        )

    @cached_property
    def _sorted_keys(self) -> Ints:
        return np.append(_keys(self.start, self.end), np.iinfo(np.int64).max)

    @cached_property
    def _padded(self) -> Floats:
        return np.concatenate([self.probability, [LEAST]])


def calibrate(tables: Sequence[bytes], sentences: Groups, weights: Weights) -> list[bytes]:
    """Turn the parser's beliefs in these sentences' tables into probabilities."""
    rows = np.frombuffer(b"".join(tables), _ROWS).copy()
    rows["probability"] = probability(weights, LikelySpans.of_tables(tables, sentences).features())
    joined, edges = rows.tobytes(), accumulate(map(len, tables), initial=0)
    return [joined[start:end] for start, end in pairwise(edges)]


def node_confidences(forest: Forest) -> Floats:
    """The probability of each phrase. NaN for other nodes, and in trees without a table."""
    shape = forest.shape
    found = LikelySpans.of(forest).look_up(shape.token_start[:-1], shape.token_end)
    return np.where(shape.is_leaf | forest.is_intermediate, np.nan, found)


def _length(table: bytes) -> int:
    """The number of words in the table's sentence."""
    return max(
        (row[1] for row in takewhile(lambda row: not row[0], _ROW.iter_unpack(table))), default=0
    )


def _keys(start: Ints, end: Ints) -> Ints:
    return (start << 32) + end
