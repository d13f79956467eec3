"""`fit_playtests`."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from simlib import summ_herum as summ
from simlib.core.game.game import game_of
from simlib.core.inputs.checks import flag, plural, whole
from simlib.core.measures.intervals import UNKNOWN, Estimate, Z
from simlib.core.rules.rules import BaseRules
from simlib.core.system import interrupts
from simlib.core.system.progress import progress
from simlib.playtests.account import Accounted, ask_to_check
from simlib.playtests.check import FALSE_ALARMS
from simlib.playtests.model import Floats, default_player, if_picked, if_played_on, simulated
from simlib.playtests.notes import for_players, usable
from simlib.study.summary import annotated
from simlib.study.wording import worded
from simlib.summ_herum.boards.board import Board
from simlib.summ_herum.boards.family import plausible_boards

_TRIED = np.linspace(0, 1, 11)  # The rates of slips that are played. Those between are interpolated.
_FINE = np.linspace(0, 1, 501)
_FAR = 4  # Standard errors. More slips only lengthen games, so beyond this none need be tried.
_VAGUE = 0.1  # If rates this far apart fit equally well, none is the estimate.
_LONG_WAY = 1  # The standard errors by which one game must move a fit to be named.
_ROUNDED_TO = (300, 60, 30, 6, 1)  # Seconds.
_FOR_FAMILY = 8  # Each board of the family gets this many times fewer games.


@interrupts.deferred()
def fit_playtests(
    played: pd.DataFrame, rules: BaseRules, *, boards: bool = True, games: int = 4_000, seed: int = 0
) -> pd.DataFrame:
    """The `seconds_a_turn`, and the model child's rate of `slip`s, each with its 95% interval.

    One that the notes cannot give is missing, and `why` says so. If one game moves it a long way, `why` names
    that game. `attrs["ruled_out"]` names the boards of the plausible family on which no rate of slips gives
    such games, and `attrs["not_ruled_out"]` the others. `boards=False` spares the time that those take. The
    table is displayed under its `attrs["account"]`.
    """
    games, boards = whole("games", games, 2 * _FOR_FAMILY, 10**7), flag("boards", boards)
    notes, read, assumed = usable(played, rules, default_player(rules), seed)
    setup = {"game": game_of(rules).name, "rules": rules.to_dict(), "games": games, "seed": seed}
    timed = notes.dropna(subset=["minutes", "turns"])
    pace = _pace_of(timed)
    why = "" if len(timed) else "it needs the minutes and the turns of the same games"
    hangs_on = []
    if (game := _game_that_moves_the_pace(timed)) is not None:
        hangs_on.append(notes.name[game])
        why = _hangs_on(notes.name[game], _pace_of(timed.drop(index=game)))
    rows = {"seconds_a_turn": (*pace, len(timed), why)}

    counted = notes.turns.notna() | notes.captures.notna() & ~notes.given_up
    if not isinstance(rules, summ.Rules):
        rows["slip"] = (*UNKNOWN, 0, "only Summ herum has a model child")
    elif not counted.any():
        rows["slip"] = (*UNKNOWN, 0, "it needs the turns or the captures")
    else:
        # Under a low limit most games would be equally long. So the model plays on, as if they were given up.
        rules = replace(rules, turn_limit=max(rules.turn_limit, summ.Rules().turn_limit))
        reached = notes.turns.fillna(60 * notes.minutes / pace.value)
        notes = notes.assign(given_up=notes.given_up | notes.stopped, reached=reached)
        misses = _misses(notes, rules, games, seed)
        slip, why = _slip(misses)
        if (game := _game_that_pulls(misses.pulls[[0]])) is not None:
            other, _ = _slip(_misses(notes.drop(index=game), rules, games, seed))
            if not np.allclose(other, slip, equal_nan=True):
                hangs_on.append(notes.name[game])
                why = "; ".join(filter(None, [why, _hangs_on(notes.name[game], other)]))
        rows["slip"] = (*slip, int(counted.sum()), why)
        if boards:
            suspect = _game_that_pulls(misses.pulls)
            of_boards, deciding = _fit_boards(notes, rules, suspect, games // _FOR_FAMILY, seed)
            setup |= of_boards
            hangs_on += deciding
    table = pd.DataFrame.from_dict(rows, "index", columns=[*Estimate._fields, "games", "why"])
    setup["account"] = [*read, *assumed, *ask_to_check(hangs_on)]
    return annotated(Accounted(table.rename_axis("measure").assign(seed=seed)), setup)


def _hangs_on(game: str, without: Estimate) -> str:
    figure = "has no single value" if np.isnan(without.value) else f"is {worded(without, most=2)}"
    return f"it hangs on {game}, without which it {figure}"


def _pace_of(timed: pd.DataFrame) -> Estimate:
    return _pace(60 * timed.minutes.to_numpy(), timed.turns.to_numpy()) if len(timed) else UNKNOWN


def _game_that_moves_the_pace(timed: pd.DataFrame) -> int | None:
    """Leave out each game in turn. Return one that takes the pace outside the interval of the others."""
    if len(timed) < 3:
        return None
    pace = _pace_of(timed).value
    without_each = _log_paces_without_each(60 * timed.minutes.to_numpy(), timed.turns.to_numpy())
    game = int(timed.index[np.abs(without_each - np.log(pace)).argmax()])
    others = _pace_of(timed.drop(index=game))
    return None if others.low <= pace <= others.high else game


def _log_paces_without_each(seconds: Floats, turns: Floats) -> Floats:
    return np.log((seconds.sum() - seconds) / (turns.sum() - turns))


def _pace(seconds: Floats, turns: Floats) -> Estimate:
    """All seconds over all turns. The interval is the jackknife's for its logarithm, so it stays above 0."""
    value, games = seconds.sum() / turns.sum(), len(turns)
    if games < 2:
        return UNKNOWN._replace(value=value)
    without_each = _log_paces_without_each(seconds, turns)
    step = next((step for step in _ROUNDED_TO if not (seconds.round() % step).any()), 1)
    rounding = step / seconds.mean()
    variance = (games - 1) * without_each.var() + rounding**2 / 12 / games
    reach = np.exp(special.stdtrit(games - 1, 0.975) * variance**0.5)
    # Games of much the same length may all have been rounded the same way.
    shared = rounding / 2 if seconds.std() < step / 2 + 1e-9 else 0
    return Estimate(value, value * max(1 - shared, 0) / reach, value * (1 + shared) * reach)


