"""The labels that a family of treebanks gives a special meaning, from `data/families.txt`."""

import re
from functools import cache, lru_cache

from ..data import DATA
from .labels import CHAIN_JOINER
from .table_files import table_rows

KINDS = (
    "empty",
    "phrase",
    "markup",
    "id",
    "note",
    "historical",
    "historical-markup",
    "zero-is-word",
    "star-is-word",
)
# One bit for each kind. Plain integers, since NumPy is slow with the members of an enum.
EMPTY, PHRASE, MARKUP, ID, NOTE, HISTORICAL, HISTORICAL_MARKUP, ZERO_IS_WORD, STAR_IS_WORD = (
    1 << position for position in range(len(KINDS))
)


@lru_cache(maxsize=1 << 14)
def kinds_of(label: str) -> int:
    """The bits of all kinds that list the label, or a part of a collapsed chain.

    >>> kinds_of("IP-MAT-SPE") == PHRASE | HISTORICAL, kinds_of("IDIOM")
    (True, 0)
    """
    parts = set(label.split(CHAIN_JOINER))
    return sum(kind for kind, pattern in _patterns().items() if any(map(pattern.match, parts)))


def labels_of(kinds: int) -> list[str]:
    """The labels that are listed for any of these kinds."""
    return [label for kind, labels in _table().items() if kind & kinds for label in labels]


@cache
def _patterns() -> dict[int, re.Pattern[str]]:
    return {
        kind: re.compile(rf"(?:{'|'.join(map(re.escape, labels))})(?:$|(?<=-)|[-=|;^#\[])")
        for kind, labels in _table().items()
    }


@cache
def _table() -> dict[int, list[str]]:
    path = DATA / "families.txt"
    table: dict[int, list[str]] = {}
    for _, (kind, *labels) in table_rows(path.read_text("utf-8"), str(path)):
        table.setdefault(1 << KINDS.index(kind), []).extend(labels)
    return table
