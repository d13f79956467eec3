"""`check_playtests`, which tests whether real games look like the model's.

The method is a Monte Carlo test, or predictive check:

1. Each measure is worked out from the real games. A game that was given up is imputed, as in `model`.
2. Many *replicates* of the notes are drawn. In each, every real game is replaced by a simulated one with as
   many players, and with the same cells left empty.
3. The replicates give each measure a range. The ranges are simultaneous: all but one replicate in twenty lie
   within every one of them.
4. A measure fits if its real value is in its range.

Last, games are left out one at a time, to see whether a result hangs on one of them.
"""

from collections.abc import Iterator, Mapping
from math import ceil
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.batch.batch import Strategies
from simlib.core.inputs.checks import check_int, check_positive
from simlib.core.rules.rules import BaseRules
from simlib.core.system import interrupts
from simlib.playtests.account import TableWithAccount, ask_to_check
from simlib.playtests.measures import PLAYTEST_MEASURES, WON_COLUMNS, Floats, PlaytestMeasure
from simlib.playtests.model import (
    MAX_SIMULATED_GAMES,
    default_player,
    mean_of_longer_games,
    selection_bias_bounds,
    simulate_model,
)
from simlib.playtests.real_games import prepare_games, rules_for_players
from simlib.study.summary import attach_setup

_Models = Mapping[int, pd.DataFrame]  # It holds simulated games, by the number of players.
_Flags = NDArray[np.bool_]

# These are the verdicts.
FITS = "fits"
MISFIT = "does not fit"
TOO_FEW = "too few games to tell"
CANNOT_TELL = "cannot be told"

FALSE_ALARM_RATE = 0.05  # This is the significance level, for all measures together.

_REPLICATES = 4_000
_SIMULATED_PER_REAL_GAME = 20  # With at least so many, the model's own sampling error is slight.
_MOST_UNSEEN = 0.1  # If a greater share of the games was given up with no length, nothing is said to fit.
_NEGLIGIBLE_STOPPED_GAMES = FALSE_ALARM_RATE / 10  # This is an expected number, in all of the notes.
_LENGTH_MEASURES = ("turns", "minutes", "captures")
_ROUNDING = 1e-9

_MOST_BINS = 40
_TOP_QUANTILE = 0.998  # A histogram leaves off the simulated games above this.


class NothingToCheck(ValueError):
    """The notes hold no result to check. They may still give the pace."""


class _Result(NamedTuple):
    """One measure's row in the table of a check."""

    observed: float
    expected: float
    low: float
    high: float
    fits: bool
    verdict: str
    games: int
    games_needed: int
    why: str


class _Terms(NamedTuple):
    """What each real game adds to one measure. The numerators and denominators are already weighted."""

    weights: Floats  # A game whose cell is empty has 0.
    numerators: Floats
    denominators: Floats


@interrupts.defer()
def check_playtests(
    played: pd.DataFrame,
    rules: BaseRules,
    strategy: Strategies | None = None,
    *,
    seconds_a_turn: float = 10,
    games: int = 20_000,
    seed: int = 0,
) -> pd.DataFrame:
    """Return what was `observed` of each measure, and whether it `fits` the range `low` to `high`.

    That is where so many simulated games would fall, with the same players. The ranges are as wide as they
    must be for notes from the model to fit them all nineteen times in twenty. `verdict` also says where they
    are too wide to tell much, and `games_needed` how many games would do. Where it cannot be told for another
    reason, `why` gives that. If one game decides whether a measure fits, or moves its figure a long way,
    `why` names that game. The table is displayed under its `attrs["account"]` of how the notes were taken.
    """
    if strategy is None:
        strategy = default_player(rules)
    real, how_read, assumptions = prepare_games(played, rules, strategy, seed)
    pace = check_positive("seconds_a_turn", seconds_a_turn)
    games = max(check_int("games", games, 2, MAX_SIMULATED_GAMES), _SIMULATED_PER_REAL_GAME * len(real))
    # The solitaire's model has no pace, so its minutes do not say how far a game got.
    real["turns_reached"] = real.turns.fillna(real.minutes * 60 / pace).where(real.players > 1)

    models = {
        players: simulate_model(rules_for_players(rules, players), strategy, games, seed, pace)
        for players in sorted(set(real.players))
    }
    setup = models[max(models)].attrs | {"seconds_a_turn": pace}
    models = {players: _with_borrowed_winners(model, seed) for players, model in models.items()}
    if share_stopped := max(model.stopped.mean() for model in models.values()):
        assumptions.append(
            f"The turn limit stops up to {100 * share_stopped:.3g}% of the model's games, so turns, minutes"
            " and captures are counted up to it, in the model and in the notes."
        )

    results = _check_measures(real, models, seed)
    if not results:
        raise NothingToCheck("no game in the notes has a result that the model could be checked against")
    hangs_on = {}
    for name, game, result_without in _influential_games(real, results, models, seed):
        hangs_on[name] = real.name[game]
        results[name] = _with_warning(results[name], name, real.name[game], result_without)
    assumptions += ask_to_check(hangs_on.values())

    setup |= {
        "spreads": _histograms(real, models, pace),
        "hangs_on": hangs_on,
        "assumed": assumptions,
        "account": [*how_read, *assumptions],
    }
    table = pd.DataFrame.from_dict({name: result._asdict() for name, result in results.items()}, "index")
    return attach_setup(TableWithAccount(table.rename_axis("measure").assign(seed=seed)), setup)


