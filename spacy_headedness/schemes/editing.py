"""Basic UD arcs that are read and changed one word at a time.

Few words of a batch need this, so the rules that use it are plain loops.
"""

from collections.abc import Iterable

from ..trees.arcs import ROOT, Arcs
from ..trees.forest import Forest
from .rules import Rules

_FUNCTION_WORDS = ("aux", "cop", "mark", "case", "cc", "punct")
_NOUN_TAGS = ("NN", "PRP", "CD", "DT", "WP", "WDT", "$")


class EditableArcs:
    """A copy of the arcs of bare, headed trees. They stay trees through every change."""

    def __init__(self, bare: Forest, arcs: Arcs, rules: Rules):
        self.bare = bare
        self.rules = rules
        self.governor = arcs.governor.copy()
        self.relation = arcs.relation.copy()
        self.tag = bare.token_tags
        self._word = bare.word[bare.shape.leaves]
        self.changed: set[int] = set()
        self._dependents: dict[int, list[int]] = {}

    def word(self, token: int) -> str:
        """The token's word in lower case."""
        return self.bare.own_words[self._word[token]].lower()

    def is_listed(self, token: int, keyword: str) -> bool:
        """Whether the word or its tag stands on a line of the rules with this keyword."""
        listed = self.rules.word_lists[keyword]
        return self.tag[token] in listed or self.word(token) in listed

    def role(self, token: int) -> str:
        """The token's relation without its subtype."""
        role: str = self.relation[token].partition(":")[0]
        return role

    def above(self, token: int) -> int:
        return int(self.governor[token])

    def dependents(self, token: int, *roles: str) -> list[int]:
        """The token's dependents in order: all of them, or those that have one of the roles."""
        found = self._dependents_of(token)
        if not roles:
            return found.copy()
        relation = self.relation
        return [x for x in found if relation[x].partition(":")[0] in roles]

    def is_verb(self, token: int) -> bool:
        return bool(self.tag[token].startswith(("VB", "MD")))

    def is_noun(self, token: int) -> bool:
        return bool(self.tag[token].startswith(_NOUN_TAGS))

    def is_finite(self, predicate: int) -> bool:
        """Whether the predicate or its first auxiliary has a tense."""
        return self.is_listed(min([predicate, *self.dependents(predicate, "aux", "cop")]), "finite")

    def is_below(self, token: int, other: int) -> bool:
        """Whether the token is the other one, or descends from it."""
        while token not in (other, ROOT):
            token = self.above(token)
        return token == other

    def words_of(self, node: int) -> range:
        return range(self.bare.shape.token_start[node], self.bare.shape.token_end[node])

    def label_of(self, token: int) -> str:
        """The label of the largest phrase that the token heads in the tree, or else its tag."""
        label: str = self.bare.node_labels[self.bare.projections[token]]
        return label

    def head_of(self, node: int) -> int:
        """The word that heads a phrase by the arcs, which need not be its head in the tree."""
        words, head = self.words_of(node), int(self.bare.head_token[node])
        while self.above(head) in words:
            head = self.above(head)
        return head

    def host_of(self, node: int) -> int:
        """The word that takes a phrase's dependents. It lies outside a phrase of function words."""
        head = self.head_of(node)
        is_function_word = self.role(head) in _FUNCTION_WORDS and self.above(head) != ROOT
        return self.above(head) if is_function_word else head

    def move(self, token: int, governor: int, relation: str | None = None) -> None:
        """Give a word another governor or relation, unless that would make a cycle."""
        if governor != ROOT and not self.is_below(governor, token):
            self._attach(token, governor, relation or self.relation[token])

    def promote(self, token: int, governor: int, relation: str, kept: Iterable[int]) -> None:
        """Put a word in the place of its governor, which then depends on it by this relation.

        The word also takes over the governor's other dependents, except for the `kept` ones.
        """
        for dependent in set(self.dependents(governor)) - {token, *kept}:
            self._attach(dependent, token, self.relation[dependent])
        self._attach(token, self.above(governor), self.relation[governor])
        self._attach(governor, token, relation)

    def _attach(self, token: int, governor: int, relation: str) -> None:
        before = self.above(token)
        if (before, self.relation[token]) == (governor, relation):
            return
        if before != ROOT:
            self._dependents_of(before).remove(token)
        if governor != ROOT:
            self._dependents[governor] = sorted([*self._dependents_of(governor), token])
        self.governor[token], self.relation[token] = governor, relation
        self.changed.add(token)

    def _dependents_of(self, token: int) -> list[int]:
        if token not in self._dependents:
            sentences = self.bare.shape.sentences
            sentence = sentences.group[token]
            start = int(sentences.starts[sentence])
            words = range(start, start + sentences.sizes[sentence])
            found: dict[int, list[int]] = {word: [] for word in (ROOT, *words)}
            for word, above in enumerate(self.governor[start : words.stop].tolist(), start):
                found[above].append(word)
            self._dependents |= found
        return self._dependents[token]
