"""The leaves that are no words: empty elements, traces, ids and markup.

    ( (IP-MAT (CODE <P_12>) (NP-SBJ *con*) (VBD left)) (ID DEMO,.1))
              markup        a trace        a word      an id

Each tree is judged by itself, and by nothing that binarization or head marks change.
So the answer is the same after the tree has been written, stored or sent to a worker.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from . import families
from .arrays import Bools, Ints, coverage, follow
from .forest import Forest
from .labels import WRAPPER, category

_STARRED = re.compile(r"\*(?:[^*\s]*\*)?(?:[-=]\d+)*")
_LOOKS_LIKE_MARKUP = re.compile(r"<.*>|\{.*\}")
_SEARCH_RESULT = "NODE"
"""The wrapper of a phrase that CorpusSearch has cut out of its sentence."""

_TELLING_TAGS = families.PHRASE | families.ID
_TELLING_LABELS = families.HISTORICAL | families.NOTE | families.MARKUP


class NonWords(NamedTuple):
    """Each field marks leaves among all nodes."""

    is_empty: Bools
    """Empty elements and traces, which belong to the syntax."""
    is_markup: Bools
    """Ids, markup and notes, which are no part of the syntax."""
    is_id: Bools


def find_non_words(forest: Forest) -> NonWords:
    shape = forest.shape
    kinds = np.fromiter(map(families.kinds_of, forest.labels), np.int16)[forest.label]
    tag_kinds = kinds * shape.is_leaf
    is_empty = _has(tag_kinds, families.EMPTY)
    if not (tag_kinds & _TELLING_TAGS | kinds & _TELLING_LABELS).any():  # As in most treebanks.
        nothing = np.zeros(len(shape), bool)
        return NonWords(is_empty, nothing, nothing)

    def has_root(test: Callable[[str], bool]) -> Bools:
        return forest.where_label(test)[shape.roots][shape.tree]

    is_wrapped = has_root(lambda label: category(label) in (WRAPPER, _SEARCH_RESULT))
    is_in_wrapper = is_wrapped & _is_child_of_root(forest)
    is_unlabelled = has_root(lambda label: label == "")
    has_company = (shape.sentences.sizes > 1)[shape.tree]
    is_id = _has(tag_kinds, families.ID) & is_in_wrapper & (has_company | is_unlabelled)
    is_trace = _where_word(forest, _has(tag_kinds, families.PHRASE), _STARRED.fullmatch)
    signs = is_id | is_trace | _has(kinds, families.HISTORICAL)
    is_historical = np.logical_or.reduceat(signs, shape.roots)[shape.tree]

    is_code = _has(kinds, families.MARKUP)
    notes = np.flatnonzero(_has(kinds, families.NOTE) & is_in_wrapper | is_code & is_unlabelled)
    is_markup = shape.is_leaf & (coverage(notes, shape.end[notes], len(shape)) > 0)
    is_markup |= is_historical & _has(tag_kinds, families.HISTORICAL_MARKUP)
    is_markup |= _where_word(forest, is_code & shape.is_leaf, _LOOKS_LIKE_MARKUP.fullmatch)

    may_be_trace = is_historical & shape.is_leaf
    stars = may_be_trace & ~_has(kinds, families.STAR_IS_WORD)
    is_empty |= _where_word(forest, stars, _STARRED.fullmatch)
    is_empty |= _where_word(forest, may_be_trace & ~_has(kinds, families.ZERO_IS_WORD), "0".__eq__)
    return NonWords(is_empty & ~is_markup, is_markup, is_id)


def is_only_markup(forest: Forest) -> Bools:
    """Which trees are no sentence at all, like `( (CODE <TEXT>))`."""
    is_markup = find_non_words(forest).is_markup
    if not is_markup.any():
        return np.zeros(len(forest), bool)
    return ~forest.shape.sentences.max(~is_markup[forest.shape.leaves])


def sentence_ids(forest: Forest) -> dict[int, str]:
    """The id in each tree that has one, by the tree's position."""
    nodes = np.flatnonzero(find_non_words(forest).is_id)
    trees = forest.shape.tree[nodes].tolist() if len(nodes) else []
    return {tree: forest.words[word] for tree, word in zip(trees, forest.word[nodes], strict=True)}


def _has(kinds: np.ndarray, kind: int) -> Bools:
    found: Bools = kinds & kind > 0
    return found


def _is_child_of_root(forest: Forest) -> Bools:
    """Which nodes are children of a root, once the `@` nodes between them are removed."""
    shape = forest.shape
    is_passed = forest.is_intermediate & (shape.depth > 0)
    phrase: Ints = follow(np.where(is_passed, shape.parent, np.arange(len(shape))))
    found: Bools = (shape.depth > 0) & (shape.depth[phrase[shape.parent]] == 0)
    return found


def _where_word(forest: Forest, leaves: Bools, test: Callable[[str], object]) -> Bools:
    """Those of the leaves whose word passes the test, which runs once for each distinct word."""
    passes = np.zeros(len(forest.words), bool)
    for word in np.unique(forest.word[leaves]).tolist():
        passes[word] = bool(test(forest.words[word]))
    return leaves & passes[forest.word]
