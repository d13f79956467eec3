"""Calibration, which turns `expert`'s estimate into a chance of winning that can be taken at its word.

The estimate ranks moves well, but how sure it should be depends on the board: where the frog often sends bees
home, a lead means less. So `expert`s play each other under the rules in force, and a logistic regression
learns how often each estimate came true.
"""

from functools import lru_cache

import numpy as np
import scipy
from numpy.typing import NDArray

from simlib.core.compiler.crossing import ask_strategy, entry_point_with
from simlib.core.compiler.jit import Integers, Records
from simlib.core.compiler.rng import CHOICE_STREAM, LUCK_STREAM, draw, stream_key
from simlib.core.game.choosers import Chooser
from simlib.core.game.players import Player
from simlib.core.game.strategy import Moves
from simlib.core.system.cache import CacheEntry
from simlib.core.system.progress import progress
from simlib.summ_herum import engine
from simlib.summ_herum.players.strategies import expert
from simlib.summ_herum.positions import Position
from simlib.summ_herum.rules import Rules

Floats = NDArray[np.float64]

# The seed is far from any that a user would pick, so that no hint has seen the game that it is for.
_SEED = 2**62 + 1
# Self-play stops after so many games or so many turns, whichever comes first.
_GAMES = 5_000
_MAX_TURNS = 5_000_000
_MAX_SAMPLES = 60_000  # The turns of one game say much the same, so the regression takes only so many.

_KNOTS = np.array([-12, -6, -3, -1.5, 0, 1.5, 3, 6, 12])  # The log odds at which the fitted line may bend.
_NEWTON_STEPS = 15
_PRIOR_WEIGHT = 0.1

# A forecast is a move's estimate, where the game stood before it, and whether its player went on to win.
_FORECAST = np.dtype([("worth", "f4"), ("turn", "i4"), ("drops", "i1", 4), ("seat", "i1"), ("won", "?")])


def calibrate_worths(position: Position, worths: NDArray[np.float32]) -> Floats:
    """Return the mover's chance of winning among `expert`s after each move, given the moves' estimates."""
    forecasts = np.zeros(len(worths), _FORECAST)
    forecasts["worth"] = worths
    forecasts["turn"] = position.turn
    forecasts["seat"] = position.seat
    forecasts["drops"][:, : position.rules.players] = position.drops
    chances = calibrated_chances(position.rules, forecasts)

    # The moves keep their order: none gets a higher chance than one with a better estimate.
    best_first = np.argsort(-worths, kind="stable")
    chances[best_first] = np.minimum.accumulate(chances[best_first])
    return chances


def calibrated_chances(rules: Rules, forecasts: Records) -> Floats:
    """Return the regression's chance for each forecast. A move that is sure to win stays so."""
    fitted = scipy.special.expit(_features(rules, forecasts) @ _coefficients(rules))
    return np.where(forecasts["worth"] < 1, fitted, 1.0)


def _features(rules: Rules, forecasts: Records) -> Floats:
    """Return the regression's features, with a row for each forecast.

    The model is a piecewise linear function of the estimate's log odds. The seat, the lead, the stage and the
    turn shift it, and the stage also changes its slope. The *stage* is the drops that the leader still wants.
    """
    log_odds = scipy.special.logit(forecasts["worth"].astype(float)).clip(_KNOTS[0], _KNOTS[-1])
    knot_weights = [np.interp(log_odds, _KNOTS, heights) for heights in np.eye(len(_KNOTS))]

    is_mover = forecasts["seat"][:, None] == np.arange(4)
    mover_drops = forecasts["drops"][is_mover]
    best_rival_drops = np.where(is_mover, 0, forecasts["drops"]).max(axis=1)
    lead = _one_hot(mover_drops - best_rival_drops, -2, 2)
    stage = _one_hot(rules.drops - np.maximum(mover_drops, best_rival_drops), 1, 3)
    share_of_limit = forecasts["turn"] / rules.turn_limit

    shifts = [is_mover, lead, stage, share_of_limit, share_of_limit**4]
    slope_by_stage = stage * log_odds.clip(-3, 3)[:, None]
    return np.column_stack([*knot_weights, *shifts, slope_by_stage])


