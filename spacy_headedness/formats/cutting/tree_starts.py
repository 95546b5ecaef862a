"""Where a file's layout shows that a tree begins, whatever its brackets say.

Brackets alone cannot tell one tree from two that lost and gained a `)`:

    (S (NP (NN cat)) (VP (VBD sat))
    (S (NP (PRP We)) (VP (VBD ate))))

Three signs show the second tree: a wrapper, an unindented line and a blank line.
"""

import re
from functools import cached_property, lru_cache, partial

from ...trees.labels import WRAPPER_LABELS

ascii_pattern = partial(re.compile, flags=re.ASCII)
"""In these patterns, a no-break or ideographic space is part of a word."""

_TREE_LENGTH = 1 << 12
"""As much of a tree as shows its layout."""

WRAPPER_LABEL = "|".join(sorted(filter(None, WRAPPER_LABELS)))
PHRASE = r"\(\s*(?:[^\s()]+\s*)?\("
"""How a phrase opens, unlike a leaf: `(NP (`"""
NAMED_WRAPPER = rf"\(\s*(?:{WRAPPER_LABEL})\s*\("
"""`(ROOT (`"""
WRAPPER = rf"\(\s*(?:(?:{WRAPPER_LABEL})\s*)?\("
"""`(ROOT (` or `( (`"""

opens_wrapper = ascii_pattern(rf"{WRAPPER}|\(\s*(?:{WRAPPER_LABEL})\s*\n").match
opens_named_wrapper = ascii_pattern(NAMED_WRAPPER).match

_LABEL = ascii_pattern(r"\(\s*([^\s()]*)")
_LABEL_ALONE_ON_LINE = ascii_pattern(r"\([^\s()]*[ \t]*\n")
_BLANK_LINE_AFTER_TREE = ascii_pattern(r"\)[ \t]*\n[ \t]*\n")
_ADJACENT_LINES = ascii_pattern(r"\n[ \t]*\(.*\n[ \t]*\(")
_HEADING = r"[^\s()#%;<][^()\n]*[ \t]"
_LINE_WITH_HEADING = ascii_pattern(rf"\n{_HEADING}{PHRASE}")
_FIRST_INDENT = ascii_pattern(r"\n([ \t]*)\(")
# Programs that indent trees never put two sibling phrases on a line.
_ONE_LINER = ascii_pattern(r".*\)[ \t]*\)[ \t]*\([^\s()]+[ \t]*\(")


def wrapper_at(text: str, start: int) -> str | None:
    """Give a pattern for the wrapper that opens here, if one does."""
    label = _LABEL.match(text, start)
    if not label or not opens_wrapper(text, start):
        return None
    if label[1]:
        return rf"\(\s*{label[1]}\s*\("
    # A doubled `(` within a tree is no wrapper of a file that spells them `( (`.
    return r"\(\(" if label.end() == start + 1 else r"\(\s+\("


class TreeStarts:
    """The signs that hold in one file, judged from its beginning."""

    def __init__(self, sample: str):
        self._sample = sample

    @cached_property
    def lines_begin_trees(self) -> bool:
        """Whether each tree has one line, or indents its further lines.

        One line that goes on with a tree may be damage. Two show that nothing is indented.
        """
        first = _FIRST_INDENT.search(self._sample)
        indent = len(first[1]) if first else 0
        lines = _line_with(r"(\(.*)", indent).findall(self._sample)
        surpluses = [line.count(")") - line.count("(") for line in lines]
        if lines[2:] and not any(surpluses[:-1]):  # The sample may end within its last line.
            return True
        continued = _continued_line(indent).findall(self._sample)
        return self._has_headings or max(sum(x > 1 for x in surpluses), len(continued)) < 2

    def blank_line_ends(self, text: str, start: int) -> bool:
        """Whether a blank line ends this tree. In a double-spaced file, it may stand inside."""
        end = start + _TREE_LENGTH
        return self._has_gaps_between_trees or bool(_ONE_LINER.match(text, start, end))

    def next_tree_line(self, text: str, start: int, indent: int) -> re.Pattern[str]:
        """Give a pattern for the first line that is no part of this broken tree."""
        wrapper = wrapper_at(text, start) or NAMED_WRAPPER
        opening = r"[^\s)]" if self.lines_begin_trees else wrapper
        return _line_with(opening, indent, self.blank_line_ends(text, start))

    def find_intruding_line(self, text: str, start: int, end: int, indent: int) -> int | None:
        """Find a line between `start` and `end` that surely begins another tree."""
        line_end = text.find("\n", start, end)
        if line_end < 0:
            return None
        if self._has_headings:
            pattern = _line_with(rf"(?:{_HEADING})?\(", 0)
        elif wrapper := wrapper_at(text, start):
            # A wrapper may have another as its first child.
            line_end += bool(_LABEL_ALONE_ON_LINE.match(text, start))
            if not _line_with(r"\(", indent).search(text, line_end, end):
                return None  # Most trees end here, and spare their file the judging.
            pattern = _line_with(WRAPPER if self.lines_begin_trees else wrapper, indent)
        elif self.lines_begin_trees and not _continued_line(indent).search(text, start, end):
            pattern = _line_with(r"\(", indent)
        else:
            gap = rf"|\n[ \t]{{0,{indent}}}\(" if self._has_gaps_between_trees else ""
            pattern = _line_with(rf"(?:{NAMED_WRAPPER}{gap})", indent)
        found = pattern.search(text, line_end, end)
        return found.start() if found else None

    @cached_property
    def _has_gaps_between_trees(self) -> bool:
        """Whether there are blank lines, but not after every line."""
        return all(x.search(self._sample) for x in (_BLANK_LINE_AFTER_TREE, _ADJACENT_LINES))

    @cached_property
    def _has_headings(self) -> bool:
        """Whether an id or a score stands before each tree, on its line."""
        first = _LINE_WITH_HEADING.search(self._sample, 0, _TREE_LENGTH)
        return first is not None and self._sample.find("\n(", 0, first.end()) < 0


@lru_cache(maxsize=256)
def _line_with(opening: str, indent: int, or_after_blank_line: bool = False) -> re.Pattern[str]:
    """Match a line break, and then the opening at this indentation or less."""
    after_blank_line = r"|[ \t]*\n[ \t]*\(" if or_after_blank_line else ""
    return ascii_pattern(rf"\n(?:[ \t]{{0,{indent}}}{opening}{after_blank_line})")


@lru_cache(maxsize=256)
def _continued_line(indent: int) -> re.Pattern[str]:
    """Match an unindented line that can only go on with a tree. Below, `|` is where it begins."""
    margin = rf"\n[ \t]{{0,{indent}}}"
    forms = [
        rf"\([^\s()]*[ \t]*(?:\n[ \t]*)?{margin}\(",  # (NP|(DT
        rf"{margin}\([^\s()]+ [^\s()]+\)[ \t]*[()]",  # |(. .))
        rf"\n(?<=[^\s()]\n)[ \t]{{0,{indent}}}[^\s()]+\)(?:\)| \()",  # (NN|cat))
    ]
    return ascii_pattern("|".join(forms))
