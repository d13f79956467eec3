"""`check_playtests`."""

from collections.abc import Iterator, Mapping
from math import ceil
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.batch.chunks import Strategies
from simlib.core.inputs.checks import positive, whole
from simlib.core.rules.rules import BaseRules
from simlib.core.system import interrupts
from simlib.playtests.account import Accounted, ask_to_check
from simlib.playtests.model import (
    NOTED,
    WON,
    Floats,
    Noted,
    default_player,
    if_picked,
    if_played_on,
    simulated,
)
from simlib.playtests.notes import for_players, usable
from simlib.study.summary import annotated

Models = Mapping[int, pd.DataFrame]  # Simulated games, by the number of players.
Row = dict[str, Any]  # One measure's row in the table of a check.
Flags = NDArray[np.bool_]

FITS, MISFIT, TOO_FEW, UNTOLD = "fits", "does not fit", "too few games to tell", "cannot be told"
FALSE_ALARMS = 0.05  # For all measures together.

_SETS = 4_000  # Of simulated notes, each as long as the real ones.
_MOST_UNSEEN = 0.1  # The share of games given up with no length, above which nothing is said to fit.
_LENGTHS = ("turns", "minutes", "captures")


class NothingToCheck(ValueError):
    """The notes may still give the pace."""


class _Counted(NamedTuple):
    """How each game of the notes counts towards one measure."""

    weights: Floats  # 0 where its cell is empty.
    top: Floats
    bottom: Floats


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
    are too wide to tell much, and `games_needed` how many games would do. Where it cannot be told for another
    reason, `why` gives that. If one game decides whether a measure fits, or moves its figure a long way,
    `why` names that game. The table is displayed under its `attrs["account"]` of how the notes were taken.
    """
    strategy = default_player(rules) if strategy is None else strategy
    notes, read, assumed = usable(played, rules, strategy, seed)
    pace = positive("seconds_a_turn", seconds_a_turn)
    size = max(whole("games", games, 2, 10**7), 20 * len(notes))  # So that the model's own error is slight.
    models = {
        n: simulated(for_players(rules, n), strategy, size, seed, pace) for n in sorted(set(notes.players))
    }
    setup = models[max(models)].attrs | {"seconds_a_turn": pace}
    models = {n: _with_winners(model, seed) for n, model in models.items()}
    if stopped := max(model.stopped.mean() for model in models.values()):
        assumed.append(
            f"The turn limit stops up to {100 * stopped:.3g}% of the model's games, so turns, minutes and"
            " captures are counted up to it, in the model and in the notes."
        )
    # The solitaire's model has no pace, so its minutes do not say how far a game got.
    notes["reached"] = notes.turns.fillna(notes.minutes * 60 / pace).where(notes.players > 1)
    rows = _rows(notes, models, seed)
    if not rows:
        raise NothingToCheck("no game in the notes has a result that the model could be checked against")
    hangs_on = {}
    for name, game, other in _deciding_games(notes, rows, models, seed):
        hangs_on[name] = notes.name[game]
        figure = NOTED[name].format(other["observed"])
        outcome = "fits" if other["fits"] else MISFIT
        why = f"it hangs on {hangs_on[name]}, without which it is {figure} and {outcome}"
        rows[name]["why"] = "; ".join(filter(None, [rows[name]["why"], why]))
    assumed += ask_to_check(hangs_on.values())
    table = pd.DataFrame.from_dict(rows, "index").rename_axis("measure").assign(seed=seed)
    spreads = _spreads(notes, models, pace)
    setup |= {"spreads": spreads, "hangs_on": hangs_on, "assumed": assumed, "account": [*read, *assumed]}
    return annotated(Accounted(table), setup)


def _with_winners(model: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Wins are of the games that somebody won, so each other game borrows the winners of one of those."""
    columns, has_none = ["winner", *WON], model.won_0.isna()
    model = model.copy()
    if len(won := model.index[~has_none]):
        lenders = np.random.default_rng(seed).choice(won, len(model))[has_none]
        model.loc[has_none, columns] = model.loc[lenders, columns].to_numpy()
    model.attrs = {}  # pandas would copy them in every step.
    return model


