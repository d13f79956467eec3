"""`summarize` and `compare`, and the tidy form that every summary table has."""

import json
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.core.checks import plural, warn
from simlib.core.game import AnyGame, SetUp, game_named, rules_from
from simlib.core.intervals import Estimate, mean, newcombe, wilson
from simlib.core.measure import ENDED, ENDED_BY_A_RULE, UNFINISHED, Measures, Taken, own_measures, take
from simlib.core.rules import Value
from simlib.study.checks import game_numbers_in, reading

Row = dict[str, Value]


def measures_of(game: AnyGame, games: pd.DataFrame, own: Measures | None = None) -> Measures:
    """The game's measures, and then the user's."""
    ended = {ENDED: ENDED_BY_A_RULE} if ENDED in games else {}
    return {**game.measures(len(games.attrs["strategies"])), **ended, **own_measures(own)}


def described(taken: Taken) -> Row:
    """What a chart must be told of a user's measure."""
    return {"label": taken.measure.label, "percent": taken.percent}


def unfinished_share(games: pd.DataFrame) -> float | None:
    """None for a game that always ends, or if the table does not say."""
    measure = game_named(games.attrs["game"]).measures().get(UNFINISHED)
    return float(np.asarray(measure.of(games)).mean()) if measure and "winner" in games else None


def summarize(games: pd.DataFrame, *, measures: Measures | None = None) -> pd.DataFrame:
    """Each measure of a batch, by name, with its 95% interval from `low` to `high`.

    `measures` adds some of your own. `games` counts those in which a measure has a value.
    """
    with reading(games) as game:
        rows = {}
        for name, measure in measures_of(game, games, measures).items():
            taken = take(measure, games)
            rows[name] = (*taken.estimate(), int(taken.counted.sum()))
    table = pd.DataFrame(rows.values(), pd.Index(rows, name="measure"), [*Estimate._fields, "games"])
    return annotated(table.assign(seed=games.attrs["seed"]), games.attrs)


def compare(first: pd.DataFrame, second: pd.DataFrame, *, measures: Measures | None = None) -> pd.DataFrame:
    """What changes from one batch to another: `value` is `second` minus `first`, with its 95% interval.

    Batches of one seed are paired, on the games that both hold. `measures` adds some of your own.
    A quantile is compared only if it is one of those, and is never paired.
    """
    with reading(first) as game, reading(second) as other:
        if game is not other:
            raise ValueError(f"cannot compare {game.title} with {other.title}")
        pair, own = _in_common(first, second), own_measures(measures)
        first, second = pair or (first, second)
        rows = {}
        for name, measure in measures_of(game, first, own).items():
            if name in own or (name in measures_of(game, second) and not measure.quantile):
                sides, paired = (
                    (take(measure, first), take(measure, second)),
                    bool(pair) and not measure.quantile,
                )
                before, after = (side.estimate() for side in sides)
                change = _paired(*sides) if paired else newcombe(after, before)
                rows[name] = (before.value, after.value, *change, paired)
    columns = ["first", "second", *Estimate._fields, "paired"]
    table = pd.DataFrame(rows.values(), pd.Index(rows, name="measure"), columns)
    table = table.assign(games=min(len(first), len(second)), seed=second.attrs["seed"])
    caveats = list(dict.fromkeys([*first.attrs.get("caveats", []), *second.attrs.get("caveats", [])]))
    return annotated(
        table, second.attrs | {"against": first.attrs} | ({"caveats": caveats} if caveats else {})
    )


def _in_common(first: pd.DataFrame, second: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame] | None:
    """The rows of the games that met the same luck in both, if there are any."""
    if first.attrs["seed"] != second.attrs["seed"]:
        return None
    ours, theirs = game_numbers_in(first), game_numbers_in(second)
    if ours is None or theirs is None:
        raise ValueError("batches of one seed are paired by their column game, which one of these lacks")
    common, here, there = np.intersect1d(ours, theirs, return_indices=True)
    if not len(common):
        return None
    if left_out := len(ours.unique()) + len(theirs.unique()) - 2 * len(common):
        warn(
            f"only the {plural(len(common), 'game')} that both tables hold are compared, and "
            f"{left_out:,} that are in one alone are left out. To compare groups, give two that share none."
        )
    return first.iloc[here], second.iloc[there]


def _paired(first: Taken, second: Taken) -> Estimate:
    differences = second.by_game() - first.by_game()
    return paired_share(differences) if first.is_share else mean(differences)


def paired_share(differences: NDArray[np.number]) -> Estimate:
    if np.any(differences):
        return mean(differences)
    unseen = wilson(0, len(differences)).high  # No game differed, which does not show that none can.
    return Estimate(0.0, -unseen, unseen)


def annotated(table: pd.DataFrame, setup: SetUp) -> pd.DataFrame:
    """With the set-up in its attrs, and a `note` of what its reader should know, if there is anything."""
    table.attrs = dict(setup)
    notes = [note for note in (game_named(setup["game"]).caveat, *setup.get("caveats", [])) if note]
    return table.assign(note=". ".join(notes)) if notes else table


def provenance(setup: SetUp) -> Row:
    changed = {name: setup["rules"][name] for name in rules_from(setup).changes()}
    names = setup["strategies"]
    return {
        "games": setup["games"],
        "seed": setup["seed"],
        "game_name": setup["game"],
        "strategies": names[0] if len(set(names)) == 1 else ", ".join(names),
        "rules": json.dumps(changed, separators=(",", ":")),
        "version": setup["version"],
    } | ({"note": ". ".join(setup["caveats"])} if "caveats" in setup else {})


def tidy(rows: Iterable[Mapping[str, object]], setup: SetUp, unfinished: float | None = None) -> pd.DataFrame:
    """Rows of labels and estimates, each with the set-up that gave it and its share of unfinished games."""
    table, source = (
        pd.DataFrame(rows),
        provenance(setup) | ({} if unfinished is None else {UNFINISHED: unfinished}),
    )
    return table.assign(**{name: table.get(name, value) for name, value in source.items()})


def row(estimate: Estimate, **labels: object) -> Row:
    return labels | estimate._asdict()
