"""The artwork of Summ herum. Each piece is drawn round its own centre.

Shapes and numbers repeat whatever the colours say, for a reader who cannot tell the colours apart.
"""

from functools import cache

from simlib.svg import INK, Markup, at, box, circle, join_markup, oval, path, tag, text

# These two are in the order of the players' colours.
COLOURS = ("#c8480a", "#6b3fa0", "#00735c", "#3b4856")
PETALS = ("#ffb98a", "#cdb1f0", "#8fdcc8", "#c3ccd6")
FACE_COLOURS = {"yellow": "#f7c600", "pink": "#f06fae", "blue": "#2f8fe0", "black": INK}
_SHAPES = {
    "yellow": "M0,-9 9,7 -9,7Z",
    "pink": "M0,9 C-15,-2 -6,-13 0,-4 C6,-13 15,-2 0,9Z",
    "blue": "M-7,-7 H7 V7 H-7Z",
    "black": "M-8,0 a8,8 0 1 0 16,0 a8,8 0 1 0 -16,0Z",
}
# Where the dots lie for each number of pips. A higher number is written in digits.
_DOTS = {
    1: [(0, 0)],
    2: [(-1, -1), (1, 1)],
    3: [(-1, -1), (1, 1), (0, 0)],
    4: [(-1, -1), (1, 1), (-1, 1), (1, -1)],
    5: [(-1, -1), (1, 1), (-1, 1), (1, -1), (0, 0)],
    6: [(-1, -1), (1, 1), (-1, 1), (1, -1), (-1, 0), (1, 0)],
}
_SIDES = (-1, 1)  # These give the left and the right half of a symmetrical piece.


def symbol(face: str) -> Markup:
    """Draw the symbol of a face of the frog die."""
    return path(_SHAPES[face], FACE_COLOURS[face], stroke=INK, stroke_width=1.3)


@cache
def bee(colour: int, label: str) -> Markup:
    """Draw a bee with a badge in its player's colour."""
    wings = [
        oval(side * 13, -12, 8, 12, "#f2fbff", transform=f"rotate({side * 48} {side * 13} -12)")
        for side in _SIDES
    ]
    body = [
        wings,
        path("M-4,-21 q-1,-5 -5,-6 M4,-21 q1,-5 5,-6"),
        oval(0, 4, 15, 18, "#ffcf33"),
        path("M-11,15 q11,6 22,0", stroke_width=4),
        circle(0, -15, 8, INK),
    ]
    eyes = [circle(side * 3.2, -17, 1.9, "white") for side in _SIDES]
    badge = [circle(0, 1, 12, COLOURS[colour]), text(0, 1, label, 18, "white")]
    return join_markup([tag("g", body, stroke=INK, stroke_width=1.5), eyes, badge])


@cache
def hive(colour: int, label: str) -> Markup:
    """Draw a hive with a badge in its player's colour."""
    coils = [box(0, y, width, 18, 9, "#e9b455") for y, width in ((24, 66), (9, 64), (-6, 56), (-21, 40))]
    flag = [circle(0, -22, 11, COLOURS[colour]), text(0, -22, label, 15, "white")]
    return join_markup(
        [
            tag("g", coils, stroke=COLOURS[colour], stroke_width=2.5),
            path("M-9,32 v-7 a9,9 0 0 1 18,0 v7Z", "#5b3a12"),
            flag,
        ]
    )


@cache
def blossom(colour: int, label: str) -> Markup:
    """Draw a blossom in its player's colour."""
    petals = [at((0, 0), oval(0, -21, 11, 14, PETALS[colour]), turn=45 * i) for i in range(8)]
    heart = [circle(0, 0, 16, COLOURS[colour]), text(0, 0, label, 19, "white")]
    return join_markup([tag("g", petals, stroke=COLOURS[colour], stroke_width=1.8), heart])


def hideout() -> Markup:
    """Draw a hideout as a bush."""
    leaves = [
        at((0, 0), circle(0, -17, 9.5, "#3f8f46", stroke="#24602b", stroke_width=1.5), turn=40 * i)
        for i in range(9)
    ]
    return join_markup([leaves, circle(0, 0, 18, "#3f8f46")])


def frog(asleep: bool) -> Markup:
    """Draw the frog who sits in the middle of the board."""
    skin = "#62b445"
    dark = "#2d6a22"
    thighs = [oval(side * 47, 26, 20, 26, skin) for side in _SIDES]
    feet = [oval(side * 44, 51, 22, 8, skin) for side in _SIDES]
    brows = [circle(side * 27, -41, 19, skin) for side in _SIDES]
    body = [*thighs, *feet, *brows, oval(0, 4, 54, 46, skin)]
    if asleep:
        eye = [path("M-9,0 q9,9 18,0", stroke=dark, stroke_width=3)]
    else:
        eye = [circle(0, 0, 12, "white"), circle(0, 1, 6, INK), circle(2, -1, 2, "white")]
    outline = tag("g", body, stroke=dark, stroke_width=5)
    belly = oval(0, 31, 30, 17, "#dff0b0")
    eyes = [at((side * 27, -42), eye) for side in _SIDES]
    cheeks = [circle(side * 40, -8, 6, "#f4a38c") for side in _SIDES]
    mouth = path("M-31,-10 Q0,-4 31,-10 Q24,14 0,14 T-31,-10Z", "#7a1f2b", stroke=dark, stroke_width=2)
    return join_markup([outline, body, belly, eyes, cheeks, mouth])


def tongue(length: float, width: float) -> Markup:
    """Draw the tongue from the frog's mouth straight up."""
    red = "#e8515f"
    dark = "#8f1d2c"
    line = f"M0,0 V{-length}"
    outline = path(line, stroke=dark, stroke_width=width + 3)
    tip = circle(0, -length, 1.25 * width, red, stroke=dark, stroke_width=1.5)
    return join_markup([outline, tip, path(line, stroke=red, stroke_width=width)])


def die(caption: str, value: int | str | None) -> Markup:
    """Draw a die that shows pips or a face of the frog die. One that is not yet rolled shows "?"."""
    if isinstance(value, str):
        face = [at((0, 0), symbol(value), scale=2.1)]
    elif value in _DOTS:
        face = [circle(15 * x, 15 * y, 6, INK) for x, y in _DOTS[value]]
    else:
        face = [text(0, 0, str(value or "?"), 32)]
    return join_markup(
        [
            box(0, 3, 62, 62, 13, "#0003"),
            box(0, 0, 62, 62, 13, "white", stroke=INK, stroke_width=2),
            face,
            text(0, 47, caption, 15),
        ]
    )
