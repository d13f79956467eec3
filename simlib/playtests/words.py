"""The results of a check, a fit and a comparison, for people to read."""

import numpy as np
import pandas as pd

from simlib.core.game.game import rules_from
from simlib.core.inputs.checks import plural
from simlib.playtests.check import FITS, MISFIT, TOO_FEW, UNTOLD
from simlib.playtests.model import NOTED
from simlib.study.wording import worded


def _value(measure: str, value: float) -> str:
    if np.isnan(value):
        return "unknown"
    return f"{value:.0%}" if NOTED[measure].percent else f"{value:,.{0 if value >= 100 else 1}f}"


def check_in_words(check: pd.DataFrame) -> list[str]:
    """The account of how the notes were taken, a line for each measure, and the verdict."""
    lines = [*check.attrs["account"], "", f"{'':28}{'Notes':>8}   The model’s range"]
    for name, row in check.iterrows():
        low = _value(name, row.low)
        span = f"{low} to {_value(name, row.high)}" if np.isfinite(row.high) else f"{low} or more"
        more = (
            f": it takes about {row.games_needed:,}" if row.verdict == TOO_FEW else row.why and f": {row.why}"
        )
        lines.append(
            f"{NOTED[name].label:<28}{_value(name, row.observed):>8}   {span:<20}{row.verdict}{more}"
        )
    return [*lines, f"{verdict(check)}."]


def verdict(check: pd.DataFrame) -> str:
    misfits, untold, fitting = (
        ", ".join(NOTED[name].label.lower() for name in check.index[check.verdict == each])
        for each in (MISFIT, UNTOLD, FITS)
    )
    if misfits:
        return f"The notes do not fit the model in {misfits}"
    if untold:
        return f"It cannot be told whether the notes fit the model in {untold}"
    if (check.verdict == FITS).all():
        return "The notes fit the model"
    if fitting:
        return f"The notes fit the model in {fitting}, with too few games to tell the rest"
    return "There are too few games to tell"


def fit_in_words(fit: pd.DataFrame) -> list[str]:
    lines = []
    for name, label in (("seconds_a_turn", "Seconds a turn"), ("slip", "The child's rate of slips")):
        row = fit.loc[name]
        if not row.why:
            found = f"{worded(row, most=2)}, from {plural(row.games, 'game')}"
        elif np.isnan(row.low):
            found = f"unknown, since {row.why}"
        else:
            found = f"somewhere from {row.low:.2f} to {row.high:.2f}, since {row.why}"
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
    these, those = (rules_from(setup) for setup in (needed.attrs["against"], needed.attrs))
    if these == those:
        return ["The two designs are the same, so no playtest can tell them apart."]
    lines = [
        f"To tell these rules from {', '.join(those.changes_in_words()) or 'the standard game'}, by"
        f" {needed.attrs['games']:,} games of {' and '.join(dict.fromkeys(needed.attrs['strategies']))} each,"
        f" seed {needed.attrs['seed']}:",
        f"{'':28}{'These':>8}{'Those':>8}   Playtests of each",
    ]
    for name, row in needed.iterrows():
        games = (
            f"{row.playtests:,.0f} ({row.low:,.0f} to {row.high:,.0f})"
            if row.playtests > 0
            else row.why or f"over {row.low:,.0f}"
        )
        lines.append(
            f"{NOTED[name].label:<28}{_value(name, row['first']):>8}{_value(name, row.second):>8}   {games}"
        )
    return lines
