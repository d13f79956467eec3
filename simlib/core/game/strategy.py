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
from simlib.core.compiler.jit import Records, compiled, inlined, trailing_zeros
from simlib.core.compiler.rng import draw
from simlib.core.compiler.snapshots import snapshot
from simlib.core.inputs.origins import is_simlib_function
from simlib.core.inputs.signatures import signature_of
from simlib.core.rules.assumptions import Assumptions
from simlib.core.rules.rules import BaseRules

Moves = Records  # A game's legal moves, each with a `worth` for the strategy to fill in.
Choose = Callable[[Any, Moves, Tables, int], int]  # A compiled strategy takes (view, moves, tables, rng).
Prepare = Callable[[Any], ArrayLike]  # It takes the rules of whichever game the strategy is for.

# These are the parts of the integer by which `best` ranks a move.
_INDEX_BITS = 0xFF
_LOT_BITS = 0xFFFFFF00
_LOWEST_RANK = -(2**63)


class StrategyError(ValueError):
    """A strategy raised an exception or chose an illegal move."""


@dataclass(frozen=True, eq=False)
class Strategy:
    """A named way to play: either compiled, or a plain function of (position, moves, rng)."""

    name: str
    choose: Callable[..., Any]
    prepare: Prepare | None = None  # It works out a compiled strategy's `tables` from the rules.
    clairvoyant: bool = False  # Whether it may see what is hidden from the players.
    assumptions: Assumptions | None = None  # The rules that its solver or its estimate understands.
    # Given the rules, and whether they are for a whole batch, it returns a `choose` that knows them.
    learn: Callable[[Any, bool], Callable[..., Any]] | None = None

    def __call__(self, position: Any, moves: Sequence[Any], rng: np.random.Generator) -> Any:
        """Return its choice among some of the legal moves, so that one strategy can hand over to another."""
        if not self.is_compiled:
            return self.choose(position, moves, rng)
        return position.ask_compiled(self, moves, rng)

    @cached_property
    def is_compiled(self) -> bool:
        return bool(is_jitted(self.choose))

    @cached_property
    def is_users(self) -> bool:
        """Whether its code comes from outside simlib."""
        return not is_simlib_function(self.choose)

    @property
    def is_built_in(self) -> bool:
        """Whether a module of ours has it under its name, so that the name says all there is to know."""
        if self.is_users:
            return False
        module = importlib.import_module(self.choose.__module__)
        return getattr(module, self.name, None) is self

    @property
    def about(self) -> str:
        """Its function's docstring."""
        return inspect.getdoc(self.choose) or ""

    @property
    def label(self) -> str:
        """Its name, and a warning if it does not play fair."""
        return f"{self.name} (sees the piles)" if self.clairvoyant else self.name

    def refusal(self, rules: BaseRules) -> str | None:
        """Say why it cannot play under these rules, as far as that is known without solving or compiling."""
        if self.assumptions:
            try:
                self.assumptions.check(rules)
            except ValueError as error:
                return str(error)
        return None

    def with_current_globals(self) -> "Strategy":
        """Return a user's compiled strategy with the values that its globals have now, or else itself."""
        if self.is_users and self.is_compiled:
            return replace(self, choose=snapshot(self.choose))
        return self

    @cached_property
    def _identity(self) -> Hashable:
        """What makes two strategies equal. Functions go by id, since a user's need not be hashable."""
        choose_id: Hashable = id(self.choose)
        if inspect.ismethod(self.choose):  # A bound method is made anew at each use.
            choose_id = id(self.choose.__self__), id(self.choose.__func__)
        return self.name, self.clairvoyant, choose_id, id(self.prepare)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Strategy) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __reduce__(self) -> tuple[Callable[..., "Strategy"], tuple[object, ...]]:
        if self.is_built_in:
            return _import_strategy, (self.choose.__module__, self.name)
        fields = (self.name, self.choose, self.prepare, self.clairvoyant, self.assumptions, self.learn)
        return Strategy, fields

    def __repr__(self) -> str:
        return f"<strategy {self.name}>"


StrategyLike = str | Strategy | Callable[..., object]  # What users may give where a strategy is wanted.


def _import_strategy(module: str, name: str) -> Strategy:
    return getattr(importlib.import_module(module), name)


def strategy(
    prepare: Prepare | None = None, *, clairvoyant: bool = False, assumptions: Assumptions | None = None
) -> Callable[[Choose], Strategy]:
    """Compile `choose(view, moves, tables, rng)`, which returns the index of its move.

    `prepare(rules)` runs once a batch, in Python, and gives the numbers that arrive as `tables`.
    """
    # Without its brackets, the decorator would get the strategy itself in place of `prepare`.
    if inspect.isfunction(prepare) and len(signature_of(prepare).parameters) == 4:
        raise ValueError("write @strategy() with its brackets, or @strategy(prepare=...)")
    return lambda choose: Strategy(choose.__name__, compiled(choose), prepare, clairvoyant, assumptions)


def strategies_in(namespace: Mapping[str, object]) -> dict[str, Strategy]:
    """Return a module's strategies by name, in the order written, so that there is no list to keep."""
    return {value.name: value for value in namespace.values() if isinstance(value, Strategy)}


@inlined
def best(moves: Moves, rng: int) -> int:
    """Return the index of the move of highest `worth`. Among equals, each is as likely as any other.

    One integer ranks a move, so that the highest can be found with no branch:

        bit  63 ........ 32 | 31 ......... 8 | 7 ... 0
             its worth      | a random lot   | its index
    """
    top_rank = _LOWEST_RANK
    last = len(moves) - 1
    i = 0
    while True:
        # The end of a short loop is always mispredicted. So it takes four moves at a time, and ranks the last
        # move again if there are too few.
        for _ in range(4):
            # Adding 0 turns -0 into 0. Flipping a negative float's other bits makes floats sort as integers.
            bits = np.int64(np.float32(moves[i & _INDEX_BITS].worth + np.float32(0)).view(np.int32))
            worth = bits ^ ((bits >> 31) & 0x7FFFFFFF)
            rank = (worth << 32) | (draw(rng, i) & _LOT_BITS) | i
            top_rank = max(top_rank, rank)  # type: ignore[assignment]
            is_done = i >= last
            i = min(i + 1, last)
        if is_done:
            return top_rank & _INDEX_BITS


@inlined
def pick_by_lot(equals: int, rng: int) -> int:
    """Return the index that `best` would pick among moves of equal worth. `equals` has a bit for each."""
    if not equals & (equals - 1):
        return trailing_zeros(equals)
    top_rank = 0
    while equals:
        i = trailing_zeros(equals)
        top_rank = max(top_rank, (draw(rng, i) & _LOT_BITS) | i)
        equals &= equals - 1
    return top_rank & _INDEX_BITS


@inlined
def top_move(moves: Moves) -> int:
    """Return the index of the first move of highest `worth`."""
    index = 0
    for i in range(1, len(moves)):
        if moves[i].worth > moves[index].worth:
            index = i
    return index
