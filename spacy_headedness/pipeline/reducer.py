"""Layers that let spaCy's `spancat` represent a span by its anchor.

A reducer sees vectors but no Doc. So `WithAnchors` adds one column to the token
vectors, with each token's rank under the anchor rule, and the reducer picks by it.
"""

from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.api import Maxout, Model, chain, concatenate, reduce_first, reduce_last, to_numpy
from thinc.types import Ragged

from ..errors import HeadednessError
from ..ml.layers import AnyModel, Backprop
from ..trees.arrays import Floats, Groups
from .anchors import anchor_claims


def build_with_anchors(tok2vec: Model) -> Model:  # type: ignore[type-arg]
    """Wrap the `tok2vec` of `spacy.SpanCategorizer.v1`."""
    attrs = {"is_trained": False}
    return Model("with_anchors", _add_ranks, init=_init_wrapped, layers=[tok2vec], attrs=attrs)


def build_head_reducer(hidden_size: int = 128) -> Model:  # type: ignore[type-arg]
    """Reduce a span to its anchor, with its first and last token to tell nested spans apart."""
    pick: AnyModel = Model("anchor", _pick_anchor)
    edges: list[AnyModel] = [reduce_first(), reduce_last()]
    without_ranks: AnyModel = Model("without_ranks", _drop_ranks)
    parts: AnyModel = concatenate(pick, chain(without_ranks, concatenate(*edges)))
    return chain(parts, Maxout(hidden_size, normalize=True, dropout=0.0))


def _init_wrapped(model: AnyModel, X: list[Doc] | None = None, Y: Any = None) -> None:
    model.layers[0].initialize(X=X)


def _add_ranks(model: AnyModel, docs: list[Doc], is_train: bool) -> tuple[list[Any], Backprop]:
    model.attrs["is_trained"] |= is_train
    vectors, backprop = model.layers[0](docs, is_train)
    ranks = [model.ops.xp.asarray(_ranks(doc, model.attrs["is_trained"])) for doc in docs]
    joined = [model.ops.xp.hstack([a, b[:, None]]) for a, b in zip(vectors, ranks, strict=True)]
    return joined, lambda d_joined: backprop([model.ops.as_contig(d[:, :-1]) for d in d_joined])


def _ranks(doc: Doc, is_trained: bool) -> Floats:
    ranks = np.zeros(len(doc), np.float32)
    try:
        claims = sorted(anchor_claims(doc[:]))
    except HeadednessError:
        # spaCy infers dimensions from Docs that no earlier pipe has seen.
        if is_trained:
            raise
        claims = []
    ranks[[claim[-1] for claim in claims]] = np.arange(1, len(claims) + 1)
    return ranks


def _pick_anchor(model: AnyModel, spans: Ragged, is_train: bool) -> tuple[Any, Backprop]:
    data: Any = spans.data
    ranks = to_numpy(data[:, -1])
    if (ranks != np.abs(ranks.round())).any():
        raise HeadednessError(
            "head_reducer needs the tok2vec to be wrapped in spacy_headedness.WithAnchors.v1."
        )
    anchors = Groups(to_numpy(spans.lengths).astype(np.intp)).argmax(ranks)

    def backprop(d_anchors: Any) -> Ragged:
        d_data = model.ops.xp.zeros_like(data)
        d_data[anchors, :-1] = d_anchors
        return Ragged(d_data, spans.lengths)

    return data[anchors, :-1], backprop


def _drop_ranks(model: AnyModel, spans: Ragged, is_train: bool) -> tuple[Ragged, Backprop]:
    def backprop(d_spans: Ragged) -> Ragged:
        return Ragged(model.ops.xp.pad(d_spans.data, ((0, 0), (0, 1))), spans.lengths)

    data: Any = spans.data
    return Ragged(model.ops.as_contig(data[:, :-1]), spans.lengths), backprop
