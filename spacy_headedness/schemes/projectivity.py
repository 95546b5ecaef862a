"""Attach punctuation so that it neither crosses an arc nor makes another arc non-projective."""

from bisect import bisect

import numpy as np

from ..trees.arcs import ROOT
from ..trees.arrays import Bools, Ints, reduce_ranges
from ..trees.forest import Forest


def make_projective(governor: Ints, is_mark: Bools, bare: Forest) -> Ints:
    """Move the marks that need it, and no other token. Marks must be leaves, and not roots."""
    passed = _passed_marks(governor, np.flatnonzero(is_mark))
    if not len(passed):
        return governor
    governor, sentences = governor.copy(), bare.shape.sentences
    for sentence in np.unique(sentences.group[passed]).tolist():
        start = sentences.starts[sentence]
        tokens = slice(start, start + sentences.sizes[sentence])
        local = np.where(governor[tokens] == ROOT, ROOT, governor[tokens] - start)
        _move_marks(local, is_mark[tokens])
        governor[tokens] = np.where(local == ROOT, ROOT, local + start)
    return governor


def _passed_marks(governor: Ints, marks: Ints) -> Ints:
    """The few marks that may be misplaced: an arc leaves the words between them and their host."""
    marks = marks[np.abs(governor[marks] - marks) > 1]
    first, last = np.minimum(marks, governor[marks]), np.maximum(marks, governor[marks])
    left, right = _farthest_neighbours(governor, np.ones(len(governor), bool))
    is_passed = reduce_ranges(np.minimum, left, first + 1, last) < first
    is_passed |= reduce_ranges(np.maximum, right, first + 1, last) > last
    passed: Ints = marks[is_passed]
    return passed


def _farthest_neighbours(governor: Ints, counts: Bools) -> tuple[Ints, Ints]:
    """How far each token's arcs reach to the left and to the right. A root's reach past all."""
    left, right = np.arange(len(governor)), np.arange(len(governor))
    dependents = np.flatnonzero(counts & (governor != ROOT))
    for ends in ((dependents, governor[dependents]), (governor[dependents], dependents)):
        np.minimum.at(left, *ends)
        np.maximum.at(right, *ends)
    left[governor == ROOT], right[governor == ROOT] = -1, len(governor)
    return left, right


def _move_marks(governor: Ints, is_mark: Bools) -> None:
    """Mend one sentence in place."""
    marks, words = np.flatnonzero(is_mark).tolist(), np.flatnonzero(~is_mark).tolist()
    if not (misplaced := _Reach(governor).misplaced(marks)):
        return
    among_words = _Reach(governor, ignored=is_mark)
    for mark in misplaced:
        neighbour = words[bisect(words, mark) - int(governor[mark] < mark)]
        governor[mark] = among_words.highest_host(mark, neighbour)
    # Marks may still cross each other. A run of marks on one adjacent word crosses nothing.
    while runs := {bisect(words, mark) for mark in _Reach(governor).misplaced(marks)}:
        for mark in marks:
            if (run := bisect(words, mark)) in runs:
                governor[mark] = words[max(run - 1, 0)]


class _Reach:
    """Where marks may hang in a sentence, if the arcs of the `ignored` leaves do not count."""

    def __init__(self, governor: Ints, ignored: Bools | None = None):
        self.counts = np.ones(len(governor), bool) if ignored is None else ~ignored
        left, right = _farthest_neighbours(governor, self.counts)
        self.governor, self.left, self.right = governor.tolist(), left.tolist(), right.tolist()

    def misplaced(self, marks: list[int]) -> list[int]:
        return [mark for mark in marks if not self.fits(mark, self.governor[mark])]

    def fits(self, mark: int, host: int) -> bool:
        """Whether the mark may hang on the host.

        No arc may lead from between the two past the mark. One may lead past the host, if all
        the tokens between them still descend from the host.
        """
        first, last = (mark, host) if mark < host else (host, mark)
        if last == first + 1:
            return True
        goes_left = min(self.left[first + 1 : last]) < first
        goes_right = max(self.right[first + 1 : last]) > last
        if goes_left if mark < host else goes_right:
            return False
        return not (goes_left or goes_right) or self._dominates(host, range(first + 1, last))

    def highest_host(self, mark: int, neighbour: int) -> int:
        """The highest word above the neighbour, on its side of the mark, that can take the mark."""
        path = [neighbour]
        while (above := self.governor[path[-1]]) != ROOT and (above < mark) == (neighbour < mark):
            path.append(above)
        return next((host for host in reversed(path) if self.fits(mark, host)), neighbour)

    def _dominates(self, host: int, tokens: range) -> bool:
        below = {host}
        for token in filter(self.counts.__getitem__, tokens):
            while token not in below:
                if token == ROOT:
                    return False
                below.add(token)
                token = self.governor[token]
        return True
