"""Notice when trees have labels or head marks that are foreign to a finder."""

from collections import Counter

import numpy as np

from ..trees.forest import Forest
from ..trees.labels import EMPTY_TAG, WRAPPER, category
from .base import Finder
from .label_maps import MappedFinder

LabelCounts = Counter[tuple[str, bool]]
"""How often each category occurs, and whether as a tag."""


def count_labels(forest: Forest) -> LabelCounts:
    counts = np.bincount(2 * forest.label + forest.shape.is_leaf)
    found: LabelCounts = Counter()
    for key in np.flatnonzero(counts).tolist():
        if (label := category(forest.labels[key // 2])) not in (WRAPPER, EMPTY_TAG):
            found[label, bool(key % 2)] += int(counts[key])
    return found


def uncovered_labels(finder: Finder, counts: LabelCounts) -> list[str]:
    """The labels that the finder's label map lacks, the most frequent first."""
    if not isinstance(finder, MappedFinder):
        return []
    lacking = (x for (x, tag), _ in counts.most_common() if not finder.label_map.get(x, is_tag=tag))
    return list(dict.fromkeys(lacking))


def label_warnings(finder: Finder, counts: LabelCounts) -> list[str]:
    messages = []
    if uncovered := uncovered_labels(finder, counts):
        messages.append(f"The label map does not cover {_some(uncovered)}. Add lines for them.")
    known = finder.known_labels
    unknown: Counter[str] = Counter()
    seen = set()
    for (label, is_tag), count in counts.items():
        if isinstance(finder, MappedFinder):
            label = finder.label_map.get(label, is_tag=is_tag) or label
        seen.add(label)
        if known is not None and label not in known:
            unknown[label] += count
    if 2 * len(unknown) > len(seen) or 2 * unknown.total() > counts.total():
        remedy = (
            "Check that the label map leads to this finder's labels, or leave it out."
            if isinstance(finder, MappedFinder)
            else "Choose a finder for this treebank, give a label map such as ftb-to-ptb "
            "(--label-map, or label_map in the pipe), or train a finder on these trees."
        )
        messages.append(
            f"Most labels are unknown to the finder: {_some([x for x, _ in unknown.most_common()])}"
            f". Its heads will be poor. {remedy}"
        )
    return messages


def mark_warnings(headed: Forest) -> list[str]:
    """For bare trees whose marks were kept, before the finder's converter gets them.

    Gold marks and hand corrections go against a finder in a few phrases of a hundred,
    and another convention does in a third.
    """
    families = headed.shape.branching
    chosen = headed.probability[headed.head_child[families.parents]]
    disputed = int((chosen < families.max(headed.probability[families.children])).sum())
    if disputed < max(3, 0.15 * len(families)):
        return []
    return [
        "The head marks follow another convention than the finder's, so its relations will be "
        "poor. Let it replace the marks (--finder, or overwrite=True in the pipe), or keep "
        "them with 'convert --method percolate'."
    ]


def _some(labels: list[str], most: int = 12) -> str:
    return ", ".join(labels[:most]) + (f" and {len(labels) - most} more" if labels[most:] else "")
