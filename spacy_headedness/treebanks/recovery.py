"""Find the good trees that an unclosed one has swallowed.

On its line, or indented below it, they pass for its children:

    (S (NP (NN cat)) (VP (VBD sat))  (S (NP (PRP We)) (VP (VBD ate)))
    unclosed                         swallowed
"""

import re

from .bracket_index import BracketIndex
from .layout import Layout, have_same_label, opens_phrase, wrapper_at

_SEARCHED_BYTES = 1 << 16
_GLANCE_BYTES = 80


def first_swallowed_tree(
    data: bytes, brackets: BracketIndex, layout: Layout, start: int, limit: int
) -> int | None:
    """Where the unclosed tree at `start` ends, if another begins before `limit`."""
    wrapper = wrapper_at(data, start)
    if wrapper and layout.repeats(wrapper):
        return _first_by_wrapper(data, brackets, re.compile(wrapper), start, limit)
    phrases = brackets.closed_phrases(start + 1, min(limit, start + _SEARCHED_BYTES))
    for number, (begin, end) in enumerate(phrases):
        after = _glance(data, end, limit)
        if after and not opens_phrase(after):  # A leaf follows a phrase, and not a tree.
            continue
        before, text = data[start:begin].rstrip(), data[begin:end]
        opens_line = b"\n" in data[start + len(before) : begin]
        is_in_series = number > 0 and have_same_label(before, text) and have_same_label(text, after)
        if (is_in_series and (opens_line or layout.may_share_lines)) or layout.looks_like_next_tree(
            before + b")", text, opens_line=opens_line
        ):
            return start + len(before)
    return None


def _first_by_wrapper(
    data: bytes, brackets: BracketIndex, wrapper: re.Pattern[bytes], start: int, limit: int
) -> int | None:
    for match in wrapper.finditer(data, start + len(b"( ("), limit):
        after = _glance(data, brackets.end_of(match.start()) or limit, limit)
        # A stray `(` looks like an unlabelled wrapper too, but more of the tree follows it.
        is_labelled = match[0].strip(b"( \t\n")
        if is_labelled or not after or wrapper.match(after):
            return start + len(data[start : match.start()].rstrip())
    return None


def _glance(data: bytes, position: int, limit: int) -> bytes:
    return data[position : min(position + _GLANCE_BYTES, limit)].lstrip()
