"""What the explorer, the boards and the editor share: one owner of their work, their parts and their page."""

from collections.abc import Callable
from typing import Any

import ipywidgets as w
import psutil
import traitlets

from simlib.core.system.machine import process_stamp
from simlib.widgets.parts import cells
from simlib.widgets.parts.background import Background
from simlib.widgets.parts.controls import Banner, close_all
from simlib.widgets.parts.scripted import Script, Scripted, read_asset, read_script

WIDGET = "application/vnd.jupyter.widget-view+json"
_BETWEEN = "\f"  # Separates a backup's texts. JSON never holds it.
_MOST_EARLIER = 1_000_000  # Characters. A browser has about five million for all of a site's panels.


class _LinkScript(Script):
    _esm = read_script("link.js")
    _css = read_asset("link.css")


class Link(Scripted):
    """A panel's script: it holds the keys, notices when Python has gone, and keeps a backup of the work."""

    place = traitlets.Unicode().tag(sync=True)  # What the browser stores the backup under.
    earlier = traitlets.Unicode().tag(sync=True)  # The backup's first part, which seldom has to be sent.
    latest = traitlets.Unicode().tag(sync=True)

    def __init__(self, place: str, restore: Callable[[list[str], str], None]) -> None:
        super().__init__(_LinkScript, place=place)
        self._restore, self._was_shown = restore, False
        self.on_msg(self._received)

    def keep(self, earlier: list[str], latest: str) -> None:
        """Back up the work on show and what it replaced, less the oldest if there is no room."""
        while earlier[1:] and sum(map(len, earlier)) > _MOST_EARLIER:
            earlier = earlier[1:]
        with self.hold_sync():
            self.earlier, self.latest = "".join(text + _BETWEEN for text in earlier), latest

    def _received(self, _: object, message: dict[str, Any], buffers: object) -> None:
        if message.get("backup") and not self._was_shown:  # A later view would send our own backup.
            *earlier, latest = message["backup"].split(_BETWEEN)
            self._restore(earlier, latest)
        self._was_shown |= "backup" in message
        self.send({"restored": "backup" in message})


class Panel(w.VBox):
    def __init__(self) -> None:
        self.made_in: str | None = None
        self.shown_in: set[str | None] = set()
        self._background = Background(self._failed, self._progressed)
        super().__init__()
        self.add_class("simlib-panel")
        place = cells.adopt(self)
        self._link = Link(place and f"{type(self).__name__} {place}", self._restore)
        self._banner = Banner()

    def _lay_out(self, *parts: w.Widget) -> None:
        self.children = [self._link, *parts]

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
            close_all(self)

    def _failed(self, error: Exception) -> None:
        self._banner.show(error)

    def _progressed(self, label: str, done: float) -> None:
        """Work in the background has made a step."""

    def _restore(self, earlier: list[str], latest: str) -> None:
        """The browser holds the backup of an earlier panel in this place."""

    def _stills(self) -> dict[str, str]:
        """What a reader with no kernel sees, by its media type."""
        return {}

    def _repr_mimebundle_(self, **options: object) -> dict[str, Any]:
        self.shown_in.add(cells.running_cell())
        bundle = {"text/plain": f"<{type(self).__name__}: run this cell to use it>"} | self._stills()
        if self.comm is None:
            return bundle
        view = super()._repr_mimebundle_(**options)[WIDGET]
        return bundle | {WIDGET: view | {"kernel": process_stamp(psutil.Process())}}
