"""Boards that are made from other boards: one with some parameters changed, and the plausible ones.

A parameter is a field of `Board`, or a pattern that stands for a whole list:

    route           Each blossom's gate is so many squares clockwise from its hive's.
    hideout_every   There is a hideout at every so many squares from each hive, except on a gate.
    symbol_every    There is a symbol at every so many squares, in the three colours by turns.
    first_symbol    The first of those symbols is on this square.
    black_faces     The frog die has so many black sides.
"""

from collections.abc import Mapping
from dataclasses import fields, replace
from functools import cache
from itertools import product
from typing import Any

from simlib.core.inputs.checks import check_int, check_list
from simlib.summ_herum.boards.board import FACES, MAX_SQUARES, Board
from simlib.summ_herum.boards.board_file import BUILT_IN, board_from_dict, is_built_in, load_board

PATTERNS = ("route", "hideout_every", "symbol_every", "first_symbol", "black_faces")
DICE = ("pips", "frog_die")
PARAMETERS = (*(field.name for field in fields(Board)), *PATTERNS)

CHANGED_SUFFIX = ", changed"  # A changed board is named after its original, with this at the end.
_MAX_ORIGINAL_NAME_LENGTH = 70  # This leaves space for the suffix.
_MAX_BLACK_FACES = 100


def rebuilt(board: Board, changes: Mapping[str, Any]) -> Board:
    """Return the board with these `PARAMETERS` changed. Unless they rename it, its name shows the change."""
    values = resize_ring(board.to_dict(), changes.get("squares", board.squares))
    values |= {name: value for name, value in changes.items() if name not in (*PATTERNS, "squares")}
    _apply_patterns(values, changes)
    new_board = board_from_dict(values)
    if new_board == board or "name" in changes:
        return new_board

    # A change that leads back to a built-in board restores that board's name.
    original_name = board.name.removesuffix(CHANGED_SUFFIX)
    under_original_name = replace(new_board, name=original_name, warn=False)
    if is_built_in(under_original_name):
        return under_original_name
    return replace(new_board, name=original_name[:_MAX_ORIGINAL_NAME_LENGTH] + CHANGED_SUFFIX, warn=False)


def resize_ring(board: Mapping[str, Any], squares: int) -> dict[str, Any]:
    """Return a board's fields on a ring of another size, with everything about as far round as it was."""
    check_int("squares", squares, 2, MAX_SQUARES)

    def rescale(old_squares: list[int]) -> list[int]:
        return [int(square * squares / board["squares"] + 0.5) % squares for square in old_squares]

    return dict(board) | {
        "squares": squares,
        "hives": rescale(board["hives"]),
        "blossoms": rescale(board["blossoms"]),
        "hideouts": sorted(set(rescale(board["hideouts"]))),
        "symbols": {colour: sorted(set(rescale(old))) for colour, old in board["symbols"].items()},
    }


def _apply_patterns(values: dict[str, Any], changes: Mapping[str, Any]) -> None:
    """Write the list that each pattern among the changes stands for into a board's fields."""
    squares = values["squares"]
    # The hives must be checked before they are used. With an all-black die, no symbol is needed yet.
    hives = board_from_dict(values | {"frog_die": ["black"]}).hives

    if "route" in changes:
        route = check_int("route", changes["route"], 0, squares // 2)
        values["blossoms"] = [(hive + route) % squares for hive in hives]

    if "hideout_every" in changes:
        spacing = check_int("hideout_every", changes["hideout_every"], 1, squares)
        gates = {*hives, *values["blossoms"]}
        values["hideouts"] = _squares_spaced_from_hives(squares, hives, spacing) - gates

    if "symbol_every" in changes:
        first = check_int("first_symbol", changes.get("first_symbol", 1), 0, squares - 1)
        spacing = check_int("symbol_every", changes["symbol_every"], 1, squares)
        symbol_squares = range(first, squares, spacing)
        values["symbols"] = {colour: symbol_squares[i::3] for i, colour in enumerate(FACES[:3])}
    elif "first_symbol" in changes:
        raise ValueError("first_symbol needs symbol_every too")

    if "black_faces" in changes:
        coloured_faces = [face for face in check_list("frog_die", values["frog_die"]) if face != "black"]
        black_faces = check_int("black_faces", changes["black_faces"], 0, _MAX_BLACK_FACES)
        values["frog_die"] = ["black"] * black_faces + coloured_faces


def _squares_spaced_from_hives(squares: int, hives: tuple[int, ...], spacing: int) -> set[int]:
    """Return every so many squares. The count starts anew at each hive, so all colours meet the same."""
    spaced_squares = set()
    for square in range(squares):
        steps_from_hive = min((square - hive) % squares for hive in hives)
        if steps_from_hive % spacing == 0:
            spaced_squares.add(square)
    return spaced_squares


def changed_dice(board: Board, usual: Board) -> dict[str, Any]:
    """Return the dice in which this board differs from the usual one, as changes for `rebuilt`."""
    return {name: getattr(board, name) for name in DICE if getattr(board, name) != getattr(usual, name)}


def has_same_layout(board: Board, other: Board) -> bool:
    """Return whether two boards differ in nothing but their names and their dice."""
    return replace(other, name=board.name, warn=False, **changed_dice(board, other)) == board


def with_built_in_pips(board: Board) -> Board:
    """Return the built-in board that differs from this one only in its pips, or else this one."""
    name = board.name.removesuffix(CHANGED_SUFFIX)
    if name not in BUILT_IN:
        return board
    original = load_board(name)
    return original if rebuilt(original, {"pips": board.pips}) == board else board


@cache
def plausible_boards() -> tuple[Board, ...]:
    """Return the two reconstructions, and 26 boards with other rings, hideouts, symbols or dice."""
    reconstructions_by_reach = {"short": load_board("reference"), "long": load_board("hungry")}
    boards = []
    for squares, reach, spacing, pockets in product(
        (20, 24, 28), reconstructions_by_reach, (2, 3), (False, True)
    ):
        original = reconstructions_by_reach[reach]
        changes = {"name": original.name, "squares": squares, "hideout_every": spacing, "pockets": pockets}
        board = rebuilt(original, changes)
        if board == original:
            boards.append(original)
        else:
            hideouts = f"{len(board.hideouts)} hideouts {'beside' if pockets else 'on'} the track"
            boards.append(replace(board, name=f"{squares} squares, {reach} tongue, {hideouts}"))

    for original in reconstructions_by_reach.values():
        boards.append(rebuilt(original, {"name": f"{original.name}, with a sleepier frog", "black_faces": 5}))
        boards.append(replace(original, name=f"{original.name}, with lower rolls", pips=(1, 1, 1, 2, 2, 3)))
    return tuple(boards)
