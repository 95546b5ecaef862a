"""The rule that gives any run of words one anchor.

A constituent's anchor is its head word. Any other span falls into pieces, each with a top:
a word whose governor lies outside the span. Where the parser hangs "of bees" on the verb,

    (VP (VBD saw) (NP (DT a) (NN swarm)) (PP (IN of) (NP (NNS bees))))

the span "a swarm of bees" has the tops "swarm" and "bees". Most spans that people mark are
noun phrases, and what a parser detaches from those comes after the noun. So the first top
that is a noun wins, unless it is a possessor or an earlier part of a compound.
"""

import re
from enum import IntEnum

import numpy as np

from .arcs import ROOT, Arcs, arc_depths, percolate, subtree_sizes
from .arrays import Bools, Groups, Ints, ranges
from .forest import Forest
from .labels import STRAY_PUNCTUATION_TAG, is_invisible, is_punctuation
from .table_files import listed


class _Column(IntEnum):
    VISIBILITY = 0
    """How much of a word it is, from an invisible token up."""
    TO_PHRASE_HEAD = 1
    """The distance to its governor by percolation, which keeps every phrase's head on top."""
    TO_GOVERNOR = 2
    """The same by the learned arcs, which also join the words of a flat phrase."""
    IS_NOUN = 3
    IS_BEFORE_NOUN = 4
    IS_BEFORE_LINK = 5
    """Whether a possessive mark or a hyphen follows, and ties the word to a later one."""
    OPENS_SENTENCE = 6
    DEPTH = 7
    SIZE = 8


TRAIT_COUNT = len(_Column)

_INVISIBLE, _PUNCTUATION, _STRAY_SIGN, _STRAY_WORD, _WORD = range(5)
_OUT_OF_REACH = 1 << 23  # The reducer carries traits as 32-bit floats.
_WORDS_AT_ONCE = 50_000  # Long spans may overlap, and each word of each takes a row.
_NOUN_TAGS = listed("tags.txt", "noun") | listed("tags.txt", "noun-like")
_NOUN_PHRASES, _LINK_TAGS = listed("tags.txt", "noun-phrase"), listed("tags.txt", "link")
# Chinese, Japanese and Korean put a noun's modifiers before it, so the first noun is no guide.
_HEAD_FINAL_SCRIPT = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


def anchor_traits(headed: Forest, arcs: Arcs | None) -> Ints:
    """What the rule needs to know of each word of bare, headed trees: one row a word.

    No row depends on its place in the batch, so sentences can be cut out and joined.
    """
    shape, leaves = headed.shape, headed.shape.leaves
    percolated = percolate(headed)
    governor = percolated if arcs is None else arcs.governor
    word = headed.word[leaves]
    is_head_final = np.array([bool(_HEAD_FINAL_SCRIPT.search(x)) for x in headed.words], bool)[word]
    has_noun_tag = headed.where_label(_NOUN_TAGS.__contains__)[leaves]
    is_noun_phrase = headed.where_label(_NOUN_PHRASES.__contains__)
    heads_noun_phrase = headed.is_head[leaves] & is_noun_phrase[shape.parent[leaves]]

    traits = np.zeros((len(leaves), TRAIT_COUNT), np.intp)
    traits[:, _Column.VISIBILITY] = _visibility(headed)
    traits[:, _Column.TO_PHRASE_HEAD] = _distances(percolated)
    traits[:, _Column.TO_GOVERNOR] = _distances(governor)
    traits[:, _Column.IS_NOUN] = (has_noun_tag | heads_noun_phrase) & ~is_head_final
    traits[:-1, _Column.IS_BEFORE_NOUN] = has_noun_tag[:-1] & has_noun_tag[1:]
    traits[:-1, _Column.IS_BEFORE_LINK] = headed.where_label(_LINK_TAGS.__contains__)[leaves[1:]]
    traits[shape.sentences.starts, _Column.OPENS_SENTENCE] = 1
    traits[shape.sentences.starts - 1, _Column.IS_BEFORE_NOUN : _Column.OPENS_SENTENCE] = 0
    traits[:, _Column.DEPTH] = arc_depths(governor)
    traits[:, _Column.SIZE] = subtree_sizes(governor)
    return traits


