"""A parser's tree for one sentence, and the ways between a parser and a Forest."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..confidence.calibration import Calibration
from ..confidence.phrases import calibrate, make_table, with_tables
from ..trees.bare import has_words
from ..trees.binarization import expand_unary
from ..trees.forest import Forest
from ..trees.labels import WRAPPER, category, escape, escape_token

TOP = "TOP"
UNKNOWN_TAG = "XX"

Phrase = tuple[int, int, str]
"""The first word, the word after the last, and the label."""


class Chart(NamedTuple):
    phrases: list[Phrase]
    """In preorder, so the upper of two phrases over the same words comes first."""
    tags: list[str]
    """One for each word. `UNKNOWN_TAG` where the parser predicts none."""
    strays: Sequence[int] = ()
    """The places of the words that are stray marks."""
    likely: Sequence[tuple[int, int, float]] = ()
    """Each span that may be a phrase: its first word, its end and the parser's belief in it."""

    @property
    def is_rooted(self) -> bool:
        """Whether one phrase spans all the words."""
        return bool(self.phrases) and self.phrases[0][:2] == (0, len(self.tags))

    def under(self, label: str) -> "Chart":
        """The same with one more phrase over all the words."""
        return self._replace(phrases=[(0, len(self.tags), label), *self.phrases])

    @classmethod
    def join(cls, charts: Iterable["Chart"]) -> "Chart":
        """One chart for the words of all, with no phrase above theirs."""
        phrases: list[Phrase] = []
        tags: list[str] = []
        strays: list[int] = []
        likely: list[tuple[int, int, float]] = []
        for chart in charts:
            shift = len(tags)
            likely += [(start + shift, end + shift, x) for start, end, x in chart.likely]
            phrases += [(start + shift, end + shift, x) for start, end, x in chart.phrases]
            strays += [word + shift for word in chart.strays]
            tags += chart.tags
        return cls(phrases, tags, strays, likely)

    def stretched(self, word: int, end: int) -> "Chart":
        """Let each span that holds this word reach at least to `end`."""
        phrases = [(a, max(b, end) if a <= word < b else b, x) for a, b, x in self.phrases]
        likely = [(a, max(b, end) if a <= word < b else b, x) for a, b, x in self.likely]
        return self._replace(phrases=phrases, likely=likely)

    def onto(self, places: Mapping[int, int], tags: list[str]) -> "Chart":
        """Move the chart onto other leaves, and drop the phrases that are left without a word.

        places: The new place of each word that stays, in order.
        tags: One for each new leaf. Those of the words that stay are put in.
        """
        words, leaves = list(places), list(places.values())

        def moved(start: int, end: int) -> tuple[int, int] | None:
            first, last = bisect_left(words, start), bisect_left(words, end) - 1
            return (leaves[first], leaves[last] + 1) if first <= last else None

        phrases = [(*new, x) for start, end, x in self.phrases if (new := moved(start, end))]
        likely = [(*new, x) for start, end, x in self.likely if (new := moved(start, end))]
        if self.is_rooted and phrases:
            whole, everything = phrases[0][:2], (0, len(tags))
            phrases[0] = (*everything, phrases[0][2])
            likely += [(*everything, x) for start, end, x in likely if (start, end) == whole]
        for word, leaf in places.items():
            tags[leaf] = self.tags[word]
        strays = sorted(set(range(len(tags))).difference(leaves))
        return Chart(phrases, tags, strays, likely)


def forest_of(
    charts: Sequence[Chart],
    sentences: Iterable[Sequence[str]],
    calibration: Calibration | None = None,
) -> Forest:
    """Give each chart its words, as they stand in the text. `TOP` joins what has no root.

    calibration: The parser's, for trees that are to have confidences.

    >>> from ..trees.brackets import write_brackets
    >>> chart = Chart([(0, 2, "S"), (1, 2, "VP")], ["NN", "VB"])
    >>> write_brackets(forest_of([chart], [["Rain", "go"]]))
    ['(S (NN Rain) (VP (VB go)))']
    """
    depths: list[int] = []
    labels: list[str] = []
    words: list[str] = []
    strays: list[int] = []
    for chart, sentence in zip(charts, sentences, strict=True):
        waiting = (chart if chart.is_rooted else chart.under(TOP)).phrases[::-1]
        open_until: list[int] = []
        for position, tag in enumerate(chart.tags):
            while open_until and open_until[-1] <= position:
                open_until.pop()
            while waiting and waiting[-1][0] == position:
                _, end, label = waiting.pop()
                depths.append(len(open_until))
                labels.append(label)
                open_until.append(end)
            depths.append(len(open_until))
            labels.append(tag)
        strays += [len(words) + word for word in chart.strays]
        words += [word if word.isalnum() else escape_token(word) for word in sentence]
    forest = Forest.from_nodes(depths, labels, words)
    if strays:
        is_stray = np.zeros(len(depths), bool)
        is_stray[forest.shape.leaves[strays]] = True
        forest = replace(forest, is_stray=is_stray)
    if calibration:
        tables = [make_table(x.likely, {y[:2] for y in x.under(TOP).phrases}) for x in charts]
        weights = calibration["phrases"]
        forest = with_tables(forest, calibrate(tables, forest.shape.sentences, weights))
    return replace(forest, labels=list(map(escape, forest.labels)))


def as_parser_input(forest: Forest, root: str) -> Forest:
    """Trees as parsers learn them: one wrapper over categories and words. `@` nodes stay."""
    plain = expand_unary(forest.without_columns().splice(~has_words(forest))).relabel(category)
    return plain.relabel(lambda x: root if x == WRAPPER else x).wrap(root).without_heads()
