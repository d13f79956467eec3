"""How `expert` evaluates a position: by how many rounds each player would need to finish alone.

Alone means that the other players' bees are a random *crowd*, which may stop the tongue or give a further
step. So a *solo position* is only one player's hand and the tongue. They are few enough for value iteration
to make a table of the rounds that each needs, which the first half of this file does. The second half reads
that table, and turns a lead in rounds into a chance of winning.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simlib.core.compiler.crossing import entry_point
from simlib.core.compiler.jit import Integers, Records, bit_count, compiled, inlined
from simlib.core.game.strategy import Tables
from simlib.core.rules.assumptions import Assumptions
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
from simlib.summ_herum.solvers.hands import all_hands, hand_count, hand_number

# These tables, and the second look in `rating`, use the engine's flights and sweeps but put turns together
# themselves. They assume that seats play in order, and that a drop leads to the table for one drop fewer.
ESTIMATES = Assumptions(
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

_SoloNumbers = NDArray[np.int32]  # Solo positions, as `_solo_number` gives them.

_TABLED_DROPS = 3  # The table goes up to so many drops. Each further one adds what the last of these did.
_TABLED_BEES = 2
_CROWD_PER_RIVAL = 1.7  # The bees on the ring for each other player. It is tuned, but hardly affects play.
_SHARPNESS = 1.7  # This turns a lead in rounds, over its spread, into log odds.
_MAX_ROUNDS = 400  # A player who cannot finish is said to need so many.
_TOLERANCE = 2e-3  # Value iteration stops once no entry changes by so many rounds.
_ANY_FACE = 4  # In an array with a column for each face of the frog die, this last column holds their mean.


def rounds_alone(rules: Rules) -> Tables:
    """Return `expert`'s tables as one flat array.

    The number of hands comes first, and then the result of `_rounds_table`. Under `catch_up` a second such
    table follows, for a player who is behind.
    """
    # Rules that differ only in what makes no difference to the table share one.
    table_rules = replace(
        rules,
        bees=min(rules.bees, _TABLED_BEES),
        colours=rules.seat_colours,
        drops=1,
        head_start=None,
        catch_up=0,
        tongue_start=0,
        turn_limit=1,
    )
    tables = [_rounds_table(table_rules, extra) for extra in sorted({0, rules.catch_up})]
    return np.append(np.float32(hand_count(table_rules)), tables)


class _SoloGame(NamedTuple):
    """One seat's moves when it plays alone. A *roll* is a number of pips, and the squares of the crowd."""

    record: Records
    roll_probabilities: NDArray[np.float64]
    # [roll, solo position, slot]: twice the next solo position, plus 1 for a drop. Each flight has a slot,
    # and the slots that are left over repeat the last flight.
    flights: _SoloNumbers
    sweeps: _SoloNumbers  # [solo position, face]: the solo position after the frog has moved.
    crowding: float  # The chance that a square holds another player's bee.


@lru_cache(maxsize=16)
def _rounds_table(rules: Rules, extra: int) -> Tables:
    """Return the rounds that a player needs, with so many `extra` steps a turn.

    It is indexed by [seat, drops wanted - 1, turns until the seat's own, solo position].
    """
    record = compiled_rules(rules)
    hands = all_hands(rules)
    solo_count = len(hands) * rules.board.squares
    crowding = min(_CROWD_PER_RIVAL * (rules.players - 1) / rules.board.squares, 1 / 3)
    rolls, roll_probabilities = _list_rolls(rules, extra, crowding)
    flights = np.zeros((len(rolls), solo_count, 8 if rules.board.pockets else 4), np.int32)
    sweeps = np.zeros((solo_count, 4), np.int32)
    game = _SoloGame(record, roll_probabilities, flights, sweeps, crowding)

    table = np.zeros((rules.players, _TABLED_DROPS, rules.players, solo_count), np.float32)
    with progress("Preparing expert", rules.players * _TABLED_DROPS, "tables") as report:
        for seat in range(rules.players):
            _list_moves(record, hands, rolls, seat, flights, sweeps)
            one_drop_fewer = np.zeros_like(table[0, 0])
            for rounds in table[seat]:
                _solve_next_drop(game, one_drop_fewer, rounds, report)
                one_drop_fewer = rounds
                report(1)
    return table


