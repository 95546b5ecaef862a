"""The workflows of project.yml, end to end on miniature treebanks."""

import json
import re
import shutil
import subprocess
from functools import partial
from pathlib import Path

import pytest
import spacy
import srsly

from scripts import workspace
from spacy_headedness import HeadednessError

from ..conftest import ROOT
from ..miniature import write_licensed_corpora
from ..projects import PROJECT, copy_project, run_workflow, spacy_project, tables, titles
from ..samples import CHINESE, dependencies, unmarked

# What the manual has shown after `spacy project run`, and after `--vars.`.
DOCUMENTED_RUNS = """
    all treebank prepare train transfer mctb mctb-bert mctb-parsing mctb-transfer bert-mctb
    heads-mctb zh-sd domains ptb ctb ptb-bert ctb-bert transfer-licensed parsing-licensed bert
    parsing probe arcs arcs-bert models genres en-mini en-ud en-words raw-text score-anchors
    calibrate score-sentences spancat french
"""
DOCUMENTED_VARIABLES = """
    treebank corpora verify steps work seeds gpu bert bundle mctb_deps encoder_layers parser_mctb
    ptb ptb_deps ptb_split ctb ctb_deps ftb
"""


@pytest.fixture
def tiny(project, encoder):
    """Variables that put the tiny encoder in place of each pretrained one."""
    pytest.importorskip("spacy_transformers")
    pytest.importorskip("benepar")
    name = json.dumps(str(encoder))
    configs = {config: f"{config}.cfg" for config in ("bert", "probe", "arcs_bert")}
    for config in configs:
        text = re.sub(r"layer = \d", "layer = 1", (ROOT / f"configs/{config}.cfg").read_text())
        text = re.sub('"google-bert/.*"', lambda match: name, text)
        (project / f"{config}.cfg").write_text(text)
    (project / "parser.cfg").write_text(f"[parser]\nencoder = {name}\nwidth = 32\nmax_epochs = 1")
    parsers = dict.fromkeys(["parser", "parser_en", "parser_zh"], "parser.cfg")
    return parsers | configs | {"bert_cpu": "bert.cfg"}


@pytest.fixture
def evaluate(project, cli):
    """The command's scores on a test set, to check the tables against."""

    def scores(finder, treebank="gum"):
        test = project / f"work/corpus/{treebank}/test.spacy"
        return json.loads(cli("evaluate", test, "--finder", finder, "--json").out)

    return scores


def column(table, title):
    return [row[title] for row in table]


def test_all(run, project):
    run("all")
    assert set(PROJECT["workflows"]["transfer"]) < set(PROJECT["workflows"]["all"])
    heads, _, conversion = tables(project, "heads-gum")
    assert [row["branching"] for row in heads[:2]] == [13 / 15, 1]
    assert [row.get("reconstruction F1") for row in conversion] == [1, 1, 1, 1, None, None]
    rules = [row for row in tables(project, "transfer")[0] if row["source"] == "collins rules"]
    assert [row["PP"] for row in rules] == [0, 1]
    adaptation = tables(project, "adaptation")[0]
    assert column(adaptation, "sentences") == [10, 50, 200] * 2
    # The miniature's test sentences are its training sentences.
    assert column(adaptation, "trained on those alone") == [1] * 6
    assert column(adaptation, "adapted from en_ud")[:3] == [1] * 3
    wheels = sorted(path.name.split("-")[0] for path in project.glob("work/packages/*/dist/*.whl"))
    assert wheels == ["fr_heads_sequoia", "zh_heads_sinica"]


def test_the_three_transfers_stand_beside_the_papers(run, project):
    run("mctb-transfer")
    rows = tables(project, "transfer-mctb")[0]
    found = [(x["source"], x["target"], x["paper"], x["paper, PP"]) for x in rows if "paper" in x]
    assert found == [
        ("MCTB", "Sinica", 0.6941, None),
        ("GUM", "Sequoia, SUD", 0.5495, 0.0009),
        ("MCTB", "Sequoia, SUD", 0.6470, 0.8981),
    ]
    for row in rows[2:]:  # One of the seven French phrases is a PP.
        assert row["heads"] == pytest.approx((row["PP"] + 6 * row["other phrases"]) / 7)
    places = dict(
        zip(titles(project, "transfer-mctb"), tables(project, "transfer-mctb"), strict=True)
    )
    of_pps = {
        title.split(": ")[1].split(", test")[0]: (row["first"], row["last"])
        for title, table in places.items()
        for row in table
        if title.startswith("The place of the head") and row["category"] == "PP"
    }
    assert of_pps == {"Sinica": (1, 0), "GUM": (0, 1), "Sequoia, SUD": (1, 0)}


