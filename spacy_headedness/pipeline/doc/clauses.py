"""A Doc's clauses as Tokens and Spans."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakValueDictionary

from spacy.tokens import Span, Token

from ...clauses.finding import FoundClause, find_clauses
from ...clauses.wording import clause_text, clause_triples
from ...clauses.words import Words
from .index import DocTrees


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
    """The clauses of one Doc. It is kept with the Doc's index, so it must not hold the Doc."""

    def __init__(self, trees: DocTrees):
        self.found: Sequence[FoundClause] = ()
        self._in_use = WeakValueDictionary[int, Clause]()
        if trees.tokens:
            trees.require_heads(0, len(trees.tokens))
            annotated = trees.annotated
            assert annotated.spelling is not None
            self.words = Words(annotated.bare, annotated.arcs, annotated.spelling)
            self.found = find_clauses(self.words)

    def clause(self, trees: DocTrees, place: int) -> "Clause":
        """The same object each time, for as long as anyone holds it."""
        if (clause := self._in_use.get(place)) is None:
            clause = self._in_use[place] = Clause(trees, self, self.found[place])
        return clause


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
        place = self._found.parent
        return None if place is None else self._clauses.clause(self._trees, place)

    @property
    def marker(self) -> Span | None:
        """The word that ties the clause to its parent, such as "if", "because" or "which"."""
        return self._span(self._found.marker) if self._found.marker else None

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
        return self._doc[self._trees.tokens[word]]

    def _span(self, words: range) -> Span:
        return self._trees.span_of_words(words.start, words.stop)
