"""How likely each span is to be a phrase.

A parser scores every span, and all but a few are out of the question. Those few are kept as a
table, which `Forest.span_table` holds at the first leaf of each tree.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..trees.arrays import Bools, Floats, Groups, Ints
from ..trees.forest import Forest
from .calibration import LEAST, Weights, log_doubt, probability

_NUMBER = np.dtype("<f4")
_ROW_BYTES = 3 * _NUMBER.itemsize
_NO_OPINION = 0.5
"""Stands in for the belief in a phrase that was put there without the parser."""


def pack_table(rows: Floats, words: int) -> bytes:
    """Pack the first word, the end and the probability of some spans of one sentence.

    The number of its words follows, so that a table is never used for a part of its tree.
    """
    return rows.astype(_NUMBER).tobytes() + np.array(words, _NUMBER).tobytes()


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
    """The tables of a batch, with a row for each phrase too. Words count across the batch."""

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
        shape, sentences = forest.shape, forest.shape.sentences
        tables, nothing = tables_of(forest), np.zeros((0, 3))
        is_rated = np.array(
            [
                x.endswith(pack_table(nothing, n))
                for x, n in zip(tables, sentences.sizes, strict=True)
            ],
            bool,
        )
        bodies = [
            x[: -_NUMBER.itemsize] * fits for x, fits in zip(tables, is_rated.tolist(), strict=True)
        ]
        rows = np.frombuffer(b"".join(bodies), _NUMBER).reshape(-1, 3)
        shift = np.repeat(sentences.starts, [len(body) // _ROW_BYTES for body in bodies])
        phrases = np.flatnonzero(~shape.is_leaf & is_rated[shape.tree])
        start = np.concatenate([rows[:, 0].astype(np.intp) + shift, shape.token_start[phrases]])
        end = np.concatenate([rows[:, 1].astype(np.intp) + shift, shape.token_end[phrases]])
        _, first, same = np.unique(_keys(start, end), return_index=True, return_inverse=True)
        belief = np.where(first < len(rows), 0, _NO_OPINION).astype(np.float32)
        np.maximum.at(belief, same[: len(rows)], rows[:, 2])
        is_phrase = np.zeros(len(first), bool)
        is_phrase[same[len(rows) :]] = True
        return cls(sentences, is_rated, start[first], end[first], belief, is_phrase)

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
        return np.append(self.probability, LEAST)


def calibrate_tables(forest: Forest, weights: Weights) -> Forest:
    """Turn the parser's beliefs in the tables into probabilities."""
    spans = LikelySpans.of(forest)
    sentences, shift = spans.sentences, spans.sentences.starts[spans.sentences.group[spans.start]]
    rows = np.stack(
        [spans.start - shift, spans.end - shift, probability(weights, spans.features())], 1
    )
    edges = [*spans.start.searchsorted(sentences.starts).tolist(), len(rows)]
    sizes = enumerate(sentences.sizes.tolist())
    return with_tables(forest, [pack_table(rows[edges[i] : edges[i + 1]], n) for i, n in sizes])


def node_confidences(forest: Forest) -> Floats:
    """The probability of each phrase. NaN for other nodes, and in trees without a table."""
    shape = forest.shape
    found = LikelySpans.of(forest).look_up(shape.token_start[:-1], shape.token_end)
    return np.where(shape.is_leaf | forest.is_intermediate, np.nan, found)


def _keys(start: Ints, end: Ints) -> Ints:
    return (start << 32) + end
