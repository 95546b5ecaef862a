"""A Doc's parses as they were last read or stored, and the check that they still hold.

spaCy tells nobody when it retokenizes, so each look-up compares the sentences that it
touches with the snapshot. That keeps a loop over the tokens linear.
"""

import weakref
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from spacy.tokens import Doc

from ...errors import HeadednessError
from ...trees.arrays import Ints
from ...trees.forest import Forest
from .records import Key, Parse, has_parse, read_records

# `user_data` would be saved and copied, and a Doc cannot take an attribute. `doc.spans` is a
# plain object that lives just as long as its Doc, so the snapshot is kept there.
_ATTRIBUTE = "_spacy_headedness"
_COLUMNS: list[int | str] = ["ORTH", "IDX"]
# Up to this length, one array of the whole Doc costs about as much as a sentence's tokens.
_SHORT_DOC = 1000
_start = attrgetter("start")

NO_PARSE = (
    "This Doc has no constituency parse, and so no heads. Add a parser before "
    "constituent_heads, as in nlp.add_pipe('constituency_parser'), or supply trees with "
    "spacy_headedness.doc_from_trees or attach_trees. To keep the parse of a Doc, use "
    "DocBin(store_user_data=True) and span.as_doc(copy_user_data=True)."
)


class Snapshot:
    """A Doc's parses and tokens at one moment. Every Doc gets one, so it is cheap to make."""

    __slots__ = (
        "_next",
        "_records",
        "clauses",
        "forest",
        "index",
        "is_whole",
        "parses",
        "tokens",
        "traits",
    )

    def __init__(self, doc: Doc, records: dict[Key, Any], parses: Sequence[Parse]):
        """records: The record of each parse, as it lies in the Doc's `user_data`."""
        self.parses = parses
        self.tokens = doc.to_array(_COLUMNS)
        self.is_whole = sum(parse.end - parse.start for parse in parses) == len(doc)
        self._records: list[Any] = list(records.items())
        self.forest: Forest | None = None
        """The trees of the parses, where whoever stored them had them at hand."""
        self.traits: Ints | None = None
        """The anchor rule's rows for all words, likewise. With them, anchors need no tree."""
        self.index: Any = None
        self.clauses: Any = None
        self._next: weakref.ref[Doc] | None = None
        vars(doc.spans)[_ATTRIBUTE] = self

    def precede(self, doc: Doc) -> None:
        """Note the next Doc of the batch, without keeping it alive."""
        self._next = weakref.ref(doc)

    def following(self) -> "tuple[Doc, Snapshot] | None":
        """That Doc with its snapshot, if it is still there and has been given heads."""
        if self._next is None or (doc := self._next()) is None:
            return None
        snapshot = vars(doc.spans).get(_ATTRIBUTE)
        return None if snapshot is None or snapshot.traits is None else (doc, snapshot)

    def is_current(self, doc: Doc, start: int, end: int) -> bool:
        """Whether the sentences over these tokens still have the same records and tokens.

        An equal record will not do: it came with other `user_data`, whose other sentences may
        have other trees.
        """
        numbers = self._to_compare(start, end)
        records, stored = self._records[numbers], doc.user_data
        has_records = bool(records) and all(stored.get(key) is record for key, record in records)
        return has_records and self._has_same_tokens(doc, self.parses[numbers])

    def require_same_tokens(self, doc: Doc, start: int, end: int) -> None:
        if not self._has_same_tokens(doc, self.parses[self._to_compare(start, end)]):
            raise HeadednessError(
                "The Doc was retokenized after it was parsed. Parse it again, or retokenize "
                "before the parser runs."
            )

    def first_gap(self, start: int, end: int) -> int | None:
        """The first of these tokens that no parse covers."""
        while not self.is_whole and start < end:
            number = bisect_right(self.parses, start, key=_start) - 1
            if number < 0 or start >= self.parses[number].end:
                return start
            start = self.parses[number].end
        return None

    def _to_compare(self, start: int, end: int) -> slice:
        """The parses that an answer about these tokens depends on."""
        if len(self.tokens) <= _SHORT_DOC or self.first_gap(start, end) is not None:
            return slice(None)
        first = max(bisect_right(self.parses, start, key=_start) - 1, 0)
        return slice(first, max(bisect_left(self.parses, end, key=_start), first + 1))

    def _has_same_tokens(self, doc: Doc, parses: Sequence[Parse]) -> bool:
        if len(doc) != len(self.tokens):
            return False
        if len(parses) == len(self.parses):
            return doc.to_array(_COLUMNS).tobytes() == self.tokens.tobytes()
        start, end = parses[0].start, parses[-1].end
        then: list[list[int]] = self.tokens[start:end].tolist()
        return [[token.orth, token.idx] for token in doc[start:end]] == then


def find_snapshot(doc: Doc, start: int, end: int) -> Snapshot | None:
    """Give a snapshot that is current for these tokens, or None if the Doc has no parse."""
    snapshot: Snapshot | None = vars(doc.spans).get(_ATTRIBUTE)
    if snapshot is None or not snapshot.is_current(doc, start, end):
        if not has_parse(doc):
            return None
        parses = read_records(doc)
        user_data: dict[Any, Any] = doc.user_data
        snapshot = Snapshot(doc, {key: user_data[key] for key in parses}, list(parses.values()))
    if (token := snapshot.first_gap(start, end)) is not None:
        raise HeadednessError(
            f"Token {token} ({doc[token].text!r}) no longer fits the Doc's constituency parse: "
            "its sentence was retokenized, cut or added after parsing, or Doc.from_docs brought "
            "two different trees for it. Parse the Doc again, or make such changes before the "
            "parser runs."
        )
    return snapshot


def snapshot_of(doc: Doc, start: int, end: int) -> Snapshot:
    if (snapshot := find_snapshot(doc, start, end)) is None:
        raise HeadednessError(NO_PARSE)
    return snapshot


def parses_in(doc: Doc) -> Sequence[Parse]:
    """The Doc's parses in order. They must cover all its tokens."""
    return snapshot_of(doc, 0, len(doc)).parses