def _list_rolls(rules: Rules, extra: int, crowding: float) -> tuple[Integers, NDArray[np.float64]]:
    """Return each roll, as its steps and a mask of the crowd's squares, and then the rolls' probabilities."""
    # The crowd stands on no square, or on every third. So each square is taken with the chance `crowding`.
    crowds = [(0, 1 - 3 * crowding)]
    for first in range(3):
        crowds.append((sum(1 << square for square in range(first, rules.board.squares, 3)), crowding))

    pip_probabilities = compiled_rules(rules)["pip_odds"][0]
    rolls = []
    probabilities = []
    for pips in set(rules.board.pips):
        for crowd, crowd_probability in crowds:
            rolls.append((pips + extra, crowd))
            probabilities.append(pip_probabilities[pips] * crowd_probability)
    return np.array(rolls), np.array(probabilities)


def _solve_next_drop(
    game: _SoloGame, one_drop_fewer: Tables, rounds: Tables, report: Callable[[int], object]
) -> None:
    """Fill in `rounds` by value iteration, given the rounds that it takes to make one drop fewer."""
    after_drop = np.zeros((len(game.sweeps), _ANY_FACE + 1), np.float32)
    _fill_before_frog(game.record, game.sweeps, game.crowding, one_drop_fewer[-1], after_drop)
    rounds[:] = one_drop_fewer
    for _ in range(_MAX_ROUNDS):
        report(0)
        if _update_rounds(*game, after_drop, rounds) < _TOLERANCE:
            break


@entry_point
def _list_moves(
    record: Records, hands: Integers, rolls: Integers, seat: int, flights: _SoloNumbers, sweeps: _SoloNumbers
) -> None:
    """Fill in a `_SoloGame`'s flights and sweeps from the engine."""
    rules = record[0]
    moves = np.zeros(MAX_MOVES, MOVE)
    for solo in range(len(sweeps)):
        hand, tongue = divmod(solo, rules.squares)
        ring, pocketed = hands[hand]
        alone = State(_by_seat(seat, ring, 0), _by_seat(seat, pocketed, 0), 0, tongue, seat)
        for face in range(4):
            sweeps[solo, face] = _solo_number(rules, sweep(rules, alone, face)[0])

        for roll, (pips, crowd) in enumerate(rolls):
            crowded = State(_by_seat(seat, ring, crowd & ~ring), alone.pocketed, 0, tongue, seat)
            move_count = legal_moves(rules, crowded, pips, UNROLLED, moves)
            for slot in range(flights.shape[2]):
                move = moves[min(slot, move_count - 1)]
                after = _solo_number(rules, fly(alone, move.start, move.end))
                flights[roll, solo, slot] = 2 * after + (move.end == BLOSSOM)


@compiled
def _by_seat(seat: int, its_mask: int, rivals_mask: int) -> BySeat:
    """Return a mask for each seat: one for this seat, and another for all the rest."""
    masks = [its_mask if each_seat == seat else rivals_mask for each_seat in range(4)]
    return masks[0], masks[1], masks[2], masks[3]


@compiled
def _solo_number(rules: RulesRecord, state: State) -> int:
    """Return the number of the solo position of the seat to move."""
    hand = hand_number(rules, of_seat(state.ring, state.seat), of_seat(state.pocketed, state.seat))
    return hand * rules.squares + state.tongue


