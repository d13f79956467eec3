"""Sharing a batch out in chunks short enough that progress shows and an interrupt is heard."""

import time
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from typing import TypeVar

from simlib.batch.executors import Job
from simlib.core.system.machine import cores
from simlib.core.system.progress import progress

T = TypeVar("T")

CHUNK_SECONDS = 0.1
THREAD_SECONDS = 0.001  # Shorter chunks are played on the spot, which is quicker than waking a thread.
REMOTE_CHUNK_SECONDS = 0.5  # Long enough to outweigh the journey.
REMOTE_WORKERS = 32


def in_chunks(
    work: Callable[[int, int], T], games: range, label: str, workers: int, executor: Executor | None
) -> Generator[tuple[int, T], None, None]:
    """Yield (first, work(first, count)) in order. With one worker, all runs on the caller's thread."""
    if executor is None:
        workers = min(workers, cores())  # More threads would be no faster, and each takes memory.
    with ExitStack() as stack:
        step = stack.enter_context(progress(label, len(games), "games"))
        seconds = REMOTE_CHUNK_SECONDS if executor else CHUNK_SECONDS
        pending: deque[tuple[int, int, Job[tuple[T, float]]]] = deque()
        stack.callback(lambda: [job.cancel() for *_, job in pending])

        first, size = games.start, 1
        while pending or first < games.stop:
            while first < games.stop and len(pending) < (3 * workers if executor else 1):
                count = min(size, -(-(games.stop - first) // (workers if executor else 1)))
                pending.append((first, count, Job(executor, partial(_timed, work, first, count))))
                first += count
            start, count, job = pending[0]
            result, took = job.result(step)
            pending.popleft()
            size = max(1, min(16 * count, int(count * seconds / max(took, 1e-6))))
            if executor is None and workers > 1 and took > THREAD_SECONDS:
                executor = ThreadPoolExecutor(workers)
                stack.callback(executor.shutdown, wait=False)
            step(count)
            yield start, result


def _timed(work: Callable[[int, int], T], first: int, count: int) -> tuple[T, float]:
    start = time.perf_counter()
    return work(first, count), time.perf_counter() - start
