"""The rules of Summ herum that a study can change, and the named sets of those rules."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Self

from simlib.core.inputs.checks import check_int, check_list, short_repr
from simlib.core.inputs.files import as_path
from simlib.core.inputs.typed_numbers import parse_typed_numbers
from simlib.core.rules.house import House
from simlib.core.rules.rules import RulesOf, house_field, rule
from simlib.summ_herum.boards.board import MAX_SQUARES, Board
from simlib.summ_herum.boards.board_file import (
    BUILT_IN,
    board_from_dict,
    is_built_in,
    load_board,
    normalize_board_words,
)
from simlib.summ_herum.boards.layouts import rebuilt, with_built_in_pips

if TYPE_CHECKING:
    from simlib.summ_herum.moves import Move  # noqa: F401
    from simlib.summ_herum.positions import (
        Position,  # noqa: F401
        Turn,  # noqa: F401
    )

MAX_CATCH_UP = 3
_USUAL_COLOURS = {2: (0, 2), 3: (0, 1, 2), 4: (0, 1, 2, 3)}  # They go by the number of players.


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
    colours: tuple[int, ...] | None = rule(None, "Each seat's colour, from 0 to 3", parse=parse_typed_numbers)
    tongue_start: int | None = rule(
        None, "The tongue's first square, in place of a pink one", (0, MAX_SQUARES - 1)
    )
    turn_limit: int = rule(5_000, "Turns after which a game is left unfinished", (1, 1_000_000))
    head_start: tuple[int, ...] | None = rule(
        None, "The drops that each seat starts with", parse=parse_typed_numbers
    )
    captured_to: str = rule(
        "hive",
        "Where a captured bee goes: its hive, or the nearest hideout behind it",
        choices=("hive", "hideout"),
    )
    one_way: bool = rule(False, "Bees fly clockwise only")
    catch_up: int = rule(0, "Extra steps for a player with fewer drops than another", (0, MAX_CATCH_UP))
    house: House = house_field()  # noqa: RUF009

    def __post_init__(self) -> None:
        if not isinstance(self.board, Board):
            self._set("board", load_board(self.board))
        self._check_tongue_start()
        super().__post_init__()
        self._check_colours()
        self._check_head_start()

    def _check_tongue_start(self) -> None:
        if self.tongue_start is not None:
            check_int("tongue_start", self.tongue_start, 0, self.board.squares - 1)
        elif not self.board.symbols.pink:
            raise NoPinkSymbol(
                "symbols.pink is empty, so the tongue has nowhere to start: add one, or give tongue_start"
            )

    def _check_colours(self) -> None:
        """Check any colours that are given, and store them as a tuple."""
        if self.colours is None:
            return
        entries = check_list("colours", self.colours, self.players)
        colours = tuple(check_int("each of colours", colour, 0, 3) for colour in entries)
        if len(set(colours)) != self.players:
            raise ValueError(f"colours must all differ, not {list(colours)}")
        self._set("colours", colours)

    def _check_head_start(self) -> None:
        """Check any head start that is given, and store it as a tuple."""
        if self.head_start is None:
            return
        entries = check_list("head_start, with one number a seat,", self.head_start, self.players)
        head_start = tuple(check_int("each of head_start", drops, 0, self.drops - 1) for drops in entries)
        self._set("head_start", head_start)

    @property
    def seats(self) -> int:
        return self.players

    @property
    def seat_colours(self) -> tuple[int, ...]:
        """Each seat's colour, whether given or the usual one."""
        return self.colours or _USUAL_COLOURS[self.players]

    def changes_in_words(self) -> list[str]:
        """Return the changes from the standard game. If only a built-in board's die differs, name the die."""
        board = with_built_in_pips(self.board)
        if board == self.board:
            return super().changes_in_words()
        die = " ".join(map(str, self.board.pips))
        return [f"die {die}", *replace(self, board=board).changes_in_words()]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"board": self.board.to_dict()}

    def to_rules_file(self) -> dict[str, Any]:
        """Return the values for a rules file, in which a built-in board goes by its name."""
        values = super().to_rules_file()
        if "board" in values and is_built_in(self.board):
            return values | {"board": self.board.name}
        return values

    @classmethod
    def read_file_value(cls, name: str, value: Any, folder: Path) -> Any:
        """Read a value of a rules file. A board is a built-in name, a file in `folder`, or a TOML table."""
        if name != "board":
            return super().read_file_value(name, value, folder)
        if isinstance(value, dict):
            return board_from_dict(normalize_board_words(value), warn=True).to_dict()
        if not isinstance(value, str):
            return load_board(value)  # This refuses it, with the usual message.
        board_name = value.strip().lower()
        if board_name in BUILT_IN:
            return load_board(board_name).to_dict()
        return load_board(folder / as_path(value.strip())).to_dict()

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        if "board" not in values:
            return super().from_dict(values)
        if not isinstance(values["board"], dict):  # A saved file must not send us to other files.
            raise ValueError(
                f"board must be a table of the board's fields, not {short_repr(values['board'])}"
            )
        return super().from_dict({**values, "board": board_from_dict(values["board"])})


ORDINARY_DIE = (1, 2, 3, 4, 5, 6)
# Picking a preset leaves these rules as they are, since they say who plays and where.
KEPT_BY_PRESETS = ("players", "colours", "board", "tongue_start")

_STANDARD = Rules()

# The named sets of rules, on the board `reference`. The report recommends "children".
PRESETS = MappingProxyType(
    {
        "standard": _STANDARD,
        "children": replace(
            _STANDARD, board=rebuilt(_STANDARD.board, {"pips": ORDINARY_DIE}), captured_to="hideout"
        ),
    }
)
