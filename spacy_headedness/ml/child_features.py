"""What the sibling encoder reads about each child of a phrase, and about the phrase."""

from dataclasses import dataclass, field

import numpy as np

from ..trees.arrays import Ints
from ..trees.forest import Forest
from ..trees.shape import Families
from .lexicon import PLACES, Features

# Stored weights depend on the order of both.
LABEL_SLOTS = (
    *("child", "its first child", "its last child", "its head child"),
    *("phrase", "above", "to the left", "to the right"),
)
TOKEN_SLOTS = ("first word", "last word", "head word", "before", "after", "head to the left")


@dataclass(frozen=True, eq=False)
class Slots:
    """Label ids and tokens by the name of their slot. Token -1 stands for none."""

    labels: dict[str, Ints]
    tokens: dict[str, Ints] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class ChildFeatures:
    place: Ints
    child: Slots
    """One row a child."""
    phrase: Slots
    """One row a phrase. All its children share it."""


def child_features(
    features: Features, families: Families, headed: Forest, *, context: bool, reads_heads: bool
) -> ChildFeatures:
    """`headed` supplies the heads, final or draft, that lead down to each child's head word.

    context: Without it, only the labels of the phrase and its children are read.
    reads_heads: Also mark which of the children is the head.
    """
    shape, label = features.shape, features.label
    children, parents = families.children, families.parents
    place = 2 * features.place[children] + (headed.is_head[children] & reads_heads)
    child, phrase = Slots({"child": label[children]}), Slots({"phrase": label[parents]})
    if not context:
        return ChildFeatures(place, child, phrase)
    left, right = (side[parents] for side in features.siblings)
    before, after = features.tokens_around(parents)
    child.labels["its first child"] = features.first_child_label[children]
    child.labels["its last child"] = features.last_child_label[children]
    child.labels["its head child"] = label[headed.head_child[children]]
    child.tokens["first word"] = shape.token_start[children]
    child.tokens["last word"] = shape.token_end[children] - 1
    child.tokens["head word"] = headed.head_token[children]
    phrase.labels["above"] = label[shape.parent[parents]]
    phrase.labels["to the left"] = label[left]
    phrase.labels["to the right"] = label[right]
    phrase.tokens["before"] = before
    phrase.tokens["after"] = after
    phrase.tokens["head to the left"] = np.where(left < 0, -1, headed.head_token[left])
    return ChildFeatures(place + 2 * PLACES * features.length_class(children), child, phrase)
