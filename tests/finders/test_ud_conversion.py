"""What the scheme of `en_ud` settles, whatever the model. `benchmarks/` scores its guesses."""

import pytest

from spacy_headedness import load_finder

from ..validity import arcs_of, ud_errors, words_of


@pytest.fixture(scope="module")
def en_ud():
    return load_finder("en_ud")


def clause(*phrases):
    return f"(ROOT (S (NP (PRP They)) (VP {' '.join(phrases)}) (. .)))"


def check(finder, tree, expected):
    conllu = finder(tree).to_conllu()
    found = {arc.replace(":pass", "") for arc in arcs_of(conllu)}
    assert set(expected.split("; ")) <= found
    assert ud_errors(conllu) == []


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (
            "(S (EDITED (NP (PRP I))) (NP (PRP we)) (VP (VBD left)))",
            "reparandum(we, I); nsubj(left, we)",
        ),
        (
            "(S (EDITED (S (NP (PRP it)) (VP (VBD broke)))) (NP (PRP she)) (VP (VBD fell)))",
            "reparandum(fell, broke); nsubj(broke, it); root(ROOT, fell)",
        ),
        (
            clause("(VBD met) (EDITED (PP (IN on) (NP (NNP May)))) (PP (IN in) (NP (NNP June)))"),
            "reparandum(June, May); case(May, on); obl(met, June)",
        ),
        (
            clause("(VBD ate) (NP (EDITED (DT a)) (EDITED (DT an)) (DT the) (NN pie))"),
            "reparandum(the, a); reparandum(the, an); det(pie, the)",
        ),
        ("(NP (EDITED (NP (NN cat))) (JJ red))", "reparandum(red, cat)"),
    ],
)
def test_false_starts(en_ud, tree, expected):
    check(en_ud, tree, expected)


RAINED = "(S (NP (PRP It)) (VP (VBD rained)) (. .))"
STAYED = "(S (NP (PRP We)) (VP (VBD stayed) (ADVP (RB in))) (. .))"
ASKED = "(SQ (VBD Did) (NP (PRP you)) (VP (VB go)) (. ?))"


@pytest.mark.parametrize(
    ("tree", "first", "others"),
    [
        (f"( {RAINED} {STAYED} {ASKED})", "rained", "stayed go"),
        (f"(TOP {ASKED} {RAINED})", "go", "rained"),
        (f"(ROOT (FRAG (NP (NN Night))) (: ;) {STAYED} (: ;) {RAINED})", "Night", "stayed rained"),
    ],
)
def test_several_sentences_under_one_wrapper(en_ud, tree, first, others):
    joints = [f"parataxis({first}, {other})" for other in others.split()]
    check(en_ud, tree, "; ".join([f"root(ROOT, {first})", *joints]))
    assert en_ud(tree).head_leaf.word == first


def test_a_wrapper_in_place_of_a_clause_is_one_sentence(en_ud):
    tree = "( (NP (NN Today)) (NP (PRP we)) (VP (VBP rest)))"
    check(en_ud, tree, "root(ROOT, rest); nsubj(rest, we)")


@pytest.mark.parametrize("finder", ["en_ud", "en_clear", "collins"])
@pytest.mark.parametrize(
    ("word", "upos"), [("not", "PART"), ("n't", "PART"), ("NOT", "PART"), ("n’t", "PART")]
)
def test_negation_is_a_particle(finder, word, upos):
    tree = clause(f"(VBD did) (RB {word}) (VP (VB sing) (ADVP (RB often)))")
    tags = {row[1]: row[3] for row in words_of(load_finder(finder)(tree).to_conllu())}
    assert (tags[word], tags["often"]) == (upos, "ADV")
