"""Compiling what the first page of `simlib lab` or `simlib play` needs, while the browser opens.

Each game has a process of its own, which runs this module and leaves the compiled code in the cache.
"""

import subprocess
import sys
from contextlib import suppress
from typing import Literal

import numpy as np
import psutil

from simlib.batch.simulate import simulate
from simlib.core.game.game import AnyGame, game_named, known_games
from simlib.play.match import AnyMatch, Match
from simlib.summ_herum import previews

Page = Literal["notebook", "boards"]

_BOARD_OPPONENT = "careful"
_NOTEBOOK_PLAYERS = {"crocodile_hop": ("careful", "greedy"), "summ_herum": ("child", "careful")}
_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)  # Only Windows has that name.


def start(page: Page) -> None:
    """Start the processes. They give way to the server and the browser, and nothing waits for them."""
    for game in known_games():
        command = [sys.executable, "-P", "-m", __name__, game.name, page]
        nowhere = subprocess.DEVNULL
        with suppress(OSError, psutil.Error):  # The page then compiles for itself.
            psutil.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere).nice(_LOW_PRIORITY)


def compile_for(game: AnyGame, page: Page) -> None:
    """Play a little of a game in each of the ways that the page does, in the page's order."""
    rules = game.rules_type()
    match: AnyMatch = Match(rules, _BOARD_OPPONENT)
    position = match.position
    if page == "boards" or game.name == "crocodile_hop":  # The notebook steps through only that game.
        position.step(match.choice(), np.random.default_rng(0))
    if page == "boards" and game.name == "summ_herum":
        previews.route(position, position.moves[0])
    if page == "notebook":
        for strategy in _NOTEBOOK_PLAYERS[game.name]:
            simulate(rules, strategy, games=1)


if __name__ == "__main__":
    game_name, page_name = sys.argv[1:]
    compile_for(game_named(game_name), "boards" if page_name == "boards" else "notebook")
