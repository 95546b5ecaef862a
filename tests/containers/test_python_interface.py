"""`load_finder`, `read_trees`, and what a `Tree` knows."""

import copy
import pickle
import subprocess
import sys
import warnings
from itertools import count, islice

import nltk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_headedness import HeadednessError, HeadednessWarning, Tree, load_finder, read_trees
from spacy_headedness.formats.batches import Chunk
from spacy_headedness.formats.cutting import cut_trees
from spacy_headedness.formats.one_liners import plain_leaves
from spacy_headedness.trees.bare import make_bare

from ..samples import CAT, CHINESE, ENGLISH, FRENCH, OWLS, rows, unmarked
from ..strategies import headed_trees

DOG = "(S (NP (DT the) (NN dog)) (VP (VBD bit) (NP (-NONE- *)) (NP (DT the) (NN dog))))"
QUOTE = "(ROOT (S (VP (VB Say) (`` ``) (NP (NN tea)) ('' '') (ADVP (RB now)) (. .))))"


@pytest.fixture(scope="module")
def finder():
    return load_finder("en_ud")


def test_spacy_is_never_imported(save):
    script = """import sys
from spacy_headedness import load_finder, read_trees
for name in ("en_ud", "en_clear", "collins"):
    [tree] = load_finder(name).pipe(read_trees(sys.argv[1]))
    tree.to_conllu(), tree.binarize()
print(tree.head_leaf.word, "spacy" in sys.modules)"""
    run = subprocess.run([sys.executable, "-c", script, save(CAT)], capture_output=True, text=True)
    assert run.stdout == "sat False\n", run.stderr


def test_a_finder_takes_any_kind_of_tree(finder):
    pretty = nltk.Tree.fromstring(CAT).pformat(margin=20)
    kinds = [CAT, pretty, CAT.encode(), nltk.Tree.fromstring(CAT), Tree.from_brackets(CAT)]
    assert {str(finder(tree)) for tree in kinds} == {ENGLISH[0]}
    phrase = Tree.from_brackets(OWLS).children[0]
    found = [str(tree) for tree in finder.pipe([*kinds, phrase, OWLS])]
    assert found == [ENGLISH[0]] * 5 + ["(NP (NNS=H Owls))", ENGLISH[1]]
    assert list(finder.pipe([])) == []


@pytest.mark.parametrize(
    ("trees", "cause"),
    [
        (CAT, "pipe takes many trees"),
        ([CAT, CAT + OWLS], r"trees\[1\].*found 2"),
        ([CAT, CAT, "(S (NP tea"], r"trees\[2\]"),
        ([CAT, "(S (NN=H a) (NN=H b))"], r"trees\[1\].*several children"),
        (["tea"], "tea"),
        ([CAT, "\n"], r"trees\[1\].*holds no tree"),
    ],
)
def test_bad_trees_are_named(finder, trees, cause):
    with pytest.raises(HeadednessError, match=cause):
        list(finder.pipe(trees))


def test_the_stream_keeps_its_order_over_many_batches(save):
    words = [f"w{number}" for number in range(30_000)]
    path = save("".join(f"(NP (DT a) (JJ b) (NN {word}))\n" for word in words))
    rules = load_finder("collins")
    assert [tree.head_leaf.word for tree in rules.pipe(read_trees(path))] == words
    endless = (f"(NP {'(DT a) ' * 200}(NN w{number}))" for number in count())
    assert [tree.head_leaf.word for tree in islice(rules.pipe(endless), 600)] == words[:600]


def test_positions_and_parents(finder):
    tree = finder(DOG)
    _, empty, victim = tree.children[1].children
    assert (victim.start, victim.end, victim.head_leaf.start) == (3, 5, 4)
    assert (empty.start, empty.end, empty.words) == (3, 3, [])
    assert (victim.parent.label, victim.parent.parent, tree.parent) == ("VP", tree, None)
    later = list(finder.pipe([CAT, DOG]))[1]
    assert (later.start, later.end, later.parent) == (0, 5, None)
    with pytest.raises(AttributeError):
        tree.start = 1


@settings(max_examples=20)
@given(headed_trees)
def test_every_node_knows_its_words(trees):
    for tree in map(Tree.from_brackets, trees):
        for node in tree.subtrees():
            assert node.words == tree.words[node.start : node.end]
            assert all(child.parent == node for child in node.children)


