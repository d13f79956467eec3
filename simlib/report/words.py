"""Numbers, players and changes of rule in words. Prose, tables and figures all round by `format_number`."""

from collections.abc import Callable
from math import ceil, floor, isfinite, isnan, log10

import pandas as pd

from simlib.core.measures.intervals import Estimate
from simlib.core.rules.rules import BaseRules
from simlib.report.rows import (
    CUT_OFF_MESSAGE,
    MOST_UNFINISHED,
    NoAnswer,
    TableRow,
    require_usable,
    rules_in,
    unfinished_in,
)
from simlib.study.phrases import join_words, player_kind, rule_differences
from simlib.study.wording import worded

Quantity = TableRow | float  # A number, or a usable row that stands for its value.


def _value_of(quantity: Quantity) -> float:
    value = float(quantity) if isinstance(quantity, int | float) else require_usable(quantity).value
    if isnan(value):
        raise NoAnswer(CUT_OFF_MESSAGE)
    return value


def format_number(quantity: Quantity, rounding: Callable[[float], int] = round) -> str:
    """Return a number that is whole from 10 up, and has two significant digits below that."""
    value = _value_of(quantity)
    if value == 0:
        return "0"
    decimals = max(1 - floor(log10(abs(value))), 0)
    # The error of floating point is removed first, or `floor` might take 0.29 down to 0.28.
    digits = rounding(round(value * 10**decimals, 9))
    return f"{digits / 10**decimals:,.12g}"


def format_amount(row: TableRow, factor: float = 1, prefix: str = "") -> str:
    """Return a mean or a quantile, times the factor, after a prefix such as "about ".

    If the turn limit cut it off, return its bound, as in "over 20".
    """
    if isnan(row.value):
        return f"over {format_number(max(factor * row.low, 0.0), floor)}"
    return prefix + format_number(factor * row.value)


def with_unit(number: str, unit: str) -> str:
    """Put the unit after a number in words, as in "about 1 minute" or "over 20 minutes"."""
    return f"{number} {unit}" if number.split()[-1] == "1" else f"{number} {unit}s"


def percent_figure(share: float) -> str:
    """Return a share in per cent, without the sign. Only a certainty is written as 0 or 100."""
    if 0.995 <= share < 1:
        return "over 99"
    if 0 < share < 0.001:
        return "under 0.1"
    return format_number(100 * float(share))


def percent(share: Quantity) -> str:
    """Return a share in per cent, as in "76%"."""
    return f"{percent_figure(_value_of(share))}%"


def percent_or_bounds(row: TableRow) -> str:
    """Return a share that unfinished games do not bias, or its bounds if the turn limit leaves it open."""
    if isnan(row.value):
        return f"between {format_number(100 * row.low, floor)}% and {format_number(100 * row.high, ceil)}%"
    return percent(float(row.value))


def percent_points(difference: Quantity) -> str:
    """Return the size of a difference of shares, as in "3 percentage points".

    The report keeps "points" alone for a score.
    """
    return with_unit(percent_figure(abs(_value_of(difference))), "percentage point")


def format_range(low: str, high: str) -> str:
    return low if low == high else f"{low} to {high}"


def format_cell(row: TableRow, is_share: bool = True, signed: bool = False, factor: float = 1) -> str:
    """Return a value with its interval, which is rounded outwards, as in "76% (75 to 77)".

    A signed share is in percentage points and has no unit, so the heading of its column must say so.
    """
    if isnan(row.value) and isnan(row.low):
        return "nothing to count"
    estimate = Estimate(float(factor * row.value), float(factor * row.low), float(factor * row.high))
    if all(map(isfinite, estimate)):
        text = _format_finite_estimate(estimate, is_share, signed)
    else:
        text = worded(estimate, is_share, signed, 2, unit="" if signed else None)
    if unfinished_in(row) > MOST_UNFINISHED and not isnan(row.value):
        text += ", but many did not end"
    return text


def _format_finite_estimate(estimate: Estimate, is_share: bool, signed: bool) -> str:
    factor = 100 if is_share else 1
    value = percent(estimate.value) if is_share and not signed else format_number(factor * estimate.value)
    low = format_number(factor * estimate.low, floor)
    high = format_number(factor * estimate.high, ceil)
    return f"{_with_sign(value, signed)} ({_with_sign(low, signed)} to {_with_sign(high, signed)})"


def _with_sign(number: str, shows_plus: bool) -> str:
    """Give a negative number a true minus sign, and any other a plus sign if one is wanted."""
    if number.startswith("-"):
        return f"−{number[1:]}"
    return f"+{number}" if shows_plus else number


def describe_sample(table: pd.DataFrame) -> str:
    """Return a sentence that gives the number of games behind a table's rows, and their seed."""
    sizes = format_range(f"{table.games.min():,}", f"{table.games.max():,}")
    return f"{sizes} games a set-up, seed {table.seed.iloc[0]}."


def capitalize(words: str) -> str:
    """Make the first letter a capital. Unlike `str.capitalize`, this leaves the others alone."""
    return words[:1].upper() + words[1:]


def kind_with_article(strategy: str) -> str:
    """Return the kind of player that a strategy stands for, as in "an expert"."""
    kind = player_kind(strategy)
    article = "an" if kind[0] in "aeiou" else "a"
    return f"{article} {kind}"


def kind_plural(strategy: str) -> str:
    """Return the kind of player that a strategy stands for, as in "experts"."""
    return "children" if strategy == "child" else f"{player_kind(strategy)}s"


def kind_labels(table: pd.DataFrame) -> pd.Series:
    """Return a label such as "Careful player" for each row, whose `series` names a strategy."""
    return table.series.map(player_kind).map(capitalize)


def with_kind_labels(table: pd.DataFrame) -> pd.DataFrame:
    """Put those labels in place of the strategies' names, for a chart that labels each series."""
    return table.assign(series=kind_labels(table))


def change_labels(table: pd.DataFrame, standard: BaseRules) -> list[str]:
    """Return how each row's rules differ from the standard ones."""
    return [join_words(rule_differences(rules_in(row), standard)) for row in table.itertuples()]
