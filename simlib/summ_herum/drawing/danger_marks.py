"""The marks of Show danger. Their labels keep one size on any ring, and never overlap."""

from collections.abc import Iterator, Mapping

from simlib.summ_herum.danger import Danger
from simlib.summ_herum.drawing.geometry import Geometry, polar
from simlib.svg import Markup, Point, at, box, circle, path, tag, text, through

_RED = "#9c1414"
_LETTERS, _HEIGHT = 22, 25  # The letters are still 9 pixels high in a notebook on a phone.


def shades(layout: Geometry, dangers: Mapping[int, Danger]) -> Iterator[Markup]:
    for square, danger in dangers.items():
        yield circle(*layout.square(square), layout.size, "#c1121f", opacity=0.15 + 0.4 * danger.chance)


def labels(layout: Geometry, dangers: Mapping[int, Danger]) -> Markup:
    """Where a bee is at stake the label moves aside to find room. Elsewhere it is left out."""
    placed: list[tuple[Point, float]] = []
    lines, badges = [], []
    for square, danger in sorted(dangers.items(), key=lambda each: not each[1].is_at_stake):
        width, angle = 10 + 16 * len(str(danger)), layout.angle(square)
        for point in _spots(layout, angle, width, danger.is_at_stake):
            if not any(_overlap(point, width, *other) for other in placed):
                placed.append((point, width))
                edge = layout.size if abs(complex(*point)) > layout.ring else -layout.size
                lines.append(
                    path(through([polar(layout.ring + edge, angle), point]), stroke=_RED, stroke_width=3)
                )
                badge = box(0, 0, width, _HEIGHT, 9, _RED, stroke="white")
                badges.append(
                    at(point, badge, text(0, 0, str(danger), _LETTERS, "white"), data_danger=square)
                )
                break
    return tag("g", lines, badges, pointer_events="none", aria_hidden="true")


def _spots(layout: Geometry, angle: float, width: float, may_move: bool) -> list[Point]:
    """Just outside the square, and then further out or inside the ring."""
    across, down = polar(1, angle)
    clear = layout.size + abs(across) * width / 2 + abs(down) * _HEIGHT / 2 - 3
    further = [clear + 28, *(-clear - step for step in range(12, 130, 14))] if may_move else []
    return [polar(layout.ring + away, angle) for away in (clear, *further)]


def _overlap(one: Point, width: float, other: Point, other_width: float) -> bool:
    return abs(one[0] - other[0]) < (width + other_width) / 2 and abs(one[1] - other[1]) < _HEIGHT
