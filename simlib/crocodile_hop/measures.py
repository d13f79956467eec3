"""What the study measures in a table of Crocodile Hop's games."""

from simlib.core.measures.measure import Column, Measure
from simlib.crocodile_hop.rules import PERFECT, WIN
from simlib.crocodile_hop.tables import SUITS


def _lost(cause: str) -> Column:
    return lambda games: sum((games[f"{suit}_cause"] == cause).to_numpy("i1") for suit in SUITS)


MEASURES = {
    "score": Measure(
        "Mean score",
        lambda g: g.score,
        span=(0, PERFECT),
        definition="Points of the frogs left at the end, out of 10.",
    ),
    "win": Measure("Wins", lambda g: g.score >= WIN, percent=True, definition="Games that score 9 or 10."),
    "perfect": Measure(
        "Perfect games", lambda g: g.score == PERFECT, percent=True, definition="Games that score 10."
    ),
    "eaten": Measure(
        "Frogs eaten a game",
        _lost("eaten"),
        span=(0, len(SUITS)),
        definition="Frogs on a pad that the crocodile ate.",
    ),
    "water": Measure(
        "Frogs in the water a game",
        _lost("water"),
        span=(0, len(SUITS)),
        definition="Frogs that had to hop into the water.",
    ),
}
