"""The page that `simlib play` serves: a tab for each game."""

import json
import os
from pathlib import Path

import ipywidgets as w

from simlib.core.game import game_of, rules_from
from simlib.games import GAMES
from simlib.play.match import AnyMatch
from simlib.widgets.game_board import GameBoard


class _Tab(GameBoard):
    """A board that stays with its game, and goes on where it was after a reload."""

    def __init__(self, name: str, tabs: w.Tab) -> None:
        given = json.loads(os.environ.get("SIMLIB_PLAY_RULES", "{}"))  # From `simlib play --rules`.
        rules = rules_from(given) if given.get("game") == name else GAMES[name].rules_type()
        super().__init__(rules)
        self._tabs, self._link.place = tabs, f"play {name} {rules}"

    def open_game(self, match: AnyMatch) -> None:
        tab = list(GAMES).index(game_of(match.rules).name)
        GameBoard.open_game(self._tabs.children[tab], match)
        self._tabs.selected_index = tab  # Only now, so that the game before it never shows.

    def _offer(self, match: AnyMatch) -> None:
        self._show(match)

    def _is_worth_keeping(self) -> bool:
        return True


def arcade() -> w.VBox:
    tabs = w.Tab(layout={"max_width": "960px", "width": "100%", "margin": "auto"})
    tabs.children = [_Tab(name, tabs) for name in GAMES]
    tabs.titles = [game.title for game in GAMES.values()]
    tabs.selected_index = max(
        range(len(GAMES)), key=lambda tab: bool(tabs.children[tab].match.rules.changes())
    )
    style = w.HTML(f"<style>{Path(__file__).with_suffix('.css').read_text(encoding='utf-8')}</style>")
    return w.VBox([tabs, style]).add_class("simlib-arcade")
