"""Trees with their right heads and arcs, and how heads follow from arcs (the paper's 3.3)."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np

from ..trees.arcs import ROOT, Arcs
from ..trees.arrays import Bools, Floats, Ints, sums_before
from ..trees.bare import make_bare, make_bare_with_nodes
from ..trees.binarization import expand_unary
from ..trees.forest import Forest


@dataclass(frozen=True, eq=False)
class Gold:
    """Trees with their right heads. A masked phrase has none."""

    trees: Forest
    arcs: Arcs | None = None
    weights: Floats | None = None
    """How many sentences each tree stands for, where that is not one."""

    @cached_property
    def bare(self) -> Forest:
        return make_bare(expand_unary(self.trees))

    def select(self, keep: Bools) -> "Gold":
        weights = None if self.weights is None else self.weights[keep]
        if self.arcs is None:
            return Gold(self.trees.select(keep), None, weights)
        tokens = np.repeat(keep, self.bare.shape.sentences.sizes)
        governor = self.arcs.governor[tokens]
        governor = np.where(governor == ROOT, ROOT, sums_before(tokens)[governor])
        return Gold(self.trees.select(keep), Arcs(governor, self.arcs.relation[tokens]), weights)

    @classmethod
    def join(cls, parts: Sequence["Gold"]) -> "Gold":
        trees = Forest.join([part.trees for part in parts])
        arcs = [part.arcs for part in parts if part.arcs is not None]
        if not parts or len(arcs) < len(parts):
            return cls(trees)
        offsets = sums_before(np.array([len(part.governor) for part in arcs]))[:-1]
        governors = [
            np.where(part.governor == ROOT, ROOT, part.governor + offset)
            for part, offset in zip(arcs, offsets, strict=True)
        ]
        relations = np.concatenate([part.relation for part in arcs])
        return cls(trees, Arcs(np.concatenate(governors), relations))


class Ambiguous(str, Enum):
    """What to do with a phrase that has several tokens governed from outside."""

    MASK = "mask"
    DROP = "drop"


def induce(trees: Forest, arcs: Arcs) -> tuple[Gold, Bools]:
    """Head each phrase by the child that holds its one token governed from outside.

    Also returns which trees meet that condition in every phrase.
    """
    bare, kept = make_bare_with_nodes(trees)
    is_head, exits = _count_exits(bare, arcs)
    branching = bare.shape.branching
    is_head[branching.select(exits[branching.parents] != 1).children] = False
    marked = np.zeros(len(trees.shape), bool)
    marked[kept] = is_head
    # The path from a head up to its phrase may lead through `@` nodes.
    rising = np.flatnonzero(marked)
    while len(rising):
        above = trees.shape.parent[rising]
        rising = above[trees.is_intermediate[above] & (trees.shape.depth[above] > 0)]
        marked[rising] = True
    is_clear = np.bincount(bare.shape.tree, exits != 1, len(bare)) == 0
    return Gold(trees.with_heads(marked), arcs), is_clear


def _count_exits(bare: Forest, arcs: Arcs) -> tuple[Bools, Ints]:
    """Count the tokens governed from outside each node, and mark the children that hold one."""
    shape = bare.shape
    holds_exit, exits = np.zeros(len(shape), bool), np.zeros(len(shape), np.intp)
    # Every token climbs until it reaches a phrase that also holds its governor.
    governor, nodes = arcs.governor, shape.leaves
    while len(nodes):
        np.add.at(exits, nodes, 1)
        above = shape.parent[nodes]
        is_outside = (governor < shape.token_start[above]) | (governor >= shape.token_end[above])
        climbs = is_outside & (above >= 0)
        holds_exit[nodes[climbs]] = True
        governor, nodes = governor[climbs], above[climbs]
    return holds_exit, exits
