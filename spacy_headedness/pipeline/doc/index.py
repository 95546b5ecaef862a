"""A Doc's trees, read once and indexed for look-ups by token and span."""

import weakref
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np
from spacy.tokens import Doc, Span

from ...confidence.answers import Confidences
from ...containers.tree import Tree
from ...errors import HeadednessError
from ...formats.upos import universal_tags
from ...trees.anchors import anchor_traits
from ...trees.annotated_forest import AnnotatedForest, Spelling
from ...trees.arcs import Arcs
from ...trees.arrays import Ints
from ...trees.forest import Forest
from ...trees.labels import WRAPPER
from ...trees.non_words import sentence_ids
from ...trees.spines import compose_relations
from .records import Parse, arcs_of, confidences_of, forest_of, read_aligned
from .snapshot import Snapshot, snapshot_of

_Answer = TypeVar("_Answer")


def trees_in(tokens: Doc | Span) -> "DocTrees":
    """Give the whole Doc's index, having checked only that these tokens' sentences still fit it."""
    doc = tokens.doc
    start, end = (tokens.start, tokens.end) if isinstance(tokens, Span) else (0, len(doc))
    return index_of(doc, snapshot_of(doc, start, end))


def index_of(doc: Doc, snapshot: Snapshot) -> "DocTrees":
    if snapshot.index is None:
        snapshot.index = DocTrees(doc, snapshot)
    trees: DocTrees = snapshot.index
    return trees


class DocTrees:
    """The trees of a snapshot, with look-ups into them. It reads no token, as those may change.

    Words and nodes are those of the bare trees, counted across the Doc.
    A chain is the nodes over one run of words from the top down, without unary wrappers.
    """

    def __init__(self, doc: Doc, snapshot: Snapshot):
        self._doc = weakref.ref(doc)  # The Doc holds this object, and should be freed at once.
        self.stored = snapshot.parses
        self._tokens, self._forest, self._traits = snapshot.tokens, snapshot.forest, snapshot.traits
        aligned = self.stored if self._traits is not None else self._aligned[0]
        self.parses = [parse for parse in aligned if parse.tree]
        """The parses that have a tree. A sentence of whitespace alone has none."""
        self.tokens = [token for parse in self.parses for token in parse.leaf_tokens]
        """The index in the Doc of each word."""
        self._answers: dict[Any, Any] = {}

    @property
    def doc(self) -> Doc:
        doc = self._doc()
        assert doc is not None
        return doc

    def require_heads(self, start: int, end: int) -> None:
        """Refuse words in sentences that no finder has seen."""
        if self._traits is None and self._headless_words[end] > self._headless_words[start]:
            raise HeadednessError(
                "This Doc has trees but no heads yet. Add nlp.add_pipe('constituent_heads'), "
                "and run the pipeline on the Doc: doc = nlp(doc)."
            )

    def remember(self, make: Callable[["DocTrees"], _Answer]) -> _Answer:
        """Call `make` once and keep its answer. It must not read the Doc, as that may change."""
        if make not in self._answers:
            self._answers[make] = make(self)
        known: _Answer = self._answers[make]
        return known

    @cached_property
    def annotated(self) -> AnnotatedForest:
        forest = self._aligned[1]
        own_ids = sentence_ids(forest)
        ids = [own_ids.get(number, number + 1) for number in range(len(forest))]
        return AnnotatedForest(
            forest, ids, self.spelling, partial(_stored_arcs, self.parses, forest)
        )

    @cached_property
    def spelling(self) -> Spelling:
        strings = self.doc.vocab.strings
        orths, offsets = self._tokens[self.tokens].T.tolist()
        words, starts = [strings[orth] for orth in orths], set(offsets)
        spaces = [x + len(word) not in starts for x, word in zip(offsets, words, strict=True)]
        return Spelling(words, spaces)

    @cached_property
    def headed(self) -> AnnotatedForest:
        """The trees as users get them. In one that has its heads, each only child is marked too."""
        annotated = self.annotated
        if not annotated.forest.lacks_head.any():
            return annotated
        forest = annotated.forest
        is_headed = annotated.is_headed[forest.shape.tree]
        is_head = np.where(is_headed, annotated.headed_forest.is_head, forest.is_head)
        return annotated.with_forest(forest.with_heads(is_head, forest.probability))

    @cached_property
    def bare(self) -> Forest:
        return self.annotated.bare

    @cached_property
    def confidences(self) -> Confidences:
        return confidences_of(self.parses, self.bare, self.annotated.learned_arcs)

    @property
    def traits(self) -> Ints:
        """The anchor rule's row for each word. It means nothing in a sentence without heads."""
        return self._found_traits if self._traits is None else self._traits

    @cached_property
    def extents(self) -> list[tuple[int, int]]:
        """The run of words under each node."""
        shape = self.bare.shape
        return list(zip(shape.token_start.tolist(), shape.token_end.tolist(), strict=False))

    @cached_property
    def chains(self) -> dict[tuple[int, int], list[int]]:
        chains: dict[tuple[int, int], list[int]] = {}
        labels = self.bare.node_labels
        for node, (extent, label) in enumerate(zip(self.extents, labels, strict=True)):
            if label != WRAPPER or self.extents[node + 1 : node + 2] != [extent]:
                chains.setdefault(extent, []).append(node)
        return chains

    @cached_property
    def phrases(self) -> list[int]:
        """The nodes that are phrases, in preorder."""
        is_leaf = self.bare.shape.is_leaf
        nodes = (node for chain in self.chains.values() for node in chain)
        return [node for node in nodes if not is_leaf[node]]

    def words_in(self, span: Span) -> tuple[int, int]:
        return bisect_left(self.tokens, span.start), bisect_left(self.tokens, span.end)

    def constituent(self, span: Span) -> int | None:
        """The node over just the span's words, whatever whitespace is at its edges.

        In a chain, it is the lowest with the span's label, or else the lowest phrase.
        """
        chain = self.chains.get(self.words_in(span))
        if not chain:
            return None
        named = [node for node in chain if self.bare.node_labels[node] == span.label_]
        phrases = [node for node in chain if not self.bare.shape.is_leaf[node]]
        return (named or phrases or chain)[-1]

    def span(self, node: int) -> Span:
        return self.span_of_words(*self.extents[node], self.bare.node_labels[node])

    def span_of_words(self, first: int, end: int, label: str = "") -> Span:
        return Span(self.doc, self.tokens[first], self.tokens[end - 1] + 1, label)

    def tree(self, node: int) -> Tree:
        return Tree(self.headed, int(self.annotated.bare_with_nodes[1][node]))

    @cached_property
    def _aligned(self) -> tuple[Sequence[Parse], Forest]:
        return read_aligned(self.stored, self._forest)

    @cached_property
    def _found_traits(self) -> Ints:
        return anchor_traits(self.bare, self.annotated.learned_arcs)

    @cached_property
    def _headless_words(self) -> list[int]:
        """How many of the words before each lie in sentences without heads."""
        is_headless = ~self.annotated.is_headed[self.bare.shape.sentences.group]
        return [0, *np.cumsum(is_headless).tolist()]


