"""The one place where heads, arcs and warnings are put together.

The pipe, the verbs and the Python interface each make an `Analysis` of a batch of trees,
and read from it what they need.
"""

from functools import cached_property

from ..trees.arcs import Arcs
from ..trees.arrays import sums_before
from ..trees.bare import make_bare_with_nodes, restore_heads
from ..trees.binarization import chain_sizes, expand_unary
from ..trees.forest import Forest
from .audit import Audit
from .base import Finder, find_arcs, find_bare_heads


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
        self._expanded = expanded if keep_marks else expanded.without_heads()
        self._marked, self._kept = make_bare_with_nodes(self._expanded)
        self._uses_labels = not keep_marks or _has_choice(self._marked)
        self._has_converted = False
        self.bare = find_bare_heads(self._marked, finder, keep_marks=keep_marks)
        """The headed trees, as finders see them."""

    @cached_property
    def trees(self) -> Forest:
        """The trees as they came, with a head for every phrase."""
        headed = restore_heads(self._expanded, self.bare, self._kept)
        if not self._has_chains:
            return headed
        tops = sums_before(chain_sizes(self._given))[:-1]
        return self._given.with_heads(headed.is_head[tops], headed.probability[tops])

    @cached_property
    def arcs(self) -> Arcs | None:
        """The learned dependencies of `bare`. None if the finder has no converter."""
        if not self.finder.can_convert:
            return None
        self._has_converted = True
        return find_arcs(self.bare, self.finder)

    def audit(self) -> Audit:
        """Count what may call for a warning, given what has been read so far.

        Labels matter only if the finder had a say, and marks only if its converter read them.
        """
        audit = Audit()
        if self._uses_labels or self._has_converted:
            audit.add_labels(self.bare)
        if self._has_converted:
            audit.add_marks(self._marked, self.bare)
        return audit


def find_heads(forest: Forest, finder: Finder, *, keep_marks: bool = False) -> Forest:
    """Head every phrase. With `keep_marks`, heads that are already marked stay."""
    return Analysis(forest, finder, keep_marks=keep_marks).trees


def _has_choice(bare: Forest) -> bool:
    return bool(bare.lacks_head[bare.shape.branching.parents].any())
