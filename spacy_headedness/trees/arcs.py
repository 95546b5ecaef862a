"""Dependency arcs, and the paper's way of reading them off headed trees."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .arrays import Bools, Floats, Groups, Ints, Strings, string_array
from .forest import Forest

ROOT = -1
ROOT_RELATION = "root"
UNKNOWN_RELATION = "dep"


@dataclass(frozen=True, eq=False)
class Arcs:
    """The governor and relation of each token of a bare forest.

    Governors count tokens across the whole forest, and a root's is `ROOT`.
    """

    governor: Ints
    relation: Strings
    upos: Strings | None = None
    """The universal tags that a scheme chose. Without them, the treebank's tags decide."""
    enhancement: str | None = None
    """The lines that the scheme adds to the rules of enhanced UD. None unless it is one for UD."""
    belief: Floats | None = None
    """`ArcChoices.belief`, where it was asked for. NaN for an arc that a scheme has changed."""

    def in_sentences(self, forest: Forest) -> Ints:
        """The governors as CoNLL gives them: from 1 in each sentence, and 0 for a root."""
        sentences = forest.shape.sentences
        local = self.governor - sentences.starts[sentences.group] + 1
        return np.where(self.governor == ROOT, 0, local)

    @classmethod
    def from_sentences(cls, forest: Forest, governors: Ints, relation: Strings) -> "Arcs":
        sentences = forest.shape.sentences
        governor = governors - 1 + sentences.starts[sentences.group]
        return cls(np.where(governors == 0, ROOT, governor), relation)


class EnhancedArcs(NamedTuple):
    """A graph, in which a token may have several governors. Tokens are counted as in `Arcs`."""

    dependent: Ints
    governor: Ints
    relation: Strings

    @classmethod
    def join(cls, *parts: "EnhancedArcs") -> "EnhancedArcs":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def select(self, rows: Ints | Bools) -> "EnhancedArcs":
        return EnhancedArcs(self.dependent[rows], self.governor[rows], self.relation[rows])


def percolate(forest: Forest) -> Ints:
    """Algorithm 1: hang the head of every non-head child on the head of its phrase.

    >>> from .brackets import read_brackets
    >>> percolate(read_brackets("(S (NP (DT The) (NN=H cat)) (VP=H (VBD=H sat)))")).tolist()
    [1, 2, -1]
    """
    shape = forest.shape
    dependents = np.flatnonzero(~forest.is_head & (shape.depth > 0))
    governor = np.full(len(shape.leaves), ROOT)
    governor[forest.head_token[dependents]] = forest.head_token[shape.parent[dependents]]
    return governor


def arc_depths(governor: Ints) -> Ints:
    """Count the arcs from each token up to its root; -1 where there is a cycle on the way."""
    is_root = governor == ROOT
    above = np.where(is_root, np.arange(len(governor)), governor)
    depth = (~is_root).astype(np.intp)
    for _ in range(len(governor).bit_length()):
        if is_root[above].all():
            break
        depth, above = depth + depth[above], above[above]
    return np.where(is_root[above], depth, -1)


def subtree_sizes(governor: Ints) -> Ints:
    """Count each token with all those below it. The arcs must hold no cycle."""
    sizes = np.ones(len(governor), np.intp)
    # By doubling: after k rounds, each token has counted 2**k levels.
    above = governor
    while (has_above := above != ROOT).any():
        sizes = sizes + np.bincount(above[has_above], sizes[has_above], len(sizes)).astype(np.intp)
        above = np.where(has_above, above[above], ROOT)
    return sizes


def arc_distances(governor: Ints) -> Ints:
    """Count the arcs between each two tokens of one sentence."""
    on_path = np.eye(len(governor), dtype=np.float32)
    for token in np.argsort(arc_depths(governor)):
        if governor[token] != ROOT:
            on_path[token] += on_path[governor[token]]
    shared = on_path @ on_path.T
    return np.asarray(shared.diagonal()[:, None] + shared.diagonal() - 2 * shared, np.intp)


@dataclass(frozen=True, eq=False)
class ArcChoices:
    """One group for each token of a bare forest, and one row for each arc that it may take.

    Scores are logits: only differences within a token, or within a row's relations, count.
    """

    tokens: Groups
    governor: Ints
    """For each row, a token of the forest, or `ROOT`."""
    score: Floats
    """The converter's score for the arc of each row."""
    decode: Callable[[Floats], Ints]
    """From a score for each row to a row for each token, such that each sentence is a tree."""
    relations: Sequence[str]
    relation_scores: Callable[[Ints], Floats]
    """For the given rows, a column for each of `relations`. Each call computes them anew."""

    @cached_property
    def chosen(self) -> Ints:
        """For each token, its row in the converter's best trees."""
        return self.decode(self.score)

    @cached_property
    def chosen_scores(self) -> Floats:
        """The `relation_scores` of the chosen rows."""
        return self.relation_scores(self.chosen)

    def belief(self) -> Floats:
        """For each token, the converter's belief in its governor and in its best relation."""
        weights = np.exp(self.chosen_scores - self.chosen_scores.max(1, keepdims=True))
        of_relation = np.where(self.governor[self.chosen] == ROOT, 1, 1 / weights.sum(1))
        return np.stack([self.tokens.softmax(self.score)[self.chosen], of_relation], 1)

    def best(self) -> Arcs:
        """The best trees, under no constraints but that they are trees."""
        governor = self.governor[self.chosen]
        relation = string_array(self.relations)[self.chosen_scores.argmax(1)]
        relation[governor == ROOT] = ROOT_RELATION
        return Arcs(governor, relation)
