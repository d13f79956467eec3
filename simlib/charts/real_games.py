"""The chart of playtests, which shows real games over simulated ones."""

import json
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from simlib.charts.colours import INK
from simlib.charts.page import Chart, LegendHandles, add_legend, draws_table_from, new_page
from simlib.charts.scales import Scale, set_scale
from simlib.charts.text import format_quantity
from simlib.core.game.game import game_named
from simlib.core.inputs.checks import ORDINALS
from simlib.playtests.check import CANNOT_TELL, FITS, MISFIT, TOO_FEW
from simlib.playtests.words import overall_verdict

_SIMULATED_COLOUR = "#a9cfe8"
_VERDICTS_WORST_FIRST = (MISFIT, CANNOT_TELL, TOO_FEW, FITS)


@draws_table_from("simlib.check_playtests", "observed", "verdict")
def playtests(check: pd.DataFrame) -> Chart:
    """Draw the table of `simlib.check_playtests`.

    Each quantity that was noted has a panel, with a histogram of simulated games and a dot for each real one.
    """
    if "spreads" not in check.attrs:
        raise ValueError(
            "charts.playtests draws a table from simlib.check_playtests, and this one has lost its attrs"
        )
    histograms = check.attrs["spreads"]
    across = 2 if len(histograms) > 1 else 1
    down = max(ceil(len(histograms) / across), 1)
    figure = _page_for_check(check, 0.4 + 2.5 * down)

    handles: LegendHandles = {}
    for number, (quantity, histogram) in enumerate(histograms.items(), 1):
        axes = figure.add_subplot(down, across, number)
        handles |= _draw_histogram(axes, quantity, histogram)
        axes.set_title(f"{quantity.capitalize()}: {_worst_verdict(check, quantity)}")
    if handles:
        add_legend(figure, handles)
    return figure


def _page_for_check(check: pd.DataFrame, panels_height: float) -> Chart:
    """Return a page whose title is the check's verdict, and whose footnote describes the model."""
    setup = check.attrs
    game = game_named(setup["game"])
    conclusion = overall_verdict(check)
    title = f"{game.title}: {conclusion[0].lower()}{conclusion[1:]}"

    players = " and ".join(dict.fromkeys(setup["strategies"]))
    pace = format_quantity(setup["seconds_a_turn"], "second")
    model = f"The model is {players}, at {pace} a turn, with the notes' mix of players."
    remark = " ".join([model, *setup["assumed"]])

    # A footnote is made from a table's columns, but a check keeps these facts in its attrs.
    footnote_source = check[:1].assign(
        note=". ".join(setup.get("caveats", [])),
        games=setup["games"],
        game_name=game.name,
        rules=json.dumps(setup["rules"]),
    )
    figure = new_page(footnote_source, title, panels_height, remark)
    figure.table = check
    return figure


def _worst_verdict(check: pd.DataFrame, quantity: str) -> str:
    """Return the check's verdict on a quantity. For the winner, that is the worst of those on the seats."""
    is_relevant = check.index.str.startswith("wins_") if quantity == "winner" else check.index == quantity
    verdicts = set(check.verdict[is_relevant])
    for candidate in _VERDICTS_WORST_FIRST:
        if candidate in verdicts:
            return candidate
    return "not checked"


def _draw_histogram(axes: Axes, quantity: str, histogram: dict[str, Any]) -> LegendHandles:
    """Draw the simulated games as columns, and the real ones as dots.

    The dots pile up in their bins, each as high as one game's share, so that both are on one scale.
    """
    edges = np.array(histogram["edges"])
    centres = (edges[:-1] + edges[1:]) / 2
    bin_width = edges[1] - edges[0]
    columns = axes.bar(centres, histogram["shares"], 0.92 * bin_width, color=_SIMULATED_COLOUR)
    handles: LegendHandles = {"Simulated games": columns}

    real_values = np.array(histogram["real"])
    is_given_up = np.array(histogram["given_up"])
    bins = np.digitize(real_values, edges) - 1
    dots_below = pd.Series(bins).groupby(bins).cumcount().to_numpy()
    xs = centres[bins]
    ys = (dots_below + 0.5) / len(real_values)
    dot_size = float(np.clip(40 / len(real_values) ** 0.5, 2, 7))
    for label, is_included, marker in (
        ("A game in the notes", ~is_given_up, "o"),
        ("One that was given up here", is_given_up, ">"),
    ):
        if is_included.any():
            (dots,) = axes.plot(xs[is_included], ys[is_included], marker, color=INK, markersize=dot_size)
            handles[label] = dots

    if quantity == "winner":
        axes.set_xticks(centres, ORDINALS[: len(centres)])
    set_scale(axes.yaxis, Scale("Games (%)", percent=True), label_letters=30)
    return handles
