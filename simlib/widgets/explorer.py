"""Choose one set-up or two, and watch a chart sharpen as the games come in."""

import time
from collections.abc import Callable
from typing import Any

import ipywidgets as w
import pandas as pd

from simlib import charts, study
from simlib.batch.chunks import Batch
from simlib.batch.simulate import game_numbers, games_table
from simlib.core.checks import one_of
from simlib.core.rules import typed_value
from simlib.games import GAMES, game_of
from simlib.widgets.background import Background, Banner, Pictured, Run, button, flow
from simlib.widgets.exports import Exports, label_of
from simlib.widgets.forms import SetupForm, choice, text_box

CHARTS: dict[str, dict[str, tuple[Callable[..., pd.DataFrame], Callable[..., charts.Chart]]]] = {
    "crocodile_hop": {
        "scores": (study.score_shares, charts.scores),
        "verdicts": (study.verdict_shares, charts.verdicts),
        "fates": (study.frog_fates, charts.fates),
        "losses": (study.losses_by_turn, charts.losses),
        "changes": (study.effects, charts.changes),
    },
    "summ_herum": {
        "captures": (study.capture_counts, charts.captures),
        "length": (study.lengths, charts.length),
        "seats": (study.measured, charts.seats),
        "changes": (study.effects, charts.changes),
    },
}
_FIRST_LOOK, _REDRAW = 0.05, 1.5  # Seconds of play before the first chart, and at most between charts.


