"""Each word's place in a headed tree: what it is, which words inform it, which may govern it."""

from functools import cached_property, partial

import numpy as np

from ..trees.arcs import ROOT, percolate
from ..trees.arrays import Groups, Ints
from .arc_scorer import Candidates, best_rows_without_cycles
from .lexicon import LENGTHS, PLACES, Features

# Stored weights depend on the order of all three.
LABEL_SLOTS = (
    *("own", "own first child", "own last child", "own head child", "lowest"),
    *("phrase", "head sibling", "left sibling", "right sibling", "above"),
)
NEIGHBOURS = ("previous", "next", "governor", "left 1", "right 1", "own first", "own last")
GOVERNORS = (
    *("governor", "right 1", "left 1", "right 2", "left 2", "right 3", "left 3", "right 4"),
    *("left 4", "first sibling", "governor 2", "governor 3", "phrase's right", "phrase's left"),
    *("start of right 1", "end of head sibling", "before", "after", "next but one"),
)

_IS_EARLIER = ~np.tri(len(GOVERNORS), dtype=bool)[:, :, None]
_REACH = 5
WORD_PLACES = 2 * PLACES * LENGTHS
KINDS = len(GOVERNORS) * (2 * _REACH + 1)


class Neighbourhood:
    """All arrays have an entry for each token, and -1 stands for no node or token.

    A word's *own* node is the highest that it heads, and its *phrase* is the one above that.
    In `(S (NP (DT the) (NN=H cat)) (VP=H (VBD=H sat)))`, *cat* owns the NP in the phrase S.
    """

    def __init__(self, features: Features):
        self._features = features
        self._headed, self._shape = features.bare, features.shape
        self._own = self._headed.projections
        self._phrase = self._shape.parent[self._own]
        self._head_sibling = _lookup(self._headed.head_child, self._phrase)
        self._word = np.arange(len(self._own))

    @cached_property
    def labels(self) -> dict[str, Ints]:
        """Label ids by the name of their slot."""
        features, own = self._features, self._own
        left, right = features.siblings
        return {
            "own": features.label[own],
            "own first child": features.first_child_label[own],
            "own last child": features.last_child_label[own],
            "own head child": features.label[self._headed.head_child[own]],
            "lowest": features.label[self._shape.parent[self._shape.leaves]],
            "phrase": features.label[self._phrase],
            "head sibling": features.label[self._head_sibling],
            "left sibling": features.label[left[own]],
            "right sibling": features.label[right[own]],
            "above": features.label[_lookup(self._shape.parent, self._phrase)],
        }

    @cached_property
    def place(self) -> Ints:
        """Below `WORD_PLACES`: the own node's length, its place, and its side of the head."""
        place = 2 * self._features.place[self._own] + (self._own < self._head_sibling)
        return place + 2 * PLACES * self._features.length_class(self._own)

    @cached_property
    def neighbours(self) -> Ints:
        """A row for each token, and a column for each of `NEIGHBOURS`."""
        return np.stack([self._words[name] for name in NEIGHBOURS], 1)

    def candidates(self) -> Candidates:
        """The distinct words among `GOVERNORS`, the percolated governor first.

        None lies under the word's own node, so a phrase's head word is always governed from
        outside the phrase, and the tree's head word is the root.
        """
        shape = self._shape
        words = np.stack([self._words[name] for name in GOVERNORS], dtype=np.int32)
        is_new = (words >= 0) & (
            (words < shape.token_start[self._own]) | (words >= shape.token_end[self._own])
        )
        is_new &= ~((words[:, None] == words) & _IS_EARLIER).any(0)
        is_new[0] = True
        dependent, way = np.nonzero(is_new.T)
        tokens, governor = Groups(is_new.sum(0)), words[way, dependent].astype(np.intp)
        other = np.where(governor == ROOT, dependent, governor)
        kind = way * (2 * _REACH + 1) + np.clip(other - dependent, -_REACH, _REACH) + _REACH
        decode = partial(best_rows_without_cycles, tokens, governor)
        return Candidates(tokens, governor, decode, dependent, other, kind)

    @cached_property
    def _words(self) -> dict[str, Ints]:
        """The tokens that the names in `NEIGHBOURS` and `GOVERNORS` stand for."""
        shape, own, phrase, word = self._shape, self._own, self._phrase, self._word
        # With -1 appended, a path that has run out stays at -1.
        head_word = np.append(self._headed.head_token, -1)
        left, right = (np.append(side, -1) for side in self._features.siblings)
        first_child = np.append(np.arange(len(shape)) + ~shape.is_leaf, -1)
        last_child = np.append(shape.last_child, -1)
        governor = np.append(percolate(self._headed), ROOT)
        words = {
            "previous": self._in_sentence(word - 1),
            "next": self._in_sentence(word + 1),
            "next but one": self._in_sentence(word + 2),
            "before": self._in_sentence(shape.token_start[own] - 1),
            "after": self._in_sentence(shape.token_end[own]),
            "governor": governor[word],
            "governor 2": governor[governor[word]],
            "governor 3": governor[governor[governor[word]]],
            "own first": shape.token_start[own],
            "own last": shape.token_end[own] - 1,
            "first sibling": head_word[first_child[phrase]],
            "phrase's left": head_word[left[phrase]],
            "phrase's right": head_word[right[phrase]],
            "start of right 1": head_word[first_child[right[own]]],
            "end of head sibling": head_word[last_child[self._head_sibling]],
        }
        for name, side in [("left", left), ("right", right)]:
            sibling = own
            for steps in range(1, 5):
                sibling = side[sibling]
                words[f"{name} {steps}"] = head_word[sibling]
        return words

    def _in_sentence(self, tokens: Ints) -> Ints:
        start, end = self._sentence_bounds
        return np.where((start <= tokens) & (tokens < end), tokens, -1)

    @cached_property
    def _sentence_bounds(self) -> tuple[Ints, Ints]:
        sentences = self._shape.sentences
        start = sentences.starts[sentences.group]
        return start, start + sentences.sizes[sentences.group]


def _lookup(values: Ints, nodes: Ints) -> Ints:
    return np.where(nodes < 0, -1, values[nodes])
