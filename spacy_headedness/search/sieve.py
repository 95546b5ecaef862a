"""Test all nodes of a batch at once, in time about linear in their number."""

import re
from collections.abc import Sequence

import numpy as np

from ..trees.arrays import Bools
from ..trees.labels import escape
from .nodes import Nodes
from .parts import AllOf, AnyOf, Description, Not, Part, Related, Relation, looks_back
from .regexes import compile_regex
from .relations import NUMBERED, ROUTES, THROUGH, Hops, Route

_ROOT_NODE = "_ROOT_"
_WRAPPER_NAMES = ("ROOT", "TOP")
_ESCAPED_BRACKET = re.compile(r"[LR\]]RB|RB-")


class Sieve:
    """Finds the nodes that pass a part, and keeps the result for other patterns with that part.

    The sieve does not check references, links and variables. For a part that has them, it lets
    too many nodes pass, and `Bindings` rules the rest out.
    """

    def __init__(self, nodes: Nodes):
        self.nodes = nodes
        self._all = nodes.itself < nodes.none
        self._passing: dict[Part, Bools] = {}
        self._routes: dict[Relation, Route | Hops] = {}

    def passing(self, part: Part) -> Bools:
        if (found := self._passing.get(part)) is None:
            found = self._passing[part] = self._test(part)
        return found

    def route(self, relation: Relation) -> Route | Hops:
        if relation.through is not None:
            return THROUGH[relation.symbol](self.nodes, self.passing(relation.through))
        if relation.number:
            return NUMBERED[relation.symbol](self.nodes, relation.number)
        if relation not in self._routes:
            self._routes[relation] = ROUTES[relation.symbol](self.nodes)
        return self._routes[relation]

    def _test(self, part: Part) -> Bools:
        found = self._all.copy()
        match part:
            case Description():
                found &= self._described(part)
            case Related(relations, target):
                targets = self.passing(target)
                reached = [self.route(x).reaches(self.nodes, targets) for x in relations]
                found &= np.logical_or.reduce(reached)
            case AllOf(parts):
                for each in parts:
                    found &= self.passing(each)
            case AnyOf(parts):
                found &= np.logical_or.reduce([self.passing(each) for each in parts])
            case Not(negated) if not looks_back(negated):
                found &= ~self.passing(negated)
        return found

    def _described(self, description: Description) -> Bools:
        nodes, literals = self.nodes, description.literals
        texts = nodes.categories if description.by_category else nodes.texts
        fits = _fitting(description, texts)
        # The word `(` also answers to `-LRB-`, but only by name, or /RB/ and /^-/ would find it.
        if any(map(_ESCAPED_BRACKET.search, [*literals, *description.regexes])):
            fits |= _fitting(description, list(map(escape, texts)))
        found = fits[nodes.text]
        if _ROOT_NODE in literals:
            found[nodes.shape.roots] = True
        if names_wrapper(description):
            found[nodes.wrappers] = True
        return found


def _fitting(description: Description, texts: Sequence[str]) -> Bools:
    fits = np.fromiter(map(description.literals.__contains__, texts), bool, len(texts))
    for regex in map(compile_regex, description.regexes):
        fits |= np.array(regex.search_each(texts), bool)
    return fits


def names_wrapper(description: Description) -> bool:
    """Whether it asks for `ROOT` or `TOP` by name. /P$/ does not, or it would find any wrapper."""
    return any(
        name in description.literals
        or any(name in x and compile_regex(x).search(name) for x in description.regexes)
        for name in _WRAPPER_NAMES
    )
