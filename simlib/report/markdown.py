"""Pieces of Markdown: escaped text, lists and tables."""

from collections.abc import Iterable, Sequence

import pandas as pd

from simlib.games import MEASURES
from simlib.printing.lettering import replace_unprintable
from simlib.report.words import describe_sample, format_cell, kind_labels

_SPECIAL_CHARACTERS = "\\`*_[]<>&|$~#!"


def escape(text: object) -> str:
    """Return a user's text on one line, in a form that cannot be read as Markdown or HTML."""
    line = " ".join(replace_unprintable(str(text)).splitlines())
    return "".join(f"&#{ord(letter)};" if letter in _SPECIAL_CHARACTERS else letter for letter in line)


def bullet_list(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def bullets_by_group(groups: dict[str, list[str]]) -> str:
    """Return a bullet with the name and the items of each group that is not empty."""
    return bullet_list(f"**{group}:** {'; '.join(items)}." for group, items in groups.items() if items)


def markdown_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    divider = ["---"] * len(headings)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (headings, divider, *rows))


def scorecard(table: pd.DataFrame) -> str:
    """Return a table with a row for each measure and a column for each kind of player."""
    rows = []
    for name, estimates in table.groupby("measure", sort=False):
        measure = MEASURES[name]
        cells = [format_cell(estimate, bool(measure.percent)) for estimate in estimates.itertuples()]
        rows.append([f"**{measure.label}.** {measure.definition}", *cells])
    headings = ["Measure", *kind_labels(table).unique()]
    return f"{markdown_table(headings, rows)}\n\n{describe_sample(table)}"
