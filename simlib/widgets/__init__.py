"""Widgets for notebooks."""

from simlib.widgets.explorer import Explorer
from simlib.widgets.game_board import GameBoard

__all__ = ["Explorer", "GameBoard"]
