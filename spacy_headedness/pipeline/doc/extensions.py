"""The extensions of Doc, Span and Token. Each is a function here, under its public name."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from spacy.tokens import Doc, Span, Token

from ...confidence.calibration import shown
from ...containers.tree import Dependency, Tree, trees_of
from ...trees.anchors import pick_anchor
from ...trees.coordination import conjuncts
from ...trees.labels import is_invisible
from .clauses import Clause
from .dependencies import dependencies_by_token, enhanced_by_token, write_doc_conllu
from .index import DocTrees, trees_in
from .views import view_by_sentence, view_by_token, view_of_clauses, view_of_phrases

_Getter = TypeVar("_Getter", bound=Callable[[Any], Any])

_GETTERS: list[tuple[Any, Callable[[Any], Any]]] = []


def register_extensions() -> None:
    """Names are global in spaCy, so this waits until our pipes or our data are used.

    A name that other code has taken stays theirs.
    """
    for owner, getter in _GETTERS:
        if not owner.has_extension(getter.__name__):
            owner.set_extension(getter.__name__, getter=getter)


def _extension(owner: type) -> Callable[[_Getter], _Getter]:
    def add(getter: _Getter) -> _Getter:
        _GETTERS.append((owner, getter))
        return getter

    return add


@_extension(Doc)
def headed_trees(doc: Doc) -> Sequence[Tree]:
    """One tree for each sentence that has a word."""
    return view_by_sentence(doc, _headed_trees)


@_extension(Doc)
def binarized_trees(doc: Doc) -> Sequence[Tree]:
    return view_by_sentence(doc, _binarized_trees)


@_extension(Doc)
def dependencies(doc: Doc) -> Sequence[Dependency]:
    return view_by_token(doc, dependencies_by_token)


@_extension(Doc)
def enhanced_dependencies(doc: Doc) -> Sequence[tuple[Dependency, ...]]:
    """All of each token's dependencies in enhanced UD."""
    return view_by_token(doc, enhanced_by_token)


@_extension(Doc)
def clauses(doc: Doc) -> Sequence[Clause]:
    """A clause for each verb that heads one, in the order of the verbs."""
    return view_of_clauses(doc)


@_extension(Doc)
def conllu(doc: Doc) -> str:
    return write_doc_conllu(trees_in(doc))


@_extension(Doc)
def constituent_spans(doc: Doc) -> Sequence[Span]:
    """Every phrase as a Span with its category as label, in preorder."""
    return view_of_phrases(doc)


@_extension(Span)
def head_token(span: Span) -> Token | None:
    """The span's anchor. None only if the span has no visible token."""
    if not len(span):
        return None
    trees = trees_in(span)
    start, end = trees.words_in(span)
    if start == end:
        return None
    trees.require_heads(start, end)
    token = span.doc[trees.tokens[pick_anchor(trees.traits, start, end)]]
    return None if is_invisible(token.text) else token


@_extension(Span)
def head_confidence(span: Span) -> float | None:
    """The probability that `head_token` is right. None unless the models are calibrated."""
    if head_token(span) is None:
        return None
    trees = trees_in(span)
    start, end = trees.words_in(span)
    return trees.confidences.of_anchor(np.arange(start, end), pick_anchor(trees.traits, start, end))


@_extension(Span)
def phrase_confidence(span: Span) -> float | None:
    """The probability that the span is a phrase, whether or not the tree has it."""
    if not len(span):
        return None
    trees = trees_in(span)
    start, end = trees.words_in(span)
    return trees.confidences.of_phrase(start, end) if start < end else None


@_extension(Span)
def head_child(span: Span) -> Span | None:
    """None unless the span is a phrase. In a unary chain, its label says which one."""
    trees = trees_in(span)
    if (node := trees.constituent(span)) is None:
        return None
    trees.require_heads(*trees.extents[node])
    head = int(trees.bare.head_child[node])
    return None if head == node else trees.span(head)


@_extension(Span)
def tree(span: Span) -> Tree | None:
    """The span's node in its sentence's tree. None unless the span is a constituent."""
    trees = trees_in(span)
    node = trees.constituent(span)
    return None if node is None else trees.tree(node)


@_extension(Span)
def child_phrases(span: Span) -> list[Span]:
    """A phrase's children, labelled with their categories or tags."""
    trees = trees_in(span)
    node = trees.constituent(span)
    return [] if node is None else list(map(trees.span, trees.bare.shape.children(node)))


@_extension(Span)
def conjunct_phrases(span: Span) -> list[Span]:
    """The items of a coordinated phrase. One of several nodes has the label of their parent."""
    trees = trees_in(span)
    node, bare = trees.constituent(span), trees.bare
    return [
        trees.span_of_words(
            trees.extents[item[0]][0],
            trees.extents[item[-1]][1],
            bare.node_labels[bare.shape.parent[item[0]] if item[1:] else item[0]],
        )
        for item in ([] if node is None else conjuncts(bare, node))
    ]


@_extension(Span)
def parent_phrase(span: Span) -> Span | None:
    """The smallest phrase above the span. Only a labelled span has one with the same words."""
    trees = trees_in(span)
    extent, shape = trees.words_in(span), trees.bare.shape
    if extent[0] == extent[1]:
        return None
    node = trees.constituent(span)
    if node is not None and trees.bare.node_labels[node] == span.label_:
        # A Span stands for the lowest node with its label, so it cannot name one above that.
        chain, labels = trees.chains[extent], trees.bare.node_labels
        below = set(labels[chain[chain.index(node) :]])
        if above := [other for other in chain if labels[other] not in below]:
            return trees.span(above[-1])
    node = int(shape.leaves[extent[0]])
    while node >= 0 and (trees.extents[node] == extent or trees.extents[node][1] < extent[1]):
        node = int(shape.parent[node])
    return trees.span(node) if node >= 0 else None


@_extension(Token)
def maximal_projection(token: Token) -> Span | None:
    """The largest constituent that the token heads, which may be the token alone."""
    alone = token.doc[token.i : token.i + 1]
    trees = trees_in(alone)
    start, end = trees.words_in(alone)
    if start == end:
        return None
    trees.require_heads(start, end)
    return trees.span(trees.chains[trees.extents[trees.bare.projections[start]]][0])


@_extension(Token)
def arc_confidence(token: Token) -> float | None:
    """The probability that the word's governor and relation are right."""
    alone = token.doc[token.i : token.i + 1]
    trees = trees_in(alone)
    start, end = trees.words_in(alone)
    return shown(trees.confidences.of_arcs[start]) if start < end else None


def _headed_trees(trees: DocTrees) -> list[Tree]:
    trees.require_heads(0, len(trees.tokens))
    return trees_of(trees.headed)


def _binarized_trees(trees: DocTrees) -> list[Tree]:
    return [tree.binarize() for tree in _headed_trees(trees)]
