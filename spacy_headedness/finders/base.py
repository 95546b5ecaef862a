"""What a finder is, and how any finder is applied to trees as they come."""

from abc import ABC, abstractmethod
from collections.abc import Container

import numpy as np

from ..errors import HeadednessError
from ..trees.arcs import Arcs
from ..trees.arrays import Floats, sums_before
from ..trees.bare import make_bare_with_nodes, restore_heads
from ..trees.binarization import chain_sizes, expand_unary
from ..trees.forest import Forest


class Finder(ABC):
    """Works on bare trees: categories for labels, no empty elements, no `@` nodes."""

    @abstractmethod
    def probabilities(self, bare: Forest) -> Floats:
        """For each row of `bare.shape.branching`, the belief that this child is the head."""

    @property
    def known_labels(self) -> Container[str] | None:
        """The labels and tags that the finder can tell apart; None if it reads none."""
        return None

    @property
    def can_convert(self) -> bool:
        """Whether the finder has learned governors and relations too."""
        return False

    def convert(self, bare: Forest) -> Arcs:
        """Give headed trees one dependency tree each."""
        raise HeadednessError(
            "This finder has learned no relations. Use --method percolate, "
            "or a finder such as en_ud."
        )


def find_bare_heads(bare: Forest, finder: Finder, *, keep_marks: bool = False) -> Forest:
    branching = bare.shape.branching
    belief = finder.probabilities(bare) if len(branching) else np.zeros(0, np.float32)
    probability = np.ones(len(bare.shape), np.float32)
    probability[bare.shape.roots] = np.nan
    probability[branching.children] = belief
    if keep_marks:
        belief = belief + 2 * bare.is_head[branching.children]
    return bare.with_heads(bare.shape.pick_heads(belief), probability)


def find_heads(forest: Forest, finder: Finder, *, keep_marks: bool = False) -> Forest:
    """Head every phrase. With `keep_marks`, heads that are already marked stay."""
    if (expanded := expand_unary(forest)) is not forest:
        found, tops = (
            find_heads(expanded, finder, keep_marks=keep_marks),
            sums_before(chain_sizes(forest))[:-1],
        )
        return forest.with_heads(found.is_head[tops], found.probability[tops])
    given = forest if keep_marks else forest.without_heads()
    bare, kept = make_bare_with_nodes(given)
    return restore_heads(given, find_bare_heads(bare, finder, keep_marks=keep_marks), kept)
