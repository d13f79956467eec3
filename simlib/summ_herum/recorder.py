"""The records of a game that is played in Python. They equal those that `loop` keeps."""

from simlib.core.game import game
from simlib.summ_herum import frames
from simlib.summ_herum.boards.board import FACES
from simlib.summ_herum.engine import BLACK, NOBODY, compiled_rules
from simlib.summ_herum.places import CODES, Place
from simlib.summ_herum.positions import Position
from simlib.summ_herum.turns import Turn


class Recorder(game.Recorder[Position, Turn]):
    def __init__(self, first: Position) -> None:
        self._waking_rolls = self._passes = self._fresh_captures = 0
        self._captures = [0] * 4
        self._just_out: list[Place | None] = [None] * 4  # Where a seat's last flight ended, if from the hive.
        self._was_fresh = False

    def add(self, turn: Turn) -> None:
        move, (face, victim, square) = turn.move, turn.account
        seat, out = turn.before._frame[frames.SEAT], move.end if move.start == "hive" else None
        if face < BLACK:
            self._waking_rolls += 1
            if victim != NOBODY:
                has_just_flown = victim == seat and not move.frog_first
                self._was_fresh = square == (out if has_just_flown else self._just_out[victim])
                self._captures[victim] += 1
                self._fresh_captures += self._was_fresh
        self._just_out[seat] = out
        if move.end is None:
            self._passes += 1

    def turn_row(self, game: int, turn: Turn) -> tuple[object, ...]:
        before, after, move, face = turn.before, turn.after, turn.move, turn.face or turn.before.face
        is_capture = turn.victim is not None
        return (
            *(
                game,
                before.turn,
                before.seat,
                len(before.moves),
                before.pips,
                FACES.index(face) if face else -1,
            ),
            *(CODES[move.start], CODES[move.end], after.tongue, turn.victim if is_capture else NOBODY),
            *(after.drops[before.seat], frames.leader(compiled_rules(after.rules), after._frame)),
            *(move.frog_first, turn.face not in (None, "black"), is_capture and self._was_fresh),
        )

    def row(self, last: Position) -> tuple[object, ...]:
        counts = last.turn - 1, self._waking_rolls, self._passes, self._fresh_captures
        return (
            *counts,
            self._captures,
            (*last.drops, 0, 0)[:4],
            NOBODY if last.winner is None else last.winner,
        )
