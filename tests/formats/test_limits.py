"""Extreme input takes little memory or is refused, and what one command writes, the next reads."""

import gzip
import resource
import subprocess
import sys
from functools import partial

import pytest

from ..samples import OWLS

ROW = b"1\ta\t_\tX\tX\t_\t0\troot\t_\t_\n\n"
LARGEST = {
    "flat": "(S " + "(NN abc) " * 29_998 + "(NN b))",
    "unary": "(S " * 29_998 + "(NN b)" + ")" * 29_998,
}


@pytest.mark.parametrize("shape", LARGEST)
def test_the_largest_trees_come_back(cli, save, shape):
    tree = f"{LARGEST[shape]}\n"
    binary = save(cli("binarize", save(tree), "--finder", "collins", "--collapse-unary").out, "b")
    assert cli("debinarize", binary).out == tree
    arcs = save(cli("convert", save(tree), "--finder", "collins").out, "arcs")
    assert cli("reconstruct", arcs).out == tree


@pytest.mark.parametrize(
    ("command", "tree", "limit"),
    [
        ("heads", f"(NN {'a' * (9 << 20)})", "8 MB of words"),
        ("convert", "(S " + "(VP " * 9000 + "(VB a)" + ")" * 9000 + "(NN b)" * 9000 + ")", "32 MB"),
        ("show", f"({'X' * 999} (NN a) " * 2000 + ")" * 2000, "500,000,000 characters"),
    ],
    ids=["words", "relations", "picture"],
)
def test_what_would_grow_too_large_is_refused(cli, save, command, tree, limit):
    assert limit in cli(command, save(tree), "--finder", "collins", fails=True).err


def test_comments_may_hide_the_format_for_long(cli, save):
    comments = "# a remark\n" * 30_000
    assert cli("debinarize", save(comments + OWLS)).out == f"{OWLS}\n"
    assert cli("reconstruct", save(comments.encode() + ROW)).out == "(X a)\n"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
@pytest.mark.parametrize(
    ("command", "before", "repeated", "times", "after"),
    [
        ("debinarize", OWLS.encode() + b"\n# ", b"()", 30_000_000, b"\n" + OWLS.encode()),
        ("reconstruct", ROW + b"# ", b"()", 30_000_000, b"\n" + ROW),
        ("show", b"", b"(S (NN a) ", 7990, b")" * 7990),
    ],
    ids=["comment amid trees", "comment amid rows", "deep picture"],
)
def test_under_a_memory_cap(save, monkeypatch, command, before, repeated, times, after):
    path = save(gzip.compress(before + repeated * times + after, 1))
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # Each thread reserves memory of its own.
    run = subprocess.run(
        [sys.executable, "-m", "spacy_headedness", command, path]
        + ["--finder", "collins"] * (command == "show"),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        preexec_fn=partial(resource.setrlimit, resource.RLIMIT_DATA, (500 << 20, 500 << 20)),
    )
    assert (run.returncode, run.stderr) == (0, b"")
