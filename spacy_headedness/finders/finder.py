"""What a finder is, and the one place where its heads, arcs and warnings are put together.

The pipe, the commands and the Python interface each make an `Analysis` of a batch of trees,
and read from it what they need.
"""

from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Iterator
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from ..confidence.answers import BELIEFS, Confidences
from ..confidence.calibration import Calibration
from ..confidence.phrases import tables_of
from ..containers.tree import Tree, trees_of
from ..containers.tree_sources import batch_trees, is_one_source, name_sources
from ..errors import HeadednessError, worded
from ..schemes.scheme import Scheme
from ..trees.annotated_forest import AnnotatedForest
from ..trees.arcs import ROOT, ArcChoices, Arcs
from ..trees.arrays import Floats, sums_before
from ..trees.bare import make_bare_with_nodes, restore_heads
from ..trees.binarization import chain_sizes, expand_unary
from ..trees.forest import Forest
from ..trees.labels import WRAPPER
from ..trees.lexicalization import update_head_words, with_heads_of_labels
from .finder_view import FinderView
from .label_maps import LabelMap
from .mismatches import Mismatches

_Finder = TypeVar("_Finder", bound="Finder")

# A converter may score every pair of words in a sentence, so this bounds its memory.
_PAIRS_AT_ONCE = 2_000_000


class Finder(ABC):
    """Gives every phrase of a tree one head child.

    A subclass implements `probabilities`, and perhaps `arc_choices`. Both get bare trees in
    the finder's own labels: categories only, no empty elements and no `@` nodes. Other code
    makes an `Analysis`, which applies the label maps and the scheme.
    """

    label_maps: tuple[LabelMap, ...] = ()
    """They lead from a treebank's labels to the finder's own, in this order."""
    scheme: Scheme | None = None
    """Rules that heads and arcs obey whatever the model says. It reads the treebank's labels."""
    card: str | None = None
    """The card of the bundled model that the weights come from, which names their licence."""
    calibration: Calibration | None = None
    """The weights for its confidences, which hold only while the finder stays as it was fitted."""
    reads_context = True
    """Whether a head can depend on more than the labels of its phrase and its siblings."""

    def __call__(self, tree: Any, *, overwrite: bool = True) -> Tree:
        """Head one tree: bracket text, an `nltk.Tree`, a `Tree`, or any that prints as brackets.

        overwrite: If off, heads that the tree already has stay.
        """

        return next(self._head(batch_trees([(tree, "<tree>")]), overwrite))

    def pipe(self, trees: Iterable[Any], *, overwrite: bool = True) -> Iterator[Tree]:
        """Head a stream of trees in batches, which is many times faster than one by one."""

        if is_one_source(trees):
            raise HeadednessError(
                "pipe takes many trees, such as a list or read_trees(path). "
                "For one tree, call the finder itself."
            )
        return self._head(batch_trees(name_sources(trees)), overwrite)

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
        finder.calibration = self.calibration if label_maps == self.label_maps else None
        return finder

    def view_of(self, bare: Forest) -> FinderView:
        """Wrap bare trees as those were that the finder learned from, and hide stray marks."""
        if not self.reads_context:
            return FinderView(bare)
        known = self.known_labels
        return FinderView(bare, is_wrapped=known is None or WRAPPER in known)

    def translate(self, bare: Forest) -> Forest:
        """Put bare trees into the finder's own labels."""
        for label_map in self.label_maps:
            bare = label_map.apply(bare)
        return bare

    def _head(self, batches: Iterable[AnnotatedForest], overwrite: bool) -> Iterator[Tree]:
        warnings_given: set[str] = set()
        for batch in batches:
            analysis = Analysis(batch.forest, self, keep_marks=not overwrite)
            analysis.mismatches().warn(self, warnings_given)

            def find_arcs(analysis: Analysis = analysis) -> Arcs | None:
                arcs = analysis.arcs
                analysis.mismatches().warn(self, warnings_given)
                return arcs

            yield from trees_of(replace(batch, forest=analysis.trees, find_arcs=find_arcs))


def find_bare_heads(bare: Forest, finder: Finder, *, keep_marks: bool = False) -> Forest:
    """Head every phrase of bare trees. With `keep_marks`, heads that are marked stay."""
    view = finder.view_of(bare)
    return view.bare_with_heads(_head_view(view, finder, keep_marks))


def _head_view(view: FinderView, finder: Finder, keep_marks: bool) -> Forest:
    trees, branching = view.forest, view.forest.shape.branching
    belief = np.zeros(0, np.float32)
    if len(branching):
        belief = view.steer(finder.probabilities(finder.translate(trees)))
        if finder.scheme is not None:
            belief = finder.scheme.steer_heads(trees, belief)
    by_node = np.ones(len(trees.shape), np.float32)
    by_node[trees.shape.roots] = np.nan
    by_node[branching.children] = belief
    if keep_marks:
        belief = belief + 2 * trees.is_head[branching.children]
    return trees.with_heads(trees.shape.pick_heads(belief), by_node)


