"""Summ herum's named sets of rules, on the board `reference`."""

from dataclasses import replace
from types import MappingProxyType

from simlib.summ_herum.boards.layouts import rebuilt
from simlib.summ_herum.rules import Rules

ORDINARY_DIE = (1, 2, 3, 4, 5, 6)
# A preset leaves these as they are: who plays, and where.
KEPT = ("players", "colours", "board", "tongue_start")

_STANDARD = Rules()

PRESETS = MappingProxyType(
    {
        "standard": _STANDARD,
        # What the report recommends.
        "children": replace(
            _STANDARD, board=rebuilt(_STANDARD.board, {"pips": ORDINARY_DIE}), captured_to="hideout"
        ),
    }
)
