"""Positions, moves and turns as people read them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from types import EllipsisType
from typing import NamedTuple, Self

import numpy as np

from simlib.core.compiler.jit import Integers, Records
from simlib.core.game import positions
from simlib.core.game.strategy import Moves
from simlib.core.inputs.checks import ORDINALS, listed
from simlib.core.rules.house import NO_HOUSE, Notes
from simlib.crocodile_hop import frames
from simlib.crocodile_hop.cells import Cell, CellLike, cell_numbers, suit_number
from simlib.crocodile_hop.engine import NOBODY, State, compiled_rules
from simlib.crocodile_hop.rules import CELLS, COLUMNS, RANKS, ROWS, Rules, Suit, verdict
from simlib.svg import drawing_of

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
class Position(positions.RuledPosition[Move]):
    """All that the player knows. A cell is (row, column), and a tile goes by the cell of its pad."""

    rules: Rules
    _state: State
    _suits: int
    notes: Notes = NO_HOUSE.notes
    _end_called: bool = False
    turn: int = field(init=False, compare=False)  # The turn to be played, from 1.
    score: int = field(init=False, compare=False)
    turns_left: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        """Ask the engine for all that follows from the state."""
        frame = frames.new_frames()
        self._write_state(frame.view(np.int64))
        n = frames.complete(compiled_rules(self.rules), frame, frames.new_moves())
        words = frame.view(np.int64)[: frames.HEAD + n].tolist()
        vars(self).update(vars(self._read(self.rules, words, self.notes or self.rules.house.notes)))

    @classmethod
    def _read(cls, rules: Rules, words: list[int], notes: Notes) -> Self:
        """From the integers of a frame, as far as its last legal move."""
        pads, frogs, up_0, up_1, down_0, down_1, resting, suits, ended, turn, score, left, *codes = words
        legal = tuple(map(_MOVES.__getitem__, codes))
        fields = {
            "rules": rules,
            "_state": State(pads, frogs, (up_0, up_1), (down_0, down_1), resting),
            "_suits": suits,
            "notes": notes,
            "_end_called": ended > 0,
            "turn": turn,
            "score": score,
            "turns_left": left,
            "_legal": legal,
        }
        if not rules.house.banning:
            fields["moves"] = legal
        return positions.assembled(cls, fields)

    def replace(
        self,
        *,
        frogs: Sequence[CellLike | None] | None = None,
        resting: int | str | EllipsisType | None = ...,
        notes: Mapping[str, float] | None = None,
        over: bool = False,
    ) -> "Position":
        """A checked copy. `notes` holds only those that change. `over=True` ends the game at its score.

        `frogs` has None for a frog that is lost, and `resting=None` lets every frog hop.
        """
        new_notes, ended, state = self._changed_notes(notes), self._changed_end(over), self._state
        if frogs is None and resting is ... and ended == self._end_called:
            return self._with(notes=new_notes)
        if frogs is not None:
            pads = [cell for cell in range(CELLS) if state.pads >> cell & 1]
            cells = cell_numbers("frogs", listed("frogs", frogs, 4), self._suits, pads)
            state = state._replace(frogs=int.from_bytes(bytes(cells), "little"))
        if resting is not ...:
            state = state._replace(resting=NOBODY if resting is None else suit_number("resting", resting))
        return Position(self.rules, state, self._suits, new_notes, ended)

    @property
    def _tiles(self) -> tuple[object, ...]:
        """All that a house rule cannot change once the game has begun."""
        return self._state.pads, self._state.face_up, self._state.face_down, self._suits

    def _write_state(self, words: Integers) -> None:
        frames.write_state(words, self._state, self._suits, self._end_called)

    def _write(self, frame: Records, moves: Moves) -> None:
        self._write_state(frame.view(np.int64))
        frame["turn"] = self.turn
        self._write_moves(moves)

    def _write_moves(self, moves: Moves) -> None:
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
        return self.turns_left == 0 or self._end_called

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
            return "\n".join(
                [f"Game over, score {self.score}: {verdict(self.score)}", *pond, *self._notes_in_words()]
            )
        piles = [
            f"{ORDINALS[pile]} pile: {self.name_of(tile)}, {down} face down"
            for pile, (tile, down) in enumerate(zip(self.face_up, self.face_down, strict=True))
        ]
        resting = "" if self.resting is None else f", {self.resting} frog resting"
        return "\n".join(
            [f"Turn {self.turn}, score {self.score}{resting}", *pond, *piles, *self._notes_in_words()]
        )


@dataclass(frozen=True)
class Turn(positions.Turn[Position, Move]):
    """A move and what came of it."""

    @property
    def lost(self) -> dict[Suit, str]:
        """Each frog lost in this turn, and how: "eaten", "water", or by a house "rule"."""
        lost, eaten = {}, self.before.face_up[self.move.pile]
        for frog, before, after in zip(Suit, self.before.frogs, self.after.frogs, strict=True):
            if before and not after:
                cell = self.move.landing if frog == self.move.frog else before
                lost[frog] = "water" if cell is None else "eaten" if cell == eaten else "rule"
        return lost

    def __str__(self) -> str:
        fates = {"eaten": "is eaten", "water": "is lost", "rule": "leaves the pond"}
        losses = "".join(f" The {frog} frog {fates[how]}." for frog, how in self.lost.items())
        return f"The {self.before.describe(self.move)}.{losses}"
