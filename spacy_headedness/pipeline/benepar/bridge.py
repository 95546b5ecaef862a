"""Read the parse that benepar's own pipe leaves, and keep its extensions working on our copy."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span, Token

from ...errors import HeadednessError
from ...parsing.charts import Chart, forest_of
from ...trees.brackets import write_brackets
from ...trees.labels import escape, is_invisible
from ..doc.index import DocTrees, trees_in
from ..doc.records import BENEPAR_KEY, Parse, with_trees
from ..doc.tags import given_tag

_SQUARE_AND_CURLY = str.maketrans({"[": "-LSB-", "]": "-RSB-", "{": "-LCB-", "}": "-RCB-"})


def parses_from_benepar(doc: Doc) -> list[Parse]:
    data = doc.user_data[BENEPAR_KEY]
    if data.token_offsets != [token.idx for token in doc]:
        raise HeadednessError(
            "The Doc was retokenized after benepar parsed it. Retokenize before the parser runs."
        )
    parses, charts, words, start = [], [], [], 0
    bounds = [*data.loc_to_constituent.tolist(), len(data.starts)]
    while start < len(doc):
        end = int(data.ends[bounds[start]])
        rows, sentence = slice(bounds[start], bounds[end]), doc[start:end]
        spans = zip(
            data.starts[rows] - start, data.ends[rows] - start, data.labels[rows], strict=True
        )
        phrases = [(a, b, label) for a, b, chain in spans for label in data.label_vocab[chain]]
        skipped = [token.i - start for token in sentence if is_invisible(token.text)]
        parses.append(Parse(start, end, skipped=skipped))
        if tokens := [doc[i] for i in parses[-1].leaf_tokens]:
            tags = ["" if is_invisible(token.text) else given_tag(token) for token in sentence]
            places = {token.i - start: leaf for leaf, token in enumerate(tokens)}
            charts.append(Chart(phrases, tags).onto(places, [""] * len(tokens)))
            words.append([token.text for token in tokens])
        start = end
    filled = iter(with_trees([x for x in parses if x.word_count], forest_of(charts, words)))
    return [next(filled) if parse.word_count else parse for parse in parses]


def _labels(trees: DocTrees, chain: list[int]) -> tuple[str, ...]:
    bare = trees.bare
    return tuple(bare.node_labels[node] for node in chain if not bare.shape.is_leaf[node])


def _parse_string(trees: DocTrees, chain: list[int]) -> str:
    tree = trees.bare.subtrees(np.array(chain[:1])).without_columns()
    escaped = replace(tree, words=[escape(word) for word in tree.words])
    return write_brackets(escaped, heads=False)[0].translate(_SQUARE_AND_CURLY)


def _constituents(trees: DocTrees, chain: list[int]) -> Iterator[Span]:
    for node in range(chain[0], trees.bare.shape.end[chain[0]]):
        if trees.chains[trees.extents[node]][0] == node:
            yield trees.span_of_words(*trees.extents[node])


def _children(trees: DocTrees, chain: list[int]) -> Iterator[Span]:
    for node in trees.bare.shape.children(chain[-1]):
        yield trees.span_of_words(*trees.extents[node])


def _parent(trees: DocTrees, chain: list[int]) -> Span | None:
    parent, extents = int(trees.bare.shape.parent[chain[0]]), trees.extents
    is_top = parent < 0 or extents[parent] == extents[chain[0]]
    return None if is_top else trees.span_of_words(*extents[parent])


# Our getter for each extension, and its value for a span of whitespace.
_GETTERS: dict[str, tuple[Callable[..., Any], Any]] = {
    "labels": (_labels, ()),
    "parse_string": (_parse_string, ""),
    "constituents": (_constituents, ()),
    "children": (_children, ()),
    "parent": (_parent, None),
}


def extend_benepar_extensions() -> None:
    for name in _GETTERS:
        _, _, theirs, _ = Span.get_extension(name)
        getter = partial(_get, name, theirs)
        Span.set_extension(name, getter=getter, force=True)
        if name in ("labels", "parse_string", "parent"):
            Token.set_extension(name, getter=getter, force=True)


def _get(name: str, theirs: Any, owner: Span | Token) -> Any:
    span = owner.doc[owner.i : owner.i + 1] if isinstance(owner, Token) else owner
    ours, blank = _GETTERS[name]
    if BENEPAR_KEY in span.doc.user_data:
        return theirs(span)
    trees = trees_in(span)
    start, end = trees.words_in(span)
    if chain := trees.chains.get((start, end)):
        return ours(trees, chain)
    if start < end:
        from benepar import NonConstituentException

        raise NonConstituentException(f"Span is not a constituent: {span}")
    return blank
