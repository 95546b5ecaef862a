"""Find the clauses of a batch of trees, and how they hang together."""

from itertools import pairwise

from ..trees.arcs import ROOT
from .arguments import find_arguments
from .found import FoundClause
from .phrases import largest_node, phrase_of
from .predicates import find_denials, find_predicate, is_passive
from .words import Words

_NO_CLAUSE = ("aux", "cop", "case", "mark", "fixed", "flat", "compound", "cc", "det", "punct")
"""A verb with such a relation serves another word, and heads no clause."""

_ByHead = dict[int, list[FoundClause]]
"""The clauses that each word heads, from the outside in.

In "the trouble is that he left", UD makes "left" the head of both.
"""


def find_clauses(words: Words) -> list[FoundClause]:
    """The clauses of all trees, in the order of their verbs."""
    by_head = _clauses_by_head(words)
    clauses = sorted((x for nested in by_head.values() for x in nested), key=lambda x: x.verb)
    for before, clause in pairwise(clauses):
        if words.sentence[before.verb] == words.sentence[clause.verb]:
            clause.number = before.number + 1
    owners = _owners(words, by_head)
    for word, owner in enumerate(owners):
        if owner is not None:
            owner.tokens.append(word)
    reporters = {words.governor[x.verb]: x for x in clauses if _reports(words, x.verb)}
    for nested in by_head.values():
        for outer, clause in zip([None, *nested], nested, strict=False):
            clause.dependents = [
                (word, relation)
                for word, relation in words.dependents[clause.head]
                if word not in clause.complement and (outer is None or word in outer.complement)
            ]
            if _reports(words, clause.verb) and _stands_outside(words, clause.verb):
                clause.dependents = sorted(
                    [*clause.dependents, (words.governor[clause.verb], "ccomp")]
                )
            clause.marker = _marker(words, clause)
            clause.parent = outer or _attach(words, clause, by_head, owners, reporters)
            clause.predicate = find_predicate(words, clause)
            clause.modal = next((x for x in clause.predicate if words.is_modal(x)), None)
            clause.passive = is_passive(words, clause)
            clause.arguments = find_arguments(words, clause)
            clause.denials = find_denials(words, clause)
    return clauses


def _clauses_by_head(words: Words) -> _ByHead:
    found: _ByHead = {}
    for word, kind in enumerate(words.kind):
        if kind == "cop":
            head = words.governor[word]
            complement = phrase_of(words, head, [word], is_predicate=True)
            found.setdefault(head, []).append(FoundClause(word, head, complement))
    for nested in found.values():
        nested.sort(key=lambda clause: -len(clause.complement))
    for word in words.verbs:
        if _heads_clause(words, word, [clause.verb for clause in found.get(word, ())]):
            found.setdefault(word, []).append(FoundClause(word, word))
    return dict(sorted(found.items()))


def _heads_clause(words: Words, verb: int, copulas: list[int]) -> bool:
    first = words.first_conjunct(verb)
    if words.kind[first] == "amod":
        return first > words.governor[first]  # It follows its noun in "the day preceding it".
    if copulas and words.is_a(verb, "participle"):
        # In "is tired", the participle is only the complement.
        return words.node_is_a(largest_node(words, verb, copulas), "clause")
    return words.kind[first] not in _NO_CLAUSE


def _owners(words: Words, by_head: _ByHead) -> list[FoundClause | None]:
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
    by_head: _ByHead,
    owners: list[FoundClause | None],
    reporters: dict[int, FoundClause],
) -> FoundClause | None:
    """Give the parent. A later conjunct has that of the first, and its marker if it lacks one.

    reporters: For the head of a clause, the aside that reports it.
    """
    word = clause.head
    while (governor := words.governor[word]) in by_head:
        above = _around(by_head[governor], word)
        if word in above.complement or words.kind[word] not in ("conj", "parataxis"):
            return above
        # Clauses that only stand side by side are not tied, unless one quotation holds both.
        if words.kind[word] == "parataxis" and words.kind[governor] != "ccomp":
            return None
        if words.kind[word] == "conj":
            clause.marker = clause.marker or above.marker
        if level := by_head[governor].index(above):
            return by_head[governor][level - 1]
        word = governor
    return reporters.get(word) if governor == ROOT else owners[governor]


def _reports(words: Words, verb: int) -> bool:
    """Whether the verb hangs on the clause that it reports, as in "the deal, he said, is off"."""
    is_aside = words.kind[verb] == "parataxis" and words.is_a(verb, "reporting")
    return is_aside and not words.children_of(verb, "obj", "ccomp", "xcomp")


def _stands_outside(words: Words, aside: int) -> bool:
    """Whether the clause that an aside hangs on lies wholly on one side of it."""
    host = words.governor[aside]
    parts = [host, *(x for x in words.children[host] if x != aside and not words.is_mark[x])]
    return not min(parts) < aside < max(parts)


def _marker(words: Words, clause: FoundClause) -> range | None:
    """The clause's conjunction, or else its relative word, "when" or the like, or else "to"."""
    marks = [word for word, relation in clause.dependents if relation == "mark"]
    first = words.first_conjunct(clause.head)
    if not marks or words.is_a(marks[0], "infinitive"):
        if words.relation[first].endswith(":relcl"):
            relatives = words.relative_words(words.governor[first], first)
            own = [x for x in relatives if words.branch(clause.head, x) is not None]
            marks = own or relatives or marks
        elif words.governor[first] != ROOT and words.kind[first] != "parataxis":
            adverbs = (word for word, relation in clause.dependents if relation == "advmod")
            marks = [word for word in adverbs if words.is_a(word, "question-word")] or marks
    if not marks:
        return None
    marker = words.with_fixed(marks[0])
    while marker.stop in marks:
        marker = range(marker.start, words.with_fixed(marker.stop).stop)
    return marker
