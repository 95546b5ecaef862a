"""The hand-written decoders, against independent answers."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from thinc.api import Model
from thinc.types import Ragged

from spacy_headedness.ml.decoders import best_projective_tree, best_spanning_tree
from spacy_headedness.pipeline.reducer import build_head_reducer, build_with_anchors
from spacy_headedness.trees.arcs import ROOT, arc_depths

from .samples import CAT
from .test_pipe import parse


def all_trees(size):
    for choice in itertools.product(range(size), repeat=size):
        governor = np.array([ROOT if word == head else head for word, head in enumerate(choice)])
        if (governor == ROOT).sum() == 1 and (arc_depths(governor) >= 0).all():
            yield choice


def is_projective(choice):
    arcs = [sorted((word, -1 if word == head else head)) for word, head in enumerate(choice)]
    return not any(a < c < b < d for (a, b), (c, d) in itertools.permutations(arcs, 2))


TREES = {size: list(all_trees(size)) for size in range(1, 6)}


@pytest.mark.parametrize("decode", [best_projective_tree, best_spanning_tree])
@given(st.integers(1, 5), st.integers(0, 10_000))
def test_decoders_agree_with_brute_force(decode, size, seed):
    if decode is best_spanning_tree:
        pytest.importorskip("ufal.chu_liu_edmonds")
    scores = np.random.default_rng(seed).normal(size=(size, size))
    allowed = [x for x in TREES[size] if decode is best_spanning_tree or is_projective(x)]
    assert tuple(decode(scores)) == max(allowed, key=lambda x: scores[range(size), x].sum())


def test_the_reducer_picks_each_spans_anchor(nlp):
    doc = parse(nlp, CAT)
    positions = Model("positions", lambda *_, is_train: ([np.arange(7, dtype="f")[:, None]], None))
    [vectors] = build_with_anchors(positions).predict([doc])
    spans = [doc[start:end] for start, end in itertools.combinations(range(8), 2)]
    rows = np.concatenate([vectors[span.start : span.end] for span in spans])
    pick = next(layer for layer in build_head_reducer().walk() if layer.name == "anchor")
    picked = pick.predict(Ragged(rows, np.array([len(span) for span in spans], "i")))
    assert picked[:, 0].tolist() == [span._.head_token.i for span in spans]
