"""`summarize` and `compare`, and the tidy form that every summary table has."""

import json
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.core.checks import plural, warn
from simlib.core.game import AnyGame, SetUp, game_named, rules_from
from simlib.core.intervals import Estimate, mean, newcombe, wilson
from simlib.core.measure import UNFINISHED, Measure
from simlib.core.rules import Value
from simlib.study.checks import game_numbers_in, reading

Row = dict[str, Value]


def measures_of(game: AnyGame, games: pd.DataFrame) -> Mapping[str, Measure]:
    return game.measures(len(games.attrs["strategies"]))


def unfinished_share(games: pd.DataFrame) -> float | None:
    """None for a game that always ends, or if the table does not say."""
    measure = game_named(games.attrs["game"]).measures().get(UNFINISHED)
    return float(np.mean(measure.of(games))) if measure and "winner" in games else None


def summarize(games: pd.DataFrame) -> pd.DataFrame:
    """Each measure of a batch, by name, with its 95% interval from `low` to `high`."""
    with reading(games) as game:
        rows = {name: measure.estimate(games) for name, measure in measures_of(game, games).items()}
    table = pd.DataFrame(rows.values(), pd.Index(rows, name="measure"))
    return annotated(table.assign(games=len(games), seed=games.attrs["seed"]), games.attrs)


def compare(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """What changes from one batch to another: `value` is `second` minus `first`, with its 95% interval.

    Batches of one seed are paired, on the games that both hold. Quantiles are left out.
    """
    with reading(first) as game, reading(second) as other:
        if game is not other:
            raise ValueError(f"cannot compare {game.title} with {other.title}")
        pair = _in_common(first, second)
        first, second = pair or (first, second)
        rows = {}
        for name, measure in measures_of(game, first).items():
            if name in measures_of(game, second) and not measure.quantile:
                before, after = measure.estimate(first), measure.estimate(second)
                change = _paired(measure, first, second) if pair else newcombe(after, before)
                rows[name] = (before.value, after.value, *change)
    table = pd.DataFrame(
        rows.values(), pd.Index(rows, name="measure"), ["first", "second", *Estimate._fields]
    )
    table = table.assign(paired=bool(pair), games=min(len(first), len(second)), seed=second.attrs["seed"])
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


def _paired(measure: Measure, first: pd.DataFrame, second: pd.DataFrame) -> Estimate:
    differences = measure.by_game(second) - measure.by_game(first)
    return paired_share(differences) if measure.is_share else mean(differences)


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
