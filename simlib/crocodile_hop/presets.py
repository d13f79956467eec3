"""Crocodile Hop's levels. Each is the one before with one rule changed, and harder."""

from types import MappingProxyType

from simlib.crocodile_hop.rules import Rules

PRESETS = MappingProxyType(
    {
        "very easy": Rules(pile_size=7),
        "easy": Rules(pile_size=8),
        "normal": Rules(),
        "hard": Rules(thrill_seeker=True),
        "very hard": Rules(thrill_seeker=True, diagonals=False),
    }
)
