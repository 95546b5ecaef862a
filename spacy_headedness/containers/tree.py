"""The tree type that users meet."""

from collections.abc import Callable, Iterator
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, overload

import numpy as np

from ..confidence.phrases import node_confidences
from ..drawing.svg import draw_svg
from ..errors import HeadednessError
from ..files.encodings import read_text
from ..formats.conllu_output import conllu_by_tree, valid_id
from ..formats.diagnoses import find_misreads
from ..formats.tree_output import TreeStyle, shown_marks
from ..schemes.enhanced import enhanced_arcs
from ..trees import binarization
from ..trees.annotated_forest import AnnotatedForest
from ..trees.arcs import ROOT, EnhancedArcs
from ..trees.binarization import Order
from ..trees.brackets import read_brackets
from ..trees.delimiters import Delimiters
from ..trees.forest import NO_WORD, Forest
from ..trees.labels import category, escape
from ..trees.non_words import sentence_ids

if TYPE_CHECKING:
    import nltk

SPACY_ROOT = "ROOT"
_FIND_HEADS = "Pass it through a finder first, as in load_finder('en_ud')(tree)"


class Dependency(NamedTuple):
    """As in spaCy, the governor is a token's index, and a root governs itself."""

    governor: int
    relation: str


class Tree:
    """An immutable constituency tree. A leaf is a tag with its word.

    >>> tree = Tree.from_brackets("(NP (DT the) (NN=H cat))")
    >>> tree.label, tree.head_index, tree.head_child.word, tree.head_child.start
    ('NP', 1, 'cat', 1)
    """

    # A tree is a view of one node of a batch, so that batches need no objects.
    __slots__ = ("_annotated", "_node")

    def __init__(self, trees: Forest | AnnotatedForest, node: int = 0):
        """Not for users, who call `from_brackets`, `from_nltk` or `read_trees`."""
        if not isinstance(trees, AnnotatedForest):
            if not isinstance(trees, Forest):
                raise TypeError("Make a Tree with Tree.from_brackets or Tree.from_nltk.")
            trees = AnnotatedForest(trees)
        self._annotated = trees
        self._node = node

    @classmethod
    def from_brackets(cls, text: str) -> "Tree":
        """Read one tree. `=H` marks become heads, and `@` marks intermediate nodes."""
        forest = read_brackets(text)
        if len(forest) != 1:
            raise HeadednessError(f"Expected the brackets of one tree, but found {len(forest)}.")
        if misreads := find_misreads(forest):
            raise HeadednessError(misreads[0], "<tree>")
        return cls(AnnotatedForest(forest, list(sentence_ids(forest).values()) or None))

    @classmethod
    def from_nltk(cls, tree: "nltk.Tree") -> "Tree":
        return cls.from_brackets(nltk_to_brackets(tree))

    @property
    def label(self) -> str:
        """The label or tag with its function tags, but without `=H` or `@`."""
        return str(self._annotated.written_labels[self._node])

    @property
    def category(self) -> str:
        """The label without function tags or indices. That of any root wrapper is `ROOT`."""
        return category(self.label)

    @property
    def sent_id(self) -> str:
        """The id that the input gives the sentence, or else its number there, from 1."""
        ids, number = self._annotated.ids, int(self._forest.shape.tree[self._node])
        return valid_id(ids[number] if ids else number + 1)

    @property
    def word(self) -> str | None:
        """A leaf's word, unescaped. None for a phrase."""
        annotated, node = self._annotated, self._node
        if annotated.spelling is not None and annotated.is_word[node]:
            return annotated.words[int(annotated.word_start[node])]
        word = annotated.plain.word[node]
        return None if word == NO_WORD else annotated.plain.words[word]

    @property
    def words(self) -> list[str]:
        """The words from left to right, unescaped and without empty elements."""
        return self._annotated.words_under(self._node)

    @property
    def start(self) -> int:
        """The place of the first word in the sentence, from 0, not counting empty elements."""
        return int(self._annotated.word_start[self._node]) - self._first_word

    @property
    def end(self) -> int:
        """The place after the last word. For an empty element, it equals `start`."""
        return int(self._annotated.word_range(self._node).stop) - self._first_word

    @property
    def parent(self) -> "Tree | None":
        parent = int(self._forest.shape.parent[self._node])
        return None if parent < 0 else Tree(self._annotated, parent)

    @property
    def children(self) -> tuple["Tree", ...]:
        return tuple(
            Tree(self._annotated, node) for node in self._forest.shape.children(self._node)
        )

    @property
    def is_intermediate(self) -> bool:
        """Whether this is an `@` node, made by binarization."""
        return bool(self._forest.is_intermediate[self._node])

    @property
    def head_child(self) -> "Tree | None":
        """None for a leaf, and for a phrase whose head was not yet found."""
        head = int(self._forest.head_child[self._node])
        return None if head == self._node else Tree(self._annotated, head)

    @property
    def head_index(self) -> int | None:
        """The place of the head child among the children, from 0."""
        head = self.head_child
        return None if head is None else self._forest.shape.children(self._node).index(head._node)

    @property
    def head_leaf(self) -> "Tree | None":
        """The leaf at the end of the path of head children."""
        last = int(self._annotated.head_leaf[self._node])
        return Tree(self._annotated, last) if self._forest.shape.is_leaf[last] else None

    @property
    def confidence(self) -> float | None:
        """The finder's probability for the head child. None if no finder chose it."""
        head = self.head_child
        probability = np.nan if head is None else self._forest.probability[head._node]
        return None if np.isnan(probability) else float(probability)

    def subtrees(self) -> Iterator["Tree"]:
        """This tree and all below it, leaves included, in preorder."""
        for node in range(self._node, self._forest.shape.end[self._node]):
            yield Tree(self._annotated, node)

    @overload
    def dependencies(self, *, enhanced: Literal[False] = False) -> list[Dependency]: ...

    @overload
    def dependencies(self, *, enhanced: Literal[True]) -> list[tuple[Dependency, ...]]: ...

    def dependencies(
        self, *, enhanced: bool = False
    ) -> list[Dependency] | list[tuple[Dependency, ...]]:
        """One for each of `words`. A governor is a place in the sentence, as `start` is.

        They are learned if the finder has a converter, and otherwise percolated.
        enhanced: Whether to give all of each word's dependencies in enhanced UD instead.
        """
        self._require_heads(f"to convert. {_FIND_HEADS}.")
        words, first = self._annotated.word_range(self._node), self._first_word
        if enhanced:
            graph = enhanced_arcs(self._annotated)
            rows = np.arange(*graph.dependent.searchsorted([words.start, words.stop]))
            return group_dependencies(graph.select(rows), lambda word: word - first)
        arcs = self._annotated.arcs
        pairs = zip(arcs.governor[words].tolist(), arcs.relation[words].tolist(), strict=True)
        return [
            Dependency(word - first, SPACY_ROOT)
            if governor == ROOT
            else Dependency(governor - first, relation)
            for word, (governor, relation) in enumerate(pairs, words.start)
        ]

    def to_conllu(self) -> str:
        """The dependencies as one sentence of CoNLL-U, with its closing blank line."""
        self._require_heads(f"to convert. {_FIND_HEADS}.")
        annotated, number = self._as_sentence()
        return annotated.remember("conllu", lambda: conllu_by_tree(annotated))[number]

    def binarize(
        self,
        order: str = "right-first",
        *,
        punctuation: bool = True,
        delimiters: str | PathLike[str] | None = None,
        collapse_unary: bool = False,
    ) -> "Tree":
        """Add `@` nodes until no phrase has more than two children.

        order: Outward from the heads, `right-first` or `left-first`, or plainly `left` or `right`.
        punctuation: Whether to group punctuation first.
        delimiters: A file with your own inventory of punctuation.
        collapse_unary: Whether to make one node of each unary chain, as in `S>>VP`.
        """
        if order not in (choices := [choice.value for choice in Order]):
            raise HeadednessError(f"There is no order {order!r}. Choose {', '.join(choices)}.")
        annotated, number = self._as_sentence()
        if Order(order).needs_heads and not annotated.is_headed[number]:
            raise HeadednessError(
                f"The tree has no heads to binarize around. {_FIND_HEADS}, "
                "or pass order='left' or order='right'."
            )
        inventory = None if delimiters is None else read_text(Path(delimiters))

        def binarize_all() -> AnnotatedForest:
            marks = None if inventory is None else Delimiters.parse(inventory, str(delimiters))
            marks = marks if punctuation else Delimiters()
            binary = binarization.binarize(annotated.forest, Order(order), marks)
            return annotated.with_forest(
                binarization.collapse_unary(binary) if collapse_unary else binary
            )

        question = ("binary", order, punctuation, inventory, collapse_unary)
        return _sentence_of(annotated.remember(question, binarize_all), number)

    def debinarize(self) -> "Tree":
        """Remove `@` nodes, and expand collapsed unary chains."""
        annotated, number = self._as_sentence()

        def debinarize_all() -> AnnotatedForest:
            return annotated.with_forest(
                binarization.debinarize(binarization.expand_unary(annotated.forest))
            )

        return _sentence_of(annotated.remember("plain", debinarize_all), number)

    def to_brackets(self, *, heads: bool | None = None, lexicalized: bool = False) -> str:
        """One line of brackets.

        heads: Whether `=H` follows each head child. By default it does, unless `lexicalized`.
        lexicalized: Whether each phrase has its head word and tag, as in `NP[tea/NN]`.
        """
        annotated, number = self._as_sentence()
        if lexicalized and not annotated.is_headed[number]:
            raise HeadednessError(f"The tree has no heads to write. {_FIND_HEADS}.")
        style = TreeStyle(not lexicalized if heads is None else heads, lexicalized=lexicalized)
        forest = annotated.headed_forest if lexicalized else annotated.forest
        return annotated.remember(style, lambda: style.write(forest))[number]

    def to_nltk(self, *, heads: bool = False) -> "nltk.Tree":
        """The words stay escaped, as NLTK's own reader leaves them."""
        import nltk

        forest, path = self._forest, [nltk.Tree("", [])]
        is_marked = self._annotated.remember("marks", lambda: shown_marks(forest))
        nodes = range(self._node, forest.shape.end[self._node])
        depths = forest.shape.depth[nodes.start : nodes.stop] - forest.shape.depth[self._node]
        for node, depth in zip(nodes, depths.tolist(), strict=True):
            word = forest.word[node]
            label = "@" * int(forest.is_intermediate[node]) + self._annotated.written_labels[node]
            label += "=H" * int(heads and depth > 0 and is_marked[node])
            leaves = [] if word == NO_WORD else [forest.words[word]]
            path[depth + 1 :] = [nltk.Tree(label, leaves)]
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

    def __reduce__(self) -> tuple[type["Tree"], tuple[AnnotatedForest, int]]:
        """Take the whole sentence along, and none of the batch's others."""
        root = self._root
        return Tree, (self._annotated.parts(np.array([root])), self._node - root)

    def _repr_svg_(self) -> str:
        of_nodes = self._annotated.remember("phrases", lambda: node_confidences(self._forest))
        return draw_svg(
            to_forest(self), None, of_nodes[self._node : self._forest.shape.end[self._node]]
        )

    @property
    def _forest(self) -> Forest:
        return self._annotated.forest

    @property
    def _root(self) -> int:
        shape = self._forest.shape
        return int(shape.roots[shape.tree[self._node]])

    @property
    def _first_word(self) -> int:
        return int(self._annotated.word_start[self._root])

    def _as_sentence(self) -> tuple[AnnotatedForest, int]:
        """A batch in which this node is a whole tree, and that tree's number."""
        shape = self._forest.shape
        if shape.depth[self._node] == 0:
            return self._annotated, int(shape.tree[self._node])
        return self._annotated.parts(np.array([self._node])), 0

    def _require_heads(self, purpose: str) -> None:
        if not self._annotated.is_headed[self._forest.shape.tree[self._node]]:
            raise HeadednessError(f"The tree has no heads {purpose}")


