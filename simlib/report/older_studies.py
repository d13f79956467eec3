"""What it takes to open the studies that earlier releases stored, which must still redraw.

Their manifests lack some entries, their tables lack some columns, and some of their experiments have since
been replaced. That history is kept here, so that other modules need not know it. Most of these functions take
a study of any age. There is a sample of each older kind in tests/samples/.
"""

from collections.abc import Iterable
from math import inf
from pathlib import Path

import pandas as pd

from simlib.core.inputs.files import read_bytes, unused_path, write_file
from simlib.report.figures import RULEBOOK, WINS, bar_chart
from simlib.report.manifest import TEXT_FILE, Manifest, table_digest, table_file
from simlib.report.markdown import escape, markdown_table
from simlib.report.rows import TableRow, rules_in
from simlib.report.sections import SectionAnswer
from simlib.report.tables import Tables
from simlib.report.words import capitalize, describe_sample, format_cell, percent
from simlib.study.phrases import join_words, rule_differences
from simlib.summ_herum.players.slips import SLIP

MISSING_TABLE_REASON = "the stored study is older than this question: run the report again"

OLD_VERDICT_TABLE = "variant_learners"  # Up to release 0.3, a verdict watched for a list of habits.
_OLD_HABITS_TABLE = "variant_habits"
_OLD_SERIES = ("standard", "variant", "change")

# No experiment makes these any more.
_RETIRED_TABLES = ("hop_levels", "hop_verdicts", OLD_VERDICT_TABLE, _OLD_HABITS_TABLE)


# Manifests


def slip_of(manifest: Manifest) -> float:
    """Return the child's rate of slips, which the first release did not store."""
    return manifest.get("slip", SLIP)


def has_table(manifest: Manifest, folder: Path, name: str) -> bool:
    """Return whether the study has a table. The first release kept no list of them."""
    if "tables" in manifest:
        return name in manifest["tables"]
    return (folder / table_file(name)).exists()


def is_table_of_study(manifest: Manifest, name: str, table: pd.DataFrame) -> bool:
    """Return whether a table belongs to the study, by its digest if the manifest has those."""
    if "fingerprints" in manifest:
        return bool(table_digest(table) == manifest["fingerprints"][name])

    # Those releases wrote the tables first and the manifest last. If a run was stopped in between, it shows
    # in one of these two, which were written first.
    if name == "variant_measures":
        standard = rules_in(table[table.series == "standard"].iloc[0])
        variant = rules_in(table[table.series == "variant"].iloc[0])
        return bool(rule_differences(variant, standard) == manifest["variant"]["changes"])
    if name == "race_captures":
        return bool(rules_in(table.iloc[0]).to_dict()["board"] == manifest["board"])
    return True


def is_same_variant(stored: Manifest, new: Manifest) -> bool:
    """Return whether two studies are on one variant. Before release 0.4, a study held it only in words."""
    if "design" in stored:
        return bool(stored["design"] == new["design"])
    return all(new["variant"].get(key) == value for key, value in stored["variant"].items())


def lacks_file_digests(manifest: Manifest) -> bool:
    """Return whether nothing says which files the study wrote, or whether they were edited."""
    return "files" not in manifest


def possible_tables(manifest: Manifest, experiments: Iterable[str]) -> list[str]:
    """Return the tables that a study without file digests may have written, given today's experiments."""
    names = {*experiments, *_RETIRED_TABLES}
    return sorted(names.intersection(manifest.get("tables", names)))


def keep_unchecked_text(manifest: Manifest, folder: Path, draft: Path) -> None:
    """Copy the report's text to the draft under a new name, if nothing says whether it was edited."""
    if lacks_file_digests(manifest):
        copy = unused_path(folder / "docs" / "report-earlier.md")
        write_file(draft / "docs" / copy.name, read_bytes(folder / TEXT_FILE, None))


# Tables


