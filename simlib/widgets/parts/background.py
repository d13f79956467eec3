"""Jobs that run on a thread, so that the notebook stays usable. A new job cancels the one before it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from simlib.core.system.progress import Cancelled, watch_progress

_JOIN_SECONDS = 0.1  # Windows does not hear an interrupt during a `join`, so each one is short.


class Run:
    """One run of a job. The job shows its results only inside `unless_cancelled`."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._is_cancelled = False

    def cancel(self) -> None:
        with self._lock:
            self._is_cancelled = True

    @contextmanager
    def unless_cancelled(self) -> Iterator[None]:
        """Raise `Cancelled` if the run is cancelled. Otherwise make `cancel` wait until the block ends."""
        with self._lock:
            if self._is_cancelled:
                raise Cancelled
            yield


class Background:
    """A runner of one job at a time, off the kernel's thread."""

    def __init__(
        self, on_error: Callable[[Exception], None], on_progress: Callable[[str, float], None] | None = None
    ) -> None:
        self._on_error = on_error
        self._on_progress = on_progress
        self._run = Run()
        self._thread: threading.Thread | None = None

    def start(self, job: Callable[[Run], None]) -> None:
        """Cancel the job that is running, and start this one."""
        self.cancel()
        self._run = Run()
        self._thread = threading.Thread(target=self._run_job, args=(job, self._run), daemon=True)
        self._thread.start()

    def cancel(self) -> None:
        self._run.cancel()

    def wait(self) -> None:
        """Block until the latest job has ended, even if that one starts during the wait."""
        while (thread := self._thread) and thread.is_alive():
            thread.join(_JOIN_SECONDS)

    def _run_job(self, job: Callable[[Run], None], run: Run) -> None:
        def report_progress(label: str, share_done: float) -> None:
            # Each report is also a point at which a cancelled job stops.
            with run.unless_cancelled():
                if self._on_progress:
                    self._on_progress(label, share_done)

        with suppress(Cancelled):
            try:
                with watch_progress(report_progress):
                    job(run)
            except Exception as error:
                with run.unless_cancelled():
                    self._on_error(error)
