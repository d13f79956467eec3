"""The pace of real games, in seconds a turn.

It is a ratio estimate: all the seconds over all the turns. Its interval is the jackknife's, which leaves out
one game at a time. That is applied to the pace's logarithm, so that the interval stays above 0.
"""

import numpy as np
import pandas as pd
import scipy

from simlib.core.measures.intervals import UNKNOWN, Estimate
from simlib.playtests.measures import Floats

_ROUNDING_STEPS = (300, 60, 30, 6, 1)  # People round a game's length to so many seconds.


def pace_of_games(timed: pd.DataFrame) -> Estimate:
    """Return the pace of games whose minutes and turns are both known."""
    if timed.empty:
        return UNKNOWN
    return estimate_pace(60 * timed.minutes.to_numpy(), timed.turns.to_numpy())


def estimate_pace(seconds: Floats, turns: Floats) -> Estimate:
    """Return the pace with its 95% interval, which allows for the rounding of the lengths."""
    pace = seconds.sum() / turns.sum()
    games = len(turns)
    if games < 2:
        return UNKNOWN._replace(value=pace)

    step = _rounding_step(seconds)
    relative_step = step / seconds.mean()
    jackknife_variance = (games - 1) * _log_paces_without_each(seconds, turns).var()
    rounding_variance = relative_step**2 / 12 / games  # Each game's error is uniform over one step.
    t_quantile = scipy.special.stdtrit(games - 1, 0.975)
    factor = np.exp(t_quantile * (jackknife_variance + rounding_variance) ** 0.5)

    # Games of much the same length may all have been rounded the same way, and that does not average out.
    are_alike = seconds.std() < step / 2 + 1e-9
    bias = relative_step / 2 if are_alike else 0
    return Estimate(pace, pace * max(1 - bias, 0) / factor, pace * (1 + bias) * factor)


def game_that_moves_pace(timed: pd.DataFrame) -> int | None:
    """Return the game that moves the pace the most, if it takes it outside the interval of the others."""
    if len(timed) < 3:
        return None
    pace = pace_of_games(timed).value
    log_paces = _log_paces_without_each(60 * timed.minutes.to_numpy(), timed.turns.to_numpy())
    game = int(timed.index[np.abs(log_paces - np.log(pace)).argmax()])
    without = pace_of_games(timed.drop(index=game))
    return None if without.low <= pace <= without.high else game


def _log_paces_without_each(seconds: Floats, turns: Floats) -> Floats:
    return np.log((seconds.sum() - seconds) / (turns.sum() - turns))


def _rounding_step(seconds: Floats) -> int:
    """Return the coarsest step of which every length is a multiple."""
    for step in _ROUNDING_STEPS:
        if not (seconds.round() % step).any():
            return step
    return 1
