"""Punctuation-aware, head-outward binarization (the paper's appendix B) and its inverse."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum
from typing import NamedTuple

import numpy as np

from .arrays import Ints, coverage, follow, intern, ranges, sums_before
from .bare import head_strength, spread_heads, with_plain_words
from .delimiters import Delimiters, Side, default_delimiters
from .forest import Forest
from .labels import CHAIN_JOINER, category


class Order(str, Enum):
    """Which siblings are joined first."""

    RIGHT_FIRST = "right-first"
    LEFT_FIRST = "left-first"
    LEFT_BRANCHING = "left"
    RIGHT_BRANCHING = "right"

    @property
    def needs_heads(self) -> bool:
        return self in (Order.RIGHT_FIRST, Order.LEFT_FIRST)


def binarize(
    forest: Forest, order: Order = Order.RIGHT_FIRST, delimiters: Delimiters | None = None
) -> Forest:
    """Add `@` nodes until no phrase has more than two children.

    >>> from .brackets import read_brackets, write_brackets
    >>> trees = read_brackets("(VP (RB soon) (VB=H eat) (NP (NN=H rice)))")
    >>> write_brackets(binarize(trees), heads=False)
    ['(VP (RB soon) (@VP (VB eat) (NP (NN rice))))']
    """
    forest = debinarize(forest)
    wide = forest.shape.families.select(forest.shape.families.sizes > 2)
    if not order.needs_heads:
        delimiters = Delimiters()
    plain = with_plain_words(forest)
    words = [*plain.words, ""]
    siblings = [
        _Item(node, node, strength, words[word])
        for node, strength, word in zip(
            wide.children.tolist(),
            head_strength(forest)[wide.children].tolist(),
            plain.word[wide.children].tolist(),
            strict=True,
        )
    ]
    grouper = _Grouper(order, delimiters or default_delimiters())
    for start, size in zip(wide.starts.tolist(), wide.sizes.tolist(), strict=True):
        grouper.group_phrase(siblings[start : start + size])
    first, last = np.array(grouper.groups, np.intp).reshape(-1, 2).T
    return _insert_intermediates(forest, first, last)


def debinarize(forest: Forest) -> Forest:
    """Remove `@` nodes wherever they stand. One at the root becomes an ordinary phrase.

    >>> from .brackets import read_brackets, write_brackets
    >>> write_brackets(debinarize(read_brackets("(NP (DT a) (@NP=H (JJ red) (NN=H fox)))")))
    ['(NP (DT a) (JJ red) (NN=H fox))']
    """
    if not forest.is_intermediate.any():
        return forest
    plain = forest.splice(forest.is_intermediate & (forest.shape.depth > 0))
    return replace(plain, is_intermediate=np.zeros(len(plain.shape), bool))


def collapse_unary(forest: Forest) -> Forest:
    """Merge each chain of phrases below the root into one.

    >>> from .brackets import read_brackets, write_brackets
    >>> write_brackets(collapse_unary(read_brackets("(ROOT (S (VP (VB Go) (RP on))))")))
    ['(ROOT (S>>VP (VB Go) (RP on)))']
    """
    shape = forest.shape
    is_only_child = shape.last_child[shape.parent] == shape.parent + 1
    is_plain = ~shape.is_leaf & ~forest.is_intermediate & (shape.depth > 0)
    merges = is_plain & is_plain[shape.parent] & is_only_child
    # A chain has no place for the marks inside it, so they must follow from those below.
    merges &= forest.is_head != forest.lacks_head
    names = forest.node_labels.copy()
    for node in np.flatnonzero(merges)[::-1].tolist():
        names[node - 1] += CHAIN_JOINER + names[node]
        names[node] = ""  # Keeping each tail of a long chain would take quadratic memory.
    labels, label = intern(names.tolist())
    return replace(forest, labels=labels, label=label).splice(merges)


def chain_sizes(forest: Forest) -> Ints:
    """Count the phrases in each collapsed chain, such as `S>>VP`. Any other node has 1."""
    joints = np.array([label.count(CHAIN_JOINER) for label in forest.labels], np.intp)
    return 1 + joints[forest.label] * ~forest.shape.is_leaf


def expand_unary(forest: Forest) -> Forest:
    """Undo `collapse_unary`. Without any chain, the very same forest is returned."""
    if not any(CHAIN_JOINER in label for label in forest.labels):
        return forest
    shape, sizes = forest.shape, chain_sizes(forest)
    is_chain = sizes > 1
    if not is_chain.any():
        return forest
    chains = [
        label.split(CHAIN_JOINER) if splits else [label]
        for label, splits in zip(forest.node_labels.tolist(), is_chain.tolist(), strict=True)
    ]
    nodes = np.repeat(np.arange(len(shape)), sizes)
    step = ranges(np.zeros_like(sizes), sizes)
    added = np.repeat(np.arange(len(shape)), sizes - 1)
    depth = shape.depth + coverage(added + 1, shape.end[added], len(shape))
    copies = forest.gather(nodes, depth[nodes] + step)
    labels, label = intern([label for chain in chains for label in chain])
    is_head = np.where(step > 0, ~forest.lacks_head[nodes], copies.is_head)
    return replace(copies, labels=labels, label=label, is_head=is_head)


class _Item(NamedTuple):
    """One child, or a run of children that is already grouped."""

    first: int
    last: int
    strength: float
    word: str = ""


class _Grouper:
    """Collects the first and last child of each `@` node to be made."""

    def __init__(self, order: Order, delimiters: Delimiters):
        self.order = order
        self.delimiters = delimiters
        self.groups: list[tuple[int, int]] = []

    def group_phrase(self, children: Sequence[_Item]) -> None:
        self._reduce(self._wrap_pairs(children))
        self.groups.pop()  # The last group is the phrase itself.

    def _join(self, left: _Item, right: _Item) -> _Item:
        self.groups.append((left.first, right.last))
        return _Item(left.first, right.last, max(left.strength, right.strength))

    def _wrap_pairs(self, children: Sequence[_Item]) -> list[_Item]:
        """Make one item of each pair of delimiters and all between them: `a ( b c ) d`."""
        items: list[_Item] = []
        waiting: dict[str, list[int]] = {}
        for child in children:
            starts = waiting.get(child.word)
            # An opener that an earlier pair swallowed no longer waits for its partner.
            while starts and not self._is_waiting(items, starts[-1], child.word):
                starts.pop()
            if starts:
                start = starts.pop()
                opener, *inside = items[start:]
                pair = [opener, self._reduce(inside), child] if inside else [opener, child]
                items[start:] = [self._grow(pair, len(pair) // 2)]
                continue
            for closer in self.delimiters.closers.get(child.word, ()):
                waiting.setdefault(closer, []).append(len(items))
            items.append(child)
        return items

    def _is_waiting(self, items: Sequence[_Item], start: int, closer: str) -> bool:
        return start < len(items) and closer in self.delimiters.closers.get(items[start].word, ())

    def _reduce(self, items: list[_Item]) -> _Item:
        """Make one item of all: punctuation first, and then outward from the strongest."""
        items = self._attach_unpaired(items)
        if self.order.needs_heads:
            strengths = [item.strength for item in items]
            return self._grow(items, strengths.index(max(strengths)))
        return self._grow(items, 0 if self.order is Order.LEFT_BRANCHING else len(items) - 1)

    def _attach_unpaired(self, items: list[_Item]) -> list[_Item]:
        """Join each lone mark to its neighbour: `tea , jam` gives `[tea ,] jam`."""
        joined: list[_Item] = []
        openers: list[_Item] = []
        for item in items:
            side = self.delimiters.sides.get(item.word)
            if side is Side.LEFT or (side is Side.BOTH and not joined):
                openers.append(item)
            elif side is not None and joined and not openers:
                joined[-1] = self._join(joined[-1], item)
            else:
                while openers:
                    item = self._join(openers.pop(), item)
                joined.append(item)
        return joined + openers

    def _grow(self, items: Sequence[_Item], head: int) -> _Item:
        """Join the head to its neighbours one at a time, one side before the other."""
        left, right = items[:head][::-1], items[head + 1 :]
        group = items[head]
        for item in [*left, *right] if self.order is Order.LEFT_FIRST else [*right, *left]:
            group = self._join(item, group) if item.first < group.first else self._join(group, item)
        return group


def _insert_intermediates(forest: Forest, first: Ints, last: Ints) -> Forest:
    """Put an `@` node over each run of siblings from `first` to `last`."""
    shape = forest.shape
    added = np.bincount(first, minlength=len(shape))
    depth = shape.depth + coverage(first, shape.end[last], len(shape))
    # The new nodes stand before their first child, and copy their phrase.
    nodes = np.repeat(np.arange(len(shape)), added + 1)
    levels_above = sums_before(added + 1)[nodes + 1] - 1 - np.arange(len(nodes))
    is_new = levels_above > 0
    binary = forest.gather(
        np.where(is_new, shape.parent[nodes], nodes), depth[nodes] - levels_above
    )
    names = [label and category(label) for label in forest.labels]
    labels, ids = intern([*forest.labels, *names])
    binary = replace(
        binary,
        labels=labels,
        label=ids[binary.label + is_new * len(names)],
        is_head=binary.is_head & ~is_new,
        is_intermediate=is_new,
    )
    # A phrase that came without a head stays without one.
    phrase = follow(np.where(is_new, binary.shape.parent, np.arange(len(nodes))))
    is_headed = ~forest.lacks_head[nodes[phrase]][binary.shape.parent]
    headed = spread_heads(binary)
    return headed.with_heads(headed.is_head & is_headed, headed.probability)
