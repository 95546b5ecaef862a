"""What each relation means.

Nearly all are a `Route`: a first step from a node, and a step that is then repeated.
The sisters to the right, say, are the next sister, her next sister, and so on. So one
definition serves both to test all nodes at once and to list those related to one node.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..trees.arrays import Bools, Ints, follow
from .nodes import Nodes


@dataclass(frozen=True)
class Route:
    first: Ints
    then: Ints | None = None
    """Left out, the route ends after its first step."""
    limit: Ints | None = None
    """For a route that runs forward in preorder, the node before which it ends."""

    def reaches(self, nodes: Nodes, targets: Bools) -> Bools:
        """Mark the nodes whose route passes one of the targets."""
        if self.then is None:
            return targets[self.first]
        found = self.next_target(nodes, targets)[self.first]
        reaches: Bools = found < (nodes.none if self.limit is None else self.limit)
        return reaches

    def next_target(self, nodes: Nodes, targets: Bools) -> Ints:
        """For each node on the route, the first target from there on, itself included."""
        onward = nodes.none if self.then is None else self.then
        return follow(np.where(targets, nodes.itself, onward))


class _Children(Route):
    """The route of `<`. Going up from the targets is quicker than going through all children."""

    def reaches(self, nodes: Nodes, targets: Bools) -> Bools:
        reaches = nodes.where(nodes.parent[np.flatnonzero(targets)])
        reaches[nodes.none] = False
        return reaches


class _Preorder(Route):
    """A route through consecutive nodes, which needs one pass where `follow` needs many."""

    def next_target(self, nodes: Nodes, targets: Bools) -> Ints:
        found = np.append(np.flatnonzero(targets), nodes.none)
        return np.repeat(found, np.diff(found, prepend=-1))


class _Words(_Preorder):
    def next_target(self, nodes: Nodes, targets: Bools) -> Ints:
        return super().next_target(nodes, targets & nodes.where(nodes.words))


@dataclass(frozen=True)
class Hops:
    """The relations `.+(C)` and `,+(C)`. They are no `Route`, since a node has two ways on.

    A hop lands on a node beside this one, or on that node's first child, and so on down.
    """

    beside: Ints
    over: Bools
    order: Ints
    """All nodes, each after those that it may lead to."""

    def hop(self, nodes: Nodes) -> Route:
        return Route(self.beside, nodes.first_child)

    def reaches(self, nodes: Nodes, targets: Bools) -> Bools:
        landing = self.hop(nodes).next_target(nodes, targets | self.over)
        onward, below = landing[self.beside], landing[nodes.first_child]
        passed = self.order[(self.over & ~targets)[self.order]]
        arrives = targets.copy()
        view = arrives.data
        for node, one, other in np.stack([passed, onward[passed], below[passed]], 1).tolist():
            view[node] = view[one] or view[other]
        return arrives[onward]


def _repeated(step: Ints) -> Route:
    return Route(step, step)


def _onward(nodes: Nodes) -> Ints:
    return np.minimum(nodes.itself + 1, nodes.none)


def _all_before(nodes: Nodes) -> Route:
    has_child = nodes.last_child != nodes.none
    return Route(nodes.preceding, np.where(has_child, nodes.last_child, nodes.preceding))


ROUTES: dict[str, Callable[[Nodes], Route]] = {
    "==": lambda n: Route(n.itself),
    ":": lambda n: _Preorder(n.root, _onward(n), n.tree_end),
    "<": lambda n: _Children(n.first_child, n.right_sister),
    ">": lambda n: Route(n.parent),
    "<<": lambda n: _Preorder(n.first_child, _onward(n), n.end),
    ">>": lambda n: _repeated(n.parent),
    "<<<": lambda n: _Words(n.first_child, _onward(n), n.end),
    "<,": lambda n: Route(n.first_child),
    ">,": lambda n: Route(n.inverse(n.first_child)),
    "<<,": lambda n: _repeated(n.first_child),
    ">>,": lambda n: _repeated(n.inverse(n.first_child)),
    "<-": lambda n: Route(n.last_child),
    ">-": lambda n: Route(n.inverse(n.last_child)),
    "<<-": lambda n: _repeated(n.last_child),
    ">>-": lambda n: _repeated(n.inverse(n.last_child)),
    "<:": lambda n: Route(n.only_child),
    ">:": lambda n: Route(n.inverse(n.only_child)),
    "<<:": lambda n: _repeated(n.only_child),
    ">>:": lambda n: _repeated(n.inverse(n.only_child)),
    "<#": lambda n: Route(n.head_child),
    ">#": lambda n: Route(n.inverse(n.head_child)),
    "<<#": lambda n: _repeated(n.head_child),
    ">>#": lambda n: _repeated(n.inverse(n.head_child)),
    "$+": lambda n: Route(n.right_sister),
    "$-": lambda n: Route(n.left_sister),
    "$++": lambda n: _repeated(n.right_sister),
    "$--": lambda n: _repeated(n.left_sister),
    ".": lambda n: Route(n.following, n.first_child),
    ",": lambda n: Route(n.preceding, n.last_child),
    "..": lambda n: _Preorder(n.following, _onward(n), n.tree_end),
    ",,": _all_before,
}
SPELLED_OTHERWISE = {
    "<`": ("<-",),
    ">`": (">-",),
    "<<`": ("<<-",),
    ">>`": (">>-",),
    "$.": ("$+",),
    "$,": ("$-",),
    "$..": ("$++",),
    "$,,": ("$--",),
    "$": ("$--", "$++"),
    "<=": ("==", "<"),
}
"""Each of these holds where one of the listed relations does."""
NUMBERED: dict[str, Callable[[Nodes, int], Route]] = {
    "<": lambda n, number: Route(n.child(number)),
    ">": lambda n, number: Route(n.inverse(n.child(number))),
    "<<<": lambda n, number: Route(n.word(number)),
}
THROUGH: dict[str, Callable[[Nodes, Bools], Route | Hops]] = {
    "<+": lambda n, over: Route(n.first_child, np.where(over, _onward(n), n.end), n.end),
    ">+": lambda n, over: Route(n.parent, np.where(over, n.parent, n.none)),
    ".+": lambda n, over: Hops(n.following, over, n.itself[::-1]),
    # Going down by first children is not the mirror image of `.+`, but it is what Tregex finds.
    ",+": lambda n, over: Hops(n.preceding, over, np.lexsort((-n.itself, n.end))),
}
