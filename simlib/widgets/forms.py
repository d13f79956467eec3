"""Controls for a game's rules and strategies, made from the fields of its `Rules`."""

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as w

from simlib.core.game import Game, fill_seats, find_strategy
from simlib.core.rules import rule_fields, typed_value
from simlib.games import game_of
from simlib.play.match import Match, Seat
from simlib.summ_herum.board_file import BUILT_IN, is_built_in
from simlib.widgets.background import Banner, button, flow

LABELLED = {"style": {"description_width": "initial"}}
UP_FRONT = ("thrill_seeker", "experienced", "players")


def text_box(label: str, value: Any, width: str = "170px", **more: Any) -> w.Text:
    """Numbers too are typed as text: a browser would round a long seed, and hide a slip."""
    return w.Text(
        str(value), description=label, continuous_update=False, layout={"width": width}, **LABELLED, **more
    )


def choice(label: str, options: Any, value: Any) -> w.Dropdown:
    return w.Dropdown(options=options, value=value, description=label, layout={"width": "auto"}, **LABELLED)


def strategy_options(game: Game, given: Sequence[Any] = ()) -> dict[str, Any]:
    built_in = {name + " (sees the piles)" * each.clairvoyant: name for name, each in game.STRATEGIES.items()}
    own = [player for player in given if not isinstance(player, str | None)]
    return built_in | {f"{find_strategy(game, player).name} (yours)": player for player in own}


def most_seats(rules: Any) -> int:
    return rule_fields(rules)["players"].metadata["span"][1] if hasattr(rules, "players") else 1


class RulesForm:
    """A control for each rule. `rules` raises a ValueError for whatever is wrong with them."""

    def __init__(self, rules: Any, seats: Sequence[w.Widget]) -> None:
        """`seats` has a control for each seat there could be, and only those in play are shown."""
        self.game, self._seats = game_of(rules), seats
        self._given_board: Any = getattr(rules, "board", None)
        self.fields = {name: self._control(name, field, rules) for name, field in rule_fields(rules).items()}
        self.front = [control for name, control in self.fields.items() if name in UP_FRONT]
        self.rest = [control for name, control in self.fields.items() if name not in UP_FRONT]
        if "players" in self.fields:
            self.fields["players"].observe(self._show_seats, "value")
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

    def _show_seats(self, _: Any = None) -> None:
        for seat, control in enumerate(self._seats):
            control.layout.display = None if seat < self.fields["players"].value else "none"

    @property
    def rules(self) -> Any:
        values = {name: typed_value(name, control.value) for name, control in self.fields.items()}
        if "board" in values and values["board"] == self._board_name:
            values["board"] = self._given_board
        return self.game.Rules(**{name: value for name, value in values.items() if value is not None})


class SetupForm(w.VBox):
    """One set-up of a batch: rules and strategies."""

    def __init__(self, rules: Any, strategy: Any, on_change: Callable[[], None]) -> None:
        players = fill_seats(rules, strategy)
        options = strategy_options(game_of(rules), players)
        self.seats = [choice("Strategy", options, players[0])]
        for seat in range(1, most_seats(rules)):
            differs = seat < len(players) and players[seat] != players[0]
            self.seats.append(
                choice(f"Seat {seat}", {"the same": ""} | options, players[seat] if differs else "")
            )
        self._form = form = RulesForm(rules, self.seats)
        self.fields = form.fields
        for control in (*self.fields.values(), *self.seats):
            control.observe(lambda _: on_change(), "value")
        title = "More rules" + " and seats" * len(self.seats[1:2])
        more = w.Accordion([flow(*self.seats[1:], *form.rest)], titles=[title])
        super().__init__([flow(self.seats[0], *form.front), more], layout={"flex": "1 1 330px"})

    @property
    def rules(self) -> Any:
        return self._form.rules

    @property
    def strategies(self) -> list[Any]:
        return [control.value or self.seats[0].value for control in self.seats[: self.rules.seats]]


class MatchForm(w.Accordion):
    """The rules, players and seed of a new game."""

    def __init__(self, match: Match, start: Callable[[Match], None], banner: Banner) -> None:
        options = {"a person": ""} | strategy_options(game_of(match.rules), [s.strategy for s in match.seats])
        self.names, self.players = [], []
        for number in range(most_seats(match.rules)):
            seat = match.seats[number] if number < len(match.seats) else Seat("careful", "careful")
            given = "" if seat.name in (f"Player {number + 1}", seat.strategy) else seat.name
            self.names.append(text_box("Name", given, "220px", placeholder="optional"))
            self.players.append(choice(f"Player {number + 1}", options, seat.strategy or ""))
        rows = [flow(*row) for row in zip(self.players, self.names, strict=True)]
        self.form = RulesForm(match.rules, rows)
        self.seed, self.game = text_box("Seed", match.seed), text_box("Game number", match.game)
        self.start = button("Start this game", lambda: start(self._match()), banner)
        parts = [flow(*self.form.front), *rows, flow(*self.form.rest), flow(self.seed, self.game, self.start)]
        super().__init__([w.VBox(parts)], titles=["Other rules, players or seed"])

    def _match(self) -> Match:
        rules, seats = self.form.rules, []
        for name, player in list(zip(self.names, self.players, strict=True))[: rules.seats]:
            strategy = player.value or None
            seats.append(Seat(name.value.strip(), strategy) if name.value.strip() else strategy)
        numbers = {name: typed_value(name, getattr(self, name).value) for name in ("seed", "game")}
        return Match(rules, seats, **numbers)
