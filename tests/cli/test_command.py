"""What shows only in a process of its own, and the limits."""

import os
import re
import signal
import subprocess
import sys
import time
from functools import partial

import pytest
import typer

from spacy_headedness import HeadednessError
from spacy_headedness.cli.options import app
from spacy_headedness.cli.streaming import Job, run_job
from spacy_headedness.formats.reading import DETECT

from ..conftest import ROOT
from ..samples import CAT, ENGLISH, FRENCH, OWLS, rows, unmarked

COMMAND = [sys.executable, "-m", "spacy_headedness"]
RULES = [*COMMAND, "heads", "--finder", "collins"]
EXTREMES = {
    "deep": "(S (NN a) " * 2000 + "(NN b)" + ")" * 2000,
    "unary": "(S " * 2000 + "(NN b)" + ")" * 2000,
    "wide": "(S " + ("(NP " + "(NN a) (, ,) " * 500 + ") ") * 5 + ")",
}


def test_help_imports_no_slow_library():
    run = subprocess.run(
        [*COMMAND[:1], "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True
    )
    assert b"debinarize" in run.stdout
    imported = {line.rpartition(b"|")[2].strip() for line in run.stderr.splitlines()}
    assert b"typer" in imported
    assert not imported & {b"spacy", b"thinc", b"onnxruntime", b"torch"}


def test_the_manual_names_every_command_and_flag():
    named = set(re.findall(r"[\w-]+", (ROOT / "docs/reference/commands.md").read_text("utf-8")))
    commands = typer.main.get_command(app).commands
    flags = [x.opts + x.secondary_opts for command in commands.values() for x in command.params]
    missing = [x for x in flags if x[0].startswith("-") and named.isdisjoint(x)]
    assert (missing, set(commands) - named) == ([], set())


def test_standard_input_under_a_locale_that_is_not_utf8():
    settings = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONIOENCODING": "gbk"}
    run = subprocess.run(
        [*RULES, "-"], input="(NP (PU •))".encode(), capture_output=True, env=os.environ | settings
    )
    assert (run.returncode, run.stdout.decode()) == (0, "(NP (PU=H •))\n")


def test_a_closed_pipe_exits_quietly(save):
    path = save(f"{CAT}\n" * 20_000)
    with subprocess.Popen(
        [*RULES, path], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_the_output_as_it_was(save, tmp_path, number):
    output = save("precious", "out.txt")
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A test runner in the background ignores SIGINT, and its children would inherit that.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([*RULES, "-", "-o", output], preexec_fn=listen, **pipes) as process:
        while not list(tmp_path.glob(".partial-*/draft")) and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(number)
        assert process.wait() != 0
        assert b"Traceback" not in process.stderr.read()
    assert (output.read_text(), list(tmp_path.iterdir())) == ("precious", [output])


@pytest.mark.parametrize("command", ["heads", "binarize", "convert"])
def test_workers_keep_the_order(cli, save, command):
    path = save("".join(CAT.replace("cat", f"cat{i}") + "\n" for i in range(7000)) + "(())")
    shared, alone = (cli(command, path, "--skip-bad", "--n-process", n) for n in (2, 1))
    assert shared.out == alone.out
    assert f"Skipped {path}:7001: " in shared.err


def _die(batch):
    os._exit(1)


def test_a_dead_worker_fails_the_run(save, tmp_path):
    with pytest.raises(HeadednessError, match="worker process died"):
        run_job(Job(_die), [save(CAT)], DETECT, tmp_path / "out", False, 2)
    assert not (tmp_path / "out").exists()


def test_marks_stay_unless_a_finder_is_named(cli, save):
    path = save("(S (NP=H (DT=H a) (NN b)) (VP (MD will) (VP (VB go))))")
    assert cli("heads", path).out == "(S (NP=H (DT=H a) (NN b)) (VP (MD will) (VP=H (VB=H go))))\n"
    assert "(DT a) (NN=H b)) (VP=H" in cli("heads", path, "--finder", "en_ud").out


@pytest.mark.parametrize("finder", ["en_ud", "collins"])
def test_unknown_labels_warn_and_name_the_remedy(cli, save, finder):
    french = save(unmarked(FRENCH))
    assert "--label-map" in cli("heads", french, "--finder", finder).err
    assert "--label-map" in cli("show", french, "--finder", finder, "--limit", 1).err
    assert cli("heads", french, "--finder", finder, "--label-map", "ftb-to-ptb").err == ""
    assert cli("heads", save(unmarked(ENGLISH)), "--finder", finder).err == ""


def test_an_empty_file_gives_no_output(cli, save):
    path = save("\n")
    assert cli("convert", path) == (0, "", f"Warning: {path} is empty.\n")


@pytest.mark.parametrize("shape", EXTREMES)
def test_extreme_trees_work_in_every_command(cli, save, tmp_path, shape):
    path = save(EXTREMES[shape])
    tree = cli("debinarize", path).out
    words = tree.count("(NN") + tree.count("(,")
    assert cli("heads", path).out.replace("=H", "") == tree
    binary = save(cli("binarize", path, "--collapse-unary").out, "binary")
    assert cli("debinarize", binary).out == tree
    learned = save(cli("convert", path).out, "learned")
    assert len(rows(learned.read_text())) == words
    assert (
        cli("reconstruct", save(cli("convert", path, "--method", "percolate").out, "p")).out == tree
    )
    assert "100.00" in cli("evaluate", path, "--deps", learned).out
    assert '"bracket_f": 1.0' in cli("score-brackets", path, path, "--json").out
    report = cli("compare", path, "--against", "collins").out
    assert report.startswith("(none)" if shape in ("unary", "deep") else "| category")
    cli("prepare", path, "--deps", learned, "-o", tmp_path / "data.spacy")
    for name in ("a.txt", "a.svg", "a.html"):
        cli("show", path, "-o", tmp_path / name)
        assert (tmp_path / name).read_text().count("NN") >= tree.count("(NN")


def test_a_tree_past_the_limit_is_refused(cli, save):
    path = save("(S " + "(NN a)" * 30_001 + f")\n{OWLS}")
    assert "limit of 30,000 nodes" in cli("debinarize", path, fails=True).err
    assert cli("debinarize", path, "--skip-bad").out == f"\n{OWLS}\n"