def _with_borrowed_winners(model: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Give each game that nobody won the winners of a random game that somebody did.

    Wins are measured only in games that somebody won, so any game of a replicate must be able to be one.
    """
    model = model.copy()
    has_no_winner = model.won_0.isna()
    won_games = model.index[~has_no_winner]
    if len(won_games):
        lenders = np.random.default_rng(seed).choice(won_games, len(model))[has_no_winner]
        columns = ["winner", *WON_COLUMNS]
        model.loc[has_no_winner, columns] = model.loc[lenders, columns].to_numpy()
    model.attrs = {}  # pandas would copy them in every operation.
    return model


def _is_solitaire(models: _Models) -> bool:
    return max(models) == 1


# The test


def _check_measures(real: pd.DataFrame, models: _Models, seed: int) -> dict[str, _Result]:
    """Return the result for each measure that some real game has."""
    # Every game of the solitaire has the same turns, and so the model has no spread in minutes.
    names = ["score"] if _is_solitaire(models) else list(PLAYTEST_MEASURES)
    terms_by_name = {}
    for name in names:
        terms = _real_terms(PLAYTEST_MEASURES[name], real, models)
        if terms.weights.any():
            terms_by_name[name] = terms
    if not terms_by_name:
        return {}

    replicates = _draw_replicates(real, terms_by_name, models, np.random.default_rng(seed))
    means = replicates.mean(axis=1)
    lows, highs = _simultaneous_ranges(replicates)
    return {
        name: _result(name, real, terms, models, means[i], lows[i], highs[i])
        for i, (name, terms) in enumerate(terms_by_name.items())
    }


def _real_terms(measure: PlaytestMeasure, real: pd.DataFrame, models: _Models) -> _Terms:
    """Return each real game's terms. One that was given up gets those that it would be expected to reach."""
    terms = np.column_stack(measure.terms(real))  # Its columns are the numerator and the denominator.
    is_known = ~np.isnan(terms.sum(axis=1))
    is_finished = ~real.given_up.to_numpy()
    turns_reached = real.turns_reached.to_numpy()
    weights = (is_known & is_finished).astype(float)

    for players, model in models.items():
        model_terms = np.column_stack(measure.terms(model))
        is_in_group = (real.players == players).to_numpy()
        is_imputed = is_in_group & ~is_finished & ~np.isnan(turns_reached)
        if np.isnan(model_terms).any():  # Nobody has that seat, or nobody ever wins.
            weights[is_in_group] = 0
        elif is_imputed.any():
            imputed = mean_of_longer_games(turns_reached[is_imputed], model.turns.to_numpy(), model_terms)
            terms[is_imputed] = np.fmax(imputed, terms[is_imputed])
            # If only some finished games have this measure, the imputed ones must not outweigh them. So
            # their weight is the share that have it, in the first of these groups that is not empty.
            groups = (is_in_group & is_finished, is_finished, is_imputed)
            peers = next(group for group in groups if group.any())
            weights[is_imputed] = is_known[peers].mean()

    numerators, denominators = np.nan_to_num(terms).T * weights
    return _Terms(weights, numerators, denominators)


def _draw_replicates(
    real: pd.DataFrame, terms_by_name: Mapping[str, _Terms], models: _Models, rng: np.random.Generator
) -> Floats:
    """Return each measure's value in each replicate, indexed by [measure, replicate]."""
    weights = np.column_stack([terms.weights for terms in terms_by_name.values()])
    sums = np.zeros((_REPLICATES, 2, len(terms_by_name)))
    for players, model in models.items():
        by_measure = np.array([PLAYTEST_MEASURES[name].terms(model) for name in terms_by_name])
        by_game = np.nan_to_num(by_measure.T.copy())  # The copy keeps a game's terms together, for speed.
        for game_weights in weights[(real.players == players) & weights.any(axis=1)]:
            drawn_games = rng.integers(len(model), size=_REPLICATES)
            sums += game_weights * by_game.take(drawn_games, axis=0)
    numerators = sums[:, 0]
    denominators = sums[:, 1]
    return (numerators / denominators).T


def _simultaneous_ranges(replicates: Floats) -> tuple[Floats, Floats]:
    """Return each measure's low and high end, by the method of extreme ranks.

    The same number of replicates is trimmed from both ends of every measure. That number is the greatest that
    leaves no more than the `FALSE_ALARM_RATE` of the replicates outside any range.
    """
    # A replicate's extreme rank is how many lie as far out as it does, where it is the most extreme.
    from_both_ends = pd.DataFrame(np.vstack([replicates, -replicates]).round(9))
    extreme_ranks = from_both_ends.rank(axis=1, method="max").min()
    trim = int(np.sort(extreme_ranks)[int(FALSE_ALARM_RATE * _REPLICATES)]) - 1
    trim = min(trim, int(FALSE_ALARM_RATE / 2 * _REPLICATES))
    ordered = np.sort(replicates, axis=1)
    return ordered[:, trim], ordered[:, -1 - trim]


def _result(
    name: str, real: pd.DataFrame, terms: _Terms, models: _Models, expected: float, low: float, high: float
) -> _Result:
    """Return one measure's result, given the mean and the range of its replicates."""
    measure = PLAYTEST_MEASURES[name]
    observed = terms.numerators.sum() / terms.denominators.sum()
    games = int(np.count_nonzero(terms.weights[~real.given_up]))

    # The range narrows with the square root of the number of games.
    tolerance = measure.tolerance * expected if measure.is_tolerance_relative else measure.tolerance
    games_needed = 1
    if tolerance:
        games_needed = max(ceil(terms.weights.sum() * ((high - low) / 2 / tolerance) ** 2), 1)

    obstacle = ""
    is_unseen = real.given_up & real.turns_reached.isna()
    if is_unseen.any():
        low, high = _widen_for_unseen_games(measure, real, is_unseen, terms, models, expected, (low, high))
        is_too_wide = games >= games_needed and (high - low) / 2 > tolerance
        if is_unseen.mean() > _MOST_UNSEEN or is_too_wide:
            obstacle = "too many games were given up with no length"
    if name in _LENGTH_MEASURES and _may_have_passed_turn_limit(real, terms, models):
        high = np.inf
        obstacle = "the notes have no turns, and the turn limit stops some of the model's games"

    fits = bool(_is_in_range(observed, low, high))
    if not fits:
        verdict = MISFIT
    elif obstacle:
        verdict = CANNOT_TELL
    elif games < games_needed:
        verdict = TOO_FEW
    else:
        verdict = FITS
    why = obstacle if fits else ""
    return _Result(observed, expected, low, high, fits, verdict, games, games_needed, why)


def _is_in_range(observed: Floats, low: float, high: float) -> _Flags:
    return (low - _ROUNDING <= observed) & (observed <= high + _ROUNDING)


def _may_have_passed_turn_limit(real: pd.DataFrame, terms: _Terms, models: _Models) -> bool:
    """Return whether a real game whose turns are unknown may well have gone on where the model's stop."""
    share_stopped = {players: model.stopped.mean() for players, model in models.items()}
    players_of_games = real.players[(terms.weights > 0) & real.turns.isna()]
    return bool(players_of_games.map(share_stopped).sum() > _NEGLIGIBLE_STOPPED_GAMES)


def _widen_for_unseen_games(
    measure: PlaytestMeasure,
    real: pd.DataFrame,
    is_unseen: pd.Series,
    terms: _Terms,
    models: _Models,
    expected: float,
    ends: tuple[float, float],
) -> Floats:
    """Return the range's ends, given that the games with no length may have been the highest or the lowest.

    Each end moves out by the worst bias. Its distance from the mean also grows, as fewer games were seen.
    """
    bias = np.zeros(2)
    share_seen = 0.0
    possible_values: list[float] = []
    for players, model in models.items():
        is_in_group = (real.players == players).to_numpy()
        weight = terms.weights[is_in_group].sum() / terms.weights.sum()
        if not weight:
            continue
        numerators, denominators = measure.terms(model)
        share_of_group_seen = 1 - is_unseen[is_in_group].mean()
        bias += weight * selection_bias_bounds(numerators, denominators, share_of_group_seen)
        share_seen += weight * share_of_group_seen
        values = numerators / denominators
        possible_values += [values.min(), values.max()]
    wider_ends = expected + bias + (np.array(ends) - expected) / share_seen**0.5
    return np.clip(wider_ends, min(possible_values), max(possible_values))


# The games that a result hangs on


def _influential_games(
    real: pd.DataFrame, results: Mapping[str, _Result], models: _Models, seed: int
) -> Iterator[tuple[str, int, _Result]]:
    """Yield each measure that hangs on one game, with that game and the measure's result without it.

    An approximation finds the game, and the check is then run again without it. So what is said of it is what
    a user gets by deleting its row.
    """
    results_without: dict[int, dict[str, _Result]] = {}
    for name, result in results.items():
        game = _most_influential_game(PLAYTEST_MEASURES[name], result, real, models)
        if game is None:
            continue
        if game not in results_without:
            results_without[game] = _check_measures(real.drop(index=game), models, seed)
        rerun = results_without[game].get(name)
        if rerun and _is_changed(result, rerun.observed, rerun.fits):
            yield name, game, rerun


def _most_influential_game(
    measure: PlaytestMeasure, result: _Result, real: pd.DataFrame, models: _Models
) -> int | None:
    """Leave out each game in turn. Of those that change the result, return the one that moves it the most."""
    weights, numerators, denominators = _real_terms(measure, real, models)
    if np.count_nonzero(denominators) < 2:
        return None

    # Each game is set against the model's games with as many players, since those leave the range with it.
    model_means = {}
    for players, model in models.items():
        model_numerators, model_denominators = measure.terms(model)
        model_means[players] = model_numerators.sum() / model_denominators.sum()
    residuals = np.nan_to_num(numerators - real.players.map(model_means).to_numpy() * denominators)
    means_without = (residuals.sum() - residuals) / (denominators.sum() - denominators)
    shifts = means_without - residuals.sum() / denominators.sum()
    observed_without = result.observed + shifts

    # Fewer games have a wider range. Shrinking the figure's distance from the middle comes to the same.
    distances = (observed_without - result.expected) * np.sqrt(1 - weights / weights.sum())
    fits_without = _is_in_range(result.expected + distances, result.low, result.high)
    influences = np.abs(shifts) * _is_changed(result, observed_without, fits_without)

    # If several games move it alike, as wins do, the verdict is close and no one of them decides it.
    strongest = np.flatnonzero(np.isclose(influences, influences.max()))
    return int(real.index[strongest[0]]) if len(strongest) == 1 else None


def _is_changed(result: _Result, observed: Floats | float, fits: _Flags | bool) -> _Flags:
    """Return whether the verdict changes, or the figure moves by over half the width of the range."""
    half_width = (result.high - result.low) / 2
    has_moved = np.abs(observed - result.observed) > half_width + _ROUNDING
    return np.logical_or(fits != result.fits, has_moved)


def _with_warning(result: _Result, name: str, game_name: str, result_without: _Result) -> _Result:
    """Add to a result's `why` that it hangs on this game."""
    figure = PLAYTEST_MEASURES[name].format(result_without.observed)
    outcome = FITS if result_without.fits else MISFIT
    warning = f"it hangs on {game_name}, without which it is {figure} and {outcome}"
    return result._replace(why=f"{result.why}; {warning}" if result.why else warning)


# What the chart shows


def _histograms(real: pd.DataFrame, models: _Models, pace: float) -> dict[str, Any]:
    """Return, for each column, its real values and a histogram of the model's for the same mix of players."""
    columns = ("score",) if _is_solitaire(models) else (*_LENGTH_MEASURES, "winner")
    histograms = {}
    for column in columns:
        shown = real[real[column].notna() & (~real.given_up | real.turns_reached.notna())]
        model_values = {players: models[players][column].dropna() for players in set(shown.players)}
        if shown.empty or any(values.empty for values in model_values.values()):
            continue
        unit = pace / 60 if column == "minutes" else 1
        edges = _bin_edges(shown[column], list(model_values.values()), unit)
        shares = np.zeros(len(edges) - 1)
        for players, values in model_values.items():
            counts, _ = np.histogram(values, edges)
            shares += counts / len(values) * (shown.players == players).mean()
        histograms[column] = {
            "edges": edges.tolist(),
            "shares": shares.tolist(),
            "real": shown[column].tolist(),
            "given_up": shown.given_up.tolist(),
        }
    return histograms


def _bin_edges(real_values: pd.Series, model_values: list[pd.Series], unit: float) -> Floats:
    """Return bins that each hold as many possible values, which are the multiples of `unit`."""
    highest = max(real_values.max(), *(values.quantile(_TOP_QUANTILE) for values in model_values))
    # A house rule's fines can take a score below 0.
    lowest = min(0, real_values.min(), *(values.min() for values in model_values))
    width = unit * ceil((highest - lowest) / unit / _MOST_BINS + _ROUNDING)
    return np.arange(lowest - unit / 2, highest + width, width)
