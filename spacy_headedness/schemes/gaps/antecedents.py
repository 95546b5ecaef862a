"""Find the noun that a relative clause is about, where the converter's choice cannot be right."""

from collections.abc import Iterator

import numpy as np

from ...trees.arcs import ROOT
from ...trees.table_files import listed
from ..editing import CUES, EditableArcs

_RELATIVE = "acl:relcl"
_NOT_ON_A_NOUN = ("advcl", "advcl:relcl", "dep", "ccomp")


def attach_relative_clauses(arcs: EditableArcs) -> None:
    """Hang each relative clause on a noun, and on one that suits its pronoun and its verb."""
    shape, labels = arcs.bare.shape, arcs.bare.node_labels
    clauses = np.flatnonzero(arcs.has_label("SBAR") & ~shape.is_leaf & (shape.depth > 0))
    heads, phrases = arcs.bare.head_token[clauses], shape.parent[clauses]
    relations, openings = arcs.relation[heads], arcs.tag[shape.token_start[clauses]]
    is_inside = (labels[phrases] == "NP") & (labels[phrases + 1] == "NP")
    has_pronoun = (openings == "WDT") | (openings == "WP")
    is_bare = labels[clauses + 1] == "S"
    is_loose = np.isin(relations, _NOT_ON_A_NOUN)
    is_loose &= is_inside | ((has_pronoun | is_bare) & (relations != "ccomp"))
    for clause, inside in zip(clauses[is_loose].tolist(), is_inside[is_loose], strict=True):
        _attach_loose_clause(arcs, clause, inside)
    is_relative = has_pronoun & (arcs.relation[heads] == _RELATIVE)
    pairs = shape.token_start[clauses[is_relative]].tolist(), heads[is_relative].tolist()
    for pronoun, head in zip(*pairs, strict=True):
        noun = arcs.above(head)
        # An apposition names the same thing as the noun above it, so a move would gain nothing.
        may_move = ROOT < noun < pronoun < head and arcs.role(noun) != "appos"
        if may_move and _fits(arcs, noun, pronoun) is False:
            better = (x for x in _nouns_before(arcs, pronoun) if _fits(arcs, x, pronoun))
            arcs.move(head, next(better, noun))


def _attach_loose_clause(arcs: EditableArcs, clause: int, is_inside: bool) -> None:
    """Make a clause relative that was taken for an adverbial one, as in "the shed where we met".

    is_inside: Whether the tree puts the clause into a noun phrase, after that phrase's noun.
    """
    shape, head = arcs.bare.shape, arcs.head_of(clause)
    first, above = int(shape.token_start[clause]), arcs.above(head)
    noun = arcs.head_of(shape.parent[clause] + 1) if is_inside else ROOT
    if arcs.bare.node_labels[clause + 1] == "S":
        before = arcs.word_before(first)
        is_relative = bool(arcs.dependents(head, "nsubj")) and arcs.is_a(before, "noun")
        is_relative &= "," not in arcs.tag[before:first]
    elif arcs.is_a(first, "relative-adverb"):
        # Parsers often put a clause of time too low, so that one needs a further sign.
        is_relative = arcs.word(first) != "when" or above == noun
        is_relative |= is_inside and arcs.is_listed(noun, "circumstance")
    else:
        # Only *which* can stand for a whole clause, as in "it rained, which helped".
        is_relative = arcs.is_a(first, "relative-pronoun") and arcs.is_a(first, "wh-word")
        is_relative &= arcs.word(first) != "which" or (is_inside and above != noun)
    # In "it was Ann who called", UD has an adverbial clause.
    is_cleft = arcs.relation[head] == "advcl:relcl" and arcs.dependents(above, "expl")
    if is_relative and arcs.is_finite(head) and not is_cleft and above < first:
        noun = noun if is_inside else next(_nouns_before(arcs, first), ROOT)
        if noun != ROOT and not arcs.is_a(noun, "wh-word"):
            arcs.move(head, noun, _RELATIVE)


def _nouns_before(arcs: EditableArcs, first: int) -> Iterator[int]:
    """The nouns whose phrases end where a clause begins, from the smallest phrase outwards."""
    word = arcs.word_before(first)
    while ROOT < word < first and not arcs.is_verb(word):
        if arcs.is_a(word, "noun") and arcs.role(word) not in ("flat", "compound"):
            yield word
        word = arcs.above(word)


def _fits(arcs: EditableArcs, noun: int, pronoun: int) -> bool | None:
    """Whether a noun suits a relative pronoun and the verb after it. None if nothing shows."""
    if arcs.is_verb(noun):
        return False if arcs.word(pronoun) != "which" else None
    signs = {_fits_in_kind(arcs, noun, pronoun), _fits_in_number(arcs, noun, pronoun)} - {None}
    return all(signs) if signs else None


def _fits_in_kind(arcs: EditableArcs, noun: int, pronoun: int) -> bool | None:
    """*Who* stands for a person, and *which* does not. None if the noun may be either."""
    if arcs.word(pronoun) not in ("who", "whom", "which"):
        return None
    wants_person = arcs.word(pronoun) != "which"
    word = arcs.word(noun)
    if {word, word.removesuffix("s")} & listed(CUES, "person"):
        return wants_person
    if arcs.tag[noun] in listed("tags.txt", "name"):
        # A title or a second name is the sign of a person.
        is_person = any(arcs.relation[x] in ("flat", "nmod:desc") for x in arcs.dependents(noun))
        return True if is_person == wants_person else None
    is_common = arcs.is_a(noun, "singular-noun") or arcs.is_a(noun, "plural-noun")
    may_be_person = word.removesuffix("s").endswith(tuple(listed(CUES, "person-ending")))
    return not wants_person if is_common and not may_be_person else None


def _fits_in_number(arcs: EditableArcs, noun: int, pronoun: int) -> bool | None:
    """In "the walls of the house which are red", the verb shows which noun is meant."""
    verb = next((x for x in arcs.rest_of_sentence(pronoun) if not arcs.is_mark(x)), pronoun)
    wants_plural = arcs.is_a(verb, "plural-verb")
    if arcs.role(pronoun) != "nsubj" or not (wants_plural or arcs.is_a(verb, "singular-verb")):
        return None
    if arcs.is_a(noun, "plural-noun"):
        return wants_plural
    if wants_plural and any(x < pronoun for x in arcs.dependents(noun, "conj")):
        return True
    return not wants_plural if arcs.is_a(noun, "singular-noun") else None
