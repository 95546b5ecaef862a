"""Find the clauses of a batch of trees."""

from dataclasses import dataclass, field

from ..trees.arcs import ROOT
from ..trees.table_files import listed
from .arguments import FoundArgument, find_arguments
from .negation import is_denied_by, negation_words
from .phrases import largest_node, phrase_of, with_fixed
from .words import Words

_NO_CLAUSE = ("aux", "cop", "case", "mark", "fixed", "flat", "compound", "cc", "det", "punct")
"""A verb with such a relation serves another word, and heads no clause."""


@dataclass(eq=False, slots=True)
class FoundClause:
    """What `Clause` says, in numbers of words."""

    verb: int
    head: int
    """The word that the arcs hang on. In UD, that is the complement of a copula."""
    complement: range = range(0)
    """The phrase after a copula. The head's dependents inside it are not this clause's."""
    predicate: list[int] = field(default_factory=list)
    negation: list[int] = field(default_factory=list)
    """The words outside the arguments that deny the verb."""
    arguments: list[FoundArgument] = field(default_factory=list)
    negated: bool = False
    passive: bool = False
    modal: int | None = None
    parent: int | None = None
    """A place in the list of clauses."""
    marker: range | None = None
    tokens: list[int] = field(default_factory=list)
    fillers: list[int] = field(default_factory=list)
    """The words that only its text needs: the infinitive's "to", and "there" or "it"."""


def find_clauses(words: Words) -> list[FoundClause]:
    """The clauses of all trees, in the order of their verbs."""
    by_head = _clauses_by_head(words)
    clauses = sorted((x for nested in by_head.values() for x in nested), key=lambda x: x.verb)
    owners = _owners(words, by_head)
    for word, owner in enumerate(owners):
        if owner is not None:
            owner.tokens.append(word)
    places = {clause: place for place, clause in enumerate(clauses)}
    for nested in by_head.values():
        for level, clause in enumerate(nested):
            outer = nested[level - 1] if level else None
            dependents = [
                (word, relation)
                for word, relation in words.dependents[clause.head]
                if word not in clause.complement and (outer is None or word in outer.complement)
            ]
            clause.marker = _marker(words, clause, dependents)
            if outer is None:
                outer = _attach(words, clause, by_head, owners)
            clause.parent = None if outer is None else places[outer]
            _fill(words, clause, dependents)
    return clauses


def _clauses_by_head(words: Words) -> dict[int, list[FoundClause]]:
    """One word may head several clauses, as "left" does in "the trouble is that he left".

    They are listed from the outside in.
    """
    found: dict[int, list[FoundClause]] = {}
    for word, kind in enumerate(words.kind):
        if kind == "cop":
            head = words.governor[word]
            copula = FoundClause(word, head, phrase_of(words, head, word, [word]))
            found.setdefault(head, []).append(copula)
    for nested in found.values():
        nested.sort(key=lambda clause: -len(clause.complement))
    for word in words.verbs:
        if _heads_clause(words, word, [clause.verb for clause in found.get(word, ())]):
            found.setdefault(word, []).append(FoundClause(word, word))
    return dict(sorted(found.items()))


def _heads_clause(words: Words, verb: int, copulas: list[int]) -> bool:
    first = words.first_conjunct(verb)
    if words.kind[first] == "amod":
        return first > words.governor[first]
    if copulas and words.is_a(verb, "participle"):
        # In "is tired", the participle is only the complement.
        label = words.node_label[largest_node(words, verb, copulas)]
        return label in listed("clauses.txt", "clause")
    return words.kind[first] not in _NO_CLAUSE


def _owners(words: Words, by_head: dict[int, list[FoundClause]]) -> list[FoundClause | None]:
    """The innermost clause that each word lies in."""
    owners: list[FoundClause | None] = [None] * len(words.tag)
    for word in sorted(range(len(owners)), key=words.depth.__getitem__):
        governor = words.governor[word]
        if word in by_head:
            owners[word] = by_head[word][-1]
        elif governor in by_head:
            owners[word] = _around(by_head[governor], word)
        elif governor != ROOT:
            owners[word] = owners[governor]
    for nested in by_head.values():
        for clause in nested:
            owners[clause.verb] = clause
    return owners


def _around(nested: list[FoundClause], dependent: int) -> FoundClause:
    """Which of the clauses with one head a dependent of that head lies in."""
    return next((clause for clause in nested if dependent not in clause.complement), nested[-1])


def _attach(
    words: Words,
    clause: FoundClause,
    by_head: dict[int, list[FoundClause]],
    owners: list[FoundClause | None],
) -> FoundClause | None:
    """Give the parent. A later conjunct has that of the first, and its marker if it lacks one."""
    word = clause.head
    while (governor := words.governor[word]) in by_head and words.kind[word] in (
        "conj",
        "parataxis",
    ):
        first = _around(by_head[governor], word)
        if word in first.complement:
            return first
        if words.kind[word] == "parataxis":
            return None
        clause.marker = clause.marker or first.marker
        if level := by_head[governor].index(first):
            return by_head[governor][level - 1]
        word = governor
    if governor in by_head:
        return _around(by_head[governor], word)
    return None if governor == ROOT else owners[governor]


def _marker(words: Words, clause: FoundClause, dependents: list[tuple[int, str]]) -> range | None:
    """The clause's conjunction, or else its relative word, "when" or the like, or else "to"."""
    marks = [word for word, relation in dependents if relation == "mark"]
    if marks and not words.is_a(marks[0], "infinitive"):
        return with_fixed(words, marks[0])
    first = words.first_conjunct(clause.head)
    if words.relation[first].endswith(":relcl"):
        noun = words.governor[first]
        for word, relation in words.dependents[noun]:
            if relation == "ref" and words.branch(noun, word) == first:
                return range(word, word + 1)
    elif words.kind[first] == "advcl":
        for word, relation in dependents:
            if relation == "advmod" and words.is_a(word, "question-word"):
                return range(word, word + 1)
    return range(marks[0], marks[0] + 1) if marks else None


def _fill(words: Words, clause: FoundClause, dependents: list[tuple[int, str]]) -> None:
    """Find the predicate and the arguments, and what they say about the clause."""
    verb = clause.verb
    auxiliaries = [word for word, relation in dependents if relation in ("aux", "aux:pass")]
    particles = [word for word, relation in dependents if relation == "compound:prt"]
    clause.negation = negation_words(words, dependents)
    clause.predicate = sorted({verb, *auxiliaries, *clause.negation, *particles})
    clause.modal = next((x for x in clause.predicate if words.is_a(x, "modal")), None)
    clause.fillers = [
        word
        for word, relation in dependents
        if relation == "expl" or (relation == "mark" and words.is_a(word, "infinitive"))
    ]
    relations = [relation for _, relation in dependents]
    clause.passive = verb == clause.head and (
        any(":pass" in x or x == "obl:agent" for x in relations)
        or (
            words.is_a(verb, "participle")
            and not auxiliaries
            and not any(x.startswith(("obj", "nsubj")) for x in relations)
        )
    )
    rest = [(word, relation) for word, relation in dependents if word not in clause.predicate]
    clause.arguments = find_arguments(words, verb, clause.head, clause.complement, rest)
    if clause.marker and words.is_a(clause.marker.start, "negative-marker"):
        clause.negation = [clause.marker.start, *clause.negation]
    clause.negated = bool(clause.negation) or any(
        is_denied_by(words, clause.head, argument) for argument in clause.arguments
    )