@compiled
def _before_frog(rules: RulesRecord, sweeps: _SoloNumbers, crowding: float, rounds: Tables) -> Tables:
    """Return the rounds to expect just before the frog moves, given the `rounds` just after.

    There is a row for each solo position, and a column for each face and for `_ANY_FACE`. On each open square
    that the tongue passes, a bee of the crowd may stop it.
    """
    expected = np.zeros((len(rounds), _ANY_FACE + 1), np.float32)
    for solo in range(len(rounds)):
        tongue = solo % rules.squares
        hand_start = solo - tongue
        for face in range(4):
            last_square = sweeps[solo, face] % rules.squares
            square = tongue
            mean = 0.0
            chance_to_get_here = 1.0
            while face != BLACK:  # With black, the tongue passes no square.
                square = square + 1 if square + 1 < rules.squares else 0
                if square == last_square:
                    break
                if not rules.hideouts >> square & 1:
                    mean += chance_to_get_here * crowding * rounds[hand_start + square]
                    chance_to_get_here *= 1 - crowding
            expected[solo, face] = mean + chance_to_get_here * rounds[sweeps[solo, face]]
            expected[solo, _ANY_FACE] += rules.face_odds[face] * expected[solo, face]
    return expected


@entry_point
def _fill_before_frog(
    record: Records, sweeps: _SoloNumbers, crowding: float, rounds: Tables, result: Tables
) -> None:
    """Write the result of `_before_frog` to an array that Python has made."""
    expected = _before_frog(record[0], sweeps, crowding, rounds)
    for solo, face in np.ndindex(result.shape):
        result[solo, face] = expected[solo, face]


@entry_point
def _update_rounds(
    record: Records,
    roll_probabilities: NDArray[np.float64],
    flights: _SoloNumbers,
    sweeps: _SoloNumbers,
    crowding: float,
    after_drop: Tables,
    rounds: Tables,
) -> float:
    """Make one pass of value iteration over `rounds`, and return the greatest change."""
    rules = record[0]
    one_turn = 1 / rules.players  # In rounds.
    solo_count = len(sweeps)

    # On the other players' turns, only the frog moves.
    for wait in range(1, rules.players):
        expected = _before_frog(rules, sweeps, crowding, rounds[wait - 1])
        for solo in range(solo_count):
            rounds[wait, solo] = expected[solo, _ANY_FACE] + one_turn

    # On its own turn, the player makes the best move for each roll.
    after_flight = _before_frog(rules, sweeps, crowding, rounds[rules.players - 1])
    means = np.zeros(solo_count, np.float32)
    for roll, probability in enumerate(roll_probabilities):
        bee_first = _best_flights(rules, flights[roll], after_flight, after_drop)
        if rules.experienced:
            # The player sees the face, and may let the frog go first. The flight then ends the turn, as one
            # does that is followed by black.
            frog_first = _before_frog(rules, sweeps, crowding, bee_first[BLACK])
            for solo in range(solo_count):
                mean = 0.0
                for face in range(4):
                    mean += rules.face_odds[face] * min(bee_first[face, solo], frog_first[solo, face])
                means[solo] += probability * mean
        else:
            for solo in range(solo_count):
                means[solo] += probability * bee_first[_ANY_FACE, solo]

    change = 0.0
    for solo in range(solo_count):
        change = max(change, abs(means[solo] + one_turn - rounds[0, solo]))
        rounds[0, solo] = means[solo] + one_turn
    return change


@compiled
def _best_flights(
    rules: RulesRecord, flights: _SoloNumbers, after_flight: Tables, after_drop: Tables
) -> Tables:
    """Return the rounds after the best of one roll's flights, by the face to come and the solo position.

    Only in the experienced variant does the player know the face. Otherwise just `_ANY_FACE` is filled in.
    """
    fewest = np.full((_ANY_FACE + 1, len(flights)), _MAX_ROUNDS, np.float32)
    first_face = 0 if rules.experienced else _ANY_FACE
    for face in range(first_face, _ANY_FACE + 1):
        for solo in range(len(flights)):
            for slot in range(flights.shape[1]):
                flight = flights[solo, slot]
                rounds = after_drop[flight >> 1, face] if flight & 1 else after_flight[flight >> 1, face]
                fewest[face, solo] = min(fewest[face, solo], rounds)
    return fewest


