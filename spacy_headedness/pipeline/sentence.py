"""One parsed sentence, indexed for look-ups by token and span."""

from bisect import bisect_left
from functools import cached_property, lru_cache

from spacy.tokens import Doc, Span

from ..errors import HeadednessError
from ..trees.arcs import ROOT, arc_depths, percolate, subtree_sizes
from ..trees.bare import make_bare
from ..trees.forest import Forest
from ..trees.labels import WRAPPER
from .storage import Parse, parses_in, read_arcs, read_trees


def require_heads(bare: Forest) -> Forest:
    """Refuse trees with a head left to choose. An only child needs no mark."""
    if bare.lacks_head[bare.shape.branching.parents].any():
        raise HeadednessError(
            "This Doc has trees but no heads yet. Add nlp.add_pipe('constituent_heads'), "
            "and run the pipeline on the Doc: doc = nlp(doc)."
        )
    is_only_child = bare.lacks_head[bare.shape.parent] & (bare.shape.depth > 0)
    return bare.with_heads(bare.is_head | is_only_child, bare.probability)


class TreeIndex:
    """The part that depends only on the tree, and so can be cached. It counts leaves."""

    def __init__(self, parse: Parse):
        self.parse = parse
        self.bare = make_bare(read_trees([parse]))
        shape = self.bare.shape
        self.extents = list(zip(shape.token_start.tolist(), shape.token_end.tolist(), strict=False))

    @cached_property
    def headed(self) -> Forest:
        return require_heads(self.bare)

    @cached_property
    def chains(self) -> dict[tuple[int, int], list[int]]:
        """The nodes over each run of leaves from the top down, without unary wrappers."""
        chains: dict[tuple[int, int], list[int]] = {}
        for node, extent in enumerate(self.extents):
            is_wrapper = self.bare.node_labels[node] == WRAPPER
            if not (is_wrapper and self.extents[node + 1 : node + 2] == [extent]):
                chains.setdefault(extent, []).append(node)
        return chains

    @cached_property
    def prominence(self) -> list[tuple[int, int]]:
        """For each leaf: minus its number of arcs from the root, and its subtree's size."""
        governor = percolate(self.headed)
        arcs = read_arcs([self.parse], self.bare)
        if arcs is not None:
            # Learned arcs refine percolation only while they keep every phrase's head on top.
            phrase = self.bare.shape.parent[self.headed.projections]
            is_sibling = (phrase[arcs.governor] == phrase) & (arcs.governor != ROOT)
            if (is_sibling | (arcs.governor == governor)).all():
                governor = arcs.governor
        depths, sizes = arc_depths(governor), subtree_sizes(governor)
        return list(zip((-depths).tolist(), sizes.tolist(), strict=True))


@lru_cache(maxsize=512)
def _index(tree: str, governors: tuple[int, ...]) -> TreeIndex:
    return TreeIndex(Parse(0, 0, tree, governors=governors, relations=[""] * len(governors)))


class ParsedSentence:
    def __init__(self, doc: Doc, parse: Parse):
        self.doc = doc
        self.parse = parse
        self.tokens = parse.leaf_tokens
        self.index = _index(parse.tree, tuple(parse.governors))

    def leaves_in(self, span: Span) -> range:
        return range(bisect_left(self.tokens, span.start), bisect_left(self.tokens, span.end))

    def span(self, node: int, *, labelled: bool = True) -> Span:
        first, end = self.index.extents[node]
        label = self.index.bare.node_labels[node] if labelled else ""
        return Span(self.doc, self.tokens[first], self.tokens[end - 1] + 1, label)


def sentences_in(span: Span) -> list[ParsedSentence]:
    """The sentences that have a word in the span."""
    parses = parses_in(span.doc, span.start, span.end)
    sentences = (ParsedSentence(span.doc, parse) for parse in parses if parse.tree)
    return [sentence for sentence in sentences if sentence.leaves_in(span)]


def find_constituent(span: Span) -> tuple[ParsedSentence, list[int]] | None:
    """The nodes that cover just the span's words, whatever whitespace is at its edges."""
    sentences = sentences_in(span)
    if len(sentences) != 1:
        return None
    leaves = sentences[0].leaves_in(span)
    chain = sentences[0].index.chains.get((leaves.start, leaves.stop))
    return (sentences[0], chain) if chain else None
