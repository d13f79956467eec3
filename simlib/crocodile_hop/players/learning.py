"""Training `expert`'s network by self-play, which the command `simlib learn` does.

It learns by temporal differences: a position's target is the network's own value for the best move after the
next tile. Each round plays new games, while it trains on those of the round before.
"""

import io
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from simlib.core.compiler.crossing import entry_point, entry_point_with
from simlib.core.compiler.jit import (
    Integers,
    Records,
    bit_count,
    compiled,
    trailing_zeros,
)
from simlib.core.compiler.rng import below, draw
from simlib.core.game.strategy import Moves, Tables
from simlib.core.inputs.checks import MAX_SEED, check_int
from simlib.core.inputs.files import PathLike, check_writable, write_file
from simlib.core.system.progress import progress
from simlib.crocodile_hop.engine import (
    MAX_MOVES,
    MOVE,
    RulesRecord,
    State,
    compiled_rules,
    deal,
    legal_moves,
    of_pile,
    pads_under_frogs,
    play,
    score,
    turn_up,
    turns_left,
    unseen_tile_mask,
)
from simlib.crocodile_hop.players.network import (
    MAX_ACTIVE,
    NARROW,
    NARROW_BIASES,
    NARROW_WEIGHTS,
    OUTPUT_BIASES,
    OUTPUT_WEIGHTS,
    RULES_IN_TRAINING,
    WEIGHT_COUNT,
    WIDE,
    WORTH_OF_A_POINT,
    Activations,
    evaluate_state,
    forward,
    list_active_inputs,
    new_activations,
)
from simlib.crocodile_hop.rules import PERFECT, Rules

ROUNDS = 1_500
SEED = 2003

_RULE_SETS_PER_ROUND = 16
_SAMPLES_PER_RULE_SET = 4_096
_BATCH_SIZE = 1_024
# One move in so many is random, since the network must also know the moves that it would not make.
_EXPLORE_ONE_IN = 8

# Games are decided late, so each opening is played on to several endings.
_ENDINGS_PER_OPENING = 5
_ENDING_TURNS = 10

# A training sample has a position's active inputs, and the targets for the network's two outputs.
_SAMPLE = np.dtype(
    [("active_count", "i4"), ("active", "i4", MAX_ACTIVE), ("all_live", "f4"), ("lasting_share", "f4")]
)


def learn(path: PathLike, rounds: int = ROUNDS, seed: int = SEED) -> None:
    """Train a network from nothing, and write its weights to a .npy file."""
    rng = np.random.default_rng(check_int("seed", seed, 0, MAX_SEED))
    weights = _random_weights(rng)
    moments = np.zeros((2, WEIGHT_COUNT), np.float32)
    samples = np.zeros(0, _SAMPLE)
    check_writable(path)
    with (
        progress("Learning", check_int("rounds", rounds, 1, 10**6), "rounds") as report,
        ThreadPoolExecutor(2) as pool,
    ):
        for rounds_done in range(rounds):
            playing_weights = weights.copy()  # Training changes `weights` while the games are played.
            learning_rate = 2e-3 * (1 - rounds_done / rounds) ** 2 + 1e-5
            order = rng.permutation(len(samples))
            tasks = [pool.submit(_train, weights, moments, samples, order, learning_rate)]

            samples = np.zeros(_RULE_SETS_PER_ROUND * _SAMPLES_PER_RULE_SET, _SAMPLE)
            for part in np.split(samples, _RULE_SETS_PER_ROUND):
                record = compiled_rules(_random_rules(rng))
                key = int(rng.integers(2**63))
                tasks.append(pool.submit(_self_play, record, playing_weights, key, part))
            for task in tasks:
                task.result()
            report(1)

    content = io.BytesIO()
    np.save(content, weights.astype(np.float16))
    write_file(path, content.getvalue())


def _random_weights(rng: np.random.Generator) -> Tables:
    layer_sizes = [NARROW_WEIGHTS, OUTPUT_WEIGHTS - NARROW_WEIGHTS, WEIGHT_COUNT - OUTPUT_WEIGHTS]
    spreads = np.repeat([0.05, WIDE**-0.5, NARROW**-0.5], layer_sizes)
    return (rng.normal(size=WEIGHT_COUNT) * spreads).astype(np.float32)


def _random_rules(rng: np.random.Generator) -> Rules:
    """Return one of the published games, more often than not, and otherwise one with up to three changes."""
    rules = Rules(thrill_seeker=bool(rng.random() < 0.15))
    change_count = rng.choice(4, p=[0.62, 0.24, 0.1, 0.04])
    for name in rng.choice(RULES_IN_TRAINING, change_count, replace=False):
        value: Any = int(rng.integers(4, 9)) if name == "pile_size" else not getattr(rules, name)
        rules = replace(rules, **{name: value})
    return rules


class _BestMove(NamedTuple):
    move_index: int
    all_live: float  # The chance of losing no frog, with this move or later.
    points: float  # The expected final score.


@compiled
def _best_move(
    rules: RulesRecord, weights: Tables, state: State, moves: Moves, activations: Activations
) -> _BestMove:
    """Return the move that the network likes best for a perfect game, and then for points."""
    best = _BestMove(0, 0.0, 0.0)
    best_worth = -1.0
    for i in range(len(moves)):
        after = play(rules, state, moves[i])
        all_live, points = evaluate_state(rules, weights, after, activations)
        perfect_chance = all_live if score(after) == PERFECT else 0.0
        worth = perfect_chance + WORTH_OF_A_POINT * points
        if worth > best_worth:
            best_worth = worth
            best = _BestMove(i, all_live if score(after) == score(state) else 0.0, points)
    return best


