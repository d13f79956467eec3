"""The referee of a game whose engine is compiled."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from simlib.core.compiler.crossing import SEAT, Tables
from simlib.core.compiler.jit import Records
from simlib.core.game.players import Player, Types
from simlib.core.game.positions import P, T
from simlib.core.game.referee import Referee
from simlib.core.rules.house_rule import Theirs
from simlib.core.rules.rules import M, R

_NOTHING = None, None
_ALL_TURNS = 2**31


class CompiledReferee(Referee[R, P, M, T]):
    """As much as can be is played in one call: a whole batch, or else a whole game, or else a turn."""

    CHOOSER: ClassVar[Types]  # What the game's compiled strategies take.

    def __init__(self, rules: R, seed: int, record: Records, frame: Records, moves: Records) -> None:
        """`record` holds the rules and `frame` a position, as arrays of one element that the engine reads."""
        super().__init__(rules, seed)
        self.frame, self.words, self.moves = frame, frame.view(np.int64), moves
        self._held: tuple[object, object] = _NOTHING  # The state in the frame, and the moves beside it.
        # Users' strategies are shown a copy, since the original is shared with every other batch.
        self.record = self.shown = record
        # Not weak references: an interrupt that fell in their callback would be swallowed.
        self._seats: dict[Player, tuple[Records, Tables]] = {}
        self._table: tuple[Sequence[Player], Records] = (), None

    @abstractmethod
    def ask(self, player: Player, position: P) -> int:
        """The index of a compiled strategy's move, which may be out of range."""

    @abstractmethod
    def play_compiled(self, players: Sequence[Player], first: int, rows: Records, turns: Records) -> int:
        """`play`, all in compiled code. Returns -1 if a strategy's move is not legal."""

    @abstractmethod
    def play_on(self, seats: Records, position: P, most: int) -> int:
        """Let strategies of our own play up to so many turns. Returns the number of moves after them."""

    @abstractmethod
    def account(self, position: P, n: int) -> T:
        """Of the turn that the engine has just played from this position, which leaves `n` moves."""

    def remember(self, position: Theirs) -> P:
        """The engine has just put this position in the frame, with its moves before any ban."""
        self._held = position._state, position._legal
        return position

    def load(self, position: Theirs) -> int:
        """Put a position in the frame, for a call that may overwrite it. Returns its number of moves."""
        (state, moves), self._held = self._held, _NOTHING
        if position._state is not state:
            position._write(self.frame, self.moves)
        elif position.moves is not moves:
            position._write_moves(self.moves)
        return len(position.moves)

    def load_state(self, position: Theirs) -> None:
        """For the engine to work out the rest."""
        self._held = _NOTHING
        position._write_state(self.words)

    def seat(self, player: Player) -> Records:
        """The `SEAT` of a compiled strategy. Making it prepares the strategy's tables, and compiles it."""
        if player not in self._seats:
            if len(self._seats) > 2 * self.rules.seats:  # A match may be asked about any number of others.
                self._seats.clear()
            tables, trusted, code = player.tables, player.is_trusted, player.address(self.CHOOSER)
            seat = np.array(
                [(code, tables.ctypes.data, len(tables), trusted, player.strategy.clairvoyant)], SEAT
            )
            self._seats[player] = seat, tables  # Held, so that their address stays good.
            if not trusted and self.shown is self.record:
                self.shown = self.record.view(np.uint8).copy().view(self.record.dtype)
        return self._seats[player][0]

    def seats_of(self, players: Sequence[Player]) -> Records:
        """A `SEAT` for each player. That of a Python strategy is empty, and is never asked."""
        if players is not self._table[0]:
            seats = [self.seat(player) if player.is_compiled else np.zeros(1, SEAT) for player in players]
            self._table = players, np.concatenate(seats, dtype=SEAT)
        return self._table[1]

    def choose(self, player: Player, position: P) -> int:
        if not player.is_compiled:
            return super().choose(player, position)
        self.seat(player)  # A failure to prepare or compile is not about this turn.
        try:
            index = self.ask(player, position)
            self._held = position._state, position.moves  # type: ignore[attr-defined]
        except Exception as error:
            raise self._failure(player, position, f"raised {type(error).__name__}: {error}") from error
        if self._rules_were_changed():
            raise self._failure(player, position, "wrote to the rules, which a strategy may only read")
        if not 0 <= index < len(position.moves):
            raise self._failure(player, position, "chose a move that is not one of the legal moves")
        return index

    def play(self, players: Sequence[Player], first: int, rows: Records, turns: Records) -> int:
        seats = [self.seat(player) for player in players if player.is_compiled]
        if len(seats) == len(players) and not self.rules.house and self.given is None:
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

    def play_out(self, players: Sequence[Player], position: P) -> int:
        house = self.rules.house
        if house.acts_in_turns or not all(player.is_trusted for player in players):
            return super().play_out(players, position)
        self.play_on(self.seats_of(players), position, _ALL_TURNS)
        played = int(self.frame["played"][0])
        if house:  # No rule has changed a note since the first position, or ended the game.
            self.endings.append(position)
            self.traced += [position] * min(played, len(self.turns))
        return played

    def step(self, players: Sequence[Player], position: P) -> P:
        if not players[position.seat].is_trusted or not self.rules.house:
            return super().step(players, position)
        turn = self.account(position, self.play_on(self.seats_of(players), position, 1))
        return self.under_house_rules(turn).after

    def _rules_were_changed(self) -> bool:
        """Whether a strategy has written to the rules that it was shown. If so, they are put back."""
        if self.shown is self.record or self.shown.tobytes() == self.record.tobytes():
            return False
        self.shown.view(np.uint8)[:] = self.record.view(np.uint8)
        return True
