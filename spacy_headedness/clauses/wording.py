"""A clause as a sentence of its own, and as triples. No word is added or inflected."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from .arguments import AGENT, COMPLEMENT, INDIRECT_OBJECT, MODIFIER, OBJECT, SUBJECT, FoundArgument
from .finding import FoundClause
from .phrases import balanced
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
        if follows and all(words.kind[x] == "punct" for x in range(runs[-1].stop, piece.start)):
            runs[-1] = range(runs[-1].start, piece.stop)
        else:
            runs.append(piece)
    return words.text(chain(*(balanced(words, run, _with_punctuation(words, run)) for run in runs)))


def clause_triples(words: Words, clause: FoundClause) -> list[FoundTriple]:
    """One for each object, complement and prepositional object, from the one who acts."""
    first = {argument.role: argument for argument in reversed(clause.arguments)}
    subject, direct = first.get(SUBJECT), first.get(OBJECT)
    actor, verb = subject, sorted({*clause.predicate, *clause.negation})
    others = [x for x in clause.arguments if x.role in (INDIRECT_OBJECT, COMPLEMENT)]
    others += [x for x in clause.arguments if x.role == MODIFIER and _is_prepositional(words, x)]
    triples = []

    def add(doer: FoundArgument | None, predicate: list[int], target: FoundArgument) -> None:
        predicate = [*predicate, *(target.marker or ())] if target in others else predicate
        triples.append(FoundTriple(doer and doer.span, words.text(predicate), target.span))

    if clause.passive:
        active = [x for x in verb if words.kind[x] != "aux" or x == clause.modal]
        if AGENT in first:
            actor, verb = first[AGENT], active
            others = [subject, *others] if subject and direct else others
            direct = direct or subject
        elif subject and not direct:
            add(None, active, subject)
    if direct:
        add(actor, verb, direct)
    # "Put the book on" holds of the shelf, where "put on" alone would not.
    core = direct or next((x for x in others if x.role != MODIFIER and not x.is_clause), None)
    for other in others:
        add(actor, [*verb, *core.extent] if core and core is not other else verb, other)
    return triples


def _is_prepositional(words: Words, argument: FoundArgument) -> bool:
    return argument.marker is not None and words.kind[argument.marker[-1]] != "mark"


def _placed_pieces(words: Words, clause: FoundClause) -> Iterator[tuple[float, range]]:
    """The runs of words that the text is made of, each with a number to sort it by."""
    own = sorted({*clause.predicate, *clause.negation, *clause.fillers})
    yield from ((word, range(word, word + 1)) for word in own)
    after_verb = max(
        [clause.verb, *(x.span.start for x in clause.arguments if x.role == INDIRECT_OBJECT)]
    )
    for argument in clause.arguments:
        extent, marker = argument.extent, argument.marker
        is_borrowed = words.governor[argument.head] != clause.head and argument.head != clause.head
        place: float = extent.start
        if extent == clause.marker:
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
            place = min(place, own[0] - 0.5)
        elif is_borrowed and place < clause.verb:
            place = after_verb + 0.5
        yield place, extent


def _with_punctuation(words: Words, run: range) -> range:
    def is_mark(word: int) -> bool:
        is_near = 0 <= word < len(words.tag) and words.sentence[word] == words.sentence[run.start]
        return is_near and words.kind[word] == "punct"

    start, end = run.start, run.stop
    while is_mark(start - 1):
        start -= 1
    while is_mark(end):
        end += 1
    return range(start, end)
