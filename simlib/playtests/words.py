"""The results of a check, a fit and a comparison, for people to read."""

import pandas as pd

from simlib.core.checks import plural
from simlib.playtests.check import MISFIT, TOO_FEW
from simlib.playtests.model import NOTED
from simlib.study.wording import worded


def _value(measure: str, value: float) -> str:
    return f"{value:.0%}" if NOTED[measure].percent else f"{value:,.{0 if value >= 100 else 1}f}"


def check_in_words(check: pd.DataFrame) -> list[str]:
    lines = [f"{'':28}{'Notes':>8}   {'The model’s range':<20}"]
    for name, row in check.iterrows():
        span = f"{_value(name, row.low)} to {_value(name, row.high)}"
        more = f": it takes about {row.games_needed:,}" if row.verdict == TOO_FEW else ""
        lines.append(
            f"{NOTED[name].label:<28}{_value(name, row.observed):>8}   {span:<20}{row.verdict}{more}"
        )
    return [*lines, f"{verdict(check)}."]


def verdict(check: pd.DataFrame) -> str:
    if misfits := [NOTED[name].label.lower() for name in check.index[check.verdict == MISFIT]]:
        return f"The notes do not fit the model in {', '.join(misfits)}"
    return (
        "There are too few games to tell" if (check.verdict == TOO_FEW).all() else "The notes fit the model"
    )


def fit_in_words(fit: pd.DataFrame) -> list[str]:
    lines = []
    for name, label in (("seconds_a_turn", "Seconds a turn"), ("slip", "The child's rate of slips")):
        row = fit.loc[name]
        found = (
            f"unknown, since {row.why}"
            if row.why
            else f"{worded(row, most=2)}, from {plural(row.games, 'game')}"
        )
        lines.append(f"{label}: {found}")
    if "ruled_out" in fit.attrs:
        out, left = fit.attrs["ruled_out"], fit.attrs["not_ruled_out"]
        lines.append(
            f"The notes rule out {len(out)} of {len(out) + len(left)} plausible boards, whatever the rate of"
            " slips."
        )
        for heading, names in (("Ruled out:", out), ("Not ruled out:", left)):
            lines += [heading, *(f"  {name}" for name in names)] if names else []
    return lines


def needed_in_words(needed: pd.DataFrame) -> list[str]:
    lines = [f"{'':28}{'These':>8}{'Those':>8}   Playtests of each"]
    for name, row in needed.iterrows():
        games = (
            f"{row.playtests:,.0f} ({row.low:,.0f} to {row.high:,.0f})"
            if row.playtests > 0
            else f"over {row.low:,.0f}"
        )
        lines.append(
            f"{NOTED[name].label:<28}{_value(name, row['first']):>8}{_value(name, row.second):>8}   {games}"
        )
    return lines
