"""Notes: the numbers that typed rules remember. They are part of a position."""

from collections.abc import Mapping
from typing import Any, NamedTuple, NoReturn

import numpy as np

from simlib.core.inputs.checks import check_int, check_list, short_repr

_MAX_NOTE = 2**53  # A float holds every whole number up to this one exactly.


class RuleEvent(NamedTuple):
    """Something that a rule has done with one of the game's verbs, and when."""

    turn: int  # The turn of the position that it was done to. In `after_turn` that is the next one.
    is_mid_turn: bool
    event: Any  # Each game has its own kinds of event, such as a flight or a capture.


class Notes(dict[str, Any]):
    """A number for each name, or a tuple with one for each seat. Like their position, they never change.

    They also carry the events of the rules' verbs in this turn. The notes go with every copy of a position,
    so a rule that uses no verb pays nothing for that. Events play no part in whether two notes are equal.
    """

    events: tuple[RuleEvent, ...] = ()

    def with_events(self, events: tuple[RuleEvent, ...]) -> "Notes":
        notes = Notes(self)
        notes.events = events
        return notes

    def with_changes(self, changes: Mapping[str, Any]) -> "Notes":
        """Return notes with these new values. If none of them is new, return this very object."""
        # The test of the type only saves time, since a rule may come here in every turn.
        if type(changes) is not dict and not isinstance(changes, Mapping):
            raise ValueError(f"notes must be a dict of names and numbers, not {short_repr(changes)}")
        notes = self
        for name, value in changes.items():
            old = self.get(name)
            if old is None:
                raise ValueError(
                    f"no rule has the note {short_repr(name)}: declare it, as in notes = {{{name!r}: 0}}"
                )
            new = _change_seat_note(name, old, value) if type(old) is tuple else check_note(name, value)
            if new != old or type(new) is not type(old):
                if notes is self:
                    notes = self.with_events(self.events) if self.events else Notes(self)
                dict.__setitem__(notes, name, new)
        return notes

    def columns(self) -> dict[str, float]:
        """Return the notes as a table's columns. A seat note `lost` gives `lost_0`, `lost_1` and so on."""
        columns: dict[str, float] = {}
        for name, value in self.items():
            if type(value) is tuple:
                for seat, number in enumerate(value):
                    columns[f"{name}_{seat}"] = number
            else:
                columns[name] = value
        return columns

    def numbers(self) -> list[float]:
        """Return the values of `columns`, without the work of naming them."""
        numbers: list[float] = []
        for value in self.values():
            if type(value) is tuple:
                numbers += value
            else:
                numbers.append(value)
        return numbers

    def for_json(self) -> dict[str, Any]:
        return {name: list(value) if type(value) is tuple else value for name, value in self.items()}

    def in_words(self) -> list[str]:
        """Return a line for each note, such as "bees lost: 0, 2"."""
        lines = []
        for name, value in self.items():
            numbers = ", ".join(f"{number:g}" for number in np.atleast_1d(value).tolist())
            lines.append(f"{name.replace('_', ' ')}: {numbers}")
        return lines

    def _refuse_change(self, *_: object, **__: object) -> NoReturn:
        raise ValueError("notes cannot be changed in place: return position.replace(notes={...})")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse_change

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self.items()))

    def __reduce__(self) -> tuple[object, ...]:
        return Notes, (dict(self),), vars(self)


def check_note(name: str, value: object) -> float:
    """Return a value that the note of this name can hold, as a plain Python number."""
    if type(value) is int and abs(value) <= _MAX_NOTE:  # This is the usual case.
        return value
    number = value.item() if isinstance(value, np.generic) else value
    if not isinstance(number, int | float) or not abs(number) <= _MAX_NOTE:  # NaN fails this too.
        raise ValueError(f"the note {name!r} must be a number of up to 15 digits, not {short_repr(value)}")
    return number


def _change_seat_note(name: str, old: tuple[float, ...], change: object) -> tuple[float, ...]:
    """Return a seat note's new numbers. The change is a dict for some of the seats, or a list for all."""
    if not isinstance(change, dict | Mapping):
        if isinstance(change, int | float):
            raise ValueError(f"the note {name!r} has a number for each seat: give it as {{seat: {change}}}")
        change = dict(enumerate(check_list(f"the note {name!r}", change, len(old))))
    numbers = list(old)
    for seat, value in change.items():
        number = check_note(name, value)
        numbers[check_int(f"a seat of the note {name!r}", seat, 0, len(old) - 1)] = number
    return tuple(numbers)
