"""The boards that are as plausible as the two reconstructions."""

from dataclasses import replace
from functools import cache
from itertools import product

from simlib.summ_herum.boards.board import Board
from simlib.summ_herum.boards.board_file import load_board
from simlib.summ_herum.boards.layouts import rebuilt


@cache
def plausible_boards() -> tuple[Board, ...]:
    """The two reconstructions, and 26 boards with other rings, hideouts, symbols or dice."""
    shipped = [load_board(name) for name in ("reference", "hungry")]
    boards = []
    for squares, model, every, pockets in product((20, 24, 28), shipped, (2, 3), (False, True)):
        name = (
            f"{squares} squares, {model.name}'s symbols, {'pockets' if pockets else 'hideouts'} every {every}"
        )
        board = rebuilt(model, {"name": name, "squares": squares, "hideout_every": every, "pockets": pockets})
        boards.append(model if replace(board, name=model.name) == model else board)
    for board in shipped:
        boards.append(rebuilt(board, {"name": f"{board.name}, sleepier", "black_faces": 5}))
        boards.append(replace(board, name=f"{board.name}, lower rolls", pips=(1, 1, 1, 2, 2, 3)))
    return tuple(boards)
