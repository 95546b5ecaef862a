import re

import pytest

from spacy_headedness import Tree

from ...span_samples import WORDS, heads

CONLL = """#begin document (demo/owls); part 001
demo/owls 1 0 Ada  NNP (TOP(S(NP(NP* -    -  - Ben (PERSON) (ARG0* *      (1|(0
demo/owls 1 1 's   POS *)            -    -  - Ben *        *      *      0)
demo/owls 1 2 owl  NN  *)            -    -  - Ben *        *)     (ARG0*) 1)
demo/owls 1 3 left VBD (VP*          leave 01 - Ben *       (V*)   *      -
demo/owls 1 4 New  NNP (NP*          -    -  - Ben (GPE*    (ARG1* *      (2
demo/owls 1 5 York NNP *)            -    -  - Ben *)       *)     *      2)
demo/owls 1 6 hooting VBG (S(VP*)))  hoot 02 - Ben *        *      (V*)   -
demo/owls 1 7 /.   .   *))           -    -  - Ben *        *      *      -

demo/owls 1 0 It   PRP (TOP(S(NP*)   -    -  - Ben *  (1)
demo/owls 1 1 flew VBD (VP*)))       -    -  - Ben *  -

#end document
"""


def test_conll_2012_gives_mentions_entities_and_arguments(anchor):
    first, second = anchor(CONLL, name="owls.gold_conll")
    assert [(x["document"], x["part"], x["sentence"]) for x in (first, second)] == [
        ("demo/owls", 1, 0),
        ("demo/owls", 1, 1),
    ]
    names = [span.get("label", span.get("cluster")) for span in first["spans"]]
    assert list(zip(names, heads(first), strict=True)) == [
        *[(1, "owl"), (0, "Ada"), (2, "York"), ("PERSON", "Ada"), ("GPE", "York")],
        *[("ARG0", "owl"), ("ARG1", "York"), ("ARG0", "owl")],
    ]
    assert [span["predicate"] for span in first["spans"][-2:]] == [
        {"token": 3, "lemma": "leave", "frameset": "01"},
        {"token": 6, "lemma": "hoot", "frameset": "02"},
    ]
    assert (second["spans"][0]["cluster"], heads(second)) == (1, ["It"])
    assert first["columns"][7] == CONLL.splitlines()[8].split()[4:]
    assert first["tokens"][7] == "."


@pytest.mark.parametrize("columns", ["_ _ _ _ _ _ _ _", "XX {} - - - - *"])
def test_conll_2012_without_trees_is_parsed(anchor, columns):
    cells = zip(
        WORDS, ["(4", "-", "-", "-", "(5", "5)|4)", "-"], ["(TOP*", *"*****", "*)"], strict=True
    )
    text = "".join(
        f"d 0 {i} {word} {columns.format(fragment)} {mention}\n"
        for i, (word, mention, fragment) in enumerate(cells)
    )
    [row] = anchor(text, name="d.conll")
    assert ("trees" in row, heads(row)) == (False, ["sat", "mat"])


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [(" 2)\n", " -\n", 6), (" (2\n", " -\n", 7), ("(GPE*", "*", 7), ("(PERSON)", "(PERSON*", 2)],
)
def test_a_broken_column_is_named_by_its_line(cli, save, old, new, line):
    path = save(CONLL.replace(old, new), "owls.conll")
    assert cli("anchor", path, fails=True).err.startswith(f"Error: {path}:{line}: ")


def with_empty_cells(text):
    """Tabs between the cells, and nothing in those that have a dash."""
    rows = (x if x.startswith("#") else "\t".join(x.split()) for x in text.splitlines())
    return re.sub(r"(?m)(?<=\t)-(?=\t|$)", "", "\n".join(rows))


def test_empty_cells_are_as_good_as_dashes(anchor):
    # The second sentence has no mention, so its lines seem to end with the arguments.
    text = CONLL.replace("*  (1)", "*  (ARG0*) -").replace("*  -\n\n#", "*  (V*) -\n\n#")
    text = text.replace("(VP*)))       -    - ", "(VP*))) fly 01")
    expected = [row["spans"] for row in anchor(text)]
    assert [len(spans) for spans in expected] == [8, 1]
    assert [row["spans"] for row in anchor(with_empty_cells(text))] == expected


@pytest.mark.parametrize("separator", ["\t", " "])
def test_the_last_cell_may_be_empty_as_in_litbank(anchor, separator):
    text = "".join(
        separator.join(["d", "0", str(i), WORDS[i], *"_" * 8, cell]) + "\n"
        for column in (["(4", "4)", "", "", "(5", "5)", ""], [""] * 7)
        for i, cell in enumerate(column)
    )
    assert [heads(row) for row in anchor(text)] == [["cat", "mat"], []]


@pytest.mark.parametrize(("old", "line"), [("NN  *)            -", 4), ("leave 01 -", 5)])
def test_a_line_that_lost_a_cell_is_refused(cli, save, old, line):
    err = cli("anchor", save(CONLL.replace(old, old[:-1])), fails=True).err
    assert f":{line}: 13 columns, where the word 'Ada' has 14" in err


def test_a_word_between_tabs_may_hold_a_space(anchor):
    [row] = anchor("d\t0\t0\tNew York\t_\t_\t(1)\nd\t0\t1\tsleeps\t_\t_\t\n")
    assert heads(row) == ["New York"]


@pytest.mark.parametrize("header", ["#begin document (d); part 0\n", ""])
def test_a_broken_first_line_is_no_title(cli, save, header):
    rows = "d\tn/a\t0\tOwls\t_\t(1)\nd\t0\t1\thoot\t_\t\n\nd\t0\t0\tThey\t_\t(1)\n"
    assert ":2: expected a document" in cli("anchor", save(header + rows), fails=True).err


def test_the_files_own_sentence_is_not_split_again(anchor):
    words = ["I", "saw", "the", "owner", "of", "Yahoo", "!", "Mail", "."]
    edges = {2: "(1", 7: "1)"}
    text = "".join(f"d 0 {i} {x} _ _ {edges.get(i, '-')}\n" for i, x in enumerate(words))
    assert heads(anchor(text)[0]) == ["owner"]


TABBED = "d\t0\t0\tten\tCD\t(NP*\t*\t(1\nd\t0\t1\towls\tNNS\t*)\t*\t1)\n"


@pytest.mark.parametrize("command", ["anchor", "debinarize"])
@pytest.mark.parametrize(("words", "line"), [("ten|owls", 1), ("owls", 2)])
def test_an_empty_word_is_not_filled_from_the_next_column(cli, save, command, words, line):
    err = cli(command, save(re.sub(words, "", TABBED)), fails=True).err
    assert f":{line}: the fourth column is empty" in err


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [("CD", "", ["ten", "owls"]), ("ten", "10 000", ["10 000", "owls"])],
)
def test_tabs_keep_the_parse_column_in_its_place(anchor, old, new, words):
    [row] = anchor(TABBED.replace(old, new))
    assert (row["tokens"], heads(row)) == (words, ["owls"])
    tree = Tree.from_brackets(row["trees"])
    assert (tree.label, len(tree.children)) == ("NP", 2)