@inlined
def estimated_chance(rules: RulesRecord, table: Tables, state: State, seat: int) -> float:
    """Return the chance that `seat` wins a game that is not yet over. `table` is from `rounds_alone`."""
    rounds = rounds_needed(rules, table, state, seat)
    total_odds = 1.0
    for rival in range(rules.players):
        if rival != seat:
            total_odds += np.exp(log_odds_against(rounds, rounds_needed(rules, table, state, rival)))
    return 1 / total_odds


@inlined
def log_odds_against(rounds: float, rival_rounds: float) -> float:
    """Return the log of the odds against beating one rival, from the rounds that each needs."""
    return _SHARPNESS * (rounds - rival_rounds) / np.sqrt(rounds + rival_rounds)


@inlined
def rounds_needed(rules: RulesRecord, table: Tables, state: State, seat: int) -> float:
    """Return the rounds that a seat would need to win alone."""
    ring = of_seat(state.ring, seat)
    pocketed = of_seat(state.pocketed, seat)
    if rules.bees <= _TABLED_BEES or bit_count(ring) + bit_count(pocketed) <= _TABLED_BEES:
        return _rounds_for_hand(rules, table, state, seat, ring, pocketed)

    # The table is for two bees, so three count as their best pair. Each is left out in turn.
    fewest = float(_MAX_ROUNDS)
    untried_ring = ring
    untried_pocketed = pocketed
    for _ in range(3):
        left_out, untried_ring, untried_pocketed = next_bee(untried_ring, untried_pocketed)
        pair_ring = ring ^ square_bit(left_out)
        pair_pocketed = pocketed ^ pocket_bit(left_out)
        fewest = min(fewest, _rounds_for_hand(rules, table, state, seat, pair_ring, pair_pocketed))
    return fewest


@inlined
def _rounds_for_hand(
    rules: RulesRecord, table: Tables, state: State, seat: int, ring: int, pocketed: int
) -> float:
    """Return the rounds that a seat would need if it had just these bees, of which there are at most two."""
    drops_wanted = rules.drops - drops_of(state, seat)
    hand = hand_number(rules, ring, pocketed)
    if not extra_steps(rules, state.drops, seat):
        return _read_table(rules, table, state, seat, drops_wanted, hand, 0)

    # A player who is behind is faster until level with the leader. Later drops take the usual rounds.
    faster_table = len(table) // 2
    drops_once_level = rules.drops - most_drops(state.drops)
    at_usual_speed = _read_table(rules, table, state, seat, drops_once_level, 0, 0)
    at_faster_speed = _read_table(rules, table, state, seat, drops_once_level, 0, faster_table)
    if_always_faster = _read_table(rules, table, state, seat, drops_wanted, hand, faster_table)
    return if_always_faster + max(at_usual_speed - at_faster_speed, 0.0)


@inlined
def _read_table(
    rules: RulesRecord, table: Tables, state: State, seat: int, drops_wanted: int, hand: int, offset: int
) -> float:
    """Return an entry of the `_rounds_table` that starts at this offset after the number of hands."""
    solo_count = int(table[0]) * rules.squares
    entries_per_drop = solo_count * rules.players
    wait = seat - state.seat + rules.players * (seat < state.seat)  # This is quicker than a remainder.
    index = 1 + offset + (seat * _TABLED_DROPS + min(drops_wanted, _TABLED_DROPS) - 1) * entries_per_drop
    index += wait * solo_count + hand * rules.squares + state.tongue
    if drops_wanted <= _TABLED_DROPS:
        return table[index]
    rounds_per_drop = table[index] - table[index - entries_per_drop]
    return table[index] + (drops_wanted - _TABLED_DROPS) * rounds_per_drop
