"""The structure of many trees at once, derived from node depths."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from .arrays import Bools, Floats, Groups, Ints, follow, order_by_level, sizes_from, sums_before


class Families(Groups):
    """Phrases with their children: one group a phrase, one row a child."""

    def __init__(self, parents: Ints, children: Ints, sizes: Ints):
        super().__init__(sizes)
        self.parents = parents
        self.children = children

    def select(self, keep: Bools) -> "Families":
        rows = keep.repeat(self.sizes)
        return Families(self.parents[keep], self.children[rows], self.sizes[keep])

    def blocks(self, rows: int) -> Iterator["Families"]:
        """Cut into runs of whole phrases with about this many children."""
        if 0 < len(self.children) <= rows:
            yield self
            return
        cuts = np.flatnonzero(np.diff(self.starts // rows)) + 1
        parts = (np.split(self.parents, cuts), np.split(self.children, self.starts[cuts]))
        yield from map(Families, *parts, np.split(self.sizes, cuts)) if len(self) else ()


class Shape:
    """Nodes are numbered in preorder, tree after tree, so their depths say everything.

    A leaf is a tag with its word. Leaves are also counted on their own, as tokens.
    """

    def __init__(self, depth: Ints):
        self.depth = depth

    def __len__(self) -> int:
        return len(self.depth)

    @cached_property
    def roots(self) -> Ints:
        return np.flatnonzero(self.depth == 0)

    @cached_property
    def tree(self) -> Ints:
        """The tree that each node belongs to."""
        return np.arange(len(self.roots)).repeat(sizes_from(self.roots, len(self)))

    @cached_property
    def is_leaf(self) -> Bools:
        is_leaf = np.ones(len(self), bool)
        is_leaf[:-1] = self.depth[1:] <= self.depth[:-1]
        return is_leaf

    @cached_property
    def leaves(self) -> Ints:
        return np.flatnonzero(self.is_leaf)

    @cached_property
    def families(self) -> Families:
        """Every phrase with its children, the shallowest phrases first."""
        # Sorted by depth, siblings stand side by side. A first child follows its parent.
        children = order_by_level(self.depth)[len(self.roots) :]
        starts = np.flatnonzero(~self.is_leaf[children - 1])
        return Families(children[starts] - 1, children, sizes_from(starts, len(children)))

    @cached_property
    def branching(self) -> Families:
        """The phrases that have a head to choose."""
        return self.families.select(self.families.sizes > 1)

    @cached_property
    def parent(self) -> Ints:
        """Each node's parent, and -1 for a root."""
        parent = np.full(len(self), -1)
        parent[self.families.children] = self.families.parents.repeat(self.families.sizes)
        return parent

    @cached_property
    def last_child(self) -> Ints:
        """Each phrase's last child. A leaf points at itself."""
        families = self.families
        last = np.arange(len(self))
        last[families.parents] = families.children[families.starts + families.sizes - 1]
        return last

    @cached_property
    def end(self) -> Ints:
        """The first node after each node's subtree."""
        return follow(self.last_child) + 1

    @cached_property
    def token_start(self) -> Ints:
        """The first token under each node, with the number of tokens appended."""
        return sums_before(self.is_leaf)

    @cached_property
    def token_end(self) -> Ints:
        return self.token_start[self.end]

    @cached_property
    def sentences(self) -> Groups:
        """The tokens, grouped by tree."""
        return Groups(sizes_from(self.token_start[self.roots], len(self.leaves)))

    def pick_heads(self, scores: Floats) -> Bools:
        """Mark each only child, and the best-scoring row of each phrase in `branching`."""
        is_head = self.depth > 0
        is_head[self.branching.children] = False
        is_head[self.branching.children[self.branching.argmax(scores)]] = True
        return is_head

    def children(self, node: int) -> list[int]:
        found, child, end = [], node + 1, self.end[node]
        while child < end:
            found.append(child)
            child = int(self.end[child])
        return found
