"""Clauses on any Doc and from the command: invariants, storage, batches and errors."""

import csv
import gc
import io
import json
import random
import weakref
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_headedness import Argument, Clause, HeadednessError, doc_from_trees, read_trees
from spacy_headedness.cli import listing_clauses
from spacy_headedness.schemes.enhanced import sharing

from ..conftest import ROOT, make_nlp
from ..documents import COPIES, parse
from ..schemes.random_models import UD, random_model, random_tree, with_random_heads
from .given import check_invariants, doc_of

SOLD = "(S (NP (NNP Ann)) (VP (VBD sold) (NP (NNS eggs)) (PP (IN to) (NP (NNP Bo)))) (. .))"
KNOW = """(S (NP (PRP We)) (VP (VBP know) (SBAR (IN that) (S (NP (NNS owls)) (VP (VBP hoot))))))"""
NO_VERB = "(NP (DT The) (NN end))"


def with_verbs(count):
    verbs = " (CC and) ".join(["(VP (VBD sold) (NP (NNS eggs)))"] * count)
    return f"(S (NP (NNP Ann)) (VP {verbs}))"


def answers(doc):
    return [
        (x.verb.i, x.text, str(x.arguments), str(x.triples), x.parent and x.parent.verb.i)
        for x in doc._.clauses
    ]


@given(st.integers(0, 2**32))
def test_the_invariants_hold_under_any_arcs(seed):
    rng = random.Random(seed)
    headed = with_random_heads(rng, random_tree(rng))
    common = ["conj", "acl:relcl", "nsubj", "xcomp", "obj", "obl", "case", "cop", "parataxis"]
    arcs = UD.convert(headed, random_model(rng, rng.sample(common, 4)))
    check_invariants(doc_of(headed, replace(arcs, enhancement="")))


@pytest.mark.parametrize(
    "trees",
    ["gum/const/GUM_news_homeopathic.ptb", "gum/const/GUM_conversation_grounded.ptb", "masc"],
)
def test_the_invariants_hold_over_a_corpus(nlp, shared, trees):
    some = [
        tree for tree, _ in zip(read_trees(shared / "corpora" / trees), range(300), strict=False)
    ]
    doc = parse(nlp, *(tree for tree in some if tree.words))
    assert len(doc._.clauses) > 50
    check_invariants(doc)


def test_the_public_types(nlp):
    know, hoot = parse(nlp, KNOW)._.clauses
    assert isinstance(know, Clause)
    assert isinstance(know.arguments[0], Argument)
    assert hoot.parent is know
    assert repr(hoot) == "owls hoot"


def test_no_words_and_no_verbs(nlp):
    assert nlp("")._.clauses == parse(nlp, NO_VERB)._.clauses == []


@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
def test_a_doc_whose_clauses_were_read_can_be_stored(nlp, copy):
    doc = parse(nlp, SOLD, KNOW)
    held, before = list(doc._.clauses), answers(doc)
    assert len(held) == 3
    assert answers(copy(doc)) == before


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_docs_of_earlier_releases_have_clauses(version):
    docs = list(DocBin().from_disk(ROOT / f"tests/fixtures/{version}/docs.spacy").get_docs(Vocab()))
    assert docs[0]._.clauses[0].text == "The cat sat on the mat"
    for doc in docs:
        check_invariants(doc)


@pytest.mark.parametrize("order", [list, reversed])
def test_the_batch_changes_no_answer(nlp, order):
    trees = [[SOLD], [NO_VERB], [], [KNOW, SOLD], [with_verbs(3)]]
    docs = list(nlp.pipe(doc_from_trees(nlp.vocab, x) for x in trees))
    assert [answers(x) for x in order(docs)] == [answers(parse(nlp, *x)) for x in order(trees)]


def test_nor_does_a_fault_in_another_doc_of_the_batch(nlp, monkeypatch):
    monkeypatch.setattr(sharing, "MAX_ARCS", 20)
    trees = [SOLD, KNOW, with_verbs(9)]
    first, merged, long = nlp.pipe(doc_from_trees(nlp.vocab, [x]) for x in trees)
    with merged.retokenize() as retokenizer:
        retokenizer.merge(merged[:2])
    assert answers(first) == answers(parse(nlp, SOLD))
    for doc, cause in [(merged, "retokenized"), (long, "so many conjuncts")]:
        with pytest.raises(HeadednessError, match=cause):
            list(doc._.clauses)


def test_a_clause_keeps_its_own_doc_alive_and_no_other(nlp):
    docs = list(nlp.pipe(doc_from_trees(nlp.vocab, [x]) for x in (SOLD, KNOW)))
    gc.collect()
    [clause], (own, other) = docs[0]._.clauses, map(weakref.ref, docs)
    del docs
    assert (clause.verb.text, other()) == ("sold", None)
    del clause
    assert own() is None


@pytest.mark.parametrize("finder", ["collins", "en_clear"])
def test_a_finder_without_ud_is_an_error(cli, save, finder):
    with pytest.raises(HeadednessError, match=r"Clauses need .* en_ud"):
        parse(make_nlp(finder=finder), SOLD)._.clauses  # noqa: B018
    result = cli("clauses", save(SOLD), "--finder", finder, "--to", "csv", fails=True)
    assert "Clauses need" in result.err
    assert not result.out


def test_the_command_agrees_with_the_doc(nlp, cli, save):
    path = save("\n".join([NO_VERB, SOLD, KNOW]))
    rows = [json.loads(line) for line in cli("clauses", path).out.splitlines()]
    assert [(x["line"], x["clause"], x["parent"]) for x in rows] == [
        (2, 0, None),
        (3, 0, None),
        (3, 1, 0),
    ]
    clauses = [*parse(nlp, SOLD)._.clauses, *parse(nlp, KNOW)._.clauses]
    for row, clause in zip(rows, clauses, strict=True):
        assert (row["start"], row["text"]) == (clause.verb.i, clause.text)
        assert row["tokens"] == [token.i for token in clause.tokens]
        assert row["triples"] == [list(map(str, triple)) for triple in clause.triples]
        assert [(x["role"], x["start"], x["end"]) for x in row["arguments"]] == [
            (x.role, x.span.start, x.span.end) for x in clause.arguments
        ]


def test_heads_of_another_convention_give_whole_phrases(cli, save):
    marked = cli("heads", save(SOLD), "--finder", "collins").out
    [row] = map(json.loads, cli("clauses", save(marked)).out.splitlines())
    assert row["text"] == "Ann sold eggs to Bo"


def test_csv_keeps_text_as_text(cli, save, tmp_path):
    output = tmp_path / "rows.csv"
    cli("clauses", save(SOLD.replace("Ann", "=Zoë").replace("eggs", "1/2")), "-o", output)
    assert output.read_bytes().startswith(b"\xef\xbb\xbf")
    [row] = csv.DictReader(io.StringIO(output.read_text("utf-8-sig")))
    assert (row["subject"], row["object"], row["modifier"]) == ("'=Zoë", "'1/2", "to Bo")
    assert row["text"] == "'=Zoë sold 1/2 to Bo"


def test_a_sentence_past_the_limit_is_refused(cli, save, monkeypatch):
    monkeypatch.setattr(listing_clauses, "MAX_WORDS", 5)
    path = save("\n".join([with_verbs(4), SOLD]))
    assert f"{path}:1: " in cli("clauses", path, fails=True).err
    assert [json.loads(x)["line"] for x in cli("clauses", path, "--skip-bad").out.splitlines()] == [
        2
    ]
