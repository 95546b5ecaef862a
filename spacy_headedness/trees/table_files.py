"""The layout that rule files, label maps and inventories share."""

from collections.abc import Iterator
from functools import cache

from ..data import DATA
from ..errors import HeadednessError, check_format_version

TABLE_VERSION = 1


def table_rows(text: str, source: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each line's number and fields.

    `%` starts a comment, and so does `#` at the start of a line. The comment
    `% format N` gives the version, which is 1 without it.
    """
    for number, line in enumerate(text.split("\n"), 1):
        content, _, comment = line.partition("%")
        fields, words = content.split(), comment.split()
        if not "".join(fields).isprintable():
            raise HeadednessError("holds a control character. Remove it.", source, number)
        if len(words) == 2 and words[0] == "format" and words[1].isdecimal():
            try:
                check_format_version(int(words[1]), TABLE_VERSION, "the file")
            except HeadednessError as error:
                raise HeadednessError(error.problem, source, number) from None
        if fields and not fields[0].startswith("#"):
            yield number, fields


@cache
def listed(file: str, kind: str) -> frozenset[str]:
    """All that a bundled table lists on the lines that begin with this kind.

    >>> "VBZ" in listed("tags.txt", "finite")
    True
    """
    return frozenset(_lists_in(file)[kind])


@cache
def _lists_in(file: str) -> dict[str, list[str]]:
    lists: dict[str, list[str]] = {}
    for _, (kind, *members) in table_rows((DATA / file).read_text("utf-8"), file):
        lists.setdefault(kind, []).extend(members)
    return lists
