"""Numbers and lists in words. Prose, tables and figures all round a number by `about`."""

from collections.abc import Callable, Iterable, Sequence
from math import ceil, floor, isfinite, isnan, log10

import pandas as pd

from simlib.core.measures.intervals import Estimate
from simlib.core.rules.rules import BaseRules
from simlib.games import MEASURES
from simlib.printing.lettering import printable
from simlib.report.tables import CUT_OFF, MOST_UNFINISHED, Found, NoAnswer, rules_in, sound
from simlib.study.phrases import differences, kind_of, listing
from simlib.study.wording import worded


def _value(found: Found | float) -> float:
    if isnan(value := float(found) if isinstance(found, int | float) else sound(found).value):
        raise NoAnswer(CUT_OFF)
    return value


def about(found: Found | float, rounded: Callable[[float], int] = round) -> str:
    """Of a number, or of a row's value: whole from 10 up, and below that with two significant digits."""
    if not (value := _value(found)):
        return "0"
    digits = max(1 - floor(log10(abs(value))), 0)
    return f"{rounded(round(value * 10**digits, 9)) / 10**digits:,.12g}"


def amount(found: Found, times: float = 1, roughly: str = "") -> str:
    """A mean or a quantile, or its bound if the turn limit cut it off."""
    if isnan(found.value):
        return f"over {about(max(times * found.low, 0.0), floor)}"
    return roughly + about(times * found.value)


def with_unit(number: str, unit: str) -> str:
    """Put the unit after a number in words, as in "about 1 minute" or "over 20 minutes"."""
    return f"{number} {unit}" if number.split()[-1] == "1" else f"{number} {unit}s"


def portion(found: Found) -> str:
    """A share that unfinished games do not bias, or its bounds if the turn limit leaves it open."""
    if isnan(found.value):
        return f"between {about(100 * found.low, floor)}% and {about(100 * found.high, ceil)}%"
    return percent(float(found.value))


def percentage(share: float) -> str:
    """Without its sign for per cent."""
    return (
        "over 99" if 0.995 <= share < 1 else "under 0.1" if 0 < share < 0.001 else about(100 * float(share))
    )


def percent(found: Found | float) -> str:
    return f"{percentage(_value(found))}%"


def gap(found: Found | float) -> str:
    """A difference of shares, without its sign. "Points" alone is kept for a score."""
    return with_unit(percentage(abs(_value(found))), "percentage point")


def span(low: str, high: str) -> str:
    return low if low == high else f"{low} to {high}"


def cell(found: Found, is_share: bool = True, signed: bool = False, times: float = 1) -> str:
    """With its interval, rounded outwards. A signed share is in percentage points: say so in its heading."""
    if isnan(found.value) and isnan(found.low):
        return "nothing to count"
    estimate = Estimate(*(float(times * getattr(found, part)) for part in Estimate._fields))
    is_doubtful = getattr(found, "unfinished", 0) > MOST_UNFINISHED and not isnan(found.value)
    doubt = ", but many did not end" if is_doubtful else ""
    if not all(map(isfinite, estimate)):
        return worded(estimate, is_share, signed, 2, unit="" if signed else None) + doubt
    value, low, high = (100**is_share * part for part in estimate)
    parts = [
        percent(estimate.value) if is_share and not signed else about(value),
        about(low, floor),
        about(high, ceil),
    ]
    marked = [f"−{part[1:]}" if part[0] == "-" else "+" * signed + part for part in parts]
    return "{} ({} to {})".format(*marked) + doubt


def a(strategy: str) -> str:
    """Such as "an expert"."""
    kind = kind_of(strategy)
    return f"{'an' if kind[0] in 'aeiou' else 'a'} {kind}"


def several(strategy: str) -> str:
    return "children" if strategy == "child" else f"{kind_of(strategy)}s"


def sentence(words: str) -> str:
    return words[:1].upper() + words[1:]


def kinds(table: pd.DataFrame) -> pd.Series:
    return table.series.map(kind_of).map(sentence)


def by_kind(table: pd.DataFrame) -> pd.DataFrame:
    """For a chart that labels each series."""
    return table.assign(series=kinds(table))


def grouped(groups: dict[str, list[str]]) -> str:
    """A bullet for each group that has something in it."""
    return "\n".join(f"- **{group}:** {'; '.join(items)}." for group, items in groups.items() if items)


def changes_named(table: pd.DataFrame, standard: BaseRules) -> list[str]:
    return [listing(differences(rules_in(row), standard)) for row in table.itertuples()]


def plain(text: object) -> str:
    """Users' text, kept from being read as Markdown or HTML."""
    return "".join(
        f"&#{ord(c)};" if c in "\\`*_[]<>&|$~#!" else c for c in " ".join(printable(str(text)).splitlines())
    )


def grid(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (head, ["---"] * len(head), *rows))


def source(table: pd.DataFrame) -> str:
    sizes = span(f"{table.games.min():,}", f"{table.games.max():,}")
    return f"{sizes} games a set-up, seed {table.seed.iloc[0]}."


def scorecard(table: pd.DataFrame) -> str:
    rows = [
        [f"**{MEASURES[name].label}.** {MEASURES[name].definition}"]
        + [cell(found, bool(MEASURES[name].percent)) for found in measured.itertuples()]
        for name, measured in table.groupby("measure", sort=False)
    ]
    return f"{grid(['Measure', *kinds(table).unique()], rows)}\n\n{source(table)}"
