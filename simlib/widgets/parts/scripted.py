"""A widget that is drawn by a script of ours, and that no stall of the browser can cut off from Python.

anywidget gives a script two seconds to load. If the browser takes longer, the script still runs, but every
later message from Python to that widget is dropped. So anywidget carries only the script. The state and the
messages belong to a plain box around it, which has no such limit.
"""

from pathlib import Path

import anywidget
import ipywidgets as w
import traitlets


def read_asset(name: str) -> str:
    """Return the text of a script or a style sheet in this folder."""
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def read_script(name: str) -> str:
    """Return a module for anywidget, made from a file that defines `render`."""
    return read_asset(name) + read_asset("scripted.js")


class Script(anywidget.AnyWidget):
    """The carrier of a script. Nothing in it may change once it is made, since the message could be dropped.

    A subclass sets `_esm`, from `read_script`, and `_css`.
    """

    box_id = traitlets.Unicode().tag(sync=True)


class ScriptedBox(w.Box):
    """The box around a `Script`. The script gets this widget's traits and messages as its `model`."""

    def __init__(self, script_type: type[Script], **traits: object) -> None:
        super().__init__(layout={"display": "contents"}, **traits)
        self.children = [script_type(box_id=self.model_id)]
