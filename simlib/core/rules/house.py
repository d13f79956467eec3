"""The typed house rules in force: their checks, their parameters, and how a file names them."""

import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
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
class Stage:
    """One rule's hook."""

    hook: str
    takes_turn: bool
    name: str = ""
    call: Any = None  # The rule's method. None for the game's own half of a turn that rules split.
    stream: int = 0  # Of its rolls. It goes by the rule's name, so that another rule beside it shifts none.
    number: int = 0  # Among the stages.


class House(tuple[HouseRule, ...]):
    """The rules in the order in which they apply. Only those that define a hook are ever called for it."""

    # Every rule finishes one hook before any begins the next.
    stages: tuple[Stage, ...]  # The hooks that return a position,
    to_next_move: tuple[Stage, ...]  # those of them that follow a move,
    to_turns_end: tuple[Stage, ...]  # and those of these that are part of its turn.
    move_stages: tuple[Stage, ...]
    mark_stages: tuple[Stage, ...]
    changes_moves: bool
    splits_turns: bool
    first_before_move: int
    _first_notes: dict[int, Notes]

    def __new__(cls, given: Any = ()) -> Self:
        house = super().__new__(cls, one_or_more(given))
        for rule in house:
            _check(rule)
        house.move_stages = _numbered(house._stages("extra_moves") + house._stages("allows"))
        house.mark_stages = _numbered(house._stages("marks"))
        house.changes_moves = bool(house.move_stages)
        house.splits_turns = bool(house._defining("after_move"))
        set_up, before_move = house._stages("set_up"), house._stages("before_move")
        finish = [Stage("finish", True)] if house.splits_turns else []
        in_turn = [*house._stages("after_move"), *finish, *house._stages("after_turn")]
        house.stages = _numbered(set_up + in_turn + before_move)
        house.first_before_move = len(set_up) + len(in_turn)
        house.to_next_move = house.stages[len(set_up) :]
        house.to_turns_end = house.to_next_move[: len(in_turn)]
        house._first_notes = {1: house._declared_notes(1)}
        return house

    def _defining(self, hook: str) -> tuple[HouseRule, ...]:
        return tuple(rule for rule in self if defines(rule, hook))

    def _stages(self, hook: str) -> list[Stage]:
        stages: list[Stage] = []
        for rule in self._defining(hook):
            name = name_of(rule)
            stream = zlib.crc32(f"{name} {hook} {[each.name for each in stages].count(name)}".encode())
            stages.append(Stage(hook, hook.startswith("after"), name, getattr(rule, hook), stream))
        return stages

    @property
    def acts_in_turns(self) -> bool:
        return self.changes_moves or bool(self.to_next_move)

    @property
    def acts_before_moves(self) -> bool:
        return self.first_before_move < len(self.stages)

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


def _numbered(stages: list[Stage]) -> tuple[Stage, ...]:
    return tuple(replace(stage, number=i) for i, stage in enumerate(stages))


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
