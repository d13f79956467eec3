"""A game that is played a move at a time, with the deal or dice of a batch's game of the same number."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

from simlib.core.checks import MAX_GAMES, MAX_SEED, brief, one_line, whole
from simlib.core.game import Player, fill_seats, find_strategy
from simlib.core.rng import CHOICES, draw, stream
from simlib.core.strategy import Strategy, guarded, tables_for
from simlib.games import game_of, rules_from


@dataclass(frozen=True)
class Seat:
    """Who plays a seat: a person, unless `strategy` is given."""

    name: str
    strategy: Player | None = None

    def __post_init__(self) -> None:
        one_line("a seat's name", self.name)


class Match:
    """A game with its history. Undoing a move changes none of the tiles or dice to come.

    `seats` gives a strategy, None for a person, or a `Seat`, for every seat or as a list with one a seat.
    """

    def __init__(self, rules: Any, seats: Any = None, *, seed: int = 0, game: int = 0) -> None:
        self._game = game_of(rules)
        self.rules = rules
        self.seed = whole("seed", seed, 0, MAX_SEED)
        self.game = whole("game", game, 0, MAX_GAMES)
        self.seats = tuple(self._seat(*each) for each in enumerate(fill_seats(rules, seats)))
        self._first = self._game.start(rules, self.seed, self.game)
        self._turns: list[Any] = []  # Those past `_played` have been undone, and can be redone.
        self._played = 0

    def _seat(self, number: int, given: Any) -> Seat:
        player = given.strategy if isinstance(given, Seat) else given
        name = f"Player {number + 1}" if player is None else find_strategy(self._game, player).name[:80]
        return given if isinstance(given, Seat) else Seat(name, player)

    @property
    def position(self) -> Any:
        return self._turns[self._played - 1].after if self._played else self._first

    @property
    def moves(self) -> tuple[Any, ...]:
        """The legal moves."""
        return self.position.moves

    @property
    def over(self) -> bool:
        return self.position.over

    @property
    def turns(self) -> tuple[Any, ...]:
        """The turns up to this position, each with its `before`, `move` and `after`."""
        return tuple(self._turns[: self._played])

    @property
    def length(self) -> int:
        """The number of turns on record, with those that can be redone."""
        return len(self._turns)

    def play(self, move: Any) -> Any:
        """Make a legal move and return its turn. Any turns that were undone are dropped."""
        if move not in self.moves:
            why = "the game is over" if self.over else f"it is not legal in turn {self.position.turn}"
            raise ValueError(f"cannot play {brief(move)}: {why}")
        legal = self.moves[self.moves.index(move)]
        self._turns[self._played :] = [self._game.advance(self.position, legal, self.seed, self.game)]
        self._played += 1
        return self._turns[-1]

    def choice(self, strategy: Player | None = None) -> Any:
        """The move that a strategy would make here, as in a batch. By default, the seat's own."""
        position = self.position
        if position.over:
            raise ValueError("there is no move to choose: the game is over")
        if strategy is None and (strategy := self.seats[position.seat].strategy) is None:
            raise ValueError(f"seat {position.seat} is a person's: name a strategy")
        player: Strategy = find_strategy(self._game, strategy)
        view, moves = self._game.view_of(position, self.seed, self.game, player.clairvoyant)
        rng = draw(stream(self.seed, self.game, CHOICES), position.turn)
        choose = guarded(player, lambda _: position, self.game)
        return position.moves[choose(view, moves, tables_for(player, self.rules), rng)]

    def finish(self, strategy: Player | None = None) -> Self:
        """Play to the end with one strategy, or with each seat's own."""
        while not self.over:
            self.play(self.choice(strategy))
        return self

    def go_to(self, played: int) -> Self:
        """Go back or forward to the position after this many turns."""
        self._played = whole("played", played, 0, self.length)
        return self

    def undo(self) -> Self:
        return self.go_to(max(self._played - 1, 0))

    def redo(self) -> Self:
        return self.go_to(min(self._played + 1, self.length))

    def reseated(self, seats: Any) -> Self:
        """A copy, with the same history and the same tiles or dice to come, for other players."""
        copy = type(self)(self.rules, seats, seed=self.seed, game=self.game)
        copy._turns, copy._played = list(self._turns), self._played
        return copy

    def _repr_svg_(self) -> str:
        return self.position._repr_svg_()

    def __repr__(self) -> str:
        return f"{self._game.TITLE}, seed {self.seed}, game {self.game}\n{self.position!r}"


def replay(
    rules: Any, strategy: Player | Sequence[Player] | None = None, *, seed: int | None = None, game: int = 0
) -> Match:
    """Rebuild one game of a batch. In place of its rules, strategy and seed, the batch's table will do."""
    if isinstance(rules, pd.DataFrame):
        if "seed" not in (setup := rules.attrs):
            raise ValueError("this table has no set-up in its attrs: give the rules, strategy and seed")
        rules = rules_from(setup)
        if strategy is None and not setup["built_in"]:
            raise ValueError(f"a table holds only the names {setup['strategies']}: give the strategy too")
        strategy = setup["strategies"] if strategy is None else strategy
        seed = setup["seed"] if seed is None else seed
    return Match(rules, strategy, seed=0 if seed is None else seed, game=game).finish()
