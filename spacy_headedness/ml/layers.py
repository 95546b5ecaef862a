"""Small layers that can grow: a trained model takes on new words, labels and relations."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from thinc.api import Model, NumpyOps

from ..errors import HeadednessError
from ..trees.arrays import Floats, Groups, Ints

AnyModel = Model[Any, Any]
Backprop = Callable[[Any], Any]

CPU = NumpyOps()


def after_prediction(gradient: Any) -> None:
    """The backprop of a pass that took short cuts, as it was not for training."""
    raise ValueError("To get a backprop, call the model with is_train=True.")


def weights(model: AnyModel, name: str) -> Floats:
    return np.asarray(model.get_param(name))


def add_gradient(model: AnyModel, name: str, gradient: Any) -> None:
    model.inc_grad(name, gradient)


def dense(inputs: int, outputs: int, scale: float = 1.0) -> AnyModel:
    matrix = np.random.normal(0, scale / np.sqrt(inputs or 1), (inputs, outputs))
    params: Any = {"W": matrix.astype(np.float32), "b": np.zeros(outputs, np.float32)}
    return Model("dense", _dense_forward, params=params, ops=CPU)


def _dense_forward(model: AnyModel, rows: Floats, is_train: bool) -> tuple[Floats, Backprop]:
    matrix = weights(model, "W")
    result = rows @ matrix
    result += weights(model, "b")

    def backprop(d_result: Floats) -> Floats:
        add_gradient(model, "W", rows.T @ d_result)
        add_gradient(model, "b", d_result.sum(0))
        return d_result @ matrix.T

    return result, backprop


def table(width: int, rows: int = 0) -> AnyModel:
    """Embeddings, looked up by an array of ids."""
    params: Any = {"E": np.zeros((0, width), np.float32)}
    model: AnyModel = Model("table", _table_forward, params=params, ops=CPU)
    grow(model, "E", rows)
    return model


def _table_forward(model: AnyModel, ids: Ints, is_train: bool) -> tuple[Floats, Backprop]:
    vectors = weights(model, "E")
    if not len(vectors):
        raise HeadednessError("The model is new. Train it first, or call nlp.initialize().")

    def backprop(d_result: Floats) -> None:
        add_gradient(model, "E", scatter(d_result, ids, len(vectors)))

    return vectors.take(ids, 0), backprop


def slot_table(width: int, slots: Sequence[str]) -> AnyModel:
    """Embeddings that differ by slot: `NP` as a child's label is not `NP` as its parent's.

    Maps ids by slot name to the sum of their rows. `initialize(X=count)` makes room for ids.
    """
    params: Any = {"E": np.zeros((0, width), np.float32)}
    attrs = {"slots": list(slots)}
    return Model("table", _slots_forward, init=_slots_init, params=params, attrs=attrs, ops=CPU)


def slot_rows(slots: Sequence[str], ids: Mapping[str, Ints]) -> list[Ints]:
    """Rows of a table in which each id has one row for each slot, side by side."""
    return [values * len(slots) + slots.index(slot) for slot, values in ids.items()]


def _slots_init(model: AnyModel, X: int, Y: None = None) -> None:
    grow(model, "E", X * len(model.attrs["slots"]))


def _slots_forward(
    model: AnyModel, ids: Mapping[str, Ints], is_train: bool
) -> tuple[Floats, Backprop]:
    rows = slot_rows(model.attrs["slots"], ids)
    return add_up(_table_forward(model, slot, is_train) for slot in rows)


def add_up(parts: Iterable[tuple[Floats, Backprop]]) -> tuple[Floats, Backprop]:
    """Sum the results of layers whose inputs take no gradient. The first is overwritten."""
    parts = iter(parts)
    total, backprop_first = next(parts)
    backprops = [backprop_first]
    for part, backprop_part in parts:
        total += part
        backprops.append(backprop_part)

    def backprop(d_total: Floats) -> None:
        for backprop_part in backprops:
            backprop_part(d_total)

    return total, backprop


def in_reverse(backprops: Sequence[Backprop]) -> Backprop:
    """The backprop of steps that ran one after another."""

    def backprop(gradient: Any) -> Any:
        for step in reversed(backprops):
            gradient = step(gradient)
        return gradient

    return backprop


def layers_named(model: AnyModel, name: str) -> list[AnyModel]:
    return [layer for layer in model.layers if layer.name == name]


def grow(model: AnyModel, name: str, size: int, axis: int = 0) -> None:
    """Make room in a parameter for new words or classes, keeping what it has learned."""
    old = weights(model, name)
    shape = list(old.shape)
    shape[axis] = size - shape[axis]
    if shape[axis] > 0:
        grown: Any = np.concatenate([old, np.random.normal(0, 0.1, shape)], axis, dtype=np.float32)
        model.set_param(name, grown)
        # The optimizer decays whatever has a gradient, so a frozen model must get none.
        if model.has_grad(name):
            model.set_grad(name, np.zeros_like(grown))


def scatter(rows: Floats, ids: Ints, size: int) -> Floats:
    """Sum rows by id: the gradient of `take`."""
    totals: Any = np.zeros((size, rows.shape[1]), np.float32)
    if len(ids):
        CPU.scatter_add(totals, ids.astype(np.int32), np.ascontiguousarray(rows, np.float32))
    return np.asarray(totals)


def sum_groups(rows: Any, groups: Groups) -> Floats:
    return np.asarray(CPU.reduce_sum(rows, groups.sizes.astype(np.int32)))


def activate(rows: Floats, dropout: float) -> Backprop:
    """Apply ReLU and dropout in place."""
    # A row of zeros takes NumPy's vectorized path, and a scalar does not.
    np.maximum(rows, np.zeros(rows.shape[-1], np.float32), out=rows)
    if dropout:
        generator = np.random.default_rng(np.random.randint(1 << 31))
        rows *= generator.integers(256, size=rows.shape, dtype=np.uint8) >= 256 * dropout
        rows /= 1 - dropout
    return lambda d_rows: d_rows * (rows > 0) / (1 - dropout)


def dropout_rate(model: AnyModel, is_train: bool) -> float:
    return float(model.attrs["dropout_rate"]) if is_train else 0.0
