"""Positions, moves and turns as people read them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from simlib.core.strategy import Moves
from simlib.summ_herum import engine
from simlib.summ_herum.board import FACES
from simlib.summ_herum.engine import BLOSSOM, HIVE, NOWHERE, POCKET, State, laws_of
from simlib.summ_herum.rules import Rules

Place = int | str  # A square's number, "hive", "blossom", or such as "pocket 4".

PLACES: dict[int, Any] = (
    {square: square for square in range(POCKET)}
    | {place: f"pocket {place - POCKET}" for place in range(POCKET, HIVE)}
    | {HIVE: "hive", BLOSSOM: "blossom", NOWHERE: None}
)
CODES = {place: code for code, place in PLACES.items()}


def place_name(place: Place | None) -> str:
    return f"square {place}" if isinstance(place, int) else f"the {place}".replace("the pocket", "pocket")


class Move(NamedTuple):
    """A flight, or a pass if `start` and `end` are None."""

    frog_first: bool
    start: Place | None
    end: Place | None


@dataclass(frozen=True, repr=False)
class Position:
    """All that the players know when one of them has rolled and must choose."""

    rules: Rules
    _state: State
    turn: int  # The turn to be played, from 1.
    pips: int  # 0 once the game is over.
    _face: int

    @property
    def seat(self) -> int:
        return self._state.seat

    @property
    def tongue(self) -> int:
        return self._state.tongue

    @property
    def face(self) -> str | None:
        """The frog die, which only the experienced variant rolls before the choice."""
        return None if self._face == engine.UNROLLED else FACES[self._face]

    @property
    def bees(self) -> tuple[tuple[Place, ...], ...]:
        """Each seat's bees, those in the hive last."""
        return tuple(self._bees_of(seat) for seat in range(self.rules.players))

    def _bees_of(self, seat: int) -> tuple[Place, ...]:
        ring, pocketed, places = self._state.ring[seat], self._state.pocketed[seat], []
        for _ in range(self.rules.bees):
            place, ring, pocketed = engine.next_bee(ring, pocketed)
            places.append(PLACES[place])
        return tuple(places)

    @property
    def drops(self) -> tuple[int, ...]:
        return tuple(self._state.drops.to_bytes(self.rules.players, "little"))

    @property
    def winner(self) -> int | None:
        return self.drops.index(self.rules.drops) if self.rules.drops in self.drops else None

    @property
    def over(self) -> bool:
        return self.winner is not None or self.turn > self.rules.turn_limit

    @cached_property
    def _moves(self) -> Moves:
        moves = np.zeros(engine.MAX_MOVES, engine.MOVE)
        if self.over:
            return moves[:0]
        return moves[: engine.legal_moves(laws_of(self.rules), self._state, self.pips, self._face, moves)]

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        return tuple(Move(first, PLACES[start], PLACES[end]) for _, first, start, end in self._moves.tolist())

    def steps_left(self, place: Place) -> int:
        """Steps from a place to the mover's blossom, the shorter way round."""
        return int(laws_of(self.rules).steps[self.seat, CODES[place]])

    def describe(self, move: Move) -> str:
        flight = (
            "pass" if move.end is None else f"fly from {place_name(move.start)} to {place_name(move.end)}"
        )
        if self.face in (None, "black"):
            return flight
        return f"frog first, then {flight}" if move.frog_first else f"{flight}, then the frog"

    def _repr_svg_(self) -> str:
        from simlib.summ_herum.drawing.picture import picture  # It imports this file.

        return str(picture(self))

    def __repr__(self) -> str:
        if self.over:
            head = "Unfinished" if self.winner is None else f"Seat {self.winner} has won"
            head += f" after {self.turn - 1} turns"
        else:
            head = f"Turn {self.turn}: seat {self.seat} has rolled {self.pips}"
            head += f" and {self.face}" if self.face else ""
        seats = [
            f"seat {seat}: bees {', '.join(map(str, bees))}; drops {drops}"
            for seat, (bees, drops) in enumerate(zip(self.bees, self.drops, strict=True))
        ]
        return "\n".join([f"{head}, tongue on square {self.tongue}", *seats])


@dataclass(frozen=True)
class Turn:
    """A move and what came of it."""

    before: Position = field(repr=False)
    move: Move
    after: Position = field(repr=False)
    face: str | None  # None if the game was won before the frog could move.
    victim: int | None  # The seat that lost a bee.

    def __str__(self) -> str:
        frog = "" if self.face is None else " The frog sleeps."
        if self.face not in (None, "black"):
            capture = "" if self.victim is None else f" and captures a bee of seat {self.victim}"
            frog = f" On {self.face} the tongue moves to square {self.after.tongue}{capture}."
        return f"Seat {self.before.seat} rolls {self.before.pips}: {self.before.describe(self.move)}.{frog}"
