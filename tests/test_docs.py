"""Run the examples of the manual: `pycon` blocks as doctests, and `console` blocks in a shell."""

import doctest
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from .conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    for example in (ROOT / "assets").glob("example.*"):
        (tmp_path / "assets").mkdir(exist_ok=True)
        shutil.copy(example, tmp_path / "assets")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    return tmp_path


@pytest.mark.parametrize("page", [x for x in PAGES if blocks(x, "pycon")], ids=name_of)
def test_python_examples(page, checkout):
    test = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page.name, "", 0
    )
    result = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    assert result.attempted
    assert not result.failed


@pytest.mark.parametrize("page", [x for x in PAGES if blocks(x, "console")], ids=name_of)
def test_shell_examples(page, checkout):
    for step in re.split(r"(?m)^\$ ", "".join(blocks(page, "console")))[1:]:
        command, _, shown = step.replace("\\\n", "").partition("\n")
        run = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command], capture_output=True, text=True
        )
        assert run.returncode == 0, f"{command}\n{run.stderr}"
        # The last digits of a model's figure change whenever it is trained.
        expected = re.escape(shown).replace("0\\.9…", r"0\.9\d*")
        assert re.match(expected, run.stderr + run.stdout), command


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=name_of)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose):
        target = page.parent / file if file else page
        assert target.exists()
        if heading:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert heading in [re.sub(r"[^\w -]", "", x).replace(" ", "-") for x in titles]


@pytest.mark.parametrize("script", sorted((ROOT / "benchmarks").glob("*.py")), ids=lambda x: x.name)
def test_the_benchmarks_behind_the_figures_still_load(script, monkeypatch):
    monkeypatch.syspath_prepend(script.parent)
    names = runpy.run_path(str(script))
    assert "main" in names or script.stem == "common"
