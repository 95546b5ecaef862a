"""Cut files of bracketed trees into trees, past markup, banners and broken brackets."""

import re
from collections.abc import Iterable, Iterator
from itertools import repeat

import numpy as np

from ..errors import HeadednessError
from ..trees.arrays import Ints, order_by_level, sums_before
from .batches import MAX_NODES, TOO_LARGE, RawTree
from .decoding import MAX_SENTENCE_BYTES

_BLANKS = re.compile(rb"(?:[\s\x1a]+|\xef\xbb\xbf|\xc2\xa0|\xe3\x80\x80)*")
_WRAPPER = rb"\((?:\s*\(|(?:ROOT|TOP)[\s(])"
_OPENS_WRAPPER = re.compile(_WRAPPER)
_WRAPPER_LINE = re.compile(rb"\n" + _WRAPPER)
_NESTED = rb"\([^\s()]*\s*\("
_TAGS_BEFORE_TREE = re.compile(
    rb"(?:</?(?!DOC(?:ID|NO)|DATE)[A-Za-z][^<>\n]*>[ \t]*)+(?=\()"
    rb"|<(?!!--)[^<>\n]*>(?:<[^<>\n]*>|[^<>()\n])*(?=%b)" % _NESTED
)
_HOLDS_TREE = re.compile(_NESTED + rb"|\)\s*\)|\([A-Z]+ [^\s()]+\)")
_COMMENT_STARTS = (b"#", b"%", b";", b"//", b"/*", b"<!--")
_BANNER_STARTS = b"*/=-<_~+!|["
_MAX_HELD_BACK = 1000

_UNCLOSED = (
    "the tree that begins here is never closed. Add the missing ')', "
    "or check whether the file was cut short."
)


def cut_trees(blocks: Iterable[bytes], source: str) -> Iterator[RawTree]:
    cutter = _Cutter(source)
    rest, fresh = b"", bytearray()
    for block in blocks:
        fresh += block
        # Waiting for as much again keeps the rescans of a long tree linear.
        if len(fresh) >= len(rest):
            rest = cutter.cut(rest + fresh, is_last=False)
            fresh.clear()
            yield from cutter.take_finished()
    cutter.cut(rest + fresh + b"\n", is_last=True)
    cutter.finish_block()
    yield from cutter.take_finished()


