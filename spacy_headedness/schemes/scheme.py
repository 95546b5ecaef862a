"""A scheme: the rules that a finder's heads and arcs obey, whatever its model says."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from ..data import DATA, files_by_name
from ..errors import HeadednessError
from ..files.encodings import read_text
from ..trees.arcs import ROOT, ArcChoices, Arcs
from ..trees.arrays import Bools, Floats, Ints, follow, string_array
from ..trees.forest import Forest
from ..trees.labels import WRAPPER
from .decoding import UNSCORED, RuleTables, decode, decode_edits
from .editing import EditableArcs
from .gaps.traces import read_traces
from .mending import BASIC_TRACES, mend_gaps, mend_shapes
from .rules import Rules, enhancement_lines, read_rules

_SCORE_LIMIT = 1e6
_REPAIR_REACH = 8
"""How many siblings after a false start are searched for the words that replace it."""


class Scheme:
    """The text of a scheme's file, and the rules that it holds."""

    def __init__(self, text: str, source: str):
        self.text = text
        self.rules = read_rules(text, source)
        is_ud = "nsubj" in self.rules.relations and are_ud_relations(self.rules.relations.patterns)
        self.enhancement = enhancement_lines(text, source) if is_ud else None
        """The scheme's own lines on enhanced UD, or None if its relations are not UD's."""

    def has_relations(self, names: Iterable[str]) -> bool:
        return all(name.lower() in self.rules.relations for name in set(names))

    def steer_heads(self, bare: Forest, belief: Floats) -> Floats:
        """Keep false starts from heading a phrase, and let a wrapper's first sentence head it.

        belief: A finder's probability for each row of `bare.shape.branching`.
        """
        branching = bare.shape.branching
        is_repair, is_sentence = _repair_rows(self.rules, bare), _sentence_rows(self.rules, bare)
        if not is_repair.any() and not is_sentence.any():
            return belief
        is_barred = is_repair | branching.max(is_sentence)[branching.group]
        is_barred[np.intersect1d(branching.argmax(is_sentence), np.flatnonzero(is_sentence))] = (
            False
        )
        is_barred &= branching.max(~is_barred)[branching.group]
        weight = np.where(is_barred, 0, belief + np.finfo(np.float32).tiny)
        steered = weight / branching.sum(weight)[branching.group]
        return np.where(branching.max(is_barred)[branching.group], steered, belief)

    def convert(
        self, headed: Forest, choose: Callable[[Forest], ArcChoices], *, with_belief: bool = False
    ) -> Arcs:
        """Give bare, headed trees the arcs that `choose` likes best, as far as they are valid.

        with_belief: Whether the arcs are to have their `belief`.
        """
        if not len(headed):
            return Arcs(np.zeros(0, np.intp), string_array([]), string_array([]), self.enhancement)
        pieces = Pieces(self.rules, headed)
        choices = choose(pieces.forest)
        tables = _tables(self, tuple(choices.relations))
        scores = np.full((len(choices.chosen), len(tables.names)), UNSCORED, np.float32)
        # `fmin` also replaces NaN, so that even a model that has diverged gives valid trees.
        known = np.fmin(choices.chosen_scores, _SCORE_LIMIT)
        np.maximum(known, -_SCORE_LIMIT, out=scores[:, : len(choices.relations)])
        governor, scores = pieces.join(choices.governor[choices.chosen], scores, tables.names)
        arcs = replace(decode(tables, headed, governor, scores), enhancement=self.enhancement)
        if not with_belief:
            return arcs
        order = np.argsort(pieces.tokens) if pieces.is_cut else slice(None)
        belief, best = choices.belief()[order], choices.best().relation[order]
        belief[(arcs.governor != governor) | (arcs.relation != best)] = np.nan
        return replace(arcs, belief=belief)

    def mend(self, bare: Forest, arcs: Arcs, trees: Forest, kept: Ints) -> Arcs:
        """Move far words to their gaps, and correct arcs that go against the tree's shape.

        This is done only under a scheme with UD's relations.
        trees: The trees as they came, with any traces. `kept` says where each bare node stood.
        """
        if self.enhancement is None or not len(bare):
            return arcs
        edited = EditableArcs(bare, arcs, english_rules(self.enhancement))
        mend_shapes(edited)
        mend_gaps(edited, read_traces(trees, kept, BASIC_TRACES))
        if not edited.changed:
            return arcs
        return decode_edits(_tables(self, _named_relations(self)), edited, arcs)


def load_scheme(name: str) -> Scheme:
    """Read a bundled scheme by its name, or a file."""
    bundled = files_by_name(DATA / "schemes", ".txt")
    path = bundled.get(name, Path(name))
    if not path.is_file():
        raise HeadednessError(
            f"There is no scheme {name!r}. The choices are {', '.join(bundled)}, none, or a file."
        )
    return Scheme(read_text(path), str(path))


@cache
def ud_rules() -> Rules:
    path = DATA / "schemes" / "ud.txt"
    return read_rules(read_text(path), str(path))


@lru_cache(maxsize=8)
def english_rules(own_lines: str) -> Rules:
    """UD's rules, with the lines on gaps and enhanced arcs, and then those of one scheme."""
    path = DATA / "enhanced_ud.txt"
    rules = read_rules(read_text(path), str(path), ud_rules())
    return read_rules(own_lines, "<scheme>", rules)


def are_ud_relations(names: Iterable[str]) -> bool:
    return all(name.removeprefix("-") in ud_rules().relations for name in set(names))


@lru_cache(maxsize=8)
def _tables(scheme: Scheme, relations: tuple[str, ...]) -> RuleTables:
    return RuleTables(scheme.rules, relations)


@lru_cache(maxsize=8)
def _named_relations(scheme: Scheme) -> tuple[str, ...]:
    """The relations that a scheme tells apart. It treats any other subtype as its main type."""
    words = dict.fromkeys(re.findall(r"[\w:]+", scheme.text))
    return tuple(word for word in words if word in scheme.rules.relations)


class Pieces:
    """Headed trees whose false starts and further sentences are cut out as trees of their own.

    A converter has learned from single, fluent sentences, and does best without such phrases.
    So `(S (EDITED I) we left)` is converted as `(S we left)` and `(ROOT I)`, and the two are
    then joined by the relation that the scheme names.
    """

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
    """What replaces a false start: the next sibling whose head has its tag, or else its parent."""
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
