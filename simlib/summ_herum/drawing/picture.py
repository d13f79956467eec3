"""A board, and a position on it, as SVG."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from math import degrees, tau

from simlib.core.inputs.checks import ORDINALS
from simlib.summ_herum.boards.board import COLOUR_NAMES, Board
from simlib.summ_herum.danger import Danger
from simlib.summ_herum.drawing import danger_marks, pieces
from simlib.summ_herum.drawing.geometry import EDGE, HOME, RING, Geometry, polar
from simlib.summ_herum.moves import PASS, Move, Place, describe_place
from simlib.summ_herum.positions import Position, Turn
from simlib.summ_herum.previews import route
from simlib.svg import (
    GOLD,
    INK,
    Content,
    Look,
    Markup,
    Point,
    Targets,
    at,
    box,
    canvas,
    circle,
    drawing_of,
    joined,
    mark,
    moving,
    path,
    shifted,
    tag,
    text,
    through,
)

BEAT = 380  # Milliseconds for a flight, a sweep, or a captured bee's way home.
_VIEW = (-EDGE, -EDGE, 2 * EDGE, 2 * EDGE)
_CORNER = EDGE - 58


def place_target(place: Place | None, seat: int) -> str:
    return f"place:{place}:{seat}" if place in ("hive", "blossom") else f"place:{place}"


@drawing_of.register(Board)
def board_picture(board: Board, targets: Targets | None = None) -> Markup:
    """The empty board, with each colour's name on its hive and blossom."""
    layout = Geometry(board)
    return canvas(
        _VIEW,
        f"The Summ herum board {board.name}",
        tag(
            "g",
            _ground(layout, tuple((colour, "") for colour in range(4))),
            colour_names(layout),
            pieces.frog(True),
            aria_hidden="true",
        ),
        _square_targets(layout, targets, {}) if targets else None,
    )


@drawing_of.register(Position)
def picture(
    position: Position,
    targets: Targets | None = None,
    last: Turn | None = None,
    *,
    rolled: str | None = None,
    swept: bool = False,
    flights: Sequence[Sequence[Place]] = (),
    dangers: Mapping[int, Danger] | None = None,
    marks: Mapping[Place, str] | None = None,
) -> Markup:
    """`last` is a turn to animate, less its sweep if that is already `swept`. `rolled` is the frog die.

    `flights` are routes to trace, and `dangers` the squares to shade. `marks` default to the position's.
    """
    marks = position.marks if marks is None else marks
    in_play: Position = position.paused.position if position.paused else position  # type: ignore[assignment]
    layout, colours = Geometry(position.rules.board), position.rules.seat_colours
    face, when = rolled or position.face, "Frog" if position.rules.experienced or position.face else "Last"
    scene = [
        _ground(layout, tuple((colour, str(seat + 1)) for seat, colour in enumerate(colours))),
        position.rules.one_way and arrows(),
        pieces.frog(face in (None, "black")),
        _tongue(layout, position.tongue, None if swept else last),
        [_trace(layout, places, colours[position.seat]) for places in flights],
        dangers and danger_marks.shades(layout, dangers),
        _bees(layout, position, last, swept),
        (in_play.is_mid_turn or not in_play.over) and at((-_CORNER, -_CORNER), _pip_die(in_play)),
        at((_CORNER, -_CORNER), pieces.die(f"{when}: {face}" if face else "Frog", face)),
        position.rules.captured_to == "hideout"
        and text(EDGE - 16, EDGE - 44, "Captured to a hideout", 13, text_anchor="end"),
        text(-_CORNER, EDGE - 26, f"Turn {position.turn - position.over}", 16),
        text(EDGE - 16, EDGE - 26, "Reconstructed board", 13, text_anchor="end"),
    ]
    label = f"Summ herum, with the tongue on square {position.tongue}"
    return canvas(
        _VIEW,
        label,
        tag("g", scene, aria_hidden="true"),
        _targets(layout, position, targets, dangers or {}, marks) if targets else None,
        bool(marks) and tag("g", _marks(layout, marks), aria_hidden="true"),
        dangers and danger_marks.labels(layout, dangers),
    )


def _marks(layout: Geometry, marks: Mapping[Place, str]) -> Iterator[Markup]:
    for place, words in marks.items():
        x, y = layout.point(place, 0)
        yield mark((x, y + 0.85 * layout.size), words, max(0.6 * layout.size, 12))


def _pip_die(position: Position) -> Content:
    extra = position.extra_steps if position.pips > position.extra_steps else 0
    badge = [circle(0, 0, 17, GOLD, stroke=INK, stroke_width=2), text(0, 0, f"+{extra}", 18)]
    colour = COLOUR_NAMES[position.rules.seat_colours[position.seat]].capitalize()
    return [
        pieces.die(f"{colour} {'rolled' if position.is_mid_turn else 'flies'}", position.pips - extra),
        extra and at((40, -24), badge),
    ]