def join_trees(indexes: Sequence[DocTrees]) -> AnnotatedForest:
    """The trees of several Docs as one batch, with their spelling and their arcs."""
    if len(indexes) == 1:
        return indexes[0].annotated
    parses = [parse for trees in indexes for parse in trees.parses]
    words = [word for trees in indexes for word in trees.spelling.words]
    spaces = [space for trees in indexes for space in trees.spelling.spaces]
    forest = forest_of(parses)
    return AnnotatedForest(
        forest, None, Spelling(words, spaces), partial(_stored_arcs, parses, forest)
    )


def _stored_arcs(parses: Sequence[Parse], forest: Forest) -> Arcs | None:
    if not any(parse.governors for parse in parses):
        return None
    # A Doc that was joined from Docs of several schemes follows none of them as a whole.
    enhancements = {parse.enhancement for parse in parses}
    enhancement = enhancements.pop() if len(enhancements) == 1 else None
    return replace(_joined_arcs(parses, AnnotatedForest(forest).bare), enhancement=enhancement)


def _joined_arcs(parses: Sequence[Parse], bare: Forest) -> Arcs:
    """Percolation fills in for sentences that have no arcs."""
    has_upos = any(parse.upos for parse in parses)
    if (arcs := arcs_of(parses, bare)) is not None and (arcs.upos is not None or not has_upos):
        return arcs
    percolated = compose_relations(bare)[0]
    governors, relation = percolated.in_sentences(bare), percolated.relation
    starts = bare.shape.sentences.starts.tolist()
    for parse, start in zip(parses, starts, strict=True):
        governors[start : start + len(parse.governors)] = parse.governors
        relation[start : start + len(parse.relations)] = parse.relations
    arcs = Arcs.from_sentences(bare, governors, relation)
    if not has_upos:
        return arcs
    upos = universal_tags(bare, relation)
    for parse, start in zip(parses, starts, strict=True):
        upos[start : start + len(parse.upos)] = parse.upos
    return replace(arcs, upos=upos)
