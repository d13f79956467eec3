"""What typed rules remember."""

from collections.abc import Mapping
from typing import Any, NoReturn

import numpy as np

from simlib.core.inputs.checks import brief, listed, whole


class Notes(dict[str, Any]):
    """A number for each name, or a tuple with one for each seat. Like their position, they never change."""

    def changed(self, changes: Mapping[str, Any]) -> "Notes":
        if type(changes) is not dict and not isinstance(changes, Mapping):
            raise ValueError(f"notes must be a dict of names and numbers, not {brief(changes)}")
        found = self
        for name, given in changes.items():
            if (old := self.get(name)) is None:
                raise ValueError(
                    f"no rule has the note {brief(name)}: declare it, as in notes = {{{name!r}: 0}}"
                )
            new = _by_seat(name, old, given) if type(old) is tuple else number(name, given)
            if new != old or type(new) is not type(old):
                found = Notes(self) if found is self else found
                dict.__setitem__(found, name, new)
        return found

    def columns(self) -> dict[str, float]:
        """As a table has them, with `lost_0`, `lost_1` and so on for a note of each seat."""
        found: dict[str, float] = {}
        for name, value in self.items():
            found |= (
                {f"{name}_{i}": n for i, n in enumerate(value)} if type(value) is tuple else {name: value}
            )
        return found

    def numbers(self) -> list[float]:
        """The values of `columns`."""
        return [each for value in self.values() for each in (value if type(value) is tuple else (value,))]

    def for_json(self) -> dict[str, Any]:
        return {name: list(value) if type(value) is tuple else value for name, value in self.items()}

    def in_words(self) -> list[str]:
        return [
            f"{name.replace('_', ' ')}: {', '.join(f'{each:g}' for each in np.atleast_1d(value).tolist())}"
            for name, value in self.items()
        ]

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise ValueError("notes cannot be changed in place: return position.replace(notes={...})")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self.items()))

    def __reduce__(self) -> tuple[object, ...]:
        return Notes, (dict(self),)


def number(name: str, value: object) -> float:
    if type(value) is int and abs(value) <= 2**53:
        return value
    found = value.item() if isinstance(value, np.generic) else value
    if not isinstance(found, int | float) or not abs(found) <= 2**53:
        raise ValueError(f"the note {name!r} must be a number of up to 15 digits, not {brief(value)}")
    return found


def _by_seat(name: str, old: tuple[float, ...], given: object) -> tuple[float, ...]:
    if not isinstance(given, dict | Mapping):
        if isinstance(given, int | float):
            raise ValueError(f"the note {name!r} has a number for each seat: give it as {{seat: {given}}}")
        given = dict(enumerate(listed(f"the note {name!r}", given, len(old))))
    found = list(old)
    for seat, value in given.items():
        found[whole(f"a seat of the note {name!r}", seat, 0, len(old) - 1)] = number(name, value)
    return tuple(found)
