"""A clause as a sentence of its own, and as triples. No word is added or inflected."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from .found import (
    AGENT,
    COMPLEMENT,
    INDIRECT_OBJECT,
    MODIFIER,
    OBJECT,
    SUBJECT,
    FoundArgument,
    FoundClause,
)
from .phrases import balanced, without_partner
from .words import Words


class FoundTriple(NamedTuple):
    subject: range | None
    predicate: str
    object: range


def clause_text(words: Words, clause: FoundClause) -> str:
    """The predicate and the arguments, with those that stand elsewhere put in their place."""
    runs: list[range] = []
    for _, piece in sorted(_placed_pieces(words, clause), key=lambda placed: placed[0]):
        follows = runs and runs[-1].stop <= piece.start
        if follows and all(words.is_mark[runs[-1].stop : piece.start]):
            runs[-1] = range(runs[-1].start, piece.stop)
        else:
            runs.append(piece)
    found = [x for run in runs for x in balanced(words, run, _with_punctuation(words, run))]
    lone = set(chain(*without_partner(words, found)))
    return words.text(x for x in found if x not in lone or not words.is_mark[x])


def clause_triples(words: Words, clause: FoundClause) -> list[FoundTriple]:
    """One for each object, complement and prepositional object, from the one who acts."""
    first = {argument.role: argument for argument in reversed(clause.arguments)}
    actor, direct, verb = first.get(SUBJECT), first.get(OBJECT), clause.predicate
    others = [x for x in clause.arguments if _is_further_object(words, x)]
    triples = []

    def add(
        doer: FoundArgument | None,
        verb: list[int],
        target: FoundArgument,
        core: FoundArgument | None = None,
    ) -> None:
        # A triple that lacked a negative phrase, such as "in no event", would say the opposite.
        shown = [x.extent for x in (doer, target, core) if x]
        denials = [x for x in clause.denials if x not in shown]
        predicate = sorted({*verb, *chain(*denials)})
        if core and core is not target:
            predicate += core.extent
        if target.marker and target.role != SUBJECT:
            predicate += target.marker
        triples.append(FoundTriple(doer and doer.span, words.text(predicate), target.span))

    if clause.passive:
        active = [x for x in verb if x == clause.verb or x not in words.verbs or x == clause.modal]
        # In "she was laughed at", the subject is the object of the preposition.
        active += [x.head for x in clause.arguments if _is_stranded(words, x)]
        if AGENT in first:
            others = [actor, *others] if actor and direct else others
            actor, direct, verb = first[AGENT], direct or actor, active
        elif actor and not direct:
            add(None, active, actor)
    if direct:
        add(actor, verb, direct)
    # "Put the book on" holds of the shelf, where "put on" alone would not.
    core = direct or next((x for x in others if x.role != MODIFIER and not x.is_clause), None)
    for other in others:
        is_opening = other.role == MODIFIER and other.head < clause.verb
        if not (is_opening and other.extent in clause.denials):
            add(actor, verb, other, core)
    return triples


def _is_stranded(words: Words, argument: FoundArgument) -> bool:
    return len(argument.extent) == 1 and words.is_a(argument.head, "preposition")


def _is_further_object(words: Words, argument: FoundArgument) -> bool:
    """Whether it is an indirect object, a complement, or the object of a preposition."""
    if argument.role != MODIFIER or argument.marker is None:
        return argument.role in (INDIRECT_OBJECT, COMPLEMENT)
    is_gerund = argument.span.start == argument.head and words.is_a(argument.head, "gerund")
    return is_gerund or not argument.is_clause


def _placed_pieces(words: Words, clause: FoundClause) -> Iterator[tuple[float, range]]:
    """The runs of words that the text is made of, each with a number to sort it by."""
    own = set(clause.predicate)
    tie = clause.marker
    if tie and (tie in clause.denials or words.is_a(tie.start, "infinitive")):
        own.update(tie)
    for word, relation in clause.dependents:
        if relation == "expl" or (relation == "mark" and words.is_a(word, "infinitive")):
            own.add(word)
    yield from ((word, range(word, word + 1)) for word in own)
    after_verb = max(
        [clause.verb, *(x.span.start for x in clause.arguments if x.role == INDIRECT_OBJECT)]
    )
    for argument in clause.arguments:
        extent, marker = argument.extent, argument.marker
        is_borrowed = words.governor[argument.head] != clause.head and argument.head != clause.head
        place: float = extent.start
        if extent == clause.marker and argument.role == MODIFIER:
            continue
        if marker and marker.start not in extent:
            is_stranded = marker.start > clause.verb
            marker_place = marker.start if is_stranded else len(words.tag)
            if marker.start not in clause.complement:
                yield marker_place, marker
            if is_borrowed:
                place = marker_place + 0.5
        elif argument.role == MODIFIER:
            if argument.is_antecedent:
                continue  # "The day we left" has no word that would tie the day to the rest.
        elif is_borrowed and argument.role == SUBJECT:
            place = min(place, min(own) - 0.5)
        elif is_borrowed and place < clause.verb:
            place = after_verb + 0.5
        yield place, extent


def _with_punctuation(words: Words, run: range) -> range:
    def is_mark(word: int) -> bool:
        is_near = 0 <= word < len(words.tag) and words.sentence[word] == words.sentence[run.start]
        return is_near and words.is_mark[word]

    start, end = run.start, run.stop
    while is_mark(start - 1):
        start -= 1
    while is_mark(end):
        end += 1
    return range(start, end)
