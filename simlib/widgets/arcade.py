"""The page that `simlib play` serves: a tab for each game."""

import json
import os
from contextlib import suppress
from pathlib import Path

import ipywidgets as w

from simlib.core.game.game import SetUp, game_of, rules_from
from simlib.core.game.house_file import HouseFile
from simlib.core.rules.house import Offered
from simlib.games import GAMES
from simlib.play.match import AnyMatch
from simlib.widgets.parts.panel import Link
from simlib.widgets.playing.game_board import GameBoard
from simlib.widgets.playing.shelf import saved


class _Tab(GameBoard):
    """A board that stays with its game, and goes on where it was after a reload."""

    def __init__(self, name: str, tabs: w.Tab, given: SetUp, house: Offered) -> None:
        rules = rules_from(given).supplied(house) if given.get("game") == name else GAMES[name].rules_type()
        super().__init__(rules, house=house if given.get("game") == name else ())
        self._tabs, self._link.place = tabs, f"play {name} {rules}"

    def open_game(self, match: AnyMatch) -> None:
        tab = list(GAMES).index(game_of(match.rules).name)
        GameBoard.open_game(self._tabs.children[tab], match)
        self._tabs.selected_index = tab  # Only now, so that the game before it never shows.

    def _back_up(self) -> None:
        self._link.keep(self._shelf.texts, saved(self.match))

    def _restore(self, earlier: list[str], latest: str) -> None:
        with suppress(ValueError):  # Then it is kept among the earlier games, and says why when asked for.
            self._show(self._parse(latest, "the backup"))
        super()._restore(earlier, latest)


def arcade() -> w.VBox:
    os.chdir(os.environ.get("SIMLIB_PLAY_FOLDER", "."))  # Voila starts us beside its page, in the cache.
    tabs = w.Tab(layout={"max_width": "960px", "width": "100%", "margin": "auto"})
    given = json.loads(os.environ.get("SIMLIB_PLAY_RULES", "{}"))  # From `simlib play --rules` and `--house`.
    house = [rule for path in given.get("house_files", []) for rule in HouseFile(path).offered]
    tabs.children = [_Tab(name, tabs, given, house) for name in GAMES]
    tabs.titles = [game.title for game in GAMES.values()]
    tabs.selected_index = list(GAMES).index(given["game"]) if given else 0

    def reopen(_: list[str], tab: str) -> None:
        tabs.selected_index = int(tab)

    open_tab = Link(f"play tab {os.environ.get('SIMLIB_PLAY_RULES', '')}", reopen)
    tabs.observe(lambda change: open_tab.keep([], str(change.new)), "selected_index")
    style = w.HTML(f"<style>{Path(__file__).with_suffix('.css').read_text(encoding='utf-8')}</style>")
    return w.VBox([tabs, open_tab, style]).add_class("simlib-arcade")
