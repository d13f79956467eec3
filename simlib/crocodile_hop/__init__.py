"""Crocodile Hop, a piecepack solitaire by Tim Schutz."""

from simlib.crocodile_hop import game  # noqa: F401  It registers the game.
from simlib.crocodile_hop.building import position
from simlib.crocodile_hop.moves import Move
from simlib.crocodile_hop.players.strategies import STRATEGIES
from simlib.crocodile_hop.positions import Position, Turn
from simlib.crocodile_hop.rules import PRESETS, Rules, Suit
from simlib.crocodile_hop.solvers.chances import exact_chance

__all__ = ["PRESETS", "STRATEGIES", "Move", "Position", "Rules", "Suit", "Turn", "exact_chance", "position"]
