"""Playing a run of games: in the game's compiled loop where that will do, and otherwise a step at a time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from simlib.batch import extras
from simlib.core.compiler.jit import Records
from simlib.core.game.choosers import Chooser, Streams
from simlib.core.game.game import game_of
from simlib.core.game.hooks import RuleFailed
from simlib.core.game.players import Player
from simlib.core.game.positions import Position
from simlib.core.game.questions import RandomAnswer
from simlib.core.game.turns import AnyTurn
from simlib.core.system import interrupts

Fields = tuple[object, ...]  # The values of one record.


@contextmanager
def in_game(game: int) -> Iterator[None]:
    """Add the game's number to the error of any typed rule that fails."""
    try:
        yield
    except RuleFailed as failure:
        failure.game = game
        raise


class _Opening(NamedTuple):
    """A game at its first move, once any questions of the set-up have been answered."""

    position: Any
    has_random_answer: bool


class Simulator:
    """It plays the games of one seed with the same players, on one thread."""

    def __init__(self, players: Sequence[Player], seed: int, start: Position[Any] | None) -> None:
        self._rules = players[0].rules
        self._seed = seed
        self._start = start
        self._game = game_of(self._rules)
        choosers = {player: Chooser(player, self._game.engine) for player in dict.fromkeys(players)}
        self._choosers = [choosers[player] for player in players]
        # Under a typed rule, some games are played twice to check the rule. So the moves of Python strategies
        # are kept by game and step, and a second play repeats them.
        self._kept_moves: dict[tuple[int, int], object] = {}

    def play(self, games: range, max_turns: int) -> tuple[Records, Records]:
        """Return the games' records. Unless `max_turns` is 0, return those of their turns too."""
        can_use_loop = not self._rules.house.acts_in_turns and all(
            chooser.player.is_compiled for chooser in self._choosers
        )
        if can_use_loop and (records := self._play_compiled(games, max_turns)):
            return records
        rows: list[Fields] = []
        turns: list[Fields] = []
        with interrupts.allowed():
            for game in games:
                with in_game(game):
                    row, turn_rows = self._play_by_steps(game, keeps_turns=max_turns > 0)
                rows.append(row)
                turns += turn_rows
        return self._as_records(rows, self._game.ROW), self._as_records(turns, self._game.TURN)

    def _play_by_steps(self, game: int, keeps_turns: bool) -> tuple[Fields, list[Fields]]:
        """Play one game, and return its record and, if they are wanted, those of its turns."""
        streams = Streams.of(self._seed, game)
        luck, choosers = streams.luck, self._choosers
        has_house_rules = bool(self._rules.house)
        position = self._game.opening(self._rules, self._start, luck)
        recorder = None
        turns: list[AnyTurn] = []
        turn_extras: list[Fields] = []
        has_random_answer = False
        steps = 0
        while not position.over:
            if recorder is None and not position.paused:
                recorder = self._game.recorder(position)

            chooser = choosers[position.seat]
            steps += 1
            if chooser.player.is_compiled or not has_house_rules:
                move = chooser.choose(position, streams)
            elif (move := self._kept_moves.get((game, steps))) not in position.moves:
                move = self._kept_moves[game, steps] = chooser.choose(position, streams)
            if type(move) is RandomAnswer:
                has_random_answer = True

            step = position.step_with_luck(move, luck)
            position = step.after
            if recorder and (turn := step.whole):
                recorder.add(turn)
                if keeps_turns:
                    turns.append(turn)
                    turn_extras.append(extras.of(turn.after, has_random_answer) if has_house_rules else ())

        recorder = recorder or self._game.recorder(position)
        row = recorder.game_record(position)
        if has_house_rules:
            row += extras.of(position, has_random_answer)
        turn_rows = recorder.turn_records(game, turns) if turns else []
        return row, [own + added for own, added in zip(turn_rows, turn_extras, strict=True)]

    def _play_compiled(self, games: range, max_turns: int) -> tuple[Records, Records] | None:
        """Play the games in the compiled loop, or return None if they must be played by steps after all."""
        has_usual_set_up = not (self._rules.house or self._start)
        with interrupts.allowed():
            openings = [] if has_usual_set_up else [self._open(game) for game in games]
        starts = [opening.position for opening in openings]
        if any(start.over or start.has_named_winners for start in starts):
            return None

        rows = np.zeros(len(games), self._game.ROW)
        turns = np.zeros(max_turns, self._game.TURN)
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
        added = self._as_records([extras.of(*opening) for opening in openings], np.dtype([]))
        return extras.joined(rows, added), extras.joined(turns, added[turns["game"] - games.start])

    def _open(self, game: int) -> _Opening:
        streams = Streams.of(self._seed, game)
        has_random_answer = False
        with in_game(game):
            position = self._game.opening(self._rules, self._start, streams.luck)
            while position.question:
                answer = self._choosers[position.seat].choose(position, streams)
                has_random_answer |= type(answer) is RandomAnswer
                position = position.step_with_luck(answer, streams.luck).after
        return _Opening(position, has_random_answer)

    def _as_records(self, rows: list[Fields], record: np.dtype[np.void]) -> Records:
        records = np.zeros(len(rows), extras.widened(record, self._rules))
        records[:] = rows
        return records
