"""Changing rules and boards by name, which is how sweeps and searches move through designs."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from simlib.core.checks import brief, listed, one_of, whole
from simlib.core.rules import in_words, rule_fields
from simlib.games import game_of
from simlib.summ_herum import Board, load_board
from simlib.summ_herum.board import FACES, MAX_SQUARES
from simlib.summ_herum.board_file import board_from_dict

# Patterns that stand for whole lists of squares or faces.
LAYOUT = ("route", "hideout_every", "symbol_every", "first_symbol", "black_faces")


def redesigned(rules: Any, **changes: Any) -> Any:
    """These rules with any rule, any field of the board, or any pattern of its layout changed."""
    own = rule_fields(game_of(rules).Rules)
    known = parameters(rules)
    for name in changes:
        one_of("parameter", name, known)
    of_rules = {name: value for name, value in changes.items() if name in own}
    if of_board := {name: value for name, value in changes.items() if name not in own}:
        board = of_rules.get("board", rules.board)
        of_rules["board"] = _rebuilt(board if isinstance(board, Board) else load_board(board), of_board)
    return replace(rules, **of_rules)


def parameters(rules: Any) -> dict[str, None]:
    of_board = [*rule_fields(Board), *LAYOUT] if hasattr(rules, "board") else []
    return dict.fromkeys([*rule_fields(rules), *of_board])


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


def _rebuilt(board: Board, changes: dict[str, Any]) -> Board:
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
    return (
        made
        if made == board or "name" in changes
        else replace(made, name=f"{board.name[:70]}, changed", warn=False)
    )


def grid_of(rules: Any, vary: Any, *also: str) -> dict[str, tuple[Any, ...]]:
    """The checked form of a table of parameters, each with its values."""
    game_of(rules)
    if not isinstance(vary, Mapping) or not vary:
        raise ValueError(f"vary must be a dict of parameters and their values, not {brief(vary)}")
    for name, values in vary.items():
        one_of("parameter", name, parameters(rules) | dict.fromkeys(also))
        if isinstance(values, range) and values[10_000:]:
            raise ValueError(f"{name} has over 10,000 values: {values}")
    grid = {name: listed(f"the values of {name}", values) for name, values in vary.items()}
    if empty := [name for name, values in grid.items() if not values]:
        raise ValueError(f"{empty[0]} has no values to try")
    return grid


def shown(value: Any) -> Any:
    """A parameter's value as one cell of a table."""
    if isinstance(value, list | tuple | range):
        return " ".join(str(shown(part)) for part in value)
    plain = (
        value.item() if hasattr(value, "item") else getattr(value, "name", getattr(value, "__name__", value))
    )
    return plain if isinstance(plain, int | float | str) else str(plain)


def described(changes: Mapping[str, Any]) -> str:
    return "; ".join(in_words(name, shown(value)) for name, value in changes.items()) or "no change"
