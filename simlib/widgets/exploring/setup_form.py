"""The explorer's controls for one set-up, which is a game's rules and a strategy for each seat."""

from collections.abc import Callable, Sequence

import ipywidgets as w

from simlib.batch.batch import Strategies
from simlib.core.game.game import fill_seats, game_of
from simlib.core.game.strategy import StrategyLike
from simlib.core.rules.rules import AnyRules, BaseRules
from simlib.widgets.parts.controls import Disclosure, with_help, wrapping_row
from simlib.widgets.parts.rules_form import RulesForm, max_seats
from simlib.widgets.parts.strategy_menu import (
    NO_STRATEGY,
    StrategyMenu,
    menu_value,
    seat_label,
    strategy_options,
)


class SetupForm(w.VBox):
    """The form of one set-up. Its menus offer `extra_strategies` beside the game's own."""

    def __init__(
        self,
        rules: BaseRules,
        strategy: Strategies,
        extra_strategies: Sequence[StrategyLike],
        on_change: Callable[[], None],
    ) -> None:
        self.seat_menus = _make_seat_menus(rules, strategy, extra_strategies)
        self.rules_form = RulesForm(rules, self.seat_menus)
        self.fields = self.rules_form.fields
        self.preset = self.rules_form.preset
        self.rules_form.watch(self.seat_menus, on_change)

        first_menu, *later_menus = self.seat_menus
        main = wrapping_row(
            with_help(first_menu, "How the moves are chosen."), *self.rules_form.main_controls
        )
        title = "More rules and seats" if later_menus else "More rules"
        more = Disclosure(title, wrapping_row(*later_menus, *self.rules_form.other_controls))
        super().__init__([self.preset, main, self.rules_form.house, more], layout={"flex": "1 1 330px"})

    @property
    def rules(self) -> AnyRules:
        """The rules that the controls are set to. A ValueError says what is wrong with them."""
        return self.rules_form.rules

    @property
    def strategies(self) -> list[StrategyLike]:
        """The strategy of each seat in play."""
        first_strategy = self.seat_menus[0].value
        return [menu.value or first_strategy for menu in self.seat_menus[: self.rules.seats]]


def _make_seat_menus(
    rules: BaseRules, strategy: Strategies, extra_strategies: Sequence[StrategyLike]
) -> list[StrategyMenu]:
    """Return a menu for each seat that there could be. A later seat may be "the same" as the first."""
    game = game_of(rules)
    values = [menu_value(game, player) for player in fill_seats(rules, strategy)]
    options = strategy_options(game, extra_strategies)
    first_menu = StrategyMenu("Strategy", game)
    first_menu.fill(options, values[0], rules)
    menus = [first_menu]
    for seat in range(1, max_seats(rules)):
        differs_from_first = seat < len(values) and values[seat] != values[0]
        menu = StrategyMenu(seat_label(seat), game)
        chosen = values[seat] if differs_from_first else NO_STRATEGY
        menu.fill({"the same": NO_STRATEGY} | options, chosen, rules)
        menus.append(menu)
    return menus
