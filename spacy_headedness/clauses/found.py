"""Clauses and arguments as they are found, in numbers of words. A Doc makes Spans of them."""

from dataclasses import dataclass, field
from typing import NamedTuple

ROLES = ("subject", "object", "indirect_object", "complement", "agent", "modifier")
SUBJECT, OBJECT, INDIRECT_OBJECT, COMPLEMENT, AGENT, MODIFIER = ROLES

CLAUSAL = ("csubj", "ccomp", "xcomp", "advcl")
"""The relations of an argument that is a clause itself."""

Dependents = list[tuple[int, str]]
"""Words with their relations in enhanced UD, in order."""


class FoundArgument(NamedTuple):
    role: str
    span: range
    marker: range | None
    head: int
    relation: str
    """In enhanced UD, or `cop` for what follows a copula."""
    is_antecedent: bool = False
    """Whether the clause modifies this phrase, as a relative clause does its noun."""

    @property
    def is_clause(self) -> bool:
        return self.relation.startswith(CLAUSAL)

    @property
    def extent(self) -> range:
        """The span with its marker, unless that stands after it."""
        if self.marker and self.marker.start < self.span.start:
            return range(self.marker.start, self.span.stop)
        return self.span


@dataclass(eq=False, slots=True)
class FoundClause:
    """The fields without a note are those of `Clause`."""

    verb: int
    head: int
    """The word that the arcs hang on. In UD, that is the complement of a copula."""
    complement: range = range(0)
    """The phrase after a copula. The head's dependents inside it are not this clause's."""
    dependents: Dependents = field(default_factory=list)
    """Those of the head's dependents that belong to this clause."""
    tokens: list[int] = field(default_factory=list)
    number: int = 0
    """Its place among the clauses of its sentence, from 0."""
    parent: "FoundClause | None" = field(default=None, repr=False)
    marker: range | None = None
    predicate: list[int] = field(default_factory=list)
    arguments: list[FoundArgument] = field(default_factory=list)
    passive: bool = False
    modal: int | None = None
    denials: list[range] = field(default_factory=list)
    """All that negates the verb: words of the predicate, arguments, and a marker."""

    @property
    def core(self) -> list[FoundArgument]:
        """The subject and the objects."""
        return [x for x in self.arguments if x.role in (SUBJECT, OBJECT, INDIRECT_OBJECT)]

    @property
    def negated(self) -> bool:
        return bool(self.denials)
