"""The questions that the rules of enhanced UD ask of basic arcs, answered for all words at once."""

from collections.abc import Collection
from functools import cached_property, lru_cache

import numpy as np

from ...formats.upos import universal_tags
from ...trees.arcs import ROOT, Arcs
from ...trees.arrays import Bools, Ints, follow, intern, reduce_ranges, string_array
from ...trees.forest import Forest
from ..rules import Relations, Rules

NO_TOKEN = -1


class BasicArcs:
    """A batch's basic arcs. Each answer has an entry for each token, and must not be changed."""

    def __init__(self, bare: Forest, arcs: Arcs, rules: Rules):
        upos = universal_tags(bare, arcs.relation) if arcs.upos is None else arcs.upos
        self.bare = bare
        self.rules = rules
        self.governor = arcs.governor
        self.relation = arcs.relation
        self.is_verb: Bools = (upos == "VERB") | (upos == "AUX")
        self.is_adposition: Bools = upos == "ADP"
        self.tokens = np.arange(len(arcs.governor))
        self.above = np.where(arcs.governor == ROOT, self.tokens, arcs.governor)
        """Each word's governor, except that a root points at itself."""
        self._names, self._name = intern(arcs.relation.tolist())
        self._answers: dict[tuple[str, ...], Bools] = {}
        words, word = intern([word.lower() for word in bare.own_words])
        self._word, self._tag = word[bare.word[bare.shape.leaves]], bare.label[bare.shape.leaves]
        self._words = {word: index for index, word in enumerate(words)}
        self._tags = {tag: index for index, tag in enumerate(bare.labels)}
        self.words = string_array(words)[self._word]
        """The words in lower case, without any markup or citation that is glued to them."""

    def is_a(self, relations: str | Relations) -> Bools:
        """Which words have one of these relations, written as in a scheme."""
        patterns = tuple(relations.split()) if isinstance(relations, str) else relations.patterns
        if patterns not in self._answers:
            fits = np.array([_fits(name, patterns) for name in self._names], bool)
            self._answers[patterns] = fits[self._name]
        return self._answers[patterns]

    def dependent(self, kind: str | Bools) -> Ints:
        """Each word's first dependent with one of these relations or marks, or `NO_TOKEN`."""
        chosen = np.flatnonzero(self.is_a(kind) if isinstance(kind, str) else kind)
        chosen = chosen[self.governor[chosen] != ROOT]
        governors, first = np.unique(self.governor[chosen], return_index=True)
        found = np.full(len(self.tokens), NO_TOKEN)
        found[governors] = chosen[first]
        return found

    def has(self, kind: str | Bools) -> Bools:
        """Which words have a dependent with one of these relations or marks."""
        has = np.zeros(len(self.tokens) + 1, bool)  # The last entry takes the roots.
        has[self.governor[self.is_a(kind) if isinstance(kind, str) else kind]] = True
        return has[:-1]

    def is_listed(self, keyword: str) -> Bools:
        """Which words, or their tags, stand on the lines with this keyword."""
        return self.is_among(self.rules.word_lists.get(keyword, set()))

    def is_among(self, listed: Collection[str]) -> Bools:
        """Which words, or their tags, are among these."""
        by_word, by_tag = np.zeros(len(self._words), bool), np.zeros(len(self._tags), bool)
        by_word[[self._words[x] for x in listed if x in self._words]] = True
        by_tag[[self._tags[x] for x in listed if x in self._tags]] = True
        is_listed: Bools = by_word[self._word] | by_tag[self._tag]
        return is_listed

    @cached_property
    def first_conjunct(self) -> Ints:
        """For a later conjunct, the first of its whole coordination. For any other word, itself."""
        return follow(np.where(self.is_a("conj"), self.above, self.tokens))

    def meeting_depth(self, these: Ints, those: Ints) -> Ints:
        """How deep in the tree the lowest phrase lies that holds both of two different words."""
        shape = self.bare.shape
        # The node after a leaf is a child of the phrase in which that word meets the next.
        between = np.append(shape.depth, 0)[shape.leaves + 1] - 1
        first, last = np.minimum(these, those), np.maximum(these, those)
        return reduce_ranges(np.minimum, between, first, last)


@lru_cache(maxsize=1 << 12)
def _fits(name: str, patterns: tuple[str, ...]) -> bool:
    return name in Relations(patterns)
