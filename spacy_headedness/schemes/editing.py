"""Basic UD arcs that are read and changed one word at a time.

Few words of a batch need this, so the rules that use it are plain loops.
"""

from collections.abc import Iterable

import numpy as np

from ..morphology import Word, load_morphology
from ..trees.arcs import ROOT, Arcs
from ..trees.arrays import Bools, Ints
from ..trees.forest import Forest
from ..trees.table_files import listed
from .rules import Rules

_FUNCTION_WORDS = ("aux", "cop", "mark", "case", "cc", "punct")
CUES = "gaps/cues.txt"


class EditableArcs:
    """A copy of the arcs of bare, headed trees. They stay trees through every change."""

    def __init__(self, bare: Forest, arcs: Arcs, rules: Rules):
        self.bare = bare
        self.rules = rules
        self.governor = arcs.governor.copy()
        self.relation = arcs.relation.copy()
        self.tag = bare.token_tags
        self._word = bare.word[bare.shape.leaves]
        self._has_label: dict[tuple[str, ...], Bools] = {}
        self.changed: set[int] = set()
        self._dependents: dict[int, list[tuple[int, str]]] = {}

    def word(self, token: int) -> str:
        """The token's word in lower case."""
        return self.bare.own_words[self._word.item(token)].lower()

    def lemma(self, token: int) -> str:
        return load_morphology().analyze(Word(self.word(token), self.tag[token]))[0]

    def is_listed(self, token: int, keyword: str) -> bool:
        """Whether the word or its tag stands on a line of the rules with this keyword."""
        members = self.rules.word_lists[keyword]
        return self.tag[token] in members or self.word(token) in members

    def is_a(self, token: int, kind: str) -> bool:
        """Whether the word or its tag is of a kind that the file `CUES` lists."""
        members = listed(CUES, kind)
        return self.tag[token] in members or self.word(token) in members

    def among(self, tokens: range, kind: str) -> list[int]:
        """Those of the tokens whose tag is of a kind that the file `CUES` lists."""
        members, tags = listed(CUES, kind), self.tag[tokens.start : tokens.stop].tolist()
        return [token for token, tag in enumerate(tags, tokens.start) if tag in members]

    def has_label(self, *labels: str) -> Bools:
        """Which nodes of the trees have one of these labels or tags."""
        if labels not in self._has_label:
            self._has_label[labels] = self.bare.where_label(labels.__contains__)
        return self._has_label[labels]

    def past_marks(self, nodes: Ints) -> Ints:
        """Each of these nodes, or the next after it that is no stray mark, or else the last."""
        last = len(self.bare.shape) - 1
        if self.bare.is_stray is None:
            return np.minimum(nodes, last)
        others = np.append(np.flatnonzero(~self.bare.is_stray), last)
        found: Ints = others.take(others.searchsorted(nodes), mode="clip")
        return found

    def is_mark(self, token: int) -> bool:
        """Whether the token is punctuation or a stray mark."""
        is_stray = self.bare.is_stray
        is_aside = is_stray is not None and is_stray[self.bare.shape.leaves[token]]
        return bool(is_aside) or self.role(token) == "punct"

    def role(self, token: int) -> str:
        """The token's relation without its subtype."""
        role: str = self.relation[token].partition(":")[0]
        return role

    def above(self, token: int) -> int:
        above: int = self.governor.item(token)
        return above

    def dependents(self, token: int, *roles: str) -> list[int]:
        """The token's dependents in order: all of them, or those that have one of the roles."""
        if token not in self._dependents:
            sentences = self.bare.shape.sentences
            sentence = sentences.group[token]
            start = sentences.starts[sentence]
            above = self.governor[start : start + sentences.sizes[sentence]]
            found = [] if token == ROOT else ((above == token).nonzero()[0] + start).tolist()
            self._dependents[token] = [(word, self.role(word)) for word in found]
        return [word for word, role in self._dependents[token] if role in roles or not roles]

    def is_verb(self, token: int) -> bool:
        return self.tag[token] in listed("tags.txt", "verb")

    def is_finite(self, predicate: int) -> bool:
        """Whether the predicate or its first auxiliary has a tense."""
        first = min([predicate, *self.dependents(predicate, "aux", "cop")])
        return self.tag[first] in listed("tags.txt", "finite")

    def is_passive(self, verb: int) -> bool:
        """Whether the verb is a participle that does not follow *have*."""
        helpers = self.dependents(verb, "aux")
        if not helpers and not self.is_listed(verb, "participle"):
            return False
        while not helpers and self.role(verb) == "conj":
            verb = self.above(verb)
            helpers = self.dependents(verb, "aux")
        if helpers:
            return bool(self.relation[helpers[-1]] == "aux:pass")
        # A participle with a subject and no auxiliary is a past tense with the wrong tag.
        return not self.dependents(verb, "nsubj")

    def is_below(self, token: int, other: int) -> bool:
        """Whether the token is the other one, or descends from it."""
        while token not in (other, ROOT):
            token = self.above(token)
        return token == other

    def words_of(self, node: int) -> range:
        return range(self.bare.shape.token_start.item(node), self.bare.shape.token_end.item(node))

    def rest_of_sentence(self, token: int) -> range:
        """The tokens after this one in its sentence."""
        sentences = self.bare.shape.sentences
        sentence = sentences.group[token]
        return range(token + 1, sentences.starts[sentence] + sentences.sizes[sentence])

    def word_before(self, token: int) -> int:
        """The last word before a token, without marks. Or else the first of its sentence."""
        start = token - self.bare.shape.sentences.position.item(token)
        return next((x for x in range(token - 1, start, -1) if not self.is_mark(x)), start)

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
        # In "where is Rome", the clause "is Rome" depends on a predicate outside it.
        is_clause = self.bare.node_labels[node] in ("S", "SQ") and self.role(head) == "nsubj"
        is_clause = is_clause and any(
            x in self.words_of(node) for x in self.dependents(self.above(head), "cop")
        )
        is_dependent = is_clause or self.role(head) in _FUNCTION_WORDS
        return self.above(head) if is_dependent and self.above(head) != ROOT else head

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
        if (self.above(token), self.relation[token]) != (governor, relation):
            self._dependents.pop(self.above(token), None)
            self._dependents.pop(governor, None)
            self.governor[token], self.relation[token] = governor, relation
            self.changed.add(token)
