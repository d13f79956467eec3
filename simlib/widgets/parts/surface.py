"""The browser's side of a board. Python draws everything, and the script only relays clicks and keys."""

from collections.abc import Callable
from typing import Any

import traitlets

from simlib.svg import Content, Markup, joined, tag
from simlib.widgets.parts.scripted import Script, Scripted, read_asset, read_script

Handler = Callable[[str, Any], None]


class _SurfaceScript(Script):
    _esm = read_script("surface.js")
    _css = read_asset("surface.css")


class Surface(Scripted):
    page = traitlets.Dict().tag(sync=True)

    def __init__(self, handler: Handler) -> None:
        super().__init__(_SurfaceScript)
        self._handler = handler
        self._asking_view: str | None = None
        self.version = 0
        self.on_msg(self._received)

    def expire_clicks(self) -> None:
        """Ignore clicks that are still on their way from the pictures shown so far."""
        self.version += 1

    def show(self, regions: dict[str, Content], **settings: object) -> None:
        html = {name: str(joined(content)) for name, content in regions.items()}
        self.page = {"version": self.version, "regions": html} | settings

    def download(self, name: str, text: str) -> None:
        """Hand a file to the view whose click is being handled."""
        self.send({"name": name, "text": text, "view": self._asking_view})

    def _received(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        if message.get("version", self.version) == self.version:
            self._asking_view = message.get("view")
            value = message.get("value")
            self._handler(message["act"], (value, bytes(buffers[0])) if buffers else value)


def html_button(
    label: str, act: str, enabled: bool = True, *, shortcut: str | None = None, **more: object
) -> Markup:
    """One that is not enabled can still hold the focus, so a keyboard never loses its place."""
    about = shortcut and f"Shortcut: {shortcut.upper()}"
    disabled = None if enabled else "true"
    return tag(
        "button", label, data_act=act, aria_disabled=disabled, aria_keyshortcuts=shortcut, title=about, **more
    )
