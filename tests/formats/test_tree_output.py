"""Trees as other tools read them: --no-marks, --bare and lexicalized labels."""

import nltk
import pytest

from spacy_headedness import Tree, load_finder, read_trees

RICH = (
    "( (S-IMP=H (CODE <P_1>) (NP-SBJ-1 (-NONE- *)) (VP=H (VB=H Visit) "
    "(NP-OBJ (NNP=H New\u00a0York)) (ADVP-TMP (-NONE- *T*))) (. .)) (ID DEMO,.1))"
)
BARE = "(ROOT (S (VP (VB Visit) (NP (NNP New_York))) (. .)))"
MARKUP = "( (CODE <TEXT>))"
OTHERS = "(PP[on/IN] (IN on) (NP[mat/NN] (DT the) (NN mat)))"


@pytest.mark.parametrize("command", ["heads", "binarize", "debinarize"])
def test_bare_trees_are_what_other_readers_expect(cli, save, command):
    path = save(f"{MARKUP}\n{RICH}\n(NP-TTL (NN tea))\n(UH Hi)\n(TOP (UH Oh) (. .))\n")
    lines = cli(command, path, "--bare", "--no-marks").out.splitlines()
    assert lines == [BARE, "(ROOT (NP (NN tea)))", "(ROOT (UH Hi))", "(ROOT (UH Oh) (. .))"]
    assert nltk.Tree.fromstring(lines[0]).leaves() == ["Visit", "New_York", "."]


def test_reconstruct_writes_them_too(cli, save):
    arcs = save(cli("convert", save(f"{MARKUP}\n{RICH}\n"), "--method", "percolate").out, "a")
    assert cli("reconstruct", arcs, "--bare").out == f"{BARE}\n"
    assert "=H" not in cli("reconstruct", arcs, "--heads", "--no-marks").out


def test_a_new_wrapper_is_headed_like_any_other(cli, save):
    path = save("(NP (JJ green) (NN tea))\n( (NP (JJ green) (NN tea)))")
    assert cli("heads", path, "--bare").out == "(ROOT (NP=H (JJ green) (NN=H tea)))\n" * 2


def test_a_skipped_tree_keeps_its_line_among_the_bare_ones(cli, save):
    path = save(f"{MARKUP}\n{RICH}\n(NP (-NONE- *))\n{MARKUP}\n{RICH}\n")
    assert cli("debinarize", path, "--bare", "--no-marks", "--skip-bad").out == (
        f"{BARE}\n\n{BARE}\n"
    )


def test_bare_trees_keep_their_chains(cli, save):
    path = save("(S-1 (VP (VB Go) (RP on)))")
    assert cli("binarize", path, "--bare", "--collapse-unary").out == (
        "(ROOT (S>>VP (VB Go) (RP on)))\n"
    )


@pytest.mark.parametrize("mark", ["", "=H"])
def test_an_empty_element_gets_no_mark(cli, save, mark):
    given = f"(S (NP (-NONE-{mark} *)) (VP (VB Go)))"
    expected = "(S (NP (-NONE- *)) (VP=H (VB=H Go)))"
    assert cli("heads", save(given)).out == f"{expected}\n"
    tree = load_finder("collins")(given)
    assert (str(tree), tree.to_nltk(heads=True)) == (expected, nltk.Tree.fromstring(expected))


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ("right-first", "(VP[eat/VB] (RB soon) (@VP[eat/VB] (VB eat) (NN rice)))"),
        ("left", "(VP[eat/VB] (@VP[eat/VB] (RB soon) (VB eat)) (NN rice))"),
    ],
)
def test_binarize_can_lexicalize(cli, save, order, expected):
    path = save("(VP (RB soon) (VB eat) (NN rice))")
    assert cli("binarize", path, "--lexicalized", "--order", order).out == f"{expected}\n"


def test_head_words_in_labels_are_heads(cli, save):
    path = save(OTHERS)
    assert cli("heads", path).out == "(PP[on/IN] (IN=H on) (NP[mat/NN] (DT the) (NN=H mat)))\n"
    assert cli("binarize", path).out == f"{OTHERS}\n"


def test_a_finder_that_overrules_a_label_rewrites_it(cli, save):
    expected = "(PP[mat/NN] (IN on) (NP[mat/NN]=H (DT the) (NN=H mat)))"
    assert cli("heads", save(OTHERS), "--finder", "en_ud").out == f"{expected}\n"
    assert str(load_finder("en_ud")(OTHERS)) == expected


def test_categories_and_ids(cli, save):
    path = save(f"{MARKUP}\n(NP (NN tea))\n{RICH}\n# sent_id = a/b\n(NP (NN jam))\n")
    trees = list(read_trees(path))
    written = [x[12:] for x in cli("convert", path).out.splitlines() if x.startswith("# sent_id")]
    assert [tree.sent_id for tree in trees] == written == ["1", "DEMO,.1", "a_b"]
    assert [tree.children[0].sent_id for tree in load_finder("collins").pipe(trees)] == written
    assert [tree.sent_id for tree in load_finder("collins").pipe([BARE, RICH])] == written[:2]
    tree = Tree.from_brackets(RICH)
    assert (tree.sent_id, tree.category, tree.children[0].category) == ("DEMO,.1", "ROOT", "S")
