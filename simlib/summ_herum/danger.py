"""The chance that the frog's next move takes a bee, found by playing the turn with each face of his die."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simlib.core.game.luck import Luck
from simlib.core.game.outcomes import chance_outcomes
from simlib.core.game.positions import with_fields
from simlib.summ_herum.boards.board import FACES
from simlib.summ_herum.engine import UNROLLED
from simlib.summ_herum.moves import PASS, Move, Place
from simlib.summ_herum.packed import FACE
from simlib.summ_herum.positions import Position, Turn
from simlib.summ_herum.previews import after_frog, capture_chances

_ROOM = 2_000  # Ways in which a turn is tried. It is enough for the frog die and three of a rule's own.


class Danger(NamedTuple):
    chance: float  # The highest, if it depends on the flight or on an answer.
    varies: bool
    is_at_stake: bool  # Whether a bee can be there when the frog moves.

    def __str__(self) -> str:
        if self.chance < 0.01:
            return "<1%"
        return f"{'≤' if self.varies else ''}{self.chance:.0%}"


def dangers(position: Position, moves: Sequence[Any], in_next_turn: bool = False) -> dict[int, Danger]:
    """Return the squares on which a bee could be taken in this turn, if one of these moves is played.

    Between a flight and the tongue, `moves` are answers. `in_next_turn` is for a player who has already seen
    the frog go first. It asks about his move after that, with the bees taken to stay where they are.
    """
    scene = after_frog(position) if in_next_turn else position
    judge = _caught_next if in_next_turn else _caught
    at_stake: defaultdict[int, list[float]] = defaultdict(list)
    flown: set[Place | None] = set()  # For each move, the place that is left before the frog moves.
    for move in moves:
        frog_first, start, end = move if isinstance(move, Move) else PASS
        left = None if frog_first and not in_next_turn else start
        flown.add(left)
        owners = {place: seat for seat, bees in enumerate(scene.bees) for place in bees if place != left}
        if end is not None:
            owners.setdefault(end, position.seat)
        on_squares = {square: seat for square, seat in owners.items() if isinstance(square, int)}
        spans = _chances(position, move, partial(judge, owners=on_squares), _ROOM).T
        for square, span in zip(on_squares, spans, strict=True):
            at_stake[square] += span.tolist()
    reaches = [] if changes_turns(position) else [capture_chances(scene, left) for left in flown]
    reach = dict(enumerate(zip(*reaches, strict=True)))
    return {
        square: Danger(max(chances), max(chances) - min(chances) > 1e-9, square in at_stake)
        for square, chances in sorted({**reach, **at_stake}.items())
        if max(chances)
    }


def changes_turns(position: Position) -> bool:
    """Whether a typed rule acts on a turn, so that the tongue's usual reach says nothing of empty squares."""
    hooks = position.rules.house.hooks
    return bool(hooks.after_move or hooks.after_turn)


def _chances(
    position: Position, move: Any, judge: Callable[[Any], Sequence[float]], room: int
) -> NDArray[np.float64]:
    """Two rows: each bee's chance to be taken if every question gets its safest answer, and its riskiest.

    `judge` gives each bee's chance once the turn is whole.
    """
    parts = []
    for step, chance, left in chance_outcomes(position, move, 0, room):
        if left < (2 if step.whole else 2 * len(step.after.moves)):  # With less, some would be only sampled.
            raise ValueError("the rules' rolls and questions can go too many ways")
        if step.whole:
            parts.append(chance * np.array([judge(step.whole)] * 2))
        else:
            answers = step.after.moves
            each = np.array([_chances(step.after, answer, judge, left // len(answers)) for answer in answers])
            parts.append(chance * np.array([each[:, 0].min(axis=0), each[:, 1].max(axis=0)]))
    return np.sum(parts, axis=0)


def _caught(turn: Turn, owners: Mapping[int, int]) -> list[bool]:
    """Say of the bee on each of these squares whether the turn took it.

    A typed rule may put a captured bee back, move one into the tongue's way, or send one home.
    """
    before = _with_face(turn.before, FACES.index(turn.face or "black"))
    plain = before.mechanics.play_turn(before, turn.move, Luck(0)).after

    def is_caught(square: int, seat: int) -> bool:
        bees = turn.after.bees[seat]
        if square in bees:
            return False
        if turn.victim == seat and turn.tongue_stop == square:
            return True
        if square == turn.move.start != turn.move.end:  # It flew away after the frog's move.
            return False
        was_moved_into_reach = turn.victim == seat and (turn.tongue_stop, seat) not in owners.items()
        return was_moved_into_reach or bees.count("hive") > plain.bees[seat].count("hive")

    return [is_caught(square, seat) for square, seat in owners.items()]


def _caught_next(turn: Turn, owners: Mapping[int, int]) -> list[float]:
    """Return the chance that the frog's move after this turn takes a bee on each of these squares."""
    ahead = capture_chances(_with_face(turn.after, UNROLLED))
    return [0.0 if turn.after.over else ahead[square] for square in owners]


def _with_face(position: Position, face: int) -> Position:
    return position.with_packed(with_fields(position.packed, {FACE: face}))
