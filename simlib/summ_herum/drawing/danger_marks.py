"""The marks of Show danger: a shade on each square that is in danger, and a label with its chance.

The labels keep one size on a ring of any size, and never overlap.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from simlib.summ_herum.drawing.geometry import Geometry, polar
from simlib.summ_herum.previews import Danger
from simlib.svg import Markup, Point, at, box, circle, line_through, path, tag, text

_RED = "#9c1414"
_FONT_SIZE = 22  # At this size the letters are still 9 pixels high in a notebook on a phone.
_LABEL_HEIGHT = 25


class _Spot(NamedTuple):
    """The space that a label takes."""

    centre: Point
    width: float

    def overlaps(self, other: "_Spot") -> bool:
        x, y = self.centre
        other_x, other_y = other.centre
        return abs(x - other_x) < (self.width + other.width) / 2 and abs(y - other_y) < _LABEL_HEIGHT


def draw_shades(layout: Geometry, dangers: Mapping[int, Danger]) -> Iterator[Markup]:
    """Shade each square, the more deeply the greater its danger is."""
    for square, danger in dangers.items():
        yield circle(*layout.square(square), layout.size, "#c1121f", opacity=0.15 + 0.4 * danger.chance)


def draw_labels(layout: Geometry, dangers: Mapping[int, Danger]) -> Markup:
    """Draw the labels, each with a line to its square.

    The squares where a bee is at stake are labelled first, and their labels move aside to find a free spot.
    Any other label is left out if its spot is taken.
    """
    taken_spots: list[_Spot] = []
    lines = []
    badges = []
    for square in sorted(dangers, key=lambda square: not dangers[square].is_at_stake):
        danger = dangers[square]
        angle = layout.angle(square)
        for spot in _possible_spots(layout, angle, danger):
            if not any(spot.overlaps(taken) for taken in taken_spots):
                taken_spots.append(spot)
                lines.append(_draw_line_to(spot, layout, angle))
                plate = box(0, 0, spot.width, _LABEL_HEIGHT, 9, _RED, stroke="white")
                words = text(0, 0, str(danger), _FONT_SIZE, "white")
                badges.append(at(spot.centre, plate, words, data_danger=square))
                break
    return tag("g", lines, badges, pointer_events="none", aria_hidden="true")


def _possible_spots(layout: Geometry, angle: float, danger: Danger) -> list[_Spot]:
    """Return where a label may go, best first: just outside its square, further out, or inside the ring."""
    width = 10 + 16 * len(str(danger))
    across, down = polar(1, angle)
    # At this distance from the ring, the label just touches its square.
    clearance = layout.size + abs(across) * width / 2 + abs(down) * _LABEL_HEIGHT / 2 - 3
    offsets = [clearance]
    if danger.is_at_stake:
        offsets.append(clearance + 28)
        offsets += [-clearance - inward for inward in range(12, 130, 14)]
    return [_Spot(polar(layout.ring + offset, angle), width) for offset in offsets]


def _draw_line_to(spot: _Spot, layout: Geometry, angle: float) -> Markup:
    """Draw the line to a label from the nearer edge of the square at this angle."""
    is_outside_ring = abs(complex(*spot.centre)) > layout.ring
    edge = layout.ring + layout.size if is_outside_ring else layout.ring - layout.size
    return path(line_through([polar(edge, angle), spot.centre]), stroke=_RED, stroke_width=3)
