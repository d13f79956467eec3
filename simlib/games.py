"""The study's own two games, for the command line, the charts and the widgets."""

from simlib.core.game.game import AnyGame
from simlib.crocodile_hop.game import GAME as CROCODILE_HOP
from simlib.summ_herum.game import GAME as SUMM_HERUM

GAMES: dict[str, AnyGame] = {game.name: game for game in (CROCODILE_HOP, SUMM_HERUM)}

# The measures of both games by name, for any number of players.
MEASURES = {name: measure for game in GAMES.values() for name, measure in game.measures().items()}
