"""The value iteration that solves the two-player game.

A position is taken before the roll. It is both players' drops, the seat to move, and an *arrangement*, which
is both hands and the tongue. Its value is the chance that the seat to move wins.

Drops only ever rise. So the positions with the same drops are a *layer*, which is solved after those that it
leads to. The moves come from the engine, once, as two tables that all layers share:

    flights     [seat, arrangement, roll, slot]     twice the mover's new hand, plus 1 for a drop
    sweeps      [arrangement, face]                 the arrangement after the frog has moved

Each flight has a slot, and the slots that are left over repeat the last flight.
"""

from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simlib.core.compiler.crossing import entry_point
from simlib.core.compiler.jit import Integers, Records, inlined
from simlib.core.game.strategy import Tables
from simlib.core.rules.assumptions import Unsolvable
from simlib.core.system.machine import count_cores
from simlib.core.system.progress import progress
from simlib.summ_herum import packed
from simlib.summ_herum.engine import (
    BLACK,
    BLOSSOM,
    MAX_MOVES,
    MOVE,
    UNROLLED,
    RulesRecord,
    State,
    compiled_rules,
    drops_of,
    fly,
    legal_moves,
    sweep,
)
from simlib.summ_herum.rules import Rules
from simlib.summ_herum.solvers.hands import all_hands, hand_count, hand_number

_Flights = NDArray[np.uint16]
_Sweeps = NDArray[np.int32]

_TOLERANCE = 1e-6  # A layer is solved once no chance in it changes by so much in a round.
_MAX_ROUNDS = 20_000
_ARRANGEMENTS_PER_TASK = 250_000
_IMPOSSIBLE = -1  # In `sweeps`, this marks an arrangement that cannot occur.


def layer_size(rules: Rules) -> int:
    """Return the number of positions in a layer."""
    return 2 * hand_count(rules) ** 2 * rules.board.squares


def memory_needed(rules: Rules) -> int:
    """Return about how many bytes it takes to solve the game."""
    chance_bytes = 4 * rules.drops**2
    flight_bytes = 2 * len(set(rules.board.pips)) * _flight_slots(rules) * len(_possible_extra_steps(rules))
    working_bytes = 40
    return layer_size(rules) * (chance_bytes + flight_bytes + working_bytes)


def _possible_extra_steps(rules: Rules) -> set[int]:
    """Return the extra steps that a mover can have. Each number needs its own table of flights."""
    return {0, rules.catch_up}


def _flight_slots(rules: Rules) -> int:
    """Return the most flights that a roll can allow."""
    return rules.bees * (4 if rules.board.pockets else 2)


@inlined
def _arrangement_number(rules: RulesRecord, hand_count: int, state: State) -> int:
    first_hand = hand_number(rules, state.ring[0], state.pocketed[0])
    second_hand = hand_number(rules, state.ring[1], state.pocketed[1])
    return (first_hand * hand_count + second_hand) * rules.squares + state.tongue


@inlined
def position_number(rules: RulesRecord, hand_count: int, state: State) -> int:
    """Return a position's index in the solved table."""
    layer = drops_of(state, 0) * rules.drops + drops_of(state, 1)
    arrangement_count = hand_count * hand_count * rules.squares
    return (layer * 2 + state.seat) * arrangement_count + _arrangement_number(rules, hand_count, state)


def solve_layers(rules: Rules) -> Tables:
    """Return the mover's chance in each position, in the order of `position_number`, and then the residual.

    The residual is the most that any chance changed in the last round of its layer.
    """
    residual = 0.0
    with (
        progress("Solving the two-player game", rules.drops**2, "layers") as report,
        ThreadPoolExecutor(count_cores()) as pool,
    ):
        solver = _LayerSolver(rules, pool, report)
        for first_drops, second_drops in product(reversed(range(rules.drops)), repeat=2):
            residual = max(residual, solver.solve_layer(first_drops, second_drops))
            report(1)
    solver.table[-1] = residual
    return solver.table


