"""`check_playtests`."""

from collections.abc import Mapping
from math import ceil

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.batch.chunks import Strategies
from simlib.core import interrupts
from simlib.core.checks import plural, positive, whole
from simlib.core.game import game_of
from simlib.core.rules import BaseRules, Json
from simlib.playtests.model import NOTED, Floats, Noted, if_played_on, simulated
from simlib.playtests.notes import for_players, usable
from simlib.study.summary import annotated

Models = Mapping[int, pd.DataFrame]  # Simulated games, by the number of players.

FITS, MISFIT, TOO_FEW = "fits", "does not fit", "too few games to tell"
FALSE_ALARMS = 0.05  # For all measures together.

_SETS = 4_000  # Of simulated notes, each as long as the real ones.
_LENGTHS = ("turns", "minutes", "captures")


class NothingToCheck(ValueError):
    """The notes may still give the pace."""


@interrupts.deferred()
def check_playtests(
    played: pd.DataFrame,
    rules: BaseRules,
    strategy: Strategies | None = None,
    *,
    seconds_a_turn: float = 10,
    games: int = 20_000,
    seed: int = 0,
) -> pd.DataFrame:
    """For each measure in the notes: what was `observed`, and whether it `fits` the range `low` to `high`.

    That is where so many simulated games would fall, with the same players. The ranges are as wide as they
    must be for notes from the model to fit them all nineteen times in twenty. `verdict` also says where they
    are too wide to tell much, and `games_needed` how many games would do.
    """
    notes, pace = usable(played, rules), positive("seconds_a_turn", seconds_a_turn)
    size = max(whole("games", games, 2, 10**7), 20 * len(notes))  # So that the model's own error is slight.
    strategy = default_player(rules) if strategy is None else strategy
    models = {
        n: simulated(for_players(rules, n), strategy, size, seed, pace) for n in sorted(set(notes.players))
    }
    whole_games = _played_out(notes, models, pace)
    measured = {name: noted for name, noted in NOTED.items() if _counted(noted, whole_games).any()}
    if rules.seats == 1:
        del measured["turns"]  # Every game has the same.
        measured.pop(
            "minutes", None
        )  # And so the model has no spread in minutes. `fit_playtests` has the pace.
    if not measured:
        raise NothingToCheck("no game in the notes has a result that the model could be checked against")

    sets = _simulated_sets(whole_games, measured, models, np.random.default_rng(seed))
    lows, highs = _joint_ranges(sets)
    rows = {
        name: _row(noted, whole_games, sets[i].mean(), lows[i], highs[i])
        for i, (name, noted) in enumerate(measured.items())
    }
    setup = models[max(models)].attrs | {
        "seconds_a_turn": pace,
        "spreads": _spreads(notes, whole_games, models, pace),
    }
    if count := int(notes.given_up.sum()):
        setup["caveats"] = [
            *setup.get("caveats", []),
            (
                f"{plural(count, 'game')} given up: where the notes say when, each counts as the simulated"
                " games that went on longer"
            ),
        ]
    return annotated(pd.DataFrame.from_dict(rows, "index").rename_axis("measure").assign(seed=seed), setup)


def default_player(rules: BaseRules) -> str:
    return "child" if "child" in game_of(rules).strategies else "careful"


def _played_out(notes: pd.DataFrame, models: Models, pace: float) -> pd.DataFrame:
    """A game that was given up has no result, and the length that it would be expected to reach."""
    table = notes.copy()
    table.loc[notes.given_up, ["winner", "score", *_LENGTHS]] = np.nan
    reached = notes.turns.fillna(notes.minutes * 60 / pace)
    for row in notes.index[notes.given_up & reached.notna()]:
        model = models[notes.players[row]]
        expected = model[if_played_on(reached[row], model)].mean()
        for name in _LENGTHS:
            if notes[name].notna().any():
                table.loc[row, name] = np.fmax(expected[name], notes[name][row])
    return table


def _counted(noted: Noted, games: pd.DataFrame) -> NDArray[np.bool_]:
    return ~np.isnan(np.add(*noted.parts(games)))


def _simulated_sets(
    notes: pd.DataFrame, measured: Mapping[str, Noted], models: Models, rng: np.random.Generator
) -> Floats:
    """[measure, set]: each real game is replaced by a simulated one, with the same cells left empty."""
    counted = np.array([_counted(noted, notes) for noted in measured.values()])
    tops, bottoms = np.zeros((2, len(measured), _SETS))
    for players, model in models.items():
        parts = np.array([noted.parts(model) for noted in measured.values()])
        parts = np.where(np.isnan(parts).any(axis=1, keepdims=True), 0, parts)  # A game that nobody won.
        for row in np.flatnonzero(notes.players == players):
            drawn = counted[:, row, None, None] * parts[:, :, rng.integers(len(model), size=_SETS)]
            tops, bottoms = tops + drawn[:, 0], bottoms + drawn[:, 1]
    return np.divide(tops, bottoms, out=np.zeros_like(tops), where=bottoms > 0)


def _joint_ranges(sets: Floats) -> tuple[Floats, Floats]:
    """Cut the same number of sets from both ends of every measure: the most that leaves out few enough."""
    # How many sets lie as far out as this one, in the measure in which it is the most extreme.
    depths = pd.DataFrame(np.vstack([sets, -sets]).round(9)).rank(axis=1, method="max").min()
    cut, ordered = int(np.sort(depths)[int(FALSE_ALARMS * _SETS)]) - 1, np.sort(sets, axis=1)
    cut = min(cut, int(FALSE_ALARMS / 2 * _SETS))
    return ordered[:, cut], ordered[:, -1 - cut]


def _row(noted: Noted, notes: pd.DataFrame, expected: float, low: float, high: float) -> dict[str, Json]:
    counted = _counted(noted, notes)
    top, bottom = (part[counted].sum() for part in noted.parts(notes))
    observed, games = top / bottom, int(counted.sum())
    fits = bool(low - 1e-9 <= observed <= high + 1e-9)
    matters = noted.matters * (expected if noted.relative else 1)
    needed = max(ceil(games * ((high - low) / 2 / matters) ** 2), 1) if matters else 1
    return {
        "observed": observed,
        "expected": expected,
        "low": low,
        "high": high,
        "fits": fits,
        "verdict": MISFIT if not fits else TOO_FEW if games < needed else FITS,
        "games": games,
        "games_needed": needed,
    }


def _spreads(notes: pd.DataFrame, whole_games: pd.DataFrame, models: Models, pace: float) -> dict[str, Json]:
    """For the chart: each column's real values, and simulated ones in bins, with the same mix of players."""
    spreads = {}
    for name in ("score",) if max(models) == 1 else (*_LENGTHS, "winner"):
        real = notes[whole_games[name].notna() & notes[name].notna()]
        known = {players: models[players][name].dropna() for players in set(real.players)}
        if len(real) and all(map(len, known.values())):
            top = max(real[name].max(), *(each.quantile(0.998) for each in known.values()))
            unit = pace / 60 if name == "minutes" else 1  # Every bin holds as many possible values.
            step = unit * ceil(top / unit / 40 + 1e-9)
            edges = np.arange(-unit / 2, top + step, step)
            shares = sum(
                np.histogram(each, edges)[0] / len(each) * (real.players == n).mean()
                for n, each in known.items()
            )
            spreads[name] = {
                "edges": edges.tolist(),
                "shares": np.asarray(shares).tolist(),
                "real": real[name].tolist(),
                "given_up": real.given_up.tolist(),
            }
    return spreads
