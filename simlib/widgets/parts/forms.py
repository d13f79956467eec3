"""Controls for a game's rules and strategies, made from the fields of its `Rules`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import ipywidgets as w

from simlib.batch.chunks import Strategies
from simlib.core.game.game import AnyGame, fill_seats, find_strategy, game_of
from simlib.core.game.strategy import Strategy, StrategyLike
from simlib.core.inputs.checks import MAX_GAMES, MAX_SEED, ORDINALS, errors_about, whole
from simlib.core.rules.rules import AnyRules, BaseRules, Rule, rule_fields, typed_number, typed_numbers
from simlib.design.changes import told_apart
from simlib.play.match import AnyMatch, Match, Seat
from simlib.summ_herum.boards.board import Board
from simlib.summ_herum.boards.board_file import BUILT_IN, is_built_in
from simlib.summ_herum.boards.layouts import with_own_die
from simlib.widgets.parts.controls import (
    LABELLED,
    Banner,
    Disclosure,
    button,
    checkbox,
    choice,
    explained,
    flow,
    labelled_errors,
    labels_of,
    required,
    set_quietly,
    show,
    text_box,
)
from simlib.widgets.parts.house_form import HouseForm
from simlib.widgets.parts.preset_choice import PresetChoice

UP_FRONT = ("thrill_seeker", "experienced", "players")
_ABOUT_DIE = "The pips on each face of the die with dots, such as 1 2 3 4 5 6."


def as_option(game: AnyGame, given: StrategyLike | None) -> str | Strategy:
    """A drop-down's value: a built-in strategy's name, a user's own `Strategy`, or nothing."""
    if given is None:
        return ""
    strategy = find_strategy(game, given)
    return strategy.name if game.strategies.get(strategy.name) is strategy else strategy


def strategy_options(game: AnyGame, given: Iterable[StrategyLike | None] = ()) -> dict[str, str | Strategy]:
    options = (as_option(game, each) for each in given if not isinstance(each, str))
    own = [each for each in dict.fromkeys(options) if isinstance(each, Strategy)]
    names = told_apart([each.name for each in own], own)
    return {
        **{each.label: name for name, each in game.strategies.items()},
        **{
            f"{name}" if each.is_built_in else f"{name} (yours)": each
            for name, each in zip(names, own, strict=True)
        },
    }


class StrategyChoice(w.Dropdown):
    """It offers those who can play under the rules, and whoever is chosen already."""

    options: dict[str, str | Strategy]

    def __init__(self, label: str, game: AnyGame) -> None:
        super().__init__(description=label, layout={"width": "auto"}, **LABELLED)
        self._game, self.on_change = game, lambda: None
        self._all: dict[str, str | Strategy] = {}
        self.observe(self._chosen, "value")

    def _chosen(self, _: object) -> None:
        self.on_change()

    def fill(self, options: dict[str, str | Strategy], chosen: str | Strategy, rules: BaseRules) -> None:
        self._all = options
        able = {
            label: each
            for label, each in options.items()
            if each in ("", chosen) or not find_strategy(self._game, each).refusal(rules)
        }
        new_options = {"options": able} if able != self.options else {}  # They would move the choice.
        set_quietly(self, self._chosen, **new_options, value=chosen)

    def narrow(self, rules: BaseRules) -> None:
        self.fill(self._all, self.value, rules)


def most_seats(rules: BaseRules) -> int:
    players = rule_fields(type(rules)).get("players")
    return players.span[1] if players and players.span else 1


def _help(rule: Rule) -> str:
    if rule.parse is typed_numbers:
        return f"{rule.about}. Type a number for each player, in playing order, such as 0 1 for two players."
    return f"{rule.about}."


