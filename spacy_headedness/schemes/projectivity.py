"""Attach punctuation so that it neither crosses an arc nor makes another arc non-projective."""

from functools import cached_property

import numpy as np

from ..trees.arcs import ROOT, subtree_sizes
from ..trees.arrays import Bools, Ints, sums_before
from ..trees.forest import Forest


def make_projective(governor: Ints, is_mark: Bools, bare: Forest) -> Ints:
    """Move the marks that need it, and no other token. Marks must be leaves, and not roots."""
    marks = np.flatnonzero(is_mark)
    misplaced = _misplaced(governor, marks)
    if not len(misplaced):
        return governor
    governor = governor.copy()
    before, after = _neighbouring_words(is_mark, bare)
    is_leftward = governor[misplaced] < misplaced
    neighbour = np.where(is_leftward, before[misplaced], after[misplaced])
    governor[misplaced] = _climb(_Layout(governor, ignored=is_mark), misplaced, neighbour)
    # Marks may still cross each other. A run of marks on one adjacent word crosses nothing.
    adjacent = np.where(before >= 0, before, after)
    run = sums_before(~is_mark)[:-1] + bare.shape.sentences.group
    while len(misplaced := _misplaced(governor, marks)):
        moved = marks[np.isin(run[marks], run[misplaced])]
        governor[moved] = adjacent[moved]
    return governor


def _misplaced(governor: Ints, marks: Ints) -> Ints:
    misplaced: Ints = marks[~_Layout(governor).fits(marks, governor[marks])]
    return misplaced


def _neighbouring_words(is_mark: Bools, bare: Forest) -> tuple[Ints, Ints]:
    """For each mark, the nearest word on either side in its sentence, or -1."""
    words = np.flatnonzero(~is_mark)
    sentence = bare.shape.sentences.group
    following = sums_before(~is_mark)[:-1]
    before, after = words[np.maximum(following - 1, 0)], words.take(following, mode="clip")
    tokens = np.arange(len(is_mark))
    return (
        np.where((sentence[before] == sentence) & (before < tokens), before, -1),
        np.where((sentence[after] == sentence) & (after > tokens), after, -1),
    )


def _climb(layout: "_Layout", marks: Ints, neighbours: Ints) -> Ints:
    """The highest word above each neighbour, on its side of the mark, that can take the mark."""
    best, reached = neighbours.copy(), neighbours.copy()
    climbing = np.arange(len(marks))
    while len(climbing):
        above, mark = layout.governor[reached[climbing]], marks[climbing]
        goes_on = (above != ROOT) & ((above < mark) == (neighbours[climbing] < mark))
        climbing, above = climbing[goes_on], above[goes_on]
        reached[climbing] = above
        fits = layout.fits(marks[climbing], above)
        best[climbing[fits]] = above[fits]
    return best


class _Layout:
    """Where the arcs of dependency trees lie, leaving out those of the `ignored` leaves."""

    def __init__(self, governor: Ints, ignored: Bools | None = None):
        self.governor = governor
        self.counts = np.ones(len(governor), bool) if ignored is None else ~ignored
        tokens = np.arange(len(governor))
        dependents = np.flatnonzero(self.counts & (governor != ROOT))
        other_end = tokens.copy()
        other_end[dependents] = governor[dependents]
        self.leftmost = np.minimum(tokens, other_end)
        """The furthest token that each token shares an arc with, or else the token itself."""
        self.rightmost = np.maximum(tokens, other_end)
        np.minimum.at(self.leftmost, governor[dependents], dependents)
        np.maximum.at(self.rightmost, governor[dependents], dependents)

    def fits(self, marks: Ints, governors: Ints) -> Bools:
        """Whether all words under each arc descend from its governor, and none reaches past
        its mark."""
        fits = np.ones(len(marks), bool)
        spanning = np.flatnonzero(abs(marks - governors) > 1)
        mark, governor = marks[spanning], governors[spanning]
        starts, ends = np.minimum(mark, governor) + 1, np.maximum(mark, governor)
        left = _reduce(np.minimum, self.leftmost, starts, ends)
        right = _reduce(np.maximum, self.rightmost, starts, ends)
        roots_before = sums_before(self.governor == ROOT)
        is_blocked = np.where(mark < governor, left < mark, right > mark)
        is_blocked |= roots_before[ends] > roots_before[starts]
        # Only an arc that leaves past the governor can lead to a word that is not below it.
        leaks = ~is_blocked & np.where(mark < governor, right > governor, left < governor)
        if leaks.any():
            is_blocked[leaks] = ~self._dominates(governor[leaks], starts[leaks], ends[leaks])
        fits[spanning] = ~is_blocked
        return fits

    def _dominates(self, governors: Ints, starts: Ints, ends: Ints) -> Bools:
        number, size = self._preorder
        low = _reduce(np.minimum, np.where(self.counts, number, len(number)), starts, ends)
        high = _reduce(np.maximum, np.where(self.counts, number, -1), starts, ends)
        dominates: Bools = (low > number[governors]) & (high < (number + size)[governors])
        return dominates

    @cached_property
    def _preorder(self) -> tuple[Ints, Ints]:
        """Number the tokens so that each is followed by its descendants, and count those."""
        size = subtree_sizes(self.governor)
        order = np.argsort(self.governor, kind="stable")
        passed = sums_before(size[order])[:-1]
        first_sibling = np.searchsorted(self.governor[order], self.governor[order])
        number = np.empty_like(size)
        number[order] = passed - passed[first_sibling]
        number += self.governor != ROOT
        # So far the numbers count from the governor's. Add up each path by doubling.
        above = self.governor
        while (has_above := above != ROOT).any():
            number = number + np.where(has_above, number[above], 0)
            above = np.where(has_above, above[above], ROOT)
        return number, size


def _reduce(operation: np.ufunc, values: Ints, starts: Ints, ends: Ints) -> Ints:
    """Reduce each of some ranges, which may overlap but are never empty."""
    # `reduceat` also reduces from each end to the next start. In order, that costs little.
    order = np.argsort(starts)
    reduced = np.empty_like(starts)
    reduced[order] = operation.reduceat(values, np.stack([starts, ends], 1)[order].ravel())[::2]
    return reduced
