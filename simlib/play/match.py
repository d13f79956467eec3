"""A game that is played a move at a time, with the deal or dice of a batch's game of the same number."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Self, cast

from simlib.batch.playing import InGame
from simlib.core.game.choosers import Chooser, Streams
from simlib.core.game.game import (
    Game,
    fill_seats,
    find_strategy,
    game_of,
    rules_and_start,
)
from simlib.core.game.players import Player
from simlib.core.game.positions import BasePosition, PositionT
from simlib.core.game.strategy import StrategyLike
from simlib.core.game.turns import TurnT
from simlib.core.inputs.checks import MAX_GAMES, MAX_SEED, ORDINALS, check_int, check_one_line, short_repr
from simlib.core.rules.purity import Watch, not_repeatable_error
from simlib.core.rules.rules import MoveT, RulesOf, RulesT
from simlib.core.system import interrupts

_MAX_NAME_LENGTH = 80


@dataclass(frozen=True)
class Seat:
    """The player in a seat, who is a person unless `strategy` is given."""

    name: str
    strategy: StrategyLike | None = None

    def __post_init__(self) -> None:
        check_one_line("a seat's name", self.name)


SeatLike = Seat | StrategyLike | None
Seats = SeatLike | Sequence[SeatLike]


def strategy_in_seat(seats: Sequence[Seat], number: int) -> StrategyLike:
    """Return the strategy that plays a seat, or refuse if the seat is a person's."""
    strategy = seats[number].strategy
    if strategy is None:
        raise ValueError(f"the {ORDINALS[number]} seat is a person's: name a strategy")
    return strategy


