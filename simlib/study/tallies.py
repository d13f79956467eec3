"""From batches, by their labels, to the tidy tables that charts draw. `series` holds the label."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from typing import Any

import numpy as np
import pandas as pd

from simlib.crocodile_hop.loop import CAUSES, SUITS
from simlib.crocodile_hop.rules import PERFECT, VERDICTS, verdict
from simlib.study.intervals import mean, wilson
from simlib.study.measures import MEASURES, measures_of
from simlib.study.summary import compare, row, tidy

Batches = Mapping[str, pd.DataFrame]
Rows = Iterator[dict[str, Any]]


def each(batches: Batches, rows_of: Callable[[pd.DataFrame], Iterable[dict[str, Any]]]) -> pd.DataFrame:
    tables = [
        tidy(({"series": label} | found for found in rows_of(games)), games.attrs | _size(games))
        for label, games in batches.items()
    ]
    return pd.concat(tables, ignore_index=True)


def _size(table: pd.DataFrame) -> dict[str, int]:
    return {} if "turn" in table else {"games": len(table)}  # A trace has more rows than games.


def tally(rows_of: Callable[[pd.DataFrame], Rows]) -> Callable[[Batches], pd.DataFrame]:
    return wraps(rows_of, ("__name__", "__doc__"))(lambda batches: each(batches, rows_of))


@tally
def measured(games: pd.DataFrame) -> Rows:
    """Every measure of each batch."""
    for name, measure in measures_of(games).items():
        yield row(measure.estimate(games), measure=name)


def effects(batches: Batches) -> pd.DataFrame:
    """Each later batch minus the first, in every measure that has a difference."""
    (_, first), *others = batches.items()
    if not others:
        raise ValueError("an effect needs two set-ups to compare")
    columns = ["measure", "first", "second", "value", "low", "high", "paired"]
    return each(dict(others), lambda games: compare(first, games).reset_index()[columns].to_dict("records"))


@tally
def score_shares(games: pd.DataFrame) -> Rows:
    """Crocodile Hop: the share of games that end on each score."""
    for score, count in enumerate(np.bincount(games.score, minlength=PERFECT + 1)):
        yield row(wilson(count, len(games)), score=score)


@tally
def verdict_shares(games: pd.DataFrame) -> Rows:
    """Crocodile Hop: the share of games that earn each of the rulebook's verdicts."""
    counts = games.score.value_counts().groupby(verdict).sum()
    for name in VERDICTS:
        yield row(wilson(counts.get(name, 0), len(games)), verdict=name)


@tally
def frog_fates(games: pd.DataFrame) -> Rows:
    """Crocodile Hop: the share of games in which each frog is lost, by cause."""
    for suit in SUITS:
        for cause in CAUSES:
            yield row(wilson((games[f"{suit}_cause"] == cause).sum(), len(games)), frog=suit, cause=cause)


@tally
def losses_by_turn(games: pd.DataFrame) -> Rows:
    """Crocodile Hop: frogs lost a game in each turn."""
    lost = np.array([games[f"{suit}_lost_turn"].to_numpy("i1", na_value=0) for suit in SUITS])
    for turn in range(1, 2 * games.attrs["rules"]["pile_size"] + 1):
        estimate = mean((lost == turn).sum(axis=0))
        yield row(estimate._replace(low=max(estimate.low, 0)), turn=turn)


def capture_counts(batches: Batches) -> pd.DataFrame:
    """Summ herum: the share of games in each band of captures, and the rate for each waking roll."""
    width, bands = _bands(batches, "captures", 24)

    def rows(games: pd.DataFrame) -> Rows:
        counts = np.bincount(np.minimum(games.captures // width, bands), minlength=bands + 1)
        for band, count in enumerate(counts):
            most = (band + 1) * width - 1 if band < bands else np.inf
            yield row(wilson(count, len(games)), measure="band", fewest=band * width, most=most)
        for name in ("captures", "capture_rate", "unfinished"):
            yield row(MEASURES[name].estimate(games), measure=name)

    return each(batches, rows)


def lengths(batches: Batches) -> pd.DataFrame:
    """Summ herum: the share of games still going after each number of turns."""
    width, bands = _bands(batches, "turns", 80)

    def rows(games: pd.DataFrame) -> Rows:
        ends = np.sort(games.turns[games.winner.notna()])
        for turns in range(0, min(width * bands, games.attrs["rules"]["turn_limit"]) + 1, width):
            yield row(wilson(len(games) - int(ends.searchsorted(turns, "right")), len(games)), turns=turns)

    return each(batches, rows)


def _bands(batches: Batches, column: str, most: int) -> tuple[int, int]:
    """A round width, and how many bands of it cover nearly every game of every batch."""
    top = max(np.quantile(games[column], 0.998) for games in batches.values())
    width = next(w * 10**power for power in range(9) for w in (1, 2, 5) if w * 10**power * most > top)
    return width, int(top // width) + 1
