"""Widgets for notebooks."""

from simlib.widgets.editing.editor import BoardEditor
from simlib.widgets.exploring.explorer import Explorer
from simlib.widgets.playing.game_board import GameBoard

__all__ = ["BoardEditor", "Explorer", "GameBoard"]
