"""Charts of sweeps and searches."""

import textwrap
from math import ceil
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis

from simlib.charts.colours import INK
from simlib.charts.page import Chart, add_legend, draws_table_from, new_page
from simlib.charts.panels import DOT_PANELS_LETTERS
from simlib.charts.plots import dots_height, draw_dots, draw_lines
from simlib.charts.scales import Scale, decimal_places, scale_of, set_scale
from simlib.core.game.game import game_named
from simlib.core.inputs.checks import look_up_choice
from simlib.core.measures.measure import UNFINISHED
from simlib.design.labels import describe_changes
from simlib.study.wording import MeasureDisplay, display_of, worded

_LEAST_UNFINISHED_SHOWN = 0.005  # A smaller share of unfinished games would be written as 0%.
_LONGEST_CHANGES_SHOWN = 66  # If any design's changes take more letters, all designs go by their numbers.
_TARGET_COLOUR = "#d9ead9"


class _SweptMeasure(NamedTuple):
    """The part of a sweep's table that one chart shows."""

    rows: pd.DataFrame
    parameters: list[str]  # Those that vary among the rows, or the first parameter if none does.
    title: str
    scale: Scale


def _select_measure(table: pd.DataFrame, measure: str) -> _SweptMeasure:
    if "varied" not in table.attrs:
        raise ValueError("expected a table from sweep")
    look_up_choice("measure", measure, dict.fromkeys(table.measure))
    rows = table[table.measure == measure]
    all_parameters = table.attrs["varied"]
    parameters = [name for name in all_parameters if rows[name].nunique() > 1] or all_parameters[:1]

    game = game_named(rows.game_name.iloc[0])
    wording = _measure_wording(rows)
    parameter_words = " and ".join(_parameter_in_words(name) for name in parameters)
    title = f"{game.title}: {wording.label.lower()} by {parameter_words}"
    if "strategy" not in parameters:
        title += f", with {rows.strategies.iloc[0]}"
    return _SweptMeasure(rows, parameters, title, scale_of(wording))


def _measure_wording(rows: pd.DataFrame) -> MeasureDisplay:
    """Return how to show the one measure that these rows hold."""
    first_row = next(rows.itertuples())
    return display_of(first_row)


def _parameter_in_words(name: str) -> str:
    return name.replace("_", " ").replace(".", ": ")


def _axis_label(parameter: str) -> str:
    return _parameter_in_words(parameter[:1].upper() + parameter[1:])


@draws_table_from("simlib.sweep", "measure", "value")
def sweep_lines(table: pd.DataFrame, measure: str) -> Chart:
    """Draw one measure from the table of `simlib.sweep`.

    The first parameter runs across, and there is a line for each combination of the others.
    """
    rows, parameters, title, scale = _select_measure(table, measure)
    x_parameter, *line_parameters = parameters
    if line_parameters in ([], ["strategy"]):
        series = rows.get("strategy", rows.strategies)
    else:
        series = [describe_changes(point) for point in rows[line_parameters].to_dict("records")]
    rows = rows.assign(series=series)
    is_numeric = rows[x_parameter].dtype.kind in "iuf"
    rows = rows.sort_values(x_parameter, kind="stable") if is_numeric else rows.astype({x_parameter: str})

    figure = new_page(rows, title, 3.7 + 0.07 * rows.series.nunique())
    handles = draw_lines(figure.subplots(), rows, x_parameter, _axis_label(x_parameter), scale)
    add_legend(figure, handles)
    return figure


