"""Small layers on NumPy's matrix product, which is three times as fast as Thinc's BLIS."""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model, NumpyOps

from ..errors import HeadednessError
from ..trees.arrays import Floats, Groups, Ints

AnyModel = Model[Any, Any]
Backprop = Callable[[Any], Any]

CPU = NumpyOps()


def no_backprop(gradient: Any) -> None:
    raise NotImplementedError("This model is trained through its 'learn' attribute.")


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


def pair_vectors(
    model: AnyModel, vectors: Floats, dependents: Ints, governors: Ints, kind: Ints, is_train: bool
) -> tuple[Floats, Backprop]:
    """The hidden layer of an MLP over pairs, from the model's `roles` and `kinds`.

    Each item is projected once for each role, so a pair costs only look-ups.
    """
    both, backprop_roles = model.get_ref("roles")(vectors, is_train)
    pairs, backprop_kinds = model.get_ref("kinds")(kind, is_train)
    roles = both.reshape(-1, pairs.shape[1])
    pairs += roles.take(2 * dependents, 0)
    pairs += roles.take(2 * governors + 1, 0)
    backprop_activation = activate(pairs, dropout_rate(model, is_train))

    def backprop(d_activated: Floats) -> Any:
        d_pairs = backprop_activation(d_activated)
        backprop_kinds(d_pairs)
        d_roles = scatter(d_pairs, 2 * dependents, len(roles))
        d_roles += scatter(d_pairs, 2 * governors + 1, len(roles))
        return backprop_roles(d_roles.reshape(both.shape))

    return pairs, backprop


def choice_loss(
    scores: Floats, groups: Groups, answers: Ints, weight: Floats
) -> tuple[float, Floats]:
    """Cross-entropy of choosing one row in each group, and its gradient."""
    gradient = groups.softmax(scores)
    loss = -float(weight @ np.log(gradient[answers] + 1e-9))
    gradient[answers] -= 1
    return loss, (gradient * weight[groups.group]).astype(np.float32)


def class_loss(scores: Floats, answers: Ints, weight: Floats) -> tuple[float, Floats]:
    """Cross-entropy of choosing one column in each row, and its gradient."""
    rows = Groups(np.full(len(scores), scores.shape[1]))
    loss, gradient = choice_loss(scores.ravel(), rows, rows.starts + answers, weight)
    return loss, gradient.reshape(scores.shape)
