"""Which measures a table of games has, their values in each game, and the estimates that those give."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.core.game.game import AnyGame, SetUp, game_named
from simlib.core.inputs.checks import ORDINALS, plural, short_repr
from simlib.core.measures.intervals import (
    ANY_NUMBER,
    UNKNOWN,
    Estimate,
    Numbers,
    Span,
    mean,
    proportion,
    quantile,
    ratio,
)
from simlib.core.measures.measure import HOUSE_FLAGS, Column, Measure, Measures
from simlib.study.batches import stopped_games

Mask = NDArray[np.bool_]  # True or false for each game.


# Which measures a table has


def measures_of(game: AnyGame, games: pd.DataFrame, *other_tables: pd.DataFrame) -> dict[str, Measure]:
    """Return the game's own measures, and those that typed rules bring to this table or to the others.

    The others are those that it is shown beside. They may not have been checked yet.
    """
    tables = [table for table in (games, *other_tables) if setup_of(table).get("game") == game.name]
    measures = dict(game.measures_in(games))
    for name, measure in HOUSE_FLAGS.items():
        if any(name in table for table in tables):
            measures[name] = measure
    return measures | note_measures(*(table.attrs for table in tables))


def setup_of(table: object) -> SetUp:
    """Return the set-up of something that a user gave as a table. It is empty if that has none."""
    return getattr(table, "attrs", {})


def note_measures(setup: SetUp, *other_setups: SetUp) -> dict[str, Measure]:
    """Return a measure of the last value of each typed rule's note, for games of this set-up.

    It has its column's name, or a name such as `note_eaten` if another measure has that. A note that only
    the other set-ups keep has no value: a count of captures would not have stayed at its first one.
    """
    names_in_use = [*game_named(setup["game"]).measures(), *HOUSE_FLAGS, "wins"]
    own_labels = _note_labels(setup)
    all_labels = dict(own_labels)
    for other_setup in other_setups:
        all_labels |= _note_labels(other_setup)

    measures = {}
    for column, label in all_labels.items():
        name = f"note_{column}" if column in names_in_use else column
        if column in own_labels:
            measures[name] = Measure(label, partial(_note_values, column))
        else:
            measures[name] = Measure(label, _no_values, if_stopped="settled")
    return measures


def _note_labels(setup: SetUp) -> dict[str, str]:
    """Return the name of each column of notes, with a label for people to read."""
    notes: Mapping[str, Any] = setup.get("notes", {})
    labels = {}
    for name, first_value in notes.items():
        label = f"Note “{name.replace('_', ' ')}”"
        if isinstance(first_value, list):
            for seat in range(len(first_value)):
                labels[f"{name}_{seat}"] = f"{label} of the {ORDINALS[seat]} player"
        else:
            labels[name] = label
    return labels


def _note_values(column: str, games: pd.DataFrame) -> pd.Series:
    return games[column] if column in games else _no_values(games)


def _no_values(games: pd.DataFrame) -> pd.Series:
    return pd.Series(np.nan, games.index)


# A measure's values, and their estimate


@dataclass(frozen=True)
class MeasureValues:
    """A measure's value in each game of one batch.

    Each game's value lies from `least` to `most`. The two differ only if the turn limit stopped that game.
    """

    measure: Measure
    least: Numbers
    most: Numbers
    per: Numbers | None  # Each game's denominator, if the measure is a rate.
    is_counted: Mask  # Whether each game counts towards the estimate.
    is_share: bool  # Whether the measure is a share of games.
    less: float  # The fixed amount that is taken off the estimate.

    @property
    def percent(self) -> bool:
        """Whether the estimate is shown as a percentage."""
        return self.is_share if self.measure.percent is None else self.measure.percent

    @cached_property
    def is_known(self) -> bool:
        """Whether the turn limit hides the value of no game that counts."""
        return np.array_equal(self.least[self.is_counted], self.most[self.is_counted])

    @cached_property
    def span(self) -> Span:
        """The measure's span. If it declares none, the span stops at 0, or at 100%, if no game goes past."""
        if self.measure.span:
            return self.measure.span
        if self.is_share:
            return 0, 1
        per = np.ones(self.is_counted.sum()) if self.per is None else self.per[self.is_counted]
        is_never_negative = (self.least[self.is_counted] >= 0).all() and (per >= 0).all()
        is_part_of_whole = self.percent and (self.most[self.is_counted] <= per).all()
        lowest = 0 if is_never_negative else -np.inf
        highest = 1 if is_part_of_whole else np.inf
        return lowest, highest

    def estimate(self) -> Estimate:
        """Return the measure's estimate. If it depends on games that were stopped, it has only bounds."""
        if not self.is_counted.any():
            return UNKNOWN
        estimate = self._estimate_from(self.least, -np.inf)
        if not self.is_known:
            upper = self._estimate_from(self.most, np.inf)
            # A quantile may be the same whatever the stopped games would have come to.
            value = estimate.value if estimate.value == upper.value else np.nan
            estimate = Estimate(value, estimate.low, upper.high)
        value, low, high = estimate.within(self.span)
        return Estimate(value - self.less, low - self.less, high - self.less)

    def _estimate_from(self, by_game: Numbers, open_end: float) -> Estimate:
        """Apply the interval that suits the measure. A mean or a rate of unbounded values is `open_end`."""
        values = by_game[self.is_counted]
        if self.measure.quantile:
            with np.errstate(invalid="ignore"):
                return quantile(values, self.measure.quantile)
        if self.is_share:
            return proportion(int(values.sum()), len(values))
        if np.isinf(values).any():
            return Estimate(open_end, *ANY_NUMBER)
        if self.per is None:
            return mean(values, self.span)
        return ratio(values, self.per[self.is_counted], self.span)


