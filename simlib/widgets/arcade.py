"""The page that `simlib play` serves."""

import ipywidgets as w

from simlib.games import GAMES
from simlib.widgets.game_board import GameBoard


def arcade() -> w.Tab:
    boards = {game.TITLE: GameBoard(game.Rules()) for game in GAMES.values()}
    return w.Tab(list(boards.values()), titles=list(boards), layout={"max_width": "960px", "margin": "auto"})
