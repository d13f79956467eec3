"""Controls for a game's rules and strategies, made from the fields of its `Rules`."""

from collections.abc import Callable
from typing import Any

import ipywidgets as w

from simlib.core.game import Game, fill_seats, find_strategy
from simlib.core.rules import rule_fields, typed_value
from simlib.games import game_of
from simlib.summ_herum.board_file import BUILT_IN, is_built_in
from simlib.widgets.background import flow

LABELLED = {"style": {"description_width": "initial"}}
UP_FRONT = ("thrill_seeker", "experienced", "players")


def text_box(label: str, value: Any, width: str = "170px", **more: Any) -> w.Text:
    """Numbers too are typed as text: a browser would round a long seed, and hide a slip."""
    return w.Text(
        str(value), description=label, continuous_update=False, layout={"width": width}, **LABELLED, **more
    )


def choice(label: str, options: Any, value: Any) -> w.Dropdown:
    return w.Dropdown(options=options, value=value, description=label, layout={"width": "auto"}, **LABELLED)


def strategy_options(game: Game) -> dict[str, Any]:
    return {name + " (sees the piles)" * each.clairvoyant: name for name, each in game.STRATEGIES.items()}


class SetupForm(w.VBox):
    """One set-up. `rules` and `strategies` raise a ValueError for whatever is wrong with it."""

    def __init__(self, rules: Any, strategy: Any, on_change: Callable[[], None]) -> None:
        self.game = game_of(rules)
        self._given_board: Any = getattr(rules, "board", None)
        self.fields = {name: self._control(name, field, rules) for name, field in rule_fields(rules).items()}

        players = fill_seats(rules, strategy)
        own = {f"{find_strategy(self.game, p).name} (yours)": p for p in players if not isinstance(p, str)}
        options = strategy_options(self.game) | own
        self.seats = [choice("Strategy", options, players[0])]
        for seat in range(1, 4 if "players" in self.fields else 1):
            differs = seat < len(players) and players[seat] != players[0]
            self.seats.append(
                choice(f"Seat {seat}", {"the same": ""} | options, players[seat] if differs else "")
            )

        def changed(_: Any) -> None:
            self._show_seats()
            on_change()

        for control in (*self.fields.values(), *self.seats):
            control.observe(changed, "value")
        front = [control for name, control in self.fields.items() if name in UP_FRONT]
        rest = [control for name, control in self.fields.items() if name not in UP_FRONT]
        more = w.Accordion(
            [flow(*self.seats[1:], *rest)], titles=["More rules" + " and seats" * len(self.seats[1:2])]
        )
        super().__init__([flow(self.seats[0], *front), more], layout={"flex": "1 1 330px"})
        self._show_seats()

    def _control(self, name: str, field: Any, rules: Any) -> w.Widget:
        value, span, about = getattr(rules, name), field.metadata["span"], field.metadata["about"]
        label = name.replace("_", " ").capitalize()
        if isinstance(value, bool):
            control = w.Checkbox(value, description=label, indent=False, layout={"width": "auto"})
        elif name == "board":
            hint = "a name or a TOML file"
            control = w.Combobox(value=self._board_name, options=list(BUILT_IN), placeholder=hint, **LABELLED)
            control.description, control.continuous_update = label, False
        elif span and span[1] < 10:
            control = choice(label, range(span[0], span[1] + 1), value)
        else:
            control = text_box(label, "" if value is None else str(value).strip("()"), placeholder="usual")
        control.tooltip = about
        return control

    @property
    def _board_name(self) -> str:
        return str(self._given_board.name) + " (yours)" * (not is_built_in(self._given_board))

    def _show_seats(self) -> None:
        for seat, control in enumerate(self.seats[1:], 1):
            control.layout.display = None if seat < self.fields["players"].value else "none"

    @property
    def rules(self) -> Any:
        values = {name: typed_value(name, control.value) for name, control in self.fields.items()}
        if "board" in values and values["board"] == self._board_name:
            values["board"] = self._given_board
        return self.game.Rules(**{name: value for name, value in values.items() if value is not None})

    @property
    def strategies(self) -> list[Any]:
        return [control.value or self.seats[0].value for control in self.seats[: self.rules.seats]]
