"""Find where a tree ends: by its brackets, or by the next wrapper if it is broken."""

import re
from itertools import islice

from .tree_starts import (
    NAMED_WRAPPER,
    WRAPPER,
    WRAPPER_LABEL,
    opens_named_wrapper,
    opens_wrapper,
    wrapper_at,
)

_LONGEST_LEAP = 32
_PAST_CLOSERS = [re.compile(r"[^)]*\)" * count).match for count in range(_LONGEST_LEAP + 1)]
_MAY_OPEN_WRAPPER = re.compile(rf"\((?:[\s(]|{WRAPPER_LABEL})")
_BEFORE_WRAPPER = re.compile(rf"(?a)\)[^()]*(?={WRAPPER})")
_ALL_BUT_BRACKETS = bytes(set(range(256)) - set(b"()\0"))
_GLANCE = 80
_MAX_SUSPECTS = 100
"""A tree with more wrappers than this inside is not searched further, as each costs a scan."""


def end_of(text: str, start: int, limit: int) -> int | None:
    """Give the position after the phrase that opens at `start`, if it closes before `limit`.

    With n brackets open, it cannot close before the nth `)` from there, so the search leaps.
    """
    depth, position = 1, start + 1
    while depth:
        leap = depth if depth < _LONGEST_LEAP else _LONGEST_LEAP
        if not (passed := _PAST_CLOSERS[leap](text, position, limit)):
            return None
        depth += passed[0].count("(") - leap
        position = passed.end()
    return position


def count_sound(trees: list[str]) -> int:
    """Count the trees before the first that is not one phrase, or that may hold a wrapper.

    Each must begin and end with a bracket. All are checked at once, which is several times as
    quick as `end_of` for each.
    """
    insides = "".join([tree[1:-1].replace("\0", "") + "\0" for tree in trees])
    if suspect := _MAY_OPEN_WRAPPER.search(insides):
        insides = insides[: insides.rfind("\0", 0, suspect.start()) + 1]
    brackets = insides.encode(errors="replace").translate(None, _ALL_BUT_BRACKETS)
    while b"()" in brackets:
        brackets = brackets.replace(b"()", b"")
    return len(brackets) - len(brackets.lstrip(b"\0"))


def swallowed_wrapper(text: str, start: int, end: int) -> int | None:
    """Find where a tree that does close has swallowed another, up to that one's surplus `)`.

    Some treebanks put a wrapper around a quotation, so it takes two signs out of three.
    """
    can_show_two = opens_wrapper(text, start) or text.find("\n", start, end) >= 0
    if not can_show_two or not _MAY_OPEN_WRAPPER.search(text, start + 1, end):
        return None
    wrappers = list(_BEFORE_WRAPPER.finditer(text, start, end))
    child = text.find("(", start + 1, end)
    if not wrappers or opens_wrapper(text, child):  # The second is a document of sentences.
        return None
    children = set()
    while child >= 0:
        children.add(child)
        child = text.find("(", end_of(text, child, end) or end, end)
    own = wrapper_at(text, start)
    for found in wrappers:
        wrapper = found.end()
        stands_out = "\n" in found[0] and bool(opens_named_wrapper(text, wrapper))
        if (wrapper in children) + (wrapper_at(text, wrapper) == own) + stands_out >= 2:
            return found.start() + 1
    return None


def end_of_unclosed(text: str, start: int, limit: int) -> int:
    """Find where a tree that does not close ends: before a wrapper, or else at `limit`."""
    wrapper = re.compile("|".join(filter(None, [wrapper_at(text, start), NAMED_WRAPPER])), re.ASCII)
    first_close = text.find(")", start, limit)
    if first_close < 0:
        return limit
    first = max(start + len("( ("), first_close - _MAX_SUSPECTS)
    for match in islice(wrapper.finditer(text, first, limit), _MAX_SUSPECTS):
        end = end_of(text, match.start(), limit)
        if not end and match.start() < first_close:
            continue  # A run of `(` is one fault.
        after = text[end : min(end + _GLANCE, limit)].lstrip() if end else ""
        # A stray `(` looks like an unlabelled wrapper too, but more of the tree follows it.
        if opens_named_wrapper(match[0]) or not after or wrapper.match(after):
            return start + len(text[start : match.start()].rstrip())
    return limit
