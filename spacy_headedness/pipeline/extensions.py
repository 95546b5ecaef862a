"""The getters behind `Doc._.`, `Span._.` and `Token._.`, each under its public name."""

from collections.abc import Callable
from itertools import compress

from spacy.tokens import Doc, Span, Token

from ..trees.bare import make_bare_with_nodes, restore_heads
from ..trees.binarization import binarize
from ..trees.forest import Forest
from ..trees.tree import Tree
from .anchors import anchor_claims
from .dependencies import Dependency, DocArcs
from .sentence import find_constituent, require_heads, sentences_in
from .storage import parses_in, read_trees


def headed_trees(doc: Doc) -> list[Tree | None]:
    """One tree for each sentence that has a word. None where it could not be parsed."""
    return _trees(doc, lambda forest: forest)


def binarized_trees(doc: Doc) -> list[Tree | None]:
    return _trees(doc, binarize)


def dependencies(doc: Doc) -> list[Dependency]:
    return DocArcs(doc, list(parses_in(doc))).by_token()


def conllu(doc: Doc) -> str:
    return DocArcs(doc, list(parses_in(doc))).conllu()


def constituent_spans(doc: Doc) -> list[Span]:
    """Every phrase as a Span with its category as label, in preorder."""
    return [
        sentence.span(node)
        for sentence in sentences_in(doc[:])
        if sentence.parse.is_parsed
        for chain in sentence.index.chains.values()
        for node in chain
        if not sentence.index.bare.shape.is_leaf[node]
    ]


def head_token(span: Span) -> Token | None:
    """The span's anchor. None only if the span has no visible token."""
    claim = max(anchor_claims(span), default=None)
    return None if claim is None else span.doc[claim[-1]]


def head_child(span: Span) -> Span | None:
    """None unless the span is a phrase. In a unary chain, its label says which one."""
    found = find_constituent(span)
    if found is None or not found[0].parse.is_parsed:
        return None
    sentence, chain = found
    headed = sentence.index.headed
    named = [node for node in chain if headed.node_labels[node] == span.label_]
    phrases = [node for node in named[-1:] or chain if not headed.shape.is_leaf[node]]
    return sentence.span(int(headed.head_child[phrases[-1]])) if phrases else None


def maximal_projection(token: Token) -> Span | None:
    """The largest constituent that the token heads, which may be the token alone."""
    alone = token.doc[token.i : token.i + 1]
    for sentence in sentences_in(alone):
        if sentence.parse.is_parsed:
            index = sentence.index
            top = index.headed.projections[sentence.leaves_in(alone).start]
            return sentence.span(index.chains[index.extents[top]][0])
    return None


def _trees(doc: Doc, transform: Callable[[Forest], Forest]) -> list[Tree | None]:
    parses = [parse for parse in parses_in(doc) if parse.tree]
    has_tree = [parse.is_parsed for parse in parses]
    forest = read_trees(list(compress(parses, has_tree)))
    bare, kept = make_bare_with_nodes(forest)
    headed = require_heads(bare)
    if forest.lacks_head.any():
        forest = restore_heads(forest, headed, kept)
    forest = transform(forest)
    roots = iter(forest.shape.roots.tolist())
    return [Tree(forest, next(roots)) if is_there else None for is_there in has_tree]
