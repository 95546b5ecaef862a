"""A batch of trees and its arcs as plain lists, for rules that look at one word at a time."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from ..errors import HeadednessError
from ..schemes.enhanced import enhance
from ..trees.annotated_forest import Spelling
from ..trees.arcs import ROOT, Arcs, arc_depths
from ..trees.arrays import reduce_ranges
from ..trees.forest import Forest
from ..trees.table_files import listed
from .conjunctions import with_conjunctions
from .found import Dependents

# Treebanks of enhanced UD leave these arcs out, and so a scheme has to ask for them.
_FURTHER_ARCS = "\nshare obl advcl advmod\ncontrol acl advcl -acl:relcl -advcl:relcl"


facts = partial(listed, "clauses.txt")


class Words:
    """Each list has an entry for each word, unless its name says that it is about nodes."""

    def __init__(self, bare: Forest, arcs: Arcs, trees: Forest, spelling: Spelling):
        """trees: The trees as they came, with any traces."""
        if arcs.enhancement is None:
            raise no_clauses_error()
        shape, rules = bare.shape, arcs.enhancement + _FURTHER_ARCS
        self._bare, self.spelling = bare, spelling
        self._is_stray: list[bool] = bare.column("is_stray")[shape.leaves].tolist()
        self.sentence: list[int] = shape.sentences.group.tolist()
        self._lower = [bare.own_words[x].lower() for x in bare.word[shape.leaves].tolist()]
        self.tag: list[str] = bare.token_tags.tolist()
        tags = listed("tags.txt", "verb")
        self.verbs = {word for word, tag in enumerate(self.tag) if tag in tags}
        # Some taggers, and so some stored Docs, take the second half of "cannot" for a modal.
        self.verbs -= {word for word in self.verbs if self.is_a(word, "not")}
        arcs = with_conjunctions(bare, arcs, self._lower)
        self.governor: list[int] = arcs.governor.tolist()
        self.relation: list[str] = arcs.relation.tolist()
        self.kind = [relation.partition(":")[0] for relation in self.relation]
        """The relation without its subtype."""
        self.is_mark = [x == "punct" or y for x, y in zip(self.kind, self._is_stray, strict=True)]
        """Whether the word is punctuation or a stray mark."""
        self.children: list[list[int]] = [[] for _ in self.tag]
        for word, governor in enumerate(self.governor):
            if governor != ROOT:
                self.children[governor].append(word)

        self.dependents: dict[int, Dependents] = defaultdict(list)
        """Each word's dependents in enhanced UD, in order, with their relations."""
        graph = enhance(bare, replace(arcs, enhancement=rules), trees, with_markers=False)
        for word, governor, relation in zip(*(x.tolist() for x in graph), strict=True):
            self.dependents[governor].append((word, relation))

        depth, count = arc_depths(arcs.governor), len(self.tag)
        self.depth: list[int] = depth.tolist()
        starts, ends = shape.token_start[:-1], shape.token_end
        ranks = np.append(depth * count + np.arange(count), 0)
        top = reduce_ranges(np.minimum, ranks, starts, ends) % max(count, 1)
        top = np.where(depth[bare.head_token] == depth[top], bare.head_token, top)
        self.leaf: list[int] = shape.leaves.tolist()
        self.node_parent: list[int] = shape.parent.tolist()
        self.node_start: list[int] = starts.tolist()
        self.node_end: list[int] = ends.tolist()
        self.node_top: list[int] = top.tolist()
        """The node's word that is nearest to the root of the arcs, which is usually its head."""

    def text(self, places: Iterable[int]) -> str:
        """Join words as the text spaces them, and leave out stray marks such as citations."""
        pieces, last = [], None
        for word in places:
            if self._is_stray[word]:
                continue
            if last is not None:
                is_near = last < word and all(self._is_stray[last + 1 : word])
                pieces.append(" " * (not is_near or self._is_spaced(last, word)))
            pieces.append(self.spelling.words[word])
            last = word
        return "".join(pieces)

    def is_a(self, word: int, kind: str) -> bool:
        """Whether the word or its tag is on this list of `clauses.txt`."""
        members = facts(kind)
        return self._lower[word] in members or self.tag[word] in members

    def next_is_a(self, word: int, kind: str) -> bool:
        """The same for the next word, if the sentence has one."""
        has_next = self.sentence[word + 1 : word + 2] == [self.sentence[word]]
        return has_next and self.is_a(word + 1, kind)

    def node_is_a(self, node: int, kind: str) -> bool:
        return self._bare.node_labels[node] in facts(kind)

    def is_modal(self, word: int) -> bool:
        return word in self.verbs and self.is_a(word, "modal")

    def opens(self, word: int) -> bool:
        """Whether it opens a quotation or a bracket. Tokenizers leave one inside "file(s"."""
        text = self.spelling.words[word]
        if text.isalnum():
            return False
        is_inside = any(text.rfind(left, 1) > text.rfind(right) for left, right in ("()", "[]"))
        return is_inside or self.tag[word] in facts("opening")

    def is_clause(self, word: int) -> bool:
        """Whether the word is a verb, or has a copula."""
        return word in self.verbs or bool(self.children_of(word, "cop"))

    def children_of(self, word: int, *kinds: str) -> list[int]:
        return [child for child in self.children[word] if self.kind[child] in kinds]

    def branch(self, word: int, below: int) -> int | None:
        """The word's child that is `below`, or that `below` hangs from. None if there is none."""
        for _ in range(self.depth[below] - self.depth[word] - 1):
            below = self.governor[below]
        return below if self.governor[below] == word else None

    def first_conjunct(self, word: int) -> int:
        while self.kind[word] == "conj":
            word = self.governor[word]
        return word

    def with_fixed(self, word: int) -> range:
        """A marker with the rest of its fixed expression, as in "so that"."""
        return range(word, max(self.children_of(word, "fixed"), default=word) + 1)

    def relative_words(self, noun: int, inside: int) -> list[int]:
        """The "who" or "which" of that relative clause of the noun which holds the other word."""
        clause = self.branch(noun, inside)
        references = (word for word, relation in self.dependents[noun] if relation == "ref")
        return [word for word in references if self.branch(noun, word) == clause]

    def _is_spaced(self, first: int, second: int) -> bool:
        """Whether a space parts two words that have at most stray marks between them."""
        spaces = self.spelling.spaces
        return spaces[second - 1] if self.is_mark[second] else any(spaces[first:second])


def no_clauses_error() -> HeadednessError:
    return HeadednessError(
        "Clauses need the learned relations of Universal Dependencies, and these trees' finder "
        "gives none. Use the finder en_ud."
    )
