"""A linear model over hashed conjunctions of labels and words: cheap, and mostly sure."""

from typing import Any

import numpy as np
from thinc.api import Model

from ..trees.arrays import Floats, Ints
from .layers import CPU, AnyModel, Backprop, add_gradient, weights
from .lexicon import Features

_BITS = 18
_MIXER = 0x5851F42D4C957F2D
# Each weight is met rarely, so it needs longer steps than the optimizer's shared rate.
_GAIN = 6.0
_FEATURE_DROPOUT = 0.3


def draft_scorer(*, context: bool) -> AnyModel:
    params: Any = {"W": np.zeros(1 << _BITS, np.float32)}
    return Model("draft", _forward, params=params, attrs={"context": context}, ops=CPU)


def _forward(model: AnyModel, features: Features, is_train: bool) -> tuple[Floats, Backprop]:
    slots = np.stack(_conjunctions(features, model.attrs["context"]))
    slots += np.arange(len(slots))[:, None] << 40
    slots *= _MIXER
    slots >>= 64 - _BITS
    slots &= (1 << _BITS) - 1
    values = weights(model, "W").take(slots)
    kept: Any = 1.0
    if is_train:
        kept = (np.random.random(slots.shape) >= _FEATURE_DROPOUT) / (1 - _FEATURE_DROPOUT)
        values *= kept

    def backprop(d_scores: Floats) -> None:
        gradient = np.bincount(slots.ravel(), (kept * d_scores).ravel(), 1 << _BITS)
        add_gradient(model, "W", (_GAIN * gradient).astype(np.float32))

    return _GAIN * values.sum(0), backprop


def _conjunctions(features: Features, context: bool) -> list[Ints]:
    shape, label = features.shape, features.label
    families = shape.branching
    children, parents, group = families.children, families.parents, families.group
    own, place = label[children], features.place[children]
    left, right = (side[children] for side in features.siblings)
    kind = _mix(label[parents][group] << 16 | own)
    placed = _mix(kind + place)
    configuration = families.sum(_mix(placed + families.position))[group] + families.position
    ends = own[families.starts] << 16 | own[families.starts + families.sizes - 1]
    neighbours = _mix(kind + (label[left] << 16 | label[right]))
    found = [kind, placed, configuration, neighbours, placed + ends[group]]
    if not context:
        return found
    word = features.word
    first, last = shape.token_start[children], shape.token_end[children] - 1
    opening = word[shape.token_start[parents]][group]
    inside = features.first_child_label << 16 | features.last_child_label
    return [
        *found,
        placed + word[first],
        placed + word[last],
        neighbours + word[first],
        placed + opening,
        placed + word[shape.token_end[parents] - 1][group],
        placed + (opening << 16 | word[features.tokens_around(parents)[0]][group]),
        placed + label[shape.parent[parents]][group],
        placed + inside[children],
        placed + (word[first] << 16 | np.where(right < 0, 0, word[shape.token_start[right]])),
        neighbours + np.where(right < 0, 0, inside[right]),
    ]


def _mix(values: Ints) -> Ints:
    mixed = values * _MIXER
    mixed ^= mixed >> 29
    return mixed
