"""The two-player game, solved by value iteration.

A position, before the roll, is the seat to move, both players' drops, both hands and the tongue.
Drops only ever rise, so each pair of drop counts is a layer that is solved after those it leads to.
The moves come from the engine, once, as tables that all layers share.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from simlib.core.compiler.crossing import entry
from simlib.core.compiler.jit import Integers, Records, inlined
from simlib.core.game.strategy import Tables
from simlib.core.inputs.checks import brief
from simlib.core.rules.shortcuts import Shortcut, Unsolvable
from simlib.core.system.cache import Entry
from simlib.core.system.machine import cores, fits_in_memory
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
    extra_steps,
    fly,
    has_won,
    legal_moves,
    sweep,
    take_turn,
    tongue_starts,
)
from simlib.summ_herum.rules import Rules
from simlib.summ_herum.solvers.numbering import all_hands, hand_count, hand_number


def _layer_size(rules: Rules) -> int:
    return 2 * hand_count(rules) ** 2 * rules.board.squares


def _check_size(rules: Rules) -> None:
    if rules.players != 2:
        raise Unsolvable(f"only the two-player game can be solved, and players is {rules.players}")
    layers, size = rules.drops**2, _layer_size(rules)
    need = size * (
        4 * layers + 2 * len(set(rules.board.pips)) * _most_flights(rules) * len(_extras(rules)) + 40
    )
    what = f"solving this game of {layers * size:,} positions"
    fits_in_memory(what, need, "use fewer bees, drops or squares")
    if size >= 2**31 or hand_count(rules) >= 2**15:
        raise Unsolvable(f"{what} is more than the solver can number: use fewer bees or squares")


# It uses the engine's flights and sweeps but puts turns together itself: the seats alternate, a flight
# changes only the mover's hand, and the drops decide nothing about the moves but the mover's extra steps.
SOLVER = Shortcut(
    "the solver",
    (
        "players",
        "experienced",
        "board",
        "bees",
        "drops",
        "colours",
        "tongue_start",
        "turn_limit",
        "head_start",
        "captured_to",
        "one_way",
        "catch_up",
    ),
    exact=True,
    check_size=_check_size,
)

Flights = NDArray[np.uint16]
Sweeps = NDArray[np.int32]

TOLERANCE, MAX_ROUNDS = 1e-6, 20_000
_CODE = ("core", "summ_herum")
_SLICE = 250_000  # Positions a task.
_in_memory: dict[Rules, Tables] = {}  # The last two solved.


@dataclass(frozen=True)
class Solution:
    """Best play by both. Play that stalls for ever is worth half to each."""

    rules: Rules
    first_player_wins: float
    residual: float  # The most that any position's chance moved in the last round of its layer.
    _chances: Tables = field(repr=False, compare=False)


def solve_without_limit(rules: Rules) -> Solution:
    if not isinstance(rules, Rules):
        raise ValueError(f"rules must be Summ herum's Rules, not {brief(rules)}")
    SOLVER.check(rules)
    starts = list(tongue_starts(rules))
    for tongue in starts:
        if not _can_end(compiled_rules(rules), hand_count(rules), tongue):
            raise Unsolvable(f"this game cannot end if the tongue starts on square {tongue}: nobody can win")
    table = _table(_table_rules(rules))
    mine, yours = rules.head_start or (0, 0)
    layer = table[(mine * rules.drops + yours) * _layer_size(rules) :]
    openings = layer[starts]  # Seat 0 to move, with every bee at home.
    return Solution(rules, float(openings.mean(dtype=float)), float(table[-1]), table)


def is_solved(rules: Rules) -> bool:
    """Whether `solve` would answer from the cache."""
    if rules.players != 2 or SOLVER.ignored(rules):
        return False
    return _table_rules(rules) in _in_memory or _entry(_table_rules(rules)).exists()


def _entry(rules: Rules) -> Entry:
    return Entry("solved", _CODE, rules.to_dict())


def _table_rules(rules: Rules) -> Rules:
    """The rules without what makes no difference to the table."""
    board = replace(rules.board, name="solved", warn=False)
    return replace(
        rules, board=board, colours=rules.seat_colours, tongue_start=0, turn_limit=1, head_start=None
    )


def _table(rules: Rules) -> Tables:
    """The mover's chances in the order of `position_number`, then the residual."""
    if (table := _in_memory.get(rules)) is None:
        table = _entry(rules).read_or(lambda: _iterate(rules).view(np.uint8)).view(np.float32)
        for older in list(_in_memory)[:-1]:
            _in_memory.pop(older, None)
        _in_memory[rules] = table
    return table


