"""Trees on their way from a file into a forest, each with the place that it came from."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate

import numpy as np

from ..errors import HeadednessError
from ..trees.bare import has_words
from ..trees.brackets import MalformedTrees, parse_brackets
from ..trees.forest import Forest
from .decoding import undecodable

MAX_NODES = 30_000
TOO_LARGE = (
    f"the tree that begins here does not close within the limit of {MAX_NODES:,} nodes. "
    "Add the missing ')', or split the tree."
)

RawTree = tuple[str, int, bytes | HeadednessError]
"""The file, the line, and a tree's balanced brackets or the reason why there are none."""

OnFault = Callable[[HeadednessError], None]
"""Told of each bad sentence. If it returns, the sentence is skipped."""

# Large enough to hide NumPy's cost per call, small enough to stay in the cache.
_CHUNK_BYTES = 1 << 19


def stop(fault: HeadednessError) -> None:
    raise fault


@dataclass
class Batch:
    """The good trees of a chunk. Numbers count all sentences of the input, from 1."""

    forest: Forest
    numbers: list[int]
    places: list[tuple[str, int]]
    faults: dict[int, HeadednessError] = field(default_factory=dict)

    @property
    def is_first(self) -> bool:
        return 1 in self.numbers or 1 in self.faults

    def refuse_wordless(self) -> "Batch":
        """For work that needs tokens."""
        is_bad = ~has_words(self.forest)[self.forest.shape.roots]
        problem = "the tree has only empty elements, and no word. Remove it."
        if not is_bad.any():
            return self
        good = np.flatnonzero(~is_bad).tolist()
        faults = {
            self.numbers[i]: HeadednessError(problem, *self.places[i])
            for i in np.flatnonzero(is_bad).tolist()
        }
        numbers, places = [self.numbers[i] for i in good], [self.places[i] for i in good]
        return Batch(self.forest.select(~is_bad), numbers, places, self.faults | faults)

    def report(self, on_fault: OnFault) -> None:
        for number in sorted(self.faults):
            on_fault(self.faults[number])


@dataclass
class Chunk:
    """Unparsed trees, which are cheap to send to another process."""

    first_number: int
    trees: list[RawTree]

    def parse(self) -> Batch:
        good, faults = {}, {}
        for number, (_, _, text) in enumerate(self.trees, self.first_number):
            if isinstance(text, bytes):
                good[number] = text
            else:
                faults[number] = text
        while True:
            try:
                forest = parse_brackets(b"".join(good.values()))
            except MalformedTrees as error:
                found = error.faults
            except UnicodeDecodeError:
                found = list(_find_undecodable(good.values()))
            else:
                places = [self.trees[number - self.first_number][:2] for number in good]
                return Batch(forest, list(good), places, faults)
            numbers, starts = list(good), list(accumulate(map(len, good.values()), initial=0))
            for offset, problem in found:
                index = bisect_right(starts, offset) - 1
                if (bad := good.pop(numbers[index], None)) is not None:
                    source, line, _ = self.trees[numbers[index] - self.first_number]
                    line += bad.count(b"\n", 0, offset - starts[index])
                    faults[numbers[index]] = HeadednessError(problem, source, line)


def gather_chunks(trees: Iterable[RawTree]) -> Iterator[Chunk]:
    chunk, size = Chunk(1, []), 0
    for tree in trees:
        chunk.trees.append(tree)
        size += len(tree[2]) if isinstance(tree[2], bytes) else _CHUNK_BYTES // 8
        if size >= _CHUNK_BYTES:
            yield chunk
            chunk, size = Chunk(chunk.first_number + len(chunk.trees), []), 0
    if chunk.trees:
        yield chunk


def _find_undecodable(texts: Iterable[bytes]) -> Iterator[tuple[int, str]]:
    offset = 0
    for text in texts:
        try:
            text.decode()
        except UnicodeDecodeError as error:
            yield offset + error.start, undecodable()
        offset += len(text)
