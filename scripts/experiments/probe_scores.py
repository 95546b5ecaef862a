"""The four scores of Hewitt and Manning for structural probes."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spacy_headedness.trees.arcs import ROOT, Arcs, arc_depths, arc_distances
from spacy_headedness.trees.arrays import Floats
from spacy_headedness.trees.forest import Forest

_SPEARMAN_LENGTHS = range(5, 51)


def score_probes(
    bare: Forest, gold: Arcs, predicted: Sequence[tuple[Floats, Floats]]
) -> dict[str, float]:
    """UUAS and root accuracy leave out punctuation. Spearman is averaged by sentence length."""
    cuts = bare.shape.sentences.starts[1:]
    governors = np.split(gold.in_sentences(bare) - 1, cuts)
    is_word = np.split(gold.relation != "punct", cuts)
    right_edges = edges = 0
    roots = []
    by_length: dict[int, list[tuple[float, float]]] = defaultdict(list)
    for governor, keep, (depths, distances) in zip(governors, is_word, predicted, strict=True):
        true_distances, words = arc_distances(governor), np.flatnonzero(keep)
        if len(words):
            roots.append(governor[words[depths[words].argmin()]] == ROOT)
            found = _minimum_spanning_tree(distances[np.ix_(words, words)])
            right_edges += sum(true_distances[words[a], words[b]] == 1 for a, b in found)
            edges += len(found)
        if len(governor) in _SPEARMAN_LENGTHS:
            by_word = [spearman(*rows) for rows in zip(distances, true_distances, strict=True)]
            by_length[len(governor)].append(
                (float(np.mean(by_word)), spearman(depths, arc_depths(governor)))
            )
    correlations = np.mean([np.mean(found, 0) for found in by_length.values()] or [[0, 0]], 0)
    return {
        "UUAS": float(right_edges / max(edges, 1)),
        "root": float(np.mean(roots)),
        "distance Spearman": float(correlations[0]),
        "depth Spearman": float(correlations[1]),
    }


def spearman(these: NDArray[Any], those: NDArray[Any]) -> float:
    """Tied values share their mean rank.

    >>> round(spearman(np.array([1, 2, 2, 3]), np.array([1, 2, 3, 4])), 4)
    0.9487
    """
    first, second = (np.sign(values[:, None] - values).sum(1) for values in (these, those))
    return float(first @ second / (np.linalg.norm(first) * np.linalg.norm(second) or 1))


def _minimum_spanning_tree(distances: Floats) -> list[tuple[int, int]]:
    inside = np.arange(len(distances)) == 0
    edges = []
    while not inside.all():
        crossing = np.where(inside[:, None] & ~inside, distances, np.inf)
        edges.append(divmod(int(crossing.argmin()), len(distances)))
        inside[edges[-1][1]] = True
    return edges
