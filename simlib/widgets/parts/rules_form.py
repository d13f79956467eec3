"""Controls for a game's rules, made from the fields of its `Rules`, and the menu of its presets."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import ipywidgets as w

from simlib.core.game.game import AnyGame, game_of
from simlib.core.inputs.typed_numbers import parse_typed_numbers
from simlib.core.rules.rules import AnyRules, BaseRules, RuleDeclaration, rule_fields
from simlib.design.changes import redesigned
from simlib.summ_herum.boards.board import Board
from simlib.summ_herum.boards.board_file import BUILT_IN, is_built_in
from simlib.summ_herum.boards.layouts import with_built_in_pips
from simlib.widgets.parts.controls import (
    FULL_LABEL,
    checkbox,
    dropdown,
    help_html,
    label_of_field,
    labelled_errors,
    labels_by_field,
    set_visible,
    text_box,
    unobserved,
    with_help,
    wrapping_row,
)
from simlib.widgets.parts.house_form import HouseForm
from simlib.widgets.parts.strategy_menu import StrategyMenu

_MAIN_FIELDS = ("thrill_seeker", "experienced", "players")  # A form shows these before the others.
_MAX_NUMBER_IN_MENU = 9  # A field that can be higher gets a text box.
_DIE_HELP = "The pips on each face of the die with dots, such as 1 2 3 4 5 6."
_NO_PRESET = "none (your own rules)"


class RulesForm:
    """A control for each field of the rules. Its owner lays them out.

    A game with a board also gets a box for the die, "pips", which is a field of the board.
    """

    def __init__(self, rules: BaseRules, seat_controls: Sequence[w.Widget]) -> None:
        """`seat_controls` has a widget for each seat that there could be. Only those in play are shown."""
        self.game = game_of(rules)
        self._declarations = rule_fields(type(rules))
        self._seat_controls = seat_controls
        self._strategy_menus: Sequence[StrategyMenu] = ()
        self._on_change: Callable[[], None] = lambda: None
        self.on_preset: Callable[[], object] = lambda: None  # It is called once a preset has been applied.

        self.fields: dict[str, w.Widget] = {}
        # These two hold the same controls as `fields`, each with its help.
        self.main_controls: list[w.Widget] = []
        self.other_controls: list[w.Widget] = []
        for name, declaration in self._declarations.items():
            self._add_field(name, _make_control(name, declaration), _help_text(declaration))
            if name == "board":
                die_box = text_box("Die", "", "200px", placeholder="the board's own")
                self._add_field("pips", die_box, _DIE_HELP)
        self.house = HouseForm(self._on_edit)
        self.preset = PresetMenu(self.game, self._apply_preset)

        self.fill(rules)
        for control in self.fields.values():
            control.observe(self._on_edit, "value")

    @property
    def rules(self) -> AnyRules:
        """The rules that the controls are set to. A ValueError says what is wrong with them."""
        values = {}
        for name in self._declarations:
            value = self._read_field(name)
            if value is not None:
                values[name] = value
        house = self.house.house
        pips = parse_typed_numbers(self.fields["pips"].value) if "pips" in self.fields else None
        with labelled_errors(labels_by_field(self.fields)):
            rules = self.game.rules_type(house=house, **values)
            return self.game.apply_changes(rules, {"pips": pips}) if pips else rules

    def fill(self, rules: Any) -> None:
        """Set every control to these rules."""
        has_board = "pips" in self.fields
        with self._as_one_edit():
            self.house.fill(rules.house)
            # The die has its own box, so the board's control stands for the board with its own die.
            self._original_rules = (
                replace(rules, board=with_built_in_pips(rules.board)) if has_board else rules
            )
            for name in self._declarations:
                self.fields[name].value = self._control_value(name, getattr(self._original_rules, name))
            if has_board:
                self._set_die(rules.board.pips)

    def watch(self, strategy_menus: Sequence[StrategyMenu], on_change: Callable[[], None]) -> None:
        """Call back when a rule or a strategy changes, and keep the strategies on offer in step."""
        self._strategy_menus = strategy_menus
        self._on_change = on_change
        for menu in strategy_menus:
            menu.on_change = self._on_edit

    def _add_field(self, name: str, control: w.Widget, help_text: str) -> None:
        self.fields[name] = control
        group = self.main_controls if name in _MAIN_FIELDS else self.other_controls
        group.append(with_help(control, help_text))

    def _control_value(self, name: str, value: Any) -> Any:
        """Return what a field's control holds when the field has this value."""
        if name == "board":
            return value.name if is_built_in(value) else f"{value.name} (yours)"
        if isinstance(self.fields[name], w.Text):
            return "" if value is None else str(value).strip("()")
        return value

    def _read_field(self, name: str) -> Any:
        """Return a field's value. An unedited control keeps the original, which its text may not hold."""
        control = self.fields[name]
        original = getattr(self._original_rules, name)
        if control.value == self._control_value(name, original):
            return original
        if isinstance(control, w.Text):
            return self._declarations[name].parse(control.value)
        return control.value

    def _set_die(self, pips: Sequence[int]) -> None:
        """Fill in the die's box. It is empty for the board's own die, so another board brings its own."""
        board = self._read_field("board")  # It is text if the user has typed another board's name.
        is_boards_own = isinstance(board, Board) and board.pips == pips
        self.fields["pips"].value = "" if is_boards_own else " ".join(map(str, pips))

    def _apply_preset(self, preset: str) -> None:
        """Set the preset's controls one by one, so that a typo in some other box is no obstacle."""
        with self._as_one_edit():
            for name, value in self.game.changes_for(self.game.presets[preset]).items():
                if name == "pips":
                    self._set_die(value)
                else:
                    self.fields[name].value = self._control_value(name, value)
        self.on_preset()

    @contextmanager
    def _as_one_edit(self) -> Iterator[None]:
        """React to this block's changes of the controls only once, at its end."""
        self._is_mid_edit = True
        try:
            yield
        finally:
            self._is_mid_edit = False
        self._on_edit()

    def _on_edit(self, _: object = None) -> None:
        """Bring the seats, the preset and the strategies on offer into line with the rules."""
        if self._is_mid_edit:
            return
        if "players" in self.fields:
            for seat, control in enumerate(self._seat_controls):
                set_visible(control, seat < self.fields["players"].value)
        try:
            rules = self.rules
        except ValueError:  # What is wrong with the rules is said when they are used.
            self.preset.update_for(None)
        else:
            self.preset.update_for(rules)
            for menu in self._strategy_menus:
                menu.update_for(rules)
        self._on_change()


