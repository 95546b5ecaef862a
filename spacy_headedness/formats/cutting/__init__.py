"""Cut a file of bracketed trees into trees, so that a broken one harms no other.

The cutter walks through a file from one top-level item to the next. A surplus `)` splits a
tree into items that each look whole:

    (S (NP (NN cat)))   (VP (VBD sat))   )
    closed              closed           stray

So items are held back until the next sentence surely begins. If any of them is at fault,
they become one error, and the sentences after it keep their numbers.
"""

import re
from collections.abc import Iterable, Iterator

from ...errors import HeadednessError
from ...files.encodings import FILE_MARKS, SAMPLE_LENGTH
from .. import diagnoses
from ..batches import RawTree, name_tree
from ..limits import MAX_BRACKETS, MAX_LEAF_BYTES, MAX_SENTENCE_LENGTH, TOO_LARGE, is_too_large
from .between_trees import MAX_COMMENT_LENGTH, Kind, opens_block_comment, read_text
from .tree_ends import count_sound, end_of, end_of_unclosed, swallowed_wrapper
from .tree_starts import TreeStarts, opens_wrapper

_LOOKAHEAD = 1 << 13
"""So much follows each item's start in memory, and no judgement depends on where a piece ends."""
_MAX_RUN = 1 << 15
"""No tree of this length can be too large."""
_MAX_HELD_TREES, _MAX_HELD_LENGTH = 1000, 1 << 20

_BLANKS = re.compile(rf"(?a)[\s\xa0\u3000{FILE_MARKS}]*")
_SPACES = re.compile(r"[ \t]{16,}")
# Trees without node numbers, whose further lines are indented, and after which another opens.
_TREES_AT_MARGIN = re.compile(
    r"[ \n]*?((?:\n(?!\((?:0|NODE)?\s*\(\d)\(.*(?:\n[ \t].*)*\)[ \n]*(?=\n\()){1,50})"
)
_LINE_END = re.compile(r"\n")
_MARKUP_LINE = re.compile(r"\n[ \t]*(?:<[/A-Za-z]|/~?\*|# )")
# CorpusSearch can number every node: `(0 (1 NP (2 N tea)))`.
_HAS_NODE_NUMBERS = re.compile(r"(?a)\((?:0|NODE)?\s*\(\d+ +[^\s()]+\s+(?:\(|[^\s()]+\)\s*\(\d)")
_NODE_NUMBER = re.compile(r"(?a)(?<=\()\d+(?: +|(?=\s*\())")


def cut_trees(pieces: Iterable[str], source: str, first_line: int = 1) -> Iterator[RawTree]:
    return iter(_Cutter(_Window(pieces, first_line), source))


def cut_one_tree(
    text: str, place: tuple[str, int], names: tuple[str | None, str | None], if_missing: str
) -> RawTree:
    """Take the tree that another format has for one of its sentences, or else its first fault.

    names: The sentence's id and its document.
    """
    found = list(cut_trees([text], *place)) or [(*place, HeadednessError(if_missing, *place))]
    source, line, tree = next((x for x in found if not isinstance(x[2], str)), found[0])
    return source, line, name_tree(tree, *names) if isinstance(tree, str) else tree


class _Window:
    """The part of a file that is in memory. Reading on drops the text before `position`."""

    def __init__(self, pieces: Iterable[str], first_line: int):
        self._pieces = iter(pieces)
        self.has_more = True
        # With a line break before it, the first line is like any other.
        self.text, self.position, self.line = "\n", 0, first_line - 1
        self.indent = 0
        """That of the line on which the present item stands."""
        self.line_breaks = 0
        """Since the item before. With 0 it shares a line, and with 2 it follows a blank one."""

    def look_ahead(self, size: int) -> None:
        if self.has_more and (missing := size - len(self.text) + self.position) > 0:
            parts = [self.text[self.position :]]
            while missing > 0 and (piece := next(self._pieces, None)) is not None:
                parts.append(piece)
                missing -= len(piece)
            self.has_more = missing <= 0
            self.text, self.position = "".join(parts if self.has_more else [*parts, "\n"]), 0

    def move_to(self, position: int) -> None:
        self.line += self.text.count("\n", self.position, position)
        self.position = position

    def skip_blanks(self) -> bool:
        """Move to the next item, if there is one."""
        line = self.line
        while blanks := _BLANKS.match(self.text, self.position):
            self.position = blanks.end()
            if line_breaks := blanks[0].count("\n"):
                self.line += line_breaks
                self.indent = len(blanks[0].rpartition("\n")[2].lstrip(FILE_MARKS))
            if not self.has_more or len(self.text) - self.position >= _LOOKAHEAD:
                break
            self.look_ahead(_LOOKAHEAD)
        self.line_breaks = self.line - line
        return self.position < len(self.text)

    def skip_to(self, pattern: re.Pattern[str]) -> None:
        """Move to its next match, or to the end. What lies between is never held in memory."""
        while not (found := pattern.search(self.text, self.position)) and self.has_more:
            self.move_to(max(self.position, len(self.text) - _LOOKAHEAD))
            self.look_ahead(2 * _LOOKAHEAD)
        self.move_to(found.start() if found else len(self.text))


