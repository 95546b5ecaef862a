"""`TreePattern`: what it takes, what it gives, and whose heads it follows."""

import subprocess
import sys

import nltk
import pytest

from spacy_headedness import (
    HeadednessError,
    HeadednessWarning,
    Tree,
    TreePattern,
    load_finder,
    read_trees,
)
from spacy_headedness.finders.rule_finder import RuleFinder

from ..samples import CAT, CHINESE, ENGLISH, FIGS, FRENCH, OWLS, unmarked


def heads(trees, finder=None, label="PP"):
    return [match["x"].words for match in TreePattern(f"{label} <# __=x", finder).finditer(trees)]


def test_it_takes_what_a_finder_takes(save):
    pattern, texts = TreePattern("NP < NNS"), [CAT, OWLS, FIGS]
    for trees in [
        texts,
        map(nltk.Tree.fromstring, texts),
        map(Tree.from_brackets, texts),
        read_trees(save("\n".join(texts))),
    ]:
        matches = [match.tree for match in pattern.finditer(trees)]
        assert [(x.sent_id, x.start, x.end) for x in matches] == [("2", 0, 1), ("3", 2, 5)]
        assert str(matches[0]) == "(NP (NNS Owls))"
        assert matches[0].parent.label == "S"
    assert list(pattern.finditer([])) == []
    with pytest.raises(HeadednessError, match="is not a tree"):
        list(pattern.finditer("trees.mrg"))


def test_named_nodes():
    [match] = TreePattern("VP < (VBP < __=word) ?< PP=place < (NP < NNS=noun)").finditer(FIGS)
    assert match["word"] == Tree.from_brackets("(VBP like)")
    assert (match["noun"].word, match["place"]) == ("figs", None)
    with pytest.raises(KeyError):
        match["other"]


LEXICALIZED = "(PP[mat/NN] (IN on) (NP[mat/NN] (NN mat)))"
PARTLY_MARKED = "(S (NP=H (NN tea)) (PP (IN on) (NP (NN ice))))"


@pytest.mark.parametrize("tree", [ENGLISH[0], LEXICALIZED, PARTLY_MARKED])
def test_trees_with_heads_need_a_finder_only_for_a_pattern_about_heads(tree):
    with pytest.raises(HeadednessError, match=r"Sentence 2: .*'collins'.*'own'"):
        heads([CAT, tree])
    assert len(list(TreePattern("PP < IN").finditer([CAT, tree]))) == 2


def test_own_heads():
    assert heads([ENGLISH[0], LEXICALIZED], "own") == [["the", "mat"], ["mat"]]
    assert heads(PARTLY_MARKED, "own", "S|PP") == [["tea"], ["on"]]
    with pytest.raises(HeadednessError, match="Sentence 2: this tree has no heads of its own"):
        heads([ENGLISH[0], CAT], "own")


@pytest.mark.parametrize("finder", [None, "own"])
@pytest.mark.parametrize("tree", ["(NP (NN=H tea))", "(NP (NN tea))"])
def test_a_tree_that_leaves_no_choice_is_never_refused(tree, finder):
    assert heads(tree, finder, "NP") == [["tea"]]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("tree", "head"),
    [
        (OWLS, "hoot"),
        (unmarked(CHINESE[1:]), "喜欢 甜 李子"),
        pytest.param(
            "(S (NP (NNP 上海) (NNP 博物馆)) (VP (VBD opened) (NP (NN 新馆))) (. .))",
            "opened 新馆",
            marks=pytest.mark.filterwarnings("ignore:These trees do not look English"),
        ),
        ("(IP (NP (NN DNA)) (VP (NN PCR)) (PU .))", "PCR"),
        ("(NP (NN 猫) (CC 和) (NN 狗))", "狗"),
        ("(NP (NN cats) (CC and) (NN dogs))", "cats"),
    ],
)
def test_the_labels_choose_between_tregexs_rules(tree, head):
    assert heads(tree, label="_ROOT_") == [head.split()]


def test_all_ways():
    def nouns(text):
        return [x["x"].word for x in TreePattern(text).finditer(FIGS, all_ways=True)]

    assert nouns("NP < NNS=x") == nouns("NP < NNS=x !< DT") == ["figs", "plums"]
    assert nouns("NP < CC=x < NNS") == ["and", "and"]
    assert nouns("NP < CC ?< NNS=x") == ["figs"]


def test_a_finder_overrules_the_marks():
    assert heads(ENGLISH, "collins") == heads(ENGLISH, load_finder("collins")) == [["on"]]
    assert heads(CAT, "en_ud") == [["the", "mat"]]
    [match] = TreePattern("PP", "en_ud").finditer(CAT)
    assert match.tree.head_leaf.word == "mat"
    assert match.tree.dependencies()[0] == (5, "case")


def test_an_empty_element_may_be_a_head_as_in_tregex():
    clause = "(SBAR (WHNP (-NONE- 0)) (S (NP (PRP we)) (VP (VBD sold))))"
    assert heads(clause, label="SBAR") == [[]]
    assert heads(clause, "collins", "SBAR") == [["we", "sold"]]


def test_heads_are_found_only_when_the_pattern_asks(monkeypatch):
    monkeypatch.setattr(RuleFinder, "probabilities", lambda *_: 1 / 0)
    assert len(list(TreePattern("NP < DT", "collins").finditer(CAT))) == 2
    with pytest.raises(ZeroDivisionError):
        heads(CAT)


def test_foreign_labels_get_a_warning():
    with pytest.warns(HeadednessWarning, match="unknown to the finder"):
        heads(unmarked(FRENCH).splitlines())


def test_spacy_is_never_imported():
    program = f"""
import sys
from spacy_headedness import TreePattern
assert list(TreePattern("PP <# IN").finditer({CAT!r}))
assert "spacy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
