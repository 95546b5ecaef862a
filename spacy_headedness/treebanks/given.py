"""Trees that a program hands over: bracket text, NLTK's, ours, or any that print as brackets."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..errors import HeadednessError
from ..trees.tree import Tree, nltk_to_brackets
from .batches import RawTree
from .cutting import cut_trees
from .decoding import decode_blocks
from .one_liners import plain_leaves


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
