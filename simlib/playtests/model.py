"""The model: simulated games in the form of real ones, and what they say of games that were given up.

A game that was given up is *right-censored*: it would have lasted longer than the notes say. Leaving such
games out would make real games look short, since it is the long ones that get given up. There are two cases.

- If the notes say how far it got, it is imputed by `mean_of_longer_games`.
- If they do not, it may have been any game at all. The other games are then a sample that may be biased, and
  `selection_bias_bounds` gives the worst case in each direction.
"""

import numpy as np
import pandas as pd

from simlib.batch.batch import Strategies
from simlib.batch.simulate import simulate
from simlib.core.game.game import game_of
from simlib.core.measures.measure import ENDED
from simlib.core.rules.rules import BaseRules
from simlib.playtests.measures import Floats, with_won_columns
from simlib.study.batches import stopped_games

MAX_SIMULATED_GAMES = 10**7


def default_player(rules: BaseRules) -> str:
    """Return the name of the strategy that stands for real people in this game."""
    return "child" if "child" in game_of(rules).strategies else "careful"


def simulate_model(
    rules: BaseRules, strategy: Strategies, games: int, seed: int, seconds_a_turn: float = 1
) -> pd.DataFrame:
    """Return simulated games, with the columns that real games are measured by."""
    batch = simulate(rules, strategy, games=games, seed=seed)
    most_turns = game_of(rules).most_turns(rules)
    defaults = {"winner": np.nan, "captures": np.nan, "score": np.nan, ENDED: 0, "turns": most_turns}
    columns = {}
    for column, default in defaults.items():
        if column in batch:
            columns[column] = batch[column].to_numpy(float, na_value=np.nan)
        else:
            columns[column] = np.full(games, default, float)

    is_stopped = stopped_games(batch)
    further_columns = {
        "players": rules.seats,
        "minutes": columns["turns"] * seconds_a_turn / 60,
        "stopped": False if is_stopped is None else is_stopped,
    }
    model = with_won_columns(pd.DataFrame(columns | further_columns), batch)
    model.attrs = batch.attrs
    return model


def mean_of_longer_games(turns_reached: Floats, model_turns: Floats, model_values: Floats) -> Floats:
    """Return, for each censored game, the mean values of the simulated games that went on longer.

    This is conditional mean imputation. If no simulated game went on longer, the longest ones are used.
    `model_values` has a row for each simulated game, and the result has one for each of `turns_reached`.
    """
    if not len(turns_reached):
        return model_values[:0]
    fewest_turns = np.minimum(np.floor(turns_reached) + 1, model_turns.max())
    longest_first = np.argsort(-model_turns, kind="stable")
    longer_counts = np.searchsorted(-model_turns[longest_first], -fewest_turns, side="right")
    running_sums = np.cumsum(model_values[longest_first], axis=0)
    return running_sums[longer_counts - 1] / longer_counts[:, None]


def selection_bias_bounds(numerators: Floats, denominators: Floats, share_seen: float) -> Floats:
    """Return how far down and up a measure can move if only this share of the games is seen.

    The worst cases are that the games which are seen are the lowest ones, or the highest ones.
    """
    lowest_first = np.argsort(numerators / denominators)
    count = max(round(share_seen * len(numerators)), 1)
    extremes = [
        numerators[seen].sum() / denominators[seen].sum()
        for seen in (lowest_first[:count], lowest_first[-count:])
    ]
    return np.array(extremes) - numerators.sum() / denominators.sum()
