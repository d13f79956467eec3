"""A position as SVG."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from simlib.crocodile_hop.drawing import pieces
from simlib.crocodile_hop.drawing.geometry import HEIGHT, PILES, STEP, WIDTH, Route, centre, route_to
from simlib.crocodile_hop.moves import Cell, Move
from simlib.crocodile_hop.positions import Position, Turn
from simlib.crocodile_hop.rules import COLUMNS, ROWS, WIN, Suit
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
    mark,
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
    rings: Content = None,
    marks: Mapping[Cell, str] | None = None,
) -> Markup:
    """`last` is a turn to animate. `hops` are routes to trace, and `splashes` those that end in the water.

    `rings` are drawn over the pieces, and under their labels. `marks` are the position's unless given.
    """
    marks = position.marks if marks is None else marks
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
    labels = [
        _letters(position),
        [mark((centre(cell)[0], centre(cell)[1] + 33), words, 15) for cell, words in marks.items()],
        [_wraps(route, -33 if route.landing in marks else 33) for route in wrapped],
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
        rings,
        _targets(position, targets, marks) if targets else None,
        tag("g", labels, pointer_events="none", aria_hidden="true"),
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


def _wraps(route: Route, below: float) -> Markup:
    x, y = centre(route.landing)
    label = [box(0, 0, 52, 18, 9, GOLD, stroke=INK), text(0, -1, "wraps", 13)]
    return at((x, y + below), label)


def _frogs(position: Position, last: Turn | None) -> Iterator[Content]:
    move = last.move if last and isinstance(last.move, Move) else Move(0, None, None)
    for suit, cell in zip(Suit, position.frogs, strict=True):
        piece, before = pieces.frog(suit, suit == position.resting), last.before.frogs[suit] if last else None
        if last and move.frog == suit and cell in (move.landing, None):
            yield _hopping(last, suit, piece)
        elif cell and before and (cell != before or move.frog == suit):
            yield _carried(piece, before, (move.frog == suit and move.landing) or before, cell)
        elif cell:
            yield at(centre(cell), piece)
        elif before:
            yield at(centre(before), moving(piece, _sink(), ghost=True))


def _carried(piece: Markup, start: Cell, landing: Cell, end: Cell) -> Markup:
    """A frog that a rule moves, after any hop of its own."""
    away = [shifted((cell[1] - end[1]) * STEP, (cell[0] - end[0]) * STEP) for cell in (start, landing, end)]
    return at(centre(end), moving(piece, list(zip((0, HOP, BITE), away, strict=True))))


def _sink() -> list[tuple[float, Look]]:
    return [(HOP + 150, shifted(0, 0)), (BITE - 150, shifted(0, 0, 0))]


def _hopping(turn: Turn, suit: Suit, piece: Markup) -> list[Markup]:
    before, (pile, _, landing) = turn.before, turn.move
    end = landing or next(iter(before.water_landings(pile, suit)), before.frogs[suit])
    assert end
    route = route_to(before, pile, suit, end)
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
        yield at(PILES[pile], _known(position, pile))
    yield _score(position, x)
    for suit, cell in zip(Suit, position.frogs, strict=True):
        cross = path("M-24,-24 24,24 M24,-24 -24,24", stroke=pieces.DANGER, stroke_width=7)
        frog = tag("g", pieces.frog(suit), opacity=None if cell else 0.3)
        yield at((x + 32 * (suit - 1.5), 502), frog, not cell and cross, scale=0.5)


def _known(position: Position, pile: int) -> Iterator[Content]:
    """Beside a pile, its face-down tiles from the top down, once a rule has made any of them known."""
    below = position.piles[pile][1:]
    for depth, tile in enumerate(below if any(below) else ()):
        name = pieces.small_tile(position.suits[tile[0]][tile[1]], tile[0]) if tile else text(0, 0, "?", 11)
        yield at((60, 14 * depth - 42), name)


def _score(position: Position, x: float) -> Content:
    rules, score = position.rules, f"Score {position.score}"
    terms = [f"bonus {position.bonus:+}"] if position.bonus else []
    terms += [f"{rules.points_to_win} to win"] if rules.points_to_win != WIN else []
    verdict = rules.verdict(position.score, position.bonus)
    words, size = (f"{score}: {verdict}", 13) if position.over else (score, 19)
    return [text(x, 456 if terms else 466, words, size), bool(terms) and text(x, 476, ", ".join(terms), 11)]


def _targets(position: Position, targets: Targets, marks: Mapping[Cell, str]) -> Iterator[Markup]:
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
        if cell in marks:
            about += f", marked {marks[cell]}"
        x, y = centre(cell)
        yield targets.draw(cell_target(cell), about, circle(x, y, 41, "transparent"), (x + 30, y - 30))