def colour_names(layout: Geometry) -> list[Markup]:
    """For a reader who cannot see the colours. Each is on the side away from its path."""
    return [
        at((x, y + (-33 if y < 0 else 33)), box(0, 0, 62, 19, 9, "white", stroke=INK), text(0, -1, name, 14))
        for colour, name in enumerate(COLOUR_NAMES)
        for x, y in (layout.point(place, colour) for place in ("hive", "blossom"))
    ]


def arrows() -> list[Markup]:
    """They show that bees fly clockwise only."""
    arrow = path("M-20,0 H18 M8,-8 18,0 8,8", stroke="#1d6683", stroke_width=4)
    return [at(polar(104, angle), arrow, turn=degrees(angle)) for angle in (tau * i / 6 for i in range(6))]


@lru_cache(maxsize=16)
def _ground(layout: Geometry, labels: tuple[tuple[int, str], ...]) -> Markup:
    meadow = [
        box(0, 0, 2 * EDGE, 2 * EDGE, 22, "#cfe8a9"),
        circle(0, 0, RING, "#bfe3ef", stroke="#a8cf7c", stroke_width=2 * layout.size + 10),
        circle(0, 8, 88, "#8fcb78", stroke="#6fae5b", stroke_width=2),
    ]
    return joined([meadow, track(layout, labels)])


def track(layout: Geometry, labels: Sequence[tuple[int, str]]) -> Markup:
    """The squares and all that is marked on them, and the hive and blossom of each (colour, label)."""
    board, size, parts = layout.board, layout.size, list[Content]()
    for colour, label in labels:
        for place, gates, piece in (
            ("hive", board.hives, pieces.hive),
            ("blossom", board.blossoms, pieces.blossom),
        ):
            home = layout.point(place, colour)
            lane = through([home, layout.square(gates[colour])])
            parts += [
                path(lane, stroke=pieces.COLOURS[colour], stroke_width=7),
                at(home, piece(colour, label)),
            ]
    for square in range(board.squares):
        point, hidden = layout.square(square), square in board.hideouts
        if hidden and board.pockets:
            parts.append(
                path(through([point, layout.pocket(square)]), stroke="#24602b", stroke_width=size / 4)
            )
            parts.append(at(layout.pocket(square), pieces.hideout(), scale=size / 32))
        if hidden := hidden and not board.pockets:
            parts.append(at(point, pieces.hideout(), scale=size / 25))
        else:
            parts.append(circle(*point, size, "#fffbea", stroke="#a08a55", stroke_width=1.5))
        parts.append(text(*point, str(square), max(0.62 * size, 10), "white" if hidden else "#6b5b33"))
        faces = [face for face, squares in board.symbols._asdict().items() if square in squares]
        for i, face in enumerate(faces):
            scale, inward = max(size / 20, 0.7), 1.2 * size
            aside = (i - (len(faces) - 1) / 2) * 0.8 * size / layout.ring
            if square in board.hideouts and board.pockets:  # Beside the path to the pocket.
                inward = (1.05, 1.05, 1.75)[i] * size
                aside = (1, -1, 1.5)[i] * (size / 8 + 12 * scale) / (layout.ring - inward)
            badge = polar(layout.ring - inward, layout.angle(square) + aside)
            parts.append(at(badge, pieces.symbol(face), scale=scale))
    return joined(parts)


def flight_of(step: Turn) -> Move:
    """An answer moves no bee by itself."""
    return step.move if isinstance(step.move, Move) else PASS


def _sweep_begins(step: Turn) -> float:
    return BEAT if isinstance(step.move, Move) and not step.move.frog_first else 0


def _tongue(layout: Geometry, square: int, last: Turn | None) -> Markup:
    tongue = pieces.tongue(RING, min(12, layout.size / 2))
    if last and last.tongue_stop is not None and last.face not in (None, "black"):
        squares = (square - last.before.tongue - 1) % layout.board.squares + 1
        start = _sweep_begins(last)
        back = {"transform": f"rotate({-degrees(layout.angle(squares)):.1f}deg)"}
        tongue = moving(tongue, [(start, back), (start + BEAT, {"transform": "rotate(0deg)"})])
    return at((0, 0), tongue, turn=degrees(layout.angle(square)))


def _trace(layout: Geometry, places: Sequence[Place], colour: int) -> list[Markup]:
    rim = RING + layout.size + 7  # Beside the squares, which leaves their numbers clear.
    points = [polar(rim, layout.angle(p)) if isinstance(p, int) else layout.point(p, colour) for p in places]
    return [
        path(through(points), stroke=colour, stroke_width=width, stroke_dasharray="0 11")
        for colour, width in ((INK, 8), (GOLD, 5))
    ]


