"""Boards as TOML files, read as people type them."""

import json
import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import MISSING, fields
from functools import cache
from pathlib import Path

from simlib.core.checks import brief, errors_about, one_of
from simlib.core.files import PathLike, as_path, check_format, read_text, write_file
from simlib.core.rules import Json
from simlib.summ_herum.board import Board

FORMAT = 1
BUILT_IN = {path.stem: path for path in sorted((Path(__file__).parent / "boards").glob("*.toml"))}

# Comments and proper strings are matched first, so that only what lies between them is mended.
_TOKENS = re.compile(
    r"""(?P<kept>\#.*|"{3}[\s\S]*?"{3}|"(?:\\.|[^"\\\n])*"|'[^'\n]*')"""
    r"""|[“„‘](?P<curly>[^"\n]*?)[”“’](?=\s*(?:[,\]}#]|$))|(?P<truth>\b(?i:true|false)\b(?!\s*=))"""
    r"""|(?P<space>[^\S\n]|[\ufeff\u200b])""",
    re.MULTILINE,
)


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
        try:
            values = as_meant(tomllib.loads(_TOKENS.sub(_mend, text)))
        except tomllib.TOMLDecodeError as error:
            line = re.search(r"line (\d+)", str(error))
            culprit = text.split("\n")[int(line[1]) - 1].strip() if line else ""
            raise ValueError(f"not valid TOML: {error}{culprit and ': ' + brief(culprit)}") from None
        except RecursionError:
            raise ValueError("its lists are nested too deeply to be a board") from None
        check_format(values.pop("format", FORMAT), FORMAT)
        return board_from_dict({"name": Path(file_name).stem[:80]} | values, warn=True)


def board_from_dict(values: Mapping[str, Json], warn: bool = False) -> Board:
    known = {field.name: field for field in fields(Board)}
    for key in values:
        one_of("key", key, known)
    if missing := [key for key, field in known.items() if field.default is MISSING and key not in values]:
        misplaced = isinstance(values.get("symbols"), dict) and missing[0] in values["symbols"]
        remedy = ": move it above [symbols]" if misplaced else ""
        raise ValueError(f"{' and '.join(missing)} {'are' if missing[1:] else 'is'} missing{remedy}")
    return Board(**values, warn=warn)


def board_text(board: Board) -> str:
    values = {"format": FORMAT} | board.to_dict()
    symbols = values.pop("symbols")

    def lines(table: Json) -> str:  # For numbers, flags, lists and printable text, JSON is TOML.
        return "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in table.items())

    return f"{lines(values)}\n[symbols]\n{lines(symbols)}"


def save_board(board: Board, path: PathLike) -> None:
    """Write a board as a TOML file that `load_board` reads."""
    write_file(path, board_text(board))


def _mend(token: re.Match[str]) -> str:
    if token["curly"] is not None:
        return json.dumps(token["curly"], ensure_ascii=False)
    return token["kept"] or (token["truth"] or " ").lower()


def as_meant(value: Json) -> Json:
    """Undo capitals, stray spaces, quoted numbers and the rulebook's red."""
    if isinstance(value, dict):
        spelt: dict[str, str] = {}
        for key in value:
            tidied = re.sub("[ -]+", "_", _word(key))
            if spelt.setdefault(tidied, key) != key:
                raise ValueError(f"{spelt[tidied]!r} and {key!r} both mean {tidied}: keep one of them")
        return {
            key: _name(value[as_]) if key == "name" else as_meant(value[as_]) for key, as_ in spelt.items()
        }
    if isinstance(value, list):
        return [as_meant(item) for item in value]
    if isinstance(value, str):
        word = _word(value)
        if re.fullmatch(r"[+-]?\d{1,9}(\.0)?", word):
            return int(float(word))
        return {"true": True, "false": False}.get(word, word)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _word(text: str) -> str:
    word = text.strip().lower()
    return "pink" if word == "red" else word


def _name(name: Json) -> Json:
    return " ".join(str(name).split()) if isinstance(name, str | int) else name
