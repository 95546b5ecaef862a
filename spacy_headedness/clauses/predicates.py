"""A clause's verb with the words that go with it, and whether it is passive or denied."""

from .found import MODIFIER, SUBJECT, FoundArgument, FoundClause
from .words import Words


def find_predicate(words: Words, clause: FoundClause) -> list[int]:
    """The verb with its auxiliaries, negation and particle, in order."""
    found, adverbs = {clause.verb}, []
    for word, relation in clause.dependents:
        if relation in ("aux", "aux:pass", "compound:prt"):
            found.add(word)
        elif relation in ("advmod", "cc", "cc:preconj"):
            adverbs.append(word)
    # In "is not always late", the arcs may give "not" to the adverb, but it denies the verb.
    helpers = [x for x in found if words.kind[x] in ("aux", "cop")]
    adverbs += [x + 1 for x in helpers if words.next_is_a(x, "not") and x + 1 in clause.tokens]
    for word in adverbs:
        if words.is_a(word, "negation") and not words.next_is_a(word, "no-negation"):
            found.add(word)
        elif words.is_a(word, "negation-end"):
            is_whole = words.children[word] == [word - 1] or word - 1 in found
            if is_whole and words.is_a(word - 1, "negation"):
                found.update((word - 1, word))
    return sorted(found)


def is_passive(words: Words, clause: FoundClause) -> bool:
    relations = [relation for _, relation in clause.dependents]
    if clause.complement:
        return False
    if any(":pass" in relation or relation == "obl:agent" for relation in relations):
        return True
    is_active = any(relation.startswith(("aux", "obj", "nsubj")) for relation in relations)
    return words.is_a(clause.verb, "participle") and not is_active


def find_denials(words: Words, clause: FoundClause) -> list[range]:
    """All that negates the verb, once its predicate and its arguments are known."""
    found = [range(x, x + 1) for x in clause.predicate if words.is_a(x, "negation")]
    found += [x.extent for x in clause.arguments if _denies(words, clause, x)]
    if clause.marker and words.is_a(clause.marker.start, "negative-marker"):
        found.append(clause.marker)
    return found


def _denies(words: Words, clause: FoundClause, argument: FoundArgument) -> bool:
    """Whether the argument is one such as "nobody" or "no van"."""
    first, head = argument.span.start, argument.head
    if not words.is_a(first, "negative") or words.next_is_a(first, "no-negation"):
        return False
    # In "nobody who came" and "nobody refused to pay", only the other verb is denied.
    if argument.is_antecedent or argument.relation.endswith(":xsubj"):
        return False
    if argument.is_clause or head not in (first, words.governor[first]):
        return False
    if argument.role != MODIFIER:
        return not any(words.is_a(x, "no-negation") for x in _conjunctions(words, head))
    subject = next((x.head for x in clause.arguments if x.role == SUBJECT), -1)
    is_inverted = head < clause.predicate[0] < subject  # "At no time did he ask."
    is_alone = head == first and argument.marker is None
    return is_inverted or is_alone or words.is_a(head, "negative-modifier")


def _conjunctions(words: Words, head: int) -> list[int]:
    """Those in the phrase that the word heads, such as the "but" of "not Ann but Bo"."""
    return [x for item in words.children_of(head, "conj") for x in words.children_of(item, "cc")]
