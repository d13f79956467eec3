"""The Python that makes an explorer's chart. It assigns to no name, so it overwrites no variable."""

import ast
import inspect
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress

from simlib.batch.chunks import Batch
from simlib.core.game.strategy import Strategy
from simlib.core.inputs.literals import is_data, literal, name_or_repr
from simlib.core.rules.house import House
from simlib.core.rules.house_rule import HouseRule, parameters
from simlib.summ_herum import Board
from simlib.summ_herum.boards.board_file import is_built_in


def python_for(
    setups: Mapping[str, Batch],
    games: int,
    tally: Callable[..., object],
    draw: Callable[..., object],
    options: Mapping[str, object],
) -> str:
    names, lines = _Names(), []
    for label, batch in setups.items():
        changes = batch.rules.changes().items()
        rules = ", ".join(f"{name}={names.of_rule_field(value)}" for name, value in changes)
        seats = [names.of_strategy(each) for each in batch.strategies]
        strategy = seats[0] if len(set(seats)) == 1 else f"[{', '.join(seats)}]"
        arguments = f"simlib.{batch.game.name}.Rules({rules}), {strategy}, games={games:_}, seed={batch.seed}"
        lines.append(f"    {label!r}: simlib.simulate({arguments}),")
    more = "".join(f", {name}={value!r}" for name, value in options.items())
    return "\n".join(
        [
            f"import {', '.join(names.imports)}",
            "",
            *names.requests.values(),
            f"simlib.charts.{draw.__name__}(simlib.study.{tally.__name__}({{",
            *lines,
            f"}}){more})",
        ]
    )


class _Names:
    """How a snippet refers to things, and what it must then import or ask the user for."""

    def __init__(self) -> None:
        self.imports, self.requests = {"simlib.charts": None}, dict[str, str]()
        self._given: dict[int, str] = {}

    def of_rule_field(self, value: object) -> str:
        if isinstance(value, House):
            return f"[{', '.join(map(self._of_rule, value))}]"
        if not isinstance(value, Board):
            return repr(value)
        if is_built_in(value):
            return repr(value.name)
        parts = ", ".join(f"{name}={part!r}" for name, part in value.to_dict().items())
        return f"simlib.summ_herum.Board({parts})"

    def _of_rule(self, rule: HouseRule) -> str:
        kind, values = type(rule), parameters(rule)
        # What is not data may have no name, and needs none if it is the default.
        plain = {name: value for name, value in values.items() if is_data(value)}
        for given in (plain, values):
            with suppress(Exception):
                if all(_is_like(value, parameters(kind(**given))[name]) for name, value in values.items()):
                    parts = [f"{name}={literal(value, self._of)}" for name, value in given.items()]
                    return f"{self._of(kind)}({', '.join(parts)})"
        return self._of(rule)

    def _of(self, thing: object) -> str:
        name = getattr(thing, "__qualname__", "")
        module = sys.modules.get(getattr(thing, "__module__", ""))
        if found := _variable(lambda value: value is thing):
            return found
        if module and module.__name__ != "__main__" and getattr(module, name, None) is thing:
            self.imports[module.__name__] = None
            return f"{module.__name__}.{name}"
        if isinstance(thing, type):  # Its cell has been run again, which gave the name to a class like it.
            return name if "<locals>" not in name else thing.__name__
        return self._request(repr(name_or_repr(thing)), "value", thing)

    def of_strategy(self, strategy: Strategy) -> str:
        """A built-in's name, the user's variable, a lambda's own text, or a name for the user to give."""
        if strategy.is_built_in:
            return repr(strategy.name)
        return (
            _variable(
                lambda value: (
                    value is strategy.choose
                    or (isinstance(value, Strategy) and value.as_it_stands() == strategy)
                )
            )
            or _lambda_text(strategy.choose)
            or self._request(repr(strategy.name), "strategy", strategy.choose)
        )

    def _request(self, described: str, noun: str, thing: object) -> str:
        name = self._given.setdefault(id(thing), f"your_{noun}_{len(self._given) + 1}")
        self.requests[name] = f"# First give your {noun} {described} the name {name}."
        return name


def _is_like(one: object, other: object) -> bool:
    return one is other or (is_data(one) and literal(one) == literal(other))


def _variable(is_it: Callable[[object], bool]) -> str:
    variables = list(vars(sys.modules["__main__"]).items())
    return next((name for name, value in variables if not name.startswith("_") and is_it(value)), "")


def _lambda_text(function: Callable[..., object]) -> str:
    if inspect.isfunction(function) and function.__name__ == "<lambda>" and not function.__closure__:
        with suppress(OSError, SyntaxError):
            tree = ast.parse("".join(inspect.findsource(function)[0]))
            line = function.__code__.co_firstlineno
            found = [node for node in ast.walk(tree) if isinstance(node, ast.Lambda) and node.lineno == line]
            outer = [node for node in found if len(node.args.args) == 3]
            return ast.unparse(outer[0]) if len(outer) == 1 else ""
    return ""
