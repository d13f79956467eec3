"""A position of Summ herum as SVG, with the turn that led to it as an animation.

The animation goes in beats. A flight takes one, the tongue's sweep takes one, and a captured bee takes the
beat after the sweep to go home.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import degrees

from simlib.core.inputs.checks import ORDINALS
from simlib.summ_herum.boards.board import COLOUR_NAMES
from simlib.summ_herum.drawing import danger_marks, pieces
from simlib.summ_herum.drawing.empty_board import (
    VIEW_BOX,
    draw_ground,
    draw_one_way_arrows,
    draw_round_target,
    draw_square_targets,
    place_target,
)
from simlib.summ_herum.drawing.geometry import EDGE, HOME, RING, Geometry, polar
from simlib.summ_herum.events import Capture, Event, Flight, Sweep
from simlib.summ_herum.moves import PASS, Move, Place
from simlib.summ_herum.positions import Position, Turn
from simlib.summ_herum.previews import Danger, route
from simlib.svg import (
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

BEAT = 380  # The length of a beat in milliseconds.
_CORNER = EDGE - 58  # The dice lie this far from the centre, both across and up.
_SCALE_IN_HIVE = 0.72

# The time at which a seat's bee arrives at a place, for each bee that travels in the animation.
_Arrivals = dict[tuple[int, Place | None], float]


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
    """Draw a position.

    `last` is a turn to animate, and `swept` says that its sweep has already been shown. `rolled` is the face
    that the frog die shows. `flights` are routes to trace, and `dangers` are the squares to shade. `marks`
    are the position's own unless they are given.
    """
    rules = position.rules
    marks = position.marks if marks is None else marks
    dangers = dangers or {}
    face = rolled or position.face
    layout = Geometry(rules.board)
    home_labels = tuple((colour, str(seat + 1)) for seat, colour in enumerate(rules.seat_colours))
    scene = [
        draw_ground(layout, home_labels),
        draw_one_way_arrows() if rules.one_way else None,
        pieces.frog(asleep=face in (None, "black")),
        _draw_tongue(layout, position.tongue, last, swept),
        [_draw_route(layout, places, rules.seat_colours[position.seat]) for places in flights],
        danger_marks.draw_shades(layout, dangers),
        _draw_bees_and_drops(layout, position, last, swept),
        _draw_pip_die(position),
        _draw_frog_die(position, face),
        _draw_captions(position),
    ]
    return canvas(
        VIEW_BOX,
        f"Summ herum, with the tongue on square {position.tongue}",
        tag("g", scene, aria_hidden="true"),
        _draw_targets(layout, position, targets, dangers, marks) if targets else None,
        tag("g", _draw_marks(layout, marks), aria_hidden="true") if marks else None,
        danger_marks.draw_labels(layout, dangers) if dangers else None,
    )


def flight_of(step: Turn) -> Move:
    """Return a step's move. An answer moves no bee by itself, and so counts as a pass."""
    return step.move if isinstance(step.move, Move) else PASS


def face_of(step: Turn) -> str | None:
    """Return the face on which the tongue last moved in a step, or else the one that the frog die showed."""
    faces = [event.face for event in step.all_events() if isinstance(event, Sweep)]
    return faces[-1] if faces else step.face


def _timed_events(step: Turn, swept: bool) -> list[tuple[float, Event]]:
    """Return a step's events, each with the time at which it starts. Each takes a beat."""
    events = step.all_events()
    if swept:  # The frog went first, and has been seen to.
        events = events[1 + (step.victim is not None) :]
    return [(BEAT * number, event) for number, event in enumerate(events)]


def _draw_tongue(layout: Geometry, square: int, last: Turn | None, swept: bool) -> Markup:
    """Draw the tongue on its square. If it moved in the last turn, it sweeps there."""
    tongue = pieces.tongue(RING, min(12, layout.size / 2))
    sweeps = (
        [(time, each) for time, each in _timed_events(last, swept) if isinstance(each, Sweep)] if last else []
    )
    if last and sweeps:
        start, sweep = sweeps[-1]
        origin = sweeps[-2][1].stop if sweeps[1:] else last.before.tongue
        direction = 1 if sweep.clockwise else -1
        # A tongue that ends where it began has gone all the way round.
        squares_swept = (direction * (square - origin) - 1) % layout.board.squares + 1
        turned_back = {"transform": f"rotate({-direction * degrees(layout.angle(squares_swept)):.1f}deg)"}
        tongue = animate(tongue, [(start, turned_back), (start + BEAT, {"transform": "rotate(0deg)"})])
    return at((0, 0), tongue, turn=degrees(layout.angle(square)))


