"""Choose one set-up or two, and watch a chart sharpen as the games come in."""

import base64
from collections.abc import Callable
from contextlib import nullcontext
from enum import Enum, auto
from functools import partial

import ipywidgets as w
import pandas as pd

from simlib import charts, study
from simlib.batch.chunks import Batch, Strategies
from simlib.batch.simulate import game_numbers
from simlib.core.game.game import fill_seats, game_of
from simlib.core.inputs.checks import ORDINALS, errors_about, one_of, positive
from simlib.core.rules.rules import BaseRules, typed_number
from simlib.design.changes import told_apart
from simlib.games import GAMES
from simlib.widgets.exploring.exports import Exports
from simlib.widgets.exploring.sample import Sample
from simlib.widgets.exploring.snippets import python_for
from simlib.widgets.parts.background import Run
from simlib.widgets.parts.controls import (
    Note,
    button,
    checkbox,
    choice,
    flow,
    labelled_errors,
    labels_of,
    required,
    show,
    text_box,
)
from simlib.widgets.parts.forms import SetupForm
from simlib.widgets.parts.panel import Panel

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

_Advance = Callable[[Run, float], bool]  # Play for so many seconds, draw, and say whether games remain.


class _State(Enum):
    """Of the games that the controls ask for."""

    PLAYING = auto()
    CANCELLED = auto()  # Those played so far are kept, and can be drawn in other charts.
    FINISHED = auto()
    FAILED = auto()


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
        charts_of_game = one_of("game for the explorer", game.name, CHARTS)
        if versus is not None and game is not game_of(versus):
            raise ValueError(f"versus must be rules of {game.title}, like the first set-up")
        chart = chart or next(iter(charts_of_game))
        one_of("chart", chart, charts_of_game)
        strategy = game.baseline if strategy is None else strategy
        setups = [(first_rules, strategy), (versus or first_rules, versus_strategy or strategy)]
        self._own = [seat for setup in setups for seat in fill_seats(*setup)]

        super().__init__()
        self.batches: dict[str, pd.DataFrame] = {}
        self.figure: charts.Chart | None = None
        self.image = w.Image(layout={"max_width": "min(100%, 900px)", "object_fit": "contain"})
        self._sample, self._wanted = Sample({}), 0
        self._state = _State.PLAYING
        self._status, self._bar = Note(), w.FloatProgress(max=1, layout={"width": "140px"})
        self._cancel = button("Cancel", self._cancel_or_go_on, self._banner)
        self._exports = Exports(self._banner, self._link.place)
        self._game = choice("Game", {each.title: each.name for each in GAMES.values()}, game.name)
        self._games, self._seed = text_box("Games", f"{games:,}", "150px"), text_box("Seed", seed, "120px")
        self._pace = text_box("Seconds a turn", f"{positive('seconds_a_turn', seconds_a_turn):g}", "160px")
        two = versus is not None or versus_strategy is not None or chart == "changes"
        self._two = checkbox("Compare with a second set-up", two)

        # Each game has its own controls, which stay as they are while the other game is on show.
        self._charts, self._forms_of = {}, {}
        for name, each in GAMES.items():
            self._charts[name] = choice(
                "Chart", list(CHARTS[name]), chart if each is game else next(iter(CHARTS[name]))
            )
            starts = setups if each is game else [(each.rules_type(), each.baseline)] * 2
            self._forms_of[name] = [SetupForm(*start, self._own, self._changed) for start in starts]
        controls = [self._game, *self._charts.values(), self._games, self._seed, self._pace, self._two]
        for control in controls:
            control.observe(self._changed, "value")
        forms = [form for pair in self._forms_of.values() for form in pair]
        self._lay_out(
            flow(*controls),
            w.Box(forms, layout={"flex_flow": "row wrap", "grid_gap": "4px 16px"}),
            flow(self._bar, self._cancel, self._status),
            self._banner,
            self.image,
            self._exports,
        )
        try:
            advance = self._plan()
            if advance(Run(), _REDRAW):  # The first chart is drawn at once, for a saved notebook to hold.
                self._background.start(partial(_to_the_end, advance))
        except BaseException:
            self.close()
            raise

    @property
    def table(self) -> pd.DataFrame | None:
        """The numbers behind the chart on show."""
        return self.figure and self.figure.table

    def cancel(self) -> None:
        """Stop the run, and keep its games so far."""
        self._background.cancel()
        if self._state in (_State.PLAYING, _State.CANCELLED):
            self._enter(_State.CANCELLED, "Cancelled. The chart's footnote says which games it shows.")

    stop = cancel

    def _enter(self, state: _State, status: str) -> None:
        self._state = state
        self._status.say(status)
        self._cancel.description = "Go on" if state is _State.CANCELLED else "Cancel"
        self._cancel.disabled = state in (_State.FINISHED, _State.FAILED)

    def _cancel_or_go_on(self) -> None:
        if self._state is _State.CANCELLED:
            self._state = _State.PLAYING
            self._changed()
        else:
            self.cancel()

    @property
    def _chart(self) -> w.Dropdown:
        return self._charts[self._game.value]

    @property
    def _forms(self) -> list[SetupForm]:
        return self._forms_of[self._game.value]

    def _changed(self, *_: object) -> None:
        self._background.cancel()
        self._banner.clear()
        try:
            with labelled_errors(labels_of({"games": self._games, "seed": self._seed})):
                self._background.start(partial(_to_the_end, self._plan()))
        except Exception as error:
            self._failed(error)

    def _show_controls(self) -> list[SetupForm]:
        """Hide those that do not apply, and return the set-ups that do."""
        forms = self._forms[: 1 + self._two.value]
        for name, pair in self._forms_of.items():
            show(self._charts[name], name == self._game.value)
            for form in pair:
                show(form, form in forms)
        show(self._pace, self._chart.value == "length")
        return forms

    def _read_setups(self, forms: list[SetupForm]) -> tuple[Sample, int]:
        """The games to play, and how many. The sample is new, unless the present one is still asked for."""
        seed = required(self._seed, typed_number, "a whole number")
        games = required(self._games, typed_number, "how many to play")
        batches = []
        for ordinal, form in zip(ORDINALS, forms, strict=False):
            with errors_about(f"In the {ordinal} set-up") if len(forms) > 1 else nullcontext():
                rules = form.rules
            batches.append(Batch.of(rules, form.strategies, seed))
        wanted = len(game_numbers(games, batches[0].game_record, len(batches)))
        labels = [str(label) for label in told_apart(list(map(_label, batches)), batches)]
        if labels[1:] == labels[:1]:
            labels[1] += " (again)"
        setups = dict(zip(labels, batches, strict=True))
        # A user's code may have been changed since, so more of its games cannot be added to the old.
        can_grow = wanted <= self._wanted or all(batch.is_all_ours for batch in batches)
        return self._sample if can_grow and setups == self._sample.setups else Sample(setups), wanted

    def _plan(self) -> _Advance:
        """Read the controls here, on the kernel's thread, and return the work that they ask for."""
        sample, wanted = self._read_setups(self._show_controls())
        same_games = (sample, wanted) == (self._sample, self._wanted) and sample.played > 0
        state = _State.CANCELLED if self._state is _State.CANCELLED and same_games else _State.PLAYING
        self._sample, self._wanted = sample, wanted
        tally, draw = CHARTS[self._game.value][self._chart.value]
        options = {}
        if draw is charts.length:
            options["seconds_a_turn"] = required(self._pace, typed_number, "a number")
            positive(self._pace.description, options["seconds_a_turn"])

        def advance(run: Run, seconds: float) -> bool:
            tables = sample.grow(wanted if state is _State.PLAYING else min(sample.played, wanted), seconds)
            done = len(next(iter(tables.values())))
            figure = draw(tally(tables), **options)
            image, python = figure.render(dpi=100), python_for(sample.setups, done, tally, draw, options)
            with run.showing():
                self.batches, self.figure, self.image.value = tables, figure, image
                self._bar.value = done / wanted
                status = f"{'' if state is _State.PLAYING else 'Cancelled at '}{done:,} of {wanted:,} games"
                self._enter(_State.FINISHED if done == wanted else state, status)
                self._exports.offer(sample.setups, tables, figure, draw.__name__, python)
            return done < wanted and state is _State.PLAYING

        self._bar.value = min(sample.played / wanted, 1)
        self._enter(state, "Playing…" if state is _State.PLAYING else "Drawing…")
        return advance

    def _progressed(self, label: str, done: float) -> None:
        if label not in (game.title for game in GAMES.values()):  # Such as solving a game for `optimal`.
            self._bar.value = done
            self._status.say(label)

    def _failed(self, error: Exception) -> None:
        self._banner.show(error)
        self._enter(_State.FAILED, "Stopped. The chart is from the last set-up that ran.")

    def _stills(self) -> dict[str, str]:
        return {"image/png": base64.b64encode(self.image.value).decode()} if self.image.value else {}


def _to_the_end(advance: _Advance, run: Run) -> None:
    more = advance(run, _FIRST_LOOK)
    while more:
        more = advance(run, _REDRAW)


def _label(batch: Batch) -> str:
    names = [strategy.label for strategy in batch.strategies]
    return "; ".join(
        [", ".join(names[:1] if len(set(names)) == 1 else names), *batch.rules.changes_in_words()]
    )
