"""Run a job over chunks of trees, in one process or several, and write in order."""

import multiprocessing
import os
import signal
import threading
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, Any, TypeVar

from threadpoolctl import threadpool_limits

from ..errors import HeadednessError, RefusedTree, command_line_wording
from ..files.output import open_output
from ..finders.mismatches import Mismatches
from ..formats.batches import Batch, Chunk
from ..formats.reading import Paths, ReadOptions, read_chunks
from ..formats.reversible import carry_markup
from ..trees.arrays import keep_freed_memory
from .finder_choice import FinderChoice
from .messages import FaultLog, progress_bar, say
from .options import check_output

_Item = TypeVar("_Item")
_Chunk = TypeVar("_Chunk")
_Result = TypeVar("_Result")
_Written = TypeVar("_Written", bound="Written")

_CHUNKS_AHEAD_PER_WORKER = 3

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
    """Do the same on an open stream, and yield each result once it is written."""
    faults = FaultLog(skip_bad, unit)
    with progress_bar(unit) as progress, results_in_order(work, chunks, processes) as results:
        for result in results:
            for fault in result.faults:
                faults(fault)
            for warning in result.warnings:
                say(f"Warning: {warning}")
            stream.write(result.data)
            stream.flush()  # The next command in a pipe can begin.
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
    """Write one tree a line, with a blank line at each skipped position."""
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


@contextmanager
def results_in_order(
    work: Callable[[_Chunk], _Result], chunks: Iterable[_Chunk], processes: int
) -> Iterator[Iterator[_Result]]:
    """Give `work(chunk)` for each chunk, reading only a few chunks ahead.

    With several processes, `work`, the chunks and the results must pickle. Each worker
    receives `work` once, so it may hold a model, or load one on its first call.
    """
    # Our matrix products are small. More BLAS threads only spin, and slow the workers down.
    with threadpool_limits(1):
        if processes == 1:
            yield map(work, chunks)
        else:
            with closing(_run_in_workers(work, chunks, processes)) as results:
                yield results


def _run_in_workers(
    work: Callable[[_Chunk], _Result], chunks: Iterable[_Chunk], processes: int
) -> Generator[_Result, None, None]:
    running: deque[Future[_Result]] = deque()
    pool = ProcessPoolExecutor(processes, initializer=_start_worker, initargs=(work,))
    try:
        for chunk in chunks:  # `Executor.map` would read the whole input first.
            running.append(pool.submit(_work_on, chunk))
            if len(running) > _CHUNKS_AHEAD_PER_WORKER * processes:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except BrokenProcessPool:
        raise HeadednessError(
            "A worker process died, perhaps for lack of memory, so the output is incomplete. "
            "Run again with a lower --n-process."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


_work_of_this_process: Callable[[Any], Any]


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work_of_this_process
    _work_of_this_process = work
    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work_on(chunk: Any) -> Any:
    with command_line_wording():
        return _work_of_this_process(chunk)
