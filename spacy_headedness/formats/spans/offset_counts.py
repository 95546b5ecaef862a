"""Tell whether a file's offsets count characters, as Python does, or UTF-16, as a browser does.

Most emoji take two units of UTF-16, so the two counts differ only after such a character.
"""

import pickle
import re
from collections.abc import Iterable, Iterator
from tempfile import SpooledTemporaryFile

from ...errors import option
from ...trees.labels import is_invisible
from ...trees.spacing import is_unspaced
from ..offsets import Extent, is_inside_word, touched
from .passage import CHARACTER_FIELDS, Offsets, Passage, is_offset_pair, to_integer

_MAX_BYTES_IN_MEMORY = 16 << 20
_CLITIC = re.compile(r"(?i)(?:n['’]t|['’](?:s|d|m|ll|re|ve))\b")

_Readings = dict[Offsets, Extent | None]
"""A span's characters under each count. It has none where it would be out of range."""


class _Evidence:
    """The counts that fit every span so far, by three tests. The surest test comes first."""

    def __init__(self) -> None:
        self.fitting = [set(Offsets) for _ in range(3)]

    def add(self, results: list[set[Offsets]]) -> None:
        for fitting, passed in zip(self.fitting, results, strict=True):
            fitting &= passed or fitting  # A span that fits neither count shows nothing.

    def verdict(self, tests: int = 3) -> Offsets | None:
        return next((min(fitting) for fitting in self.fitting[:tests] if len(fitting) == 1), None)


def settle_offsets(passages: Iterable[Passage]) -> Iterator[Passage]:
    """Say how each passage of one file counts, or give it a fault if the file does not show it.

    From the first passage that is in doubt, all wait until the whole file has been seen.
    """
    evidence, waiting = _Evidence(), 0
    with SpooledTemporaryFile(_MAX_BYTES_IN_MEMORY) as spool:
        for passage in passages:
            doubt = _weigh(passage, evidence)
            if doubt or waiting:
                pickle.dump((passage, doubt), spool)
                waiting += 1
            else:
                yield passage
        spool.seek(0)
        for passage, doubt in (pickle.load(spool) for _ in range(waiting)):
            if doubt:
                passage.offsets = evidence.verdict()
                if passage.offsets is None:
                    passage.add_fault(doubt)
            yield passage


def _weigh(passage: Passage, evidence: _Evidence) -> str | None:
    """Add what this passage shows. If that does not settle its own count, word the doubt."""
    if passage.offsets or passage.faults or passage.counts_tokens or not passage.utf16.differs:
        return None
    own, doubt = _Evidence(), None
    for number, span in enumerate(passage.spans, 1):
        readings = _readings(passage, span)
        if not readings:
            continue
        results = _test(passage, readings, span.get("text"))
        own.add(results)
        evidence.add(results)
        this, that = (repr(passage.text[slice(*x)][:40]) if x else "bad" for x in readings.values())
        doubt = doubt or (
            f"span {number} is {this} if its offsets count characters, and {that} if they count "
            f"UTF-16 units, as a browser does. Choose {option('offsets', 'characters')} or "
            f"{option('offsets', 'utf-16')}."
        )
    passage.offsets = own.verdict(tests=1)
    return None if passage.offsets else doubt


def _readings(passage: Passage, span: object) -> _Readings:
    """Give both readings of a span, or none unless they differ and one is in range."""
    pairs = ([span.get(a), span.get(b)] for a, b in CHARACTER_FIELDS if isinstance(span, dict))
    given = next((list(map(to_integer, pair)) for pair in pairs if is_offset_pair(pair)), [])
    converted = list(map(passage.utf16.to_characters, given))
    if converted == given:
        return {}
    readings = {
        count: (start, end) if 0 <= start < end <= len(passage.text) else None
        for count, (start, end) in zip(Offsets, (given, converted), strict=True)
    }
    return readings if any(readings.values()) else {}


def _test(passage: Passage, readings: _Readings, stated: object) -> list[set[Offsets]]:
    """Say which readings give the span's own text, lie exactly on words, and cut no word."""
    results: list[set[Offsets]] = [set(), set(), set()]
    for count, extent in readings.items():
        if extent is None:
            continue
        text = passage.text[slice(*extent)]
        is_stated = isinstance(stated, str) and stated.strip() == text.strip()
        is_whole = not is_invisible(text) and all(_may_be_edge(passage, x) for x in extent)
        is_tight = is_whole and text == text.strip()
        for result, passes in zip(results, (is_stated, is_tight, is_whole), strict=True):
            result.update([count] * passes)
    return results


def _may_be_edge(passage: Passage, place: int) -> bool:
    text = passage.text
    if passage.has_own_tokens:
        return not touched(passage.tokens, place, place)
    return (
        not is_inside_word(text, place)
        or bool(_CLITIC.match(text, place))
        or is_unspaced([text[place - 1 : place + 1]])
    )
