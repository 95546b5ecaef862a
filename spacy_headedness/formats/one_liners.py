"""The words and tags of one ordinary tree on one line.

The general reader works on arrays, whose fixed costs are twenty times this for a single
tree. Anything unusual or wrong is left to it, so this module raises no error.
"""

import re
from functools import lru_cache
from itertools import accumulate, chain, compress

from ..trees import families
from ..trees.labels import category, unescape_all

_LEAF = re.compile(r"\(([^ ()]+) ([^ ()]+)\)")
# What stands between two leaves, as in `)) (VP (NP `.
_GAP = re.compile(r"((?: ?\))*) ?((?:\([^ ()]* ?)*)")
# Head marks, the numbered words of discontinuous trees, and OntoNotes' slashed full stops.
_SPECIAL = re.compile(r"=H|\d=| /[-.?!]\)")
# What a leaf is can depend on its tree, where that has labels of these kinds.
_SPECIAL_LABELS = families.HISTORICAL | families.NOTE | families.MARKUP
_SPECIAL_TAGS = _SPECIAL_LABELS | families.PHRASE | families.ID
# Past this size, the general reader is as quick. It also enforces the limits.
_MAX_CHARACTERS = 5000
# More brackets than any such line can have opened, so a gap with this step spoils its tree.
_SPOILT = (-_MAX_CHARACTERS, 0)


def plain_leaves(text: str) -> tuple[list[str], list[str]] | None:
    """Give the tags and words of the bare tree, or None if the text needs the general reader.

    >>> plain_leaves("(NP (JJ green) (NN-HLN tea))"), plain_leaves("(NP (JJ green) tea)")
    ((['JJ', 'NN'], ['green', 'tea']), None)
    """
    text = text.strip(" \n")
    if len(text) > _MAX_CHARACTERS or not text.isprintable():
        return None
    if ("=" in text or " /" in text) and _SPECIAL.search(text):
        return None
    pieces = _LEAF.split(text)
    tags = list(map(_plain_tag, pieces[1::3]))
    if None in tags or not any(tags) or not _is_one_phrase(pieces[::3]):
        return None
    return list(filter(None, tags)), unescape_all(list(compress(pieces[2::3], tags)))


def _is_one_phrase(gaps: list[str]) -> bool:
    """Whether the depth starts at 0, and comes back to it only at the end."""
    depths = list(accumulate(chain.from_iterable(map(_depth_steps, gaps))))
    return depths[0] == depths[-2] == depths[-1] == 0 and min(depths[1:-2]) > 0


@lru_cache(maxsize=1 << 12)
def _depth_steps(gap: str) -> tuple[int, int]:
    """How far the gap goes up, and then down. A treebank has few distinct gaps."""
    match = _GAP.fullmatch(gap)
    if not match or any(
        families.kinds_of(label) & _SPECIAL_LABELS for label in match[2].replace("(", " ").split()
    ):
        return _SPOILT
    return -match[1].count(")"), match[2].count("(")


@lru_cache(maxsize=1 << 12)
def _plain_tag(tag: str) -> str | None:
    """The category, which is empty for an empty element, or None for a special tag."""
    kinds = families.kinds_of(tag)
    return None if kinds & _SPECIAL_TAGS else "" if kinds & families.EMPTY else category(tag)
