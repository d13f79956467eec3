"""How `planner` sees a position of Summ herum."""

from dataclasses import replace
from itertools import accumulate, permutations

import numpy as np

from simlib.core.compiler.crossing import Tables, entry
from simlib.core.compiler.jit import Integers, Records, compiled
from simlib.core.planning import judges
from simlib.core.planning.network import NOT_OVER, Described, Floats
from simlib.summ_herum import engine
from simlib.summ_herum.engine import BLACK, HIVE, NOBODY, POCKET, RulesRecord, State, compiled_rules
from simlib.summ_herum.packed import ENDED, PIPS, TURN, WINNERS, cap_drops, unpack_state
from simlib.summ_herum.players.estimates import odds_against, rounds_alone, rounds_needed
from simlib.summ_herum.rules import Rules

_A_BEE = 9
# Each group of a seat's inputs starts where the one before ends. The last has one for each square.
_BEES, _STANDING, _WANTED, _WAIT, _SEAT, _TIME, _SQUARES = accumulate((3 * _A_BEE, 9, 4, 4, 4, 4), initial=0)
_NOBODY_WINS = -5.0  # In log odds, until its games say otherwise.
_ASIDE = 0.005  # Where the chances are equal, it plays as `expert` would.


class Judge(judges.Judge[Rules]):
    TRIES_EVERY_DRAW = True

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.inputs = _SQUARES + rules.board.squares
        self._record, self._rounds = compiled_rules(rules), rounds_alone(rules.built_in())

    @classmethod
    def kin(cls, rules: Rules) -> list[Rules]:
        """All that a tournament would make of them."""
        sides = sorted(tuple((colour + turn) % 4 for colour in rules.seat_colours) for turn in range(4))
        starts = sorted(set(permutations(rules.head_start))) if rules.head_start else [None]
        return [replace(rules, colours=colours, head_start=start) for start in starts for colours in sides]

    def fill(self, words: Integers, described: Described) -> None:
        _fill(self._record, self._rounds, words, *described[:4])


@entry
def _fill(
    record: Records,
    table: Tables,
    frames: Integers,
    inputs: Floats,
    strengths: Floats,
    asides: Floats,
    winners: Integers,
) -> None:
    rules = record[0]
    rounds, seats = np.zeros(rules.players), rules.players
    for i, frame in enumerate(frames):
        is_over = frame[WINNERS] or frame[ENDED] or frame[TURN] > rules.turn_limit
        winners[i] = frame[WINNERS] if is_over else NOT_OVER
        if is_over:
            for seat in range(seats):
                asides[i, seat] = _ASIDE * (frame[WINNERS] >> seat & 1)
            continue
        state = unpack_state(frame)
        for seat in range(seats):
            rounds[seat] = rounds_needed(rules, table, cap_drops(rules, state), seat)
        strengths[i, seats] = _NOBODY_WINS
        for seat in range(seats):
            odds, x = 1.0, inputs[i, seat]
            for rival in range(seats):
                odds += odds_against(rounds[seat], rounds[rival]) * (rival != seat)
            strengths[i, seat], asides[i, seat] = -np.log(odds), _ASIDE / odds
            _describe_bees(rules, state, seat, x)
            _describe_standing(rules, state, seat, x)
            x[_STANDING], x[_STANDING + 1] = max(strengths[i, seat], -6) / 2, np.log1p(rounds[seat]) - 2.5
            x[_TIME], x[_TIME + 1] = min(frame[TURN], 20) / 20, min(frame[TURN] / 100, 3)
            x[_TIME + 2], x[_TIME + 3] = (
                (frame[TURN] / rules.turn_limit) ** 4,
                frame[PIPS] / 8 * (seat == state.seat),
            )


@compiled
def _describe_bees(rules: RulesRecord, state: State, seat: int, x: Floats) -> None:
    """The one that is nearest its blossom comes first."""
    ring, pocketed = engine.of_seat(state.ring, seat), engine.of_seat(state.pocketed, seat)
    first, ring, pocketed = engine.next_bee(ring, pocketed)
    second, ring, pocketed = engine.next_bee(ring, pocketed)
    places, steps = (first, second, engine.next_bee(ring, pocketed)[0]), rules.steps[seat]
    for bee in range(rules.bees):
        place, rank = places[bee], 0
        for other in range(rules.bees):
            rank += (steps[places[other]], other) < (steps[place], bee)
        exposed, risk = engine.square_bit(place) & ~rules.hideouts != 0, 0.0
        for face in range(BLACK if exposed else 0):
            after, victim = engine.sweep(rules, state, face)
            risk += rules.face_odds[face] * (victim != NOBODY and after.tongue == place) * 2
        gained = 1 - steps[place] / steps[HIVE]
        nearness = (
            0.0 if place == HIVE else 1 - (place % POCKET - state.tongue) % rules.squares / rules.squares
        )
        facts = (1.0 * (place == HIVE), 1.0 * exposed, nearness, gained, risk)
        pairs = (exposed * gained, risk * gained, exposed * nearness, exposed * nearness * gained)
        for k, fact in enumerate(facts + pairs):
            x[_BEES + _A_BEE * rank + k] = fact
        if place != HIVE:
            x[_SQUARES + place % POCKET] = 0.5


@compiled
def _describe_standing(rules: RulesRecord, state: State, seat: int, x: Floats) -> None:
    drops, most, least = engine.drops_of(state, seat), 0, 255
    for rival in range(rules.players):
        if rival != seat:
            most, least = max(most, engine.drops_of(state, rival)), min(least, engine.drops_of(state, rival))
    x[_STANDING + 2], x[_STANDING + 3] = 3 * drops / rules.drops, 1.5 * most / rules.drops
    x[_STANDING + 4], x[_STANDING + 5], x[_STANDING + 6] = drops < most, drops > most, drops < least
    x[_STANDING + 7], x[_STANDING + 8] = most >= rules.drops, 1
    x[_WANTED + min(max(rules.drops - drops, 0), 3)] = 1
    x[_WAIT + (seat - state.seat) % rules.players] = x[_SEAT + seat] = 0.5
