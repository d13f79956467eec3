"""Summ herum, a children's dice race published by HABA. Its board here is a reconstruction."""

from simlib.summ_herum import game  # noqa: F401  It registers the game.
from simlib.summ_herum.boards.board import Board, BoardWarning
from simlib.summ_herum.boards.board_file import load_board, save_board
from simlib.summ_herum.boards.layouts import plausible_boards
from simlib.summ_herum.building import position
from simlib.summ_herum.measures import colour_edge, minutes, over_within, seat_edge
from simlib.summ_herum.moves import Move
from simlib.summ_herum.players.best_play import solve
from simlib.summ_herum.players.slips import child
from simlib.summ_herum.players.strategies import STRATEGIES
from simlib.summ_herum.positions import Position, Turn
from simlib.summ_herum.rules import PRESETS, Rules
from simlib.summ_herum.solvers.two_players import Solution

__all__ = [
    "PRESETS",
    "STRATEGIES",
    "Board",
    "BoardWarning",
    "Move",
    "Position",
    "Rules",
    "Solution",
    "Turn",
    "child",
    "colour_edge",
    "load_board",
    "minutes",
    "over_within",
    "plausible_boards",
    "position",
    "save_board",
    "seat_edge",
    "solve",
]
