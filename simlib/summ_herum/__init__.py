"""Summ herum, a children's dice race published by HABA. Its board here is a reconstruction."""

from simlib.summ_herum.board import Board, BoardWarning
from simlib.summ_herum.board_file import load_board, save_board
from simlib.summ_herum.positions import Move, Position
from simlib.summ_herum.rules import Rules
from simlib.summ_herum.solver import Solution, solve
from simlib.summ_herum.strategies import STRATEGIES

__all__ = [
    "STRATEGIES",
    "Board",
    "BoardWarning",
    "Move",
    "Position",
    "Rules",
    "Solution",
    "load_board",
    "save_board",
    "solve",
]
