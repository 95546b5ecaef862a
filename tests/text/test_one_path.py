"""The pipe, a stored Doc and the commands give the same trees and arcs for the same text."""

import json

import pytest
import spacy
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_headedness import Tree, load_finder
from spacy_headedness.text import text_parser
from spacy_headedness.trees.labels import escape_token, unescape

from ..documents import COPIES, text_pipeline, trees_of

PIECES = [
    "Brain Dead",
    "Owls,[1] cats and dogs hunt.[2]",
    "RT @ada: we **love** [owls](https://example.org/a/b) 😍 #night",
    "A well-\nknown owl (a big one) left.",
    r"Type C:\Users\*.txt, a\/b or -LRB- here.",
    "She moved to the U.S. Prices were high there.",
    "so we went to the barn it was dark we saw an owl and then we all went home " * 2,
    "We met at the cafe\u0301.",
    "\n\n- item one\n- item two\n\n",
    "\u200b\n",
]
RUN_ON = "the big dog chased the small cat " * 12


@pytest.fixture(scope="module")
def nlp():
    return text_pipeline()


@pytest.fixture(scope="module")
def ready():
    return spacy.load("spacy_headedness")


def tags_and_arcs(conllu):
    """What a tree alone can give: no lemmas, features or spaces."""
    rows = (line.split("\t") for line in conllu.split("\n"))
    return [[*row[:2], *row[3:5], *row[6:8]] for row in rows if row[0].isdigit()]


def without_comments(conllu):
    return "\n".join(line for line in conllu.split("\n") if not line.startswith("# "))


@settings(max_examples=6, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.permutations(PIECES))
def test_every_route_agrees(ready, cli, save, pieces):
    text = "Go! " + " ".join(pieces[:6]) + "\n"
    doc, path = ready(text), save(text)
    trees = cli("parse", path).out
    assert trees.splitlines() == [
        x if x.startswith("(TOP ") else "(TOP " + x.replace(" ", "=H ", 1) + ")"
        for x in trees_of(doc)
    ]
    wanted = without_comments(doc._.conllu)
    assert without_comments(cli("parse", path, "--to", "conllu").out) == wanted
    assert without_comments(COPIES["docbin"](doc)._.conllu) == wanted
    converted = cli("convert", save(trees, "trees.mrg")).out
    deps = save(converted, "trees.conllu")
    scores = json.loads(cli("evaluate", save(trees, "trees.mrg"), "--deps", deps, "--json").out)
    assert scores["dep_las"] == 1
    assert tags_and_arcs(converted) == tags_and_arcs(wanted)


@given(st.lists(st.sampled_from(["-LRB", "-RSB", "LRB-", "-", "(", ")", "\\", "/", "*", "a"])))
def test_what_is_typed_comes_back_from_a_leaf(parts):
    assert unescape(escape_token("".join(parts))) == "".join(parts)


@pytest.mark.parametrize("finder", ["en_ud", "en_clear", "collins"])
def test_a_wrapper_changes_nothing(finder):
    tree = "(NP (NP (NN Brain)) (JJ Dead))"
    wrapped = [f"(TOP {tree})", f"( {tree})", f"(ROOT (TOP {tree}))"]
    plain, *others = load_finder(finder).pipe([tree, *wrapped])
    for other in others:
        assert other.dependencies() == plain.dependencies()
        assert [x.confidence for x in other.subtrees()][-3:] == pytest.approx(
            [x.confidence for x in plain.subtrees()][-3:], abs=1e-4
        )


def test_json_has_offsets_into_the_file(cli, save):
    text = "  Night birds\n\nOwls eat  mice.[3]\n\n" + RUN_ON
    rows = [json.loads(x) for x in cli("parse", save(text), "--to", "jsonl").out.splitlines()]
    assert [row["sent_id"] for row in rows[:4]] == ["1", "2", "3-1", "3-2"]
    for row in rows:
        assert text.startswith(row["text"], row["offset"])
        assert all(row["text"][x["start"] : x["end"]] == x["text"] for x in row["tokens"])
    phrases = [(x["label"], x["start"], x["end"], x["head"]) for x in rows[1]["phrases"]]
    assert phrases[:2] == [("S", 0, 18, 1), ("NP", 0, 4, 0)]
    assert [(x["head"], x["dep"]) for x in rows[1]["tokens"]][:2] == [(1, "nsubj"), (1, "ROOT")]


def test_run_on_text_is_cut_into_sentences(nlp):
    doc = nlp(RUN_ON)
    assert len(doc._.headed_trees) == len(list(doc.sents)) > 1
    assert max(map(len, doc.sents)) <= 60


def test_a_given_sentence_gets_one_tree_of_pieces(nlp):
    words = RUN_ON.split()
    doc = nlp(Doc(nlp.vocab, words, sent_starts=[True] + [False] * (len(words) - 1)))
    (tree,) = doc._.headed_trees
    assert (tree.label, tree.words) == ("TOP", words)
    assert "parataxis" in {relation for _, relation in doc._.dependencies}


