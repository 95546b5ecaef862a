"""Where the brackets of a block of text are, and which close which."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ..trees.arrays import Ints, order_by_level
from .layout import WRAPPER
from .limits import SURELY_SMALL_BYTES

_OPEN, _CLOSE, _NEWLINE = b"()\n"
_INDENTED_WRAPPER = re.compile(rb"\n[ \t]+" + WRAPPER)


class BracketIndex:
    """All positions are offsets into the block. Ends are exclusive."""

    def __init__(self, data: bytes):
        self._data = data
        self._bytes = np.frombuffer(data, np.uint8)
        self._offsets = np.flatnonzero(
            (self._bytes | 1) == _CLOSE
        )  # `(` and `)` differ in one bit.
        closes = self._bytes[self._offsets] == _CLOSE
        level = np.cumsum(1 - 2 * closes.astype(np.intp)) + closes
        # Among the brackets of one level, each `(` is directly followed by its `)`.
        order = order_by_level(level - level.min(initial=0))
        before, after = order[:-1], order[1:]
        self._ends = np.zeros(len(self._offsets), np.intp)
        self._ends[before] = np.where(level[before] == level[after], self._offsets[after] + 1, 0)

    def end_of(self, start: int) -> int | None:
        """The end of the phrase that opens here. None if the block does not close it."""
        return int(self._ends[self._offsets.searchsorted(start)]) or None

    def count_after(self, start: int) -> int:
        return len(self._offsets) - int(self._offsets.searchsorted(start))

    def closed_phrases(self, start: int, limit: int) -> Iterator[tuple[int, int]]:
        """The largest closed phrases and leaves that lie wholly between the two positions."""
        while (start := self._data.find(b"(", start, limit)) >= 0:
            end = self.end_of(start)
            if end and end <= limit:
                yield start, end
                start = end
            else:
                start += 1

    def plain_trees(self, start: int) -> tuple[list[int], list[int], list[int]]:
        """The run of plain trees from here on: their starts, ends, and line breaks since `start`.

        A plain tree is small, opens a line, and closes just before the next line that opens
        with `(`. Nothing about it needs a second look, so a whole run can be taken at once.
        """
        starts, ends, lines, not_plain = self._unindented
        first = bisect_left(starts, start)
        if starts[first : first + 1] != [start]:
            return [], [], []
        run = slice(first, not_plain[bisect_left(not_plain, first)])
        return starts[run], ends[run], (lines[run] - lines[first]).tolist()

    @cached_property
    def _unindented(self) -> tuple[list[int], list[int], Ints, list[int]]:
        """For each `(` that opens a line: its start, end and line. Then which are not plain."""
        newlines = np.flatnonzero(self._bytes[:-1] == _NEWLINE)
        lines = np.flatnonzero(self._bytes[newlines + 1] == _OPEN)
        starts = newlines[lines] + 1
        ends = self._ends[self._offsets.searchsorted(starts)]
        gaps = np.append(starts[1:], 0) - ends
        is_plain = (ends > 0) & (ends - starts <= SURELY_SMALL_BYTES) & (gaps >= 1) & (gaps <= 2)
        is_plain[is_plain] = self._bytes[ends[is_plain]] == _NEWLINE
        if 0 < len(lines) < len(newlines):
            wrappers = [match.start() for match in _INDENTED_WRAPPER.finditer(self._data)]
            is_plain[starts.searchsorted(wrappers) - 1] = False
        return starts.tolist(), ends.tolist(), lines, np.flatnonzero(~is_plain).tolist()
