"""Controls for typed house rules: a tick for each, and a box for each of its numbers and flags."""

import math
from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from fractions import Fraction
from numbers import Real
from typing import Any

import ipywidgets as w
import numpy as np

from simlib.core.inputs.checks import brief
from simlib.core.rules.house import House
from simlib.core.rules.house_rule import HouseRule, about, name_of, parameters, with_parameters
from simlib.widgets.parts.controls import checkbox, close_all, flow, required, show, text_box


class _RuleRow:
    def __init__(self, rule: HouseRule, in_force: bool, on_change: Callable[[object], None]) -> None:
        self.given, self.tick = rule, checkbox(name_of(rule), in_force)
        self.tick.tooltip, self.boxes = about(rule), {}
        for name, value in parameters(rule).items():
            label = name.replace("_", " ").capitalize()
            if isinstance(value, bool | np.bool_):
                self.boxes[name] = checkbox(label, bool(value))
            elif isinstance(value, Real) and not isinstance(value, Enum):
                self.boxes[name] = text_box(label, value)
        self._first = {name: box.value for name, box in self.boxes.items()}
        for control in (self.tick, *self.boxes.values()):
            control.observe(on_change, "value")
        self.widget = flow(self.tick, *self.boxes.values())

    @property
    def rule(self) -> HouseRule:
        """An unedited box keeps the parameter's exact value, which its text may have rounded."""
        changes = {name: _read(box) for name, box in self.boxes.items() if box.value != self._first[name]}
        return with_parameters(self.given, changes) if changes else self.given


def _read(box: w.Text | w.Checkbox) -> Any:
    if isinstance(box, w.Checkbox):
        return box.value
    typed = required(box, str.strip, "a number")
    for kind in (int, float, Fraction):
        with suppress(ValueError, ZeroDivisionError):
            number = kind(typed)
            if not (isinstance(number, float) and math.isnan(number)):
                return number
    raise ValueError(f"{box.description} must be a number, not {brief(typed)}")


class HouseForm(w.VBox):
    """It goes on offering every rule that it has been shown, since nothing else could bring one back."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[_RuleRow] = []
        self.on_change: Callable[[], None] = lambda: None

    def fill(self, house: House) -> None:
        kinds, old = {type(rule) for rule in house}, self.rows
        offered = [
            *((rule, True) for rule in house),
            *((rule, False) for rule in self.known if type(rule) not in kinds),
        ]
        self.rows = [_RuleRow(rule, in_force, lambda _: self.on_change()) for rule, in_force in offered]
        self.children = [row.widget for row in self.rows]
        show(self, bool(self.rows))
        for row in old:
            close_all(row.widget)

    @property
    def known(self) -> list[HouseRule]:
        return [row.given for row in self.rows]

    @property
    def house(self) -> House:
        return House([row.rule for row in self.rows if row.tick.value])
