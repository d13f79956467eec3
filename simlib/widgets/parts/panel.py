"""The base class of the game board, the explorer and the editor."""

from typing import Any

import ipywidgets as w
import psutil

from simlib.core.system.machine import process_stamp
from simlib.widgets.parts.background import Background
from simlib.widgets.parts.cells import CELL_TRACKER
from simlib.widgets.parts.connection import BrowserConnection
from simlib.widgets.parts.controls import ErrorBanner, close_with_children

_WIDGET_MEDIA_TYPE = "application/vnd.jupyter.widget-view+json"


class Panel(w.VBox):
    """A whole widget as the user sees it. It owns its parts, a job in the background and a backup."""

    def __init__(self) -> None:
        self.home_cell: str | None = None
        self.showing_cells: set[str | None] = set()
        self._background = Background(self._on_error, self._on_progress)
        super().__init__()
        self.add_class("simlib-panel")

        # Browsers hold backups under this name, so a change to it, or to a subclass's name, would lose them.
        place_in_notebook = CELL_TRACKER.register(self)
        backup_name = f"{type(self).__name__} {place_in_notebook}" if place_in_notebook else ""
        self._connection = BrowserConnection(backup_name, self._restore)
        self._banner = ErrorBanner()

    def wait(self) -> None:
        """Block until the work in the background has ended."""
        self._background.wait()

    def stop(self) -> None:
        """Stop the work in the background."""
        self._background.cancel()

    def close(self) -> None:
        """Stop the work in the background, and let go of every part."""
        if self.comm is not None:
            self._background.cancel()
            super().close()
            close_with_children(self)

    def _lay_out(self, *parts: w.Widget) -> None:
        """Show these parts, one below the other."""
        self.children = [self._connection, *parts]

    def _on_error(self, error: Exception) -> None:
        """Tell the user that the job in the background has failed."""
        self._banner.show(error)

    def _on_progress(self, label: str, share_done: float) -> None:
        """Show how far the job in the background has got. By default nothing is shown."""

    def _restore(self, earlier: list[str], latest: str) -> None:
        """Take in the backup that an earlier panel left in this place. By default it is ignored."""

    def _static_outputs(self) -> dict[str, str]:
        """Return what a reader with no kernel sees, by its media type."""
        return {}

    def _repr_mimebundle_(self, **options: object) -> dict[str, Any]:
        self.showing_cells.add(CELL_TRACKER.running_cell())
        bundle: dict[str, Any] = {"text/plain": f"<{type(self).__name__}: run this cell to use it>"}
        bundle |= self._static_outputs()
        if self.comm is not None:
            view = super()._repr_mimebundle_(**options)[_WIDGET_MEDIA_TYPE]
            # The stamp lets `lab_extension` tell whether the kernel that holds this widget is still alive.
            bundle[_WIDGET_MEDIA_TYPE] = view | {"kernel": process_stamp(psutil.Process())}
        return bundle
