"""What every game's positions and turns offer, and the part of a position that house rules act on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import Generic, Protocol, Self, TypeVar

from simlib.core.inputs.checks import flag
from simlib.core.rules.house import Notes
from simlib.core.rules.house_rule import HouseRule, name_of
from simlib.core.rules.rules import BaseRules, M


class Position(Protocol[M]):
    """All that the players know when one of them must choose. The seed holds the secrets."""

    @property
    def rules(self) -> BaseRules: ...

    @property
    def turn(self) -> int:
        """The turn to be played, from 1."""

    @property
    def seat(self) -> int: ...

    @property
    def over(self) -> bool: ...

    @property
    def moves(self) -> tuple[M, ...]: ...

    def describe(self, move: M) -> str: ...


F = TypeVar("F")


def assembled(kind: type[F], fields: dict[str, object]) -> F:
    """A frozen dataclass with these fields. Its own `__init__` would take as long as the rest of a turn."""
    made = object.__new__(kind)
    object.__setattr__(made, "__dict__", fields)
    return made


P = TypeVar("P", bound=Position)


@dataclass(frozen=True)
class Turn(Generic[P, M]):
    """A move and what came of it."""

    before: P = field(repr=False)
    move: M
    after: P = field(repr=False)

    def _leading_to(self, after: P) -> Self:
        return assembled(type(self), vars(self) | {"after": after})


T = TypeVar("T", bound=Turn)


class RuleFailed(ValueError):
    """A house rule did what it must not. The referee adds the game and the turn."""

    def __init__(self, name: str, what: str) -> None:
        super().__init__(name, what)
        self.name, self.what = name, what

    @classmethod
    def raising(cls, rule: HouseRule, hook: str, error: Exception) -> Self:
        return cls(name_of(rule), f"{hook} raised {type(error).__name__}: {error}")

    def __str__(self) -> str:
        return f"house rule {self.name!r}: {self.what}"


class RuledPosition(Generic[M]):
    """The base of a position in a game that takes typed house rules."""

    rules: BaseRules
    notes: Notes
    _state: object  # The engine's. Each position has its own, which only its unchecked copies share.
    _end_called: bool  # By a rule.
    _legal: tuple[M, ...]  # Under the built-in rules.

    @cached_property
    def moves(self) -> tuple[M, ...]:
        """The legal moves. Each house rule is asked about those that the rules before it allow."""
        moves = self._legal
        for rule in self.rules.house.banning:
            if len(moves) > 1 or (moves and moves != self._when_all_are_banned(moves)):
                moves = _allowed(rule, self._with(moves=moves), moves) or self._when_all_are_banned(moves)
        return moves

    @property
    def _ended(self) -> bool:
        """Whether the game is over because a rule ended it."""
        return self._end_called

    def _when_all_are_banned(self, moves: tuple[M, ...]) -> tuple[M, ...]:
        """By default the ban lapses."""
        return moves

    def _with(self, **fields: object) -> Self:
        """A copy, unchecked."""
        copied = vars(self) | fields
        if self.rules.house.banning and "moves" not in fields:  # The rules must be asked again.
            copied.pop("moves", None)
        return assembled(type(self), copied)

    def _differs_only_in_notes(self, other: Self) -> bool:
        return self._state is other._state

    def _changed_notes(self, notes: Mapping[str, float] | None) -> Notes:
        return self.notes if notes is None else self.notes.changed(notes)

    def _changed_end(self, over: bool) -> bool:
        """False changes nothing, so that one rule never takes back an end that another has called."""
        return flag("over", over) or self._end_called

    def _notes_in_words(self) -> list[str]:
        return [f"{name.replace('_', ' ')}: {value:g}" for name, value in self.notes.items()]


def _allowed(rule: HouseRule, position: RuledPosition[M], moves: tuple[M, ...]) -> tuple[M, ...]:
    allows = rule.allows
    try:
        answers = [allows(position, move) for move in moves]
        if all(answers):
            return moves
    except Exception as error:
        raise RuleFailed.raising(rule, "allows", error) from error
    if None in answers:
        raise RuleFailed(name_of(rule), "allows returned nothing, and must return True or False")
    return tuple(compress(moves, answers))