def _extras(rules: Rules) -> set[int]:
    """The extra steps that a mover can have. Each number needs its own table of flights."""
    return {0, rules.catch_up}


def _most_flights(rules: Rules) -> int:
    return rules.bees * (4 if rules.board.pockets else 2)


@inlined
def _within_layer(rules: RulesRecord, hands: int, state: State) -> int:
    first = hand_number(rules, state.ring[0], state.pocketed[0])
    second = hand_number(rules, state.ring[1], state.pocketed[1])
    return (first * hands + second) * rules.squares + state.tongue


@inlined
def position_number(rules: RulesRecord, hands: int, state: State) -> int:
    layer = (drops_of(state, 0) * rules.drops + drops_of(state, 1)) * 2 + state.seat
    return layer * hands * hands * rules.squares + _within_layer(rules, hands, state)


@entry
def _can_end(record: Records, hands: int, tongue: int) -> bool:
    """Whether any rolls and moves lead to a win. The search goes depth first, and follows each drop."""
    rules = record[0]
    moves, seen = (
        np.zeros(MAX_MOVES, MOVE),
        np.zeros(2 * (rules.drops * hands) ** 2 * rules.squares, np.bool_),
    )
    waiting = [State((0, 0, 0, 0), (0, 0, 0, 0), rules.head_start, tongue, 0)]
    while waiting:
        state, nearest = waiting.pop(), 999
        for pips in rules.pip_odds.nonzero()[0] + extra_steps(rules, state.drops, state.seat):
            for face in rules.face_odds.nonzero()[0]:
                for move in moves[
                    : legal_moves(rules, state, pips, face if rules.experienced else UNROLLED, moves)
                ]:
                    after = take_turn(rules, state, move, face)[0]
                    if has_won(rules, after, state.seat):
                        return True
                    if not seen[position_number(rules, hands, after)]:
                        seen[position_number(rules, hands, after)] = True
                        waiting.append(after)
                        if nearest < rules.steps[state.seat, move.end]:
                            waiting[-1], waiting[-2] = waiting[-2], waiting[-1]
                        nearest = min(nearest, rules.steps[state.seat, move.end])
    return False


def _iterate(rules: Rules) -> Tables:
    record, hands, drops = compiled_rules(rules), all_hands(rules), rules.drops
    size, pips = len(hands) ** 2 * rules.board.squares, np.unique(np.array(rules.board.pips, np.int64))
    table = np.full(2 * size * drops**2 + 1, 0.5, np.float32)
    chances = table[:-1].reshape(drops, drops, 2, size)
    shape = (2, size, len(pips), _most_flights(rules))
    flights = {extra: np.zeros(shape, np.uint16) for extra in _extras(rules)}
    sweeps = np.zeros((size, 4), np.int32)
    # With the frog still to move, for each seat: [no drop or a drop, position, face or their mean].
    ahead = np.ones((2, 2, size, 4 if rules.experienced else 1), np.float32)
    bee_last = np.zeros((size if rules.experienced else 0, len(pips)), np.float32)
    residual = 0.0

    with (
        progress("Solving the two-player game", drops**2, "layers") as step,
        ThreadPoolExecutor(cores()) as pool,
    ):

        def over_all(work: Callable[..., float], *arguments: object) -> float:
            step(0)
            return max(
                pool.map(
                    lambda at: work(record, *arguments, at, min(at + _SLICE, size)), range(0, size, _SLICE)
                )
            )

        for extra in flights:
            over_all(_list_moves, hands, pips + extra, flights[extra], sweeps)
        for mine, yours in product(reversed(range(drops)), repeat=2):
            layer, scored = chances[mine, yours], []
            for seat, counts in enumerate([(mine + 1, yours), (mine, yours + 1)]):
                scored.append(
                    chances[counts][1 - seat] if max(counts) < drops else np.zeros(size, np.float32)
                )
                over_all(_move_frog, sweeps, scored[seat], ahead[seat, 1])
            if max(mine, yours) + 1 < drops:
                layer[:] = chances[mine + 1, yours + 1]  # The same lead, a drop later, is a good first guess.
            for _ in range(MAX_ROUNDS):
                change = 0.0
                for seat in range(2):
                    stride, theirs = rules.board.squares * (1 if seat else len(hands)), layer[1 - seat]
                    extra = packed.extra_steps(record, mine | yours << 8, seat)
                    own = (pips, len(hands), stride, flights[extra][seat])
                    over_all(_move_frog, sweeps, theirs, ahead[seat, 0])
                    if rules.experienced:
                        over_all(_fly_last, *own, theirs, scored[seat], bee_last)
                    change = max(change, over_all(_improve, *own, sweeps, ahead[seat], bee_last, layer[seat]))
                if change < TOLERANCE:
                    break
            else:
                raise Unsolvable(
                    f"this game ends too rarely to solve: it has not settled in {MAX_ROUNDS:,} rounds"
                )
            residual = max(residual, change)
            step(1)
    table[-1] = residual
    return table


