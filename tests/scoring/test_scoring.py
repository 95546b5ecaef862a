import json

import numpy as np
import pytest

from scripts.experiments.probe_scores import score_probes
from spacy_headedness.cli.reports import markdown_table
from spacy_headedness.scoring.significance import paired_p_value, ratio_of_totals
from spacy_headedness.trees.arcs import Arcs, arc_depths, arc_distances, percolate
from spacy_headedness.trees.brackets import read_brackets
from spacy_headedness.trees.labels import escape

from ..samples import CAT, ENGLISH, dependencies


def test_head_and_attachment_scores(cli, save):
    deps = save(dependencies(ENGLISH[:2]), "deps.conllu")
    result = cli(
        "evaluate", save("".join(ENGLISH[:2])), "--deps", deps, "--finder", "collins", "--json"
    )
    scores = json.loads(result.out)
    assert (scores["heads_acc"], scores["heads_acc_all"]) == (5 / 6, 7 / 8)
    assert scores["heads_per_type"]["PP"] == {"acc": 0, "count": 1}
    assert (scores["percolated_uas"], scores["percolated_uas_no_punct"]) == (8 / 10, 6 / 8)


def test_las_ignores_subtypes(cli, save):
    deps = dependencies(ENGLISH[1:2]).replace("obj", "nsubj:pass")
    path = save(ENGLISH[1])
    for text, expected in [(deps, 1), (deps.replace("nsubj", "obl"), 2 / 3)]:
        scores = json.loads(cli("evaluate", path, "--deps", save(text, "d"), "--json").out)
        assert (scores["dep_uas"], scores["dep_las"]) == (1, expected)


@pytest.mark.parametrize(
    ("option", "expected"), [("--punctuation", [3, 5, 4]), ("--no-punctuation", [4, 5, 4])]
)
def test_brackets_match_as_multisets(cli, save, option, expected):
    gold = save("(TOP (S (NP-SBJ (NP (NN a))) (VP (VB b) (-NONE- *) (ADVP (RB c))) (. .)))", "gold")
    parsed = save("(S (NP (NN a)) (VP (VB b) (ADVP (RB c)) (. .)))", "parsed")
    scores = json.loads(cli("score-brackets", gold, parsed, option, "--json").out)
    assert [scores[f"{x}_brackets"] for x in ("matched", "gold", "parsed")] == expected
    assert scores["complete_match"] == 0
    assert json.loads(cli("score-brackets", gold, gold, "--json").out)["complete_match"] == 1


def test_brackets_of_other_sentences_are_refused(cli, save):
    gold = save(CAT * 2, "gold")
    assert "fewer trees" in cli("score-brackets", gold, save(CAT), fails=True).err
    assert "more trees" in cli("score-brackets", gold, save(CAT * 3), fails=True).err
    assert ":2: " in cli("score-brackets", gold, save(f"{CAT}\n(NN a)"), fails=True).err


def test_brackets_need_the_same_words_however_spelt(cli, save):
    gold = save("(S (`` ``) (NN -LRB-))", "gold")
    error = cli("score-brackets", gold, save("(S (`` x) (NN y))"), fails=True).err
    assert "input.txt:1: this tree has 'x'" in error
    for words in (["“", "("], ["<UNK>", "<UNK>"]):
        parsed = save("(S (`` {}) (NN {}))".format(*map(escape, words)))
        assert json.loads(cli("score-brackets", gold, parsed, "--json").out)["bracket_f"] == 1


GOLD = [
    "(S (NP (NNS Owls)) (VP (MD ca) (RB n't) (VP (VB sing))) (. .))",
    "(S (`` ``) (NP (JJ Well-fed) (NNS cats)) (VP (VBP nap)) (. .) ('' ''))",
    "(S (NP (PRP We)) (VP (VBD left) (NP (DT the) (NNP U.S.))) (. .))",
]


@pytest.fixture
def score(cli, save):
    def run(parsed, *options, fails=False):
        paths = save("\n".join(GOLD), "gold"), save("\n".join(parsed), "parsed")
        result = cli("score-brackets", *paths, "--json", *options, fails=fails)
        return result.err if fails else json.loads(result.out) | {"said": result.err}

    return run


def replaced(old, new):
    assert old in "\n".join(GOLD)
    return "\n".join(GOLD).replace(old, new).split("\n")


@pytest.mark.parametrize(
    ("old", "new", "joined", "respelled"),
    [
        ("(MD ca) (RB n't)", "(MD can’t)", 2, 0),
        ("(JJ Well-fed)", "(RB well) (HYPH -) (VBN fed)", 1, 0),
        ("(NNP U.S.))) (. .)", "(NNP U.S.)))", 2, 0),
        ("(MD ca) (RB n't)", "(MD can) (RB not)", 0, 2),
        ("('' '')", "('' UNK)", 0, 1),
    ],
)
def test_other_tokens_cost_no_bracket(score, old, new, joined, respelled):
    found = score(replaced(old, new))
    assert (found["bracket_f"], found["joined_sentences"]) == (1, 0)
    assert (found["joined_words"], found["respelled_words"]) == (joined, respelled)
    assert f"{joined} of 16 words" in found["said"]


