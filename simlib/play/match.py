"""A game that is played a move at a time, with the deal or dice of a batch's game of the same number."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Self, cast, overload

import pandas as pd

from simlib.batch.chunks import Batch
from simlib.batch.playing import InGame
from simlib.core.game.choosers import Chooser, Streams
from simlib.core.game.game import (
    Game,
    fill_seats,
    find_strategy,
    game_of,
    rules_and_start,
    rules_from,
    start_from,
)
from simlib.core.game.players import Player
from simlib.core.game.positions import BasePosition, P
from simlib.core.game.strategy import StrategyLike
from simlib.core.game.turns import T
from simlib.core.inputs.checks import MAX_GAMES, MAX_SEED, ORDINALS, brief, errors_about, one_line, whole
from simlib.core.rules.house import Offered
from simlib.core.rules.purity import Watch, not_repeatable
from simlib.core.rules.rules import AnyRules, M, R, RulesOf
from simlib.core.system import interrupts
from simlib.play import recorded


@dataclass(frozen=True)
class Seat:
    """Who plays a seat: a person, unless `strategy` is given."""

    name: str
    strategy: StrategyLike | None = None

    def __post_init__(self) -> None:
        one_line("a seat's name", self.name)


SeatLike = Seat | StrategyLike | None
Seats = SeatLike | Sequence[SeatLike]


class Match(Generic[R, P, M, T]):
    """A game with its history. Undoing a move changes none of the tiles or dice to come.

    `seats` gives a strategy, None for a person, or a `Seat`, for every seat or as a list with one a seat.
    In place of `rules`, a position starts the game there, and the seed decides the tiles or dice to come.
    """

    def __init__(
        self,
        rules: RulesOf[R, P, M, T] | BasePosition[Any, M, Any],
        seats: Seats = None,
        *,
        seed: int = 0,
        game: int = 0,
    ) -> None:
        in_force, start = rules_and_start(rules)
        self._game: Game[R, P, M, T] = game_of(in_force)
        self.rules = cast(R, in_force)
        self.start: P | None = start  # The position that it was given, if any.
        self.seed = whole("seed", seed, 0, MAX_SEED)
        self.game = whole("game", game, 0, MAX_GAMES)
        self._take_seats(seats)
        watch = Watch(self.rules.house)
        self._first = self._opening()
        # Each turn with who played it. Those past `_played` have been undone, and can be redone.
        self._record: list[tuple[T, Seat]] = []
        self._played = 0
        self._play_again(watch, [], 0)

    def _take_seats(self, seats: Seats) -> None:
        self.seats = tuple(self._seat(*each) for each in enumerate(fill_seats(self.rules, seats)))
        self._choosers: dict[object, Chooser] = {}

    def _seat(self, number: int, given: SeatLike) -> Seat:
        strategy = given.strategy if isinstance(given, Seat) else given
        name = f"Player {number + 1}" if strategy is None else find_strategy(self._game, strategy).name[:80]
        return given if isinstance(given, Seat) else Seat(name, strategy)

    @cached_property
    def _streams(self) -> Streams:
        return Streams.of(self.seed, self.game)

    def _opening(self) -> P:
        with InGame(self.game):
            position = self._game.opening(self.rules, self.start, self._streams.luck)
            _ = position.moves  # Which asks the typed rules, so that a failure shows now.
        return position

    def __getstate__(self) -> dict[str, object]:
        """A copy has a record of its own, and makes its own choosers."""
        state = vars(self) | {"_record": list(self._record), "_choosers": {}}
        state.pop("_streams", None)
        return state

    @property
    def position(self) -> P:
        return self._record[self._played - 1][0].after if self._played else self._first

    @property
    def moves(self) -> tuple[M, ...]:
        """The legal moves."""
        return self.position.moves

    @property
    def over(self) -> bool:
        return self.position.over

    @property
    def turns(self) -> tuple[T, ...]:
        """The turns up to this position, each with its `before`, `move` and `after`.

        An answer to a rule's question has an entry of its own, though it is part of a turn.
        """
        return tuple(turn for turn, _ in self._record[: self._played])

    @property
    def played_by(self) -> tuple[Seat, ...]:
        """Who played each of `turns`. That is not always who has the seat now."""
        return tuple(seat for _, seat in self._record[: self._played])

    @property
    def length(self) -> int:
        """The number of turns on record, with those that can be redone."""
        return len(self._record)

    def play(self, move: M, by: Seat | None = None) -> T:
        """Make a legal move and return its turn. Any turns that were undone are dropped.

        The turn is credited to whoever has the seat, unless `by` names someone else.
        """
        position = self.position
        if move not in position.moves:
            why = "the game is over" if self.over else f"it is not legal in turn {position.turn}"
            raise ValueError(f"cannot play {brief(move)}: {why}")
        watch = Watch(self.rules.house)
        turn = self._turn(position, move)
        if self.rules.house:
            since = 0 if watch.has_variable_changed() else self._played
            self._play_again(watch, [*self.turns, turn], since)
        self._put_on_record(turn, by or self.seats[position.seat])
        return turn

    def _turn(self, position: P, move: M) -> T:
        with InGame(self.game):
            turn = position.step_with_luck(position.moves[position.moves.index(move)], self._streams.luck)
            _ = turn.after.moves
        return cast(T, turn)

    def _put_on_record(self, turn: T, by: Seat) -> None:
        self._record[self._played :] = [(turn, by)]
        self._played += 1

    def _play_again(self, watch: Watch, turns: Sequence[T], since: int) -> None:
        """Refuse a typed rule under which the turns from this one on do not come out the same."""
        if not self.rules.house:
            return
        watch.check_own_state()
        position = turns[since].before if since else self._opening()
        for turn in turns[since:]:
            if position != turn.before or position.moves != turn.before.moves:
                raise not_repeatable(self.rules.house, self.game)
            position = self._turn(position, turn.move).after
        last = turns[-1].after if turns else self._first
        if position != last or position.moves != last.moves:
            raise not_repeatable(self.rules.house, self.game)

    def choice(self, strategy: StrategyLike | None = None) -> M:
        """The move that a strategy would make here, as in a batch. By default, the seat's own."""
        if self.over:
            raise ValueError("there is no move to choose: the game is over")
        return self._choice_of(self._seated_player() if strategy is None else self._player(strategy))

    def _choice_of(self, chooser: Chooser) -> M:
        with InGame(self.game):
            return chooser.choose(self.position, self._streams)

    def _player(self, strategy: StrategyLike) -> Chooser:
        player = Player(find_strategy(self._game, strategy).as_it_stands(), self.rules, is_for_batch=False)
        return Chooser(player, self._game.engine)

    def _strategy_of(self, seat: int) -> StrategyLike:
        if (strategy := self.seats[seat].strategy) is None:
            raise ValueError(f"the {ORDINALS[seat]} seat is a person's: name a strategy")
        return strategy

    def _seated_player(self) -> Chooser:
        """It is prepared once, and then stays as it is for the whole match."""
        strategy = self._strategy_of(self.position.seat)
        if (key := find_strategy(self._game, strategy)) not in self._choosers:
            self._choosers[key] = self._player(strategy)
        return self._choosers[key]

    def finish(self, strategy: StrategyLike | None = None) -> Self:
        """Play to the end with one strategy, or with each seat's own."""
        stand_in = None if strategy is None else self._player(strategy)
        credit = None if strategy is None else self._seat(0, strategy)
        watch = Watch(self.rules.house)
        with interrupts.deferred():
            while not self.over:
                with interrupts.allowed():
                    move = self._choice_of(stand_in or self._seated_player())
                own = self.seats[self.position.seat]
                by = own if credit is None or own.strategy is strategy else credit
                self._put_on_record(self._turn(self.position, move), by)
            self._play_again(watch, self.turns, 0)
        return self

    def go_to(self, played: int) -> Self:
        """Go back or forward to the position after this many turns."""
        self._played = whole("played", played, 0, self.length)
        return self

    def undo(self) -> Self:
        return self.go_to(max(self._played - 1, 0))

    def redo(self) -> Self:
        return self.go_to(min(self._played + 1, self.length))

    def reseated(self, seats: Seats) -> Self:
        """A copy, with the same history and the same tiles or dice to come, for other players."""
        other = copy(self)
        other._take_seats(seats)
        return other

    def _repr_svg_(self) -> str | None:
        return getattr(self.position, "_repr_svg_", lambda: None)()

    def __repr__(self) -> str:
        return f"{self._game.title}, seed {self.seed}, game {self.game}\n{self.position!r}"


