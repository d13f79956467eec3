"""A position of Crocodile Hop as SVG: the pond on the left, and the bank with the piles on the right.

The turn that led to the position can be shown as an animation, in which the frog hops and then the
crocodile bites.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from simlib.crocodile_hop.drawing import pieces
from simlib.crocodile_hop.drawing.geometry import (
    BANK_X,
    CELL_SIZE,
    HEIGHT,
    PILES,
    WIDTH,
    Route,
    centre,
    route_to,
)
from simlib.crocodile_hop.moves import Cell, Move
from simlib.crocodile_hop.positions import Position, Turn
from simlib.crocodile_hop.rules import COLUMNS, ROWS, WIN, Suit
from simlib.svg import (
    CANVAS_SCALE,
    GOLD,
    INK,
    Content,
    Keyframe,
    Markup,
    Targets,
    animate,
    at,
    box,
    canvas,
    circle,
    drawing_of,
    line_through,
    mark,
    path,
    shifted_look,
    tag,
    text,
)

_ALL_CELLS = list(product(range(ROWS), range(COLUMNS)))
_MARGIN = 14
_PICTURE_WIDTH = WIDTH + 164
_PICTURE_HEIGHT = HEIGHT + 2 * _MARGIN
_LABEL_OFFSET = 33  # A label on a cell is this far above or below the cell's centre.
_HIGHLIGHT = ((INK, 9), (GOLD, 5))  # A highlight is a gold line on a wider dark one.

# In `side_by_side`, each move has a panel with a heading.
_PANEL_WIDTH = WIDTH + 190
_HEADING_HEIGHT = 76

# The animation's times are in milliseconds from its start.
_END_OF_HOP = 380
_END_OF_BITE = 900
_IN_PLACE = shifted_look(0, 0)
_VANISHED = shifted_look(0, 0, scale=0)
_SINKING: list[Keyframe] = [(_END_OF_HOP + 150, _IN_PLACE), (_END_OF_BITE - 150, _VANISHED)]
_LEAVING: list[Keyframe] = [(_END_OF_HOP, _IN_PLACE), (_END_OF_BITE, shifted_look(0, -HEIGHT))]
_LUNGE: list[Keyframe] = [
    (_END_OF_HOP, _VANISHED),
    (_END_OF_HOP + 170, shifted_look(0, 0, scale=1.15)),
    (_END_OF_BITE - 150, _IN_PLACE),
    (_END_OF_BITE, _VANISHED),
]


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
    """Draw a position.

    `last` is a turn to animate. `hops` are routes to trace, and `splashes` are the cells where those end in
    the water. `rings` are drawn over the pieces and under their labels. `marks` are the position's own
    unless they are given.
    """
    marks = position.marks if marks is None else marks
    pond_contents: list[Content] = [
        [_draw_route(route) for route in hops],
        _draw_cells(position),
        _animate_eaten_pads(last) if last else None,
        [at(centre(cell), pieces.splash()) for cell in splashes],
        _draw_frogs(position, last),
        _animate_bite(last) if last else None,
    ]
    # An inner picture cuts off whatever goes over the pond's edges.
    pond = tag("svg", pond_contents, width=WIDTH, height=HEIGHT)
    labels = [
        _draw_pile_letters(position),
        _draw_marks(marks),
        [_draw_wraps_label(route, is_above=route.landing in marks) for route in hops if route.wraps],
    ]
    return canvas(
        (-_MARGIN, -_MARGIN, _PICTURE_WIDTH, _PICTURE_HEIGHT),
        f"Crocodile Hop, score {position.score}, {position.turns_left} turns left",
        _draw_background(position.rules.wrap),
        tag("g", pond, _draw_bank(position), aria_hidden="true"),
        rings,
        _draw_targets(position, targets, marks) if targets else None,
        tag("g", labels, pointer_events="none", aria_hidden="true"),
    )


def draw_moves(position: Position, moves: Mapping[str, Move]) -> Markup:
    """Draw each move under its heading, with its tile and its landing ringed. All must end on a pad."""
    width = _PANEL_WIDTH * len(moves)
    height = _HEADING_HEIGHT + _PICTURE_HEIGHT
    panels = [
        at((_PANEL_WIDTH * i + 27, _HEADING_HEIGHT), _draw_panel(position, heading, move))
        for i, (heading, move) in enumerate(moves.items())
    ]
    paper = tag("rect", width=width, height=height, fill="white")
    return canvas((0, 0, width, height), ". ".join(moves), paper, panels)


def _draw_panel(position: Position, heading: str, move: Move) -> list[Markup]:
    assert move.frog is not None
    assert move.landing
    rings = []
    for colour, width in _HIGHLIGHT:
        rings.append(box(*PILES[move.pile], 100, 100, 14, "none", stroke=colour, stroke_width=width))
        rings.append(circle(*centre(move.landing), 42, "none", stroke=colour, stroke_width=width))
    route = route_to(position, move.pile, move.frog, move.landing)
    middle = _PICTURE_WIDTH / 2 - _MARGIN
    return [
        text(middle, -56, heading, 21),
        text(middle, -31, position.describe(move), 16),
        at((-_MARGIN, -_MARGIN), picture(position, hops=[route], rings=rings), scale=1 / CANVAS_SCALE),
    ]


# The functions below draw the pond.


def _draw_background(wraps: bool) -> list[Markup]:
    """Draw the sand and the water. The edge of a pond that wraps round is dotted."""
    sand = tag(
        "rect", x=-_MARGIN, y=-_MARGIN, width=_PICTURE_WIDTH, height=_PICTURE_HEIGHT, rx=18, fill="#efe3bf"
    )
    edge = {"stroke": "#1d6683", "stroke_width": 4, "stroke_dasharray": "2 9" if wraps else None}
    water = box(WIDTH / 2, HEIGHT / 2, WIDTH + 8, HEIGHT + 8, 14, "#3d9cc2", **edge)
    return [sand, water]


def _suit_and_rank(position: Position, cell: Cell) -> tuple[Suit, int]:
    """Return the suit and the rank of a pad or of its tile."""
    row, column = cell
    return position.suits[row][column], row


def _draw_cells(position: Position) -> Iterator[Markup]:
    """Draw each cell's pad or open water, and teeth round the pads that the face-up tiles would eat."""
    pads = position.pads
    for cell in _ALL_CELLS:
        piece = pieces.pad(*_suit_and_rank(position, cell)) if cell in pads else pieces.ripples()
        yield at(centre(cell), piece)
    for tile in [position.bite] if position.is_mid_turn else position.face_up:
        if tile and tile in pads:
            yield at(centre(tile), pieces.teeth())