class _LayerSolver:
    """The table of chances, and the working arrays with which its layers are solved."""

    def __init__(self, rules: Rules, pool: Executor, report: Callable[[int], object]) -> None:
        self._rules = rules
        self._record = compiled_rules(rules)
        self._pool = pool
        self._report = report
        self._pips = np.unique(np.array(rules.board.pips, np.int64))  # [roll]
        hands = all_hands(rules)
        self._hand_count = len(hands)
        self._arrangement_count = count = len(hands) ** 2 * rules.board.squares

        self.table = np.full(2 * count * rules.drops**2 + 1, 0.5, np.float32)
        self._chances = self.table[:-1].reshape(rules.drops, rules.drops, 2, count)

        # These are the mover's chances halfway through a turn. The first is for when the bee has flown and
        # the frog is still to move: [seat, whether the bee made a drop, arrangement, face]. Unless the face
        # is known before the flight, as it is in the experienced variant, it holds only the faces' mean.
        self._before_frog = np.ones((2, 2, count, 4 if rules.experienced else 1), np.float32)
        # In that variant the frog may also go first, and the bee is then still to fly: [arrangement, roll].
        self._before_bee = np.zeros((count if rules.experienced else 0, len(self._pips)), np.float32)

        self._sweeps = np.zeros((count, 4), np.int32)
        self._flights: dict[int, _Flights] = {}  # By the mover's extra steps.
        for extra_steps in _possible_extra_steps(rules):
            flights = np.zeros((2, count, len(self._pips), _flight_slots(rules)), np.uint16)
            self._run(_list_moves, hands, self._pips + extra_steps, flights, self._sweeps)
            self._flights[extra_steps] = flights

    def solve_layer(self, first_drops: int, second_drops: int) -> float:
        """Solve the layer in which the seats have so many drops, and return its residual."""
        layer = self._chances[first_drops, second_drops]
        after_drop = [
            self._rival_chances(first_drops + 1, second_drops, rival=1),
            self._rival_chances(first_drops, second_drops + 1, rival=0),
        ]
        for seat in range(2):
            self._run(_fill_before_frog, self._sweeps, after_drop[seat], self._before_frog[seat, 1])
        if max(first_drops, second_drops) + 1 < self._rules.drops:
            # The same lead, one drop later, is a good first guess.
            layer[:] = self._chances[first_drops + 1, second_drops + 1]

        packed_drops = first_drops | second_drops << 8
        for _ in range(_MAX_ROUNDS):
            change = 0.0
            for seat in range(2):
                extra_steps = packed.extra_steps(self._record, packed_drops, seat)
                change = max(change, self._update_seat(layer, seat, extra_steps, after_drop[seat]))
            if change < _TOLERANCE:
                return change
        raise Unsolvable(f"this game ends too rarely to solve: it has not settled in {_MAX_ROUNDS:,} rounds")

    def _rival_chances(self, first_drops: int, second_drops: int, rival: int) -> Tables:
        """Return the chances of a rival who is to move, once the mover's drop has made the drops these."""
        if max(first_drops, second_drops) < self._rules.drops:
            return self._chances[first_drops, second_drops, rival]
        return np.zeros(self._arrangement_count, np.float32)  # The drop has won the game.

    def _update_seat(self, layer: Tables, seat: int, extra_steps: int, rival_after_drop: Tables) -> float:
        """Work out one seat's chances from the other's, and return the greatest change."""
        rival_chances = layer[1 - seat]
        before_frog = self._before_frog[seat]
        # When the mover's hand goes up by one, the arrangement's number goes up by the stride.
        stride = self._rules.board.squares * (self._hand_count if seat == 0 else 1)
        flying = (self._pips, self._hand_count, stride, self._flights[extra_steps][seat])

        self._run(_fill_before_frog, self._sweeps, rival_chances, before_frog[0])
        if self._rules.experienced:
            self._run(_fill_before_bee, *flying, rival_chances, rival_after_drop, self._before_bee)
        return max(
            self._run(_update_chances, *flying, self._sweeps, before_frog, self._before_bee, layer[seat])
        )

    def _run(self, function: Callable[..., Any], *arguments: object) -> list[Any]:
        """Call `function(record, *arguments, start, stop)` on all arrangements, in parallel slices."""
        self._report(0)

        def run_slice(start: int) -> Any:
            stop = min(start + _ARRANGEMENTS_PER_TASK, self._arrangement_count)
            return function(self._record, *arguments, start, stop)

        return list(self._pool.map(run_slice, range(0, self._arrangement_count, _ARRANGEMENTS_PER_TASK)))


