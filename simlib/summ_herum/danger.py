"""The chance that the frog's next move takes a bee, found by playing the turn with each face of his die."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from simlib.core.game.luck import Luck
from simlib.core.game.outcomes import outcomes
from simlib.core.game.positions import changed
from simlib.summ_herum.boards.board import FACES
from simlib.summ_herum.engine import UNROLLED
from simlib.summ_herum.frames import FACE
from simlib.summ_herum.moves import Move
from simlib.summ_herum.positions import Position
from simlib.summ_herum.previews import after_frog, capture_chances
from simlib.summ_herum.turns import Turn

_ROOM = 600  # Ways in which a turn is tried. It is enough for the frog die and a rule's own two.


class Danger(NamedTuple):
    chance: float  # The highest, if it depends on the flight.
    varies: bool
    is_at_stake: bool  # Whether a bee can be there when the frog moves.

    def __str__(self) -> str:
        return f"{'≤' if self.varies else ''}{self.chance:.0%}"


def dangers(position: Position, moves: Sequence[Move]) -> dict[int, Danger]:
    """The squares on which a bee could be taken after one of these moves, which are all of one order.

    If the frog goes first, his next move is in the next turn, and the bees are taken to stay where they are.
    """
    scene = after_frog(position) if moves[0].frog_first else position
    at_stake: defaultdict[int, list[float]] = defaultdict(list)
    for move in moves:
        for square, chance in _after(position, scene, move).items():
            at_stake[square].append(chance)
    supposed = [capture_chances(scene, start) for start in {move.start for move in moves}]
    found = {}
    for square, guesses in enumerate(zip(*supposed, strict=True)):
        if highest := max(chances := at_stake.get(square, guesses)):
            found[square] = Danger(highest, highest - min(chances) > 1e-9, square in at_stake)
    return found


def _after(position: Position, scene: Position, move: Move) -> dict[int, float]:
    """For each square that holds a bee once this one has flown, the chance that it is taken."""
    owners = {place: seat for seat, bees in enumerate(scene.bees) for place in bees if place != move.start}
    owners |= {} if move.end is None else {move.end: position.seat}
    on_squares = {square: seat for square, seat in owners.items() if isinstance(square, int)}
    chances = _chances(position, move, on_squares, _ROOM)
    return {square: chances[square] for square in on_squares}


def _chances(position: Position, move: Move, owners: Mapping[int, int], room: int) -> Mapping[int, float]:
    """If a rule asks a question on the way, each square has the chance of its worst answer."""
    chances: Counter[int] = Counter()
    for step, chance, left in outcomes(position, move, 0, room):
        if turn := step.whole:
            taken: Mapping[int, float] = _taken(turn, owners)  # type: ignore[arg-type]
        else:
            answers = step.after.moves[:left]
            each = [_chances(step.after, answer, owners, left // len(answers)) for answer in answers]
            taken = {square: max(found[square] for found in each) for square in owners}
        chances.update({square: chance * taken[square] for square in owners})
    return chances


def _taken(turn: Turn, owners: Mapping[int, int]) -> dict[int, float]:
    """A typed rule may put a captured bee back, or send one home that the tongue has missed."""
    after = turn.after
    if turn.move.frog_first:
        ahead = capture_chances(_with_face(after, UNROLLED))
        return {square: 0.0 if after.over else ahead[square] for square in owners}
    plain = _with_face(turn.before, FACES.index(turn.face or "black"))._turn(turn.move, Luck(0)).after
    return {
        square: square not in after.bees[seat]
        and (
            (turn.victim, turn._square) == (seat, square)
            or after.bees[seat].count("hive") > plain.bees[seat].count("hive")
        )
        for square, seat in owners.items()
    }


def _with_face(position: Position, face: int) -> Position:
    return position._with_frame(changed(position._frame, {FACE: face}))
