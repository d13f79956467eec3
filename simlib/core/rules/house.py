"""The typed house rules in force: their checks, their parameters, and how a file names them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NoReturn, Self

import numpy as np

from simlib.core.inputs.checks import brief, errors_about, listed, one_line, same
from simlib.core.inputs.literals import is_data, literal, marked
from simlib.core.rules.hook_checks import check_hooks
from simlib.core.rules.house_rule import (
    HOOKS,
    Absent,
    HouseRule,
    Theirs,
    as_call,
    defines,
    name_of,
    parameters,
    state_of,
    with_parameters,
)
from simlib.core.rules.saved_parameters import as_saved, for_a_file, from_a_file

Offered = Iterable[HouseRule | type[HouseRule]]  # The rules that a user gives for those that a file names.


class Notes(dict[str, float]):
    """What the rules remember. Like the position that holds them, they never change."""

    def changed(self, changes: Mapping[str, float]) -> "Notes":
        if not isinstance(changes, (dict, Mapping)):
            raise ValueError(f"notes must be a dict of names and numbers, not {brief(changes)}")
        found = dict(self)
        for name, value in changes.items():
            if name not in self:
                raise ValueError(
                    f"no rule has the note {brief(name)}: declare it, as in notes = {{{name!r}: 0}}"
                )
            found[name] = _number(name, value)
        return Notes(found)

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise ValueError("notes cannot be changed in place: return position.replace(notes={...})")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self.items()))

    def __reduce__(self) -> tuple[object, ...]:
        return Notes, (dict(self),)


def _number(name: str, value: object) -> float:
    if type(value) is int and abs(value) <= 2**53:
        return value
    number: Theirs = value.item() if isinstance(value, np.generic) else value
    if not isinstance(number, int | float) or not abs(number) <= 2**53:
        raise ValueError(f"the note {name!r} must be a number of up to 15 digits, not {brief(value)}")
    return number


class House(tuple[HouseRule, ...]):
    """The rules in the order in which they apply. Only those that define a hook are ever called for it."""

    notes: Notes
    setting_up: tuple[HouseRule, ...]
    banning: tuple[HouseRule, ...]
    following: tuple[HouseRule, ...]

    def __new__(cls, given: Theirs = ()) -> Self:
        house = super().__new__(cls, one_or_more(given))
        for rule in house:
            _check(rule)
        house.setting_up, house.banning, house.following = (
            tuple(rule for rule in house if defines(rule, hook)) for hook in HOOKS
        )
        house.notes = _first_notes(house)
        return house

    @property
    def acts_in_turns(self) -> bool:
        return bool(self.banning or self.following)

    def __eq__(self, other: object) -> bool:
        """Rules are equal if they are of one class, and not only of one name, with equal parameters."""
        return isinstance(other, tuple) and len(self) == len(other) and all(map(_alike, self, other))

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(tuple(map(name_of, self)))

    def __repr__(self) -> str:
        return f"[{', '.join(map(as_call, self))}]"

    def in_words(self) -> list[str]:
        return [as_call(rule).removesuffix("()") for rule in self]

    def parameters(self) -> dict[str, tuple[int, str]]:
        """Each "Rule.parameter", with the rule's index. The bare name will do if only one rule has it."""
        found = [
            (spelling, (index, name))
            for index, rule in enumerate(self)
            for name in parameters(rule)
            for spelling in (name, f"{name_of(rule)}.{name}")
        ]
        counts = Counter(spelling for spelling, _ in found)
        return {spelling: where for spelling, where in found if counts[spelling] == 1}

    def changed(self, changes: Mapping[str, Theirs]) -> "House":
        """With new values for some of its `parameters`."""
        rules, known = list(self), self.parameters()
        for spelling, value in changes.items():
            index, name = known[spelling]
            rules[index] = with_parameters(rules[index], {name: value})
        return House(rules)

    def to_list(self) -> list[dict[str, Theirs]]:
        """For a file, which holds no code."""
        return [{"name": name_of(rule), "parameters": for_a_file(rule)} for rule in self]

    @classmethod
    def named_in(cls, entries: Theirs) -> Self:
        """The reverse of `to_list`, with every rule `Absent`."""
        rules = []
        for entry in listed("house", entries):
            is_entry = isinstance(entry, dict) and set(entry) <= {"name", "parameters"}
            if not is_entry or not isinstance(entry.get("parameters", {}), dict):
                raise ValueError(
                    f"each of house must have a name and may have parameters, not {brief(entry)}"
                )
            name = one_line("a house rule's name", entry.get("name"))
            rules.append(from_a_file(name, entry.get("parameters", {})))
        return cls(rules)

    def supplied(self, offered: Offered) -> "House":
        """With each `Absent` rule replaced by the user's of that name, at the parameters that were saved."""
        by_name: dict[str, list[HouseRule | type[HouseRule]]] = {}
        for each in one_or_more(offered):
            if not issubclass(each if isinstance(each, type) else type(each), HouseRule):
                raise ValueError(f"each of house must be a HouseRule, not {brief(each)}")
            name = each.__name__ if isinstance(each, type) else name_of(each)
            by_name.setdefault(name.lower(), []).append(each)
        rules = list(self)
        for index, rule in enumerate(self):
            if isinstance(rule, Absent) and rule.name.lower() in by_name:
                rules[index] = _last_that_fits(rule, by_name[rule.name.lower()])
        (house := House(rules)).check_present()
        return house

    def check_present(self) -> None:
        if absent := [rule for rule in self if isinstance(rule, Absent)]:
            code = f"house=[{', '.join(map(name_of, absent))}]"
            raise ValueError(
                f"it needs {named(absent)}. A file holds only the name, so give the code as {code}"
            )


