"""The measures that a verdict takes beside a game's own, and how it words them."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.core.measures.intervals import Estimate
from simlib.core.measures.measure import OFFERS, USES, Measure
from simlib.crocodile_hop.measures import frogs_points
from simlib.crocodile_hop.records import SUIT_NAMES
from simlib.report.verdict.games import DROPS_DECLINED, DROPS_OFFERED
from simlib.report.verdict.players import subject_seat
from simlib.report.words import format_number, percent
from simlib.study.measuring import apply_measure
from simlib.summ_herum.measures import MEASURES


def estimate(measure: Measure, games: pd.DataFrame) -> Estimate:
    return apply_measure(measure, games).estimate()


def in_words(value: Estimate, is_share: bool = False) -> str:
    """Return a value as in "76%" or "3.9". If stopped games leave only a bound, return that."""
    if np.isnan(value.value):
        return f"over {in_words(Estimate(value.low, value.low, value.low), is_share)}"
    return percent(float(value.value)) if is_share else format_number(float(value.value))


def _count(games: pd.DataFrame, column: str) -> pd.Series:
    return games[column] if column in games else pd.Series(0, games.index)


def _bees_of_subject(games: pd.DataFrame) -> NDArray[np.int64]:
    """Return the number of bees that the lineup's subject lost in each game."""
    seats = len(games.attrs["strategies"])
    captures = games[[f"captures_{seat}" for seat in range(seats)]].to_numpy(np.int64)
    return captures[games.game, [subject_seat(game, seats) for game in games.game]]


CAPTURES = MEASURES["captures_per_turn"]

OWN_CAPTURES = replace(CAPTURES, label="Turns in which one player loses a bee", of=_bees_of_subject)

DECLINED_DROPS = Measure(
    "Drops that are turned down",
    lambda games: games[DROPS_DECLINED],
    per=lambda games: games[DROPS_OFFERED],
    percent=True,
    if_stopped="settled",
)

FROGS_LOST = Measure(
    "Frogs lost a game",
    lambda games: sum(~games[f"{suit}_lived"].to_numpy(bool) for suit in SUIT_NAMES),
    span=(0, len(SUIT_NAMES)),
)

BONUS = Measure("Mean bonus", lambda games: games.score - frogs_points(games))

OPTION_USE = Measure(
    "Offers of the option that are taken",
    lambda games: _count(games, USES),
    per=lambda games: _count(games, OFFERS),
    percent=True,
    if_stopped="settled",
)
