"""The typed house rules in force: their checks, their parameters, and how a file names them."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from itertools import product
from typing import Any, Self

from simlib.core.inputs.checks import brief, errors_about, listed, one_line, same
from simlib.core.inputs.literals import is_data, literal, marked
from simlib.core.rules.hook_checks import check_hooks
from simlib.core.rules.house_rule import (
    Absent,
    HouseRule,
    as_call,
    defines,
    name_of,
    parameters,
    state_of,
    with_parameters,
)
from simlib.core.rules.notes import Notes, number
from simlib.core.rules.saved_parameters import as_saved, for_a_file, from_a_file

Offered = Iterable[HouseRule | type[HouseRule]]  # The rules that a user gives for those that a file names.


@dataclass(frozen=True, slots=True)
class Hook:
    """One method of one rule."""

    kind: str  # The method's name, such as "after_turn".
    rule: str  # The rule's name.
    call: Callable[..., Any]
    stream: int  # The stream of its rolls. It goes by the rule's name, so another rule shifts none of them.
    number: int  # Its place in the order of a turn. It picks the random numbers for the hook's questions.
    takes_turn: bool  # Whether it is given a turn, and not a position.


@dataclass(frozen=True, slots=True)
class Hooks:
    """The hooks of each kind, in the order of their rules."""

    set_up: tuple[Hook, ...]
    after_move: tuple[Hook, ...]
    after_turn: tuple[Hook, ...]
    before_move: tuple[Hook, ...]
    extra_moves: tuple[Hook, ...]
    allows: tuple[Hook, ...]
    marks: tuple[Hook, ...]

    @classmethod
    def of(cls, rules: Sequence[HouseRule]) -> Self:
        by_kind: list[tuple[Hook, ...]] = []
        number = 0
        for kind in (field.name for field in fields(cls)):
            hooks: list[Hook] = []
            for rule in rules:
                if defines(rule, kind):
                    name = name_of(rule)
                    namesakes = sum(hook.rule == name for hook in hooks)
                    stream = zlib.crc32(f"{name} {kind} {namesakes}".encode())
                    takes_turn = kind in ("after_move", "after_turn")
                    hooks.append(Hook(kind, name, getattr(rule, kind), stream, number, takes_turn))
                    number += 1
            if kind == "after_move" and hooks:
                number += 1  # The game's reply has a number too, and seeded games depend on it.
            by_kind.append(tuple(hooks))
        return cls(*by_kind)

    def starting_at(self, number: int) -> "Hooks":
        """Return the hooks from this number on."""
        kinds = [getattr(self, field.name) for field in fields(self)]
        return Hooks(*(tuple(hook for hook in hooks if hook.number >= number) for hooks in kinds))


class House(tuple[HouseRule, ...]):
    """The rules in the order in which they apply. Every rule finishes one hook before any begins the next."""

    hooks: Hooks
    hooks_after_set_up: Hooks  # For a game that starts from a given position.
    move_hooks: tuple[Hook, ...]  # Those that add or ban moves.
    hooks_from: dict[int, Hooks]  # For each hook that may ask a question, it and those still to come.
    _first_notes: dict[int, Notes]  # By the number of seats.

    def __new__(cls, given: Any = ()) -> Self:
        house = super().__new__(cls, one_or_more(given))
        for rule in house:
            _check(rule)
        house.hooks = hooks = Hooks.of(house)
        house.hooks_after_set_up = replace(hooks, set_up=())
        house.move_hooks = hooks.extra_moves + hooks.allows
        asking = hooks.set_up + hooks.after_move + hooks.after_turn + hooks.before_move
        house.hooks_from = {hook.number: hooks.starting_at(hook.number) for hook in asking}
        house._first_notes = {1: house._declared_notes(1)}
        return house

    @property
    def acts_in_turns(self) -> bool:
        """Whether a rule has any say in the game once it has been set up."""
        hooks = self.hooks
        return bool(self.move_hooks or hooks.after_move or hooks.after_turn or hooks.before_move)

    def first_notes(self, seats: int) -> Notes:
        if seats not in self._first_notes:
            self._first_notes[seats] = self._declared_notes(seats)
        return self._first_notes[seats]

    def _declared_notes(self, seats: int) -> Notes:
        notes: dict[str, Any] = {}
        for rule, kind in product(self, ("notes", "seat_notes")):
            with errors_about(f"house rule {name_of(rule)!r}"):
                if not isinstance(declared := getattr(rule, kind), Mapping):
                    raise ValueError(f"{kind} must be a dict of names and numbers, not {brief(declared)}")
                for name, value in declared.items():
                    if one_line("a note's name", name) in notes:
                        raise ValueError(f"another rule already has a note {name!r}")
                    notes[name] = number(name, value) if kind == "notes" else (number(name, value),) * seats
        return Notes(notes)

    def __reduce__(self) -> tuple[object, ...]:
        return House, (tuple(self),)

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

    def changed(self, changes: Mapping[str, Any]) -> "House":
        """With new values for some of its `parameters`."""
        rules, known = list(self), self.parameters()
        for spelling, value in changes.items():
            index, name = known[spelling]
            rules[index] = with_parameters(rules[index], {name: value})
        return House(rules)

    def to_list(self) -> list[dict[str, Any]]:
        """For a file, which holds no code."""
        return [{"name": name_of(rule), "parameters": for_a_file(rule)} for rule in self]

    @classmethod
    def named_in(cls, entries: Any) -> Self:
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
            by_name.setdefault(_class_name(each).lower(), []).append(each)
        rules = list(self)
        for index, rule in enumerate(self):
            if isinstance(rule, Absent) and rule.name.lower() in by_name:
                alike = by_name[rule.name.lower()]
                exact = [each for each in alike if _class_name(each) == rule.name]
                rules[index] = _last_that_fits(rule, exact or alike)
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


def one_or_more(given: Any) -> tuple[Any, ...]:
    return (
        (given,) if isinstance(given, HouseRule | type) else listed("house", () if given is None else given)
    )


def _class_name(given: HouseRule | type[HouseRule]) -> str:
    return given.__name__ if isinstance(given, type) else name_of(given)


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


def _equal(one: dict[str, Any], other: dict[str, Any]) -> bool:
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


NO_HOUSE = House()
