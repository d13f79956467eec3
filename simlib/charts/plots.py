"""Four ways to draw estimates in one panel: as columns, bars, lines or dots. Each shows every interval."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.container import BarContainer
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from simlib.charts.colours import GRID, INK, MUTED, bar_colour, coloured_series
from simlib.charts.page import LegendHandles
from simlib.charts.scales import TICK_STEPS, Scale, is_unknown, set_scale, value_labels, with_coordinates
from simlib.charts.text import LABEL_SIZE, LINE_HEIGHT, SMALL_SIZE, series_name, with_minus_signs, wrap_text

# This is the style of a line at a value to compare with, such as a fair share.
REFERENCE_LINE: dict[str, Any] = {"color": INK, "linewidth": 1.1, "linestyle": (0, (3, 2))}

# Series that share a colour are told apart by these.
_DASHES = ("-", "--", ":", "-.")
_MARKERS = "osD^v"

_MANY_BARS = 16  # If there are more bars than this, each label gets one line of small letters.
_BAR_LABEL_LETTERS = 40  # Otherwise, labels are wrapped to this width.
_MAX_POINTS_WITH_MARKERS = 20  # A line with more points has no markers.
_MAX_POINTS_WITH_BOUNDS = 10  # A line with more points has no space to write out their bounds.


# What all four share


def write_beside(
    axes: Axes, text: str, point: tuple[float, float], offset: tuple[float, float], **style: Any
) -> None:
    """Write a text near a point. The `offset` is in typographic points, to the right and upwards."""
    right, up = offset
    if right > 0:
        horizontal = "left"
    elif right < 0:
        horizontal = "right"
    else:
        horizontal = "center"
    vertical = "bottom" if up else "center"
    axes.annotate(
        text, point, offset, textcoords="offset points", size=SMALL_SIZE, ha=horizontal, va=vertical, **style
    )


def _draw_vertical_intervals(axes: Axes, xs: ArrayLike, rows: pd.DataFrame, colour: str) -> None:
    """Draw the intervals of rows that come from `with_coordinates`. An open end is an arrow."""
    axes.vlines(xs, rows.low, rows.high, color=colour, linewidth=1.1)
    for end, arrowhead in (("low", "v"), ("high", "^")):
        is_open = rows[f"{end}_is_open"].to_numpy()
        if is_open.any():
            axes.plot(np.asarray(xs)[is_open], rows[end][is_open], arrowhead, color=colour, markersize=5)


def _draw_horizontal_intervals(
    axes: Axes, ys: ArrayLike, rows: pd.DataFrame, colour: str, linewidth: float
) -> None:
    """Draw the intervals of rows that come from `with_coordinates`. An open end is an arrow."""
    axes.hlines(ys, rows.low, rows.high, color=colour, linewidth=linewidth)
    for end, arrowhead in (("low", "<"), ("high", ">")):
        is_open = rows[f"{end}_is_open"].to_numpy()
        if is_open.any():
            axes.plot(rows[end][is_open], np.asarray(ys)[is_open], arrowhead, color=colour, markersize=5)


def _fade_bounds(bars: BarContainer, rows: pd.DataFrame) -> None:
    """Make those bars pale that show only a bound."""
    for bar, is_bound in zip(bars, rows.value.isna(), strict=True):
        if is_bound:
            bar.set_alpha(0.4)


# Columns


def draw_columns(axes: Axes, rows: pd.DataFrame, x_column: str, colour: str, scale: Scale) -> None:
    """Draw one series as upright columns, with each value written above its interval."""
    categories = rows[x_column]
    tick_labels = [str(category) for category in categories]
    if categories.dtype.kind in "iu" and (categories.diff().dropna() == 1).all():
        xs = categories.to_numpy()  # Consecutive whole numbers stand at their own places.
        tick_labels = [with_minus_signs(label) for label in tick_labels]
    else:
        xs = np.arange(len(rows))

    rows = with_coordinates(rows)
    columns = axes.bar(xs, rows.coordinate, width=0.8, color=colour)
    _fade_bounds(columns, rows)
    _draw_vertical_intervals(axes, xs, rows, INK)
    for x, high, value in zip(xs, rows.high, scale.multiplier * rows.value, strict=True):
        if value >= 0.1:
            digits = 1 if value < 9.95 else 0
            write_beside(axes, f"{value:.{digits}f}", (int(x), high), (0, 2))

    tick_step = 1 + len(rows) // 14  # Fourteen labels would crowd each other.
    axes.set_xticks(xs[::tick_step], tick_labels[::tick_step], size=SMALL_SIZE)
    axes.margins(y=0.16)


# Bars


def bar_row_height(labels: list[str]) -> float:
    """Return the inches that each bar needs, with its label."""
    if len(labels) > _MANY_BARS:
        return 0.21
    has_wrapped_label = any(len(label) > _BAR_LABEL_LETTERS for label in labels)
    return 0.42 if has_wrapped_label else 0.3


def draw_bars(axes: Axes, rows: pd.DataFrame, labels: list[str], scale: Scale, panel_letters: int) -> None:
    """Draw a horizontal bar for each row, with its value, in a panel that is so many letters wide.

    `labels` lists the values of the column `label` from top to bottom. If there is a column `mark`, it holds
    each row's reference value, which is drawn as a dashed line across the bar.
    """
    ys = np.array([labels.index(label) for label in rows.label])
    value_texts = value_labels(rows, scale)
    rows = with_coordinates(rows)

    colours = [bar_colour(series) for series in rows.series]
    bars = axes.barh(ys, rows.coordinate, height=0.64, color=colours)
    _fade_bounds(bars, rows)
    _draw_horizontal_intervals(axes, ys, rows, INK, linewidth=1.1)
    if "mark" in rows:
        _draw_reference_values(axes, ys, rows, scale)
    _write_bar_values(axes, ys, rows, value_texts)
    _label_bars(axes, labels)

    axes.margins(x=0.2)
    set_scale(axes.xaxis, scale, panel_letters, ticks=max(3, panel_letters // 10))
    if scale.percent and rows.coordinate.max() <= 1:
        # The space beyond 100% is for the written values. No share lies there, so it gets no ticks.
        left, right = axes.get_xlim()
        axes.set_xticks([tick for tick in axes.get_xticks() if left <= tick <= min(right, 1.001)])


def _draw_reference_values(axes: Axes, ys: np.ndarray, rows: pd.DataFrame, scale: Scale) -> None:
    """Draw each bar's reference value. If all have the same, write its number above the panel."""
    references = rows["mark"]
    axes.vlines(references, ys - 0.5, ys + 0.5, **REFERENCE_LINE)
    if references.nunique() == 1 and references.notna().all():
        text = value_labels(rows.assign(value=references), scale)[0]
        write_beside(axes, text, (references.iloc[0], -0.5), (0, 1), color=MUTED, annotation_clip=False)


