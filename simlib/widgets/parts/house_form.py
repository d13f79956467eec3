"""Controls for typed house rules: a tick for each, and a box for each of its numbers and flags."""

from collections.abc import Callable
from enum import Enum
from fractions import Fraction
from numbers import Real
from typing import Any

import ipywidgets as w
import numpy as np

from simlib.core.inputs.checks import brief
from simlib.core.rules.house import House
from simlib.core.rules.house_rule import HouseRule, about, name_of, parameters, with_parameters
from simlib.widgets.parts.controls import checkbox, close_all, flow, show, text_box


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
        edited = {name: box.value for name, box in self.boxes.items() if box.value != self._first[name]}
        changes = {name: _read(name, typed) for name, typed in edited.items()}
        return with_parameters(self.given, changes) if changes else self.given


def _read(name: str, typed: Any) -> Any:
    for kind in (int, float, Fraction) if isinstance(typed, str) else ():
        try:
            return kind(typed)
        except (ValueError, ZeroDivisionError):
            continue
    if isinstance(typed, str):
        raise ValueError(f"{name} must be a number, not {brief(typed)}")
    return typed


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