def test_benepars_files_and_dependencies_that_cover_too_few_trees(tmp_path):
    project, variables = copy_project(tmp_path), {"ctb": "ctb_5.1", "ctb_deps": "deps"}
    for folder in variables.values():
        (project / folder).mkdir()
    for part in ("train", "dev", "test"):
        for name in (f"ctb.{part}", f"ctb.{part}.withtraces"):
            (project / "ctb_5.1" / name).write_text(
                unmarked(f"(TOP {x})" for x in CHINESE), "utf-8"
            )
        (project / f"deps/{part}.conllx").write_text(dependencies(CHINESE), "utf-8")
    run_workflow(project, "ctb", **variables)
    assert titles(project, "heads-ctb")[0].endswith("CTB, 2 test sentences (a trial of 3 steps)")
    (project / "deps/test.conllx").write_text(dependencies(CHINESE[:1]), "utf-8")
    run_workflow(project, "ctb", **variables)
    assert all("lost 1 of its 2 test trees" in title for title in titles(project, "heads-ctb"))


def test_git_assets_land_where_the_workflows_look(tmp_path):
    folder = copy_project(tmp_path)
    assets = [asset for asset in PROJECT["assets"] if "git" in asset]
    for asset in assets:
        origin, inside = asset["git"], asset["dest"].removeprefix("assets/corpora/")
        repo, source = tmp_path / Path(origin["repo"]).name, folder / "my corpora" / inside
        repo.mkdir(exist_ok=True)
        copy = partial(shutil.copytree, dirs_exist_ok=True) if source.is_dir() else shutil.copy
        copy(source, repo / origin["path"])
        for command in ("init", "add .", "commit -m data", f"tag -f {origin['branch']}"):
            git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
            subprocess.run([*git, *command.split()], cwd=repo, check=True, capture_output=True)
    local = [
        x | {"git": x["git"] | {"repo": str(tmp_path / Path(x["git"]["repo"]).name)}}
        for x in assets
    ]
    srsly.write_yaml(folder / "project.yml", PROJECT | {"assets": local})
    assert spacy_project(folder, "assets").returncode == 0
    for name in ("gum/splits.md", "gum/dep/GUM_news_dev.conllu", "sequoia/sud/all.conllu"):
        assert (folder / "assets/corpora" / name).is_file()


def test_missing_and_damaged_data_say_what_to_do(run):
    with pytest.raises(HeadednessError, match=r"--vars\.ptb FOLDER"):
        run("ptb", ptb="nowhere")
    with pytest.raises(HeadednessError, match="spacy project assets"):
        run("prepare", corpora="nowhere", work="other")
    with pytest.raises(HeadednessError, match="wrong checksum"):
        run("prepare", verify=1, work="other")


def test_the_real_command_starts_each_step(project):
    variables = ["--vars.corpora", "my corpora", "--vars.verify", "0", "--vars.work", "my work"]
    result = spacy_project(project, "run", "prepare", ".", "--vars.treebank", "sinica", *variables)
    assert result.returncode == 0, result.stdout + result.stderr
    assert re.findall(r"Kept (\d+) sentences", result.stderr) == ["16", "2", "2"]
    assert "$ spacy-headedness prepare 'my work/splits/sinica/dev.mrg' --output" in result.stderr


def test_documented_names_stay():
    commands = {command["name"] for command in PROJECT["commands"]}
    assert set(DOCUMENTED_RUNS.split()) <= commands | set(PROJECT["workflows"])
    assert set(DOCUMENTED_VARIABLES.split()) <= set(PROJECT["vars"])
    assert {step for steps in PROJECT["workflows"].values() for step in steps} <= commands


def test_variables_configs_and_workflows_are_all_accounted_for():
    text, manual = (
        (ROOT / name).read_text("utf-8") for name in ("project.yml", "docs/guide/paper.md")
    )
    assert set(re.findall(r"\$\{vars\.(\w+)\}", text)) == set(PROJECT["vars"])
    assert not [x for x in re.findall(r'[ "](configs/\w+\.cfg)', text) if not (ROOT / x).exists()]
    assert not [x for x in PROJECT["workflows"] if not re.search(f"`{x}`|run {x}\\b", manual)]


def test_single_files_are_pinned_and_none_is_held_out():
    files = [asset for asset in PROJECT["assets"] if "url" in asset]
    assert all(re.fullmatch("[0-9a-f]{32}", asset["checksum"]) for asset in files)
    assert not [x for x in files if re.search("wsj_|ewt-ud-test|MCTB_en|GENTLE", x["url"])]
    clones = [asset["git"]["repo"] for asset in PROJECT["assets"] if "git" in asset]
    assert not [repo for repo in clones if re.search("EWT|multi-domain|cunning", repo)]


def test_one_treebank_alone(run, project):
    run("treebank", treebank="sinica", work="alone")
    config = spacy.util.load_config(project / "alone/models/sinica/labels/model-best/config.cfg")
    assert (config["nlp"]["lang"], config["training"]["max_steps"]) == ("zh", 3)
    assert [path.name for path in project.glob("alone/results/*.md")] == ["heads-sinica.md"]


