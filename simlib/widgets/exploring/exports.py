"""What a reader can take away from a chart: its table, the figure, the Python that makes it, and replays."""

from functools import partial
from pathlib import Path

import ipywidgets as w
import numpy as np
import pandas as pd

from simlib.batch.batch import Batch
from simlib.batch.tables.files import save_table
from simlib.charts import Chart
from simlib.core.inputs.files import unused_path
from simlib.play.match import AnyMatch
from simlib.play.replay import replay
from simlib.svg import tag
from simlib.widgets.exploring.estimates_table import readable_table
from simlib.widgets.parts.connection import inner_backup_name
from simlib.widgets.parts.controls import (
    Disclosure,
    ErrorBanner,
    Note,
    action_button,
    set_visible,
    wrapping_row,
)
from simlib.widgets.playing.game_board import GameBoard

_REPLAY_QUANTILES = (0.5, 0.0, 1.0)  # The buttons replay the median game, the lowest and the highest.
_CODE_STYLE = "user-select:all;line-height:1.4;white-space:pre-wrap;font-family:monospace"


class Exports(w.VBox):
    """The buttons and panes below an explorer's chart."""

    children: tuple[w.Widget, ...]

    def __init__(self, banner: ErrorBanner, backup_name: str) -> None:
        """`backup_name` is the explorer's. A replay needs one too, since a person may take it over."""
        self._backup_name = backup_name
        self.python = ""
        self.board: GameBoard | None = None  # The board of the latest replay.
        self._replay_panes: dict[str, _ReplayPane] = {}  # There is one for each game, by its name.

        self.save_buttons = {}
        for suffix in (".png", ".svg", ".csv"):
            label = f"Save {suffix.removeprefix('.').upper()}"
            self.save_buttons[suffix] = action_button(label, partial(self._save, suffix), banner)
        self.replay_buttons = [
            action_button("Replay", partial(self._replay, quantile), banner) for quantile in _REPLAY_QUANTILES
        ]
        self._save_note = Note()
        self._table_html = w.HTML(layout={"max_height": "320px", "overflow": "auto"})
        self._python_html = w.HTML()
        self._table_pane = Disclosure("Table", self._table_html, self._fill_panes)
        buttons = wrapping_row(*self.save_buttons.values(), *self.replay_buttons)
        super().__init__(
            [buttons, self._save_note, self._table_pane, Disclosure("Python", self._python_html)]
        )

    def set_chart(
        self, setups: dict[str, Batch], tables: dict[str, pd.DataFrame], figure: Chart, name: str, python: str
    ) -> None:
        """Offer a new chart, with the games behind it. Its files are saved under `name`."""
        self._setups = setups
        self._tables = tables
        self._figure = figure
        self._file_stem = name
        self.python = python

        game = next(iter(setups.values())).game
        if game.has_points:
            self._ranking_column = "score"
            kinds = ("a typical", "the worst", "the best")
        else:
            self._ranking_column = "turns"
            kinds = ("a typical", "the shortest", "the longest")
        for button, kind in zip(self.replay_buttons, kinds, strict=True):
            button.description = f"Replay {kind} game"
        for game_name, pane in self._replay_panes.items():
            set_visible(pane, game_name == game.name)
        self._fill_panes()

    def _fill_panes(self) -> None:
        if self._table_pane.is_open:
            table = readable_table(self._figure.table).to_html(index=False, border=0)
            self._table_html.value = f'<div class="jp-RenderedHTMLCommon">{table}</div>'
        self._python_html.value = str(tag("pre", self.python, style=_CODE_STYLE))

    def _save(self, suffix: str) -> None:
        self._save_note.clear()
        path = unused_path(Path(self._file_stem + suffix))
        if suffix == ".csv":
            save_table(self._figure.table, path)
        else:
            self._figure.save(path)
        self._save_note.show(f"Saved {path.absolute()}")

    def _replay(self, quantile: float) -> None:
        """Open the game at this quantile of score or length, among the games of all the set-ups."""
        values = np.concatenate([games[self._ranking_column] for games in self._tables.values()])
        rank = round(quantile * (len(values) - 1))
        row = int(np.argsort(values, kind="stable")[rank])
        games_per_setup = len(values) // len(self._tables)
        setup_index, game_number = divmod(row, games_per_setup)
        label, batch = list(self._setups.items())[setup_index]
        match = replay(batch.rules, batch.strategies, seed=batch.seed, game=game_number).go_to(0)

        game_name = batch.game.name
        if game_name in self._replay_panes:
            pane = self._replay_panes[game_name]
            pane.board.open_game(match)
        else:
            pane = _ReplayPane(match, inner_backup_name(self._backup_name, game_name))
            self._replay_panes[game_name] = pane
            self.children += (pane,)
        self.board = pane.board
        pane.caption.show(f"Last opened: game {game_number} of {label}, seed {batch.seed}")


class _ReplayPane(w.VBox):
    """A board for replays, below a caption."""

    def __init__(self, match: AnyMatch, backup_name: str) -> None:
        self.caption = Note()
        self.board = GameBoard(match)
        self.board._connection.backup_name = backup_name
        super().__init__([self.caption, self.board])
