"""Find the words that deny a verb."""

from .arguments import MODIFIER, FoundArgument
from .words import Words


def negation_words(words: Words, dependents: list[tuple[int, str]]) -> list[int]:
    """Those that belong to the predicate, such as "not", "never" and "no longer"."""
    found = []
    for word, relation in dependents:
        if relation.partition(":")[0] not in ("advmod", "cc"):
            continue
        if words.is_a(word, "negation-end") and word and words.is_a(word - 1, "negation"):
            found += [word - 1, word]
        elif words.is_a(word, "negation") and not _is_undone(words, word):
            found.append(word)
    return sorted(set(found))


def is_denied_by(words: Words, head: int, argument: FoundArgument) -> bool:
    """Whether an argument such as "nobody" or "no van" denies the verb with this head."""
    first = argument.span.start
    is_borrowed = argument.is_antecedent or argument.relation.endswith(":xsubj")
    if is_borrowed or not words.is_a(first, "negative") or _is_undone(words, first):
        return False
    if argument.role == MODIFIER and argument.marker:
        return words.is_a(argument.head, "negative-circumstance")
    return not argument.is_clause and argument.head in (first, words.governor[first])


def _is_undone(words: Words, word: int) -> bool:
    return word + 1 < len(words.tag) and words.is_a(word + 1, "no-negation")
