"""A player: a strategy that is ready to play under some rules, with its tables prepared and code compiled."""

import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numba
import numpy as np

from simlib.core.compiler.crossing import TABLES, Tables, address_of, guard_compiler, types
from simlib.core.compiler.jit import compiled
from simlib.core.game.strategy import Moves, Strategy, StrategyError
from simlib.core.inputs.checks import short_repr
from simlib.core.rules.assumptions import house_caveat
from simlib.core.rules.rules import BaseRules
from simlib.core.system import interrupts

ArgumentTypes = tuple[Any, ...]  # The numba types of (view, moves, tables, rng) in one game.

_WRITES_TO_TABLES = (
    "writes to its tables, but a strategy remembers nothing between turns. "
    "For room to work in during a turn, write to tables.copy()"
)


@dataclass(frozen=True, eq=False)
class Player:
    """A strategy for one batch or one match. It travels to a worker with a user's tables already prepared."""

    strategy: Strategy
    rules: BaseRules
    is_for_batch: bool = True

    def __post_init__(self) -> None:
        if self.strategy.assumptions:
            self.strategy.assumptions.check(self.rules)

    @property
    def caveat(self) -> str:
        """The sentences that say which of the rules the strategy does not plan for. It may be empty."""
        assumptions = self.strategy.assumptions
        if assumptions:
            return replace(assumptions, name=self.strategy.name).caveat(self.rules)
        return house_caveat(self.rules) if self.is_trusted else ""

    @cached_property
    def is_compiled(self) -> bool:
        return self.strategy.is_compiled

    @cached_property
    def is_trusted(self) -> bool:
        """Whether it is compiled code of our own."""
        return self.is_compiled and not self.strategy.is_users

    @cached_property
    def choose(self) -> Callable[..., object]:
        """The function that picks the moves of a strategy that is written in Python."""
        if self.strategy.learn:
            return self.strategy.learn(self.rules, self.is_for_batch)
        return self.strategy.choose

    def address(self, argument_types: ArgumentTypes) -> int:
        """Return the address of the strategy's compiled code, for a game that passes it these types."""
        return _compile_strategy(self.strategy.choose, self.strategy.name, argument_types).address

    @property
    def tables(self) -> Tables:
        """The numbers that the strategy's `prepare` works out for these rules."""
        if self.strategy.is_users:
            return as_read_only(self._users_tables)
        return _built_in_tables(self.strategy, self.rules.built_in())

    @cached_property
    def _users_tables(self) -> Tables:
        with interrupts.allow():
            numbers = self.strategy.prepare(self.rules) if self.strategy.prepare else np.zeros(0)
        if numbers is not None:  # numpy would take None for NaN.
            with suppress(TypeError, ValueError):
                return np.array(numbers, np.float32).ravel()
        raise StrategyError(
            f"strategy {self.strategy.name!r}: prepare must return numbers, not {short_repr(numbers)}"
        )

    def check_tables(self) -> None:
        """Refuse a user's strategy that has written to its tables. Call this before play, and again after.

        The compiler refuses most such writes, but it lets a few through, such as those to `tables.flat`.
        """
        if self.strategy.is_users and self._first_checksum != zlib.crc32(self.tables.data):
            raise StrategyError(f"strategy {self.strategy.name!r} {_WRITES_TO_TABLES}")

    @cached_property
    def _first_checksum(self) -> int:
        return zlib.crc32(self.tables.data)


def as_read_only(tables: Tables) -> Tables:
    """Return the numbers as compiled strategies take them: a flat array of float32 that cannot be written."""
    view = np.ascontiguousarray(tables, np.float32).ravel().view()
    view.flags.writeable = False
    return view


@lru_cache(maxsize=6)
def _built_in_tables(strategy: Strategy, rules: BaseRules) -> Tables:
    return as_read_only(np.asarray(strategy.prepare(rules) if strategy.prepare else []))


# Compiling a strategy.


class _CompiledStrategy(NamedTuple):
    address: int
    function: Any  # It is held here, since the code at the address lives only as long as it does.


@lru_cache(maxsize=256)
def _compile_strategy(choose: Any, name: str, argument_types: ArgumentTypes) -> _CompiledStrategy:
    with guard_compiler():
        try:
            choose.compile(argument_types)
        except Exception as error:  # It is not always a NumbaError: `tables += 1` trips the compiler itself.
            reason = _explain_compile_error(choose, argument_types, error)
            raise StrategyError(f"strategy {name!r} {reason}") from None

        return_type = choose.overloads[argument_types].signature.return_type
        _check_return_type(name, return_type)
        if types.unliteral(return_type) != types.int64:
            choose = _wrap_to_return_int64(choose)
            choose.compile(argument_types)
        return _CompiledStrategy(address_of(choose, argument_types), choose)


def _explain_compile_error(choose: Any, argument_types: ArgumentTypes, error: Exception) -> str:
    """Say why a strategy does not compile. If it does with writable tables, it must be writing to them."""
    writable_tables = TABLES.copy(readonly=False)
    try:
        choose.compile(tuple(writable_tables if kind == TABLES else kind for kind in argument_types))
    except Exception:
        cause = re.sub(r"Record\(.*?;(True|False)\)", "Record", str(error))  # numba lists every field.
        return f"does not compile for this game: {cause}"
    return _WRITES_TO_TABLES


def _check_return_type(name: str, return_type: Any) -> None:
    if isinstance(types.unliteral(return_type), types.Integer | types.Boolean):
        return
    if isinstance(return_type, types.Optional):
        what = "nothing on some path"
    elif return_type == types.none:
        what = "nothing"
    else:
        what = f"a value of type {return_type}"
    raise StrategyError(
        f"strategy {name!r} returns {what}: it must return the index of its move, "
        "as `return best(moves, rng)` does"
    )


def _wrap_to_return_int64(choose: Any) -> Any:
    """Wrap a strategy that returns another integer or a bool, since a call by address expects an int64."""

    def choose_as_int64(view: tuple[object, ...], moves: Moves, tables: Tables, rng: int) -> int:
        return numba.int64(choose(view, moves, tables, rng))

    return compiled(choose_as_int64)
