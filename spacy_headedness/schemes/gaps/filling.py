"""A gap, and the arcs that a word gets when it is put there."""

from enum import Enum
from typing import NamedTuple

from ...trees.arcs import ROOT
from ..editing import EditableArcs
from .verbs import english_verbs, frame_of


class Role(Enum):
    SUBJECT = "subject"
    OBJECT = "object"
    """The direct object, as a trace states it."""
    INDIRECT_OBJECT = "indirect-object"
    PREDICATE = "predicate"
    NOUN_PHRASE = "noun-phrase"
    """One of the three above. The verb and its other objects show which."""
    PREPOSITION = "preposition"
    CLAUSE = "clause"
    MODIFIER = "modifier"


class Gap(NamedTuple):
    role: Role
    host: int
    """The word that lacks something: a predicate, or a preposition without its noun."""


_RELATIONS = {
    Role.OBJECT: "obj",
    Role.INDIRECT_OBJECT: "iobj",
    Role.PREDICATE: "xcomp",
    Role.CLAUSE: "ccomp",
}
_MODIFIERS = ("advmod", "obl", "advcl", "mark")


def arc_of(arcs: EditableArcs, filler: int, gap: Gap) -> tuple[int, str]:
    """The governor and the relation that a word gets in a gap."""
    host = gap.host
    match gap.role:
        case Role.SUBJECT:
            return host, "nsubj:pass" if arcs.is_passive(host) else "nsubj"
        case Role.NOUN_PHRASE:
            return host, _relation_to_verb(arcs, filler, host)
        case Role.PREPOSITION:
            host = _above_preposition(arcs, host)
            return host, "nmod" if arcs.is_a(host, "nominal") else "obl"
        case Role.CLAUSE if not arcs.is_verb(host):
            return host, "acl" if arcs.is_a(host, "nominal") else "advcl"
        case Role.MODIFIER:
            is_noun = arcs.is_a(host, "nominal") and not arcs.dependents(host, "cop")
            relation = "nmod" if is_noun else "obl"
            if arcs.dependents(filler, "case") and not arcs.is_below(host, filler):
                return host, relation
            return host, "advmod" if arcs.is_a(filler, "adverbial") else f"{relation}:unmarked"
    return host, _RELATIONS[gap.role]


def make_room(arcs: EditableArcs, filler: int, governor: int, relation: str) -> None:
    """Where another word was taken for the filler's subject or object, give it its true role."""
    if relation == "obj":
        for other in set(arcs.dependents(governor, "obj")) - {filler}:
            is_predicate = english_verbs().takes_predicate(arcs.lemma(governor), 1)
            is_predicate |= arcs.label_of(other) == "S"
            arcs.move(other, governor, "xcomp" if is_predicate else "iobj")
    elif relation.startswith("nsubj"):
        for other in arcs.dependents(governor, "nsubj"):
            if other != filler and arcs.is_a(other, "date"):
                arcs.move(other, governor, "obl:unmarked")


def fill(arcs: EditableArcs, filler: int, gap: Gap) -> None:
    """Move a word to its gap in the basic arcs."""
    if gap.role is Role.PREPOSITION and _fill_predicate(arcs, filler, gap.host):
        return
    governor, relation = arc_of(arcs, filler, gap)
    if arcs.is_below(governor, filler):
        return
    # The converter tells these kinds of modifier apart, and a gap does not.
    if gap.role is Role.MODIFIER and arcs.role(filler) in _MODIFIERS and relation[:4] != "nmod":
        relation = arcs.relation[filler]
    make_room(arcs, filler, governor, relation)
    arcs.move(filler, governor, relation)
    if gap.role is Role.PREPOSITION:
        for word in arcs.dependents(gap.host, "case", "advmod", "obl", "nmod", "advcl"):
            arcs.move(word, filler if arcs.role(word) == "case" else governor)
        arcs.move(gap.host, filler, "case")


def _fill_predicate(arcs: EditableArcs, filler: int, preposition: int) -> bool:
    """In "which city is it in", the filler is the predicate, as *Rome* is in "it is in Rome"."""
    head = arcs.above(filler)
    if head == preposition and arcs.dependents(head, "cop"):
        arcs.promote(filler, head, "case", kept=arcs.dependents(head, "fixed"))
        return True
    if not any(x > filler for x in arcs.dependents(filler, "cop")):
        # The converter may have read the question as if its subject were the predicate.
        copulas = [] if head == ROOT else arcs.dependents(head, "cop")
        is_inverted = copulas and arcs.role(filler) == "nsubj" and filler < copulas[0] < head
        if not is_inverted or _above_preposition(arcs, preposition) != head:
            return False
        own = [x for x in arcs.dependents(head) if copulas[0] < x < preposition]
        arcs.promote(filler, head, "nsubj", kept=own)
    arcs.move(preposition, filler, "case")
    return True


def _relation_to_verb(arcs: EditableArcs, filler: int, verb: int) -> str:
    frame = frame_of(arcs, verb, filler)
    others = [x for x in arcs.dependents(verb, "obj") if x != filler]
    if frame.complement == "none" and english_verbs().takes_predicate(
        arcs.lemma(verb), frame.objects
    ):
        # The filler is the predicate in "what we call it", and the object in "what we call luck".
        is_question = arcs.bare.node_labels[_phrase_around(arcs, filler)] == "SBARQ"
        return "xcomp" if not others or is_question or arcs.tag[others[0]] == "PRP" else "obj"
    # The person receives in "the girl he gave the ring", but not in "the girl he showed us".
    is_person = arcs.word(filler) in ("who", "whom") or arcs.is_a(filler, "person")
    return "iobj" if others and is_person and arcs.tag[others[0]] != "PRP" else "obj"


def _above_preposition(arcs: EditableArcs, preposition: int) -> int:
    """The word that a stranded preposition's phrase belongs to."""
    above = arcs.above(preposition)
    if above == ROOT or arcs.dependents(preposition, "cop"):
        return preposition
    if arcs.role(preposition) not in ("case", "mark"):
        return above
    return arcs.host_of(_phrase_around(arcs, preposition))


def _phrase_around(arcs: EditableArcs, word: int) -> int:
    """The lowest phrase of the tree that holds a word and is headed by another, or else the top."""
    node = int(arcs.bare.projections[word])
    return node if arcs.bare.shape.depth[node] == 0 else int(arcs.bare.shape.parent[node])
