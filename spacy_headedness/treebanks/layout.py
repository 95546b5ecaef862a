"""Where a file's layout shows that a tree begins, whatever its brackets say.

Brackets alone cannot tell one tree from two that lost and gained a `)`:

    (S (NP (NN cat)) (VP (VBD sat))
    (S (NP (PRP We)) (VP (VBD ate))))

A reader sees two, by the wrappers, the indentation and the look of a whole sentence.
"""

import re
from functools import cached_property, lru_cache
from itertools import accumulate, islice

from ..trees.labels import WRAPPER_LABELS

_WRAPPER_LABEL = "|".join(sorted(filter(None, WRAPPER_LABELS))).encode()
WRAPPER = rb"\(\s*(?:(?:%b)\s*)?\(" % _WRAPPER_LABEL
_NAMED_WRAPPER = rb"\(\s*(?:%b)\s*\(" % _WRAPPER_LABEL
PHRASE = rb"\(\s*(?:[^\s()]+\s*)?\("

opens_wrapper = re.compile(rb"%b|\(\s*(?:%b)\s*\n" % (WRAPPER, _WRAPPER_LABEL)).match
opens_phrase = re.compile(PHRASE).match
_LABEL = re.compile(rb"\(\s*([^\s()]*)")
_SENTENCE_LABEL = re.compile(rb"(?:\(\s*(?:(?:%b)\s*)?(?=\())?\(\s*([^\s()=-]*)" % _WRAPPER_LABEL)
_LABEL_ALONE_ON_LINE = re.compile(rb"\([^\s()]*[ \t]*\n")
_BLANK_LINE = re.compile(rb"\n[ \t]*\n")
_FIRST_INDENT = re.compile(rb"\n([ \t]*)\(")
_LEAF = re.compile(rb"\([^()]*\)[\s)]*")
_BRACKET = re.compile(rb"[()]")
_ENDS_IN_PHRASE = re.compile(rb"\)\s*\)\s*\)\s*$")
_ENDS_IN_FULL_STOP = re.compile(r"\s(?:/?[.?!]|。|？|！)\s*\)[\s)]*$".encode())
# Programs that indent trees never put two sibling phrases on one line.
_has_sibling_phrases = re.compile(rb"\)[ \t]*\)[ \t]*\([^\s()]+[ \t]*\(").search
_SAMPLE_LINES = 30


class Layout:
    """The habits of one file, judged from its beginning."""

    def __init__(self, sample: bytes):
        self._sample = sample

    @cached_property
    def lines_begin_trees(self) -> bool:
        """Whether each tree has one line, or indents its further lines.

        That is so unless trees are broken over lines with no indentation. The unindented
        lines vote: a whole sentence for it, and a piece of one against.
        """
        votes, surpluses = 0, [0]
        for line, is_above_indented in self._unindented_lines:
            surplus = line.count(b"(") - line.count(b")")
            if is_above_indented or _is_sentence_line(line, surplus, self._unindented_lines[0][0]):
                votes += 1
            elif surplus or _LEAF.fullmatch(line):
                votes -= 1
            surpluses.append(surplus)
        return votes > 0 or not min(surpluses) < 0 < max(surpluses)

    @cached_property
    def may_share_lines(self) -> bool:
        """Whether a line may hold several trees, for all that the first lines show."""
        lines = [line for line, _ in self._unindented_lines]
        return len(lines) < 4 or any(map(_holds_several_trees, lines))

    @cached_property
    def _unindented_lines(self) -> list[tuple[bytes, bool]]:
        """The first lines that open with `(`, and whether the next line is indented more."""
        first = _FIRST_INDENT.search(self._sample)
        indent = len(first[1]) if first else 0
        lines = re.compile(rb"\n[ \t]{0,%d}(\(.*)(?=\s{0,80}\n([ \t]*)\S|)" % indent)
        matches = islice(lines.finditer(self._sample), _SAMPLE_LINES)
        return [(match[1].rstrip(), len(match[2] or b"") > indent) for match in matches]

    def repeats(self, wrapper: bytes) -> bool:
        """Whether the file's trees have this wrapper, and not just one of them."""
        return len(list(islice(re.finditer(wrapper, self._sample), 2))) == 2

    def find_intruder(self, data: bytes, start: int, end: int, indent: int) -> int | None:
        """Where a line between `start` and `end` surely begins another tree."""
        line_end = data.find(b"\n", start, end)
        if line_end < 0:
            return None
        is_label_alone = bool(_LABEL_ALONE_ON_LINE.match(data, start))
        if wrapper := wrapper_at(data, start):
            opening = WRAPPER if self.lines_begin_trees else _NAMED_WRAPPER
            pattern = _tree_line(indent, opening, wrapper)
            line_end += is_label_alone  # A wrapper may have another as its first child.
        elif is_label_alone and _tree_line(indent, rb"\(", None).match(data, line_end):
            pattern = _unindented_tree_line(data, start, indent)  # Whatever the other trees do.
        else:
            pattern = self.next_tree_line(data, start, indent)
        found = pattern.search(data, line_end, end)
        return found.start() if found else None

    def next_tree_line(self, data: bytes, start: int, indent: int) -> re.Pattern[bytes]:
        """What the line looks like on which the tree after this one begins."""
        if self.lines_begin_trees:
            return _tree_line(indent, rb"\(", wrapper_at(data, start))
        return _unindented_tree_line(data, start, indent)

    def line_begins_tree(self, previous: bytes, gap: bytes, deeper_by: int) -> bool:
        """Whether a line with this much more indentation than the last tree's begins a tree."""
        if deeper_by <= 0 and self.lines_begin_trees:
            return True
        if deeper_by == 1 and gap.endswith(b" ") and previous.startswith(b"( ("):
            return True  # A child of that tree would stand further in.
        is_whole = b"\n" in previous or bool(_has_sibling_phrases(previous))
        return is_whole and bool(_BLANK_LINE.search(gap)) and not _BLANK_LINE.search(previous)

    def looks_like_next_tree(self, previous: bytes, text: bytes, *, opens_line: bool) -> bool:
        """Whether `text` is rather a sentence of its own than a part of the one before it.

        This is a guess, and matters only where brackets are broken and the lines show nothing.
        """
        if not opens_phrase(text):
            return False
        if _ends_sentence(previous):
            return _ends_sentence(text) or have_same_label(previous, text)
        if opens_line and _is_one_liner(text):
            return have_same_label(previous, text) or _is_one_liner(previous)
        is_finished = _ENDS_IN_PHRASE.search(previous[-80:]) and _has_sibling_phrases(previous)
        is_possible = opens_line or self.may_share_lines
        return bool(is_finished) and is_possible and have_same_label(previous, text)


