"""Trees for a treebank that has only dependencies, from a parser that reads its own tokens."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..errors import HeadednessError
from ..formats.batches import OnFault
from ..formats.conll import ConllSentence
from ..formats.offsets import spelling
from ..trees.arcs import ROOT, Arcs, arc_depths
from ..trees.arrays import string_array
from ..trees.bare import has_words
from ..trees.forest import Forest
from ..trees.labels import is_invisible

_BATCH_WORDS = 5000


ParseWords = Callable[[Sequence[Sequence[str]]], Forest]
"""Gives one tree for each sentence, with a leaf for each word."""


class _Tokenized(NamedTuple):
    sentence: ConllSentence
    tokens: list[str]
    governors: list[int]
    relations: list[str]

    def fault(self, problem: str) -> HeadednessError:
        return HeadednessError(problem, self.sentence.source, self.sentence.line)


def supply_trees(
    sentences: Iterable[ConllSentence], parse: ParseWords, on_drop: OnFault
) -> Iterator[tuple[Forest, Arcs]]:
    """Yield the parser's trees, with the treebank's arcs between their words."""

    def is_visible(item: _Tokenized) -> bool:
        if has_blank := any(map(is_invisible, item.tokens)):
            on_drop(item.fault("one of this sentence's words is invisible, and can have no leaf."))
        return not has_blank

    for batch in _batches(filter(is_visible, map(_tokenize, sentences))):
        forest = parse([item.tokens for item in batch])
        shape = forest.shape
        # A token that the parser tags as markup or as a trace is no word of its tree.
        is_whole = ~shape.sentences.max(~has_words(forest)[shape.leaves])
        governors: list[int] = []
        relations: list[str] = []
        for item, is_kept in zip(batch, is_whole.tolist(), strict=True):
            if is_kept:
                governors += [x if x == ROOT else x + len(relations) for x in item.governors]
                relations += item.relations
            else:
                on_drop(item.fault("the parser took one of this sentence's words for markup."))
        if governors:
            yield forest.select(is_whole), Arcs(np.array(governors), string_array(relations))


def _tokenize(sentence: ConllSentence) -> _Tokenized:
    """Split the text as a tokenizer would: *do n't* is two tokens, but *du* (*de le*) is one.

    Such a token gets the arc of its word nearest the root.
    """
    forms = sentence.forms
    tokens: list[str] = []
    words: list[range] = []
    while (start := words[-1].stop if words else 0) < len(forms):
        end, surface = sentence.multiwords.get(start, (start + 1, forms[start]))
        is_fused = spelling(surface) != spelling("".join(forms[start:end]))
        tokens.append(surface if is_fused else forms[start])
        words.append(range(start, min(end, len(forms)) if is_fused else start + 1))
    depth = arc_depths(np.array(sentence.governors)).tolist()
    token_of = {word: token for token, covered in enumerate(words) for word in covered}
    tops = [min(covered, key=depth.__getitem__) for covered in words]
    governors = [token_of.get(sentence.governors[top], ROOT) for top in tops]
    return _Tokenized(sentence, tokens, governors, [sentence.relations[top] for top in tops])


def _batches(items: Iterable[_Tokenized]) -> Iterator[list[_Tokenized]]:
    batch: list[_Tokenized] = []
    words = 0
    for item in items:
        batch.append(item)
        words += len(item.tokens)
        if words >= _BATCH_WORDS:
            yield batch
            batch, words = [], 0
    if batch:
        yield batch
