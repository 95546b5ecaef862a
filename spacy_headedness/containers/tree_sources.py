"""How a program's trees come in: from files, or as text, NLTK's trees or any like them."""

import os
import warnings
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from ..errors import HeadednessError, HeadednessWarning, option
from ..files.encodings import Decoder, TextFile
from ..formats.batches import Chunk, RawTree, stop
from ..formats.cutting import cut_trees
from ..formats.one_liners import plain_leaves
from ..formats.reading import Format, ReadOptions, read_chunks
from ..formats.splits import Split
from ..trees.annotated_forest import AnnotatedForest
from ..trees.arrays import keep_freed_memory
from .tree import Tree, annotated_forests_of, count_nodes, nltk_to_brackets, trees_of

# A batch of the first size hides NumPy's cost per call. The second bounds the memory.
_ENOUGH_NODES, _MAX_NODES = 15_000, 100_000

_Path = str | os.PathLike[str]


def read_trees(
    path: _Path | Iterable[_Path],
    *,
    format: str | None = None,
    encoding: str | None = None,
    split: str | None = None,
    skip_bad: bool = False,
) -> Iterator[Tree]:
    """Stream the trees of a file, a folder or an archive, or of a list of these.

    A tree of markup alone, such as `( (CODE <TEXT>))`, is no sentence and is left out.

    path: `-` stands for standard input.
    format: `brackets`, `corenlp`, `sinica` or `conll2012`, if detection fails.
    encoding: The text's encoding, if detection fails.
    split: One part of a known treebank, such as `ptb:train`.
    skip_bad: Whether to warn of a bad sentence and go on, instead of raising an error.
    """
    if hasattr(path, "read"):
        raise HeadednessError("read_trees takes a path and not an open file. Pass its name.")
    paths = [path] if isinstance(path, str | os.PathLike) else list(path)
    if isinstance(path, str) and path.lstrip().startswith("(") and not os.path.exists(path):
        raise HeadednessError("read_trees takes a path. Read brackets with Tree.from_brackets.")
    if format is not None and format not in (choices := [choice.value for choice in Format]):
        raise HeadednessError(f"There is no format {format!r}. Choose {', '.join(choices)}.")
    options = ReadOptions(
        None if format is None else Format(format), encoding, Split.named(split) if split else None
    )
    return _stream(read_chunks([Path(x) for x in paths], options), skip_bad)


def _stream(chunks: Iterable[Chunk], skip_bad: bool) -> Iterator[Tree]:
    keep_freed_memory()
    for chunk in chunks:
        batch = chunk.parse().without_markup()
        trees = trees_of(AnnotatedForest(batch.forest, batch.ids))
        for number, fault in sorted(batch.faults.items()):
            if not skip_bad:
                yield from trees[: sum(good < number for good in batch.numbers)]
                problem = f"{fault.problem} ({option('skip_bad', True)} skips such sentences.)"
                raise HeadednessError(problem, fault.source, fault.line)
            warnings.warn(f"Skipped {fault}", HeadednessWarning, stacklevel=2)
        yield from trees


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
    if isinstance(text, str) and (isinstance(tree, Tree) or plain_leaves(text)):
        return [(source, 1, text)]
    if isinstance(text, bytes):
        file = Decoder().open([text], source)
    else:
        file = TextFile(source, iter([text]), text)
    found = list(cut_trees(file.pieces(), source))
    if not found and text.strip():
        shown = file.sample[:40]
        raise HeadednessError(f"{shown!r} is not a tree. Give brackets: (NP (NN tea)).", source)
    return found


def batch_trees(sources: Iterable[tuple[Any, str]]) -> Iterator[AnnotatedForest]:
    """Take trees of any kind, each with the name that errors give it, and give them in batches."""
    count = 0
    for batch in _batches(sources):
        yield _join(batch, first_number=count + 1)
        count += len(batch)


def _batches(sources: Iterable[tuple[Any, str]]) -> Iterator[list[Tree | RawTree]]:
    batch: list[Tree | RawTree] = []
    size = 0
    for tree, name in sources:
        if isinstance(tree, Tree):
            nodes, ends_batch = count_nodes(tree)
        else:
            tree = _cut_one(tree, name)
            nodes, ends_batch = tree[2].count("("), False
        batch.append(tree)
        size += nodes
        # A reader's batch that is taken whole needs no copying.
        if size >= _MAX_NODES or (size >= _ENOUGH_NODES and ends_batch):
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _cut_one(tree: Any, name: str) -> tuple[str, int, str]:
    found = []
    for source, line, text in cut_given(tree, name):
        if isinstance(text, HeadednessError):
            raise text
        found.append((source, line, text))
    if not found:
        raise HeadednessError("holds no tree. Leave it out, or read files with read_trees.", name)
    if len(found) > 1:
        problem = f"expected one tree, but found {len(found)}. Give finder.pipe a list of trees."
        raise HeadednessError(problem, name)
    return found[0]


def _join(batch: list[Any], first_number: int) -> AnnotatedForest:
    """A tree without an id of its own is numbered by its place among all that were given."""
    forests: list[AnnotatedForest] = []
    ids: list[int | str] = []
    for is_ours, run in groupby(batch, lambda tree: isinstance(tree, Tree)):
        if is_ours:
            found = list(annotated_forests_of(list(run)))
        else:
            parsed = Chunk(first_number + len(ids), list(run)).parse()
            parsed.report(stop)
            found = [AnnotatedForest(parsed.forest, parsed.ids)]
        for annotated in found:
            number = first_number + len(ids)
            ids += annotated.ids or range(number, number + len(annotated.forest))
        forests += found
    return AnnotatedForest.join(forests, ids)
