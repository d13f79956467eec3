"""The small widgets that the panels are made from."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import ipywidgets as w

from simlib.svg import tag

T = TypeVar("T")

LABELLED = {"style": {"description_width": "initial"}}


def message_of(error: Exception) -> str:
    return str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"


def with_labels(message: str, labels: Mapping[str, str]) -> str:
    """Return a check's message with the labels that a form shows in place of the fields' names in Python.

    A name that is also a plain word, such as "drops", counts only at the start, where checks put the field.
    """
    for name, label in labels.items():
        start = "^" if name.isalpha() else r"(?<!\S)"
        message = re.sub(rf"^each of {re.escape(name)} ", f"Each number in {label} ", message)
        message = re.sub(rf"{start}{re.escape(name)}(?=[ ,]|$)", label, message)
    return message


@contextmanager
def labelled_errors(labels: Mapping[str, str]) -> Iterator[None]:
    """Reword any ValueError of this block `with_labels`."""
    try:
        yield
    except ValueError as error:
        raise ValueError(with_labels(str(error), labels)) from None


def labels_of(controls: Mapping[str, w.Widget]) -> dict[str, str]:
    return {name: control.description for name, control in controls.items()}


def required(box: w.Text, parse: Callable[[str], T], wanted: str) -> T:
    """Return what is typed in a box that may not be left empty. `wanted` says what to type there."""
    value = parse(box.value)
    if value in (None, "", []):
        raise ValueError(f"{box.description} is empty: type {wanted}")
    return value


class Banner(w.HTML):
    """An error's message, which JupyterLab would otherwise bury in its log."""

    def show(self, error: Exception) -> None:
        self.value = str(tag("div", message_of(error), role="alert", class_="simlib-error"))

    def clear(self) -> None:
        self.value = ""

    @contextmanager
    def catching(self) -> Iterator[None]:
        self.clear()
        try:
            yield
        except Exception as error:
            self.show(error)


class Note(w.HTML):
    """Text that wraps, where a Label would be cut off."""

    def say(self, text: str = "") -> None:
        self.value = text and str(tag("div", text, role="status", class_="simlib-note"))


class Disclosure(w.VBox):
    """A part that opens and closes. The keyboard can reach its button, unlike an Accordion's title."""

    def __init__(self, title: str, content: w.Widget, on_open: Callable[[], None] = lambda: None) -> None:
        self._title, self._on_open, self._body = title, on_open, w.Box([content])
        self.button = w.Button(layout={"width": "auto"}).add_class("simlib-disclosure")
        self.button.on_click(lambda _: self.set_open(not self.is_open))
        super().__init__([self.button, self._body])
        self.set_open(False)

    def set_open(self, is_open: bool) -> None:
        self.is_open, self.button.description = is_open, f"{'▾' if is_open else '▸'} {self._title}"
        show(self._body, is_open)
        if is_open:
            self._on_open()


def show(widget: w.Widget, visible: bool) -> None:
    widget.layout.display = None if visible else "none"


def set_quietly(control: w.Widget, observer: Callable[[Any], None], **traits: object) -> None:
    """Set these in order, and do not tell the `observer` of its value, which is for the user's changes."""
    control.unobserve(observer, "value")
    try:
        for name, value in traits.items():
            setattr(control, name, value)
    finally:
        control.observe(observer, "value")


def flow(*children: w.Widget) -> w.Box:
    """A row that wraps on a narrow page."""
    return w.Box(children, layout={"flex_flow": "row wrap", "align_items": "center", "grid_gap": "2px 8px"})


def button(label: str, action: Callable[[], object], banner: Banner) -> w.Button:
    made = w.Button(description=label, layout={"width": "auto"})
    made.on_click(lambda _: banner.catching()(action)())
    return made


def text_box(label: str, value: object, width: str = "170px", **more: object) -> w.Text:
    """Numbers too are typed as text: a browser would round a long seed, and hide a slip."""
    return w.Text(
        str(value), description=label, continuous_update=False, layout={"width": width}, **LABELLED, **more
    )


def choice(label: str, options: Any, value: object) -> w.Dropdown:
    return w.Dropdown(options=options, value=value, description=label, layout={"width": "auto"}, **LABELLED)


def checkbox(label: str, value: bool = False) -> w.Checkbox:
    return w.Checkbox(value, description=label, indent=False, layout={"width": "auto"})


def explained(control: w.Widget, about: str) -> w.VBox:
    """With its help in plain sight, since neither a finger nor a keyboard can reach a tooltip."""
    words = w.HTML(str(tag("div", about, class_="simlib-help")))
    return w.VBox(
        [control, words],
        layout={
            "flex": "1 1 200px",
            "max_width": "300px",
            "align_self": "flex-start",
            "align_items": "flex-start",
        },
    )


def close_all(widget: w.Widget) -> None:
    """ipywidgets holds on to every widget until it is closed, and closing one leaves its parts open."""
    for part in getattr(widget, "children", ()):
        close_all(part)
    parts = [getattr(widget, name, None) for name in ("layout", "style")]
    for part in (widget, *parts):
        if isinstance(part, w.Widget) and part.comm is not None:
            part.close()
