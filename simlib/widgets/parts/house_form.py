"""Controls for typed house rules: a tick for each rule, and a box for each of its numbers and flags."""

import math
from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from fractions import Fraction
from numbers import Real
from typing import Any

import ipywidgets as w
import numpy as np

from simlib.core.inputs.checks import short_repr
from simlib.core.rules.house import House
from simlib.core.rules.house_rule import HouseRule, docstring_of, name_of, parameters_of, with_parameters
from simlib.widgets.parts.controls import (
    checkbox,
    close_with_children,
    label_of_field,
    read_required,
    set_visible,
    text_box,
    wrapping_row,
)


class HouseForm(w.VBox):
    """A row for each typed rule. A rule stays on offer once shown, since nothing else could bring it back."""

    def __init__(self, on_change: Callable[[object], None]) -> None:
        super().__init__()
        self._on_change = on_change
        self.rows: list[_RuleRow] = []

    @property
    def rules_on_offer(self) -> list[HouseRule]:
        """Every rule that has a row, whether it is ticked or not, as it was before any edit."""
        return [row.original_rule for row in self.rows]

    @property
    def house(self) -> House:
        """The ticked rules, with the parameters that their boxes hold."""
        return House([row.edited_rule() for row in self.rows if row.tick.value])

    def fill(self, house: House) -> None:
        """Show these rules ticked, and after them the others on offer."""
        types_in_force = {type(rule) for rule in house}
        other_rules = [rule for rule in self.rules_on_offer if type(rule) not in types_in_force]
        old_rows = self.rows
        self.rows = [_RuleRow(rule, self._on_change, is_in_force=True) for rule in house]
        self.rows += [_RuleRow(rule, self._on_change, is_in_force=False) for rule in other_rules]
        self.children = [row.widget for row in self.rows]
        set_visible(self, bool(self.rows))
        for row in old_rows:
            close_with_children(row.widget)


class _RuleRow:
    """The controls of one typed rule. A parameter that is neither a number nor a flag has none."""

    def __init__(self, rule: HouseRule, on_change: Callable[[object], None], is_in_force: bool) -> None:
        self.original_rule = rule
        self.tick = checkbox(name_of(rule), is_in_force)
        self.tick.tooltip = docstring_of(rule)
        self.boxes: dict[str, w.Text | w.Checkbox] = {}
        for name, value in parameters_of(rule).items():
            if isinstance(value, bool | np.bool_):
                self.boxes[name] = checkbox(label_of_field(name), bool(value))
            elif isinstance(value, Real) and not isinstance(value, Enum):
                self.boxes[name] = text_box(label_of_field(name), value)
        self._original_values = {name: box.value for name, box in self.boxes.items()}
        for control in (self.tick, *self.boxes.values()):
            control.observe(on_change, "value")
        self.widget = wrapping_row(self.tick, *self.boxes.values())

    def edited_rule(self) -> HouseRule:
        """Return the rule as edited. An unedited box keeps the exact value, which its text may round."""
        changes = {}
        for name, box in self.boxes.items():
            if box.value != self._original_values[name]:
                changes[name] = box.value if isinstance(box, w.Checkbox) else _read_number(box)
        return with_parameters(self.original_rule, changes) if changes else self.original_rule


def _read_number(box: w.Text) -> Any:
    """Return the whole number, decimal or fraction that is typed in a box."""
    text = read_required(box, str.strip, "a number")
    for number_type in (int, float, Fraction):
        with suppress(ValueError, ZeroDivisionError):
            number = number_type(text)
            if not (isinstance(number, float) and math.isnan(number)):
                return number
    raise ValueError(f"{box.description} must be a number, not {short_repr(text)}")
