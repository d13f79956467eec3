"""The strategy `child` with any rate of slips. A *slip* is a turn in which it makes a random move."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from simlib.core.compiler.jit import compiled
from simlib.core.compiler.rng import below
from simlib.core.game.strategy import Moves, Strategy, Tables
from simlib.core.inputs.checks import check_probability
from simlib.core.inputs.typed_numbers import parse_typed_number
from simlib.summ_herum.engine import View
from simlib.summ_herum.players import strategies

SLIP = 0.2  # The rate of the built-in strategy.
# A rate is kept as a whole number of slips in so many turns. That is four decimals, so a name says all of it.
_PER_TURNS = 10_000


@dataclass(frozen=True, eq=False, repr=False)
class _Child(Strategy):
    """A child with another rate than the usual. It counts as built in, since its name says all about it."""

    slips: int = 0

    @property
    def is_built_in(self) -> bool:
        return True

    def __reduce__(self) -> tuple[Callable[..., Strategy], tuple[object, ...]]:
        return _child_with_slips, (self.slips,)


def child(slip: float = SLIP) -> Strategy:
    """Return the strategy `child`, making any legal move in this share of its turns.

    Its name, such as "child(slip=0.3)", will do wherever a strategy's name goes.
    """
    return _child_with_slips(round(_PER_TURNS * check_probability("slip", slip)))


def child_from_name(name: str) -> Strategy | None:
    """Return the child that a name such as "child(slip=0.3)" stands for, or None for any other name."""
    match = re.fullmatch(r"child\(slip=(.*)\)", name)
    return child(parse_typed_number(match[1])) if match else None


@cache
def _child_with_slips(slips: int) -> Strategy:
    if slips == _PER_TURNS * SLIP:
        return strategies.child
    return _Child(f"child(slip={slips / _PER_TURNS:g})", _choose_as_child, lambda rules: [slips], slips=slips)


@compiled
def _choose_as_child(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    """`child`, with another rate of slips."""
    if below(rng, _PER_TURNS) < tables[0]:
        return strategies.pick_by_slip(moves, rng)
    return strategies.head_for_blossom(view, moves, rng)