def _draw_route(layout: Geometry, places: Sequence[Place], colour: int) -> list[Markup]:
    """Draw a flight's route as a line of dots. It runs beside the squares, to leave their numbers clear."""
    rim = RING + layout.size + 7
    points = [
        polar(rim, layout.angle(place)) if isinstance(place, int) else layout.point(place, colour)
        for place in places
    ]
    line = line_through(points)
    return [
        path(line, stroke=INK, stroke_width=8, stroke_dasharray="0 11"),
        path(line, stroke=GOLD, stroke_width=5, stroke_dasharray="0 11"),
    ]


def _draw_bees_and_drops(
    layout: Geometry, position: Position, last: Turn | None, swept: bool
) -> Iterator[Content]:
    """Draw the bees that travel in the last turn, and then each seat's bees and drops as they stand now."""
    arrivals: _Arrivals = {}
    if last:
        travellers, arrivals = _animate_bees(layout, last, swept)
        yield travellers

    for seat, places in enumerate(position.bees):
        colour = position.rules.seat_colours[seat]
        yield _draw_bees_in_hive(layout, seat, colour, places.count("hive"))
        for place in places:
            if place == "hive":
                continue
            bee = at(layout.point(place, colour), _draw_bee(seat, colour, _scale_on_ring(layout)))
            if (seat, place) in arrivals:  # It stays hidden until its travelling copy has arrived.
                bee = animate(bee, [(arrivals[seat, place], {"opacity": 0})])
            yield bee
        yield _draw_drops(layout, colour, position.drops[seat], position.rules.drops)


def _animate_bees(layout: Geometry, last: Turn, swept: bool) -> tuple[list[Markup], _Arrivals]:
    """Return travelling copies of the bees that flew or were captured, and the times when they arrive."""
    colours = last.before.rules.seat_colours
    move = flight_of(last)
    journeys: list[tuple[int, Place, list[Keyframe]]] = []  # Each has a seat, and where its bee has got to.
    for time, event in _timed_events(last, swept):
        if isinstance(event, Flight):
            is_the_move = (event.seat, event.start, event.end) == (last.before.seat, move.start, move.end)
            places = route(last.before, move) if is_the_move else [event.start, event.end]
        elif isinstance(event, Capture):
            places = [event.place, event.goes_to]
        else:
            continue
        keyframes = _keyframes_along(layout, places, colours[event.seat], time)
        for journey in journeys:
            if places[0] != "hive" and journey[:2] == (event.seat, places[0]):  # The same bee goes on.
                journeys.remove(journey)
                keyframes = journey[2] + keyframes
                break
        journeys.append((event.seat, places[-1], keyframes))

    travellers = []
    arrivals: _Arrivals = {}
    for seat, end, keyframes in journeys:
        travellers.append(
            animate(_draw_bee(seat, colours[seat], _scale_on_ring(layout)), keyframes, ghost=True)
        )
        arrivals[seat, end] = _end_time(keyframes)
    return travellers, arrivals


def _keyframes_along(layout: Geometry, places: Sequence[Place], colour: int, start: float) -> list[Keyframe]:
    """Return the keyframes that take a bee through these places in one beat."""
    steps = len(places) - 1
    return [
        (start + BEAT * i / steps, shifted_look(*layout.point(place, colour)))
        for i, place in enumerate(places)
    ]


def _end_time(keyframes: Sequence[Keyframe]) -> float:
    time, _ = keyframes[-1]
    return time


def _scale_on_ring(layout: Geometry) -> float:
    """Return the scale of a bee that is out of its hive. It shrinks with the squares, up to a point."""
    return max(layout.size / 24, 0.6)


def _draw_bee(seat: int, colour: int, scale: float) -> Markup:
    return at((0, 0), pieces.bee(colour, str(seat + 1)), scale=scale)


def _draw_bees_in_hive(layout: Geometry, seat: int, colour: int, count: int) -> list[Markup]:
    """Draw so many bees in a row in front of their hive."""
    x, y = layout.point("hive", colour)
    bee = _draw_bee(seat, colour, _SCALE_IN_HIVE)
    middle = (count - 1) / 2
    return [at((x + 25 * (i - middle), y + 12), bee) for i in range(count)]