AnyMatch = Match[Any, Any, Any, Any]


@overload
def replay(
    rules: RulesOf[R, P, M, T], strategy: Seats = None, *, seed: int | None = None, game: int = 0
) -> Match[R, P, M, T]: ...
@overload
def replay(
    rules: object, strategy: Seats = None, *, seed: int | None = None, game: int = 0, house: Offered = ()
) -> AnyMatch: ...
def replay(
    rules: Any, strategy: Seats = None, *, seed: int | None = None, game: int = 0, house: Offered = ()
) -> AnyMatch:
    """Rebuild one game of a batch. In place of rules, strategy and seed, its table or a tournament's will do.

    A table holds only the names of typed house rules, so `house` must then give their code.
    """
    if not isinstance(table := rules, pd.DataFrame):
        return Match(rules, strategy, seed=0 if seed is None else seed, game=game).finish()
    recorded.check_set_up(table)
    setup, seed = table.attrs, recorded.seed_of(table, game) if seed is None else seed
    with errors_about("cannot replay this table"):
        source = start_from(setup, rules_from(setup).supplied(house))
    if strategy is None and not setup["built_in"]:
        raise ValueError(f"a table holds only the names {setup['strategies']}: give the strategy too")
    match: AnyMatch = Match(
        source, setup["strategies"] if strategy is None else strategy, seed=seed, game=game
    )
    batch = Batch.of(source, [match._strategy_of(seat) for seat in range(match.rules.seats)], seed)
    if recorded.is_tournament(table):
        batch = recorded.seating_of(table, batch, game)
        return Match(cast(AnyRules, batch.rules), batch.strategies, seed=seed, game=game).finish()
    recorded.check_against(table, batch, game, match.finish().turns)
    return match
