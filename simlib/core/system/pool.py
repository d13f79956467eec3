"""Sharing work in Python between this process and a pool of others, so that it uses every core.

This process works too, and never waits for a worker. If a result that it needs has not come back and there is
nothing else to do, it does that job itself. So a pool that is slow to start, or work that cannot be pickled,
costs no time, and a job that fails raises its error here, with its own traceback.
"""

import multiprocessing
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Generic, NamedTuple, Self, TypeVar

import cloudpickle
import psutil

from simlib.core.system.machine import count_cores, free_memory
from simlib.core.system.progress import watch_progress
from simlib.core.system.source import SOURCE_FILES, source_digest

T = TypeVar("T")

# The pool starts once this process has done so much work that it could have shared.
SECONDS_BEFORE_START = 0.4
_IDLE_SECONDS = 600  # A worker that has had nothing to do for so long ends, and gives its memory back.
_BYTES_A_WORKER = 500_000_000
_MOST_GROWTH = 2_000_000_000  # loky's own limit would replace a worker for loading the compiled code.
_MAX_WORKERS = 60  # Windows can wait on no more processes than this.
_JOBS_A_WORKER = 3  # So many are sent ahead, since no more are sent while this process is busy with a job.
# Between two jobs this process pauses, so that the threads which carry jobs and results get the GIL. During a
# job they can wait long for it, since compiled code drops it and takes it back before they wake.
_PAUSE_SECONDS = 0.001

_PROCESS_LIMIT: ContextVar[int | None] = ContextVar("process limit", default=None)


@contextmanager
def limit_processes(limit: int | None) -> Iterator[None]:
    """Let a `WorkQueue` that is made in this block use at most so many processes, this one included."""
    token = _PROCESS_LIMIT.set(limit)
    try:
        yield
    finally:
        _PROCESS_LIMIT.reset(token)


@dataclass(eq=False)
class QueuedJob(Generic[T]):
    """One call of a `WorkQueue`'s function."""

    queue: "WorkQueue[T]"
    arguments: tuple[object, ...]
    future: Future[T] | None = None  # It is None until the job has been sent to the pool, or done here.

    @property
    def has_succeeded(self) -> bool:
        future = self.future
        return future is not None and future.done() and not future.cancelled() and not future.exception()

    def result(self, report_progress: Callable[[int], None]) -> T:
        """Work until this job is done, and return its result."""
        while not self.has_succeeded:
            self.queue.work_towards(self)
            report_progress(0)  # An interrupt or a cancel is raised from here.
        assert self.future
        self.cancel()
        return self.future.result()

    def cancel(self) -> None:
        """Take the job out of its queue. A worker that has it already finishes it."""
        if self in self.queue.jobs:
            self.queue.jobs.remove(self)


