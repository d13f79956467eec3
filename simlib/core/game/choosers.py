"""Asking a player for a move, whether its strategy is compiled or written in Python."""

import threading
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.random import Generator

from simlib.core.compiler.crossing import SEAT, entry_with
from simlib.core.compiler.generators import Generators
from simlib.core.compiler.jit import Records
from simlib.core.compiler.rng import CHANCE, CHOICES, draw, stream
from simlib.core.game.luck import Luck, key_from, lot
from simlib.core.game.players import Player, Types
from simlib.core.game.script import Answer
from simlib.core.game.step import RuleFailed, Waiting
from simlib.core.game.strategy import Strategy, StrategyError
from simlib.core.inputs.checks import brief
from simlib.core.rules.rules import BaseRules

if TYPE_CHECKING:
    from simlib.core.game.positions import AnyRuled

_ROOM = 1_024  # For the moves, and for the copy of them that a user's strategy gets.


class Engine(NamedTuple):
    """How Python reaches a game's compiled strategies."""

    record: Callable[[Any], Records]  # From its `Rules`.
    move: np.dtype[np.void]
    types: Types  # What the strategies take.
    choose: Callable[..., int]  # (record, frame, seat, moves, their number or 0, choices, chance) to a code.
    moves: Mapping[int, Any]  # By code,
    code_of: Callable[[Any], int]  # and back.


class RandomAnswer(Answer):
    """An answer that was drawn by lot, so that a batch can say so. It equals the plain answer."""

    __slots__ = ()


class Streams:
    """The random numbers of one game: its `luck`, and the key of its players' `choices`."""

    def __init__(self, luck: Luck, choices: int, game: int | None = None) -> None:
        self.luck, self.choices, self.game = luck, choices, game
        self._generators = Generators(choices)

    @classmethod
    def of(cls, seed: int, game: int) -> "Streams":
        return cls(Luck(_stream(seed, game, CHANCE), is_dealt=True), _stream(seed, game, CHOICES), game)

    def generator(self, position: Any) -> Generator:
        """What a Python strategy is handed. Each question has numbers of its own."""
        if not position._waiting:
            return self._generators.for_turn(position.turn)
        key = _question_key(self.choices, _question_number(position._waiting))
        return Generators(key).for_turn(position.turn)


def _question_number(waiting: Waiting) -> int:
    """No two questions of a turn share it."""
    return waiting.at << 16 | len(waiting.past)


@entry_with(check_types=False)
def _stream(seed: int, game: int, purpose: int) -> int:
    return stream(seed, game, purpose)


@entry_with(check_types=False)
def _question_key(choices: int, number: int) -> int:
    return draw(choices, -2 - number)


class Chooser:
    """A player at work on one thread. Making it prepares its strategy's tables, and compiles it."""

    def __init__(self, player: Player, engine: Engine | None) -> None:
        self.player, self._engine = player, engine if player.is_compiled else None
        if not player.is_compiled:
            self._function = player.choose
        elif engine:
            self._tables, trusted = (
                player.tables,
                player.is_trusted,
            )  # Held, so that their address stays good.
            code, sees = player.address(engine.types), player.strategy.clairvoyant
            self.seat = np.array([(code, self._tables.ctypes.data, len(self._tables), trusted, sees)], SEAT)
            self.moves = np.zeros(_ROOM, engine.move)  # A choice leaves each move's worth here.
            self._words = self.moves.view(np.int64)
            # Users' strategies are shown a copy, since the original is shared with every other batch.
            self.record = engine.record(player.rules)
            self.shown = self.record if trusted else self.record.view(np.uint8).copy().view(self.record.dtype)

    def choose(self, position: Any, streams: Streams, moves: tuple[Any, ...] | None = None) -> Any:
        """One of `moves`, or of all that are legal. A failure says whose it was, and where."""
        if (engine := self._engine) is None:
            return self._choose_in_python(position, streams)
        if waiting := position._waiting:
            return _answer(position, waiting, streams, moves or position.moves)
        if not moves and position._rules.house.changes_moves and position.moves is not position._usual:
            moves = position.moves
        if moves:
            self._words[: len(moves)] = [engine.code_of(move) << 32 for move in moves]
        try:
            code = engine.choose(
                self.shown,
                position._frame,
                self.seat,
                self.moves,
                len(moves) if moves else 0,
                streams.choices,
                streams.luck.key,
            )
        except Exception as error:
            raise self._failure(position, streams, f"raised {type(error).__name__}: {error}") from error
        if self.shown is not self.record and self.has_changed_the_rules():
            raise self._failure(position, streams, "wrote to the rules, which a strategy may only read")
        if code < 0:
            raise self._failure(position, streams, "chose a move that is not one of the legal moves")
        return engine.moves[code]

    def _choose_in_python(self, position: Any, streams: Streams) -> Any:
        moves, rng = position.moves, streams.generator(position)
        try:
            move = self._function(position, list(moves), rng)
        except RuleFailed:
            raise
        except Exception as error:
            raise self._failure(position, streams, f"raised {type(error).__name__}: {error}") from error
        try:
            legal = moves[moves.index(move)]
        except ValueError:
            what = f"chose {brief(move)}, which is not one of the legal moves"
            raise self._failure(position, streams, what) from None
        return RandomAnswer(position._waiting.question, legal.number) if type(move) is RandomAnswer else legal

    def has_changed_the_rules(self) -> bool:
        """Whether its strategy has written to the rules that it was shown. If so, they are put back."""
        if self.shown.tobytes() == self.record.tobytes():
            return False
        self.shown.view(np.uint8)[:] = self.record.view(np.uint8)
        return True

    def _failure(self, position: Any, streams: Streams, what: str) -> StrategyError:
        game = "" if streams.game is None else f"game {streams.game}, "
        return StrategyError(f"strategy {self.player.strategy.name!r} in {game}turn {position.turn}, {what}")


def _answer(position: "AnyRuled", waiting: Waiting, streams: Streams, answers: Sequence[Any]) -> Any:
    """Compiled strategies know no typed rule, so they take the default, or else any."""
    if (default := waiting.question.default) is not None and position.moves[default] in answers:
        return position.moves[default]
    if len(answers) == 1:
        return answers[0]
    drawn = answers[lot(streams.choices, _question_number(waiting), position.turn, 0, len(answers))]
    return RandomAnswer(waiting.question, drawn.number)


def called(strategy: Strategy, position: "AnyRuled", moves: tuple[Any, ...], rng: Generator) -> Any:
    """The move of a compiled strategy that is called like one written in Python."""
    if strategy.clairvoyant:
        raise ValueError(f"{strategy.name} needs the piles, which no position holds: give it a seat instead")
    if not moves:
        raise ValueError(f"{strategy.name} was given no move to choose from")
    chooser = _kept(strategy.as_it_stands(), _Same(position.rules), type(position), threading.get_ident())
    return chooser.choose(position, Streams(_NO_LUCK, key_from(rng)), moves)


_NO_LUCK = Luck(0)


class _Same:
    """Rules as a key by their identity, since hashing them takes longer than a move."""

    def __init__(self, rules: BaseRules) -> None:
        self.rules = rules

    def __hash__(self) -> int:
        return id(self.rules)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and self.rules is other.rules


@lru_cache(maxsize=16)
def _kept(strategy: Strategy, same: _Same, kind: "type[AnyRuled]", thread: int) -> Chooser:
    return Chooser(Player(strategy, same.rules), kind._ENGINE)
