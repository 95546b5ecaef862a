"""Pair trees with the dependencies of the same sentences."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from ..errors import HeadednessError
from ..formats.batches import Batch, OnFault
from ..formats.conll import ConllSentence
from ..formats.offsets import overlaps, spelling
from ..trees.arcs import ROOT, Arcs, arc_depths
from ..trees.arrays import string_array
from ..trees.bare import has_words, make_bare
from ..trees.forest import Forest

_Key = str | tuple[str, ...]
_LOOKAHEAD = 2000


@dataclass
class _Reading:
    """One way to spell a sentence: its pieces, and the words that each stands for."""

    sentence: ConllSentence
    pieces: list[str]
    words: list[range]


class _Waiting:
    """Sentences read ahead, by their pieces and by their text."""

    def __init__(self, sentences: Iterable[ConllSentence]):
        self.upcoming = iter(sentences)
        self.by_key: dict[_Key, OrderedDict[int, _Reading]] = {}
        self.unpaired: dict[int, tuple[ConllSentence, Iterable[_Key]]] = {}

    def take(self, pieces: Sequence[str]) -> _Reading | None:
        split, text = tuple(pieces), "".join(pieces)
        # "now here" must not take "nowhere" when its own sentence is about to come.
        while split not in self.by_key:
            has_enough = text in self.by_key and len(self.unpaired) >= _LOOKAHEAD
            if has_enough or not self._read_next():
                break
        found = self.by_key.get(split) or self.by_key.get(text)
        if not found:
            return None
        number, reading = next(iter(found.items()))
        for key in self.unpaired.pop(number)[1]:
            del self.by_key[key][number]
            if not self.by_key[key]:
                del self.by_key[key]
        return reading

    def rest(self) -> Iterator[ConllSentence]:
        return chain((sentence for sentence, _ in self.unpaired.values()), self.upcoming)

    def _read_next(self) -> bool:
        sentence = next(self.upcoming, None)
        if sentence is None:
            return False
        keyed: dict[_Key, _Reading] = {}
        for reading in _readings(sentence):
            keyed[tuple(reading.pieces)] = keyed["".join(reading.pieces)] = reading
        self.unpaired[id(sentence)] = sentence, keyed
        for key, reading in keyed.items():
            self.by_key.setdefault(key, OrderedDict())[id(sentence)] = reading
        return True


def align(
    batches: Iterable[Batch], sentences: Iterable[ConllSentence], on_drop: OnFault
) -> Iterator[tuple[Forest, Arcs]]:
    """Yield trees in their own order, with arcs between their words.

    Only the same text pairs two sentences. Repeats pair by their tokens, and then in order.
    """
    waiting = _Waiting(sentences)
    for whole in map(Batch.without_markup, batches):
        is_paired = has_words(whole.forest)[whole.forest.shape.roots]
        leaves = iter(make_bare(whole.forest).words_by_tree())
        governors: list[int] = []
        relations: list[str] = []
        for tree, place in enumerate(whole.places):
            pieces = [spelling(word) for word in next(leaves)] if is_paired[tree] else []
            reading = waiting.take(pieces) if pieces else None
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
    for sentence in waiting.rest():
        problem = "no tree has this sentence's text."
        on_drop(HeadednessError(problem, sentence.source, sentence.line))


def _readings(sentence: ConllSentence) -> list[_Reading]:
    """A tree may have a multiword token's words (`à le`) or its surface form (`au`)."""
    pieces = [spelling(form) for form in sentence.forms]
    by_word = _Reading(sentence, pieces, [range(i, i + 1) for i in range(len(pieces))])
    if not sentence.multiwords:
        return [by_word]
    by_token, start = _Reading(sentence, [], []), 0
    while start < len(pieces):
        end, form = sentence.multiwords.get(start, (start + 1, sentence.forms[start]))
        by_token.pieces.append(spelling(form))
        by_token.words.append(range(start, min(end, len(pieces))))
        start = end
    return [by_token, by_word]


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
        for pieces in overlaps(reading.pieces, leaves)
    ]
    leaf_of = {word: leaf for leaf, words in enumerate(covered) for word in words}
    for words in covered:
        top = min(words, key=depth.__getitem__)
        yield leaf_of.get(sentence.governors[top], ROOT), sentence.relations[top]
