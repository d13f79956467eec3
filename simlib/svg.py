"""Writing SVG and HTML. Any plain string is escaped, so users' text stays text."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import singledispatch

from markupsafe import Markup as Markup
from markupsafe import escape

Point = tuple[float, float]
Content = str | int | Iterable["Content"] | None  # Markup or text. Anything false is left out.
Look = Mapping[str, str | float]  # CSS properties, at one moment of an animation.

INK, GOLD = "#1f2a30", "#ffd23f"
MARK_LETTERS = 6


@singledispatch
def drawing_of(thing: object) -> Markup:
    """A game's drawing code registers here, so that positions can show themselves without importing it."""
    raise NotImplementedError(f"nothing draws a {type(thing).__name__}")


def tag(name: str, *children: Content, **attributes: object) -> Markup:
    """Children may be nested in lists. Empty children are left out, as are attributes that are None."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(_short(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{name}{written}>{joined(children)}</{name}>")


def joined(part: Content) -> Markup:
    if isinstance(part, str | int) or not part:
        return escape(part or "")
    return Markup("".join(map(joined, part)))


def _short(value: object) -> str:
    return f"{round(value, 2):g}" if isinstance(value, float) else str(value)


def canvas(box: tuple[float, float, float, float], label: str, *children: Content) -> Markup:
    return tag(
        "svg",
        children,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=" ".join(map(_short, box)),
        width=round(box[2] * 0.8),
        height=round(box[3] * 0.8),
        role="group",
        aria_label=label,
        font_family="system-ui, 'DejaVu Sans', sans-serif",
        text_anchor="middle",
        stroke_linecap="round",
        stroke_linejoin="round",
    )


def at(point: Point, *children: Content, scale: float = 1, turn: float = 0, **attributes: object) -> Markup:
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
    """A rounded rectangle round its centre."""
    return tag(
        "rect", x=x - width / 2, y=y - height / 2, width=width, height=height, rx=rx, fill=fill, **attributes
    )


def path(d: str, fill: str = "none", **attributes: object) -> Markup:
    return tag("path", d=d, fill=fill, **attributes)


def through(points: Iterable[Point]) -> str:
    return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def text(x: float, y: float, words: str, size: float, fill: str = INK, **attributes: object) -> Markup:
    return tag(
        "text", words, x=x, y=y + 0.35 * size, font_size=size, fill=fill, font_weight=600, **attributes
    )


def mark(point: Point, words: str, size: float) -> Markup:
    """A typed rule's label on a place, cut short if it would cover the next."""
    shown = words if len(words) <= MARK_LETTERS else f"{words[: MARK_LETTERS - 1]}…"
    plate = box(0, 0, size * (0.8 + 0.62 * len(shown)), 1.3 * size, 5, "#fff", stroke=INK, stroke_width=1.5)
    return at(point, plate, text(0, -0.5, shown, size), data_mark=words, pointer_events="none")


def moving(content: Content, moments: Sequence[tuple[float, Look]], *, ghost: bool = False) -> Markup:
    """Content that the widget's script takes through these (milliseconds, look). A ghost then vanishes."""
    length = moments[-1][0]
    frames = [{"offset": time / length, **look} for time, look in [(0, moments[0][1]), *moments]]
    if ghost:
        frames = [{"opacity": 1} | frame for frame in frames]
    motion = json.dumps({"frames": frames, "duration": length}, separators=(",", ":"))
    return tag("g", content, data_motion=motion, opacity=0 if ghost else None)


def shifted(x: float, y: float, scale: float = 1) -> Look:
    return {"transform": f"translate({x:.1f}px,{y:.1f}px) scale({scale})"}


@dataclass(frozen=True)
class Targets:
    """What a player may click, by name. Those that are `lit` say what a click will do."""

    lit: Mapping[str, str] = field(default_factory=dict)
    chosen: tuple[str, ...] = ()
    aside: tuple[str, ...] = ()  # Lit more faintly, since they only change a choice.
    best: str | None = None  # Where the hint points.

    def draw(self, name: str, about: str, shape: Markup, corner: Point) -> Markup:
        """A target over the picture. `corner` is where the hint's star goes."""
        lit = name in self.lit
        classes = {
            "lit": lit,
            "aside": name in self.aside,
            "chosen": name in self.chosen,
            "best": name == self.best,
        }
        star = path("M0,-12 3.5,-4 12,-4 5.5,2 7.5,11 0,6 -7.5,11 -5.5,2 -12,-4 -3.5,-4Z", GOLD, stroke=INK)
        return tag(
            "g",
            tag("title", f"{about}. {self.lit[name]}" if lit else about),
            tag("g", shape, class_="edge"),
            tag("g", shape, class_="halo"),
            name == self.best and at(corner, star, stroke_width=1.5),
            class_=" ".join(["target", *(word for word, applies in classes.items() if applies)]),
            role="button" if lit else "img",
            tabindex=0 if lit else None,
            data_act=name,
            data_order=list(self.lit).index(name) if lit else None,
        )
