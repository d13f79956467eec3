"""Sending work to a user's executor, and waiting for it."""

from collections.abc import Callable
from concurrent.futures import Executor, Future, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from typing import Generic, TypeVar

import cloudpickle

from simlib.core.checks import brief

T = TypeVar("T")


def check_executor(executor: object) -> None:
    if executor is not None and not isinstance(executor, Executor):
        hint = ": call its get_executor()" if hasattr(executor, "get_executor") else ""
        raise ValueError(f"executor must be a concurrent.futures.Executor, not {brief(executor)}{hint}")


@dataclass(frozen=True)
class _Task(Generic[T]):
    """Work that can be pickled even if part of it was typed in a cell, which a new process cannot import."""

    work: Callable[[], T]

    def __call__(self) -> T:
        return self.work()

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:
        try:
            return cloudpickle.loads, (cloudpickle.dumps(self.work),)
        except Exception:  # It uses a lock or a file, say. A forked worker may still find it by its name.
            return _Task, (self.work,)


def submit(executor: Executor, work: Callable[[], T]) -> Future[T]:
    return executor.submit(_Task(work))


def result_of(future: Future[T], step: Callable[[int], None]) -> T:
    """Report steps while waiting, so that an interrupt or a cancel is heard."""
    while not wait([future], timeout=0.1).done:
        step(0)
    step(0)  # Ctrl-C in a terminal also reaches the workers, and their failure is then no news.
    try:
        return future.result()
    except BrokenProcessPool as error:
        raise BrokenProcessPool(
            "a worker process died. It may have run out of memory, or been started by a script whose work is "
            'not under `if __name__ == "__main__":`. Start a new executor, or leave it out to use threads.'
        ) from error
