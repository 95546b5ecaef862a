"""A Doc's clauses as Tokens and Spans."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakValueDictionary

from spacy.tokens import Doc, Span, Token

from ...clauses.finding import find_clauses
from ...clauses.found import FoundClause
from ...clauses.wording import clause_text, clause_triples
from ...clauses.words import Words
from ...errors import HeadednessError
from .index import DocTrees, index_of, join_trees
from .snapshot import Snapshot

_TOKENS_AT_ONCE = 1500


@dataclass(frozen=True)
class Argument:
    """A phrase that depends on a verb."""

    role: str
    """`subject`, `object`, `indirect_object`, `complement`, `agent` or `modifier`."""
    span: Span
    """The whole phrase, without its preposition or conjunction."""
    marker: Span | None
    """That preposition or conjunction."""


class Triple(NamedTuple):
    subject: Span | None
    """The one who acts. None if the sentence does not say who that is."""
    predicate: str
    object: Span


class DocClauses:
    """The clauses of one Doc. It is kept with the Doc's snapshot, so it must not hold the Doc."""

    def __init__(self, words: Words, found: Sequence[FoundClause], first_word: int):
        """first_word: Where the Doc begins among the words, which may be those of several."""
        self.words, self.found, self.first_word = words, found, first_word
        self._in_use = WeakValueDictionary[FoundClause, Clause]()

    def clause(self, trees: DocTrees, found: FoundClause) -> "Clause":
        """The same object each time, for as long as anyone holds it."""
        if (clause := self._in_use.get(found)) is None:
            clause = self._in_use[found] = Clause(trees, self, found)
        return clause


def clauses_in(doc: Doc, snapshot: Snapshot) -> DocClauses:
    """Find a Doc's clauses, with those of some Docs that came after it in the pipe's batch.

    Array operations cost nearly as much on one sentence as on fifty, so a Doc of one sentence
    would take several times as long alone. Each answer still rests on its own sentence only.
    """
    if snapshot.clauses is None:
        group, size = [(doc, snapshot)], len(doc)
        while (later := group[-1][1].following()) and later[1].clauses is None:
            if (size := size + len(later[1].tokens)) > _TOKENS_AT_ONCE:
                break
            group.append(later)
        try:
            _find_together(group)
        except HeadednessError:  # The fault may be that of a later Doc.
            _find_together(group[:1])
    found: DocClauses = snapshot.clauses
    return found


def _find_together(group: list[tuple[Doc, Snapshot]]) -> None:
    indexes = [index_of(doc, snapshot) for doc, snapshot in group]
    for trees in indexes:
        trees.require_heads(0, len(trees.tokens))
    annotated = join_trees(indexes)
    assert annotated.spelling is not None
    words = Words(annotated.bare, annotated.arcs, annotated.forest, annotated.spelling)
    found = find_clauses(words)
    verbs, start = [clause.verb for clause in found], 0
    for (_, snapshot), trees in zip(group, indexes, strict=True):
        end = start + len(trees.tokens)
        own = found[bisect_left(verbs, start) : bisect_left(verbs, end)]
        snapshot.clauses, start = DocClauses(words, own, start), end


class Clause:
    """A verb with its arguments. `Doc._.clauses` makes them."""

    def __init__(self, trees: DocTrees, clauses: DocClauses, found: FoundClause):
        self._doc, self._trees, self._clauses, self._found = trees.doc, trees, clauses, found

    @property
    def verb(self) -> Token:
        """The main verb or the copula."""
        return self._token(self._found.verb)

    @property
    def predicate(self) -> list[Token]:
        """The verb with its auxiliaries, negation and particle, in order."""
        return list(map(self._token, self._found.predicate))

    @property
    def arguments(self) -> list[Argument]:
        """The subject, the objects, the complements, and then the rest in order."""
        return [
            Argument(x.role, self._span(x.span), self._span(x.marker) if x.marker else None)
            for x in self._found.arguments
        ]

    @property
    def negated(self) -> bool:
        """Whether the verb is denied, by a word such as "not" or an argument such as "nobody"."""
        return self._found.negated

    @property
    def passive(self) -> bool:
        return self._found.passive

    @property
    def modal(self) -> Token | None:
        """An auxiliary such as "may", "must" or "will"."""
        return None if self._found.modal is None else self._token(self._found.modal)

    @property
    def parent(self) -> "Clause | None":
        """The clause that this one depends on. Coordinated clauses have the same parent."""
        parent = self._found.parent
        return None if parent is None else self._clauses.clause(self._trees, parent)

    @property
    def marker(self) -> Span | None:
        """The word that ties the clause to its parent, such as "if", "because" or "which"."""
        return self._span(self._found.marker) if self._found.marker else None

    @property
    def confidence(self) -> float | None:
        """The probability that the subject and the objects are right."""
        first = self._clauses.first_word
        arguments = [argument.head - first for argument in self._found.core]
        return self._trees.confidences.of_clause(self._found.head - first, arguments)

    @property
    def tokens(self) -> list[Token]:
        """Its own words and punctuation, without those of the clauses inside it."""
        return list(map(self._token, self._found.tokens))

    @property
    def text(self) -> str:
        """The clause as a sentence of its own, with any shared subject or object put back."""
        return clause_text(self._clauses.words, self._found)

    @property
    def triples(self) -> list[Triple]:
        """One for each object, complement and prepositional object. A passive is turned around."""
        return [
            Triple(self._span(subject) if subject else None, predicate, self._span(target))
            for subject, predicate, target in clause_triples(self._clauses.words, self._found)
        ]

    def __repr__(self) -> str:
        return self.text

    def _token(self, word: int) -> Token:
        return self._doc[self._trees.tokens[word - self._clauses.first_word]]

    def _span(self, words: range) -> Span:
        first = self._clauses.first_word
        return self._trees.span_of_words(words.start - first, words.stop - first)
