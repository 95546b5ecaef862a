"""A batch of trees as flat arrays: what everything on the hot path works on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from .arrays import (
    Bools,
    Floats,
    Ints,
    Strings,
    coverage,
    follow,
    intern,
    ranges,
    string_array,
    sums_before,
)
from .labels import INTERMEDIATE_MARK, LEMMA_SEPARATOR, STRAY_SUFFIX, WRAPPER_LABELS, unglue_all
from .shape import Shape

NO_WORD = -1

COLUMNS: dict[str, Any] = {
    "is_stray": np.array(False),
    "lemma": np.array("", object),
    "span_table": np.array(b"", object),
}
"""The optional fields of a `Forest`, each with its value for a node that has none.

A field that is listed here stays with its nodes when trees are cut, joined or transformed.
"""


@dataclass(frozen=True, eq=False)
class Forest:
    """Trees with one array entry per node, in preorder. Transforms return a new forest."""

    shape: Shape
    labels: Sequence[str]
    words: Sequence[str]
    label: Ints
    """An index into `labels`. A leaf's label is its tag."""
    word: Ints
    """An index into `words`, or `NO_WORD` for a phrase."""
    is_head: Bools
    """Whether the node heads its parent. A phrase may have no head child yet."""
    is_intermediate: Bools
    """Whether binarization made the node, which is then written with `@`."""
    probability: Floats
    """A finder's belief that the node heads its parent; NaN where none was asked."""
    is_stray: Bools | None = None
    """Whether the leaf is a mark that is no part of its sentence. It is written with `-META`."""
    lemma: Strings | None = None
    """The leaf's lemma, escaped as its word is. Brackets have it after the word."""
    span_table: Strings | None = None
    """At a tree's first leaf, the spans that may be phrases. See `confidence.phrases`."""

    @classmethod
    def from_nodes(
        cls, depths: Sequence[int], labels: Sequence[str], words: Sequence[str]
    ) -> "Forest":
        """Build trees without heads from each node's depth and label and each leaf's word.

        >>> Forest.from_nodes([0, 1, 2], ["S", "@S", "@"], ["at"]).is_intermediate.tolist()
        [False, True, False]
        """
        shape = Shape(np.array(depths, np.intp))
        label_table, label, is_intermediate = split_intermediate_marks(
            *intern(labels), shape.is_leaf
        )
        word = np.full(len(shape), NO_WORD)
        word_table, word[shape.leaves] = intern(words)
        unmarked = np.zeros(len(shape), bool)
        unknown = np.full(len(shape), np.nan, np.float32)
        nodes = cls(shape, label_table, word_table, label, word, unmarked, is_intermediate, unknown)
        return nodes.with_stray_tags_read()

    @classmethod
    def join(cls, forests: Sequence["Forest"]) -> "Forest":
        if len(forests) <= 1:
            return forests[0] if forests else cls.from_nodes([], [], [])
        sizes = [len(forest.shape) for forest in forests]

        def merge(tables: list[Sequence[str]], ids: list[Ints]) -> tuple[list[str], Ints]:
            table, merged = intern(list(chain.from_iterable(tables)))
            offsets = sums_before(np.array([len(part) for part in tables]))[:-1]
            flat = np.concatenate(ids)
            return table, np.where(flat < 0, NO_WORD, merged[flat + np.repeat(offsets, sizes)])

        columns: dict[str, Any] = {
            name: np.concatenate([forest.column(name) for forest in forests])
            for name in COLUMNS
            if any(name in forest.columns for forest in forests)
        }
        labels, label = merge([f.labels for f in forests], [f.label for f in forests])
        words, word = merge([f.words for f in forests], [f.word for f in forests])
        return cls(
            Shape(np.concatenate([f.shape.depth for f in forests])),
            labels,
            words,
            label,
            word,
            np.concatenate([f.is_head for f in forests]),
            np.concatenate([f.is_intermediate for f in forests]),
            np.concatenate([f.probability for f in forests]),
            **columns,
        )

    def __len__(self) -> int:
        return len(self.shape.roots)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if "lemma" not in state:  # An earlier release pickled it, with its columns in its strings.
            current = self.with_stray_tags_read().with_lemmas_read()
            if current is not self:
                vars(self).clear()
                vars(self).update(vars(current))

    @property
    def columns(self) -> dict[str, Any]:
        """The optional columns that the forest has, by name."""
        return {name: x for name in COLUMNS if (x := getattr(self, name)) is not None}

    def column(self, name: str) -> Any:
        """An optional column, which is blank throughout if the forest lacks it."""
        values = getattr(self, name)
        return np.full(len(self.shape), COLUMNS[name]) if values is None else values

    def without_columns(self) -> "Forest":
        blanks: dict[str, Any] = dict.fromkeys(self.columns)
        return replace(self, **blanks) if blanks else self

    def with_stray_tags_read(self) -> "Forest":
        """Take `-META` off the tags, and note those leaves in `is_stray`."""
        if STRAY_SUFFIX not in "\n".join(self.labels):
            return self
        labels, ids = intern(
            [*self.labels, *(x.removesuffix(STRAY_SUFFIX) or x for x in self.labels)]
        )
        label = ids[self.label + len(self.labels) * self.shape.is_leaf]
        return replace(self, labels=labels, label=label, is_stray=label != ids[self.label])

    def with_stray_tags_written(self) -> "Forest":
        """Give the labels as users see them, where the tag of a stray mark ends in `-META`."""
        if self.is_stray is None:
            return self
        labels, ids = intern([*self.labels, *(label + STRAY_SUFFIX for label in self.labels)])
        label = ids[self.label + len(self.labels) * self.is_stray]
        return replace(self, labels=labels, label=label, is_stray=None)

    def with_lemmas_read(self) -> "Forest":
        """Move what follows `LEMMA_SEPARATOR` in each word to `lemma`."""
        if LEMMA_SEPARATOR not in "".join(self.words):
            return self
        parts = [text.partition(LEMMA_SEPARATOR) for text in self.words]
        words, ids = intern([word for word, _, _ in parts])
        lemma = string_array([*(lemma for _, _, lemma in parts), ""])[self.word]
        return replace(self, words=words, word=np.append(ids, NO_WORD)[self.word], lemma=lemma)

    def with_lemmas_written(self, separator: str = LEMMA_SEPARATOR) -> "Forest":
        """Put each leaf's lemma after its word, for a format that has one string for both."""
        if self.lemma is None:
            return self
        pairs = zip(self.token_words.tolist(), self.lemma[self.shape.leaves].tolist(), strict=True)
        word = self.word.copy()
        words, word[self.shape.leaves] = intern([a + separator + b if b else a for a, b in pairs])
        return replace(self, words=words, word=word, lemma=None)

    @cached_property
    def glued(self) -> dict[int, tuple[str, str | None]]:
        """The own word and any stop of those `words` that have a mark glued on, by index."""
        return unglue_all(self.words)

    @cached_property
    def own_words(self) -> Sequence[str]:
        """`words` without the marks that are glued to them, such as *mice* for `mice.[19`.

        They follow from the leaves alone, so that a tree has the same ones once it is written.
        """
        words = list(self.words)
        for index, (own, _) in self.glued.items():
            words[index] = own
        return words

    @cached_property
    def node_labels(self) -> Strings:
        return string_array(self.labels)[self.label]

    @cached_property
    def token_words(self) -> Strings:
        return string_array(self.words)[self.word[self.shape.leaves]]

    @property
    def token_tags(self) -> Strings:
        return self.node_labels[self.shape.leaves]

    @cached_property
    def head_child(self) -> Ints:
        """Each phrase's head child. Leaves and phrases without a head point at themselves."""
        heads = np.flatnonzero(self.is_head)
        head_child = np.arange(len(self.shape))
        head_child[self.shape.parent[heads]] = heads
        return head_child

    @cached_property
    def head_token(self) -> Ints:
        """The token that heads each node, once every phrase has its head."""
        return self.shape.token_start[follow(self.head_child)]

    @cached_property
    def projections(self) -> Ints:
        """The highest node that each token heads, once every phrase has its head."""
        tops = np.flatnonzero(~self.is_head)
        return tops[np.argsort(self.head_token[tops])]

    @property
    def lacks_head(self) -> Bools:
        """Which nodes are phrases without a head child."""
        lacks: Bools = (self.head_child == np.arange(len(self.shape))) & ~self.shape.is_leaf
        return lacks

    def words_by_tree(self) -> list[list[str]]:
        return self.shape.sentences.split(self.token_words.tolist())

    def where_label(self, test: Callable[[str], bool]) -> Bools:
        """Apply a test to every node, calling it once per distinct label."""
        return np.fromiter(map(test, self.labels), bool, len(self.labels))[self.label]

    def relabel(self, rename: Callable[[str], str]) -> "Forest":
        labels, renamed = intern([rename(label) for label in self.labels])
        return replace(self, labels=labels, label=renamed[self.label])

    def with_heads(self, is_head: Bools, probability: Floats | None = None) -> "Forest":
        if probability is None:
            probability = np.full(len(self.shape), np.nan, np.float32)
        return replace(self, is_head=is_head, probability=probability)

    def without_heads(self) -> "Forest":
        return self.with_heads(np.zeros(len(self.shape), bool))

    def gather(self, nodes: Ints, depth: Ints) -> "Forest":
        """Make trees of copies of the given nodes, at new depths."""
        return Forest(
            Shape(depth),
            self.labels,
            self.words,
            self.label[nodes],
            self.word[nodes],
            self.is_head[nodes] & (depth > 0),
            self.is_intermediate[nodes],
            self.probability[nodes],
            **{name: values[nodes] for name, values in self.columns.items()},
        )

    def subtrees(self, tops: Ints) -> "Forest":
        """Make a tree of each given node, leaving out the strings that they don't use."""
        sizes = self.shape.end[tops] - tops
        nodes = ranges(tops, sizes)
        depth = self.shape.depth
        part = self.gather(nodes, depth[nodes] - np.repeat(depth[tops], sizes))
        labels, label = np.unique(part.label, return_inverse=True)
        leaves = part.shape.leaves
        word = part.word.copy()
        words, word[leaves] = np.unique(word[leaves], return_inverse=True)
        return replace(
            part,
            labels=[self.labels[i] for i in labels.tolist()],
            words=[self.words[i] for i in words.tolist()],
            label=label,
            word=word,
        )

    def select(self, trees: Ints | Bools | slice) -> "Forest":
        return self.subtrees(self.shape.roots[trees])

    def wrap(self, label: str) -> "Forest":
        """Put a phrase with this label over each tree that has no wrapper yet."""
        shape = self.shape
        is_wrapped = (self.where_label(WRAPPER_LABELS.__contains__) & ~shape.is_leaf)[shape.roots]
        unwrapped = shape.roots[~is_wrapped]
        if not len(unwrapped):
            return self
        # Each new wrapper begins as a copy of the root that it goes above.
        nodes = np.sort(np.concatenate([np.arange(len(shape)), unwrapped]), kind="stable")
        wrappers = unwrapped + np.arange(len(unwrapped))
        depth = (shape.depth + ~is_wrapped[np.cumsum(shape.depth == 0) - 1])[nodes]
        depth[wrappers] = 0
        wrapped = self.gather(nodes, depth)
        labels = self.labels if label in self.labels else [*self.labels, label]
        wrapped.label[wrappers], wrapped.word[wrappers] = labels.index(label), NO_WORD
        wrapped.is_intermediate[wrappers] = False
        for name, values in wrapped.columns.items():
            values[wrappers] = COLUMNS[name]
        has_head = np.logical_or.reduceat(self.is_head & (shape.depth == 1), shape.roots)
        wrapped.is_head[wrappers + 1] = has_head[~is_wrapped] | shape.is_leaf[unwrapped]
        return replace(wrapped, labels=labels)

    def splice(self, drop: Bools) -> "Forest":
        """Remove nodes, and hand their children to their parents.

        A child stays a head only if every removed node above it was a head too.

        >>> from .brackets import read_brackets, write_brackets
        >>> trees = read_brackets("(PP (IN=H on) (NP (DT the) (NN=H mat)))")
        >>> write_brackets(trees.splice(trees.node_labels == "NP"))
        ['(PP (IN=H on) (DT the) (NN mat))']
        """
        if not drop.any():
            return self
        shape = self.shape
        dropped, kept = np.flatnonzero(drop), np.flatnonzero(~drop)
        depth = shape.depth - coverage(dropped, shape.end[dropped], len(shape))
        rises = self.is_head & drop[shape.parent]
        top = follow(np.where(rises, shape.parent, np.arange(len(shape))))
        return replace(self, is_head=self.is_head[top]).gather(kept, depth[kept])


def split_intermediate_marks(
    marked_labels: Sequence[str], marked: Ints, is_leaf: Bools
) -> tuple[list[str], Ints, Bools]:
    """Give `labels`, `label` and `is_intermediate`. A tag may begin with `@`, and keeps it."""
    phrases = [label.removeprefix(INTERMEDIATE_MARK) for label in marked_labels]
    labels, ids = intern([*marked_labels, *phrases])
    as_tag, as_phrase = ids[: len(phrases)], ids[len(phrases) :]
    is_intermediate = (as_tag != as_phrase)[marked] & ~is_leaf
    return labels, np.where(is_intermediate, as_phrase[marked], as_tag[marked]), is_intermediate
