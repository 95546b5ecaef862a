"""The rule that gives any span one anchor token."""

from collections.abc import Iterator

from spacy.tokens import Span

from ..trees.labels import is_invisible, is_punctuation
from .sentence import sentences_in


def anchor_claims(span: Span) -> Iterator[tuple[bool, int, int, int]]:
    """Each visible token's claim to be the anchor, ending in its index. The greatest wins.

    Words beat punctuation. Then the token nearest the root of its sentence's
    dependencies wins, then the one that governs more, and then the later one.
    """
    for sentence in sentences_in(span):
        for leaf in sentence.leaves_in(span):
            token = sentence.tokens[leaf]
            text = span.doc[token].text
            if not is_invisible(text):
                yield not is_punctuation(text), *sentence.index.prominence[leaf], token