def _draw_pile_letters(position: Position) -> Iterator[Markup]:
    """Draw each pile's letter on the pad that its tile would eat, and on the tile."""
    for pile, tile in enumerate(position.face_up):
        if tile:
            x, y = centre(tile)
            yield at((x - 30, y - 30), pieces.letter(pile))
            x, y = PILES[pile]
            yield at((x - 44, y - 44), pieces.letter(pile))


def _draw_marks(marks: Mapping[Cell, str]) -> Iterator[Markup]:
    """Draw the typed rules' labels."""
    for cell, words in marks.items():
        x, y = centre(cell)
        yield mark((x, y + _LABEL_OFFSET), words, 15)


def _draw_route(route: Route) -> list[Markup]:
    """Draw a hop as a line of dots. A hop that wraps is drawn once for each stretch of it."""
    x, y = centre(route.start)
    line = line_through([(x, y), (x + route.right * CELL_SIZE, y + route.down * CELL_SIZE)])
    dots = [
        path(line, stroke=INK, stroke_width=8, stroke_dasharray="0 12"),
        path(line, stroke=GOLD, stroke_width=5, stroke_dasharray="0 12"),
    ]
    return [at(shift, dots) for shift in route.shifts]


def _draw_wraps_label(route: Route, is_above: bool) -> Markup:
    """Draw the word "wraps" on the landing of a hop that crosses an edge."""
    x, y = centre(route.landing)
    y += -_LABEL_OFFSET if is_above else _LABEL_OFFSET
    return at((x, y), box(0, 0, 52, 18, 9, GOLD, stroke=INK), text(0, -1, "wraps", 13))