class _Cutter:
    """Each `_take` method reads the item at the window's position, and moves past it."""

    def __init__(self, window: _Window, source: str):
        window.look_ahead(SAMPLE_LENGTH)
        self.window, self.source = window, source
        self.starts = TreeStarts(window.text[:SAMPLE_LENGTH])
        self.has_sentences = self.has_markup = False
        # What the text between trees has called the next one, and its document.
        self.id: str | None = None
        self.document: str | None = None
        # The items that may be trees of their own, or turn out to be pieces of a broken one.
        self.held: list[RawTree] = []
        self.fault: RawTree | None = None
        self.first_held = self.last_held = ""
        self.held_indent = self.held_length = 0
        self.released: list[RawTree] = []
        self.doubtful_until = 0
        """The last line of the trees that failed to be taken at once, and are not tried again."""

    def __iter__(self) -> Iterator[RawTree]:
        window = self.window
        while window.skip_blanks():
            if window.text[window.position] == "(":
                self._take_phrase()
                if window.line >= self.doubtful_until:
                    self._take_sound_trees()
            else:
                self._take_text()
            yield from self.released
            self.released.clear()
        self._release()
        yield from self.released

    def _take_phrase(self) -> None:
        window, size = self.window, _LOOKAHEAD
        while True:
            text, start = window.text, window.position
            limit = start + size
            end = end_of(text, start, limit)
            intruder = self.starts.find_intruding_line(text, start, end or limit, window.indent)
            if end or intruder or limit > len(text) or _is_past_limit(text, start, limit):
                break
            size = min(2 * size, MAX_SENTENCE_LENGTH + 1)
            window.look_ahead(size)
        if not end or intruder or (intruder := swallowed_wrapper(text, start, end)):
            self._take_unclosed(intruder or len(text))
            return
        tree = text[start:end]
        if len(tree) > MAX_LEAF_BYTES:  # Parsing takes several times the text's size in memory.
            tree = _SPACES.sub(" ", tree)
        if _HAS_NODE_NUMBERS.match(tree):
            tree = _NODE_NUMBER.sub("", tree)
        tree = name_tree(tree, self.id, self.document)
        self._begin_item(tree)
        if is_too_large(tree):
            self._refuse(TOO_LARGE)
        else:
            self._hold(tree, tree)
        window.move_to(end)

    def _take_sound_trees(self) -> None:
        """Take the ordinary trees that follow, which need none of the rules for damage.

        Those rules would give the same trees, but make `heads` up to a seventh slower.
        """
        window, text = self.window, self.window.text
        while run := _TREES_AT_MARGIN.match(text, window.position, window.position + _MAX_RUN):
            parts = run[1].split("\n(")[1:]
            trees = ["(" + part.rstrip(" \n") for part in parts]
            are_wrapped = all(map(opens_wrapper, trees)) and opens_wrapper(text, run.end() + 1)
            count = count_sound(trees) if are_wrapped or self.starts.lines_begin_trees else 0
            if not count:
                self.doubtful_until = window.line + run[0].count("\n")
                return
            self._release()
            window.move_to(run.start(1) + 1)
            for tree, part in zip(trees[:count], parts, strict=False):
                start, line = window.position, window.line
                self.released.append((self.source, line, name_tree(tree, None, self.document)))
                window.position += len(part) + len("\n(")
                window.line += part.count("\n") + 1
            # The blank lines after the last tree say something of the next.
            window.position, window.line = start + len(tree), line + tree.count("\n")

    def _take_unclosed(self, limit: int) -> None:
        window, text, start = self.window, self.window.text, self.window.position
        next_tree_line = self.starts.next_tree_line(text, start, window.indent)
        line_end = text.find("\n", start, limit)  # This is far quicker than a pattern.
        for pattern in (next_tree_line, _MARKUP_LINE):
            if line_end >= 0 and (found := pattern.search(text, line_end, limit)):
                limit = found.start()
        end = end_of_unclosed(text, start, limit)
        beginning = text[start : min(end, start + SAMPLE_LENGTH)]
        problem = diagnoses.of_unclosed(beginning)
        if end < len(text):
            if lines := text[start:end].rstrip().count("\n"):
                problem += f" The broken text runs to line {window.line + lines}."
        elif _is_past_limit(text, start, end):
            problem = TOO_LARGE
        elif text.find("\n(", start) >= 0:
            problem += " No later tree could be told from its parts."
        self._begin_item(beginning, is_unclosed=True)
        self._refuse(problem)
        self._release()
        if end < len(text):
            window.move_to(end)
        else:
            window.skip_to(next_tree_line)

    def _take_text(self) -> None:
        window = self.window
        is_whole_line = window.text.find("\n", window.position) >= 0
        if not is_whole_line or opens_block_comment(window.text, window.position):
            window.look_ahead(MAX_COMMENT_LENGTH)
        text, start = window.text, window.position
        end = line_end if (line_end := text.find("\n", start)) >= 0 else len(text)
        may_be_heading = window.line_breaks > 0 and not self.has_markup
        found = read_text(text, start, end, may_be_heading=may_be_heading)
        allows_prose = self.has_markup or not self.has_sentences
        if found.kind is Kind.DEBRIS or (found.kind is Kind.PROSE and not allows_prose):
            self._note_stray(text[start : min(end, start + _LOOKAHEAD)])
            window.move_to(phrase if (phrase := text.find("(", start, end)) >= 0 else end)
            return
        if found.kind in (Kind.MARKUP, Kind.HEADING):
            self._release()
        self.has_markup |= found.kind is Kind.MARKUP
        self.id, self.document = found.id or self.id, found.document or self.document
        window.move_to(found.end)
        if found.end == len(text):
            window.skip_to(_LINE_END)

    def _note_stray(self, line: str) -> None:
        """Take text that has no business between trees."""
        if not line.startswith(")"):
            self._begin_item("(" + line)  # It may be a tree that has lost its first bracket.
        self.has_sentences, self.id = True, None
        problem = diagnoses.of_stray_text(line, before=self.first_held + self.last_held)
        if not self.first_held and "(" not in line and ")" not in line:
            # Trees may follow, indented. Only a later fault would show them to be its children.
            self._hold(line, HeadednessError(problem, self.source, self.window.line))
            return
        self._refuse(problem)
        if not self.first_held:
            self.first_held, self.held_indent = line.partition("(")[0], self.window.indent

    def _begin_item(self, text: str, *, is_unclosed: bool = False) -> None:
        """Release what is held, if this item surely begins another sentence."""
        self.has_sentences, self.id = True, None
        indent, line_breaks = self.window.indent, self.window.line_breaks
        is_no_further_in = line_breaks and indent <= self.held_indent
        if (
            not self.first_held
            or opens_wrapper(text)
            or (is_no_further_in and (is_unclosed or self.starts.lines_begin_trees))
            or (line_breaks > 1 and self.starts.blank_line_ends(self.last_held, 0))
            # A child of a tree that opens so would stand further in.
            or (line_breaks and indent == self.held_indent + 1 and self.last_held[:3] == "( (")
            or len(self.held) > _MAX_HELD_TREES
            or self.held_length > _MAX_HELD_LENGTH
        ):
            self._release()

    def _hold(self, text: str, tree: str | HeadednessError) -> None:
        if not self.first_held:
            self.first_held, self.held_indent = text, self.window.indent
        self.last_held, self.held_length = text, self.held_length + len(text)
        if not self.fault:
            self.held.append((self.source, self.window.line, tree))

    def _refuse(self, problem: str) -> None:
        """Give up on all that is held. The first fault is the one reported."""
        if len(self.held) > 1:
            problem += f" The broken text begins on line {self.held[0][1]}."
        place = self.source, self.window.line
        self.fault = self.fault or (*place, HeadednessError(problem, *place))

    def _release(self) -> None:
        self.released += [self.fault] if self.fault else self.held
        self.held, self.fault, self.held_length = [], None, 0
        self.first_held = self.last_held = ""


def _is_past_limit(text: str, start: int, end: int) -> bool:
    brackets = text.count("(", start, end) + text.count(")", start, end)
    return end - start > MAX_SENTENCE_LENGTH or brackets > MAX_BRACKETS
