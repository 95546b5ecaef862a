"""Array operations on ragged rows and pointer chains.

A single sentence calls these hundreds of times. So they use the methods of arrays, which start
several times sooner than NumPy's functions of the same names.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import count
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
Strings = NDArray[np.object_]

_Row = TypeVar("_Row")
_Text = TypeVar("_Text", str, bytes)


def intern(items: Sequence[_Text]) -> tuple[list[_Text], Ints]:
    """Return the distinct items, and each item's position among them."""
    ids: dict[_Text, int] = defaultdict(count().__next__)
    positions = np.fromiter(map(ids.__getitem__, items), np.intp, len(items))
    return list(ids), positions


def string_array(items: Sequence[str]) -> Strings:
    array = np.empty(len(items), object)
    array[:] = items
    return array


def sums_before(values: Ints | Bools) -> Ints:
    """Running totals that start at 0, so one longer than the values."""
    totals = np.zeros(len(values) + 1, np.intp)
    np.add.accumulate(values, dtype=np.intp, out=totals[1:])
    return totals


def sizes_from(starts: Ints, end: int) -> Ints:
    """The sizes of the consecutive runs that begin at these places, and together reach the end."""
    sizes = np.empty_like(starts)
    sizes[:-1], sizes[-1:] = starts[1:], end
    sizes -= starts
    return sizes


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """Concatenate `range(start, start + size)` over all pairs."""
    offsets = sums_before(sizes)
    found: Ints = (starts - offsets[:-1]).repeat(sizes) + np.arange(offsets[-1])
    return found


def reduce_ranges(operation: np.ufunc, values: Ints, starts: Ints, ends: Ints) -> Ints:
    """Reduce each of some ranges, which may overlap but are never empty."""
    # `reduceat` also reduces from each end to the next start. In order, that costs little.
    order = starts.argsort()
    reduced = np.empty_like(starts)
    reduced[order] = operation.reduceat(values, np.stack([starts, ends], 1)[order].ravel())[::2]
    return reduced


def coverage(starts: Ints, ends: Ints, length: int) -> Ints:
    """Count, for each position, the half-open intervals that hold it."""
    changes = np.bincount(starts, minlength=length + 1) - np.bincount(ends, minlength=length + 1)
    return changes[:length].cumsum()


def follow(pointers: Ints) -> Ints:
    """Follow every chain to the item that points at itself, by repeated doubling.

    A chain that runs into a cycle stops at some member of that cycle.
    """
    for _ in range(len(pointers).bit_length()):
        jumped = pointers[pointers]
        if not np.count_nonzero(jumped != pointers):
            break
        pointers = jumped
    return pointers


def order_by_level(levels: Ints) -> Ints:
    """A stable argsort of small non-negative numbers."""
    # NumPy sorts 16-bit keys by radix, several times faster than wider ones.
    fits = levels.max(initial=0) < 1 << 16
    return (levels.astype(np.uint16) if fits else levels).argsort(kind="stable")


def keep_freed_memory() -> None:
    """Make the allocator reuse freed arrays. Call this before a long run of batches.

    Once glibc has seen a block this large freed, it keeps that much for reuse. Otherwise
    it returns every batch's arrays to the system, and page faults take a third of the time.
    """
    np.empty(30 << 20, np.uint8)


class Groups:
    """Consecutive rows of an array, cut into groups that are never empty."""

    def __init__(self, sizes: Ints):
        self.sizes = sizes
        self.starts = sums_before(sizes)[:-1]

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def group(self) -> Ints:
        """The group of each row."""
        return np.arange(len(self)).repeat(self.sizes)

    @cached_property
    def position(self) -> Ints:
        """The place of each row within its group."""
        return np.arange(len(self.group)) - self.starts[self.group]

    def split(self, rows: list[_Row]) -> list[list[_Row]]:
        bounds = zip(self.starts.tolist(), self.sizes.tolist(), strict=True)
        return [rows[start : start + size] for start, size in bounds]

    def sum(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.add.reduceat(values, self.starts)

    def max(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.maximum.reduceat(values, self.starts)

    def argmax(self, values: NDArray[Any]) -> Ints:
        """The first row with the greatest value in each group."""
        [best] = (~(values < self.max(values)[self.group])).nonzero()
        return best[best.searchsorted(self.starts)]

    def softmax(self, scores: Floats) -> Floats:
        weights = np.exp(scores - self.max(scores)[self.group])
        return np.asarray(weights / self.sum(weights)[self.group])
