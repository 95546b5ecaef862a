"""The order of results, and output that is whole or else a failure."""

import itertools
import os
import resource
import signal
import subprocess
import sys
import time
from functools import partial

import pytest

from spacy_headedness.cli.streaming import results_in_order

from ..samples import CAT

DEBINARIZE = [sys.executable, "-m", "spacy_headedness", "debinarize"]


@pytest.mark.parametrize("processes", [1, 2])
@pytest.mark.parametrize("count", [4, 40])
def test_results_come_in_the_order_of_their_chunks(processes, count):
    with results_in_order(str, range(count), processes) as results:
        assert list(results) == [str(number) for number in range(count)]


def test_workers_read_only_a_little_ahead():
    chunks = itertools.count()
    with results_in_order(str, chunks, 2) as results:
        assert next(results) == "0"
    assert next(chunks) < 10


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_output_that_is_cut_short_is_a_failure(save, tmp_path, unbuffered):
    with (tmp_path / "out").open("wb") as output:
        run = subprocess.run(
            [*DEBINARIZE, save(f"{CAT}\n" * 30)],
            stdout=output,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=partial(resource.setrlimit, resource.RLIMIT_FSIZE, (1000, 1000)),
        )
    assert run.returncode == 1
    [message] = run.stderr.decode().splitlines()
    assert message.startswith("Error: File too large")


def test_a_hangup_leaves_nothing_behind(tmp_path):
    listen = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)
    command = [*DEBINARIZE, "-", "-o", tmp_path / "out"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, preexec_fn=listen) as process:
        while not list(tmp_path.glob(".partial-*/draft")) and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGHUP)
        assert process.wait() == 128 + signal.SIGHUP
    assert list(tmp_path.iterdir()) == []
