"""A vector for each child of a phrase, in the context of its siblings.

Convolutions take all phrases of a batch in one product. An LSTM would step through
the siblings, at several times the cost.
"""

import numpy as np
from thinc.api import Model

from ..trees.arrays import Floats, Groups, Ints
from ..trees.forest import Forest
from ..trees.shape import Families
from .layers import (
    CPU,
    AnyModel,
    Backprop,
    activate,
    dense,
    dropout_rate,
    grow,
    scatter,
    sum_groups,
    table,
)
from .lexicon import Features, Lexicon, id_count
from .tokens import distinct_tokens, token_embedding

BLOCK_ROWS = 4096
"""How many children to encode at once, so that their vectors stay in the cache."""

_LABEL_SLOTS, _CHILD_TOKEN_SLOTS, _PHRASE_TOKEN_SLOTS = 8, 3, 3
_PLACES, _LENGTHS = 128, 8
_TOKEN_WIDTH = 48


def sibling_encoder(width: int, depth: int, *, context: bool, reads_heads: bool) -> AnyModel:
    """Without `context`, only the labels of the phrase and its children are read."""
    refs = {"labels": table(width), "places": table(width, _PLACES * (_LENGTHS if context else 1))}
    if context:
        refs["tokens"] = token_embedding(_TOKEN_WIDTH)
        refs["slots"] = dense(_TOKEN_WIDTH, width * (_CHILD_TOKEN_SLOTS + _PHRASE_TOKEN_SLOTS), 0.5)
    blocks = [_block(width) for _ in range(depth)]
    return Model(
        "sibling_encoder",
        _forward,
        init=_init,
        layers=[*refs.values(), *blocks],
        refs=dict(refs),
        attrs={"context": context, "reads_heads": reads_heads, "depth": depth, "dropout_rate": 0.0},
        ops=CPU,
    )


def _init(model: AnyModel, X: Lexicon, Y: None = None) -> None:
    grow(model.get_ref("labels"), "E", _LABEL_SLOTS * id_count(X, "labels"))
    if model.attrs["context"]:
        model.get_ref("tokens").initialize(X)


def _forward(
    model: AnyModel, inputs: tuple[Features, Families, Forest], is_train: bool
) -> tuple[Floats, Backprop]:
    """The forest supplies the heads, final or draft, that lead down to each head word."""
    features, families, headed = inputs
    vectors, backprop_embed = _embed(model, features, families, headed, is_train)
    backprops = [backprop_embed, activate(vectors, dropout_rate(model, is_train))]
    for block in model.layers[len(model.layers) - model.attrs["depth"] :]:
        vectors, backprop_block = block((vectors, families), is_train)
        backprops.append(backprop_block)

    def backprop(gradient: Floats) -> None:
        for step in reversed(backprops):
            gradient = step(gradient)

    return vectors, backprop


def _embed(
    model: AnyModel, features: Features, families: Families, headed: Forest, is_train: bool
) -> tuple[Floats, Backprop]:
    shape, label = features.shape, features.label
    children, parents = families.children, families.parents
    place = features.place[children] * 2 + (headed.is_head[children] & model.attrs["reads_heads"])
    child_labels, phrase_labels = [label[children]], [label[parents]]
    if model.attrs["context"]:
        left, right = (side[parents] for side in features.siblings)
        length = shape.token_end[children] - shape.token_start[children]
        place += _PLACES * np.minimum(np.frexp(length)[1] - 1, _LENGTHS - 1)
        child_labels += [features.first_child_label[children], features.last_child_label[children]]
        child_labels.append(label[headed.head_child[children]])
        phrase_labels += [label[shape.parent[parents]], label[left], label[right]]

    labels = model.get_ref("labels")
    by_child = [model.get_ref("places")(place, is_train)]
    by_child += [labels(ids * _LABEL_SLOTS + i, is_train) for i, ids in enumerate(child_labels)]
    by_phrase = [
        labels(ids * _LABEL_SLOTS + 4 + i, is_train) for i, ids in enumerate(phrase_labels)
    ]
    vectors, shared = _total(by_child), _total(by_phrase)
    backprop_words = None
    if model.attrs["context"]:
        head_token = np.append(headed.head_token, -1)
        tokens = [shape.token_start[children], shape.token_end[children] - 1, head_token[children]]
        tokens += [*features.tokens_around(parents), head_token[left]]
        backprop_words = _add_words(model, features, tokens, vectors, shared, is_train)
    vectors += shared.take(families.group, 0)

    def backprop(d_vectors: Floats) -> None:
        d_shared = sum_groups(d_vectors, families)
        for parts, gradient in [(by_child, d_vectors), (by_phrase, d_shared)]:
            for _, backprop_part in parts:
                backprop_part(gradient)
        if backprop_words:
            backprop_words([d_vectors] * _CHILD_TOKEN_SLOTS + [d_shared] * _PHRASE_TOKEN_SLOTS)

    return vectors, backprop


