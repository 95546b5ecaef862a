from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings

from spacy_headedness import doc_from_trees
from spacy_headedness.trees.anchors import anchor_traits, pick_anchor, pick_anchors
from spacy_headedness.trees.bare import make_bare
from spacy_headedness.trees.brackets import read_brackets

from ..conftest import make_nlp
from ..strategies import headed_trees

SWARM = (
    "(S (NP (PRP We)) (VP (VBD saw) (NP (DT a) (NN swarm))"
    " (PP (IN of) (NP (NP (NNS bees)) (PP (IN from) (NP (NNP Kent)))))))"
)
OWNER = "(NP (NP (DT the) (NN farmer) (POS 's)) (JJ old) (NN barn))"
DETACHED = "(VP (VB show) (NP (DT the) (NN farmer) (POS 's)) (NP (NN barn)))"
AMOUNT = "(NP (QP ($ $) (CD 1.2) (CD billion)))"
LOAN = "(NP (DT a) (NML ($ $) (CD 1.2) (CD billion)) (NN loan))"
BOTH = "(NP (NP (DT the) (NNS owls)) (, ,) (NP (DT the) (NNS bats)) (CC and) (NP (NNS mice)))"


def anchor_of(nlp, tree, words):
    doc = nlp(doc_from_trees(nlp.vocab, tree))
    start = doc.text.index(words)
    return doc.char_span(start, start + len(words))._.head_token.text


@pytest.mark.parametrize(
    ("tree", "words", "anchor"),
    [
        (SWARM, "a swarm of bees from Kent", "swarm"),
        (SWARM, "saw a swarm", "saw"),
        ("(X (NFP-META <) (NFP-META div) (NFP-META >))", "< div >", "div"),
        ("(S (NFP-META ADA) (NFP-META :) (NP (PRP I)) (VP (VBD won)))", "ADA :", "ADA"),
        ("(S (NFP-META ADA) (NFP-META :) (INTJ (UH Hi)))", "ADA : Hi", "Hi"),
        ("(S (VP (VB Go)) (. !) (ADD-META @bo) (SYM-META ☀))", "! @bo ☀", "@bo"),
        ("(S (VP (VB Go)) (SYM-META ☀) (. !))", "☀ !", "☀"),
        ("(NP (DT the) (NN city) (NN park) (NN gate))", "city park", "park"),
        ("(NP (NN sea) (HYPH -) (NN sickness) (NNS pills))", "sea - sickness", "sickness"),
        ("(NP (DT the) (JJ big) (JJ red) (NN gate))", "big red", "red"),
        ("(VP (VB ask) (NP (DT those)) (PP (IN of) (NP (PRP us))))", "those of us", "those"),
        # Possessives
        (OWNER, "the farmer 's old barn", "barn"),
        (OWNER, "the farmer 's", "farmer"),
        (OWNER, "the farmer", "farmer"),
        (OWNER, "'s old barn", "barn"),
        (DETACHED, "the farmer 's barn", "barn"),
        (DETACHED, "the farmer 's", "farmer"),
        # Titles
        ("(NP (NNP Dr.) (NNP Okoro))", "Dr. Okoro", "Okoro"),
        ("(NP (NNP President) (NNP Okoro))", "President Okoro", "Okoro"),
        ("(NP (NNP Mr.) (NNP John) (NNP Smith))", "Mr. John Smith", "John"),
        ("(NP (NNP Mr.) (NNP John) (NNP Smith))", "John Smith", "John"),
        ("(NP (NP (NNP Ada)) (, ,) (NP (DT the) (NN mayor)))", "Ada , the mayor", "Ada"),
        # Amounts
        (AMOUNT, "$ 1.2 billion", "$"),
        (AMOUNT, "1.2 billion", "billion"),
        (LOAN, "$ 1.2 billion", "$"),
        (LOAN, "a $ 1.2 billion loan", "loan"),
        ("(NP (CD 40) (NN %))", "40 %", "%"),
        ("(NP (CD 12) (NNS miles))", "12 miles", "miles"),
        # Coordination
        (BOTH, "the owls , the bats and mice", "owls"),
        (BOTH, "the bats and mice", "bats"),
        (BOTH, "and mice", "mice"),
        ("(VP (VB see) (NP (NNS owls)) (CC and) (NP (NNS bats)))", "owls and bats", "owls"),
    ],
)
def test_the_anchor_under_en_ud(nlp, tree, words, anchor):
    assert anchor_of(nlp, tree, words) == anchor


def test_a_chinese_noun_does_not_win_by_coming_first():
    tree = "(NP (NP (NN 学校)) (ADJP (JJ 新)) (NP (NN 图书馆)) (NP (NN 大门)))"
    assert anchor_of(make_nlp(finder="ctb"), tree, "学校新图书馆") == "图书馆"


@settings(max_examples=25)
@given(headed_trees)
def test_one_look_up_agrees_with_the_batch_wherever_the_tree_stands(trees):
    text = trees if isinstance(trees, str) else "".join(trees)
    alone, shifted = (make_bare(read_brackets(x + text)) for x in ("", "(NP (NN=H tea))"))
    traits = anchor_traits(alone, None)
    spans = list(combinations(range(min(len(traits), 12) + 1), 2))
    starts, ends = np.array(spans, np.intp).reshape(-1, 2).T
    found = pick_anchors(anchor_traits(shifted, None), starts + 1, ends + 1) - 1
    assert found.tolist() == [pick_anchor(traits, *span) for span in spans]
    assert ((starts <= found) & (found < ends)).all()
