"""The records of a game that is played in Python. They equal those that `loop` keeps."""

from simlib.core.game import game
from simlib.crocodile_hop.changes import pile_of
from simlib.crocodile_hop.engine import NOBODY, NOWHERE
from simlib.crocodile_hop.frames import FACE_UP, FROGS, SUITS
from simlib.crocodile_hop.moves import MOVE_CODES
from simlib.crocodile_hop.positions import Position
from simlib.crocodile_hop.turns import Turn

_CAUSES = {"eaten": 0, "water": 1, "rule": -1}


class Recorder(game.Recorder[Position, Turn]):
    def __init__(self, first: Position) -> None:
        self._lost, self._lost_turn, self._cause = 0, [0] * 4, [0] * 4
        self._last = first
        self._catch_up(first, -1)

    def add(self, turn: Turn) -> None:
        before, after = turn.before, turn.after
        if before is not self._last:  # `before_move` has had a say.
            self._catch_up(before, before.turn)
        self._last = after
        if after._lost != self._lost:
            self._catch_up(after, before.turn, turn)

    def _catch_up(self, position: Position, when: int, turn: Turn | None = None) -> None:
        changed, self._lost = self._lost ^ position._lost, position._lost
        for frog in range(4) if changed else ():
            if changed >> 8 * frog & 1:
                is_lost, cause = self._lost >> 8 * frog & 1, turn._fate_of(frog) if turn else "rule"
                self._lost_turn[frog], self._cause[frog] = (when, _CAUSES[cause]) if is_lost else (0, 0)

    def turn_row(self, game: int, turn: Turn) -> tuple[object, ...]:
        before, after = turn.before._frame, turn.after
        pile, frog, landing = MOVE_CODES[turn.move].to_bytes(3, "little")
        tile, start = before[FACE_UP + pile], NOWHERE if frog == NOBODY else before[FROGS] >> 8 * frog & 0xFF
        return (
            *(game, turn.before.turn, len(turn.before.moves), pile, tile, before[SUITS] >> 2 * tile & 3),
            *(
                frog,
                start,
                landing,
                len(pile_of(after._frame, 0)),
                len(pile_of(after._frame, 1)),
                after.score,
            ),
        )

    def row(self, last: Position) -> tuple[object, ...]:
        self._catch_up(last, last.turn)
        return last.score, self._lost_turn, self._cause
