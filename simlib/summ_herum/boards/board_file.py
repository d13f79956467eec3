"""Boards as TOML files, read as people type them."""

import os
from collections.abc import Mapping
from dataclasses import MISSING, fields
from functools import cache
from pathlib import Path
from typing import Any

from simlib.core.inputs.checks import look_up_choice, prefix_errors, short_repr
from simlib.core.inputs.files import PathLike, as_path, check_format, read_text, write_file
from simlib.core.inputs.toml_text import format_toml, normalize_value, normalize_word, parse_toml
from simlib.summ_herum.boards.board import Board

FORMAT = 1
BUILT_IN = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}
_MAX_NAME_LENGTH = 80


def load_board(board: PathLike = "reference") -> Board:
    """Return a built-in board by its name, or read a TOML file by its path."""
    if isinstance(board, str) and board in BUILT_IN:
        return _load_built_in(board)
    if not isinstance(board, str | os.PathLike) or not board or not os.path.exists(as_path(board)):
        raise _unknown_board_error(board)
    return parse_board(read_text(board), str(board))


def _unknown_board_error(board: object) -> ValueError:
    name = os.fspath(board) if isinstance(board, os.PathLike) else board
    message = f"unknown board {short_repr(name)}: choose from {', '.join(BUILT_IN)}, or a TOML file"
    if name and isinstance(name, str):
        message += f". There is no {as_path(name).absolute()}"
    return ValueError(message)


@cache
def _load_built_in(name: str) -> Board:
    return parse_board(BUILT_IN[name].read_text(encoding="utf-8"), name)


def is_built_in(board: Board) -> bool:
    """Return whether a board is a built-in one, in its name and in all else."""
    return board.name in BUILT_IN and board == _load_built_in(board.name)


def parse_board(text: str, file_name: str) -> Board:
    """Return the board that a file's text holds. Unless the text names the board, the file's name does."""
    with prefix_errors(file_name):
        values = normalize_board_words(parse_toml(text))
        check_format(values.pop("format", FORMAT), FORMAT)
        default_name = Path(file_name).stem[:_MAX_NAME_LENGTH]
        return board_from_dict({"name": default_name} | values, warn=True)


def board_from_dict(values: Mapping[str, Any], warn: bool = False) -> Board:
    """Return the board with these fields. Refuse a key that is unknown, or one that is missing."""
    board_fields = {field.name: field for field in fields(Board)}
    for key in values:
        look_up_choice("key", key, board_fields)
    missing = [key for key, field in board_fields.items() if field.default is MISSING and key not in values]
    if missing:
        verb = "are" if len(missing) > 1 else "is"
        message = f"{' and '.join(missing)} {verb} missing"
        # In TOML, a line that is typed below [symbols] becomes part of it.
        if isinstance(values.get("symbols"), dict) and missing[0] in values["symbols"]:
            message += ": move it above [symbols]"
        raise ValueError(message)
    return Board(**values, warn=warn)


def board_text(board: Board) -> str:
    """Return the text of a board's TOML file."""
    return format_toml({"format": FORMAT} | board.to_dict())


def save_board(board: Board, path: PathLike) -> None:
    """Write a board as a TOML file that `load_board` reads."""
    write_file(path, board_text(board))


def normalize_board_words(value: Any) -> Any:
    """Return what a user typed for a board with its words in their usual spelling, as `as_meant` does."""
    return normalize_value(value, _normalize_word)


def _normalize_word(text: str) -> str:
    word = normalize_word(text)
    return "pink" if word == "red" else word  # The rulebook calls the pink symbols red.
