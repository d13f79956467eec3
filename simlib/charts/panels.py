"""Charts that suit any tidy table of estimates. Each lays out panels of one of the kinds in `plots`."""

from collections.abc import Iterable, Mapping, Sequence
from math import ceil

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from simlib.charts.colours import coloured_series
from simlib.charts.page import INNER_WIDTH, Chart, add_legend, draws_table_from, lengthen_page, new_page
from simlib.charts.plots import (
    REFERENCE_LINE,
    bar_row_height,
    dots_height,
    draw_bars,
    draw_columns,
    draw_dots,
    draw_lines,
    write_beside,
)
from simlib.charts.scales import Scale, set_scale, value_labels, with_coordinates
from simlib.charts.text import LABEL_SIZE, LINE_HEIGHT, PANEL_TITLE_SIZE, text_width, wrap_text

# Panels that stand side by side share so many letters for the labels of their axes, or for their titles.
_BAR_PANELS_LETTERS = 76
DOT_PANELS_LETTERS = 78
_TITLES_LETTERS = 100

_VALUE_AXIS_WIDTH = 0.8  # The inches that an upright axis takes, with its numbers and its label.
_TITLE_GAP = 0.2  # The inches between a panel's title and the next.


@draws_table_from("an experiment", "label", "panel", "series", "value")
def bar_panels(
    table: pd.DataFrame, title: str, scales: Scale | Mapping[str, Scale], note: str = "", mark: str = ""
) -> Chart:
    """Draw a bar for each `label`, in a panel for each `panel`.

    `scales` gives each panel's scale by its name. If it is a single scale, the panels share it and have
    titles. `note` begins the footnote. If the table has reference values in a column `mark`, the argument
    `mark` is the legend's name for them, such as "A fair share".
    """
    labels = list(dict.fromkeys(table.label))
    is_scale_shared = isinstance(scales, Scale)
    if isinstance(scales, Scale):
        scales = dict.fromkeys(table.panel, scales)

    height = 0.95 + bar_row_height(labels) * len(labels)
    if mark:
        height += 0.42  # The legend takes this.
    figure = new_page(table, title, height, note)
    panels = figure.subplots(1, len(scales), sharex=is_scale_shared, sharey=True, squeeze=False)[0]
    for axes, (panel, scale) in zip(panels, scales.items(), strict=True):
        draw_bars(axes, table[table.panel == panel], labels, scale, _BAR_PANELS_LETTERS // len(scales))

    if is_scale_shared and len(scales) > 1:
        labels_width = max(text_width(label.get_text(), LABEL_SIZE) for label in panels[0].get_yticklabels())
        pad = 14 if mark else 6  # A reference value may be written under the title.
        _set_panel_titles(figure, panels, list(scales), len(scales), labels_width, pad)
    if mark:
        add_legend(figure, {mark: Line2D([], [], **REFERENCE_LINE)})
    return figure


def add_column_panels(
    figure: Chart, table: pd.DataFrame, x_column: str, x_label: str, scale: Scale, across: int
) -> None:
    """Add a panel of columns for each series, all on one scale, with up to `across` panels in a row."""
    all_series = coloured_series(table)
    across = min(across, len(all_series))
    down = ceil(len(all_series) / across)
    panels = figure.subplots(down, across, sharey=True, squeeze=False).flatten()

    for index, series in enumerate(all_series):
        axes = panels[index]
        draw_columns(axes, series.rows, x_column, series.colour, scale)
        is_lowest = index + across >= len(all_series)
        is_leftmost = index % across == 0
        axes.set_xlabel(x_label if is_lowest else "")
        y_label = scale.label if is_leftmost else ""
        set_scale(axes.yaxis, scale._replace(label=y_label), label_letters=16, ticks=4)
    for unused_axes in panels[len(all_series) :]:
        unused_axes.set_axis_off()

    titles = [series.label for series in all_series]
    _set_panel_titles(figure, panels, titles, across, _VALUE_AXIS_WIDTH)


def dot_panels(table: pd.DataFrame, title: str, scales: Mapping[str, Scale], remark: str = "") -> Chart:
    """Draw a row for each series, and a panel of dots for each measure that `scales` names."""
    figure = new_page(table, title, dots_height(table) + 0.3, remark)
    panels = figure.subplots(1, len(scales), sharey=True, squeeze=False)[0]
    series_order = list(dict.fromkeys(table.series[table.measure.isin(list(scales))]))
    for axes, (measure, scale) in zip(panels, scales.items(), strict=True):
        rows = table[table.measure == measure]
        draw_dots(axes, rows, series_order, scale, DOT_PANELS_LETTERS // len(scales))
    return figure


@draws_table_from("an experiment", "series", "value")
def trend(table: pd.DataFrame, title: str, x: str, x_label: str, scale: Scale) -> Chart:
    """Draw a line for each series against the column `x`, and write each value above its point."""
    figure = new_page(table, title, 3.5)
    axes = figure.subplots()
    add_legend(figure, draw_lines(axes, table, x, x_label, scale))
    for row, text in zip(with_coordinates(table).itertuples(), value_labels(table, scale), strict=True):
        write_beside(axes, text, (getattr(row, x), row.high), (0, 3))
    axes.margins(y=0.1)
    return figure


def _set_panel_titles(
    figure: Chart,
    panels: Iterable[Axes],
    titles: Sequence[str],
    across: int,
    left_margin: float,
    pad: float = 6,
) -> None:
    """Wrap each title to its panel, and lengthen the page by the extra lines.

    `left_margin` is the inches that are taken to the left of the first panel.
    """
    letters = _TITLES_LETTERS // across
    inches = (INNER_WIDTH - left_margin) / across - _TITLE_GAP
    wrapped_titles = [wrap_text(str(title), letters, inches, PANEL_TITLE_SIZE) for title in titles]
    for axes, lines in zip(panels, wrapped_titles, strict=False):
        axes.set_title("\n".join(lines), pad=pad)

    extra_lines = 0
    for first in range(0, len(titles), across):
        titles_in_row = wrapped_titles[first : first + across]
        extra_lines += max(len(lines) for lines in titles_in_row) - 1
    lengthen_page(figure, LINE_HEIGHT * extra_lines)
