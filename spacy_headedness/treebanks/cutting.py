"""Cut a file of bracketed trees into trees, so that a broken one harms no other.

The cutter walks from one top-level item to the next. An item is a closed phrase, a tree
that never closes, or text. `layout` says where trees begin, and `between_trees` what text is.

A surplus `)` splits a tree into pieces that each look whole:

    (S (NP (NN cat)))   (VP (VBD sat))   )
    piece               piece            text

So items are held back as a *sentence* until the next one surely begins. If any of them
is at fault, the sentence becomes one error.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import repeat

from ..errors import HeadednessError
from . import causes
from .batches import RawTree, name_tree
from .between_trees import MAX_COMMENT_BYTES, Kind, Text, opens_block_comment, read_text
from .bracket_index import BracketIndex
from .layout import Layout, have_same_label, opens_wrapper, wrapper_at
from .limits import MAX_BRACKETS, MAX_SENTENCE_BYTES, TOO_LARGE, is_too_large
from .recovery import first_swallowed_tree

_BLANKS = re.compile(rb"(?:[\s\x1a]+|\xef\xbb\xbf|\xc2\xa0|\xe3\x80\x80){0,1000}")
_BRACKET_ON_LINE = re.compile(rb"[ \t]*\(")
_LINE_END = re.compile(rb"\n")
_MARKUP_LINE = re.compile(rb"\n[ \t]*(?:<[/A-Za-z]|/~?\*)")
# CorpusSearch can number every node: `(0 (1 NP (2 N tea)))`.
_HAS_NODE_NUMBERS = re.compile(rb"\((?:0|NODE)?\s*\(\d+ +[^\s()]+\s+(?:\(|[^\s()]+\)\s*\(\d)")
_NODE_NUMBER = re.compile(rb"(?<=\()\d+(?: +|(?=\s*\())")

_SAMPLE_BYTES = 1 << 16
_LOOKAHEAD_BYTES = 1 << 12
_MAX_HELD_BACK = 1000


def cut_trees(blocks: Iterable[bytes], source: str, first_line: int = 1) -> Iterator[RawTree]:
    cutter = _Cutter(source, first_line)
    rest, fresh, brackets = b"\n", [], 0
    size, wanted = 0, _SAMPLE_BYTES
    for block in blocks:
        fresh.append(block)
        size += len(block)
        # Waiting for as much again keeps the rescans of a long tree linear. Brackets
        # are what costs memory, so a flood of them ends the wait.
        brackets += block.count(b"(") + block.count(b")") if size < wanted else 0
        if size >= wanted or brackets > MAX_BRACKETS:
            data, fresh = b"".join([rest, *fresh]), []
            rest = cutter.cut(data, is_last=False)
            size, wanted, brackets = 0, len(rest), 0
            yield from cutter.take_finished()
    cutter.cut(b"".join([rest, *fresh, b"\n"]), is_last=True)
    yield from cutter.take_finished()


@dataclass
class _Sentence:
    """The items that are held back."""

    indent: int = 0
    first: bytes = b""
    last: bytes = b""
    items: list[RawTree] = field(default_factory=list)
    fault: RawTree | None = None


class _Cutter:
    """Each `_take` method returns False if it must see more of the file first."""

    layout: Layout
    data: bytes
    brackets: BracketIndex

    def __init__(self, source: str, first_line: int):
        self.source = source
        self.finished: list[RawTree] = []
        self.sentence = _Sentence()
        self.position = 0
        self.line = first_line - 1  # A line break is put before the first line.
        self.indent = 0
        """That of the current line."""
        self.is_first_block, self.is_last_block = True, False
        self.skip_to: re.Pattern[bytes] | None = None
        self.has_trees = self.has_markup = False
        self.id: str | None = None
        self.document: str | None = None

    def cut(self, data: bytes, *, is_last: bool) -> bytes:
        """Take what is complete, and return the rest."""
        if self.is_first_block:
            self.layout, self.is_first_block = Layout(data[:_SAMPLE_BYTES]), False
        self.data, self.brackets = data, BracketIndex(data)
        self.position, self.is_last_block = 0, is_last
        while self._take_item():
            pass
        if is_last:
            self._begin_sentence()
        return data[self.position :]

    def take_finished(self) -> list[RawTree]:
        finished, self.finished = self.finished, []
        return finished

    def _take_item(self) -> bool:
        if self.skip_to is not None:
            return self._skip(self.skip_to)
        start = _BLANKS.match(self.data, self.position).end()  # type: ignore[union-attr]
        if start == len(self.data) or not self._can_see(start):
            self._move_to(max(self.position, start - _LOOKAHEAD_BYTES))
            return False
        gap = self.data[self.position : start]
        if b"\n" in gap:
            self.indent = len(gap.rpartition(b"\n")[2].removeprefix(b"\xef\xbb\xbf"))
        if self.data[start] != ord("("):
            return self._take_text(start, gap)
        end = self.brackets.end_of(start)
        intruder = self.layout.find_intruder(self.data, start, end or len(self.data), self.indent)
        if end is not None and intruder is None and self._shares_line(end, gap):
            intruder = self._find_wrapper_within(start, end)
        if end is None or intruder is not None:
            return self._take_unclosed(start, gap, intruder)
        return self._take_closed(start, end, gap)

    def _shares_line(self, end: int, gap: bytes) -> bool:
        follows_tree = b"\n" not in gap and bool(self.sentence.first)
        return follows_tree or bool(_BRACKET_ON_LINE.match(self.data, end))

    def _find_wrapper_within(self, start: int, end: int) -> int | None:
        """Where trees share a line, only their wrappers show that two have merged."""
        wrapper = wrapper_at(self.data, start)
        found = wrapper and re.compile(rb"\)\s*" + wrapper).search(self.data, start, end)
        return found.start() + 1 if found else None

    def _take_closed(self, start: int, end: int, gap: bytes) -> bool:
        text = self.data[start:end]
        self._move_to(start)
        if self._begins_sentence(text, gap):
            self._begin_sentence()
            if self._take_plain_trees(start):
                return True
        if is_too_large(text):
            self._fail(TOO_LARGE)
        elif _HAS_NODE_NUMBERS.match(text):
            self._hold(_NODE_NUMBER.sub(b"", text))
        else:
            self._hold(text)
        self._move_to(end)
        return True

    def _take_plain_trees(self, start: int) -> bool:
        """The fast path, by which nearly all trees of a clean file go. True if there were any."""
        if self.id or not self.has_trees or not self.layout.lines_begin_trees:
            return False
        starts, ends, breaks = self.brackets.plain_trees(start)
        if not starts or _HAS_NODE_NUMBERS.match(self.data, start):
            return False
        texts = map(self.data.__getitem__, map(slice, starts, ends))
        if self.document:
            texts = map(name_tree, texts, repeat(None), repeat(self.document))
        self.finished += zip(repeat(self.source), map(self.line.__add__, breaks), texts)
        self.position, self.line = starts[-1], self.line + breaks[-1]
        self._move_to(ends[-1])
        return True

    def _take_unclosed(self, start: int, gap: bytes, intruder: int | None) -> bool:
        """Refuse the tree, and go on where the next one begins."""
        data = self.data
        is_past_limit = intruder is None and (
            self.brackets.count_after(start) > MAX_BRACKETS
            or len(data) - start > MAX_SENTENCE_BYTES
        )
        if intruder is None and not (is_past_limit or self.is_last_block):
            return False
        next_line = self.layout.next_tree_line(data, start, self.indent)
        limit = len(data) if intruder is None else intruder
        for pattern in (next_line, _MARKUP_LINE):
            found = pattern.search(data, start, limit)
            limit = found.start() if found else limit
        end = first_swallowed_tree(data, self.brackets, self.layout, start, limit) or limit
        text = data[start : min(end, start + _SAMPLE_BYTES)]
        self._move_to(start)
        if self._begins_sentence(text, gap):
            self._begin_sentence()
        problem = TOO_LARGE if is_past_limit and end == len(data) else causes.of_unclosed(text)
        if end < len(data) and (lines := data[start:end].rstrip().count(b"\n")):
            problem += f" The broken text runs to line {self.line + lines}."
        self._fail(problem)
        self._begin_sentence()
        if end == len(data):
            self.skip_to, end = next_line, start + 1
        self._move_to(end)
        return True

    def _take_text(self, start: int, gap: bytes) -> bool:
        data = self.data
        line_end = data.find(b"\n", start, start + MAX_COMMENT_BYTES)
        needed = MAX_COMMENT_BYTES if line_end < 0 or opens_block_comment(data, start) else 0
        if not self._can_see(max(line_end, start + needed)):
            return False
        self._move_to(start)
        opens_line = b"\n" in gap
        may_be_heading = opens_line and not self.has_markup
        end = line_end if line_end >= 0 else min(start + MAX_COMMENT_BYTES, len(data))
        text = read_text(data, start, end, may_be_heading=may_be_heading)
        allows_prose = self.has_markup or not self.has_trees
        if text.kind is Kind.DEBRIS or (text.kind is Kind.PROSE and not allows_prose):
            self._refuse_text(start, text, gap)
            return True
        if text.kind in (Kind.MARKUP, Kind.HEADING):
            self._begin_sentence()
        self.has_markup |= text.kind is Kind.MARKUP
        self.id, self.document = text.id or self.id, text.document or self.document
        if line_end < 0 and text.end == end:  # The rest of so long a line is never held in memory.
            self.skip_to = _LINE_END
        self._move_to(text.end)
        return True

    def _refuse_text(self, start: int, text: Text, gap: bytes) -> None:
        line, sentence = self.data[start : text.end], self.sentence
        before_phrase = line.partition(b"(")[0]
        is_closer = line.startswith(b")")
        if not is_closer and self._begins_sentence(b"(" + line, gap):
            self._begin_sentence()
        problem = causes.of_stray_text(line, sentence.first + sentence.last)
        if self.sentence is not sentence and b"(" not in line and b")" not in line:
            # Trees may follow, indented. Only a later fault would show them to be its children.
            self.sentence.first = self.sentence.last = line
            self.sentence.items.append(self._error(problem))
        else:
            self._fail(problem)
            self.sentence.first = self.sentence.first or before_phrase
        self._move_to(start + len(before_phrase))

    def _begins_sentence(self, text: bytes, gap: bytes) -> bool:
        sentence, opens_line = self.sentence, b"\n" in gap
        if not sentence.first or opens_wrapper(text) or len(sentence.items) > _MAX_HELD_BACK:
            return True
        deeper_by = self.indent - sentence.indent
        if opens_line and self.layout.line_begins_tree(sentence.last, gap, deeper_by):
            return True
        if sentence.fault and have_same_label(sentence.first, text):
            return True
        return self.layout.looks_like_next_tree(sentence.last, text, opens_line=opens_line)

    def _begin_sentence(self) -> None:
        sentence, self.sentence = self.sentence, _Sentence(self.indent)
        self.finished += [sentence.fault] if sentence.fault else sentence.items

    def _hold(self, text: bytes) -> None:
        sentence = self.sentence
        sentence.first, sentence.last = sentence.first or text, text
        if sentence.fault is None:
            sentence.items.append((self.source, self.line, name_tree(text, self.id, self.document)))
        self.id, self.has_trees = None, True

    def _fail(self, problem: str) -> None:
        """Give up on the sentence. Its first fault is the one reported."""
        self.sentence.fault = self.sentence.fault or self._error(problem)
        self.sentence.items.clear()
        self.id, self.has_trees = None, True

    def _error(self, problem: str) -> RawTree:
        return self.source, self.line, HeadednessError(problem, self.source, self.line)

    def _skip(self, pattern: re.Pattern[bytes]) -> bool:
        if found := pattern.search(self.data, self.position):
            self.skip_to = None
        self._move_to(found.start() if found else max(self.position, len(self.data) - 256))
        return bool(found)

    def _can_see(self, position: int) -> bool:
        """Whether enough follows that the answer does not depend on where the block ends."""
        return self.is_last_block or position + _LOOKAHEAD_BYTES <= len(self.data)

    def _move_to(self, position: int) -> None:
        self.line += self.data.count(b"\n", self.position, position)
        self.position = position
