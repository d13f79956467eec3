"""`fit_playtests`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from simlib import summ_herum as summ
from simlib.core import interrupts
from simlib.core.checks import flag, whole
from simlib.core.game import game_of
from simlib.core.intervals import UNKNOWN, Estimate, Z, ratio
from simlib.core.progress import progress
from simlib.core.rules import BaseRules
from simlib.playtests.check import FALSE_ALARMS
from simlib.playtests.model import Floats, if_played_on, simulated
from simlib.playtests.notes import for_players, usable
from simlib.study.summary import annotated
from simlib.summ_herum.family import plausible_boards

_TRIED = np.linspace(0, 1, 11)  # The rates of slips that are played. Those between are interpolated.
_FINE = np.linspace(0, 1, 501)
_FAR = 4  # Standard errors. More slips only lengthen games, so beyond this none need be tried.
_FOR_FAMILY = 8  # Each board of the family gets this many times fewer games.


@interrupts.deferred()
def fit_playtests(
    played: pd.DataFrame, rules: BaseRules, *, boards: bool = True, games: int = 4_000, seed: int = 0
) -> pd.DataFrame:
    """The `seconds_a_turn`, and the model child's rate of `slip`s, each with its 95% interval.

    One that the notes cannot give is missing, and `why` says so. `attrs["ruled_out"]` names the boards of the
    plausible family on which no rate of slips gives such games, and `attrs["not_ruled_out"]` the others.
    `boards=False` spares the time that those take.
    """
    notes, games, boards = (
        usable(played, rules),
        whole("games", games, 2 * _FOR_FAMILY, 10**7),
        flag("boards", boards),
    )
    setup = {"game": game_of(rules).name, "rules": rules.to_dict(), "games": games, "seed": seed}
    timed = notes.dropna(subset=["minutes", "turns"])
    pace = ratio(60 * timed.minutes, timed.turns) if len(timed) else UNKNOWN
    why = "" if len(timed) else "it needs the minutes and the turns of the same games"
    rows = {"seconds_a_turn": (*pace._replace(low=max(pace.low, 0)), len(timed), why)}

    counted = notes[notes.turns.notna() | notes.captures.notna() & ~notes.given_up]
    if not isinstance(rules, summ.Rules):
        rows["slip"] = (*UNKNOWN, 0, "only Summ herum has a model child")
    elif counted.empty:
        rows["slip"] = (*UNKNOWN, 0, "it needs the turns or the captures")
    else:
        slip = _slip(_misses(counted, rules, games, seed))
        rows["slip"] = (
            *slip,
            len(counted),
            "no rate of slips gives such games on this board" if np.isnan(slip.value) else "",
        )
        if boards:
            fitting = dict(_boards(counted, rules, games // _FOR_FAMILY, seed))
            setup["ruled_out"] = [name for name, fits in fitting.items() if not fits]
            setup["not_ruled_out"] = [name for name, fits in fitting.items() if fits]
    table = pd.DataFrame.from_dict(rows, "index", columns=[*Estimate._fields, "games", "why"])
    return annotated(table.rename_axis("measure").assign(seed=seed), setup)


class _Misses(NamedTuple):
    """At each rate of slips: the notes' signs less the model's, summed over games, and their covariance."""

    slips: Floats
    sums: Floats  # [slip, sign]
    covariances: Floats  # [slip, sign, sign]


def _signs(games: pd.DataFrame, with_turns: bool) -> Floats:
    """[game, sign]: what tells boards and players apart, on scales on which it is nearly normal.

    The first is the game's length, by its turns if the notes have any.
    """
    length, captures = np.log(games.turns), np.sqrt(games.captures)
    return np.column_stack([length, captures / np.sqrt(games.turns)] if with_turns else [captures])


def _misses(notes: pd.DataFrame, rules: summ.Rules, games: int, seed: int) -> _Misses:
    sums, covariances = list[Floats](), list[Floats]()
    with_turns = bool(notes.turns.notna().any())
    for slip in _TRIED:
        parts = [
            _miss(group, simulated(for_players(rules, players), summ.child(slip), games, seed), with_turns)
            for players, group in notes.groupby("players")
        ]
        sums.append(np.sum([part[0] for part in parts], axis=0))
        covariances.append(np.sum([part[1] for part in parts], axis=0))
        if sums[-1][0] < -_FAR * np.sqrt(covariances[-1][0, 0]):
            break
    tried = _TRIED[: len(sums)]
    slips = _FINE[tried[-1] + 1e-9 >= _FINE]
    fine = [
        np.apply_along_axis(lambda values: np.interp(slips, tried, values), 0, each)
        for each in (sums, covariances)
    ]
    return _Misses(slips, *fine)


def _miss(notes: pd.DataFrame, model: pd.DataFrame, with_turns: bool) -> tuple[Floats, Floats]:
    real, expected = _signs(notes, with_turns), _signs(model, with_turns)
    for row in np.flatnonzero(notes.given_up):
        went_on = expected[if_played_on(notes.turns.iloc[row], model)].mean(axis=0)
        real[row] = [
            max(real[row, 0], went_on[0]),
            *np.where(notes.captures.notna().any(), went_on[1:], np.nan),
        ]
    known = 1.0 * ~np.isnan(real)
    # The second term is the model's own error, which every game shares.
    pairs = known.T @ known + np.outer(known.sum(axis=0), known.sum(axis=0)) / len(model)
    return np.nansum(real - expected.mean(axis=0), axis=0), pairs * (
        np.atleast_2d(np.cov(expected.T)) + 1e-9 * np.eye(real.shape[1])
    )


def _slip(misses: _Misses) -> Estimate:
    """The interval holds every rate at which the games' length would not be a surprise."""
    errors = np.abs(misses.sums[:, 0]) / np.sqrt(misses.covariances[:, 0, 0])
    fitting = misses.slips[errors <= Z]
    return Estimate(misses.slips[errors.argmin()], fitting[0], fitting[-1]) if len(fitting) else UNKNOWN


def _boards(notes: pd.DataFrame, rules: summ.Rules, games: int, seed: int) -> Iterator[tuple[str, bool]]:
    with progress("Trying other boards", len(plausible_boards()), "boards") as step:
        for board in plausible_boards():
            _, sums, covariances = _misses(notes, replace(rules, board=board, tongue_start=None), games, seed)
            distances = np.einsum("si,sij,sj->s", sums, np.linalg.pinv(covariances), sums)
            signs = np.count_nonzero(covariances[0].diagonal())
            yield board.name, bool(distances.min() <= special.chdtri(signs, FALSE_ALARMS))
            step(1)
