"""`spacy.load("spacy_headedness")` is a pipeline like any other."""

import json
import pickle

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..validity import ud_errors

TEXT = "The [mice](https://example.org/a) didn't eat Ann's cheese!!!"
PIPES = ["constituency_parser", "constituent_heads", "ud_morphology"]


@pytest.fixture(scope="module")
def nlp():
    return spacy.load("spacy_headedness")


def test_spacys_own_attributes_are_set(nlp):
    doc = nlp("The cats sat on the mat.")
    assert [chunk.root.lemma_ for chunk in doc.noun_chunks] == ["cat", "mat"]
    assert (doc[:].root.lemma_, doc[:].root.morph.get("Tense")) == ("sit", ["Past"])


def test_a_head_word_has_no_markup(nlp):
    assert nlp(TEXT)[:7]._.head_token.text == "mice"


@pytest.mark.parametrize("text", ["", " \n", "!!!"])
def test_text_without_words(nlp, text):
    assert [token.lemma_ for token in nlp(text) if not token.is_space] == text.split()


def test_multiword_tokens_have_their_lines(nlp):
    conllu = nlp("I'd've won, Ann's (friend)'s said, and it didn't.")._.conllu
    rows = [line.split("\t") for line in conllu.splitlines() if line[:1].isdigit()]
    tokens = [(row[1], row[-1]) for row in rows if "-" in row[0]]
    assert tokens == [("I'd've", "_"), ("Ann's", "_"), ("didn't", "SpaceAfter=No")]
    assert ud_errors(conllu) == []


def test_the_command_writes_what_the_pipeline_finds(nlp, cli, save):
    doc = nlp(TEXT)
    tokens = json.loads(cli("parse", save(TEXT), "--to", "jsonl").out)["tokens"]
    found = [(x["text"], x["lemma"], set(x["morph"].split("|")) - {""}) for x in tokens]
    assert found == [(x.text, x.lemma_, set(x.morph)) for x in doc]


def test_it_is_scored_on_data_without_trees(nlp):
    gold = Doc(nlp.vocab).from_bytes(nlp("The cats sat down").to_bytes(exclude=["user_data"]))
    gold[0].lemma_, gold[0].dep_ = "other", "other"
    scores = nlp.evaluate([Example(nlp.make_doc(gold.text), gold)])
    assert [scores[x] for x in ("lemma_acc", "morph_acc", "dep_las")] == [0.75, 1, 0.75]


def test_it_works_in_memory_zones_and_as_a_source(nlp):
    other = spacy.blank("en")
    for name in PIPES:
        other.add_pipe(name, source=nlp)
    for _ in range(2):
        with other.memory_zone():
            found = other("The zorbles were quuxing.")._.conllu
    assert found == nlp("The zorbles were quuxing.")._.conllu


def test_it_takes_the_options_of_load():
    vocab = Vocab()
    nlp = spacy.load("spacy_headedness", vocab=vocab, exclude="ud_morphology", disable=[PIPES[1]])
    assert (nlp.component_names, nlp.pipe_names) == (PIPES[:2], PIPES[:1])
    assert nlp.vocab is vocab
    assert spacy.load("spacy_headedness", enable=PIPES[:1]).pipe_names == PIPES[:1]


@pytest.mark.parametrize(
    "config",
    [
        {"components.constituent_heads.finder": "en_clear"},
        {"components": {"constituent_heads": {"finder": "en_clear"}}},
    ],
)
def test_a_setting_can_be_overridden(config):
    doc = spacy.load("spacy_headedness", config=config)("The cats sat on the mat.")
    assert (doc[3:6].root.text, doc[1].lemma_) == ("on", "cat")


def test_it_is_saved_whole(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    saved = spacy.load(tmp_path)
    assert saved.meta["license"] == "CC-BY-SA-4.0"
    from_bytes = spacy.load("spacy_headedness").from_bytes(nlp.to_bytes())
    for copy in (saved, from_bytes, pickle.loads(pickle.dumps(nlp))):
        assert copy(TEXT)._.conllu == nlp(TEXT)._.conllu
