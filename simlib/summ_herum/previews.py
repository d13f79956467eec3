"""What a board shows before a move is made: the route of a flight, and the danger on each square.

All of it is asked of the engine or of the step, so that no rule is written twice. The danger on a square is
the chance that the frog's next move takes a bee there.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simlib.core.compiler.crossing import entry_point
from simlib.core.compiler.jit import Integers, Records, int64
from simlib.core.game.luck import Luck
from simlib.core.game.outcomes import chance_outcomes
from simlib.core.game.positions import with_fields
from simlib.summ_herum import engine
from simlib.summ_herum.boards.board import FACES
from simlib.summ_herum.engine import HIVE, NOBODY, UNROLLED, View, compiled_rules
from simlib.summ_herum.events import Capture, DieSet, Event, Flight
from simlib.summ_herum.moves import PASS, PLACE_CODES, Move, Place
from simlib.summ_herum.packed import FACE, PIPS, TURN, after_frog, unpack_state
from simlib.summ_herum.positions import Position, Turn

# The number of branches in which a turn may be tried. It is enough for the frog die and three of a rule's.
_BUDGET = 2_000
_ROUNDING = 1e-9


def position_after_frog(position: Position) -> Position:
    """Return the position that the bee meets if the frog goes first."""
    return position.with_packed(after_frog(compiled_rules(position.rules), position.packed))


def route(position: Position, move: Move) -> list[Place]:
    """Return every place of a legal flight, from its start to its end, by the shorter way that it can take.

    A flight that a rule adds goes as it would with another roll, or else straight across.
    """
    assert move.start is not None
    assert move.end is not None
    shortest, *_ = position.routes(move) or [(move.end,)]
    return [move.start, *shortest]


def capture_chances(position: Position, without: Place | None = None) -> list[float]:
    """Return each square's danger under the built-in rules, once the mover's bee has left `without`."""
    chances = np.zeros(position.rules.board.squares)
    record = compiled_rules(position.rules)
    _fill_capture_chances(record, np.array(position.packed), PLACE_CODES[without], chances)
    return chances.tolist()


@entry_point
def _fill_capture_chances(
    record: Records, packed: Integers, without: int, chances: NDArray[np.float64]
) -> None:
    """Put a bee on each square that has none, one at a time, and let the frog move with each face."""
    rules = record[0]
    state = engine.fly(unpack_state(packed), without, int64(HIVE))
    view = View(rules, state, packed[TURN], packed[PIPS], packed[FACE])
    for square in range(len(chances)):
        has_bee = engine.union_of_seats(state.ring) >> square & 1
        with_bee = state if has_bee else engine.fly(state, int64(HIVE), square)
        for face in range(4):
            after, victim = engine.sweep(rules, with_bee, face)
            if victim != NOBODY and after.tongue == square:
                chances[square] += engine.face_chance(view, face)


class Danger(NamedTuple):
    """The danger on one square."""

    chance: float  # If it varies, this is the highest.
    varies: bool  # Whether it depends on the flight or on an answer.
    is_at_stake: bool  # Whether a bee can be there when the frog moves.

    def __str__(self) -> str:
        if self.chance < 0.01:
            return "<1%"
        return f"{'≤' if self.varies else ''}{self.chance:.0%}"


def dangers(position: Position, moves: Sequence[Any], in_next_turn: bool = False) -> dict[int, Danger]:
    """Return the squares on which a bee could be taken in this turn, if one of these moves is played.

    Between a flight and the tongue, `moves` are answers. `in_next_turn` is for a player who has already seen
    the frog go first. It asks about his move after that, with the bees taken to stay where they are.
    """
    position_shown = position_after_frog(position) if in_next_turn else position
    evaluate = _chances_of_capture_next_turn if in_next_turn else _captures_in_turn

    # Where a bee can be, the danger comes from playing the turn, typed rules included.
    chances_at_stake: defaultdict[int, list[float]] = defaultdict(list)
    places_left: set[Place | None] = set()
    for move in moves:
        flight = move if isinstance(move, Move) else PASS
        # This is the place that the mover's bee leaves before the frog moves, if there is one.
        place_left = None if flight.frog_first and not in_next_turn else flight.start
        places_left.add(place_left)
        owners = _owners_of_squares(position_shown, place_left, flight.end)
        lowest, highest = _range_of_chances(position, move, partial(evaluate, owners=owners), _BUDGET)
        for square, low, high in zip(owners, lowest.tolist(), highest.tolist(), strict=True):
            chances_at_stake[square] += [low, high]

    # On the other squares, it comes from the tongue's usual reach.
    chances_by_square: defaultdict[int, list[float]] = defaultdict(list)
    if not has_rule_acting_on_turns(position):
        for place_left in places_left:
            for square, chance in enumerate(capture_chances(position_shown, place_left)):
                chances_by_square[square].append(chance)
    chances_by_square.update(chances_at_stake)

    danger_by_square = {}
    for square, chances in sorted(chances_by_square.items()):
        if max(chances):
            varies = max(chances) - min(chances) > _ROUNDING
            danger_by_square[square] = Danger(max(chances), varies, square in chances_at_stake)
    return danger_by_square


def has_rule_acting_on_turns(position: Position) -> bool:
    """Return whether a typed rule acts on turns. The tongue's usual reach then says nothing of a square."""
    hooks = position.rules.house.hooks
    return bool(hooks.after_move or hooks.after_turn)