@entry
def _list_moves(
    record: Records, hands: Integers, pips: Integers, flights: Flights, sweeps: Sweeps, start: int, stop: int
) -> float:
    """A flight is stored as twice the mover's new hand, plus 1 for a drop. Spare slots repeat the last."""
    rules, moves = record[0], np.zeros(MAX_MOVES, MOVE)
    for at in range(start, stop):
        pair, tongue = divmod(at, rules.squares)
        a, b = hands[pair // len(hands)], hands[pair % len(hands)]
        if a[0] & b[0] or a[1] & b[1] or ((a[0] | b[0]) & ~rules.hideouts) >> tongue & 1:
            sweeps[at] = -1  # Two bees in one place, or one exposed under the tongue: it cannot occur.
            continue
        for seat in range(2):
            state = State((a[0], b[0], 0, 0), (a[1], b[1], 0, 0), 0, tongue, seat)
            for face in range(4):
                sweeps[at, face] = _within_layer(rules, len(hands), sweep(rules, state, face)[0])
            for roll in range(len(pips)):
                n = legal_moves(rules, state, pips[roll], UNROLLED, moves)
                for slot in range(flights.shape[3]):
                    move = moves[min(slot, n - 1)]
                    after = fly(state, move.start, move.end)
                    hand = hand_number(rules, after.ring[seat], after.pocketed[seat])
                    flights[seat, at, roll, slot] = 2 * hand + (move.end == BLOSSOM)
    return 0.0


@entry
def _move_frog(
    record: Records, sweeps: Sweeps, theirs: Tables, ahead: Tables, start: int, stop: int
) -> float:
    rules = record[0]
    for at in range(start, stop):
        if sweeps[at, 0] >= 0:
            mean = 0.0
            for face in range(4):
                mean += rules.face_odds[face] * theirs[sweeps[at, face]]
                if rules.experienced:
                    ahead[at, face] = 1 - theirs[sweeps[at, face]]
            if not rules.experienced:
                ahead[at, 0] = 1 - mean
    return 0.0


@inlined
def _without_hand(at: int, hands: int, stride: int) -> int:
    return at - int(np.uint32(at) // np.uint32(stride) % np.uint32(hands)) * stride


@entry
def _fly_last(
    record: Records,
    pips: Integers,
    hands: int,
    stride: int,
    flights: Flights,
    theirs: Tables,
    scored: Tables,
    bee_last: Tables,
    start: int,
    stop: int,
) -> float:
    """The chance after the best flight, for each roll, once the frog has had his move."""
    for at in range(start, stop):
        rest = _without_hand(at, hands, stride)
        for roll in range(len(pips)):
            least = np.float32(1)
            for slot in range(flights.shape[2]):
                flight = flights[at, roll, slot]
                to = rest + (flight >> 1) * stride
                least = min(least, scored[to] if flight & 1 else theirs[to])
            bee_last[at, roll] = 1 - least
    return 0.0


@entry
def _improve(
    record: Records,
    pips: Integers,
    hands: int,
    stride: int,
    flights: Flights,
    sweeps: Sweeps,
    ahead: Tables,
    bee_last: Tables,
    chances: Tables,
    start: int,
    stop: int,
) -> float:
    rules, change = record[0], 0.0
    for at in range(start, stop):
        if sweeps[at, BLACK] >= 0:
            rest, chance = _without_hand(at, hands, stride), 0.0
            for roll in range(len(pips)):
                for face in range(ahead.shape[2]):
                    top = bee_last[sweeps[at, face], roll] if rules.experienced else np.float32(0)
                    for slot in range(flights.shape[2]):
                        flight = flights[at, roll, slot]
                        top = max(top, ahead[flight & 1, rest + (flight >> 1) * stride, face])
                    chance += (
                        rules.pip_odds[pips[roll]] * (rules.face_odds[face] if rules.experienced else 1) * top
                    )
            change, chances[at] = max(change, abs(chance - chances[at])), chance
    return change


@inlined
def solved_chance(rules: RulesRecord, table: Tables, state: State) -> float:
    """The chance that the player who has just moved wins a game that is not yet over."""
    hands = int(np.sqrt((len(table) - 1) // (2 * rules.drops**2 * rules.squares)) + 0.5)
    return 1.0 - table[position_number(rules, hands, state)]
