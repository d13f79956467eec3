"""What the study measures in a table of Crocodile Hop's games."""

from dataclasses import replace

import pandas as pd

from simlib.core.measures.measure import Column, Measure
from simlib.crocodile_hop.records import SUIT_NAMES
from simlib.crocodile_hop.rules import PERFECT, POINTS, WIN


def frogs_points(games: pd.DataFrame) -> pd.Series:
    """The score without any bonus."""
    if "house" not in games.attrs["rules"] and "start" not in games.attrs:
        return games.score
    return sum(games[f"{suit}_lived"] * points for suit, points in zip(SUIT_NAMES, POINTS, strict=True))


def _lost(cause: str) -> Column:
    return lambda games: sum((games[f"{suit}_cause"] == cause).to_numpy("i1") for suit in SUIT_NAMES)


MEASURES = {
    "score": Measure(
        "Mean score",
        lambda g: g.score,
        span=(0, PERFECT),
        definition="Points of the frogs left at the end, out of 10, and any bonus from a house rule.",
    ),
    "win": Measure(
        "Wins",
        lambda g: g.score >= g.attrs["rules"].get("points_to_win", WIN),
        percent=True,
        definition="Games that reach the points to win, which are 9 in the standard game.",
    ),
    "perfect": Measure(
        "Perfect games",
        lambda g: frogs_points(g) == PERFECT,
        percent=True,
        definition="Games that end with all four frogs, whatever the score.",
    ),
    "eaten": Measure(
        "Frogs eaten a game",
        _lost("eaten"),
        span=(0, len(SUIT_NAMES)),
        definition="Frogs on a pad that the crocodile ate.",
    ),
    "water": Measure(
        "Frogs in the water a game",
        _lost("water"),
        span=(0, len(SUIT_NAMES)),
        definition="Frogs that had to hop into the water.",
    ),
}


def measures_in(games: pd.DataFrame) -> dict[str, Measure]:
    """With a bonus, nothing says how high or low a score can be."""
    has_bonus = (games.score != frogs_points(games)).any()
    return MEASURES | ({"score": replace(MEASURES["score"], span=None)} if has_bonus else {})
