"""Whole charts of any tidy table of estimates."""

from collections.abc import Iterable, Mapping, Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from simlib.charts.marks import MANY, MARK, Scale, bars, columns, lines, placed, set_scale, write, written
from simlib.charts.style import (
    INNER_WIDTH,
    LINE_HEIGHT,
    Chart,
    chart,
    legend,
    page,
    series_styles,
    text_width,
    wrapped,
)

_VALUE_AXIS = 0.8  # Inches that an upright axis takes, with its numbers and its label.
_GAP = 0.2  # Inches between a panel's title and the next.


@chart("an experiment", "label", "panel", "series", "value")
def bar_panels(
    table: pd.DataFrame, title: str, scales: Scale | Mapping[str, Scale], note: str = "", mark: str = ""
) -> Chart:
    """A bar for each `label`, in a panel for each `panel`. Given one scale, they share it and have titles.

    `mark` says what the column of that name holds, such as a fair share.
    """
    places, is_shared = list(dict.fromkeys(table.label)), isinstance(scales, Scale)
    names = list(dict.fromkeys(table.panel)) if isinstance(scales, Scale) else list(scales)
    row = 0.21 if len(places) > MANY else 0.42 if max(map(len, places)) > 40 else 0.3
    figure = page(table, title, 0.95 + row * len(places) + 0.42 * bool(mark), note)
    panels = figure.subplots(1, len(names), sharex=is_shared, sharey=True, squeeze=False)[0]
    for axes, name in zip(panels, names, strict=True):
        scale = scales if isinstance(scales, Scale) else scales[name]
        bars(axes, table[table.panel == name], places, scale, 76 // len(names))
    if is_shared and len(names) > 1:
        beside = max(text_width(label.get_text(), 10) for label in panels[0].get_yticklabels())
        _set_titles(figure, panels, names, len(names), beside, pad=14 if mark else 6)
    if mark:
        legend(figure, {mark: Line2D([], [], **MARK)})
    return figure


def column_panels(
    figure: Chart, table: pd.DataFrame, x: str, x_label: str, scale: Scale, across: int = 3
) -> Chart:
    """A panel of columns for each series, all on one scale."""
    series = list(series_styles(table))
    across = min(across, len(series))
    panels = figure.subplots(-(-len(series) // across), across, sharey=True, squeeze=False).flatten()
    for i, (axes, (_, rows, colour, _)) in enumerate(zip(panels, series, strict=False)):
        columns(axes, rows, x, colour, scale)
        axes.set_xlabel(x_label if i + across >= len(series) else "")
        set_scale(axes.yaxis, scale._replace(label="" if i % across else scale.label), 16, 4)
    for axes in panels[len(series) :]:
        axes.set_axis_off()
    _set_titles(figure, panels, [label for label, *_ in series], across, _VALUE_AXIS)
    return figure


def _set_titles(
    figure: Chart, panels: Iterable[Axes], titles: Sequence[str], across: int, beside: float, pad: float = 6
) -> None:
    """Wrap each title to its panel, and lengthen the page by the extra lines.

    `beside` is how many inches are taken to the left of the first panel.
    """
    inches = (INNER_WIDTH - beside) / across - _GAP
    lines = [wrapped(str(title), 100 // across, inches, 10.5) for title in titles]
    for axes, title in zip(panels, lines, strict=False):
        axes.set_title("\n".join(title), pad=pad)
    rows = [lines[first : first + across] for first in range(0, len(lines), across)]
    figure.make_room(LINE_HEIGHT * sum(max(map(len, row)) - 1 for row in rows))


@chart("an experiment", "series", "value")
def trend(table: pd.DataFrame, title: str, x: str, x_label: str, scale: Scale) -> Chart:
    figure = page(table, title, 3.5)
    axes = figure.subplots()
    legend(figure, lines(axes, table, x, x_label, scale))
    for found, words in zip(placed(table).itertuples(), written(table, scale), strict=True):
        write(axes, words, (getattr(found, x), found.high), (0, 3))
    axes.margins(y=0.1)
    return figure
