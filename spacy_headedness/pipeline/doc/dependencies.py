"""A Doc's dependencies: by token, as CoNLL-U, and in spaCy's own attributes.

They are the learned arcs where the finder left any, and otherwise the percolated ones.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ...containers.tree import SPACY_ROOT, Dependency, group_dependencies
from ...formats.conllu_output import conllu_by_tree, valid_form
from ...formats.upos import universal_tags
from ...schemes.enhanced import enhanced_arcs
from ...trees.arcs import UNKNOWN_RELATION
from .index import DocTrees, trees_in
from .records import BENEPAR_KEY, Parse
from .snapshot import parses_in
from .tags import features_under, lemma_under, set_tag


def dependencies_by_token(trees: DocTrees) -> list[Dependency]:
    """A token without a leaf hangs on the word before it, or else on the one after."""
    trees.require_heads(0, len(trees.tokens))
    found = [Dependency(token, SPACY_ROOT) for token in range(len(trees.doc))]
    words = set(trees.tokens)
    for parse in trees.stored:
        tokens = range(parse.start, parse.end)
        neighbour = next((token for token in tokens if token in words), parse.start)
        for token in tokens:
            if token in words:
                neighbour = token
            elif token != neighbour:
                found[token] = Dependency(neighbour, UNKNOWN_RELATION)
    for parse, governors, relations in _arcs_by_sentence(trees):
        leaves = parse.leaf_tokens
        for token, governor, relation in zip(leaves, governors, relations, strict=True):
            if governor:
                found[token] = Dependency(leaves[governor - 1], relation)
    return found


def enhanced_by_token(trees: DocTrees) -> list[tuple[Dependency, ...]]:
    """A token without a leaf has only its basic dependency."""
    found: list[tuple[Dependency, ...]] = [(x,) for x in dependencies_by_token(trees)]
    if trees.tokens:
        by_word = group_dependencies(enhanced_arcs(trees.headed), trees.tokens.__getitem__)
        for token, dependencies in zip(trees.tokens, by_word, strict=True):
            found[token] = dependencies
    return found


def _arcs_by_sentence(trees: DocTrees) -> Iterable[tuple[Parse, Sequence[int], Sequence[str]]]:
    """Governors are counted as in CoNLL. Stored arcs need no tree to be read."""
    if all(parse.governors for parse in trees.parses):
        return ((parse, parse.governors, parse.relations) for parse in trees.parses)
    arcs, split = trees.annotated.arcs, trees.bare.shape.sentences.split
    governors, relations = arcs.in_sentences(trees.bare).tolist(), arcs.relation.tolist()
    return zip(trees.parses, split(governors), split(relations), strict=True)


def write_doc_conllu(trees: DocTrees) -> str:
    trees.require_heads(0, len(trees.tokens))
    tokens = list(map(trees.doc.__getitem__, trees.tokens))
    tags = trees.bare.token_tags
    lemmas = [valid_form(" ".join(lemma.split())) for lemma in map(lemma_under, tokens, tags)]
    features = list(map(_in_ud_order, map(features_under, tokens, tags)))
    return "".join(conllu_by_tree(trees.annotated, lemmas=lemmas, features=features))


@lru_cache(maxsize=1 << 12)
def _in_ud_order(morph: str) -> str:
    """UD sorts features and their values without regard to case, and spaCy with it.

    >>> _in_ud_order("NumType=Card|Number=Sing"), _in_ud_order("")
    ('Number=Sing|NumType=Card', '_')
    """
    pairs = (feature.partition("=") for feature in "".join(morph.split()).split("|") if feature)
    features = [f"{name}={','.join(sorted(x.split(','), key=str.lower))}" for name, _, x in pairs]
    return "|".join(sorted(features, key=str.lower)) or "_"


def write_to_tokens(doc: Doc) -> None:
    """Set `head` and `dep`, and a `pos` that fits them, since `noun_chunks` reads it.

    A scheme's tags replace the Doc's. Those that follow from `tag_` alone only fill gaps.
    """
    trees = trees_in(doc)
    if doc.has_annotation("DEP"):  # The parser has left the tags that went with those relations.
        for token, tag in zip(trees.tokens, trees.bare.token_tags.tolist(), strict=True):
            set_tag(doc[token], tag)
    rows = [
        ((governor - token) % 2**64, doc.vocab.strings.add(relation))
        for token, (governor, relation) in enumerate(dependencies_by_token(trees))
    ]
    columns: Any = np.array(rows, np.uint64)
    doc.from_array(["HEAD", "DEP"], columns)
    tags = [tag for parse in trees.parses for tag in parse.upos]
    has_scheme = bool(tags)
    if len(tags) < len(trees.tokens):
        arcs = trees.annotated.arcs
        tags = list(universal_tags(trees.bare, arcs.relation) if arcs.upos is None else arcs.upos)
    for token, tag in zip(trees.tokens, tags, strict=True):
        if has_scheme or not doc[token].pos:
            doc[token].pos_ = tag


def has_our_arcs(doc: Doc) -> bool:
    """Whether the tokens hold the arcs of the Doc's trees, as after `set_dependencies`."""
    if not len(doc) or not doc[0].dep or BENEPAR_KEY in doc.user_data:
        return False
    if not all(parse.probabilities for parse in parses_in(doc) if parse.tree):
        return False  # No finder has run, so the arcs are another parser's.
    return [(token.head.i, token.dep_) for token in doc] == dependencies_by_token(trees_in(doc))
