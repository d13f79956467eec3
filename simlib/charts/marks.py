"""Three ways to draw a tidy table of estimates: bars, lines and dots. Each shows every interval."""

import textwrap
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import XAxis, YAxis
from matplotlib.ticker import FuncFormatter, MaxNLocator

from simlib.charts.settings import GRID, INK, MUTED
from simlib.charts.style import Chart, Handle, legend, series_name, series_styles
from simlib.games import MEASURES
from simlib.study.wording import Shown

_HATCHES, DASHES, _MARKERS = ("", "////", "....", "xxxx"), ("-", "--", ":", "-."), "osD^v"


class Scale(NamedTuple):
    """An axis of values: its label, whether it shows shares, and a value to mark with a line."""

    label: str
    percent: bool = False
    reference: float | None = None


def scale_of(measure: str | Shown, change: bool = False) -> Scale:
    """A name is one of the study's own measures."""
    found = (
        Shown(MEASURES[measure].label, bool(MEASURES[measure].percent))
        if isinstance(measure, str)
        else measure
    )
    if change:
        return Scale(
            f"{found.label}: change{' in percentage points' if found.percent else ''}", found.percent, 0
        )
    return labelled(found.label, found.percent)


def labelled(label: str, percent: bool, reference: float | None = None) -> Scale:
    return Scale(f"{label} (%)" if percent else label, percent, reference)


def set_scale(axis: XAxis | YAxis, scale: Scale, width: int, ticks: int = 6) -> None:
    axis.set_label_text(textwrap.fill(scale.label, width))
    axis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(
        FuncFormatter(lambda v, _: f"{round(v * 100**scale.percent, 9):z,g}".replace("-", "−"))
    )
    axis.grid(True)
    if scale.reference is not None:
        line = axis.axes.axvline if axis.axis_name == "x" else axis.axes.axhline
        line(scale.reference, color=MUTED, linewidth=1, linestyle="--", zorder=1.5)


def bars(axes: Axes, table: pd.DataFrame, x: str, x_label: str, scale: Scale) -> dict[str, Handle]:
    places, series = list(dict.fromkeys(table[x])), list(series_styles(table, "series"))
    handles: dict[str, Handle] = {}
    width = 0.82 / len(series)
    for i, (label, rows, colour, repeat) in enumerate(series):
        at = np.array([places.index(value) for value in rows[x]]) + (i - (len(series) - 1) / 2) * width
        fill: dict[str, Any] = {"facecolor": "white" if repeat else colour, "hatch": _HATCHES[repeat % 4]}
        handles[label] = axes.bar(at, rows.value, 0.9 * width, edgecolor=colour, linewidth=0.8, **fill)
        axes.vlines(at, rows.low, rows.high, color=INK, linewidth=1.1)
    every = 1 + len(places) // 14
    axes.set_xticks(range(0, len(places), every), [str(place) for place in places[::every]])
    axes.set_xlabel(x_label)
    set_scale(axes.yaxis, scale, 44)
    return handles


def lines(
    axes: Axes, table: pd.DataFrame, x: str, x_label: str, scale: Scale, series: str = "series"
) -> dict[str, Handle]:
    handles: dict[str, Handle] = {}
    for label, rows, colour, repeat in series_styles(table, series):
        marker = _MARKERS[repeat % 5] if len(rows) <= 20 else ""
        (handles[label],) = axes.plot(
            rows[x], rows.value, color=colour, linestyle=DASHES[repeat % 4], marker=marker, markersize=4
        )
        axes.fill_between(rows[x], rows.low, rows.high, color=colour, alpha=0.25, linewidth=0)
    if table[x].dtype.kind in "iu":
        axes.xaxis.set_major_locator(MaxNLocator(10, integer=True, steps=[1, 2, 5, 10]))
    axes.set_xlabel(x_label)
    set_scale(axes.yaxis, scale, 44)
    return handles


def dots_height(table: pd.DataFrame, y: str) -> float:
    most = table.groupby(y).series.nunique().max()
    return float(1.0 + table[y].nunique() * max(0.36, 0.13 * most + 0.1))


def dots(
    axes: Axes,
    table: pd.DataFrame,
    y: str,
    scale: Scale,
    places: list[object],
    width: int = 60,
    ink: str | None = None,
) -> dict[str, Handle]:
    """A row for each of `places`. Series share a row side by side, and an exact value is a diamond."""
    handles: dict[str, Handle] = {}
    sharing = {place: list(dict.fromkeys(rows.series)) for place, rows in table.groupby(y)}
    for label, rows, colour, repeat in series_styles(table, "series"):
        colour, repeat = (ink, 0) if ink else (colour, repeat)
        here = [(place, sharing[place], name) for place, name in zip(rows[y], rows.series, strict=True)]
        at = [
            places.index(p) + 0.8 * ((names.index(name) + 0.5) / len(names) - 0.5) for p, names, name in here
        ]
        axes.hlines(at, rows.low, rows.high, color=colour, linewidth=1.8)
        marker = "D" if (rows.games == 0).all() else _MARKERS[repeat % 5]
        face = "white" if repeat else colour
        (handles[label],) = axes.plot(
            rows.value, at, marker, color=colour, markerfacecolor=face, markersize=5.5
        )
    for between in range(1, len(places)):
        axes.axhline(between - 0.5, color=GRID, linewidth=0.6, zorder=0)
    axes.set_yticks(range(len(places)), [textwrap.fill(series_name(place), 34) for place in places])
    axes.set_ylim(len(places) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.margins(x=0.08)
    set_scale(axes.xaxis, scale, width, ticks=max(3, width // 8))
    return handles


def dot_panels(figure: Chart, table: pd.DataFrame, y: str, scales: Mapping[str, Scale]) -> Chart:
    """A panel of `dots` for each measure of `scales`, side by side."""
    table = table[table.measure.isin(list(scales))]
    panels = figure.subplots(1, len(scales), sharey=True, squeeze=False)[0]
    places = list(dict.fromkeys(table[y]))
    handles: dict[str, Handle] = {}
    for axes, (measure, scale) in zip(panels, scales.items(), strict=True):
        handles |= dots(axes, table[table.measure == measure], y, scale, places, 78 // len(scales))
    if y != "series":
        legend(figure, handles)
    return figure
