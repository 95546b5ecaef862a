"""Choose the nodes that a pattern names, and check its references, links and variables.

This is a search with backtracking, one node at a time. It tries only what passed the sieve,
and never tries again what has failed. So a pattern that refers to one name at a time takes
time quadratic in the size of a tree, and one that refers to none never backtracks. The
exceptions are `.+` and `,+`, which may have to cross a failed node to reach the next.

The same search lists all the ways in which a pattern matches, if its `Plan` asks for that.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..errors import RefusedTree
from ..trees.arrays import Bools
from .nodes import Nodes
from .parts import (
    AllOf,
    AnyOf,
    Link,
    Maybe,
    Name,
    Not,
    Part,
    Reference,
    Related,
    Variable,
    mentions,
    parts_within,
)
from .regexes import compile_regex
from .relations import Hops, Route
from .sieve import Sieve

MAX_STEPS = 1_000_000
"""For one pattern on one tree."""

Bound = dict[str, Any]
"""The node for each name, and the text for each variable."""


class Plan:
    """A part of a pattern, with the names that it gives and reads.

    all_ways: Whether the search should list every way in which the part holds.
    """

    def __init__(self, part: Part, whole: Part | None = None, *, all_ways: bool = False):
        self.part = part
        self._whole = whole = whole or part
        given, read = mentions(part, Name, Variable), mentions(part, Reference, Link, Variable)
        read_elsewhere = mentions(whole, Reference, Link, Variable) - read
        self.reads = tuple(read)
        self.looks_back = bool(read)
        # As in Tregex, a negated or optional part counts as one way.
        self._all_ways = (
            all_ways
            and not isinstance(part, Not | Maybe)
            and any(isinstance(x, Related | AnyOf) for x in parts_within(part))
        )
        self.needs_search = bool(given or read) or self._all_ways
        """If not, the sieve's answer is all that there is to know."""
        self.needs_each_way = self._all_ways or not given.keys().isdisjoint(read_elsewhere)
        """If not, the first way in which the part holds is as good as any other."""

    @cached_property
    def below(self) -> list["Plan"]:
        """The plans of the inner parts. A conjunction has two halves, which fail separately."""
        match self.part:
            case AllOf(each):
                halves = each[: len(each) // 2], each[len(each) // 2 :]
                parts = [half[0] if len(half) == 1 else AllOf(half) for half in halves]
            case AnyOf(options):
                parts = list(options)
            case Not(part) | Maybe(part) | Related(_, part):
                parts = [part]
        return [Plan(part, self._whole, all_ways=self._all_ways) for part in parts]


class Bindings:
    """The search for one pattern in one batch."""

    def __init__(self, plan: Plan, sieve: Sieve):
        self._plan, self._sieve, self._nodes = plan, sieve, sieve.nodes
        self._passing: dict[Plan, memoryview] = {}
        self._walks: dict[Plan, list[_Walk | _HopWalk]] = {}
        self._tree = -1
        self._steps = 0
        self._known: dict[tuple[Any, ...], Bound | None] = {}
        self._shortcuts: dict[tuple[Any, ...], dict[int, int]] = {}

    def ways(self, node: int) -> Iterable[Bound]:
        """How the pattern matches a node that passed the sieve: in one way, in all, or in none."""
        if not self._plan.needs_search:
            return ({},)
        if (tree := int(self._nodes.shape.tree[node])) != self._tree:
            self._tree, self._steps, self._known, self._shortcuts = tree, 0, {}, {}
        return self._ways(self._plan, node, {})

    def _ways(self, plan: Plan, node: int, bound: Bound) -> Iterator[Bound]:
        """For each way in which the part holds, yield the names that it adds to `bound`."""
        if plan not in self._passing:
            self._passing[plan] = self._sieve.passing(plan.part).data
        if not self._passing[plan][node]:
            return iter(())
        if not plan.needs_search:
            return iter(({},))
        if plan.looks_back:
            self._count_step()
        if isinstance(plan.part, Name | Reference | Link | Variable):
            added = self._check(plan.part, node, bound)
        elif (key := (plan, node, *map(bound.get, plan.reads))) in self._known:
            added = self._known[key]
        elif plan.needs_each_way:
            return self._noting_failure(key, self._search(plan, node, bound))
        else:
            added = self._known[key] = next(self._search(plan, node, bound), None)
        return iter(() if added is None else (added,))

    def _noting_failure(self, key: tuple[Any, ...], ways: Iterator[Bound]) -> Iterator[Bound]:
        added = None
        for added in ways:
            self._count_step()
            yield added
        if added is None:
            self._known[key] = None

    def _check(
        self, part: Name | Reference | Link | Variable, node: int, bound: Bound
    ) -> Bound | None:
        earlier = bound.get(part.name)
        if isinstance(part, Name):
            return {part.name: node}
        if isinstance(part, Reference):
            return {} if earlier == node else None
        texts = self._nodes.categories if part.by_category else self._nodes.texts
        text = texts[self._nodes.text[node]]
        if isinstance(part, Link):
            return {} if earlier is not None and texts[self._nodes.text[earlier]] == text else None
        found = compile_regex(part.regex).search(text)
        value = (found and found[part.group]) or ""
        return {part.name: value} if earlier in (None, value) else None

    def _search(self, plan: Plan, node: int, bound: Bound) -> Iterator[Bound]:
        inner = plan.below[0]
        match plan.part:
            case AllOf():
                for added in self._ways(inner, node, bound):
                    for more in self._ways(plan.below[1], node, bound | added):
                        yield added | more
            case AnyOf():
                for option in plan.below:
                    yield from self._ways(option, node, bound)
            case Not():
                if next(self._ways(inner, node, bound), None) is None:
                    yield {}
            case Maybe():
                ways = self._ways(inner, node, bound)
                yield next(ways, {})
                yield from ways
            case Related():
                values = tuple(map(bound.get, plan.reads))
                for walk in self._walks_of(plan, plan.part):
                    failed = self._shortcuts.setdefault((walk, *values), {})
                    for target in walk.targets(node, failed):
                        if isinstance(walk, _HopWalk):
                            self._count_step()
                        ways = self._ways(inner, target, bound)
                        if (first := next(ways, None)) is None:
                            failed[target] = walk.after(target)
                        else:
                            yield first
                            yield from ways

    def _walks_of(self, plan: Plan, part: Related) -> list["_Walk | _HopWalk"]:
        if plan not in self._walks:
            nodes, targets = self._nodes, self._sieve.passing(part.target)
            self._walks[plan] = [
                _HopWalk(_Walk(nodes, route.hop(nodes), targets | route.over), route.over)
                if isinstance(route, Hops)
                else _Walk(nodes, route, targets)
                for route in map(self._sieve.route, part.relations)
            ]
        return self._walks[plan]

    def _count_step(self) -> None:
        self._steps += 1
        if self._steps > MAX_STEPS:
            error = RefusedTree(
                f"the pattern needs over {MAX_STEPS:,} steps on this tree. Use fewer names and "
                "variables, or give its nodes narrower labels."
            )
            error.position = self._tree
            raise error


class _Walk:
    """Lists the targets along a route. It reads memory views, which index faster than arrays."""

    def __init__(self, nodes: Nodes, route: Route, targets: Bools):
        self._none = nodes.none
        self._first = route.first.data
        self._then = None if route.then is None else route.then.data
        self._limit = None if route.limit is None else route.limit.data
        self._next_target = route.next_target(nodes, targets).data

    def after(self, target: int) -> int:
        return self._none if self._then is None else self._next_target[self._then[target]]

    def targets(self, node: int, failed: dict[int, int]) -> Iterator[int]:
        """Yield the node's targets. `failed` leads from each one that failed to a later one."""
        limit = self._none if self._limit is None else self._limit[node]
        target = self._next_target[self._first[node]]
        while True:
            passed = []
            while target in failed:
                passed.append(target)
                target = failed[target]
            failed.update(dict.fromkeys(passed, target))
            if target >= limit:
                return
            yield target
            target = self.after(target)


@dataclass(eq=False)
class _HopWalk:
    """Lists the nodes along `Hops`, beginning with those that take the fewest hops."""

    hop: _Walk
    over: Bools

    def after(self, target: int) -> int:
        return self.hop.after(target)

    def targets(self, node: int, failed: dict[int, int]) -> Iterator[int]:
        """A node that failed may still be the way to others, so none is passed over."""
        sources, seen = [node], set()
        for source in sources:
            for target in self.hop.targets(source, {}):
                if target in seen:
                    break
                seen.add(target)
                yield target
                if self.over[target]:
                    sources.append(target)
