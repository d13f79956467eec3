"""Changing rules by name, which is how sweeps and searches move through designs."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from simlib.core.game.game import find_strategy, game_of
from simlib.core.game.strategy import StrategyLike
from simlib.core.inputs.checks import check_list, look_up_choice, short_repr
from simlib.core.rules.house import House
from simlib.core.rules.rules import BaseRules, RulesT
from simlib.design.labels import number_namesakes

Grid = dict[str, tuple[Any, ...]]  # Each parameter's name, with the values to try.

MAX_POINTS = 100_000  # A sweep or a search goes through at most so many combinations of a grid's values.
_MAX_RANGE_LENGTH = 10_000


def redesigned(rules: RulesT, **changes: Any) -> RulesT:
    """Return these rules with parameters changed: the game's, which the manual lists, or a typed rule's.

    `preset` names one of the game's `PRESETS`, and the other changes go on top of it. A preset keeps who
    plays, the typed rules and the board, though it changes the board's die.
    """
    game = game_of(rules)
    house = House(changes["house"]) if "house" in changes else rules.house
    game_parameters = game.parameters()
    all_parameters = dict.fromkeys([*game_parameters, *house.parameters()])
    for name in changes:
        look_up_choice("parameter", name, all_parameters)

    if "preset" in changes and game.presets:
        preset = look_up_choice("preset", changes.pop("preset"), game.presets)
        changes = game.changes_for(preset) | changes

    game_changes = {name: value for name, value in changes.items() if name in game_parameters}
    house_changes = {name: value for name, value in changes.items() if name not in game_parameters}
    if house_changes:
        game_changes["house"] = house.with_changes(house_changes)
    return game.apply_changes(rules, game_changes)


def check_grid(rules: BaseRules, vary: Mapping[str, Iterable[Any]], *extra_parameters: str) -> Grid:
    """Check the `vary` that a user gave, and return it as a grid.

    It may name any parameter of the game or of its typed rules, and also the `extra_parameters`.
    """
    parameters = dict.fromkeys([*game_of(rules).parameters(), *rules.house.parameters(), *extra_parameters])
    if not isinstance(vary, Mapping) or not vary:
        raise ValueError(f"vary must be a dict of parameters and their values, not {short_repr(vary)}")
    for name, values in vary.items():
        look_up_choice("parameter", name, parameters)
        if isinstance(values, range) and values[_MAX_RANGE_LENGTH:]:  # `len` overflows on a huge range.
            raise ValueError(f"{name} has over {_MAX_RANGE_LENGTH:,} values: {values}")

    grid = {name: check_list(f"the values of {name}", values) for name, values in vary.items()}
    for name, values in grid.items():
        if not values:
            raise ValueError(f"{name} has no values to try")
    return grid


def named_apart(rules: BaseRules, *strategies: StrategyLike) -> list[StrategyLike]:
    """Return the strategies, with "(2)", "(3)" and so on added to the names that different ones share.

    Two lambdas share a name, and so do two functions from one factory. A built-in strategy keeps its own.
    """
    resolved = [find_strategy(game_of(rules), strategy) for strategy in strategies]
    built_in_first = sorted(resolved, key=lambda strategy: not strategy.is_built_in)
    names = number_namesakes([strategy.name for strategy in built_in_first], built_in_first)
    new_name_of = dict(zip(built_in_first, names, strict=True))

    renamed: list[StrategyLike] = []
    for original, strategy in zip(strategies, resolved, strict=True):
        new_name = new_name_of[strategy]
        if new_name == strategy.name:
            renamed.append(original)
        else:
            renamed.append(replace(strategy, name=str(new_name)))
    return renamed
