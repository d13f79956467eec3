"""Playing a game's turns. Batches and matches both go through its `Referee`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Generic, Protocol, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from simlib.core import interrupts
from simlib.core.checks import brief
from simlib.core.crossing import SEAT, Tables
from simlib.core.generators import Generators
from simlib.core.jit import Records
from simlib.core.players import Player, Types
from simlib.core.rules import BaseRules, M, R
from simlib.core.strategy import StrategyError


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


P = TypeVar("P", bound=Position)


@dataclass(frozen=True)
class Turn(Generic[P, M]):
    """A move and what came of it."""

    before: P = field(repr=False)
    move: M
    after: P = field(repr=False)


T = TypeVar("T", bound=Turn)


class Referee(ABC, Generic[R, P, M, T]):
    """Plays the games of one seed, one at a time and on one thread.

    A game written in plain Python needs only the abstract methods.
    """

    ROW: ClassVar[np.dtype[np.void]]  # What is recorded of a game,
    TURN: ClassVar[np.dtype[np.void]] = np.dtype([])  # and of a turn, with its `game`, if it can be traced.

    def __init__(self, rules: R, seed: int) -> None:
        self.rules, self.seed = rules, seed

    def start(self, game: int, row: Records | None = None, turns: Records | None = None) -> P:
        """The first position of a game. It is recorded in `row[0]`, and in `turns` while there is room."""
        self.game, self._generators = game, Generators(self.seed, game)
        self.row = np.zeros(1, self.ROW) if row is None else row
        self.turns = np.zeros(0, self.TURN) if turns is None else turns
        return self.set_up()

    @abstractmethod
    def set_up(self) -> P:
        """The first position of game number `self.game`."""

    @abstractmethod
    def advance(self, position: P, index: int) -> P:
        """Play and record the move with this index. The position may be any of this game's."""

    @abstractmethod
    def turn(self, position: P, index: int) -> T:
        """`advance`, with an account of what happened."""

    def choose(self, player: Player, position: P) -> int:
        """The index of a strategy's move. A failure says whose it was, and where."""
        moves = position.moves
        try:
            move = player.strategy.choose(position, list(moves), self._generators.for_turn(position.turn))
        except Exception as error:
            raise self._failure(player, position, f"raised {type(error).__name__}: {error}") from error
        try:
            return moves.index(move)
        except ValueError:
            what = f"chose {brief(move)}, which is not one of the legal moves"
            raise self._failure(player, position, what) from None

    def _failure(self, player: Player, position: P, what: str) -> StrategyError:
        return StrategyError(
            f"strategy {player.strategy.name!r} in game {self.game}, turn {position.turn}, {what}"
        )

    def play(self, players: Sequence[Player], first: int, rows: Records, turns: Records) -> int:
        """Play a game for each of `rows`, numbered from `first`. Returns the number of turns played."""
        played = 0
        with interrupts.allowed():
            for i in range(len(rows)):
                position = self.start(first + i, rows[i : i + 1], turns[played:])
                while not position.over:
                    position = self.advance(position, self.choose(players[position.seat], position))
                    played += 1
        return played


class CompiledReferee(Referee[R, P, M, T]):
    """For a game with a compiled engine. When all the strategies are compiled, a whole batch is one call."""

    CHOOSER: ClassVar[Types]  # What the game's compiled strategies take.

    def __init__(self, rules: R, seed: int, record: Records, frame: Records, moves: Records) -> None:
        """`record` holds the rules and `frame` a position, as arrays of one element that the engine reads."""
        super().__init__(rules, seed)
        self.frame, self.words, self.moves = frame, frame.view(np.int64), moves
        self.loaded: P | None = None  # The position that the frame and the moves hold.
        # Users' strategies are shown a copy, since the original is shared with every other batch.
        self.record = self.shown = record
        self._seats: WeakKeyDictionary[Player, tuple[Records, Tables]] = WeakKeyDictionary()

    @abstractmethod
    def ask(self, player: Player, position: P) -> int:
        """The index of a compiled strategy's move, which may be out of range."""

    @abstractmethod
    def play_compiled(self, players: Sequence[Player], first: int, rows: Records, turns: Records) -> int:
        """`play`, all in compiled code. Returns -1 if a strategy's move is not legal."""

    def load(self, position: P) -> int:
        """Put a position in the frame, for a call that may overwrite it. Returns its number of moves."""
        loaded, self.loaded = self.loaded, None
        if position is not loaded:
            position._write(self.frame, self.moves)  # type: ignore[attr-defined]
        return len(position.moves)

    def seat(self, player: Player) -> Records:
        """The `SEAT` of a compiled strategy. Making it prepares the strategy's tables, and compiles it."""
        if player not in self._seats:
            tables, trusted = player.tables, not player.strategy.is_users
            seat = np.array([(player.address(self.CHOOSER), tables.ctypes.data, len(tables), trusted)], SEAT)
            self._seats[player] = seat, tables  # Held, so that their address stays good.
            if not trusted and self.shown is self.record:
                self.shown = self.record.view(np.uint8).copy().view(self.record.dtype)
        return self._seats[player][0]

    def choose(self, player: Player, position: P) -> int:
        if not player.is_compiled:
            return super().choose(player, position)
        self.seat(player)  # A failure to prepare or compile is not about this turn.
        try:
            index = self.ask(player, position)
            self.loaded = position
        except Exception as error:
            raise self._failure(player, position, f"raised {type(error).__name__}: {error}") from error
        if self._rules_were_changed():
            raise self._failure(player, position, "wrote to the rules, which a strategy may only read")
        if not 0 <= index < len(position.moves):
            raise self._failure(player, position, "chose a move that is not one of the legal moves")
        return index

    def play(self, players: Sequence[Player], first: int, rows: Records, turns: Records) -> int:
        seats = [self.seat(player) for player in players if player.is_compiled]
        if len(seats) == len(players):
            try:
                played = self.play_compiled(players, first, rows, turns)
            except Exception:
                if not any(player.strategy.is_users for player in players):
                    raise
                played = -1
            if not self._rules_were_changed() and played >= 0:
                return played
            rows[:] = np.zeros_like(rows)  # The loop cannot say where it failed. Playing again by turns does.
        return super().play(players, first, rows, turns)

    def _rules_were_changed(self) -> bool:
        """Whether a strategy has written to the rules that it was shown. If so, they are put back."""
        if self.shown is self.record or self.shown.tobytes() == self.record.tobytes():
            return False
        self.shown.view(np.uint8)[:] = self.record.view(np.uint8)
        return True
