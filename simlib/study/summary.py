"""`summarize` and `compare`, and the tidy form that every summary table has."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from simlib.games import rules_from
from simlib.study.intervals import Estimate, mean, newcombe, wilson
from simlib.study.measures import Measure, measures_of
from simlib.summ_herum.board import RECONSTRUCTION

PROVENANCE = ["games", "seed", "game_name", "strategies", "rules", "version"]


def summarize(games: pd.DataFrame) -> pd.DataFrame:
    """Each measure of a batch, by name, with its 95% interval from `low` to `high`."""
    rows = {name: measure.estimate(games) for name, measure in measures_of(games).items()}
    table = pd.DataFrame(rows.values(), pd.Index(rows, name="measure"))
    return annotated(table.assign(games=len(games), seed=games.attrs["seed"]), games.attrs)


def compare(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """What changes from one batch to another: `value` is `second` minus `first`, with its 95% interval.

    Batches of one seed are paired, on the games that both hold. Quantiles are left out.
    """
    ours, theirs = measures_of(first), measures_of(second)
    if first.attrs["game"] != second.attrs["game"]:
        raise ValueError(f"cannot compare {first.attrs['game']} with {second.attrs['game']}")
    common, here, there = np.intersect1d(first.game, second.game, return_indices=True)
    if paired := first.attrs["seed"] == second.attrs["seed"] and len(common) > 0:
        first, second = first.iloc[here], second.iloc[there]
    rows = {}
    for name, measure in ours.items():
        if name in theirs and not measure.quantile:
            before, after = measure.estimate(first), measure.estimate(second)
            change = _paired(measure, first, second) if paired else newcombe(after, before)
            rows[name] = (before.value, after.value, *change)
    table = pd.DataFrame(
        rows.values(), pd.Index(rows, name="measure"), ["first", "second", *Estimate._fields]
    )
    table = table.assign(paired=paired, games=min(len(first), len(second)), seed=second.attrs["seed"])
    return annotated(table, second.attrs | {"against": first.attrs})


def _paired(measure: Measure, first: pd.DataFrame, second: pd.DataFrame) -> Estimate:
    differences = measure.by_game(second) - measure.by_game(first)
    return paired_share(differences) if measure.is_share else mean(differences)


def paired_share(differences: Any) -> Estimate:
    if np.any(differences):
        return mean(differences)
    unseen = wilson(0, len(differences)).high  # No game differed, which does not show that none can.
    return Estimate(0.0, -unseen, unseen)


def annotated(table: pd.DataFrame, setup: dict[str, Any]) -> pd.DataFrame:
    table.attrs = dict(setup)
    return table.assign(note=RECONSTRUCTION) if setup["game"] == "summ_herum" else table


def tidy(rows: Iterable[Mapping[str, Any]], setup: Mapping[str, Any]) -> pd.DataFrame:
    """Rows of labels and estimates, each with the set-up that gave it."""
    changed = {name: setup["rules"][name] for name in rules_from(dict(setup)).changes()}
    names = setup["strategies"]
    source = (
        setup["games"],
        setup["seed"],
        setup["game"],
        names[0] if len(set(names)) == 1 else ", ".join(names),
        json.dumps(changed, separators=(",", ":")),
        setup["version"],
    )
    table = pd.DataFrame(rows)
    return table.assign(**{k: table.get(k, v) for k, v in zip(PROVENANCE, source, strict=True)})


def row(estimate: Estimate, **labels: Any) -> dict[str, Any]:
    return labels | estimate._asdict()


def worded(estimate: Any, percent: bool = False, signed: bool = False, most: int = 4) -> str:
    """Such as "44.0% (43.8 to 44.2)", with the digits that the interval's width deserves."""
    value, low, high = (100**percent * getattr(estimate, part) for part in Estimate._fields)
    if np.isnan(value):
        return "undefined"
    width = high - low
    digits = int(np.clip(np.ceil(-np.log10(width / 4)), 0, most)) if width > 0 else min(2, most)
    if not percent and all(part % 1 == 0 for part in (value, low, high)):
        digits = 0
    if percent:
        digits = min(max(digits, 1), 2)
    style = f"{'+' if signed else 'z'},.{digits}f"  # A change just under zero keeps its sign.
    middle, *bounds = (format(part + 0.0, style).replace("-", "−") for part in (value, low, high))
    unit = (" points" if signed else "%") if percent else ""
    return f"{middle}{unit} ({'too few games for an interval' if np.isnan(width) else ' to '.join(bounds)})"
