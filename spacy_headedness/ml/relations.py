"""The output layer that names an arc."""

import numpy as np
from thinc.api import Model

from ..trees.arcs import ROOT_RELATION, UNKNOWN_RELATION
from ..trees.arrays import Floats, Strings, string_array
from .layers import CPU, AnyModel, Backprop, class_loss, dense, grow, no_backprop


def relation_output(width: int) -> AnyModel:
    attrs = {"relations": [UNKNOWN_RELATION]}
    return Model("relations", _forward, init=_init, layers=[dense(width, 1)], attrs=attrs, ops=CPU)


def learn_relations(model: AnyModel, vectors: Floats, relations: Strings) -> tuple[float, Floats]:
    """Return the summed loss and its gradient. A relation that the model lacks is masked."""
    ids = {name: index for index, name in enumerate(model.attrs["relations"])}
    answers = np.array([ids.get(name, -1) for name in relations.tolist()], np.intp)
    scores, backprop = model.layers[0].begin_update(vectors)
    weight = (answers >= 0).astype(np.float32)
    loss, d_scores = class_loss(scores, np.maximum(answers, 0), weight)
    return loss, backprop(d_scores)


def _init(model: AnyModel, X: Strings, Y: None = None) -> None:
    known = list(model.attrs["relations"])
    known += sorted({name for name in X.tolist() if name.lower() != ROOT_RELATION} - set(known))
    model.attrs["relations"] = known
    grow(model.layers[0], "W", len(known), axis=1)
    grow(model.layers[0], "b", len(known))


def _forward(model: AnyModel, vectors: Floats, is_train: bool) -> tuple[Strings, Backprop]:
    best = model.layers[0].predict(vectors).argmax(1)
    return string_array(model.attrs["relations"])[best], no_backprop
