"""Labelled bracket scores, with punctuation kept (JP-EVALB) or deleted (EVALB)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ..errors import HeadednessError
from ..trees.arrays import Floats, Ints
from ..trees.bare import has_words
from ..trees.forest import Forest
from ..trees.labels import INTERMEDIATE_MARK, WRAPPER, category

_EVALB_PUNCTUATION = frozenset([",", ":", "``", "''", ".", "PU", "PONCT"])


@dataclass(frozen=True)
class BracketCounts:
    """Each row counts the matched, gold and parsed brackets of a sentence, or of an aligned few."""

    rows: Ints

    @property
    def f1(self) -> float:
        return float(f1_of_totals(self.rows.sum(0)))

    def summary(self) -> dict[str, float]:
        matched, gold, parsed = (int(total) for total in self.rows.sum(0))
        is_complete = (self.rows == self.rows[:, :1]).all(1)
        return {
            "bracket_p": matched / max(parsed, 1),
            "bracket_r": matched / max(gold, 1),
            "bracket_f": self.f1,
            "complete_match": int(is_complete.sum()) / max(len(is_complete), 1),
            "matched_brackets": matched,
            "gold_brackets": gold,
            "parsed_brackets": parsed,
        }


def f1_of_totals(totals: Ints) -> Floats:
    return np.asarray(2 * totals[..., 0] / np.maximum(totals[..., 1] + totals[..., 2], 1))


class Bracketing(NamedTuple):
    """All that is scored of a sentence. Root wrappers and empty elements are no part of it."""

    words: list[str]
    is_punctuation: list[bool]
    brackets: list[tuple[int, int, str]]
    """Each phrase's first word, the word after its last, and its category."""

    @classmethod
    def join(cls, sentences: Sequence["Bracketing"]) -> "Bracketing":
        joined = cls([], [], [])
        for words, is_punctuation, brackets in sentences:
            shift = len(joined.words)
            joined.brackets.extend((start + shift, end + shift, x) for start, end, x in brackets)
            joined.words.extend(words)
            joined.is_punctuation.extend(is_punctuation)
        return joined


def bracketings(forest: Forest) -> list[Bracketing]:
    """Give one for each tree that has a word."""
    forest = forest.splice(~has_words(forest)).relabel(category)
    shape, labels = forest.shape, forest.node_labels
    is_wrapper = forest.where_label(WRAPPER.__eq__) & ~forest.is_intermediate
    phrases = np.flatnonzero(~shape.is_leaf & ~is_wrapper)
    first_word = shape.sentences.starts[shape.tree[phrases]]
    brackets: list[list[tuple[int, int, str]]] = [[] for _ in range(len(forest))]
    for tree, start, end, label, is_intermediate in zip(
        shape.tree[phrases].tolist(),
        (shape.token_start[phrases] - first_word).tolist(),
        (shape.token_end[phrases] - first_word).tolist(),
        labels[phrases].tolist(),
        forest.is_intermediate[phrases].tolist(),
        strict=True,
    ):
        brackets[tree].append((start, end, INTERMEDIATE_MARK + label if is_intermediate else label))
    is_mark = forest.where_label(_EVALB_PUNCTUATION.__contains__)[shape.leaves].tolist()
    return list(map(Bracketing, forest.words_by_tree(), shape.sentences.split(is_mark), brackets))


def count_brackets(gold: Forest, parsed: Forest, *, keep_punctuation: bool = True) -> BracketCounts:
    """Score trees that have the sentences and tokens of the gold ones."""
    golds, parses = bracketings(gold), bracketings(parsed)
    if [len(x.words) for x in golds] != [len(x.words) for x in parses]:
        raise HeadednessError("The parses must have the sentences and tokens of the gold trees.")
    pairs = zip(golds, parses, strict=True)
    rows = [match_brackets(*pair, keep_punctuation=keep_punctuation) for pair in pairs]
    return BracketCounts(np.array(rows, np.intp).reshape(-1, 3))


def match_brackets(
    gold: Bracketing,
    parsed: Bracketing,
    units: tuple[Sequence[int], Sequence[int]] | None = None,
    *,
    keep_punctuation: bool,
) -> tuple[int, int, int]:
    """Count the matched, gold and parsed brackets, as multisets.

    units: Where the tokens differ, the number of the unit in which each word of each side lies.
    keep_punctuation: If it is off, the gold tags say which words go, and PRT counts as ADVP.
    """
    gold_units, parsed_units = units or (range(len(gold.words)),) * 2
    is_kept = [keep_punctuation] * (gold_units[-1] + 1)
    for unit, is_mark in zip(gold_units, gold.is_punctuation, strict=True):
        is_kept[unit] |= not is_mark
    before = list(accumulate(is_kept, initial=0))
    renamed = {} if keep_punctuation else {"PRT": "ADVP"}
    ours, theirs = (
        Counter(
            (first, last, renamed.get(label, label))
            for start, end, label in side.brackets
            if (first := before[unit_of[start]]) < (last := before[unit_of[end - 1] + 1])
        )
        for side, unit_of in ((gold, gold_units), (parsed, parsed_units))
    )
    return (ours & theirs).total(), ours.total(), theirs.total()
