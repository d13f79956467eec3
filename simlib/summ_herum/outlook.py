"""How `expert` judges a position: by how many rounds each player would need to finish alone.

Alone means that other players' bees are a random crowd, which may stop the tongue or give a further step.
"""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from simlib.core.jit import bit_count, compiled, inlined
from simlib.core.progress import progress
from simlib.core.strategy import Tables
from simlib.summ_herum.engine import (
    BLACK,
    BLOSSOM,
    MAX_MOVES,
    MOVE,
    UNROLLED,
    BySeat,
    Laws,
    State,
    drops_of,
    fly,
    laws_of,
    legal_moves,
    next_bee,
    of_seat,
    pocket_bit,
    square_bit,
    sweep,
)
from simlib.summ_herum.hands import all_hands, hand_number
from simlib.summ_herum.rules import Rules

_DROPS = 3  # Further drops each add what the last of these did.
_CROWD = 1.7  # Bees on the ring for each other player. Tuned, and play hardly depends on it.
_SHARPNESS = 1.7  # From a lead in rounds, over its spread, to log odds.
_LONGEST = 400  # Rounds. A player who cannot finish is given this many.


@lru_cache(maxsize=16)
def rounds_alone(rules: Rules) -> Tables:
    """The number of hands, then [seat, drops wanted - 1, turns until the seat's own, hand, tongue]."""
    solo = replace(rules, bees=min(rules.bees, 2))
    laws, hands = laws_of(solo), all_hands(solo)
    crowd = min(_CROWD * (rules.players - 1) / laws.squares, 1 / 3)
    # So that each square is taken with that chance, others' bees stand on every third square, or on none.
    rings = [
        (0, 1 - 3 * crowd),
        *((sum(1 << at for at in range(i, laws.squares, 3)), crowd) for i in range(3)),
    ]
    rolls = np.array([(pips, ring) for pips in set(rules.board.pips) for ring, _ in rings])
    odds = np.array([laws.pip_odds[pips] * chance for pips in set(rules.board.pips) for _, chance in rings])
    table = np.zeros((rules.players, _DROPS, rules.players, len(hands) * laws.squares), np.float32)
    with progress("Preparing expert", rules.players * _DROPS, "tables") as step:
        for seat in range(rules.players):
            flights, sweeps = _moves_alone(laws, hands, rolls, seat)
            done = np.zeros_like(table[0, 0])
            for rounds in table[seat]:
                rounds[:], scored = done, _after_frog(laws, sweeps, crowd, done[-1])
                for _ in range(_LONGEST):
                    step(0)
                    if _improve(laws, odds, flights, sweeps, crowd, scored, rounds) < 2e-3:
                        break
                done = rounds
                step(1)
    return np.append(np.float32(len(hands)), table)