class Match(Generic[RulesT, PositionT, MoveT, TurnT]):
    """A game with its history. Undoing a move changes none of the tiles or dice to come.

    `seats` gives a strategy, None for a person, or a `Seat`, for every seat or as a list with one a seat.
    In place of `rules`, a position starts the game there, and the seed decides the tiles or dice to come.
    """

    @interrupts.defer()
    def __init__(
        self,
        rules: RulesOf[RulesT, PositionT, MoveT, TurnT] | BasePosition[Any, MoveT, Any],
        seats: Seats = None,
        *,
        seed: int = 0,
        game: int = 0,
    ) -> None:
        rules_in_force, start = rules_and_start(rules)
        self._game: Game[RulesT, PositionT, MoveT, TurnT] = game_of(rules_in_force)
        self.rules = cast(RulesT, rules_in_force)
        self.start: PositionT | None = start  # The position that it was given, if any.
        self.seed = check_int("seed", seed, 0, MAX_SEED)
        self.game = check_int("game", game, 0, MAX_GAMES)
        self._set_seats(seats)

        # The history has each turn with its player. Those past `_played` are undone, and can be redone.
        self._history: list[tuple[TurnT, Seat]] = []
        self._played = 0
        # A saved game of an earlier release may have moves that were legal only because a ban lapsed.
        self._lapsed_moves: dict[PositionT, MoveT] = {}

        watch = Watch(self.rules.house)
        with interrupts.allow():
            self._first_position = self._open_game()
            self._check_repeatable(watch, [], from_turn=0)

    def _set_seats(self, seats: Seats) -> None:
        players = fill_seats(self.rules, seats)
        self.seats = tuple(self._make_seat(number, player) for number, player in enumerate(players))
        self._choosers_by_strategy: dict[object, Chooser] = {}

    def _make_seat(self, number: int, player: SeatLike) -> Seat:
        """Return a player as a `Seat`, and refuse an unknown strategy."""
        strategy = player.strategy if isinstance(player, Seat) else player
        if strategy is None:
            name = f"Player {number + 1}"
        else:
            name = find_strategy(self._game, strategy).name[:_MAX_NAME_LENGTH]
        return player if isinstance(player, Seat) else Seat(name, strategy)

    @cached_property
    def _streams(self) -> Streams:
        """The random numbers of this game, for its deal or dice and for its strategies' choices."""
        return Streams.of(self.seed, self.game)

    def __getstate__(self) -> dict[str, object]:
        """Give a copy a history of its own, and leave it to make its own choosers and streams."""
        state = dict(vars(self))
        state["_history"] = list(self._history)
        state["_choosers_by_strategy"] = {}
        state.pop("_streams", None)
        return state

    @property
    def position(self) -> PositionT:
        if not self._played:
            return self._first_position
        last_turn, _ = self._history[self._played - 1]
        return last_turn.after

    @property
    def moves(self) -> tuple[MoveT, ...]:
        """The legal moves."""
        return self.position.moves

    @property
    def over(self) -> bool:
        return self.position.over

    @property
    def turns(self) -> tuple[TurnT, ...]:
        """The turns up to this position, each with its `before`, `move` and `after`.

        An answer to a rule's question has an entry of its own, though it is part of a turn.
        """
        return tuple(turn for turn, _ in self._history[: self._played])

    @property
    def played_by(self) -> tuple[Seat, ...]:
        """The player of each of `turns`, who is not always the one in that seat now."""
        return tuple(player for _, player in self._history[: self._played])

    @property
    def length(self) -> int:
        """The number of turns on record, with those that can be redone."""
        return len(self._history)

    def play(self, move: MoveT, by: Seat | None = None) -> TurnT:
        """Make a legal move and return its turn. Any turns that were undone are dropped.

        The turn is credited to whoever has the seat, unless `by` names someone else.
        """
        position = self.position
        if move not in position.moves:
            reason = "the game is over" if self.over else f"it is not legal in turn {position.turn}"
            raise ValueError(f"cannot play {short_repr(move)}: {reason}")
        watch = Watch(self.rules.house)
        turn = self._step(position, move)
        if self.rules.house:
            # Usually it is enough to repeat the new turn. A rule that keeps state may spoil earlier ones.
            from_turn = 0 if watch.has_variable_changed() else self._played
            self._check_repeatable(watch, [*self.turns, turn], from_turn)
        self._add_to_history(turn, by or self.seats[position.seat])
        return turn

    def admit_lapsed_move(self, move: MoveT) -> None:
        """Make one of the position's `moves_if_bans_lapse` legal, in this position of this game alone."""
        self._lapsed_moves = self._lapsed_moves | {self.position: move}
        self._admit_any_lapsed_move(self.position)

    def _admit_any_lapsed_move(self, position: Any) -> None:
        if self._lapsed_moves and position in self._lapsed_moves:
            position.admit_lapsed_move(self._lapsed_moves[position])

    def choice(self, strategy: StrategyLike | None = None) -> MoveT:
        """Return the move that a strategy would make here, as in a batch. By default it is the seat's own."""
        if self.over:
            raise ValueError("there is no move to choose: the game is over")
        chooser = self._chooser_of_mover() if strategy is None else self._make_chooser(strategy)
        return self._ask(chooser)

    def finish(self, strategy: StrategyLike | None = None) -> Self:
        """Play to the end with one strategy, or with each seat's own."""
        stand_in_chooser = None if strategy is None else self._make_chooser(strategy)
        stand_in_seat = None if strategy is None else self._make_seat(0, strategy)
        watch = Watch(self.rules.house)
        with interrupts.defer():
            while not self.over:
                with interrupts.allow():
                    move = self._ask(stand_in_chooser or self._chooser_of_mover())
                player = self.seats[self.position.seat]
                if stand_in_seat is not None and player.strategy is not strategy:
                    player = stand_in_seat
                self._add_to_history(self._step(self.position, move), player)
            self._check_repeatable(watch, self.turns, from_turn=0)
        return self

    def go_to(self, played: int) -> Self:
        """Go back or forward to the position after this many turns."""
        self._played = check_int("played", played, 0, self.length)
        return self

    def undo(self) -> Self:
        """Go back one turn, if there is one."""
        return self.go_to(max(self._played - 1, 0))

    def redo(self) -> Self:
        """Go forward one turn, if one has been undone."""
        return self.go_to(min(self._played + 1, self.length))

    def reseated(self, seats: Seats) -> Self:
        """Return a copy for other players, with the same history and the same tiles or dice to come."""
        new_match = copy(self)
        new_match._set_seats(seats)
        return new_match

    def _open_game(self) -> PositionT:
        """Return the first position."""
        with InGame(self.game):
            position = self._game.opening(self.rules, self.start, self._streams.luck)
            _ = position.moves  # Listing the moves calls the typed rules, so that a failure shows now.
        self._admit_any_lapsed_move(position)
        return position

    def _step(self, position: PositionT, move: MoveT) -> TurnT:
        """Return the turn that a legal move leads to, and leave the history as it is."""
        with InGame(self.game):
            # The move may be only equal to a legal one, as a plain tuple is.
            legal_move = position.moves[position.moves.index(move)]
            turn = position.step_with_luck(legal_move, self._streams.luck)
            _ = turn.after.moves  # A typed rule that fails here must do so before the turn is kept.
        self._admit_any_lapsed_move(turn.after)
        return cast(TurnT, turn)

    def _add_to_history(self, turn: TurnT, player: Seat) -> None:
        """Add a turn after the present position, in place of any that were undone."""
        self._history[self._played :] = [(turn, player)]
        self._played += 1

    def _check_repeatable(self, watch: Watch, turns: Sequence[TurnT], from_turn: int) -> None:
        """Play the turns again from this index on, and refuse a typed rule under which they differ."""
        if not self.rules.house:
            return
        watch.check_own_state()
        position = turns[from_turn].before if from_turn else self._open_game()
        for turn in turns[from_turn:]:
            self._check_same_position(position, turn.before)
            position = self._step(position, turn.move).after
        self._check_same_position(position, turns[-1].after if turns else self._first_position)

    def _check_same_position(self, repeated: PositionT, original: PositionT) -> None:
        self._admit_any_lapsed_move(original)  # A position that has been pickled has lost its moves.
        if repeated != original or repeated.moves != original.moves:
            raise not_repeatable_error(self.rules.house, self.game)

    def _ask(self, chooser: Chooser) -> MoveT:
        """Return the chooser's move in the present position."""
        with InGame(self.game):
            return chooser.choose(self.position, self._streams)

    @interrupts.defer()
    def _make_chooser(self, strategy: StrategyLike) -> Chooser:
        player = Player(
            find_strategy(self._game, strategy).with_current_globals(), self.rules, is_for_batch=False
        )
        return Chooser(player, self._game.engine)

    def _chooser_of_mover(self) -> Chooser:
        """Return the chooser of the seat whose turn it is. It is made once, and kept for the whole match."""
        strategy = strategy_in_seat(self.seats, self.position.seat)
        key = find_strategy(self._game, strategy)
        if key not in self._choosers_by_strategy:
            self._choosers_by_strategy[key] = self._make_chooser(strategy)
        return self._choosers_by_strategy[key]

    def _repr_svg_(self) -> str | None:
        draw = getattr(self.position, "_repr_svg_", None)  # A game need not have a picture.
        return draw() if draw else None

    def __repr__(self) -> str:
        return f"{self._game.title}, seed {self.seed}, game {self.game}\n{self.position!r}"


AnyMatch = Match[Any, Any, Any, Any]
