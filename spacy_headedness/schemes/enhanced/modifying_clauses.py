"""What is understood in a clause without a tense that modifies a noun or a verb.

Treebanks of enhanced UD have no such arcs, so a scheme asks for them with a `control` line.
"""

from collections.abc import Iterator

import numpy as np

from ..editing import EditableArcs
from ..gaps.filling import Gap, Role
from ..gaps.finder import Filler, gap_finder
from .basic_arcs import NO_TOKEN, BasicArcs


def understood_subjects(basic: BasicArcs, arcs: EditableArcs) -> dict[int, int]:
    """The subjects of *sold* in "the van sold today", and of *waving* in "Ann left, waving".

    `NO_TOKEN` stands for the subject of the clause's governor.
    """
    found = {}
    for clause, markers in _tenseless_clauses(basic, arcs):
        above = arcs.above(clause)
        if arcs.role(clause) == "acl":
            if not markers or (arcs.is_passive(clause) and arcs.tag[markers[0]] == "TO"):
                found[clause] = above
        elif markers and arcs.is_listed(markers[0], "object-marker"):
            if objects := arcs.dependents(above, "obj"):
                found[clause] = objects[0]
            elif arcs.is_passive(above):
                found[clause] = NO_TOKEN
        elif _shares_subject(arcs, clause, markers):
            found[clause] = NO_TOKEN
    return found


def infinitive_gaps(basic: BasicArcs, arcs: EditableArcs) -> Iterator[tuple[int, Gap]]:
    """The noun's role in "a book to read", "a pen to write with" and "a place to stay"."""
    for clause, markers in _tenseless_clauses(basic, arcs):
        noun = arcs.above(clause)
        if arcs.role(clause) == "acl" and [arcs.tag[x] for x in markers] == ["TO"]:
            if arcs.is_listed(noun, "content-noun") or not arcs.is_a(noun, "nominal"):
                continue
            gap = gap_finder().best_gap(arcs, Filler(noun, clause))
            if gap.role is not Role.MODIFIER or arcs.is_listed(noun, "circumstance"):
                yield noun, gap


def _shares_subject(arcs: EditableArcs, clause: int, markers: list[int]) -> bool:
    """Anyone may do the flying in "it is like flying", and the lifting in "too heavy to lift"."""
    if arcs.is_listed(clause, "no-subject"):
        return False
    if markers and not (arcs.tag[markers[-1]] == "TO" and arcs.tag[clause] != "VBG"):
        # In "it is done by pressing it", someone else does the pressing.
        is_means = arcs.word(markers[0]) == "by" and arcs.is_passive(arcs.above(clause))
        return arcs.is_listed(markers[0], "subject-marker") and not is_means
    return arcs.is_verb(arcs.above(clause)) or clause < arcs.above(clause)


def _tenseless_clauses(basic: BasicArcs, arcs: EditableArcs) -> Iterator[tuple[int, list[int]]]:
    """Those without a subject that the `control` lines name, each with its conjunctions."""
    if not basic.rules.control.patterns:
        return
    is_open = basic.is_a(basic.rules.control) & ~basic.has("nsubj csubj expl")
    for clause in np.flatnonzero(is_open & (basic.is_verb | basic.has("cop"))).tolist():
        # Taggers often take the participle of "the van sold today" for a past tense.
        is_participle = arcs.tag[clause] == "VBD" and not arcs.dependents(clause, "aux", "mark")
        if is_participle or not arcs.is_finite(clause):
            yield clause, arcs.dependents(clause, "mark")
