"""`doc.noun_chunks` is right where the relations allow it, and warns where they do not."""

import pickle

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_headedness import HeadednessWarning, doc_from_trees

from ..conftest import make_nlp

pytestmark = pytest.mark.filterwarnings("error::spacy_headedness.HeadednessWarning")

MEAL = (
    "(S (NP (DT The) (NN cat)) (VP (VBD ate) (NP (DT the) (NN fish))"
    " (PP (IN on) (NP (DT the) (NN mat)))) (. .))"
)
MEAL_CHUNKS = ["The cat", "the fish", "the mat"]


@pytest.fixture(scope="module")
def en_ud():
    return make_nlp(set_dependencies=True)


def parse(nlp, tree):
    return nlp(doc_from_trees(nlp.vocab, tree))


def chunks(tokens):
    return [" ".join(token.text for token in chunk) for chunk in tokens.noun_chunks]


@pytest.mark.parametrize(
    ("words", "heads", "deps", "expected"),
    [
        ("Cut 40 %", [0, 2, 0], "ROOT nummod obj", ["40 %"]),
        ("Pay $ 5", [0, 0, 1], "ROOT obj nummod", ["$ 5"]),
        ("Press 5 +", [0, 0, 0], "ROOT obj obj", []),
    ],
)
def test_a_sign_heads_a_chunk_if_it_has_a_number(en_ud, words, heads, deps, expected):
    pos = ["VERB" if x.isalpha() else "NUM" if x.isdigit() else "SYM" for x in words.split()]
    doc = Doc(en_ud.vocab, words.split(), pos=pos, heads=heads, deps=deps.split())
    assert chunks(doc) == expected


def test_a_chunk_reaches_over_markup_and_closes_its_brackets(en_ud):
    words, deps = "( the ` f ( x ) )", "punct det punct compound punct ROOT punct punct"
    doc = Doc(en_ud.vocab, words.split(), pos=["NOUN"] * 8, heads=[5] * 8, deps=deps.split())
    assert chunks(doc) == ["the ` f ( x )"]


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (MEAL, MEAL_CHUNKS),
        (
            "(S (NP (NNP Otto) (NNP Jespersen)) (VP (VBD was) (RB not) (NP (DT a) (NN poet))))",
            ["Otto Jespersen", "a poet"],
        ),
        (
            "(S (NP (NP (DT The) (NN owl) (POS 's)) (JJ big) (, ,) (JJ round) (NNS eyes))"
            " (VP (VBD shone)))",
            ["The owl 's big , round eyes"],
        ),
        (
            "(S (NP (PRP She)) (VP (VBD gave) (NP (PRP him)) (NP (NP (CD two) (NN jam) (NNS jars))"
            " (CC and) (NP (NP (DT a) (NN pot)) (PP (IN of) (NP (NN tea)))))))",
            ["She", "him", "two jam jars", "a pot", "tea"],
        ),
        (
            "(S (NP (EX There)) (VP (VBZ is) (NP (NP (DT a) (NN barn))"
            " (SBAR (WHNP (WDT that)) (S (NP (PRP we)) (VP (VBD built)))))))",
            ["a barn", "that", "we"],
        ),
    ],
)
def test_chunks_under_en_ud(en_ud, tree, expected):
    assert chunks(parse(en_ud, tree)) == expected


def test_spans_copies_and_saved_pipelines_have_them_too(en_ud, tmp_path):
    doc = parse(en_ud, MEAL)
    assert chunks(doc[2:]) == chunks(doc[2:].as_doc()) == MEAL_CHUNKS[1:]
    assert chunks(pickle.loads(pickle.dumps(doc))) == MEAL_CHUNKS
    en_ud.to_disk(tmp_path)
    (stored,) = DocBin(docs=[doc]).get_docs(spacy.load(tmp_path).vocab)
    assert chunks(stored) == MEAL_CHUNKS


def test_a_doc_that_was_made_before_the_pipe():
    nlp = spacy.blank("en")
    doc = doc_from_trees(nlp.vocab, MEAL)
    nlp.add_pipe("constituent_heads", config={"set_dependencies": True})
    assert chunks(nlp(doc)) == MEAL_CHUNKS


def test_spacys_own_relations_still_work_in_the_same_pipeline(en_ud):
    columns = {"heads": [0, 0, 1], "deps": ["ROOT", "prep", "pobj"], "pos": ["VERB", "ADP", "NOUN"]}
    assert chunks(Doc(en_ud.vocab, ["Sit", "on", "mats"], **columns)) == ["mats"]
    assert chunks(parse(make_nlp(finder="en_clear", set_dependencies=True), MEAL)) == MEAL_CHUNKS


def test_a_finder_that_has_learned_ud_needs_no_scheme():
    assert chunks(parse(make_nlp(scheme="none", set_dependencies=True), MEAL)) == MEAL_CHUNKS


@pytest.mark.parametrize(("lang", "finder"), [("en", "collins"), ("sv", "en_clear")])
def test_relations_that_give_no_chunks_are_reported(lang, finder):
    doc = parse(make_nlp(lang, finder=finder, set_dependencies=True), MEAL)
    with pytest.warns(HeadednessWarning, match="noun_chunks cannot read"):
        chunks(doc)


def test_a_doc_without_dependencies_gets_spacys_error(en_ud):
    with pytest.raises(ValueError, match="E029"):
        chunks(en_ud.make_doc("No parse"))