def _deciding_games(
    notes: pd.DataFrame, rows: Mapping[str, Row], models: Models, seed: int
) -> Iterator[tuple[str, int, Row]]:
    """Yield each measure that hangs on one game, with that game and the measure's row without it.

    Arithmetic finds the game, and the check is then run again without it. So what is said of it is what
    a user gets by deleting its row.
    """
    reruns: dict[int, dict[str, Row]] = {}
    for name, row in rows.items():
        if (game := _most_telling_game(name, row, notes, models)) is None:
            continue
        if game not in reruns:
            reruns[game] = _rows(notes.drop(index=game), models, seed)
        other = reruns[game].get(name)
        if other and _differs(row, other["observed"], other["fits"]):
            yield name, game, other


def _most_telling_game(name: str, row: Row, notes: pd.DataFrame, models: Models) -> int | None:
    """Leave out each game in turn. Of those that change the result, return the one that moves it the most."""
    weights, top, bottom = _counted(name, notes, models)
    if np.count_nonzero(bottom) < 2:
        return None
    parts = {players: NOTED[name].parts(model) for players, model in models.items()}
    means = notes.players.map({players: each[0].sum() / each[1].sum() for players, each in parts.items()})
    # Each game is set against the model's games with as many players, since those leave the range with it.
    residuals = np.nan_to_num(top - means.to_numpy() * bottom)
    shifts = (residuals.sum() - residuals) / (bottom.sum() - bottom) - residuals.sum() / bottom.sum()
    # Fewer games have a wider range. Shrinking the figure's distance from the middle comes to the same.
    distances = (row["observed"] + shifts - row["expected"]) * np.sqrt(1 - weights / weights.sum())
    fits = _is_in_range(row["expected"] + distances, row["low"], row["high"])
    moves = np.abs(shifts) * _differs(row, row["observed"] + shifts, fits)
    # If several games move it alike, as wins do, the verdict is close and no one of them decides it.
    (furthest,) = np.nonzero(np.isclose(moves, moves.max()))
    return int(notes.index[furthest[0]]) if len(furthest) == 1 else None


def _differs(row: Row, observed: Floats, fits: Flags) -> Flags:
    """Say whether the verdict changes, or the figure moves by over half the width of the range."""
    changes: Flags = fits != row["fits"]
    return changes | (np.abs(observed - row["observed"]) > (row["high"] - row["low"]) / 2 + 1e-9)


def _is_in_range(observed: Floats, low: float, high: float) -> Flags:
    return (low - 1e-9 <= observed) & (observed <= high + 1e-9)


def _rows(notes: pd.DataFrame, models: Models, seed: int) -> dict[str, Row]:
    # Every game of the solitaire has the same turns, and so the model has no spread in minutes.
    names = ["score"] if max(models) == 1 else list(NOTED)
    counted = {name: each for name in names if (each := _counted(name, notes, models)).weights.any()}
    if not counted:
        return {}
    sets = _simulated_sets(notes, counted, models, np.random.default_rng(seed))
    ranges = np.column_stack([sets.mean(axis=1), *_joint_ranges(sets)])
    return {
        name: _row(name, notes, counted[name], models, *each)
        for name, each in zip(counted, ranges, strict=True)
    }


def _counted(name: str, notes: pd.DataFrame, models: Models) -> _Counted:
    """A game that was given up has the result that it would be expected to reach."""
    parts = np.column_stack(NOTED[name].parts(notes))
    is_noted, given_up = ~np.isnan(parts.sum(axis=1)), notes.given_up.to_numpy()
    weights = 1.0 * (is_noted & ~given_up)
    for players, model in models.items():
        values, here = np.column_stack(NOTED[name].parts(model)), (notes.players == players).to_numpy()
        cut = here & given_up & notes.reached.notna().to_numpy()
        if np.isnan(values).any():  # Nobody sits there, or nobody ever wins.
            weights[here] = 0
        elif cut.any():
            expected = if_played_on(notes.reached.to_numpy()[cut], model.turns.to_numpy(), values)
            parts[cut] = np.fmax(expected, parts[cut])
            # If only some of the other games have this measure, these must not outweigh them.
            others = next(rows for rows in (here & ~given_up, ~given_up, cut) if rows.any())
            weights[cut] = is_noted[others].mean()
    return _Counted(weights, *(np.nan_to_num(parts).T * weights))


