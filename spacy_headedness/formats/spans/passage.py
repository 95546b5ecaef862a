"""A text with its spans, in the one form that every span format is read into."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from itertools import chain, cycle, pairwise
from typing import Any

from ...errors import HeadednessError
from ...trees.labels import is_invisible, is_punctuation
from ..offsets import Extent, Utf16, is_inside_word, join_words, locate, spelling, touched
from .exact_json import Numeral, dump_json

Fields = dict[str, Any]

CHARACTER_FIELDS = (("start", "end"), ("start_offset", "end_offset"), ("start_char", "end_char"))
TOKEN_FIELDS = ("token_start", "token_end")
MAX_COVERED_CHARACTERS = 500_000_000
"""For all spans of a passage together. Anchoring takes time in proportion to this."""

_HEAD_FIELDS = {"text", "token", "start", "end"}
_OPTIONAL_FIELDS = {"node", "confidence", "lemma"}
_DIGITS = re.compile(r"\s*-?\d{1,18}(?:\.0*)?\s*")


class Offsets(str, Enum):
    """What the offsets of spans count."""

    CHARACTERS = "characters"
    UTF16 = "utf-16"


@dataclass
class Passage:
    """A sentence or a document. Its reader fills in what the file says, and no more."""

    source: str
    line: int
    size: int = 0
    """Roughly its bytes in the file."""
    unit: str = "row"
    """What messages call it."""
    fields: Fields | None = None
    """The row of output. None if the passage could not be read at all."""
    spans: list[Any] = field(default_factory=list)
    """The same objects as in `fields`, so a head that is set here is written."""
    has_heads: bool = False
    """Whether the file's own dependencies have decided the heads already."""
    text: str = ""
    has_own_text: bool = False
    """Otherwise the text is the tokens, joined by spaces."""
    tokens: list[Extent] = field(default_factory=list)
    has_own_tokens: bool = False
    """Otherwise they are the words of the trees, or spaCy's."""
    offsets: Offsets | None = None
    """What the offsets of spans and heads count. If nothing has decided it, that is characters."""
    sentence_starts: list[int] | None = None
    """The first character of each sentence, if the file says where sentences begin."""
    undecided_tokens: list[int] = field(default_factory=list)
    """Those that may begin further sentences, where a Doc has only some of its boundaries."""
    trees: list[str] = field(default_factory=list)
    span_tables: list[bytes] = field(default_factory=list)
    """Each tree's `Forest.span_table`, where the file has kept what its parser believed."""
    treeless: list[Extent] = field(default_factory=list)
    """The stretches of text that the trees leave out, in order."""
    faults: list[HeadednessError] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def needs_heads(self) -> bool:
        return bool(self.spans) and not self.has_heads and not self.faults

    @property
    def counts_tokens(self) -> bool:
        """Whether any span is given by the numbers of its tokens."""
        spans = (span for span in self.spans if isinstance(span, dict))
        return any(
            span.get(x) is not None for span in spans for x in (*TOKEN_FIELDS, "token_ranges")
        )

    @cached_property
    def utf16(self) -> Utf16:
        return Utf16(self.text)

    def set_spans(self, spans: list[Any]) -> None:
        """Start each span with a null head. A `head` that we did not write is the user's own."""
        self.spans = spans
        for span in (span for span in spans if isinstance(span, dict)):
            given = span.get("head")
            is_ours = isinstance(given, dict) and given.keys() - _OPTIONAL_FIELDS == _HEAD_FIELDS
            if given is not None and not is_ours:
                keep_as_given(span, "head")
            span["head"] = None

    def set_words(self, words: Sequence[str], name: str = "tokens") -> None:
        """Take these words as the tokens. `name` is what a message calls them."""
        if self.has_own_text:
            self.tokens = locate(words, self.text, name)
        else:
            self.text, self.tokens = join_words(words, [*[1] * (len(words) - 1), 0][: len(words)])

    def tokens_to_parse(self, parts: Iterable[Extent]) -> tuple[list[Extent], list[int] | None]:
        """Give the tokens, cut where a span ends inside one, and which of them begin sentences.

        The latter is as in spaCy: 1 if a token begins one, -1 if not, and 0 if it is undecided.
        """
        cuts: dict[int, set[int]] = {}
        for edge in chain.from_iterable(parts):
            for token in self._visible([(edge, edge)]):
                cuts.setdefault(token, set(self.tokens[token])).update(self._cuts(token, edge))
        tokens = [
            piece
            for token, extent in enumerate(self.tokens)
            for piece in (pairwise(sorted(cuts[token])) if token in cuts else [extent])
        ]
        if not self.sentence_starts:
            return tokens, None
        token_starts = [start for start, _ in tokens]
        given = {bisect_left(token_starts, start): 1 for start in self.sentence_starts}
        given |= dict.fromkeys(self.undecided_tokens, 0)
        return tokens, [given.get(token, -1) for token in range(len(tokens))]

    def place_leaves(self, words: list[str]) -> list[Extent]:
        """Find the words of the trees in the text. They are the tokens, if there are no others."""
        if not self.has_own_tokens:
            self.set_words(words, "trees")
            return self.tokens
        edges = [0, *chain.from_iterable(self.treeless), len(self.text)]
        pieces = (
            " " * (end - start) if is_treeless else self.text[start:end]
            for (start, end), is_treeless in zip(pairwise(edges), cycle([False, True]))
        )
        return locate(words, "".join(pieces), "trees")

    def add_fault(self, problem: str, line: int | None = None, unit: str | None = None) -> None:
        fault = HeadednessError(problem, self.source, line or self.line)
        fault.unit = unit or self.unit
        self.faults.append(fault)

    @contextmanager
    def noting_faults(self) -> Iterator[None]:
        """An error within spoils this passage, and no other."""
        try:
            yield
        except HeadednessError as error:
            self.add_fault(error.problem, error.line)

    def place_spans(self) -> list[tuple[Fields, list[Extent]]]:
        """Give each good span with the characters of its parts. The others become faults."""
        placed = []
        for number, span in enumerate(self.spans, 1):
            try:
                parts = self._parts_of(span)
            except HeadednessError as error:
                self.add_fault(f"span {number} {error.problem}", unit="span")
                continue
            placed.append((span, parts))
            if len(parts) == 1 and isinstance(span.get("text"), str):
                self._compare_text(number, span["text"], self.text[slice(*parts[0])])
        covered = sum(end - start for _, parts in placed for start, end in parts)
        if covered > MAX_COVERED_CHARACTERS:
            limit = f"{MAX_COVERED_CHARACTERS:,} characters"
            self.add_fault(f"the spans together cover over {limit}. Split the {self.unit}.")
            return []
        return placed

    def head_at(self, token: int, part: Extent | None = None) -> Fields:
        """Describe the token as a head. What of it lies outside this part is left out."""
        start, end = self.tokens[token]
        if part:
            start, end = max(start, part[0]), min(end, part[1])
        place = {"start": self._as_given(start), "end": self._as_given(end)}
        return {"text": self.text[start:end], "token": token, **place, "confidence": None}

    def head_within(self, parts: list[Extent], leaf: Extent) -> Fields | None:
        """Describe the token of a span's anchor. Of several in its leaf, that is the last word."""
        shared = [(max(start, leaf[0]), min(end, leaf[1])) for start, end in parts]
        tokens = self._visible(shared) or self._visible(parts)
        if not tokens:
            return None
        token = max(tokens, key=lambda i: (not is_punctuation(self._word(i)), i))
        part = next(x for x in parts if token in touched(self.tokens, *x))
        is_cut = not self.has_own_tokens and part[0] <= leaf[0] and leaf[1] <= part[1]
        return self.head_at(token, leaf if is_cut else part)

    def write(self) -> bytes:
        """Write the row as a line of JSON."""
        return b"" if self.fields is None else dump_json(self.fields)

    def _as_given(self, offset: int) -> int:
        return self.utf16.from_characters(offset) if self.offsets is Offsets.UTF16 else offset

    def _cuts(self, token: int, edge: int) -> set[int]:
        """Cut a token at a span's edge, and on the far side of the punctuation there."""
        start, end = self.tokens[token]
        before, after = edge, edge
        while before > start and is_punctuation(self.text[before - 1]):
            before -= 1
        while after < end and is_punctuation(self.text[after]):
            after += 1
        is_abbreviation = "." in self.text[start:before]  # "U.S." keeps its last stop.
        return {edge, after} if is_abbreviation else {before, edge, after}

    def _word(self, token: int) -> str:
        start, end = self.tokens[token]
        return self.text[start:end]

    def _visible(self, parts: list[Extent]) -> list[int]:
        tokens = (token for part in parts for token in touched(self.tokens, *part))
        return [token for token in tokens if not is_invisible(self._word(token))]

    def _parts_of(self, span: Any) -> list[Extent]:
        if not isinstance(span, dict):
            raise HeadednessError('has no offsets. Write it as {"start": 0, "end": 3} or [0, 3].')
        has_ranges = "token_ranges" in span
        parts = self._ranges_of(span["token_ranges"]) if has_ranges else [self._extent_of(span)]
        if any(touched(self.treeless, *part) for part in parts):
            raise HeadednessError(
                "lies in a sentence that was retokenized, cut or added after parsing, and has no "
                "tree. Retokenize before the parser runs, or parse the Doc again."
            )
        return parts

    def _ranges_of(self, ranges: Any) -> list[Extent]:
        if not isinstance(ranges, list) or not all(map(is_offset_pair, ranges)):
            raise HeadednessError("needs a list of [first, last] tokens as its 'token_ranges'.")
        return sorted(self._check_tokens(*map(to_integer, pair)) for pair in ranges)

    def _extent_of(self, span: Fields) -> Extent:
        """If a span has both, its characters count in a row with a text, and else its tokens."""
        characters = next(filter(None, (offsets_in(span, *x) for x in CHARACTER_FIELDS)), None)
        tokens = offsets_in(span, *TOKEN_FIELDS)
        if characters and (self.has_own_text or not tokens):
            extent = self._check_characters(*characters)
            if tokens and self.has_own_tokens:
                self._check_agreement(extent, self._check_tokens(*tokens))
            return extent
        if tokens:
            return self._check_tokens(*tokens)
        raise HeadednessError("needs 'start' and 'end', or 'token_start' and 'token_end'.")

    def _check_characters(self, *given: int) -> Extent:
        is_utf16 = self.offsets is Offsets.UTF16
        start, end = map(self.utf16.to_characters, given) if is_utf16 else given
        unit = "UTF-16 units" if is_utf16 else "characters"
        if not 0 <= start < end <= len(self.text):
            what = "is empty" if given[0] == given[1] else "is out of range"
            what = "cuts a character" if min(given) >= 0 > min(start, end) else what
            raise HeadednessError(
                f"{what}: it has {unit} {given[0]} to {given[1]}, of "
                f"{self._as_given(len(self.text))}. "
                "Count from 0, and give 'end' after the last character."
            )
        if not touched(self.tokens, start, end) and not is_invisible(self.text[start:end]):
            raise HeadednessError("holds none of the row's 'tokens'. They must cover the text.")
        is_plain_text = not self.has_own_tokens and not self.trees
        for edge in (start, end):
            for token in self._visible([(edge, edge)]):
                if is_plain_text and not is_inside_word(self.text, edge):
                    continue
                first, last = map(self._as_given, self.tokens[token])
                remedy = (
                    "Move its edge, or give the row 'tokens' that part there."
                    if self.has_own_text
                    else "Without a 'text', characters count in the words joined by spaces."
                )
                raise HeadednessError(
                    f"cuts the token {self._word(token)[:40]!r} ({unit} {first} to {last}) at "
                    f"{self._as_given(edge)}. {remedy}"
                )
        return start, end

    def _check_tokens(self, first: int, last: int) -> Extent:
        if not 0 <= first <= last < len(self.tokens):
            raise HeadednessError(
                f"is out of range: it has tokens {first} to {last}, of {len(self.tokens)}. "
                "Count from 0, and end the span with the number of its last token."
            )
        return self.tokens[first][0], self.tokens[last][1]

    def _check_agreement(self, by_characters: Extent, by_tokens: Extent) -> None:
        """A span's characters and its tokens may differ only by whitespace at their edges."""
        edges = [(min(x), max(x)) for x in zip(by_characters, by_tokens, strict=True)]
        if self._visible(edges):
            this, that = (self.text[start:end][:40] for start, end in (by_characters, by_tokens))
            raise HeadednessError(
                f"is {this!r} by its characters, but {that!r} by its tokens. "
                "Make them agree: 'token_end' is the last token itself."
            )

    def _compare_text(self, number: int, stated: str, found: str) -> None:
        if stated == found:
            return
        stated = stated.replace("\\n", "\n")  # Label Studio spells a line break so.
        # Spelling is slow, and a stretch many times as long differs anyway.
        if spelling(stated) != spelling(found[: 4 * len(stated) + 100]):
            problem = f"span {number} says {stated[:40]!r}, but its offsets give {found[:40]!r}."
            self.warnings.append(str(HeadednessError(problem, self.source, self.line)))


def keep_as_given(fields: Fields, name: str) -> None:
    """Copy the user's value to `given_NAME`, before ours takes its place."""
    new_name = f"given_{name}"
    while new_name in fields:
        new_name += "_"
    fields[new_name] = fields[name]


def offsets_in(fields: Fields, first: str, second: str) -> tuple[int, int] | None:
    """Read two fields as whole numbers, or give None if both are absent."""
    values = [fields.get(first), fields.get(second)]
    if values == [None, None]:
        return None
    if not is_offset_pair(values):
        raise HeadednessError(f"needs whole numbers as both {first!r} and {second!r}.")
    return to_integer(values[0]), to_integer(values[1])


def is_offset_pair(values: Any) -> bool:
    """pandas may have written 3 as 3.0, and a spreadsheet as "3"."""
    return (
        isinstance(values, list)
        and len(values) == 2
        and all(type(x) is int or _DIGITS.fullmatch(_spelled(x)) for x in values)
    )


def to_integer(offset: Any) -> int:
    return offset if isinstance(offset, int) else int(_spelled(offset).partition(".")[0])


def _spelled(value: Any) -> str:
    if isinstance(value, Numeral):
        return value.text
    return str(value) if isinstance(value, str | float) else ""
