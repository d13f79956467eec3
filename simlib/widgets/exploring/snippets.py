"""The snippet of Python that makes an explorer's chart. It assigns to no name, so it overwrites no variable.

It refers to a user's function or class by its name, through its module if it has one that can be imported.
For anything else, such as a lambda, a comment says what the user must define first.
"""

import inspect
import sys
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress

from simlib.batch.batch import Batch
from simlib.core.game.strategy import Strategy
from simlib.core.inputs.literals import is_data, name_or_repr, to_literal
from simlib.core.rules.house import House
from simlib.core.rules.house_rule import HouseRule, parameters_of
from simlib.summ_herum import Board
from simlib.summ_herum.boards.board_file import is_built_in


def chart_snippet(
    setups: Mapping[str, Batch],
    games: int,
    tally: Callable[..., object],
    draw: Callable[..., object],
    options: Mapping[str, object],
) -> str:
    """Return Python that plays each set-up, tallies the games, and draws them with these options."""
    writer = _CodeWriter()
    batches = [f"    {label!r}: {writer.simulate_call(batch, games)}," for label, batch in setups.items()]
    keywords = "".join(f", {name}={value!r}" for name, value in options.items())
    lines = [
        f"import {', '.join(writer.imports)}",
        "",
        *writer.comments,
        f"simlib.charts.{draw.__name__}(simlib.study.{tally.__name__}({{",
        *batches,
        f"}}){keywords})",
    ]
    return "\n".join(lines)


class _CodeWriter:
    """It writes the expressions of one snippet, and collects the imports and comments that they need."""

    def __init__(self) -> None:
        self.imports = ["simlib.charts"]
        self.comments: list[str] = []
        self._ids_by_name: dict[str, int] = {}  # The object that each name stands for in this snippet.
        self._placeholders: dict[Hashable, str] = {}

    def simulate_call(self, batch: Batch, games: int) -> str:
        changes = batch.rules.changes()
        fields = ", ".join(f"{name}={self._field_code(value)}" for name, value in changes.items())
        rules = f"simlib.{batch.game.name}.Rules({fields})"
        seats = [self._strategy_code(strategy) for strategy in batch.strategies]
        strategies = seats[0] if len(set(seats)) == 1 else f"[{', '.join(seats)}]"
        return f"simlib.simulate({rules}, {strategies}, games={games:_}, seed={batch.seed})"

    def _field_code(self, value: object) -> str:
        """Return code for the value of a field of the rules."""
        if isinstance(value, House):
            return f"[{', '.join(map(self._house_rule_code, value))}]"
        if not isinstance(value, Board):
            return repr(value)
        if is_built_in(value):
            return repr(value.name)
        fields = ", ".join(f"{name}={part!r}" for name, part in value.to_dict().items())
        return f"simlib.summ_herum.Board({fields})"

    def _house_rule_code(self, rule: HouseRule) -> str:
        """Return a call of the rule's class that makes the rule again, or else a placeholder."""
        all_values = parameters_of(rule)
        # A parameter that is not data, such as a function, may have no name. If it is the default, it can
        # be left out, so that is tried first.
        data_values = {name: value for name, value in all_values.items() if is_data(value)}
        for arguments in (data_values, all_values):
            with suppress(Exception):  # The user's `__init__` may raise anything.
                rebuilt_values = parameters_of(type(rule)(**arguments))
                if all(_is_same_value(value, rebuilt_values[name]) for name, value in all_values.items()):
                    keywords = [
                        f"{name}={to_literal(value, self._object_code)}" for name, value in arguments.items()
                    ]
                    return f"{self._object_code(type(rule))}({', '.join(keywords)})"
        return self._object_code(rule)

    def _strategy_code(self, strategy: Strategy) -> str:
        if strategy.is_built_in:
            return repr(strategy.name)
        # A `Strategy` that was put together from parts, or a callable object, has no function of its name.
        is_named_after_function = strategy.name == getattr(strategy.choose, "__name__", None)
        if strategy.is_users and is_named_after_function:
            name = self._reference(strategy.choose, "strategy")
            if name:
                return name
        return self._placeholder(strategy, "strategy", strategy.name)

    def _object_code(self, value: object) -> str:
        """Return code for a class, a function or any other value that is not data."""
        noun = "class" if isinstance(value, type) else "value"
        return self._reference(value, noun) or self._placeholder(id(value), noun, name_or_repr(value))

    def _reference(self, value: object, noun: str) -> str | None:
        """Return the name by which the snippet can refer to a function or a class, or None if it has none."""
        name = str(getattr(value, "__name__", ""))
        if not name.isidentifier() or _is_bound_method(value):
            return None
        qualified_name = getattr(value, "__qualname__", name)
        module_name = getattr(value, "__module__", None) or ""
        # A wrapper has copied its name from another function, which may be the one that has that name.
        is_wrapper = inspect.isfunction(value) and hasattr(value, "__wrapped__")
        is_top_level = "<locals>" not in qualified_name and not is_wrapper

        if is_top_level and _can_import(module_name, qualified_name):
            if module_name not in self.imports:
                self.imports.append(module_name)
            reference = f"{module_name}.{qualified_name}"
            return reference if self._claim(reference, value) else None
        if is_top_level and module_name == "__main__":  # The notebook itself has defined it.
            return qualified_name if self._claim(qualified_name, value) else None
        if not self._claim(name, value):
            return None
        self._add_comment(f"First define {name} as your {noun} of that name.")
        return name

    def _claim(self, name: str, value: object) -> bool:
        """Let a name stand for a value in this snippet. Return False if it stands for another already."""
        return self._ids_by_name.setdefault(name, id(value)) == id(value)

    def _placeholder(self, key: Hashable, noun: str, description: str) -> str:
        """Return a made-up name, and ask the user to define it. Equal keys get the same name."""
        name = self._placeholders.setdefault(key, f"your_{noun}_{len(self._placeholders) + 1}")
        self._add_comment(f"First give your {noun} {description!r} the name {name}.")
        return name

    def _add_comment(self, sentence: str) -> None:
        if f"# {sentence}" not in self.comments:
            self.comments.append(f"# {sentence}")


def _can_import(module_name: str, qualified_name: str) -> bool:
    """Return whether an import of this module would give something of this name."""
    if module_name == "__main__" or not all(part.isidentifier() for part in module_name.split(".")):
        return False
    outermost_name, _, _ = qualified_name.partition(".")
    return module_name in sys.modules and hasattr(sys.modules[module_name], outermost_name)


def _is_bound_method(value: object) -> bool:
    """Return whether a function belongs to an object, which its name would leave out."""
    owner = getattr(value, "__self__", None)
    return owner is not None and not inspect.ismodule(owner)  # A function written in C belongs to its module.


def _is_same_value(first: object, second: object) -> bool:
    return first is second or (is_data(first) and to_literal(first) == to_literal(second))
