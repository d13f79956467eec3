"""What the study measures in a table of Crocodile Hop's games."""

from dataclasses import replace

import pandas as pd

from simlib.core.measures.measure import Column, Measure
from simlib.crocodile_hop.records import SUIT_NAMES
from simlib.crocodile_hop.rules import PERFECT, POINTS, WIN


def frogs_points(games: pd.DataFrame) -> pd.Series:
    """Return each game's score without any bonus."""
    may_have_bonus = "house" in games.attrs["rules"] or "start" in games.attrs
    if not may_have_bonus:
        return games.score
    return sum(games[f"{suit}_lived"] * points for suit, points in zip(SUIT_NAMES, POINTS, strict=True))


def _frogs_lost_by(cause: str) -> Column:
    """Return a function that counts the frogs that each game lost by this cause."""
    return lambda games: sum((games[f"{suit}_cause"] == cause).to_numpy("i1") for suit in SUIT_NAMES)


MEASURES = {
    "score": Measure(
        "Mean score",
        lambda games: games.score,
        span=(0, PERFECT),
        definition="Points of the frogs left at the end, out of 10, and any bonus from a house rule.",
    ),
    "win": Measure(
        "Wins",
        lambda games: games.score >= games.attrs["rules"].get("points_to_win", WIN),
        percent=True,
        definition="Games that reach the points to win, which are 9 in the standard game.",
    ),
    "perfect": Measure(
        "Perfect games",
        lambda games: frogs_points(games) == PERFECT,
        percent=True,
        definition="Games that end with all four frogs, whatever the score.",
    ),
    "eaten": Measure(
        "Frogs eaten a game",
        _frogs_lost_by("eaten"),
        span=(0, len(SUIT_NAMES)),
        definition="Frogs on a pad that the crocodile ate.",
    ),
    "water": Measure(
        "Frogs in the water a game",
        _frogs_lost_by("water"),
        span=(0, len(SUIT_NAMES)),
        definition="Frogs that had to hop into the water.",
    ),
}


def measures_in(games: pd.DataFrame) -> dict[str, Measure]:
    """Return the measures for this table. If any game has a bonus, the score has no known span."""
    measures = dict(MEASURES)
    has_bonus = (games.score != frogs_points(games)).any()
    if has_bonus:
        measures["score"] = replace(MEASURES["score"], span=None)
    return measures
