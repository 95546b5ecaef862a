"""`doc.noun_chunks` for the relations that our finders write.

spaCy finds chunks with one function for each language, which expects certain relations and
silently finds too few with others. This one takes its place on the pipeline's Vocab.
"""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab

from ..errors import HeadednessWarning
from ..schemes.rules import Rules
from ..schemes.scheme import Scheme

_Chunks = Iterator[tuple[int, int, int]]

_LANGUAGES_WITHOUT_UD = ("en", "de")
"""spaCy's own functions read UD's relations in all other languages."""
_ONLY_IN_UD = frozenset(["obj", "obl", "cop", "flat", "nmod:poss"])
_PERCOLATED_MARK = "#"


def install_noun_chunks(vocab: Vocab, scheme: Scheme | None) -> None:
    """Make the Docs of this Vocab find chunks by the scheme, or warn where they cannot."""
    current = vocab.get_noun_chunks
    by_language = current.by_language if isinstance(current, _NounChunks) else current
    expects_ud = by_language is not None and vocab.lang not in _LANGUAGES_WITHOUT_UD
    rules = scheme.rules if scheme and scheme.rules.chunk and not expects_ud else None
    if rules or by_language:
        vocab.get_noun_chunks = _NounChunks(rules, by_language, expects_ud)


@dataclass(frozen=True)
class _NounChunks:
    """It goes by each Doc's relations, since another parser may have written them."""

    rules: Rules | None
    by_language: Callable[[Doc | Span], _Chunks] | None
    expects_ud: bool

    def __call__(self, tokens: Doc | Span) -> _Chunks:
        relations = {token.dep_.lower() for token in tokens}
        if self.rules and all(name in self.rules.relations for name in relations):
            return _chunks(self.rules, tokens)
        is_percolated = any(_PERCOLATED_MARK in name for name in relations)
        is_misread = not self.expects_ud and not relations.isdisjoint(_ONLY_IN_UD)
        if is_percolated or is_misread or self.by_language is None:
            warnings.warn(
                "doc.noun_chunks cannot read this Doc's relations, and will miss chunks. Use the "
                "finder en_ud or en_clear, or set scheme='ud' for a finder that has learned UD.",
                HeadednessWarning,
                stacklevel=2,
            )
        return self.by_language(tokens) if self.by_language else iter(())


def _chunks(rules: Rules, tokens: Doc | Span) -> _Chunks:
    found: list[tuple[int, int]] = []
    for token in tokens:
        is_head = any(
            token.pos_ in tags and token.dep_.lower() in relations
            for tags, relations in rules.chunk
        )
        if is_head and not (found and token.i < found[-1][1]):
            start, end = _extent(rules, token)
            # "the cat's bowl" is one chunk, and takes the place of "the cat".
            while found and found[-1][0] >= start:
                found.pop()
            found.append((max(start, found[-1][1]) if found else start, end))
    label = tokens.vocab.strings.add("NP")
    return ((start, end, label) for start, end in found)


def _extent(rules: Rules, noun: Token) -> tuple[int, int]:
    """Take the modifiers next to the noun, and stop at a preposition, a copula or the like."""
    start = last = noun.i
    for child in reversed(list(noun.lefts)):
        if child.dep_ in rules.chunk_left:
            start = child.left_edge.i
        elif not (child.is_punct or child.is_space):
            break
    for child in noun.rights:
        if child.dep_ in rules.chunk_right:
            last = child.i
        elif not (child.is_punct or child.is_space):
            break
    return start, last + 1
