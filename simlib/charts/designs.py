"""Charts of sweeps and searches."""

import textwrap

import numpy as np
import pandas as pd

from simlib.charts.marks import decimals, dots, dots_height, labelled, lines, scale_of, set_scale
from simlib.charts.settings import INK
from simlib.charts.style import Chart, chart, legend, page
from simlib.core.game.game import game_named
from simlib.core.inputs.checks import one_of
from simlib.core.measures.measure import UNFINISHED
from simlib.design.changes import described
from simlib.study.wording import Shown, shown_as, worded


def _swept(table: pd.DataFrame, measure: str) -> tuple[pd.DataFrame, list[str], str]:
    """One measure's rows, the parameters that vary among them, and a title."""
    if "varied" not in table.attrs:
        raise ValueError("expected a table from sweep")
    one_of("measure", measure, dict.fromkeys(table.measure))
    rows, names = table[table.measure == measure], table.attrs["varied"]
    varied = [name for name in names if rows[name].nunique() > 1] or names[:1]
    title = (
        f"{game_named(rows.game_name.iloc[0]).title}: {_measure(rows).label.lower()} by "
        f"{' and '.join(map(_words, varied))}"
    )
    return rows, varied, title if "strategy" in varied else f"{title}, with {rows.strategies.iloc[0]}"


def _measure(rows: pd.DataFrame) -> Shown:
    return shown_as(next(rows.itertuples()))


def _words(name: str) -> str:
    return name.replace("_", " ").replace(".", ": ")


def _heading(name: str) -> str:
    return _words(name[:1].upper() + name[1:])


@chart("simlib.sweep", "measure", "value")
def sweep_lines(table: pd.DataFrame, measure: str) -> Chart:
    """`simlib.sweep`: its first parameter runs across, with a line for each combination of the others."""
    rows, (x, *others), title = _swept(table, measure)
    if others in ([], ["strategy"]):
        series = rows.get("strategy", rows.strategies)
    else:
        series = [described(point) for point in rows[others].to_dict("records")]
    rows = rows.assign(series=series)
    rows = rows.sort_values(x, kind="stable") if rows[x].dtype.kind in "iuf" else rows.astype({x: str})
    figure = page(rows, title, 3.7 + 0.07 * rows.series.nunique())
    legend(figure, lines(figure.subplots(), rows, x, _heading(x), scale_of(_measure(rows))))
    return figure


@chart("simlib.sweep", "measure", "value")
def heat_map(table: pd.DataFrame, measure: str) -> Chart:
    """`simlib.sweep` over two parameters. Each cell gives its value, and its interval below."""
    rows, varied, title = _swept(table, measure)
    if len(varied) != 2:
        raise ValueError(
            f"a heat map needs two parameters that vary, not {varied}: pick rows of the table first"
        )
    (across, columns), (down, levels) = (pd.factorize(rows[name]) for name in varied)
    values = np.full((len(levels), len(columns)), np.nan)
    values[down, across] = rows.value
    figure, scale = page(rows, title, min(max(3.2, 1 + 0.55 * len(levels)), 14)), scale_of(_measure(rows))
    axes = figure.subplots()
    cells = axes.pcolormesh(values, cmap="cividis", edgecolors="white", linewidth=1)
    unit, digits = 100**scale.percent, max(decimals(rows, scale), 1)
    for x, y, found in zip(across + 0.5, down + 0.5, rows.itertuples(), strict=True):
        colour = "white" if found.value < (rows.value.min() + rows.value.max()) / 2 else INK
        value, low, high = (f"{unit * part:z,.{digits}f}" for part in (found.value, found.low, found.high))
        bounds = f"{low} to {high}"
        if not np.isfinite([found.value, found.low, found.high]).all():
            value, _, bounds = worded(found, scale.percent, unit="").removesuffix(")").partition(" (")
        if (unfinished := getattr(found, UNFINISHED, 0)) >= 0.005:
            bounds += f"\n{unfinished:.0%} unfinished"
        for words, size, align in ((value, 10.5, "bottom"), (bounds.strip(), 7.5, "top")):
            axes.text(
                x, y, words, ha="center", va=align, color=colour, size=size * min(1, 7.5 / len(columns))
            )
    for axis, names, name in ((axes.xaxis, columns, varied[0]), (axes.yaxis, levels, varied[1])):
        axis.set_ticks(np.arange(len(names)) + 0.5, [textwrap.fill(str(each), 18) for each in names])
        axis.set_label_text(_heading(name))
    bar = figure.colorbar(cells)
    set_scale(bar.ax.yaxis, scale, 34)
    bar.ax.grid(False)
    return figure


@chart("the table of simlib.search", "target", "value")
def trade_offs(table: pd.DataFrame, title: str = "the best designs, measured on fresh games") -> Chart:
    """The `table` of `simlib.search`: a panel for each target, with its band shaded."""
    if "design" in table:
        short = table.changes.str.len().max() <= 66
        table = table.assign(
            series=table.design.astype(str) + ". " + table.changes
            if short
            else "design " + table.design.astype(str)
        )
    targets = table.groupby(["target", "target_low", "target_high"], sort=False, dropna=False).ngroup()
    across = min(targets.max() + 1, 3 if targets.max() != 3 else 2)
    down = -(-(targets.max() + 1) // across)
    heading = f"{game_named(table.game_name.iloc[0]).title}: {title}"
    figure = page(
        table, heading, down * (dots_height(table[targets == 0], "series") - 0.1), "Targets are shaded."
    )
    panels = figure.subplots(down, across, squeeze=False).flatten()
    for i, axes in enumerate(panels):
        if (rows := table[targets == i]).empty:
            axes.set_axis_off()
            continue
        first, places = rows.iloc[0], list(rows.series)
        percent = _measure(rows).percent
        dots(axes, rows, "series", labelled(first.target, percent), places, 78 // across, INK)
        bounds = [
            bound for bound in (first.target_low, first.target_high, *axes.get_xlim()) if not np.isnan(bound)
        ]
        margin = 0.08 * (max(bounds) - min(bounds))
        left, right = min(bounds) - margin, max(bounds) + margin
        band = np.fmax(first.target_low, left), np.fmin(first.target_high, right)
        axes.axvspan(*band, color="#d9ead9", zorder=0)
        axes.set_xlim(left, right)
        axes.tick_params(labelleft=i % across == 0)
    return figure
