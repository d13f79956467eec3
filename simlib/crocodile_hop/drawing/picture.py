"""A position as SVG."""

from collections.abc import Iterator, Sequence
from itertools import product

from simlib.crocodile_hop.cells import Cell
from simlib.crocodile_hop.drawing import pieces
from simlib.crocodile_hop.drawing.geometry import HEIGHT, PILES, STEP, WIDTH, Route, centre, routes
from simlib.crocodile_hop.positions import Position
from simlib.crocodile_hop.rules import COLUMNS, ROWS, Suit
from simlib.crocodile_hop.turns import Turn
from simlib.svg import (
    GOLD,
    INK,
    Content,
    Look,
    Markup,
    Targets,
    at,
    box,
    canvas,
    circle,
    drawing_of,
    moving,
    path,
    shifted,
    tag,
    text,
    through,
)

HOP, BITE = 380, 900  # Milliseconds until each has ended.
CELLS = list(product(range(ROWS), range(COLUMNS)))


def cell_target(cell: Cell) -> str:
    return f"cell:{cell[0]}:{cell[1]}"


@drawing_of.register(Position)
def picture(
    position: Position,
    targets: Targets | None = None,
    last: Turn | None = None,
    hops: Sequence[Route] = (),
    splashes: Sequence[Cell] = (),
    marks: Content = None,
) -> Markup:
    """`last` is a turn to animate. `hops` are routes to trace, and `splashes` those that end in the water.

    `marks` are drawn over the pieces, and under their labels.
    """
    edge = {"stroke_dasharray": "2 9"} if position.rules.wrap else {}
    wrapped = [route for route in hops if len(route.ponds) > 1]
    pond: list[Content] = [
        [_trace(route) for route in hops],
        _pads(position),
        _sinking(last) if last else None,
        [at(centre(cell), pieces.splash()) for cell in splashes],
        _frogs(position, last),
        _bite(last) if last else None,
    ]
    return canvas(
        (-14, -14, WIDTH + 164, HEIGHT + 28),
        f"Crocodile Hop, score {position.score}, {position.turns_left} turns left",
        tag("rect", x=-14, y=-14, width=WIDTH + 164, height=HEIGHT + 28, rx=18, fill="#efe3bf"),
        box(
            WIDTH / 2,
            HEIGHT / 2,
            WIDTH + 8,
            HEIGHT + 8,
            14,
            "#3d9cc2",
            stroke="#1d6683",
            stroke_width=4,
            **edge,
        ),
        tag("g", tag("svg", pond, width=WIDTH, height=HEIGHT), _bank(position), aria_hidden="true"),
        marks,
        _targets(position, targets) if targets else None,
        tag("g", _letters(position), map(_wraps, wrapped), pointer_events="none", aria_hidden="true"),
    )


def _pad(position: Position, cell: Cell) -> Markup:
    return pieces.pad(position.suits[cell[0]][cell[1]], cell[0])


def _pads(position: Position) -> Iterator[Markup]:
    pads = position.pads
    for cell in CELLS:
        yield at(centre(cell), _pad(position, cell) if cell in pads else pieces.ripples())
    yield from (at(centre(tile), pieces.teeth()) for tile in position.face_up if tile)


def _letters(position: Position) -> Iterator[Markup]:
    for pile, tile in enumerate(position.face_up):
        for (x, y), corner in [(centre(tile), 30), (PILES[pile], 44)] if tile else []:
            yield at((x - corner, y - corner), pieces.letter(pile))


def _trace(route: Route) -> list[Markup]:
    x, y = centre(route.start)
    line = through([(x, y), (x + route.right * STEP, y + route.down * STEP)])
    dots = [
        path(line, stroke=colour, stroke_width=width, stroke_dasharray="0 12")
        for colour, width in ((INK, 8), (GOLD, 5))
    ]
    return [at(shift, dots) for shift in route.ponds]


def _wraps(route: Route) -> Markup:
    x, y = centre(route.landing)
    label = [box(0, 0, 52, 18, 9, GOLD, stroke=INK), text(0, -1, "wraps", 13)]
    return at((x, y + 33), label)


def _frogs(position: Position, last: Turn | None) -> Iterator[Content]:
    for suit, cell in zip(Suit, position.frogs, strict=True):
        piece = pieces.frog(suit, suit == position.resting)
        if last and last.move.frog == suit and cell in (last.move.landing, None):
            yield _hopping(last, suit, piece)
        elif cell:
            yield at(centre(cell), piece)
        elif last and (before := last.before.frogs[suit]):
            yield at(centre(before), moving(piece, _sink(), ghost=True))


