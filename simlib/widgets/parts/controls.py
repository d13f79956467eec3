"""The small widgets from which the panels are made, and the wording of their errors."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import ipywidgets as w

from simlib.svg import tag

T = TypeVar("T")

FULL_LABEL = {"description_width": "initial"}  # Without this style, ipywidgets cuts a long label short.


# Errors


def error_message(error: Exception) -> str:
    """Return what to tell the user. A ValueError is written for users, and any other needs its type."""
    return str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"


def label_of_field(name: str) -> str:
    """Return the label of a field's control, such as "Turn limit" for `turn_limit`."""
    return name.replace("_", " ").capitalize()


def labels_by_field(controls: Mapping[str, w.Widget]) -> dict[str, str]:
    return {name: control.description for name, control in controls.items()}


def replace_names_with_labels(message: str, labels: Mapping[str, str]) -> str:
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
    """Reword any ValueError in this block, so that it calls each field by its label."""
    try:
        yield
    except ValueError as error:
        raise ValueError(replace_names_with_labels(str(error), labels)) from None


def read_required(box: w.Text, parse: Callable[[str], T], what_to_type: str) -> T:
    """Return what is typed in a box that may not be left empty."""
    value = parse(box.value)
    if value in (None, "", []):
        raise ValueError(f"{box.description} is empty: type {what_to_type}")
    return value


class ErrorBanner(w.HTML):
    """A place for an error's message, which JupyterLab would otherwise bury in its log."""

    def show(self, error: Exception) -> None:
        self.value = str(tag("div", error_message(error), role="alert", class_="simlib-error"))

    def clear(self) -> None:
        self.value = ""

    @contextmanager
    def showing_errors(self) -> Iterator[None]:
        """Clear the banner, and then catch and show any error in this block."""
        self.clear()
        try:
            yield
        except Exception as error:
            self.show(error)


# Making controls


class Note(w.HTML):
    """A line of text that wraps, where a `Label` would be cut off."""

    def show(self, text: str) -> None:
        self.value = str(tag("div", text, role="status", class_="simlib-note"))

    def clear(self) -> None:
        self.value = ""


class Disclosure(w.VBox):
    """A part that opens and closes. The keyboard can reach its button, unlike an `Accordion`'s title."""

    def __init__(self, title: str, content: w.Widget, on_open: Callable[[], None] = lambda: None) -> None:
        self._title = title
        self._on_open = on_open
        self._body = w.Box([content])
        self.button = w.Button(layout={"width": "auto"}).add_class("simlib-disclosure")
        self.button.on_click(lambda _: self.set_open(not self.is_open))
        super().__init__([self.button, self._body])
        self.set_open(False)

    def set_open(self, is_open: bool) -> None:
        self.is_open = is_open
        arrow = "▾" if is_open else "▸"
        self.button.description = f"{arrow} {self._title}"
        set_visible(self._body, is_open)
        if is_open:
            self._on_open()


def wrapping_row(*children: w.Widget) -> w.Box:
    """Return a row of widgets that wraps on a narrow page."""
    return w.Box(children, layout={"flex_flow": "row wrap", "align_items": "center", "grid_gap": "2px 8px"})


def action_button(label: str, action: Callable[[], object], banner: ErrorBanner) -> w.Button:
    """Return a button that calls `action`, and shows any error in the banner."""

    def on_click(_: object) -> None:
        with banner.showing_errors():
            action()

    button = w.Button(description=label, layout={"width": "auto"})
    button.on_click(on_click)
    return button


def text_box(label: str, value: object, width: str = "170px", **traits: object) -> w.Text:
    """Return a box for text or a number. A browser's number box would round a long seed, and hide a typo."""
    return w.Text(
        str(value),
        description=label,
        continuous_update=False,
        layout={"width": width},
        style=FULL_LABEL,
        **traits,
    )


def dropdown(label: str, options: Any, value: object) -> w.Dropdown:
    return w.Dropdown(
        options=options, value=value, description=label, layout={"width": "auto"}, style=FULL_LABEL
    )


def checkbox(label: str, value: bool = False) -> w.Checkbox:
    return w.Checkbox(value, description=label, indent=False, layout={"width": "auto"})


def help_html(text: str) -> str:
    return str(tag("div", text, class_="simlib-help"))


def with_help(control: w.Widget, help_text: str) -> w.VBox:
    """Return the control with its help below it, since no finger or keyboard can reach a tooltip."""
    layout = {
        "flex": "1 1 200px",
        "max_width": "300px",
        "align_self": "flex-start",
        "align_items": "flex-start",
    }
    return w.VBox([control, w.HTML(help_html(help_text))], layout=layout)


# Changing controls


def set_visible(widget: w.Widget, is_visible: bool) -> None:
    widget.layout.display = None if is_visible else "none"


@contextmanager
def unobserved(control: w.Widget, observer: Callable[[Any], None]) -> Iterator[None]:
    """Keep this block's changes of the control's value from an observer that is for the user's changes."""
    control.unobserve(observer, "value")
    try:
        yield
    finally:
        control.observe(observer, "value")


def close_with_children(widget: w.Widget) -> None:
    """Close a widget and all its parts. ipywidgets holds on to each until that very one is closed."""
    for child in getattr(widget, "children", ()):
        close_with_children(child)
    for part in (widget, getattr(widget, "layout", None), getattr(widget, "style", None)):
        if isinstance(part, w.Widget) and part.comm is not None:
            part.close()
