"""`summarize`, which estimates each measure in one batch, and `compare`, which estimates its change."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.core.game.game import SetUp, game_named
from simlib.core.inputs.checks import plural
from simlib.core.measures.intervals import (
    Estimate,
    Numbers,
    are_all_alike,
    independent_difference,
    linearise_ratio,
    paired_mean,
    widest_difference,
)
from simlib.core.measures.measure import Measures, parse_user_measures
from simlib.study.batches import caveats_of, game_ids, reading_games, seed_cell, stopped_games
from simlib.study.measuring import MeasureValues, apply_measures, measures_of, note_measures

_NOTE_ON_ONE_SIDE = "A rule's note has no value in games without that rule, so no change in it is known"


def summarize(games: pd.DataFrame, *, measures: Measures | None = None) -> pd.DataFrame:
    """Return each measure of a batch, by name, with its 95% interval from `low` to `high`.

    `measures` adds some of your own. `games` counts those in which a measure has a value.
    A measure that the turn limit cut off has bounds, and no `value`.
    """
    user_measures = parse_user_measures(measures)
    with reading_games(games) as game:
        values_by_name = apply_measures(measures_of(game, games) | user_measures, games)
    rows = [(*values.estimate(), int(values.is_counted.sum())) for values in values_by_name.values()]
    table = pd.DataFrame(rows, pd.Index(values_by_name, name="measure"), [*Estimate._fields, "games"])
    table = table.assign(seed=seed_cell(games.attrs))
    return attach_setup(table, games.attrs, _remark_on_stopped_games(user_measures, games))


def compare(first: pd.DataFrame, second: pd.DataFrame, *, measures: Measures | None = None) -> pd.DataFrame:
    """Return what changes from one batch to another. `value` is `second` minus `first`, with a 95% interval.

    Every game of both counts, and those that met the same luck are paired. `measures` adds some of your own.
    A quantile is compared only if it is one of those, and is never paired. A rule's note that only one side
    keeps has that side's value, and no change.
    """
    user_measures = parse_user_measures(measures)
    first_values, second_values = measure_both(first, second, user_measures)
    return change_table(first, second, first_values, second_values, user_measures)


def measure_both(
    first: pd.DataFrame, second: pd.DataFrame, user_measures: Measures
) -> tuple[dict[str, MeasureValues], dict[str, MeasureValues]]:
    """Check two batches, and return the values in each of the measures that `compare` gives."""
    with reading_games(first) as game, reading_games(second) as second_game:
        if game is not second_game:
            raise ValueError(f"cannot compare {game.title} with {second_game.title}")
        first_measures = measures_of(game, first, second)
        second_measures = measures_of(game, second, first)
        names = [
            name
            for name, measure in first_measures.items()
            if name in second_measures and not measure.quantile
        ]
        first_measures = {name: first_measures[name] for name in names} | dict(user_measures)
        second_measures = {name: second_measures[name] for name in names} | dict(user_measures)
        return apply_measures(first_measures, first), apply_measures(second_measures, second)


def change_table(
    first: pd.DataFrame,
    second: pd.DataFrame,
    first_values: Mapping[str, MeasureValues],
    second_values: Mapping[str, MeasureValues],
    user_measures: Measures,
) -> pd.DataFrame:
    """Return the table that `compare` gives, from the values that `measure_both` gave."""
    pairs = _pair_games(first, second)
    rows = []
    for before, after in zip(first_values.values(), second_values.values(), strict=True):
        usable_pairs = None if before.measure.quantile else pairs
        change = estimate_change(before, after, usable_pairs)
        rows.append((before.estimate().value, after.estimate().value, *change, usable_pairs is not None))
    columns = ["first", "second", *Estimate._fields, "paired"]
    table = pd.DataFrame(rows, pd.Index(first_values, name="measure"), columns)
    table = table.assign(games=min(len(first), len(second)), seed=seed_cell(second.attrs))

    remarks = []
    if remark := _remark_on_stopped_games(user_measures, first, second):
        remarks.append(remark)
    notes_on_one_side = note_measures(first.attrs).keys() ^ note_measures(second.attrs).keys()
    if notes_on_one_side - user_measures.keys():
        remarks.append(_NOTE_ON_ONE_SIDE)
    setup = second.attrs | {"against": first.attrs} | caveats_of(first.attrs, second.attrs)
    return attach_setup(table, setup, ". ".join(remarks))


def attach_setup(table: pd.DataFrame, setup: SetUp, remark: str = "") -> pd.DataFrame:
    """Put a set-up in a table's `attrs`, and return the table with any caveats in a column `note`."""
    table.attrs = dict(setup)
    caveats = [game_named(setup["game"]).caveat, *setup.get("caveats", []), remark]
    note = ". ".join(caveat for caveat in caveats if caveat)
    return table.assign(note=note) if note else table


