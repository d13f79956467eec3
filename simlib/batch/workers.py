"""Sharing work out among threads, among the pool's processes, or among the workers of a user's executor.

A chunk is a run of consecutive games. Chunks are kept short, so that progress shows and an interrupt is
heard. A `Job` is one piece of work, such as a chunk, that has been sent to an executor.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import (
    FIRST_EXCEPTION,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ThreadPoolExecutor,
    wait,
)
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from math import ceil
from queue import SimpleQueue
from traceback import walk_tb
from typing import Generic, NamedTuple, TypeVar

import cloudpickle

from simlib.core.inputs.checks import short_repr
from simlib.core.system.machine import count_cores
from simlib.core.system.pool import QueuedJob, WorkQueue, limit_processes
from simlib.core.system.progress import Cancelled, progress, watch_progress

T = TypeVar("T")

REMOTE_WORKERS = 32  # The number of workers that a user's executor is taken to have, unless they say.

_CHUNK_SECONDS = 0.1  # The time that a chunk should take.
_REMOTE_CHUNK_SECONDS = 0.5  # On a user's executor it must be long enough to outweigh the journey.
_THREAD_SECONDS = 0.001  # Shorter chunks are played on the spot, which is quicker than waking a thread.
_SHORTEST_SECONDS = 1e-6  # A chunk counts as taking at least this long, since the clock may not have moved.
_MAX_GROWTH = 16  # A chunk has at most so many times the games of the one that was last timed.
_CHUNKS_A_WORKER = 3  # So many are sent ahead, so that no worker has to wait.
_QUEUED_CHUNKS_A_WORKER = 6  # A `WorkQueue` needs more, so that this process has some to do as well.

_RETRIES = 3  # Work whose result was lost is sent again so many times.
_POLL_SECONDS = 0.1


def run_in_chunks(
    work: Callable[[int, int], T],
    games: range,
    label: str,
    workers: int,
    executor: Executor | None,
    code_digest: Callable[[], str] | None = None,
) -> Generator[tuple[int, T], None, None]:
    """Call `work(first, count)` for each chunk of the games, and yield each `first` and result in order.

    The first chunk is one game, and later ones are sized by the time that earlier ones took. With no
    executor, work begins on the caller's thread. It moves to a pool of threads once chunks are long enough,
    unless there is only one worker. Work in Python goes to a `WorkQueue` instead, which needs `code_digest`.
    """
    if executor is None:
        workers = min(workers, count_cores())  # More threads would be no faster, and each takes memory.
    target_seconds = _REMOTE_CHUNK_SECONDS if executor else _CHUNK_SECONDS
    pending: deque[_Chunk[T]] = deque()

    def cancel_pending() -> None:
        for chunk in pending:
            chunk.job.cancel()

    with ExitStack() as stack:
        report_progress = stack.enter_context(progress(label, len(games), "games"))
        timed_work = partial(_run_timed, work)
        queue = None
        if code_digest and executor is None and workers > 1:
            with limit_processes(workers):
                queue = stack.enter_context(WorkQueue(timed_work, code_digest))
        stack.callback(cancel_pending)

        next_game = games.start
        chunk_size = 1
        while pending or next_game < games.stop:
            active_workers = workers if executor or queue else 1
            max_pending = 1
            if executor or queue:
                max_pending = workers * (_QUEUED_CHUNKS_A_WORKER if queue else _CHUNKS_A_WORKER)
            while next_game < games.stop and len(pending) < max_pending:
                # Chunks shrink towards the end, so that the workers finish together.
                count = min(chunk_size, ceil((games.stop - next_game) / active_workers))
                chunk_work = partial(timed_work, next_game, count)
                job = queue.add(next_game, count) if queue else Job(executor, chunk_work)
                pending.append(_Chunk(next_game, count, job))
                next_game += count

            chunk = pending[0]  # It stays pending for now, so that an interrupt cancels it too.
            result, seconds = chunk.job.result(report_progress)
            pending.popleft()

            chunk_size = _next_chunk_size(chunk.games, seconds, target_seconds)
            if not executor and not queue and workers > 1 and seconds > _THREAD_SECONDS:
                executor = ThreadPoolExecutor(workers)
                stack.callback(executor.shutdown, wait=False)
            report_progress(chunk.games)
            yield chunk.first_game, result


class _Chunk(NamedTuple, Generic[T]):
    first_game: int
    games: int
    job: "Job[tuple[T, float]] | QueuedJob[tuple[T, float]]"


def _run_timed(work: Callable[[int, int], T], first: int, count: int) -> tuple[T, float]:
    """Return the result of a chunk's work, and the seconds that it took."""
    start = time.perf_counter()
    result = work(first, count)
    return result, time.perf_counter() - start


