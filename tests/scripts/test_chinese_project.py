"""The workflows on MCTB, end to end on a miniature of it."""

import json

import numpy as np
import pytest

from scripts.splits import MCTB_DOMAINS
from scripts.zh_sd.variants import converter_rules, data_for_arcs, data_for_heads
from spacy_headedness import HeadednessError, load_finder
from spacy_headedness.finders.evaluation import evaluate_finder
from spacy_headedness.gold.gold_reader import GoldReader
from spacy_headedness.trees.arcs import percolate
from spacy_headedness.trees.brackets import read_brackets, write_brackets

from ..projects import copy_project, run_workflow, tables, titles
from ..samples import CHINESE, dependencies, unmarked


def test_experiments_1_and_3_and_the_overlap(run, project):
    run("mctb")
    heads, _, conversion = tables(project, "heads-mctb")
    assert (heads[0]["branching"], heads[0]["paper, full treebank"]) == (1, 0.9242)
    assert (conversion[0]["UAS"], conversion[0]["paper, full treebank"]) == (1, 0.7773)
    assert "(@IP " in (project / "work/overlap/rules.mrg").read_text("utf-8")
    overlap = json.loads((project / "work/results/overlap-mctb.json").read_text())
    assert overlap["gold_brackets"] == overlap["parsed_brackets"] > 0
    table = (project / "work/results/overlap-mctb.md").read_text()
    assert f"| {100 * overlap['bracket_f']:.2f} | 97.63 |" in table
    for part, lines in [("train", 8), ("dev", 1), ("test", 1)]:
        trees = (project / f"work/splits/mctb/{part}.mrg").read_text("utf-8")
        assert trees.count("\n") == lines * len(MCTB_DOMAINS)


def test_without_corenlp_the_dependencies_are_those_of_zh_sd(tmp_path):
    project = copy_project(tmp_path)
    run_workflow(project, "mctb", mctb_deps="")
    assert "\tnsubj\t" in (project / "work/splits/mctb/test.conll").read_text("utf-8")
    assert all("dependencies are from zh_sd" in title for title in titles(project, "heads-mctb"))
    assert "gold" not in [row["heads"] for row in tables(project, "heads-mctb")[2]]
    for step in ("zh-sd", "domains"):
        with pytest.raises(HeadednessError, match=r"its own dependencies.*--vars\.mctb_deps"):
            run_workflow(project, step, mctb_deps="")
    run_workflow(project, "mctb")
    assert not any("zh_sd" in title for title in titles(project, "heads-mctb"))
    assert "gold" in [row["heads"] for row in tables(project, "heads-mctb")[2]]


def test_missing_or_short_dependencies_name_the_remedy(run, project):
    with pytest.raises(HeadednessError, match=r"missing.*CoreNLP.*--vars\.mctb_deps FOLDER"):
        run("mctb", mctb_deps="nowhere", work="other")
    (project / "short").mkdir()
    (project / "short/mctb_biomedical.conllx").write_text(dependencies(CHINESE), "utf-8")
    with pytest.raises(HeadednessError, match="2 sentences for 10 trees"):
        run("mctb", mctb_deps="short", work="other")


def test_experiment_2_shares_the_states_of_its_cut_encoder(run, project, encoder):
    pytest.importorskip("benepar")
    (project / "parser.cfg").write_text(
        "[parser]\nfreeze_encoder = true\nwidth = 32\nmax_epochs = 1"
    )
    variables = {"encoder_zh": str(encoder), "encoder_layers": 1}
    run("mctb-parsing", parser_mctb="parser.cfg", **variables)
    config = json.loads((project / "work/parsing/mctb/rules-0/model-best/config.json").read_text())
    assert config["num_hidden_layers"] == 1
    assert 0 < len(list(project.glob("work/parsing/**/*.npy"))) <= len(CHINESE)
    assert [row["paper"] for row in tables(project, "parsing-mctb")[0]] == [0.9384, 0.942]
    assert all("a trial of 3 steps" in title for title in titles(project, "parsing-mctb"))


def test_zh_sd_is_rebuilt(run, project):
    run("zh-sd", bundle="bundle", steps=20)
    tree = load_finder(str(project / "bundle/zh_sd.msgpack"))(unmarked(CHINESE[:1]))
    assert tree.to_brackets() == CHINESE[0]
    assert "not people's judgements" in (project / "bundle/zh_sd.md").read_text()
    found = [(x["domain"], x["sentences"], x["heads"]) for x in tables(project, "domains")[0]]
    assert found == [*((domain, 10, 1) for domain in MCTB_DOMAINS), ("none", 5, 1)]


def test_variants_are_sound_trees(save):
    trees = [*CHINESE, "(NP (PU -LRB-) (NN=H 注) (PU -RRB-))"] * 40
    paths = save(unmarked(f"(TOP {x})" for x in trees)), save(dependencies(trees), "deps.conllu")
    gold = GoldReader().read_all(paths[:1], paths[1:])
    edited, scrambled = data_for_arcs(gold), data_for_heads(gold)
    assert {"FRAG", "FW"} <= set(edited.bare.labels)
    assert np.isin(edited.bare.shape.roots, edited.bare.shape.branching.parents).any()
    assert np.array_equal(edited.arcs.governor, percolate(edited.bare))
    for data in (edited, scrambled):
        assert evaluate_finder(converter_rules(), data)["heads_acc"] == 1
        assert len(read_brackets("".join(write_brackets(data.trees)))) == len(data.trees)
