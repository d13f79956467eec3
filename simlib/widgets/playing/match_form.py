"""The form below a game board, which sets the rules, players and seed of a new game."""

from collections.abc import Callable
from typing import Any

import ipywidgets as w

from simlib.core.game.game import find_strategy, game_of
from simlib.core.game.strategy import StrategyLike
from simlib.core.inputs.checks import MAX_GAMES, MAX_SEED, check_int, prefix_errors
from simlib.core.inputs.typed_numbers import parse_typed_number
from simlib.core.rules.rules import AnyRules
from simlib.play.match import AnyMatch, Match, Seat
from simlib.widgets.parts.controls import (
    Disclosure,
    ErrorBanner,
    action_button,
    checkbox,
    read_required,
    set_visible,
    text_box,
    wrapping_row,
)
from simlib.widgets.parts.rules_form import RulesForm, max_seats
from simlib.widgets.parts.strategy_menu import (
    NO_STRATEGY,
    StrategyMenu,
    menu_value,
    seat_label,
    strategy_options,
)

DEFAULT_OPPONENT = "careful"


class MatchForm(w.VBox):
    """The controls for a new game. Its button calls `start_game`, and so does picking a preset."""

    def __init__(
        self,
        match: AnyMatch,
        start_game: Callable[[AnyMatch], None],
        banner: ErrorBanner,
        on_change: Callable[[], None],
    ) -> None:
        self._start_game = start_game
        self._banner = banner
        self._known_strategies: list[
            StrategyLike
        ] = []  # A user's strategy stays on offer once it has played.
        self._given_position: Any = None  # The latest position that a game on this board has started from.

        seats = range(max_seats(match.rules))
        self.name_boxes = [text_box("Name", "", "220px", placeholder="optional") for _ in seats]
        self.player_menus = [StrategyMenu(seat_label(seat), game_of(match.rules)) for seat in seats]
        seat_rows = [wrapping_row(self.player_menus[seat], self.name_boxes[seat]) for seat in seats]
        self.rules_form = RulesForm(match.rules, seat_rows)
        self.seed_box = text_box("Seed", "")
        self.game_number_box = text_box("Game number", "")
        self.start_button = action_button("Start this game", lambda: start_game(self.new_match()), banner)
        self.from_position = checkbox("From the given position")

        rows = [
            wrapping_row(*self.rules_form.main_controls),
            *seat_rows,
            wrapping_row(*self.rules_form.other_controls),
            self.rules_form.house,
            wrapping_row(self.seed_box, self.game_number_box, self.from_position, self.start_button),
        ]
        super().__init__([self.rules_form.preset, Disclosure("Other rules, players or seed", w.VBox(rows))])

        self.fill(match)
        self.rules_form.on_preset = self._start_next_game
        self.rules_form.watch(self.player_menus, on_change)
        for control in (*self.name_boxes, self.seed_box, self.game_number_box, self.from_position):
            control.observe(lambda _: on_change(), "value")

    def fill(self, match: AnyMatch) -> None:
        """Set every control to this match."""
        self.rules_form.fill(match.rules)
        self._fill_seats(match)
        self._given_position = match.start or self._given_position
        self.from_position.value = match.start is not None
        set_visible(self.from_position, self._given_position is not None)
        self._deal_on_show = (match.seed, match.game)
        self.seed_box.value = str(match.seed)
        self.game_number_box.value = str(match.game)

    def new_match(self, *, next_deal: bool = False) -> AnyMatch:
        """Return a new match as the controls describe it.

        If `next_deal`, it is the game after the one on show, unless another seed or number has been typed.
        """
        rules = self.rules_form.rules
        seats = [self._read_seat(seat) for seat in range(rules.seats)]
        seed = _read_whole_number(self.seed_box, MAX_SEED)
        game_number = _read_whole_number(self.game_number_box, MAX_GAMES)
        if next_deal and (seed, game_number) == self._deal_on_show:
            game_number += 1
        start = self._given_position_under(rules) if self.from_position.value else rules
        match: AnyMatch = Match(start, seats, seed=seed, game=game_number)
        check_strategies_can_play(match)
        return match

    def _start_next_game(self) -> None:
        with self._banner.showing_errors():
            self._start_game(self.new_match(next_deal=True))

    def _fill_seats(self, match: AnyMatch) -> None:
        game = self.rules_form.game
        options = strategy_options(game, [*self._known_strategies, *(seat.strategy for seat in match.seats)])
        self._known_strategies = list(options.values())
        spare_seat = Seat(DEFAULT_OPPONENT, DEFAULT_OPPONENT)
        for number, (name_box, menu) in enumerate(zip(self.name_boxes, self.player_menus, strict=True)):
            seat = match.seats[number] if number < len(match.seats) else spare_seat
            if seat.strategy is None:
                default_name = f"Player {number + 1}"
            else:
                default_name = find_strategy(game, seat.strategy).name
            name_box.value = "" if seat.name == default_name else seat.name
            menu.fill({"a person": NO_STRATEGY} | options, menu_value(game, seat.strategy), match.rules)

    def _read_seat(self, seat: int) -> Seat | StrategyLike | None:
        """Return who has a seat, in the form that `Match` takes."""
        strategy = self.player_menus[seat].value or None
        name = self.name_boxes[seat].value.strip()
        return Seat(name, strategy) if name else strategy

    def _given_position_under(self, rules: AnyRules) -> Any:
        """Return the given position under these rules, without the notes of typed rules that have gone."""
        game = self.rules_form.game
        with prefix_errors("the given position does not fit these rules"):
            parts = game.position_to_dict(self._given_position)
            notes = {
                name: note for name, note in parts["notes"].items() if name in rules.house.first_notes(1)
            }
            return game.position_from_dict(rules, parts | {"notes": notes})


def check_strategies_can_play(match: AnyMatch) -> None:
    """Refuse a new game at once, and not when the turn comes to a strategy that cannot play it."""
    for seat in match.seats:
        if seat.strategy is not None:
            strategy = find_strategy(game_of(match.rules), seat.strategy)
            reason = strategy.refusal(match.rules)
            if reason:
                raise ValueError(f"{strategy.name} cannot play this game: {reason}")


def _read_whole_number(box: w.Text, highest: int) -> int:
    return check_int(box.description, read_required(box, parse_typed_number, "a whole number"), 0, highest)
