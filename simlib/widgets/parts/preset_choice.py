"""The control that picks a preset, and says which one the other controls are set to."""

from collections.abc import Callable

import ipywidgets as w

from simlib.core.game.game import AnyGame
from simlib.core.rules.rules import BaseRules
from simlib.design.changes import redesigned
from simlib.svg import tag
from simlib.widgets.parts.controls import choice, flow, set_quietly, show

_NONE = "none (your own rules)"


class PresetChoice(w.Box):
    def __init__(self, game: AnyGame, on_pick: Callable[[str], None]) -> None:
        self._presets, self._on_pick = game.presets, on_pick
        self._kept = (
            "The players, the board and typed rules" if "board" in game.parameters() else "Typed rules"
        )
        self.menu, self._about = choice("Preset", [_NONE], _NONE), w.HTML()
        self.menu.observe(self._picked, "value")
        super().__init__([flow(self.menu, self._about)])
        show(self, bool(self._presets))

    def _picked(self, _: object) -> None:
        self._on_pick(self.menu.value)

    def follow(self, rules: BaseRules | None) -> None:
        """Show the preset that would change nothing. None stands for rules that cannot be played."""
        found = next((name for name in self._presets if _is_set_to(rules, name)), None)
        options = (*self._presets, *([] if found else [_NONE]))
        new_options = {"options": options} if options != self.menu.options else {}
        set_quietly(self.menu, self._picked, **new_options, value=found or _NONE)
        if rules and found:
            changes = "; ".join(self._presets[found].changes_in_words())
            about = f"Changed from the standard game: {changes}." if changes else "The standard game."
            about += " Typed rules apply on top." if rules.house else ""
        else:
            about = f"A preset resets the rules. {self._kept} stay."
        self._about.value = str(tag("div", about, class_="simlib-help"))


def _is_set_to(rules: BaseRules | None, preset: str) -> bool:
    return rules is not None and redesigned(rules, preset=preset) == rules
