"""Training reads a tree as inference does."""

import numpy as np
import pytest

from spacy_headedness import load_finder
from spacy_headedness.gold.gold import Gold
from spacy_headedness.trees.arcs import Arcs
from spacy_headedness.trees.arrays import string_array
from spacy_headedness.trees.brackets import read_brackets, write_brackets

CLEAN = "(ROOT (S=H (NP (NNS=H Owls)) (VP=H (VBP=H hunt)) (. .)))"
MARKED = "(S (LS-META 1.) (NP (NNS=H Owls)) (VP=H (VBP=H hunt.[4)) (NFP-META ]))"
GLUED = "(TOP (S=H (NP (NNS=H Owls)) (VP=H (VBP=H hunt.¹))))"


def gold_of(tree, governors, relations):
    trees = read_brackets(tree + tree)
    arcs = Arcs.from_sentences(trees, np.array(2 * governors), string_array(2 * relations.split()))
    return Gold(trees, arcs)


@pytest.mark.parametrize(
    ("tree", "governors", "relations"),
    [
        (MARKED, [3, 3, 0, 3], "discourse nsubj root punct"),
        (MARKED, [3, 1, 0, 1], "discourse nsubj root punct"),
        (GLUED, [2, 0], "nsubj root"),
    ],
    ids=["marks", "words below a mark", "a glued stop"],
)
def test_a_tree_with_marks_teaches_what_the_clean_one_does(tree, governors, relations):
    finder = load_finder("en_ud")
    gold, clean = gold_of(tree, governors, relations), gold_of(CLEAN, [2, 0, 2], "nsubj root punct")
    seen = finder.as_seen(gold)
    assert write_brackets(seen.trees) == [CLEAN, CLEAN]
    assert seen.arcs.governor.tolist() == clean.arcs.governor.tolist()
    assert seen.arcs.relation.tolist() == clean.arcs.relation.tolist()
    scores = finder.model.predict(seen.trees)
    assert finder.loss(scores, gold)[0] == finder.loss(scores, clean)[0]


def test_a_mark_at_the_root_hands_its_place_to_a_word():
    seen = load_finder("en_ud").as_seen(gold_of(MARKED, [0, 3, 1, 1], "root nsubj dep punct"))
    assert seen.arcs.governor.tolist() == [1, -1, 1, 4, -1, 4]
    assert seen.arcs.relation.tolist()[:3] == ["nsubj", "root", "punct"]


@pytest.mark.parametrize(
    ("tree", "seen"),
    [
        (
            "(NP (NP (NNS owls,¹)) (NP (NNS bats;[2)) (NFP-META ]) (NP (NNS mice)))",
            "(NP (NP (NNS owls)) (, ,) (NP (NNS bats)) (: ;) (NP (NNS mice)))",
        ),
        ("(NP (NNP Dept.¹) (NN staff))", "(NP (NNP Dept) (NN staff))"),
        ("(ROOT (UH Yes.¹))", "(UH Yes)"),
    ],
    ids=["commas", "an abbreviation", "no phrase to hold a stop"],
)
def test_a_glued_stop_gets_a_leaf_that_the_answers_lack(tree, seen):
    finder = load_finder("en_ud")
    assert write_brackets(finder.view_of(read_brackets(tree)).forest) == [f"(ROOT {seen})"]
    headed = finder(tree)
    assert headed.to_brackets(heads=False) == tree
    assert len(headed.dependencies()) == len(headed.words)
    assert [relation for _, relation in headed.dependencies()].count("ROOT") == 1


def test_a_line_of_marks_is_headed_by_one_with_letters():
    tree = load_finder("en_ud")("(X (NFP-META <) (NFP-META div) (NFP-META >))")
    assert tree.head_leaf.word == "div"
