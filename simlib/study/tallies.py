"""Tidy tables, which charts draw and the report stores, and the tallies that any game has.

A tidy table has a row for each estimate. The row holds labels that say what is estimated, the estimate's
`value`, `low` and `high`, and the set-up that gave it. A tally makes a tidy table from several batches,
each of which has a label. The column `series` holds that label.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import pandas as pd

from simlib.core.game.game import AnyGame, SetUp, game_named, rules_from_setup
from simlib.core.inputs.checks import short_repr
from simlib.core.measures.intervals import Estimate
from simlib.core.measures.measure import UNFINISHED, Measures, parse_user_measures
from simlib.study.batches import reading_games, seed_cell, unfinished_share
from simlib.study.measuring import MeasureValues, apply_measures, measures_of, note_measures, setup_of
from simlib.study.summary import change_table, measure_both

Row = dict[str, Any]  # One row of a tidy table, before the set-up is added.
Rows = Iterator[Row]
Batches = Mapping[str, pd.DataFrame]  # Tables of games by their labels.


def tidy_row(estimate: Estimate, **labels: object) -> Row:
    """Return the row for an estimate with these labels."""
    return labels | estimate._asdict()


def tidy_table(
    rows: Iterable[Mapping[str, object]], setup: SetUp, unfinished: float | None = None
) -> pd.DataFrame:
    """Return rows as a tidy table, with the set-up that gave them and its share of `unfinished` games.

    A column that the rows already have is kept.
    """
    table = pd.DataFrame(rows)
    columns = _setup_columns(setup)
    if unfinished is not None:
        columns[UNFINISHED] = unfinished
    return table.assign(**{name: value for name, value in columns.items() if name not in table})


def _setup_columns(setup: SetUp) -> Row:
    """Return the cells that record a set-up in a row. Only rules that differ from the defaults are named."""
    changed_rules = {name: setup["rules"][name] for name in rules_from_setup(setup).changes()}
    strategies = setup["strategies"]
    columns = {
        "games": setup["games"],
        "seed": seed_cell(setup),
        "game_name": setup["game"],
        "strategies": strategies[0] if len(set(strategies)) == 1 else ", ".join(strategies),
        "rules": json.dumps(changed_rules, separators=(",", ":")),
        "version": setup["version"],
    }
    if "caveats" in setup:
        columns["note"] = ". ".join(setup["caveats"])
    return columns


def check_labelled(batches: Batches) -> None:
    """Check that a user gave at least one batch, and gave each a label."""
    if not isinstance(batches, Mapping) or not batches:
        got = "a table" if isinstance(batches, pd.DataFrame) else short_repr(batches)
        raise ValueError(f'expected a dict of labels and tables, such as {{"standard": games}}, not {got}')


def tally(
    batches: Batches, rows_of: Callable[[pd.DataFrame], Iterable[Row]], required_game: AnyGame | None = None
) -> pd.DataFrame:
    """Check each batch, and return one tidy table of the rows that `rows_of` gives for each."""
    check_labelled(batches)
    tables = []
    for label, games in batches.items():
        with reading_games(games, required_game):
            rows = [{"series": label} | row for row in rows_of(games)]
        setup = games.attrs | {"games": len(games)}
        tables.append(tidy_table(rows, setup, unfinished_share(games)))
    return pd.concat(tables, ignore_index=True)


def measured(batches: Batches, *, measures: Measures | None = None) -> pd.DataFrame:
    """Return every measure of each batch.

    With `measures` of your own or a rule's notes, each row also has a `label` and `percent`.
    """
    user_measures = parse_user_measures(measures)

    def rows_of(games: pd.DataFrame) -> Rows:
        game = game_named(games.attrs["game"])
        table_measures = measures_of(game, games, *batches.values())
        all_setups = [setup_of(table) for table in batches.values()]
        notes = table_measures.keys() & note_measures(games.attrs, *all_setups)
        for name, values in apply_measures(table_measures | user_measures, games).items():
            row = tidy_row(values.estimate(), measure=name)
            if user_measures or notes:
                row |= _display_columns(values)
            if notes:
                row["is_note"] = name in notes and name not in user_measures
            yield row

    return tally(batches, rows_of)


def effects(batches: Batches, *, measures: Measures | None = None) -> pd.DataFrame:
    """Return each later batch minus the first, in every measure that has a difference.

    The column `against` holds the first batch's label.
    """
    check_labelled(batches)
    (first_label, first), *later_batches = batches.items()
    if not later_batches:
        raise ValueError("an effect needs two set-ups to compare")
    user_measures = parse_user_measures(measures)

    tables = []
    for label, second in later_batches:
        table = _effect_table(first, second, label, user_measures)
        first_setup = _setup_columns(first.attrs)
        against = {f"against_{name}": first_setup[name] for name in ("strategies", "rules", "seed")}
        tables.append(table.assign(against=first_label, **against))
    return pd.concat(tables, ignore_index=True)


def _effect_table(
    first: pd.DataFrame, second: pd.DataFrame, label: str, user_measures: Measures
) -> pd.DataFrame:
    """Return what `compare` gives for two batches as a tidy table, with the second batch's label."""
    first_values, second_values = measure_both(first, second, user_measures)
    changes = change_table(first, second, first_values, second_values, user_measures).reset_index()
    notes = note_measures(first.attrs, second.attrs)

    rows = []
    for change in changes[["measure", "first", "second", *Estimate._fields, "paired"]].to_dict("records"):
        name = change["measure"]
        row = {"series": label} | change
        if name in user_measures or name in notes:
            # Only values can show whether a measure is a share, and the second batch may have none.
            has_second_values = second_values[name].is_counted.any()
            row |= _display_columns(second_values[name] if has_second_values else first_values[name])
        if notes:
            row["is_note"] = name in notes and name not in user_measures
        rows.append(row)

    setup = changes.attrs | {"games": int(changes.games.iloc[0])}
    shares = [unfinished_share(first), unfinished_share(second)]
    unfinished = max((share for share in shares if share is not None), default=None)
    return tidy_table(rows, setup, unfinished)


def _display_columns(values: MeasureValues) -> Row:
    """Return what a chart must be told of a user's measure or of a note, since it cannot look those up."""
    return {"label": values.measure.label, "percent": values.percent}
