"""Training data from dependencies alone: a parser supplies the trees."""

import pytest

from spacy_headedness.errors import HeadednessError
from spacy_headedness.gold.gold_reader import GoldReader
from spacy_headedness.pipeline.corpus import read_prepared
from spacy_headedness.trees.brackets import read_brackets, write_brackets


def conllu(rows):
    """Each row is `ID FORM` for a multiword token, or else `ID FORM HEAD DEPREL`."""
    lines = []
    for row in rows.split(","):
        number, form, head, relation = [*row.split(), "_", "_"][:4]
        lines.append(f"{number}\t{form}\t_\t_\t_\t_\t{head}\t{relation}\t_\t_\n")
    return "".join(lines) + "\n"


def read(path, *trees, **options):
    known = {tuple(read_brackets(tree).token_words): tree for tree in trees}

    def parse_forest(sentences):
        return read_brackets("\n".join(known[tuple(words)] for words in sentences))

    return list(GoldReader(**options).read_with_parser([path], parse_forest))


def test_a_fused_word_is_one_token_and_a_clitic_is_two(save):
    french = conllu("1 goût 0 root, 2-3 du, 2 de 4 case, 3 le 4 det, 4 thé 1 nmod")
    english = conllu("1-2 Don't, 1 Do 3 aux, 2 n't 3 advmod, 3 go 0 root")
    (gold,) = read(
        save(french + english, "x.conllu"),
        "(NP (NC goût) (PP (P+D du) (NC thé)))",
        "(VP (VB Do) (RB n't) (VB go))",
    )
    assert write_brackets(gold.trees) == [
        "(NP (NC=H goût) (PP (P+D du) (NC=H thé)))",
        "(VP (VB Do) (RB n't) (VB=H go))",
    ]
    assert gold.arcs.governor.tolist() == [-1, 2, 0, 5, 5, -1]
    assert gold.arcs.relation.tolist() == ["root", "case", "nmod", "aux", "advmod", "root"]


def test_a_phrase_that_the_parser_got_wrong_is_masked(save):
    path = save(conllu("1 we 2 nsubj, 2 eat 0 root, 3 jam 2 obj, 4 now 2 advmod"), "x.conllu")
    (gold,) = read(path, "(S (PRP we) (VB eat) (NP (NN jam) (RB now)))")
    assert write_brackets(gold.trees) == ["(S (PRP we) (VB=H eat) (NP (NN jam) (RB now)))"]


def test_a_sentence_that_would_lose_a_word_is_dropped_and_named(save):
    path = save(
        conllu("1 * 2 punct, 2 go 0 root") + conllu("1 we 2 nsubj, 2 go 0 root"), "x.conllu"
    )
    dropped = []
    (gold,) = read(path, "(S (-NONE- *) (VB go))", "(S (PRP we) (VB go))", on_drop=dropped.append)
    assert gold.arcs.governor.tolist() == [1, -1]
    assert [error.line for error in dropped] == [1]


def test_a_sentence_with_an_invisible_word_is_dropped_and_named(save):
    blank = conllu("1 go 0 root, 2 \u200b 1 dep")
    path, dropped = save(conllu("1 we 2 nsubj, 2 go 0 root") + blank, "x.conllu"), []
    (gold,) = read(path, "(S (PRP we) (VB go))", on_drop=dropped.append)
    assert len(gold.trees) == 1
    assert [(error.line, "invisible" in error.problem) for error in dropped] == [(4, True)]


def test_the_command(cli, save, parser_model, tmp_path):
    rows = "1 The 2 det, 2 cat 3 nsubj, 3 sat 0 root, 4 on 6 case, 5 the 6 det, 6 mat 3 obl"
    deps, output = save(conllu(rows + ", 7 . 3 punct"), "x.conllu"), tmp_path / "train.spacy"
    assert (
        "Kept 1 sent" in cli("prepare", "--deps", deps, "--parser", parser_model, "-o", output).err
    )
    (gold,) = read_prepared([output])
    assert "(PP (IN on) (NP=H (DT the) (NN=H mat)))" in write_brackets(gold.trees)[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--parser en_mini", "Give --deps"),
        ("x.mrg --deps x.conllu --parser en_mini", "and no FILE"),
        ("--deps x.conllu", "or a --parser"),
    ],
)
def test_the_command_needs_trees_from_one_source(cli, tmp_path, arguments, message):
    output = tmp_path / "train.spacy"
    assert message in cli("prepare", *arguments.split(), "-o", output, fails=True).err
    assert not output.exists()


def test_the_command_names_a_missing_parser(cli, save, tmp_path):
    options = ["--deps", save(conllu("1 go 0 root"), "x.conllu"), "-o", tmp_path / "train.spacy"]
    error = cli("prepare", *options, "--parser", "./nowhere", fails=True).err
    assert "'./nowhere' was not found" in error


def test_no_heads_at_all_is_an_error(save):
    path = save(conllu("1 a 0 root, 2 b 0 root"), "x.conllu")
    with pytest.raises(HeadednessError, match=r"x\.conllu: no phrase"):
        read(path, "(S (NN a) (NN b))")
