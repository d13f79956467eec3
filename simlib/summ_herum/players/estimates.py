"""How `expert` judges a position: by how many rounds each player would need to finish alone.

Alone means that other players' bees are a random crowd, which may stop the tongue or give a further step.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from simlib.core.compiler.crossing import entry
from simlib.core.compiler.jit import Integers, Records, bit_count, compiled, inlined
from simlib.core.game.strategy import Tables
from simlib.core.rules.shortcuts import Shortcut
from simlib.core.system.progress import progress
from simlib.summ_herum.engine import (
    BLACK,
    BLOSSOM,
    MAX_MOVES,
    MOVE,
    UNROLLED,
    BySeat,
    RulesRecord,
    State,
    compiled_rules,
    drops_of,
    extra_steps,
    fly,
    legal_moves,
    most_drops,
    next_bee,
    of_seat,
    pocket_bit,
    square_bit,
    sweep,
)
from simlib.summ_herum.rules import Rules
from simlib.summ_herum.solvers.numbering import all_hands, hand_count, hand_number

# These tables, and the look-ahead, use the engine's flights and sweeps but put turns together themselves:
# seats play in order, and a bee that scores leads to the table for one drop fewer.
ESTIMATES = Shortcut(
    "expert's estimate",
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
)

Numbers = NDArray[np.int32]  # Of positions, as `_number` gives them.

_DROPS = 3  # Further drops each add what the last of these did.
_CROWD = 1.7  # Bees on the ring for each other player. Tuned, and play hardly depends on it.
_SHARPNESS = 1.7  # From a lead in rounds, over its spread, to log odds.
_LONGEST = 400  # Rounds. A player who cannot finish is given this many.


def rounds_alone(rules: Rules) -> Tables:
    """The number of hands, then the table of `_rounds`. Under `catch_up`, another for whoever is behind."""
    # Rules that differ only in what makes no difference to the table share one.
    alike = {"drops": 1, "head_start": None, "catch_up": 0, "tongue_start": 0, "turn_limit": 1}
    solo = replace(rules, bees=min(rules.bees, 2), colours=rules.seat_colours, **alike)  # type: ignore[arg-type]
    return np.append(
        np.float32(hand_count(solo)), [_rounds(solo, extra) for extra in sorted({0, rules.catch_up})]
    )


@lru_cache(maxsize=16)
def _rounds(rules: Rules, extra: int) -> Tables:
    """[seat, drops wanted - 1, turns until the seat's own, hand, tongue], with `extra` steps a turn."""
    record, hands, squares = compiled_rules(rules), all_hands(rules), rules.board.squares
    crowd = min(_CROWD * (rules.players - 1) / squares, 1 / 3)
    # So that each square is taken with that chance, others' bees stand on every third square, or on none.
    rings = [
        (0, 1 - 3 * crowd),
        *((sum(1 << at for at in range(i, squares, 3)), crowd) for i in range(3)),
    ]
    rolls = np.array([(pips + extra, ring) for pips in set(rules.board.pips) for ring, _ in rings])
    odds = np.array(
        [record["pip_odds"][0, pips] * chance for pips in set(rules.board.pips) for _, chance in rings]
    )
    table = np.zeros((rules.players, _DROPS, rules.players, len(hands) * squares), np.float32)
    size = table.shape[-1]
    flights, sweeps = (
        np.zeros((len(rolls), size, 8 if rules.board.pockets else 4), np.int32),
        np.zeros((size, 4), np.int32),
    )
    with progress("Preparing expert", rules.players * _DROPS, "tables") as step:
        for seat in range(rules.players):
            _list_moves(record, hands, rolls, seat, flights, sweeps)
            done = np.zeros_like(table[0, 0])
            for rounds in table[seat]:
                rounds[:], scored = done, np.zeros((size, 5), np.float32)
                _fill_after_frog(record, sweeps, crowd, done[-1], scored)
                for _ in range(_LONGEST):
                    step(0)
                    if _improve(record, odds, flights, sweeps, crowd, scored, rounds) < 2e-3:
                        break
                done = rounds
                step(1)
    return table


@entry
def _list_moves(
    record: Records, hands: Integers, rolls: Integers, seat: int, flights: Numbers, sweeps: Numbers
) -> None:
    """A flight is stored as twice the next position, plus 1 for a drop. Spare slots repeat the last."""
    rules, moves = record[0], np.zeros(MAX_MOVES, MOVE)
    for at in range(len(sweeps)):
        (ring, pocketed), tongue = hands[at // rules.squares], at % rules.squares
        state = State(_seated(seat, ring, 0), _seated(seat, pocketed, 0), 0, tongue, seat)
        for face in range(4):
            sweeps[at, face] = _number(rules, sweep(rules, state, face)[0])
        for roll, (pips, others) in enumerate(rolls):
            crowded = State(_seated(seat, ring, others & ~ring), state.pocketed, 0, tongue, seat)
            n = legal_moves(rules, crowded, pips, UNROLLED, moves)
            for slot in range(flights.shape[2]):
                move = moves[min(slot, n - 1)]
                flights[roll, at, slot] = 2 * _number(rules, fly(state, move.start, move.end)) + (
                    move.end == BLOSSOM
                )


@compiled
def _seated(seat: int, own: int, others: int) -> BySeat:
    a, b, c, d = [own if each == seat else others for each in range(4)]
    return a, b, c, d


@compiled
def _number(rules: RulesRecord, state: State) -> int:
    hand = hand_number(rules, of_seat(state.ring, state.seat), of_seat(state.pocketed, state.seat))
    return hand * rules.squares + state.tongue


@compiled
def _after_frog(rules: RulesRecord, sweeps: Numbers, crowd: float, rounds: Tables) -> Tables:
    """`rounds` as expected after each face, and then over all faces.

    On each open square, with chance `crowd`, another player's bee stops the tongue.
    """
    after = np.zeros((len(rounds), 5), np.float32)
    for at in range(len(rounds)):
        hand = at - at % rules.squares
        for face in range(4):
            square, last, mean, clear = at - hand, sweeps[at, face] % rules.squares, 0.0, 1.0
            while face != BLACK:
                square = square + 1 if square + 1 < rules.squares else 0
                if square == last:
                    break
                if not rules.hideouts >> square & 1:
                    mean, clear = mean + clear * crowd * rounds[hand + square], clear * (1 - crowd)
            after[at, face] = mean + clear * rounds[sweeps[at, face]]
            after[at, 4] += rules.face_odds[face] * after[at, face]
    return after


@entry
def _fill_after_frog(record: Records, sweeps: Numbers, crowd: float, rounds: Tables, after: Tables) -> None:
    found = _after_frog(record[0], sweeps, crowd, rounds)
    for at, face in np.ndindex(after.shape):
        after[at, face] = found[at, face]


@entry
def _improve(
    record: Records,
    odds: NDArray[np.float64],
    flights: Numbers,
    sweeps: Numbers,
    crowd: float,
    scored: Tables,
    rounds: Tables,
) -> float:
    """One round of value iteration, in which the frog also moves on the other players' turns."""
    rules = record[0]
    turn, change = 1 / rules.players, 0.0
    for wait in range(1, rules.players):
        after = _after_frog(rules, sweeps, crowd, rounds[wait - 1])
        for at in range(len(after)):
            rounds[wait, at] = after[at, 4] + turn
    flown, means = (
        _after_frog(rules, sweeps, crowd, rounds[rules.players - 1]),
        np.zeros(len(scored), np.float32),
    )
    for roll in range(len(odds)):
        bee_first = np.full((5, len(scored)), _LONGEST, np.float32)
        for face in range(0 if rules.experienced else 4, 5):
            for at in range(len(scored)):
                for slot in range(flights.shape[2]):
                    to = flights[roll, at, slot]
                    found = scored[to >> 1, face] if to & 1 else flown[to >> 1, face]
                    bee_first[face, at] = min(bee_first[face, at], found)
        frog_first = _after_frog(rules, sweeps, crowd, bee_first[BLACK]) if rules.experienced else flown
        for at in range(len(scored)):
            mean = 0.0 if rules.experienced else bee_first[4, at]
            for face in range(4 if rules.experienced else 0):
                mean += rules.face_odds[face] * min(bee_first[face, at], frog_first[at, face])
            means[at] += odds[roll] * mean
    for at in range(len(scored)):
        change, rounds[0, at] = max(change, abs(means[at] + turn - rounds[0, at])), means[at] + turn
    return change


@inlined
def rounds_needed(rules: RulesRecord, table: Tables, state: State, seat: int) -> float:
    ring, pocketed = of_seat(state.ring, seat), of_seat(state.pocketed, seat)
    if rules.bees < 3 or bit_count(ring) + bit_count(pocketed) < 3:
        return _look_up(rules, table, state, seat, ring, pocketed)
    least, others, hidden = float(_LONGEST), ring, pocketed
    for _ in range(3):  # The table is for two bees, so three count as their best pair.
        place, others, hidden = next_bee(others, hidden)
        least = min(
            least, _look_up(rules, table, state, seat, ring ^ square_bit(place), pocketed ^ pocket_bit(place))
        )
    return least


@inlined
def _look_up(rules: RulesRecord, table: Tables, state: State, seat: int, ring: int, pocketed: int) -> float:
    wanted, hand = rules.drops - drops_of(state, seat), hand_number(rules, ring, pocketed)
    if not extra_steps(rules, state.drops, seat):
        return _entry(rules, table, state, seat, wanted, hand, 0)
    # A player who is behind is faster until level with the leader, and from there needs the usual rounds.
    faster, rest = len(table) // 2, rules.drops - most_drops(state.drops)
    slowing = _entry(rules, table, state, seat, rest, 0, 0) - _entry(
        rules, table, state, seat, rest, 0, faster
    )
    return _entry(rules, table, state, seat, wanted, hand, faster) + max(slowing, 0.0)


@inlined
def _entry(
    rules: RulesRecord, table: Tables, state: State, seat: int, wanted: int, hand: int, start: int
) -> float:
    size = int(table[0]) * rules.squares
    wait, layer = seat - state.seat + rules.players * (seat < state.seat), size * rules.players
    at = 1 + start + (seat * _DROPS + min(wanted, _DROPS) - 1) * layer + wait * size
    at += hand * rules.squares + state.tongue
    return table[at] + (wanted - _DROPS) * (table[at] - table[at - layer]) if wanted > _DROPS else table[at]


@inlined
def estimated_chance(rules: RulesRecord, table: Tables, state: State, seat: int) -> float:
    """The chance that `seat` wins a game that is not yet over."""
    mine, odds = rounds_needed(rules, table, state, seat), 1.0
    for rival in range(rules.players):
        if rival != seat:
            odds += odds_against(mine, rounds_needed(rules, table, state, rival))
    return 1 / odds


@inlined
def odds_against(mine: float, theirs: float) -> float:
    """Against beating one rival, from the rounds that each needs."""
    return np.exp(_SHARPNESS * (mine - theirs) / np.sqrt(mine + theirs))
