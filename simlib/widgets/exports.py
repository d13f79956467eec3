"""What a reader can take away from a chart: its table, the figure, and the Python that makes it."""

import html
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import ipywidgets as w
import pandas as pd

from simlib.batch.chunks import Batch
from simlib.batch.table_files import save_table
from simlib.charts import Chart
from simlib.play.match import replay
from simlib.summ_herum import Board
from simlib.summ_herum.board_file import is_built_in
from simlib.widgets.background import Banner, button, flow
from simlib.widgets.game_board import GameBoard


def label_of(batch: Batch) -> str:
    names = [player.name + " (sees the piles)" * player.clairvoyant for player in batch.players]
    return "; ".join(
        [", ".join(names[:1] if len(set(names)) == 1 else names), *batch.rules.changes_in_words()]
    )


def python_for(
    setups: dict[str, Batch],
    games: int,
    tally: Callable[..., Any],
    draw: Callable[..., Any],
    options: dict[str, Any],
) -> str:
    game = next(iter(setups.values())).game.NAME
    lines = ["import simlib", f"from simlib import charts, {game}, study", "", "batches = {"]
    for label, batch in setups.items():
        rules = ", ".join(f"{name}={_literal(value)}" for name, value in batch.rules.changes().items())
        seats = [
            repr(s) if isinstance(s, str) else p.name for s, p in zip(batch.seats, batch.players, strict=True)
        ]
        strategy = seats[0] if len(set(seats)) == 1 else f"[{', '.join(seats)}]"
        arguments = f"{game}.Rules({rules}), {strategy}, games={games:_}, seed={batch.seed}"
        lines.append(f"    {label!r}: simlib.simulate({arguments}),")
    more = "".join(f", {name}={value!r}" for name, value in options.items())
    return "\n".join(
        [*lines, "}", f"table = study.{tally.__name__}(batches)", f"charts.{draw.__name__}(table{more})"]
    )


def _literal(value: Any) -> str:
    if not isinstance(value, Board):
        return repr(value)
    if is_built_in(value):
        return repr(value.name)
    return f"summ_herum.Board({', '.join(f'{name}={part!r}' for name, part in value.to_dict().items())})"


def unused_path(stem: str, suffix: str) -> Path:
    paths = (Path(f"{stem}{f'-{n}' * (n > 1)}{suffix}") for n in count(1))
    return next(path for path in paths if not path.exists())


class Exports(w.VBox):
    def __init__(self, banner: Banner) -> None:
        self._table, self._python, self._saved = (
            w.HTML(layout={"max_height": "320px", "overflow": "auto"}),
            w.HTML(),
            w.Label(),
        )
        self._panes = w.Accordion([self._table, self._python], titles=["Table", "Python"])
        self._panes.observe(lambda _: self._fill(), "selected_index")
        self.buttons = {
            suffix: button(f"Save {suffix[1:].upper()}", partial(self._save, suffix), banner)
            for suffix in (".png", ".svg", ".csv")
        }
        self.python = ""
        self.replays = [button("Replay", partial(self._replay, share), banner) for share in (0.5, 0.0, 1.0)]
        self.board: GameBoard | None = None
        self._stage = w.VBox()
        super().__init__([flow(*self.buttons.values(), *self.replays, self._saved), self._panes, self._stage])

    def offer(
        self,
        setups: dict[str, Batch],
        tables: dict[str, pd.DataFrame],
        figure: Chart,
        tally: Callable[..., Any],
        draw: Callable[..., Any],
        options: dict[str, Any],
    ) -> None:
        self._setups, self._tables, self._figure, self._name = setups, tables, figure, draw.__name__
        self.python = python_for(setups, len(next(iter(tables.values()))), tally, draw, options)
        extremes = ("worst", "best") if "score" in next(iter(tables.values())) else ("shortest", "longest")
        for control, which in zip(
            self.replays, ("a typical", *(f"the {word}" for word in extremes)), strict=True
        ):
            control.description = f"Replay {which} game"
        self._fill()

    def _replay(self, share: float) -> None:
        """Open the game at this share of the way from lowest to highest, in the last set-up on the chart."""
        label = list(self._setups)[-1]
        batch, games = self._setups[label], self._tables[label]
        ranked = games.sort_values("score" if "score" in games else "turns", kind="stable")
        number = ranked.game.iloc[round(share * (len(games) - 1))]
        self.board = GameBoard(replay(batch.rules, batch.seats, seed=batch.seed, game=number))
        self._stage.children = [w.Label(f"Game {number} of {label}"), self.board]

    def _fill(self) -> None:
        if self._panes.selected_index == 0:
            shown = self._figure.table.drop(columns=["rules", "game_name", "strategies", "version"])
            table = shown.to_html(index=False, na_rep="", float_format="{:.4g}".format, border=0)
            self._table.value = f'<div class="jp-RenderedHTMLCommon">{table}</div>'
        style = "user-select:all;line-height:1.4;white-space:pre-wrap;font-family:monospace"
        self._python.value = f'<pre style="{style}">{html.escape(self.python)}</pre>'

    def _save(self, suffix: str) -> None:
        path = unused_path(self._name, suffix)
        if suffix == ".csv":
            save_table(self._figure.table, path)
        else:
            self._figure.save(path)
        self._saved.value = f"Saved {path} beside the notebook"
