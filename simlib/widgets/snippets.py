"""The Python that makes an explorer's chart. It assigns to no name, so it overwrites no variable."""

import ast
import inspect
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress

from simlib.batch.chunks import Batch
from simlib.core.strategy import Strategy
from simlib.summ_herum import Board
from simlib.summ_herum.board_file import is_built_in


def python_for(
    setups: Mapping[str, Batch],
    games: int,
    tally: Callable[..., object],
    draw: Callable[..., object],
    options: Mapping[str, object],
) -> str:
    unnamed: dict[Strategy, str] = {}
    lines = []
    for label, batch in setups.items():
        rules = ", ".join(f"{name}={_literal(value)}" for name, value in batch.rules.changes().items())
        seats = [_expression(each, unnamed) for each in batch.strategies]
        strategy = seats[0] if len(set(seats)) == 1 else f"[{', '.join(seats)}]"
        arguments = f"simlib.{batch.game.name}.Rules({rules}), {strategy}, games={games:_}, seed={batch.seed}"
        lines.append(f"    {label!r}: simlib.simulate({arguments}),")
    more = "".join(f", {name}={value!r}" for name, value in options.items())
    return "\n".join(
        [
            "import simlib.charts",
            "",
            *(f"# First give your strategy {each.name!r} the name {name}." for each, name in unnamed.items()),
            f"simlib.charts.{draw.__name__}(simlib.study.{tally.__name__}({{",
            *lines,
            f"}}){more})",
        ]
    )


def _literal(value: object) -> str:
    if not isinstance(value, Board):
        return repr(value)
    if is_built_in(value):
        return repr(value.name)
    return (
        f"simlib.summ_herum.Board({', '.join(f'{name}={part!r}' for name, part in value.to_dict().items())})"
    )


def _expression(strategy: Strategy, unnamed: dict[Strategy, str]) -> str:
    """A built-in's name, the user's variable, a lambda's own text, or else a name for the user to give."""
    if strategy.is_built_in:
        return repr(strategy.name)
    for name, value in list(vars(sys.modules["__main__"]).items()):
        is_it = value is strategy.choose or (isinstance(value, Strategy) and value.as_it_stands() == strategy)
        if is_it and not name.startswith("_"):
            return name
    return _lambda_text(strategy.choose) or unnamed.setdefault(strategy, f"your_strategy_{len(unnamed) + 1}")


def _lambda_text(function: Callable[..., object]) -> str:
    if inspect.isfunction(function) and function.__name__ == "<lambda>" and not function.__closure__:
        with suppress(OSError, SyntaxError):
            tree = ast.parse("".join(inspect.findsource(function)[0]))
            line = function.__code__.co_firstlineno
            found = [node for node in ast.walk(tree) if isinstance(node, ast.Lambda) and node.lineno == line]
            outer = [node for node in found if len(node.args.args) == 3]
            return ast.unparse(outer[0]) if len(outer) == 1 else ""
    return ""