class RulesForm:
    """A control for each rule. `rules` raises a ValueError for whatever is wrong with them."""

    def __init__(self, rules: BaseRules, seats: Sequence[w.Widget]) -> None:
        """`seats` has a control for each seat there could be, and only those in play are shown."""
        self.game, self._seats, self._rules = game_of(rules), seats, rule_fields(type(rules))
        self.fields, shown = {}, {}
        for name, each in self._rules.items():
            self.fields[name] = self._control(name, each)
            shown[name] = explained(self.fields[name], _help(each))
            if name == "board":
                self.fields["pips"] = text_box("Die", "", "200px", placeholder="the board's own")
                shown["pips"] = explained(self.fields["pips"], _ABOUT_DIE)
        self.front = [control for name, control in shown.items() if name in UP_FRONT]
        self.rest = [control for name, control in shown.items() if name not in UP_FRONT]
        self.house, self.preset = HouseForm(), PresetChoice(self.game, self._pick)
        self.on_pick: Callable[[], object] = lambda: None
        self._on_change: Callable[[], None] = lambda: None
        self._choices: Sequence[StrategyChoice] = ()
        self.fill(rules)
        self.house.on_change = self._changed
        for control in self.fields.values():
            control.observe(self._changed, "value")

    def _control(self, name: str, rule: Rule) -> w.Widget:
        label = name.replace("_", " ").capitalize()
        if isinstance(rule.default, bool):
            control = checkbox(label)
        elif name == "board":
            control = w.Combobox(options=list(BUILT_IN), placeholder="a name or a TOML file", **LABELLED)
            control.description, control.continuous_update = label, False
        elif rule.choices:
            control = choice(label, rule.choices, rule.default)
        elif rule.span and rule.span[1] < 10 and rule.default is not None:
            control = choice(label, range(rule.span[0], rule.span[1] + 1), rule.default)
        else:
            control = text_box(label, "", placeholder="usual")
        return control

    def fill(self, rules: Any) -> None:
        with self._as_one_change():
            self.house.fill(rules.house)
            self._given = replace(rules, board=with_own_die(rules.board)) if "pips" in self.fields else rules
            for name in self._rules:
                self.fields[name].value = self._as_shown(name, getattr(self._given, name))
            if "pips" in self.fields:
                self._set_die(rules.board.pips)

    def _pick(self, preset: str) -> None:
        """It sets the controls one by one, so a slip in a box that it leaves alone is no obstacle."""
        with self._as_one_change():
            for name, value in self.game.changes_for(self.game.presets[preset]).items():
                if name == "pips":
                    self._set_die(value)
                else:
                    self.fields[name].value = self._as_shown(name, value)
        self.on_pick()

    def _set_die(self, pips: Sequence[int]) -> None:
        """The box is empty for the board's own die, so that another board brings its own."""
        board = self._value("board")  # A Board, unless another has been typed.
        is_own = isinstance(board, Board) and board.pips == pips
        self.fields["pips"].value = "" if is_own else " ".join(map(str, pips))

    def _as_shown(self, name: str, value: Any) -> Any:
        if name == "board":
            return value.name if is_built_in(value) else f"{value.name} (yours)"
        if isinstance(self.fields[name], w.Text):
            return "" if value is None else str(value).strip("()")
        return value

    def watch(self, choices: Sequence[StrategyChoice], on_change: Callable[[], None]) -> None:
        """Call back when a rule or a strategy changes, and keep the strategies on offer in step."""
        self._choices, self._on_change = choices, on_change
        for each in choices:
            each.on_change = self._changed

    @contextmanager
    def _as_one_change(self) -> Iterator[None]:
        self._is_being_set = True
        try:
            yield
        finally:
            self._is_being_set = False
        self._changed()

    def _changed(self, _: object = None) -> None:
        if self._is_being_set:
            return
        for seat, control in enumerate(self._seats if "players" in self.fields else ()):
            show(control, seat < self.fields["players"].value)
        try:
            rules = self.rules
        except ValueError:  # What is wrong with the rules is said when they are used.
            self.preset.follow(None)
        else:
            self.preset.follow(rules)
            for each in self._choices:
                each.narrow(rules)
        self._on_change()

    def _value(self, name: str) -> Any:
        """An unedited control keeps the value that was given, which its text may not hold."""
        control, given = self.fields[name], getattr(self._given, name)
        if control.value == self._as_shown(name, given):
            return given
        return self._rules[name].parse(control.value) if isinstance(control, w.Text) else control.value

    @property
    def rules(self) -> AnyRules:
        values = {name: value for name in self._rules if (value := self._value(name)) is not None}
        house = self.house.house
        pips = "pips" in self.fields and typed_numbers(self.fields["pips"].value)
        with labelled_errors(labels_of(self.fields)):
            rules = self.game.rules_type(house=house, **values)
            return self.game.redesigned(rules, {"pips": pips}) if pips else rules


class SetupForm(w.VBox):
    """One set-up of a batch: rules and strategies. `own` are all the user's strategies to offer."""

    def __init__(
        self,
        rules: BaseRules,
        strategy: Strategies,
        own: Sequence[StrategyLike],
        on_change: Callable[[], None],
    ) -> None:
        game = game_of(rules)
        players = [as_option(game, each) for each in fill_seats(rules, strategy)]
        options = strategy_options(game, own)
        self.seats = [StrategyChoice("Strategy", game)]
        self.seats[0].fill(options, players[0], rules)
        for seat in range(1, most_seats(rules)):
            differs = seat < len(players) and players[seat] != players[0]
            self.seats.append(StrategyChoice(f"{ORDINALS[seat].capitalize()} player", game))
            self.seats[seat].fill({"the same": ""} | options, players[seat] if differs else "", rules)
        self._form = form = RulesForm(rules, self.seats)
        self.fields, self.preset = form.fields, form.preset
        form.watch(self.seats, on_change)
        more = Disclosure(
            "More rules and seats" if self.seats[1:] else "More rules", flow(*self.seats[1:], *form.rest)
        )
        front = flow(explained(self.seats[0], "How the moves are chosen."), *form.front)
        super().__init__([form.preset, front, form.house, more], layout={"flex": "1 1 330px"})

    @property
    def rules(self) -> AnyRules:
        return self._form.rules

    @property
    def strategies(self) -> list[StrategyLike]:
        return [control.value or self.seats[0].value for control in self.seats[: self.rules.seats]]


