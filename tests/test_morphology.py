"""Lemmas and features, from given tags and arcs."""

import pickle

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from scripts.en_morphology import Example, learn
from spacy_headedness import HeadednessError
from spacy_headedness.morphology import Morphology, Word, apply_edit, edit_between


@pytest.fixture(scope="module")
def nlp():
    pipeline = spacy.blank("en")
    pipeline.add_pipe("ud_morphology")
    return pipeline


def annotate(nlp, sentence):
    """Each word is `text/tag/upos/governor/relation`."""
    words, tags, pos, heads, deps = zip(*(x.split("/") for x in sentence.split()), strict=True)
    columns = {"tags": tags, "pos": pos, "heads": map(int, heads), "deps": deps}
    return nlp(Doc(nlp.vocab, list(words), **{x: list(y) for x, y in columns.items()}))


@given(st.text("aAbé ", min_size=1, max_size=5), st.text("aAbé ", min_size=1, max_size=5))
def test_an_edit_leads_to_its_lemma(word, lemma):
    assert apply_edit(edit_between(word, lemma), word) == lemma


def test_the_table_generalizes_by_endings_and_keeps_exceptions():
    pairs = {"owls": "owl", "hens": "hen", "cows": "cow", "flies": "fly", "oxen": "ox"}
    table = learn(Example(Word(x, "NNS"), y, "Number=Plur") for x, y in pairs.items())
    for copy in (Morphology.from_bytes(table.to_bytes(), "x"), pickle.loads(pickle.dumps(table))):
        found = [copy.analyze(Word(x, "NNS")) for x in ("bats", "skies", "oxen")]
        assert found == [(x, "Number=Plur") for x in ("bat", "sky", "ox")]
        assert copy.analyze(Word("Skies", "XX")) == ("Skies", "")


def test_a_base_form_learns_nothing_from_other_words():
    rows = [("nothin", "NN", "nothing"), ("It", "NNP", "Italian"), ("owl", "NN", "owl")]
    table = learn(Example(Word(word, tag), lemma, "") for word, tag, lemma in rows)
    asked = [("nothin", "NN"), ("dolphin", "NN"), ("it", "NN"), ("IT", "NNP")]
    assert [table.analyze(Word(*x))[0] for x in asked] == ["nothing", "dolphin", "it", "IT"]


@pytest.mark.parametrize(
    ("subject", "agreement"),
    [
        ("We/PRP/PRON", ("Plur", "1")),
        ("Geese/NNS/NOUN", ("Plur", "3")),
        ("It/PRP/PRON", ("Sing", "3")),
    ],
)
def test_a_verb_agrees_with_its_subject(nlp, subject, agreement):
    verb = annotate(nlp, f"{subject}/1/nsubj flew/VBD/VERB/1/ROOT")[1]
    assert (verb.lemma_, *verb.morph.get("Number"), *verb.morph.get("Person")) == (
        "fly",
        *agreement,
    )


@pytest.mark.parametrize(
    ("relation", "lemma", "voice"), [("aux", "have", []), ("aux:pass", "be", ["Pass"])]
)
def test_the_arcs_decide_a_short_form_and_the_voice(nlp, relation, lemma, voice):
    subject = "nsubj" + relation.removeprefix("aux")
    doc = annotate(nlp, f"It/PRP/PRON/2/{subject} 's/VBZ/AUX/2/{relation} eaten/VBN/VERB/2/ROOT")
    assert (doc[1].lemma_, doc[2].morph.get("Voice")) == (lemma, voice)


def test_tags_alone_are_enough_and_without_them_nothing_is_set(nlp):
    doc = nlp(Doc(nlp.vocab, ["Mice", "saw", "her"], tags=["NNS", "VBD", "PRP"]))
    assert [token.lemma_ for token in doc] == ["mouse", "see", "she"]
    assert doc[2].morph.get("Gender") == ["Fem"]
    assert not nlp("Mice saw her").has_annotation("LEMMA")


@pytest.mark.parametrize("tag", ["CD", "IN", "NNS", "JJ"])
def test_a_number_keeps_its_digits(nlp, tag):
    numbers = ["7", "1,200", "34,567,890", "9,876.5", "12:45", "3,4"]
    doc = nlp(Doc(nlp.vocab, numbers, tags=[tag] * len(numbers)))
    assert [token.lemma_ for token in doc] == ["7", "1200", "34567890", "9876.5", "12:45", "3,4"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"version": 1, "ta', "damaged"),
        (b'{"version": 1}', "damaged"),
        (b'{"version": 2}', "Upgrade"),
    ],
)
def test_a_bad_table_is_refused(nlp, content, message):
    with pytest.raises(HeadednessError, match=message):
        nlp.get_pipe("ud_morphology").from_bytes(content)


def test_another_language_is_refused():
    with pytest.raises(HeadednessError, match="only English"):
        spacy.blank("de").add_pipe("ud_morphology")
