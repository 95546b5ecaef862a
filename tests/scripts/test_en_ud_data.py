"""The training data of `en_ud`, and the word vectors that it reads."""

import hashlib

import numpy as np
import pytest
from spacy.vocab import Vocab

from scripts.en_ud import variants
from scripts.en_ud.constructions import construct
from scripts.en_ud.heads_of_masked import with_all_heads
from scripts.en_ud.names import name_pairs, recombined_names, with_other_people, with_places_mended
from scripts.en_ud.vectors import shrink_vectors
from spacy_headedness import HeadednessError
from spacy_headedness.data import DATA
from spacy_headedness.formats.reading import read_sentences
from spacy_headedness.gold.gold import Gold
from spacy_headedness.gold.gold_reader import GoldReader
from spacy_headedness.ml import word_vectors
from spacy_headedness.trees.arcs import ROOT, Arcs, arc_depths
from spacy_headedness.trees.brackets import read_brackets, write_brackets

from .ud_sample import write_treebank


@pytest.fixture
def gold(tmp_path):
    np.random.seed(0)
    write_treebank(tmp_path / "a.mrg", tmp_path / "a.conllu")
    return GoldReader().read_all([tmp_path / "a.mrg"], [tmp_path / "a.conllu"])


def test_a_masked_phrase_gets_its_content_word(gold):
    assert write_brackets(gold.bare)[-1] == "(PP (JJ due) (PP=H (IN to) (NP (NN=H fog))))"
    found = write_brackets(with_all_heads(gold).bare)[-1]
    assert found == "(PP (JJ due) (PP=H (IN to) (NP=H (NN=H fog))))"


def test_every_pattern_gives_one_tree_whose_fixed_arcs_point_right(gold):
    made = construct(with_all_heads(gold), 1500)
    governor, relation = made.arcs.governor, made.arcs.relation
    assert (arc_depths(governor) >= 0).all()
    assert (made.bare.shape.sentences.sum((governor == ROOT).astype(int)) == 1).all()
    assert ((governor == ROOT) == (relation == "root")).all()
    for name in ("fixed", "flat", "conj"):
        dependents = np.flatnonzero(relation == name)
        assert len(dependents)
        assert (governor[dependents] < dependents).all()


def test_variants_have_nml_and_old_tags_but_the_same_arcs(gold, monkeypatch):
    monkeypatch.setattr(variants, "_SHARE_WITH_NML", 1)
    monkeypatch.setattr(variants, "_SHARE_WITH_OLD_TAGS", 1)
    varied = variants.vary(gold)
    assert write_brackets(varied.bare)[0] == (
        "(S (NP (NNP Dr.) (NNP=H Okafor)) (VP=H (VBD=H sent)"
        " (NP (NML (NN olive) (NN=H oil)) (NNS=H jars))"
        " (PP (TO to) (NP=H (NNP Elm) (NNP=H Street)))))"
    )
    assert varied.arcs is gold.arcs


def test_only_people_get_new_given_names(gold):
    names = recombined_names(gold, ["Mira", "Tobias", "Elm"])
    firsts, governors = names.bare.token_words[::2], names.arcs.in_sentences(names.bare)[::2]
    others = np.isin(names.arcs.relation[::2], ["compound", "nmod:desc"])
    assert sorted(firsts[others]) == ["Dr."] * 3 + ["Elm"] * 3
    assert (governors == np.where(others, 2, 0)).all()
    assert set(firsts[~others]) > {"Mira"}


def test_a_person_takes_the_place_of_any_name(gold):
    people = with_other_people(gold, ["Mira"])
    assert people.bare.token_words[[0, 7, 9]].tolist() == ["Mira"] * 3
    assert people.arcs.in_sentences(people.bare)[:9].tolist() == [3, 1, 0, 5, 6, 3, 8, 3, 8]
    assert people.arcs.relation[[0, 1, 7, 8]].tolist() == ["nsubj", "flat", "obl", "flat"]


def test_name_pairs_say_which_word_heads(gold, tmp_path):
    found = name_pairs(read_sentences([tmp_path / "a.conllu"]))
    assert found == {("dr.", "okafor"): 0, ("elm", "street"): 0, ("mira", "voss"): 1}


@pytest.mark.parametrize(
    ("name", "governors", "relations"),
    [
        ("New Haven", [2, 3, 0], ["amod", "nsubj", "root"]),
        ("Oak Road", [2, 3, 0], ["compound", "nsubj", "root"]),
        ("Mira Voss", [3, 1, 0], ["nsubj", "flat", "root"]),
    ],
)
def test_only_places_get_their_last_word_as_head(name, governors, relations):
    trees = read_brackets("(S (NP (NNP {}) (NNP {})) (VP (VBD grew)))".format(*name.split()))
    flat = Arcs(np.array([2, 0, ROOT]), np.array(["nsubj", "flat", "root"], object))
    mended = with_places_mended(Gold(trees, flat))
    assert mended.arcs.in_sentences(trees).tolist() == governors
    assert mended.arcs.relation.tolist() == relations
    assert mended.bare.head_token[1] == governors.index(3)


@pytest.fixture
def stored_vectors(tmp_path, monkeypatch):
    vocab, random = Vocab(), np.random.default_rng(0)
    words = [f"w{number}" for number in range(200)]
    for word in words:
        vocab.set_vector(word.capitalize(), random.normal(size=50).astype("f"))
    pairs = {("w1", "w2"): 1.0, ("w3", "nowhere"): 0.0}
    path = tmp_path / "mine.npz"
    path.write_bytes(shrink_vectors(vocab, [*words, "nowhere"], {"w1"}, pairs).to_bytes())
    monkeypatch.setattr(word_vectors, "_FOLDER", tmp_path)
    yield path
    word_vectors.load_vectors.cache_clear()


def test_shrunk_vectors_ignore_case_and_mark_given_names(stored_vectors):
    vectors = word_vectors.load_vectors("mine")
    given, same, other, unknown = vectors.take(vectors.rows(["w1", "W1", "w2", "nowhere"]))
    assert (given == same).all()
    assert given[-1] > other[-1] == 0
    assert other.any()
    assert not unknown.any()


@pytest.mark.parametrize("damage", [lambda x: x[:-50], lambda x: x[:2000] + bytes(99) + x[2099:]])
def test_damaged_vectors_are_named(stored_vectors, damage):
    stored_vectors.write_bytes(damage(stored_vectors.read_bytes()))
    with pytest.raises(HeadednessError, match=r"mine\.npz: is damaged"):
        word_vectors.load_vectors("mine")


def test_unknown_vectors_list_the_choices():
    with pytest.raises(HeadednessError, match="The choices are en_words, null"):
        word_vectors.load_vectors("en_core_web_lg")


def test_released_vectors_never_change():
    """Saved models hold only their name."""
    digest = hashlib.sha256((DATA / "vectors/en_words.npz").read_bytes()).hexdigest()
    assert digest.startswith("e4a9e8e7f48bc6a7")
