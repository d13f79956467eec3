"""The features by which `planner` evaluates a position of Crocodile Hop."""

import numpy as np

from simlib.core.compiler.crossing import Tables, entry_point
from simlib.core.compiler.jit import Integers, Records, bit_count, compiled, int64, trailing_zeros
from simlib.core.game.positions import AnyPosition, Packed
from simlib.core.game.strategy import Moves, top_move
from simlib.core.planning.evaluator import Evaluator
from simlib.core.planning.network import NOT_OVER, Features, Floats
from simlib.core.planning.portable_math import exp, log
from simlib.crocodile_hop import engine
from simlib.crocodile_hop.engine import MAX_MOVES, MOVE, NOWHERE, RulesRecord, State, compiled_rules
from simlib.crocodile_hop.packed import BONUS, DEAL, ENDED, SAVED, UNSEEN, unpack_state
from simlib.crocodile_hop.players.network import (
    SPARE_FROG_ODDS,
    Activations,
    learnt_weights,
    list_active_inputs,
    new_activations,
    output_logits,
)
from simlib.crocodile_hop.players.search import rate_moves
from simlib.crocodile_hop.positions import Position
from simlib.crocodile_hop.rules import CELLS, PERFECT, POINTS, ROWS, Rules

_MAX_SURPLUS = 5  # The *surplus* is the score less what a win takes. It is cut off at so much either way.

# The index of each input. "All live" is the chance, by `expert`'s network, of losing no more frogs.
_ALL_LIVE_LOG_ODDS = 0
_ALL_LIVE = 1
_EXPECTED_CHANGE = 2  # What the score is expected to change by.
_TURNS_LEFT = 3
_TILES_TO_COME = 4
_SURPLUS = 5
_BIAS = 6
_IS_ALIVE = 7  # One input for each frog.
_SURPLUS_ONE_HOT = _IS_ALIVE + 4
# The remaining groups have one input for each cell.
_HAS_PAD = _SURPLUS_ONE_HOT + 2 * _MAX_SURPLUS + 1
_HAS_FROG = _HAS_PAD + CELLS
_IN_REACH_NOW = _HAS_FROG + CELLS  # Whether a frog can land there with the face-up tile.
_IN_REACH_NEXT = _IN_REACH_NOW + CELLS  # How many frogs can, on average, with the next tile.
_INPUT_COUNT = _IN_REACH_NEXT + CELLS

_MAX_LOG_ODDS = 9.0  # The log of the odds that all live is cut off at so much either way.

# What each frog and each point that is expected at the end is worth beside the chance of a win. Frogs come
# first, so that `planner` gives one up only for a better chance.
_TIE_BREAK_PER_FROG = 0.12
_TIE_BREAK_PER_POINT = 0.002
_LATE_TURNS = 7  # With so many turns left, `planner` looks two turns ahead.


class CrocodileHopEvaluator(Evaluator[Rules]):
    TRIES_EVERY_DRAW = False  # `expert`'s network evaluates the pond before the next tile is turned up.
    inputs_per_seat = _INPUT_COUNT

    def is_late(self, position: Position) -> bool:
        return 1 < position.turns_left <= _LATE_TURNS

    def fields_of(self, turn_end: AnyPosition, turn_start: AnyPosition) -> Packed:
        """Return the fields that the player can see, and then the tiles that were unseen before the turn."""
        return (*turn_end.packed[:DEAL], turn_start.packed[UNSEEN])

    def fill_features(self, fields: Integers, features: Features) -> None:
        inputs, logits, tie_breaks, winners, _ = features
        _fill_features(
            compiled_rules(self.rules), learnt_weights(), fields, inputs, logits, tie_breaks, winners
        )


@entry_point
def _fill_features(
    record: Records,
    weights: Tables,
    fields: Integers,
    inputs: Floats,
    logits: Floats,
    tie_breaks: Floats,
    winners: Integers,
) -> None:
    rules = record[0]
    activations = new_activations()
    move_buffer = np.empty(MAX_MOVES, MOVE)
    for row, packed in enumerate(fields):
        state = unpack_state(packed)
        to_win = rules.points_to_win - packed[BONUS]  # These points must come from the frogs in the pond.
        for frog in range(4):
            to_win -= POINTS[frog] * (packed[SAVED] >> 8 * frog & 1)
        saved_frogs = bit_count(packed[SAVED])
        if packed[ENDED] or not engine.turns_left(state):
            winners[row] = engine.score(state) >= to_win
            tie_breaks[row, 0] = _tie_break(state, saved_frogs, to_win, 1.0)
            continue

        unseen_before = packed[-1]
        state = _state_after_bite(rules, weights, state, unseen_before, move_buffer, activations)
        all_live_log_odds, lasting_share = _expert_estimate(rules, weights, state, activations)
        winners[row] = NOT_OVER
        logits[row, 0] = _log_odds_of_win(engine.score(state) - to_win, all_live_log_odds)
        tie_breaks[row, 0] = _tie_break(state, saved_frogs, to_win, lasting_share)
        _describe_standing(state, to_win, all_live_log_odds, lasting_share, inputs[row, 0])
        _describe_pond(rules, state, inputs[row, 0])


