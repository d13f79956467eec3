"""Playing a run of games: in the game's compiled loop where that will do, and otherwise a step at a time."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from simlib.batch import rule_columns
from simlib.core.compiler.jit import Records
from simlib.core.game.choosers import Chooser, Streams
from simlib.core.game.game import game_of
from simlib.core.game.hooks import RuleFailed
from simlib.core.game.offers import OptionCounts
from simlib.core.game.players import Player
from simlib.core.game.positions import Position
from simlib.core.game.questions import RandomAnswer
from simlib.core.game.turns import AnyTurn
from simlib.core.measures.measure import OFFERS, USES
from simlib.core.system import interrupts

Fields = tuple[object, ...]  # The values of one record.


class _Opening(NamedTuple):
    """A game at its first move, and what came of the questions before that."""

    position: Any
    has_random_answer: bool
    options: OptionCounts


class InGame:
    """A context that adds the game's number to the error of any typed rule that fails."""

    def __init__(self, game: int) -> None:
        self._game = game

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, RuleFailed):
            error.game = self._game


class _RememberingChooser:
    """A Python strategy's chooser that repeats its moves when a game is played again.

    Under a typed rule some games are played twice, to check the rule. A strategy that keeps state must not
    make the second play differ.
    """

    def __init__(self, chooser: Chooser) -> None:
        self._chooser = chooser
        self._moves: dict[tuple[int | None, int], object] = {}  # By the game, and the number of the choice.
        self._streams: Streams | None = None
        self._choices = 0

    def choose(self, position: Position[Any], streams: Streams) -> Any:
        if streams is not self._streams:  # A game has begun.
            self._streams = streams
            self._choices = 0
        self._choices += 1
        key = streams.game, self._choices
        move = self._moves.get(key)
        if move is None or move not in position.moves:
            move = self._moves[key] = self._chooser.choose_in_python(position, streams)
        return move


class Simulator:
    """It plays the games of one seed with the same players, on one thread."""

    def __init__(self, players: Sequence[Player], seed: int, start: Position[Any] | None) -> None:
        self._rules = players[0].rules
        self._seed = seed
        self._start = start
        self._game = game_of(self._rules)
        choosers = {player: Chooser(player, self._game.engine) for player in dict.fromkeys(players)}
        self._choosers = [choosers[player] for player in players]
        self._choose_for_seat = [self._choice_function(chooser) for chooser in self._choosers]

    def _choice_function(self, chooser: Chooser) -> Callable[[Any, Streams], Any]:
        if chooser.player.is_compiled:
            return chooser.choose
        return _RememberingChooser(chooser).choose if self._rules.house else chooser.choose_in_python

    def play(self, games: range, max_turns: int) -> tuple[Records, Records]:
        """Return the games' records. Unless `max_turns` is 0, return those of their turns too."""
        can_use_loop = not self._rules.house.acts_in_turns and all(
            chooser.player.is_compiled for chooser in self._choosers
        )
        if can_use_loop and (records := self._play_compiled(games, max_turns)):
            return records
        rows: list[Fields] = []
        turns: list[Fields] = []
        with interrupts.allow():
            for game in games:
                with InGame(game):
                    row, turn_rows = self._play_by_steps(game, keeps_turns=max_turns > 0)
                rows.append(row)
                turns += turn_rows
        return self._as_records(rows, self._game.game_record_type), self._as_records(
            turns, self._game.turn_record_type
        )

    def _play_by_steps(self, game: int, keeps_turns: bool) -> tuple[Fields, list[Fields]]:
        """Play one game, and return its record and, if they are wanted, those of its turns."""
        streams = Streams.of(self._seed, game)
        luck, choose_for_seat = streams.luck, self._choose_for_seat
        has_house_rules = bool(self._rules.house)
        has_ban_lapsed = False
        has_added_moves = has_house_rules and bool(self._rules.house.hooks.extra_moves)
        position, has_random_answer, options = self._open(streams)
        has_bans = has_house_rules and bool(self._rules.house.hooks.allows)
        may_ban_lapse = has_bans and position.mechanics.unbannable_move is None
        recorder = self._game.recorder(position)
        turns: list[AnyTurn] = []
        turn_extras: list[Fields] = []
        while not position.over:
            move = choose_for_seat[position.seat](position, streams)
            if position.paused or (has_added_moves and position.changed_moves()):
                options.add(position, move)
                has_random_answer |= type(move) is RandomAnswer
            step = position.step_with_luck(move, luck)
            position = step.after
            if turn := step if step.is_whole else step.completed:
                recorder.add(turn)
                has_lapsed_now = may_ban_lapse and turn.before.has_ban_lapsed
                has_ban_lapsed |= has_lapsed_now
                if keeps_turns:
                    turns.append(turn)
                    turn_extras.append(
                        rule_columns.field_values(turn.after, has_random_answer, has_lapsed_now)
                        if has_house_rules
                        else ()
                    )

        row = recorder.game_record(position)
        if has_house_rules:
            row += rule_columns.field_values(position, has_random_answer, has_ban_lapsed, options)
        turn_rows = recorder.turn_records(game, turns) if turns else []
        return row, [own + added for own, added in zip(turn_rows, turn_extras, strict=True)]

    def _play_compiled(self, games: range, max_turns: int) -> tuple[Records, Records] | None:
        """Play the games in the compiled loop, or return None if they must be played by steps after all."""
        openings = []
        if self._rules.house or self._start:
            with interrupts.allow():
                for game in games:
                    with InGame(game):
                        openings.append(self._open(Streams.of(self._seed, game)))
        starts = [opening.position for opening in openings]
        if not all(start.suits_compiled_loop for start in starts):
            return None

        rows = np.zeros(len(games), self._game.game_record_type)
        turns = np.zeros(max_turns, self._game.turn_record_type)
        users_choosers = [chooser for chooser in self._choosers if chooser.player.strategy.is_users]
        try:
            played = self._game.play_compiled(self._choosers, self._seed, games.start, starts, rows, turns)
        except Exception:
            if not users_choosers:
                raise
            played = -1
        wrote_to_rules = [chooser.restore_rules() for chooser in users_choosers]
        if played < 0 or any(wrote_to_rules):
            return None  # A user's strategy has failed. The loop cannot say where, and the steps will.

        turns = turns[:played]
        if not self._rules.house:
            return rows, turns
        # No rule acts in a turn, so each game keeps the notes that it started with.
        values = [
            rule_columns.field_values(position, has_random_answer, options=options)
            for position, has_random_answer, options in openings
        ]
        added = self._as_records(values, np.dtype([]))
        added_to_turns = added[turns["game"] - games.start]
        added_to_turns[OFFERS] = added_to_turns[USES] = 0  # Only a game's record counts options.
        return rule_columns.join_fields(rows, added), rule_columns.join_fields(turns, added_to_turns)

    def _open(self, streams: Streams) -> _Opening:
        position = self._game.opening(self._rules, self._start, streams.luck)
        has_random_answer = False
        options = OptionCounts()
        while position.paused:
            answer = self._choose_for_seat[position.seat](position, streams)
            has_random_answer |= type(answer) is RandomAnswer
            options.add(position, answer)
            position = position.step_with_luck(answer, streams.luck).after
        return _Opening(position, has_random_answer, options)

    def _as_records(self, rows: list[Fields], record: np.dtype[np.void]) -> Records:
        records = np.zeros(len(rows), rule_columns.record_type(record, self._rules))
        records[:] = rows
        return records
