"""The one step: a position, a move and some luck go in, and a turn comes out, with the typed rules applied.

A turn runs through `House.stages`:

    the move   after_move...   the tongue or the bite   after_turn...   and the next turn's before_move...

A question breaks it off, and the step that answers goes on from the same stage.
"""

from typing import TYPE_CHECKING, Any, NamedTuple, Self

from simlib.core.game.luck import Luck
from simlib.core.game.script import RUNNING, Question, Script, Unanswered
from simlib.core.game.turns import Turn
from simlib.core.inputs.checks import brief
from simlib.core.rules.house import Stage

if TYPE_CHECKING:
    from simlib.core.game.positions import AnyRuled

AnyTurn = Turn[Any, Any]


class RuleFailed(ValueError):
    """A house rule did what it must not. The caller adds the game's number, which no position knows."""

    def __init__(self, name: str, turn: int, what: str, game: int | None = None) -> None:
        super().__init__(name, turn, what, game)
        self.name, self.turn, self.what, self.game = name, turn, what, game

    @classmethod
    def raising(cls, name: str, turn: int, hook: str, error: Exception) -> Self:
        return cls(name, turn, f"{hook} raised {type(error).__name__}: {error}")

    def __str__(self) -> str:
        game = "" if self.game is None else f"game {self.game}, "
        return f"house rule {self.name!r} in {game}turn {self.turn}: {self.what}"


class Waiting(NamedTuple):
    """All that it takes to go on from an open question."""

    at: int  # The stage that asked.
    turn: AnyTurn | None  # So far. None between two turns.
    now: "AnyRuled"  # As the hook was given it.
    past: tuple[int, ...]  # The hook's rolls and answers so far.
    question: Question


def opening(position: "AnyRuled", luck: Luck, first_stage: int) -> "AnyRuled":
    """The position in which play begins."""
    stages = position.rules.house.stages
    return _through(stages, first_stage, None, position, (), Script(luck, position.rules.seats))[1]


def step(position: "AnyRuled", move: Any, luck: Luck, to_next_move: bool = True) -> AnyTurn:
    """For a legal move. Unless `to_next_move`, it stops before the next turn's `before_move`."""
    rules, waiting = position._rules, position._waiting
    house = rules.house
    if waiting:
        at, so_far, now, past, _ = waiting
        past += (move.number,)
    else:
        so_far = position._move(move, luck) if house.splits_turns else position._turn(move, luck)
        at, now, past = house.first_in_turn, so_far.after, ()
        if at == len(house.stages):
            return so_far
    script = Script(luck, rules.seats)
    stages = house.stages if to_next_move or not so_far else house.stages[: house.first_before_move]
    turn, now = _through(stages, at, so_far, now, past, script)
    if not waiting and now is turn.after and not script.rolls:
        return turn

    whole = None if now._waiting and now._waiting.turn else turn
    if not waiting:
        return turn._with(after=now, rolls=script.rolls, _whole=whole)
    has_finished = so_far and so_far.after._is_mid_turn and not turn.after._is_mid_turn
    outcome = turn._outcome() if has_finished else {}
    return position._TURN(position, move, now, rolls=script.rolls, _whole=whole, **outcome)


def _through(
    stages: tuple[Stage, ...], first: int, turn: Any, now: "AnyRuled", past: tuple[int, ...], script: Script
) -> tuple[Any, "AnyRuled"]:
    """The turn as the hooks leave it, and the position at the last stage or at a question."""
    outer = RUNNING.set(script)
    try:
        for at in range(first, len(stages)):
            stage = stages[at]
            if stage.takes_turn:
                if not turn:
                    continue
                if stage.call is None:
                    turn = now._finish(turn, script.luck)
                    now = turn.after
                    continue
                given, mover = turn, turn.before
            elif stage.hook == "before_move" and now.over:
                break
            else:
                given = mover = now
            script.stage, script.turn, script.mover = stage, mover.turn, mover.seat
            script.past, script.read, script.rolled, past = past, 0, 0, ()
            try:
                found = stage.call(given)  # type: ignore[misc]
            except Unanswered:
                pass
            except Exception as error:
                if not script.question:
                    raise RuleFailed.raising(stage.name, script.turn, stage.hook, error) from error
            if question := script.question:
                waiting = Waiting(at, turn if stage.takes_turn else None, now, script.past, question)
                return turn, now._asking(waiting, script.turn)
            if found is not now:
                try:
                    now = _checked(found, now, script)
                    turn = turn._leading_to(now) if stage.takes_turn else turn
                except ValueError as error:
                    raise RuleFailed(stage.name, script.turn, f"{stage.hook} returned {error}") from None
        return turn, now
    finally:
        RUNNING.reset(outer)


def _checked(found: Any, usual: "AnyRuled", script: Script) -> "AnyRuled":
    """What a hook returned in place of the usual position."""
    if type(found) is not type(usual):
        raise ValueError(f"{'nothing' if found is None else brief(found)}, and must return a position")
    if found._rules is not usual._rules and found._rules != usual._rules:
        raise ValueError("a position under other rules: make it with replace")
    if found._waiting:
        raise ValueError("a position in which a question is open")
    if found._frame is usual._frame:  # Only its notes differ.
        return found
    return found._in_place_of(usual, script.luck, script.stage.hook)