def _draw_frogs(position: Position, last: Turn | None) -> Iterator[Content]:
    for suit, cell in zip(Suit, position.frogs, strict=True):
        frog = pieces.frog(suit, suit == position.resting)
        if last:
            yield _animate_frog(last, suit, frog, cell)
        elif cell:
            yield at(centre(cell), frog)


# The functions below animate a turn.


def _animate_frog(turn: Turn, suit: Suit, frog: Markup, cell: Cell | None) -> Content:
    """Draw a frog that is now on `cell`, or lost, with whatever happened to it in the turn."""
    start = turn.before.frogs[suit]
    has_hopped = isinstance(turn.move, Move) and turn.move.frog == suit
    landing = turn.move.landing if has_hopped else None
    if start and suit in turn.after.saved:
        return at(centre(start), animate(frog, _LEAVING, ghost=True))
    if has_hopped and cell in (landing, None):
        return _animate_hop(turn, suit, frog)
    if cell and start and (cell != start or has_hopped):
        return _animate_frog_moved_by_rule(frog, start, landing or start, cell)
    if cell:
        return at(centre(cell), frog)
    if start:
        return at(centre(start), animate(frog, _SINKING, ghost=True))
    return None


def _animate_hop(turn: Turn, suit: Suit, frog: Markup) -> list[Markup]:
    """Draw a frog that hops along its route, and then sinks if it is lost."""
    before = turn.before
    pile = turn.move.pile
    end = turn.move.landing
    if end is None:
        # A move into the water names no cell, so take the first that fits. With none, it sinks where it is.
        water_cells = before.water_landings(pile, suit)
        end = water_cells[0] if water_cells else before.frogs[suit]
    assert end
    route = route_to(before, pile, suit, end)

    across = route.right * CELL_SIZE
    down = route.down * CELL_SIZE
    keyframes: list[Keyframe] = [
        (0.0, shifted_look(-across, -down)),
        (_END_OF_HOP / 2, shifted_look(-across / 2, -down / 2, scale=1.35)),
        (_END_OF_HOP, _IN_PLACE),
    ]
    is_lost = suit in turn.lost
    if is_lost:
        keyframes += _SINKING
    hopping_frog = animate(frog, keyframes, ghost=is_lost)
    x, y = centre(route.start)
    return [at((x + across + dx, y + down + dy), hopping_frog) for dx, dy in route.shifts]


def _animate_frog_moved_by_rule(frog: Markup, start: Cell, landing: Cell, end: Cell) -> Markup:
    """Draw a frog that a typed rule carries to `end`, after any hop of its own to `landing`."""
    end_row, end_column = end
    keyframes: list[Keyframe] = []
    for time, (row, column) in ((0, start), (_END_OF_HOP, landing), (_END_OF_BITE, end)):
        look = shifted_look((column - end_column) * CELL_SIZE, (row - end_row) * CELL_SIZE)
        keyframes.append((time, look))
    return at(centre(end), animate(frog, keyframes))


def _pads_eaten_in(turn: Turn) -> list[Cell]:
    return [cell for cell in turn.before.pads if cell not in turn.after.pads]


def _animate_eaten_pads(turn: Turn) -> Iterator[Markup]:
    for cell in _pads_eaten_in(turn):
        pad = pieces.pad(*_suit_and_rank(turn.before, cell))
        yield at(centre(cell), animate(pad, _SINKING, ghost=True))


def _animate_bite(turn: Turn) -> Iterator[Markup]:
    for cell in _pads_eaten_in(turn):
        yield at(centre(cell), animate(pieces.crocodile(), _LUNGE, ghost=True))


# The functions below draw the bank.


def _draw_bank(position: Position) -> Iterator[Content]:
    """Draw, from the top down, the crocodile, the turn, the piles, the score and a row of the frogs."""
    yield at((BANK_X, 50), pieces.crocodile())
    heading = "Game over" if position.over else f"Turn {position.turn} of {2 * position.rules.pile_size}"
    yield text(BANK_X, 122, heading, 16)
    for pile, pile_centre in enumerate(PILES):
        yield at(pile_centre, _draw_pile(position, pile))
        yield at(pile_centre, _draw_known_tiles(position, pile))
    yield _draw_score(position)
    yield _draw_row_of_frogs(position)


