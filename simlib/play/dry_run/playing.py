"""`dry_run`, and the games that it plays. Its players try every move and every answer."""

import time
from typing import Any

import numpy as np

from simlib.batch.playing import InGame
from simlib.core.game.choosers import Chooser, Streams
from simlib.core.game.game import game_of, rules_and_start
from simlib.core.game.hooks import RuleFailed
from simlib.core.game.luck import Luck
from simlib.core.game.players import Player
from simlib.core.game.positions import AnyPosition
from simlib.core.game.questions import Answer
from simlib.core.game.turns import AnyTurn
from simlib.core.inputs.checks import MAX_SEED, check_int
from simlib.core.rules.purity import Watch, not_repeatable_error
from simlib.core.system import interrupts
from simlib.play.dry_run.examples import ExamplePicker
from simlib.play.dry_run.result import DryRun, Failure
from simlib.play.dry_run.watching import HookCall, Watcher

_STEPS = 25_000  # It begins no new game after so many moves and answers.
_SECONDS = 4.5  # A slow rule gets fewer.
_MAX_TURNS = 600  # A longer game is broken off.
_REPEATED_GAMES = 3  # So many games are played twice, to see that the rule repeats.

# From game to game the players differ, so that a rule meets both good play and bad, and an option that may be
# taken only once is taken both early and late.
_RANDOM_MOVE_SHARES = (0.1, 0.3, 0.6)  # The other moves are those of the game's baseline strategy.
_DEFAULT_ANSWER_SHARES = (0.0, 0.0, 0.5, 0.9)  # The other answers are at random, the default among them.


@interrupts.defer()
def dry_run(rules: Any, *, seed: int = 0) -> DryRun:
    """Play some games under typed rules, and return what the rules did. It shows itself, and prints.

    The players pick among all moves and all answers, whatever the default. If a rule fails, the result has
    the error and the position in which it happened. In place of `rules`, a position starts every game there.
    """
    rules, start = rules_and_start(rules)
    if not rules.house:
        raise ValueError("a dry run is of a typed rule: give it as Rules(house=[...])")
    run = _Run(rules, start, check_int("seed", seed, 0, MAX_SEED))
    watch = Watch(rules.house)
    with interrupts.allow():
        try:
            run.play_games()
            watch.check_own_state()
        except ValueError as error:
            position = run.watcher.latest_position if isinstance(error, RuleFailed) else None
            run.result.failure = Failure(error, position)
    run.result.examples = run.examples.picked()
    return run.result


