"""How `planner` sees a position of Crocodile Hop."""

from itertools import accumulate

import numpy as np

from simlib.core.compiler.crossing import Tables, entry
from simlib.core.compiler.jit import Integers, Records, bit_count, compiled, int64, trailing_zeros
from simlib.core.game.positions import AnyPosition, Packed
from simlib.core.game.strategy import Moves, top_move
from simlib.core.planning import judges
from simlib.core.planning.network import NOT_OVER, Described, Floats
from simlib.crocodile_hop import engine
from simlib.crocodile_hop.engine import MAX_MOVES, MOVE, NOWHERE, RulesRecord, State, compiled_rules
from simlib.crocodile_hop.packed import BONUS, DEAL, ENDED, UNSEEN, unpack_state
from simlib.crocodile_hop.players.network import Scratch, judge, learnt_weights, new_scratch
from simlib.crocodile_hop.players.search import rate_moves
from simlib.crocodile_hop.positions import Position
from simlib.crocodile_hop.rules import CELLS, PERFECT, ROWS, Rules

# Each group of inputs starts where the one before ends. The last four have one for each cell.
_FACTS, _ALIVE, _SLACK, _PADS, _FROGS, _NOW, _SOON, _INPUTS = accumulate((7, 4, 11, *[CELLS] * 4), initial=0)
_POINT = 0.02  # What an expected point is worth beside the chance of a win.
_LATE = 7  # Turns left.


class Judge(judges.Judge[Rules]):
    TRIES_EVERY_DRAW = False  # `expert`'s network judges the pond before the next tile is turned up.
    inputs = _INPUTS

    def is_late(self, position: Position) -> bool:
        return 1 < position.turns_left <= _LATE

    def words(self, position: AnyPosition, since: AnyPosition) -> Packed:
        return (*position.packed[:DEAL], since.packed[UNSEEN])

    def fill(self, words: Integers, described: Described) -> None:
        _fill(compiled_rules(self.rules), learnt_weights(), words, *described[:4])


@entry
def _fill(
    record: Records,
    weights: Tables,
    words: Integers,
    inputs: Floats,
    strengths: Floats,
    asides: Floats,
    winners: Integers,
) -> None:
    rules, scratch, moves = record[0], new_scratch(), np.empty(MAX_MOVES, MOVE)
    for i, frame in enumerate(words):
        state, to_win = unpack_state(frame), rules.points_to_win - frame[BONUS]
        if frame[ENDED] or not engine.turns_left(state):
            winners[i], asides[i, 0] = engine.score(state) >= to_win, _POINT * (engine.score(state) - to_win)
            continue
        state = _after_a_bite(rules, weights, state, frame[-1], moves, scratch)
        keep, points = judge(rules, weights, state, scratch)
        keep, slack, x = min(max(keep, 1e-4), 1 - 1e-4), engine.score(state) - to_win, inputs[i, 0]
        winners[i], strengths[i, 0], asides[i, 0] = (
            NOT_OVER,
            points - to_win + 0.5,
            _POINT * (points - to_win),
        )
        x[_FACTS], x[_FACTS + 1], x[_FACTS + 2] = (
            np.log(keep / (1 - keep)) / 3,
            keep,
            (points - engine.score(state)) / 2,
        )
        x[_FACTS + 3], x[_FACTS + 4] = engine.turns_left(state) / 9 - 1, engine.face_down_to_come(state) / 9
        x[_FACTS + 5], x[_FACTS + 6] = min(max(slack / 3, -5), 5), 1
        x[_SLACK + 5 + min(max(slack, -5), 5)] = 1
        _describe_pond(rules, state, x)


@compiled
def _after_a_bite(
    rules: RulesRecord, weights: Tables, state: State, unseen: int, moves: Moves, scratch: Scratch
) -> State:
    """What the network can judge: a tile that was still unseen goes face down again.

    If both were known, as after a rule's question, `expert`'s next move is made.
    """
    (left, right), (under_left, under_right) = state.face_up, state.face_down
    if unseen >> left & 1:
        return State(state.pads, state.frogs, (NOWHERE, right), (under_left + 1, under_right), state.resting)
    if unseen >> right & 1:
        return State(state.pads, state.frogs, (left, NOWHERE), (under_left, under_right + 1), state.resting)
    if NOWHERE in state.face_up:
        return state
    legal = moves[: engine.legal_moves(rules, state, moves)]
    rate_moves(rules, weights, state, legal, int64(PERFECT), scratch)
    return engine.play(rules, state, legal[top_move(legal)])


@compiled
def _describe_pond(rules: RulesRecord, state: State, x: Floats) -> None:
    """Which cells the frogs can reach with the tile that shows, and how likely with the next."""
    unseen, now = engine.unseen(state), 0
    for frog in range(4):
        cell = engine.cell_of(state, frog)
        if cell != NOWHERE:
            x[_ALIVE + frog], x[_FROGS + cell] = 1, 0.5
        if frog != state.resting:
            now |= engine.landings(rules, state, frog, min(state.face_up))
            for rank in range(ROWS if unseen else 0):
                cells, share = (
                    engine.landings(rules, state, frog, 4 * rank),
                    bit_count(unseen >> 4 * rank & 15),
                )
                while cells:
                    x[_SOON + trailing_zeros(cells)] += share / bit_count(unseen)
                    cells &= cells - 1
    for cell in range(CELLS):
        x[_PADS + cell], x[_NOW + cell] = 0.5 * (state.pads >> cell & 1), 0.5 * (now >> cell & 1)
