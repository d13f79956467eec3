"""Positions, moves and turns as people read them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from simlib.core.compiler.jit import Integers, Records
from simlib.core.game import positions
from simlib.core.game.strategy import Moves
from simlib.core.inputs.checks import ORDINALS, whole
from simlib.core.rules.house import NO_HOUSE, Notes
from simlib.summ_herum import frames
from simlib.summ_herum.board import FACES
from simlib.summ_herum.engine import MAX_STEPS, NOBODY, UNROLLED, State, compiled_rules, steps_by_seat
from simlib.summ_herum.places import CODES, PLACES, Place, checked_state, hand_of, place_name
from simlib.summ_herum.rules import Rules
from simlib.svg import drawing_of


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
_PASS = (Move(False, None, None),)


def _player(seat: int) -> str:
    return f"{ORDINALS[seat]} player"


@dataclass(frozen=True, repr=False)
class Position(positions.RuledPosition[Move]):
    """All that the players know when one of them has rolled and must choose."""

    rules: Rules
    _state: State
    turn: int  # The turn to be played, from 1.
    pips: int  # The steps to fly, with any for `catch_up`. 0 if the game is over or the die is still to roll.
    _face: int
    notes: Notes = NO_HOUSE.notes
    _end_called: bool = False
    seat: int = field(init=False, compare=False)
    winner: int | None = field(init=False, compare=False)
    over: bool = field(init=False, compare=False)

    def __post_init__(self) -> None:
        parts = (self._state, self.turn, self.pips, self._face, self._end_called)
        vars(self).update(vars(self._completed(self.rules, *parts, self.notes or self.rules.house.notes)))

    @classmethod
    def _completed(
        cls, rules: Rules, state: State, turn: int, pips: int, face: int, ended: bool, notes: Notes
    ) -> Self:
        """Ask the engine for all that follows from the state and the dice."""
        frame, words, moves = frames.SCRATCH.arrays
        frames.write_state(words, state, turn, pips, face, ended)
        n = frames.complete(compiled_rules(rules), frame, moves)
        return cls._read(rules, words[: frames.HEAD + n].tolist(), notes)

    @classmethod
    def _read(cls, rules: Rules, words: list[int], notes: Notes) -> Self:
        """From the integers of a frame, as far as its last legal move."""
        a, b, c, d, e, f, g, h, drops, tongue, seat, turn, pips, face, ended, winner, over, *codes = words
        legal = tuple(map(_MOVES.__getitem__, codes))
        fields = {
            "rules": rules,
            "_state": State((a, b, c, d), (e, f, g, h), drops, tongue, seat),
            "turn": turn,
            "pips": pips,
            "_face": face,
            "notes": notes,
            "_end_called": ended > 0,
            "seat": seat,
            "winner": None if winner == NOBODY else winner,
            "over": over > 0,
            "_legal": legal,
        }
        if not rules.house.banning:
            fields["moves"] = legal
        return positions.assembled(cls, fields)

    def replace(
        self,
        *,
        bees: Sequence[Sequence[Place]] | None = None,
        drops: Sequence[int] | None = None,
        tongue: int | None = None,
        seat: int | None = None,
        pips: int | None = None,
        notes: Mapping[str, float] | None = None,
        over: bool = False,
    ) -> "Position":
        """A checked copy. `notes` holds only those that change. `over=True` never erases a win."""
        new_notes, ended = self._changed_notes(notes), self._changed_end(over)
        if bees is drops is tongue is seat is pips is None and ended == self._end_called:
            return self._with(notes=new_notes)
        state = checked_state(self.rules, self._state, bees, drops, tongue, seat)
        if pips is None:
            pips = self.pips
            if pips and self.rules.catch_up:  # The die stands, but someone else may now be behind.
                extra = frames.extra_steps(compiled_rules(self.rules), state.drops, state.seat)
                pips = min(max(pips - self.extra_steps + extra, 1), MAX_STEPS)
        else:
            pips = whole("pips", pips, min(self.pips, 1), MAX_STEPS)
        return self._completed(self.rules, state, self.turn, pips, self._face, ended, new_notes)

    @property
    def _ended(self) -> bool:
        return self._end_called and self.winner is None

    def _when_all_are_banned(self, moves: tuple[Move, ...]) -> tuple[Move, ...]:
        return _PASS

    def _write_state(self, words: Integers) -> None:
        frames.write_state(words, self._state, self.turn, self.pips, self._face, self._end_called)

    def _write(self, frame: Records, moves: Moves) -> None:
        self._write_state(frame.view(np.int64))
        self._write_moves(moves)

    def _write_moves(self, moves: Moves) -> None:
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
        state, players = self._state, self.rules.players
        return tuple(map(hand_of, state.ring[:players], state.pocketed, [self.rules.bees] * players))

    @property
    def drops(self) -> tuple[int, ...]:
        return tuple(self._state.drops.to_bytes(self.rules.players, "little"))

    @property
    def extra_steps(self) -> int:
        """How many of `pips` the mover gets from `catch_up`."""
        return (
            frames.extra_steps(compiled_rules(self.rules), self._state.drops, self.seat) if self.pips else 0
        )

    def steps_left(self, place: Place | None, seat: int | None = None) -> int:
        """Steps from a place to a seat's blossom, by the shortest way. By default the seat is the mover's."""
        seat = self.seat if seat is None else whole("seat", seat, 0, self.rules.players - 1)
        return steps_by_seat(self.rules)[seat][CODES[place]]

    def _roll_in_words(self) -> str:
        extra = self.extra_steps if self.rules.catch_up else 0
        return f"{self.pips - extra} + {extra}" if extra else str(self.pips)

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
            no_winner = "Ended with no winner" if self._end_called else "Unfinished"
            head = no_winner if self.winner is None else f"The {_player(self.winner)} has won"
            head += f" after {self.turn - 1} turns"
        else:
            roll = f"has rolled {self._roll_in_words()}" if self.pips else "is to roll"
            head = f"Turn {self.turn}: the {_player(self.seat)} {roll}"
            head += f" and {self.face}" if self.face else ""
        seats = [
            f"{_player(seat)}: bees {', '.join(map(str, bees))}; drops {drops}"
            for seat, (bees, drops) in enumerate(zip(self.bees, self.drops, strict=True))
        ]
        return "\n".join([f"{head}, tongue on square {self.tongue}", *seats, *self._notes_in_words()])


@dataclass(frozen=True)
class Turn(positions.Turn[Position, Move]):
    """A move and what came of it."""

    face: str | None  # None if the game was won before the frog could move.
    victim: int | None  # The seat that lost a bee.

    @property
    def captured_to(self) -> Place | None:
        """Where the captured bee went, if there was one."""
        if self.victim is None:
            return None
        left: list[Place] = [self.after.tongue]  # The places that the victim's bees left,
        reached: list[Place] = []  # and any that one flew to.
        if self.victim == self.before.seat and self.move.start is not None and self.move.end is not None:
            left.append(self.move.start)
            reached.append(self.move.end)
        now, then = self.after.bees[self.victim], self.before.bees[self.victim]
        arrivals = Counter([*now, *left]) - Counter([*then, *reached])
        return next((place for place in arrivals if place not in ("hive", self.after.tongue)), "hive")

    def __str__(self) -> str:
        frog = "" if self.face is None else " The frog sleeps."
        if self.face not in (None, "black"):
            capture = "" if self.victim is None else f" and captures a bee of the {_player(self.victim)}"
            frog = f" On {self.face} the tongue moves to square {self.after.tongue}{capture}."
        before = self.before
        roll = f"The {_player(before.seat)} rolls {before._roll_in_words()}"
        return f"{roll}: {before.describe(self.move)}.{frog}"
