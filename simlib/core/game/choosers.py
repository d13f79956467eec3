"""Asking a player for a move, whether its strategy is compiled or written in Python."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.random import Generator

from simlib.core.compiler.crossing import SEAT, entry_point_with
from simlib.core.compiler.generators import TurnGenerators
from simlib.core.compiler.rng import CHOICE_STREAM, LUCK_STREAM, draw, stream_key
from simlib.core.game.hooks import RuleFailed
from simlib.core.game.luck import Luck, draw_key, draw_lot
from simlib.core.game.mechanics import Engine
from simlib.core.game.players import Player
from simlib.core.game.questions import Answer, RandomAnswer
from simlib.core.game.step import PausedHook
from simlib.core.game.strategy import Strategy, StrategyError
from simlib.core.inputs.checks import short_repr
from simlib.core.rules.rules import BaseRules

if TYPE_CHECKING:
    from simlib.core.game.positions import AnyPosition

_MOVES_BUFFER = 1_024  # It holds the legal moves, and the copy of them that a user's strategy gets.
_NO_LUCK = Luck(0)


class Streams:
    """The random numbers of one game: its `luck`, and the key of its players' `choices`."""

    def __init__(self, luck: Luck, choices: int, game: int | None = None) -> None:
        self.luck = luck
        self.choices = choices
        self.game = game
        self._generators = TurnGenerators(choices)

    @classmethod
    def of(cls, seed: int, game: int) -> "Streams":
        luck = Luck(_stream_key(seed, game, LUCK_STREAM), is_dealt=True)
        return cls(luck, _stream_key(seed, game, CHOICE_STREAM), game)

    def generator(self, position: Any) -> Generator:
        """Return the `rng` for a Python strategy. Each turn and each question has numbers of its own."""
        if not position.paused:
            return self._generators.for_turn(position.turn)
        key = _question_key(self.choices, _question_number(position.paused))
        return TurnGenerators(key).for_turn(position.turn)


def _question_number(paused: PausedHook) -> int:
    """Return a number that no other question of the same turn has."""
    return paused.hook_number << 16 | len(paused.history)


@entry_point_with(check_types=False)
def _stream_key(seed: int, game: int, purpose: int) -> int:
    return stream_key(seed, game, purpose)


@entry_point_with(check_types=False)
def _question_key(choices: int, number: int) -> int:
    return draw(choices, -2 - number)