def _sink() -> list[tuple[float, Look]]:
    return [(HOP + 150, shifted(0, 0)), (BITE - 150, shifted(0, 0, 0))]


def _hopping(turn: Turn, suit: Suit, piece: Markup) -> list[Markup]:
    ways = routes(turn.before, turn.move.pile, suit)
    route = ways[turn.move.landing or turn.before._splashes(turn.move.pile, suit)[0]]
    (x, y), across, down = centre(route.start), route.right * STEP, route.down * STEP
    leap = [
        (0.0, shifted(-across, -down)),
        (HOP / 2, shifted(-across / 2, -down / 2, 1.35)),
        (HOP, shifted(0, 0)),
    ]
    lost = suit in turn.lost
    frog = moving(piece, leap + _sink() if lost else leap, ghost=lost)
    return [at((x + across + dx, y + down + dy), frog) for dx, dy in route.ponds]


def _eaten(turn: Turn) -> list[Cell]:
    return [cell for cell in turn.before.pads if cell not in turn.after.pads]


def _sinking(turn: Turn) -> list[Markup]:
    return [at(centre(cell), moving(_pad(turn.before, cell), _sink(), ghost=True)) for cell in _eaten(turn)]


def _bite(turn: Turn) -> list[Markup]:
    lunge = [
        (HOP, shifted(0, 0, 0)),
        (HOP + 170, shifted(0, 0, 1.15)),
        (BITE - 150, shifted(0, 0)),
        (BITE, shifted(0, 0, 0)),
    ]
    return [at(centre(cell), moving(pieces.crocodile(), list(lunge), ghost=True)) for cell in _eaten(turn)]


def _bank(position: Position) -> Iterator[Content]:
    x = PILES[0][0]
    yield at((x, 50), pieces.crocodile())
    yield text(
        x,
        122,
        "Game over" if position.over else f"Turn {position.turn} of {2 * position.rules.pile_size}",
        16,
    )
    for pile, (tile, down) in enumerate(zip(position.face_up, position.face_down, strict=True)):
        stack = [box(0, 1.6 * depth, 88, 88, 10, "#d9c08c", stroke="#8a6d3b") for depth in range(down, 0, -1)]
        if tile:
            top = pieces.tile(position.suits[tile[0]][tile[1]], tile[0])
        else:
            top = box(0, 0, 88, 88, 10, "none", stroke="#8a6d3b", stroke_width=2, stroke_dasharray="5 7")
        yield at(PILES[pile], stack, top, text(0, 72, f"{down} face down" if tile else "empty", 14))
    if position.over and not position.rules.house:  # The rulebook's verdicts may not fit a typed rule.
        yield text(
            x, 466, f"Score {position.score}: {position.rules.verdict(position.score, position.bonus)}", 13
        )
    else:
        yield text(x, 466, f"Score {position.score}", 19)
    for suit, cell in zip(Suit, position.frogs, strict=True):
        cross = path("M-24,-24 24,24 M24,-24 -24,24", stroke=pieces.DANGER, stroke_width=7)
        frog = tag("g", pieces.frog(suit), opacity=None if cell else 0.3)
        yield at((x + 32 * (suit - 1.5), 502), frog, not cell and cross, scale=0.5)


def _targets(position: Position, targets: Targets) -> Iterator[Markup]:
    for pile, tile in enumerate(position.face_up):
        about = f"Tile {pieces.LETTERS[pile]}: {position.name_of(tile)}, {position.face_down[pile]} face down"
        x, y = PILES[pile]
        yield targets.draw(f"tile:{pile}", about, box(x, y, 98, 98, 14, "transparent"), (x + 44, y - 44))
    pads, frogs = position.pads, position.frogs
    for cell in CELLS:
        about = f"Row {cell[0] + 1}, column {cell[1] + 1}: "
        about += f"the {position.name_of(cell)}" if cell in pads else "water"
        if cell in position.face_up:
            about += f", which tile {pieces.LETTERS[position.face_up.index(cell)]} eats"
        if cell in frogs:
            about += f", with the {Suit(frogs.index(cell))} frog"
            if frogs.index(cell) == position.resting:
                about += " resting"
        x, y = centre(cell)
        yield targets.draw(cell_target(cell), about, circle(x, y, 41, "transparent"), (x + 30, y - 30))
