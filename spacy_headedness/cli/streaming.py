"""Run a job over chunks of trees, in one process or several, and write in order."""

import multiprocessing
import os
import signal
import threading
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from ..errors import HeadednessError
from ..finders.audit import LabelCounts
from ..treebanks.batches import Batch, Chunk
from ..treebanks.output import open_output
from ..treebanks.reading import Paths, ReadOptions, read_chunks
from .heading import Heading
from .messages import FaultLog, progress_bar
from .options import check_output


@dataclass(frozen=True)
class Job:
    write: Callable[[Batch], list[str]]
    """Gives the text of each tree. It is sent to the workers, so it must pickle."""
    heading: Heading | None = None
    needs_words: bool = False
    one_per_line: bool = True
    """If so, a skipped tree leaves a blank line, and line numbers still match."""


@dataclass
class _Result:
    data: bytes
    size: int
    faults: list[HeadednessError]
    labels: LabelCounts


def run_job(
    job: Job,
    files: Paths,
    reading: ReadOptions,
    output: Path | None,
    skip_bad: bool,
    processes: int,
) -> None:
    check_output(output, *map(str, files))
    chunks, faults = read_chunks(files, reading), FaultLog(skip_bad)
    labels: LabelCounts = Counter()
    # Once glibc has seen a block this large freed, it keeps that much for reuse. Otherwise
    # it returns every chunk's arrays to the system, and page faults take a third of the time.
    np.empty(30 << 20, np.uint8)
    # The products are small. More BLAS threads only spin, and slow the workers down.
    with open_output(output) as stream, progress_bar() as progress, threadpool_limits(1):
        if processes > 1:
            results = _run_in_workers(job, chunks, processes)
        else:
            results = (_run(job, chunk) for chunk in chunks)
        with closing(results):
            for result in results:
                for fault in result.faults:
                    faults(fault)
                stream.write(result.data)
                labels += result.labels
                progress.update(result.size)
    if job.heading:
        job.heading.warn(labels)
    faults.finish()


def join_lines(lines: list[str], skipped: Iterable[int]) -> bytes:
    """One tree a line, with a blank line at each skipped position."""
    for position in skipped:
        lines.insert(position, "")
    return "\n".join([*lines, ""]).encode(errors="replace")


def _run(job: Job, chunk: Chunk) -> _Result:
    batch = chunk.parse().refuse_wordless() if job.needs_words else chunk.parse()
    texts, bad = job.write(batch) if batch.numbers else [], sorted(batch.faults)
    if job.one_per_line:
        data = join_lines(texts, [number - chunk.first_number for number in bad])
    else:
        data = "".join(texts).encode()
    labels = job.heading.count_asked(batch.forest) if job.heading else Counter()
    return _Result(data, len(chunk.trees), [batch.faults[number] for number in bad], labels)


_worker_job: Job


def _start_worker(job: Job) -> None:
    global _worker_job
    _worker_job = job
    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_worker_job(chunk: Chunk) -> _Result:
    return _run(_worker_job, chunk)


def _run_in_workers(
    job: Job, chunks: Iterable[Chunk], count: int
) -> Generator[_Result, None, None]:
    running: deque[Future[_Result]] = deque()
    pool = ProcessPoolExecutor(count, initializer=_start_worker, initargs=(job,))
    try:
        for chunk in chunks:
            running.append(pool.submit(_run_worker_job, chunk))
            if len(running) > 3 * count:  # `Executor.map` would read the whole input first.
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