def _write_bar_values(axes: Axes, ys: np.ndarray, rows: pd.DataFrame, texts: list[str]) -> None:
    """Write each value after its interval, unless the bar's reference line is in the way."""
    background = {"facecolor": "white", "edgecolor": "none", "pad": 0.6}
    space_needed = 0.15 * rows.high.max()
    for y, row, text in zip(ys, rows.itertuples(), texts, strict=True):
        bar_end = np.nanmax([row.high, row.value, 0])
        reference = getattr(row, "mark", np.nan)
        is_line_in_the_way = 0 < reference - bar_end < space_needed
        if not is_line_in_the_way:
            write_beside(axes, text, (bar_end, y), (4, 0), bbox=background)
        elif row.low > space_needed:
            # It fits inside the bar. Beyond the line, it would be read as the line's own value.
            write_beside(axes, text, (row.low, y), (-4, 0), bbox=background)
        else:
            write_beside(axes, text, (reference, y), (4, 0), bbox=background)


def _label_bars(axes: Axes, labels: list[str]) -> None:
    are_many = len(labels) > _MANY_BARS
    letters = 2 * _BAR_LABEL_LETTERS if are_many else _BAR_LABEL_LETTERS
    axes.set_yticks(range(len(labels)), [textwrap.fill(label, letters) for label in labels])
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0, labelsize=SMALL_SIZE if are_many else LABEL_SIZE)


# Lines


