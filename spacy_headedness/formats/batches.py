"""Trees on their way from a file into a forest, each with the place that it came from."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import accumulate, compress
from operator import itemgetter

import numpy as np

from ..errors import HeadednessError
from ..files.encodings import decoding_fault, without_surrogates
from ..trees import families
from ..trees.arrays import Bools
from ..trees.bare import has_words
from ..trees.brackets import MalformedTrees, parse_brackets, write_brackets
from ..trees.forest import Forest
from ..trees.non_words import is_only_markup, sentence_ids
from .diagnoses import find_misreads, unescaped_bracket

RawTree = tuple[str, int, str | HeadednessError]
"""The file, the line, and a tree's balanced brackets or the reason why there are none."""

_PLACE, _TEXT = itemgetter(0, 1), itemgetter(2)

OnFault = Callable[[HeadednessError], None]
"""Told of each bad sentence. If it returns, the sentence is skipped."""

# Large enough to hide NumPy's cost per call, small enough to stay in the cache.
_CHUNK_LENGTH = 1 << 19
_OPENING_LENGTH = 40


class NamedTree(str):
    """A tree's brackets, with the names that the text around them gave."""

    id: str | None = None
    document: str | None = None


def name_tree(text: str, sentence_id: str | None, document: str | None) -> str:
    if sentence_id is None and document is None:
        return text
    named = NamedTree(text)
    named.id, named.document = (x and without_surrogates(x) for x in (sentence_id, document))
    return named


def stop(fault: HeadednessError) -> None:
    raise fault


@dataclass
class Batch:
    """The good trees of a chunk. Numbers count all trees of the input, from 1."""

    forest: Forest
    numbers: list[int]
    places: list[tuple[str, int]]
    faults: dict[int, HeadednessError] = field(default_factory=dict)
    chunk: "Chunk | None" = None
    """What the batch was parsed from."""
    markup: dict[int, str] = field(default_factory=dict)
    """The trees of markup alone that `without_markup` took out, by their numbers."""

    @property
    def sentence_numbers(self) -> list[int]:
        """Like `numbers`, but a tree of markup alone is no sentence, and does not count."""
        if self.chunk is None:
            return self.numbers
        earlier, here = self.chunk.markup_before, self.chunk.markup_numbers
        return [number - earlier - bisect_right(here, number) for number in self.numbers]

    @property
    def ids(self) -> list[str]:
        """Each tree's id in the input, or else its sentence's number."""
        inside = sentence_ids(self.forest)
        return [
            inside.get(position) or getattr(text, "id", None) or str(number)
            for position, (text, number) in enumerate(
                zip(self._texts(), self.sentence_numbers, strict=True)
            )
        ]

    @property
    def documents(self) -> list[str | None]:
        """The document that each tree lies in, where the input says so."""
        return [getattr(text, "document", None) for text in self._texts()]

    @property
    def previous_document(self) -> str | None:
        """The document of the last tree before this batch."""
        return self.chunk.previous_document if self.chunk else None

    def without_markup(self) -> "Batch":
        """Leave out the trees that are not sentences, such as `( (CODE <TEXT>))`."""
        is_markup = is_only_markup(self.forest)
        if not is_markup.any():
            return self
        lines = write_brackets(self.forest.select(is_markup), heads=False)
        markup = dict(zip(compress(self.numbers, is_markup), lines, strict=True))
        return replace(self.select(~is_markup), markup=markup)

    def refuse_wordless(self) -> "Batch":
        """Turn trees without words into faults. Trees of markup alone are simply left out."""
        if has_words(self.forest)[self.forest.shape.roots].all():
            return self
        batch = self.without_markup()
        wordless = np.flatnonzero(~has_words(batch.forest)[batch.forest.shape.roots]).tolist()
        return batch.refuse(wordless, "the tree has only empty elements, and no word. Remove it.")

    def refuse(self, positions: Sequence[int], problem: str) -> "Batch":
        """Turn some trees into faults."""
        faults = {self.numbers[i]: HeadednessError(problem, *self.places[i]) for i in positions}
        is_good = ~np.isin(np.arange(len(self.numbers)), positions)
        return replace(self.select(is_good), faults=self.faults | faults)

    def report(self, on_fault: OnFault) -> None:
        for number in sorted(self.faults):
            on_fault(self.faults[number])

    def select(self, keep: Bools) -> "Batch":
        numbers, places = list(compress(self.numbers, keep)), list(compress(self.places, keep))
        return replace(self, forest=self.forest.select(keep), numbers=numbers, places=places)

    def _texts(self) -> list[object]:
        if self.chunk is None:
            return [None] * len(self.numbers)
        return [self.chunk.trees[number - self.chunk.first_number][2] for number in self.numbers]


