"""Grow a word to its whole phrase, and part that from its preposition or conjunction."""

from collections.abc import Sequence

from ..trees.table_files import listed
from .words import Words

_MARKERS = ("case", "mark")
_OF_A_NOUN = frozenset(
    [
        "det",
        "amod",
        "compound",
        "nummod",
        "flat",
        "fixed",
        "nmod",
        "appos",
        "acl",
        "case",
        "conj",
        "goeswith",
    ]
)
"""Where a copula's complement heads the clause, only such dependents are its own."""


def largest_node(words: Words, word: int, without: Sequence[int]) -> int:
    """The largest node that the word heads, and that holds none of the other words."""
    node = words.leaf[word]
    while (parent := words.node_parent[node]) >= 0 and words.node_top[parent] == word:
        if _holds(words, parent, without):
            break
        node = parent
    return node


def phrase_of(words: Words, word: int, verb: int, copulas: Sequence[int] = ()) -> range:
    """The word's phrase, as far as it reaches without the verb.

    copulas: The word's own copulas, to get only what follows them, and not their whole clause.
    """
    without = (verb, *copulas)
    node = largest_node(words, word, without)
    start, end = words.node_start[node], words.node_end[node]
    if (parent := words.node_parent[node]) < 0:
        return range(start, end)
    # A flat tree has no node for "the old van" in (NP the old van (SBAR that Bo sold)).
    for step in (-1, 1):
        edge = start - 1 if step < 0 else end
        while words.node_start[parent] <= edge < words.node_end[parent]:
            sibling = words.leaf[edge]
            while words.node_parent[sibling] != parent:
                sibling = words.node_parent[sibling]
            top, first, last = (
                x[sibling] for x in (words.node_top, words.node_start, words.node_end)
            )
            if _holds(words, sibling, without):
                break
            if words.kind[top] not in ("punct", "cc"):
                branch = words.branch(word, top)
                if branch is None or (copulas and not _is_of_noun(words, branch)):
                    break
                start, end = min(start, first), max(end, last)
            edge = first - 1 if step < 0 else last
    return range(start, end)


def split_marker(words: Words, word: int, phrase: range) -> tuple[range | None, range]:
    """Give the marker that opens the word's phrase, if any, and the rest without punctuation.

    Words that narrow the marker belong to it, as in "right after" and "only if".
    """
    end, is_open = phrase.start, True
    whole = trimmed(words, word, phrase)
    for at in range(whole.start, word):
        branch = words.branch(word, at)
        if branch is not None and _is_marker(words, branch):
            end, is_open = at + 1, not words.is_a(at, "infinitive")
        elif words.kind[at] == "punct":
            continue
        elif end > phrase.start or not is_open or branch is None or not _narrows(words, branch):
            break
    if end == phrase.start:
        return None, whole
    marker = trimmed(words, end - 1, range(whole.start, end))
    return marker, trimmed(words, word, range(end, phrase.stop))


def trimmed(words: Words, word: int, phrase: range) -> range:
    """Drop the punctuation at the edges, except for a quotation mark or bracket that is needed."""
    start, end = phrase.start, phrase.stop
    while (
        start < word
        and words.kind[start] in ("punct", "cc")
        and words.relation[start] != "cc:preconj"
    ):
        start += 1
    while end - 1 > word and words.kind[end - 1] == "punct":
        end -= 1
    return phrase if end - start == len(phrase) else balanced(words, range(start, end), phrase)


def balanced(words: Words, inner: range, outer: range) -> range:
    """Widen the inner range, within the outer one, to close the quotes and brackets that it has."""
    start, end = inner.start, inner.stop
    opening, closing = listed("clauses.txt", "opening"), listed("clauses.txt", "closing")
    unclosed = unopened = 0
    for tag in words.tag[start:end]:
        if tag in opening:
            unclosed += 1
        elif tag in closing:
            unopened += not unclosed
            unclosed -= bool(unclosed)
    before = [at for at in range(outer.start, start) if words.tag[at] in opening][::-1]
    after = [at + 1 for at in range(end, outer.stop) if words.tag[at] in closing]
    return range(min(before[:unopened], default=start), max(after[:unclosed], default=end))


def with_fixed(words: Words, word: int) -> range:
    """A marker with the rest of its fixed expression, as in "so that"."""
    return range(word, max(words.children_of(word, "fixed"), default=word) + 1)


def _holds(words: Words, node: int, some: Sequence[int]) -> bool:
    start, end = words.node_start[node], words.node_end[node]
    return any(start <= word < end for word in some)


def _is_marker(words: Words, word: int) -> bool:
    return words.kind[word] in _MARKERS


def _narrows(words: Words, word: int) -> bool:
    is_adverb = words.kind[word] == "advmod" and not words.is_a(word, "question-word")
    return is_adverb or words.relation[word].endswith(":unmarked")


def _is_of_noun(words: Words, word: int) -> bool:
    is_clause = word in words.verbs or words.children_of(word, "cop", "nsubj")
    return words.kind[word] in _OF_A_NOUN and not (words.kind[word] == "conj" and is_clause)
