"""What passes between the models and their losses. Converters give `ArcChoices`."""

from dataclasses import dataclass

from ..trees.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class ChildScores:
    """What a head model gives. Its gradient comes back in the same form."""

    score: Floats
    """For each row of `bare.shape.branching`, the logit that this child is the head."""


@dataclass(frozen=True, eq=False)
class DraftedScores(ChildScores):
    """In training, `score` is the network's alone, so that each stage learns to decide."""

    draft: Floats


@dataclass(frozen=True, eq=False)
class ProbeScores(ChildScores):
    depth: Floats
    """For each token, its predicted number of arcs from the root."""
    points: Floats
    """For each token, a vector. Squared distances predict the arcs between two tokens."""


@dataclass(frozen=True, eq=False)
class ArcGradient:
    """The gradient for `ArcChoices`. Relations are only ever scored for some rows."""

    score: Floats
    rows: Ints
    relation_scores: Floats
