"""A Summ herum board, and what makes one valid."""

import warnings
from collections.abc import Mapping
from dataclasses import InitVar, dataclass, fields
from typing import Any, NamedTuple

from simlib.core.inputs.checks import (
    check_bool,
    check_int,
    check_list,
    check_one_line,
    look_up_choice,
    short_repr,
)
from simlib.svg import drawing_of

FACES = ("yellow", "pink", "blue", "black")  # What the frog die can show. On black the frog sleeps.
# The names of the players' colours are this project's own. Rules and board files number them from 0.
COLOUR_NAMES = ("orange", "purple", "green", "grey")
MAX_SQUARES = 60
MAX_PIPS = 12
RECONSTRUCTION = "Summ herum's board is a reconstruction"


class BoardWarning(UserWarning):
    """The board can be played, but may not be what its author meant."""


class Symbols(NamedTuple):
    """The squares where the tongue stops for each colour."""

    yellow: tuple[int, ...] = ()
    pink: tuple[int, ...] = ()
    blue: tuple[int, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Board:
    """The ring, its features and both dice. A board is checked when it is made.

    Squares are numbered clockwise from 0. A gate is the square that a hive or a blossom opens on.
    """

    name: str = "unnamed"
    squares: int
    hives: tuple[int, ...]  # The gate of each colour's hive.
    blossoms: tuple[int, ...]  # The gate of each colour's blossom.
    hideouts: tuple[int, ...] = ()
    pockets: bool = False  # Whether the hideouts lie beside their squares, and not on them.
    pips: tuple[int, ...]  # The sides of the die that moves the bees.
    frog_die: tuple[str, ...]
    symbols: Symbols = Symbols()  # noqa: RUF009
    warn: InitVar[bool] = True  # Whether to give a `BoardWarning` for each of the `cautions`.

    def __post_init__(self, warn: bool) -> None:
        check_one_line("name", self.name)
        # The other checks need the number of squares, so it is set first.
        object.__setattr__(self, "squares", check_int("squares", self.squares, 2, MAX_SQUARES))
        checked_fields = {
            "hives": self._parse_squares("hives", check_list("hives", self.hives, 4)),
            "blossoms": self._parse_squares("blossoms", check_list("blossoms", self.blossoms, 4)),
            "hideouts": self._parse_set_of_squares("hideouts", self.hideouts),
            "pockets": check_bool("pockets", self.pockets),
            "pips": _parse_pips(self.pips),
            "frog_die": _parse_frog_die(self.frog_die),
            "symbols": self._parse_symbols(),
        }
        for name, value in checked_fields.items():
            object.__setattr__(self, name, value)
        self._check_tongue_can_stop()
        if warn:
            for caution in self.cautions:
                warnings.warn(f"board {self.name!r}: {caution}", BoardWarning, stacklevel=3)

    def _parse_squares(self, field: str, squares: tuple[Any, ...]) -> tuple[int, ...]:
        return tuple(check_int(f"each square of {field}", square, 0, self.squares - 1) for square in squares)

    def _parse_set_of_squares(self, field: str, squares: Any) -> tuple[int, ...]:
        """Return the squares in ascending order, with each one once."""
        entries = check_list(field, squares, ordered=False)
        return tuple(sorted(set(self._parse_squares(field, entries))))

    def _parse_symbols(self) -> Symbols:
        """Return the `symbols` that were given, which may be a mapping from colours to squares."""
        by_colour: Any = self.symbols._asdict() if isinstance(self.symbols, Symbols) else self.symbols
        if not isinstance(by_colour, Mapping):
            raise ValueError(
                f"symbols must be a table of colours and their squares, not {short_repr(by_colour)}"
            )
        for colour in by_colour:
            look_up_choice("colour of symbols", colour, Symbols._field_defaults)
        squares_by_colour = {
            colour: self._parse_set_of_squares(f"symbols.{colour}", squares)
            for colour, squares in by_colour.items()
        }
        return Symbols(**squares_by_colour)

    def _check_tongue_can_stop(self) -> None:
        for colour, squares in self.symbols._asdict().items():
            if colour in self.frog_die and not squares:
                raise ValueError(
                    f"frog_die has {colour!r} but symbols.{colour} is empty: the tongue would turn for ever"
                )

    def gap(self, start: int, end: int) -> int:
        """Return the number of steps between two squares, the shorter way round."""
        return min((start - end) % self.squares, (end - start) % self.squares)

    @property
    def cautions(self) -> list[str]:
        """The things that are odd about this board, though they are allowed."""
        routes = [self.gap(hive, blossom) for hive, blossom in zip(self.hives, self.blossoms, strict=True)]
        cautions = []
        if set(self.frog_die) == {"black"}:
            cautions.append("frog_die is all black, so the frog never wakes")
        if "black" not in self.frog_die:
            cautions.append("frog_die has no black, so the frog never sleeps")
        if 0 in routes:
            cautions.append(f"the hive and blossom of {COLOUR_NAMES[routes.index(0)]} are on one gate")
        if len(set(routes)) > 1:
            cautions.append(f"the routes are of unequal length: {routes}")
        return cautions

    def _repr_svg_(self) -> str:
        return str(drawing_of(self))

    def to_dict(self) -> dict[str, Any]:
        """Return every field, in the types that JSON and TOML hold."""
        values = {}
        for field in fields(self):
            value = getattr(self, field.name)
            values[field.name] = list(value) if isinstance(value, tuple) else value
        values["symbols"] = {colour: list(squares) for colour, squares in self.symbols._asdict().items()}
        return values


def _parse_pips(die: object) -> tuple[int, ...]:
    return tuple(check_int("each of pips", side, 1, MAX_PIPS) for side in _sides_of_die("pips", die))


def _parse_frog_die(die: object) -> tuple[str, ...]:
    choices = {face: face for face in FACES}
    return tuple(look_up_choice("frog_die face", side, choices) for side in _sides_of_die("frog_die", die))


def _sides_of_die(field: str, die: object) -> tuple[Any, ...]:
    sides = check_list(field, die)
    if not sides:
        raise ValueError(f"{field} must have at least one face, not {short_repr(die)}")
    return sides
