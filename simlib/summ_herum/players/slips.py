"""The model child, with another rate of slips."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from simlib.core.compiler.jit import compiled
from simlib.core.compiler.rng import below, draw
from simlib.core.game.strategy import Moves, Strategy, Tables
from simlib.core.inputs.checks import chance
from simlib.core.rules.rules import typed_number
from simlib.summ_herum.engine import View
from simlib.summ_herum.players import strategies

SLIP = 0.2  # That of the built-in strategy.
_STEPS = 10_000  # A rate is kept to four decimals, so that a name says all of it.


@dataclass(frozen=True, eq=False, repr=False)
class _Child(Strategy):
    steps: int = 0

    @property
    def is_built_in(self) -> bool:
        return True

    def __reduce__(self) -> tuple[Callable[..., Strategy], tuple[object, ...]]:
        return _with_steps, (self.steps,)


def child(slip: float = SLIP) -> Strategy:
    """The strategy `child`, making any legal move in this share of its turns.

    Its name, such as "child(slip=0.3)", will do wherever a strategy's name goes.
    """
    return _with_steps(round(_STEPS * chance("slip", slip)))


def child_named(name: str) -> Strategy | None:
    found = re.fullmatch(r"child\(slip=(.*)\)", name)
    return child(typed_number(found[1])) if found else None


@cache
def _with_steps(steps: int) -> Strategy:
    if steps == _STEPS * SLIP:
        return strategies.child
    return _Child(f"child(slip={steps / _STEPS:g})", _slipping, lambda rules: [steps], steps=steps)


@compiled
def _slipping(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    """`child`, with another rate of slips."""
    if below(rng, _STEPS) < tables[0]:
        return below(draw(rng, -2), len(moves))
    return strategies.head_for_blossom(view, moves, rng)
