"""What a converter hands to a decoder: each token's possible governors, with scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from .arcs import ROOT, ROOT_RELATION, Arcs
from .arrays import Floats, Groups, Ints, string_array


@dataclass(frozen=True, eq=False)
class ArcChoices:
    """One group for each token of a bare forest, and one row for each arc that it may take.

    Scores are logits: only differences within a token, or within a row's relations, count.
    """

    tokens: Groups
    governor: Ints
    """For each row, a token of the forest, or `ROOT`."""
    score: Floats
    """For each row."""
    decode: Callable[[Floats], Ints]
    """From a score for each row to a row for each token, such that each sentence is a tree."""
    relations: Sequence[str]
    relation_scores: Callable[[Ints], Floats]
    """For the given rows, a column for each of `relations`. Each call computes them anew."""

    @cached_property
    def chosen(self) -> Ints:
        """For each token, its row in the converter's best trees."""
        return self.decode(self.score)

    def best(self) -> Arcs:
        """The best trees, under no constraints but that they are trees."""
        governor = self.governor[self.chosen]
        relation = string_array(self.relations)[self.relation_scores(self.chosen).argmax(1)]
        relation[governor == ROOT] = ROOT_RELATION
        return Arcs(governor, relation)
