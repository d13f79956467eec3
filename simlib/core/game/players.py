"""A strategy made ready to play under some rules: its tables prepared, and its code compiled."""

import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numba
import numpy as np

from simlib.core.compiler.crossing import TABLES, Tables, address_of, compiling, types
from simlib.core.compiler.jit import compiled
from simlib.core.game.strategy import Moves, Strategy, StrategyError
from simlib.core.inputs.checks import brief
from simlib.core.rules.rules import BaseRules
from simlib.core.rules.shortcuts import house_caveat
from simlib.core.system import interrupts

Types = tuple[Any, ...]

_WRITES = (
    "writes to its tables, but a strategy remembers nothing between turns. "
    "For room to work in during a turn, write to tables.copy()"
)


@dataclass(frozen=True, eq=False)
class Player:
    """It lasts for one batch or one match, and travels to a worker with a user's tables already prepared."""

    strategy: Strategy
    rules: BaseRules
    is_for_batch: bool = True

    def __post_init__(self) -> None:
        if self.strategy.shortcut:
            self.strategy.shortcut.check(self.rules)

    @property
    def caveat(self) -> str:
        """Which of the rules the strategy does not plan for, if any."""
        if shortcut := self.strategy.shortcut:
            return replace(shortcut, name=self.strategy.name).caveat(self.rules)
        return house_caveat(self.rules) if self.is_trusted else ""

    @cached_property
    def is_trusted(self) -> bool:
        """Whether it is compiled code of our own."""
        return self.is_compiled and not self.strategy.is_users

    @cached_property
    def is_compiled(self) -> bool:
        return self.strategy.is_compiled

    @cached_property
    def choose(self) -> Callable[..., object]:
        """The function that picks the moves of a strategy that is written in Python."""
        learn = self.strategy.learn
        return learn(self.rules, self.is_for_batch) if learn else self.strategy.choose

    @property
    def tables(self) -> Tables:
        if self.strategy.is_users:
            return read_only(self._users_tables)
        return _our_tables(self.strategy, self.rules.built_in())

    @cached_property
    def _users_tables(self) -> Tables:
        with interrupts.allowed():
            found = self.strategy.prepare(self.rules) if self.strategy.prepare else np.zeros(0)
        try:
            if found is not None:
                return np.array(found, np.float32).ravel()
        except (TypeError, ValueError):
            pass
        raise StrategyError(
            f"strategy {self.strategy.name!r}: prepare must return numbers, not {brief(found)}"
        )

    def check_tables(self) -> None:
        """Call it before and after play. The compiler lets a few writes through, such as to `tables.flat`."""
        if self.strategy.is_users and self._first_checksum != zlib.crc32(self.tables.data):
            raise StrategyError(f"strategy {self.strategy.name!r} {_WRITES}")

    @cached_property
    def _first_checksum(self) -> int:
        return zlib.crc32(self.tables.data)

    def address(self, arguments: Types) -> int:
        """Of its compiled code, for a game whose strategies take these types."""
        return _compiled_for(self.strategy.choose, self.strategy.name, arguments)[0]


def read_only(tables: Tables) -> Tables:
    view = np.ascontiguousarray(tables, np.float32).ravel().view()
    view.flags.writeable = False
    return view


@lru_cache(maxsize=6)
def _our_tables(strategy: Strategy, rules: BaseRules) -> Tables:
    return read_only(np.asarray(strategy.prepare(rules) if strategy.prepare else []))


@lru_cache(maxsize=256)
def _compiled_for(choose: Any, name: str, arguments: Types) -> tuple[int, Any]:
    """The address, and the function that keeps the code at that address alive."""
    with compiling():
        try:
            choose.compile(arguments)
        except Exception as error:  # Not always a NumbaError: `tables += 1` trips the compiler itself.
            raise StrategyError(f"strategy {name!r} {_why_not(choose, arguments, error)}") from None
        result = choose.overloads[arguments].signature.return_type
        if not isinstance(types.unliteral(result), types.Integer | types.Boolean):
            found = "nothing" if result == types.none else f"a value of type {result}"
            if isinstance(result, types.Optional):
                found = "nothing on some path"
            raise StrategyError(
                f"strategy {name!r} returns {found}: it must return the index of its move, "
                "as `return best(moves, rng)` does"
            )
        if types.unliteral(result) != types.int64:
            choose = _widened(choose)
            choose.compile(arguments)
        return address_of(choose, arguments), choose


def _why_not(choose: Any, arguments: Types, error: Exception) -> str:
    try:
        choose.compile(tuple(TABLES.copy(readonly=False) if each == TABLES else each for each in arguments))
    except Exception:
        cause = re.sub(r"Record\(.*?;(True|False)\)", "Record", str(error))  # numba lists every field.
        return f"does not compile for this game: {cause}"
    return _WRITES


def _widened(choose: Any) -> Any:
    def as_int64(view: tuple[object, ...], moves: Moves, tables: Tables, rng: int) -> int:
        return numba.int64(choose(view, moves, tables, rng))

    return compiled(as_int64)
