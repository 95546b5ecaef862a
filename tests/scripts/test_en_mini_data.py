"""The mended and the rewritten trees that en_mini learns from."""

import random
from itertools import islice

import pytest

from scripts.en_mini.mending import mend
from scripts.en_mini.nodes import to_node, to_sentence
from scripts.en_mini.rewriting import Rewriter
from scripts.en_mini.sentences import Sentence, to_forest
from scripts.en_mini.terse_text import TerseWriter
from spacy_headedness.trees.brackets import read_brackets, write_brackets

RAN = "(S (VP (VBD ran)))"
# After rain , the farmers plan a sale .
SENTENCE = Sentence(
    "gum-train",
    ["After", "rain", ",", "the", "farmers", "plan", "a", "sale", "."],
    [True] * 9,
    ["IN", "NN", ",", "DT", "NNS", "VBP", "DT", "NN", "."],
    [(0, 8, "S"), (0, 1, "PP"), (1, 1, "NP"), (3, 4, "NP"), (5, 7, "VP"), (6, 7, "NP")],
)
ORDER = Sentence("gum-train", ["plan", "!"], [True] * 2, ["VB", "."], [(0, 1, "S"), (0, 0, "VP")])


def brackets(sentence):
    return write_brackets(to_forest([sentence]))[0]


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        (
            f"(SBAR (NP (WP$ whose) (NN dog)) {RAN})",
            f"(SBAR (WHNP (WP$ whose) (NN dog)) {RAN})",
        ),
        (
            f"(SBAR (NP (NP (CD one)) (PP (IN of) (NP (WDT which)))) {RAN})",
            f"(SBAR (WHNP (NP (CD one)) (WHPP (IN of) (WHNP (WDT which)))) {RAN})",
        ),
        ("(NP ($ £) (CD 3) (CD million))", "(NP (QP ($ £) (CD 3) (CD million)))"),
        (
            "(NP (CD two) (CD hundred) (CD thousand) (NNS men))",
            "(NP (QP (CD two) (CD hundred) (CD thousand)) (NNS men))",
        ),
        ("(S (UH oh) (ADVP (UH um)) (NN x))", "(S (INTJ (UH oh)) (INTJ (UH um)) (NN x))"),
        ("(VP (ADVP (RP up)) (PRT (RB away)))", "(VP (PRT (RP up)) (ADVP (RB away)))"),
        ("(PP (TO to) (NP (NN sea)))", "(PP (IN to) (NP (NN sea)))"),
    ],
)
def test_each_kind_is_mended_once(wrong, right):
    assert write_brackets(mend(read_brackets(wrong + right))) == [right, right]


def test_right_trees_stay():
    trees = [
        "(VP (TO to) (VP (VB say) (NP (WP what))))",
        "(NP (DT a) (CD million) (NNS men))",
        "(NP ($ $) (CD 5))",
    ]
    assert write_brackets(mend(read_brackets("".join(trees)))) == trees


def test_nodes_hold_the_whole_tree():
    assert brackets(to_sentence([to_node(SENTENCE)])) == brackets(SENTENCE)


def test_run_on_text_has_no_phrase_across_sentences():
    order = to_node(ORDER).without(lambda node: node.label == ".")
    joined = to_sentence([order, to_node(SENTENCE)], most_words=3)
    assert brackets(joined) == "(TOP (S (VP (VB plan))) (S (PP (IN After) (NP (NN rain)))))"


@pytest.fixture(scope="module")
def rewritten():
    return {brackets(x) for x in islice(Rewriter([SENTENCE, ORDER]).sentences(0), 600)}


@pytest.mark.parametrize(
    "tree",
    [
        "(S (NP (NNS Farmers)) (VP (VBP Plan) (NP (NN Sale))))",
        "(S (VP (VB Plan) (NP (NN sale))) (. .))",
        "(S (NP (NNS Farmers)) (VP (VBP plan) (NP (NN sale))))",
        "(SBARQ (WHNP (WP What)) (SQ (VBP do) (NP (DT the) (NNS farmers)) (VP (VB plan))) (. ?))",
        "(S (PP (IN After) (NP (NN rain))) (NP (NNS farmers))"
        " (VP (VBP plan) (NP (DT a) (NN sale))) (. .))",
        "(S (PP (IN after) (NP (NN rain))) (NP (DT the) (NNS farmers))"
        " (VP (VBP plan) (NP (DT a) (NN sale))))",
    ],
)
def test_a_clause_is_rewritten_with_its_tree(rewritten, tree):
    assert tree in rewritten


def test_a_large_sum_of_money_is_a_qp():
    priced = Sentence("masc", ["$", "5"], [False] * 2, ["$", "CD"], [(0, 1, "NP")])
    rewriter = Rewriter([priced])
    shapes = {(len(x.words), x.phrases[0][2]) for x in (rewriter.priced() for _ in range(30))}
    assert shapes == {(2, "NP"), (3, "NP::QP")}


def test_terse_orders_open_with_a_verb_and_headings_with_a_noun():
    writer = TerseWriter(random.Random(0))
    trees = [writer.tree() for _ in range(200)]
    assert {(tree.label, tree.leaves()[0].label) for tree in trees} == {("S", "VB"), ("NP", "NN")}
