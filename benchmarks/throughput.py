"""Whole commands and the Python interface, against NLTK's reader alone.

Usage: python benchmarks/throughput.py TREES...
One core, distinct trees, and start-up left out.
"""

import sys
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import nltk
from common import cpu_seconds, distinct_trees, each, median_ratios
from threadpoolctl import threadpool_limits

from spacy_headedness import load_finder, read_trees
from spacy_headedness.cli.transforming import Method, binarize, convert, heads

COMMANDS = {
    "heads, en_ud": heads,
    "heads, collins": partial(heads, finder="collins"),
    "convert, learned": convert,
    "convert, percolate": partial(convert, method=Method.PERCOLATE),
    "binarize, en_ud": binarize,
}


def head_words_in_python(finder, source):
    for tree in finder.pipe(read_trees(source)):
        tree.head_leaf.word  # noqa: B018


def main(paths):
    lines = distinct_trees(paths)
    yardstick = each(nltk.Tree.fromstring, lines)
    with TemporaryDirectory() as folder:
        source, output = Path(folder, "trees.mrg"), Path(folder, "output")
        source.write_text("\n".join(lines), "utf-8")
        tasks = {
            name: partial(command, [str(source)], output=output)
            for name, command in COMMANDS.items()
        }
        tasks["finder.pipe, en_ud"] = partial(head_words_in_python, load_finder("en_ud"), source)
        loading_once = patch("spacy_headedness.cli.finder_choice.load_finder", cache(load_finder))
        with threadpool_limits(1), loading_once:
            ratios = median_ratios(tasks, yardstick)
    rate = len(lines) / cpu_seconds(yardstick)
    print(f"{len(lines):,} distinct trees, of which NLTK reads {rate:,.0f} a second")
    for name, ratio in ratios.items():
        print(f"{name:20} {ratio:6.2f} x NLTK")


if __name__ == "__main__":
    main(sys.argv[1:])
