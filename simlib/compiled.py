"""What a compiled strategy of your own is made from. The manual's page on strategies has examples."""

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


@inlined
def points_after(view: hop.View, move: Record) -> int:
    """Crocodile Hop: the points still alive after this move's bite."""
    return hop.score(hop.play(view.rules, view.state, move))


@inlined
def tiles_left(view: hop.View, pile: int) -> int:
    """Crocodile Hop: the height of a pile."""
    return hop.of_pile(view.state.face_down, pile) + (hop.of_pile(view.state.face_up, pile) != hop.NOWHERE)


@inlined
def steps_left(view: race.View, move: Record) -> int:
    """Summ herum: steps from this move's end to the blossom. 255 for a pass."""
    return int64(view.rules.steps[view.state.seat, move.end])


@inlined
def capture_chance(view: race.View, move: Record) -> float:
    """Summ herum: the chance that the frog takes one of the mover's bees in this turn."""
    chance = 0.0
    for face in range(4):
        captured = race.take_turn(view.rules, view.state, move, face)[2] == view.state.seat
        chance += captured * race.face_chance(view, face)
    return chance
