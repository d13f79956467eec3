"""From batches, by their labels, to the tidy tables that charts draw. `series` holds the label."""

from collections.abc import Callable, Iterable, Iterator, Mapping

import pandas as pd

from simlib.core.game.game import AnyGame, game_named
from simlib.core.inputs.checks import brief
from simlib.core.measures.measure import Measures, own_measures
from simlib.study.checks import reading
from simlib.study.notes import note_measures
from simlib.study.summary import (
    Row,
    change_table,
    described,
    measures_of,
    provenance,
    row,
    take_both,
    tidy,
    unfinished_share,
)
from simlib.study.taken import take_all

Batches = Mapping[str, pd.DataFrame]
Rows = Iterator[Row]


def check_labelled(batches: Batches) -> None:
    if not isinstance(batches, Mapping) or not batches:
        given = "a table" if isinstance(batches, pd.DataFrame) else brief(batches)
        raise ValueError(f'expected a dict of labels and tables, such as {{"standard": games}}, not {given}')


def tally(
    batches: Batches, rows_of: Callable[[pd.DataFrame], Iterable[Row]], only: AnyGame | None = None
) -> pd.DataFrame:
    """The rows of each batch, with its label and its set-up. `only` names a game that they must be of."""
    check_labelled(batches)
    tables = []
    for label, games in batches.items():
        with reading(games, only):
            rows = [{"series": label} | found for found in rows_of(games)]
        tables.append(tidy(rows, games.attrs | {"games": len(games)}, unfinished_share(games)))
    return pd.concat(tables, ignore_index=True)


def measured(batches: Batches, *, measures: Measures | None = None) -> pd.DataFrame:
    """Every measure of each batch.

    With `measures` of your own or a rule's notes, each row also has a `label` and `percent`.
    """
    own = own_measures(measures)

    def rows(games: pd.DataFrame) -> Rows:
        ours = measures_of(game_named(games.attrs["game"]), games, *batches.values())
        notes = ours.keys() & note_measures(
            games.attrs, *(getattr(each, "attrs", {}) for each in batches.values())
        )
        for name, taken in take_all(ours | own, games).items():
            words = described(taken) if measures or notes else {}
            is_note = {"is_note": name in notes and name not in own} if notes else {}
            yield row(taken.estimate(), measure=name) | words | is_note

    return tally(batches, rows)


def effects(batches: Batches, *, measures: Measures | None = None) -> pd.DataFrame:
    """Each later batch minus the first, which `against` names, in every measure that has a difference."""
    check_labelled(batches)
    (label, first), *others = batches.items()
    if not others:
        raise ValueError("an effect needs two set-ups to compare")
    own = own_measures(measures)
    tables = []
    for series, second in others:
        befores, afters = take_both(first, second, own)
        changes = change_table(first, second, befores, afters, own).reset_index()
        rows = changes[["measure", "first", "second", "value", "low", "high", "paired"]].to_dict("records")
        notes = note_measures(first.attrs, second.attrs)
        for each in rows:
            name = each["measure"]
            if name in own or name in notes:
                each |= described(afters[name] if afters[name].counted.any() else befores[name])
            if notes:
                each["is_note"] = name in notes and name not in own
        shares = [share for share in map(unfinished_share, (first, second)) if share is not None]
        setup, source = changes.attrs | {"games": int(changes.games.iloc[0])}, provenance(first.attrs)
        table = tidy([{"series": series} | each for each in rows], setup, max(shares, default=None))
        against = {f"against_{name}": source[name] for name in ("strategies", "rules", "seed")}
        tables.append(table.assign(against=label, **against))
    return pd.concat(tables, ignore_index=True)
