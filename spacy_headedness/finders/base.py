"""What a finder is, and how any finder is asked for heads and arcs."""

from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Iterator
from copy import copy
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from ..errors import HeadednessError, worded
from ..schemes.scheme import Scheme
from ..treebanks.given import is_one_source, name_sources
from ..trees.arc_choices import ArcChoices
from ..trees.arcs import ROOT, Arcs
from ..trees.arrays import Floats
from ..trees.forest import Forest
from ..trees.tree import Tree
from .label_maps import LabelMap

_Finder = TypeVar("_Finder", bound="Finder")

# A converter may score every pair of words in a sentence, so this bounds its memory.
_PAIRS_AT_ONCE = 2_000_000


class Finder(ABC):
    """Gives every phrase of a tree one head child.

    A subclass implements `probabilities`, and perhaps `arc_choices`. Both get bare trees in
    the finder's own labels: categories only, no empty elements and no `@` nodes. Other code
    calls `find_bare_heads` and `find_arcs`, which apply the label maps and the scheme.
    """

    label_maps: tuple[LabelMap, ...] = ()
    """They lead from a treebank's labels to the finder's own, in this order."""
    scheme: Scheme | None = None
    """Rules that heads and arcs obey whatever the model says. It reads the treebank's labels."""

    def __call__(self, tree: Any, *, overwrite: bool = True) -> Tree:
        """Head one tree: bracket text, an `nltk.Tree`, a `Tree`, or any that prints as brackets.

        overwrite: If off, heads that the tree already has stay.
        """
        from .piping import head_trees  # It builds on this module.

        return next(head_trees(self, [(tree, "<tree>")], overwrite=overwrite))

    def pipe(self, trees: Iterable[Any], *, overwrite: bool = True) -> Iterator[Tree]:
        """Head a stream of trees in batches, which is many times faster than one by one."""
        from .piping import head_trees

        if is_one_source(trees):
            raise HeadednessError(
                "pipe takes many trees, such as a list or read_trees(path). "
                "For one tree, call the finder itself."
            )
        return head_trees(self, name_sources(trees), overwrite=overwrite)

    @abstractmethod
    def probabilities(self, bare: Forest) -> Floats:
        """For each row of `bare.shape.branching`, the belief that this child is the head."""

    @property
    def known_labels(self) -> Container[str] | None:
        """The labels and tags that the finder can tell apart; None if it reads none."""
        return None

    @property
    def can_convert(self) -> bool:
        """Whether the finder has learned governors and relations too."""
        return False

    def convert(self, bare: Forest) -> Arcs:
        """Give headed trees one dependency tree each, under no scheme."""
        return self.arc_choices(bare).best()

    def arc_choices(self, bare: Forest) -> ArcChoices:
        """Score the arcs that the words of headed trees may take."""
        remedy = worded(python="Use", command="Use --method percolate, or")
        raise HeadednessError(
            f"This finder has learned no relations. {remedy} a finder such as en_ud."
        )

    def with_label_maps(self: _Finder, *label_maps: LabelMap) -> _Finder:
        """A finder with the same rules or weights, and these maps in place of its own."""
        finder = copy(self)
        finder.label_maps = label_maps
        return finder

    def translate(self, bare: Forest) -> Forest:
        """Put bare trees into the finder's own labels."""
        for label_map in self.label_maps:
            bare = label_map.apply(bare)
        return bare


def find_bare_heads(bare: Forest, finder: Finder, *, keep_marks: bool = False) -> Forest:
    """Head every phrase of bare trees. With `keep_marks`, heads that are marked stay."""
    branching = bare.shape.branching
    belief = np.zeros(0, np.float32)
    if len(branching):
        belief = finder.probabilities(finder.translate(bare))
        if finder.scheme is not None:
            belief = finder.scheme.steer_heads(bare, belief)
    probability = np.ones(len(bare.shape), np.float32)
    probability[bare.shape.roots] = np.nan
    probability[branching.children] = belief
    if keep_marks:
        belief = belief + 2 * bare.is_head[branching.children]
    return bare.with_heads(bare.shape.pick_heads(belief), probability)


def find_arcs(headed: Forest, finder: Finder) -> Arcs:
    """The learned dependencies of bare, headed trees. All conversion goes through here."""
    sentences = headed.shape.sentences
    batch = np.cumsum(sentences.sizes**2) // _PAIRS_AT_ONCE
    cuts = (np.flatnonzero(np.diff(batch)) + 1).tolist()
    if not cuts:
        return _convert(headed, finder)
    parts, governors = [], []
    for start, end in pairwise([0, *cuts, len(headed)]):
        parts.append(_convert(headed.select(slice(start, end)), finder))
        governor = parts[-1].governor
        governors.append(np.where(governor == ROOT, ROOT, governor + sentences.starts[start]))
    upos = [part.upos for part in parts if part.upos is not None]
    relation = np.concatenate([part.relation for part in parts])
    return Arcs(np.concatenate(governors), relation, np.concatenate(upos) if upos else None)


def _convert(headed: Forest, finder: Finder) -> Arcs:
    if finder.scheme is None:
        return finder.convert(finder.translate(headed))
    return finder.scheme.convert(headed, lambda trees: finder.arc_choices(finder.translate(trees)))
