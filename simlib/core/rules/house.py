"""The house: the typed rules that are in force, with their hooks, notes and parameters."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from typing import Any, Self

from simlib.core.inputs.checks import are_equal, check_list, check_one_line, prefix_errors, short_repr
from simlib.core.inputs.literals import is_data, to_strict_literal
from simlib.core.rules.hook_checks import check_hooks
from simlib.core.rules.house_rule import (
    NOTE_ATTRIBUTES,
    AbsentRule,
    HouseRule,
    defines_hook,
    format_call,
    name_of,
    parameters_of,
    state_of,
    with_parameters,
)
from simlib.core.rules.notes import Notes, check_note
from simlib.core.rules.saved_parameters import decode_rule, encode_parameters, restore_rule

RuleOrClass = HouseRule | type[HouseRule]
OfferedRules = Iterable[RuleOrClass]  # The code that a user gives for the rules that a file names.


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
    before_roll: tuple[Hook, ...]
    before_move: tuple[Hook, ...]
    extra_moves: tuple[Hook, ...]
    allows: tuple[Hook, ...]
    marks: tuple[Hook, ...]

    @classmethod
    def of(cls, rules: Sequence[HouseRule], wrap_hook: Callable[[Hook], Hook]) -> Self:
        """Collect the hooks that these rules define, and number them in the order of the fields above."""
        by_kind: dict[str, tuple[Hook, ...]] = {}
        next_number = 0
        for field in fields(cls):
            hooks = _collect_hooks(rules, field.name, next_number)
            by_kind[field.name] = tuple(map(wrap_hook, hooks))
            next_number += len(hooks)
            if field.name == "after_move" and hooks:
                next_number += 1  # The game's reply has a number too, and seeded games depend on it.
        return cls(**by_kind)

    def starting_at(self, number: int) -> "Hooks":
        """Return the hooks from this number on."""
        by_kind = {}
        for field in fields(self):
            by_kind[field.name] = tuple(hook for hook in getattr(self, field.name) if hook.number >= number)
        return Hooks(**by_kind)


def _collect_hooks(rules: Sequence[HouseRule], kind: str, first_number: int) -> tuple[Hook, ...]:
    takes_turn = kind in ("after_move", "after_turn")
    hooks: list[Hook] = []
    for rule in rules:
        if defines_hook(rule, kind):
            name = name_of(rule)
            namesakes = sum(hook.rule == name for hook in hooks)  # Rules of one name must not roll alike.
            stream = zlib.crc32(f"{name} {kind} {namesakes}".encode())
            hooks.append(Hook(kind, name, getattr(rule, kind), stream, first_number + len(hooks), takes_turn))
    return tuple(hooks)


class House(tuple[HouseRule, ...]):
    """The rules in the order in which they apply. Every rule finishes one hook before any begins the next."""

    hooks: Hooks
    hooks_after_set_up: Hooks  # The hooks for a game that starts from a given position.
    hooks_before_turn: tuple[Hook, ...]  # The hooks that begin a turn.
    move_hooks: tuple[Hook, ...]  # The hooks that add or ban moves.
    hooks_from: dict[int, Hooks]  # By the number of a hook that may ask a question: it and all that follow.
    _asking_hooks: tuple[Hook, ...]
    _first_notes: dict[int, Notes]  # The notes with which a game starts, by its number of seats.

    def __new__(cls, rules: Any = (), wrap_hook: Callable[[Hook], Hook] = lambda hook: hook) -> Self:
        """With `wrap_hook`, a dry run puts a hook that it can watch in place of each of the rules' own."""
        house = super().__new__(cls, as_rule_tuple(rules))
        for rule in house:
            _check_rule(rule)

        hooks = Hooks.of(house, wrap_hook)
        house.hooks = hooks
        house.hooks_after_set_up = replace(hooks, set_up=())
        house.move_hooks = hooks.extra_moves + hooks.allows
        house.hooks_before_turn = hooks.before_roll + hooks.before_move
        house._asking_hooks = hooks.set_up + hooks.after_move + hooks.after_turn + house.hooks_before_turn
        house.hooks_from = {hook.number: hooks.starting_at(hook.number) for hook in house._asking_hooks}
        house._first_notes = {1: house._collect_notes(1)}  # This refuses badly declared notes at once.
        return house

    @property
    def acts_in_turns(self) -> bool:
        """Whether a rule has any say in the game once it has been set up."""
        hooks = self.hooks
        return bool(self.move_hooks or hooks.after_move or hooks.after_turn or self.hooks_before_turn)

    def hook_numbered(self, number: int) -> Hook:
        """Return the hook of this number, which is one that may ask a question."""
        return next(hook for hook in self._asking_hooks if hook.number == number)

    # Notes.

    def first_notes(self, seats: int) -> Notes:
        """Return the notes with which a game for so many players starts."""
        if seats not in self._first_notes:
            self._first_notes[seats] = self._collect_notes(seats)
        return self._first_notes[seats]

    def _collect_notes(self, seats: int) -> Notes:
        notes: dict[str, Any] = {}
        for rule in self:
            with prefix_errors(f"house rule {name_of(rule)!r}"):
                _add_declared_notes(notes, rule, seats)
        return Notes(notes)

    # Parameters.

    def parameters(self) -> dict[str, tuple[int, str]]:
        """Map each spelling of a parameter to the index of its rule and its own name.

        A parameter is spelt "Rule.parameter". Its bare name will do too, if only one rule has it.
        """
        spellings = []
        for index, rule in enumerate(self):
            for name in parameters_of(rule):
                spellings.append((name, (index, name)))
                spellings.append((f"{name_of(rule)}.{name}", (index, name)))
        counts = Counter(spelling for spelling, _ in spellings)
        return {spelling: parameter for spelling, parameter in spellings if counts[spelling] == 1}

    def with_changes(self, changes: Mapping[str, Any]) -> "House":
        """Return a house with new values for some of its `parameters`."""
        rules = list(self)
        parameters = self.parameters()
        for spelling, value in changes.items():
            index, name = parameters[spelling]
            rules[index] = with_parameters(rules[index], {name: value})
        return House(rules)

    # Files, which hold each rule's name and parameters, and never its code.

    def to_list(self) -> list[dict[str, Any]]:
        """Return the rules as a file holds them."""
        return [{"name": name_of(rule), "parameters": encode_parameters(rule)} for rule in self]

    @classmethod
    def from_list(cls, entries: Any) -> Self:
        """Read what `to_list` wrote. Every rule is an `AbsentRule` until `with_code` replaces it."""
        rules = []
        for entry in check_list("house", entries):
            is_entry = isinstance(entry, dict) and set(entry) <= {"name", "parameters"}
            if not is_entry or not isinstance(entry.get("parameters", {}), dict):
                raise ValueError(
                    f"each of house must have a name and may have parameters, not {short_repr(entry)}"
                )
            name = check_one_line("a house rule's name", entry.get("name"))
            rules.append(decode_rule(name, entry.get("parameters", {})))
        return cls(rules)

    def with_code(self, offered: OfferedRules) -> "House":
        """Replace each `AbsentRule` with the user's rule of that name, at the parameters that were saved."""
        candidates = as_rule_tuple(offered)
        for candidate in candidates:
            if not issubclass(class_of(candidate), HouseRule):
                raise ValueError(f"each of house must be a HouseRule, not {short_repr(candidate)}")

        rules = []
        for rule in self:
            if isinstance(rule, AbsentRule) and (namesakes := _find_by_name(rule.name, candidates)):
                rules.append(_restore_from_last_that_fits(rule, namesakes))
            else:
                rules.append(rule)
        house = House(rules)
        house.check_present()
        return house

    def check_present(self) -> None:
        """Refuse a house that lacks the code of any of its rules."""
        absent_rules = [rule for rule in self if isinstance(rule, AbsentRule)]
        if absent_rules:
            example = f"house=[{', '.join(map(name_of, absent_rules))}]"
            raise ValueError(
                f"it needs {name_house_rules(absent_rules)}. "
                f"A file holds only the name, so give the code as {example}"
            )

    # Words, equality and pickling.

    def in_words(self) -> list[str]:
        """Return each rule as its call, or as its bare name if it has no parameters."""
        return [format_call(rule).removesuffix("()") for rule in self]

    def __repr__(self) -> str:
        return f"[{', '.join(map(format_call, self))}]"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, tuple) and len(self) == len(other) and all(map(_is_same_rule, self, other))

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(tuple(map(name_of, self)))

    def __reduce__(self) -> tuple[object, ...]:
        return House, (tuple(self),)


