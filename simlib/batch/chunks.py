"""Playing one run of consecutive games, on whichever thread or machine is asked."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numba
import numpy as np

from simlib.core.checks import MAX_SEED, whole
from simlib.core.game import Game, Records, fill_seats, find_strategy
from simlib.core.strategy import Strategy, guarded, tables_for
from simlib.games import game_of
from simlib.version import VERSION

_TYPES: dict[str, Any] = {}


@dataclass(frozen=True)
class Batch:
    """All that decides a batch's games. Built-in strategies stay names, which travel light."""

    rules: Any
    seats: tuple[Any, ...]
    seed: int

    @classmethod
    def of(cls, rules: Any, strategy: Any, seed: int) -> "Batch":
        game = game_of(rules)
        seats = tuple(fill_seats(rules, strategy))
        for seat in seats:
            find_strategy(game, seat)
        return cls(rules, seats, whole("seed", seed, 0, MAX_SEED))

    @property
    def game(self) -> Game:
        return game_of(self.rules)

    @property
    def players(self) -> list[Strategy]:
        return [find_strategy(self.game, seat) for seat in self.seats]

    @property
    def is_compiled(self) -> bool:
        return all(player.is_compiled for player in self.players)

    @property
    def is_built_in(self) -> bool:
        """Whether the strategies' names say all there is to know about them."""
        return all(self.game.STRATEGIES.get(player.name) is player for player in self.players)

    def setup(self, games: int) -> dict[str, Any]:
        return {
            "game": self.game.NAME,
            "rules": self.rules.to_dict(),
            "strategies": [player.name for player in self.players],
            "built_in": self.is_built_in,
            "seed": self.seed,
            "games": games,
            "version": VERSION,
        }

    def play(self, first: int, count: int, room: int = 0) -> tuple[Records, Records, int]:
        """The games' records, those of as many turns as there is room for, and the number of turns."""
        if self.is_compiled:
            rows, turns = np.zeros(count, self.game.ROW), np.zeros(room, self.game.TURN)
            loop, arguments = self._compiled_loop(first, rows, turns)
            try:
                return rows, turns, loop(*arguments)
            except Exception:  # Compiled code cannot say where it failed, so find the place in Python.
                self._play_in_python(first, count, room)
                raise
        return self._play_in_python(first, count, room)

    def _arguments(self) -> tuple[Any, ...]:
        tables = _four([tables_for(player, self.rules) for player in self.players])
        return tables, *self.game.loop_arguments(self.rules, self.players), self.seed

    def _compiled_loop(self, first: int, rows: Records, turns: Records) -> tuple[Any, tuple[Any, ...]]:
        # Strategies enter as function pointers of one type, so the loop compiles once for them all.
        game, arguments = self.game, (*self._arguments(), first, rows, turns)
        if game.NAME not in _TYPES:  # The same for any rules, and slow to work out.
            view, moves = game.view_of(game.start(self.rules, 0, 0), 0, 0, False)
            chooser = numba.int64(numba.typeof(view), numba.typeof(moves), numba.float32[::1], numba.int64)
            _TYPES[game.NAME] = chooser, tuple(map(numba.typeof, arguments))
        signature, types = _TYPES[game.NAME]
        for player in self.players:
            try:
                player.choose.compile(signature.args)  # type: ignore[attr-defined]
            except numba.core.errors.NumbaError as error:
                raise ValueError(
                    f"strategy {player.name!r} does not compile for {game.TITLE}: {error}"
                ) from None
        choosers = numba.types.UniTuple(numba.types.FunctionType(signature), 4)
        loop = game.loop.compile((choosers, *types))
        return loop, (_four([player.choose for player in self.players]), *arguments)

    def _play_in_python(self, first: int, count: int, room: int) -> tuple[Records, Records, int]:
        game, players, arguments, played = self.game, self.players, self._arguments(), 0
        rows, turns = np.zeros(count, game.ROW), np.zeros(room, game.TURN)
        position_of = partial(game.position_of, self.rules)
        for i in range(count):
            choosers = [guarded(player, position_of, first + i) for player in players]
            played += game.loop.py_func(choosers, *arguments, first + i, rows[i : i + 1], turns[played:])
        return rows, turns, played


def _four(items: list[Any]) -> tuple[Any, ...]:
    return tuple((items * 4)[:4])
