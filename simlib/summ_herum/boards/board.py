"""A Summ herum board, and what makes one valid."""

import warnings
from collections.abc import Mapping
from dataclasses import InitVar, dataclass, fields
from typing import Any, NamedTuple

from simlib.core.inputs.checks import brief, flag, listed, one_line, one_of, whole
from simlib.svg import drawing_of

FACES = ("yellow", "pink", "blue", "black")
COLOUR_NAMES = ("orange", "purple", "green", "grey")  # Ours. Rules and board files number them from 0.
MAX_SQUARES, MAX_PIPS = 60, 12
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
    """The ring, its features and both dice, checked when made. Squares are numbered clockwise from 0."""

    name: str = "unnamed"
    squares: int
    hives: tuple[int, ...]
    blossoms: tuple[int, ...]
    hideouts: tuple[int, ...] = ()
    pockets: bool = False
    pips: tuple[int, ...]
    frog_die: tuple[str, ...]
    symbols: Symbols = Symbols()  # noqa: RUF009
    warn: InitVar[bool] = True

    def __post_init__(self, warn: bool) -> None:
        one_line("name", self.name)
        object.__setattr__(self, "squares", whole("squares", self.squares, 2, MAX_SQUARES))
        checked = {
            "hives": self._on_ring("hives", listed("hives", self.hives, 4)),
            "blossoms": self._on_ring("blossoms", listed("blossoms", self.blossoms, 4)),
            "hideouts": self._marked("hideouts", self.hideouts),
            "pockets": flag("pockets", self.pockets),
            "pips": tuple(whole("each of pips", n, 1, MAX_PIPS) for n in _die("pips", self.pips)),
            "frog_die": tuple(
                one_of("frog_die face", face, {name: name for name in FACES})
                for face in _die("frog_die", self.frog_die)
            ),
            "symbols": self._symbols(),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        for colour, squares in self.symbols._asdict().items():
            if colour in self.frog_die and not squares:
                raise ValueError(
                    f"frog_die has {colour!r} but symbols.{colour} is empty: the tongue would turn for ever"
                )
        for caution in self.cautions if warn else []:
            warnings.warn(f"board {self.name!r}: {caution}", BoardWarning, stacklevel=3)

    def _on_ring(self, field: str, squares: tuple[Any, ...]) -> tuple[int, ...]:
        return tuple(whole(f"each square of {field}", square, 0, self.squares - 1) for square in squares)

    def _marked(self, field: str, squares: Any) -> tuple[int, ...]:
        return tuple(sorted(set(self._on_ring(field, listed(field, squares, ordered=False)))))

    def _symbols(self) -> Symbols:
        given: Any = self.symbols._asdict() if isinstance(self.symbols, Symbols) else self.symbols
        if not isinstance(given, Mapping):
            raise ValueError(f"symbols must be a table of colours and their squares, not {brief(given)}")
        for colour in given:
            one_of("colour of symbols", colour, Symbols._field_defaults)
        return Symbols(**{colour: self._marked(f"symbols.{colour}", given[colour]) for colour in given})

    def gap(self, start: int, end: int) -> int:
        """Steps between two squares, the shorter way round."""
        return min((start - end) % self.squares, (end - start) % self.squares)

    @property
    def cautions(self) -> list[str]:
        """What is odd about this board, though allowed."""
        routes = [self.gap(*gates) for gates in zip(self.hives, self.blossoms, strict=True)]
        found = []
        if set(self.frog_die) == {"black"}:
            found.append("frog_die is all black, so the frog never wakes")
        if "black" not in self.frog_die:
            found.append("frog_die has no black, so the frog never sleeps")
        if 0 in routes:
            found.append(f"the hive and blossom of {COLOUR_NAMES[routes.index(0)]} are on one gate")
        if len(set(routes)) > 1:
            found.append(f"the routes are of unequal length: {routes}")
        return found

    def _repr_svg_(self) -> str:
        return str(drawing_of(self))

    def to_dict(self) -> dict[str, Any]:
        """Every field, as JSON or TOML can hold it."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        plain = {name: list(value) if isinstance(value, tuple) else value for name, value in values.items()}
        return plain | {"symbols": {colour: list(on) for colour, on in self.symbols._asdict().items()}}


def _die(field: str, faces: Any) -> tuple[Any, ...]:
    if not (found := listed(field, faces)):
        raise ValueError(f"{field} must have at least one face, not {brief(faces)}")
    return found
