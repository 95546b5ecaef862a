"""A forest as a pattern sees it: each word is a node of its own, below its tag."""

import re
from collections.abc import Callable
from functools import cached_property

import numpy as np

from ..trees.arrays import Bools, Ints, follow
from ..trees.forest import Forest
from ..trees.labels import CHAIN_JOINER, INTERMEDIATE_MARK, WRAPPER_LABELS
from ..trees.lexicalization import without_head_word
from ..trees.shape import Shape

# Tregex cuts a label at more signs than a finder does, and cuts words too.
_BASIC_CATEGORY = re.compile(r"(?:-[^-]+-|.?)[^-=|#^~_\[]*")
_ESCAPES = {"\\/": "/", "\\*": "*", "-LRB-": "(", "-RRB-": ")"}


class Nodes:
    """The nodes in preorder, with arrays that lead from each to a neighbour.

    The number `none` stands for a missing neighbour. Each array has a last entry for it,
    so that one array can index another.

    find_heads: Gives the forest with its heads. It is called only if they are needed.
    """

    def __init__(self, forest: Forest, find_heads: Callable[[], Forest]):
        self._forest, self._find_heads = forest.with_stray_tags_written(), find_heads
        given = forest.shape
        self.origin = np.repeat(np.arange(len(given)), 1 + given.is_leaf)
        """Where each node is in the forest. A word and its tag are the same leaf there."""
        self.none = len(self.origin)
        self._place = np.arange(len(given)) + given.token_start[:-1]
        self.words = self._place[given.leaves] + 1
        depth = given.depth[self.origin]
        depth[self.words] += 1
        self.shape = Shape(depth)

    @cached_property
    def wrappers(self) -> Ints:
        forest = self._forest
        is_wrapper = forest.where_label(lambda x: without_head_word(x) in WRAPPER_LABELS)
        roots = forest.shape.roots
        wrappers: Ints = self._place[roots[is_wrapper[roots] & ~forest.shape.is_leaf[roots]]]
        return wrappers

    @cached_property
    def texts(self) -> list[str]:
        """The distinct labels and words. Words lose the escapes that Tregex's reader removes."""
        labels = list(map(without_head_word, self._forest.labels))
        if self._forest.is_intermediate.any():
            labels += [INTERMEDIATE_MARK + label for label in labels]
        words = "\n".join(self._forest.words)
        for escaped, plain in _ESCAPES.items():
            words = words.replace(escaped, plain)
        return labels + words.split("\n")

    @cached_property
    def categories(self) -> list[str]:
        """The basic category of each of `texts`. That of a collapsed chain is its lowest."""
        count = len(self.texts) - len(self._forest.words)
        lowest = [label.rpartition(CHAIN_JOINER)[2] for label in self.texts[:count]]
        texts = lowest + self.texts[count:]
        return [x if x.isalnum() else _BASIC_CATEGORY.findall(x)[0] for x in texts]

    @cached_property
    def text(self) -> Ints:
        """Each node's place in `texts`."""
        forest = self._forest
        label = forest.label + len(forest.labels) * forest.is_intermediate
        text = np.append(label[self.origin], 0)
        text[self.words] = len(self.texts) - len(forest.words) + forest.word[forest.shape.leaves]
        return text

    def where(self, nodes: Ints) -> Bools:
        marked = np.zeros(self.none + 1, bool)
        marked[nodes] = True
        return marked

    def pointers(self, sources: Ints, targets: Ints) -> Ints:
        """An array that leads from each source to its target, and nowhere from other nodes."""
        pointers = np.full(self.none + 1, self.none)
        pointers[sources] = targets
        return pointers

    def inverse(self, pointers: Ints) -> Ints:
        """Turn pointers around. No two nodes may lead to the same one."""
        inverse = self.pointers(pointers, self.itself)
        inverse[self.none] = self.none
        return inverse

    @cached_property
    def itself(self) -> Ints:
        return np.arange(self.none + 1)

    @cached_property
    def parent(self) -> Ints:
        parent = np.append(self.shape.parent, self.none)
        parent[self.shape.roots] = self.none
        return parent

    @cached_property
    def root(self) -> Ints:
        return np.append(self.shape.roots[self.shape.tree], self.none)

    @cached_property
    def end(self) -> Ints:
        """The first node after each node's subtree, which may lie in the next tree."""
        return np.append(self.shape.end, self.none)

    @cached_property
    def tree_end(self) -> Ints:
        return self.end[self.root]

    def child(self, number: int) -> Ints:
        """Each node's child with this number, from 1 at the left or from -1 at the right."""
        families = self.shape.families
        rows = _nth(families.starts, families.sizes, number)
        exists = families.sizes >= abs(number)
        return self.pointers(families.parents[exists], families.children[rows[exists]])

    def word(self, number: int) -> Ints:
        """The word with this number among those below each node."""
        shape = self.shape
        starts = shape.token_start[:-1]
        sizes = shape.token_end - starts
        sources = np.flatnonzero((sizes >= abs(number)) & ~shape.is_leaf)
        return self.pointers(sources, self.words[_nth(starts, sizes, number)[sources]])

    @cached_property
    def first_child(self) -> Ints:
        return self.child(1)

    @cached_property
    def last_child(self) -> Ints:
        return self.child(-1)

    @cached_property
    def only_child(self) -> Ints:
        return np.where(self.first_child == self.last_child, self.first_child, self.none)

    @cached_property
    def head_child(self) -> Ints:
        """Each node's head child. That of a tag is its word."""
        heads = self._place[np.flatnonzero(self._find_heads().is_head)]
        heads = np.concatenate([heads, self.words])
        return self.pointers(self.parent[heads], heads)

    @cached_property
    def right_sister(self) -> Ints:
        families = self.shape.families
        sister = self.pointers(families.children[:-1], families.children[1:])
        sister[families.children[families.starts + families.sizes - 1]] = self.none
        return sister

    @cached_property
    def left_sister(self) -> Ints:
        return self.inverse(self.right_sister)

    @cached_property
    def following(self) -> Ints:
        """The highest node that starts where each node ends."""
        return np.where(self.end < self.tree_end, self.end, self.none)

    @cached_property
    def preceding(self) -> Ints:
        """The highest node that ends where each node starts."""
        is_first = self.left_sister == self.none
        return self.left_sister[follow(np.where(is_first, self.parent, self.itself))]


def _nth(starts: Ints, sizes: Ints, number: int) -> Ints:
    return starts + number - 1 if number > 0 else starts + sizes + number
