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
    **dict.fromkeys(["obl", "advmod", "advcl", "vocative", "dislocated"], MODIFIER),
}
_RANKS = {SUBJECT: 0, OBJECT: 1, INDIRECT_OBJECT: 1, COMPLEMENT: 2, AGENT: 3, MODIFIER: 3}


def find_arguments(words: Words, clause: FoundClause) -> list[FoundArgument]:
    """The subject, the objects, the complements, and then the rest in order."""
    found = []
    if clause.complement:
        marker, span = split_marker(words, clause.head, _own_part(clause, clause.complement))
        found.append(FoundArgument(COMPLEMENT, span, marker, clause.head, "cop"))
    present = {word for word, _ in clause.dependents}
    for word, relation in clause.dependents:
        if relation.partition(":")[0] not in _ROLES or word in clause.predicate:
            continue
        is_later_conjunct = words.kind[word] == "conj" and words.governor[word] in present
        # In "the plan is to buy and sell", the plan does not sell.
        is_outer = relation.endswith(":outer") and words.governor[word] != clause.head
        if not (is_later_conjunct or is_outer or _narrows_marker(words, clause, word)):
            found.append(_argument(words, clause, word, relation))
    markers = {x.marker.start for x in found if x.marker}
    found = _outermost([x for x in found if x.head not in markers or x.marker])
    return sorted(found, key=lambda argument: (_RANKS[argument.role], argument.span.start))


def _argument(words: Words, clause: FoundClause, word: int, relation: str) -> FoundArgument:
    kind = relation.partition(":")[0]
    role = AGENT if relation == "obl:agent" else _ROLES[kind]
    copulas = words.children_of(word, "cop")
    is_predicate = bool(copulas) and kind not in CLAUSAL  # The doctor, in "is a doctor who sings".
    without = [clause.verb, *copulas] if is_predicate else [clause.verb]
    if kind == "xcomp" and word not in words.verbs and not copulas:
        without += words.children_of(clause.head, "obj")  # The tree joins "elect (her mayor)".
    phrase = phrase_of(words, word, without, is_predicate=is_predicate)
    marker, span = split_marker(words, word, _own_part(clause, phrase))
    is_antecedent = words.branch(word, clause.head) is not None
    if is_antecedent or (role == SUBJECT and kind != words.kind[word]):
        marker = None  # It ties the phrase to another verb.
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
    """Where the arcs give the verb a part of a phrase as well as the whole, the whole stays."""
    kept: list[FoundArgument] = []
    for argument in sorted(arguments, key=lambda x: (x.extent.start, -x.extent.stop)):
        if not kept or kept[-1].span.stop <= argument.extent.start:
            kept.append(argument)
    return kept
