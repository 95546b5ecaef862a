"""Hewitt and Manning's structural probes, with the depth probe as a head model."""

import numpy as np
from thinc.api import Model

from ..errors import HeadednessError
from ..treebanks.gold import Gold
from ..trees.arcs import arc_depths, arc_distances
from ..trees.arrays import Floats
from ..trees.forest import Forest
from .frozen_encoder import FrozenEncoder, frozen_encoder
from .layers import CPU, AnyModel, Backprop, add_gradient, no_backprop, weights


def build_structural_probe(
    name: str = "google-bert/bert-base-multilingual-cased",
    layer: int = 7,
    rank: int = 128,
    bfloat16: bool = False,
) -> Model:  # type: ignore[type-arg]
    """The head child is the one that holds the shallowest token. No label is read.

    Only the two probes are saved. The encoder is loaded again by its name.
    """
    recipe = {"@architectures": "spacy_headedness.StructuralProbe.v1", **locals()}
    return Model(
        "structural_probe",
        _forward,
        init=_init,
        params={"depth": None, "distance": None},
        attrs={"recipe": recipe, "learn": _learn},
        ops=CPU,
    )


def probe_sentences(model: AnyModel, bare: Forest) -> list[tuple[Floats, Floats]]:
    """Each sentence's predicted depths, and its matrix of predicted distances."""
    vectors, cuts = _encoder(model)(bare.words_by_tree()), bare.shape.sentences.starts[1:]
    depths = np.split(np.square(vectors @ weights(model, "depth")).sum(1), cuts)
    distances = map(_squared_distances, np.split(vectors @ weights(model, "distance"), cuts))
    return list(zip(depths, distances, strict=True))


def _encoder(model: AnyModel) -> FrozenEncoder:
    recipe = model.attrs["recipe"]
    return frozen_encoder(recipe["name"], recipe["layer"], recipe["bfloat16"])


def _init(model: AnyModel, X: Gold, Y: None = None) -> None:
    if X.arcs is None:
        raise HeadednessError("A probe learns from dependencies. Prepare the data with --deps.")
    shape = _encoder(model).width, model.attrs["recipe"]["rank"]
    for name in model.param_names:
        if not model.has_param(name):
            model.set_param(name, CPU.asarray(np.random.normal(0, 0.01, shape), dtype="float32"))


def _forward(model: AnyModel, bare: Forest, is_train: bool) -> tuple[Floats, Backprop]:
    shape, families = bare.shape, bare.shape.branching
    depth = np.square(_encoder(model)(bare.words_by_tree()) @ weights(model, "depth")).sum(1)
    bounds = np.stack([shape.token_start[families.children], shape.token_end[families.children]], 1)
    shallowest = np.minimum.reduceat(np.append(depth, 0), bounds.ravel())[::2]
    return families.softmax(-shallowest), no_backprop


def _learn(model: AnyModel, gold: Gold) -> float:
    """The absolute error of both probes, with each sentence weighing the same."""
    assert gold.arcs is not None
    sentences = gold.bare.shape.sentences
    vectors = _encoder(model)(gold.bare.words_by_tree())
    for_depth, for_distance = (vectors @ weights(model, name) for name in ("depth", "distance"))
    share = 1 / sentences.sizes[sentences.group]
    errors = np.square(for_depth).sum(1) - arc_depths(gold.arcs.governor)
    loss = float(np.abs(errors) @ share)
    d_depth = 2 * for_depth * (np.sign(errors) * share)[:, None]
    d_distance = []
    cuts = sentences.starts[1:]
    local = np.split(gold.arcs.in_sentences(gold.bare) - 1, cuts)
    for points, governor in zip(np.split(for_distance, cuts), local, strict=True):
        errors = (_squared_distances(points) - arc_distances(governor)) / len(points) ** 2
        pull = np.sign(errors) / len(points) ** 2
        loss += float(np.abs(errors).sum())
        d_distance.append(4 * (pull.sum(1)[:, None] * points - pull @ points))
    add_gradient(model, "depth", vectors.T @ d_depth.astype(np.float32))
    add_gradient(model, "distance", vectors.T @ np.concatenate(d_distance, dtype=np.float32))
    return loss / len(sentences)


def _squared_distances(points: Floats) -> Floats:
    products = points @ points.T
    return np.asarray(products.diagonal()[:, None] + products.diagonal() - 2 * products)
