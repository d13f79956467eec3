"""Ways to draw a tidy table of estimates: columns, bars, lines and dots. Each shows every interval."""

import textwrap
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import XAxis, YAxis
from matplotlib.container import BarContainer
from matplotlib.ticker import FuncFormatter, MaxNLocator
from numpy.typing import ArrayLike

from simlib.charts.settings import GRID, INK, MUTED
from simlib.charts.style import (
    LINE_HEIGHT,
    Chart,
    Handle,
    colour_of,
    legend,
    series_name,
    series_styles,
    wrapped,
)
from simlib.games import MEASURES
from simlib.study.wording import Shown

DASHES, _MARKERS = ("-", "--", ":", "-."), "osD^v"

# The line of a value to compare with.
MARK: dict[str, Any] = {"color": INK, "linewidth": 1.1, "linestyle": (0, (3, 2))}
_LETTER_WIDTH = 0.08  # Inches that a label may take for each letter. Small letters need a little less.
MANY = 16  # More bars than this get one small line each for their labels.


class Scale(NamedTuple):
    """An axis of values: its label, whether it shows shares, and a value to mark with a line."""

    label: str
    percent: bool = False
    reference: float | None = None
    words: Callable[[float], str] | None = None  # Writes a value, in place of the chart's own rounding.


def scale_of(measure: str | Shown, change: bool = False) -> Scale:
    """A name is one of the study's own measures."""
    if isinstance(measure, str):
        measure = Shown(MEASURES[measure].label, bool(MEASURES[measure].percent))
    label, percent = measure
    if change:
        return Scale(f"{label}: change{' in percentage points' if percent else ''}", percent, 0)
    return labelled(label, percent)


def labelled(label: str, percent: bool) -> Scale:
    return Scale(f"{label} (%)" if percent else label, percent)


def set_scale(axis: XAxis | YAxis, scale: Scale, width: int, ticks: int = 6) -> None:
    axis.set_label_text("\n".join(wrapped(scale.label, width, _LETTER_WIDTH * width, 10)))
    axis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(
        FuncFormatter(lambda v, _: f"{round(v * 100**scale.percent, 9):z,g}".replace("-", "−"))
    )
    axis.grid(True)
    if scale.reference is not None:
        line = axis.axes.axvline if axis.axis_name == "x" else axis.axes.axhline
        line(scale.reference, color=MUTED, linewidth=1, linestyle="--", zorder=1.5)


def decimals(table: pd.DataFrame, scale: Scale) -> int:
    """As many as the table's values and intervals deserve."""
    unit = 100**scale.percent
    top, width = unit * _known(table).abs().max(), unit * _finite(table.high - table.low).max()
    if 0 < top < 0.1:
        return 1 - int(np.floor(np.log10(top)))
    return 2 if top < 1 else 1 if top < 10 or (top < 100 and 0 < width < 1.5) else 0


def written(table: pd.DataFrame, scale: Scale, *, both_ends: bool = True) -> list[str]:
    """Return each value in words, or the bounds that stand for it."""
    digits = decimals(table, scale)
    unit = 100**scale.percent
    words = scale.words or (lambda value: f"{unit * value:z,.{digits}f}")

    def bound(number: float, outwards: Callable[[float], float]) -> str:
        return f"{outwards(round(unit * 10**digits * number, 6)) / 10**digits:z,.{digits}f}"

    def label(value: float, low: float, high: float) -> str:
        if not np.isnan(value):
            return words(value)
        if both_ends and np.isfinite(low) and np.isfinite(high):
            return f"{bound(low, np.floor)} to {bound(high, np.ceil)}"
        if np.isfinite(low):
            return f"over {bound(low, np.floor)}"
        return f"under {bound(high, np.ceil)}" if np.isfinite(high) else ""

    return [label(*row).replace("-", "−") for row in zip(table.value, table.low, table.high, strict=True)]


def _is_unknown(table: pd.DataFrame) -> pd.Series:
    """Return which rows the turn limit leaves with no value and no bound."""
    return table.value.isna() & np.isinf(table.low) & np.isinf(table.high)


def _finite(numbers: pd.Series) -> pd.Series:
    return numbers.where(np.isfinite(numbers))


def _known(table: pd.DataFrame) -> pd.Series:
    return table.value.fillna(_finite(table.low)).fillna(_finite(table.high))