class PresetMenu(w.Box):
    """The menu that picks a preset. It also says which preset the other controls are set to."""

    def __init__(self, game: AnyGame, on_pick: Callable[[str], None]) -> None:
        self._presets = game.presets
        self._on_pick = on_pick
        has_board = "board" in game.parameters()
        self._what_stays = "The players, the board and typed rules" if has_board else "Typed rules"
        self.menu = dropdown("Preset", [_NO_PRESET], _NO_PRESET)
        self.menu.observe(self._on_choice, "value")
        self._help = w.HTML()
        super().__init__([wrapping_row(self.menu, self._help)])
        set_visible(self, bool(self._presets))

    def update_for(self, rules: BaseRules | None) -> None:
        """Show the preset that would change nothing. None stands for rules that cannot be played."""
        preset = self._matching_preset(rules)
        options = tuple(self._presets) if preset else (*self._presets, _NO_PRESET)
        with unobserved(self.menu, self._on_choice):
            if options != self.menu.options:
                self.menu.options = options
            self.menu.value = preset or _NO_PRESET

        if rules and preset:
            changes = "; ".join(self._presets[preset].changes_in_words())
            text = f"Changed from the standard game: {changes}." if changes else "The standard game."
            if rules.house:
                text += " Typed rules apply on top."
        else:
            text = f"A preset resets the rules. {self._what_stays} stay."
        self._help.value = help_html(text)

    def _matching_preset(self, rules: BaseRules | None) -> str | None:
        if rules is None:
            return None
        return next((name for name in self._presets if redesigned(rules, preset=name) == rules), None)

    def _on_choice(self, _: object) -> None:
        self._on_pick(self.menu.value)


def max_seats(rules: BaseRules) -> int:
    """Return the most seats that this game can have under any rules."""
    players = rule_fields(type(rules)).get("players")
    if not players or not players.span:
        return 1
    _, highest = players.span
    return highest


def _make_control(name: str, declaration: RuleDeclaration) -> w.Widget:
    """Return the kind of control that suits a field of the rules."""
    label = label_of_field(name)
    if isinstance(declaration.default, bool):
        return checkbox(label)
    if name == "board":
        return w.Combobox(
            description=label,
            options=list(BUILT_IN),
            placeholder="a name or a TOML file",
            continuous_update=False,
            style=FULL_LABEL,
        )
    if declaration.choices:
        return dropdown(label, declaration.choices, declaration.default)
    if declaration.span and declaration.default is not None:
        lowest, highest = declaration.span
        if highest <= _MAX_NUMBER_IN_MENU:
            return dropdown(label, range(lowest, highest + 1), declaration.default)
    return text_box(label, "", placeholder="usual")


def _help_text(declaration: RuleDeclaration) -> str:
    text = f"{declaration.about}."
    if declaration.parse is parse_typed_numbers:
        text += " Type a number for each player, in playing order, such as 0 1 for two players."
    return text
