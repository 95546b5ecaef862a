"""Time and peak memory of each command on a corpus and on ten times as much (Linux).

Usage: python benchmarks/scale.py COUNT TREES... [-- COMMAND...]
"""

import itertools
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from common import COMMAND

# Later commands read what earlier ones wrote.
RUNS = {
    "heads": "heads trees -o headed",
    "heads-2": "heads trees -o headed --n-process 2",
    "binarize": "binarize trees -o binary",
    "debinarize": "debinarize binary -o output",
    "convert": "convert trees -o learned",
    "convert-2": "convert trees -o learned --n-process 2",
    "percolate": "convert trees --method percolate -o arcs",
    "reconstruct": "reconstruct arcs -o output",
    "show": "show trees -o output",
    "evaluate": "evaluate trees --deps learned -o output",
    "compare": "compare trees --against collins -o output",
    "brackets": "score-brackets trees trees -o output",
    "prepare": "prepare headed -o shards",
}


def measure(arguments, folder):
    start = time.perf_counter()
    process = subprocess.Popen([*COMMAND, *arguments], cwd=folder, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {' '.join(arguments)}")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(count, *arguments):
    paths = list(itertools.takewhile("--".__ne__, arguments))
    chosen = arguments[len(paths) + 1 :] or RUNS
    # Read in another process, since a child's peak memory starts from its parent's.
    lines = subprocess.check_output([*COMMAND, "debinarize", *paths]).splitlines(keepends=True)
    with TemporaryDirectory() as root:
        folders = {size: Path(root, str(size)) for size in (int(count) // 10, int(count))}
        for size, folder in folders.items():
            folder.mkdir()
            with (folder / "trees").open("wb") as stream:
                stream.writelines(itertools.islice(itertools.cycle(lines), size))
        print(f"{int(count):,} trees, against a tenth of them")
        for name in chosen:
            small, large = (measure(RUNS[name].split(), x) for x in folders.values())
            print(
                f"{name:12} {large[0]:6.1f} s, CPU {large[1]:6.1f} s ({large[1] / small[1]:4.1f} x)"
                f" {large[2]:5.0f} MB (against {small[2]:.0f})",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