def _simulated_sets(
    notes: pd.DataFrame, counted: Mapping[str, _Counted], models: Models, rng: np.random.Generator
) -> Floats:
    """[measure, set]: each real game is replaced by a simulated one, with the same cells left empty."""
    weights = np.column_stack([each.weights for each in counted.values()])
    sums = np.zeros((_SETS, 2, len(counted)))
    for players, model in models.items():
        parts = np.nan_to_num(np.array([NOTED[name].parts(model) for name in counted]).T.copy())
        for weight in weights[(notes.players == players) & weights.any(axis=1)]:
            sums += weight * parts.take(rng.integers(len(model), size=_SETS), axis=0)
    return (sums[:, 0] / sums[:, 1]).T


def _joint_ranges(sets: Floats) -> tuple[Floats, Floats]:
    """Cut the same number of sets from both ends of every measure: the most that leaves out few enough."""
    # How many sets lie as far out as this one, in the measure in which it is the most extreme.
    depths = pd.DataFrame(np.vstack([sets, -sets]).round(9)).rank(axis=1, method="max").min()
    cut, ordered = int(np.sort(depths)[int(FALSE_ALARMS * _SETS)]) - 1, np.sort(sets, axis=1)
    cut = min(cut, int(FALSE_ALARMS / 2 * _SETS))
    return ordered[:, cut], ordered[:, -1 - cut]


def _row(
    name: str,
    notes: pd.DataFrame,
    counted: _Counted,
    models: Models,
    expected: float,
    low: float,
    high: float,
) -> Row:
    noted, games = NOTED[name], int(np.count_nonzero(counted.weights[~notes.given_up]))
    observed, why = counted.top.sum() / counted.bottom.sum(), ""
    matters = noted.matters * (expected if noted.relative else 1)
    needed = max(ceil(counted.weights.sum() * ((high - low) / 2 / matters) ** 2), 1) if matters else 1
    if (unseen := notes.given_up & notes.reached.isna()).any():
        low, high = _widened(noted, notes, unseen, counted, models, expected, low, high)
        if unseen.mean() > _MOST_UNSEEN or (games >= needed and (high - low) / 2 > matters):
            why = "too many games were given up with no length"
    may_be_longer = notes.players[(counted.weights > 0) & notes.turns.isna()]
    stopped = may_be_longer.map({players: model.stopped.mean() for players, model in models.items()}).sum()
    if name in _LENGTHS and stopped > FALSE_ALARMS / 10:
        high, why = np.inf, "the notes have no turns, and the turn limit stops some of the model's games"
    fits = bool(_is_in_range(observed, low, high))
    return {
        "observed": observed,
        "expected": expected,
        "low": low,
        "high": high,
        "fits": fits,
        "verdict": MISFIT if not fits else UNTOLD if why else TOO_FEW if games < needed else FITS,
        "games": games,
        "games_needed": needed,
        "why": why if fits else "",
    }


def _widened(
    noted: Noted,
    notes: pd.DataFrame,
    unseen: pd.Series,
    counted: _Counted,
    models: Models,
    expected: float,
    *ends: float,
) -> Floats:
    """The range if the `unseen` games may have been the highest or the lowest, with the others left to us."""
    moved, seen, possible = np.zeros(2), 0.0, list[float]()
    for players, model in models.items():
        here = (notes.players == players).to_numpy()
        if weight := counted.weights[here].sum() / counted.weights.sum():
            (top, bottom), share = noted.parts(model), 1 - unseen[here].mean()
            moved, seen = moved + weight * if_picked(top, bottom, share), seen + weight * share
            possible += [(top / bottom).min(), (top / bottom).max()]
    return np.clip(expected + moved + (np.array(ends) - expected) / seen**0.5, min(possible), max(possible))


def _spreads(notes: pd.DataFrame, models: Models, pace: float) -> dict[str, Any]:
    """For the chart: each column's real values, and simulated ones in bins, with the same mix of players."""
    spreads = {}
    for name in ("score",) if max(models) == 1 else (*_LENGTHS, "winner"):
        real = notes[notes[name].notna() & (~notes.given_up | notes.reached.notna())]
        known = {players: models[players][name].dropna() for players in set(real.players)}
        if len(real) and all(map(len, known.values())):
            top = max(real[name].max(), *(each.quantile(0.998) for each in known.values()))
            unit = pace / 60 if name == "minutes" else 1  # Every bin holds as many possible values.
            least = min(
                0, real[name].min(), *(each.min() for each in known.values())
            )  # Of a score with fines.
            step = unit * ceil((top - least) / unit / 40 + 1e-9)
            edges = np.arange(least - unit / 2, top + step, step)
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
