"""The explorer: choose one set-up or two, and watch a chart sharpen as the games come in.

Each change of a control is read into a `_Request`. A job in the background then plays games and draws the
chart by turns, until the request is met or another replaces it.
"""

import base64
from collections.abc import Callable
from contextlib import nullcontext
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

import ipywidgets as w
import pandas as pd

from simlib import charts, study
from simlib.batch.batch import Batch, Strategies
from simlib.batch.simulate import game_numbers
from simlib.core.game.game import fill_seats, game_of
from simlib.core.inputs.checks import ORDINALS, check_positive, look_up_choice, prefix_errors
from simlib.core.inputs.typed_numbers import parse_typed_number
from simlib.core.rules.rules import BaseRules
from simlib.design.labels import number_namesakes
from simlib.games import GAMES
from simlib.widgets.exploring.exports import Exports
from simlib.widgets.exploring.sample import Sample
from simlib.widgets.exploring.setup_form import SetupForm
from simlib.widgets.exploring.snippets import chart_snippet
from simlib.widgets.parts.background import Run
from simlib.widgets.parts.controls import (
    Note,
    action_button,
    checkbox,
    dropdown,
    labelled_errors,
    labels_by_field,
    read_required,
    set_visible,
    text_box,
    wrapping_row,
)
from simlib.widgets.parts.panel import Panel


class ChartKind(NamedTuple):
    tally: Callable[..., pd.DataFrame]  # It turns the set-ups' games into the chart's table.
    draw: Callable[..., charts.Chart]


# These are each game's charts, by name. The first is the default.
CHARTS = {
    "crocodile_hop": {
        "scores": ChartKind(study.score_shares, charts.scores),
        "verdicts": ChartKind(study.verdict_shares, charts.verdicts),
        "fates": ChartKind(study.frog_fates, charts.fates),
        "losses": ChartKind(study.losses_by_turn, charts.losses),
        "changes": ChartKind(study.effects, charts.changes),
    },
    "summ_herum": {
        "captures": ChartKind(study.capture_counts, charts.captures),
        "length": ChartKind(study.lengths, charts.length),
        "seats": ChartKind(study.measured, charts.seats),
        "changes": ChartKind(study.effects, charts.changes),
    },
}

_SECONDS_TO_FIRST_CHART = 0.05
_SECONDS_BETWEEN_CHARTS = 1.5


class _State(Enum):
    """How far the games that the controls ask for have got."""

    PLAYING = auto()
    CANCELLED = auto()  # The games played so far are kept, and can be drawn in other charts.
    FINISHED = auto()
    FAILED = auto()


class _Request(NamedTuple):
    """What the controls ask for."""

    sample: Sample
    games: int
    chart: ChartKind
    chart_options: dict[str, object]
    is_cancelled: bool  # If it is, only the games that have been played already are drawn.


