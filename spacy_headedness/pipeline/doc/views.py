"""The read-only sequences that a Doc's extensions give in place of lists.

A view makes and checks only the items that are read, so one item costs the same on any Doc.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from spacy.tokens import Doc, Span

from .clauses import Clause, clauses_in
from .index import DocTrees, index_of
from .snapshot import Snapshot, snapshot_of

_Item = TypeVar("_Item")


def view_by_token(doc: Doc, make: Callable[[DocTrees], list[_Item]]) -> Sequence[_Item]:
    """make: Gives all items at once. Readers share them, so they must be immutable."""
    snapshot, trees = _open(doc)
    return View(doc, snapshot, range(len(doc)), trees.remember(make).__getitem__, lambda i: i)


def view_by_sentence(doc: Doc, make: Callable[[DocTrees], list[_Item]]) -> Sequence[_Item]:
    snapshot, trees = _open(doc)
    items = trees.remember(make)
    places = range(len(items))
    return View(doc, snapshot, places, items.__getitem__, lambda i: trees.parses[i].start)


def view_of_phrases(doc: Doc) -> Sequence[Span]:
    snapshot, trees = _open(doc)
    return View(
        doc,
        snapshot,
        range(len(trees.phrases)),
        lambda i: trees.span(trees.phrases[i]),  # A new one, as it can be relabelled.
        lambda i: trees.tokens[trees.extents[trees.phrases[i]][0]],
    )


def view_of_clauses(doc: Doc) -> Sequence[Clause]:
    snapshot, trees = _open(doc)
    if not trees.tokens:
        return []
    clauses = clauses_in(doc, snapshot)
    return View(
        doc,
        snapshot,
        range(len(clauses.found)),
        lambda i: clauses.clause(trees, clauses.found[i]),
        lambda i: trees.tokens[clauses.found[i].verb - clauses.first_word],
    )


def _open(doc: Doc) -> tuple[Snapshot, DocTrees]:
    """Only the first sentence is compared now, and the others as they are read."""
    snapshot = snapshot_of(doc, 0, min(len(doc), 1))
    if not snapshot.is_whole:
        snapshot = snapshot_of(doc, 0, len(doc))
    return snapshot, index_of(doc, snapshot)


@dataclass(frozen=True, eq=False, repr=False)
class View(Sequence[_Item]):
    _doc: Doc
    _snapshot: Snapshot
    _places: range
    _item: Callable[[int], _Item]
    _token_of: Callable[[int], int]
    """Gives a token of the sentence that an item is about."""

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return self._read(self._places[index])
        return self._read([self._places[index]])[0]

    def __iter__(self) -> Iterator[_Item]:
        return iter(self._read(self._places))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | View) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)

    def _read(self, places: Sequence[int]) -> list[_Item]:
        if places:
            first, last = sorted([self._token_of(places[0]), self._token_of(places[-1])])
            self._snapshot.require_same_tokens(self._doc, first, last + 1)
        return list(map(self._item, places))
