"""Whole charts of any tidy table of estimates."""

from collections.abc import Mapping

import pandas as pd

from simlib.charts.marks import Scale, dot_panels, dots_height, lines
from simlib.charts.style import Chart, chart, legend, page


@chart("an experiment", "series", "value")
def panels(
    table: pd.DataFrame, title: str, y: str, scales: Mapping[str, Scale], note: str = "", shared: bool = False
) -> Chart:
    """A row for each value of `y`, and a panel for each measure. If `shared`, all have one scale."""
    table = table[table.measure.isin(list(scales))]
    figure = dot_panels(page(table, title, dots_height(table, y) + 0.3, note), table, y, scales)
    if shared:
        limits = [limit for axes in figure.axes for limit in axes.get_xlim()]
        for axes in figure.axes:
            axes.set_xlim(min(limits), max(limits))
    return figure


@chart("an experiment", "series", "value")
def trend(table: pd.DataFrame, title: str, x: str, x_label: str, scale: Scale) -> Chart:
    figure = page(table, title, 3.7)
    legend(figure, lines(figure.subplots(), table, x, x_label, scale))
    return figure