class Explorer(Panel):
    """Controls for the game, rules, strategies, number of games and seed, over a chart that follows them.

    `versus` and `versus_strategy` give a second set-up to draw beside the first, on the same deals or dice.
    """

    def __init__(
        self,
        rules: BaseRules | None = None,
        strategy: Strategies | None = None,
        *,
        chart: str | None = None,
        versus: BaseRules | None = None,
        versus_strategy: Strategies | None = None,
        games: int = 20_000,
        seed: int = 1,
        seconds_a_turn: float = 10,
    ) -> None:
        first_rules = GAMES["crocodile_hop"].rules_type() if rules is None else rules
        game = game_of(first_rules)
        charts_of_game = look_up_choice("game for the explorer", game.name, CHARTS)
        if versus is not None and game is not game_of(versus):
            raise ValueError(f"versus must be rules of {game.title}, like the first set-up")
        chart = chart or next(iter(charts_of_game))
        look_up_choice("chart", chart, charts_of_game)
        strategy = game.baseline if strategy is None else strategy
        setups = [(first_rules, strategy), (versus or first_rules, versus_strategy or strategy)]
        self._given_strategies = [player for setup in setups for player in fill_seats(*setup)]

        super().__init__()
        self.batches: dict[str, pd.DataFrame] = {}
        self.figure: charts.Chart | None = None
        self.image = w.Image(layout={"max_width": "min(100%, 900px)", "object_fit": "contain"})
        self._sample = Sample({})
        self._games_wanted = 0
        self._state = _State.PLAYING
        self._status = Note()
        self._progress_bar = w.FloatProgress(max=1, layout={"width": "140px"})
        self._cancel_button = action_button("Cancel", self._cancel_or_go_on, self._banner)
        self._exports = Exports(self._banner, self._connection.backup_name)

        names_by_title = {GAMES[name].title: name for name in GAMES}
        self._game_menu = dropdown("Game", names_by_title, game.name)
        self._games_box = text_box("Games", f"{games:,}", "150px")
        self._seed_box = text_box("Seed", seed, "120px")
        self._seconds_box = text_box(
            "Seconds a turn", f"{check_positive('seconds_a_turn', seconds_a_turn):g}", "160px"
        )
        has_two_setups = versus is not None or versus_strategy is not None or chart == "changes"
        self._compare_tick = checkbox("Compare with a second set-up", has_two_setups)
        self._make_controls_of_games(game.name, chart, setups)
        self._arrange_controls()

        try:
            # The first chart is drawn at once, so that a saved notebook holds it.
            request = self._begin_request()
            if self._play_and_draw(request, Run(), _SECONDS_BETWEEN_CHARTS):
                self._background.start(partial(self._complete, request))
        except BaseException:
            self.close()
            raise

    @property
    def table(self) -> pd.DataFrame | None:
        """The numbers behind the chart on show."""
        return None if self.figure is None else self.figure.table

    def cancel(self) -> None:
        """Stop the run, and keep its games so far."""
        self._background.cancel()
        if self._state in (_State.PLAYING, _State.CANCELLED):
            self._set_state(_State.CANCELLED, "Cancelled. The chart's footnote says which games it shows.")

    def stop(self) -> None:
        """Do the same as `cancel`."""
        self.cancel()

    # The controls

    def _make_controls_of_games(
        self, first_game: str, first_chart: str, first_setups: list[tuple[BaseRules, Strategies]]
    ) -> None:
        """Give each game its own menu of charts and two forms, which keep their values while it is hidden."""
        self._chart_menus: dict[str, w.Dropdown] = {}
        self._forms_by_game: dict[str, list[SetupForm]] = {}
        for name, game in GAMES.items():
            chart_names = list(CHARTS[name])
            if name == first_game:
                chart = first_chart
                setups = first_setups
            else:
                chart = chart_names[0]
                setups = [(game.rules_type(), game.baseline)] * 2
            self._chart_menus[name] = dropdown("Chart", chart_names, chart)
            self._forms_by_game[name] = [
                SetupForm(rules, strategy, self._given_strategies, self._on_change)
                for rules, strategy in setups
            ]

    def _arrange_controls(self) -> None:
        """Lay out all the parts, and listen to the controls in the top row."""
        top_row = [
            self._game_menu,
            *self._chart_menus.values(),
            self._games_box,
            self._seed_box,
            self._seconds_box,
            self._compare_tick,
        ]
        for control in top_row:
            control.observe(self._on_change, "value")
        all_forms = [form for forms in self._forms_by_game.values() for form in forms]
        self._lay_out(
            wrapping_row(*top_row),
            w.Box(all_forms, layout={"flex_flow": "row wrap", "grid_gap": "4px 16px"}),
            wrapping_row(self._progress_bar, self._cancel_button, self._status),
            self._banner,
            self.image,
            self._exports,
        )

    @property
    def _chart_menu(self) -> w.Dropdown:
        """The chosen game's menu of charts."""
        return self._chart_menus[self._game_menu.value]

    @property
    def _forms(self) -> list[SetupForm]:
        """The chosen game's two forms."""
        return self._forms_by_game[self._game_menu.value]

    @property
    def _forms_in_use(self) -> list[SetupForm]:
        return self._forms if self._compare_tick.value else self._forms[:1]

    def _hide_unused_controls(self) -> None:
        for name, forms in self._forms_by_game.items():
            set_visible(self._chart_menus[name], name == self._game_menu.value)
            for form in forms:
                set_visible(form, form in self._forms_in_use)
        set_visible(self._seconds_box, self._chart_menu.value == "length")

    def _on_change(self, _: object = None) -> None:
        """Drop the work in hand, and start on what the controls now ask for."""
        self._background.cancel()
        self._banner.clear()
        try:
            with labelled_errors(labels_by_field({"games": self._games_box, "seed": self._seed_box})):
                request = self._begin_request()
            self._background.start(partial(self._complete, request))
        except Exception as error:
            self._on_error(error)

    def _cancel_or_go_on(self) -> None:
        if self._state is _State.CANCELLED:
            self._state = _State.PLAYING
            self._on_change()
        else:
            self.cancel()

    # Reading the controls, which happens on the kernel's thread

    def _begin_request(self) -> _Request:
        """Return what the controls ask for, and show that work on it has begun."""
        self._hide_unused_controls()
        setups, games = self._read_setups()
        sample = self._sample_for(setups, games)
        # A change of chart alone leaves a cancelled run cancelled.
        is_same_games = sample is self._sample and games == self._games_wanted and sample.played > 0
        is_cancelled = self._state is _State.CANCELLED and is_same_games
        self._sample = sample
        self._games_wanted = games

        chart = CHARTS[self._game_menu.value][self._chart_menu.value]
        chart_options = self._read_chart_options(chart)
        self._progress_bar.value = min(sample.played / games, 1)
        if is_cancelled:
            self._set_state(_State.CANCELLED, "Drawing…")
        else:
            self._set_state(_State.PLAYING, "Playing…")
        return _Request(sample, games, chart, chart_options, is_cancelled)

    def _read_setups(self) -> tuple[dict[str, Batch], int]:
        """Return the set-ups by their labels, and the number of games that each is to play."""
        seed = read_required(self._seed_box, parse_typed_number, "a whole number")
        typed_games = read_required(self._games_box, parse_typed_number, "how many to play")
        forms = self._forms_in_use
        batches = []
        for ordinal, form in zip(ORDINALS, forms, strict=False):
            with prefix_errors(f"In the {ordinal} set-up") if len(forms) > 1 else nullcontext():
                rules = form.rules
            batches.append(Batch.of(rules, form.strategies, seed))
        # `game_numbers` checks what was typed.
        games = len(game_numbers(typed_games, batches[0].game_record, len(batches)))
        return dict(zip(_distinct_labels(batches), batches, strict=True)), games

    def _sample_for(self, setups: dict[str, Batch], games: int) -> Sample:
        """Return the present sample if its games are still of use, or else an empty one."""
        # A user's code may have been changed since, so more of its games cannot be added to the old ones.
        can_reuse = games <= self._games_wanted or all(batch.has_no_user_code for batch in setups.values())
        if can_reuse and setups == self._sample.setups:
            return self._sample
        return Sample(setups)

    def _read_chart_options(self, chart: ChartKind) -> dict[str, object]:
        if chart.draw is not charts.length:
            return {}
        seconds = read_required(self._seconds_box, parse_typed_number, "a number")
        check_positive(self._seconds_box.description, seconds)
        return {"seconds_a_turn": seconds}

    # Playing and drawing, which happens in the background

    def _complete(self, request: _Request, run: Run) -> None:
        """Play and draw by turns, until no games remain."""
        games_remain = self._play_and_draw(request, run, _SECONDS_TO_FIRST_CHART)
        while games_remain:
            games_remain = self._play_and_draw(request, run, _SECONDS_BETWEEN_CHARTS)

    def _play_and_draw(self, request: _Request, run: Run, seconds: float) -> bool:
        """Play for about so many seconds, and draw all the games so far. Return whether any remain."""
        sample = request.sample
        chart = request.chart
        limit = min(sample.played, request.games) if request.is_cancelled else request.games
        tables = sample.grow(limit, seconds)
        played = len(next(iter(tables.values())))
        figure = chart.draw(chart.tally(tables), **request.chart_options)
        image = figure.render(dpi=100)
        python = chart_snippet(sample.setups, played, chart.tally, chart.draw, request.chart_options)

        status = f"{played:,} of {request.games:,} games"
        state = _State.PLAYING
        if request.is_cancelled:
            status = f"Cancelled at {status}"
            state = _State.CANCELLED
        if played == request.games:
            state = _State.FINISHED

        with run.unless_cancelled():
            self.batches = tables
            self.figure = figure
            self.image.value = image
            self._progress_bar.value = played / request.games
            self._set_state(state, status)
            self._exports.set_chart(sample.setups, tables, figure, chart.draw.__name__, python)
        return state is _State.PLAYING

    def _set_state(self, state: _State, status: str) -> None:
        self._state = state
        self._status.show(status)
        self._cancel_button.description = "Go on" if state is _State.CANCELLED else "Cancel"
        self._cancel_button.disabled = state in (_State.FINISHED, _State.FAILED)

    def _on_progress(self, label: str, share_done: float) -> None:
        """Show the progress of other work than playing, such as solving a game for `optimal`."""
        is_playing = any(label == game.title for game in GAMES.values())  # A batch reports under this title.
        if not is_playing:
            self._progress_bar.value = share_done
            self._status.show(label)

    def _on_error(self, error: Exception) -> None:
        self._banner.show(error)
        self._set_state(_State.FAILED, "Stopped. The chart is from the last set-up that ran.")

    def _static_outputs(self) -> dict[str, str]:
        if not self.image.value:
            return {}
        return {"image/png": base64.b64encode(self.image.value).decode()}


def _distinct_labels(batches: list[Batch]) -> list[str]:
    """Return a label for each of one or two set-ups. They differ even if the set-ups do not."""
    labels = [str(label) for label in number_namesakes([_describe(batch) for batch in batches], batches)]
    if len(labels) == 2 and labels[0] == labels[1]:
        labels[1] += " (again)"
    return labels


def _describe(batch: Batch) -> str:
    """Return a set-up's strategies, and how its rules differ from the standard game."""
    names = [strategy.label for strategy in batch.strategies]
    strategies = names[0] if len(set(names)) == 1 else ", ".join(names)
    return "; ".join([strategies, *batch.rules.changes_in_words()])
