"""Vectors for tokens, from their word, ending, capitals and tag."""

import numpy as np
from thinc.api import Model

from ..trees.arrays import Floats, Ints
from .layers import CPU, AnyModel, Backprop, grow, table
from .lexicon import SHAPES, UNKNOWN, Features, Lexicon, id_count


def token_embedding(width: int) -> AnyModel:
    layers = [table(width), table(width), table(width), table(width, SHAPES)]
    return Model("token_embedding", _forward, init=_init, layers=layers, ops=CPU)


def _init(model: AnyModel, X: Lexicon, Y: None = None) -> None:
    for layer, name in zip(model.layers, ["words", "suffixes", "labels"], strict=False):
        grow(layer, "E", id_count(X, name))


def _forward(
    model: AnyModel, inputs: tuple[Features, Ints], is_train: bool
) -> tuple[Floats, Backprop]:
    features, tokens = inputs
    columns = [features.word, features.suffix, features.tag, features.word_shape]
    parts = [layer(ids[tokens], is_train) for layer, ids in zip(model.layers, columns, strict=True)]

    def backprop(d_vectors: Floats) -> None:
        for _, backprop_part in parts:
            backprop_part(d_vectors)

    vectors = parts[0][0]
    for part, _ in parts[1:]:
        vectors += part
    return vectors, backprop


def distinct_tokens(features: Features, tokens: Ints) -> tuple[Ints, Ints]:
    """Pick one token for each kind that embeds alike, and give these tokens' kinds by index."""
    is_needed = np.zeros(len(features.word), bool)
    is_needed[tokens] = True
    needed = np.flatnonzero(is_needed)
    is_unknown = features.word[needed] == UNKNOWN
    kind = features.spelling[needed] << 32 | features.tag[needed] << 1 | is_unknown
    _, picked, stands_for = np.unique(kind, return_index=True, return_inverse=True)
    by_token = np.empty(len(is_needed), np.intp)
    by_token[needed] = stands_for
    return needed[picked], by_token
