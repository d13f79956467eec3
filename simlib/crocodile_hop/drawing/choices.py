"""Moves from one position, drawn side by side."""

from collections.abc import Mapping

from simlib.crocodile_hop.drawing.geometry import HEIGHT, PILES, WIDTH, centre, route_to
from simlib.crocodile_hop.drawing.picture import picture
from simlib.crocodile_hop.moves import Move
from simlib.crocodile_hop.positions import Position
from simlib.svg import GOLD, INK, Markup, at, box, canvas, circle, tag, text

_PANEL, _HEADING = WIDTH + 190, 76


def side_by_side(position: Position, moves: Mapping[str, Move]) -> Markup:
    """Each move under its heading, with its tile and its landing ringed. All must end on a pad."""
    width, height = _PANEL * len(moves), HEIGHT + _HEADING + 28
    panels = [
        at((_PANEL * i + 27, _HEADING), _panel(position, heading, move))
        for i, (heading, move) in enumerate(moves.items())
    ]
    paper = tag("rect", width=width, height=height, fill="white")
    return canvas((0, 0, width, height), ". ".join(moves), paper, panels)


def _panel(position: Position, heading: str, move: Move) -> list[Markup]:
    assert move.frog is not None
    assert move.landing
    middle, route = WIDTH / 2 + 68, route_to(position, move.pile, move.frog, move.landing)
    rings = [
        mark
        for colour, width in ((INK, 9), (GOLD, 5))
        for mark in (
            box(*PILES[move.pile], 100, 100, 14, "none", stroke=colour, stroke_width=width),
            circle(*centre(move.landing), 42, "none", stroke=colour, stroke_width=width),
        )
    ]
    return [
        text(middle, -56, heading, 21),
        text(middle, -31, position.describe(move), 16),
        at((-14, -14), picture(position, hops=[route], rings=rings), scale=1.25),  # It comes at four fifths.
    ]