def placed(table: pd.DataFrame) -> pd.DataFrame:
    """With `place`, which is the value or its bound, and with open ends taken a little past all else."""
    place, numbers = _known(table), _finite(pd.concat([table.value, table.low, table.high]))
    margin = 0.15 * (numbers.max() - numbers.min() or abs(numbers.max()) or 1)
    ends = {"low": numbers.min() - margin, "high": numbers.max() + margin}
    return table.assign(
        place=place,
        **{f"{end}_is_open": place.notna() & ~np.isfinite(table[end]) for end in ends},
        **{end: _finite(table[end]).fillna(far).where(place.notna()) for end, far in ends.items()},
    )


def _intervals(
    axes: Axes, at: ArrayLike, rows: pd.DataFrame, colour: str, width: float, *, upright: bool = False
) -> None:
    """Of rows that are `placed`. An open end is an arrow."""
    (axes.vlines if upright else axes.hlines)(at, rows.low, rows.high, color=colour, linewidth=width)
    for end, head in zip(("low", "high"), "v^" if upright else "<>", strict=True):
        if (is_open := rows[f"{end}_is_open"].to_numpy()).any():
            points = rows[end][is_open], np.asarray(at)[is_open]
            axes.plot(*points[:: -1 if upright else 1], head, color=colour, markersize=5)


def _pale_if_bound(drawn: BarContainer, rows: pd.DataFrame) -> None:
    for bar, is_bound in zip(drawn, rows.value.isna(), strict=True):
        if is_bound:
            bar.set_alpha(0.4)


def write(axes: Axes, words: str, at: tuple[float, float], offset: tuple[float, float], **style: Any) -> None:
    """Beside a point, by so many typographic points."""
    place: dict[str, Any] = {
        "ha": "left" if offset[0] > 0 else "right" if offset[0] else "center",
        "va": "bottom" if offset[1] else "center",
    }
    axes.annotate(words, at, offset, textcoords="offset points", size=8.5, **place | style)


def columns(axes: Axes, rows: pd.DataFrame, x: str, colour: str, scale: Scale) -> None:
    """One series, with each value written above its interval. Whole numbers stand at their own places."""
    is_count = rows[x].dtype.kind in "iu" and (rows[x].diff().dropna() == 1).all()
    places, rows = rows[x].to_numpy() if is_count else np.arange(len(rows)), placed(rows)
    _pale_if_bound(axes.bar(places, rows.place, 0.8, color=colour), rows)
    _intervals(axes, places, rows, INK, 1.1, upright=True)
    for place, high, value in zip(places, rows.high, 100**scale.percent * rows.value, strict=True):
        if value >= 0.1:
            write(axes, f"{value:.{int(value < 9.95)}f}", (int(place), high), (0, 2))
    every = 1 + len(rows) // 14
    axes.set_xticks(
        places[::every],
        [str(each).replace("-", "−") if is_count else str(each) for each in rows[x]][::every],
        size=8.5,
    )
    axes.margins(y=0.16)


