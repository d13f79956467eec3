"""What a strategy is, and the one adapter that lets a plain Python function be one."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numba.extending import is_jitted
from numpy.typing import NDArray

from simlib.core.checks import brief
from simlib.core.jit import compiled, inlined
from simlib.core.rng import draw

Tables = NDArray[np.float32]
Moves = Any  # A record array of a game's legal moves, each with a `worth` for the strategy to fill in.
Choose = Callable[[Any, Moves, Tables, int], int]


class StrategyError(ValueError):
    """A strategy raised an exception or chose an illegal move."""


@dataclass(frozen=True)
class Strategy:
    """A named way to play: compiled, or a plain function of (view, moves, rng)."""

    name: str
    choose: Callable[..., Any]
    prepare: Callable[[Any], Any] | None = None
    clairvoyant: bool = False

    @property
    def is_compiled(self) -> bool:
        return bool(is_jitted(self.choose))

    @property
    def about(self) -> str:
        return inspect.getdoc(self.choose) or ""

    def __repr__(self) -> str:
        return f"<strategy {self.name}>"


def strategy(
    prepare: Callable[[Any], Any] | None = None, *, clairvoyant: bool = False
) -> Callable[[Choose], Strategy]:
    """Compile `choose(view, moves, tables, rng)`, which returns the index of its move.

    `prepare(rules)` runs once, in Python, and gives the numbers that arrive as `tables`.
    """
    return lambda choose: Strategy(choose.__name__, compiled(choose), prepare, clairvoyant)


def strategies_in(namespace: dict[str, Any]) -> dict[str, Strategy]:
    """A module's strategies by name, in the order written, so that there is no list to keep."""
    return {each.name: each for each in namespace.values() if isinstance(each, Strategy)}


@lru_cache(maxsize=6)
def tables_for(player: Strategy, rules: Any) -> Tables:
    return np.require(player.prepare(rules) if player.prepare else [], np.float32, ["C", "W"]).ravel()


@inlined
def best(moves: Moves, rng: int) -> int:
    """The index of the move of highest `worth`, uniform among equals."""
    top, i, last = -(2**63), 0, len(moves) - 1
    while True:  # Four at a time, since the end of a short loop is always mispredicted.
        for _ in range(4):
            # One integer ranks a move: its worth, then the lot it draws, then its index.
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


def guarded(player: Strategy, position_of: Callable[[Any], Any], game: int) -> Choose:
    """Either kind of strategy as a Python `choose` that says who failed, and where."""

    def choose(view: Any, moves: Moves, tables: Tables, rng: int) -> int:
        position = position_of(view)
        try:
            if player.is_compiled:
                legal: Any = range(len(moves))
                choice = player.choose(view, moves, tables, rng)
            else:
                legal = position.moves
                choice = player.choose(position, list(legal), np.random.default_rng(rng % 2**64))
        except Exception as error:
            raise failure(position, f"raised {type(error).__name__}: {error}") from error
        try:
            return int(legal.index(choice))
        except ValueError:
            raise failure(position, f"chose {brief(choice)}, which is not one of the legal moves") from None

    def failure(position: Any, what: str) -> StrategyError:
        return StrategyError(f"strategy {player.name!r} in game {game}, turn {position.turn}, {what}")

    return choose
