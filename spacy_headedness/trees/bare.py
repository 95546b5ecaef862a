"""The view of trees that finders get, and the way back to the trees as they came."""

from dataclasses import replace

import numpy as np

from .arrays import Bools, Floats, Ints, sums_before
from .forest import Forest
from .labels import EMPTY_TAG, category, is_punctuation, unescape, unescape_all


def has_words(forest: Forest) -> Bools:
    """Which nodes hold more than empty elements."""
    shape = forest.shape
    is_empty = forest.where_label(lambda label: category(label) == EMPTY_TAG) & shape.is_leaf
    if not is_empty.any():
        return ~is_empty
    words_before = sums_before(shape.is_leaf & ~is_empty)
    return words_before[shape.end] > words_before[:-1]


def hidden_nodes(forest: Forest) -> Bools:
    """Empty elements, phrases that hold nothing else, and `@` nodes below the root."""
    return ~has_words(forest) | (forest.is_intermediate & (forest.shape.depth > 0))


def make_bare(forest: Forest) -> Forest:
    """Drop hidden nodes, reduce labels to categories and unescape words.

    A tree without words is dropped whole.
    """
    return make_bare_with_nodes(forest)[0]


def make_bare_with_nodes(forest: Forest) -> tuple[Forest, Ints]:
    """The bare view, and where each of its nodes stood in the forest."""
    hidden = hidden_nodes(forest)
    bare = forest.splice(hidden).relabel(category)
    return replace(bare, words=unescape_all(bare.words)), np.flatnonzero(~hidden)


def restore_heads(forest: Forest, bare: Forest, kept: Ints) -> Forest:
    """Give every phrase a head, in agreement with its fully headed bare view."""
    if len(kept) == len(forest.shape):
        return forest.with_heads(bare.is_head, bare.probability)
    is_head = np.zeros(len(forest.shape), bool)
    is_head[kept] = bare.is_head
    probability = np.full(len(forest.shape), np.nan, np.float32)
    probability[kept] = bare.probability
    return spread_heads(forest.with_heads(is_head, probability), fallback=forest.is_head)


def head_strength(forest: Forest) -> Floats:
    """Rank siblings as heads of a group, which may lack the head of their phrase."""
    leaves = forest.shape.leaves
    is_mark = np.array([is_punctuation(unescape(word)) for word in forest.words], bool)
    strength = 8.0 * forest.is_head + np.nan_to_num(forest.probability) + 2
    strength[leaves] -= 2 * is_mark[forest.word[leaves]]
    return np.where(has_words(forest), strength, -8.0)


def spread_heads(forest: Forest, fallback: Bools | None = None) -> Forest:
    """Extend the heads of the visible nodes to the hidden ones.

    An `@` node heads its parent if it holds the phrase's head. Where that leaves
    a choice, the nodes in `fallback` win.
    """
    shape, probability = forest.shape, forest.probability
    if forest.is_intermediate.any():
        strength, probability = head_strength(forest), probability.copy()
        strength[forest.is_intermediate] = -8
        inner = np.flatnonzero(forest.is_intermediate[shape.parent] & (shape.depth > 0))[::-1]
        for node, parent in zip(inner.tolist(), shape.parent[inner].tolist(), strict=True):
            if strength[node] > strength[parent]:
                strength[parent], probability[parent] = strength[node], probability[node]
    else:
        strength = np.where(forest.is_head, 8.0, 0.0)
    if fallback is not None:
        strength += 4 * fallback
    families = shape.families
    is_head = np.zeros(len(shape), bool)
    is_head[families.children[families.argmax(strength[families.children])]] = True
    return forest.with_heads(is_head, probability)