def _arcs_of_view(headed: Forest, finder: Finder, *, with_belief: bool) -> Arcs:
    """Convert the trees of a `FinderView`, a few at a time if their sentences are long."""
    sentences = headed.shape.sentences
    batch = np.cumsum(sentences.sizes**2) // _PAIRS_AT_ONCE
    cuts = (np.flatnonzero(np.diff(batch)) + 1).tolist()
    if not cuts:
        return _convert(headed, finder, with_belief)
    parts, governors = [], []
    for start, end in pairwise([0, *cuts, len(headed)]):
        parts.append(_convert(headed.select(slice(start, end)), finder, with_belief))
        governor = parts[-1].governor
        governors.append(np.where(governor == ROOT, ROOT, governor + sentences.starts[start]))
    upos = [part.upos for part in parts if part.upos is not None]
    relation = np.concatenate([part.relation for part in parts])
    joined = np.concatenate(governors), relation, np.concatenate(upos) if upos else None
    beliefs = [part.belief for part in parts if part.belief is not None]
    return Arcs(*joined, parts[0].enhancement, np.concatenate(beliefs) if beliefs else None)


def _convert(headed: Forest, finder: Finder, with_belief: bool) -> Arcs:
    if finder.scheme is None:
        return finder.convert(finder.translate(headed))
    return finder.scheme.convert(
        headed, lambda x: finder.arc_choices(finder.translate(x)), with_belief=with_belief
    )


class Analysis:
    """What a finder makes of a batch of trees.

    The heads are found at once, and all else when it is first read.
    keep_marks: Whether heads that the trees already have stay.
    """

    def __init__(self, forest: Forest, finder: Finder, *, keep_marks: bool = False):
        self.finder = finder
        self._given = forest
        expanded = expand_unary(forest)
        self._has_chains = expanded is not forest
        self._expanded = with_heads_of_labels(expanded) if keep_marks else expanded.without_heads()
        self._marked, self._kept = make_bare_with_nodes(self._expanded)
        self._uses_labels = not keep_marks or _has_choice(self._marked)
        self._has_converted = False
        self._view = finder.view_of(self._marked)
        self._headed_view = _head_view(self._view, finder, keep_marks)
        self.bare = self._view.bare_with_heads(self._headed_view)
        """The headed trees, with categories and words alone."""
        self.calibration = None if forest.span_table is None else finder.calibration
        """The finder's, if any of the trees came from a parser that is calibrated too."""

    @cached_property
    def trees(self) -> Forest:
        """The trees as they came, with a head for every phrase."""
        headed = restore_heads(self._expanded, self.bare, self._kept)
        if not self._has_chains:
            return update_head_words(headed)
        tops = sums_before(chain_sizes(self._given))[:-1]
        collapsed = self._given.with_heads(headed.is_head[tops], headed.probability[tops])
        return update_head_words(collapsed)

    @cached_property
    def arcs(self) -> Arcs | None:
        """The learned dependencies of `bare`. None if the finder has no converter."""
        scheme, arcs = self.finder.scheme, self._converted[0]
        if arcs is None or scheme is None:
            return arcs
        return scheme.mend(self.bare, arcs, self._expanded, self._kept)

    @cached_property
    def confidences(self) -> Confidences:
        """How sure the answers are. Without a calibration, each is None or NaN."""
        (converted, belief), arcs = self._converted, self.arcs
        rows = np.zeros((len(self.bare.shape.leaves), BELIEFS), np.float32)
        if converted is None or belief is None or arcs is None:
            return Confidences(self.bare, arcs, rows, [None] * len(self.bare))
        rows[:, :-1] = belief
        rows[:, -1] = (arcs.governor != converted.governor) | (arcs.relation != converted.relation)
        # The weights were fitted to the finder's own heads, which a kept mark may overrule.
        bare = self.bare
        is_passed_over = bare.probability > bare.probability[bare.head_child[bare.shape.parent]]
        overruled = set(bare.shape.tree[is_passed_over].tolist())
        calibrations = [
            self.calibration if table and tree not in overruled else None
            for tree, table in enumerate(tables_of(bare))
        ]
        return Confidences(bare, arcs, rows, calibrations)

    @cached_property
    def _converted(self) -> tuple[Arcs | None, Floats | None]:
        """The arcs before the scheme has mended them, and the converter's belief in each."""
        if not self.finder.can_convert:
            return None, None
        self._has_converted = True
        seen = _arcs_of_view(self._headed_view, self.finder, with_belief=bool(self.calibration))
        belief = None if seen.belief is None else self._view.bare_belief(seen.belief)
        return self._view.bare_arcs(replace(seen, belief=None), self.finder.scheme), belief

    def mismatches(self) -> Mismatches:
        """Count what may call for a warning, given what has been read so far.

        Labels matter only if the finder had a say, and marks only if its converter read them.
        """
        mismatches = Mismatches()
        if self._uses_labels or self._has_converted:
            mismatches.add_labels(self.bare)
        if self._has_converted:
            mismatches.add_marks(self._marked, self.bare)
        return mismatches


def find_heads(forest: Forest, finder: Finder, *, keep_marks: bool = False) -> Forest:
    """Head every phrase. With `keep_marks`, heads that are already marked stay."""
    return Analysis(forest, finder, keep_marks=keep_marks).trees


def _has_choice(bare: Forest) -> bool:
    if not bare.is_head.any():
        return bool(len(bare.shape.branching))
    return bool(bare.lacks_head[bare.shape.branching.parents].any())
