"""The picture and buttons of the game board and the editor. Python draws all, and display.js relays clicks.

The page is divided into named regions, such as "status" and "stage", which holds the picture. Whatever can be
clicked has an action in its `data-act`. An action is a name, and perhaps arguments: "undo", "play:3".
"""

from collections.abc import Callable
from typing import Any

import traitlets

from simlib.svg import Content, Markup, join_markup, tag
from simlib.widgets.parts.scripted import Script, ScriptedBox, read_asset, read_script


class _DisplayScript(Script):
    _esm = read_script("display.js")
    _css = read_asset("display.css")


class BoardDisplay(ScriptedBox):
    """A widget that shows regions of HTML, and calls `on_action` with each action and its value.

    The value is the slider's number, an uploaded file's name and bytes, or None.
    """

    page = traitlets.Dict().tag(sync=True)

    def __init__(self, on_action: Callable[[str, Any], None]) -> None:
        super().__init__(_DisplayScript)
        self._on_action = on_action
        self._clicked_view: str | None = None  # A widget may be shown in several places, each of them a view.
        self.version = 0  # A click that could play a move names the version of the page that it was made on.
        self.on_msg(self._on_message)

    def expire_clicks(self) -> None:
        """Ignore clicks that are still on their way from the pages shown so far."""
        self.version += 1

    def show(self, regions: dict[str, Content], **settings: object) -> None:
        """Send a new page to the browser. The top of display.js lists the settings."""
        html = {name: str(join_markup(content)) for name, content in regions.items()}
        self.page = {"version": self.version, "regions": html} | settings

    def download(self, name: str, text: str) -> None:
        """Hand a file to the view whose click is being handled."""
        self.send({"name": name, "text": text, "view": self._clicked_view})

    def _on_message(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        if message.get("version", self.version) != self.version:
            return
        self._clicked_view = message.get("view")
        value = message.get("value")
        if buffers:
            value = (value, bytes(buffers[0]))
        self._on_action(message["act"], value)


def html_button(
    label: str, action: str, enabled: bool = True, *, shortcut: str | None = None, **attributes: object
) -> Markup:
    """Return a button for a region. A disabled one can hold the focus, so a keyboard keeps its place."""
    return tag(
        "button",
        label,
        data_act=action,
        aria_disabled=None if enabled else "true",
        aria_keyshortcuts=shortcut,
        title=shortcut and f"Shortcut: {shortcut.upper()}",
        **attributes,
    )


def toggle_button(label: str, action: str, is_on: bool, shortcut: str | None = None) -> Markup:
    """Return a button that looks pressed while it is on."""
    return html_button(label, action, shortcut=shortcut, aria_pressed="true" if is_on else "false")
