"""What the benchmarks share."""

import statistics
import sys
import time
import warnings

from spacy_headedness.treebanks.reading import read_forest
from spacy_headedness.trees.brackets import write_brackets

COMMAND = [sys.executable, "-m", "spacy_headedness"]


def distinct_trees(paths):
    """One line of brackets for each distinct tree."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return list(dict.fromkeys(write_brackets(read_forest(paths), heads=False)))


def median_seconds(tasks, rounds=5, clock=time.process_time):
    """Take turns, so that a machine's drift reaches all tasks alike."""
    seconds = {name: [] for name in tasks}
    for _ in range(rounds):
        for name, task in tasks.items():
            start = clock()
            task()
            seconds[name].append(clock() - start)
    return {name: statistics.median(found) for name, found in seconds.items()}