@compiled
def _expert_estimate(
    rules: RulesRecord, weights: Tables, state: State, activations: Activations
) -> tuple[float, float]:
    """Return the log of the odds that no more frogs are lost, and the share of the points that will last."""
    if engine.turns_left(state) == 0 or engine.pads_under_frogs(state) == 0:
        return _MAX_LOG_ODDS, 1.0
    active, wide, narrow = activations
    count = list_active_inputs(rules, state, active)
    all_live_logit, share_logit = output_logits(weights, active, count, wide, narrow)
    return min(max(all_live_logit, -_MAX_LOG_ODDS), _MAX_LOG_ODDS), 1 / (1 + exp(-float(share_logit)))


@compiled
def _log_odds_of_win(surplus: int, all_live_log_odds: float) -> float:
    """Return the estimate from which the network starts. Only a rule's bonus can make up a lack of points."""
    if surplus < 0:
        return min(all_live_log_odds, 0.0) + max(surplus, -_MAX_SURPLUS) - 1
    return all_live_log_odds + (log(SPARE_FROG_ODDS) if surplus > 0 else 0.0)


@compiled
def _tie_break(state: State, saved_frogs: int, to_win: int, lasting_share: float) -> float:
    frogs = saved_frogs + lasting_share * bit_count(engine.pads_under_frogs(state))
    surplus = lasting_share * engine.score(state) - to_win
    return _TIE_BREAK_PER_FROG * frogs + _TIE_BREAK_PER_POINT * surplus


@compiled
def _state_after_bite(
    rules: RulesRecord,
    weights: Tables,
    state: State,
    unseen_before: int,
    move_buffer: Moves,
    activations: Activations,
) -> State:
    """Return a state that `expert`'s network can evaluate, which has at most one tile face up.

    A tile that was unseen before the turn goes face down again. If both tiles were known, as they are after a
    rule's question, `expert`'s next move is made.
    """
    left, right = state.face_up
    under_left, under_right = state.face_down
    if unseen_before >> left & 1:
        return State(state.pads, state.frogs, (NOWHERE, right), (under_left + 1, under_right), state.resting)
    if unseen_before >> right & 1:
        return State(state.pads, state.frogs, (left, NOWHERE), (under_left, under_right + 1), state.resting)
    if NOWHERE in state.face_up:
        return state
    moves = move_buffer[: engine.legal_moves(rules, state, move_buffer)]
    rate_moves(rules, weights, state, moves, int64(PERFECT), activations)
    return engine.play(rules, state, moves[top_move(moves)])


@compiled
def _describe_standing(
    state: State, to_win: int, all_live_log_odds: float, lasting_share: float, inputs: Floats
) -> None:
    """Write the inputs that say how the game stands. The divisors bring each to a size of about 1."""
    surplus = engine.score(state) - to_win
    inputs[_ALL_LIVE_LOG_ODDS] = all_live_log_odds / 3
    inputs[_ALL_LIVE] = 1 / (1 + exp(-all_live_log_odds))
    inputs[_EXPECTED_CHANGE] = (lasting_share - 1) * engine.score(state) / 2
    inputs[_TURNS_LEFT] = engine.turns_left(state) / 9 - 1
    inputs[_TILES_TO_COME] = engine.face_down_to_come(state) / 9
    inputs[_SURPLUS] = min(max(surplus / 3, -_MAX_SURPLUS), _MAX_SURPLUS)
    inputs[_BIAS] = 1
    inputs[_SURPLUS_ONE_HOT + _MAX_SURPLUS + min(max(surplus, -_MAX_SURPLUS), _MAX_SURPLUS)] = 1


@compiled
def _describe_pond(rules: RulesRecord, state: State, inputs: Floats) -> None:
    """Write the inputs that say where the pads and the frogs are, and which cells the frogs can reach."""
    in_reach = 0
    for frog in range(4):
        cell = engine.cell_of(state, frog)
        if cell != NOWHERE:
            inputs[_IS_ALIVE + frog] = 1
            inputs[_HAS_FROG + cell] = 0.5
        if frog != state.resting:
            in_reach |= engine.landings(rules, state, frog, min(state.face_up))
            _add_next_reach(rules, state, frog, inputs)
    for cell in range(CELLS):
        inputs[_HAS_PAD + cell] = 0.5 * (state.pads >> cell & 1)
        inputs[_IN_REACH_NOW + cell] = 0.5 * (in_reach >> cell & 1)


@compiled
def _add_next_reach(rules: RulesRecord, state: State, frog: int, inputs: Floats) -> None:
    """Add, for each cell, the chance that the next tile would let this frog land there."""
    unseen = engine.unseen_tile_mask(state)
    if not unseen:
        return
    for rank in range(ROWS):
        first_of_rank = 4 * rank
        chance_of_rank = bit_count(unseen >> first_of_rank & 15) / bit_count(unseen)
        cells = engine.landings(rules, state, frog, first_of_rank)
        while cells:
            inputs[_IN_REACH_NEXT + trailing_zeros(cells)] += chance_of_rank
            cells &= cells - 1
