"""`TreePattern`, and the search of one batch that it shares with the matcher and command."""

import warnings
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from ..containers.tree import Tree
from ..containers.tree_sources import batch_trees, name_sources
from ..errors import HeadednessError, HeadednessWarning, RefusedTree
from ..trees.annotated_forest import AnnotatedForest
from ..trees.arrays import Ints
from ..trees.forest import Forest
from ..trees.labels import WRAPPER
from .bindings import Bindings, Plan
from .heads import FinderOrName, LazyHeads, choose_heads
from .nodes import Nodes
from .parts import Description, Name, Related, mentions, parts_within
from .sieve import Sieve, names_wrapper
from .syntax import parse_pattern

Named = dict[str, int | None]
"""The node for each of a pattern's names."""

STAR_MATCHED_NOTHING = "A pattern with * matched nothing. * is the word *, and __ is any node."


class TreePattern:
    """A pattern in Tregex's language.

    finder: Whose heads `<#` and its kin follow: a finder, what `load_finder` takes, or
        `"own"` for those that the trees have. If it is left out, trees without heads get
        Tregex's, and trees with heads are refused.

    >>> pattern = TreePattern("NP <# (__ < tea) < JJ=kind")
    >>> [match["kind"].word for match in pattern.finditer(["(NP (JJ green) (NN tea))"])]
    ['green']
    """

    def __init__(self, text: str, finder: FinderOrName = None):
        if not isinstance(text, str):
            raise HeadednessError(f"A pattern is a string, such as 'NP < DT', and not {text!r}.")
        self.text = text
        self.finder = choose_heads(finder)
        whole = parse_pattern(text)
        self.names = tuple(mentions(whole, Name))
        self._plan = Plan(whole)
        parts = list(parts_within(whole))
        symbols = (x.symbol for part in parts if isinstance(part, Related) for x in part.relations)
        self.asks_for_heads = any(symbol.endswith("#") for symbol in symbols)
        descriptions = [x for x in parts if isinstance(x, Description)]
        self.asks_for_wrapper = any(map(names_wrapper, descriptions))
        self.asks_for_star = any("*" in x.literals for x in descriptions)

    def finditer(self, trees: Any, *, all_ways: bool = False) -> Iterator["TreeMatch"]:
        """Yield each matching node once, in the order of the trees and their brackets.

        trees: Any number of bracket texts, `nltk.Tree`s or `Tree`s, or one of them.
        all_ways: Whether to yield a node again for each further way in which it matches.
        """
        warnings_given: set[str] = set()
        has_matched = False
        for batch in batch_trees(name_sources(trees)):
            search = Search(LazyHeads(with_doc_wrappers(batch), self.finder, warnings_given))
            for node, named in search.matches(self, all_ways=all_ways):
                has_matched = True
                yield search.as_trees(self, node, named)
        if self.asks_for_star and not has_matched:
            warnings.warn(STAR_MATCHED_NOTHING, HeadednessWarning, stacklevel=2)

    def __repr__(self) -> str:
        return f"TreePattern({self.text!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return TreePattern, (self.text, self.finder)

    @cached_property
    def _plan_of_all_ways(self) -> Plan:
        return Plan(self._plan.part, all_ways=True)


class TreeMatch:
    """A matching node, and the nodes that the pattern names. A word is given as its leaf."""

    __slots__ = ("_heads", "_named", "_node", "_with_heads")

    def __init__(self, heads: LazyHeads, with_heads: bool, node: int, named: Named):
        self._heads, self._with_heads, self._node, self._named = heads, with_heads, node, named

    @property
    def tree(self) -> Tree:
        return self._tree_at(self._node)

    def __getitem__(self, name: str) -> Tree | None:
        """The node with this name. It is None if the name is in a part that did not match."""
        node = self._named[name]
        return None if node is None else self._tree_at(node)

    def __repr__(self) -> str:
        return f"<TreeMatch {self.tree}>"

    def _tree_at(self, node: int) -> Tree:
        return Tree(self._heads.headed if self._with_heads else self._heads.given, node)


class Search:
    """The search of one batch, with any number of patterns. Nodes are numbered as in `nodes`.

    seen: The same trees under other labels, if the patterns should see those.
    """

    def __init__(self, heads: LazyHeads, seen: Forest | None = None):
        self.heads = heads
        self.forest = heads.given.forest if seen is None else seen
        self.nodes = Nodes(self.forest, lambda: heads.headed.forest)
        self._sieve = Sieve(self.nodes)

    def matching_nodes(self, pattern: TreePattern, *, all_ways: bool = False) -> Ints:
        """The nodes that `matches` gives. Without their names, most are found much sooner."""
        if all_ways or pattern._plan.looks_back:
            return np.fromiter((x for x, _ in self.matches(pattern, all_ways=all_ways)), np.intp)
        return self._candidates(pattern)

    def matches(
        self, pattern: TreePattern, *, all_ways: bool = False
    ) -> Iterator[tuple[int, Named]]:
        """Yield each matching node, with the node for each of the pattern's names."""
        bindings = Bindings(pattern._plan_of_all_ways if all_ways else pattern._plan, self._sieve)
        try:
            for node in self._candidates(pattern).tolist():
                for bound in bindings.ways(node):
                    yield node, {name: bound.get(name) for name in pattern.names}
        except RefusedTree as error:
            trees = self.heads.given
            root = int(trees.forest.shape.roots[error.position])
            error.source = f"Sentence {Tree(trees, root).sent_id}"
            raise

    def as_trees(self, pattern: TreePattern, node: int, named: Named) -> TreeMatch:
        origin = self.nodes.origin
        places = {name: None if x is None else int(origin[x]) for name, x in named.items()}
        with_heads = pattern.asks_for_heads or pattern.finder is not None
        return TreeMatch(self.heads, with_heads, int(origin[node]), places)

    def _candidates(self, pattern: TreePattern) -> Ints:
        if pattern.asks_for_heads:
            self.heads.require_intended()
        return np.flatnonzero(self._sieve.passing(pattern._plan.part))


def with_doc_wrappers(trees: AnnotatedForest) -> AnnotatedForest:
    """Put `ROOT` over the trees of a Doc, which has none, since published patterns expect it."""
    return trees if trees.spelling is None else trees.with_forest(trees.forest.wrap(WRAPPER))
