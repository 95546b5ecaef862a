"""What CoNLL-U holds besides the arcs: ids, lemmas, features, spaces and UPOS."""

import pytest
from spacy.tokens import Doc

from spacy_headedness import attach_trees, doc_from_trees, load_finder
from spacy_headedness.formats import batches

from ..validity import ud_errors, words_of

OWLS = "(S (NP (CD Two) (NNS owls)) (VP (VBD flew)) (. .))"


def comments(conllu, *keys):
    return [line[2:] for line in conllu.splitlines() if line[2:].startswith(keys)]


def test_lemmas_and_features_come_from_the_doc(nlp):
    doc = nlp(doc_from_trees(nlp.vocab, OWLS))
    assert {(row[2], row[5]) for row in words_of(doc._.conllu)} == {("_", "_")}
    doc[1].lemma_, doc[2].lemma_ = "owl", "fly\taway"
    doc[0].set_morph("NumType=Card|Number=Plur")
    assert [(row[2], row[5]) for row in words_of(doc._.conllu)] == [
        ("_", "Number=Plur|NumType=Card"),
        ("owl", "_"),
        ("fly away", "_"),
        ("_", "_"),
    ]
    assert ud_errors(doc._.conllu) == []


def test_a_leafs_own_lemma_fills_in(nlp):
    doc = nlp(doc_from_trees(nlp.vocab, "(S (NP (NNS Owls owl)) (VP (VBD flew fly)) (. . .))"))
    doc[0].lemma_ = "Owl"
    assert [row[2] for row in words_of(doc._.conllu)] == ["Owl", "fly", "."]


def test_spaces_come_from_the_text_also_between_sentences(nlp):
    words = ["Two", "\n ", "owls", "flew", ".", "Two", "owls", "flew", "."]
    doc = Doc(nlp.vocab, words, [False, False, True, False, False, True, True, True, False])
    conllu = nlp(attach_trees(doc, [OWLS, OWLS]))._.conllu
    assert [row[9] != "_" for row in words_of(conllu)] == [0, 0, 1, 1, 0, 0, 0, 0]
    assert comments(conllu, "text") == ["text = Two owls flew.", "text = Two owls flew ."]
    assert ud_errors(conllu) == []


def test_only_a_scheme_respells_words(cli, save):
    decomposed = "cafe\u0301"
    path = save(f"(S (NP (NN {decomposed}) (CD 5\u2009)) (VP (VBD shut)))")
    conllu = cli("convert", path).out
    assert [row[1] for row in words_of(conllu)] == ["caf\u00e9", "5", "shut"]
    assert ud_errors(conllu) == []
    assert decomposed in cli("convert", path, "--method", "percolate").out


@pytest.mark.parametrize("method", ["learned", "percolate"])
def test_sentence_ids_are_kept(cli, save, method):
    path = save(f"( {OWLS} (ID birds/1,2))\n( {OWLS})\n")
    conllu = cli("convert", path, "--method", method).out
    assert comments(conllu, "sent_id", "newdoc") == ["sent_id = birds_1,2", "sent_id = 2"]


@pytest.mark.parametrize("chunk_bytes", [1, 1 << 19])
def test_each_document_is_announced_once(cli, save, monkeypatch, chunk_bytes):
    monkeypatch.setattr(batches, "_CHUNK_LENGTH", chunk_bytes)
    sentence = "{0} 0 0 Owls NNS (TOP(S(NP*) - - - - * -\n{0} 0 1 hoot VBP (VP*))) - - - - * -\n\n"
    text = "".join(
        f"#begin document ({name}); part 000\n{sentence.format(name) * 2}#end document\n"
        for name in ("nw/one", "nw/two")
    )
    conllu = cli("convert", save(text, "x.gold_conll")).out
    found = comments(conllu, "sent_id", "newdoc")
    assert [line.split()[0] for line in found] == ["newdoc", "sent_id", "sent_id"] * 2
    assert ("nw/one" in found[0], "nw/two" in found[3]) == (True, True)
    assert ud_errors(conllu) == []


def test_upos_for_the_chinese_treebank():
    tags = {"NN": "NOUN", "NR": "PROPN", "NT": "NOUN", "VV": "VERB", "VA": "ADJ", "VC": "AUX"}
    tags |= {"AD": "ADV", "P": "ADP", "LC": "ADP", "M": "NOUN", "PN": "PRON", "DEG": "PART"}
    tags |= {"CD": "NUM", "DT": "DET", "JJ": "ADJ", "CC": "CCONJ", "CS": "SCONJ", "PU": "PUNCT"}
    tags |= {"NOI": "X", "URL": "X", "EM": "SYM"}
    tree = f"(IP {' '.join(f'({tag} 字)' for tag in tags)})"
    assert {row[4]: row[3] for row in words_of(load_finder("ctb")(tree).to_conllu())} == tags
