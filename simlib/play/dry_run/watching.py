"""Watching each call of the typed rules' hooks, without changing what they do."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from simlib.core.game.positions import AnyPosition
from simlib.core.rules.house import Hook, House
from simlib.core.rules.rules import BaseRules


class HookCall(NamedTuple):
    """A call of a hook that came to its end. One that a question stopped is made again, and counts then."""

    hook: Hook
    turn: int
    given: AnyPosition
    detail: Any  # The move that `allows` was asked about, or what any other hook returned.
    has_changed: bool


class Watcher:
    """It holds a copy of some rules, whose hooks report to it."""

    def __init__(self, rules: BaseRules) -> None:
        self._calls: list[HookCall] = []
        self._depth = 0  # A hook that calls `position.step` sets off hooks whose work is not played.
        self.latest_position: AnyPosition | None = None  # The one that a hook was last given.
        self.rules = rules.with_house(House(rules.house, wrap_hook=self._watched))

    def take_calls(self) -> list[HookCall]:
        """Return the calls since this was last asked."""
        calls, self._calls = self._calls, []
        return calls

    @contextmanager
    def looking_away(self) -> Iterator[None]:
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    def _watched(self, hook: Hook) -> Hook:
        def call(argument: Any, *move: object) -> object:
            given = argument.after if hook.takes_turn else argument
            if self._depth <= 1:
                self.latest_position = given
            with self.looking_away():
                returned = hook.call(argument, *move)
                if hook.kind == "extra_moves" and isinstance(returned, Iterator):
                    returned = list(returned)
            if not self._depth:
                turn = argument.before.turn if hook.takes_turn else given.turn
                has_changed = _HAS_CHANGED.get(hook.kind, _is_another_position)(given, returned)
                self._calls.append(HookCall(hook, turn, given, move[0] if move else returned, has_changed))
            return returned

        return replace(hook, call=call)


def _is_another_position(given: AnyPosition, returned: Any) -> bool:
    """Whatever is not a position is refused by the step, straight after this."""
    return type(returned) is type(given) and (returned != given or returned.rule_events != given.rule_events)


def _has_new_move(given: AnyPosition, returned: Any) -> bool:
    return isinstance(returned, list | tuple | set | frozenset) and any(
        move not in given.moves for move in returned
    )


_HAS_CHANGED: dict[str, Callable[[AnyPosition, Any], bool]] = {
    "extra_moves": _has_new_move,
    "allows": lambda given, is_allowed: not is_allowed,
    "marks": lambda given, marks: bool(marks),
}
