"""The features by which `planner` evaluates a position of Summ herum."""

from dataclasses import replace
from itertools import permutations

import numpy as np

from simlib.core.compiler.crossing import Tables, entry_point
from simlib.core.compiler.jit import Integers, Records, compiled
from simlib.core.planning.evaluator import Evaluator
from simlib.core.planning.network import NOT_OVER, Features, Floats
from simlib.core.planning.portable_math import exp, log
from simlib.summ_herum import engine
from simlib.summ_herum.engine import BLACK, HIVE, NOBODY, POCKET, RulesRecord, State, compiled_rules
from simlib.summ_herum.packed import ENDED, PIPS, TURN, WINNERS, cap_drops, unpack_state
from simlib.summ_herum.players.estimates import log_odds_against, rounds_alone, rounds_needed
from simlib.summ_herum.rules import Rules

# The index of each of a seat's inputs. Those of its three bees come first. Wherever an input is set, the
# constants bring it to a size of about 1.
_INPUTS_PER_BEE = 9
_EXPERT_LOGIT = 3 * _INPUTS_PER_BEE
_ROUNDS_NEEDED = _EXPERT_LOGIT + 1
_DROPS = _ROUNDS_NEEDED + 1
_BEST_RIVAL_DROPS = _DROPS + 1
_IS_BEHIND = _BEST_RIVAL_DROPS + 1
_IS_AHEAD = _IS_BEHIND + 1
_IS_LAST = _IS_AHEAD + 1
_RIVAL_HAS_ENOUGH = _IS_LAST + 1  # A typed rule may let the game go on after that.
_BIAS = _RIVAL_HAS_ENOUGH + 1
_DROPS_WANTED = _BIAS + 1  # This and the next two are one-hot, with four inputs each.
_TURNS_TO_WAIT = _DROPS_WANTED + 4
_SEAT = _TURNS_TO_WAIT + 4
_EARLY_TURN = _SEAT + 4  # This and the next two are the turn, on three scales.
_LATE_TURN = _EARLY_TURN + 1
_NEAR_LIMIT = _LATE_TURN + 1
_PIPS_TO_FLY = _NEAR_LIMIT + 1
_HAS_BEE = _PIPS_TO_FLY + 1  # One input for each square.

_NOBODY_WINS_LOGIT = -5.0  # The network corrects this if its games say otherwise.
_TIE_BREAK = 0.005  # The weight of `expert`'s estimate, which decides between moves of equal chances.


class SummHerumEvaluator(Evaluator[Rules]):
    TRIES_EVERY_DRAW = True

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.inputs_per_seat = _HAS_BEE + rules.board.squares
        self._record = compiled_rules(rules)
        self._rounds_table = rounds_alone(rules.built_in())

    @classmethod
    def seatings(cls, rules: Rules) -> list[Rules]:
        """Return all that a tournament would make of the rules, by moving the colours and the head starts."""
        rotations = []
        for shift in range(4):
            rotations.append(tuple((colour + shift) % 4 for colour in rules.seat_colours))
        head_starts = sorted(set(permutations(rules.head_start))) if rules.head_start else [None]
        return [
            replace(rules, colours=colours, head_start=head_start)
            for head_start in head_starts
            for colours in sorted(rotations)
        ]

    def fill_features(self, fields: Integers, features: Features) -> None:
        inputs, logits, tie_breaks, winners, _ = features
        _fill_features(self._record, self._rounds_table, fields, inputs, logits, tie_breaks, winners)


@entry_point
def _fill_features(
    record: Records,
    rounds_table: Tables,
    fields: Integers,
    inputs: Floats,
    logits: Floats,
    tie_breaks: Floats,
    winners: Integers,
) -> None:
    rules = record[0]
    seats = rules.players
    rounds = np.zeros(seats)
    for row, packed in enumerate(fields):
        if packed[WINNERS] or packed[ENDED] or packed[TURN] > rules.turn_limit:
            winners[row] = packed[WINNERS]
            for seat in range(seats):
                tie_breaks[row, seat] = _TIE_BREAK * (packed[WINNERS] >> seat & 1)
            continue

        winners[row] = NOT_OVER
        logits[row, seats] = _NOBODY_WINS_LOGIT
        state = unpack_state(packed)
        for seat in range(seats):
            rounds[seat] = rounds_needed(rules, rounds_table, cap_drops(rules, state), seat)
        for seat in range(seats):
            total_odds = 1.0  # `expert`'s estimate of the seat's chance is 1 over this.
            for rival in range(seats):
                if rival != seat:
                    total_odds += exp(log_odds_against(rounds[seat], rounds[rival]))
            logits[row, seat] = -log(total_odds)
            tie_breaks[row, seat] = _TIE_BREAK / total_odds

            seat_inputs = inputs[row, seat]
            seat_inputs[_EXPERT_LOGIT] = max(logits[row, seat], -6) / 2
            seat_inputs[_ROUNDS_NEEDED] = log(1 + rounds[seat]) - 2.5
            seat_inputs[_BIAS] = 1
            _describe_bees(rules, state, seat, seat_inputs)
            _describe_drops(rules, state, seat, seat_inputs)
            _describe_turn(rules, state, packed[TURN], packed[PIPS], seat, seat_inputs)


