"""Playing games a step at a time, and taking the compiled short cut where there is one."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from simlib.batch import extras
from simlib.core.compiler.jit import Records
from simlib.core.game.choosers import Chooser, RandomAnswer, Streams
from simlib.core.game.game import game_of
from simlib.core.game.players import Player
from simlib.core.game.positions import Position
from simlib.core.game.step import RuleFailed
from simlib.core.system import interrupts


@contextmanager
def in_game(game: int) -> Iterator[None]:
    """Say in which game a typed rule failed."""
    try:
        yield
    except RuleFailed as failure:
        failure.game = game
        raise


class Table:
    """Some players, who play the games of one seed on one thread."""

    def __init__(self, players: Sequence[Player], seed: int, start: Position[Any] | None) -> None:
        self._rules, self._seed, self._start = players[0].rules, seed, start
        self._game = game_of(self._rules)
        choosers = {player: Chooser(player, self._game.engine) for player in dict.fromkeys(players)}
        self._choosers = [choosers[player] for player in players]
        # If given, it keeps the moves of Python strategies by game and step, and a second play repeats them.
        self.moves: dict[tuple[int, int], object] | None = None

    def play(self, games: range, room: int) -> tuple[Records, Records]:
        """The games' records, and those of their turns, if there is to be `room` for so many."""
        house = self._rules.house
        can_cut = not house.acts_in_turns and all(each.player.is_compiled for each in self._choosers)
        with interrupts.allowed():
            starts = [self._first_move(game) for game in games] if can_cut and (house or self._start) else []
        can_cut = can_cut and not any(start.over or start._has_named_winners for start, _ in starts)
        if can_cut and (found := self._cut_short(games, starts, room)):
            return found
        rows: list[tuple[object, ...]] = []
        turns: list[tuple[object, ...]] = []
        with interrupts.allowed():
            for game in games:
                with in_game(game):
                    rows.append(self._play_out(game, turns if room else None))
        return self._records(rows, self._game.ROW), self._records(turns, self._game.TURN)

    def _records(self, rows: list[tuple[object, ...]], record: np.dtype[np.void]) -> Records:
        records = np.zeros(len(rows), extras.widened(record, self._rules))
        records[:] = rows
        return records

    def _first_move(self, game: int) -> tuple[Any, bool]:
        """The position once the set-up's questions are answered, and whether any was at random."""
        streams, guessed = Streams.of(self._seed, game), False
        with in_game(game):
            position = self._game.opening(self._rules, self._start, streams.luck)
            while position.question:
                answer = self._choosers[position.seat].choose(position, streams)
                guessed |= type(answer) is RandomAnswer
                position = position._step(answer, streams.luck).after
        return position, guessed

    def _cut_short(
        self, games: range, starts: list[tuple[Any, bool]], room: int
    ) -> tuple[Records, Records] | None:
        """None if a user's strategy fails. The loop cannot say where, and playing by steps will."""
        rows, turns = np.zeros(len(games), self._game.ROW), np.zeros(room, self._game.TURN)
        users = [each for each in self._choosers if each.player.strategy.is_users]
        try:
            first = [start for start, _ in starts]
            played = self._game.play_compiled(self._choosers, self._seed, games.start, first, rows, turns)
        except Exception:
            if not users:
                raise
            played = -1
        if sum(each.has_changed_the_rules() for each in users) or played < 0:
            return None
        turns = turns[:played]
        if not self._rules.house:
            return rows, turns
        added = self._records([extras.of(*each) for each in starts], np.dtype([]))  # No turn changes them.
        return extras.joined(rows, added), extras.joined(turns, added[turns["game"] - games.start])

    def _play_out(self, game: int, traced: list[tuple[object, ...]] | None) -> tuple[object, ...]:
        streams, is_ruled = Streams.of(self._seed, game), bool(self._rules.house)
        luck, choosers, steps, guessed = streams.luck, self._choosers, 0, False
        position = self._game.opening(self._rules, self._start, luck)
        recorder = None
        while not position.over:
            chooser, steps = choosers[position.seat], steps + 1
            if recorder is None and not position._waiting:
                recorder = self._game.recorder(position)
            if self.moves is None or chooser.player.is_compiled:
                move = chooser.choose(position, streams)
            elif (move := self.moves.get((game, steps))) not in position.moves:
                move = self.moves[game, steps] = chooser.choose(position, streams)
            if type(move) is RandomAnswer:
                guessed = True
            step = position._step(move, luck)
            if recorder and (turn := step.whole):
                recorder.add(turn)
                if traced is not None:
                    row = recorder.turn_row(game, turn)
                    traced.append(row + extras.of(turn.after, guessed) if is_ruled else row)
            position = step.after
        row = (recorder or self._game.recorder(position)).row(position)
        return row + extras.of(position, guessed) if is_ruled else row
