"""Confidences follow from the models' doubts, travel with a Doc, and are never made up."""

import json
import pickle

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from spacy_headedness import HeadednessError, doc_from_trees, load_finder
from spacy_headedness.confidence.calibration import calibration_from_bytes
from spacy_headedness.confidence.phrases import LikelySpans, node_confidences
from spacy_headedness.containers.tree import Tree
from spacy_headedness.finders.finder import Analysis
from spacy_headedness.parsing.charts import Chart, forest_of

from ..conftest import ROOT, make_nlp
from ..documents import COPIES, parse, text_pipeline, trees_of
from ..samples import CAT

TEXT = "RT @ada: The old owl saw a mouse in the barn.[3]\n\nWhat did Bo want to buy? 🙂"
AS_GIVEN = {"phrases": (0, 1, 0, 0, 0, 0)}
WORDS = ["We", "saw", "owls", "in", "barns"]
TAGS = ["PRP", "VBD", "NNS", "IN", "NNS"]
PHRASES = [(0, 5, "S"), (0, 1, "NP"), (1, 5, "VP"), (2, 3, "NP"), (3, 5, "PP"), (4, 5, "NP")]


def chart(rival):
    """The parser has this belief that "owls in barns" is a phrase, which its tree lacks."""
    likely = [*((start, end, 0.999) for start, end, _ in PHRASES), (2, 5, rival)]
    return Chart(PHRASES, TAGS, (), likely)


def look_up(forest, *spans):
    return LikelySpans.of(forest).look_up(*np.transpose(spans)).round(2).tolist()


def confidences(doc):
    spans = [doc[i:j] for i in range(len(doc)) for j in range(i + 1, min(i + 5, len(doc) + 1))]
    words = [span for span in spans if span.text.strip()]
    return {
        "arcs": [token._.arc_confidence for token in doc if not token.is_space],
        "anchors": [span._.head_confidence for span in words],
        "phrases": [span._.phrase_confidence for span in words],
    }


def kinds_that_have_one(doc):
    found = {kind: {x is not None for x in values} for kind, values in confidences(doc).items()}
    assert all(len(answers) == 1 for answers in found.values())
    return [kind for kind, answers in found.items() if True in answers]


@pytest.fixture(scope="module")
def mini():
    return text_pipeline()


def test_a_span_keeps_its_belief_when_marks_are_put_back():
    marked = chart(0.4).onto({0: 1, 1: 2, 2: 3, 3: 5, 4: 6}, ["SYM"] * 8)
    words = ["☀", *WORDS[:3], "☀", *WORDS[3:], "☀"]
    forest = forest_of([chart(0.2), marked], [WORDS, words], AS_GIVEN)
    assert look_up(forest, (2, 5), (8, 12), (5, 13), (1, 3), (4, 6)) == [0.2, 0.4, 1, 0, 0]


def test_a_span_keeps_its_belief_when_its_last_word_becomes_several():
    longer = chart(0.4).onto({word: word for word in range(5)}, ["NN"] * 7).stretched(4, 7)
    forest = forest_of([longer], [[*WORDS, "a", "b"]], AS_GIVEN)
    assert look_up(forest, (2, 7), (4, 7), (2, 5)) == [0.4, 1, 0]


def test_a_table_is_not_used_for_a_part_of_its_tree():
    forest = forest_of([chart(0.4)], [WORDS], AS_GIVEN)
    assert np.isnan(node_confidences(forest.subtrees(np.array([1])))).all()


def test_the_parsers_doubt_falls_on_the_arc_that_it_concerns():
    forest = forest_of([chart(0.001), chart(0.45)], [WORDS, WORDS], AS_GIVEN)
    sure, unsure = Analysis(forest, load_finder("en_ud")).confidences.of_arcs.reshape(2, -1)
    assert (sure - unsure).argmax() in (2, 4)
    assert unsure[4] < sure[4]


@pytest.mark.parametrize(("belief", "is_boxed"), [(0.6, True), (0.99, False)])
def test_a_picture_boxes_a_doubtful_phrase(belief, is_boxed):
    given = chart(0.01)
    given.likely[4] = (3, 5, belief)
    tree = Tree(forest_of([given], [WORDS], AS_GIVEN))
    for shown in (tree, tree.children[1], tree.binarize("left")):
        assert shown._repr_svg_().count('class="doubtful"') == is_boxed
    assert f"phrase confidence {belief:.3f}" in tree._repr_svg_()


def test_every_word_span_and_clause_has_a_probability(mini):
    doc = mini(TEXT)
    found = [*confidences(doc).values(), [clause.confidence for clause in doc._.clauses]]
    assert all(0 < x < 1 for values in found for x in values)
    assert all(len(set(values)) > 1 for values in found)
    space = next(token for token in doc if token.is_space)
    assert space._.arc_confidence is None
    for span in (doc[space.i : space.i + 1], doc[2:2]):
        assert (span._.head_confidence, span._.phrase_confidence) == (None, None)


@pytest.mark.parametrize("way", COPIES)
def test_a_stored_doc_keeps_them(mini, way):
    doc = mini("The old owl saw a mouse in the barn. What did Bo want to buy?")
    copy = COPIES[way](doc)
    assert confidences(copy) == confidences(doc)
    assert [x.confidence for x in copy._.clauses] == [x.confidence for x in doc._.clauses]


def test_the_weights_in_a_stored_doc_still_meet_their_features(mini):
    """The fixture is never written again."""
    folder = ROOT / "tests/fixtures/confidence"
    [doc] = DocBin().from_disk(folder / "docs.spacy").get_docs(mini.vocab)
    for kind, values in json.loads((folder / "answers.json").read_text()).items():
        assert confidences(doc)[kind] == pytest.approx(values, abs=2e-4)