def upgrade_table(manifest: Manifest, name: str, table: pd.DataFrame) -> pd.DataFrame:
    """Return a table in today's form. Those of a study that keeps their digests are in it already."""
    if "fingerprints" in manifest:
        return table
    if "unfinished" in table:
        table = _turn_cut_means_into_bounds(name, table)
    if name.startswith("race_least_change"):
        table = _add_players_column(table)
    return table


def _turn_cut_means_into_bounds(name: str, table: pd.DataFrame) -> pd.DataFrame:
    """Take the value from each mean that counted games only as far as the turn limit.

    Such a mean is only a lower bound, and a change in one has no bound at all.
    """
    labels = table.filter(["measure", "claim", "seat"])
    is_named_change = labels.isin(["shorter", "safer", "first minus last"]).any(axis=1)
    is_mean = labels.isin(["turns", "minutes", "captures", "passes"]).any(axis=1) | (name == "race_victims")
    is_cut = (is_mean | is_named_change) & (table.unfinished > 0)
    is_change = is_named_change | table.filter(["first"]).notna().any(axis=1)

    values = {
        column: table[column].mask(is_cut) for column in ("value", "first", "second") if column in table
    }
    low = table.low.mask(is_cut & is_change, -inf)
    high = table.high.mask(is_cut, inf)
    return table.assign(**values, low=low, high=high)


def _add_players_column(table: pd.DataFrame) -> pd.DataFrame:
    """Take the number of players from the end of a measure such as `edge_2`. All others were for four."""
    parts = table.measure.str.extract(r"(?P<measure>.+?)(?:_(?P<players>\d))?$")
    return table.assign(measure=parts.measure, players=parts.players.fillna("4").astype(int))


# Sections


def seat_of(edge: TableRow) -> float | None:
    """Return the seat that has the largest edge, or None if the study did not record it."""
    return getattr(edge, "seat", None)


def who_starts(head_starts: pd.DataFrame) -> str:
    """Return who went first in the games between a child and an adult, in words."""
    return "the child goes first" if "child_starts" in head_starts else "they take turns to start"


def note_on_earlier_aims(tables: Tables) -> str:
    """Return a warning if the study's least change came from another search than today's, or else ""."""
    if "race_search" in tables:
        return ""
    return "The stored study searched by earlier aims. Run the report again to search by ours."


def levels_from_search(tables: Tables) -> SectionAnswer:
    """Answer the section on Crocodile Hop's levels for a study from the first release, which searched."""
    levels = tables("hop_levels", series="after")
    standard = tables.usable_row("hop_levels", "before", level="easy")
    labels = [
        f"{capitalize(level.level)}: {join_words(rule_differences(rules_in(level), rules_in(standard)))}"
        for level in levels.itertuples()
    ]
    bars = levels.assign(label=labels, panel="", series="careful", mark=standard.value)
    return SectionAnswer(
        f"Three levels take a careful player from {percent(levels.value.max())} of wins to"
        f" {percent(levels.value.min())}",
        "These come from a search in the stored study. Run the report again for levels that change one rule"
        " at a time.",
        bar_chart(bars, WINS, mark=RULEBOOK),
    )


def old_verdict_tables(tables: Tables) -> str:
    """Return the tables of a verdict from release 0.3 as they are, in Markdown."""
    paragraphs = [
        "An earlier release stored these tables. Run the report again to look for the rule's flaws."
    ]
    for name, labels in (
        (OLD_VERDICT_TABLE, ["player", "measure"]),
        (_OLD_HABITS_TABLE, ["measure", "question", "option"]),
    ):
        table = tables(name)
        estimates = table[table.series.isin(_OLD_SERIES)].fillna(dict.fromkeys(labels, ""))
        rows = []
        for label_cells, group in estimates.groupby(labels, sort=False):
            cells = {
                row.series: format_cell(row, False, row.series == "change") for row in group.itertuples()
            }
            rows.append([*map(escape, label_cells), *(cells.get(series, "") for series in _OLD_SERIES)])
        paragraphs += [f"`{name}`: {describe_sample(table)}", markdown_table([*labels, *_OLD_SERIES], rows)]
    return "\n\n".join(paragraphs)
