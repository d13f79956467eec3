"""Sending work to a user's executor, and waiting for it."""

from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from traceback import walk_tb
from typing import Generic, TypeVar

import cloudpickle

from simlib.core.inputs.checks import brief

T = TypeVar("T")

_RETRIES = 3
_CLOSED = "the executor was closed before its work was done. Start a new one, or leave it out to use threads."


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


class Job(Generic[T]):
    """Work that is sent to an executor at once, or done on the spot if there is none."""

    def __init__(self, executor: Executor | None, work: Callable[[], T]) -> None:
        self._executor, self._work = executor, work
        self._future = self._start()

    def _start(self) -> Future[T]:
        if self._executor:
            return self._executor.submit(_Task(self._work))
        done: Future[T] = Future()
        done.set_result(self._work())
        return done

    def cancel(self) -> bool:
        return self._future.cancel()

    def result(self, step: Callable[[int], None]) -> T:
        self._wait(step)
        try:
            for _ in range(_RETRIES):
                if not _was_lost(self._future.exception()):
                    break
                self._future = self._start()
                self._wait(step)
            return self._future.result()
        except CancelledError:
            raise BrokenExecutor(_CLOSED) from None
        except BrokenProcessPool as error:
            raise BrokenProcessPool(
                "a worker process died. It may have run out of memory, or been started by a script whose "
                'work is not under `if __name__ == "__main__":`. Start a new executor, or leave it out to '
                "use threads."
            ) from error

    def _wait(self, step: Callable[[int], None]) -> None:
        """Report steps while waiting, so that an interrupt or a cancel is heard."""
        while not self._future.done():  # `wait` alone never hears of work that a pool dropped as it closed.
            wait([self._future], timeout=0.1)
            step(0)
        step(0)  # Ctrl-C in a terminal also reaches the workers, so raise that before their failure.


def _was_lost(error: BaseException | None) -> bool:
    """If a worker dies as its result is fetched, Dask fails by unpacking that result as an exception."""
    if not isinstance(error, ValueError):
        return False
    modules = [frame.f_globals.get("__name__") for frame, _ in walk_tb(error.__traceback__)]
    return modules == ["distributed.cfexecutor"]