def test_the_batch_and_a_saved_pipeline_change_nothing(mini, tmp_path):
    mini.to_disk(tmp_path)
    alone = confidences(mini(TEXT))
    given = parse(make_nlp(), CAT)
    heads = mini.get_pipe("constituent_heads")
    for doc in (
        list(mini.pipe(["Go away.", "", TEXT]))[-1],
        list(heads.pipe([given, mini(TEXT)]))[-1],
        spacy.load(tmp_path)(TEXT),
        pickle.loads(pickle.dumps(mini))(TEXT),
    ):
        for kind, values in confidences(doc).items():
            assert values == pytest.approx(alone[kind], abs=2e-3)
    assert kinds_that_have_one(given) == []


def test_trees_that_came_as_brackets_have_none(mini, nlp):
    doc = parse(nlp, *trees_of(mini(TEXT)))
    assert kinds_that_have_one(doc) == []
    assert {clause.confidence for clause in doc._.clauses} == {None}
    assert "phrase confidence" not in doc._.headed_trees[0]._repr_svg_()


def test_a_joined_doc_has_them_where_its_parts_had(mini):
    given = make_nlp()(doc_from_trees(mini.vocab, "(S (NP (NNS Owls)) (VP (VBP hunt)))"))
    doc = Doc.from_docs([given, mini("We left")])
    assert [token._.arc_confidence is None for token in doc] == [True, True, False, False]
    assert [x._.head_confidence is None for x in (doc[:2], doc[1:3], doc[2:])] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize(
    "config", [{"finder": "collins"}, {"finder": "en_clear"}, {"scheme": "none"}], ids=str
)
def test_another_finder_leaves_only_those_of_the_parser(mini, config):
    assert kinds_that_have_one(make_nlp(**config)(mini(TEXT))) == ["phrases"]


@pytest.mark.filterwarnings("ignore:.*another convention")
def test_kept_heads_have_them_only_where_they_are_the_finders_own(mini):
    text = "The owl has slept in the barn."
    by_rules = make_nlp(finder="collins")(mini(text))
    other, own = make_nlp(overwrite=False).pipe([by_rules, mini(text)])
    assert kinds_that_have_one(other) == ["phrases"]
    assert confidences(own) == confidences(mini(text))


def test_a_finder_that_was_trained_further_has_none(mini, tmp_path):
    nlp, doc = text_pipeline(), mini("Owls hunt mice.")
    nlp.update([Example(doc, doc)], exclude=["constituency_parser"])
    nlp.to_disk(tmp_path)
    for pipeline in (nlp, spacy.load(tmp_path)):
        assert kinds_that_have_one(pipeline(TEXT)) == ["phrases"]


def test_a_parser_without_a_calibration_gives_none():
    nlp = text_pipeline()
    nlp.get_pipe("constituency_parser").load().calibration = None
    assert kinds_that_have_one(nlp(TEXT)) == []


def test_parse_writes_what_the_doc_says(mini, cli, save):
    text = "The old owl saw a mouse in the barn."
    doc, row = mini(text), json.loads(cli("parse", save(text), "--to", "jsonl").out)
    assert [x["confidence"] for x in row["tokens"]] == [x._.arc_confidence for x in doc]
    phrases = [span._.phrase_confidence for span in doc._.constituent_spans]
    assert [x["confidence"] for x in row["phrases"]] == phrases


def test_clauses_of_text_are_what_the_doc_says(mini, cli, save):
    text = "# Owls\n\nThe owl saw a mouse/vole.\nYou may not\nfeed it."
    rows = map(json.loads, cli("clauses", "--text", save(text)).out.splitlines())
    found = [(row["line"], row["text"], row["confidence"]) for row in rows]
    clauses = zip([3, 4], mini(text)._.clauses, strict=True)
    assert found == [(line, clause.text, clause.confidence) for line, clause in clauses]
    assert all(confidence for *_, confidence in found)
    given = cli("clauses", save(cli("parse", save(text)).out)).out.splitlines()
    assert [json.loads(row)["confidence"] for row in given] == [None, None]


def test_anchor_writes_what_the_doc_says(mini, anchor):
    row = {"text": "The old owl left.", "spans": [{"start": 0, "end": 11}]}
    doc, [parsed] = mini(row["text"]), anchor(json.dumps(row))
    assert parsed["spans"][0]["head"]["confidence"] == doc[:3]._.head_confidence
    assert anchor(json.dumps(parsed)) == [parsed]
    [given] = anchor(json.dumps(row | {"trees": trees_of(doc)}))
    assert given["spans"][0]["head"]["confidence"] is None


def test_anchor_writes_what_a_stored_doc_says(mini, nlp, cli, tmp_path):
    docs = [parse(nlp, CAT), mini("We left. The old owl stayed.")]
    for doc in docs:
        doc.spans["all"] = [doc[3:6]]
    DocBin(docs=docs, store_user_data=True).to_disk(tmp_path / "docs.spacy")
    rows = map(json.loads, cli("anchor", tmp_path / "docs.spacy").out.splitlines())
    given, parsed = (row["spans"][0]["head"]["confidence"] for row in rows)
    assert given is None
    assert 0 < parsed == docs[1][3:6]._.head_confidence


@pytest.mark.parametrize(
    ("content", "message"), [(b"[1]", "is damaged"), (b'{"version": 2}', "format version 2")]
)
def test_a_bad_calibration_is_refused(content, message):
    with pytest.raises(HeadednessError, match=message):
        calibration_from_bytes(content, "confidence.json")
