"""The tree type that users meet."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import HeadednessError
from .bare import has_words
from .binarization import binarize, debinarize
from .brackets import read_brackets, write_brackets
from .forest import NO_WORD, Forest
from .labels import escape, unescape
from .order import Order

if TYPE_CHECKING:
    import nltk


class Tree:
    """An immutable constituency tree. A leaf is a tag with its word.

    >>> tree = Tree.from_brackets("(NP (DT the) (NN=H cat))")
    >>> tree.label, tree.head_index, tree.head_child.word
    ('NP', 1, 'cat')
    """

    # A tree is a view of one node of a forest, so that batches need no objects.
    __slots__ = ("_forest", "_node")

    def __init__(self, forest: Forest, node: int = 0):
        """Not for users, who call `from_brackets` or `from_nltk`."""
        self._forest = forest
        self._node = node

    @classmethod
    def from_brackets(cls, text: str) -> "Tree":
        """Read one tree. `=H` marks become heads, and `@` marks intermediate nodes."""
        forest = read_brackets(text)
        if len(forest) != 1:
            raise HeadednessError(f"Expected the brackets of one tree, but found {len(forest)}.")
        return cls(forest)

    @classmethod
    def from_nltk(cls, tree: "nltk.Tree") -> "Tree":
        pieces: list[str] = []
        stack: list[Any] = [tree]
        while stack:
            node = stack.pop()
            if isinstance(node, list):
                pieces.append("(" + escape(str(node.label())))  # type: ignore[attr-defined]
                stack += [None, *reversed(node)]
            else:
                pieces.append(")" if node is None else escape(str(node)))
        return cls.from_brackets(" ".join(pieces))

    @property
    def label(self) -> str:
        """The label or tag with its function tags, but without `=H` or `@`."""
        return self._forest.labels[int(self._forest.label[self._node])]

    @property
    def word(self) -> str | None:
        """A leaf's word, unescaped. None for a phrase."""
        word = self._forest.word[self._node]
        return None if word == NO_WORD else unescape(self._forest.words[word])

    @property
    def children(self) -> tuple["Tree", ...]:
        return tuple(Tree(self._forest, node) for node in self._forest.shape.children(self._node))

    @property
    def is_intermediate(self) -> bool:
        """Whether this is an `@` node, made by binarization."""
        return bool(self._forest.is_intermediate[self._node])

    @property
    def head_child(self) -> "Tree | None":
        """None for a leaf, and for a phrase whose head was not yet found."""
        head = int(self._forest.head_child[self._node])
        return None if head == self._node else Tree(self._forest, head)

    @property
    def head_index(self) -> int | None:
        """The place of the head child among the children, from 0."""
        head = self.head_child
        return None if head is None else self._forest.shape.children(self._node).index(head._node)

    @property
    def head_leaf(self) -> "Tree | None":
        """The leaf at the end of the path of head children."""
        tree: Tree | None = self
        while tree is not None and tree.word is None:
            tree = tree.head_child
        return tree

    @property
    def confidence(self) -> float | None:
        """The finder's probability for the head child. None if no finder chose it."""
        head = self.head_child
        probability = np.nan if head is None else self._forest.probability[head._node]
        return None if np.isnan(probability) else float(probability)

    @property
    def words(self) -> list[str]:
        """The words from left to right, unescaped and without empty elements."""
        forest = to_forest(self)
        return [unescape(w) for w in forest.token_words[has_words(forest)[forest.shape.leaves]]]

    def subtrees(self) -> Iterator["Tree"]:
        """This tree and all below it, leaves included, in preorder."""
        for node in range(self._node, self._forest.shape.end[self._node]):
            yield Tree(self._forest, node)

    def binarize(self, order: str = "right-first") -> "Tree":
        """Binarize outward from the heads, `right-first` or `left-first`, or plainly
        `left` or `right`."""
        if order not in (choices := [choice.value for choice in Order]):
            raise HeadednessError(f"There is no order {order!r}. Choose {', '.join(choices)}.")
        forest, chosen = to_forest(self), Order(order)
        if chosen.needs_heads and forest.lacks_head[forest.shape.branching.parents].any():
            raise HeadednessError(
                "The tree has no heads to binarize around. Take it from Doc._.headed_trees, "
                "or pass order='left' or order='right'."
            )
        return Tree(binarize(forest, chosen))

    def debinarize(self) -> "Tree":
        return Tree(debinarize(to_forest(self)))

    def to_brackets(self, *, heads: bool = True) -> str:
        """One line of brackets, with `=H` after each head child unless `heads` is off."""
        return write_brackets(to_forest(self), heads=heads)[0]

    def to_nltk(self, *, heads: bool = False) -> "nltk.Tree":
        import nltk

        forest = to_forest(self)
        path = [nltk.Tree("", [])]
        for node, depth in enumerate(forest.shape.depth.tolist()):
            word = forest.word[node]
            label = "@" * int(forest.is_intermediate[node]) + forest.node_labels[node]
            label += "=H" * int(heads and forest.is_head[node])
            path[depth + 1 :] = [nltk.Tree(label, [] if word == NO_WORD else [forest.words[word]])]
            path[depth].append(path[-1])
        return path[0][0]

    def __str__(self) -> str:
        return self.to_brackets()

    def __repr__(self) -> str:
        return f"Tree.from_brackets({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[type["Tree"], tuple[Forest]]:
        return Tree, (to_forest(self),)

    def _repr_svg_(self) -> str:
        # Jupyter looks for this method on the tree itself: the one import that points up.
        from ..drawing.svg import draw_svg

        return draw_svg(to_forest(self))


def to_forest(tree: Tree) -> Forest:
    """The tree alone, as a batch of one."""
    if tree._node == 0 and len(tree._forest) == 1:
        return tree._forest
    return tree._forest.subtrees(np.array([tree._node]))