def wrapper_at(data: bytes, start: int) -> bytes | None:
    """A pattern for the wrapper that opens here, if one does."""
    label = _LABEL.match(data, start)
    if not label or not opens_wrapper(data, start):
        return None
    if label[1]:
        return rb"\(\s*%b\s*\(" % label[1]
    # A doubled `(` within a tree is no wrapper of a file that spells them `( (`.
    return rb"\(\(" if label.end() == start + 1 else rb"\(\s+\("


def have_same_label(tree: bytes, other: bytes) -> bool:
    """Wrappers and function tags aside."""
    labels = _SENTENCE_LABEL.match(tree), _SENTENCE_LABEL.match(other)
    return bool(labels[0] and labels[1] and labels[0][1] == labels[1][1])


def _is_sentence_line(line: bytes, surplus: int, first_line: bytes) -> bool:
    if abs(surplus) > 2 or not line.endswith(b")"):
        return False
    if _has_sibling_phrases(line):
        return True
    return have_same_label(line, first_line) and (surplus == 0 or len(_LEAF.findall(line)) > 1)


def _holds_several_trees(line: bytes) -> bool:
    depths = list(accumulate(1 if bracket == b"(" else -1 for bracket in _BRACKET.findall(line)))
    return min(depths) == depths[-1] == 0 and depths.count(0) > 1


def _is_one_liner(text: bytes) -> bool:
    return b"\n" not in text and bool(_has_sibling_phrases(text))


def _ends_sentence(text: bytes) -> bool:
    return bool(_ENDS_IN_FULL_STOP.search(text[-80:]))


def _unindented_tree_line(data: bytes, start: int, indent: int) -> re.Pattern[bytes]:
    """Without indentation, only a wrapper or a blank line tells the next tree from a child."""
    wrapper = wrapper_at(data, start)
    if wrapper or _BLANK_LINE.match(data, data.find(b"\n", start)):
        return _tree_line(indent, _NAMED_WRAPPER, wrapper)
    return _tree_line(indent, rb"\n[ \t]{0,%d}\(" % indent, None)


@lru_cache(maxsize=256)
def _tree_line(indent: int, opening: bytes, wrapper: bytes | None) -> re.Pattern[bytes]:
    """A line break, and then the opening at this indentation or less, or the wrapper at any."""
    anywhere = wrapper or _NAMED_WRAPPER
    return re.compile(rb"\n(?:[ \t]{0,%d}%b|[ \t]*%b)" % (indent, opening, anywhere))
