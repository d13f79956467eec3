"""Playing a game's turns. Batches and matches both go through its `Referee`, which calls the house rules."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Generic

import numpy as np

from simlib.core.compiler.generators import Generators
from simlib.core.compiler.jit import Records
from simlib.core.game.players import Player
from simlib.core.game.positions import P, RuleFailed, T
from simlib.core.game.strategy import StrategyError
from simlib.core.inputs.checks import brief
from simlib.core.rules.house_rule import HouseRule, Theirs, name_of
from simlib.core.rules.rules import M, R
from simlib.core.system import interrupts


class Referee(ABC, Generic[R, P, M, T]):
    """Plays the games of one seed, one at a time and on one thread.

    A game written in plain Python needs only the abstract methods.
    """

    ROW: ClassVar[np.dtype[np.void]]  # What is recorded of a game,
    TURN: ClassVar[np.dtype[np.void]] = np.dtype([])  # and of a turn, with its `game`, if it can be traced.

    def __init__(self, rules: R, seed: int) -> None:
        self.rules, self.seed = rules, seed
        self.given: P | None = None  # Where every game starts, in place of the usual set-up.
        # Under house rules, `play` keeps each game's last position here, and each turn's if it is traced.
        self.endings: list[Theirs] = []
        self.traced: list[Theirs] = []
        # If given, it keeps Python strategies' moves by game and turn, and a second play repeats them.
        self.script: dict[tuple[int, int], M] | None = None

    @abstractmethod
    def set_up(self) -> P:
        """The first position of game number `self.game`, under the built-in rules."""

    @abstractmethod
    def advance(self, position: P, index: int) -> P:
        """Play and record the move with this index, under the built-in rules. The position may be any."""

    @abstractmethod
    def turn(self, position: P, index: int) -> T:
        """`advance`, with an account of what happened."""

    def take_up(self, position: P, in_place_of: P | None) -> P:
        """Go on from a position that the engine did not make, and put the records right.

        It is a given start, or it is what a house rule returned `in_place_of` the engine's own.
        """
        raise ValueError("this game cannot start from a position")

    def start(self, game: int, row: Records | None = None, turns: Records | None = None) -> P:
        """The first position of a game. It is recorded in `row[0]`, and in `turns` while there is room."""
        self.game, self._generators = game, Generators(self.seed, game)
        self.row = np.zeros(1, self.ROW) if row is None else row
        self.turns = np.zeros(0, self.TURN) if turns is None else turns
        position = self.set_up() if self.given is None else self.take_up(self.given, None)
        try:
            for rule in self.rules.house.setting_up if self.given is None else ():
                position = self._ruled(rule, "set_up", position, position)
            _ = position.moves  # Which asks `allows`.
        except RuleFailed as failure:
            raise self._located(failure, position.turn) from failure.__cause__
        return position

    def under_house_rules(self, turn: T) -> T:
        """The turn that has just been played, once the house rules have had their say."""
        try:
            for rule in self.rules.house.following:
                if (after := self._ruled(rule, "after_turn", turn, turn.after)) is not turn.after:
                    turn = turn._leading_to(after)
        except RuleFailed as failure:
            raise self._located(failure, turn.before.turn) from failure.__cause__
        try:
            _ = turn.after.moves
        except RuleFailed as failure:
            raise self._located(failure, turn.after.turn) from failure.__cause__
        return turn

    def _ruled(self, rule: HouseRule, hook: str, given: P | T, usual: P) -> P:
        """The position that a rule's hook returns, checked."""
        try:
            found = getattr(rule, hook)(given)
        except Exception as error:
            raise RuleFailed.raising(rule, hook, error) from error
        if found is usual:
            return usual
        try:
            if not isinstance(found, type(usual)):
                raise ValueError(
                    f"{'nothing' if found is None else brief(found)}, and must return a position"
                )
            if found.rules is not self.rules and found.rules != self.rules:
                raise ValueError("a position under other rules: make it with replace")
            return self.take_up(found, usual)
        except ValueError as error:
            raise RuleFailed(name_of(rule), f"{hook} returned {error}") from None

    def _located(self, failure: RuleFailed, turn: int) -> ValueError:
        return ValueError(f"house rule {failure.name!r} in game {self.game}, turn {turn}: {failure.what}")

    def choose(self, player: Player, position: P) -> int:
        """The index of a strategy's move. A failure says whose it was, and where."""
        moves, at = position.moves, (self.game, position.turn)
        if self.script and self.script.get(at) in moves:
            return moves.index(self.script[at])
        try:
            move = player.strategy.choose(position, list(moves), self._generators.for_turn(position.turn))
        except Exception as error:
            raise self._failure(player, position, f"raised {type(error).__name__}: {error}") from error
        try:
            index = moves.index(move)
        except ValueError:
            what = f"chose {brief(move)}, which is not one of the legal moves"
            raise self._failure(player, position, what) from None
        if self.script is not None:
            self.script[at] = moves[index]
        return index

    def _failure(self, player: Player, position: P, what: str) -> StrategyError:
        return StrategyError(
            f"strategy {player.strategy.name!r} in game {self.game}, turn {position.turn}, {what}"
        )

    def play(self, players: Sequence[Player], first: int, rows: Records, turns: Records) -> int:
        """Play a game for each of `rows`, numbered from `first`. Returns the number of turns played."""
        played = 0
        with interrupts.allowed():
            for i in range(len(rows)):
                played += self.play_out(players, self.start(first + i, rows[i : i + 1], turns[played:]))
        return played

    def play_out(self, players: Sequence[Player], position: P) -> int:
        """Finish the game that has been started. Returns its number of turns."""
        played, house = 0, self.rules.house
        while not position.over:
            position, played = self.step(players, position), played + 1
            if house and len(self.turns):
                self.traced.append(position)
        if house:
            self.endings.append(position)
        return played

    def step(self, players: Sequence[Player], position: P) -> P:
        """Let the mover's strategy play one turn."""
        index = self.choose(players[position.seat], position)
        if self.rules.house:
            return self.under_house_rules(self.turn(position, index)).after
        return self.advance(position, index)