@compiled
def _moves_alone(laws: Laws, hands: Any, rolls: Any, seat: int) -> tuple[Any, Any]:
    """A flight is kept as twice the position it leads to, plus 1 for a drop. Spare slots repeat the last."""
    moves, size = np.zeros(MAX_MOVES, MOVE), len(hands) * laws.squares
    flights, sweeps = (
        np.zeros((len(rolls), size, 8 if laws.pockets else 4), np.int32),
        np.zeros((size, 4), np.int32),
    )
    for at in range(size):
        (ring, pocketed), tongue = hands[at // laws.squares], at % laws.squares
        state = State(_seated(seat, ring, 0), _seated(seat, pocketed, 0), 0, tongue, seat)
        for face in range(4):
            sweeps[at, face] = _number(laws, sweep(laws, state, face)[0])
        for roll, (pips, others) in enumerate(rolls):
            crowded = State(_seated(seat, ring, others & ~ring), state.pocketed, 0, tongue, seat)
            n = legal_moves(laws, crowded, pips, UNROLLED, moves)
            for slot in range(flights.shape[2]):
                move = moves[min(slot, n - 1)]
                flights[roll, at, slot] = 2 * _number(laws, fly(state, move.start, move.end)) + (
                    move.end == BLOSSOM
                )
    return flights, sweeps


@compiled
def _seated(seat: int, own: int, others: int) -> BySeat:
    a, b, c, d = [own if each == seat else others for each in range(4)]
    return a, b, c, d


@compiled
def _number(laws: Laws, state: State) -> int:
    hand = hand_number(laws, of_seat(state.ring, state.seat), of_seat(state.pocketed, state.seat))
    return hand * laws.squares + state.tongue


@compiled
def _after_frog(laws: Laws, sweeps: Any, crowd: float, rounds: Tables) -> Tables:
    """`rounds` as expected after each face, and then over all faces.

    On each open square, with chance `crowd`, another player's bee stops the tongue.
    """
    after = np.zeros((len(rounds), 5), np.float32)
    for at in range(len(rounds)):
        hand = at - at % laws.squares
        for face in range(4):
            square, last, mean, clear = at - hand, sweeps[at, face] % laws.squares, 0.0, 1.0
            while face != BLACK:
                square = square + 1 if square + 1 < laws.squares else 0
                if square == last:
                    break
                if not laws.hideouts >> square & 1:
                    mean, clear = mean + clear * crowd * rounds[hand + square], clear * (1 - crowd)
            after[at, face] = mean + clear * rounds[sweeps[at, face]]
            after[at, 4] += laws.face_odds[face] * after[at, face]
    return after


@compiled
def _improve(
    laws: Laws, odds: Any, flights: Any, sweeps: Any, crowd: float, scored: Tables, rounds: Tables
) -> float:
    """One round of value iteration, in which the frog also moves on the other players' turns."""
    turn, change = 1 / laws.players, 0.0
    for wait in range(1, laws.players):
        after = _after_frog(laws, sweeps, crowd, rounds[wait - 1])
        for at in range(len(after)):
            rounds[wait, at] = after[at, 4] + turn
    flown, means = (
        _after_frog(laws, sweeps, crowd, rounds[laws.players - 1]),
        np.zeros(len(scored), np.float32),
    )
    for roll in range(len(odds)):
        bee_first = np.full((5, len(scored)), _LONGEST, np.float32)
        for face in range(0 if laws.experienced else 4, 5):
            for at in range(len(scored)):
                for slot in range(flights.shape[2]):
                    to = flights[roll, at, slot]
                    found = scored[to >> 1, face] if to & 1 else flown[to >> 1, face]
                    bee_first[face, at] = min(bee_first[face, at], found)
        frog_first = _after_frog(laws, sweeps, crowd, bee_first[BLACK]) if laws.experienced else flown
        for at in range(len(scored)):
            mean = 0.0 if laws.experienced else bee_first[4, at]
            for face in range(4 if laws.experienced else 0):
                mean += laws.face_odds[face] * min(bee_first[face, at], frog_first[at, face])
            means[at] += odds[roll] * mean
    for at in range(len(scored)):
        change, rounds[0, at] = max(change, abs(means[at] + turn - rounds[0, at])), means[at] + turn
    return change


@inlined
def rounds_needed(laws: Laws, table: Tables, state: State, seat: int) -> float:
    ring, pocketed = of_seat(state.ring, seat), of_seat(state.pocketed, seat)
    if laws.bees < 3 or bit_count(ring) + bit_count(pocketed) < 3:
        return _look_up(laws, table, state, seat, ring, pocketed)
    least, others, hidden = float(_LONGEST), ring, pocketed
    for _ in range(3):  # The table is for two bees, so three count as their best pair.
        place, others, hidden = next_bee(others, hidden)
        least = min(
            least, _look_up(laws, table, state, seat, ring ^ square_bit(place), pocketed ^ pocket_bit(place))
        )
    return least


@inlined
def _look_up(laws: Laws, table: Tables, state: State, seat: int, ring: int, pocketed: int) -> float:
    wanted, size = laws.drops - drops_of(state, seat), int(table[0]) * laws.squares
    wait, layer = seat - state.seat + laws.players * (seat < state.seat), size * laws.players
    at = 1 + (seat * _DROPS + min(wanted, _DROPS) - 1) * layer + wait * size
    at += hand_number(laws, ring, pocketed) * laws.squares + state.tongue
    return table[at] + (wanted - _DROPS) * (table[at] - table[at - layer]) if wanted > _DROPS else table[at]


@inlined
def estimated_chance(laws: Laws, table: Tables, state: State, seat: int) -> float:
    """The chance that `seat` wins a game that is not yet over."""
    mine, odds = rounds_needed(laws, table, state, seat), 1.0
    for rival in range(laws.players):
        if rival != seat:
            theirs = rounds_needed(laws, table, state, rival)
            odds += np.exp(_SHARPNESS * (mine - theirs) / np.sqrt(mine + theirs))
    return 1 / odds
