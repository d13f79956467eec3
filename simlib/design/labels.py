"""Short labels for parameters' values and for designs, as tables and charts show them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from simlib.core.inputs.checks import are_equal
from simlib.core.rules.house import House
from simlib.core.rules.house_rule import HouseRule
from simlib.core.rules.rules import describe_setting

Label = int | float | str


def label_of_value(value: Any) -> Label:
    """Return a parameter's value in a form that fits one cell of a table."""
    if isinstance(value, HouseRule):
        return House([value]).in_words()[0]
    if isinstance(value, list | tuple | range | np.ndarray):
        return " ".join(str(label_of_value(item)) for item in value) or "none"
    if isinstance(value, np.generic):
        return value.item()

    if hasattr(value, "name"):  # A board and a strategy have one.
        value = value.name
    elif hasattr(value, "__name__"):  # A function and a class have one.
        value = value.__name__
    return value if isinstance(value, int | float | str) else str(value)


def distinct_labels(values: Sequence[Any]) -> list[Label]:
    """Label one parameter's values, in the order given, so that different values read differently."""
    return number_namesakes([label_of_value(value) for value in values], values)


def number_namesakes(labels: Sequence[Label], things: Sequence[object]) -> list[Label]:
    """Return the things' labels, with "(2)", "(3)" and so on added where different things would share one."""
    things_by_label: dict[Label, list[object]] = {}
    new_labels: list[Label] = []
    for label, thing in zip(labels, things, strict=True):
        namesakes = things_by_label.setdefault(label, [])
        if not any(are_equal(thing, namesake) for namesake in namesakes):
            namesakes.append(thing)
        number = next(number for number, namesake in enumerate(namesakes, 1) if are_equal(thing, namesake))
        new_labels.append(label if number == 1 else f"{label} ({number})")
    return new_labels


def describe_changes(changes: Mapping[str, Any]) -> str:
    """Return such words as "players 2; drops 3"."""
    phrases = [describe_setting(name, label_of_value(value)) for name, value in changes.items()]
    return "; ".join(phrases) or "no change"
