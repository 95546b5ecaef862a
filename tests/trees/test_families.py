"""Ids, markup and traces are no words, and pass through every command."""

import pytest

from spacy_headedness.formats.reading import read_batches
from spacy_headedness.trees.bare import make_bare
from spacy_headedness.trees.brackets import read_brackets

from ..samples import CAT, OWLS, rows

LEFT = "( (IP-MAT (CODE <P_12>) (NP-SBJ *con*) (VBD left) (. .)) (ID DEMO,.1))"
MARKUP = "( (CODE <TEXT>))"
WORDS = {
    LEFT: "left .",
    "( (IP-MAT (NP (N hús) (CP-REL (WNP-1 0) (C 0) (IP-SUB (NP *T*-1) (VB féll))))))": "hús féll",
    "( (IP-MAT (PP (N 雨) (P が)) (NP-SBJ *が*) (CONJ *) (VB 降る)) (ID 1_a;JP))": "雨 が 降る",
    "( (FRAG (NP (NUM 0) (N degrees)) (P 0) (SYM *) (LB |)) (ID X,2))": "0 degrees *",
    "( (CODE <a>) (CODING 1:x) (INTJ Yes) (METADATA (YEAR 1600) (BY me)) (ID X,3))": "Yes",
    "(NODE (IP-SUB (NP-SBJ *pro*) (VBD came)) (ID X,4))": "came",
    "( (S (EDITED (CODE <disfluency>) (NP (PRP I))) (CODE {Lets}) (VP (VB go))))": "I go",
    "( (S (CODE A:) (CODE (SYM Speaker) (. .)) (VP (VB go))))": "go",
    "(IP-IMP (NP-SBJ *pro*) (C 0) (VB *-1) (VB go))": "go",
    "(S (NP-SUB *E*) (VP (V đi)))": "đi",
    "(S (NP (CD 0) (SYM *) (JJ *very*) (NN 0)) (VP (LB 被) (VV *)))": "0 * *very* 0 被 *",
    "(ROOT (S (NP (ID x1)) (VP (VB calls) (NP (CODE print)))))": "x1 calls print",
    "(S (ID x1) (VB calls) (CODE print))": "x1 calls print",
    "(ROOT (ID x1))": "x1",
    "(S (NP 0) (VP ends))": "0 ends",
    "(TOP (S (NP (NNP /.)) (VP (VB went)) (. /.)))": "/. went .",
}


@pytest.mark.parametrize("tree", WORDS)
def test_the_words_of_a_tree(tree):
    assert make_bare(read_brackets(tree)).words_by_tree() == [WORDS[tree].split()]


def test_one_tree_does_not_colour_the_next():
    found = make_bare(read_brackets("".join(WORDS))).words_by_tree()
    assert found == [words.split() for words in WORDS.values()]


@pytest.mark.parametrize("options", [[], ["--collapse-unary"], ["--order", "left"]])
def test_binarizing_hides_the_same_nodes_and_comes_back(cli, save, options):
    text = "".join(f"{tree}\n" for tree in [MARKUP, *WORDS])
    binary = save(cli("binarize", save(text), *options).out, "binary")
    assert cli("debinarize", binary).out == text
    assert [row[1] for row in rows(cli("convert", binary).out)] == " ".join(WORDS.values()).split()


@pytest.mark.parametrize(
    "trees",
    [
        list(WORDS),
        [MARKUP, "( (ID A,2))", "( (CODE (SYM Speaker) (. .)))"],
        [MARKUP, "( (CODE {COM: two words}) (ID A,1))", LEFT, MARKUP, MARKUP, CAT, MARKUP],
        [LEFT, *[f"( (CODE <{'x' * 5000}>))"] * 500, LEFT],
    ],
    ids=["sentences", "markup alone", "mixed", "a chunk of markup"],
)
def test_percolating_comes_back(cli, save, trees):
    text = "".join(f"{tree}\n" for tree in trees)
    arcs = save(cli("convert", save(text), "--method", "percolate").out, "arcs")
    assert cli("reconstruct", arcs) == (0, text, "")
    assert cli("reconstruct", arcs, "--heads").out == cli("heads", save(text)).out


def test_markup_alone_is_no_sentence_in_any_command(cli, save):
    marked, plain = save(f"{MARKUP}\n{CAT}\n{MARKUP}\n{OWLS}\n"), save(f"{CAT}\n{OWLS}\n", "plain")
    gold = save(cli("convert", plain).out, "gold.conllu")
    for command in (["convert"], ["show"], ["evaluate", "--deps", gold], ["score-brackets", plain]):
        assert cli(*command, marked) == cli(*command, plain)
    assert cli("convert", save(LEFT)).out.startswith("# sent_id = DEMO,.1\n# text = left .\n")


def test_nothing_but_a_word_heads_a_phrase(cli, save):
    assert cli("heads", save(LEFT), "--finder", "collins").out == (
        "( (IP-MAT=H (CODE <P_12>) (NP-SBJ *con*) (VBD=H left) (. .)) (ID DEMO,.1))\n"
    )


def test_ids_count_sentences_where_the_input_has_none(save):
    path = save(f"{MARKUP}\n{CAT}\n{LEFT}\n" + f"{MARKUP}\n{OWLS}\n" * 12_000)
    batches = [batch.refuse_wordless() for batch in read_batches([path])]
    assert len(batches) > 1
    assert not any(batch.faults for batch in batches)
    ids = [name for batch in batches for name in batch.ids]
    assert ids == ["1", "DEMO,.1", *map(str, range(3, 12_003))]


def test_each_part_of_a_conll_2012_file_is_a_document(save):
    rows = [f"nw/a {part} 0 hi UH (TOP*) -\n\n" for part in (0, 0, 1)]
    [batch] = read_batches([save("".join(rows))])
    assert batch.documents == ["nw/a_000", "nw/a_000", "nw/a_001"]