@pytest.mark.parametrize("way", [copy.deepcopy, lambda tree: pickle.loads(pickle.dumps(tree))])
def test_a_copied_phrase_keeps_its_sentence(finder, way):
    tree = list(finder.pipe([CAT, DOG, OWLS]))[1]
    victim = way(tree.children[1].children[2])
    assert (victim.start, victim.parent.parent) == (3, tree)
    assert victim.parent.parent.to_conllu() == tree.to_conllu()
    assert len(pickle.dumps(tree)) < 10_000


def test_dependencies_are_learned_and_stay_so(finder):
    tree = list(finder.pipe([OWLS, "(X (-NONE- *))", DOG]))[2]
    expected = [(1, "det"), (2, "nsubj"), (2, "ROOT"), (4, "det"), (2, "obj")]
    assert tree.dependencies() == tree.binarize().debinarize().dependencies() == expected
    victim = tree.children[1].children[2]
    assert victim.dependencies() == expected[3:]
    assert [row[6:8] for row in rows(victim.to_conllu())] == [["2", "det"], ["0", "root"]]
    assert Tree.from_brackets(str(tree)).dependencies()[0] == (1, "NP#1")
    wordless = finder("(X (-NONE- *))")
    assert (wordless.dependencies(), wordless.to_conllu()) == ([], "")


def test_only_trees_without_heads_are_refused(save):
    headless, headed = read_trees(save(f"{CAT}\n(S (NP (NNS Owls)) (VP=H (VBP hoot)))"))
    assert [governor for governor, _ in headed.dependencies()] == [1, 1]
    assert headed.to_brackets(lexicalized=True).startswith("(S[hoot/VBP] (NP[Owls/NNS]")
    for method in (Tree.dependencies, Tree.to_conllu, Tree.binarize):
        with pytest.raises(HeadednessError, match="load_finder"):
            method(headless)


def test_python_gives_what_the_commands_give(finder, cli, save):
    path = save(unmarked([*ENGLISH, DOG, QUOTE]))
    trees = list(finder.pipe(read_trees(path)))
    assert "".join(f"{tree}\n" for tree in trees) == cli("heads", path).out
    assert "".join(tree.to_conllu() for tree in trees) == cli("convert", path).out
    lexicalized = cli("heads", path, "--lexicalized").out
    assert [tree.to_brackets(lexicalized=True) for tree in trees] == lexicalized.splitlines()
    assert cli("heads", save(lexicalized, "again.mrg"), "--lexicalized").out == lexicalized
    own, seen = save("left `` ''", "marks.txt"), set()
    for flags, options in [
        ([], {}),
        (["--order", "left"], {"order": "left"}),
        (["--no-punctuation"], {"punctuation": False}),
        (["--delimiters", own], {"delimiters": own}),
        (["--collapse-unary"], {"collapse_unary": True}),
    ]:
        binary = [tree.binarize(**options) for tree in trees]
        written = cli("binarize", path, *flags).out
        assert [tree.to_brackets(heads=False) for tree in binary] == written.splitlines()
        assert [tree.debinarize() for tree in binary] == trees
        seen.add(written)
    assert len(seen) == 5


def test_lexicalized_brackets(finder):
    tree = finder("( (NP-SBJ (JJ green) (NN tea)))")
    assert tree.to_brackets(lexicalized=True) == "( (NP-SBJ[tea/NN] (JJ green) (NN tea)))"
    assert "(NN=H tea)" in tree.to_brackets(heads=True, lexicalized=True)
    arrows = finder("(NP (SYM >>))").to_brackets(lexicalized=True)
    assert len(list(Tree.from_brackets(arrows).debinarize().subtrees())) == 2


@pytest.mark.parametrize(
    ("text", "head"),
    [("(NP (DT the) (NNP=H New York))", "New_York"), ("(sn (ncfp000=H gatas gata))", "gatas")],
)
def test_a_head_word_is_one_piece_of_its_label(text, head):
    tree = Tree.from_brackets(text)
    again = Tree.from_brackets(tree.to_brackets(lexicalized=True))
    assert again.label == f"{tree.label}[{head}/{tree.head_leaf.label}]"
    assert again.words == tree.words == tree.to_nltk().leaves()


def test_wrong_ways_in_name_the_right_one(save):
    with pytest.raises(TypeError, match="from_brackets"):
        Tree(CAT)
    with pytest.raises(HeadednessError, match="discontinuous"):
        Tree.from_brackets("(S (VP (VB 0=Look) (RP 2=up)) (NP (PRP 1=it)))")
    with save(CAT).open() as file, pytest.raises(HeadednessError, match="takes a path"):
        read_trees(file)