class MatchForm(w.VBox):
    """The rules, players and seed of a new game. Picking a preset deals one at once."""

    def __init__(
        self,
        match: AnyMatch,
        start: Callable[[AnyMatch], None],
        banner: Banner,
        on_change: Callable[[], None],
    ) -> None:
        numbers = range(1, most_seats(match.rules) + 1)
        self.names = [text_box("Name", "", "220px", placeholder="optional") for _ in numbers]
        self.players = [
            StrategyChoice(f"{ORDINALS[number - 1].capitalize()} player", game_of(match.rules))
            for number in numbers
        ]
        rows = [flow(*row) for row in zip(self.players, self.names, strict=True)]
        self.form = RulesForm(match.rules, rows)
        self.seed, self.game = text_box("Seed", ""), text_box("Game number", "")
        self.start = button("Start this game", lambda: start(self.match()), banner)
        self.from_position = checkbox("From the given position")
        deal = flow(self.seed, self.game, self.from_position, self.start)
        parts = [flow(*self.form.front), *rows, flow(*self.form.rest), self.form.house, deal]
        super().__init__([self.form.preset, Disclosure("Other rules, players or seed", w.VBox(parts))])
        self.form.on_pick = banner.catching()(lambda: start(self.match(next_deal=True)))
        self._own: list[StrategyLike | None] = []
        self._position: Any = None
        self.fill(match)
        self.form.watch(self.players, on_change)
        for control in (*self.names, self.seed, self.game, self.from_position):
            control.observe(lambda _: on_change(), "value")

    def fill(self, match: AnyMatch) -> None:
        game = self.form.game
        self.form.fill(match.rules)
        self._own = [*strategy_options(game, [*self._own, *(seat.strategy for seat in match.seats)]).values()]
        for number, (name, player) in enumerate(zip(self.names, self.players, strict=True)):
            seat = match.seats[number] if number < len(match.seats) else Seat("careful", "careful")
            usual = (
                f"Player {number + 1}" if seat.strategy is None else find_strategy(game, seat.strategy).name
            )
            name.value = "" if seat.name == usual else seat.name
            options = {"a person": ""} | strategy_options(game, self._own)
            player.fill(options, as_option(game, seat.strategy), match.rules)
        self._position, self.from_position.value = match.start or self._position, match.start is not None
        show(self.from_position, self._position is not None)
        self._deal = (match.seed, match.game)
        self.seed.value, self.game.value = map(str, self._deal)

    def match(self, *, next_deal: bool = False) -> AnyMatch:
        """With `next_deal`, the game after the one on show, unless another seed or number has been typed."""
        rules, seats = self.form.rules, []
        for name, player in list(zip(self.names, self.players, strict=True))[: rules.seats]:
            strategy = player.value or None
            seats.append(Seat(name.value.strip(), strategy) if name.value.strip() else strategy)
        seed, game = _whole_number_in(self.seed, MAX_SEED), _whole_number_in(self.game, MAX_GAMES)
        start = rules
        if self.from_position.value:
            with errors_about("the given position does not fit these rules"):
                parts = self.form.game.position_to_dict(self._position)
                notes = {
                    name: value
                    for name, value in parts["notes"].items()
                    if name in rules.house.first_notes(1)
                }
                start = self.form.game.position_from_dict(rules, parts | {"notes": notes})
        number = game + 1 if next_deal and (seed, game) == self._deal else game
        return playable(Match(start, seats, seed=seed, game=number))


def _whole_number_in(box: w.Text, highest: int) -> int:
    return whole(box.description, required(box, typed_number, "a whole number"), 0, highest)


def playable(match: AnyMatch) -> AnyMatch:
    """Refuse a new game at once, and not when the turn comes to a strategy that cannot play it."""
    for seat in match.seats:
        strategy = None if seat.strategy is None else find_strategy(game_of(match.rules), seat.strategy)
        if strategy and (why := strategy.refusal(match.rules)):
            raise ValueError(f"{strategy.name} cannot play this game: {why}")
    return match
