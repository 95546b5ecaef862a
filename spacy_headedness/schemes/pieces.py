"""Phrases that stand outside their sentence's syntax: speech repairs, and further sentences.

A converter that has learned from single, fluent sentences does best without them. So they
are cut out, converted as trees of their own, and joined by the relation that the scheme names.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..trees.arcs import ROOT
from ..trees.arrays import Bools, Floats, Ints, follow
from ..trees.forest import Forest
from ..trees.labels import WRAPPER
from .rules import Rules

_REPAIR_REACH = 8
"""How many siblings after a false start are searched for the words that replace it."""


def steer_heads(rules: Rules, bare: Forest, belief: Floats) -> Floats:
    """Keep false starts from heading a phrase, and give a wrapper to its first sentence."""
    branching = bare.shape.branching
    is_repair, is_sentence = _repair_rows(rules, bare), _sentence_rows(rules, bare)
    if not is_repair.any() and not is_sentence.any():
        return belief
    is_barred = is_repair | branching.max(is_sentence)[branching.group]
    is_barred[np.intersect1d(branching.argmax(is_sentence), np.flatnonzero(is_sentence))] = False
    is_barred &= branching.max(~is_barred)[branching.group]
    weight = np.where(is_barred, 0, belief + np.finfo(np.float32).tiny)
    steered = weight / branching.sum(weight)[branching.group]
    return np.where(branching.max(is_barred)[branching.group], steered, belief)


class Pieces:
    """Headed trees, cut apart. `(S (EDITED I) we left)` becomes `(S we left)` and `(ROOT I)`."""

    def __init__(self, rules: Rules, headed: Forest):
        shape = headed.shape
        children = shape.branching.children
        is_free = ~headed.is_head[children]
        repairs = children[_repair_rows(rules, headed) & is_free]
        sentences = np.setdiff1d(children[_sentence_rows(rules, headed) & is_free], repairs)
        self.forest = headed
        self.is_cut = bool(len(repairs) or len(sentences))
        if not self.is_cut:
            return
        cuts = np.concatenate([repairs, sentences])
        above = shape.parent.copy()
        above[shape.roots], above[cuts] = shape.roots, cuts
        top = follow(above)
        order = np.argsort(top, kind="stable")
        pieces = headed.gather(order, (shape.depth - shape.depth[top])[order])
        self.forest = pieces.relabel(lambda x: WRAPPER if _fits(x, rules.repair.labels) else x)
        self.tokens = shape.token_start[order[shape.is_leaf[order]]]
        """Where each token of the pieces stands in the whole trees."""
        self._top = top[shape.leaves]
        hosts = [_replacement(headed, node, rules) for node in repairs.tolist()]
        self._host = np.full(len(shape), ROOT)
        self._host[cuts] = headed.head_token[[*hosts, *shape.parent[sentences]]]
        self._relation = np.empty(len(shape), object)
        self._relation[repairs] = rules.repair.relation
        self._relation[sentences] = rules.sentences.relation

    def join(self, governor: Ints, scores: Floats, names: Sequence[str]) -> tuple[Ints, Floats]:
        """Carry the arcs of the pieces over to the whole trees."""
        if not self.is_cut:
            return governor, scores
        back = np.argsort(self.tokens)
        governor, scores = governor[back], scores[back]
        joints = np.flatnonzero((governor == ROOT) & (self._host[self._top] != ROOT))
        columns = [names.index(name) for name in self._relation[self._top[joints]]]
        scores[joints, columns] = scores[joints].max(1) + 1e3
        return np.where(governor == ROOT, self._host[self._top], self.tokens[governor]), scores


def _repair_rows(rules: Rules, bare: Forest) -> Bools:
    """Which rows of `bare.shape.branching` are false starts."""
    return _rows(bare, rules.repair.labels) & ~bare.shape.is_leaf[bare.shape.branching.children]


def _sentence_rows(rules: Rules, bare: Forest) -> Bools:
    """Which rows of `bare.shape.branching` are one of several sentences under a wrapper."""
    branching = bare.shape.branching
    is_wrapper = bare.where_label(WRAPPER.__eq__)[branching.parents]
    if not is_wrapper.any():
        return np.zeros(len(branching.children), bool)
    is_sentence = _rows(bare, rules.sentences.labels) & ~bare.shape.is_leaf[branching.children]
    is_wrapper &= branching.sum(is_sentence.astype(np.intp)) > 1
    is_wrapper &= ~branching.max(_rows(bare, rules.sentences.unless_beside))
    rows: Bools = is_sentence & is_wrapper[branching.group]
    return rows


def _rows(bare: Forest, patterns: tuple[str, ...]) -> Bools:
    return bare.where_label(lambda label: _fits(label, patterns))[bare.shape.branching.children]


@lru_cache(maxsize=1 << 12)
def _fits(label: str, patterns: tuple[str, ...]) -> bool:
    return any(label.startswith(x[:-1]) if x[-1] == "*" else label == x for x in patterns)


def _replacement(headed: Forest, false_start: int, rules: Rules) -> int:
    """The next sibling whose head word has the same tag, or else the parent."""
    shape = headed.shape
    parent, sibling = int(shape.parent[false_start]), false_start

    def head_tag(node: int) -> int:
        return int(headed.label[shape.leaves[headed.head_token[node]]])

    for _ in range(_REPAIR_REACH):
        sibling = int(shape.end[sibling])
        if sibling == shape.end[parent]:
            break
        is_repair = _fits(headed.node_labels[sibling], rules.repair.labels)
        if not is_repair and head_tag(sibling) == head_tag(false_start):
            return sibling
    return parent
