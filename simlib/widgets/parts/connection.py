"""A panel's connection to the browser, through which its work is backed up. connection.js is the other end.

A backup is a series of texts, such as saved games. The last is the work on show, and may be empty. Those
before it are the work that it replaced, oldest first.
"""

from collections.abc import Callable
from typing import Any

import traitlets

from simlib.widgets.parts.scripted import Script, ScriptedBox, read_asset, read_script

_SEPARATOR = "\f"  # It stands between a backup's texts. JSON never holds it.
_MAX_EARLIER_CHARACTERS = 1_000_000  # A browser stores about five million for all of a site's panels.


class _ConnectionScript(Script):
    _esm = read_script("connection.js")
    _css = read_asset("panel.css")


class BrowserConnection(ScriptedBox):
    """A hidden widget that keeps a panel's backup, guards its keys, and warns when Python does not answer.

    `restore` is called with the earlier texts and the latest, if the browser already holds a backup.
    """

    backup_name = traitlets.Unicode().tag(sync=True)  # If it is empty, the browser keeps no backup.
    # The backup is in two parts, so that the long one, which seldom changes, seldom has to be sent.
    earlier = traitlets.Unicode().tag(sync=True)
    latest = traitlets.Unicode().tag(sync=True)

    def __init__(self, backup_name: str, restore: Callable[[list[str], str], None]) -> None:
        super().__init__(_ConnectionScript, backup_name=backup_name)
        self._restore = restore
        self._was_shown = False
        self.on_msg(self._on_message)

    def back_up(self, earlier: list[str], latest: str) -> None:
        """Store the work on show and the work that it replaced. If that is too much, drop the oldest."""
        while len(earlier) > 1 and sum(map(len, earlier)) > _MAX_EARLIER_CHARACTERS:
            earlier = earlier[1:]
        with self.hold_sync():
            self.earlier = "".join(text + _SEPARATOR for text in earlier)
            self.latest = latest

    def _on_message(self, _: object, message: dict[str, Any], buffers: object) -> None:
        """Answer a ping. A new view's pings carry the browser's backup, until one has been answered."""
        is_from_new_view = "backup" in message
        if is_from_new_view and not self._was_shown:  # A later view would send back this panel's own backup.
            if message["backup"]:
                *earlier, latest = message["backup"].split(_SEPARATOR)
                self._restore(earlier, latest)
            self._was_shown = True
        self.send({"restored": is_from_new_view})


def inner_backup_name(outer_name: str, suffix: str) -> str:
    """Return the backup name for a board inside another panel. It has none if that panel has none."""
    return f"{outer_name} {suffix}" if outer_name else ""
