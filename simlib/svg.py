"""Writing SVG and HTML. Any plain string is escaped, so users' text stays text."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import singledispatch

from markupsafe import Markup as Markup
from markupsafe import escape

Point = tuple[float, float]
Content = str | int | Iterable["Content"] | None  # It is markup or text. Anything false is left out.
Look = Mapping[str, str | float]  # The CSS properties of a thing at one moment of an animation.
Keyframe = tuple[float, Look]  # A time in milliseconds, and the look at that time.

INK = "#1f2a30"
GOLD = "#ffd23f"
MARK_LETTERS = 6  # The most letters that a typed rule's mark shows.
CANVAS_SCALE = 0.8  # A picture takes so many pixels for each of its own units.

_STAR = "M0,-12 3.5,-4 12,-4 5.5,2 7.5,11 0,6 -7.5,11 -5.5,2 -12,-4 -3.5,-4Z"


@singledispatch
def drawing_of(thing: object) -> Markup:
    """Return the picture of a position or a board.

    A game's drawing code registers here, so that positions can show themselves without importing it.
    """
    raise NotImplementedError(f"nothing draws a {type(thing).__name__}")


def tag(name: str, *children: Content, **attributes: object) -> Markup:
    """Return an element. Its children may be nested in lists, and those that are empty are left out.

    An attribute that is None is left out too. `stroke_width` is written "stroke-width", and `class_` "class".
    """
    attribute_text = ""
    for keyword, value in attributes.items():
        if value is not None:
            attribute = keyword.rstrip("_").replace("_", "-")
            attribute_text += f' {attribute}="{escape(_format_value(value))}"'
    return Markup(f"<{name}{attribute_text}>{join_markup(children)}</{name}>")


def join_markup(content: Content) -> Markup:
    """Return nested content as one piece of markup, with its plain text escaped."""
    if isinstance(content, str | int) or not content:
        return escape(content or "")
    return Markup("".join(map(join_markup, content)))


def _format_value(value: object) -> str:
    """Return an attribute's value as text. A float keeps two decimals at the most."""
    return f"{round(value, 2):g}" if isinstance(value, float) else str(value)


def canvas(view_box: tuple[float, float, float, float], label: str, *children: Content) -> Markup:
    """Return a whole picture. `view_box` is (left, top, width, height), and `label` is for screen readers."""
    _, _, width, height = view_box
    return tag(
        "svg",
        children,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=" ".join(map(_format_value, view_box)),
        width=round(width * CANVAS_SCALE),
        height=round(height * CANVAS_SCALE),
        role="group",
        aria_label=label,
        font_family="system-ui, 'DejaVu Sans', sans-serif",
        text_anchor="middle",
        stroke_linecap="round",
        stroke_linejoin="round",
    )


def at(point: Point, *children: Content, scale: float = 1, turn: float = 0, **attributes: object) -> Markup:
    """Return a group that puts its children at a point, scaled, and turned clockwise by `turn` degrees."""
    transform = f"translate({point[0]:.1f} {point[1]:.1f})"
    if turn:
        transform += f" rotate({turn:.1f})"
    if scale != 1:
        transform += f" scale({scale:.2f})"
    return tag("g", children, transform=transform, **attributes)


def circle(x: float, y: float, r: float, fill: str, **attributes: object) -> Markup:
    return tag("circle", cx=x, cy=y, r=r, fill=fill, **attributes)


def oval(x: float, y: float, rx: float, ry: float, fill: str, **attributes: object) -> Markup:
    return tag("ellipse", cx=x, cy=y, rx=rx, ry=ry, fill=fill, **attributes)


def box(
    x: float, y: float, width: float, height: float, rx: float, fill: str, **attributes: object
) -> Markup:
    """Return a rounded rectangle whose centre is (x, y)."""
    left = x - width / 2
    top = y - height / 2
    return tag("rect", x=left, y=top, width=width, height=height, rx=rx, fill=fill, **attributes)


def path(d: str, fill: str = "none", **attributes: object) -> Markup:
    return tag("path", d=d, fill=fill, **attributes)


def line_through(points: Iterable[Point]) -> str:
    """Return the `d` of a path that joins these points with straight lines."""
    return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def text(x: float, y: float, words: str, size: float, fill: str = INK, **attributes: object) -> Markup:
    """Return bold text whose centre is (x, y)."""
    baseline = y + 0.35 * size
    return tag("text", words, x=x, y=baseline, font_size=size, fill=fill, font_weight=600, **attributes)


def mark(point: Point, words: str, size: float) -> Markup:
    """Return a typed rule's label on a place. It is cut short if it would cover the next place."""
    label = words if len(words) <= MARK_LETTERS else f"{words[: MARK_LETTERS - 1]}…"
    width = size * (0.8 + 0.62 * len(label))
    plate = box(0, 0, width, 1.3 * size, 5, "#fff", stroke=INK, stroke_width=1.5)
    return at(point, plate, text(0, -0.5, label, size), data_mark=words, pointer_events="none")


def animate(content: Content, keyframes: Sequence[Keyframe], *, ghost: bool = False) -> Markup:
    """Return content that the widget's script takes through these keyframes.

    It keeps its first look until the first keyframe's time. A ghost is visible only during the animation.
    """
    _, first_look = keyframes[0]
    duration, _ = keyframes[-1]
    frames = [{"offset": time / duration, **look} for time, look in [(0, first_look), *keyframes]]
    if ghost:
        frames = [{"opacity": 1} | frame for frame in frames]
    motion = json.dumps({"frames": frames, "duration": duration}, separators=(",", ":"))
    return tag("g", content, data_motion=motion, opacity=0 if ghost else None)


def shifted_look(x: float, y: float, scale: float = 1) -> Look:
    """Return the look of a thing that is moved from its place by (x, y), and scaled."""
    return {"transform": f"translate({x:.1f}px,{y:.1f}px) scale({scale})"}


@dataclass(frozen=True)
class Targets:
    """The state of a picture's targets, which are the named parts that a player may click."""

    # The targets that respond to a click now, each with words that say what the click will do.
    lit: Mapping[str, str] = field(default_factory=dict)
    chosen: tuple[str, ...] = ()  # These are the parts of the move that the player has picked so far.
    aside: tuple[str, ...] = ()  # These are lit more faintly, since they only change a choice.
    best: str | None = None  # The hint points at this one.

    def draw(self, name: str, about: str, shape: Markup, corner: Point) -> Markup:
        """Return a target to lay over the picture. `about` describes it, and a hint's star is at `corner`."""
        is_lit = name in self.lit
        return tag(
            "g",
            tag("title", f"{about}. {self.lit[name]}" if is_lit else about),
            tag("g", shape, class_="edge"),
            tag("g", shape, class_="halo"),
            at(corner, path(_STAR, GOLD, stroke=INK), stroke_width=1.5) if name == self.best else None,
            class_=self._css_classes(name),
            role="button" if is_lit else "img",
            tabindex=0 if is_lit else None,
            data_act=name,
            data_order=list(self.lit).index(name) if is_lit else None,
        )

    def _css_classes(self, name: str) -> str:
        classes = ["target"]
        if name in self.lit:
            classes.append("lit")
        if name in self.aside:
            classes.append("aside")
        if name in self.chosen:
            classes.append("chosen")
        if name == self.best:
            classes.append("best")
        return " ".join(classes)
