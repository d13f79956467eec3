"""The results of a check, a fit and a comparison, as lines for people to read."""

import numpy as np
import pandas as pd

from simlib.core.game.game import rules_from_setup
from simlib.core.inputs.checks import plural
from simlib.playtests.account import join_game_names
from simlib.playtests.check import CANNOT_TELL, FITS, MISFIT, TOO_FEW
from simlib.playtests.measures import PLAYTEST_MEASURES, PlaytestMeasure
from simlib.study.phrases import join_words
from simlib.study.wording import worded


def check_in_words(check: pd.DataFrame) -> list[str]:
    """Return the account of how the notes were taken, a line for each measure, and the verdict."""
    lines = [*check.attrs["account"], "", f"{'':28}{'Notes':>8}   The model’s range"]
    for name, row in check.iterrows():
        lines.append(_line_of_check(PLAYTEST_MEASURES[name], row))
    lines.append(f"{overall_verdict(check)}.")
    return lines


def _line_of_check(measure: PlaytestMeasure, row: pd.Series) -> str:
    low = measure.format(row.low)
    span = f"{low} to {measure.format(row.high)}" if np.isfinite(row.high) else f"{low} or more"
    reasons = []
    if row.verdict == TOO_FEW:
        reasons.append(f"it takes about {row.games_needed:,}")
    if row.why:
        reasons.append(row.why)
    outcome = f"{row.verdict}: {'; '.join(reasons)}" if reasons else row.verdict
    return f"{measure.label:<28}{measure.format(row.observed):>8}   {span:<20}{outcome}"


def overall_verdict(check: pd.DataFrame) -> str:
    """Return one sentence on all the measures, which names any games that they hang on."""
    verdict = _verdict_on_all_games(check)
    hangs_on = check.attrs.get("hangs_on", {})
    games_to_check = dict.fromkeys(hangs_on[name] for name in check.index if name in hangs_on)
    if games_to_check:
        return f"{verdict}, but check {join_game_names(games_to_check)}"
    return verdict


def _verdict_on_all_games(check: pd.DataFrame) -> str:
    if measures := _measures_with_verdict(check, MISFIT):
        return f"The notes do not fit the model in {measures}"
    if measures := _measures_with_verdict(check, CANNOT_TELL):
        return f"It cannot be told whether the notes fit the model in {measures}"
    if (check.verdict == FITS).all():
        return "The notes fit the model"
    if measures := _measures_with_verdict(check, FITS):
        return f"The notes fit the model in {measures}, with too few games to tell the rest"
    return "There are too few games to tell"


def _measures_with_verdict(check: pd.DataFrame, verdict: str) -> str:
    names = check.index[check.verdict == verdict]
    return ", ".join(PLAYTEST_MEASURES[name].label.lower() for name in names)


def fit_in_words(fit: pd.DataFrame) -> list[str]:
    """Return a line each for the pace and the rate of slips, and then the boards if they were tested."""
    lines = [
        f"Seconds a turn: {_parameter_in_words(fit.loc['seconds_a_turn'])}",
        f"The child's rate of slips: {_parameter_in_words(fit.loc['slip'])}",
    ]
    if "ruled_out" not in fit.attrs:
        return lines

    ruled_out = fit.attrs["ruled_out"]
    not_ruled_out = fit.attrs["not_ruled_out"]
    all_boards = plural(len(ruled_out) + len(not_ruled_out), "plausible board")
    lines.append(
        f"The notes rule out {len(ruled_out)} of {all_boards}, whatever the rate of slips."
        f" {fit.attrs['about_boards']}"
    )
    for heading, names in (("Ruled out:", ruled_out), ("Not ruled out:", not_ruled_out)):
        if names:
            lines.append(heading)
            lines += [f"  {name}" for name in names]
    return lines


def _parameter_in_words(row: pd.Series) -> str:
    if not np.isnan(row.value):
        estimate = f"{worded(row, most=2)}, from {plural(row.games, 'game')}"
        return f"{estimate}, but {row.why}" if row.why else estimate
    if np.isnan(row.low):
        return f"unknown, since {row.why}"
    return f"somewhere from {row.low:.2f} to {row.high:.2f}, since {row.why}"


def needed_in_words(needed: pd.DataFrame) -> list[str]:
    """Return the two designs and how they differ, and a line for each measure with the playtests it takes."""
    setup = needed.attrs
    first = rules_from_setup(setup["against"])
    second = rules_from_setup(setup)
    if not setup["differences"]:
        return ["The two designs are the same, so no playtest can tell them apart."]

    fields = ["house rules" if name == "house" else name.replace("_", " ") for name in setup["differences"]]
    strategies = " and ".join(dict.fromkeys(setup["strategies"]))
    lines = [
        f"To tell these rules from those, by {setup['games']:,} games of {strategies} each,"
        f" seed {setup['seed']}:",
        f"These: {', '.join(first.changes_in_words()) or 'the standard game'}.",
        f"Those: {', '.join(second.changes_in_words()) or 'the standard game'}.",
        f"They differ in: {join_words(fields)}.",
        f"{'':28}{'These':>8}{'Those':>8}   Playtests of each",
    ]
    for name, row in needed.iterrows():
        measure = PLAYTEST_MEASURES[name]
        means = f"{measure.format(row['first']):>8}{measure.format(row['second']):>8}"
        lines.append(f"{measure.label:<28}{means}   {_playtests_in_words(row)}")
    return lines


def _playtests_in_words(row: pd.Series) -> str:
    if row.playtests > 0:
        return f"{row.playtests:,.0f} ({row.low:,.0f} to {row.high:,.0f})"
    return row.why or f"over {row.low:,.0f}"
