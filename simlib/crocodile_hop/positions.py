"""Positions, moves and turns as people read them."""

from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple, Self

import numpy as np

from simlib.core import referee
from simlib.core.jit import Records
from simlib.core.strategy import Moves
from simlib.core.svg import drawing_of
from simlib.crocodile_hop import frames
from simlib.crocodile_hop.engine import State, compiled_rules
from simlib.crocodile_hop.rules import CELLS, COLUMNS, RANKS, ROWS, Rules, Suit, verdict

Cell = tuple[int, int]

# By the engine's numbers, in which the last of each stands for none.
_CELLS: tuple[Cell | None, ...] = (*(divmod(cell, COLUMNS) for cell in range(CELLS)), None)
_FROGS: tuple[Suit | None, ...] = (*Suit, None)


def cells_in(mask: int) -> tuple[Cell, ...]:
    return tuple([divmod(cell, COLUMNS) for cell in range(CELLS) if mask >> cell & 1])


class Move(NamedTuple):
    """`landing` is (row, column), or None for the water. `frog` is None in a turn with no hop."""

    pile: int
    frog: Suit | None
    landing: Cell | None


_MOVES = {
    pile | frog << 8 | landing << 16: Move(pile, _FROGS[frog], _CELLS[landing])
    for pile, frog, landing in product(range(2), range(len(_FROGS)), range(len(_CELLS)))
}
_CODES = {move: code for code, move in _MOVES.items()}


@dataclass(frozen=True, repr=False)
class Position:
    """All that the player knows. A cell is (row, column), and a tile goes by the cell of its pad."""

    rules: Rules
    _state: State
    _suits: int
    turn: int = field(init=False, compare=False)  # The turn to be played, from 1.
    score: int = field(init=False, compare=False)
    turns_left: int = field(init=False, compare=False)
    moves: tuple[Move, ...] = field(init=False, compare=False)

    def __post_init__(self) -> None:
        """Ask the engine for all that follows from the state."""
        frame = frames.new_frames()
        frames.write_state(frame, self._state)
        frame["suits"] = self._suits
        n = frames.complete(compiled_rules(self.rules), frame, frames.new_moves())
        vars(self).update(vars(self._read(self.rules, frame.view(np.int64)[: frames.HEAD + n].tolist())))

    @classmethod
    def _read(cls, rules: Rules, words: list[int]) -> Self:
        """From the integers of a frame, as far as its last legal move."""
        pads, frogs, up_0, up_1, down_0, down_1, resting, suits, turn, score, turns_left, *codes = words
        position = object.__new__(cls)
        vars(position).update(
            rules=rules,
            _state=State(pads, frogs, (up_0, up_1), (down_0, down_1), resting),
            _suits=suits,
            turn=turn,
            score=score,
            turns_left=turns_left,
            moves=tuple(map(_MOVES.__getitem__, codes)),
        )
        return position

    def _write(self, frame: Records, moves: Moves) -> None:
        frames.write_state(frame, self._state)
        frame["suits"], frame["turn"] = self._suits, self.turn
        moves.view(np.int64)[: len(self.moves)] = [_CODES[move] << 32 for move in self.moves]

    def _for_engine(self) -> tuple[Records, Records, Moves]:
        """The rules, a frame and the legal moves, as compiled functions take them."""
        frame, moves = frames.new_frames(), frames.new_moves()
        self._write(frame, moves)
        return compiled_rules(self.rules), frame, moves[: len(self.moves)]

    @property
    def pads(self) -> tuple[Cell, ...]:
        return cells_in(self._state.pads)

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
        flat = [Suit(self._suits >> 2 * cell & 3) for cell in range(CELLS)]
        return tuple(tuple(flat[start : start + COLUMNS]) for start in range(0, CELLS, COLUMNS))

    @property
    def seat(self) -> int:
        return 0

    @property
    def over(self) -> bool:
        return self.turns_left == 0

    def _splashes(self, pile: int, frog: int) -> tuple[Cell, ...]:
        """Where this frog's hop with this pile's tile would end in the water."""
        record, frame, _ = self._for_engine()
        return cells_in(frames.splashes(record, frame, int(frog), pile))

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
        return str(drawing_of(self))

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
class Turn(referee.Turn[Position, Move]):
    """A move and what came of it."""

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