def draw_lines(axes: Axes, table: pd.DataFrame, x_column: str, x_label: str, scale: Scale) -> LegendHandles:
    """Draw a line for each series, with its intervals as a band around it."""
    unknown_xs = table[x_column][is_unknown(table)].unique()
    series_count = table.series.nunique()
    table = table.assign(value_text=value_labels(table, scale, both_ends=series_count == 1))
    table = with_coordinates(table)

    handles: LegendHandles = {}
    for label, rows, colour, repeat in coloured_series(table):
        if repeat >= len(_DASHES):
            raise ValueError(f"{series_count} lines cannot be told apart: pick rows of the table")
        xs = rows[x_column]
        marker = _MARKERS[repeat] if len(rows) <= _MAX_POINTS_WITH_MARKERS else ""
        (line,) = axes.plot(
            xs, rows.value, color=colour, linestyle=_DASHES[repeat], marker=marker, markersize=4
        )
        handles[label] = line
        # The band leaves out each point that lacks a value or an end, which gets an upright line instead.
        is_open = rows.value.isna() | rows.low_is_open | rows.high_is_open
        axes.fill_between(xs, rows.low, rows.high, ~is_open, color=colour, alpha=0.25, linewidth=0)
        if is_open.any():
            _draw_vertical_intervals(axes, xs[is_open], rows[is_open], colour)

    if table[x_column].nunique() <= _MAX_POINTS_WITH_BOUNDS:
        _write_lowest_bounds(axes, table, x_column)
    for x in unknown_xs:
        # An invisible point makes the axis reach this far.
        axes.plot([x], [0], alpha=0, transform=axes.get_xaxis_transform())
        write_beside(axes, "unknown", (x, 0.02), (0, 1), xycoords=("data", "axes fraction"), rotation=90)

    if table[x_column].dtype.kind in "iu":
        axes.xaxis.set_major_locator(MaxNLocator(10, integer=True, steps=TICK_STEPS))
    axes.set_xlabel(x_label)
    set_scale(axes.yaxis, scale, label_letters=38)
    return handles


def _write_lowest_bounds(axes: Axes, table: pd.DataFrame, x_column: str) -> None:
    """Write the lowest bound at each x where values are missing, since it holds for every line there."""
    bounds = table[table.value.isna() & table.coordinate.notna()]
    lowest = bounds.sort_values("coordinate").drop_duplicates(x_column)
    for x, y, text in zip(lowest[x_column], lowest.coordinate, lowest.value_text, strict=True):
        write_beside(axes, text, (x, y), (0, -13))


# Dots


def dots_height(table: pd.DataFrame) -> float:
    """Return the inches that a panel of dots needs, with a row for each of the table's series."""
    most_lines = max(len(_row_name_lines(series)) for series in table.series.unique())
    row_height = max(0.44, LINE_HEIGHT * most_lines + 0.08)
    return float(1.0 + table.series.nunique() * row_height)


def draw_dots(
    axes: Axes,
    table: pd.DataFrame,
    series_order: list[object],
    scale: Scale,
    panel_letters: int,
    only_colour: str | None = None,
) -> None:
    """Draw each series as a dot on a row of its own, in a panel that is so many letters wide.

    An exact value is a diamond. Given `only_colour`, all series look alike.
    """
    table = table.reset_index(drop=True)
    table = table.assign(value_text=value_labels(table, scale), is_unknown=is_unknown(table))
    table = with_coordinates(table)

    for _, rows, colour, repeat in coloured_series(table):
        ys = np.array([series_order.index(series) for series in rows.series], dtype=float)
        if only_colour:
            _draw_dots_of_series(axes, ys, rows, only_colour, repeat=0)
        else:
            _draw_dots_of_series(axes, ys, rows, colour, repeat)

    row_count = len(series_order)
    for row in range(1, row_count):
        axes.axhline(row - 0.5, color=GRID, linewidth=0.6, zorder=0)
    axes.set_yticks(range(row_count), ["\n".join(_row_name_lines(series)) for series in series_order])
    axes.set_ylim(row_count - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.margins(x=0.14)
    set_scale(axes.xaxis, scale, panel_letters, ticks=max(3, panel_letters // 8))


def _draw_dots_of_series(axes: Axes, ys: np.ndarray, rows: pd.DataFrame, colour: str, repeat: int) -> None:
    _draw_horizontal_intervals(axes, ys, rows, colour, linewidth=1.8)
    is_exact = (rows.games == 0).all()
    marker = "D" if is_exact else _MARKERS[repeat % len(_MARKERS)]
    fill = "white" if repeat else colour
    axes.plot(rows.value, ys, marker, color=colour, markerfacecolor=fill, markersize=5.5)

    for x, y, text in zip(rows.coordinate, ys, rows.value_text, strict=True):
        write_beside(axes, text, (x, y), (0, 3.5))
    for y in ys[rows.is_unknown]:
        write_beside(
            axes, "unknown", (0.5, y), (0, 0), xycoords=("axes fraction", "data"), backgroundcolor="white"
        )


def _row_name_lines(series: object) -> list[str]:
    """Return the lines of the name beside a row of dots."""
    return wrap_text(series_name(series), letters=34, inches=2.8, size=LABEL_SIZE)
