"""Pair trees with the dependencies of the same sentences."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import HeadednessError
from ..trees.arcs import ROOT, Arcs, arc_depths
from ..trees.arrays import string_array
from ..trees.bare import has_words, make_bare
from ..trees.forest import Forest
from .batches import Batch, OnFault
from .characters import overlaps, spelling
from .conll import Sentence


@dataclass
class _Reading:
    """One way to spell a sentence: its pieces, and the words that each stands for."""

    sentence: Sentence
    pieces: list[str]
    words: list[range]


class _Waiting:
    """Sentences read ahead, by text. When both sides have one order, this stays empty."""

    def __init__(self, sentences: Iterable[Sentence]):
        self.upcoming = iter(sentences)
        self.by_text: dict[str, deque[_Reading]] = {}
        self.unpaired: dict[int, Sentence] = {}

    def take(self, text: str) -> _Reading | None:
        while True:
            readings = self.by_text.get(text)
            while readings:
                reading = readings.popleft()
                if not readings:
                    del self.by_text[text]
                if self.unpaired.pop(id(reading.sentence), None):
                    return reading
            sentence = next(self.upcoming, None)
            if sentence is None:
                return None
            self.unpaired[id(sentence)] = sentence
            for key, reading in _readings(sentence).items():
                self.by_text.setdefault(key, deque()).append(reading)


def align(
    batches: Iterable[Batch], sentences: Iterable[Sentence], on_drop: OnFault
) -> Iterator[tuple[Forest, Arcs]]:
    """Yield trees in their own order, with arcs between their words.

    Only the same text pairs two sentences. Repeats of a text pair in order.
    """
    waiting = _Waiting(sentences)
    for whole in batches:
        is_paired = has_words(whole.forest)[whole.forest.shape.roots]
        leaves = iter(make_bare(whole.forest)[0].words_by_tree())
        governors: list[int] = []
        relations: list[str] = []
        for tree, place in enumerate(whole.places):
            pieces = [spelling(word) for word in next(leaves)] if is_paired[tree] else []
            reading = waiting.take("".join(pieces)) if pieces else None
            if reading is None:
                is_paired[tree] = False
                on_drop(HeadednessError("no dependencies have this tree's text.", *place))
                continue
            offset = len(governors)
            for governor, relation in _project(reading, pieces):
                governors.append(ROOT if governor == ROOT else offset + governor)
                relations.append(relation)
        if governors:
            yield whole.forest.select(is_paired), Arcs(np.array(governors), string_array(relations))
    for rest in (waiting.unpaired.values(), waiting.upcoming):
        for sentence in rest:
            problem = "no tree has this sentence's text."
            on_drop(HeadednessError(problem, sentence.source, sentence.line))


def _readings(sentence: Sentence) -> dict[str, _Reading]:
    """A tree may have a multiword token's words (`à le`) or its surface form (`au`)."""
    pieces = [spelling(form) for form in sentence.forms]
    by_word = _Reading(sentence, pieces, [range(i, i + 1) for i in range(len(pieces))])
    if not sentence.multiwords:
        return {"".join(pieces): by_word}
    by_token, start = _Reading(sentence, [], []), 0
    while start < len(pieces):
        end, form = sentence.multiwords.get(start, (start + 1, sentence.forms[start]))
        by_token.pieces.append(spelling(form))
        by_token.words.append(range(start, min(end, len(pieces))))
        start = end
    return {"".join(by_token.pieces): by_token} | {"".join(pieces): by_word}


def _project(reading: _Reading, leaves: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Give each leaf the arc of its word nearest the root.

    Leaves that share a word all get its arc, so a phrase made of them has no single head.
    """
    sentence = reading.sentence
    if leaves == reading.pieces and len(leaves) == len(sentence.forms):
        yield from zip(sentence.governors, sentence.relations, strict=True)
        return
    depth = arc_depths(np.array(sentence.governors)).tolist()
    covered = [
        [word for piece in pieces for word in reading.words[piece]]
        for pieces in overlaps(leaves, reading.pieces)
    ]
    leaf_of = {word: leaf for leaf, words in enumerate(covered) for word in words}
    for words in covered:
        top = min(words, key=depth.__getitem__)
        yield leaf_of.get(sentence.governors[top], ROOT), sentence.relations[top]