def test_a_model_is_kept_until_its_data_or_settings_change(tmp_path):
    project = copy_project(tmp_path)
    config = project / "quick.cfg"
    config.write_text((ROOT / "configs/labels.cfg").read_text().replace("= 1200", "= 2"))

    def train(steps):
        run_workflow(project, "bert-sinica", bert_cpu="quick.cfg", steps=steps)
        return (project / "work/models/sinica/bert/model-best/meta.json").stat().st_mtime_ns

    def title():
        run_workflow(project, "heads", treebank="sinica", steps=0)
        return titles(project, "heads-sinica")[0]

    run_workflow(project, "prepare", treebank="sinica")
    first = train(steps=3)
    assert train(steps=3) == first
    assert title() == "Experiment 1: Sinica, 2 test sentences (a trial of 3 steps)"
    second = train(steps=0)
    assert title() == "Experiment 1: Sinica, 2 test sentences"
    shutil.copy(
        project / "work/corpus/sinica/dev.spacy", project / "work/corpus/sinica/train.spacy"
    )
    assert first != second != train(steps=0)


def test_the_licensed_workflows(run, project, tiny):
    write_licensed_corpora(project / "assets/licensed")
    for workflow in ("ptb", "ptb-bert", "ctb", "ctb-bert", "transfer-licensed", "parsing-licensed"):
        run(workflow, **tiny)
    for name, rules, paper in [("ptb", 13 / 15, 0.6789), ("ctb", 1, 0.9242)]:
        heads = tables(project, f"heads-{name}")[0]
        assert (heads[0]["branching"], heads[0]["paper, full treebank"]) == (rules, paper)
        assert heads[-1]["finder"] == "BERT"
    papers = [row["paper"] for row in tables(project, "transfer-paper")[0] if "paper" in row]
    assert papers == [0.6941, 0.5495, 0.6470]
    assert tables(project, "parsing-ctb")[0][1]["paper"] == 0.942
    assert len((project / "work/parsing/ctb/rules/train.mrg").read_text().splitlines()) == 4


def test_parsing(run, project, tiny, cli):
    run("parsing", **tiny)
    folder = project / "work/parsing/gum"
    assert "(@S " in (folder / "learned/train.mrg").read_text()
    for row in tables(project, "parsing-gum")[0]:
        parsed = folder / f"{row['heads']}-0/test.mrg"
        scores = cli("score-brackets", project / "work/splits/gum/test.mrg", parsed, "--json")
        assert row["F1"] == row["seed 0"] == json.loads(scores.out)["bracket_f"]


def test_the_bundled_models(run, project):
    run("models", bundle="bundle")
    assert sorted(x.name for x in project.glob("bundle/*")) == ["en_clear.md", "en_clear.msgpack"]
    assert "CC BY 3.0" in (project / "bundle/en_clear.md").read_text()
    genres = tables(project, "genres")[0]
    found = [(row["genre"], row["sentences"], row["collins"]) for row in genres]
    assert sorted(found) == [("news", 10, 13 / 15), ("vlog", 10, 13 / 15)]


def test_a_trial_leaves_the_package_alone(run, project, monkeypatch):
    monkeypatch.setattr(workspace, "_PACKAGE", project.resolve() / "spacy_headedness")
    run("en-clear")
    assert (project / "work/bundle/en_clear.msgpack").exists()
    assert not (project / "spacy_headedness").exists()


def test_arcs(run, project, tiny, evaluate):
    run("arcs-bert", **tiny)
    recipes = ["arcs_selection", "arcs_margin", "arcs_plain", "arcs_bert"]
    finders = ["en_ud", *(project / f"work/models/gum/{x}/model-best" for x in recipes)]
    expected = [(scores["dep_uas"], scores["dep_las"]) for scores in map(evaluate, finders)]
    assert [(row["UAS"], row["LAS"]) for row in tables(project, "arcs")[0]] == expected


def test_the_probe(run, project, tiny, evaluate):
    run("probe", **tiny)
    probes, heads = tables(project, "probe")
    assert column(probes, "test set") == ["GUM", "Sequoia, UD", "Sequoia, SUD"]
    assert column(heads, "rules") == [13 / 15, 6 / 7, 1, 1]
    for title, recipe in [("depth probe", "probe"), ("GUM labels, mapped", "labels")]:
        scores = evaluate(project / f"work/models/gum/{recipe}/model-best")
        assert heads[0][title] == scores["heads_acc"]


def test_the_classifier_on_sinica(run, project, tiny, evaluate):
    run("bert", **tiny)
    model = project / "work/models/sinica/bert/model-best"
    row = tables(project, "heads-sinica")[0][-1]
    assert (row["finder"], row["branching"]) == ("BERT", evaluate(model, "sinica")["heads_acc"])
    assert "spacy-transformers" in srsly.read_json(model / "meta.json")["requirements"]
