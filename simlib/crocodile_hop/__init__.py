"""Crocodile Hop, a piecepack solitaire by Tim Schutz."""

from simlib.crocodile_hop.exact import exact_chance
from simlib.crocodile_hop.positions import Move, Position, position
from simlib.crocodile_hop.rules import Rules, Suit
from simlib.crocodile_hop.strategies import STRATEGIES

__all__ = ["STRATEGIES", "Move", "Position", "Rules", "Suit", "exact_chance", "position"]