def _owners_of_squares(position: Position, place_left: Place | None, end: Place | None) -> dict[int, int]:
    """Return the seat of the bee on each square, once the mover has flown from `place_left` to `end`."""
    owners = {}
    for seat, places in enumerate(position.bees):
        for place in places:
            if isinstance(place, int) and place != place_left:
                owners[place] = seat
    if isinstance(end, int):
        owners.setdefault(end, position.seat)
    return owners


def _range_of_chances(
    position: Position, move: Any, evaluate: Callable[[Any], Sequence[float]], budget: int
) -> NDArray[np.float64]:
    """Return two rows: each bee's lowest chance of being taken, and its highest.

    The lowest is when every question gets the answer that is safest for that bee, and the highest when every
    question gets the riskiest. `evaluate` gives each bee's chance once the turn is complete.
    """
    weighted_ranges = []
    for step, probability, share in chance_outcomes(position, move, 0, budget):
        # With less of the budget than this, some outcomes would be only sampled.
        share_needed = 2 if step.whole else 2 * len(step.after.moves)
        if share < share_needed:
            raise ValueError("the rules' rolls and questions can go too many ways")
        if step.whole:
            lowest = highest = np.array(evaluate(step.whole))
        else:
            answers = step.after.moves
            share_of_answer = share // len(answers)
            ranges = [_range_of_chances(step.after, answer, evaluate, share_of_answer) for answer in answers]
            lowest = np.min([low for low, _ in ranges], axis=0)
            highest = np.max([high for _, high in ranges], axis=0)
        weighted_ranges.append(probability * np.array([lowest, highest]))
    return np.sum(weighted_ranges, axis=0)


def _captures_in_turn(turn: Turn, owners: Mapping[int, int]) -> list[bool]:
    """Return whether the turn took the bee on each of these squares.

    A bee is followed through any further flights that a rule's verbs give it. With `replace`, a rule may also
    put a captured bee back, move one into the tongue's way, or send one home. The last shows when the turn is
    compared with the same turn under the built-in rules.
    """
    before = _with_face(turn.before, FACES.index(turn.face or "black"))
    after_built_in_turn = before.mechanics.play_turn(before, turn.move, Luck(0)).after

    early, middle, late, _ = turn.rule_events_by_phase()
    events = turn.all_events()[sum(not isinstance(event, DieSet) for event in early) :]

    def is_captured(square: int, seat: int) -> bool:
        if any(isinstance(event, Flight | Capture) and event.seat == seat for event in middle + late):
            return _is_captured_in(events, square, seat)
        bees = turn.after.bees[seat]
        if square in bees:
            return False
        if turn.victim == seat and turn.tongue_stop == square:
            return True
        if square == turn.move.start != turn.move.end:  # It flew away after the frog's move.
            return False
        was_moved_into_reach = turn.victim == seat and (turn.tongue_stop, seat) not in owners.items()
        was_sent_home = bees.count("hive") > after_built_in_turn.bees[seat].count("hive")
        return was_moved_into_reach or was_sent_home

    return [is_captured(square, seat) for square, seat in owners.items()]


def _is_captured_in(events: Sequence[Event], square: int, seat: int) -> bool:
    """Return whether the bee on a square is captured, there or wherever these events take it."""
    place: Place = square
    for event in events:
        if isinstance(event, Flight) and (event.seat, event.start) == (seat, place):
            place = event.end
        elif isinstance(event, Capture) and (event.seat, event.place) == (seat, place):
            return True
    return False


def _chances_of_capture_next_turn(turn: Turn, owners: Mapping[int, int]) -> list[float]:
    """Return the chance that the frog's move after this turn takes a bee on each of these squares."""
    if turn.after.over:
        return [0.0] * len(owners)
    chances = capture_chances(_with_face(turn.after, UNROLLED))
    return [chances[square] for square in owners]


def _with_face(position: Position, face: int) -> Position:
    return position.with_packed(with_fields(position.packed, {FACE: face}))
