"""Changing a board by name: by its own fields, or by patterns that stand for whole lists of squares."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from simlib.core.inputs.checks import listed, whole
from simlib.summ_herum.boards.board import FACES, MAX_SQUARES, Board
from simlib.summ_herum.boards.board_file import BUILT_IN, board_from_dict, is_built_in, load_board

LAYOUT = ("route", "hideout_every", "symbol_every", "first_symbol", "black_faces")
DICE = ("pips", "frog_die")
PARAMETERS = (*(field.name for field in fields(Board)), *LAYOUT)


def resized(board: Mapping[str, Any], squares: int) -> dict[str, Any]:
    """A board's fields on a ring of another size, with everything about as far round as it was."""
    whole("squares", squares, 2, MAX_SQUARES)

    def moved(old: list[int]) -> list[int]:
        return [int(square * squares / board["squares"] + 0.5) % squares for square in old]

    return dict(board) | {
        "squares": squares,
        "hives": moved(board["hives"]),
        "blossoms": moved(board["blossoms"]),
        "hideouts": sorted(set(moved(board["hideouts"]))),
        "symbols": {colour: sorted(set(moved(on))) for colour, on in board["symbols"].items()},
    }


def rebuilt(board: Board, changes: Mapping[str, Any]) -> Board:
    values = resized(board.to_dict(), changes.get("squares", board.squares))
    values |= {name: value for name, value in changes.items() if name not in (*LAYOUT, "squares")}
    n = values["squares"]

    gates = board_from_dict(values | {"frog_die": ["black"]})  # Checked, whatever the symbols.
    if "route" in changes:
        values["blossoms"] = [
            (hive + whole("route", changes["route"], 0, n // 2)) % n for hive in gates.hives
        ]
    if "hideout_every" in changes:  # Counted from each hive, so that every colour meets the same.
        every = whole("hideout_every", changes["hideout_every"], 1, n)
        spaced = {
            square for square in range(n) if min((square - hive) % n for hive in gates.hives) % every == 0
        }
        values["hideouts"] = spaced - {*gates.hives, *values["blossoms"]}
    if "symbol_every" in changes:
        first = whole("first_symbol", changes.get("first_symbol", 1), 0, n - 1)
        symbols = range(first, n, whole("symbol_every", changes["symbol_every"], 1, n))
        values["symbols"] = {colour: symbols[i::3] for i, colour in enumerate(FACES[:3])}
    elif "first_symbol" in changes:
        raise ValueError("first_symbol needs symbol_every too")
    if "black_faces" in changes:
        coloured = [face for face in listed("frog_die", values["frog_die"]) if face != "black"]
        values["frog_die"] = ["black"] * whole("black_faces", changes["black_faces"], 0, 100) + coloured
    made = board_from_dict(values)
    if made == board or "name" in changes:
        return made
    original = replace(made, name=board.name.removesuffix(", changed"), warn=False)
    return (
        original
        if is_built_in(original)
        else replace(made, name=f"{original.name[:70]}, changed", warn=False)
    )


def changed_dice(board: Board, usual: Board) -> dict[str, Any]:
    """Return the dice in which this board differs from the usual one, as changes for `rebuilt`."""
    return {name: getattr(board, name) for name in DICE if getattr(board, name) != getattr(usual, name)}


def has_same_layout(board: Board, other: Board) -> bool:
    """Say whether two boards differ in nothing but their names and their dice."""
    return replace(other, name=board.name, warn=False, **changed_dice(board, other)) == board


def with_own_die(board: Board) -> Board:
    """The built-in board that differs from this one only in its pips, or else this one."""
    name = board.name.removesuffix(", changed")
    is_one = name in BUILT_IN and rebuilt(load_board(name), {"pips": board.pips}) == board
    return load_board(name) if is_one else board
