"""Tregex's own answers, and the manual's study of GUM. These skip without HEADEDNESS_DATA."""

import os
import subprocess
import sys
from pathlib import Path

from scripts.corpora import OpenCorpora
from spacy_headedness import TreePattern, read_trees

from ..conftest import ROOT
from ..test_docs import blocks


def test_all_matches_on_gum_dev(shared):
    corpora = shared / "corpora"
    names = OpenCorpora(corpora).gum_documents("dev")
    trees = list(read_trees([corpora / f"gum/const/{name}.ptb" for name in names]))
    lines = (shared / "reference/tregex-gum-dev.tsv").read_text("utf-8").splitlines()[1:]
    assert len(lines) == 76
    for text, _, *expected in (line.split("\t") for line in lines):
        matches = [match.tree for match in TreePattern(text).finditer(trees)]
        assert len(matches) == len(expected), text
        for tree, answer in zip(matches, expected, strict=True):
            place = f"{tree.sent_id} {tree.start} {tree.end}"
            assert answer in (f"{place} {tree.label}", f"{place} {tree.word}"), text


def test_the_study_of_datives_gives_the_table_in_the_manual(shared, tmp_path, monkeypatch, capsys):
    page = ROOT / "docs/guide/phrases.md"
    (tmp_path / "assets").symlink_to(shared)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    commands = "".join(x for x in blocks(page, "sh") if "datives" in x)
    subprocess.run(["bash", "-eo", "pipefail", "-c", commands], check=True)
    exec(blocks(page, "python")[0], {})
    assert f"|---|\n{capsys.readouterr().out}\n" in page.read_text("utf-8")
