"""`doc.noun_chunks` for the relations that our finders write.

spaCy finds chunks with one function for each language, which expects certain relations and
silently finds too few with others. This one takes its place on the pipeline's Vocab.
"""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab

from ...errors import HeadednessWarning
from ...schemes.rules import Rules
from ...schemes.scheme import Scheme, load_scheme
from ...trees.arcs import ROOT_RELATION, UNKNOWN_RELATION

_Chunks = Iterator[tuple[int, int, int]]
_Iterator = Callable[[Doc | Span], _Chunks]

_OWN_OBJECTS = {"en": "pobj", "de": "oa"}
"""A relation that marks what spaCy's function expects. In other languages, it expects UD."""
_PERCOLATED_MARK = "#"
_OPENING = {")": "(", "]": "[", "}": "{"}
_NUMBER = "nummod"


def install_noun_chunks(vocab: Vocab, scheme: Scheme | None, relations: tuple[str, ...]) -> None:
    """Make new Docs of this Vocab find chunks by a finder's relations, or warn that they cannot."""
    current = vocab.get_noun_chunks
    by_language = current.by_language if isinstance(current, _NounChunks) else current
    chosen: Any = _choose(vocab.lang, by_language, scheme, relations)  # spaCy types it wrongly.
    vocab.get_noun_chunks = chosen


@lru_cache(maxsize=8)
def _choose(
    lang: str, by_language: _Iterator | None, scheme: Scheme | None, relations: tuple[str, ...]
) -> _Iterator | None:
    ud = load_scheme("ud")
    given = [name for name in relations if scheme is None or name in scheme.rules.relations]
    is_ud = "nsubj" in given and ud.has_relations(given)
    fits_language = _OWN_OBJECTS[lang] in given if lang in _OWN_OBJECTS else is_ud
    if by_language and fits_language:
        return by_language
    if scheme and scheme.rules.chunk:
        return _NounChunks(by_language, scheme.rules)
    if is_ud:
        return _NounChunks(by_language, ud.rules)
    return by_language and _NounChunks(by_language, unreadable=frozenset(map(str.lower, relations)))


@dataclass(frozen=True)
class _NounChunks:
    """Finds chunks by each Doc's own relations, since another parser may have written them."""

    by_language: _Iterator | None
    rules: Rules | None = None
    unreadable: frozenset[str] = frozenset()

    def __call__(self, tokens: Doc | Span) -> _Chunks:
        relations = {token.dep_.lower() for token in tokens} - {ROOT_RELATION, UNKNOWN_RELATION}
        if self.rules and all(name in self.rules.relations for name in relations):
            return _chunks(self.rules, tokens)
        is_percolated = any(_PERCOLATED_MARK in name for name in relations)
        if is_percolated or relations <= self.unreadable or self.by_language is None:
            warnings.warn(
                "doc.noun_chunks cannot read this Doc's relations, and will miss chunks. Use the "
                "finder en_ud or en_clear, or one that has learned Universal Dependencies.",
                HeadednessWarning,
                stacklevel=2,
            )
        return self.by_language(tokens) if self.by_language else iter(())


def _chunks(rules: Rules, tokens: Doc | Span) -> _Chunks:
    found: list[tuple[int, int]] = []
    for token in tokens:
        pos = "NOUN" if _is_amount(token) else token.pos_
        is_head = any(
            pos in tags and token.dep_.lower() in relations for tags, relations in rules.chunk
        )
        if is_head and not (found and token.i < found[-1][1]):
            start, end = _extent(rules, token)
            # "the cat's bowl" is one chunk, and takes the place of "the cat".
            while found and found[-1][0] >= start:
                found.pop()
            found.append((max(start, found[-1][1]) if found else start, end))
    label = tokens.vocab.strings.add("NP")
    return ((start, end, label) for start, end in found)


def _is_amount(token: Token) -> bool:
    """Whether the token is a sign that is read as a noun, as in *40%* and *$5*."""
    return token.pos_ == "SYM" and any(child.dep_ == _NUMBER for child in token.children)


def _extent(rules: Rules, noun: Token) -> tuple[int, int]:
    """Take the modifiers next to the noun, and stop at a preposition, a copula or the like."""
    start = last = noun.i
    for child in reversed(list(noun.lefts)):
        if child.dep_ in rules.chunk_left:
            start = child.left_edge.i
        elif not _is_no_word(child):
            break
    for child in noun.rights:
        if child.dep_ in rules.chunk_right or (child.dep_ == _NUMBER and _is_amount(noun)):
            last = child.i
        elif not _is_no_word(child):
            break
    # A bracket that opened inside the chunk closes inside it, as in "f(x)".
    doc = noun.doc
    while last + 1 < len(doc) and (opening := _OPENING.get(doc[last + 1].text)):
        text = doc[start : last + 1].text
        if text.count(opening) <= text.count(doc[last + 1].text):
            break
        last += 1
    return start, last + 1


def _is_no_word(token: Token) -> bool:
    """spaCy does not count markup such as a backtick as punctuation."""
    return token.is_punct or token.is_space or token.dep_ == "punct"
