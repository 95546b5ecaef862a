"""What the formats with a word on each line have in common."""

import re
from collections.abc import Iterable, Iterator

from ..files.encodings import strip_line, whole_lines
from .limits import MAX_NODES, MAX_SENTENCE_LENGTH

_BANNER = re.compile(r"[-=*_~+/%]{3}(?:[^\t]*[-=*_~+/%]{2}|[-=*_~+/%])?")

split_cells = re.compile(r"[ \t]+").split
"""Unlike `str.split`, this leaves a no-break or ideographic space inside its word."""


class Rows(list[tuple[int, str]]):
    """A sentence's rows after their line numbers. It stops growing once it is too large."""

    _size = 0

    @property
    def is_too_large(self) -> bool:
        return len(self) > MAX_NODES or self._size > MAX_SENTENCE_LENGTH

    def add(self, number: int, row: str) -> None:
        if len(self) <= MAX_NODES and self._size <= MAX_SENTENCE_LENGTH:
            self.append((number, row))
            self._size += len(row)


def split_rows(pieces: Iterable[str], source: str) -> Iterator[tuple[int, str]]:
    return number_rows(whole_lines(pieces, source))


def number_rows(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Strip and number the lines. A banner such as `-----` counts as a blank one."""
    for number, line in enumerate(map(strip_line, lines), 1):
        yield number, "" if _BANNER.fullmatch(line) else line
