"""What the study measures in a table of Crocodile Hop's games."""

from simlib.core.measure import Column, Measure
from simlib.crocodile_hop.rules import PERFECT, WIN
from simlib.crocodile_hop.tables import SUITS


def _lost(cause: str) -> Column:
    return lambda games: sum((games[f"{suit}_cause"] == cause).to_numpy("i1") for suit in SUITS)


MEASURES = {
    "score": Measure("Mean score", "Points of the frogs left at the end, out of 10.", lambda g: g.score),
    "win": Measure("Wins", "Games that score 9 or 10.", lambda g: g.score >= WIN, percent=True),
    "perfect": Measure("Perfect games", "Games that score 10.", lambda g: g.score == PERFECT, percent=True),
    "eaten": Measure("Frogs eaten a game", "Frogs on a pad that the crocodile ate.", _lost("eaten")),
    "water": Measure("Frogs in the water a game", "Frogs that had to hop into the water.", _lost("water")),
}