def pick_anchors(traits: Ints, starts: Ints, ends: Ints) -> Ints:
    """The anchor of each half-open run of words. No run may be empty."""
    cuts = np.flatnonzero(np.diff(np.cumsum(ends - starts) // _WORDS_AT_ONCE)) + 1
    slices = zip(np.split(starts, cuts), np.split(ends, cuts), strict=True)
    return np.concatenate([_pick_anchors(traits, *runs) for runs in slices])


def _pick_anchors(traits: Ints, starts: Ints, ends: Ints) -> Ints:
    words, spans = ranges(starts, ends - starts), Groups(ends - starts)
    if not len(spans):
        return words
    found, position, length = traits[words].T, spans.position, spans.sizes[spans.group]
    is_top = _leaves_span(found[_Column.TO_PHRASE_HEAD], position, length)
    is_free = _leaves_span(found[_Column.TO_GOVERNOR], position, length)
    is_noun = is_top & is_free & (found[_Column.IS_NOUN] > 0)
    in_compound = (
        np.roll(is_noun, -1) & (found[_Column.IS_BEFORE_NOUN] > 0) & (position + 1 < length)
    )
    is_linked = (found[_Column.IS_BEFORE_LINK] > 0) & (position + 2 < length)
    crosses_sentences = spans.max(found[_Column.OPENS_SENTENCE] * position) > 0
    is_noun &= ~in_compound & ~is_linked & ~crosses_sentences[spans.group]

    is_left = np.ones(len(words), bool)
    for merit in (
        found[_Column.VISIBILITY],
        is_top,
        is_free,
        is_noun * (length - position),
        -found[_Column.DEPTH],
        found[_Column.SIZE],
        position,
    ):
        standing = np.where(is_left, merit, -_OUT_OF_REACH)
        is_left = standing == spans.max(standing)[spans.group]
    return words[is_left]


def pick_anchor(traits: Ints, start: int, end: int) -> int:
    """As `pick_anchors` for one run. Most have one top, which takes no array work to find."""
    rows = traits[start:end, : _Column.TO_PHRASE_HEAD + 1].tolist()
    tops = [
        word
        for word, (visibility, distance) in enumerate(rows, start)
        if visibility == _WORD and not start <= word + distance < end
    ]
    if len(tops) == 1:
        return tops[0]
    return int(pick_anchors(traits, np.array([start]), np.array([end]))[0])


def pick_anchor_among(traits: Ints, words: Ints) -> int:
    """The anchor of a span with gaps, given by its words in order."""
    rows = traits[words]
    for column in (_Column.TO_PHRASE_HEAD, _Column.TO_GOVERNOR):
        rows[:, column] = np.where(np.isin(words + rows[:, column], words), 0, _OUT_OF_REACH)
    rows[np.flatnonzero(np.diff(words) > 1), _Column.IS_BEFORE_NOUN : _Column.OPENS_SENTENCE] = 0
    return int(words[pick_anchor(rows, 0, len(words))])


def _visibility(headed: Forest) -> Ints:
    leaves = headed.shape.leaves
    kinds = [
        _INVISIBLE if is_invisible(x) else _PUNCTUATION if is_punctuation(x) else _WORD
        for x in headed.words
    ]
    visibility = np.array(kinds, np.intp)[headed.word[leaves]]
    is_markup = headed.where_label(STRAY_PUNCTUATION_TAG.__eq__)[leaves]
    is_mark = (is_markup | headed.column("is_stray")[leaves]) & (visibility == _WORD)
    for mark in np.flatnonzero(is_mark).tolist():
        sign = _PUNCTUATION if is_markup[mark] else _STRAY_SIGN
        visibility[mark] = _STRAY_WORD if any(map(str.isalnum, headed.token_words[mark])) else sign
    return visibility


def _distances(governor: Ints) -> Ints:
    return np.where(governor == ROOT, _OUT_OF_REACH, governor - np.arange(len(governor)))


def _leaves_span(distance: Ints, position: Ints, length: Ints) -> Bools:
    return (position + distance < 0) | (position + distance >= length)