def _bees(layout: Geometry, position: Position, last: Turn | None, swept: bool) -> Iterator[Content]:
    colours, scale = position.rules.seat_colours, max(layout.size / 24, 0.6)

    def piece(seat: int, size: float = scale) -> Markup:
        return at((0, 0), pieces.bee(colours[seat], str(seat + 1)), scale=size)

    def travel(seat: int, places: Sequence[Place], start: float) -> list[tuple[float, Look]]:
        times = [start + BEAT * i / (len(places) - 1) for i in range(len(places))]
        return [
            (time, shifted(*layout.point(place, colours[seat])))
            for time, place in zip(times, places, strict=True)
        ]

    arrivals: dict[tuple[int, Place | None], float] = {}  # A bee shows at its place once it has flown there.
    if last:
        mover, (frog_first, _, end) = last.before.seat, flight_of(last)
        takes_off = 2 * BEAT if frog_first and not swept else 0
        flight = [] if end is None else travel(mover, route(last.before, last.move), takes_off)
        if last.victim is not None and last.tongue_stop is not None and not swept:
            home = travel(
                last.victim, [last.tongue_stop, last.captured_to or "hive"], _sweep_begins(last) + BEAT
            )
            if not frog_first and end == last.tongue_stop:
                flight += home
            else:
                yield moving(piece(last.victim), home, ghost=True)
            arrivals[last.victim, last.captured_to] = home[-1][0]
        if flight:
            arrivals[mover, end] = flight[-1][0]
            yield moving(piece(mover), flight, ghost=True)

    for seat, places in enumerate(position.bees):
        (x, y), at_home = layout.point("hive", colours[seat]), places.count("hive")
        for i in range(at_home):
            yield at((x + 25 * (i - (at_home - 1) / 2), y + 12), piece(seat, 0.72))
        for place in places[: len(places) - at_home]:
            bee = at(layout.point(place, colours[seat]), piece(seat))
            yield moving(bee, [(arrivals[seat, place], {"opacity": 0})]) if (seat, place) in arrivals else bee
        x, y = layout.point("blossom", colours[seat])
        drops = [
            box(0, 0, 50, 19, 9, GOLD, stroke=INK),
            text(0, 0, f"{position.drops[seat]}/{position.rules.drops}", 14),
        ]
        yield at((x, y + 29), drops)


def _targets(
    layout: Geometry,
    position: Position,
    targets: Targets,
    dangers: Mapping[int, Danger],
    marks: Mapping[Place, str],
) -> Iterator[Content]:
    notes = {
        place: f", with a bee of the {ORDINALS[seat]} player"
        for seat, places in enumerate(position.bees)
        for place in places
    }
    notes[position.tongue] = notes.get(position.tongue, "") + ", under the tongue"
    notes |= {square: f"{notes.get(square, '')}, danger {danger}" for square, danger in dangers.items()}
    notes |= {place: f"{notes.get(place, '')}, marked {words}" for place, words in marks.items()}
    yield _square_targets(layout, targets, notes)
    for square in layout.board.hideouts if layout.board.pockets else ():
        place = f"pocket {square}"
        yield _target(
            targets, place, 0, place + notes.get(place, ""), layout.pocket(square), 0.85 * layout.size
        )
    for seat, colour in enumerate(position.rules.seat_colours):
        counts = {
            "hive": f"bees at home: {position.bees[seat].count('hive')}",
            "blossom": f"drops: {position.drops[seat]}",
        }
        for place, count in counts.items():
            about = f"the {ORDINALS[seat]} player's {place}, {count}"
            yield _target(targets, place, seat, about, layout.point(place, colour), HOME + 4)


def _square_targets(layout: Geometry, targets: Targets, notes: Mapping[Place, str]) -> Iterator[Markup]:
    board = layout.board
    for square in range(board.squares):
        features = [f", {face}" for face, squares in board.symbols._asdict().items() if square in squares]
        if square in board.hideouts:
            features.append(", beside a pocket" if board.pockets else ", a hideout")
        about = describe_place(square) + "".join(features) + notes.get(square, "")
        yield _target(targets, square, 0, about, layout.square(square), layout.size + 1)


def _target(targets: Targets, place: Place, seat: int, about: str, point: Point, size: float) -> Markup:
    corner = (point[0] + 0.8 * size, point[1] - 0.8 * size)
    return targets.draw(
        place_target(place, seat), about[0].upper() + about[1:], circle(*point, size, "transparent"), corner
    )
