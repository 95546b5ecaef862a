"""Grow a word to its whole phrase, and part that from its preposition or conjunction."""

from collections.abc import Iterable, Iterator, Sequence

from .words import Words, facts

_OF_A_NOUN = ("det", "amod", "compound", "nummod", "flat", "nmod", "appos", "acl", "case", "conj")
"""Where a copula's complement heads the clause, only such dependents are its own."""


def largest_node(words: Words, word: int, without: Sequence[int]) -> int:
    """The largest node that the word heads, and that holds none of the other words."""
    node = words.leaf[word]
    while (parent := words.node_parent[node]) >= 0 and words.node_top[parent] == word:
        if _holds(words, parent, without):
            break
        node = parent
    return node


def phrase_of(words: Words, word: int, without: Sequence[int], *, is_predicate: bool) -> range:
    """The word's phrase, as far as it reaches without the other words.

    is_predicate: Whether the word follows a copula, and the rest of that clause must stay out.
    """
    node = largest_node(words, word, without)
    start, end = words.node_start[node], words.node_end[node]
    # A flat tree has no node for "the old van" in (NP the old van (SBAR that Bo sold)).
    for step in (-1, 1):
        for sibling in _siblings(words, node, step):
            top = words.node_top[sibling]
            if _holds(words, sibling, without):
                break
            if words.kind[top] not in ("punct", "cc"):
                branch = words.branch(word, top)
                if branch is None or (is_predicate and not _is_of_noun(words, branch)):
                    break
                start, end = (
                    min(start, words.node_start[sibling]),
                    max(end, words.node_end[sibling]),
                )
    return range(start, end)


def split_marker(words: Words, word: int, phrase: range) -> tuple[range | None, range]:
    """Give the marker that opens the word's phrase, if any, and the rest without punctuation.

    Words that narrow the marker belong to it, as in "right after" and "only if".
    """
    # The tree may set a closing mark outside the phrase that has its partner.
    while words.next_is_a(phrase[-1], "closing") and words.is_mark[phrase.stop]:
        phrase = range(phrase.start, phrase.stop + 1)
    whole, last = _trimmed(words, word, phrase), None
    for at in range(whole.start, word):
        if words.kind[at] == "punct":
            continue
        if (branch := words.branch(word, at)) is None:
            break
        if words.kind[branch] in ("case", "mark") or _is_when(words, word, at):
            last = at
        elif last is not None or not _may_narrow(words, branch):
            break
    if last is None:
        return None, whole
    marker = _trimmed(words, last, range(whole.start, last + 1))
    return marker, _trimmed(words, word, range(last + 1, phrase.stop))


def balanced(words: Words, inner: range, outer: range) -> range:
    """Widen the inner range, within the outer one, to close the quotes and brackets that it has."""
    unclosed, unopened = without_partner(words, inner)
    if not (unclosed or unopened):
        return inner
    before = [x for x in reversed(range(outer.start, inner.start)) if words.is_a(x, "opening")]
    after = [x + 1 for x in range(inner.stop, outer.stop) if words.is_a(x, "closing")]
    start = min([inner.start, *before[: len(unopened)]])
    return range(start, max([inner.stop, *after[: len(unclosed)]]))


def without_partner(words: Words, some: Iterable[int]) -> tuple[list[int], list[int]]:
    """The quotation marks and brackets that are never closed, and those that were never opened."""
    closing = facts("closing")
    unclosed, unopened = [], []
    for word in some:
        if words.opens(word):
            unclosed.append(word)
        elif words.tag[word] in closing:
            if unclosed:
                unclosed.pop()
            else:
                unopened.append(word)
    return unclosed, unopened


def _trimmed(words: Words, word: int, phrase: range) -> range:
    """Drop the punctuation at the edges, except for a quotation mark or bracket that is needed."""
    start, end = phrase.start, phrase.stop
    while start < word and (words.is_mark[start] or words.relation[start] == "cc"):
        start += 1
    while end - 1 > word and words.is_mark[end - 1]:
        end -= 1
    return phrase if end - start == len(phrase) else balanced(words, range(start, end), phrase)


def _siblings(words: Words, node: int, step: int) -> Iterator[int]:
    """The node's siblings on one side, from the nearest on."""
    parent = words.node_parent[node]
    while parent >= 0:
        edge = words.node_start[node] - 1 if step < 0 else words.node_end[node]
        if not words.node_start[parent] <= edge < words.node_end[parent]:
            return
        node = words.leaf[edge]
        while words.node_parent[node] != parent:
            node = words.node_parent[node]
        yield node


def _holds(words: Words, node: int, some: Sequence[int]) -> bool:
    start, end = words.node_start[node], words.node_end[node]
    return any(start <= word < end for word in some)


def _is_when(words: Words, head: int, word: int) -> bool:
    """Whether the word is an adverb that serves as the conjunction of a modifying clause."""
    is_adverb = words.governor[word] == head and words.is_a(word, "conjunction")
    return is_adverb and words.relation[head] == "advcl"


def _may_narrow(words: Words, word: int) -> bool:
    is_adverb = words.kind[word] == "advmod" and not words.is_a(word, "question-word")
    return is_adverb or words.relation[word].endswith(":unmarked")


def _is_of_noun(words: Words, word: int) -> bool:
    is_clause = words.is_clause(word) or words.children_of(word, "nsubj")
    return words.kind[word] in _OF_A_NOUN and not (words.kind[word] == "conj" and is_clause)
