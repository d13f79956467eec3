"""The rules of Summ herum that a study can change."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from simlib.core.inputs.checks import brief, listed, whole
from simlib.core.inputs.files import as_path
from simlib.core.rules.house import House
from simlib.core.rules.rules import RulesOf, house_rules, rule, typed_numbers
from simlib.summ_herum.boards.board import MAX_SQUARES, Board
from simlib.summ_herum.boards.board_file import (
    BUILT_IN,
    board_from_dict,
    board_words,
    is_built_in,
    load_board,
)
from simlib.summ_herum.boards.layouts import with_own_die

if TYPE_CHECKING:
    from simlib.summ_herum.moves import Move  # noqa: F401
    from simlib.summ_herum.positions import (
        Position,  # noqa: F401
        Turn,  # noqa: F401
    )

MAX_CATCH_UP = 3
_USUAL_COLOURS = {2: (0, 2), 3: (0, 1, 2), 4: (0, 1, 2, 3)}


class NoPinkSymbol(ValueError):
    """The board is valid, but only under rules that say where the tongue starts."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Rules(RulesOf["Rules", "Position", "Move", "Turn"]):
    """Summ herum's variant, options and house rules. The defaults are the standard game for four."""

    players: int = rule(4, "How many play", (2, 4))
    experienced: bool = rule(False, "Roll both dice first, then choose who moves first")
    board: Board = rule(  # noqa: RUF009
        "reference", "The board: a built-in name or a TOML file", parse=lambda text: text.strip() or None
    )
    bees: int = rule(2, "Bees for each player", (1, 3))
    drops: int = rule(3, "Drops that win", (1, 100))
    colours: tuple[int, ...] | None = rule(None, "Each seat's colour, from 0 to 3", parse=typed_numbers)
    tongue_start: int | None = rule(
        None, "The tongue's first square, in place of a pink one", (0, MAX_SQUARES - 1)
    )
    turn_limit: int = rule(5_000, "Turns after which a game is left unfinished", (1, 1_000_000))
    head_start: tuple[int, ...] | None = rule(
        None, "The drops that each seat starts with", parse=typed_numbers
    )
    captured_to: str = rule(
        "hive",
        "Where a captured bee goes: its hive, or the nearest hideout behind it",
        choices=("hive", "hideout"),
    )
    one_way: bool = rule(False, "Bees fly clockwise only")
    catch_up: int = rule(0, "Extra steps for a player with fewer drops than another", (0, MAX_CATCH_UP))
    house: House = house_rules()  # noqa: RUF009

    def __post_init__(self) -> None:
        if not isinstance(self.board, Board):
            self._set("board", load_board(self.board))
        if self.tongue_start is not None:
            whole("tongue_start", self.tongue_start, 0, self.board.squares - 1)
        elif not self.board.symbols.pink:
            raise NoPinkSymbol(
                "symbols.pink is empty, so the tongue has nowhere to start: add one, or give tongue_start"
            )
        super().__post_init__()
        if self.colours is not None:
            given = listed("colours", self.colours, self.players)
            self._set("colours", tuple(whole("each of colours", colour, 0, 3) for colour in given))
            if len(set(self.colours)) != self.players:
                raise ValueError(f"colours must all differ, not {list(self.colours)}")
        if self.head_start is not None:
            given = listed("head_start, with one number a seat,", self.head_start, self.players)
            self._set("head_start", tuple(whole("each of head_start", n, 0, self.drops - 1) for n in given))

    @property
    def seats(self) -> int:
        return self.players

    @property
    def seat_colours(self) -> tuple[int, ...]:
        """Each seat's colour, whether given or the usual one."""
        return self.colours or _USUAL_COLOURS[self.players]

    def changes_in_words(self) -> list[str]:
        """A built-in board with another die is told as just that."""
        if (board := with_own_die(self.board)) == self.board:
            return super().changes_in_words()
        return [f"die {' '.join(map(str, self.board.pips))}", *replace(self, board=board).changes_in_words()]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"board": self.board.to_dict()}

    def to_typed(self) -> dict[str, Any]:
        values = super().to_typed()
        return (
            values | {"board": self.board.name} if "board" in values and is_built_in(self.board) else values
        )

    @classmethod
    def read_typed(cls, name: str, value: Any, folder: Path) -> Any:
        """The board is a built-in name, a file beside the rules, or a table of its own."""
        if name != "board":
            return super().read_typed(name, value, folder)
        if isinstance(value, dict):
            return board_from_dict(board_words(value), warn=True).to_dict()
        if not isinstance(value, str):
            return load_board(value)  # Which refuses it.
        word = value.strip().lower()
        return load_board(word if word in BUILT_IN else folder / as_path(value.strip())).to_dict()

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        if "board" not in values:
            return super().from_dict(values)
        if not isinstance(values["board"], dict):  # A saved file must not send us to other files.
            raise ValueError(f"board must be a table of the board's fields, not {brief(values['board'])}")
        return super().from_dict({**values} | {"board": board_from_dict(values["board"])})
