"""`summarize` and `compare`, and the tidy form that every summary table has."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from simlib.core.game.game import AnyGame, SetUp, game_named, rules_from
from simlib.core.inputs.checks import plural
from simlib.core.measures.intervals import Estimate
from simlib.core.measures.measure import RULED_ENDS, UNFINISHED, Measure, Measures, own_measures
from simlib.study.checks import reading, seeds_of
from simlib.study.notes import NO_SUCH_NOTE, note_measures
from simlib.study.pairing import change, pairs_of
from simlib.study.taken import Taken, take_all
from simlib.study.unfinished import cut_off

Row = dict[str, Any]


def measures_of(game: AnyGame, games: pd.DataFrame, *beside: pd.DataFrame) -> dict[str, Measure]:
    """The game's own, and those that typed rules have brought, here or in the tables `beside` it."""
    tables = [each for each in (games, *beside) if getattr(each, "attrs", {}).get("game") == game.name]
    ends = {name: each for name, each in RULED_ENDS.items() if any(name in table for table in tables)}
    return {**game.measures_in(games), **ends, **note_measures(*(table.attrs for table in tables))}


def caveats_of(*setups: SetUp) -> dict[str, list[str]]:
    """The part of a set-up that holds all their caveats, if they have any."""
    caveats = list(dict.fromkeys(caveat for setup in setups for caveat in setup.get("caveats", [])))
    return {"caveats": caveats} if caveats else {}


def described(taken: Taken) -> Row:
    """What a chart must be told of a user's measure, or of a note."""
    return {"label": taken.measure.label, "percent": taken.percent}


def unfinished_share(games: pd.DataFrame) -> float | None:
    """None for a game that always ends, or if the table does not say."""
    return None if (cut := cut_off(games)) is None else float(cut.mean())


def summarize(games: pd.DataFrame, *, measures: Measures | None = None) -> pd.DataFrame:
    """Each measure of a batch, by name, with its 95% interval from `low` to `high`.

    `measures` adds some of your own. `games` counts those in which a measure has a value.
    A measure that the turn limit cut off has bounds, and no `value`.
    """
    own = own_measures(measures)
    with reading(games) as game:
        found = take_all(measures_of(game, games) | own, games)
    rows = [(*taken.estimate(), int(taken.counted.sum())) for taken in found.values()]
    table = pd.DataFrame(rows, pd.Index(found, name="measure"), [*Estimate._fields, "games"])
    return annotated(table.assign(seed=seeds_of(games.attrs)), games.attrs, _stopped(own, games))


def compare(first: pd.DataFrame, second: pd.DataFrame, *, measures: Measures | None = None) -> pd.DataFrame:
    """What changes from one batch to another: `value` is `second` minus `first`, with its 95% interval.

    Every game of both counts, and those that met the same luck are paired. `measures` adds some of your own.
    A quantile is compared only if it is one of those, and is never paired. A rule's note that only one side
    keeps has that side's value, and no change.
    """
    own = own_measures(measures)
    befores, afters = take_both(first, second, own)
    return change_table(first, second, befores, afters, own)


def take_both(
    first: pd.DataFrame, second: pd.DataFrame, own: Measures
) -> tuple[dict[str, Taken], dict[str, Taken]]:
    """Take the measures that `compare` gives, in each of two batches."""
    with reading(first) as game, reading(second) as other:
        if game is not other:
            raise ValueError(f"cannot compare {game.title} with {other.title}")
        ours, theirs = measures_of(game, first, second), measures_of(game, second, first)
        shared = [name for name, each in ours.items() if name in theirs and not each.quantile]
        befores = take_all({name: ours[name] for name in shared} | dict(own), first)
        afters = take_all({name: theirs[name] for name in shared} | dict(own), second)
    return befores, afters


def change_table(
    first: pd.DataFrame,
    second: pd.DataFrame,
    befores: Mapping[str, Taken],
    afters: Mapping[str, Taken],
    own: Measures,
) -> pd.DataFrame:
    """Return the table that `compare` gives. `own` holds the measures that are the user's."""
    pairs, rows = pairs_of(first, second), []
    for before, after in zip(befores.values(), afters.values(), strict=True):
        paired = None if before.measure.quantile else pairs
        rows.append(
            (before.estimate().value, after.estimate().value, *change(before, after, paired), bool(paired))
        )
    columns = ["first", "second", *Estimate._fields, "paired"]
    table = pd.DataFrame(rows, pd.Index(befores, name="measure"), columns)
    table = table.assign(games=min(len(first), len(second)), seed=seeds_of(second.attrs))
    lone = note_measures(first.attrs).keys() ^ note_measures(second.attrs).keys()
    remarks = [_stopped(own, first, second), NO_SUCH_NOTE if lone - own.keys() else ""]
    setup = second.attrs | {"against": first.attrs} | caveats_of(first.attrs, second.attrs)
    return annotated(table, setup, ". ".join(filter(None, remarks)))


def _stopped(own: Measures, *batches: pd.DataFrame) -> str:
    """Return a note on the games that the turn limit stopped, if there are any."""
    count = sum(int(cut.sum()) for cut in map(cut_off, batches) if cut is not None)
    if not count:
        return ""
    note = f"The turn limit stopped {plural(count, 'game')}, so some measures are bounds"
    if any(measure.if_stopped == "unknown" for measure in own.values()):
        note += ". A Measure of your own has the widest bounds, unless you give it if_stopped"
    return note


def annotated(table: pd.DataFrame, setup: SetUp, note: str = "") -> pd.DataFrame:
    """With the set-up in its attrs, and a `note` of what its reader should know, if there is anything."""
    table.attrs = dict(setup)
    notes = [each for each in (game_named(setup["game"]).caveat, *setup.get("caveats", []), note) if each]
    return table.assign(note=". ".join(notes)) if notes else table


def provenance(setup: SetUp) -> Row:
    changed = {name: setup["rules"][name] for name in rules_from(setup).changes()}
    names = setup["strategies"]
    return {
        "games": setup["games"],
        "seed": seeds_of(setup),
        "game_name": setup["game"],
        "strategies": names[0] if len(set(names)) == 1 else ", ".join(names),
        "rules": json.dumps(changed, separators=(",", ":")),
        "version": setup["version"],
    } | ({"note": ". ".join(setup["caveats"])} if "caveats" in setup else {})


def tidy(rows: Iterable[Mapping[str, object]], setup: SetUp, unfinished: float | None = None) -> pd.DataFrame:
    """Rows of labels and estimates, each with the set-up that gave it and its share of unfinished games."""
    table = pd.DataFrame(rows)
    source = provenance(setup) | ({} if unfinished is None else {UNFINISHED: unfinished})
    return table.assign(**{name: table.get(name, value) for name, value in source.items()})


def row(estimate: Estimate, **labels: object) -> Row:
    return labels | estimate._asdict()
