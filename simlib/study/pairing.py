"""The change in a measure between two batches, of which some games or all may have met the same luck."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.core.measures.intervals import Estimate, Numbers, linearised, newcombe, paired, widest_difference
from simlib.study.checks import games_in
from simlib.study.taken import Taken


class Pairs(NamedTuple):
    """Where each row of two batches stands among the `games` that either holds."""

    first: NDArray[np.intp]
    second: NDArray[np.intp]
    games: int


def pairs_of(first: pd.DataFrame, second: pd.DataFrame) -> Pairs | None:
    """None if no game is in both."""
    seeds = np.union1d(first.attrs["seed"], second.attrs["seed"])
    if len(seeds) == np.size(first.attrs["seed"]) + np.size(second.attrs["seed"]):
        return None
    ours, theirs = games_in(first, seeds), games_in(second, seeds)
    if ours is None or theirs is None:
        raise ValueError("batches of one seed are paired by their column game, which one of these lacks")
    places, games = pd.factorize(np.concatenate([ours, theirs]))
    return Pairs(places[: len(ours)], places[len(ours) :], len(games)) if len(games) < len(places) else None


def change(before: Taken, after: Taken, pairs: Pairs | None) -> Estimate:
    old, new = before.estimate(), after.estimate()
    if pairs is None or not np.isfinite([*old, *new]).all():
        return newcombe(new, old)
    first, first_reach = _by_game(before, pairs.first, pairs.games)
    second, second_reach = _by_game(after, pairs.second, pairs.games)
    found = paired(second - first, max(first_reach, second_reach))
    return found._replace(value=new.value - old.value).within(widest_difference(new, old))


def _by_game(taken: Taken, places: NDArray[np.intp], games: int) -> tuple[Numbers, float]:
    """A value for each game of either batch, whose mean is the estimate, and how far one might move.

    A game that this side lacks or does not count adds nothing, and the others weigh that much more.
    """
    tops, bottoms, counted = np.zeros(games), np.zeros(games), places[taken.counted]
    tops[counted] = taken.least[taken.counted]
    bottoms[counted] = 1 if taken.per is None else taken.per[taken.counted]
    values = linearised(tops, bottoms)
    if taken.is_share or np.ptp(values) <= 1e-12 * np.abs(values).max():
        least, most = taken.span
        return values - taken.less, (most - least) * games / np.count_nonzero(bottoms)
    return values - taken.less, np.ptp(values)
