"""Turn the dependents of a verb into its arguments."""

from .found import (
    AGENT,
    CLAUSAL,
    COMPLEMENT,
    INDIRECT_OBJECT,
    MODIFIER,
    OBJECT,
    SUBJECT,
    FoundArgument,
    FoundClause,
)
from .phrases import phrase_of, split_marker
from .words import Words

_ROLES = {
    **dict.fromkeys(["nsubj", "csubj"], SUBJECT),
    "obj": OBJECT,
    "iobj": INDIRECT_OBJECT,
    **dict.fromkeys(["ccomp", "xcomp"], COMPLEMENT),
    **dict.fromkeys(["obl", "advmod", "advcl", "nmod", "dislocated"], MODIFIER),
}
_RANKS = {SUBJECT: 0, OBJECT: 1, INDIRECT_OBJECT: 1, COMPLEMENT: 2, AGENT: 3, MODIFIER: 3}


def find_arguments(words: Words, clause: FoundClause) -> list[FoundArgument]:
    """The subject, the objects, the complements, and then the rest in order."""
    present = {word for word, _ in clause.dependents}
    heads = [x for x in clause.dependents if _heads_argument(words, clause, *x, present)]
    found = []
    for place, (word, relation) in enumerate(heads):
        neighbours = heads[max(place - 1, 0) : place] + heads[place + 1 : place + 2]
        apart = [x[0] for x in neighbours if _stay_apart(words, (word, relation), x)]
        found.append(_argument(words, clause, word, relation, apart))
    if clause.complement:
        marker, span = split_marker(words, clause.head, _own_part(clause, clause.complement))
        found.append(FoundArgument(COMPLEMENT, span, marker, clause.head, "cop"))
    markers = {x.marker.start for x in found if x.marker}
    found = _whole_phrases(words, clause, [x for x in found if x.head not in markers or x.marker])
    return sorted(found, key=lambda argument: (_RANKS[argument.role], argument.span.start))


def _heads_argument(
    words: Words, clause: FoundClause, word: int, relation: str, present: set[int]
) -> bool:
    """present: All the dependents of the clause's verb."""
    if relation.partition(":")[0] not in _ROLES or word in clause.predicate:
        return False
    is_later_conjunct = words.kind[word] == "conj" and words.governor[word] in present
    # In "the plan is to buy and sell", the plan does not sell.
    is_outer = relation.endswith(":outer") and words.governor[word] != clause.head
    return not (is_later_conjunct or is_outer or _narrows_marker(words, clause, word))


def _stay_apart(words: Words, argument: tuple[int, str], other: tuple[int, str]) -> bool:
    """Whether to follow the arcs, where the tree has another dependent in an argument's phrase."""
    (word, relation), (other_word, other_relation) = argument, other
    if relation == "xcomp":
        # "Wants Bo to leave" has a clause and no object, and "elected Bo mayor" has an object.
        return not (other_relation in ("obj", "iobj") and words.is_clause(word))
    is_modifier = other_relation.startswith(("obl", "adv")) and other_relation != "obl:unmarked"
    return relation.startswith("obl") or not (is_modifier or words.is_clause(other_word))


def _argument(
    words: Words, clause: FoundClause, word: int, relation: str, neighbours: list[int]
) -> FoundArgument:
    """neighbours: Other words that the phrase must not hold."""
    kind = relation.partition(":")[0]
    role = AGENT if relation == "obl:agent" and clause.passive else _ROLES[kind]
    is_antecedent = words.branch(word, clause.head) is not None
    if is_antecedent and kind in CLAUSAL:
        # In "they left, which is sad", the whole clause holds the verb, so "which" stands for it.
        word = next(iter(words.relative_words(word, clause.head)), word)
    # The subject of "sings" in "Ann is a doctor who sings" is only "a doctor".
    copulas = [] if kind in CLAUSAL else words.children_of(word, "cop")
    without = [clause.verb, *copulas, *neighbours]
    phrase = phrase_of(words, word, without, is_predicate=bool(copulas))
    marker, span = split_marker(words, word, _own_part(clause, phrase))
    if is_antecedent or (role == SUBJECT and kind != words.kind[word]):
        marker = None  # It ties the phrase to another verb.
    elif marker and kind in ("nsubj", "obj", "iobj"):
        span, marker = range(marker.start, span.stop), None  # "About ten" is the whole object.
    if marker is None and kind == "obl":
        marker = _far_marker(words, clause, word, span, is_antecedent)
    return FoundArgument(role, span, marker, word, relation, is_antecedent)


def _own_part(clause: FoundClause, phrase: range) -> range:
    """Leave out a "not" that the tree puts in the phrase, where it belongs to the predicate."""
    return phrase[1:] if phrase.start in clause.predicate and len(phrase) > 1 else phrase


def _narrows_marker(words: Words, clause: FoundClause, word: int) -> bool:
    """Whether the word is like "even" in "even if", which says nothing about the clause's verb."""
    if clause.marker is None or words.kind[clause.marker.start] != "mark":
        return False
    is_conjunction = not words.is_a(clause.marker.start, "infinitive")
    return (
        is_conjunction and word + 1 == clause.marker.start and words.kind[word] in ("advmod", "obl")
    )


def _far_marker(
    words: Words, clause: FoundClause, word: int, span: range, is_antecedent: bool
) -> range | None:
    """The preposition in "the man to whom she talked", or in "who did she talk to"."""
    holders = words.relative_words(word, clause.head) if is_antecedent else [word]
    found = [x for holder in holders for x in words.children_of(holder, "case")]
    if word < clause.head and (is_antecedent or words.is_a(word, "question-word")):
        found += [x for x in words.children_of(clause.head, "obl") if not words.children[x]]
    found = [x for x in found if x >= span.stop and words.is_a(x, "preposition")]
    return words.with_fixed(found[0]) if found else None


def _whole_phrases(
    words: Words, clause: FoundClause, arguments: list[FoundArgument]
) -> list[FoundArgument]:
    """Drop each phrase that lies inside another, and join "copies" with "of the work".

    Parsers often give the verb such a phrase, though few verbs take one after their object.
    """
    kept: list[FoundArgument] = []
    for argument in sorted(arguments, key=lambda x: (x.extent.start, -x.extent.stop)):
        start, end = argument.extent.start, kept[-1].span.stop if kept else -1
        is_of = start == end and kept[-1].role == OBJECT and words.is_a(start, "of")
        if is_of and not words.is_a(clause.verb, "verb-with-of"):
            kept[-1] = kept[-1]._replace(span=range(kept[-1].span.start, argument.span.stop))
        elif start >= end:
            kept.append(argument)
    return kept
