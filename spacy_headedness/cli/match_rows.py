"""What `search` writes: lines for a terminal, rows for a spreadsheet or program, and trees."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any

import numpy as np

from ..errors import HeadednessError
from ..formats.batches import Batch
from ..formats.conllu_output import valid_id
from ..formats.tree_output import TreeStyle
from ..search.pattern import Named, Search
from ..trees.arrays import Ints, sums_before
from .messages import harmless
from .reports import markdown_table
from .rows import Row, as_csv, as_jsonl

MAX_CHARACTERS = 50_000_000
"""For the matches in one sentence, each of which repeats the sentence."""

_COLUMNS = ("file", "line", "sent_id", "label", "start", "end", "words", "head", "sentence")
_PATTERN_COLUMN = "pattern"
_NODE_COLUMNS = ("label", "head", "start", "end")
_CHARACTERS_OF_NODE = 5

_HIGHLIGHT, _FAINT, _RESET = "\x1b[1;31m", "\x1b[2m", "\x1b[0m"

Match = tuple[int, str, Named]
"""A node, the name of the pattern that it matches, and the nodes that the pattern names."""


class Form(str, Enum):
    TEXT = "text"
    CSV = "csv"
    JSONL = "jsonl"
    BRACKETS = "brackets"


@dataclass(frozen=True)
class MatchWriter:
    """Writes matches and counts in one form."""

    form: Form
    shows_patterns: bool
    """Whether the patterns have names, which are then written with their matches."""
    node_names: Sequence[str]
    colour: bool

    def header(self) -> str:
        if self.form is not Form.CSV:
            return ""
        # `=head` is a likely name, and must not hide the column of head words.
        words = [f"node:{x}" if x in (*_COLUMNS, _PATTERN_COLUMN) else x for x in self.node_names]
        details = [f"{name}.{column}" for name in self.node_names for column in _NODE_COLUMNS]
        return as_csv([[*[_PATTERN_COLUMN] * self.shows_patterns, *_COLUMNS, *words, *details]])

    def matches(self, batch: Batch, search: Search, matches: Sequence[Match]) -> str:
        hits, nodes = _Hits(batch, search), np.array([x for x, _, _ in matches], np.intp)
        if self.form is Form.BRACKETS:
            return hits.trees(nodes)
        hits.check_rows(nodes, 2 + len(self.node_names))
        if self.form is Form.TEXT:
            return "".join(
                hits.line(node, f"{name} " * self.shows_patterns, colour=self.colour)
                for node, name, _ in matches
            )
        rows = (
            ({_PATTERN_COLUMN: name} if self.shows_patterns else {}) | hits.row(node, named)
            for node, name, named in matches
        )
        return as_csv(map(self._cells, rows)) if self.form is Form.CSV else as_jsonl(rows)

    def counts(self, counts: dict[str, Counter[str]], patterns: Sequence[str]) -> str:
        """A table for reading ends with its total. Rows for a program would count it twice."""
        rows: list[Row] = [
            {"file": source} | {name: row[name] for name in patterns}
            for source, row in counts.items()
        ]
        if self.form is Form.CSV:
            return as_csv([["file", *patterns], *(row.values() for row in rows)])
        if self.form is Form.JSONL:
            return as_jsonl(rows)
        totals = {name: sum(row[name] for row in counts.values()) for name in patterns}
        if self.shows_patterns:
            return markdown_table([*rows, {"file": "total", **totals}])
        return f"{sum(totals.values())}\n"

    def _cells(self, row: Row) -> list[Any]:
        named = row.pop("nodes")
        nodes = [named.get(name) or {} for name in self.node_names]
        details = [node.get(column) for node in nodes for column in _NODE_COLUMNS]
        return [*row.values(), *(node.get("words") for node in nodes), *details]


class _Hits:
    """Describes the nodes of one batch. Words count as in `Tree.start` and `Tree.end`."""

    def __init__(self, batch: Batch, search: Search):
        heads, nodes = search.heads, search.nodes
        self._heads, self._nodes, self._forest = heads, nodes, search.forest
        self._places = batch.places
        self._ids = list(map(valid_id, batch.ids))
        shape, word_start = search.forest.shape, heads.given.word_start
        self._words = heads.given.words
        self._start = word_start[nodes.origin].data
        self._end = word_start[shape.end[nodes.origin]].data
        self._tree, self._text = nodes.shape.tree.data, nodes.text.data
        self._bounds: list[int] = [*word_start[shape.roots].tolist(), len(self._words)]

    def check_rows(self, matches: Ints, copies: int) -> None:
        """Refuse a sentence whose rows, each with so many copies of its words, are too large."""
        sizes = copies * np.diff(self._letters[self._bounds])
        self._check_size(matches, sizes[self._nodes.shape.tree[matches]])

    def trees(self, matches: Ints) -> str:
        """Each node as a tree on its own line. A word is written with its tag."""
        tops = self._nodes.origin[matches]
        ends, word_start = self._forest.shape.end[tops], self._heads.given.word_start
        letters = self._letters[word_start[ends]] - self._letters[word_start[tops]]
        self._check_size(matches, letters + _CHARACTERS_OF_NODE * (ends - tops))
        lines = TreeStyle().write(self._forest.subtrees(tops)) if len(tops) else []
        return "".join(f"{line}\n" for line in lines)

    def line(self, node: int, title: str, *, colour: bool) -> str:
        """The place, and the sentence with the match in brackets."""
        tree, start, end = self._tree[node], self._start[node], self._end[node]
        source, line = self._places[tree]
        before = self._words[self._bounds[tree] : start]
        after = self._words[end : self._bounds[tree + 1]]
        is_word = self._nodes.shape.is_leaf[node] and start < end
        label = [] if is_word else [self._nodes.texts[self._text[node]]]
        place = harmless(f"{source}:{line}: {title}#{self._ids[tree]}")
        match = harmless(f"[{' '.join([*label, *self._words[start:end]]).strip()}]")
        if colour:
            place, match = _FAINT + place + _RESET, _HIGHLIGHT + match + _RESET
        pieces = place, harmless(" ".join(before)), match, harmless(" ".join(after))
        return " ".join(filter(None, pieces)) + "\n"

    def row(self, node: int, named: Named) -> Row:
        tree = self._tree[node]
        source, line = self._places[tree]
        return {
            "file": source,
            "line": line,
            "sent_id": self._ids[tree],
            **self._describe(node),
            "sentence": " ".join(self._words[self._bounds[tree] : self._bounds[tree + 1]]),
            "nodes": {name: None if x is None else self._describe(x) for name, x in named.items()},
        }

    def _describe(self, node: int) -> Row:
        first, start, end = self._bounds[self._tree[node]], self._start[node], self._end[node]
        return {
            "label": self._nodes.texts[self._text[node]],
            "start": start - first,
            "end": end - first,
            "words": " ".join(self._words[start:end]),
            "head": self._heads.given.plain.words[self._head_word[node]],
        }

    def _check_size(self, matches: Ints, sizes: Ints) -> None:
        totals = np.bincount(self._nodes.shape.tree[matches], sizes, len(self._places))
        if totals.max() > MAX_CHARACTERS:
            problem = (
                f"the matches in this sentence could fill over {MAX_CHARACTERS:,} characters. "
                "Narrow the pattern, or use --count."
            )
            raise HeadednessError(problem, *self._places[int(totals.argmax())])

    @cached_property
    def _letters(self) -> Ints:
        """How many characters come before each word."""
        return sums_before(np.fromiter(map(len, self._words), np.intp, len(self._words)) + 1)

    @cached_property
    def _head_word(self) -> memoryview:
        leaves = self._heads.headed.head_leaf[self._nodes.origin]
        return self._heads.given.plain.word[leaves].data
