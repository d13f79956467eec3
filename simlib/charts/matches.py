"""The chart of one game's review."""

import pandas as pd
from matplotlib.ticker import MaxNLocator

from simlib.charts.marks import DASHES, Scale, set_scale
from simlib.charts.settings import INK
from simlib.charts.style import OTHER_COLOURS, Chart, chart, legend, page
from simlib.core.inputs.checks import ORDINALS
from simlib.games import GAMES


@chart("simlib.review", "chance", "best_chance")
def chances(table: pd.DataFrame, marked: tuple[int, ...] = ()) -> Chart:
    """`simlib.review`, with a cross on each of the `marked` turns."""
    game, setup, exact = GAMES[table.attrs["game"]], table.attrs, table.turn[table.exact]
    how = f"Chances are exact from turn {exact.min()}" if len(exact) else "All values are estimates"
    if 0 < len(exact) < len(table):
        how += ", and estimated before"
    note = f"Seed {setup['seed']}, game {setup['number']}. {how}."
    figure = page(table, f"{game.title}: how the chances went, after each move", 3.3, note)
    scales = {
        "chance": Scale(f"Chance of {game.aim(setup.get('goal'))} (%)", True),
        "points": Scale("Expected score"),
    }
    columns, handles = [column for column in scales if column in table], {}
    for axes, column in zip(figure.subplots(1, len(columns), squeeze=False)[0], columns, strict=True):
        for seat, rows in table.groupby("seat"):
            name = ", then ".join(dict.fromkeys(rows.player)) if "player" in rows else setup["names"][seat]
            name = f"{ORDINALS[seat]}: {name}" if len(setup["names"]) > 1 else name
            (handles[name],) = axes.plot(rows.turn, rows[column], DASHES[seat], color=OTHER_COLOURS[seat])
        if len(costly := table[table.turn.isin(marked)]):
            (handles["costliest moves"],) = axes.plot(
                costly.turn, costly[column], "X", color=INK, markersize=9
            )
        top = 1 if column == "chance" else 10
        axes.set(xlabel="Turn", ylim=(-0.04 * top, 1.04 * top))
        axes.xaxis.set_major_locator(MaxNLocator(10, integer=True, steps=[1, 2, 5, 10]))
        set_scale(axes.yaxis, scales[column], 36)
    legend(figure, handles)
    return figure
