"""The drop-down menu in which a seat's strategy is chosen."""

from collections.abc import Callable, Iterable

import ipywidgets as w

from simlib.core.game.game import AnyGame, find_strategy
from simlib.core.game.strategy import Strategy, StrategyLike
from simlib.core.inputs.checks import ORDINALS
from simlib.core.rules.rules import BaseRules
from simlib.design.labels import number_namesakes
from simlib.widgets.parts.controls import FULL_LABEL, unobserved

MenuValue = str | Strategy  # This is the name of one of the game's strategies, any other `Strategy`, or "".
NO_STRATEGY = ""  # Each form gives it a meaning: a person, or the same strategy as in the first seat.


class StrategyMenu(w.Dropdown):
    """A menu that offers the strategies that can play under the rules, and the one that is chosen already."""

    options: dict[str, MenuValue]

    def __init__(self, label: str, game: AnyGame) -> None:
        super().__init__(description=label, layout={"width": "auto"}, style=FULL_LABEL)
        self._game = game
        self._all_options: dict[str, MenuValue] = {}
        self.on_change: Callable[[], None] = lambda: None  # It is called only for the user's own changes.
        self.observe(self._on_choice, "value")

    def fill(self, options: dict[str, MenuValue], chosen: MenuValue, rules: BaseRules) -> None:
        self._all_options = options
        usable_options = {}
        for label, value in options.items():
            if value in (NO_STRATEGY, chosen) or not find_strategy(self._game, value).refusal(rules):
                usable_options[label] = value
        with unobserved(self, self._on_choice):
            if (
                usable_options != self.options
            ):  # Setting the options moves the choice, even if they are equal.
                self.options = usable_options
            self.value = chosen

    def update_for(self, rules: BaseRules) -> None:
        """Offer the strategies that can play under new rules, and keep the choice."""
        self.fill(self._all_options, self.value, rules)

    def _on_choice(self, _: object) -> None:
        self.on_change()


def seat_label(seat: int) -> str:
    """Return the label of a seat's menu, such as "Second player" for seat 1."""
    return f"{ORDINALS[seat].capitalize()} player"


def menu_value(game: AnyGame, player: StrategyLike | None) -> MenuValue:
    """Return the value that stands for a strategy in a menu."""
    if player is None:
        return NO_STRATEGY
    strategy = find_strategy(game, player)
    return strategy.name if game.strategies.get(strategy.name) is strategy else strategy


def strategy_options(game: AnyGame, players: Iterable[StrategyLike | None]) -> dict[str, MenuValue]:
    """Return a menu's values by label: the game's own strategies, and then any others among `players`."""
    values = [menu_value(game, player) for player in players if not isinstance(player, str)]
    extra_strategies = [value for value in dict.fromkeys(values) if isinstance(value, Strategy)]
    distinct_names = number_namesakes([strategy.name for strategy in extra_strategies], extra_strategies)

    options: dict[str, MenuValue] = {strategy.label: name for name, strategy in game.strategies.items()}
    for name, strategy in zip(distinct_names, extra_strategies, strict=True):
        label = str(name) if strategy.is_built_in else f"{name} (yours)"
        options[label] = strategy
    return options