class _Misses(NamedTuple):
    """At each rate of slips: the notes' signs less the model's, summed over games, and their covariance."""

    slips: Floats
    sums: Floats  # [slip, sign]
    covariances: Floats  # [slip, sign, sign]
    pulls: pd.DataFrame  # [game, sign]: by how many standard errors each game moves the sums.


def _game_that_pulls(pulls: pd.DataFrame) -> int | None:
    """Return the game that moves any of these signs the most, if that is a long way."""
    furthest = pulls.abs().max(axis=1)
    return int(furthest.idxmax()) if furthest.max() > _LONG_WAY else None


def _signs(games: pd.DataFrame, with_turns: bool) -> Floats:
    """[game, sign]: what tells boards and players apart, on scales on which it is nearly normal.

    The first is the game's length, by its turns if the notes have any.
    """
    turns, captures = games.turns.to_numpy(), games.captures.to_numpy()
    return np.column_stack([np.log(turns), np.sqrt(captures / turns)] if with_turns else [np.sqrt(captures)])


def _misses(notes: pd.DataFrame, rules: summ.Rules, games: int, seed: int) -> _Misses:
    found, with_turns = list[list[Floats]](), bool(notes.turns.notna().any())
    groups = list(notes.groupby("players"))
    shares = (
        ~np.isnan(_signs(notes[~notes.given_up] if not notes.given_up.all() else notes, with_turns))
    ).mean(0)
    residuals = []
    for slip in _TRIED:
        parts = []
        by_game = []
        for players, group in groups:
            model = simulated(for_players(rules, players), summ.child(slip), games, seed)
            *part, of_group = _miss(group, model, shares)
            parts.append(part)
            by_game.append(of_group)
        residuals.append(by_game)
        found.append([np.sum(each, axis=0) for each in zip(*parts, strict=True)])
        _, most, covariance = found[-1]
        if most[0] < -_FAR * np.sqrt(covariance[0, 0]) and not rules.house:
            break
    tried = _TRIED[: len(found)]
    slips = _FINE[tried[-1] + 1e-9 >= _FINE]
    least, most, covariances = (
        np.apply_along_axis(lambda values: np.interp(slips, tried, values), 0, np.array(each))
        for each in zip(*found, strict=True)
    )
    if (least < most).any():  # Each sign is taken at its own best, so they no longer move together.
        covariances = covariances * np.eye(least.shape[1])
    sums = np.clip(0, least, most)
    best = np.abs(sums[:, 0]).argmin()
    nearest = pd.concat(residuals[np.abs(tried - slips[best]).argmin()])
    # Leaving a game out moves the mean by its distance from the mean, shared among the other games.
    counts = nearest.count()
    pulls = (nearest - nearest.mean()) * counts / (counts - 1) / np.sqrt(covariances[best].diagonal())
    return _Misses(slips, sums, covariances, pulls)


