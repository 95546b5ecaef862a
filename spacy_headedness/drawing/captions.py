"""What the pictures say about each node."""

import re
from typing import NamedTuple

import numpy as np

from ..errors import HeadednessError
from ..trees.arrays import Ints
from ..trees.bare import has_words
from ..trees.forest import Forest
from ..trees.labels import unescape

MAX_LEVELS = 8000

# Control characters steer terminals, and XML cannot hold them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")


class Shown(NamedTuple):
    """A sentence to draw."""

    number: int
    tree: Forest
    other: Forest | None
    """The same tree with the heads to compare with."""


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def captions(tree: Forest, unlabelled: str = "·") -> tuple[list[str], list[str]]:
    """The label of each node, and the word of each token."""
    if tree.shape.depth.max() > MAX_LEVELS:
        raise HeadednessError(f"A tree of over {MAX_LEVELS:,} levels cannot be drawn. Split it.")
    marks = zip(
        tree.with_stray_tags_written().node_labels.tolist(),
        tree.is_intermediate.tolist(),
        strict=True,
    )
    labels = [printable("@" * is_marked + label) or unlabelled for label, is_marked in marks]
    return labels, [printable(unescape(word)) for word in tree.token_words.tolist()]


def rival_heads(tree: Forest, other: Forest | None) -> Ints:
    """The children that are heads in `other`, but not in `tree`."""
    if other is None:
        return np.zeros(0, np.intp)
    return np.flatnonzero(other.is_head & ~tree.is_head & has_words(tree))
