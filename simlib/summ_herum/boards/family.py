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
    shipped = {
        "short": load_board("reference"),
        "long": load_board("hungry"),
    }  # By the tongue's reach.
    boards = []
    for squares, (reach, model), every, pockets in product(
        (20, 24, 28), shipped.items(), (2, 3), (False, True)
    ):
        board = rebuilt(
            model, {"name": model.name, "squares": squares, "hideout_every": every, "pockets": pockets}
        )
        hideouts = f"{len(board.hideouts)} hideouts {'beside' if pockets else 'on'} the track"
        boards.append(
            model if board == model else replace(board, name=f"{squares} squares, {reach} tongue, {hideouts}")
        )
    for board in shipped.values():
        boards.append(rebuilt(board, {"name": f"{board.name}, with a sleepier frog", "black_faces": 5}))
        boards.append(replace(board, name=f"{board.name}, with lower rolls", pips=(1, 1, 1, 2, 2, 3)))
    return tuple(boards)