class _Run:
    def __init__(self, rules: Any, start: AnyPosition | None, seed: int) -> None:
        self.watcher = Watcher(rules)
        self.result = DryRun(rules, seed)
        self.examples = ExamplePicker()
        self._game = game_of(rules)
        self._rules = rules
        self._start = start
        self._seed = seed
        self._rng = np.random.default_rng(seed)
        self._baseline = Chooser(Player(self._game.strategies[self._game.baseline], rules), self._game.engine)
        self._steps = 0
        self._deadline = float("inf")
        self._open_answers: list[tuple[int, tuple[str, str, str]]] = []  # Each with its hook's number.

    def play_games(self) -> None:
        while self._steps < _STEPS and time.monotonic() < self._deadline:
            self.result.games += 1
            with InGame(self.result.games - 1):
                self._play_game(self.result.games - 1)
            self._deadline = min(self._deadline, time.monotonic() + _SECONDS)  # The first game may compile.

    def _opening(self, rules: Any, luck: Luck) -> AnyPosition:
        start = self._start and type(self._start)(rules, self._start.packed, self._start.notes)
        return self._game.opening(rules, start, luck)

    def _play_game(self, game: int) -> None:
        streams = Streams.of(self._seed, game)
        position = self._opening(self.watcher.rules, streams.luck)
        self._steps += 1  # Even a game that is over at once brings the run nearer its end.
        steps: list[AnyTurn] = []
        calls: list[HookCall] = []
        turns = 0
        while True:
            _ = position.moves, position.marks  # This calls the hooks that give them.
            calls += self._count_calls()
            if position.over or turns >= _MAX_TURNS or time.monotonic() > self._deadline:
                break
            if position.paused:
                move = self._answer(position, streams, game)
            else:
                move = self._move(position, streams, game)
            steps.append(position.step_with_luck(move, streams.luck))
            position = steps[-1].after
            turns += steps[-1].whole is not None

        self._steps += len(steps)
        self._open_answers.clear()
        self.result.turns += turns
        self.result.unfinished += not position.over
        self.examples.consider(game, steps, calls)
        if game < _REPEATED_GAMES:
            self._check_repeats(game, steps, streams.luck)

    def _move(self, position: AnyPosition, streams: Streams, game: int) -> Any:
        self.result.lapsed_bans += position.has_ban_lapsed
        if self._rng.random() < _RANDOM_MOVE_SHARES[game % len(_RANDOM_MOVE_SHARES)]:
            move = position.moves[self._rng.integers(len(position.moves))]
        else:
            move = self._baseline.choose(position, streams)
        if position.rules.house.hooks.extra_moves:
            self.result.added_moves_played += move not in position.mechanics.built_in_moves(position)
        return move

    def _answer(self, position: AnyPosition, streams: Streams, game: int) -> Answer:
        """Pick an answer, and count it and those that were on offer."""
        assert position.paused
        question = position.paused.question
        answers = position.moves
        default_share = _DEFAULT_ANSWER_SHARES[game % len(_DEFAULT_ANSWER_SHARES)]
        if question.default is not None and self._rng.random() < default_share:
            answer = answers[question.default]
        else:
            answer = answers[self._rng.integers(len(answers))]

        hook = position.rules.house.hook_numbered(position.paused.hook_number)
        keys = [(hook.rule, question.text, _kind_of_answer(position, each)) for each in answers]
        self.result.answers_offered.update(set(keys))
        self.result.answers_given[keys[answer.number]] += 1
        self._open_answers.append((hook.number, keys[answer.number]))
        known_to_matter = self.result.questions_that_matter
        if (hook.rule, question.text) not in known_to_matter and self._does_answer_matter(
            position, streams.luck
        ):
            known_to_matter.add((hook.rule, question.text))
        return answer

    def _does_answer_matter(self, position: AnyPosition, luck: Luck) -> bool:
        """Return whether two answers lead to different positions or questions, with the same luck."""
        with self.watcher.looking_away():
            ends = [position.step_with_luck(answer, luck).after for answer in position.moves]
        outcomes = {(end.packed, end.notes, end.rule_events, end.question) for end in ends}
        is_hook_still_asking = any(end.paused and len(end.paused.history) for end in ends)
        return len(outcomes) > 1 or is_hook_still_asking  # An answer may matter once the next is given.

    def _count_calls(self) -> list[HookCall]:
        """Count the hooks' latest calls and their answers. Return the calls that did anything."""
        calls = self.watcher.take_calls()
        for call in calls:
            key = (call.hook.rule, call.hook.kind)
            self.result.calls[key] += 1
            self.result.changes[key] += call.has_changed
            for number, answer_key in self._open_answers:
                self.result.answers_that_changed[answer_key] += (
                    call.has_changed and number == call.hook.number
                )
            self._open_answers = [entry for entry in self._open_answers if entry[0] != call.hook.number]
        return [call for call in calls if call.has_changed and call.hook.kind != "marks"]

    def _check_repeats(self, game: int, steps: list[AnyTurn], luck: Luck) -> None:
        position = self._opening(self._rules, luck)
        for step in steps:
            if position != step.before or step.move not in position.moves:
                raise not_repeatable_error(self._rules.house, game)
            position = position.step_with_luck(step.move, luck).after


def _kind_of_answer(position: AnyPosition, answer: Answer) -> str:
    """Return an answer's words. Moves and places are too many to list, so each kind counts as one."""
    assert position.paused
    if hasattr(answer.option, "_fields"):
        words = "a move"
    elif answer.place is not None and not isinstance(answer.option, str):
        words = "a place"
    elif isinstance(answer.option, tuple | list):
        words = "one of the others"
    else:
        words = position.describe(answer)
    return f"{words} (the default)" if answer.number == position.paused.question.default else words
