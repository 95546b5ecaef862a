"""Trees that a program hands over: bracket text, NLTK's, ours, or any that print as brackets."""

import re
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import compress
from operator import or_
from typing import Any

from ..errors import HeadednessError
from ..trees import families
from ..trees.tree import Tree, nltk_to_brackets
from .batches import RawTree
from .cutting import cut_trees
from .decoding import decode_blocks

_LEAF = re.compile(r"\(([^\s()]+) ([^\s()]+)\)")
# What stands around the leaves, each of which is reduced to a line break.
_PHRASES = re.compile(r"(?:(?:\([^\s()]* ?)*\n(?: ?\))* ?)+")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"()"))
_PARENTHESES_TO_SPACES = str.maketrans("()", "  ")
# Head marks, the numbered words of discontinuous trees, and OntoNotes' slashed full stops.
_SPECIAL = re.compile(r"=H|\d=| /")
# What a leaf is can depend on its tree, where that has labels of these kinds.
_SPECIAL_LABELS = families.HISTORICAL | families.NOTE
_SPECIAL_TAGS = _SPECIAL_LABELS | families.PHRASE | families.MARKUP | families.ID
# Past this size, the general reader is as quick. It also enforces the limits.
_MAX_PLAIN_CHARACTERS = 5000


def is_one_source(trees: Any) -> bool:
    """Whether this is a tree or a text, and not a collection of these."""
    is_text = isinstance(trees, str | bytes)
    return is_text or hasattr(trees, "label") or not isinstance(trees, Iterable)


def name_sources(trees: Any) -> Iterator[tuple[Any, str]]:
    """Each tree or text, with the name that errors give it."""
    if is_one_source(trees):
        return iter([(trees, "<trees>")])
    return ((tree, f"<trees[{number}]>") for number, tree in enumerate(trees))


def as_text(tree: Any) -> str | bytes:
    if isinstance(tree, str | bytes):
        return tree
    is_nltk = isinstance(tree, list) and hasattr(tree, "label")
    return nltk_to_brackets(tree) if is_nltk else str(tree)


def cut_given(tree: Any, source: str) -> list[RawTree]:
    """The trees in one source, as the reader of files would find them."""
    text = as_text(tree)
    if isinstance(text, bytes):
        data, blocks = text, decode_blocks([text], source=source)
    else:
        data = text.encode(errors="surrogatepass")
        if isinstance(tree, Tree) or plain_leaves(text):
            return [(source, 1, data)]
        blocks = decode_blocks([data], "utf-8")
    found = list(cut_trees(blocks, source))
    if not found and data.strip():
        shown = data[:40].decode(errors="ignore")
        raise HeadednessError(f"{shown!r} is not a tree. Give brackets: (NP (NN tea)).", source)
    return found


def plain_leaves(text: str) -> tuple[list[str], list[str]] | None:
    """The tags and escaped words, if the text is one line with one tree and nothing special.

    The general reader works on arrays, whose fixed costs are ten times this for one tree.

    >>> plain_leaves("(NP (JJ green) (NN tea))"), plain_leaves("(NP (JJ green) tea)")
    ((['JJ', 'NN'], ['green', 'tea']), None)
    """
    text = text.strip(" \n")
    if len(text) > _MAX_PLAIN_CHARACTERS or not text.isprintable() or _SPECIAL.search(text):
        return None
    pieces = _LEAF.split(text)
    phrases, tags, words = "\n".join(pieces[::3]), pieces[1::3], pieces[2::3]
    if not _PHRASES.fullmatch(phrases) or not _is_one_bracket(text):
        return None
    labels = phrases.translate(_PARENTHESES_TO_SPACES).split()
    tag_kinds = _kinds_among(tags)
    if tag_kinds & _SPECIAL_TAGS or _kinds_among(labels) & _SPECIAL_LABELS:
        return None
    if tag_kinds & families.EMPTY:
        is_word = [not families.kinds_of(tag) & families.EMPTY for tag in tags]
        tags, words = list(compress(tags, is_word)), list(compress(words, is_word))
    return (tags, words) if words else None


def _is_one_bracket(text: str) -> bool:
    inside = text.encode().translate(None, _NOT_BRACKETS)[1:-1]
    while b"()" in inside:
        inside = inside.replace(b"()", b"")
    return not inside


def _kinds_among(labels: list[str]) -> int:
    return reduce(or_, map(families.kinds_of, labels), 0)
