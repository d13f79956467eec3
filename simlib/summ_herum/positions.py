"""Positions, moves and turns as people read them."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from simlib.core import referee
from simlib.core.jit import Records
from simlib.core.strategy import Moves
from simlib.core.svg import drawing_of
from simlib.summ_herum import frames
from simlib.summ_herum.board import FACES, MAX_SQUARES
from simlib.summ_herum.engine import BLOSSOM, HIVE, NOBODY, NOWHERE, POCKET, UNROLLED, State, compiled_rules
from simlib.summ_herum.rules import Rules

Place = int | str  # A square's number, "hive", "blossom", or such as "pocket 4".

PLACES: dict[int, Place] = {
    **{square: square for square in range(MAX_SQUARES)},
    **{POCKET + square: f"pocket {square}" for square in range(MAX_SQUARES)},
    HIVE: "hive",
    BLOSSOM: "blossom",
}
CODES: dict[Place | None, int] = {None: NOWHERE, **{place: code for code, place in PLACES.items()}}


def place_name(place: Place | None) -> str:
    if isinstance(place, int):
        return f"square {place}"
    return f"the {place}" if place in ("hive", "blossom") else str(place)


class Move(NamedTuple):
    """A flight, or a pass if `start` and `end` are None."""

    frog_first: bool
    start: Place | None
    end: Place | None


class _MovesByCode(dict[int, Move]):
    def __missing__(self, code: int) -> Move:
        move = self[code] = Move(bool(code & 1), PLACES.get(code >> 8 & 0xFF), PLACES.get(code >> 16))
        return move


_MOVES = _MovesByCode()


def _squares_in(mask: int) -> list[int]:
    squares = []
    while mask:
        lowest = mask & -mask
        squares.append(lowest.bit_length() - 1)
        mask ^= lowest
    return squares


@dataclass(frozen=True, repr=False)
class Position:
    """All that the players know when one of them has rolled and must choose."""

    rules: Rules
    _state: State
    turn: int  # The turn to be played, from 1.
    pips: int  # 0 once the game is over.
    _face: int
    seat: int = field(init=False, compare=False)
    winner: int | None = field(init=False, compare=False)
    over: bool = field(init=False, compare=False)
    moves: tuple[Move, ...] = field(init=False, compare=False)

    def __post_init__(self) -> None:
        """Ask the engine for all that follows from the state and the dice."""
        frame = frames.new_frames()
        frames.write_state(frame, self._state, self.turn, self.pips, self._face)
        n = frames.complete(compiled_rules(self.rules), frame, frames.new_moves())
        vars(self).update(vars(self._read(self.rules, frame.view(np.int64)[: frames.HEAD + n].tolist())))

    @classmethod
    def _read(cls, rules: Rules, words: list[int]) -> Self:
        """From the integers of a frame, as far as its last legal move."""
        a, b, c, d, e, f, g, h, drops, tongue, seat, turn, pips, face, winner, *codes = words
        position = object.__new__(cls)
        vars(position).update(
            rules=rules,
            _state=State((a, b, c, d), (e, f, g, h), drops, tongue, seat),
            turn=turn,
            pips=pips,
            _face=face,
            seat=seat,
            winner=None if winner == NOBODY else winner,
            over=not codes,
            moves=tuple(map(_MOVES.__getitem__, codes)),
        )
        return position

    def _write(self, frame: Records, moves: Moves) -> None:
        frames.write_state(frame, self._state, self.turn, self.pips, self._face)
        codes = [first | CODES[start] << 8 | CODES[end] << 16 for first, start, end in self.moves]
        moves.view(np.int64)[: len(codes)] = [code << 32 for code in codes]

    def _for_engine(self) -> tuple[Records, Records, Moves]:
        """The rules, a frame and the legal moves, as compiled functions take them."""
        frame, moves = frames.new_frames(), frames.new_moves()
        self._write(frame, moves)
        return compiled_rules(self.rules), frame, moves[: len(self.moves)]

    @property
    def tongue(self) -> int:
        return self._state.tongue

    @property
    def face(self) -> str | None:
        """The frog die, which only the experienced variant rolls before the choice."""
        return None if self._face == UNROLLED else FACES[self._face]

    @property
    def bees(self) -> tuple[tuple[Place, ...], ...]:
        """Each seat's bees, those in the hive last."""
        return tuple(self._bees_of(seat) for seat in range(self.rules.players))

    def _bees_of(self, seat: int) -> tuple[Place, ...]:
        places: list[Place] = [*_squares_in(self._state.ring[seat])]
        places += [PLACES[POCKET + square] for square in _squares_in(self._state.pocketed[seat])]
        return (*places, *["hive"] * (self.rules.bees - len(places)))

    @property
    def drops(self) -> tuple[int, ...]:
        return tuple(self._state.drops.to_bytes(self.rules.players, "little"))

    def steps_left(self, place: Place | None) -> int:
        """Steps from a place to the mover's blossom, the shorter way round."""
        return int(compiled_rules(self.rules)["steps"][0, self.seat, CODES[place]])

    def describe(self, move: Move) -> str:
        flight = (
            "pass" if move.end is None else f"fly from {place_name(move.start)} to {place_name(move.end)}"
        )
        if self.face in (None, "black"):
            return flight
        return f"frog first, then {flight}" if move.frog_first else f"{flight}, then the frog"

    def _repr_svg_(self) -> str:
        return str(drawing_of(self))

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
class Turn(referee.Turn[Position, Move]):
    """A move and what came of it."""

    face: str | None  # None if the game was won before the frog could move.
    victim: int | None  # The seat that lost a bee.

    @property
    def captured_to(self) -> Place | None:
        """Where the captured bee went, if there was one."""
        if self.victim is None:
            return None
        arrivals = Counter(self.after.bees[self.victim]) - Counter(self.before.bees[self.victim])
        if self.victim == self.before.seat and self.move.end is not None:
            arrivals -= Counter([self.move.end])
        return next((place for place in arrivals if place != "hive"), "hive")

    def __str__(self) -> str:
        frog = "" if self.face is None else " The frog sleeps."
        if self.face not in (None, "black"):
            capture = "" if self.victim is None else f" and captures a bee of seat {self.victim}"
            frog = f" On {self.face} the tongue moves to square {self.after.tongue}{capture}."
        return f"Seat {self.before.seat} rolls {self.before.pips}: {self.before.describe(self.move)}.{frog}"
