"""Apply a function to a stream of chunks, in one process or several, and keep their order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from ..errors import HeadednessError, command_line_wording

_Chunk = TypeVar("_Chunk")
_Result = TypeVar("_Result")

_CHUNKS_AHEAD_PER_WORKER = 3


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
