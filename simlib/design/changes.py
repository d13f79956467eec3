"""Changing rules by name, which is how sweeps and searches move through designs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from simlib.core.game.game import find_strategy, game_of
from simlib.core.game.strategy import StrategyLike
from simlib.core.inputs.checks import brief, listed, one_of, same
from simlib.core.rules.house import House
from simlib.core.rules.house_rule import HouseRule
from simlib.core.rules.rules import BaseRules, R, in_words

Grid = dict[str, tuple[Any, ...]]
Label = int | float | str


def redesigned(rules: R, **changes: Any) -> R:
    """These rules with parameters changed: the game's, which the manual lists, or a typed house rule's.

    `preset` names one of the game's `PRESETS`, and the other changes go on top of it. It keeps who plays,
    the typed rules and the board, whose die it changes.
    """
    game = game_of(rules)
    house = House(changes["house"]) if "house" in changes else rules.house
    of_game = game.parameters()
    known = dict.fromkeys([*of_game, *house.parameters()])
    for name in changes:
        one_of("parameter", name, known)
    if "preset" in changes and game.presets:
        changes = game.changes_for(one_of("preset", changes.pop("preset"), game.presets)) | changes
    of_house = {name: changes.pop(name) for name in list(changes) if name not in of_game}
    return game.redesigned(rules, changes | {"house": house.changed(of_house)} if of_house else changes)


def grid_of(rules: BaseRules, vary: Mapping[str, Iterable[Any]], *also: str) -> Grid:
    """The checked form of a table of parameters, each with its values."""
    known = dict.fromkeys([*game_of(rules).parameters(), *rules.house.parameters(), *also])
    if not isinstance(vary, Mapping) or not vary:
        raise ValueError(f"vary must be a dict of parameters and their values, not {brief(vary)}")
    for name, values in vary.items():
        one_of("parameter", name, known)
        if isinstance(values, range) and values[10_000:]:
            raise ValueError(f"{name} has over 10,000 values: {values}")
    grid = {name: listed(f"the values of {name}", values) for name, values in vary.items()}
    if empty := [name for name, values in grid.items() if not values]:
        raise ValueError(f"{empty[0]} has no values to try")
    return grid


def label(value: Any) -> Label:
    """A parameter's value as one cell of a table."""
    if isinstance(value, HouseRule):
        return House([value]).in_words()[0]
    if isinstance(value, list | tuple | range | np.ndarray):
        return " ".join(str(label(part)) for part in value) or "none"
    if isinstance(value, np.generic):
        return value.item()
    plain = getattr(value, "name", getattr(value, "__name__", value))
    return plain if isinstance(plain, int | float | str) else str(plain)


def told_apart(labels: Sequence[Label], things: Sequence[object]) -> list[Label]:
    """The labels, with "(2)", "(3)" and so on added where different things would share one."""
    owners: dict[Label, list[object]] = {}
    distinct: list[Label] = []
    for text, thing in zip(labels, things, strict=True):
        sharing = owners.setdefault(text, [])
        if not any(same(thing, other) for other in sharing):
            sharing.append(thing)
        number = next(n for n, other in enumerate(sharing, 1) if same(thing, other))
        distinct.append(text if number == 1 else f"{text} ({number})")
    return distinct


def labels_of(values: Sequence[Any]) -> list[Label]:
    """Label one parameter's values, in the order given, so that different values read differently."""
    return told_apart([label(value) for value in values], values)


def named_apart(rules: BaseRules, *strategies: StrategyLike) -> list[StrategyLike]:
    """Return the strategies, with "(2)", "(3)" and so on added to the names that different ones share.

    Two lambdas share a name, and so do two functions from one factory. A built-in strategy keeps its own.
    """
    found = [find_strategy(game_of(rules), each) for each in strategies]
    in_order = sorted(found, key=lambda strategy: not strategy.is_built_in)
    names = dict(zip(in_order, told_apart([each.name for each in in_order], in_order), strict=True))
    return [
        given if names[strategy] == strategy.name else replace(strategy, name=str(names[strategy]))
        for given, strategy in zip(strategies, found, strict=True)
    ]


def described(changes: Mapping[str, Any]) -> str:
    return "; ".join(in_words(name, label(value)) for name, value in changes.items()) or "no change"