class _Cutter:
    """Walks from one top-level item to the next.

    A surplus `)` splits a tree into pieces that look whole, so trees are held back
    until a line shows by its indentation that a new block has begun.
    """

    def __init__(self, source: str):
        self.source = source
        self.line = 1
        self.finished: list[RawTree] = []
        self.block: list[RawTree] = []
        self.indent = 0
        self.resume_at: re.Pattern[bytes] | None = None
        self.allows_prose = True
        self.has_markup = False

    def take_finished(self) -> list[RawTree]:
        finished, self.finished = self.finished, []
        return finished

    def finish_block(self) -> None:
        self.finished += self.block
        self.block = []

    def cut(self, data: bytes, *, is_last: bool) -> bytes:
        """Take what is complete, and return the rest."""
        offsets, partners, levels = _pair_brackets(data)
        done = bracket = 0
        may_hurry = True
        while True:
            if self.resume_at is not None:
                found = self.resume_at.search(data, done)
                resume = found.start() if found else max(done, len(data) - 256)
                done = self._advance(data, done, resume)
                if not found:
                    return data[done:]
                self.resume_at = None
            start = _BLANKS.match(data, done).end()  # type: ignore[union-attr]
            if start == len(data):
                return data[self._advance(data, done, max(done, len(data) - 256)) :]
            if data[start] == 40:
                if offsets[bracket] != start:
                    bracket = int(offsets.searchsorted(start))
                partner = int(partners[bracket])
                end = int(offsets[partner]) + 1 if partner >= 0 else len(data)
                size = (partner if partner >= 0 else len(offsets)) - bracket
                runs_on = data.find(b"\n(", start, end) > 0 and _meets_next_tree(data, start, end)
                too_large = size > 2 * MAX_NODES or end - start > MAX_SENTENCE_BYTES
                if partner < 0 and not (is_last or runs_on or too_large):
                    return data[done:]
                self._begin_tree(data, done, start)
                if partner < 0 or runs_on or too_large:
                    done = self._refuse_tree(data, start, too_large=too_large and not runs_on)
                else:
                    self.block.append((self.source, self.line, data[start:end]))
                    done, bracket = self._advance(data, start, end), partner + 1
                    if may_hurry and self.indent == 0:
                        may_hurry = False
                        done = self._take_run(
                            data, *_tidy_run(data, offsets, partners, levels, bracket)
                        )
            else:
                end = data.find(b"\n", start)
                tags = _TAGS_BEFORE_TREE.match(data, start)
                if end < 0 and not tags and len(data) - start <= MAX_SENTENCE_BYTES:
                    return data[done:]
                self._advance(data, done, start)
                done = tags.end() if tags else end if end >= 0 else len(data)
                self._pass_text(data, start, done)

    def _take_run(self, data: bytes, starts: Ints, ends: Ints) -> int:
        """Take the trees after the first, which is taken already, all at once."""
        if len(starts) > 1:
            newlines = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))
            first_line = self.line - int(newlines.searchsorted(ends[0]))
            lines = (first_line + newlines.searchsorted(starts[1:])).tolist()
            texts = map(data.__getitem__, map(slice, starts[1:].tolist(), ends[1:].tolist()))
            self.finish_block()
            self.finished += zip(repeat(self.source), lines, texts)
            self.block.append(self.finished.pop())
        return self._advance(data, int(ends[0]), int(ends[-1]))

    def _advance(self, data: bytes, start: int, end: int) -> int:
        self.line += data.count(b"\n", start, end)
        return end

    def _begin_tree(self, data: bytes, done: int, start: int) -> None:
        line_start = data.rfind(b"\n", done, start) + 1
        indent = start - (line_start or done)
        if not self.block or (line_start and indent <= self.indent):
            self.finish_block()
            self.indent = indent
        elif len(self.block) > _MAX_HELD_BACK:
            self.finish_block()
        self.allows_prose = self.has_markup
        self._advance(data, done, start)

    def _refuse_tree(self, data: bytes, start: int, *, too_large: bool) -> int:
        self.finish_block()
        self._refuse(TOO_LARGE if too_large else _UNCLOSED, data, start, data[start : start + 80])
        return start + 1

    def _pass_text(self, data: bytes, start: int, end: int) -> None:
        """Pass over a comment, a banner or markup, and refuse anything else."""
        text = data[start:end]
        if text.startswith(_COMMENT_STARTS):
            return
        if text[0] in _BANNER_STARTS and not re.search(_NESTED, text):
            if text.startswith(b"<"):
                self.has_markup = self.allows_prose = True
                self.finish_block()
            return
        holds_tree = _HOLDS_TREE.search(text) or text.count(b")") > text.count(b"(")
        if self.allows_prose and not holds_tree:
            return
        first = self.block[0][2] if self.block else b""
        if text.startswith(b")"):
            problem = "a ')' that closes nothing. Remove it, or add the missing '('."
        else:
            shown = text[:40].decode(errors="ignore")
            problem = f"{shown!r} stands outside any tree. Remove it, or put '#' before it."
        is_part = text.startswith(b")") or bool(self.block and self.block[-1][1] == self.line)
        if is_part:
            self.block = []
        self.finish_block()
        if is_part or text.count(b"(") > text.count(b")"):
            self._refuse(problem, data, start, first if isinstance(first, bytes) else b"")
        else:
            self._add_fault(problem)

    def _refuse(self, problem: str, data: bytes, start: int, tree_start: bytes) -> None:
        """Give up on everything up to the next line that looks like the start of a tree."""
        # Where nothing is indented, only a wrapper tells the next tree from a child.
        opening = _WRAPPER if _OPENS_WRAPPER.match(tree_start) else rb"\("
        self.resume_at = re.compile(rb"\n(?:[ \t]*<|[ \t]{0,%d}%b)" % (self.indent, opening))
        found = self.resume_at.search(data, start)
        if found and (lines := data[start : found.start()].rstrip().count(b"\n")):
            problem += f" The broken text runs to line {self.line + lines}."
        self._add_fault(problem)

    def _add_fault(self, problem: str) -> None:
        error = HeadednessError(problem, self.source, self.line)
        self.finished.append((self.source, self.line, error))


def _meets_next_tree(data: bytes, start: int, end: int) -> bool:
    first_close = data.find(b")", start, end)
    return first_close > 0 and bool(_WRAPPER_LINE.search(data, first_close, end))


def _tidy_run(
    data: bytes, offsets: Ints, partners: Ints, levels: Ints, following: int
) -> tuple[Ints, Ints]:
    """Find the tree that ends before the `following` bracket, and the trees after it
    for as long as each is whole and only one or two line breaks stand between."""
    array = np.frombuffer(data, np.uint8)
    last = following - 1
    outer = last + np.flatnonzero(levels[last:] == levels[last])
    opens, closes = outer[1:-1:2], outer[2::2]
    starts, ends = offsets[opens], offsets[np.append(last, closes)] + 1
    is_line_start = array[offsets[:-1] - 1] == ord("\n")
    line_starts = sums_before(is_line_start & (partners >= 0))
    is_tidy = (array[ends[:-1]] == ord("\n")) & is_line_start[opens] & (starts - ends[:-1] <= 2)
    is_tidy &= (partners[opens] == closes) & (line_starts[closes] - line_starts[opens] == 1)
    is_tidy &= (closes - opens <= 2 * MAX_NODES) & (ends[1:] - starts <= MAX_SENTENCE_BYTES)
    count = int(np.append(is_tidy, False).argmin())
    return np.append(0, starts[:count]), ends[: count + 1]


def _pair_brackets(data: bytes) -> tuple[Ints, Ints, Ints]:
    """Find all brackets, for each `(` the index of its `)` or -1, and their levels."""
    array = np.frombuffer(data, np.uint8)
    offsets = np.flatnonzero((array | 1) == ord(")"))
    closes = array[offsets] == ord(")")
    level = np.cumsum(1 - 2 * closes.astype(np.intp)) + closes
    order = order_by_level(level - level.min(initial=0))
    before, after = order[:-1], order[1:]
    partners = np.full(len(offsets), -1)
    partners[before] = np.where(level[before] == level[after], after, -1)
    return np.append(offsets, len(data)), partners, level
