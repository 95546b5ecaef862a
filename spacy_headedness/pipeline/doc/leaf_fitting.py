"""Fit the leaves of trees to another tokenization of the same text.

leaves:  (JJ Well-fed)                 (VBP do) (RB n't)
tokens:  Well  -  fed                  don't
fitted:  (JJ Well) (HYPH -) (JJ fed)   (VBP don't)

Each token is owned by one leaf. A leaf is repeated for each token that it owns, and
phrases that are left without a word go.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from spacy.tokens import Doc, Token

from ...errors import HeadednessError
from ...formats.offsets import Misfit, overlaps
from ...trees.arrays import Bools, Ints, intern, sums_before
from ...trees.bare import has_words, make_bare_with_nodes
from ...trees.forest import Forest
from ...trees.labels import escape_token, is_punctuation
from ...trees.spacing import is_unspaced


def fit_leaves(forest: Forest, doc: Doc, tokens: Sequence[Token]) -> Forest:
    """Give the trees one word for each of these tokens. No tree may be a lone leaf."""
    bare, nodes = make_bare_with_nodes(forest)
    words, texts = bare.token_words.tolist(), [token.text for token in tokens]
    if texts == words:
        return forest
    overlapped = _overlapped_words(words, doc, tokens)
    tree_of = bare.shape.sentences.group
    for token, found in zip(tokens, overlapped, strict=True):
        if tree_of[found[0]] != tree_of[found[-1]]:
            raise HeadednessError(
                f"Token {token.i} ({token.text!r}) lies in two trees. Split it, or join the trees."
            )
    is_chinese = is_unspaced(words)
    owners = (
        _chinese_owners(overlapped, words, bare.token_tags.tolist())
        if is_chinese
        else [found[0] for found in overlapped]
    )
    leaves = nodes[bare.shape.leaves]
    copies = _count_copies(forest, leaves, np.bincount(owners, minlength=len(words)))
    origin = np.repeat(np.arange(len(copies)), copies)
    fitted = forest.gather(origin, forest.shape.depth[origin])
    slots = np.flatnonzero(np.isin(origin, leaves))
    return _fill_slots(fitted, slots, texts, copies[origin[slots]] > 1, is_chinese=is_chinese)


def _overlapped_words(words: list[str], doc: Doc, tokens: Sequence[Token]) -> list[range]:
    """For each token, give the words of the trees that it shares characters with."""
    try:
        return overlaps(words, [token.text for token in tokens])
    except Misfit as misfit:
        word, token = misfit.word, misfit.place
    found = f"the trees have {words[word]!r}" if word < len(words) else "the trees end"
    place = (
        f"At token {tokens[token].i} ({tokens[token].text!r})"
        if token < len(tokens)
        else f"After the Doc's last token ({doc[-1:].text!r})"
    )
    raise HeadednessError(f"{place} {found}. The trees must cover the Doc's text, in order.")


def _chinese_owners(overlapped: list[range], words: list[str], tags: list[str]) -> list[int]:
    """Chinese segmenters join a word to what stands before it too, as in 不 + 是 or 大 + 学生.

    The first leaf would then cost the phrase its head. So a verb owns the token, or else
    the last noun, with a leaf that no other token can keep before one that is shared.
    """
    tokens_at = Counter(word for found in overlapped for word in found)

    def merit(word: int) -> tuple[int, ...]:
        is_verb, is_noun = tags[word].startswith("V"), tags[word].startswith(("N", "PN"))
        place = word if is_noun else -word
        return not is_punctuation(words[word]), tokens_at[word] == 1, is_verb, is_noun, place

    return [max(found, key=merit) for found in overlapped]


def _count_copies(forest: Forest, leaves: Ints, tokens_owned: Ints) -> Ints:
    """How often each node stands in the fitted trees."""
    shape = forest.shape
    owned = np.zeros(len(shape), np.intp)
    owned[leaves] = tokens_owned
    owned_before = sums_before(owned)
    copies = np.where(shape.is_leaf, owned, owned_before[shape.end] > owned_before[:-1])
    # Empty elements stay or go with the phrase above them, which preorder has settled.
    for node in np.flatnonzero(~has_words(forest)).tolist():
        copies[node] = copies[shape.parent[node]]
    return copies


def _fill_slots(
    fitted: Forest, slots: Ints, texts: list[str], is_piece: Bools, *, is_chinese: bool
) -> Forest:
    """Write the tokens into their leaves. A piece of a split leaf is no longer marked as head."""
    word, is_head = fitted.word.copy(), fitted.is_head.copy()
    word[slots] = len(fitted.words) + np.arange(len(texts))
    is_head[slots[is_piece]] = False
    is_mark = np.array([is_punctuation(x) if is_chinese else x == "-" for x in texts], bool)
    labels, ids = intern([*fitted.labels, "PU" if is_chinese else "HYPH"])
    label = ids[fitted.label]
    label[slots[is_piece & is_mark]] = ids[-1]
    words = [*fitted.words, *map(escape_token, texts)]
    fitted = replace(fitted, labels=labels, label=label, words=words, word=word, lemma=None)
    return fitted.with_heads(is_head)