def apply_measure(measure: Measure, games: pd.DataFrame) -> MeasureValues:
    """Return a measure's values in a table of games."""
    return _measure_values(measure, games, _stopped_mask(games))


def apply_measures(measures: Measures, games: pd.DataFrame) -> dict[str, MeasureValues]:
    """Return each measure's values in a table of games, by its name."""
    is_stopped = _stopped_mask(games)
    return {name: _measure_values(measure, games, is_stopped) for name, measure in measures.items()}


def _stopped_mask(games: pd.DataFrame) -> Mask:
    is_stopped = stopped_games(games)
    return np.zeros(len(games), bool) if is_stopped is None else is_stopped


def _measure_values(measure: Measure, games: pd.DataFrame, is_stopped: Mask) -> MeasureValues:
    values, are_truths = _evaluate(measure, measure.of, games)
    if measure.if_stopped == "unknown":
        values = np.where(is_stopped, np.nan, values)
    per = None
    if measure.per:
        per, _ = _evaluate(measure, measure.per, games)
    if np.isinf(values).any() or (per is not None and np.isinf(per).any()):
        raise ValueError(
            f"measure {measure.label!r} is infinite in some games: to divide by a count, give per"
        )

    is_counted = ~np.isnan(values)
    if per is not None:
        is_counted &= ~np.isnan(per)
    if measure.among:
        among, _ = _evaluate(measure, measure.among, games)
        is_counted &= among > 0
    if measure.span and per is None:
        is_outside = np.clip(values, *measure.span) != values
        if is_outside[is_counted].any():
            raise ValueError(f"measure {measure.label!r} lies outside its span {measure.span} in some games")

    least = most = values
    if is_stopped.any() and measure.if_stopped != "settled":
        least, most = _bounds(measure, values, are_truths, is_stopped)
        is_counted |= is_stopped  # Such a game might have come to count, and counting it gives wider bounds.
    is_share = are_truths and not measure.per and not measure.quantile
    less = measure.less(games) if measure.less else 0
    return MeasureValues(measure, least, most, per, is_counted, is_share, less)


def _bounds(measure: Measure, values: Numbers, are_truths: bool, is_stopped: Mask) -> tuple[Numbers, Numbers]:
    """Return the least and the most that each game could come to, by what the measure declares."""
    if measure.per:
        lowest, highest = ANY_NUMBER  # A rate's span is that of the whole rate, and not of one game's count.
    elif are_truths:
        lowest, highest = 0, 1
    else:
        lowest, highest = measure.span or ANY_NUMBER
    is_missing = np.isnan(values)
    may_fall = is_stopped & (is_missing | (measure.if_stopped == "at most"))
    may_rise = is_stopped & (is_missing | (measure.if_stopped == "at least"))
    return np.where(may_fall, lowest, values), np.where(may_rise, highest, values)


def _evaluate(measure: Measure, function: Column, games: pd.DataFrame) -> tuple[Numbers, bool]:
    """Call one of a measure's functions. Return a number for each game, and whether those are truths."""
    try:
        result: Any = function(games)
    except Exception as error:
        raise ValueError(f"measure {measure.label!r} raised {type(error).__name__}: {error}") from error
    if np.shape(result) != (len(games),):
        got = f"{len(result):,}" if np.ndim(result) == 1 else short_repr(result)
        raise ValueError(
            f"measure {measure.label!r} must give a value for each of {plural(len(games), 'game')}, not {got}"
        )

    series = pd.Series(result, copy=False)
    if series.dtype == object:
        series = series.convert_dtypes()
    if series.dtype.kind not in "biuf":
        raise ValueError(
            f"measure {measure.label!r} must give numbers, or true and false, not {series.dtype}"
        )
    are_truths = series.dtype.kind == "b"
    return series.to_numpy(float, na_value=0 if are_truths else np.nan), are_truths
