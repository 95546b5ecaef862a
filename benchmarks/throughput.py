"""Whole verbs, from reading a file to writing one, against NLTK's reader alone.

Usage: python benchmarks/throughput.py TREES...
One core, distinct trees, and start-up left out.
"""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import nltk
from common import distinct_trees, median_seconds

from spacy_headedness.cli import jobs
from spacy_headedness.cli.heading import Heading
from spacy_headedness.cli.options import Method
from spacy_headedness.cli.streaming import run_job
from spacy_headedness.treebanks.reading import DETECT
from spacy_headedness.trees.order import Order


def read_with_nltk(lines):
    for line in lines:
        nltk.Tree.fromstring(line)


def main(paths):
    lines = distinct_trees(paths)
    en_ud, collins = Heading.load("en_ud", None), Heading.load("collins", None)
    verbs = {
        "heads, en_ud": jobs.heads_job(en_ud),
        "heads, collins": jobs.heads_job(collins),
        "convert, learned": jobs.convert_job(en_ud, Method.LEARNED),
        "convert, percolate": jobs.convert_job(en_ud, Method.PERCOLATE),
        "binarize, en_ud": jobs.binarize_job(en_ud, Order.RIGHT_FIRST, None, False),
    }
    with TemporaryDirectory() as folder:
        source, output = Path(folder, "trees.mrg"), Path(folder, "output")
        source.write_text("\n".join(lines), "utf-8")
        tasks = {"NLTK, reading only": partial(read_with_nltk, lines)}
        for name, job in verbs.items():
            tasks[name] = partial(run_job, job, [source], DETECT, output, False, 1)
        seconds = median_seconds(tasks)
    print(f"{len(lines):,} distinct trees")
    for name, taken in seconds.items():
        ratio = seconds["NLTK, reading only"] / taken
        print(f"{name:20} {len(lines) / taken:8,.0f} trees/s {ratio:6.2f} x NLTK")


if __name__ == "__main__":
    main(sys.argv[1:])