@compiled
def _turn_up_random_tile(state: State, pile: int, random_bits: int) -> State:
    tiles = unseen_tile_mask(state)
    for _ in range(below(random_bits, bit_count(tiles))):
        tiles &= tiles - 1
    return turn_up(state, pile, trailing_zeros(tiles))


@entry_point
def _self_play(record: Records, weights: Tables, key: int, samples: Records) -> None:
    """Play games under one set of rules until `samples` is full."""
    rules = record[0]
    move_buffer = np.zeros(MAX_MOVES, MOVE)
    activations = new_activations()

    state = deal(rules, key)[0]
    after_bite = state  # The position before the latest tile was turned up, which the next sample is about.
    is_restart = True  # Whether `state` starts a game or an ending, and so does not follow from `after_bite`.
    opening = state  # The position from which the endings are played.
    endings_left = 0
    sample_count = 0
    while sample_count < _SAMPLES_PER_RULE_SET:
        key = draw(key, 0)
        if turns_left(state) >= _ENDING_TURNS and not is_restart:
            opening = state
            endings_left = _ENDINGS_PER_OPENING - 1

        moves = move_buffer[: legal_moves(rules, state, move_buffer)]
        best = _best_move(rules, weights, state, moves, activations)
        if not is_restart:
            sample = samples[sample_count]
            sample.active_count = list_active_inputs(rules, after_bite, sample.active)
            sample.all_live = best.all_live
            sample.lasting_share = best.points / score(state)
            sample_count += 1

        is_exploring = below(draw(key, 1), _EXPLORE_ONE_IN) == 0
        move = moves[below(draw(key, 2), len(moves)) if is_exploring else best.move_index]
        after_bite = play(rules, state, move)

        is_restart = turns_left(after_bite) == 0 or pads_under_frogs(after_bite) == 0
        if is_restart and endings_left:
            state = opening
            endings_left -= 1
        elif is_restart:
            state = deal(rules, draw(key, 3))[0]
        elif of_pile(after_bite.face_down, move.pile):
            state = _turn_up_random_tile(after_bite, move.pile, draw(key, 3))
        else:
            state = after_bite


@entry_point_with(fastmath=True)
def _train(weights: Tables, moments: Tables, samples: Records, order: Integers, learning_rate: float) -> None:
    """Make one pass over the samples, in batches. The loss is the cross-entropy of both outputs.

    This is one function because fastmath rounds differently if it is split, and a seed would then give
    another network.
    """
    _, wide, narrow = new_activations()
    gradient = np.zeros(WEIGHT_COUNT, np.float32)
    # These hold the derivative of one sample's loss by each hidden unit.
    by_wide = np.zeros_like(wide)
    by_narrow = np.zeros_like(narrow)
    for done, index in enumerate(order):
        sample = samples[index]
        all_live, lasting_share = forward(weights, sample.active, sample.active_count, wide, narrow)

        # Back through the outputs.
        all_live_error = np.float32(all_live - sample.all_live)
        share_error = np.float32(lasting_share - sample.lasting_share)
        gradient[OUTPUT_BIASES] += all_live_error
        gradient[OUTPUT_BIASES + 1] += share_error
        for k in range(NARROW):
            to_all_live = OUTPUT_WEIGHTS + k
            to_share = OUTPUT_WEIGHTS + NARROW + k
            gradient[to_all_live] += all_live_error * narrow[k]
            gradient[to_share] += share_error * narrow[k]
            is_on = np.float32(narrow[k] > 0)  # With no branch, the loop is vectorised.
            by_narrow[k] = (all_live_error * weights[to_all_live] + share_error * weights[to_share]) * is_on
            gradient[NARROW_BIASES + k] += by_narrow[k]

        # Back through the narrow layer. A wide unit that is off has no part in the loss.
        for j in range(WIDE):
            weight_row = weights[NARROW_WEIGHTS + j * NARROW :]
            gradient_row = gradient[NARROW_WEIGHTS + j * NARROW :]
            derivative = np.float32(0)
            if wide[j] > 0:
                for k in range(len(by_narrow)):
                    gradient_row[k] += by_narrow[k] * wide[j]
                    derivative += by_narrow[k] * weight_row[k]
            by_wide[j] = derivative

        # Back through the wide layer.
        for i in range(sample.active_count):
            gradient_row = gradient[sample.active[i] * WIDE :]
            for j in range(WIDE):
                gradient_row[j] += by_wide[j]

        # After each batch comes a step of Adam. `moments` holds the gradient's mean and its mean square.
        if done % _BATCH_SIZE == _BATCH_SIZE - 1:
            f32 = np.float32
            tiny = f32(1e-20)  # It keeps unused weights' moments out of the slow subnormal numbers.
            for i in range(WEIGHT_COUNT):
                moments[0, i] = f32(0.9) * moments[0, i] + f32(0.1) * gradient[i] + tiny
                moments[1, i] = f32(0.998) * moments[1, i] + f32(0.002) * gradient[i] * gradient[i] + tiny
                weights[i] -= f32(learning_rate) * moments[0, i] / (np.sqrt(moments[1, i]) + f32(1e-3))
                gradient[i] = 0
