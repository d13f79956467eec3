"""Boards as TOML files, read as people type them."""

import os
from collections.abc import Mapping
from dataclasses import MISSING, fields
from functools import cache
from pathlib import Path
from typing import Any

from simlib.core.inputs.checks import brief, errors_about, one_of
from simlib.core.inputs.files import PathLike, as_path, check_format, read_text, write_file
from simlib.core.inputs.toml_text import as_meant, parse_toml, plain_word, toml_text
from simlib.summ_herum.boards.board import Board

FORMAT = 1
BUILT_IN = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}


def load_board(board: PathLike = "reference") -> Board:
    """A built-in board by its name, or a TOML file by its path."""
    if isinstance(board, str) and board in BUILT_IN:
        return _built_in(board)
    if not isinstance(board, str | os.PathLike) or not board or not os.path.exists(as_path(board)):
        shown = os.fspath(board) if isinstance(board, os.PathLike) else board
        looked = f". There is no {as_path(shown).absolute()}" if shown and isinstance(shown, str) else ""
        raise ValueError(
            f"unknown board {brief(shown)}: choose from {', '.join(BUILT_IN)}, or a TOML file{looked}"
        )
    return parse_board(read_text(board), str(board))


@cache
def _built_in(name: str) -> Board:
    return load_board(BUILT_IN[name])


def is_built_in(board: Board) -> bool:
    return board.name in BUILT_IN and board == _built_in(board.name)


def parse_board(text: str, file_name: str) -> Board:
    with errors_about(file_name):
        values = board_words(parse_toml(text))
        check_format(values.pop("format", FORMAT), FORMAT)
        return board_from_dict({"name": Path(file_name).stem[:80]} | values, warn=True)


def board_from_dict(values: Mapping[str, Any], warn: bool = False) -> Board:
    known = {field.name: field for field in fields(Board)}
    for key in values:
        one_of("key", key, known)
    if missing := [key for key, field in known.items() if field.default is MISSING and key not in values]:
        misplaced = isinstance(values.get("symbols"), dict) and missing[0] in values["symbols"]
        remedy = ": move it above [symbols]" if misplaced else ""
        raise ValueError(f"{' and '.join(missing)} {'are' if missing[1:] else 'is'} missing{remedy}")
    return Board(**values, warn=warn)


def board_text(board: Board) -> str:
    return toml_text({"format": FORMAT} | board.to_dict())


def save_board(board: Board, path: PathLike) -> None:
    """Write a board as a TOML file that `load_board` reads."""
    write_file(path, board_text(board))


def board_words(value: Any) -> Any:
    """`as_meant`, for a board, on which the rulebook's red means pink."""
    return as_meant(value, lambda text: {"red": "pink"}.get(plain_word(text), plain_word(text)))
