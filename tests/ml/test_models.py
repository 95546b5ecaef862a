"""The hand-written decoders, against independent answers."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from thinc.api import Model
from thinc.types import Ragged

from spacy_headedness.finders import finder as base
from spacy_headedness.finders.loading import load_finder
from spacy_headedness.ml.lexicon import Features, new_lexicon
from spacy_headedness.ml.neighbours import Neighbourhood
from spacy_headedness.ml.whole_sentence.tree_decoders import (
    best_projective_tree,
    best_spanning_tree,
)
from spacy_headedness.pipeline.reducer import build_head_reducer, build_with_anchors
from spacy_headedness.trees.arcs import ROOT, arc_depths
from spacy_headedness.trees.bare import make_bare
from spacy_headedness.trees.brackets import read_brackets

from ..documents import parse
from ..samples import CAT, ENGLISH
from ..strategies import headed_trees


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
    scores = np.random.default_rng(seed).normal(size=(size, size))
    allowed = [x for x in TREES[size] if decode is best_spanning_tree or is_projective(x)]
    assert tuple(decode(scores)) == max(allowed, key=lambda x: scores[range(size), x].sum())


def test_a_forest_converted_in_batches_gives_the_same_arcs(monkeypatch):
    finder = load_finder("en_ud")
    trees = read_brackets("".join(ENGLISH))
    whole = base.Analysis(trees, finder).arcs
    monkeypatch.setattr(base, "_PAIRS_AT_ONCE", 30)
    in_batches = base.Analysis(trees, finder).arcs
    for field in ("governor", "relation", "upos"):
        assert getattr(in_batches, field).tolist() == getattr(whole, field).tolist()


@given(headed_trees, st.integers(0, 10_000))
def test_any_nearby_arcs_form_trees_that_keep_each_head_word_on_top(trees, seed):
    headed = make_bare(read_brackets("".join(trees)))
    headed = headed.with_heads(
        headed.shape.pick_heads(headed.is_head[headed.shape.branching.children])
    )
    shape = headed.shape
    candidates = Neighbourhood(Features(headed, new_lexicon(), is_train=False)).candidates()
    scores = np.random.default_rng(seed).normal(size=len(candidates.governor))
    governor = candidates.governor[candidates.decode(scores)]
    assert (arc_depths(governor) >= 0).all()
    assert np.flatnonzero(governor == ROOT).tolist() == headed.head_token[shape.roots].tolist()
    assert (shape.sentences.group[governor] == shape.sentences.group)[governor != ROOT].all()
    above = governor[headed.head_token]
    assert not ((shape.token_start[:-1] <= above) & (above < shape.token_end)).any()


def test_the_reducer_picks_each_spans_anchor(nlp):
    doc = parse(nlp, CAT)
    positions = Model("positions", lambda *_, is_train: ([np.arange(7, dtype="f")[:, None]], None))
    [vectors] = build_with_anchors(positions).predict([doc])
    spans = [doc[start:end] for start, end in itertools.combinations(range(8), 2)]
    rows = np.concatenate([vectors[span.start : span.end] for span in spans])
    pick = next(layer for layer in build_head_reducer().walk() if layer.name == "anchor")
    picked = pick.predict(Ragged(rows, np.array([len(span) for span in spans], "i")))
    assert picked[:, 0].tolist() == [span._.head_token.i for span in spans]
