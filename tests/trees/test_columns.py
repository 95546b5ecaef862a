"""A forest's optional columns stay with their leaves, and are written as they were read."""

import pickle

import pytest

from spacy_headedness import Tree
from spacy_headedness.parsing.charts import Chart, forest_of
from spacy_headedness.trees.bare import make_bare
from spacy_headedness.trees.binarization import Order, binarize, collapse_unary, debinarize
from spacy_headedness.trees.brackets import read_brackets, write_brackets
from spacy_headedness.trees.forest import Forest

MARKED = "(S (LS-META 1.) (NP (NNS Owls)) (VP-META (VBP hunt.[4)) (NFP-META ]))"
WITH_LEMMAS = "(S (sn (da0fp0 Las el) (ncfp000 gatas gata)) (grup.verb (vmip3p0 comen comer)))"
PLAIN = "(NP (NN tea))"


def strays(forest):
    return forest.token_words[forest.column("is_stray")[forest.shape.leaves]].tolist()


def lemmas(forest):
    return [lemma for lemma in forest.column("lemma") if lemma]


def test_marks_and_lemmas_are_kept_out_of_the_strings():
    marked, lemmatized = read_brackets(MARKED), read_brackets(WITH_LEMMAS)
    assert marked.node_labels.tolist() == ["S", "LS", "NP", "NNS", "VP-META", "VBP", "NFP"]
    assert lemmatized.token_words.tolist() == ["Las", "gatas", "comen"]
    assert read_brackets(PLAIN).columns == {}


@pytest.mark.parametrize(
    "change",
    [
        make_bare,
        collapse_unary,
        lambda forest: forest.wrap("TOP"),
        lambda forest: forest.select(slice(1, None)),
        lambda forest: debinarize(binarize(forest, Order.LEFT_BRANCHING)),
        lambda forest: pickle.loads(pickle.dumps(forest)),
    ],
)
def test_columns_stay_with_their_leaves(change):
    forest = change(Forest.join([read_brackets(x) for x in (PLAIN, MARKED, WITH_LEMMAS)]))
    assert strays(forest) == ["1.", "]"]
    assert lemmas(forest) == ["el", "gata", "comer"]


def test_a_wrapper_takes_nothing_from_the_leaf_below_it():
    assert write_brackets(read_brackets("(SYM-META :D)").wrap("TOP")) == ["(TOP (SYM-META=H :D))"]


def test_users_see_what_the_brackets_say():
    trees = [PLAIN, MARKED, WITH_LEMMAS]
    assert write_brackets(read_brackets("".join(trees))) == trees
    mark = Tree.from_brackets(MARKED).children[0]
    assert (mark.label, mark.category, mark.to_nltk().label()) == ("LS-META", "LS", "LS-META")


def test_own_words_lack_their_glued_marks():
    forest = read_brackets(MARKED)
    own = [forest.own_words[word] for word in forest.word[forest.shape.leaves]]
    assert own == ["1.", "Owls", "hunt", "]"]


def test_the_leaves_that_a_chart_does_not_reach_are_stray():
    chart = Chart([(0, 3, "S"), (0, 1, "NP"), (1, 2, "X"), (2, 3, "VP")], ["NNS", "SYM", "VBP"])
    moved = chart.onto({0: 1, 2: 2}, ["LS", "", ""])
    joined = Chart.join([Chart([], ["UH"]), moved])
    assert write_brackets(forest_of([joined], [["Oh", "a.", "Owls", "hunt"]])) == [
        "(TOP (UH Oh) (S (LS-META a.) (NP (NNS Owls)) (VP (VBP hunt))))"
    ]
