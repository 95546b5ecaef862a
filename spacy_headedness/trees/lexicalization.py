"""Labels that hold their phrase's head word and tag, as CoreNLP writes them: `NP[tea/NN]`."""

import re
from dataclasses import replace

import numpy as np

from .arrays import Bools, follow, intern
from .forest import Forest
from .labels import CHAIN_JOINER

_HEAD_WORD = re.compile(r"(?<=.)\[.+/.+\]$")


def lexicalize(forest: Forest, *, with_roots: bool = True) -> Forest:
    """A phrase without a label or without a head stays as it is.

    >>> from .brackets import read_brackets, write_brackets
    >>> trees = read_brackets("(NP (JJ green) (NN=H tea))")
    >>> write_brackets(lexicalize(trees), heads=False)
    ['(NP[tea/NN] (JJ green) (NN tea))']
    """
    return _name_heads(forest, forest.where_label(bool) & (with_roots | (forest.shape.depth > 0)))


def update_head_words(forest: Forest) -> Forest:
    """Bring the labels that already name a head word into line with the forest's heads."""
    if not _is_lexicalized(forest):
        return forest
    return _name_heads(forest, forest.where_label(lambda label: bool(_head_word_in(label))))


def with_heads_of_labels(forest: Forest) -> Forest:
    """Where a phrase has no head yet, mark the first child with the word that its label names."""
    if not _is_lexicalized(forest):
        return forest
    shape = forest.shape
    named = np.array(list(map(_head_word_in, forest.labels)), object)[forest.label]
    named[shape.leaves] = _head_words(forest)
    is_named = (named == named[shape.parent]) & (named != "") & (shape.depth > 0)
    children = np.flatnonzero(is_named & forest.lacks_head[shape.parent])
    is_head = forest.is_head.copy()
    is_head[children[np.unique(shape.parent[children], return_index=True)[1]]] = True
    return replace(forest, is_head=is_head)


def without_head_word(label: str) -> str:
    return _HEAD_WORD.sub("", label) if label.endswith("]") else label


def _name_heads(forest: Forest, chosen: Bools) -> Forest:
    is_leaf, leaf = forest.shape.is_leaf, follow(forest.head_child)
    phrases = np.flatnonzero(chosen & ~is_leaf & is_leaf[leaf])
    plain = list(map(without_head_word, forest.labels))
    by_token = _head_words(forest)
    columns = forest.label[phrases].tolist(), forest.shape.token_start[leaf[phrases]].tolist()
    names = [plain[label] + by_token[token] for label, token in zip(*columns, strict=True)]
    labels, ids = intern([*forest.labels, *names])
    label = ids[forest.label]
    label[phrases] = ids[len(forest.labels) :]
    return replace(forest, labels=labels, label=label)


def _is_lexicalized(forest: Forest) -> bool:
    return "]" in "".join(forest.labels) and any(map(_head_word_in, forest.labels))


def _head_word_in(label: str) -> str:
    found = _HEAD_WORD.search(label)
    return found[0] if found else ""


def _head_words(forest: Forest) -> list[str]:
    """What a label ends in where each token is its head."""
    return list(map(_head_word, forest.token_words, forest.with_stray_tags_written().token_tags))


def _head_word(word: str, tag: str) -> str:
    """Read back, a space would end the label, and the joiner would pass for a unary chain."""
    word = word.replace(" ", "_").replace(CHAIN_JOINER, r"\>\>")
    return f"[{word}/{without_head_word(tag)}]"