def name_house_rules(rules: Iterable[HouseRule]) -> str:
    """Return a phrase such as "the house rules Tax and TimeLimit"."""
    names = list(dict.fromkeys(map(name_of, rules)))
    noun = "house rules" if len(names) > 1 else "house rule"
    return f"the {noun} {' and '.join(names)}"


def as_rule_tuple(house: Any) -> tuple[Any, ...]:
    """Return what a user gave as `house`, which may be one rule, several or None, as a tuple."""
    if house is None:
        return ()
    if isinstance(house, HouseRule | type):
        return (house,)
    return check_list("house", house)


def class_of(rule: RuleOrClass) -> type[HouseRule]:
    return rule if isinstance(rule, type) else type(rule)


def _check_rule(rule: object) -> None:
    if isinstance(rule, type) and issubclass(rule, HouseRule):
        raise ValueError(f"house takes a rule and not its class: write {rule.__name__}(), with its brackets")
    if not isinstance(rule, HouseRule):
        raise ValueError(f"each of house must be a HouseRule, not {short_repr(rule)}")
    if not isinstance(rule, AbsentRule):
        check_hooks(rule)


def _add_declared_notes(notes: dict[str, Any], rule: HouseRule, seats: int) -> None:
    for attribute in NOTE_ATTRIBUTES:
        declared = getattr(rule, attribute)
        if not isinstance(declared, Mapping):
            raise ValueError(f"{attribute} must be a dict of names and numbers, not {short_repr(declared)}")
        for name, value in declared.items():
            check_one_line("a note's name", name)
            if name in notes:
                raise ValueError(f"another rule already has a note {name!r}")
            number = check_note(name, value)
            notes[name] = (number,) * seats if attribute == "seat_notes" else number


