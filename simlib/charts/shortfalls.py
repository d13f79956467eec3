"""How far players fall short of best play, and where."""

import pandas as pd
from matplotlib.axes import Axes

from simlib.charts.marks import Scale, set_scale
from simlib.charts.settings import INK
from simlib.charts.style import STRATEGY_COLOURS, Chart, chart, page, series_name

BEST = "best play"


def _bars(axes: Axes, rows: pd.DataFrame, places: list[int], colours: list[str], form: str) -> None:
    """With each value written beside its interval."""
    axes.barh(places, rows.value, 0.62, color=colours)
    axes.hlines(places, rows.low, rows.high, color=INK, linewidth=1.1)
    for place, found in zip(places, rows.itertuples(), strict=True):
        label = format(100 * found.value, form).replace("-", "−")
        axes.annotate(label, (max(found.high, 0), place), (4, 0), textcoords="offset points", va="center")
    axes.tick_params(axis="y", length=0)


@chart("an experiment", "variant", "series", "value")
def against_best_play(table: pd.DataFrame, title: str, note: str) -> Chart:
    """A panel for each variant. Best play has two rows in the table, its `lower` and its `upper` bound."""
    names = list(dict.fromkeys(table.series))
    figure = page(table, title, 1.1 + 0.36 * len(names), note)
    panels = figure.subplots(1, table.variant.nunique(), sharey=True, squeeze=False)[0]
    for axes, (variant, rows) in zip(panels, table.groupby("variant", sort=False), strict=True):
        played, (lower, upper) = rows[rows.series != BEST], rows[rows.series == BEST].itertuples()
        places, colours = (
            list(map(names.index, played.series)),
            [STRATEGY_COLOURS[name] for name in played.series],
        )
        _bars(axes, played, places, colours, ".1f")
        place, green = names.index(BEST), STRATEGY_COLOURS["optimal"]
        axes.barh(place, lower.low, 0.62, color=green)
        axes.axvspan(lower.low, upper.high, color=green, alpha=0.35, linewidth=0, zorder=0.8)
        label = f"{100 * lower.low:.1f} to {100 * upper.high:.1f}"
        axes.annotate(
            label, (upper.high, place), (4, 0), textcoords="offset points", va="center", weight="bold"
        )
        set_scale(axes.xaxis, Scale("Perfect games (%)", True), 40)
        axes.set(title=str(variant).capitalize(), xlim=(0, 1.19))
        axes.set_yticks(range(len(names)), list(map(series_name, names)))
    panels[0].invert_yaxis()
    return figure


@chart("an experiment", "label", "series", "value")
def labelled_bars(table: pd.DataFrame, title: str, scale: Scale, note: str) -> Chart:
    """A bar of percentage points for each `label`, in a panel for each strategy."""
    labels = list(dict.fromkeys(table.label))
    figure = page(table, title, 1.0 + 0.36 * len(labels), note)
    panels = figure.subplots(1, table.series.nunique(), sharex=True, sharey=True, squeeze=False)[0]
    for axes, (name, rows) in zip(panels, table.groupby("series", sort=False), strict=True):
        _bars(axes, rows, list(map(labels.index, rows.label)), [STRATEGY_COLOURS[str(name)]], "z.1f")
        set_scale(axes.xaxis, scale, 90 // len(panels))
        axes.set(
            title=name if len(panels) > 1 else "", xlim=(min(table.low.min(), 0), 1.12 * table.high.max())
        )
        axes.set_yticks(range(len(labels)), labels)
    panels[0].invert_yaxis()
    return figure
