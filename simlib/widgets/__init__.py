"""Widgets for notebooks."""

from simlib.widgets.editor import BoardEditor
from simlib.widgets.explorer import Explorer
from simlib.widgets.game_board import GameBoard

__all__ = ["BoardEditor", "Explorer", "GameBoard"]
