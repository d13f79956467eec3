"""The chance that the frog's next move takes a bee, found by playing the turn with each face of his die."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from simlib.summ_herum.board import FACES
from simlib.summ_herum.engine import UNROLLED
from simlib.summ_herum.positions import Move, Position, Turn
from simlib.summ_herum.previews import after_frog, capture_chances
from simlib.summ_herum.referee import Referee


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
    referee = Referee(position.rules, seed=0)  # Not the game's seed, so nothing of its future can show.
    referee.given = position
    referee.start(0)
    at_stake: defaultdict[int, list[float]] = defaultdict(list)
    for move in moves:
        for square, chance in _after(referee, position, scene, move).items():
            at_stake[square].append(chance)
    supposed = [capture_chances(scene, start) for start in {move.start for move in moves}]
    found = {}
    for square, guesses in enumerate(zip(*supposed, strict=True)):
        if highest := max(chances := at_stake.get(square, guesses)):
            found[square] = Danger(highest, highest - min(chances) > 1e-9, square in at_stake)
    return found


def _after(referee: Referee, position: Position, scene: Position, move: Move) -> dict[int, float]:
    """For each square that holds a bee once this one has flown, the chance that it is taken."""
    owners = {place: seat for seat, bees in enumerate(scene.bees) for place in bees if place != move.start}
    owners |= {} if move.end is None else {move.end: position.seat}
    chances = {square: 0.0 for square in owners if isinstance(square, int)}
    die = (position.face,) if position.face else position.rules.board.frog_die
    for face, count in Counter(die).items():
        rolled = position._with(_face=FACES.index(face), moves=position.moves)
        referee.load_state(rolled)  # Or the referee could go on from a position that it holds, with its face.
        plain = replace(referee.turn(rolled, position.moves.index(move)), before=position)
        after = referee.under_house_rules(plain).after
        if move.frog_first:
            ahead = capture_chances(after._with(_face=UNROLLED, moves=()))
            return {square: 0.0 if after.over else ahead[square] for square in chances}
        for square in chances:
            chances[square] += count / len(die) * _is_taken(square, owners[square], plain, after)
    return chances


def _is_taken(square: int, seat: int, plain: Turn, after: Position) -> bool:
    """A typed rule may put a captured bee back, or send one home that the tongue has missed."""
    if square in after.bees[seat]:
        return False
    if plain.victim == seat and plain.after.tongue == square:
        return True
    return after.bees[seat].count("hive") > plain.after.bees[seat].count("hive")
