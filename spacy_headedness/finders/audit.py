"""Notice when trees have labels that a finder or its label map does not know."""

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
        messages.append(
            f"Most labels are unknown to the finder: {_some([x for x, _ in unknown.most_common()])}"
            ". Its heads will be poor. Choose a finder for this treebank (--finder), map the "
            "labels (--label-map, such as ftb-to-ptb), or train a finder on these trees."
        )
    return messages


def _some(labels: list[str], most: int = 12) -> str:
    return ", ".join(labels[:most]) + (f" and {len(labels) - most} more" if labels[most:] else "")