class Explorer(Pictured):
    """Controls for the game, rules, strategies, number of games and seed, over a chart that follows them.

    `versus` and `versus_strategy` give a second set-up to draw beside the first, on the same deals or dice.
    """

    def __init__(
        self,
        rules: Any = None,
        strategy: Any = None,
        *,
        chart: str | None = None,
        versus: Any = None,
        versus_strategy: Any = None,
        games: int = 20_000,
        seed: int = 1,
    ) -> None:
        super().__init__()
        rules = GAMES["crocodile_hop"].Rules() if rules is None else rules
        name = game_of(rules).NAME
        if versus is not None and name != game_of(versus).NAME:
            raise ValueError(f"versus must be rules of {GAMES[name].TITLE}, like the first set-up")
        chart = chart or next(iter(CHARTS[name]))
        one_of("chart", chart, CHARTS[name])

        self.batches: dict[str, pd.DataFrame] = {}
        self.figure: charts.Chart | None = None
        self.image = w.Image(layout={"max_width": "min(100%, 900px)", "object_fit": "contain"})
        self._banner, self._status = Banner(), w.Label()
        self._bar = w.FloatProgress(max=1, layout={"width": "140px"})
        self._cancel = button("Cancel", self.cancel, self._banner)
        self._background = Background(self._failed, self._progressed)
        self._exports = Exports(self._banner)
        self._game = choice("Game", {game.TITLE: game.NAME for game in GAMES.values()}, name)
        self._games, self._seed = text_box("Games", f"{games:,}", "150px"), text_box("Seed", seed, "120px")
        self._pace = text_box("Seconds a turn", 10, "160px")
        two = versus is not None or versus_strategy is not None or chart == "changes"
        self._two = w.Checkbox(
            two, description="Compare with a second set-up", indent=False, layout={"width": "auto"}
        )
        for control in (self._games, self._seed, self._pace, self._two):
            control.observe(self._changed, "value")
        self._game.observe(self._game_changed, "value")

        strategy = strategy or GAMES[name].BASELINE
        self._lay_out(chart, (rules, strategy), (versus or rules, versus_strategy or strategy))
        self._explore(now=True)

    @property
    def table(self) -> pd.DataFrame | None:
        """The numbers behind the chart on show."""
        return self.figure and self.figure.table

    def wait(self) -> None:
        """Block until the run has ended."""
        self._background.wait()

    def cancel(self) -> None:
        """Stop the run, and keep the chart of the games so far."""
        self._background.cancel()
        self._rest("Cancelled. The chart's footnote says which games it shows.")

    def _lay_out(self, chart: str, *setups: tuple[Any, Any]) -> None:
        self._chart = choice("Chart", list(CHARTS[self._game.value]), chart)
        self._chart.observe(self._changed, "value")
        self._forms = [SetupForm(rules, strategy, self._changed) for rules, strategy in setups]
        self.children = [
            flow(self._game, self._chart, self._games, self._seed, self._pace, self._two),
            w.Box(self._forms, layout={"flex_flow": "row wrap", "grid_gap": "4px 16px"}),
            flow(self._bar, self._cancel, self._status),
            self._banner,
            self.image,
            self._exports,
        ]

    def _game_changed(self, _: Any) -> None:
        name = self._game.value
        self._lay_out(next(iter(CHARTS[name])), *[(GAMES[name].Rules(), GAMES[name].BASELINE)] * 2)
        self._changed()

    def _changed(self, *_: Any) -> None:
        self._background.cancel()
        self._banner.value = ""
        try:
            self._explore()
        except Exception as error:
            self._failed(error)

    def _explore(self, now: bool = False) -> None:
        """Read the controls here, on the kernel's thread, and leave the rest to the background."""
        self._forms[1].layout.display = None if self._two.value else "none"
        self._pace.layout.display = None if self._chart.value == "length" else "none"
        forms = self._forms[: 1 + self._two.value]
        batches = [
            Batch.of(form.rules, form.strategies, typed_value("seed", self._seed.value)) for form in forms
        ]
        labels = [label_of(batch) for batch in batches]
        setups = dict(
            zip([labels[0], labels[-1] + " (again)" * (labels[0] == labels[-1])], batches, strict=False)
        )
        games = len(game_numbers(typed_value("games", self._games.value), batches[0].game.ROW, len(batches)))
        tally, draw = CHARTS[self._game.value][self._chart.value]
        options = {"seconds_a_turn": typed_value("pace", self._pace.value)} if draw is charts.length else {}
        parts: dict[str, list[pd.DataFrame]] = {label: [] for label in setups}
        done, size = 0, 2

        def advance(run: Run, seconds: float) -> None:
            nonlocal done, size
            deadline = time.perf_counter() + seconds
            while done < games and (left := deadline - (start := time.perf_counter())) > 0.2 * seconds:
                numbers = range(done, min(done + size, games))
                for label, batch in setups.items():
                    parts[label].append(games_table(batch, numbers))
                done = numbers.stop
                size = max(2, min(30 * size, int(size * left / (time.perf_counter() - start))))
            tables = {label: _joined(part) for label, part in parts.items()}
            figure = draw(tally(tables), **options)
            image = figure.render(dpi=100)
            with run.showing():
                self.batches, self.figure, self.image.value, self._bar.value = (
                    tables,
                    figure,
                    image,
                    done / games,
                )
                self._status.value = f"{done:,} of {games:,} games"
                self._cancel.disabled = done == games
                self._exports.offer(setups, tables, figure, tally, draw, options)

        def job(run: Run) -> None:
            for batch in batches:
                batch.play(0, 0)  # So that compiling does not use up the first look.
            while done < games:
                advance(run, _REDRAW if done else _FIRST_LOOK)

        self._bar.value, self._status.value, self._cancel.disabled = 0, "Playing…", False
        if now:  # The first chart is drawn at once, so that a saved notebook holds it.
            for batch in batches:
                batch.play(0, 0)
            advance(Run(), _REDRAW)
        self._background.start(job)

    def _progressed(self, label: str, done: float) -> None:
        if label not in (game.TITLE for game in GAMES.values()):  # Such as solving a game for `optimal`.
            self._bar.value, self._status.value = done, label

    def _failed(self, error: Exception) -> None:
        self._banner.show(error)
        self._rest("Stopped. The chart is from the last set-up that ran.")

    def _rest(self, status: str) -> None:
        self._status.value, self._cancel.disabled = status, True


def _joined(parts: list[pd.DataFrame]) -> pd.DataFrame:
    table = pd.concat(parts, ignore_index=True)
    table.attrs = parts[-1].attrs
    parts[:] = [table]
    return table
