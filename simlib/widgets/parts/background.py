"""Work on a thread, which a newer piece of work cancels."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from simlib.core.system.progress import Cancelled, watched


class Run:
    """One piece of work. It shows results only inside `showing`, which a cancelled run cannot enter."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._cancelled = False

    def cancel(self) -> None:
        with self._lock:
            self._cancelled = True

    @contextmanager
    def showing(self) -> Iterator[None]:
        with self._lock:
            if self._cancelled:
                raise Cancelled
            yield


class Background:
    """Runs one job at a time off the kernel's thread. A new job cancels the one before."""

    def __init__(
        self, on_error: Callable[[Exception], None], on_progress: Callable[[str, float], None] | None = None
    ) -> None:
        self._on_error, self._on_progress = on_error, on_progress
        self._run = Run()
        self._thread: threading.Thread | None = None

    def start(self, job: Callable[[Run], None]) -> None:
        self.cancel()
        self._run = Run()
        self._thread = threading.Thread(target=self._work, args=(job, self._run), daemon=True)
        self._thread.start()

    def cancel(self) -> None:
        self._run.cancel()

    def wait(self) -> None:
        while (thread := self._thread) and thread.is_alive():
            thread.join(0.1)  # Or on Windows an interrupt would not be heard.

    def _work(self, job: Callable[[Run], None], run: Run) -> None:
        def watch(label: str, done: float) -> None:
            with run.showing():
                if self._on_progress:
                    self._on_progress(label, done)

        try:
            try:
                with watched(watch):
                    job(run)
            except Exception as error:
                with run.showing():
                    self._on_error(error)
        except Cancelled:
            pass
