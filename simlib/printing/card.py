"""The rules card: the rules in force, in words. A kit prints it, and a board shows it under How to play."""

from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import fields, is_dataclass
from enum import Enum
from math import inf
from typing import NamedTuple

import numpy as np

from simlib.core.game.game import game_of
from simlib.core.rules.house_rule import HouseRule, docstring_of, name_of, parameters_of
from simlib.core.rules.rules import BaseRules, describe_setting, rule_fields
from simlib.study.phrases import join_words

ABOUT_THE_BAR = "A bar in the margin marks what differs from the standard game."


class Line(NamedTuple):
    """A paragraph of the rules, and the fields of `Rules` that shape it."""

    words: str
    fields: tuple[str, ...] = ()
    name: str = ""  # This names the typed rule that it states, if any.
    is_for_paper: bool = False  # If so, it is only about playing with the printed kit.


class Card(NamedTuple):
    title: str
    credit: str
    sections: Mapping[str, Sequence[Line]]  # They are keyed by their headings.
    changed: frozenset[str]  # These fields differ from the standard game.

    def is_marked(self, line: Line) -> bool:
        """Return whether the line gets a bar in the margin."""
        return not self.changed.isdisjoint(line.fields)


def make_card(rules: BaseRules, credit: str, set_up: list[Line], turn: list[Line], end: list[Line]) -> Card:
    """Return a card of a game's own lines, with a section for any house rules that those leave out."""
    sections = {"Setting up": set_up, "A turn": turn, "The end": end}
    covered_fields = {field for line in (*set_up, *turn, *end) for field in line.fields}
    if house_lines := _house_rule_lines(rules, covered_fields):
        sections["House rules"] = house_lines
    return Card(game_of(rules).title, credit, sections, frozenset(rules.changes()))


def _house_rule_lines(rules: BaseRules, covered_fields: set[str]) -> list[Line]:
    """Return a line for each changed field that no other line speaks of, and for each typed rule."""
    changes = rules.changes()
    lines = []
    for name, field in rule_fields(type(rules)).items():
        if name in changes and name not in covered_fields:
            lines.append(Line(f"{field.about}: {describe_setting(name, changes[name])}.", (name,)))
    for rule in rules.house:
        description = docstring_of(rule) or "Ask its designer how it goes."
        lines.append(Line(f"{description} {parameters_in_words(rule)}", ("house",), name_of(rule)))
    return lines


def parameters_in_words(rule: HouseRule) -> str:
    """Return a sentence such as "Here limit is 8." for each parameter, for people who do not read Python."""
    sentences = [
        f"Here {_name_in_words(name)} is {_value_in_words(value)}."
        for name, value in parameters_of(rule).items()
    ]
    return " ".join(sentences)


def _name_in_words(name: str) -> str:
    return name.replace("_", " ").strip()


def _value_in_words(value: object) -> str:
    match value:
        case np.ndarray() | np.generic():
            return _value_in_words(value.tolist())
        case None:
            return "not set"
        case bool():
            return "yes" if value else "no"
        case Enum():
            return _name_in_words(str(value.name).lower())
        case float():
            return {inf: "unlimited", -inf: "unlimited below"}.get(value, f"{value:.12g}")
        case str():
            return value or "empty"
        case range() if len(value) > 2:
            span = f"{value[0]} to {value[-1]}"
            return f"{span} in steps of {abs(value.step)}" if abs(value.step) > 1 else span
        case Mapping():
            pairs = [f"{_item_in_words(item)} for {_item_in_words(key)}" for key, item in value.items()]
            return join_words(pairs)
        case Set():  # Sorting by length first puts whole numbers in order of size.
            return join_words(sorted(map(_item_in_words, value), key=lambda words: (len(words), words)))
        case Collection():
            return join_words([_item_in_words(item) for item in value])
        case HouseRule():
            return f"the rule {name_of(value)}"
        case _:
            return _object_in_words(value)


def _object_in_words(value: object) -> str:
    """Describe a function, a dataclass or any other object, without showing Python's own text for it."""
    if callable(value):
        name = getattr(value, "__name__", "")
        if name.isidentifier():
            return f"the designer's {_name_in_words(name)}"
        return "a formula of the designer's"
    if is_dataclass(value):
        names = [field.name for field in fields(value)]
        return join_words(
            [f"{_name_in_words(name)} {_item_in_words(getattr(value, name))}" for name in names]
        )
    has_own_text = isinstance(value, int) or type(value).__str__ is not object.__str__
    return str(value) if has_own_text else f"the designer's {type(value).__name__}"


def _item_in_words(item: object) -> str:
    """Describe an item of a list. A list within a list gets brackets, which show where it ends."""
    if isinstance(item, tuple):  # It stays as the rule's author typed it, since it may be a cell.
        return f"({', '.join(map(_item_in_words, item))})"
    words = _value_in_words(item)
    return f"({words})" if " and " in words else words
