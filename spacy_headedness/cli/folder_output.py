"""Write a file for each text, where `-o` names a folder."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path, PurePath
from typing import TypeVar

from ..errors import HeadednessError
from ..files.output import staged
from ..finders.mismatches import Mismatches
from .streaming import Written, write_results

_Chunk = TypeVar("_Chunk")


def names_folder(output: str) -> bool:
    """Whether this value of `-o` ends in a slash, or is a folder already."""
    return output.endswith(("/", os.sep)) or os.path.isdir(output)


def write_files(
    work: Callable[[_Chunk], Written],
    texts: Iterable[tuple[PurePath, Iterable[_Chunk]]],
    places: "Places",
    skip_bad: bool,
    processes: int,
) -> Mismatches:
    """Write what `work` makes of each text's chunks. No file appears unless all are complete."""
    drafts: deque[Path] = deque()
    mismatches = Mismatches()
    with ExitStack() as staging, open(os.devnull, "wb") as nowhere:

        def chunks() -> Iterator[_Chunk]:
            for name, own_chunks in texts:
                draft = staging.enter_context(staged(places.take(name)))
                draft.touch()
                for chunk in own_chunks:
                    drafts.append(draft)
                    yield chunk

        for result in write_results(work, chunks(), nowhere, skip_bad, processes):
            with drafts.popleft().open("ab") as stream:
                stream.write(result.data)
            mismatches += result.mismatches
    return mismatches


class Places:
    """Gives each text a path of its own in the folder, and none that holds input."""

    def __init__(self, folder: Path, suffix: str, inputs: Sequence[str]):
        self._folder, self._suffix = folder, suffix
        self._inputs = {Path(path).resolve() for path in inputs}
        self._taken: set[str] = set()

    def take(self, name: PurePath) -> Path:
        """`a.txt` becomes `a.mrg`. If `a.md` has had that name, it becomes `a.txt.mrg`."""
        name = name.with_suffix("") if name.suffix == ".gz" else name
        for stem in (name.with_suffix(""), name):
            path = self._folder / f"{stem}{self._suffix}"
            if (key := str(path).casefold()) not in self._taken:  # Some disks ignore case.
                break
        else:
            raise HeadednessError("would hold two texts. Parse them in separate runs.", str(path))
        real = path.resolve()
        if real.is_dir() or (real.exists() and self._inputs.intersection([real, *real.parents])):
            raise HeadednessError("is a folder, or is read as input. Give -o another.", str(path))
        self._taken.add(key)
        return path
