"""The page that `simlib play` serves, which has a tab for each game.

The command hands over its folder and its options in two environment variables.
"""

import json
import os
from contextlib import suppress
from pathlib import Path

import ipywidgets as w

from simlib.core.game.game import SetUp, game_of, rules_from_setup
from simlib.core.game.house_file import HouseFile
from simlib.core.rules.house import OfferedRules
from simlib.games import GAMES
from simlib.play.match import AnyMatch
from simlib.widgets.parts.connection import BrowserConnection
from simlib.widgets.playing.earlier_games import backup_text
from simlib.widgets.playing.game_board import GameBoard


def play_page() -> w.VBox:
    """Return the whole page."""
    os.chdir(os.environ.get("SIMLIB_PLAY_FOLDER", "."))  # Voila starts the kernel in the cache, by its page.
    setup = json.loads(os.environ.get("SIMLIB_PLAY_RULES", "{}"))  # It holds `--rules` and `--house`.
    house = [rule for path in setup.get("house_files", []) for rule in HouseFile(path).offered_rules]

    tabs = w.Tab(layout={"max_width": "960px", "width": "100%", "margin": "auto"})
    tabs.children = [_GameTab(game_name, tabs, setup, house) for game_name in GAMES]
    tabs.titles = [game.title for game in GAMES.values()]
    tabs.selected_index = list(GAMES).index(setup["game"]) if setup else 0

    css = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    page = w.VBox([tabs, _backup_of_open_tab(tabs), w.HTML(f"<style>{css}</style>")])
    return page.add_class("simlib-play-page")


def _backup_of_open_tab(tabs: w.Tab) -> BrowserConnection:
    """Return a hidden widget that opens the same tab again after a reload."""

    def reopen(_: list[str], tab_number: str) -> None:
        tabs.selected_index = int(tab_number)

    connection = BrowserConnection(f"play tab {os.environ.get('SIMLIB_PLAY_RULES', '')}", reopen)
    tabs.observe(lambda change: connection.back_up([], str(change.new)), "selected_index")
    return connection


class _GameTab(GameBoard):
    """A board that stays with one of the games, and goes on where it was after a reload."""

    def __init__(self, game_name: str, tabs: w.Tab, setup: SetUp, house: OfferedRules) -> None:
        if setup.get("game") == game_name:
            rules = rules_from_setup(setup).with_code(house)
        else:
            rules = GAMES[game_name].rules_type()
            house = ()
        super().__init__(rules, house=house)
        self._tabs = tabs
        self._connection.backup_name = f"play {game_name} {rules}"

    def open_game(self, match: AnyMatch) -> None:
        """Open the match in the tab of its game, which need not be this one."""
        tab_number = list(GAMES).index(game_of(match.rules).name)
        GameBoard.open_game(self._tabs.children[tab_number], match)
        self._tabs.selected_index = tab_number  # This comes last, so that the tab's old game never shows.

    def _back_up(self) -> None:
        """Back up the game on the board even if nobody has moved, so that a reload keeps its deal."""
        self._connection.back_up(self._earlier_games.texts, backup_text(self.match))

    def _restore(self, earlier: list[str], latest: str) -> None:
        """Put the backup's latest game straight onto the board."""
        # A game that cannot be read is kept among the earlier games, and says why when it is asked for.
        with suppress(ValueError):
            self._show_game(self._parse_game(latest, "the backup"))
        super()._restore(earlier, latest)
