"""Ordinary mistakes: each is refused or warned of, with its remedy."""

import json
import subprocess
import sys
import warnings
from importlib.metadata import version

import pytest

from spacy_headedness import HeadednessError, HeadednessWarning, Tree, attach_trees, doc_from_trees

from ..conftest import make_nlp
from ..samples import CAT, ENGLISH, FRENCH, dependencies, unmarked


@pytest.mark.parametrize(
    "command",
    ["heads", "binarize", "debinarize", "convert", "reconstruct", "show", "evaluate", "compare"],
)
def test_no_command_writes_over_its_input(cli, save, tmp_path, command):
    trees = save(ENGLISH[0], "bank/trees.mrg")
    (tmp_path / "link").symlink_to(trees)
    for given in (trees, trees.parent, tmp_path / "link"):
        assert "also read as input" in cli(command, given, "-o", trees, fails=True).err
    assert trees.read_text() == ENGLISH[0]


def test_scores_do_not_replace_the_gold(cli, save):
    trees, gold = save(CAT), save(dependencies(ENGLISH[:1]), "gold.conllu")
    for command in (["evaluate", trees, "--deps", gold], ["score-brackets", trees, gold]):
        assert "also read as input" in cli(*command, "-o", gold, fails=True).err


def test_the_outputs_ending_is_heeded(cli, save, tmp_path):
    trees = save(ENGLISH[0])
    assert "plain text" in cli("heads", trees, "-o", tmp_path / "a.zip", fails=True).err
    cli("evaluate", trees, "-o", tmp_path / "scores.json")
    assert json.loads((tmp_path / "scores.json").read_text())["heads_acc"] == 1


def test_dependencies_given_as_trees(cli, save):
    gold = save(dependencies(ENGLISH), "gold.conllu")
    assert "after --deps" in cli("evaluate", save(CAT), gold, fails=True).err


def test_marks_of_another_convention_are_not_converted_silently(cli, save):
    foreign = cli("heads", save(unmarked(ENGLISH[:1] * 3)), "--finder", "collins").out
    assert "another convention" in cli("convert", save(foreign)).err
    for remedy in (["--method", "percolate"], ["--finder", "en_ud"]):
        assert cli("convert", save(foreign), *remedy).err == ""
    assert cli("convert", save("".join(ENGLISH))).err == ""
    nlp = make_nlp(overwrite=False)
    with warnings.catch_warnings():
        warnings.simplefilter("error", HeadednessWarning)
        nlp(doc_from_trees(nlp.vocab, ENGLISH))
    with pytest.warns(HeadednessWarning, match="another convention"):
        nlp(doc_from_trees(nlp.vocab, foreign))


def test_each_side_of_a_comparison_has_its_own_label_map(cli, save):
    command = ["evaluate", save("".join(FRENCH)), "--json", "--label-map", "ftb-to-ptb"]
    assert "Warning for --against: Most labels" in cli(*command, "--against", "en_ud").err
    both = cli(*command, "--against", "en_ud", "--against-map", "ftb-to-ptb")
    scores = json.loads(both.out)
    assert (scores["against_heads_acc"], scores["p_value"]) == (scores["heads_acc"], 1)
    assert "Most labels" not in both.err
    assert "needs --against" in cli(*command, "--against-map", "ftb-to-ptb", fails=True).err


def test_training_a_parser_without_torch_names_the_extra(save, tmp_path):
    script = "import sys; sys.modules['torch'] = None; import spacy_headedness.cli as c; c.main()"
    arguments = ["train-parser", save(CAT), save(CAT), "-o", tmp_path / "parser"]
    run = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)
    assert run.stderr.startswith("Error: ")
    assert "spacy-headedness[benepar]" in run.stderr


def test_wrong_arguments_in_python(nlp):
    with pytest.raises(TypeError, match="make_doc"):
        attach_trees("The cat sat on the mat.", CAT)
    with pytest.raises(TypeError, match=r"nlp\.vocab"):
        doc_from_trees(nlp, CAT)
    with pytest.raises(HeadednessError, match="right-first, left-first"):
        Tree.from_brackets(CAT).binarize("outward")


def test_version(cli):
    assert cli("--version").out == version("spacy-headedness") + "\n"


def test_prose_in_place_of_trees_is_sent_to_parse(cli, save):
    assert "run 'parse' first" in cli("clauses", save("Owls hunt mice.\n"), fails=True).err
