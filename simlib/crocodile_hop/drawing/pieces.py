"""The artwork of Crocodile Hop. Each piece is drawn round its own centre."""

from functools import cache
from math import cos, pi, sin

from simlib.crocodile_hop.engine import NULL
from simlib.crocodile_hop.rules import POINTS, Suit
from simlib.svg import INK, Markup, at, box, circle, join_markup, line_through, oval, path, tag, text

COLOURS = ("#d43d2a", "#2e3238", "#12793f", "#2563c9")  # They are in suit order.
LETTERS = "XY"  # Each pile's letter ties its tile to the pad that the tile eats.
DANGER = "#9c1414"
TILE_EDGE = "#8a6d3b"
_TILE_FACE = "#fffaf0"
_RANKS = ("A", "2", "3", "4", "5", "N")
_SIDES = (-1, 1)  # These give the left and the right half of a symmetrical piece.


def _zigzag(spikes: int, inner: float, outer: float) -> str:
    """Return the outline of a star whose corners lie on two circles of these radii."""
    corners = []
    for i in range(2 * spikes):
        angle = i * pi / spikes
        radius = outer if i % 2 else inner
        corners.append((radius * cos(angle), radius * sin(angle)))
    return line_through(corners) + "Z"


# The outlines of the sun, the moon, the crown and the coat of arms.
_SYMBOLS = (
    _zigzag(9, 6, 11),
    "M1,-9.5 A9.5,9.5 0 1 0 9,3.5 A7.6,7.6 0 0 1 1,-9.5Z",
    "M-8,7 -10,-6 -4.5,-1 0,-9 4.5,-1 10,-6 8,7Z",
    "M-8,-8 0,-10 8,-8 V0 Q8,7 0,10.5 Q-8,7 -8,0Z",
)


def symbol(suit: Suit, colour: str | None = None) -> Markup:
    """Draw a suit's symbol, in the suit's own colour unless another is given."""
    return path(_SYMBOLS[suit], colour or COLOURS[suit])


@cache
def pad(suit: Suit, rank: int) -> Markup:
    """Draw a lily pad with its rank and suit."""
    leaf = "M0,0 L9,-36 A37,37 0 1 1 -5,-36.6Z"
    angle = 30 + (67 * rank + 101 * suit) % 220  # No two leaves lie alike.
    return join_markup(
        [
            circle(1, 3, 37, "#0b4a63", opacity=0.25),
            at((0, 0), path(leaf, "#a9dc85", stroke="#5f9e4a", stroke_width=2), turn=angle),
            oval(0, 0, 24, 17, "#e6f5d3"),
            text(-10, 0, _RANKS[rank], 19),
            at((10, 0), symbol(suit), scale=0.9),
        ]
    )


def ripples() -> Markup:
    """Draw the water where a pad is gone."""
    return path(
        "M-20,-4 q5,-6 10,0 t10,0 M0,10 q5,-6 10,0 t10,0", stroke="#d3eef7", stroke_width=2, opacity=0.5
    )


def letter(pile: int) -> Markup:
    """Draw the badge with a pile's letter."""
    return join_markup(
        [circle(0, 0, 12, DANGER, stroke="white", stroke_width=2), text(0, 0, LETTERS[pile], 15, "white")]
    )


def teeth() -> Markup:
    """Draw the ring of teeth round a pad that a tile will eat."""
    jaws = path(
        f"M-40,0 a40,40 0 1 0 80,0 a40,40 0 1 0 -80,0Z {_zigzag(14, 30, 38)}", "white", fill_rule="evenodd"
    )
    return join_markup([jaws, circle(0, 0, 39, "none", stroke=DANGER, stroke_width=4)])


@cache
def frog(suit: Suit, resting: bool = False) -> Markup:
    """Draw a frog with its suit and its points. A resting frog is asleep."""
    colour = COLOURS[suit]
    thighs = [
        oval(side * 19, 13, 9, 13, colour, transform=f"rotate({side * 25} {side * 19} 13)") for side in _SIDES
    ]
    feet = [oval(side * 19, 24, 9, 4.5, colour) for side in _SIDES]
    brows = [circle(side * 11, -19, 8, colour) for side in _SIDES]
    body = [*thighs, *feet, oval(0, 2, 21, 22, colour), *brows]
    if resting:
        eye = [path("M-4,0 q4,4 8,0", stroke="white", stroke_width=2)]
        snore = [box(22, -32, 38, 19, 9, "white", stroke=INK), text(22, -33, "zzz", 14)]
    else:
        eye = [circle(0, 0, 5, "white"), circle(0, -0.5, 2.6, INK)]
        snore = []
    outline = tag("g", body, stroke="white", stroke_width=4)
    eyes = [at((side * 11, -19), eye) for side in _SIDES]
    mouth = path("M-9,-9 q9,6 18,0", stroke="white", stroke_width=1.8)
    label = [at((-7, 8), symbol(suit, "white"), scale=0.75), text(9, 8, str(POINTS[suit]), 16, "white")]
    return join_markup([outline, body, eyes, mouth, label, snore])


def tile(suit: Suit, rank: int) -> Markup:
    """Draw a face-up tile, which says how far it lets a frog hop."""
    face = box(0, 0, 88, 88, 10, _TILE_FACE, stroke=TILE_EDGE, stroke_width=2)
    reach = "hop 1 to 5" if rank == NULL else f"hop {rank + 1}"
    return join_markup(
        [
            face,
            text(-17, -7, _RANKS[rank], 36, COLOURS[suit]),
            at((18, -7), symbol(suit), scale=1.6),
            text(0, 28, reach, 13),
        ]
    )


def small_tile(suit: Suit, rank: int) -> Markup:
    """Draw a tile as a small label, for a list of the tiles in a pile."""
    face = box(0, 0, 26, 14, 3, _TILE_FACE, stroke=TILE_EDGE)
    return join_markup(
        [face, text(-6, 0, _RANKS[rank], 12, COLOURS[suit]), at((6, 0), symbol(suit), scale=0.5)]
    )


def crocodile() -> Markup:
    """Draw the crocodile's head from above."""
    skin = "#4d7c2a"
    dark = "#2c4d16"
    right_half = [
        path("M15,2 l8,4 -8,4 7,4 -7,4 7,4 -7,4 6,4 -7,3Z", "white", stroke=dark),
        path("M-0.5,-40 Q30,-42 29,-18 Q27,-6 17,0 L15,30 Q19,46 -0.5,46", skin, stroke=dark, stroke_width=2),
        circle(16, -24, 9, skin, stroke=dark, stroke_width=2),
        circle(16, -23, 6, "#ffe66b"),
        oval(16, -23, 1.8, 5, INK),
        circle(6, 37, 2.4, dark),
        path("M5,-8 v5 M5,4 v5 M5,16 v5", stroke=dark, stroke_width=2),
    ]
    left_half = tag("g", right_half, transform="scale(-1 1)")
    seam_cover = path("M0,-38 V44", stroke=skin, stroke_width=4)
    return join_markup([right_half, left_half, seam_cover])


def splash() -> Markup:
    """Draw the warning that a hop ends in the water."""
    return join_markup(
        [path(_zigzag(10, 15, 28), "#e9f8fd", stroke=DANGER, stroke_width=2), text(0, 0, "!", 24, DANGER)]
    )
