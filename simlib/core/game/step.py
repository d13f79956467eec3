"""The one step: a position, a move and some luck go in, and a turn comes out, with the typed rules applied.

A turn runs through `House.stages`:

    the move   after_move...   the tongue or the bite   after_turn...   and the next turn's before_move...

A question breaks it off, and the step that answers goes on from the same stage.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from simlib.core.game.luck import Luck
from simlib.core.game.script import RUNNING, Answer, Question, Roll, Script, Unanswered
from simlib.core.game.turns import Turn, made
from simlib.core.inputs.checks import brief
from simlib.core.rules.house import House, Stage

if TYPE_CHECKING:
    from simlib.core.game.positions import AnyRuled

AnyTurn = Turn[Any, Any]


class RuleFailed(ValueError):
    """A house rule did what it must not. The caller adds the game's number, which no position knows."""

    def __init__(self, name: str, turn: int, what: str, game: int | None = None) -> None:
        super().__init__(name, turn, what, game)
        self.name, self.turn, self.what, self.game = name, turn, what, game

    @classmethod
    def raising(cls, name: str, turn: int, hook: str, error: Exception) -> "RuleFailed":
        if isinstance(error, RuleFailed):  # In a hook that this one has set off.
            return cls(error.name, error.turn, error.what)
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


class OpeningLuck(Luck):
    """The same luck, which also keeps the rules' rolls. An opening has no turn that could hold them."""

    __slots__ = ("_stages", "rolls")

    def __init__(self, luck: Luck, house: House) -> None:
        super().__init__(luck.key, luck.is_dealt)
        self._stages = {stage.stream: stage for stage in house.stages}
        self.rolls: list[Roll] = []

    def roll(self, stream: int, turn: int, number: int, faces: Sequence[object]) -> int:
        face = super().roll(stream, turn, number, faces)
        stage = self._stages[stream]
        self.rolls.append(Roll(stage.name, stage.hook, faces, faces[face], turn))
        return face


def opening(position: "AnyRuled", luck: Luck, first_stage: int) -> "AnyRuled":
    """The position in which play begins."""
    stages = position._rules.house.stages[first_stage:]
    return _through(stages, None, position, luck)[1] if stages else position


def step(position: "AnyRuled", move: Any, luck: Luck, to_next_move: bool = True) -> AnyTurn:
    """For a legal move. Unless `to_next_move`, it stops before the next turn's `before_move`."""
    if position._waiting:
        return _answered(position, position._waiting, move, luck, to_next_move)
    house = position._rules.house
    turn = position._move(move, luck) if house.splits_turns else position._turn(move, luck)
    if not (stages := house.to_next_move if to_next_move else house.to_turns_end):
        return turn
    turn, now, rolls = _through(stages, turn, turn.after, luck)
    if now is turn.after and not rolls:
        return turn
    return made(type(turn), (position, move, now, turn.account, rolls, _completed(turn, now)))


def _answered(
    position: "AnyRuled", waiting: Waiting, answer: Answer, luck: Luck, to_next_move: bool
) -> AnyTurn:
    house, (at, so_far, now, past, _) = position._rules.house, waiting
    stages = house.stages[at : None if to_next_move or not so_far else house.first_before_move]
    turn, after, rolls = _through(stages, so_far, now, luck, (*past, answer.number))
    account = turn._late_account() if now._is_mid_turn and not after._is_mid_turn else ()
    return made(position._TURN, (position, answer, after, account, rolls, _completed(turn, after)))


def _completed(turn: AnyTurn | None, now: "AnyRuled") -> AnyTurn | None:
    return None if now._waiting and now._waiting.turn else turn


def _through(
    stages: tuple[Stage, ...], turn: Any, now: "AnyRuled", luck: Luck, past: tuple[int, ...] = ()
) -> tuple[Any, "AnyRuled", tuple[Roll, ...]]:
    """To the last stage or to a question: the turn as the hooks leave it, the position, and the rolls."""
    script = Script(luck, past)
    outer = RUNNING.set(script)
    try:
        for stage in stages:
            script.stage, call = stage, stage.call
            if not stage.takes_turn:
                if stage.hook == "before_move" and now.over:
                    break
                given = script.mover = now
            elif not turn:
                continue
            elif call:
                given, script.mover = turn, turn.before
            else:
                turn = now._finish(turn, luck)
                now = turn.after
                continue
            try:
                found = call(given)
            except Unanswered:
                pass
            except Exception as error:
                if not script.question:
                    raise RuleFailed.raising(stage.name, script.mover.turn, stage.hook, error) from error
            if script.question:
                waiting = Waiting(
                    stage.number, turn if stage.takes_turn else None, now, tuple(script.past), script.question
                )
                return turn, now._asking(waiting, script.mover.turn), tuple(script.rolls)
            if script.past:
                script.past, script.read, script.rolled = [], 0, 0
            if found is not now:
                try:
                    now = _checked(found, now, script)
                    turn = turn._leading_to(now) if stage.takes_turn else turn
                except ValueError as error:
                    raise RuleFailed(
                        stage.name, script.mover.turn, f"{stage.hook} returned {error}"
                    ) from None
        return turn, now, tuple(script.rolls)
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