@dataclass
class Chunk:
    """Unparsed trees, which are cheap to send to another process."""

    first_number: int
    trees: list[RawTree]
    previous_document: str | None = None
    markup_before: int = 0
    """How many trees of the earlier chunks held markup alone."""
    markup_numbers: list[int] = field(default_factory=list)
    """Which trees of this one do."""

    def sentences(self) -> list[RawTree]:
        """Give the trees that are more than markup."""
        markup = set(self.markup_numbers)
        return [tree for at, tree in enumerate(self.trees, self.first_number) if at not in markup]

    def parse(self) -> Batch:
        good = dict(enumerate(self.trees, self.first_number))
        faults = {at: text for at, (_, _, text) in good.items() if not isinstance(text, str)}
        while True:
            for number in faults:
                good.pop(number, None)
            numbers, trees = list(good), list(good.values())
            forest, blamed = _parse_or_blame(trees)
            if forest is not None:
                return Batch(forest, numbers, list(map(_PLACE, trees)), faults, self)
            faults |= {numbers[position]: fault for position, fault in blamed.items()}


def _parse_or_blame(trees: list[RawTree]) -> tuple[Forest | None, dict[int, HeadednessError]]:
    """Read all the trees, or else give the fault of each bad one, by its position."""
    texts: list[str] = list(map(_TEXT, trees))
    try:
        forest = parse_brackets("".join(texts).encode())
    except UnicodeEncodeError:
        found = (decoding_fault(x, *_PLACE(tree)) for x, tree in zip(texts, trees, strict=True))
        return None, {position: fault for position, fault in enumerate(found) if fault}
    except MalformedTrees as error:
        encoded = [text.encode() for text in texts]
        starts = list(accumulate(map(len, encoded), initial=0))
        faults = {}
        for offset, problem in error.faults:
            if (position := bisect_right(starts, offset) - 1) not in faults:
                source, line = _PLACE(trees[position])
                line += encoded[position].count(b"\n", 0, offset - starts[position])
                cause = unescaped_bracket(texts[position]) or problem
                faults[position] = HeadednessError(cause, source, line)
        return None, faults
    faults = {i: HeadednessError(x, *_PLACE(trees[i])) for i, x in find_misreads(forest).items()}
    return None if faults else forest, faults


def gather_chunks(trees: Iterable[RawTree]) -> Iterator[Chunk]:
    """Group trees, and tell each chunk what it cannot know of those before it."""
    first_number, markup_before, document = 1, 0, None
    for group in _group_by_size(trees):
        markup_numbers = [first_number + position for position in _find_markup(group)]
        yield Chunk(first_number, group, document, markup_before, markup_numbers)
        first_number += len(group)
        markup_before += len(markup_numbers)
        texts = (text for _, _, text in reversed(group) if isinstance(text, str))
        document = next((getattr(text, "document", None) for text in texts), document)


def _group_by_size(trees: Iterable[RawTree]) -> Iterator[list[RawTree]]:
    group: list[RawTree] = []
    size = 0
    for tree in trees:
        # Markup stays with the sentence before it, which carries it through CoNLL-U.
        if size >= _CHUNK_LENGTH and (size >= 2 * _CHUNK_LENGTH or not _find_markup([tree])):
            yield group
            group, size = [], 0
        group.append(tree)
        size += max(len(tree[2]), 64) if isinstance(tree[2], str) else _CHUNK_LENGTH // 8
    if group:
        yield group


def _find_markup(trees: list[RawTree]) -> list[int]:
    """Find the trees that hold markup alone. Only those that begin with markup are parsed."""
    search = _markup_label().search
    openings = [text[:_OPENING_LENGTH] if isinstance(text, str) else "" for _, _, text in trees]
    if not search("".join(openings)):
        return []
    suspects = [position for position, opening in enumerate(openings) if search(opening)]
    batch = Chunk(0, [trees[position] for position in suspects]).parse()
    return [suspects[number] for number in compress(batch.numbers, is_only_markup(batch.forest))]


@cache
def _markup_label() -> re.Pattern[str]:
    labels = families.labels_of(families.MARKUP | families.NOTE | families.HISTORICAL_MARKUP)
    return re.compile("|".join(map(re.escape, labels)))
