"""Tallies of Summ herum's games."""

import numpy as np
import pandas as pd

from simlib.core.measures.intervals import Estimate, proportion
from simlib.study.checks import reading
from simlib.study.summary import row
from simlib.study.taken import take_all
from simlib.study.tallies import Batches, Rows, check_labelled, tally
from simlib.summ_herum.game import GAME
from simlib.summ_herum.measures import MEASURES, unfinished


def capture_counts(batches: Batches) -> pd.DataFrame:
    """Summ herum: the share of games in each band of captures, and the rate for each waking roll."""
    width, bands = _bands(batches, "captures", 24)

    def rows(games: pd.DataFrame) -> Rows:
        reached = np.minimum(games.captures.to_numpy() // width, bands)
        may_rise = unfinished(games).to_numpy() & (reached < bands)
        settled = np.bincount(reached[~may_rise], minlength=bands + 1)
        may_join = np.bincount(reached[may_rise], minlength=bands + 1).cumsum()
        for band, (sure, maybe) in enumerate(zip(settled, may_join, strict=True)):
            found = proportion(sure, len(games))
            if maybe:
                found = Estimate(np.nan, found.low, proportion(sure + maybe, len(games)).high)
            most = (band + 1) * width - 1 if band < bands else np.inf
            yield row(found, measure="band", fewest=band * width, most=most)
        overall = {name: MEASURES[name] for name in ("captures", "capture_rate", "unfinished")}
        for name, taken in take_all(overall, games).items():
            yield row(taken.estimate(), measure=name)

    return tally(batches, rows, GAME)


def lengths(batches: Batches) -> pd.DataFrame:
    """Summ herum: the share of games still going after each number of turns."""
    width, bands = _bands(batches, "turns", 80)

    def rows(games: pd.DataFrame) -> Rows:
        ends = np.sort(games.turns[~unfinished(games)])
        for turns in range(0, min(width * bands, games.attrs["rules"]["turn_limit"]) + 1, width):
            yield row(
                proportion(len(games) - int(ends.searchsorted(turns, "right")), len(games)), turns=turns
            )

    return tally(batches, rows, GAME)


def _bands(batches: Batches, column: str, most: int) -> tuple[int, int]:
    """A round width, and how many bands of it cover nearly every game of every batch."""
    check_labelled(batches)
    top = 0.0
    for games in batches.values():
        with reading(games, GAME):
            top = max(top, np.quantile(games[column], 0.998))
    width = next(w * 10**power for power in range(9) for w in (1, 2, 5) if w * 10**power * most > top)
    return width, int(top // width) + 1
