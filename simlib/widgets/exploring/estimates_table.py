"""The numbers behind an explorer's chart, worded for a reader. The saved CSV keeps the raw columns."""

from typing import Any

import numpy as np
import pandas as pd

from simlib.study.wording import MeasureDisplay, display_of, worded

# These columns say what a row is about. They are shown as they are, under these headings.
_HEADINGS = {
    "series": "Set-up",
    "against": "Compared with",
    "score": "Score",
    "verdict": "Verdict",
    "frog": "Frog",
    "cause": "Cause",
    "turn": "Turn",
    "turns": "Turns played",
}


def readable_table(table: pd.DataFrame) -> pd.DataFrame:
    """Return a chart's table with headings in words, and each estimate written out with its interval."""
    readable = table[[name for name in _HEADINGS if name in table]].rename(columns=_HEADINGS)
    rows = list(table.itertuples())
    if "measure" in table:
        measures = [_measure_of(row) for row in rows]
        readable["Measure"] = [measure.label for measure in measures]
        in_percent = [measure.percent for measure in measures]
    else:
        # Frogs lost by turn are a count. All other tallies are shares of the games.
        in_percent = ["turn" not in table] * len(rows)

    is_comparison = "against" in table
    if is_comparison:
        readable["First set-up"] = list(map(_format_number, table["first"], in_percent))
        readable["Second set-up"] = list(map(_format_number, table["second"], in_percent))
    readable[f"{_estimate_heading(table)} (95% interval)"] = [
        worded(row, percent, signed=is_comparison) for row, percent in zip(rows, in_percent, strict=True)
    ]
    return readable.assign(Games=table.games.map("{:,}".format), Seed=table.seed)


def _estimate_heading(table: pd.DataFrame) -> str:
    """Return what a table estimates, which can be told from its columns."""
    if "against" in table:
        return "Change"
    if "turn" in table:
        return "Frogs lost a game"
    if "turns" in table:
        return "Games still going"
    if "measure" in table:
        return "Estimate"
    return "Share of games"


def _measure_of(row: Any) -> MeasureDisplay:
    """Return how a row's measure is shown. A band is a range of numbers of captures."""
    if row.measure != "band":
        return display_of(row)
    captures = f"{row.fewest:.0f}"
    if row.most > row.fewest:
        captures += f" to {row.most:.0f}" if row.most < np.inf else " or more"
    return MeasureDisplay(f"Games whose captures are {captures}", percent=True)


def _format_number(value: float, in_percent: bool) -> str:
    if pd.isna(value):
        return "unknown"
    return format(value, ".1%" if in_percent else ",.2f")
