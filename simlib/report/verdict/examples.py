"""The one game that a verdict offers to replay, and its picture."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from simlib.core.game.game import game_of
from simlib.core.game.hooks import RuleFailed
from simlib.core.game.offers import offer_in
from simlib.core.game.positions import AnyPosition
from simlib.core.game.turns import AnyTurn
from simlib.core.inputs.checks import ORDINALS
from simlib.core.rules.house_rule import HouseRule
from simlib.core.rules.rules import BaseRules
from simlib.design.changes import redesigned
from simlib.play.match import AnyMatch, Match
from simlib.report.rows import TableRow, rules_in
from simlib.report.sections import Picture
from simlib.report.verdict.games import VerdictGames
from simlib.report.verdict.players import Lineup, is_drop_optional
from simlib.study.phrases import join_words
from simlib.study.tallies import Row
from simlib.svg import drawing_of

StepTest = Callable[[AnyTurn], bool]

_MOST_STEPS_TOLD = 3


class Example(NamedTuple):
    """A game that shows something, and how to find the step at which it shows best."""

    lineup: Lineup
    game: int
    words: str  # A sentence that says who plays, and what to look for.
    is_telling: StepTest | None = None  # The first such step is shown. If there is none, the last step is.


def typical_game(values: ArrayLike, among: ArrayLike = True) -> int:
    """Return the game that has the median value, `among` some games if there are any such."""
    numbers = np.argsort(np.asarray(values, float), kind="stable")
    is_wanted = np.broadcast_to(np.asarray(among, bool), numbers.shape)
    if is_wanted.any():
        numbers = numbers[is_wanted[numbers]]
    return int(numbers[len(numbers) // 2])


def uses_option(step: AnyTurn, option: str | None = None) -> bool:
    offer = offer_in(step.before)
    return offer is not None and option in (None, offer.option) and step.move in offer.uses


def declines_drop(step: AnyTurn) -> bool:
    return is_drop_optional(step.before) and step.move.end != "blossom"


def harms_mover(step: AnyTurn) -> bool:
    """Return whether this step completes a turn in which the mover lost a bee or a frog."""
    turn: Any = step.whole
    if turn is None:
        return False
    if hasattr(turn, "victims"):
        return turn.before.seat in turn.victims
    return bool(turn.after.lost_mask & ~turn.before.lost_mask)


def example_row(games: VerdictGames, example: Example) -> Row:
    """Play the game again, and return all that it takes to tell it, to draw it and to replay it."""
    steps: list[AnyTurn] = []
    with suppress(RuleFailed):  # An endless option stops the game, which is what its example shows.
        for step in games.steps_of(example.lineup, example.game):
            steps.append(step)
    if not steps:
        return {}
    is_telling = example.is_telling or (lambda step: False)
    number = next((number for number, step in enumerate(steps) if is_telling(step)), len(steps) - 1)
    position = _whole_position(steps[number].before)
    parts = game_of(games.rules).position_to_dict(position)
    return {
        "words": " ".join([example.words, _tell_turn(steps, number), _tell_end(steps[-1].after)]).strip(),
        "game": example.game,
        "step": number,
        "moves": json.dumps([each.before.moves.index(each.move) for each in steps], separators=(",", ":")),
        "position": json.dumps({name: parts[name] for name in parts if name not in ("notes", "prepared")}),
        "marks": json.dumps(list(position.marks.items())),
    }


def _whole_position(position: AnyPosition) -> AnyPosition:
    """Return the position itself or, if a question is open in it, the one in which its turn began."""
    paused = position.paused
    if not paused:
        return position
    return paused.turn.before if paused.turn else paused.position


def _tell_turn(steps: list[AnyTurn], number: int) -> str:
    """Tell the turn that has this step or, if it is a long one, the steps that lead up to this one."""
    turn = steps[number].before.turn
    told = [step for step in steps if step.before.turn == turn]
    if len(told) > _MOST_STEPS_TOLD:
        told = [step for step in steps[: number + 1] if step.before.turn == turn][-_MOST_STEPS_TOLD:]
    return f"In turn {turn}: {' '.join(step.describe_own_turn() for step in told)}"


def _tell_end(last: Any) -> str:
    if not last.over:
        return ""
    if last.rules.seats == 1:
        return f"The game is {'won' if last.winners else 'lost'} with a score of {last.score}."
    if not last.winners:
        return f"Nobody has won after {last.turn - 1:,} turns."
    winners = join_words(ORDINALS[seat] for seat in last.winners)
    return f"The {winners} {'players win' if last.winners[1:] else 'player wins'} in turn {last.turn - 1}."


def replay_example(rules: BaseRules, example: TableRow) -> AnyMatch:
    """Return the example as a match of `planner`s, which is stopped before its telling step."""
    match: AnyMatch = Match(rules, "planner", seed=int(example.seed), game=int(example.game))  # type: ignore[arg-type]
    for index in json.loads(example.moves):
        match.play(match.moves[index])
    return match.go_to(int(example.step))


class _StoredMarks(HouseRule):
    """It shows the marks that a rule made, since a stored study has none of the rule's code."""

    def __init__(self, labels: Sequence[Sequence[Any]]) -> None:
        self.labels = labels

    def marks(self, position: AnyPosition) -> dict[Any, str]:
        return {
            tuple(place) if isinstance(place, list | tuple) else place: label for place, label in self.labels
        }


def pictures_of(example: TableRow) -> Iterator[Picture]:
    """Yield the picture of the position before the telling step, if the built-in rules can have it."""
    rules = redesigned(rules_in(example).built_in(), house=[_StoredMarks(json.loads(example.marks))])
    with suppress(ValueError):
        position = game_of(rules).position_from_dict(rules, json.loads(example.position))
        caption = f"The position in turn {position.turn} of that game:"
        yield Picture(caption, str(drawing_of(position)), "A position of the game to replay")