def _total(parts: list[tuple[Floats, Backprop]]) -> Floats:
    total = parts[0][0]
    for part, _ in parts[1:]:
        total += part
    return total


def _add_words(
    model: AnyModel,
    features: Features,
    tokens: list[Ints],
    vectors: Floats,
    shared: Floats,
    is_train: bool,
) -> Backprop:
    if model.attrs["reads_heads"] and not is_train:
        # A converter meets every token, so all blocks of a forest share one projection.
        if features.projected is None:
            features.projected = _project(model, features, np.arange(len(features.word)))
        rows, kind_of, backprop_rows = features.projected
    else:
        rows, kind_of, backprop_rows = _project(model, features, np.concatenate(tokens))
    by_slot = [kind_of[slot] for slot in tokens]
    ids = [kind * len(tokens) + slot for slot, kind in enumerate(by_slot)]
    for slot, slot_ids in enumerate(ids):
        target = vectors if slot < _CHILD_TOKEN_SLOTS else shared
        target += rows.take(slot_ids, 0)

    def backprop(gradients: list[Floats]) -> None:
        backprop_rows(scatter(np.concatenate(gradients), np.concatenate(ids), len(rows)))

    return backprop


def _project(model: AnyModel, features: Features, tokens: Ints) -> tuple[Floats, Ints, Backprop]:
    """One row for each kind of token and each slot, so that a child costs only look-ups."""
    picked, kind_of = distinct_tokens(features, tokens)
    embedded, backprop_tokens = model.get_ref("tokens")((features, picked), features.is_train)
    projected, backprop_slots = model.get_ref("slots")(embedded, features.is_train)
    rows = projected.reshape(len(picked) * (_CHILD_TOKEN_SLOTS + _PHRASE_TOKEN_SLOTS), -1)
    return rows, kind_of, lambda d: backprop_tokens(backprop_slots(d.reshape(projected.shape)))


def _block(width: int) -> AnyModel:
    """Add to each child what its two neighbours and the whole phrase say."""
    layers = [dense(3 * width, width), dense(width, width)]
    return Model("siblings", _block_forward, layers=layers, attrs={"dropout_rate": 0.0}, ops=CPU)


def _block_forward(
    model: AnyModel, inputs: tuple[Floats, Groups], is_train: bool
) -> tuple[Floats, Backprop]:
    vectors, groups = inputs
    count, width = vectors.shape
    firsts, lasts = groups.starts, groups.starts + groups.sizes - 1
    window = np.empty((count, 3, width), np.float32)
    window[1:, 0], window[:, 1], window[:-1, 2] = vectors[:-1], vectors, vectors[1:]
    window[firsts, 0] = window[lasts, 2] = 0
    share = (1 / groups.sizes).astype(np.float32)[:, None]
    change, backprop_window = model.layers[0](window.reshape(count, -1), is_train)
    whole, backprop_whole = model.layers[1](sum_groups(vectors, groups) * share, is_train)
    change += whole.take(groups.group, 0)
    backprop_activation = activate(change, dropout_rate(model, is_train))

    def backprop(d_result: Floats) -> Floats:
        d_change = backprop_activation(d_result)
        d_window = backprop_window(d_change).reshape(window.shape)
        d_window[firsts, 0] = d_window[lasts, 2] = 0
        d_vectors: Floats = d_result + d_window[:, 1]
        d_vectors[:-1] += d_window[1:, 0]
        d_vectors[1:] += d_window[:-1, 2]
        d_vectors += (backprop_whole(sum_groups(d_change, groups)) * share).take(groups.group, 0)
        return d_vectors

    return vectors + change, backprop