def named(rules: Iterable[HouseRule]) -> str:
    names = list(dict.fromkeys(map(name_of, rules)))
    return f"the house rule{'s' if names[1:] else ''} {' and '.join(names)}"


def one_or_more(given: Theirs) -> tuple[Theirs, ...]:
    return (
        (given,) if isinstance(given, HouseRule | type) else listed("house", () if given is None else given)
    )


def _last_that_fits(saved: Absent, offered: list[HouseRule | type[HouseRule]]) -> HouseRule:
    """Rules of one name may differ in a parameter that no file can hold."""
    for given in offered[:0:-1]:
        with suppress(ValueError):
            return as_saved(saved, given)
    return as_saved(saved, offered[0])


def _alike(one: HouseRule, other: object) -> bool:
    if one is other:
        return True
    if not isinstance(other, HouseRule) or type(one) is not type(other) or name_of(one) != name_of(other):
        return False
    return _equal(state_of(one), state_of(other))


def _equal(one: dict[str, Theirs], other: dict[str, Theirs]) -> bool:
    """Arrays and NaN cannot say that they are equal, but data that is written alike is."""
    return one.keys() == other.keys() and all(
        same(value, other[name])
        or (is_data(value) and literal(value, marked) == literal(other[name], marked))
        for name, value in one.items()
    )


def _check(rule: object) -> None:
    if isinstance(rule, type) and issubclass(rule, HouseRule):
        raise ValueError(f"house takes a rule and not its class: write {rule.__name__}(), with its brackets")
    if not isinstance(rule, HouseRule):
        raise ValueError(f"each of house must be a HouseRule, not {brief(rule)}")
    if not isinstance(rule, Absent):
        check_hooks(rule)


def _first_notes(house: Sequence[HouseRule]) -> Notes:
    notes: dict[str, float] = {}
    for rule in house:
        with errors_about(f"house rule {name_of(rule)!r}"):
            if not isinstance(rule.notes, Mapping):
                raise ValueError(f"notes must be a dict of names and numbers, not {brief(rule.notes)}")
            for name, value in rule.notes.items():
                if one_line("a note's name", name) in notes:
                    raise ValueError(f"another rule already has a note {name!r}")
                notes[name] = _number(name, value)
    return Notes(notes)


NO_HOUSE = House()