def bars(axes: Axes, rows: pd.DataFrame, places: list[str], scale: Scale, width: int) -> None:
    """A bar across for each row's `label`, with its value. A row's `mark` is drawn as a dashed line."""
    at = np.array([places.index(label) for label in rows.label])
    labels, rows = written(rows, scale), placed(rows)
    _pale_if_bound(axes.barh(at, rows.place, 0.64, color=[colour_of(name) for name in rows.series]), rows)
    _intervals(axes, at, rows, INK, 1.1)
    if "mark" in rows:
        axes.vlines(rows.mark, at - 0.5, at + 0.5, **MARK)
        if rows.mark.nunique() == 1 and rows.mark.notna().all():
            (words, *_) = written(rows.assign(value=rows.mark), scale)
            write(axes, words, (rows.mark.iloc[0], -0.5), (0, 1), color=MUTED, annotation_clip=False)
    paper, room = {"facecolor": "white", "edgecolor": "none", "pad": 0.6}, 0.15 * rows.high.max()
    for place, found, words in zip(at, rows.itertuples(), labels, strict=True):
        end, mark = np.nanmax([found.high, found.value, 0]), getattr(found, "mark", np.nan)
        is_crowded = 0 < mark - end < room
        if is_crowded and found.low > room:  # Beyond the mark, it would be read as the mark's value.
            write(axes, words, (found.low, place), (-4, 0), bbox=paper)
        else:
            write(axes, words, (mark if is_crowded else end, place), (4, 0), bbox=paper)
    axes.set_yticks(
        range(len(places)), [textwrap.fill(place, 80 if len(places) > MANY else 40) for place in places]
    )
    axes.set_ylim(len(places) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0, labelsize=8.5 if len(places) > MANY else 10)
    axes.margins(x=0.2)
    set_scale(axes.xaxis, scale, width, ticks=max(3, width // 10))
    if scale.percent and rows.place.max() <= 1:  # The room beyond is for the values: no share lies there.
        left, right = axes.get_xlim()
        axes.set_xticks([tick for tick in axes.get_xticks() if left <= tick <= min(right, 1.001)])


def lines(axes: Axes, table: pd.DataFrame, x: str, x_label: str, scale: Scale) -> dict[str, Handle]:
    handles: dict[str, Handle] = {}
    unknown = table[x][_is_unknown(table)].unique()
    table = placed(table.assign(words=written(table, scale, both_ends=table.series.nunique() == 1)))
    for label, rows, colour, repeat in series_styles(table):
        if repeat >= len(DASHES):
            raise ValueError(f"{table.series.nunique()} lines cannot be told apart: pick rows of the table")
        marker = _MARKERS[repeat] if len(rows) <= 20 else ""
        (handles[label],) = axes.plot(
            rows[x], rows.value, color=colour, linestyle=DASHES[repeat], marker=marker, markersize=4
        )
        is_open = rows.value.isna() | rows.low_is_open | rows.high_is_open
        axes.fill_between(rows[x], rows.low, rows.high, ~is_open, color=colour, alpha=0.25, linewidth=0)
        if is_open.any():
            _intervals(axes, rows[x][is_open], rows[is_open], colour, 1.1, upright=True)
    bounds = table[table.value.isna() & table.place.notna()].sort_values("place").drop_duplicates(x)
    for at, place, words in zip(bounds[x], bounds.place, bounds.words, strict=True):
        if table[x].nunique() <= 10:  # The lowest bound holds for every line there.
            write(axes, words, (at, place), (0, -13))
    for at in unknown:
        axes.plot([at], [0], alpha=0, transform=axes.get_xaxis_transform())  # So that the axis reaches it.
        write(axes, "unknown", (at, 0.02), (0, 1), xycoords=("data", "axes fraction"), rotation=90)
    if table[x].dtype.kind in "iu":
        axes.xaxis.set_major_locator(MaxNLocator(10, integer=True, steps=[1, 2, 5, 10]))
    axes.set_xlabel(x_label)
    set_scale(axes.yaxis, scale, 38)
    return handles


def dots_height(table: pd.DataFrame, y: str) -> float:
    most = table.groupby(y).series.nunique().max()
    longest_name = max(len(_row_name(place)) for place in table[y].unique())
    return float(1.0 + table[y].nunique() * max(0.44, 0.3 * most + 0.1, LINE_HEIGHT * longest_name + 0.08))


def _row_name(place: object) -> list[str]:
    """Return the lines of the name beside a row of dots."""
    return wrapped(series_name(place), 34, 2.8, 10)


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
    table = table.reset_index(drop=True)
    is_unknown = _is_unknown(table)
    labels, table = pd.Series(written(table, scale)), placed(table)
    sharing = {place: list(dict.fromkeys(rows.series)) for place, rows in table.groupby(y)}
    for label, rows, colour, repeat in series_styles(table):
        colour, repeat = (ink, 0) if ink else (colour, repeat)
        here = [(place, sharing[place], name) for place, name in zip(rows[y], rows.series, strict=True)]
        at = [
            places.index(p) + 0.8 * ((names.index(name) + 0.5) / len(names) - 0.5) for p, names, name in here
        ]
        _intervals(axes, at, rows, colour, 1.8)
        marker = "D" if (rows.games == 0).all() else _MARKERS[repeat % 5]
        face = "white" if repeat else colour
        (handles[label],) = axes.plot(
            rows.value, at, marker, color=colour, markerfacecolor=face, markersize=5.5
        )
        for place, value, words in zip(at, rows.place, labels[rows.index], strict=True):
            write(axes, words, (value, place), (0, 3.5))
        for place in np.asarray(at)[is_unknown[rows.index]]:
            write(
                axes,
                "unknown",
                (0.5, place),
                (0, 0),
                xycoords=("axes fraction", "data"),
                backgroundcolor="white",
            )
    for between in range(1, len(places)):
        axes.axhline(between - 0.5, color=GRID, linewidth=0.6, zorder=0)
    axes.set_yticks(range(len(places)), ["\n".join(_row_name(place)) for place in places])
    axes.set_ylim(len(places) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.margins(x=0.14)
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
