"""Tallies of Summ herum's games."""

import numpy as np
import pandas as pd

from simlib.core.intervals import wilson
from simlib.core.measure import take
from simlib.study.checks import reading
from simlib.study.summary import row
from simlib.study.tallies import Batches, Rows, check_labelled, tally
from simlib.summ_herum.game import GAME
from simlib.summ_herum.measures import MEASURES, unfinished


def capture_counts(batches: Batches) -> pd.DataFrame:
    """Summ herum: the share of games in each band of captures, and the rate for each waking roll."""
    width, bands = _bands(batches, "captures", 24)

    def rows(games: pd.DataFrame) -> Rows:
        counts = np.bincount(np.minimum(games.captures // width, bands), minlength=bands + 1)
        for band, count in enumerate(counts):
            most = (band + 1) * width - 1 if band < bands else np.inf
            yield row(wilson(count, len(games)), measure="band", fewest=band * width, most=most)
        for name in ("captures", "capture_rate", "unfinished"):
            yield row(take(MEASURES[name], games).estimate(), measure=name)

    return tally(batches, rows, GAME)


def lengths(batches: Batches) -> pd.DataFrame:
    """Summ herum: the share of games still going after each number of turns."""
    width, bands = _bands(batches, "turns", 80)

    def rows(games: pd.DataFrame) -> Rows:
        ends = np.sort(games.turns[~unfinished(games)])
        for turns in range(0, min(width * bands, games.attrs["rules"]["turn_limit"]) + 1, width):
            yield row(wilson(len(games) - int(ends.searchsorted(turns, "right")), len(games)), turns=turns)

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
