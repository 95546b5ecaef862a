"""The hand-written gradients and decoders, against independent answers."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from thinc.api import Model
from thinc.types import Ragged

from spacy_headedness.ml import draft, lexicon
from spacy_headedness.ml.decoders import best_projective_tree, best_spanning_tree
from spacy_headedness.ml.sentence_arcs import build_sentence_arcs
from spacy_headedness.ml.sibling_arcs import build_sibling_arcs
from spacy_headedness.ml.sibling_heads import build_sibling_heads
from spacy_headedness.pipeline.reducer import build_head_reducer, build_with_anchors
from spacy_headedness.treebanks.gold import Gold
from spacy_headedness.trees.arcs import ROOT, Arcs, arc_depths, percolate
from spacy_headedness.trees.brackets import read_brackets

from .samples import CAT, ENGLISH
from .test_pipe import parse


@pytest.mark.parametrize("build", [build_sibling_heads, build_sibling_arcs, build_sentence_arcs])
def test_gradients_match_finite_differences(build, monkeypatch):
    monkeypatch.setattr(lexicon, "_WORD_DROPOUT", 0)
    monkeypatch.setattr(lexicon, "_LABEL_DROPOUT", 0)
    monkeypatch.setattr(draft, "_GAIN", 0)
    np.random.seed(0)
    trees = read_brackets("".join(ENGLISH))
    gold = Gold(trees, Arcs(percolate(trees), trees.token_tags))
    model = build(width=8).initialize(X=gold)
    model.attrs["learn"](model, gold)
    gradients = [(x, name, x.get_grad(name).copy()) for x in model.walk() for name in x.grad_names]
    ratios = []
    for layer, name, gradient in gradients:
        size = np.linalg.norm(gradient)
        if size > 1e-3:
            losses, original = [], layer.get_param(name).copy()
            for step in (0.002, -0.002, 0):
                layer.set_param(name, original + step * gradient / size)
                losses.append(model.attrs["learn"](model, gold))
            ratios.append((losses[0] - losses[1]) / 0.004 / size)
    # The loss is reported as a mean and its gradient as a sum, so one factor lies between.
    assert len(ratios) > 15
    assert ratios == pytest.approx([np.median(ratios)] * len(ratios), rel=0.1)
    assert np.median(ratios) > 0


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
