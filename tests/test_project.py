"""The workflows of project.yml, end to end on miniature treebanks."""

import json
import os
import re
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
import spacy
import srsly
from weasel.cli import run as weasel_run

from scripts.__main__ import app
from spacy_headedness import HeadednessError

from .conftest import ROOT
from .miniature import write_licensed_corpora, write_open_corpora

PROJECT = srsly.read_yaml(ROOT / "project.yml")


def copy_project(folder):
    shutil.copy(ROOT / "project.yml", folder)
    for name in ("configs", "scripts"):
        shutil.copytree(ROOT / name, folder / name)
    write_open_corpora(folder / "my corpora")
    return folder


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return copy_project(tmp_path_factory.mktemp("project"))


@pytest.fixture
def run(project, monkeypatch):
    """Run a workflow through Weasel, but its commands in this process, to save their start-up."""

    def run_command(command, capture):
        app(command[3:], standalone_mode=False)

    monkeypatch.setattr(weasel_run, "run_command", run_command)

    def workflow(name, **variables):
        variables = {"corpora": "my corpora", "verify": 0, "steps": 3, "seeds": 1} | variables
        weasel_run.project_run(
            project, name, overrides={f"vars.{k}": v for k, v in variables.items()}
        )

    return workflow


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


def tables(project, name):
    assert (project / f"work/results/{name}.md").read_text().startswith("## ")
    return list(json.loads((project / f"work/results/{name}.json").read_text()).values())


def spacy_project(folder, *arguments, **settings):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        [sys.executable, "-m", "spacy", "project", *arguments],
        cwd=folder,
        capture_output=True,
        text=True,
        env=os.environ | {"PATH": path} | settings,
    )


def test_all(project):
    variables = ["--vars.corpora", "my corpora", "--vars.verify", "0", "--vars.steps", "3"]
    result = spacy_project(project, "run", "all", ".", *variables)
    assert result.returncode == 0, result.stdout + result.stderr
    heads, _, conversion = tables(project, "heads-gum")
    assert [row["branching"] for row in heads[:2]] == [13 / 15, 1]
    assert [row.get("reconstruction F1") for row in conversion] == [1, 1, 1, 1, None, None]
    rules = [row for row in tables(project, "transfer")[0] if row["source"] == "collins rules"]
    assert [row["PP"] for row in rules] == [0, 1]
    assert len(tables(project, "adaptation")[0]) == 6
    assert len(list(project.glob("work/packages/*/dist/*.whl"))) == 2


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
        run("prepare-ptb", ptb="nowhere")
    with pytest.raises(HeadednessError, match="spacy project assets"):
        run("prepare", corpora="nowhere", work="other")
    with pytest.raises(HeadednessError, match="wrong checksum"):
        run("prepare", verify=1, work="other")


def test_one_treebank_alone(run, project):
    run("treebank", treebank="sinica", work="alone")
    assert [path.name for path in project.glob("alone/results/*.md")] == ["heads-sinica.md"]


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


def test_the_slow_workflows(run, project, tiny):
    for workflow in (
        "parsing",
        "models",
        "arcs-bert",
        "probe",
        "bert",
        "transfer",
        "build-pipeline",
    ):
        run(workflow, **tiny, bundle="bundle")
    assert "(@S " in (project / "work/parsing/gum/learned/train.mrg").read_text()
    assert "CC BY 3.0" in (project / "bundle/en_clear.md").read_text()
    sizes = [
        len(tables(project, x)[0]) for x in ("parsing-gum", "genres", "arcs", "probe", "pipeline")
    ]
    assert sizes == [2, 2, 5, 3, 1]


def test_anchors_on_entity_mentions(run, project, tiny, monkeypatch):
    from scripts import anchors

    for command in ("prepare", "build-pipeline"):
        run(command, **tiny)
    monkeypatch.setattr(anchors, "load_peer", lambda: spacy.blank("en"))
    run("anchors")
    found = {row["anchor"]: row["all 2 mentions"] for row in tables(project, "anchors")[0]}
    assert (found["en_ud"], found["Span.root, en_core_web_sm"]) == (1, 0)
