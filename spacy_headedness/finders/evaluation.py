"""Run a finder on gold trees, and score it."""

from typing import Any

import numpy as np

from ..gold.gold import Gold
from ..scoring.accuracy import AttachmentScores, HeadScores, compare_heads
from ..trees.arcs import Arcs, percolate
from ..trees.arrays import Ints
from .finder import Analysis, Finder


class Evaluation:
    """Sums over batches. The finder never sees the gold heads."""

    def __init__(self, finder: Finder):
        self.finder = finder
        self.heads = HeadScores()
        self.percolated = AttachmentScores()
        self.learned = AttachmentScores()

    def add(self, gold: Gold) -> Ints:
        """Return a row for each sentence: its right heads, and its phrases that count."""
        analysis = Analysis(gold.trees, self.finder)
        found = analysis.bare
        self.heads.add(gold.bare, found, gold.weights)
        if gold.arcs is not None:
            self.percolated.add(found, gold.arcs, Arcs(percolate(found), gold.arcs.relation))
            if analysis.arcs is not None:
                self.learned.add(found, gold.arcs, analysis.arcs)
        phrases, agrees = compare_heads(gold.bare, found)
        trees = found.shape.tree[phrases]
        return np.stack([np.bincount(x, minlength=len(found)) for x in (trees[agrees], trees)], 1)

    def summary(self) -> dict[str, Any]:
        percolated = self.percolated.summary()
        scores = self.heads.summary() | self.learned.summary()
        scores |= {
            f"percolated_{name}": percolated[f"dep_{name}"] for name in ("uas", "uas_no_punct")
        }
        return {name: score for name, score in scores.items() if score is not None}


def evaluate_finder(finder: Finder, gold: Gold) -> dict[str, Any]:
    evaluation = Evaluation(finder)
    evaluation.add(gold)
    return evaluation.summary()
