"""Real games over the simulated ones."""

import json
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from simlib.charts.marks import Scale, set_scale
from simlib.charts.settings import INK
from simlib.charts.style import Chart, Handle, amount, chart, legend, page
from simlib.core.game.game import game_named
from simlib.core.inputs.checks import ORDINALS
from simlib.playtests.check import FITS, MISFIT, TOO_FEW, UNTOLD
from simlib.playtests.words import verdict

_MODEL = "#a9cfe8"


@chart("simlib.check_playtests", "observed", "verdict")
def playtests(check: pd.DataFrame) -> Chart:
    """A panel for each column of the notes, with a dot for each real game."""
    if "spreads" not in check.attrs:
        raise ValueError(
            "charts.playtests draws a table from simlib.check_playtests, and this one has lost its attrs"
        )
    setup, game = check.attrs, game_named(check.attrs["game"])
    spreads, players = setup["spreads"], " and ".join(dict.fromkeys(setup["strategies"]))
    across = min(len(spreads), 2) or 1
    down = -(-len(spreads) // across) or 1
    source = check[:1].assign(
        note=". ".join(setup.get("caveats", [])),
        games=setup["games"],
        game_name=game.name,
        rules=json.dumps(setup["rules"]),
    )
    pace = amount(setup["seconds_a_turn"], "second")
    note = f"The model is {players}, at {pace} a turn, with the notes' mix of players."
    note = " ".join([note, *setup["assumed"]])
    title = verdict(check)
    figure = page(source, f"{game.title}: {title[0].lower()}{title[1:]}", 0.4 + 2.5 * down, note)
    figure.table, handles = check, dict[str, Handle]()
    for place, (name, spread) in enumerate(spreads.items(), 1):
        axes = figure.add_subplot(down, across, place)
        handles |= _panel(axes, name, spread)
        verdicts = set(
            check.verdict[check.index.str.startswith("wins_") if name == "winner" else check.index == name]
        )
        found = next((each for each in (MISFIT, UNTOLD, TOO_FEW, FITS) if each in verdicts), "not checked")
        axes.set_title(f"{name.capitalize()}: {found}")
    if handles:
        legend(figure, handles)
    return figure


def _panel(axes: Axes, name: str, spread: dict[str, Any]) -> dict[str, Handle]:
    """Dots pile up in their bins, each as high as one game's share, so both are on one scale."""
    edges, real, given_up = (np.array(spread[key]) for key in ("edges", "real", "given_up"))
    middles, width = (edges[:-1] + edges[1:]) / 2, edges[1] - edges[0]
    handles: dict[str, Handle] = {
        "Simulated games": axes.bar(middles, spread["shares"], 0.92 * width, color=_MODEL)
    }
    bins = np.digitize(real, edges) - 1
    heights = (pd.Series(bins).groupby(bins).cumcount().to_numpy() + 0.5) / len(real)
    for label, chosen, marker in (
        ("A game in the notes", ~given_up, "o"),
        ("One that was given up here", given_up, ">"),
    ):
        if chosen.any():
            size = float(np.clip(40 / len(real) ** 0.5, 2, 7))
            (handles[label],) = axes.plot(
                middles[bins[chosen]], heights[chosen], marker, color=INK, markersize=size
            )
    if name == "winner":
        axes.set_xticks(middles, ORDINALS[: len(middles)])
    set_scale(axes.yaxis, Scale("Games (%)", True), 30)
    return handles
