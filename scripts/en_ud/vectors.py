"""Shrink the vectors of `en_core_web_lg` to what a head finder needs."""

from collections.abc import Container, Sequence
from typing import Any

import numpy as np

from spacy_headedness.ml.word_vectors import WordVectors
from spacy_headedness.trees.arrays import Floats

from .names import NamePairs

_COMPONENTS = 44
# In standard deviations. Such coarse values compress to about three bits each.
_STEP = 0.5
_SCALE = 0.3
_PENALTY = 150.0


def shrink_vectors(
    vocab: Any, words: Sequence[str], given_names: Container[str], pairs: NamePairs
) -> WordVectors:
    """Keep the main components, and the directions that tell how a name is headed.

    Those lie mostly in the minor components, which would otherwise be lost.
    words: In lower case, as the source's vectors ignore case.
    """
    spellings = {
        word: x for word in words for x in (word.capitalize(), word) if vocab.has_vector(x)
    }
    whitened = _whiten(np.stack([vocab.get_vector(x) for x in spellings.values()]))
    rows = {word: row for row, word in enumerate(spellings)}
    is_given = np.array([word in given_names for word in spellings])
    with_unknown = np.pad(whitened, [(0, 1), (0, 0)])
    both = [
        with_unknown[[rows.get(word, -1) for word in side]] for side in zip(*pairs, strict=True)
    ]
    as_first, as_second = np.split(_regress(np.hstack(both), np.array(list(pairs.values()))), 2)
    directions = np.stack([as_first, as_second, _regress(whitened, is_given)], 1)
    of_names = whitened @ (directions / np.linalg.norm(directions, axis=0))
    columns = np.column_stack([whitened[:, :_COMPONENTS], 2 * of_names, 3 * is_given])
    order = np.argsort(list(spellings))  # Sorted words compress better.
    levels = np.round(columns[order] / _STEP).clip(-127, 127).astype(np.intp)
    return WordVectors(sorted(spellings), levels, _STEP * _SCALE)


def _whiten(vectors: Floats) -> Floats:
    """All principal components, the greatest first, each with a variance of 1."""
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    variances, axes = np.linalg.eigh(np.cov(unit.T))
    scaled = (axes / np.sqrt(variances.clip(1e-9)))[:, ::-1]
    return np.asarray((unit - unit.mean(0)) @ scaled.astype(np.float32))


def _regress(rows: Floats, answers: Any) -> Floats:
    """The weights of a logistic regression, by Newton's method."""
    rows = np.pad(rows, [(0, 0), (0, 1)], constant_values=10)
    weights = np.zeros(rows.shape[1], np.float32)
    for _ in range(7):
        belief = 1 / (1 + np.exp(-rows @ weights))
        curvature = (rows.T * belief * (1 - belief)) @ rows + _PENALTY * np.eye(len(weights))
        slope = rows.T @ (belief - answers).astype(np.float32) + _PENALTY * weights
        weights -= np.linalg.solve(curvature, slope)
    return weights[:-1]