@entry_point
def _list_moves(
    record: Records,
    hands: Integers,
    pips: Integers,
    flights: _Flights,
    sweeps: _Sweeps,
    start: int,
    stop: int,
) -> None:
    """Fill in `flights` and `sweeps` from the engine."""
    rules = record[0]
    moves = np.zeros(MAX_MOVES, MOVE)
    for arrangement in range(start, stop):
        both_hands, tongue = divmod(arrangement, rules.squares)
        ring_0, pocketed_0 = hands[both_hands // len(hands)]
        ring_1, pocketed_1 = hands[both_hands % len(hands)]
        is_place_shared = ring_0 & ring_1 or pocketed_0 & pocketed_1
        is_exposed_under_tongue = ((ring_0 | ring_1) & ~rules.hideouts) >> tongue & 1
        if is_place_shared or is_exposed_under_tongue:
            sweeps[arrangement] = _IMPOSSIBLE
            continue

        for seat in range(2):
            state = State((ring_0, ring_1, 0, 0), (pocketed_0, pocketed_1, 0, 0), 0, tongue, seat)
            for face in range(4):
                sweeps[arrangement, face] = _arrangement_number(
                    rules, len(hands), sweep(rules, state, face)[0]
                )
            for roll in range(len(pips)):
                move_count = legal_moves(rules, state, pips[roll], UNROLLED, moves)
                for slot in range(flights.shape[3]):
                    move = moves[min(slot, move_count - 1)]
                    after = fly(state, move.start, move.end)
                    hand = hand_number(rules, after.ring[seat], after.pocketed[seat])
                    flights[seat, arrangement, roll, slot] = 2 * hand + (move.end == BLOSSOM)


@entry_point
def _fill_before_frog(
    record: Records, sweeps: _Sweeps, rival_chances: Tables, before_frog: Tables, start: int, stop: int
) -> None:
    """Work out the mover's chances when only the frog's move is left of the turn."""
    rules = record[0]
    for arrangement in range(start, stop):
        if sweeps[arrangement, BLACK] == _IMPOSSIBLE:
            continue
        if rules.experienced:
            for face in range(4):
                before_frog[arrangement, face] = 1 - rival_chances[sweeps[arrangement, face]]
        else:
            mean = 0.0
            for face in range(4):
                mean += rules.face_odds[face] * rival_chances[sweeps[arrangement, face]]
            before_frog[arrangement, 0] = 1 - mean


@inlined
def _with_bees_at_home(arrangement: int, hand_count: int, stride: int) -> int:
    """Return the same arrangement, but with hand 0 for the mover."""
    # Unsigned 32-bit numbers are quicker to divide.
    hand = np.uint32(arrangement) // np.uint32(stride) % np.uint32(hand_count)
    return arrangement - int(hand) * stride


@entry_point
def _fill_before_bee(
    record: Records,
    pips: Integers,
    hand_count: int,
    stride: int,
    flights: _Flights,
    rival_chances: Tables,
    rival_after_drop: Tables,
    before_bee: Tables,
    start: int,
    stop: int,
) -> None:
    """Work out the mover's chance after the best flight for each roll, when the frog has gone first."""
    for arrangement in range(start, stop):
        at_home = _with_bees_at_home(arrangement, hand_count, stride)
        for roll in range(len(pips)):
            rival_chance = np.float32(1)
            for slot in range(flights.shape[2]):
                flight = flights[arrangement, roll, slot]
                after = at_home + (flight >> 1) * stride
                rival_chance = min(
                    rival_chance, rival_after_drop[after] if flight & 1 else rival_chances[after]
                )
            before_bee[arrangement, roll] = 1 - rival_chance


@entry_point
def _update_chances(
    record: Records,
    pips: Integers,
    hand_count: int,
    stride: int,
    flights: _Flights,
    sweeps: _Sweeps,
    before_frog: Tables,
    before_bee: Tables,
    chances: Tables,
    start: int,
    stop: int,
) -> float:
    """Set each chance to that of the best move, averaged over the dice. Return the greatest change."""
    rules = record[0]
    change = 0.0
    for arrangement in range(start, stop):
        if sweeps[arrangement, BLACK] == _IMPOSSIBLE:
            continue
        at_home = _with_bees_at_home(arrangement, hand_count, stride)
        chance = 0.0
        for roll in range(len(pips)):
            for face in range(before_frog.shape[2]):
                best = before_bee[sweeps[arrangement, face], roll] if rules.experienced else np.float32(0)
                for slot in range(flights.shape[2]):
                    flight = flights[arrangement, roll, slot]
                    best = max(best, before_frog[flight & 1, at_home + (flight >> 1) * stride, face])
                face_probability = rules.face_odds[face] if rules.experienced else 1
                chance += rules.pip_odds[pips[roll]] * face_probability * best
        change = max(change, abs(chance - chances[arrangement]))
        chances[arrangement] = chance
    return change
