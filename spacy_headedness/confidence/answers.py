"""How likely the arcs of a batch are to be right, and the anchors and clauses that rest on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..trees.arcs import ROOT, UNKNOWN_RELATION, Arcs, percolate
from ..trees.arrays import Floats, Ints, ranges
from ..trees.forest import Forest
from ..trees.table_files import listed
from .calibration import LEAST, Calibration, log_doubt, probability, shown
from .phrases import LikelySpans

_USUAL_HEADS = ("noun", "verb", "modifier")
_NEARBY = 3
"""A doubtful word this near to a verb may be an argument that it lacks."""


BELIEFS = 3
"""The width of `Confidences.belief`."""


@dataclass(frozen=True, eq=False)
class Confidences:
    """Rates the answers for a batch of bare, headed trees. Words count across the batch."""

    bare: Forest
    arcs: Arcs | None
    belief: Floats
    """A row for each word: the converter's belief in its governor and in its relation, and
    whether its arc was mended afterwards, as by the gap finder.

    The beliefs are NaN for a stray mark, and for an arc that broke a rule of the scheme. These
    and the mended arcs are not the converter's, so weights of their own say how good they are.
    """
    calibrations: Sequence[Calibration | None]
    """For each sentence, that of the finder that gave its arcs."""

    @cached_property
    def spans(self) -> LikelySpans:
        return LikelySpans.of(self.bare)

    @cached_property
    def of_arcs(self) -> Floats:
        """The probability of each word's arc, or NaN."""
        found = np.full(len(self.belief), np.nan, np.float32)
        by_sentence = [tuple(x["arcs"]) if x else () for x in self.calibrations]
        for weights in set(by_sentence) - {()}:
            has_these = np.array([x == weights for x in by_sentence])[self.spans.sentences.group]
            found[has_these] = probability(weights, self.arc_features())[has_these]
        return found

    def of_phrase(self, start: int, end: int) -> float | None:
        return shown(self.spans.look_up(np.array([start]), np.array([end]))[0])

    def of_anchor(self, words: Ints, anchor: int) -> float | None:
        """The probability that the anchor heads the span with these words, given in order."""
        calibration = self.calibrations[self.spans.sentences.group[anchor]]
        if not calibration:
            return None
        if len(words) == 1:
            return shown(1 - LEAST)
        return shown(probability(calibration["anchors"], self.anchor_features(words, anchor)))

    def of_clause(self, head: int, arguments: Sequence[int]) -> float | None:
        """The probability that a clause has just the right subject and objects.

        head: The word that the arcs of the clause hang on.
        arguments: The head words of its subject and objects.
        """
        calibration = self.calibrations[self.spans.sentences.group[head]]
        if not calibration:
            return None
        return shown(probability(calibration["clauses"], self.clause_features(head, arguments)))

    def arc_features(self) -> list[Any]:
        """What the parser, the finder and the converter doubted about each word's arc."""
        bare, arcs, belief = self.bare, self.arcs, self.belief
        assert arcs is not None
        sentences, leaves = bare.shape.sentences, bare.shape.leaves
        is_mended = belief[:, 2] > 0
        is_placed = np.isnan(belief[:, 0]) | is_mended
        of_governor, of_relation = np.where(is_placed, 0, 1 - belief[:, :2].T)
        around_word, around_governor = _doubts_between(self.spans, arcs.governor)
        of_head = self._rival_belief
        of_any = np.minimum(of_governor + of_relation + np.maximum(around_word, around_governor), 1)
        is_punctuation, is_root = arcs.relation == "punct", arcs.governor == ROOT
        is_stray = bare.column("is_stray")[leaves]
        return [
            *log_doubt(
                np.stack([of_governor, of_relation, around_word, around_governor, of_head, of_any])
            ),
            of_any,
            log_doubt(np.where(is_root, of_any, of_any[arcs.governor])),
            log_doubt(sentences.sum(of_any) / sentences.sizes)[sentences.group],
            np.log1p(np.where(is_root, 0, abs(arcs.governor - np.arange(len(leaves))))),
            is_root,
            is_punctuation,
            arcs.relation == UNKNOWN_RELATION,
            is_stray,
            is_placed & is_punctuation,
            is_placed & ~is_punctuation & ~is_stray & ~is_mended,
            is_mended & ~is_punctuation,
        ]

    def anchor_features(self, words: Ints, anchor: int) -> list[Any]:
        """The doubts about the anchor, and about the words that could take its place."""
        assert self.arcs is not None
        start, end = words[0], words[-1] + 1
        tag = self.bare.node_labels[self.bare.shape.leaves[anchor]]
        others = words[(words != anchor) & self._is_content[words]]
        above = self.arcs.governor[others]
        # Of the other words, those right below the anchor or beside it could take its place.
        is_top = (above < start) | (above >= end)
        rivals = others[is_top | (above == anchor)]
        doubts, relations = 1 - self.of_arcs[rivals], self.arcs.relation[rivals]
        is_noun_part = (relations == "compound") | (relations == "flat")
        return [
            doubts.max(initial=0),
            log_doubt(doubts.max(initial=0)),
            log_doubt(doubts[is_noun_part].max(initial=0)),
            log_doubt(1 - self.of_arcs[anchor]),
            log_doubt(self._rival_belief[others[self._percolated[others] == anchor]].sum()),
            log_doubt(1 - self.spans.look_up(words[:1], words[-1:] + 1)[0]),
            np.log(len(words)),
            is_noun_part.any(),
            is_top.any(),
            any(tag in listed("tags.txt", x) for x in _USUAL_HEADS),
        ]

    def clause_features(self, head: int, arguments: Sequence[int]) -> list[Any]:
        """The doubts about the arguments, and about the words that could be further ones."""
        assert self.arcs is not None
        sentences, governor = self.spans.sentences, self.arcs.governor
        first = sentences.starts[sentences.group[head]]
        end = first + sentences.sizes[sentences.group[head]]
        doubt = np.where(self._is_content[first:end], 1 - self.of_arcs[first:end], 0)
        words, place = np.array(arguments, np.intp), head - first
        is_inherited = (governor[words] != head).any()
        own = log_doubt(doubt[place])
        return [
            log_doubt(1 - self.of_arcs[words].prod()) * bool(len(words)),
            log_doubt(doubt[governor[first:end] == head].max(initial=0)),
            log_doubt(doubt[max(place - _NEARBY, 0) : place + _NEARBY + 1].max()),
            own,
            own * is_inherited,
            is_inherited,
            not len(words),
        ]

    @cached_property
    def _is_content(self) -> Any:
        assert self.arcs is not None
        is_stray = self.bare.column("is_stray")[self.bare.shape.leaves]
        return (self.arcs.relation != "punct") & ~is_stray

    @cached_property
    def _rival_belief(self) -> Floats:
        """The finder's belief that each word should head the lowest phrase that it does not."""
        belief = self.bare.probability[self.bare.projections]
        return np.where(np.isnan(belief), 0, belief)

    @cached_property
    def _percolated(self) -> Ints:
        return percolate(self.bare)


def _doubts_between(spans: LikelySpans, governor: Ints) -> tuple[Floats, Floats]:
    """The greatest doubt about a span that holds a word but not its governor, and the reverse."""
    sizes, doubt = spans.end - spans.start, spans.doubt
    around_word, around_governor = np.zeros((2, len(governor)), np.float32)
    words, span = ranges(spans.start, sizes), np.repeat(np.arange(len(sizes)), sizes)
    leaves = (governor[words] < spans.start[span]) | (governor[words] >= spans.end[span])
    np.maximum.at(around_word, words[leaves], doubt[span[leaves]])
    # Sorted by governor, the dependents of a span's words stand together.
    order = np.argsort(governor)
    first, end = governor[order].searchsorted([spans.start, spans.end])
    words, span = order[ranges(first, end - first)], np.repeat(np.arange(len(sizes)), end - first)
    enters = (words < spans.start[span]) | (words >= spans.end[span])
    np.maximum.at(around_governor, words[enters], doubt[span[enters]])
    return around_word, around_governor
