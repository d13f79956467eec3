"""Work on a thread, errors on the page, and a picture for readers with no kernel."""

import base64
import html
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets as w

from simlib.core.progress import Cancelled, watched


def message_of(error: Exception) -> str:
    return str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"


class Banner(w.HTML):
    """An error's message, which JupyterLab would otherwise bury in its log."""

    def show(self, error: Exception) -> None:
        style = "border-left:4px solid var(--jp-error-color1,#c00);padding:4px 10px;line-height:1.4"
        self.value = f'<div role="alert" style="{style}">{html.escape(message_of(error))}</div>'

    @contextmanager
    def catching(self) -> Iterator[None]:
        self.value = ""
        try:
            yield
        except Exception as error:
            self.show(error)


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
            thread.join()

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


class Pictured(w.VBox):
    """A box that also offers its chart as a plain image, so that a saved notebook shows something."""

    image: w.Image

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        bundle = super()._repr_mimebundle_(**options) | {"text/plain": f"<{type(self).__name__}>"}
        return bundle | (
            {"image/png": base64.b64encode(self.image.value).decode()} if self.image.value else {}
        )


def flow(*children: w.Widget) -> w.Box:
    """A row that wraps on a narrow page."""
    return w.Box(children, layout={"flex_flow": "row wrap", "align_items": "center", "grid_gap": "2px 8px"})


def button(label: str, action: Callable[[], Any], banner: Banner) -> w.Button:
    made = w.Button(description=label, layout={"width": "auto"})
    made.on_click(lambda _: banner.catching()(action)())
    return made