class WorkQueue(Generic[T]):
    """Calls of one function, which may be made in any order and in any process. Use it in a `with` block.

    `code_digest` describes the user's code that the function runs, and the variables which that code reads.
    Work is shared only for as long as the digest stays the same, here and in the workers. So code that keeps
    a count stays in this process, and so does a module that the workers would import in another state.
    """

    def __init__(self, function: Callable[..., T], code_digest: Callable[[], str]) -> None:
        self.jobs: list[QueuedJob[T]] = []  # Those whose results have not been taken, oldest first.
        self._function = function
        self._code_digest = code_digest
        self._workers = min(_PROCESS_LIMIT.get() or _MAX_WORKERS, _MAX_WORKERS, count_cores()) - 1
        # The workers of any pool have their cores already.
        self._may_share = self._workers > 0 and multiprocessing.parent_process() is None
        self._first_digest = code_digest() if self._may_share else ""
        self._has_worked = False
        self._parcel: _Parcel | None = None
        self._sent: list[Future[T]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        is_under_way = not all(future.done() for future in self._sent)
        if kind and is_under_way:
            stop_workers()  # A user's code may never come to an end.

    def add(self, *arguments: object) -> QueuedJob[T]:
        self.jobs.append(QueuedJob(self, arguments))
        return self.jobs[-1]

    def work_towards(self, wanted: QueuedJob[T]) -> None:
        """Do one job here: the wanted one or, while a worker has that, another."""
        if wanted.future and wanted.future.done() and not wanted.has_succeeded:
            self._stop_sharing()
            if isinstance(wanted.future.exception(), _OtherCode):
                stop_workers()  # New workers will import the code as it is now.
        unsent = [job for job in self.jobs if job.future is None]
        with_workers = [job for job in self.jobs if job.future and not job.future.done()]
        if not self._may_share:
            job = wanted
        elif unsent:
            job = wanted if wanted in unsent else unsent[0]
            self._send([other for other in unsent if other is not job])
        elif with_workers:
            job = with_workers[-1]  # It is the least likely to have been begun.
        else:
            return
        self._do_here(job, is_wanted=job is wanted)

    def _do_here(self, job: QueuedJob[T], is_wanted: bool) -> None:
        start = time.perf_counter()
        future: Future[T] = Future()
        try:
            future.set_result(self._function(*job.arguments))
        except Exception:
            if is_wanted:
                raise
            self._stop_sharing()  # The error is raised in its turn, unless an earlier job has one too.
            return
        job.future = future

        if self._has_worked:  # The first job may have had to compile.
            _POOL.seconds_without += time.perf_counter() - start
        self._has_worked = True
        if self._may_share and self._code_digest() != self._first_digest:
            self._stop_sharing()

    def _send(self, jobs: list[QueuedJob[T]]) -> None:
        """Send the first of these jobs to the pool, as many as it has room for."""
        if not self._has_worked or _POOL.seconds_without < SECONDS_BEFORE_START:
            return
        try:
            self._parcel = self._parcel or _Parcel.pack(self._function, self._code_digest)
            for job in jobs:
                job.future = _POOL.offer(self._workers, self._parcel, job.arguments)
                if job.future is None:
                    break
                self._sent = [future for future in self._sent if not future.done()] + [job.future]
        except Exception:  # The work holds a lock or a file, say, or the system allows no more processes.
            self._stop_sharing()
        time.sleep(_PAUSE_SECONDS)

    def _stop_sharing(self) -> None:
        self._may_share = False


class _OtherCode(Exception):
    """A worker's copy of the code, or of a variable that it reads, is not the same as the caller's."""


class _Parcel(NamedTuple):
    """A function, with all that a worker needs to run it as this process would."""

    pickled: bytes  # The function, and the one that gives its digest.
    digests: tuple[str, str]
    folder: str
    module_path: tuple[str, ...]
    environment: tuple[tuple[str, str], ...]

    @classmethod
    def pack(cls, function: Callable[..., object], code_digest: Callable[[], str]) -> Self:
        pickled = cloudpickle.dumps((function, code_digest))
        return cls(pickled, _digests(code_digest), os.getcwd(), tuple(sys.path), tuple(os.environ.items()))


def _digests(code_digest: Callable[[], str]) -> tuple[str, str]:
    return source_digest(*sorted(SOURCE_FILES)), code_digest()


@lru_cache(maxsize=1)
def _unpack(parcel: _Parcel) -> tuple[Callable[..., object], Callable[[], str]]:
    os.chdir(parcel.folder)
    sys.path[:] = parcel.module_path
    os.environ.clear()
    os.environ.update(parcel.environment)
    return cloudpickle.loads(parcel.pickled)


def _do_in_worker(parcel: _Parcel, arguments: tuple[object, ...]) -> object:
    with watch_progress(lambda label, share_done: None):  # A worker shows no bar.
        function, code_digest = _unpack(parcel)
        result = function(*arguments)
    if _digests(code_digest) != parcel.digests:
        raise _OtherCode
    return result


class _Pool:
    """The worker processes, which are kept from one call to the next."""

    def __init__(self) -> None:
        self.seconds_without = 0.0  # The time that this process has spent on work that could be shared.
        self._lock = threading.RLock()
        self._executor: Any = None
        self._workers_wanted = 0
        self._workers = 0  # They are fewer than were wanted if memory is short.
        self._unfinished: list[Future[Any]] = []

    def offer(self, workers: int, parcel: _Parcel, arguments: tuple[object, ...]) -> Future[Any] | None:
        """Send a job to a pool of so many workers, or return None if they have enough to do."""
        with self._lock:
            self._unfinished = [future for future in self._unfinished if not future.done()]
            if workers != self._workers_wanted and not self._unfinished:
                self._start(workers)
            if len(self._unfinished) >= _JOBS_A_WORKER * self._workers:
                return None
            try:
                future = self._executor.submit(_do_in_worker, parcel, arguments)
            except Exception:
                self.stop()  # A worker has died, so the next call needs new ones.
                raise
            self._unfinished.append(future)
            return future

    def stop(self) -> None:
        with self._lock:
            if self._executor:
                self._executor.shutdown(kill_workers=True)
            self._executor = None
            self._workers_wanted = self._workers = 0
            self._unfinished = []

    def _start(self, workers: int) -> None:
        from loky import ProcessPoolExecutor  # Most programs never need it.

        self.stop()
        self._workers_wanted = workers
        self._workers = min(workers, free_memory() // _BYTES_A_WORKER)
        if not self._workers:
            return
        # loky warns when it replaces a worker that has been idle or has grown, though no job is lost.
        warnings.filterwarnings("ignore", "A worker (stopped|was restarted) while some jobs were given")
        self._executor = ProcessPoolExecutor(
            self._workers,
            timeout=_IDLE_SECONDS,
            initializer=_worker_initializer(os.getpid()),
            env={"LOKY_MAX_MEMORY_LEAK_SIZE": str(_MOST_GROWTH)},
        )
        self._executor.submit(int)
        # loky has now registered its own handler, which would wait for a worker that is still starting. This
        # one comes before it, as none of `atexit`'s does.
        threading._register_atexit(self.stop)  # type: ignore[attr-defined]


def _worker_initializer(parent_id: int) -> Callable[[], None]:
    """Return a worker's first function. It is pickled by value, so it runs before simlib's slow import."""

    def exit_with_parent() -> None:
        with suppress(psutil.Error):
            psutil.Process(parent_id).wait()
        os._exit(1)

    def initialize() -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent gets it too, and decides what stops.
        threading.Thread(target=exit_with_parent, daemon=True).start()

    return initialize


_POOL = _Pool()


def stop_workers() -> None:
    """End the workers at once. Any job that they had is done by the process that sent it."""
    _POOL.stop()


if hasattr(os, "register_at_fork"):  # A forked process must leave its parent's workers alone.
    os.register_at_fork(after_in_child=_POOL.__init__)  # type: ignore[misc]