def _one_hot(values: NDArray[np.integer], lowest: int, highest: int) -> NDArray[np.bool_]:
    """Return a column for each value from `lowest` to `highest`. One beyond them counts as the nearer."""
    return values.clip(lowest, highest)[:, None] == np.arange(lowest, highest + 1)


@lru_cache(maxsize=64)
def _coefficients(rules: Rules) -> Floats:
    """Return the regression's coefficients, from the cache if they are there."""
    cache_entry = CacheEntry("solved", ("core", "summ_herum"), ["calibration", rules.to_dict()])
    return cache_entry.read_or_compute(lambda: _fit(rules).view(np.uint8)).view(np.float64)


def _fit(rules: Rules) -> Floats:
    """Fit the regression by Newton's method.

    A weak prior, which is that the estimate is right as it is, settles whatever the games leave open.
    """
    forecasts = self_play(rules, _GAMES, _SEED)
    forecasts = forecasts[forecasts["worth"] < 1]
    forecasts = forecasts[np.random.default_rng(_SEED).permutation(len(forecasts))[:_MAX_SAMPLES]]
    features = _features(rules, forecasts)

    prior = np.append(_KNOTS, np.zeros(features.shape[1] - len(_KNOTS)))
    coefficients = np.zeros_like(prior)
    for _ in range(_NEWTON_STEPS):
        fitted = scipy.special.expit(features @ coefficients)
        gradient = features.T @ (forecasts["won"] - fitted) - _PRIOR_WEIGHT * (coefficients - prior)
        curvature = (features.T * fitted * (1 - fitted)) @ features + _PRIOR_WEIGHT * np.eye(len(prior))
        coefficients += np.linalg.solve(curvature, gradient)
    return coefficients


def self_play(rules: Rules, games: int, seed: int) -> Records:
    """Return the forecast of each turn of so many games among `expert`s, or of fewer if they are long."""
    chooser = Chooser(Player(expert, rules), Position.mechanics.engine)
    buffer = np.zeros(rules.turn_limit, _FORECAST)
    chunks = []
    total_turns = 0
    with progress("Calibrating hints", games, "games") as report:
        for game in range(games):
            turns = _play_game(*engine.rules_and_dice(rules), chooser.seat, chooser.moves, seed, game, buffer)
            chunks.append(buffer[:turns].tobytes())
            report(1)
            total_turns += turns
            if total_turns >= _MAX_TURNS:
                break
    return np.frombuffer(b"".join(chunks), _FORECAST)


@entry_point_with(_nrt=False)
def _play_game(
    record: Records,
    pip_die: Integers,
    frog_die: Integers,
    seats: Records,
    moves: Moves,
    seed: int,
    game: int,
    forecasts: Records,
) -> int:
    """Play a game with `seats[0]` in every seat, and write each turn's forecast. Return their number."""
    rules = record[0]
    dice = engine.Dice(pip_die, frog_die)
    luck_key = stream_key(seed, game, LUCK_STREAM)
    choices_key = stream_key(seed, game, CHOICE_STREAM)
    state = engine.set_up(rules, luck_key)
    turn = 1
    while not engine.is_over(rules, state, turn):
        pips, face = engine.roll_for(rules, state, dice, luck_key, turn)
        view = engine.View(rules, state, turn, pips, engine.face_shown(rules, face))
        move_count = engine.legal_moves(rules, state, pips, view.face, moves)
        move = moves[ask_strategy(seats[0], view, moves, move_count, draw(choices_key, turn))]

        forecast = forecasts[turn - 1]
        forecast.worth = move.worth
        forecast.turn = turn
        forecast.seat = state.seat
        for seat in range(4):
            forecast.drops[seat] = engine.drops_of(state, seat)

        state = engine.take_turn(rules, state, move, face)[0]
        turn += 1

    turns_played = turn - 1
    for forecast in forecasts[:turns_played]:
        forecast.won = forecast.seat == engine.winner(rules, state)
    return turns_played