def _miss(
    notes: pd.DataFrame, model: pd.DataFrame, shares: Floats
) -> tuple[Floats, Floats, Floats, pd.DataFrame]:
    """The least and the most that the sums can be, given the games with no length, and their covariance.

    `shares` says how many of the finished games have each sign. Those given up must not outweigh them.
    The last value is what each game adds to the sums, which is NaN if it does not count.
    """
    real, expected = (_signs(each, with_turns=len(shares) > 1) for each in (notes, model))
    given_up, reached = notes.given_up.to_numpy(), notes.reached.to_numpy()
    cut, weights = given_up & ~np.isnan(reached), 1.0 * (~np.isnan(real) & ~given_up[:, None])
    went_on = if_played_on(reached[cut], model.turns.to_numpy(), expected)
    went_on[:, 0] = np.fmax(went_on[:, 0], real[cut, 0])
    real[cut], weights[cut] = went_on, shares
    residuals = pd.DataFrame(weights * (real - expected.mean(axis=0)), notes.index).where(weights > 0)
    sums, games = residuals.sum().to_numpy(), weights.sum(axis=0)
    # The second term is the model's own error, which every game shares.
    pairs = weights.T @ weights + np.outer(games, games) / len(model)
    covariance = pairs * (np.atleast_2d(np.cov(expected.T)) + 1e-9 * np.eye(len(shares)))
    if (seen := (cut | ~given_up).mean()) in (0, 1):
        return sums, sums, covariance, residuals
    down, up = games * np.array([if_picked(sign, np.ones(len(sign)), seen) for sign in expected.T]).T
    return sums - up, sums - down, covariance / seen, residuals


def _slip(misses: _Misses) -> tuple[Estimate, str]:
    """The interval holds every rate at which the games' length would not be a surprise."""
    if not misses.covariances[:, 0, 0].all():
        return UNKNOWN, "it needs the turns of games that were played to their end"
    errors = np.abs(misses.sums[:, 0]) / np.sqrt(misses.covariances[:, 0, 0])
    fitting, best = misses.slips[errors <= Z], misses.slips[errors <= errors.min() + 1e-9]
    if not len(fitting):
        return UNKNOWN, "no rate of slips gives such games on this board"
    low, high = max(fitting[0] - _FINE[1], 0), min(fitting[-1] + _FINE[1], 1)
    if np.ptp(best) > _VAGUE:
        return Estimate(np.nan, low, high), "too many games were not played to their end"
    return Estimate(best[len(best) // 2], low, high), ""


def _fit_boards(
    notes: pd.DataFrame, rules: summ.Rules, suspect: int | None, games: int, seed: int
) -> tuple[dict[str, Any], list[str]]:
    """Return the fit's attrs on the plausible boards, and the `suspect` game's name if they hang on it."""
    family = list(plausible_boards())
    about = "Each was played with its own die."
    if sorted(rules.board.pips) not in [sorted(board.pips) for board in family]:
        family = [replace(board, pips=rules.board.pips) for board in family]
        about = "Each was played with the die of these rules."
    ruled_out = _ruled_out(family, notes, rules, games, seed)
    hangs_on = []
    if suspect is not None:
        without = _ruled_out(family, notes.drop(index=suspect), rules, games, seed)
        if changed := len(set(without) ^ set(ruled_out)):
            hangs_on.append(notes.name[suspect])
            about += (
                f" For {plural(changed, 'board')} this hangs on {hangs_on[0]}, without which the notes rule"
                f" out {len(without)}."
            )
    left = [board.name for board in family if board.name not in ruled_out]
    return {"ruled_out": ruled_out, "not_ruled_out": left, "about_boards": about}, hangs_on


def _ruled_out(
    family: list[Board], notes: pd.DataFrame, rules: summ.Rules, games: int, seed: int
) -> list[str]:
    names = []
    with progress("Trying other boards", len(family), "boards") as step:
        for board in family:
            on_board = replace(rules, board=board, tongue_start=None)
            _, sums, covariances, _ = _misses(notes, on_board, games, seed)
            distances = np.einsum("si,sij,sj->s", sums, np.linalg.pinv(covariances), sums)
            signs = np.count_nonzero(covariances[0].diagonal())
            if signs and distances.min() > special.chdtri(signs, FALSE_ALARMS):
                names.append(board.name)
            step(1)
    return names
