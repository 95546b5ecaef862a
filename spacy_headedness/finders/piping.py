"""How a finder heads the trees that a program gives it, a batch at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from ..errors import HeadednessError
from ..treebanks.batches import Chunk, RawTree, stop
from ..treebanks.given import cut_given
from ..trees.arcs import Arcs
from ..trees.grove import Grove
from ..trees.tree import Tree, count_nodes, groves_of, trees_of
from .analysis import Analysis
from .base import Finder

# A batch of the first size hides NumPy's cost per call. The second bounds the memory.
_ENOUGH_NODES, _MAX_NODES = 15_000, 100_000


def head_trees(
    finder: Finder, sources: Iterable[tuple[Any, str]], *, overwrite: bool
) -> Iterator[Tree]:
    """Take each tree with the name that errors give it."""
    warnings_given: set[str] = set()
    count = 0
    for batch in _batches(sources):
        grove = _join(batch, first_number=count + 1)
        analysis = Analysis(grove.forest, finder, keep_marks=not overwrite)
        analysis.audit().warn(finder, warnings_given)

        def find_arcs(analysis: Analysis = analysis) -> Arcs | None:
            arcs = analysis.arcs
            analysis.audit().warn(finder, warnings_given)
            return arcs

        yield from trees_of(replace(grove, forest=analysis.trees, find_arcs=find_arcs))
        count += len(batch)


def _batches(sources: Iterable[tuple[Any, str]]) -> Iterator[list[Tree | RawTree]]:
    batch: list[Tree | RawTree] = []
    size = 0
    for tree, name in sources:
        if isinstance(tree, Tree):
            nodes, ends_batch = count_nodes(tree)
        else:
            tree = _cut_one(tree, name)
            nodes, ends_batch = tree[2].count(b"("), False
        batch.append(tree)
        size += nodes
        # A reader's batch that is taken whole needs no copying.
        if size >= _MAX_NODES or (size >= _ENOUGH_NODES and ends_batch):
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _cut_one(tree: Any, name: str) -> tuple[str, int, bytes]:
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


def _join(batch: list[Any], first_number: int) -> Grove:
    groves: list[Grove] = []
    for is_ours, run in groupby(batch, lambda tree: isinstance(tree, Tree)):
        if is_ours:
            groves += groves_of(list(run))
        else:
            parsed = Chunk(1, list(run)).parse()
            parsed.report(stop)
            groves.append(Grove(parsed.forest))
    ids: list[int | str] = []
    for grove in groves:
        number = first_number + len(ids)
        ids += grove.ids or range(number, number + len(grove.forest))
    return Grove.join(groves, ids)