class Chooser:
    """A player at work on one thread. Making it prepares its strategy's tables, and compiles it."""

    def __init__(self, player: Player, engine: Engine | None) -> None:
        self.player = player
        self._engine = engine if player.is_compiled else None
        self._has_move_hooks = bool(player.rules.house.move_hooks)
        if not player.is_compiled:
            self._function = player.choose
        elif engine:
            self._tables = tables = player.tables  # They are held here so that their address stays good.
            address = player.address(engine.strategy_types)
            seat = (address, tables.ctypes.data, len(tables), player.is_trusted, player.strategy.clairvoyant)
            self.seat = np.array([seat], SEAT)
            # A choice leaves each move's worth in this buffer.
            self.moves = np.zeros(_MOVES_BUFFER, engine.move_record)
            self._moves_as_numbers = self.moves.view(np.int64)
            self.record = engine.compile_rules(player.rules)
            # A user's strategy is shown a copy of the rules, since the original is shared with every batch.
            self.shown = self.record
            if not player.is_trusted:
                self.shown = self.record.view(np.uint8).copy().view(self.record.dtype)

    def choose(self, position: Any, streams: Streams, moves: tuple[Any, ...] | None = None) -> Any:
        """Return one of `moves`, or of all that are legal. A failure says whose it was, and where."""
        engine = self._engine
        if engine is None:
            return self.choose_in_python(position, streams)
        if position.paused:
            return _answer_blindly(position, position.paused, streams, moves)
        if not moves and self._has_move_hooks:
            moves = position.changed_moves()
        # With no moves given, the compiled code finds the built-in legal ones itself, which is quicker.
        count = len(moves) if moves else 0
        if moves:
            self._moves_as_numbers[:count] = [engine.code_of(move) << 32 for move in moves]
        try:
            code = engine.choose(
                self.shown, position.packed, self.seat, self.moves, count, streams.choices, streams.luck.key
            )
        except Exception as error:
            raise self._failure(position, streams, f"raised {type(error).__name__}: {error}") from error
        if self.shown is not self.record and self.restore_rules():
            raise self._failure(position, streams, "wrote to the rules, which a strategy may only read")
        if code < 0:
            raise self._failure(position, streams, "chose a move that is not one of the legal moves")
        return engine.moves_by_code[code]

    def choose_in_python(self, position: Any, streams: Streams) -> Any:
        """Do what `choose` does, for a strategy that is written in Python."""
        moves = position.moves
        try:
            move = self._function(position, list(moves), streams.generator(position))
        except RuleFailed:
            raise
        except Exception as error:
            raise self._failure(position, streams, f"raised {type(error).__name__}: {error}") from error
        try:
            legal = moves[moves.index(move)]
        except ValueError:
            what = f"chose {short_repr(move)}, which is not one of the legal moves"
            raise self._failure(position, streams, what) from None
        return RandomAnswer(position.paused.question, legal.number) if type(move) is RandomAnswer else legal

    def restore_rules(self) -> bool:
        """Undo whatever the strategy has written to the rules that it was shown. Return whether it had."""
        if self.shown.tobytes() == self.record.tobytes():
            return False
        self.shown.view(np.uint8)[:] = self.record.view(np.uint8)
        return True

    def _failure(self, position: Any, streams: Streams, what: str) -> StrategyError:
        game = "" if streams.game is None else f"game {streams.game}, "
        return StrategyError(f"strategy {self.player.strategy.name!r} in {game}turn {position.turn}, {what}")


def _answer_blindly(
    position: "AnyPosition", paused: PausedHook, streams: Streams, answers: Sequence[Answer] | None
) -> Answer:
    """Answer for a compiled strategy, which knows no typed rule: with the default, or else at random."""
    question = paused.question
    numbers = [answer.number for answer in answers] if answers else range(len(question.options))
    if question.default is not None and question.default in numbers:
        return Answer(question, question.default)
    if len(numbers) == 1:
        return Answer(question, numbers[0])
    lot = draw_lot(streams.choices, _question_number(paused), position.turn, 0, len(numbers))
    return RandomAnswer(question, numbers[lot])


def choose_among(strategy: Strategy, position: "AnyPosition", moves: tuple[Any, ...], rng: Generator) -> Any:
    """Return the move of a compiled strategy that is called like one written in Python."""
    if strategy.clairvoyant:
        raise ValueError(f"{strategy.name} needs the piles, which no position holds: give it a seat instead")
    if not moves:
        raise ValueError(f"{strategy.name} was given no move to choose from")
    rules = _ByIdentity(position.rules)
    chooser = _cached_chooser(strategy.with_current_globals(), rules, type(position), threading.get_ident())
    return chooser.choose(position, Streams(_NO_LUCK, draw_key(rng)), moves)


class _ByIdentity:
    """Rules as a key that goes by their identity, since hashing them takes longer than a move."""

    def __init__(self, rules: BaseRules) -> None:
        self.rules = rules

    def __hash__(self) -> int:
        return id(self.rules)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByIdentity) and self.rules is other.rules


@lru_cache(maxsize=16)
def _cached_chooser(strategy: Strategy, key: _ByIdentity, kind: "type[AnyPosition]", thread: int) -> Chooser:
    """The thread is part of the cache's key, since a chooser has buffers of its own."""
    return Chooser(Player(strategy, key.rules), kind.mechanics.engine)
