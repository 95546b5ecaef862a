"""The heads that a pattern follows: a finder's, the trees' own, or those that Tregex would find."""

import os
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Final, Literal

import numpy as np

from ..errors import RefusedTree, option
from ..finders.finder import Analysis, Finder
from ..finders.loading import load_finder
from ..finders.mismatches import CTB_LABELS, HAN, Mismatches
from ..trees.annotated_forest import AnnotatedForest
from ..trees.arrays import Bools
from ..trees.forest import Forest
from ..trees.labels import EMPTY_TAG, category
from ..trees.lexicalization import with_heads_of_labels

OWN: Final = "own"
"""Stands in a finder's place, to ask for the heads that the trees have."""
FINDER = "finder"
"""Heads come from `OWN`, from `FINDER`, or from a rule table, which goes by its name."""

HeadChoice = Finder | Literal["own"] | None
FinderOrName = Finder | str | os.PathLike[str] | None

_load_rules = cache(load_finder)


def choose_heads(finder: FinderOrName, label_map: str | None = None) -> HeadChoice:
    """Load the finder that the user named, if there is one."""
    if finder is None or isinstance(finder, Finder):
        return finder
    return OWN if finder == OWN else load_finder(finder, label_map)


@dataclass
class HeadSources:
    """How many trees got their heads from each source, and what may call for a warning."""

    trees: Counter[str] = field(default_factory=Counter)
    mismatches: dict[str, Mismatches] = field(default_factory=lambda: defaultdict(Mismatches))

    def __iadd__(self, other: "HeadSources") -> "HeadSources":
        self.trees += other.trees
        for source, mismatches in other.mismatches.items():
            self.mismatches[source] += mismatches
        return self

    def warn(self, finder: HeadChoice, given: set[str]) -> None:
        for source, mismatches in self.mismatches.items():
            mismatches.warn(finder if isinstance(finder, Finder) else _load_rules(source), given)


class LazyHeads:
    """A batch of trees whose heads are found when they are first read.

    warnings_given: The kinds of warning that the user has had already. If it is left out,
        nothing warns, and the caller can do so later from `sources`.
    """

    def __init__(
        self, given: AnnotatedForest, finder: HeadChoice, warnings_given: set[str] | None = None
    ):
        self.given, self.finder = given, finder
        self.sources = HeadSources()
        self._warnings_given = warnings_given

    def require_intended(self) -> None:
        """Refuse the batch if a pattern with `#` could count by heads that were not meant."""
        if self.finder is None:
            is_refused = self._has_own_heads
            problem = (
                "this tree has heads of its own, which may not be those that the pattern was "
                f"written for. Give {option('finder', 'collins')} for Tregex's heads (ctb for "
                f"Chinese), or {option('finder', OWN)} for the tree's."
            )
        elif self.finder == OWN:
            is_refused = ~self._has_own_heads & ~self._marked.is_headed
            problem = f"this tree has no heads of its own. Give {option('finder', 'collins')}."
        else:
            return
        if is_refused.any():
            error = RefusedTree(problem)
            error.position = int(is_refused.argmax())
            raise error

    @cached_property
    def headed(self) -> AnnotatedForest:
        if isinstance(self.finder, Finder):
            analysis = self._analyze(self.given.forest, self.finder, FINDER)
            headed = replace(self.given, forest=analysis.trees, find_arcs=lambda: analysis.arcs)
        else:
            headed = self.given.with_forest(self._own_or_tregex())
        if self._warnings_given is not None:
            self.sources.warn(self.finder, self._warnings_given)
        return headed

    @cached_property
    def _marked(self) -> AnnotatedForest:
        """The trees with the heads that they show, by `=H` or by a label such as `NP[tea/NN]`."""
        return AnnotatedForest(with_heads_of_labels(self.given.forest))

    @cached_property
    def _has_own_heads(self) -> Bools:
        """Which trees have a head in a phrase where finders could disagree about it."""
        forest = self._marked.forest
        has_heads = np.zeros(len(forest), bool)
        if forest.is_head.any():
            bare, nodes = self._marked.bare_with_nodes
            children = bare.shape.branching.children
            has_heads[forest.shape.tree[nodes[children[bare.is_head[children]]]]] = True
        return has_heads

    def _own_or_tregex(self) -> Forest:
        """Keep the heads that the trees have, and let Tregex's rules find the others."""
        marked, forest = self._marked, self._marked.forest
        is_marked = np.logical_or.reduceat(forest.is_head, forest.shape.roots)
        is_head = forest.is_head.copy()
        if is_marked.any():
            is_marked &= marked.is_headed
            self.sources.trees[OWN] += int(is_marked.sum())
            if is_marked.all():
                return marked.headed_forest
            is_head |= marked.headed_forest.is_head
        # Our finders pass over empty elements. Tregex does not, and patterns rely on that:
        # `SBAR <# WHNP` finds relative clauses whose pronoun is left out.
        visible = forest.relabel(lambda label: "NONE" if label == EMPTY_TAG else label)
        is_chinese = _is_of_chinese_treebank(forest)
        for name, in_language in [("collins", ~is_chinese), ("ctb", is_chinese)]:
            if (trees := in_language & ~is_marked).any():
                chosen = visible if trees.all() else visible.select(trees)
                found = self._analyze(chosen, _load_rules(name), name).trees
                is_head[trees[forest.shape.tree]] = found.is_head
        return forest.with_heads(is_head, forest.probability)

    def _analyze(self, forest: Forest, finder: Finder, source: str) -> Analysis:
        analysis = Analysis(forest, finder, keep_marks=source != FINDER)
        self.sources.trees[source] += len(forest)
        mismatches = analysis.mismatches()
        if source != FINDER:  # The labels chose these rules, so advice to use ctb would be wrong.
            mismatches.chinese_letters = 0
        self.sources.mismatches[source] += mismatches
        return analysis


def _is_of_chinese_treebank(forest: Forest) -> Bools:
    """Rules read labels, so the labels decide. Words only settle a tie, as in `(NP (NN 猫))`."""
    lean = np.array([_lean_to_chinese(category(label)) for label in forest.labels])[forest.label]
    votes = np.add.reduceat(lean, forest.shape.roots)
    if HAN.search("".join(forest.words)):
        has_han = np.array([1 if HAN.search(word) else -1 for word in forest.words])
        by_words = forest.shape.sentences.sum(has_han[forest.word[forest.shape.leaves]])
        votes = np.where(votes == 0, by_words, votes)
    is_chinese: Bools = votes > 0
    return is_chinese


@cache
def _lean_to_chinese(label: str) -> int:
    """1 for a label of the Chinese Treebank alone, -1 for one of Penn's alone, and else 0."""
    penn, chinese = (_load_rules(name).known_labels or () for name in ("collins", "ctb"))
    # The Chinese Treebank has CC and X too, though its rules do not name them.
    is_penn = label in penn and label not in chinese and label not in ("CC", "X")
    return (label in CTB_LABELS or label == "PU") - is_penn