def _draw_drops(layout: Geometry, colour: int, drops: int, drops_to_win: int) -> Markup:
    """Draw a label such as "1/3" under a blossom."""
    x, y = layout.point("blossom", colour)
    plate = box(0, 0, 50, 19, 9, GOLD, stroke=INK)
    return at((x, y + 29), plate, text(0, 0, f"{drops}/{drops_to_win}", 14))


def _draw_pip_die(position: Position) -> Markup | None:
    """Draw the mover's roll, with a badge for any steps from `catch_up`. A finished game shows none."""
    pips = position.pips
    if position.paused:  # Another seat may be answering, so take the position that the rule has.
        position = position.paused.shown_position  # type: ignore[assignment]
    if position.over and not position.is_mid_turn:
        return None

    extra_steps = position.extra_steps if pips > position.extra_steps else 0
    colour = COLOUR_NAMES[position.rules.seat_colours[position.seat]].capitalize()
    verb = "rolled" if position.is_mid_turn else "flies" if pips else "to roll"
    parts = [pieces.die(f"{colour} {verb}", pips - extra_steps)]
    if extra_steps:
        disc = circle(0, 0, 17, GOLD, stroke=INK, stroke_width=2)
        parts.append(at((40, -24), disc, text(0, 0, f"+{extra_steps}", 18)))
    return at((-_CORNER, -_CORNER), parts)


def _draw_frog_die(position: Position, face: str | None) -> Markup:
    """Draw the frog die. In the standard game, a face that shows before the flight is the last turn's."""
    if not face:
        caption = "Frog"
    elif position.rules.experienced or position.face:
        caption = f"Frog: {face}"
    else:
        caption = f"Last: {face}"
    return at((_CORNER, -_CORNER), pieces.die(caption, face))


def _draw_captions(position: Position) -> Iterator[Markup]:
    """Draw the words along the bottom edge."""
    if position.rules.captured_to == "hideout":
        yield text(EDGE - 16, EDGE - 44, "Captured to a hideout", 13, text_anchor="end")
    turn = position.turn - 1 if position.over else position.turn
    yield text(-_CORNER, EDGE - 26, f"Turn {turn}", 16)
    yield text(EDGE - 16, EDGE - 26, "Reconstructed board", 13, text_anchor="end")


def _draw_marks(layout: Geometry, marks: Mapping[Place, str]) -> Iterator[Markup]:
    """Draw the typed rules' labels, each at the lower edge of its place."""
    for place, words in marks.items():
        x, y = layout.point(place, 0)
        yield mark((x, y + 0.85 * layout.size), words, max(0.6 * layout.size, 12))


def _draw_targets(
    layout: Geometry,
    position: Position,
    targets: Targets,
    dangers: Mapping[int, Danger],
    marks: Mapping[Place, str],
) -> Iterator[Content]:
    """Draw a target on every square, pocket, hive and blossom, with words that say what is there."""
    remarks = _remarks_on_places(position, dangers, marks)
    yield draw_square_targets(layout, targets, remarks)

    if layout.board.pockets:
        for square in layout.board.hideouts:
            pocket = f"pocket {square}"
            about = pocket + remarks.get(pocket, "")
            name = place_target(pocket, 0)
            yield draw_round_target(targets, name, about, layout.pocket(square), 0.85 * layout.size)

    for seat, colour in enumerate(position.rules.seat_colours):
        contents_of_homes = {
            "hive": f"bees at home: {position.bees[seat].count('hive')}",
            "blossom": f"drops: {position.drops[seat]}",
        }
        for home, contents in contents_of_homes.items():
            about = f"the {ORDINALS[seat]} player's {home}, {contents}"
            name = place_target(home, seat)
            yield draw_round_target(targets, name, about, layout.point(home, colour), HOME + 4)


def _remarks_on_places(
    position: Position, dangers: Mapping[int, Danger], marks: Mapping[Place, str]
) -> dict[Place, str]:
    """Return the words to add to the description of each place that has something on it."""
    remarks: defaultdict[Place, str] = defaultdict(str)
    for seat, places in enumerate(position.bees):
        for place in places:
            remarks[place] = f", with a bee of the {ORDINALS[seat]} player"
    remarks[position.tongue] += ", under the tongue"
    for square, danger in dangers.items():
        remarks[square] += f", danger {danger}"
    for place, words in marks.items():
        remarks[place] += f", marked {words}"
    return remarks
