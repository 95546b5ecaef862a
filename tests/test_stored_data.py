"""What users stored with a release opens whole, and gives the answers that it gave then.

Files under `fixtures/` are never written again. A new format gets a new folder. None of
these answers may depend on a bundled finder or parser, as those are trained anew.
"""

import json
import pickle
import shutil

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_headedness import load_finder
from spacy_headedness.ml import word_vectors

from .conftest import ROOT, make_nlp
from .documents import parse, trees_of
from .samples import CAT, ENGLISH, unmarked
from .validity import ud_errors

V1, V2 = ROOT / "tests/fixtures/v1", ROOT / "tests/fixtures/v2"
MORPHOLOGY = ROOT / "tests/fixtures/morphology"
ANSWERS = json.loads((V2 / "answers.json").read_text("utf-8"))
FALSE_START = "(S (EDITED (NP (PRP We))) (NP (NNS Owls)) (VP (VBP hoot)))"


def answers(doc):
    starts = range(0, len(doc) - 2, max(1, len(doc) // 10))
    return {
        "trees": [str(tree) for tree in doc._.headed_trees],
        "conllu": doc._.conllu,
        "anchors": [doc[start : start + 3]._.head_token.i for start in starts],
        "phrases": [[span.start, span.end, span.label_] for span in doc._.constituent_spans],
    }


@pytest.fixture
def docs():
    return list(DocBin().from_disk(V2 / "docs.spacy").get_docs(Vocab()))


@pytest.fixture(scope="module")
def pipeline(tmp_path_factory):
    """An exported parser, and a finder with word vectors and a scheme of its own."""
    folder = tmp_path_factory.mktemp("v2")
    shutil.unpack_archive(V2 / "pipeline.zip", folder)
    return folder


def test_a_saved_docbin(nlp):
    [doc] = DocBin().from_disk(V1 / "docs.spacy").get_docs(nlp.vocab)
    assert trees_of(doc) == ENGLISH[:2]
    assert doc._.dependencies[7:] == [(6, "dep"), (9, "nsubj"), (9, "ROOT"), (9, "punct")]
    assert doc._.headed_trees[0].confidence > 0.9


def test_a_saved_pipeline(tmp_path):
    shutil.unpack_archive(V1 / "pipeline.zip", tmp_path)
    nlp = spacy.load(tmp_path)
    assert trees_of(parse(nlp, unmarked(ENGLISH))) == ENGLISH
    relations = [relation for _, relation in parse(nlp, CAT)._.dependencies]
    assert relations == ["det", "obj", "ROOT", "case", "det", "obj", "punct"]
    [unseen] = parse(nlp, "(NP (DT The) (VBP hoot) (JJ warm))")._.headed_trees
    assert unseen.confidence == pytest.approx(0.9998852, abs=2e-6)


def test_saved_tables_and_conversions(cli):
    nlp = make_nlp(finder=str(V1 / "rules.txt"), label_map=str(V1 / "label_map.txt"))
    assert parse(nlp, "(GN (DT a) (NC b) (CC c) (NC d))")[:]._.head_token.text == "b"
    tree = "(ROOT (S (NP-1 (-NONE- *)) (@S (VP (V##x=y## go)) (-RRB- -RSB-))))\n"
    assert cli("reconstruct", V1 / "percolated.conllu").out == tree


def test_a_docbin(docs):
    assert answers(docs[0]) == ANSWERS["docs"][0]
    assert docs[0]._.enhanced_dependencies[6] == ((2, "obl:on"),)


def test_a_sentence_that_was_too_long_to_parse_becomes_a_flat_tree(nlp, docs):
    found, then = answers(docs[1]), ANSWERS["docs"][1]
    flat = docs[1]._.headed_trees[1]
    assert flat.label == "X"
    assert [leaf.word for leaf in flat.children] == [token.text for token in [*docs[1].sents][1]]
    assert found["trees"] == [tree or str(flat) for tree in then["trees"]]
    assert found["conllu"] == then["conllu"].replace("# unparsed = yes\n", "")
    assert found["anchors"] == then["anchors"]
    assert [phrase for phrase in found["phrases"] if phrase[2] != "X"] == then["phrases"]
    assert docs[1]._.enhanced_dependencies[0]
    assert ud_errors(nlp(docs[1])._.conllu) == []


def test_the_user_data_of_a_pickled_doc(docs):
    docs[0].user_data = pickle.loads((V2 / "user_data.pickle").read_bytes())
    assert answers(docs[0]) == ANSWERS["docs"][0]


def test_pickled_trees():
    sentence, subject, of_a_doc = pickle.loads((V2 / "trees.pickle").read_bytes())
    assert str(sentence) == f"(S {subject} (VP=H (VBD=H sat) (NP (-NONE- *))) (. .))"
    assert str(subject) == "(NP-SBJ (DT The) (NN=H cat))"
    assert sentence.dependencies() == [(1, "det"), (2, "nsubj"), (2, "ROOT"), (2, "punct")]
    assert of_a_doc.dependencies() == [(1, "amod"), (1, "ROOT")]


def test_a_pipeline_with_a_parser(pipeline):
    doc = spacy.load(pipeline)("The cat sat on the mat . Eat the ripe plums !")
    assert answers(doc) == ANSWERS["pipeline"]


def test_a_finder_finds_the_bundled_vectors_that_it_learned_with(pipeline):
    tree = load_finder(pipeline)("(NP (NN tiger) (NN river) (NN music))")
    assert tree.confidence == pytest.approx(0.972588, abs=1e-5)  # 0.70 without the vectors.


@pytest.mark.parametrize("scheme", [None, V2 / "scheme.txt"], ids=["in the finder", "as a file"])
def test_a_scheme(pipeline, scheme):
    assert load_finder(pipeline, scheme=scheme)(FALSE_START).dependencies()[0] == (2, "discourse")


def test_a_table_of_lemmas_and_features():
    """The table has keys of every kind, so a change in how words are described shows here."""
    nlp = spacy.blank("en")
    nlp.add_pipe("ud_morphology").from_disk(MORPHOLOGY)
    for given, then in json.loads((MORPHOLOGY / "answers.json").read_text("utf-8")):
        assert [[x.lemma_, str(x.morph)] for x in nlp(Doc(nlp.vocab, **given))] == then


def test_word_vectors(monkeypatch):
    monkeypatch.setattr(word_vectors, "_FOLDER", V2)
    vectors = word_vectors.load_vectors.__wrapped__("vectors")
    assert vectors.take(vectors.rows(["Mat", "dog", "cat"])).tolist() == [
        [1.5, 0],
        [0, 0],
        [0.5, -1],
    ]
