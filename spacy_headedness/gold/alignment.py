"""Pair dependencies with trees of the same sentences: a treebank's own, or a parser's."""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress

import numpy as np

from ..errors import HeadednessError
from ..formats.batches import Batch, OnFault
from ..formats.conll import ConllSentence
from ..formats.offsets import overlaps, spelling
from ..trees.arcs import ROOT, Arcs, arc_depths
from ..trees.arrays import string_array
from ..trees.bare import has_words, make_bare
from ..trees.forest import Forest
from ..trees.labels import is_invisible

_Key = str | tuple[str, ...]
_SentenceArcs = tuple[list[int], list[str]]
"""Each word's governor within its sentence, and its relation."""
_LOOKAHEAD = 2000
_BATCH_WORDS = 5000

ParseWords = Callable[[Sequence[Sequence[str]]], Forest]
"""Gives one tree for each sentence, with a leaf for each word."""


@dataclass
class _Reading:
    """One way to spell a sentence: its pieces, and the words that each stands for."""

    sentence: ConllSentence
    pieces: list[str]
    words: list[range]


class _Waiting:
    """The sentences that were read ahead, found by their pieces or else by their text."""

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
        arcs = []
        for tree, place in enumerate(whole.places):
            pieces = [spelling(word) for word in next(leaves)] if is_paired[tree] else []
            reading = waiting.take(pieces) if pieces else None
            if reading is None:
                is_paired[tree] = False
                on_drop(HeadednessError("no dependencies have this tree's text.", *place))
                continue
            arcs.append(_project(reading, pieces))
        if arcs:
            yield whole.forest.select(is_paired), _join(arcs)
    for sentence in waiting.rest():
        problem = "no tree has this sentence's text."
        on_drop(HeadednessError(problem, sentence.source, sentence.line))


def supply_trees(
    sentences: Iterable[ConllSentence], parse: ParseWords, on_drop: OnFault
) -> Iterator[tuple[Forest, Arcs]]:
    """Yield the parser's trees, with the treebank's arcs between their words."""

    def drop(reading: _Reading, problem: str) -> None:
        on_drop(HeadednessError(problem, reading.sentence.source, reading.sentence.line))

    def batches() -> Iterator[list[_Reading]]:
        batch, words = [], 0
        for reading in (_by_token(sentence, only_fused=True) for sentence in sentences):
            if any(map(is_invisible, reading.pieces)):
                drop(reading, "one of this sentence's words is invisible, and can have no leaf.")
                continue
            batch.append(reading)
            if (words := words + len(reading.pieces)) >= _BATCH_WORDS:
                yield batch
                batch, words = [], 0
        yield from filter(None, [batch])

    for batch in batches():
        forest = parse([reading.pieces for reading in batch])
        # A token that the parser tags as markup or as a trace is no word of its tree.
        is_whole = ~forest.shape.sentences.max(~has_words(forest)[forest.shape.leaves])
        for reading in compress(batch, ~is_whole):
            drop(reading, "the parser took one of this sentence's words for markup.")
        if arcs := [_project(x, x.pieces) for x in compress(batch, is_whole)]:
            yield forest.select(is_whole), _join(arcs)


def _readings(sentence: ConllSentence) -> list[_Reading]:
    """A tree may have a multiword token's words (`à le`) or its surface form (`au`)."""
    by_word = _Reading(
        sentence, sentence.forms, [range(i, i + 1) for i in range(len(sentence.forms))]
    )
    readings = [_by_token(sentence), by_word] if sentence.multiwords else [by_word]
    return [_Reading(sentence, list(map(spelling, x.pieces)), x.words) for x in readings]


def _by_token(sentence: ConllSentence, *, only_fused: bool = False) -> _Reading:
    """Give each multiword token one piece.

    only_fused: Split as a tokenizer would: *do n't* is two pieces, but *du* (*de le*) is one.
    """
    forms, reading, start = sentence.forms, _Reading(sentence, [], []), 0
    while start < len(forms):
        end, form = sentence.multiwords.get(start, (start + 1, forms[start]))
        if only_fused and spelling(form) == spelling("".join(forms[start:end])):
            end, form = start + 1, forms[start]
        reading.pieces.append(form)
        reading.words.append(range(start, min(end, len(forms))))
        start = end
    return reading


def _project(reading: _Reading, leaves: Sequence[str]) -> _SentenceArcs:
    """Give each leaf the arc of its word nearest the root.

    Leaves that share a word all get its arc, so a phrase made of them has no single head.
    """
    sentence = reading.sentence
    if leaves == reading.pieces and len(leaves) == len(sentence.forms):
        return sentence.governors, sentence.relations
    depth = arc_depths(np.array(sentence.governors)).tolist()
    covered = [
        [word for piece in pieces for word in reading.words[piece]]
        for pieces in overlaps(reading.pieces, leaves)
    ]
    leaf_of = {word: leaf for leaf, words in enumerate(covered) for word in words}
    tops = [min(words, key=depth.__getitem__) for words in covered]
    governors = [leaf_of.get(sentence.governors[top], ROOT) for top in tops]
    return governors, [sentence.relations[top] for top in tops]


def _join(sentences: list[_SentenceArcs]) -> Arcs:
    governors: list[int] = []
    relations: list[str] = []
    for own_governors, own_relations in sentences:
        governors += [x if x == ROOT else x + len(relations) for x in own_governors]
        relations += own_relations
    return Arcs(np.array(governors), string_array(relations))