def test_reading_options_and_errors_name_keywords(save):
    path = save(f"{CAT}\n(S (NP Owls hoot (X a)))\n{OWLS}\n")
    stream = read_trees(path)
    assert str(next(stream)) == CAT
    with pytest.raises(HeadednessError, match=r"input.txt:2: .*skip_bad=True") as caught:
        next(stream)
    assert "--" not in str(caught.value)
    with pytest.warns(HeadednessWarning, match="input.txt:2"):
        trees = list(load_finder("collins").pipe(read_trees([str(path)], skip_bad=True)))
    assert [tree.to_conllu().splitlines()[0][-1] for tree in trees] == ["1", "3"]
    big5 = save("(NP (NN 貓))".encode("big5"))
    assert next(read_trees(big5, encoding="big5", format="brackets")).words == ["貓"]
    for options in ({"encoding": "utf-8"}, {"format": "xml"}, {"split": "ptb:all"}):
        with pytest.raises(HeadednessError) as caught:
            list(read_trees(big5, **options))
        assert "--" not in str(caught.value)


def test_warnings_name_keywords_in_python_and_flags_in_a_command(finder, cli, save):
    with pytest.warns(HeadednessWarning, match="label_map='ftb-to-ptb'"):
        finder(FRENCH[0])
    assert "--label-map ftb-to-ptb" in cli("heads", save(unmarked(FRENCH))).err
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert str(load_finder("en_ud", "ftb-to-ptb")(FRENCH[0])) == FRENCH[0]


@pytest.mark.parametrize(
    "tree", [CHINESE[0], "(NP (NN 猫) (NN 粮))", "(IP (NP (PN ta)) (VP (VV lai)))"]
)
def test_chinese_under_an_english_finder_names_zh_sd(finder, cli, save, tree):
    with pytest.warns(HeadednessWarning, match="finder='zh_sd'"):
        finder(tree)
    assert "--finder zh_sd" in cli("heads", save(tree), "--finder", "collins").err
    assert cli("heads", save(tree), "--finder", "ctb").err == ""


@pytest.mark.parametrize(
    "tree", [CAT, ENGLISH[3], "(S (NP (PRP We)) (VP (MD will) (VP (VB go) (ADVP (RB home)))))"]
)
def test_one_tree_with_foreign_marks_warns(finder, cli, save, tree):
    foreign = load_finder("collins")(tree)
    assert "another convention" in cli("convert", save(str(foreign))).err
    kept = finder(foreign, overwrite=False)
    assert kept == foreign
    with pytest.warns(HeadednessWarning, match="overwrite=True"):
        kept.dependencies()
    assert cli("convert", save(str(finder(tree)))).err == ""


def test_foreign_marks_are_noticed_after_the_first_batch(cli, save):
    foreign = f"{load_finder('collins')(CAT)}\n"
    late = f"(NP (NN {'a' * 600_000}))\n{foreign}"
    assert "another convention" in cli("convert", save(late)).err


_PIECES = ["(", ")", " ", "(S ", "(ROOT ", "( ", "(NN a)", "(DT -LRB-)", "b", "=H", "(ID x,1)"]
_PIECES += ["(NP *con*)", "(-NONE- *)", "(CODE <P>)", "(C 0)", "(VB 0=go)", "(. /.)", "(@S "]


@given(
    st.lists(st.sampled_from(_PIECES), max_size=8).map(lambda x: f"(S {''.join(x)})")
    | headed_trees.map(lambda trees: trees[0].replace("=H", ""))
)
def test_the_quick_reader_agrees_with_the_general_one(text):
    if leaves := plain_leaves(text):
        batch = Chunk(1, list(cut_trees([text], "text"))).parse()
        assert (len(batch.forest), batch.faults) == (1, {})
        bare = make_bare(batch.forest)
        assert leaves == (bare.token_tags.tolist(), bare.token_words.tolist())


def test_ids_markup_and_traces_are_no_words(save):
    text = "( (CODE <TEXT>))\n( (IP-MAT (CODE <P>) (NP-SBJ *con*) (VBD left) (. .)) (ID DEMO,.1))"
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        [tree] = load_finder("collins").pipe(read_trees(save(text)))
    clause = tree.children[0]
    assert (clause.words, clause.children[2].start, tree.end) == (["left", "."], 0, 2)
    assert tree.to_conllu().startswith("# sent_id = DEMO,.1\n# text = left .\n")
