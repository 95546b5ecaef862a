"""Run a job over chunks of trees, in one process or several, and write in order."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, TypeVar

from ..errors import HeadednessError, RefusedTree
from ..files.output import open_output
from ..finders.mismatches import Mismatches
from ..formats.batches import Batch, Chunk
from ..formats.reading import Paths, ReadOptions, read_chunks
from ..formats.reversible import carry_markup
from ..trees.arrays import keep_freed_memory
from .finder_choice import FinderChoice
from .messages import FaultLog, progress_bar, say
from .options import check_output
from .workers import results_in_order

_Item = TypeVar("_Item")
_Chunk = TypeVar("_Chunk")
_Written = TypeVar("_Written", bound="Written")

Texts = tuple[list[str], Mismatches]
"""The text of each tree of a batch, and what the finder met there."""


@dataclass(frozen=True)
class Job:
    write: Callable[[Batch], Texts]
    """It is sent to the workers, so it must pickle."""
    choice: FinderChoice | None = None
    needs_words: bool = False
    one_per_line: bool = True
    """If so, a skipped tree leaves a blank line, and line numbers still match."""
    carries_markup: bool = False
    """Whether trees of markup alone, which `needs_words` takes out, go into the CoNLL-U."""
    header: str = ""


@dataclass
class Written:
    """The output for one chunk."""

    data: bytes
    sentences: int
    """How far the progress bar moves."""
    faults: list[HeadednessError] = field(default_factory=list)
    mismatches: Mismatches = field(default_factory=Mismatches)
    warnings: list[str] = field(default_factory=list)


def run_job(
    job: Job,
    files: Paths,
    reading: ReadOptions,
    output: Path | None,
    skip_bad: bool,
    processes: int,
) -> None:
    check_output(output, *map(str, files))
    keep_freed_memory()
    chunks = read_chunks(files, reading)
    work = partial(_run, job)
    mismatches = write_in_order(work, chunks, output, skip_bad, processes, header=job.header)
    if job.choice:
        job.choice.warn(mismatches)


def write_in_order(
    work: Callable[[_Chunk], Written],
    chunks: Iterable[_Chunk],
    output: Path | None,
    skip_bad: bool,
    processes: int,
    unit: str = "sentence",
    header: str = "",
) -> Mismatches:
    """Write what `work` makes of each chunk, with progress and faults. Return all mismatches."""
    mismatches = Mismatches()
    with open_output(output) as stream:
        stream.write(header.encode())
        for result in write_results(work, chunks, stream, skip_bad, processes, unit):
            mismatches += result.mismatches
    return mismatches


def write_results(
    work: Callable[[_Chunk], _Written],
    chunks: Iterable[_Chunk],
    stream: IO[bytes],
    skip_bad: bool,
    processes: int,
    unit: str = "sentence",
) -> Iterator[_Written]:
    """The same on an open stream, for a verb that writes more. Yield each result once written."""
    faults = FaultLog(skip_bad, unit)
    with progress_bar(unit) as progress, results_in_order(work, chunks, processes) as results:
        for result in results:
            for fault in result.faults:
                faults(fault)
            for warning in result.warnings:
                say(f"Warning: {warning}")
            stream.write(result.data)
            stream.flush()  # The next verb in a pipe can begin.
            progress.update(result.sentences)
            yield result
    faults.finish()


def chunks_of(
    items: Iterable[_Item], size_of: Callable[[_Item], int], limit: int
) -> Iterator[list[_Item]]:
    chunk, size = [], 0
    for item in items:
        chunk.append(item)
        size += size_of(item)
        if size >= limit:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def join_lines(lines: list[str], skipped: Iterable[int]) -> bytes:
    """One tree a line, with a blank line at each skipped position."""
    for position in skipped:
        lines.insert(position, "")
    return "\n".join([*lines, ""]).encode(errors="replace")


def _write_good_trees(job: Job, batch: Batch) -> tuple[Batch, Texts]:
    while batch.numbers:
        try:
            return batch, job.write(batch)
        except RefusedTree as error:
            batch = batch.refuse([error.position], error.problem)
    return batch, ([], Mismatches())


def _run(job: Job, chunk: Chunk) -> Written:
    batch = chunk.parse().refuse_wordless() if job.needs_words else chunk.parse()
    batch, (texts, mismatches) = _write_good_trees(job, batch)
    if job.carries_markup:
        texts = carry_markup(texts, batch)
    bad = sorted(batch.faults)
    if job.one_per_line:
        written = sorted([*batch.numbers, *bad])
        data = join_lines(texts, [bisect_left(written, number) for number in bad])
    else:
        data = "".join(texts).encode(errors="replace")
    return Written(data, len(chunk.trees), [batch.faults[number] for number in bad], mismatches)