@pytest.mark.parametrize(("first", "stop"), [("The", "."), ("the", "."), ("The", "।")])
def test_a_long_given_sentence_with_a_stop_is_parsed_whole(cli, save, first, stop):
    line = f"{first} nurse sent the letter " + "to the office of the mayor " * 4 + stop
    tree = Tree.from_brackets(cli("parse", save(line), "--tokenized").out)
    assert len(tree.children) == 1


def test_given_tokens_may_have_a_treebanks_escapes(cli, save):
    line = r"Copy 1\/2 of C:\Users\*.txt -LRB- now -RRB- \*\*"
    tree = Tree.from_brackets(cli("parse", save(line), "--tokenized").out)
    assert tree.words == ["Copy", "1/2", "of", r"C:\Users\*.txt", "(", "now", ")", "**"]


@pytest.mark.parametrize("piece", ["because it rained all day", "in the old barn", "very red"])
def test_a_tree_of_pieces_has_one_wrapper_and_reads_back(cli, save, piece):
    tree = cli("parse", save(f"{piece} " * 40), "--by-line").out
    assert tree.count("(TOP") == tree.count("\n") == 1
    assert cli("heads", save(tree, "tree.mrg")).out == tree


def test_words_that_overfill_the_encoder_get_trees(nlp):
    doc = nlp(" ".join(["1a" * 45] * 20))
    assert "XX" not in {token.tag_ for token in doc}


def test_a_doubtful_stop_that_the_tree_confirms_ends_a_sentence(nlp, monkeypatch):
    monkeypatch.setattr(
        text_parser, "cuts_at_doubtful_stops", lambda words, _: [3] * ("U.S." in words)
    )
    doc = nlp("Go now. Visit the U.S. Prices fell @ada @ben #owls")
    assert [x.text for x in doc.sents] == [
        "Go now.",
        "Visit the U.S.",
        "Prices fell @ada @ben #owls",
    ]
    assert doc[-1].tag_ == "ADD"


def test_a_token_with_a_forgotten_space_stays_in_the_first_sentence(nlp):
    assert [x.text for x in nlp("Is it open?We need bread.").sents] == [
        "Is it open?We",
        "need bread.",
    ]


def test_a_word_that_is_glued_to_a_tag_is_in_its_own_sentence(nlp):
    doc = nlp("We loved it.<br /><br />Go there.")
    assert [tree.head_leaf.word for tree in doc._.headed_trees] == ["loved", "/>Go"]


def test_a_doc_keeps_the_boundaries_it_has_and_gets_the_rest(nlp):
    doc = nlp("\nOwls\n\nDr. Lee said “go.” “Why?” I asked.\n")
    assert [x.text for x in doc.sents] == ["\nOwls\n\n", "Dr. Lee said “go.”", "“Why?” I asked.\n"]
    doc = nlp.make_doc("Go. We go. They stay.")
    doc[2].is_sent_start, doc[3].is_sent_start = False, True
    assert [x.text for x in nlp(doc).sents] == ["Go. We", "go.", "They stay."]
    joined = Doc.from_docs([nlp.make_doc("We go. They stay"), nlp.make_doc("It rains. Run!")])
    assert len(nlp(joined)._.headed_trees) == 4


@pytest.mark.parametrize("sets_dependencies", [False, True])
def test_tags_and_relations_come_from_the_same_pipe(sets_dependencies):
    nlp = text_pipeline()
    nlp.get_pipe("constituent_heads").set_dependencies = sets_dependencies
    theirs = [("VBZ", "VERB", "ROOT"), ("NNS", "NOUN", "dobj")]
    tags, pos, deps = map(list, zip(*theirs, strict=True))
    morphs = ["Tense=Pres", "Number=Plur"]
    doc = Doc(nlp.vocab, ["We", "left"], tags=tags, pos=pos, morphs=morphs, deps=deps, heads=[0, 0])
    doc[1].lemma_ = "left"
    ours = [("PRP", "PRON", "nsubj"), ("VBD", "VERB", "ROOT")]
    assert [(x.tag_, x.pos_, x.dep_) for x in nlp(doc)] == (ours if sets_dependencies else theirs)
    assert "\tleave\tVERB\tVBD\tTense=Past|" in doc._.conllu


@pytest.mark.parametrize(("tag", "lemma"), [("VBD", "own"), ("JJ", "leave")])
def test_a_lemma_stays_unless_its_tag_changes(nlp, tag, lemma):
    doc = Doc(nlp.vocab, ["We", "left", "."], tags=["PRP", tag, "."], lemmas=["we", "own", "."])
    assert nlp(doc)[1].lemma_ == lemma


def test_pos_and_features_follow_a_changed_tag(nlp):
    doc = Doc(
        nlp.vocab,
        ["Owls", "are", "birds", "."],
        tags=["VBZ", "VBZ", "NNS", "."],
        pos=["VERB", "AUX", "NOUN", "PUNCT"],
        morphs=["Tense=Pres", "Number=Sing", "Animacy=Anim", ""],
    )
    assert [(x.tag_, x.pos_, str(x.morph)) for x in nlp(doc)][:3] == [
        ("NNS", "NOUN", "Number=Plur"),
        ("VBP", "AUX", "Tense=Pres|VerbForm=Fin"),
        ("NNS", "NOUN", "Animacy=Anim"),
    ]
