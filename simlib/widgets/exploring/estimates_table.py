"""The numbers behind an explorer's chart, worded for a reader. Its CSV keeps the raw columns."""

from typing import Any

import numpy as np
import pandas as pd

from simlib.study.wording import Shown, shown_as, worded

_LABELS = {
    "series": "Set-up",
    "against": "Compared with",
    "score": "Score",
    "verdict": "Verdict",
    "frog": "Frog",
    "cause": "Cause",
    "turn": "Turn",
    "turns": "Turns played",
}
_ESTIMATES = {"turn": "Frogs lost a game", "turns": "Games still going", "measure": "Estimate"}


def readable(table: pd.DataFrame) -> pd.DataFrame:
    shown = table[[name for name in _LABELS if name in table]].rename(columns=_LABELS)
    rows, is_change = list(table.itertuples()), "against" in table
    if "measure" in table:
        shown["Measure"] = [_measure(row).label for row in rows]
    in_percent = [_measure(row).percent if "measure" in table else "turn" not in table for row in rows]
    if is_change:
        shown["First set-up"] = list(map(_plain, table["first"], in_percent))
        shown["Second set-up"] = list(map(_plain, table["second"], in_percent))
    what = next((words for name, words in _ESTIMATES.items() if name in table), "Share of games")
    shown[f"{'Change' if is_change else what} (95% interval)"] = [
        worded(row, percent, signed=is_change) for row, percent in zip(rows, in_percent, strict=True)
    ]
    return shown.assign(Games=table.games.map("{:,}".format), Seed=table.seed)


def _measure(row: Any) -> Shown:
    if row.measure != "band":
        return shown_as(row)
    span = ""
    if row.most > row.fewest:
        span = f" to {row.most:.0f}" if row.most < np.inf else " or more"
    return Shown(f"Games whose captures are {row.fewest:.0f}{span}", percent=True)


def _plain(value: float, percent: bool) -> str:
    return "unknown" if pd.isna(value) else format(value, ".1%" if percent else ",.2f")
