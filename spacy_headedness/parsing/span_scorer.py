"""Give every span its best label: the part of a benepar model that grows with the square
of a sentence's length. It runs in NumPy for all models, a block of spans at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..trees.arrays import Floats, Ints
from .cky import all_spans

_BLOCK_SPANS = 512
_LAYER_NORM_EPSILON = 1e-5
_LEAST_LIKELY_SCORE = -6
"""Below this, a span's best label leaves it no chance worth keeping."""


@dataclass(frozen=True, eq=False)
class SpanScorer:
    """What follows the first layer of benepar's span classifier.

    A span is the difference of the fenceposts around it. The first layer is linear, so
    the network applies it to each fencepost, and no span has to go through it.
    """

    bias: Floats
    norm_scale: Floats
    norm_bias: Floats
    output_weights: Floats
    """One row for each label but the empty one, whose score is always 0."""
    output_bias: Floats

    def __call__(
        self, fenceposts: Floats, lengths: Ints, needs_root: bool, beliefs: Floats | None = None
    ) -> tuple[Floats, Ints]:
        """The best score and its label, by sentence, first word and last word.

        beliefs: Zeros in that shape, to fill with the belief that each likely span is a phrase.
        """
        count, posts, _ = fenceposts.shape
        scores = np.zeros((count, posts - 1, posts - 1), np.float32)
        labels = np.zeros(scores.shape, np.intp)
        for block, by_label in self._blocks(fenceposts, lengths):
            best = by_label.argmax(1)
            top = by_label[np.arange(len(best)), best]
            scores[block], labels[block] = top, best + 1
            if beliefs is not None:
                likely = np.flatnonzero(top > _LEAST_LIKELY_SCORE)
                odds = np.exp(np.minimum(by_label[likely], 30)).sum(1)
                beliefs[tuple(axis[likely] for axis in block)] = odds / (1 + odds)
        is_empty = scores <= 0
        if needs_root:
            is_empty[np.arange(count), 0, lengths - 1] = False
        scores[is_empty] = labels[is_empty] = 0
        return scores, labels

    def by_group(self, fenceposts: Floats, length: int, groups: Sequence[Sequence[int]]) -> Floats:
        """For one sentence, the best score in each group of labels, by first and last word."""
        best = np.full((len(groups), length, length), -np.inf, np.float32)
        for (_, first, last), by_label in self._blocks(fenceposts, np.array([length])):
            for scores, labels in zip(best, groups, strict=True):
                scores[first, last] = by_label[:, np.array(labels) - 1].max(1)
        return best

    def _blocks(
        self, fenceposts: Floats, lengths: Ints
    ) -> Iterator[tuple[tuple[Ints, ...], Floats]]:
        """Yield the sentence, first word and last word of some spans, and all their scores."""
        _, posts, width = fenceposts.shape
        # Centring is linear too, which leaves only the variance to each span.
        before = (fenceposts - fenceposts.mean(-1, keepdims=True)).reshape(-1, width)
        after = before + (self.bias - self.bias.mean())
        spans = all_spans(lengths)
        for start in range(0, len(spans[0]), _BLOCK_SPANS):
            sentence, first, last = block = tuple(x[start : start + _BLOCK_SPANS] for x in spans)
            hidden = after.take(sentence * posts + last + 1, 0)
            hidden -= before.take(sentence * posts + first, 0)
            yield block, self._label_scores(hidden)

    def _label_scores(self, centred: Floats) -> Floats:
        variance = np.einsum("ij,ij->i", centred, centred) / centred.shape[1]
        centred *= (variance[:, None] + _LAYER_NORM_EPSILON) ** -0.5
        centred *= self.norm_scale
        centred += self.norm_bias
        # A row of zeros takes NumPy's vectorized path, and a scalar does not.
        np.maximum(centred, np.zeros_like(self.bias), out=centred)
        return centred @ self.output_weights.T + self.output_bias
