"""What a strategy is, and the pieces that compiled ones are made from."""

import importlib
import inspect
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numba.extending import is_jitted
from numpy.typing import ArrayLike

from simlib.core.compiler.crossing import Tables
from simlib.core.compiler.jit import Records, compiled, inlined, is_ours
from simlib.core.compiler.rng import draw
from simlib.core.compiler.snapshots import snapshot
from simlib.core.inputs.signatures import signature_of
from simlib.core.rules.rules import BaseRules
from simlib.core.rules.shortcuts import Shortcut

Moves = Records  # A game's legal moves, each with a `worth` for the strategy to fill in.
Choose = Callable[[Any, Moves, Tables, int], int]  # The first is its game's `View`.
Prepare = Callable[[Any], ArrayLike]  # It takes the rules of whichever game the strategy is for.


class StrategyError(ValueError):
    """A strategy raised an exception or chose an illegal move."""


@dataclass(frozen=True, eq=False)
class Strategy:
    """A named way to play: compiled, or a plain function of (view, moves, rng)."""

    name: str
    choose: Callable[..., Any]
    prepare: Prepare | None = None
    clairvoyant: bool = False
    shortcut: Shortcut | None = None
    # Given the rules, and whether they are for a whole batch, it returns a `choose` that knows them.
    learn: Callable[[Any, bool], Callable[..., Any]] | None = None

    def __call__(self, position: Any, moves: Sequence[Any], rng: np.random.Generator) -> Any:
        """Its choice among some of the legal moves, so that one strategy can hand over to another."""
        if not self.is_compiled:
            return self.choose(position, moves, rng)
        return position.ask_compiled(self, moves, rng)

    @cached_property
    def is_compiled(self) -> bool:
        return bool(is_jitted(self.choose))

    @cached_property
    def is_users(self) -> bool:
        return not is_ours(self.choose)

    @property
    def is_built_in(self) -> bool:
        """Whether its name says all that there is to know about it."""
        module = None if self.is_users else importlib.import_module(self.choose.__module__)
        return getattr(module, self.name, None) is self

    @property
    def about(self) -> str:
        return inspect.getdoc(self.choose) or ""

    @property
    def label(self) -> str:
        """Its name, and a warning if it does not play fair."""
        return f"{self.name} (sees the piles)" if self.clairvoyant else self.name

    def refusal(self, rules: BaseRules) -> str | None:
        """Why it cannot play under these rules, as far as that is known without solving or compiling."""
        try:
            if self.shortcut:
                self.shortcut.check(rules)
        except ValueError as error:
            return str(error)
        return None

    def as_it_stands(self) -> "Strategy":
        """With the values that a user's globals have now."""
        return replace(self, choose=snapshot(self.choose)) if self.is_users and self.is_compiled else self

    @cached_property
    def _identity(self) -> Hashable:
        # By id, since a user's callable need not be hashable. A bound method is made anew at each use.
        parts = (
            [self.choose.__self__, self.choose.__func__] if inspect.ismethod(self.choose) else [self.choose]
        )
        return self.name, self.clairvoyant, *map(id, [*parts, self.prepare])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Strategy) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __reduce__(self) -> tuple[Callable[..., "Strategy"], tuple[object, ...]]:
        if self.is_built_in:
            return _built_in, (self.choose.__module__, self.name)
        return Strategy, (self.name, self.choose, self.prepare, self.clairvoyant, self.shortcut, self.learn)

    def __repr__(self) -> str:
        return f"<strategy {self.name}>"


StrategyLike = str | Strategy | Callable[..., object]


def _built_in(module: str, name: str) -> Strategy:
    return getattr(importlib.import_module(module), name)


def strategy(
    prepare: Prepare | None = None, *, clairvoyant: bool = False, shortcut: Shortcut | None = None
) -> Callable[[Choose], Strategy]:
    """Compile `choose(view, moves, tables, rng)`, which returns the index of its move.

    `prepare(rules)` runs once a batch, in Python, and gives the numbers that arrive as `tables`.
    """
    if inspect.isfunction(prepare) and len(signature_of(prepare).parameters) == 4:
        raise ValueError("write @strategy() with its brackets, or @strategy(prepare=...)")
    return lambda choose: Strategy(choose.__name__, compiled(choose), prepare, clairvoyant, shortcut)


def strategies_in(namespace: Mapping[str, object]) -> dict[str, Strategy]:
    """A module's strategies by name, in the order written, so that there is no list to keep."""
    return {each.name: each for each in namespace.values() if isinstance(each, Strategy)}


@inlined
def best(moves: Moves, rng: int) -> int:
    """The index of the move of highest `worth`, uniform among equals.

    One integer ranks a move, so that the highest can be found with no branch:

        bit  63 ........ 32 | 31 ......... 8 | 7 ... 0
             its worth      | a random lot   | its index
    """
    top, i, last = -(2**63), 0, len(moves) - 1
    while True:  # Four at a time, since the end of a short loop is always mispredicted.
        for _ in range(4):
            # Adding 0 turns -0 into 0. Flipping a negative float's other bits makes floats sort as integers.
            bits = np.int64(np.float32(moves[i & 0xFF].worth + np.float32(0)).view(np.int32))
            worth = bits ^ bits >> 31 & 0x7FFFFFFF
            top = max(top, worth << 32 | draw(rng, i) & 0xFFFFFF00 | i)  # type: ignore[assignment]
            done, i = i >= last, min(i + 1, last)
        if done:
            return top & 0xFF


@inlined
def top_move(moves: Moves) -> int:
    """The index of the first move of highest `worth`."""
    index = 0
    for i in range(1, len(moves)):
        if moves[i].worth > moves[index].worth:
            index = i
    return index
