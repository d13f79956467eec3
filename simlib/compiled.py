"""The pieces for writing a compiled strategy of your own. The manual's page on strategies has examples."""

from simlib.core.compiler.jit import Record, inlined, int64
from simlib.core.compiler.rng import below, draw
from simlib.core.game.strategy import Strategy, best, strategy
from simlib.crocodile_hop import engine as hop
from simlib.summ_herum import engine as race

__all__ = [
    "Strategy",
    "below",
    "best",
    "capture_chance",
    "draw",
    "points_after",
    "steps_left",
    "strategy",
    "tiles_left",
]

_FROG_DIE_OUTCOMES = 4  # The engine numbers the different faces of the frog's die from 0 to 3.


@inlined
def points_after(view: hop.View, move: Record) -> int:
    """Return the points that are still alive after this move's bite, in Crocodile Hop."""
    return hop.score(hop.play(view.rules, view.state, move))


@inlined
def tiles_left(view: hop.View, pile: int) -> int:
    """Return the height of a pile, in Crocodile Hop."""
    has_face_up_tile = hop.of_pile(view.state.face_up, pile) != hop.NOWHERE
    return hop.of_pile(view.state.face_down, pile) + has_face_up_tile


@inlined
def steps_left(view: race.View, move: Record) -> int:
    """Return the steps from this move's end to the blossom, in Summ herum. A pass gives 255."""
    return int64(view.rules.steps[view.state.seat, move.end])


@inlined
def capture_chance(view: race.View, move: Record) -> float:
    """Return the chance that the frog takes one of the mover's bees in this turn, in Summ herum."""
    chance = 0.0
    for face in range(_FROG_DIE_OUTCOMES):
        _, _, victim = race.take_turn(view.rules, view.state, move, face)
        # Multiplying by the comparison saves a branch, which would often be mispredicted.
        chance += (victim == view.state.seat) * race.face_chance(view, face)
    return chance
