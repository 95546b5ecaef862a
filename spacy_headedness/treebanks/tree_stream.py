"""`read_trees`: the verbs' reader, for Python."""

import os
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import HeadednessError, HeadednessWarning, option
from ..trees.arrays import keep_freed_memory
from ..trees.grove import Grove
from ..trees.tree import Tree, trees_of
from .batches import Chunk
from .formats import Format
from .reading import ReadOptions, read_chunks
from .splits import Split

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
        trees = trees_of(Grove(batch.forest, batch.ids))
        for number, fault in sorted(batch.faults.items()):
            if not skip_bad:
                yield from trees[: sum(good < number for good in batch.numbers)]
                problem = f"{fault.problem} ({option('skip_bad', True)} skips such sentences.)"
                raise HeadednessError(problem, fault.source, fault.line)
            warnings.warn(f"Skipped {fault}", HeadednessWarning, stacklevel=2)
        yield from trees
