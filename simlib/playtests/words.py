"""The results of a check, a fit and a comparison, for people to read."""

import numpy as np
import pandas as pd

from simlib.core.game.game import rules_from
from simlib.core.inputs.checks import plural
from simlib.playtests.account import named
from simlib.playtests.check import FITS, MISFIT, TOO_FEW, UNTOLD
from simlib.playtests.model import NOTED
from simlib.study.phrases import listing
from simlib.study.wording import worded


def check_in_words(check: pd.DataFrame) -> list[str]:
    """The account of how the notes were taken, a line for each measure, and the verdict."""
    lines = [*check.attrs["account"], "", f"{'':28}{'Notes':>8}   The model’s range"]
    for name, row in check.iterrows():
        noted = NOTED[name]
        low = noted.format(row.low)
        span = f"{low} to {noted.format(row.high)}" if np.isfinite(row.high) else f"{low} or more"
        needed = f"it takes about {row.games_needed:,}" if row.verdict == TOO_FEW else ""
        reasons = "; ".join(filter(None, [needed, row.why]))
        outcome = f"{row.verdict}: {reasons}" if reasons else row.verdict
        lines.append(f"{noted.label:<28}{noted.format(row.observed):>8}   {span:<20}{outcome}")
    return [*lines, f"{verdict(check)}."]


def verdict(check: pd.DataFrame) -> str:
    hangs_on = check.attrs.get("hangs_on", {})
    if games := dict.fromkeys(hangs_on[name] for name in check.index if name in hangs_on):
        return f"{_verdict_on_all_games(check)}, but check {named(games)}"
    return _verdict_on_all_games(check)


def _verdict_on_all_games(check: pd.DataFrame) -> str:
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
        if not np.isnan(row.value):
            found = f"{worded(row, most=2)}, from {plural(row.games, 'game')}"
            found += f", but {row.why}" if row.why else ""
        elif np.isnan(row.low):
            found = f"unknown, since {row.why}"
        else:
            found = f"somewhere from {row.low:.2f} to {row.high:.2f}, since {row.why}"
        lines.append(f"{label}: {found}")
    if "ruled_out" in fit.attrs:
        out, left = fit.attrs["ruled_out"], fit.attrs["not_ruled_out"]
        lines.append(
            f"The notes rule out {len(out)} of {plural(len(out) + len(left), 'plausible board')}, whatever"
            f" the rate of slips. {fit.attrs['about_boards']}"
        )
        for heading, names in (("Ruled out:", out), ("Not ruled out:", left)):
            lines += [heading, *(f"  {name}" for name in names)] if names else []
    return lines


def needed_in_words(needed: pd.DataFrame) -> list[str]:
    these, those = (rules_from(setup) for setup in (needed.attrs["against"], needed.attrs))
    if not needed.attrs["differences"]:
        return ["The two designs are the same, so no playtest can tell them apart."]
    differences = [
        "house rules" if name == "house" else name.replace("_", " ") for name in needed.attrs["differences"]
    ]
    lines = [
        f"To tell these rules from those, by {needed.attrs['games']:,} games of"
        f" {' and '.join(dict.fromkeys(needed.attrs['strategies']))} each, seed {needed.attrs['seed']}:",
        f"These: {', '.join(these.changes_in_words()) or 'the standard game'}.",
        f"Those: {', '.join(those.changes_in_words()) or 'the standard game'}.",
        f"They differ in: {listing(differences)}.",
        f"{'':28}{'These':>8}{'Those':>8}   Playtests of each",
    ]
    for name, row in needed.iterrows():
        games = (
            f"{row.playtests:,.0f} ({row.low:,.0f} to {row.high:,.0f})"
            if row.playtests > 0
            else row.why or f"over {row.low:,.0f}"
        )
        noted = NOTED[name]
        lines.append(
            f"{noted.label:<28}{noted.format(row['first']):>8}{noted.format(row.second):>8}   {games}"
        )
    return lines