def _next_chunk_size(games: int, seconds: float, target_seconds: float) -> int:
    """Return how many games should take `target_seconds`, now that so many `games` took `seconds`."""
    ideal_size = int(games * target_seconds / max(seconds, _SHORTEST_SECONDS))
    return max(1, min(_MAX_GROWTH * games, ideal_size))


def run_side_by_side(
    work: Callable[[T], object], lists: Sequence[Sequence[T]], report_progress: Callable[[int], None]
) -> None:
    """Do the work for each item, with a thread for each list. An error or an interrupt stops them all."""
    if len(lists) == 1:  # Only the caller's own thread can interrupt a user's code.
        for item in lists[0]:
            work(item)
            report_progress(1)
        return

    items_done: SimpleQueue[T] = SimpleQueue()
    must_stop = threading.Event()

    def stop_if_told(label: str, share_done: float) -> None:
        if must_stop.is_set():
            raise Cancelled

    def work_through(items: Sequence[T]) -> None:
        with watch_progress(stop_if_told):
            for item in items:
                stop_if_told("", 0)
                work(item)
                items_done.put(item)

    with ThreadPoolExecutor(len(lists)) as threads:
        try:
            running = {threads.submit(work_through, items) for items in lists}
            while running:
                ended, running = wait(running, _POLL_SECONDS, FIRST_EXCEPTION)
                for future in ended:
                    future.result()  # This raises its error, if it had one.
                report_progress(len([items_done.get() for _ in range(items_done.qsize())]))
        finally:
            must_stop.set()


def check_executor(executor: object) -> None:
    """Check what a user gave as the argument `executor`."""
    if executor is not None and not isinstance(executor, Executor):
        hint = ": call its get_executor()" if hasattr(executor, "get_executor") else ""
        raise ValueError(f"executor must be a concurrent.futures.Executor, not {short_repr(executor)}{hint}")


class Job(Generic[T]):
    """Work that is sent to an executor at once, or done on the spot if there is none."""

    def __init__(self, executor: Executor | None, work: Callable[[], T]) -> None:
        self._executor = executor
        self._work = work
        self._future = self._start()

    def cancel(self) -> bool:
        return self._future.cancel()

    def result(self, report_progress: Callable[[int], None]) -> T:
        """Wait for the work, and return its result. If the executor lost that, send the work again."""
        self._wait(report_progress)
        try:
            for _ in range(_RETRIES):
                if not _is_lost_result(self._future.exception()):
                    break
                self._future = self._start()
                self._wait(report_progress)
            return self._future.result()
        except CancelledError:
            raise BrokenExecutor(
                "the executor was closed before its work was done. Start a new one, or leave it out to use "
                "threads."
            ) from None
        except BrokenProcessPool as error:
            raise BrokenProcessPool(
                "a worker process died. It may have run out of memory, or been started by a script whose "
                'work is not under `if __name__ == "__main__":`. Start a new executor, or leave it out to '
                "use threads."
            ) from error

    def _start(self) -> Future[T]:
        if self._executor:
            return self._executor.submit(_PicklableWork(self._work))
        future: Future[T] = Future()
        future.set_result(self._work())
        return future

    def _wait(self, report_progress: Callable[[int], None]) -> None:
        """Wait, and keep reporting no progress, since that is when an interrupt or a cancel is raised."""
        while not self._future.done():  # `wait` alone never hears of work that a pool dropped as it closed.
            wait([self._future], timeout=_POLL_SECONDS)
            report_progress(0)
        # Ctrl-C in a terminal also reaches the workers, so raise the interrupt before their failure.
        report_progress(0)


@dataclass(frozen=True)
class _PicklableWork(Generic[T]):
    """Work that can be pickled even if part of it was typed in a cell, which a new process cannot import."""

    work: Callable[[], T]

    def __call__(self) -> T:
        return self.work()

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:
        try:
            return cloudpickle.loads, (cloudpickle.dumps(self.work),)
        except Exception:
            # It uses a lock or a file, say. A forked worker may still find it by its name.
            return _PicklableWork, (self.work,)


def _is_lost_result(error: BaseException | None) -> bool:
    """Tell whether an error means that a worker of Dask's died as its result was being fetched.

    Dask then fails with a ValueError of its own, since it unpacks that result as an exception.
    """
    if not isinstance(error, ValueError):
        return False
    modules = [frame.f_globals.get("__name__") for frame, _ in walk_tb(error.__traceback__)]
    return modules == ["distributed.cfexecutor"]
