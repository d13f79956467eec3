"""The chance that the frog's next move takes a bee, found by playing the turn with each face of his die."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simlib.core.game.luck import Luck
from simlib.core.game.outcomes import outcomes
from simlib.core.game.positions import changed
from simlib.summ_herum.boards.board import FACES
from simlib.summ_herum.engine import UNROLLED
from simlib.summ_herum.frames import FACE
from simlib.summ_herum.moves import PASS, Move
from simlib.summ_herum.positions import Position
from simlib.summ_herum.previews import after_frog, capture_chances
from simlib.summ_herum.turns import Turn

_ROOM = 2_000  # Ways in which a turn is tried. It is enough for the frog die and three of a rule's own.


class Danger(NamedTuple):
    chance: float  # The highest, if it depends on the flight or on an answer.
    varies: bool
    is_at_stake: bool  # Whether a bee can be there when the frog moves.

    def __str__(self) -> str:
        return f"{'≤' if self.varies else ''}{self.chance:.0%}"


def dangers(position: Position, moves: Sequence[Any]) -> dict[int, Danger]:
    """The squares on which a bee could be taken after one of these flights, which are all of one order.

    If the frog goes first, his next move is in the next turn, and the bees are taken to stay where they are.
    Between a flight and the tongue, `moves` are answers.
    """
    flights = [move if isinstance(move, Move) else PASS for move in moves]
    scene = after_frog(position) if flights[0].frog_first else position
    at_stake: defaultdict[int, list[float]] = defaultdict(list)
    for move, (_, start, end) in zip(moves, flights, strict=True):
        owners = {place: seat for seat, bees in enumerate(scene.bees) for place in bees if place != start}
        owners |= {} if end is None else {end: position.seat}
        on_squares = {square: seat for square, seat in owners.items() if isinstance(square, int)}
        for square, span in zip(on_squares, _chances(position, move, on_squares, _ROOM).T, strict=True):
            at_stake[square] += span.tolist()
    starts = set() if changes_turns(position) else {flight.start for flight in flights}
    reach = dict(enumerate(zip(*(capture_chances(scene, start) for start in starts), strict=True)))
    return {
        square: Danger(max(chances), max(chances) - min(chances) > 1e-9, square in at_stake)
        for square, chances in sorted({**reach, **at_stake}.items())
        if max(chances)
    }


def changes_turns(position: Position) -> bool:
    """Whether a typed rule acts on a turn, so that the tongue's usual reach says nothing of empty squares."""
    return any(stage.takes_turn and stage.call for stage in position.rules.house.stages)


def _chances(position: Position, move: Any, owners: Mapping[int, int], room: int) -> NDArray[np.float64]:
    """Two rows: each bee's chance to be taken if every question gets its safest answer, and its riskiest."""
    chances = np.zeros((2, len(owners)))
    for step, chance, left in outcomes(position, move, 0, room):
        if left < (2 if step.whole else 2 * len(step.after.moves)):  # With less, some would be only sampled.
            raise ValueError("the rules' rolls and questions can go too many ways")
        if step.whole:
            chances += chance * np.array(_taken(step.whole, owners))  # type: ignore[arg-type]
        else:
            answers = step.after.moves
            each = np.array(
                [_chances(step.after, answer, owners, left // len(answers)) for answer in answers]
            )
            chances += chance * np.array([each[:, 0].min(axis=0), each[:, 1].max(axis=0)])
    return chances


def _taken(turn: Turn, owners: Mapping[int, int]) -> list[float]:
    """A typed rule may put a captured bee back, move one into the tongue's way, or send one home."""
    after = turn.after
    if turn.move.frog_first:
        ahead = capture_chances(_with_face(after, UNROLLED))
        return [0.0 if after.over else ahead[square] for square in owners]
    plain = _with_face(turn.before, FACES.index(turn.face or "black"))._turn(turn.move, Luck(0)).after
    return [
        square not in after.bees[seat]
        and (
            (turn.victim == seat and (turn._square == square or (turn._square, seat) not in owners.items()))
            or after.bees[seat].count("hive") > plain.bees[seat].count("hive")
        )
        for square, seat in owners.items()
    ]


def _with_face(position: Position, face: int) -> Position:
    return position._with_frame(changed(position._frame, {FACE: face}))
