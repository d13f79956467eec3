"""A verdict for each value of one parameter, and the offer of that in a verdict with a flaw."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral, Real
from typing import Any, ClassVar

import pandas as pd

from simlib import summ_herum as summ
from simlib.charts import Chart
from simlib.charts.scales import Scale
from simlib.core.game.game import game_of
from simlib.core.inputs.checks import short_repr
from simlib.core.rules.house_rule import parameters_of
from simlib.core.rules.rules import BaseRules
from simlib.core.system import interrupts
from simlib.core.system.progress import progress
from simlib.design.changes import check_grid, redesigned
from simlib.experiments import Plan
from simlib.report.figures import bar_chart
from simlib.report.markdown import escape
from simlib.report.sections import SectionAnswer
from simlib.report.verdict.experiment import variant_flaws
from simlib.report.verdict.flaw import LEARNING
from simlib.report.verdict.text import flaws_in, rows_of, unsettled_in
from simlib.study.phrases import join_words

_FEW = 5  # A whole number up to this is tried at every value up to this.
_MANY = 100  # A whole number above this stands for "no limit", so small limits are tried.
_FACTORS = (0.25, 0.5, 0.75, 1, 1.5)  # Any other number is tried at these multiples.


class Tuning(pd.DataFrame):
    """A row for each value of a parameter. It shows itself with its chart and its `advice`."""

    _metadata: ClassVar[list[str]] = ["_answer"]
    _answer: SectionAnswer

    @property
    def advice(self) -> str:
        """The sentences that say which values have no flaw."""
        return f"{self._answer.finding}. {self._answer.explanation}".strip()

    def figure(self) -> Chart:
        """Return the chart of the learners' length or wins, and of their use of the option."""
        return self._answer.figure()

    def __repr__(self) -> str:
        return f"{pd.DataFrame(self).to_string()}\n{self.advice}"

    def _ipython_display_(self) -> None:
        from IPython.display import Markdown, display

        charts = [self.figure()] if self._answer.draw else []
        display(Markdown(escape(self.advice)), *charts, pd.DataFrame(self).round(2))


def tune(plan: Plan, parameter: Mapping[str, Iterable[Any]]) -> Tuning:
    """Run the verdict's experiments for each value of the one parameter that is given."""
    assert plan.rules
    if len(parameter) != 1:
        raise ValueError(
            f"tune takes one parameter and its values, as in tune(steps=[1, 2, 3]), and not {len(parameter)}"
        )
    ((name, values),) = check_grid(plan.rules, parameter).items()
    designs = [redesigned(plan.rules, **{name: value}) for value in values]  # A bad value wastes no games.

    tables = []
    with interrupts.defer(), progress(f"Tuning {name}", len(designs), "values") as advance:
        for rules in designs:
            tables.append(variant_flaws(replace(plan, rules=rules)))
            advance(1)

    main_measure = "minutes" if isinstance(plan.rules, summ.Rules) else "wins"
    rows = pd.DataFrame([_row(table, main_measure) for table in tables])
    answer = _answer(name, list(values), tables, main_measure, game_of(plan.rules).caveat)
    rows.insert(0, f"value of {name}" if name in rows else name, pd.Series(values))
    tuning = Tuning(rows)
    tuning._answer = answer
    return tuning


def _learners_rows(table: pd.DataFrame) -> pd.DataFrame:
    return table.loc[[row.Index for row in rows_of(table, "overview") if row.label == LEARNING]]


def _row(table: pd.DataFrame, main_measure: str) -> dict[str, object]:
    learners = _learners_rows(table).set_index("measure").reindex(["option_use", main_measure])
    main = learners.loc[main_measure]
    return {
        "flaws": list(flaws_in(table)),
        "unsettled": unsettled_in(table),
        "option_use": learners.value["option_use"],
        main_measure: main.value,
        "low": main.low,
        "high": main.high,
        "games": 0 if pd.isna(main.games) else int(main.games),
        "seed": table.seed.iloc[0],
    }


def _answer(
    name: str, values: list[Any], tables: list[pd.DataFrame], main_measure: str, caveat: str
) -> SectionAnswer:
    """Say which values have no flaw, and chart them all. The explanation is plain text."""
    flawless = []
    doubtful = []
    bars = []
    for value, table in zip(values, tables, strict=True):
        flaws = flaws_in(table)
        unsettled = unsettled_in(table)
        if not flaws:
            flawless.append(short_repr(value))
            if unsettled:
                doubtful.append(f"{join_words(unsettled)} at {short_repr(value)}")
        bars.append(
            _learners_rows(table).assign(
                label=f"{name} = {short_repr(value)}: {', '.join(flaws) or 'no flaw found'}"
            )
        )

    finding = (
        f"No flaw was found with {name} at {join_words(flawless)}"
        if flawless
        else f"Every value of {name} has a flaw"
    )
    sentences = [f"The games were too few to settle {'; '.join(doubtful)}."] if doubtful else []
    if caveat:
        sentences.append(f"{caveat}.")

    drawn = pd.concat(bars, ignore_index=True).query("measure in (@main_measure, 'option_use')")
    scales = {
        row.measure: Scale(f"{row.axis} (%)" if row.percent else row.axis, bool(row.percent))
        for row in drawn.itertuples()
    }
    draw = (
        bar_chart(drawn.assign(panel=drawn.measure), scales, "Learners play every seat.") if scales else None
    )
    return SectionAnswer(finding, " ".join(sentences), draw)


def offer_to_tune(rules: BaseRules) -> str:
    """Return a paragraph with the call that tunes the typed rules' first number, or "" if they have none."""
    for spelling, (index, name) in rules.house.parameters().items():
        value = parameters_of(rules.house[index])[name]
        is_taken = spelling in game_of(rules).parameters()
        if isinstance(value, Real) and not isinstance(value, bool) and not is_taken:
            values = _values_around(float(value), isinstance(value, Integral))
            argument = f"{spelling}={values}" if spelling.isidentifier() else f"**{{{spelling!r}: {values}}}"
            return (
                f"**What to try next:** `Study(rules=rules).tune({argument})` gives the flaws at each value."
            )
    return ""


def _values_around(value: float, is_whole: bool) -> list[float]:
    if not value or abs(value) > _MANY or (is_whole and 0 < value <= _FEW):
        return list(range(1, _FEW + 1))
    values = [round(factor * value) if is_whole else float(f"{factor * value:.3g}") for factor in _FACTORS]
    return sorted(set(values))
