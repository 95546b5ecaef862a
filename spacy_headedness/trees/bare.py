"""The view of trees that finders get, and the way back to the trees as they came.

as it came:  ( (S (NP-SBJ (-NONE- *)) (VP (VB Add) (@VP (NN and\\/or) (. .)))))
bare:        (ROOT (S (VP (VB Add) (NN and/or) (. .))))
"""

from collections import Counter
from dataclasses import replace

import numpy as np

from .arrays import Bools, Floats, Ints, sums_before
from .forest import Forest
from .labels import (
    FULL_STOP_TAG,
    SLASHED_MARKS,
    category,
    is_punctuation,
    unescape_all,
)
from .non_words import find_non_words

# The parts of a node's strength as a head. Each outweighs all those after it.
_IS_HEAD = 8.0
_IS_FALLBACK = 4.0
_IS_NO_PUNCTUATION = 2.0
_NEVER = -8.0


def has_words(forest: Forest) -> Bools:
    """Which nodes hold more than empty elements, traces, ids and markup.

    Give it whole trees: what a leaf is can depend on the rest of its tree.
    """
    shape, found = forest.shape, find_non_words(forest)
    is_no_word = found.is_empty | found.is_markup
    if not is_no_word.any():
        return ~is_no_word
    words_before = sums_before(shape.is_leaf & ~is_no_word)
    return words_before[shape.end] > words_before[:-1]


def hidden_nodes(forest: Forest) -> Bools:
    """Nodes without a word, and `@` nodes below the root."""
    return ~has_words(forest) | (forest.is_intermediate & (forest.shape.depth > 0))


def with_plain_words(forest: Forest) -> Forest:
    """Spell each word as its text does: `(-LRB- -LRB-) (. /.)` gives `(` and `.`."""
    words = unescape_all(forest.words)
    if SLASHED_MARKS.isdisjoint(words):
        return replace(forest, words=words)
    word, is_stop = forest.word.copy(), forest.where_label(FULL_STOP_TAG.__eq__)
    for slashed in sorted(SLASHED_MARKS.intersection(forest.words)):
        word[is_stop & (word == forest.words.index(slashed))] = len(words)
        words.append(slashed.removeprefix("/"))
    return replace(forest, words=words, word=word)


def lemmas_of(forest: Forest) -> list[str] | None:
    """Each word's lemma or `_`, for a treebank that has them in its leaves."""
    if forest.lemma is None:
        return None
    lemmas = forest.lemma[has_words(forest) & forest.shape.is_leaf].tolist()
    return unescape_all([lemma or "_" for lemma in lemmas])


def make_bare(forest: Forest) -> Forest:
    """Drop hidden nodes, reduce labels to categories and unescape words.

    A tree without words is dropped whole. The optional columns stay.

    >>> from .brackets import read_brackets, write_brackets
    >>> write_brackets(make_bare(read_brackets("( (S-IMP (NP-SBJ (-NONE- *)) (VP (VB Go))))")))
    ['(ROOT (S (VP (VB Go))))']
    """
    return make_bare_with_nodes(forest)[0]


def make_bare_with_nodes(forest: Forest) -> tuple[Forest, Ints]:
    """The bare view, and where each of its nodes stood in the forest."""
    hidden = hidden_nodes(forest)
    return with_plain_words(forest.splice(hidden).relabel(category)), np.flatnonzero(~hidden)


def restore_heads(forest: Forest, bare: Forest, kept: Ints) -> Forest:
    """Give every phrase a head, in agreement with its fully headed bare view.

    `kept` is what `make_bare_with_nodes` gave.
    """
    if len(kept) == len(forest.shape):
        return forest.with_heads(bare.is_head, bare.probability)
    is_head = np.zeros(len(forest.shape), bool)
    is_head[kept] = bare.is_head
    probability = np.full(len(forest.shape), np.nan, np.float32)
    probability[kept] = bare.probability
    return spread_heads(forest.with_heads(is_head, probability), fallback=forest.is_head)


def head_strength(forest: Forest) -> Floats:
    """Rank siblings as heads of a group, which may lack the head of their phrase.

    The phrase's head comes first, then words before punctuation, then the finder's
    belief. Nodes without a word come last.
    """
    leaves = forest.shape.leaves
    is_mark = np.array([is_punctuation(word) for word in unescape_all(forest.words)], bool)
    strength = _IS_HEAD * forest.is_head + np.nan_to_num(forest.probability) + _IS_NO_PUNCTUATION
    strength[leaves] -= _IS_NO_PUNCTUATION * is_mark[forest.word[leaves]]
    return np.where(has_words(forest), strength, _NEVER)


def spread_heads(forest: Forest, fallback: Bools | None = None) -> Forest:
    """Extend the heads of the visible nodes to the hidden ones.

    An `@` node heads its parent if it holds the phrase's head. Where that leaves
    a choice, the nodes in `fallback` win.

    >>> from .brackets import read_brackets, write_brackets
    >>> write_brackets(spread_heads(read_brackets("(VP (RB so) (@VP (VB=H go) (NP (-NONE- *))))")))
    ['(VP (RB so) (@VP=H (VB=H go) (NP (-NONE-=H *))))']
    """
    if forest.is_intermediate.any():
        strength, probability = _lift_to_intermediates(forest)
    else:
        strength, probability = _IS_HEAD * forest.is_head, forest.probability
    if fallback is not None:
        strength += _IS_FALLBACK * fallback
    families = forest.shape.families
    is_head = np.zeros(len(forest.shape), bool)
    is_head[families.children[families.argmax(strength[families.children])]] = True
    return forest.with_heads(is_head, probability)


def _lift_to_intermediates(forest: Forest) -> tuple[Floats, Floats]:
    """Each node's strength and probability, where an `@` node has its strongest child's."""
    shape = forest.shape
    strength, probability = head_strength(forest), forest.probability.copy()
    strength[forest.is_intermediate] = _NEVER
    bottom_up = np.flatnonzero(forest.is_intermediate[shape.parent] & (shape.depth > 0))[::-1]
    for node, parent in zip(bottom_up.tolist(), shape.parent[bottom_up].tolist(), strict=True):
        if strength[node] > strength[parent]:
            strength[parent], probability[parent] = strength[node], probability[node]
    return strength, probability


Configuration = tuple[str, tuple[str, ...]]


def configurations(bare: Forest) -> list[Configuration]:
    """The configuration of each phrase in `bare.shape.branching`."""
    branching = bare.shape.branching
    children = branching.split(bare.node_labels[branching.children].tolist())
    return list(
        zip(bare.node_labels[branching.parents].tolist(), map(tuple, children), strict=True)
    )


def count_configurations(bare: Forest) -> Counter[tuple[str, tuple[str, ...], int]]:
    """Count each configuration with the place of its head. Phrases without one are left out."""
    branching = bare.shape.branching
    heads = branching.position[branching.argmax(bare.is_head[branching.children])].tolist()
    is_masked = bare.lacks_head[branching.parents].tolist()
    found = zip(configurations(bare), heads, is_masked, strict=True)
    return Counter((*configuration, head) for configuration, head, masked in found if not masked)