def _find_by_name(name: str, candidates: Sequence[RuleOrClass]) -> list[RuleOrClass]:
    """Return the candidates of this name or, if there are none, those whose name differs only in capitals."""
    exact_matches = []
    loose_matches = []
    for candidate in candidates:
        candidate_name = candidate.__name__ if isinstance(candidate, type) else name_of(candidate)
        if candidate_name == name:
            exact_matches.append(candidate)
        elif candidate_name.lower() == name.lower():
            loose_matches.append(candidate)
    return exact_matches or loose_matches


def _restore_from_last_that_fits(absent: AbsentRule, candidates: list[RuleOrClass]) -> HouseRule:
    """Try each candidate, since rules of one name may differ in a parameter that no file can hold."""
    first, *others = candidates
    for candidate in reversed(others):
        with suppress(ValueError):
            return restore_rule(absent, candidate)
    return restore_rule(absent, first)


def _is_same_rule(rule: HouseRule, other: object) -> bool:
    """Return whether two rules are of one class, and not only of one name, and hold equal values."""
    if rule is other:
        return True
    if not isinstance(other, HouseRule) or type(rule) is not type(other) or name_of(rule) != name_of(other):
        return False
    state = state_of(rule)
    other_state = state_of(other)
    if state.keys() != other_state.keys():
        return False
    return all(_is_same_value(value, other_state[name]) for name, value in state.items())


def _is_same_value(value: object, other: object) -> bool:
    if are_equal(value, other):
        return True
    # `==` cannot tell that two arrays or two NaNs are equal, but their literals can.
    return is_data(value) and to_strict_literal(value) == to_strict_literal(other)


NO_HOUSE = House()
