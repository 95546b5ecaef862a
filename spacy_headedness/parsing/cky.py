"""Find the best tree from a score for every span.

Spans are given by their first and last word. A span's label is a unary chain of phrases,
and label 0 is the empty chain: a span that only keeps the tree binary.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..trees.arrays import Bools, Floats, Ints

Chains = Sequence[Sequence[str]]
"""The phrases of each label, from the top down."""


class Spans(NamedTuple):
    """The labelled spans of one tree, in preorder. `ends` are exclusive."""

    starts: Iterable[int]
    ends: Iterable[int]
    labels: Iterable[int]


def all_spans(lengths: Ints) -> tuple[Ints, Ints, Ints]:
    """The sentence, first word and last word of every span of a batch."""
    words = np.arange(lengths.max())
    is_span = (words[:, None] <= words) & (words < lengths[:, None, None])
    sentence, first, last = np.nonzero(is_span)
    return sentence, first, last


def decode(scores: Floats, labels: Ints, lengths: Ints) -> list[Spans]:
    """Each sentence's best tree, from each span's best label and its score."""
    trees = []
    for number, splits in enumerate(best_subtrees(scores)[1]):
        label = labels[number].item
        spans = [(a, b + 1, label(a, b)) for a, b in _walk(splits, lengths[number]) if label(a, b)]
        trees.append(Spans(*zip(*spans, strict=True)) if spans else Spans([], [], []))
    return trees


def best_subtrees(scores: Floats) -> tuple[Floats, Ints]:
    """Run CKY over `scores[sentence, first, last]`.

    Gives the score of each span's best subtree, and where that splits, counted from its first
    word. Both are indexed by `[sentence, first, last - first]`.
    """
    count, size, _ = scores.shape
    # The best subtrees are kept twice, so that the halves of all splits are plain slices.
    by_first, by_last = np.zeros((2, count, size, size), np.float32)
    splits = np.zeros((count, size, size), np.intp)
    for extent in range(size):
        total = scores.diagonal(extent, 1, 2)
        if extent:
            halves = by_first[:, : size - extent, :extent] + by_last[:, extent:, extent - 1 :: -1]
            splits[:, : size - extent, extent] = halves.argmax(-1)
            total = total + halves.max(-1)
        by_first[:, : size - extent, extent] = by_last[:, extent:, extent] = total
    return by_first, splits


def best_trees(scores: Floats, lengths: Ints) -> Bools:
    """Mark the spans of each sentence's best tree."""
    in_tree = np.zeros(scores.shape, bool)
    for number, splits in enumerate(best_subtrees(scores)[1]):
        first, last = zip(*_walk(splits, lengths[number]), strict=True)
        in_tree[number, first, last] = True
    return in_tree


def _walk(splits: Ints, length: int) -> Iterator[tuple[int, int]]:
    """The first and last word of each span of the best tree, in preorder."""
    waiting = [(0, int(length) - 1)]
    while waiting:
        first, last = span = waiting.pop()
        yield span
        if first < last:
            middle = first + splits.item(first, last - first)
            waiting += [(middle + 1, last), (first, middle)]
