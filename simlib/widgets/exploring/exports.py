"""What a reader can take away from a chart: its table, the figure, the Python that makes it, and replays."""

from functools import partial
from pathlib import Path

import ipywidgets as w
import numpy as np
import pandas as pd

from simlib.batch.chunks import Batch
from simlib.batch.tables.files import save_table
from simlib.charts import Chart
from simlib.core.inputs.files import unused_path
from simlib.play.match import replay
from simlib.svg import tag
from simlib.widgets.exploring.estimates_table import readable
from simlib.widgets.parts.controls import Banner, Disclosure, Note, button, flow, show
from simlib.widgets.playing.game_board import GameBoard


class Exports(w.VBox):
    children: tuple[w.Widget, ...]

    def __init__(self, banner: Banner, place: str) -> None:
        """`place` is the explorer's in the notebook, for the backup of a replay that is taken over."""
        self._place = place
        self._table = w.HTML(layout={"max_height": "320px", "overflow": "auto"})
        self._python, self._saved = w.HTML(), Note()
        self._table_pane = Disclosure("Table", self._table, self._fill)
        self.buttons = {
            suffix: button(f"Save {suffix[1:].upper()}", partial(self._save, suffix), banner)
            for suffix in (".png", ".svg", ".csv")
        }
        self.python = ""
        self.replays = [button("Replay", partial(self._replay, share), banner) for share in (0.5, 0.0, 1.0)]
        self.board: GameBoard | None = None
        self._stages: dict[str, w.VBox] = {}  # For each game, the caption and the board of its replays.
        actions = flow(*self.buttons.values(), *self.replays)
        super().__init__([actions, self._saved, self._table_pane, Disclosure("Python", self._python)])

    def offer(
        self, setups: dict[str, Batch], tables: dict[str, pd.DataFrame], figure: Chart, name: str, python: str
    ) -> None:
        self._setups, self._tables = setups, tables
        self._figure, self._name, self.python = figure, name, python
        game = next(iter(setups.values())).game
        extremes = ("the worst", "the best") if game.has_points else ("the shortest", "the longest")
        self._ranked_by = "score" if game.has_points else "turns"
        for control, which in zip(self.replays, ("a typical", *extremes), strict=True):
            control.description = f"Replay {which} game"
        for of_game, stage in self._stages.items():
            show(stage, of_game == game.name)
        self._fill()

    def _replay(self, share: float) -> None:
        """Open the game at this share of the way from lowest to highest, among all those on the chart."""
        values = np.concatenate([games[self._ranked_by] for games in self._tables.values()])
        row = np.argsort(values, kind="stable")[round(share * (len(values) - 1))]
        setup, number = divmod(int(row), len(values) // len(self._tables))
        label, batch = list(self._setups.items())[setup]
        match = replay(batch.rules, batch.strategies, seed=batch.seed, game=number).go_to(0)
        if stage := self._stages.get(batch.game.name):
            stage.children[1].open_game(match)
        else:
            stage = self._stages[batch.game.name] = w.VBox([Note(), GameBoard(match)])
            stage.children[1]._link.place = self._place and f"{self._place} {batch.game.name}"
            self.children += (stage,)
        caption, self.board = stage.children
        caption.say(f"Last opened: game {number} of {label}, seed {batch.seed}")

    def _fill(self) -> None:
        if self._table_pane.is_open:
            table = readable(self._figure.table).to_html(index=False, border=0)
            self._table.value = f'<div class="jp-RenderedHTMLCommon">{table}</div>'
        style = "user-select:all;line-height:1.4;white-space:pre-wrap;font-family:monospace"
        self._python.value = str(tag("pre", self.python, style=style))

    def _save(self, suffix: str) -> None:
        self._saved.say()
        path = unused_path(Path(self._name + suffix))
        if suffix == ".csv":
            save_table(self._figure.table, path)
        else:
            self._figure.save(path)
        self._saved.say(f"Saved {path.absolute()}")
