"""A board with no bees on it, as SVG. The picture of a position and the printed board build on its parts."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from math import degrees, tau

from simlib.summ_herum.boards.board import COLOUR_NAMES, Board
from simlib.summ_herum.drawing import pieces
from simlib.summ_herum.drawing.geometry import EDGE, RING, Geometry, polar
from simlib.summ_herum.moves import Place, describe_place
from simlib.svg import (
    INK,
    Markup,
    Point,
    Targets,
    at,
    box,
    canvas,
    circle,
    drawing_of,
    join_markup,
    line_through,
    path,
    tag,
    text,
)

VIEW_BOX = (-EDGE, -EDGE, 2 * EDGE, 2 * EDGE)

HomeLabel = tuple[int, str]  # A colour that is in play, and what is written on its hive and its blossom.

# Beside a pocket, a square's first, second and third symbol make way for the path to the pocket. Each has
# its distance from the ring in radii of a square, and its side of the path.
_SYMBOL_PLACES_BESIDE_POCKET = ((1.05, 1), (1.05, -1), (1.75, 1.5))


@drawing_of.register(Board)
def board_picture(board: Board, targets: Targets | None = None) -> Markup:
    """Draw the empty board, with each colour's name on its hive and its blossom."""
    layout = Geometry(board)
    blank_labels = tuple((colour, "") for colour in range(4))
    scene = [draw_ground(layout, blank_labels), draw_colour_names(layout), pieces.frog(asleep=True)]
    return canvas(
        VIEW_BOX,
        f"The Summ herum board {board.name}",
        tag("g", scene, aria_hidden="true"),
        draw_square_targets(layout, targets, {}) if targets else None,
    )


@lru_cache(maxsize=16)
def draw_ground(layout: Geometry, labels: tuple[HomeLabel, ...]) -> Markup:
    """Draw all that stays the same through a game: the meadow, the pond and the track."""
    meadow = box(0, 0, 2 * EDGE, 2 * EDGE, 22, "#cfe8a9")
    pond = circle(0, 0, RING, "#bfe3ef", stroke="#a8cf7c", stroke_width=2 * layout.size + 10)
    island = circle(0, 8, 88, "#8fcb78", stroke="#6fae5b", stroke_width=2)
    return join_markup([meadow, pond, island, draw_track(layout, labels)])


def draw_track(layout: Geometry, labels: Sequence[HomeLabel]) -> Markup:
    """Draw the squares with all that is marked on them, and the hive and blossom of each colour in play."""
    parts: list[Markup] = []
    for colour, label in labels:
        parts += _draw_homes(layout, colour, label)
    for square in range(layout.board.squares):
        parts += _draw_square(layout, square)
        parts += _draw_symbols(layout, square)
    return join_markup(parts)


def _draw_homes(layout: Geometry, colour: int, label: str) -> Iterator[Markup]:
    """Draw a colour's hive and blossom, each with a path to its gate."""
    board = layout.board
    for place, gate, piece in (
        ("hive", board.hives[colour], pieces.hive(colour, label)),
        ("blossom", board.blossoms[colour], pieces.blossom(colour, label)),
    ):
        home = layout.point(place, colour)
        yield path(line_through([home, layout.square(gate)]), stroke=pieces.COLOURS[colour], stroke_width=7)
        yield at(home, piece)


def _draw_square(layout: Geometry, square: int) -> Iterator[Markup]:
    """Draw a square with its number, and any hideout on it or beside it."""
    board = layout.board
    size = layout.size
    centre = layout.square(square)
    if _has_pocket(board, square):
        pocket = layout.pocket(square)
        yield path(line_through([centre, pocket]), stroke="#24602b", stroke_width=size / 4)
        yield at(pocket, pieces.hideout(), scale=size / 32)

    is_hideout = square in board.hideouts and not board.pockets
    if is_hideout:
        yield at(centre, pieces.hideout(), scale=size / 25)
    else:
        yield circle(*centre, size, "#fffbea", stroke="#a08a55", stroke_width=1.5)
    yield text(*centre, str(square), max(0.62 * size, 10), "white" if is_hideout else "#6b5b33")


def _draw_symbols(layout: Geometry, square: int) -> Iterator[Markup]:
    """Draw a square's symbols side by side, just inside the ring."""
    size = layout.size
    scale = max(size / 20, 0.7)
    faces = _symbols_on(layout.board, square)
    for i, face in enumerate(faces):
        if _has_pocket(layout.board, square):
            depth, side = _SYMBOL_PLACES_BESIDE_POCKET[i]
            radius = layout.ring - depth * size
            angle_from_square = side * (size / 8 + 12 * scale) / radius
        else:
            radius = layout.ring - 1.2 * size
            angle_from_square = (i - (len(faces) - 1) / 2) * 0.8 * size / layout.ring
        yield at(polar(radius, layout.angle(square) + angle_from_square), pieces.symbol(face), scale=scale)


def _has_pocket(board: Board, square: int) -> bool:
    return board.pockets and square in board.hideouts


def _symbols_on(board: Board, square: int) -> list[str]:
    """Return the faces of the frog die for which the tongue stops on this square."""
    return [face for face, squares in board.symbols._asdict().items() if square in squares]


def draw_colour_names(layout: Geometry) -> list[Markup]:
    """Name the colour of each hive and blossom, for a reader who cannot see the colours."""
    names = []
    for colour, name in enumerate(COLOUR_NAMES):
        label = [box(0, 0, 62, 19, 9, "white", stroke=INK), text(0, -1, name, 14)]
        for place in ("hive", "blossom"):
            x, y = layout.point(place, colour)
            away_from_path = -33 if y < 0 else 33
            names.append(at((x, y + away_from_path), label))
    return names


def draw_one_way_arrows() -> list[Markup]:
    """Draw the six arrows which show that bees fly clockwise only."""
    arrow = path("M-20,0 H18 M8,-8 18,0 8,8", stroke="#1d6683", stroke_width=4)
    angles = [tau * i / 6 for i in range(6)]
    return [at(polar(104, angle), arrow, turn=degrees(angle)) for angle in angles]


def place_target(place: Place | None, seat: int) -> str:
    """Return the name of a place's target. `seat` says whose hive or blossom is meant."""
    return f"place:{place}:{seat}" if place in ("hive", "blossom") else f"place:{place}"


def draw_square_targets(layout: Geometry, targets: Targets, remarks: Mapping[Place, str]) -> Iterator[Markup]:
    """Draw a target on each square. Its description ends with any of the `remarks` on that square."""
    board = layout.board
    for square in range(board.squares):
        features = _symbols_on(board, square)
        if square in board.hideouts:
            features.append("beside a pocket" if board.pockets else "a hideout")
        about = ", ".join([describe_place(square), *features]) + remarks.get(square, "")
        yield draw_round_target(
            targets, place_target(square, 0), about, layout.square(square), layout.size + 1
        )


def draw_round_target(targets: Targets, name: str, about: str, centre: Point, radius: float) -> Markup:
    """Draw one target, which `about` describes."""
    x, y = centre
    corner = (x + 0.8 * radius, y - 0.8 * radius)
    sentence = about[0].upper() + about[1:]
    return targets.draw(name, sentence, circle(x, y, radius, "transparent"), corner)