def _remark_on_stopped_games(user_measures: Measures, *batches: pd.DataFrame) -> str:
    """Return a remark on the games that the turn limit stopped. It is empty if there are none."""
    count = 0
    for games in batches:
        is_stopped = stopped_games(games)
        if is_stopped is not None:
            count += int(is_stopped.sum())
    if not count:
        return ""
    remark = f"The turn limit stopped {plural(count, 'game')}, so some measures are bounds"
    if any(measure.if_stopped == "unknown" for measure in user_measures.values()):
        remark += ". A Measure of your own has the widest bounds, unless you give it if_stopped"
    return remark


# Pairing. Two games with the same seed and number met the same luck, so their difference has less noise.


class Pairs(NamedTuple):
    """The games that either of two batches holds, numbered so that the two games of a pair share a number."""

    first: NDArray[np.intp]  # The number of each row of the first batch.
    second: NDArray[np.intp]  # The number of each row of the second.
    games: int  # How many numbers there are.


def _pair_games(first: pd.DataFrame, second: pd.DataFrame) -> Pairs | None:
    """Match the games of two batches. Return None if no game is in both."""
    first_seeds = first.attrs["seed"]
    second_seeds = second.attrs["seed"]
    all_seeds = np.union1d(first_seeds, second_seeds)
    if len(all_seeds) == np.size(first_seeds) + np.size(second_seeds):
        return None  # They share no seed.

    first_ids = game_ids(first, all_seeds)
    second_ids = game_ids(second, all_seeds)
    if first_ids is None or second_ids is None:
        raise ValueError("batches of one seed are paired by their column game, which one of these lacks")
    numbers, distinct_ids = pd.factorize(np.concatenate([first_ids, second_ids]))
    if len(distinct_ids) == len(numbers):
        return None
    return Pairs(numbers[: len(first_ids)], numbers[len(first_ids) :], len(distinct_ids))


def estimate_change(before: MeasureValues, after: MeasureValues, pairs: Pairs | None) -> Estimate:
    """Estimate a measure's change between two batches, of which some games or all may be paired."""
    old = before.estimate()
    new = after.estimate()
    if pairs is None or not np.isfinite([*old, *new]).all():
        return independent_difference(new, old)
    old_terms, old_reach = _terms_by_game(before, pairs.first, pairs.games)
    new_terms, new_reach = _terms_by_game(after, pairs.second, pairs.games)
    _, low, high = paired_mean(new_terms - old_terms, max(old_reach, new_reach))
    return Estimate(new.value - old.value, low, high).within(widest_difference(new, old))


def _terms_by_game(values: MeasureValues, numbers: NDArray[np.intp], games: int) -> tuple[Numbers, float]:
    """Return a term for each game of either batch, whose mean is the estimate, and how far one might move.

    A game that this batch lacks or does not count adds nothing, and the others weigh that much more.
    """
    counted_numbers = numbers[values.is_counted]
    numerators = np.zeros(games)
    numerators[counted_numbers] = values.least[values.is_counted]
    denominators = np.zeros(games)
    denominators[counted_numbers] = 1 if values.per is None else values.per[values.is_counted]
    terms = linearise_ratio(numerators, denominators)

    if values.is_share or are_all_alike(terms):
        least, most = values.span
        reach = (most - least) * games / np.count_nonzero(denominators)
    else:
        reach = np.ptp(terms)
    return terms - values.less, reach
