"""The rule that gives any run of words one anchor."""

import numpy as np

from .arcs import ROOT, Arcs, arc_depths, percolate, subtree_sizes
from .arrays import Groups, Ints, ranges
from .forest import Forest
from .labels import is_invisible, is_punctuation

_VISIBILITY, _DEPTH, _SIZE = range(3)


def anchor_claims(headed: Forest, arcs: Arcs | None) -> Ints:
    """What the rule needs to know of each word of bare, headed trees: one row a word.

    No row depends on its place in the batch, so sentences can be cut out and joined.
    """
    governor = percolate(headed)
    if arcs is not None:
        # Learned arcs refine percolation only while they keep every phrase's head on top.
        phrase = headed.shape.parent[headed.projections]
        is_sibling = (phrase[arcs.governor] == phrase) & (arcs.governor != ROOT)
        sentence = headed.shape.sentences.group
        strays = sentence[~is_sibling & (arcs.governor != governor)]
        governor = np.where(np.isin(sentence, strays), governor, arcs.governor)
    visibility = [0 if is_invisible(x) else 1 if is_punctuation(x) else 2 for x in headed.words]
    by_word = np.array(visibility, np.intp)[headed.word[headed.shape.leaves]]
    return np.stack([by_word, arc_depths(governor), subtree_sizes(governor)], axis=1)


def pick_anchors(claims: Ints, starts: Ints, ends: Ints) -> Ints:
    """The anchor of each half-open run of words. No run may be empty."""
    words = ranges(starts, ends - starts)
    spans = Groups(ends - starts)
    return words[spans.argmax(_strength(claims[words], spans.position))] if len(spans) else words


def pick_anchor(claims: Ints, start: int, end: int) -> int:
    """As `pick_anchors` for one run, at a fraction of its fixed cost."""
    if end - start == 1:
        return start
    return start + int(_strength(claims[start:end], np.arange(end - start)).argmax())


def _strength(claims: Ints, position: Ints) -> Ints:
    rank = (claims[:, _VISIBILITY] << 32) - (claims[:, _DEPTH] << 16) + claims[:, _SIZE]
    return (rank << 24) + position
