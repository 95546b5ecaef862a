"""The forms in which trees are written for users and for other tools."""

import re
from dataclasses import dataclass, replace

from ..trees.arrays import Bools
from ..trees.bare import has_words
from ..trees.brackets import write_brackets
from ..trees.forest import Forest
from ..trees.labels import CHAIN_JOINER, WRAPPER, category
from ..trees.lexicalization import lexicalize

_SPACE = re.compile(r"\s")


@dataclass(frozen=True)
class TreeStyle:
    marks: bool = True
    """Whether `=H` follows each head child."""
    bare: bool = False
    """Whether the trees are stripped down, as `strip_trees` does."""
    lexicalized: bool = False
    """Whether each phrase has its head word and tag, as in `NP[tea/NN]`."""

    def write(self, forest: Forest) -> list[str]:
        """Write a line for each tree. In the bare style, a tree without words gets none."""
        if self.bare:
            forest = strip_trees(forest)
        if self.lexicalized:
            forest = lexicalize(forest, with_roots=not self.bare)
        if self.marks:
            forest = replace(forest, is_head=shown_marks(forest))
        return write_brackets(forest, heads=self.marks)


def shown_marks(forest: Forest) -> Bools:
    """Say which heads get a mark. Empty elements get none: other tools misread `-NONE-=H`."""
    return forest.is_head & (has_words(forest) | ~forest.shape.is_leaf)


def strip_trees(forest: Forest) -> Forest:
    """Give the trees as parsers read them: under `ROOT`, with only categories and words.

    >>> from ..trees.brackets import read_brackets
    >>> write_brackets(strip_trees(read_brackets("(S-IMP (NP-SBJ (-NONE- *)) (VP (VB Go)))")))
    ['(ROOT (S (VP (VB Go))))']
    """
    forest = forest.without_columns().splice(~has_words(forest)).relabel(_categories)
    # Other readers would cut a leaf at a space.
    forest = replace(forest, words=[_SPACE.sub("_", x) for x in forest.words])
    return forest.wrap(WRAPPER)


def _categories(label: str) -> str:
    parts = label.partition("##")[0].split(CHAIN_JOINER)
    return CHAIN_JOINER.join(map(category, parts)) if all(parts) else category(label)