@draws_table_from("simlib.sweep", "measure", "value")
def heat_map(table: pd.DataFrame, measure: str) -> Chart:
    """Draw one measure from a `simlib.sweep` of two parameters. Each cell gives its value and interval."""
    rows, parameters, title, scale = _select_measure(table, measure)
    if len(parameters) != 2:
        raise ValueError(
            f"a heat map needs two parameters that vary, not {parameters}: pick rows of the table first"
        )
    x_parameter, y_parameter = parameters
    xs, x_values = pd.factorize(rows[x_parameter])
    ys, y_values = pd.factorize(rows[y_parameter])
    values = np.full((len(y_values), len(x_values)), np.nan)
    values[ys, xs] = rows.value

    height = min(max(3.2, 1 + 0.55 * len(y_values)), 14)
    figure = new_page(rows, title, height)
    axes = figure.subplots()
    cells = axes.pcolormesh(values, cmap="cividis", edgecolors="white", linewidth=1)

    digits = max(decimal_places(rows, scale), 1)
    middle_value = (rows.value.min() + rows.value.max()) / 2
    shrink = min(1, 7.5 / len(x_values))  # Narrow cells need smaller letters.
    for x, y, row in zip(xs + 0.5, ys + 0.5, rows.itertuples(), strict=True):
        colour = "white" if row.value < middle_value else INK
        value, interval = _cell_texts(row, scale, digits)
        axes.text(x, y, value, ha="center", va="bottom", color=colour, size=10.5 * shrink)
        axes.text(x, y, interval, ha="center", va="top", color=colour, size=7.5 * shrink)

    _label_cells(axes.xaxis, x_parameter, x_values)
    _label_cells(axes.yaxis, y_parameter, y_values)
    colour_bar = figure.colorbar(cells)
    set_scale(colour_bar.ax.yaxis, scale, label_letters=34)
    colour_bar.ax.grid(False)
    return figure


def _cell_texts(row: Any, scale: Scale, digits: int) -> tuple[str, str]:
    """Return a cell's value, and the smaller text that stands under it."""
    numbers = [row.value, row.low, row.high]
    if np.isfinite(numbers).all():
        value, low, high = (f"{scale.multiplier * number:z,.{digits}f}" for number in numbers)
        interval = f"{low} to {high}"
    else:
        # This reads like "over 150" or "140 (120 or more)", and the part in brackets goes below.
        text = worded(row, scale.percent, unit="")
        value, _, interval = text.removesuffix(")").partition(" (")

    unfinished = getattr(row, UNFINISHED, 0)
    if unfinished >= _LEAST_UNFINISHED_SHOWN:
        interval += f"\n{unfinished:.0%} unfinished"
    return value, interval.strip()


def _label_cells(axis: Axis, parameter: str, values: pd.Index) -> None:
    centres = np.arange(len(values)) + 0.5
    axis.set_ticks(centres, [textwrap.fill(str(value), 18) for value in values])
    axis.set_label_text(_axis_label(parameter))


@draws_table_from("the table of simlib.search", "target", "value")
def trade_offs(table: pd.DataFrame, title: str = "the best designs, measured on fresh games") -> Chart:
    """Draw the `table` of `simlib.search`. Each target has a panel, in which its band is shaded."""
    if "design" in table:
        table = table.assign(series=_design_names(table))
    target_numbers = table.groupby(["target", "target_low", "target_high"], sort=False, dropna=False).ngroup()
    target_count = target_numbers.max() + 1
    across = 2 if target_count == 4 else min(target_count, 3)
    down = ceil(target_count / across)

    game = game_named(table.game_name.iloc[0])
    panel_height = dots_height(table[target_numbers == 0]) - 0.1
    figure = new_page(table, f"{game.title}: {title}", down * panel_height, "Targets are shaded.")
    panels = figure.subplots(down, across, squeeze=False).flatten()
    for number, axes in enumerate(panels[:target_count]):
        rows = table[target_numbers == number]
        target = rows.iloc[0]
        scale = scale_of(MeasureDisplay(target.target, _measure_wording(rows).percent))
        draw_dots(axes, rows, list(rows.series), scale, DOT_PANELS_LETTERS // across, only_colour=INK)
        _shade_band(axes, target.target_low, target.target_high)
        axes.tick_params(labelleft=number % across == 0)
    for unused_axes in panels[target_count:]:
        unused_axes.set_axis_off()
    return figure


def _design_names(table: pd.DataFrame) -> pd.Series:
    numbers = table.design.astype(str)
    if table.changes.str.len().max() <= _LONGEST_CHANGES_SHOWN:
        return numbers + ". " + table.changes
    return "design " + numbers


def _shade_band(axes: Axes, low: float, high: float) -> None:
    """Widen a panel to show a target's band, and shade that. An end that is NaN reaches the panel's edge."""
    xs_to_show = [x for x in (low, high, *axes.get_xlim()) if not np.isnan(x)]
    margin = 0.08 * (max(xs_to_show) - min(xs_to_show))
    left = min(xs_to_show) - margin
    right = max(xs_to_show) + margin
    axes.axvspan(np.fmax(low, left), np.fmin(high, right), color=_TARGET_COLOUR, zorder=0)
    axes.set_xlim(left, right)