def _draw_pile(position: Position, pile: int) -> Iterator[Markup]:
    tile = position.face_up[pile]
    face_down = position.face_down[pile]
    for depth in range(face_down, 0, -1):
        yield box(0, 1.6 * depth, 88, 88, 10, "#d9c08c", stroke=pieces.TILE_EDGE)
    if tile:
        yield pieces.tile(*_suit_and_rank(position, tile))
        yield text(0, 72, f"{face_down} face down", 14)
    else:
        yield box(0, 0, 88, 88, 10, "none", stroke=pieces.TILE_EDGE, stroke_width=2, stroke_dasharray="5 7")
        yield text(0, 72, "empty", 14)


def _draw_known_tiles(position: Position, pile: int) -> Iterator[Markup]:
    """List a pile's face-down tiles beside it from the top down, once a rule has made any of them known."""
    face_down_tiles = position.piles[pile][1:]
    if not any(face_down_tiles):
        return
    for depth, tile in enumerate(face_down_tiles):
        label = pieces.small_tile(*_suit_and_rank(position, tile)) if tile else text(0, 0, "?", 11)
        yield at((60, 14 * depth - 42), label)


def _draw_score(position: Position) -> Iterator[Markup]:
    """Draw the score, and under it any bonus and any unusual number of points to win."""
    rules = position.rules
    details = [f"{len(position.saved)} saved"] if position.saved else []
    if position.bonus:
        details.append(f"bonus {position.bonus:+}")
    if rules.points_to_win != WIN:
        details.append(f"{rules.points_to_win} to win")

    y = 456 if details else 466
    if position.over:
        yield text(BANK_X, y, f"Score {position.score}: {rules.verdict(position.score, position.bonus)}", 13)
    else:
        yield text(BANK_X, y, f"Score {position.score}", 19)
    if details:
        yield text(BANK_X, 476, ", ".join(details), 11)


def _draw_row_of_frogs(position: Position) -> Iterator[Markup]:
    """Draw the four frogs small, with those that are lost faded and crossed out, and the saved ringed."""
    cross = path("M-24,-24 24,24 M24,-24 -24,24", stroke=pieces.DANGER, stroke_width=7)
    ring = circle(0, 0, 33, GOLD, stroke=INK, stroke_width=3)
    for suit, cell in zip(Suit, position.frogs, strict=True):
        is_saved = suit in position.saved
        is_lost = cell is None and not is_saved
        frog = tag("g", pieces.frog(suit), opacity=0.3 if is_lost else None)
        yield at(
            (BANK_X + 32 * (suit - 1.5), 502),
            ring if is_saved else None,
            frog,
            cross if is_lost else None,
            scale=0.5,
        )


# The functions below draw what a player may click.


def cell_target(cell: Cell) -> str:
    """Return the name of a cell's target."""
    row, column = cell
    return f"cell:{row}:{column}"


def _draw_targets(position: Position, targets: Targets, marks: Mapping[Cell, str]) -> Iterator[Markup]:
    """Draw a target on each pile and each cell, with words that say what is there."""
    for pile, tile in enumerate(position.face_up):
        about = f"Tile {pieces.LETTERS[pile]}: {position.name_of(tile)}, {position.face_down[pile]} face down"
        x, y = PILES[pile]
        yield targets.draw(f"tile:{pile}", about, box(x, y, 98, 98, 14, "transparent"), (x + 44, y - 44))
    for cell in _ALL_CELLS:
        about = _describe_cell(position, cell, marks)
        x, y = centre(cell)
        yield targets.draw(cell_target(cell), about, circle(x, y, 41, "transparent"), (x + 30, y - 30))


def _describe_cell(position: Position, cell: Cell, marks: Mapping[Cell, str]) -> str:
    row, column = cell
    words = f"Row {row + 1}, column {column + 1}: "
    words += f"the {position.name_of(cell)}" if cell in position.pads else "water"
    if cell in position.face_up and cell in position.pads:
        words += f", which tile {pieces.LETTERS[position.face_up.index(cell)]} eats"
    if cell in position.frogs:
        frog = Suit(position.frogs.index(cell))
        words += f", with the {frog} frog"
        if frog == position.resting:
            words += " resting"
    if cell in marks:
        words += f", marked {marks[cell]}"
    return words
