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
    **dict.fromkeys(["obl", "advmod", "advcl", "nmod", "vocative", "dislocated"], MODIFIER),
}
_RANKS = {SUBJECT: 0, OBJECT: 1, INDIRECT_OBJECT: 1, COMPLEMENT: 2, AGENT: 3, MODIFIER: 3}


def find_arguments(words: Words, clause: FoundClause) -> list[FoundArgument]:
    """The subject, the objects, the complements, and then the rest in order."""
    present = {word for word, _ in clause.dependents}
    heads = [x for x in clause.dependents if _heads_argument(words, clause, *x, present)]
    found = []
    for place, (word, relation) in enumerate(heads):
        # Where the tree joins two dependents of the verb, the arcs are more often right.
        neighbours = heads[max(place - 1, 0) : place] + heads[place + 1 : place + 2]
        if relation == "xcomp" and (word in words.verbs or words.children_of(word, "cop")):
            # But "wants Bo to leave" is not about wanting Bo, as "asks Bo to leave" is of asking.
            neighbours = [x for x in neighbours if x[1] not in ("obj", "iobj")]
        found.append(_argument(words, clause, word, relation, [x for x, _ in neighbours]))
    if clause.complement:
        marker, span = split_marker(words, clause.head, _own_part(clause, clause.complement))
        found.append(FoundArgument(COMPLEMENT, span, marker, clause.head, "cop"))
    markers = {x.marker.start for x in found if x.marker}
    found = _outermost([x for x in found if x.head not in markers or x.marker])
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
        marker, span = None, range(marker.start, span.stop)  # "About ten" is the whole object.
    if marker is None and kind == "obl":
        marker = _far_marker(words, clause, word, is_antecedent)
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


def _far_marker(words: Words, clause: FoundClause, word: int, is_antecedent: bool) -> range | None:
    """The preposition in "the man to whom she talked", or in "who did she talk to"."""
    holders = words.relative_words(word, clause.head) if is_antecedent else [word]
    found = [x for holder in holders for x in words.children_of(holder, "case")]
    if word < clause.head and (is_antecedent or words.is_a(word, "question-word")):
        found += [x for x in words.children_of(clause.head, "obl") if not words.children[x]]
    return next((words.with_fixed(x) for x in found if words.is_a(x, "preposition")), None)


def _outermost(arguments: list[FoundArgument]) -> list[FoundArgument]:
    """Of a phrase and a part of it, only the whole stays."""
    kept: list[FoundArgument] = []
    for argument in sorted(arguments, key=lambda x: (x.extent.start, -x.extent.stop)):
        if not kept or kept[-1].span.stop <= argument.extent.start:
            kept.append(argument)
    return kept
