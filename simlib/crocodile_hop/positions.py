"""Positions, moves and turns as people read them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from simlib.core.checks import brief, listed, whole
from simlib.core.strategy import Moves
from simlib.crocodile_hop import engine
from simlib.crocodile_hop.engine import NOBODY, NOWHERE, State, laws_of
from simlib.crocodile_hop.rules import CELLS, COLUMNS, RANKS, ROWS, Rules, Suit, verdict

Cell = tuple[int, int]

_CELLS: tuple[Any, ...] = (*(divmod(cell, COLUMNS) for cell in range(CELLS)), None)
_FROGS: tuple[Any, ...] = (*Suit, None)


class Move(NamedTuple):
    """`landing` is (row, column), or None for the water. `frog` is None in a turn with no hop."""

    pile: int
    frog: Suit | None
    landing: Cell | None


_MOVES = [[[Move(pile, frog, landing) for landing in _CELLS] for frog in _FROGS] for pile in range(2)]


@dataclass(frozen=True, repr=False)
class Position:
    """All that the player knows. A cell is (row, column), and a tile goes by the cell of its pad."""

    rules: Rules
    _state: State
    _suits: int

    @property
    def pads(self) -> tuple[Cell, ...]:
        return tuple(_CELLS[cell] for cell in range(CELLS) if self._state.pads >> cell & 1)

    @property
    def frogs(self) -> tuple[Cell | None, ...]:
        """In suit order, with None for a lost frog."""
        return tuple(_CELLS[cell] for cell in self._state.frogs.to_bytes(4, "little"))

    @property
    def face_up(self) -> tuple[Cell | None, ...]:
        return tuple(_CELLS[tile] for tile in self._state.face_up)

    @property
    def face_down(self) -> tuple[int, int]:
        return self._state.face_down

    @property
    def resting(self) -> Suit | None:
        return _FROGS[self._state.resting]

    @property
    def suits(self) -> tuple[tuple[Suit, ...], ...]:
        """The suit of each cell, by row and column."""
        flat = [_FROGS[self._suits >> 2 * cell & 3] for cell in range(CELLS)]
        return tuple(tuple(flat[start : start + COLUMNS]) for start in range(0, CELLS, COLUMNS))

    @property
    def score(self) -> int:
        return engine.score(self._state)

    @property
    def turns_left(self) -> int:
        return engine.turns_left(self._state)

    @property
    def turn(self) -> int:
        """The turn to be played, from 1."""
        return 2 * self.rules.pile_size - self.turns_left + 1

    @property
    def seat(self) -> int:
        return 0

    @property
    def over(self) -> bool:
        return self.turns_left == 0

    @cached_property
    def _moves(self) -> Moves:
        moves = np.zeros(engine.MAX_MOVES, engine.MOVE)
        return moves[: engine.legal_moves(laws_of(self.rules), self._state, moves)]

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        return tuple([_MOVES[pile][frog][landing] for _, pile, frog, landing in self._moves.tolist()])

    def name_of(self, cell: Cell | None) -> str:
        """What a pad or its tile is called, such as "3 of moons"."""
        return f"{RANKS[cell[0]]} of {self.suits[cell[0]][cell[1]]}" if cell else "nothing"

    def describe(self, move: Move) -> str:
        tile = self.name_of(self.face_up[move.pile])
        if move.frog is None:
            return f"{tile}: no hop"
        landing = f"to the {self.name_of(move.landing)}" if move.landing else "into the water"
        return f"{tile}: {Suit(move.frog)} frog {landing}"

    def _repr_svg_(self) -> str:
        from simlib.crocodile_hop.drawing.picture import picture  # It imports this file.

        return str(picture(self))

    def __repr__(self) -> str:
        marks = dict.fromkeys(self.pads, "o") | {tile: "x" for tile in self.face_up if tile}
        marks |= {cell: Suit(frog).name[0] for frog, cell in enumerate(self.frogs) if cell}
        pond = [
            f"{RANKS[row]:>4}  " + " ".join(marks.get((row, column), ".") for column in range(COLUMNS))
            for row in range(ROWS)
        ]
        if self.over:
            return "\n".join([f"Game over, score {self.score}: {verdict(self.score)}", *pond])
        piles = [
            f"pile {pile}: {self.name_of(tile)}, {down} face down"
            for pile, (tile, down) in enumerate(zip(self.face_up, self.face_down, strict=True))
        ]
        resting = "" if self.resting is None else f", {self.resting} frog resting"
        return "\n".join([f"Turn {self.turn}, score {self.score}{resting}", *pond, *piles])


@dataclass(frozen=True)
class Turn:
    """A move and what came of it."""

    before: Position = field(repr=False)
    move: Move
    after: Position = field(repr=False)

    @property
    def lost(self) -> dict[Suit, str]:
        """Each frog lost in this turn, and how: "eaten" or "water"."""
        return {
            frog: "water" if frog == self.move.frog and not self.move.landing else "eaten"
            for frog in Suit
            if self.before.frogs[frog] and not self.after.frogs[frog]
        }

    def __str__(self) -> str:
        fates = {"eaten": "is eaten", "water": "is lost"}
        losses = "".join(f" The {frog} frog {fates[how]}." for frog, how in self.lost.items())
        return f"The {self.before.describe(self.move)}.{losses}"


def position(
    *,
    pads: Iterable[Sequence[int]],
    frogs: Sequence[Sequence[int] | None],
    face_up: Sequence[Sequence[int] | None],
    face_down: Sequence[int],
    resting: int | None = None,
    rules: Rules | None = None,
    suits: Sequence[Sequence[int | str]] | None = None,
) -> Position:
    """A position from its parts, refused if it cannot occur under `rules`.

    `resting` is the frog that hopped last. `suits` gives each row's suits, and changes only their names.
    """
    rules = Rules() if rules is None else rules
    if not isinstance(rules, Rules):
        raise ValueError(f"rules must be Crocodile Hop's Rules, not {brief(rules)}")
    pad_cells = _cells("pads", listed("pads", pads, ordered=False))
    if NOWHERE in pad_cells:
        raise ValueError("pads must hold cells, not None")
    frog_cells = _cells("frogs", listed("frogs", frogs, 4), pad_cells)
    tiles = _cells("face_up", listed("face_up", face_up, 2), pad_cells)
    down = [whole("face_down", n, 0, rules.pile_size - 1) for n in listed("face_down", face_down, 2)]
    if any(tile == NOWHERE and count for tile, count in zip(tiles, down, strict=True)):
        raise ValueError(f"face_down is {down}, but a pile with no face-up tile has none face down")
    hopper = NOBODY if resting is None else _suit("resting", resting)

    mask, packed = sum(1 << cell for cell in pad_cells), int.from_bytes(bytes(frog_cells), "little")
    state = State(mask, packed, (tiles[0], tiles[1]), (down[0], down[1]), NOBODY)
    _check_history(rules, state, hopper)
    if engine.must_rest(laws_of(rules), state, hopper):
        state = state._replace(resting=hopper)
    return Position(rules, state, _packed_suits([range(4)] * ROWS if suits is None else suits))


def _check_history(rules: Rules, state: State, hopper: int) -> None:
    left = engine.turns_left(state)
    played, pads = 2 * rules.pile_size - left, state.pads.bit_count()
    expected = CELLS - 1 - rules.thrill_seeker - played
    if pads != expected:
        raise ValueError(f"pads has {pads} cells, but with {left} turns left these rules leave {expected}")
    lost = 4 - engine.held(state).bit_count()
    if lost > 2 * played:
        raise ValueError(f"frogs has {lost} lost after {played} turns, but a turn costs two at the most")
    if played == 0 and hopper != NOBODY:
        raise ValueError(f"resting is {hopper}, but no frog has hopped before the first turn")


def _cells(field: str, given: tuple[Any, ...], pads: list[int] | None = None) -> list[int]:
    cells: list[int] = []
    for each in given:
        cell = NOWHERE
        if each is not None:
            row, column = listed(f"a cell of {field}", each, 2)
            cell = whole(f"a row of {field}", row, 0, ROWS - 1) * COLUMNS
            cell += whole(f"a column of {field}", column, 0, COLUMNS - 1)
            if cell in cells:
                raise ValueError(f"{field} has {_CELLS[cell]} twice")
            if pads is not None and cell not in pads:
                raise ValueError(f"{field} has {_CELLS[cell]}, where there is no pad")
        cells.append(cell)
    return cells


def _suit(field: str, suit: Any) -> int:
    if isinstance(suit, str) and suit.upper() in Suit.__members__:
        return int(Suit[suit.upper()])
    return whole(field, suit, 0, 3)


def _packed_suits(rows: Any) -> int:
    flat: list[int] = []
    for row in listed("suits", rows, ROWS):
        flat += [_suit("a suit of suits", suit) for suit in listed("a row of suits", row, COLUMNS)]
        if len(set(flat[-COLUMNS:])) != COLUMNS:
            raise ValueError(f"a row of suits must hold each suit once, not {brief(row)}")
    return sum(suit << 2 * cell for cell, suit in enumerate(flat))
