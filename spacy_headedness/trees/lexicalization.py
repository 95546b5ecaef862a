"""Write each phrase's head word and tag into its label, as CoreNLP does."""

import re
from dataclasses import replace

import numpy as np

from .arrays import follow, intern
from .forest import Forest
from .labels import CHAIN_JOINER, without_lemma

_HEAD_WORD = re.compile(r"(?<=.)\[.+/.+\]$")


def lexicalize(forest: Forest) -> Forest:
    """A phrase without a label or without a head stays as it is.

    >>> from .brackets import read_brackets, write_brackets
    >>> trees = read_brackets("(NP (JJ green) (NN=H tea))")
    >>> write_brackets(lexicalize(trees), heads=False)
    ['(NP[tea/NN] (JJ green) (NN tea))']
    """
    is_leaf, leaf = forest.shape.is_leaf, follow(forest.head_child)
    phrases = np.flatnonzero(~is_leaf & is_leaf[leaf] & forest.where_label(bool))
    plain = [_HEAD_WORD.sub("", label) for label in forest.labels]
    words = list(map(_fit_for_label, forest.words))
    heads = leaf[phrases]
    columns = forest.label[phrases].tolist(), forest.word[heads].tolist(), forest.node_labels[heads]
    names = [
        f"{plain[label]}[{words[word]}/{tag}]" for label, word, tag in zip(*columns, strict=True)
    ]
    labels, ids = intern([*forest.labels, *names])
    label = ids[forest.label]
    label[phrases] = ids[len(forest.labels) :]
    return replace(forest, labels=labels, label=label)


def _fit_for_label(word: str) -> str:
    """Read back, a space would end the label, and the joiner would pass for a unary chain."""
    return without_lemma(word).replace(" ", "_").replace(CHAIN_JOINER, r"\>\>")
