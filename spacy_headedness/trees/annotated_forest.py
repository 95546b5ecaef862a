"""What the `Tree`s of one batch share. Each answer is worked out once, for all of them."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from .arcs import ROOT, ROOT_RELATION, Arcs, arc_depths
from .arrays import Bools, Ints, Strings, follow, ranges, sums_before
from .bare import has_words, make_bare_with_nodes, restore_heads, with_plain_words
from .forest import Forest
from .spines import compose_relations

_Answer = TypeVar("_Answer")


class Spelling(NamedTuple):
    """The words as a Doc has them, which brackets cannot always keep."""

    words: Sequence[str]
    spaces: Sequence[bool]
    """Whether whitespace follows each word."""


@dataclass(frozen=True, eq=False)
class AnnotatedForest:
    """A forest with all that is known of its sentences. Words are counted across its trees."""

    forest: Forest
    ids: Sequence[int | str] | None = None
    """Each tree's `sent_id`."""
    spelling: Spelling | None = None
    find_arcs: Callable[[], Arcs | None] | None = None
    """Gives the learned dependencies. They cost more than the heads, and few readers want them."""
    _answers: dict[Hashable, Any] = field(default_factory=dict, init=False)

    def remember(self, question: Hashable, answer: Callable[[], _Answer]) -> _Answer:
        if question not in self._answers:
            self._answers[question] = answer()
        known: _Answer = self._answers[question]
        return known

    @cached_property
    def is_word(self) -> Bools:
        """Which nodes are leaves other than empty elements, traces, ids and markup."""
        return has_words(self.forest) & self.forest.shape.is_leaf

    @cached_property
    def word_start(self) -> Ints:
        """The first word under each node, with the number of words appended."""
        return sums_before(self.is_word)

    def word_range(self, node: int) -> slice:
        return slice(int(self.word_start[node]), int(self.word_start[self.forest.shape.end[node]]))

    @cached_property
    def written_labels(self) -> Strings:
        """Each node's label as users see it."""
        return self.forest.with_stray_tags_written().node_labels

    @cached_property
    def plain(self) -> Forest:
        return with_plain_words(self.forest)

    @cached_property
    def words(self) -> Sequence[str]:
        if self.spelling is not None:
            return self.spelling.words
        return [self.plain.words[word] for word in self.plain.word[self.is_word].tolist()]

    def words_under(self, node: int) -> list[str]:
        return list(self.words[self.word_range(node)])

    @cached_property
    def head_leaf(self) -> Ints:
        """Where each node's path of head children ends: at a phrase, if that has no head."""
        return follow(self.forest.head_child)

    @cached_property
    def bare_with_nodes(self) -> tuple[Forest, Ints]:
        return make_bare_with_nodes(self.forest)

    @cached_property
    def is_headed(self) -> Bools:
        """Which trees have a head marked in every phrase of several children."""
        bare, nodes = self.bare_with_nodes
        phrases = bare.shape.branching.parents
        is_headed = np.ones(len(self.forest), bool)
        is_headed[self.forest.shape.tree[nodes[phrases[bare.lacks_head[phrases]]]]] = False
        return is_headed

    @cached_property
    def bare(self) -> Forest:
        """The bare view with a head for every phrase, which is arbitrary unless `is_headed`."""
        bare = self.bare_with_nodes[0]
        if not bare.lacks_head.any():
            return bare
        marks = bare.is_head[bare.shape.branching.children].astype(np.float32)
        return bare.with_heads(bare.shape.pick_heads(marks), bare.probability)

    @cached_property
    def headed_forest(self) -> Forest:
        """The forest with the heads of `bare`, so that every only child has its mark."""
        if not self.forest.lacks_head.any():
            return self.forest
        return restore_heads(self.forest, self.bare, self.bare_with_nodes[1])

    @cached_property
    def learned_arcs(self) -> Arcs | None:
        return self.find_arcs() if self.find_arcs else None

    @cached_property
    def arcs(self) -> Arcs:
        """The learned dependencies, or else the percolated ones."""
        return self.learned_arcs or compose_relations(self.bare)[0]

    def parts(self, tops: Ints) -> "AnnotatedForest":
        """Cut out the subtree of each given node as a sentence, with its spelling and arcs."""
        shape = self.forest.shape
        if np.array_equal(tops, shape.roots):
            return self
        forest = self.forest.subtrees(tops)
        ids = self.ids and [self.ids[tree] for tree in shape.tree[tops].tolist()]
        if self.spelling is None and self.find_arcs is None:
            return AnnotatedForest(forest, ids)
        starts = self.word_start[tops]
        sizes = self.word_start[shape.end[tops]] - starts
        if AnnotatedForest(forest).is_word.sum() != sizes.sum():
            return AnnotatedForest(forest, ids)  # Cut out of its tree, a trace may pass for a word.
        spelling, words = self.spelling, ranges(starts, sizes).tolist()
        if spelling is not None:
            spelling = Spelling(
                [spelling.words[i] for i in words], [spelling.spaces[i] for i in words]
            )
        return AnnotatedForest(forest, ids, spelling, partial(self._arcs_within, starts, sizes))

    def with_forest(self, forest: Forest) -> "AnnotatedForest":
        """Replace the trees with others over the same words, and keep all else."""
        return replace(self, forest=forest)

    @classmethod
    def join(
        cls, forests: Sequence["AnnotatedForest"], ids: Sequence[int | str]
    ) -> "AnnotatedForest":
        """The trees of all, with their spelling but without their arcs."""
        spelling = None
        if any(annotated.spelling for annotated in forests):
            each = [x.spelling or Spelling(x.words, [True] * len(x.words)) for x in forests]
            spelling = Spelling(
                [word for x in each for word in x.words], [gap for x in each for gap in x.spaces]
            )
        return cls(Forest.join([annotated.forest for annotated in forests]), ids, spelling)

    def __reduce__(self) -> tuple[Any, ...]:
        # The arcs travel, and not the finder that makes them.
        return _restore, (self.forest, self.ids, self.spelling, self.learned_arcs)

    def _arcs_within(self, starts: Ints, sizes: Ints) -> Arcs | None:
        """Cut the arcs to runs of words.

        In each run, the word nearest the root becomes the root, and governs every word whose
        governor lies outside the run.
        """
        if (arcs := self.learned_arcs) is None:
            return None
        depths = self.remember("depths", lambda: arc_depths(arcs.governor))
        words, offsets = ranges(starts, sizes), sums_before(sizes)[:-1]
        governor, relation = arcs.governor[words], arcs.relation[words]
        for start, size, offset in np.stack([starts, sizes, offsets], 1)[sizes > 0].tolist():
            local = governor[offset : offset + size] - start
            root = int(depths[start : start + size].argmin())
            local[(local < 0) | (local >= size)] = root
            governor[offset : offset + size] = local + offset
            governor[offset + root], relation[offset + root] = ROOT, ROOT_RELATION
        upos = None if arcs.upos is None else arcs.upos[words]
        return replace(arcs, governor=governor, relation=relation, upos=upos)


def _restore(
    forest: Forest, ids: Sequence[int | str] | None, spelling: Spelling | None, arcs: Arcs | None
) -> AnnotatedForest:
    return AnnotatedForest(forest, ids, spelling, lambda: arcs)
