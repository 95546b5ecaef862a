"""Turn the dependents of a verb into its arguments."""

from typing import NamedTuple

from .phrases import phrase_of, split_marker, with_fixed
from .words import Words

SUBJECT, OBJECT, INDIRECT_OBJECT = "subject", "object", "indirect_object"
COMPLEMENT, AGENT, MODIFIER = "complement", "agent", "modifier"

_ROLES = {
    "nsubj": SUBJECT,
    "csubj": SUBJECT,
    "obj": OBJECT,
    "iobj": INDIRECT_OBJECT,
    "ccomp": COMPLEMENT,
    "xcomp": COMPLEMENT,
    **dict.fromkeys(["obl", "advmod", "advcl", "vocative", "dislocated"], MODIFIER),
}
_RANKS = {SUBJECT: 0, OBJECT: 1, INDIRECT_OBJECT: 1, COMPLEMENT: 2, AGENT: 3, MODIFIER: 3}
_CLAUSAL = ("csubj", "ccomp", "xcomp", "advcl")


class FoundArgument(NamedTuple):
    role: str
    span: range
    marker: range | None
    head: int
    relation: str
    """In enhanced UD."""
    is_antecedent: bool = False
    """Whether the clause modifies this phrase, as a relative clause does its noun."""

    @property
    def is_clause(self) -> bool:
        return self.relation.startswith(_CLAUSAL)

    @property
    def extent(self) -> range:
        """The span with its marker, unless that stands elsewhere."""
        opens = self.marker and self.marker.stop <= self.span.start
        return range(self.marker.start, self.span.stop) if self.marker and opens else self.span


def find_arguments(
    words: Words, verb: int, head: int, complement: range, dependents: list[tuple[int, str]]
) -> list[FoundArgument]:
    """The subject, the objects, the complements, and then the rest in order.

    complement: The phrase after the verb, if that is a copula.
    """
    found = []
    if complement:
        marker, span = split_marker(words, head, complement)
        found.append(FoundArgument(COMPLEMENT, span, marker, head, "cop"))
    present = {word for word, _ in dependents}
    stranded = [word for word, relation in dependents if _is_stranded(words, word, relation)]
    for word, relation in dependents:
        kind = relation.partition(":")[0]
        is_later_conjunct = words.kind[word] == "conj" and words.governor[word] in present
        if relation.endswith(":outer") and not complement and words.governor[word] != head:
            continue
        if kind not in _ROLES or is_later_conjunct or word in stranded:
            continue
        role = AGENT if relation == "obl:agent" else _ROLES[kind]
        is_antecedent = words.branch(word, head) is not None
        copulas = [] if kind in _CLAUSAL else words.children_of(word, "cop")
        if kind == "xcomp" and word not in words.verbs and not words.children_of(word, "cop"):
            copulas = words.children_of(head, "obj")
        marker, span = split_marker(words, word, phrase_of(words, word, verb, copulas))
        if is_antecedent or (role == SUBJECT and kind != words.kind[word]):
            marker = None  # It ties the phrase to another verb.
        if marker is None and kind == "obl":
            marker = _far_marker(words, word, head, stranded, is_antecedent)
        found.append(FoundArgument(role, span, marker, word, relation, is_antecedent))
    found = _outermost(found)
    return sorted(found, key=lambda argument: (_RANKS[argument.role], argument.span.start))


def _is_stranded(words: Words, word: int, relation: str) -> bool:
    return relation == "obl" and words.is_a(word, "preposition") and not words.children[word]


def _far_marker(
    words: Words, word: int, head: int, stranded: list[int], is_antecedent: bool
) -> range | None:
    """The preposition in "the man to whom she talked", or in "who did she talk to"."""
    holders = [word]
    if is_antecedent:
        clause = words.branch(word, head)
        holders = [
            x
            for x, name in words.dependents[word]
            if name == "ref" and words.branch(word, x) == clause
        ]
    cases = [x for holder in holders for x in words.children_of(holder, "case")]
    cases = [x for x in cases if words.is_a(x, "preposition")]
    if (
        not cases
        and word < head
        and (is_antecedent or not words.relation[word].endswith("unmarked"))
    ):
        cases = stranded
    return with_fixed(words, cases[0]) if cases else None


def _outermost(arguments: list[FoundArgument]) -> list[FoundArgument]:
    """Where the arcs give the verb a part of a phrase as well as the whole, the whole stays."""
    kept: list[FoundArgument] = []
    for argument in sorted(arguments, key=lambda x: (x.span.start, -x.span.stop)):
        if not kept or kept[-1].span.stop <= argument.span.start:
            kept.append(argument)
    return kept