def group_dependencies(
    graph: EnhancedArcs, place: Callable[[int], int]
) -> list[tuple[Dependency, ...]]:
    """The arcs of each word of the graph, with each governor numbered by `place`."""
    rows = zip(*(column.tolist() for column in graph), strict=True)
    return [
        tuple(
            Dependency(place(word), SPACY_ROOT)
            if governor == ROOT
            else Dependency(place(governor), relation)
            for _, governor, relation in arcs
        )
        for word, arcs in groupby(rows, lambda row: row[0])
    ]


def trees_of(annotated: AnnotatedForest) -> list[Tree]:
    return [Tree(annotated, root) for root in annotated.forest.shape.roots.tolist()]


def annotated_forests_of(trees: list[Tree]) -> Iterator[AnnotatedForest]:
    """The same trees as whole sentences, with neighbours from one batch left together."""
    for annotated, run in groupby(trees, lambda tree: tree._annotated):
        yield annotated.parts(np.array([tree._node for tree in run]))


def count_nodes(tree: Tree) -> tuple[int, bool]:
    """The tree's size, and whether it is the last of its batch."""
    shape = tree._annotated.forest.shape
    end = int(shape.end[tree._node])
    return end - tree._node, end == len(shape)


def to_forest(tree: Tree) -> Forest:
    """The tree alone, as a batch of one."""
    return tree._annotated.parts(np.array([tree._node])).forest


def nltk_to_brackets(tree: "nltk.Tree") -> str:
    pieces: list[str] = []
    stack: list[Any] = [tree]
    while stack:
        node = stack.pop()
        if isinstance(node, list):
            pieces.append(" (" + escape(str(node.label())))  # type: ignore[attr-defined]
            stack += [None, *reversed(node)]
        else:
            pieces.append(")" if node is None else " " + escape(str(node)))
    return "".join(pieces)[1:]


def _sentence_of(annotated: AnnotatedForest, number: int) -> Tree:
    return Tree(annotated, int(annotated.forest.shape.roots[number]))
