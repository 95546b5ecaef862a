"""How tags pass between a Doc's tokens and its trees.

The tokens' tags fill in for a parser that predicts none, or writes a placeholder such as `(_ cat)`.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from spacy.tokens import MorphAnalysis, Token

from ...data import DATA
from ...errors import HeadednessError
from ...formats.upos import WordKind, universal_tag
from ...morphology import Word, load_morphology
from ...trees.arrays import Groups, intern
from ...trees.bare import has_words
from ...trees.forest import Forest
from ...trees.labels import PLACEHOLDER_TAGS, escape
from ...trees.table_files import table_rows

# Treebanks have these too, for a word or two. They are placeholders where a tree has no other.
_IF_ALONE = frozenset(["XX", "X", "-", "TAG", "POS"])
_ANY = PLACEHOLDER_TAGS | _IF_ALONE


def given_tag(token: Token) -> str:
    """The tag from an earlier pipe, where the parser sets none."""
    if not token.tag_:
        raise HeadednessError(
            f"Token {token.i} ({token.text!r}) has no tag, and heads depend on tags. Add a "
            "tagger before the parser, or use a benepar model that predicts tags and leave "
            "disable_tagger off."
        )
    return token.tag_


def set_tag(token: Token, tag: str) -> None:
    """Set `tag_`, and renew the `pos_`, features and lemma that came from another tag."""
    if token.pos and (old := token.tag_) != tag:
        word = token.lower_
        before, after = (universal_tag(WordKind(x, word), "") for x in (old, tag))
        if before != after:  # Otherwise the earlier pipe knows more, as that "is" is an AUX.
            token.pos_ = after
    if token.has_morph() and token.tag_ != tag:
        token.morph = MorphAnalysis(token.vocab, features_under(token, tag))
    if token.lemma:
        token.lemma_ = lemma_under(token, tag)
    token.tag_ = tag


def lemma_under(token: Token, tag: str) -> str:
    """The token's lemma, or the English one for this tag if the token's goes with another."""
    if token.lemma and token.tag_ not in (tag, "") and token.lang_ == "en":
        return load_morphology().analyze(Word(token.text, tag))[0]
    return token.lemma_


def features_under(token: Token, tag: str) -> str:
    """The token's features, or those of this tag if the token's go with another."""
    if token.has_morph() and token.tag_ not in (tag, ""):
        return _features_of_tags().get(tag, "")
    return str(token.morph)


@cache
def _features_of_tags() -> dict[str, str]:
    path = DATA / "features.txt"
    return {tag: features for _, (tag, features) in table_rows(path.read_text("utf-8"), str(path))}


def without_placeholders(tags: list[str]) -> list[str]:
    """One sentence's tags, with an empty one for each placeholder.

    >>> without_placeholders(["XX", "XX"]), without_placeholders(["XX", "_", "NN"])
    (['', ''], ['XX', '', 'NN'])
    """
    if _ANY.isdisjoint(tags):
        return tags
    is_alone = len(tags) > 1 and len(set(tags) - {"HYPH"}) == 1
    return ["" if tag in (_ANY if is_alone else PLACEHOLDER_TAGS) else tag for tag in tags]


def fill_placeholders(forest: Forest, get_tags: Callable[[], Sequence[str]]) -> Forest:
    """Put in the Doc's own tags, one for each word, where it has them."""
    if not _may_have_placeholders(forest):
        return forest
    leaves = np.flatnonzero(has_words(forest) & forest.shape.is_leaf)
    given = forest.node_labels[leaves].tolist()
    sentences = Groups(np.bincount(forest.shape.tree[leaves])).split(given)
    real = [tag for tags in sentences for tag in without_placeholders(tags)]
    tags = [a or escape(b) or c for a, b, c in zip(real, get_tags(), given, strict=True)]
    labels, ids = intern([*forest.labels, *tags])
    label = ids[forest.label]
    label[leaves] = ids[len(forest.labels) :]
    return replace(forest, labels=labels, label=label)


def _may_have_placeholders(forest: Forest) -> bool:
    """Rule out placeholders quickly, also where `POS` is the real tag of a possessive."""
    if not PLACEHOLDER_TAGS.isdisjoint(forest.labels):
        return True
    if _IF_ALONE.isdisjoint(forest.labels):
        return False
    is_word = has_words(forest) & forest.shape.is_leaf
    is_real = is_word & ~forest.where_label((_IF_ALONE | {"HYPH"}).__contains__)
    return not np.logical_or.reduceat(is_real, forest.shape.roots).all()