def test_as_many_tokens_need_not_be_the_same_ones(score):
    found = score(replaced("(NNS Owls)) (VP (MD ca) (RB n't)", "(NN Owl) (POS s)) (VP (MD can't)"))
    assert (found["bracket_f"], found["joined_words"], found["respelled_words"]) == (1, 3, 0)


@pytest.mark.parametrize(
    ("parsed", "counts", "joined"),
    [
        (GOLD, [11, 11, 11], None),
        ([f"(S {GOLD[0]} {GOLD[1]})", GOLD[2]], [11, 11, 12], 2),
        (replaced("(S (NP (PRP We)) (VP", "(NP (PRP We))\n(S (VP"), [10, 11, 11], 1),
        (replaced(" ('' ''))\n(S", ")\n(S ('' ”)"), [9, 11, 11], 2),
        (replaced("(. .))\n(S (`` ``)", "(. .) (`` “))\n(S"), [9, 11, 11], 2),
    ],
    ids=["same", "joined", "split", "quote moved on", "quote moved back"],
)
def test_other_breaks_cost_only_the_brackets_that_they_change(score, parsed, counts, joined):
    found = score(parsed)
    assert [found[f"{x}_brackets"] for x in ("matched", "gold", "parsed")] == counts
    assert found.get("joined_sentences") == joined
    assert bool(found["said"]) == bool(joined)


def test_a_moved_quote_costs_nothing_without_punctuation(score):
    parsed = replaced(" ('' ''))\n(S", ")\n(S ('' ”)")
    assert score(parsed, "--no-punctuation")["bracket_f"] == 1


def test_two_parsers_are_compared_over_the_stretches_that_they_share(score, save):
    other = save(f"{GOLD[0]}\n(S {GOLD[1]} {GOLD[2]})", "other")
    found = score([f"(S {GOLD[0]} {GOLD[1]})", GOLD[2]], "--against", other)
    assert found["against_bracket_f"] == found["bracket_f"] == 22 / 23
    assert found["p_value"] == 1


@pytest.mark.parametrize(
    ("parsed", "message"),
    [
        ([*GOLD[:2], "(S (NP (PRP We)) (VP (VBD left)))"], "gold:3: "),
        ([GOLD[0], GOLD[2]], "parsed:2: this tree has 'We'"),
        (replaced("(JJ Well-fed) ", ""), "parsed:2: this tree has 'cats'"),
        (replaced("(VBP nap)) (. .)", "(VBP nap))"), "gold:2 has '.'"),
        ([*GOLD, "(X (SYM !))"], "parsed:4: "),
        ([*GOLD[:2], "(S (DT A) (NN skunk) (VBD ran) (RP off) (. !))"], "parsed:3: "),
        ([*GOLD[:2], "(S (DT A) (NN <UNK>) (VBD ran) (RP off) (. !))"], "parsed:3: "),
    ],
    ids=["cut short", "lost tree", "lost word", "lost stop", "further tree", "other", "unknown"],
)
def test_alignment_hides_no_lost_text(score, parsed, message):
    assert message in score(parsed, fails=True)


def test_the_paired_test_matches_the_exact_value():
    better, worse = np.array([[1, 1]] * 5), np.array([[0, 1]] * 5)
    assert paired_p_value(better, worse, ratio_of_totals) == pytest.approx(2 / 32, abs=0.01)
    assert paired_p_value(better, better, ratio_of_totals) == 1


def test_the_convention_report(cli, save):
    [row] = json.loads(cli("compare", save(CAT), "--against", "collins", "--json").out)
    assert (row["category"], row["differ"], row["example"]) == ("PP", 1, "[1 on] [2 the mat]")


def test_probe_scores():
    bare = read_brackets(ENGLISH[0])
    gold = Arcs(percolate(bare), bare.token_tags)
    depths, distances = arc_depths(gold.governor), arc_distances(gold.governor)
    assert distances[0].tolist() == [0, 1, 2, 4, 4, 3, 3]
    assert list(score_probes(bare, gold, [(depths, distances)]).values()) == pytest.approx([1] * 4)
    assert list(score_probes(bare, gold, [(-depths, -distances)]).values()) == pytest.approx(
        [0, 0, -1, -1]
    )


def test_text_stays_text_in_tables():
    assert markdown_table([{"a_b": "<b>|*x*\n"}]).splitlines()[2] == "| \\<b\\>\\|\\*x\\*\ufffd |"


def test_no_las_where_the_gold_has_no_relations(cli, save):
    deps = save("Owls\tNNS\t2\nhoot\tVBP\t0\n.\t.\t2\n", "deps")
    scores = json.loads(cli("evaluate", save(ENGLISH[1]), "--deps", deps, "--json").out)
    assert (scores["dep_uas"], "dep_las" in scores) == (1, False)