@compiled
def _describe_bees(rules: RulesRecord, state: State, seat: int, inputs: Floats) -> None:
    """Write the inputs of a seat's bees. The bee that is nearest its blossom comes first."""
    ring = engine.of_seat(state.ring, seat)
    pocketed = engine.of_seat(state.pocketed, seat)
    first, ring, pocketed = engine.next_bee(ring, pocketed)
    second, ring, pocketed = engine.next_bee(ring, pocketed)
    third, ring, pocketed = engine.next_bee(ring, pocketed)
    places = (first, second, third)
    steps_to_go = rules.steps[seat]

    for bee in range(rules.bees):
        place = places[bee]
        bees_ahead = 0
        for other_bee in range(rules.bees):
            bees_ahead += (steps_to_go[places[other_bee]], other_bee) < (steps_to_go[place], bee)

        is_exposed = engine.square_bit(place) & ~rules.hideouts != 0
        progress = 1 - steps_to_go[place] / steps_to_go[HIVE]
        risk = 2 * _chance_of_capture(rules, state, place) if is_exposed else 0.0
        nearness = 0.0  # It is near 1 just ahead of the tongue, and near 0 just behind it.
        if place != HIVE:
            square = place % POCKET
            nearness = 1 - (square - state.tongue) % rules.squares / rules.squares
            inputs[_HAS_BEE + square] = 0.5

        # Compiled code can loop over a tuple only if its items have one type, so all are made floats.
        facts = (1.0 * (place == HIVE), 1.0 * is_exposed, nearness, progress, risk)
        products = (
            is_exposed * progress,
            risk * progress,
            is_exposed * nearness,
            is_exposed * nearness * progress,
        )
        for i, value in enumerate(facts + products):
            inputs[_INPUTS_PER_BEE * bees_ahead + i] = value


@compiled
def _chance_of_capture(rules: RulesRecord, state: State, square: int) -> float:
    """Return the chance that the frog's next move catches the bee on this square."""
    chance = 0.0
    for face in range(BLACK):
        after, victim = engine.sweep(rules, state, face)
        if victim != NOBODY and after.tongue == square:
            chance += rules.face_odds[face]
    return chance


@compiled
def _describe_drops(rules: RulesRecord, state: State, seat: int, inputs: Floats) -> None:
    """Write the inputs that compare a seat's drops with its rivals', and with what a win takes."""
    drops = engine.drops_of(state, seat)
    best_rival_drops = 0
    worst_rival_drops = 255
    for rival in range(rules.players):
        if rival != seat:
            best_rival_drops = max(best_rival_drops, engine.drops_of(state, rival))
            worst_rival_drops = min(worst_rival_drops, engine.drops_of(state, rival))
    inputs[_DROPS] = 3 * drops / rules.drops
    inputs[_BEST_RIVAL_DROPS] = 1.5 * best_rival_drops / rules.drops
    inputs[_IS_BEHIND] = drops < best_rival_drops
    inputs[_IS_AHEAD] = drops > best_rival_drops
    inputs[_IS_LAST] = drops < worst_rival_drops
    inputs[_RIVAL_HAS_ENOUGH] = best_rival_drops >= rules.drops
    inputs[_DROPS_WANTED + min(max(rules.drops - drops, 0), 3)] = 1


@compiled
def _describe_turn(rules: RulesRecord, state: State, turn: int, pips: int, seat: int, inputs: Floats) -> None:
    """Write the inputs that say how far the game has gone, and when the seat will play."""
    inputs[_TURNS_TO_WAIT + (seat - state.seat) % rules.players] = 0.5
    inputs[_SEAT + seat] = 0.5
    inputs[_EARLY_TURN] = min(turn, 20) / 20
    inputs[_LATE_TURN] = min(turn / 100, 3)
    inputs[_NEAR_LIMIT] = (turn / rules.turn_limit) ** 4
    if seat == state.seat:
        inputs[_PIPS_TO_FLY] = pips / 8
