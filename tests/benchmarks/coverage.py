"""How often each kind of interval covers the truth, which is the value over many games."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

import simlib
from simlib import Measure
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.core.measures.intervals import independent_difference
from simlib.study.measuring import apply_measures
from simlib.study.summary import Pairs, estimate_change

SEED = 20261229
HOP, RACE = croc.measures.MEASURES, summ.measures.MEASURES

# Two designs, who plays, and each kind of measure with the values that it can have.
DESIGNS = {
    "Crocodile Hop": (
        (croc.Rules(), croc.Rules(lap=False)),
        "careful",
        {
            "share": (HOP["win"], 0, 1),
            "rare share": (Measure("Drowned", lambda g: g.arms_cause == "water"), 0, 1),
            "mean": (HOP["score"], 0, 10),
            "mean, with no span given": (Measure("Score", lambda g: g.score), 0, np.inf),
            "mean of rare events": (HOP["water"], 0, 4),
        },
    ),
    "Summ herum": (
        (summ.Rules(players=2), summ.Rules(players=2, catch_up=1)),
        "runner",
        {
            "skewed mean": (RACE["turns"], 0, np.inf),
            "mean of few events": (RACE["passes"], 0, np.inf),
            "rate": (RACE["capture_rate"], 0, 1),
            "rate of few events": (RACE["fresh_captures"], 0, 1),
            "median": (RACE["median_turns"], 0, np.inf),
            "high quantile": (RACE["long_turns"], 0, np.inf),
            "share among some": (Measure("Won", lambda g: g.winner == 0, among=lambda g: g.turns < 50), 0, 1),
            "mean among some": (
                Measure("Turns", lambda g: g.turns, among=lambda g: g.winner == 0),
                0,
                np.inf,
            ),
        },
    ),
}


@cache
def _sides(design, games):
    pair, strategy, kinds = DESIGNS[design]
    measures = {kind: measure for kind, (measure, *_) in kinds.items()}
    return [
        apply_measures(measures, simlib.simulate(rules, strategy, games=games, seed=SEED)) for rules in pair
    ]


def _part(taken, rows):
    per = None if taken.per is None else taken.per[rows]
    return replace(
        taken, least=taken.least[rows], most=taken.most[rows], per=per, is_counted=taken.is_counted[rows]
    )


def measured(design, size, samples, games=200_000):
    """For each kind and use: the share of samples that cover the truth, and whether all were possible."""
    rng, found = np.random.default_rng([SEED, size]), []
    befores, afters = _sides(design, games)
    same = np.arange(size)
    for kind, (_, least, most) in DESIGNS[design][2].items():
        before, after = befores[kind], afters[kind]
        level = before.estimate().value
        step = after.estimate().value - level
        for _ in range(samples):
            rows, others = rng.integers(games, size=(2, size))
            old, overlapping = _part(before, rows), np.concatenate([rows[: size // 2], others[size // 2 :]])
            uses = {
                "alone": old.estimate(),
                "unpaired": independent_difference(_part(after, others).estimate(), old.estimate()),
            }
            if not before.measure.quantile:
                uses["paired"] = estimate_change(old, _part(after, rows), Pairs(same, same, size))
                places = np.where(same < size // 2, same, same + size // 2)
                uses["half paired"] = estimate_change(
                    old, _part(after, overlapping), Pairs(same, places, size * 3 // 2)
                )
            for use, (_, low, high) in uses.items():
                truth, lowest, highest = (
                    (level, least, most) if use == "alone" else (step, least - most, most - least)
                )
                if not np.isnan(low):  # No game of the sample counted.
                    found.append((kind, use, low <= truth <= high, lowest <= low <= high <= highest))
    table = pd.DataFrame(found, columns=["kind", "use", "covered", "possible"])
    return table.groupby(["kind", "use"], sort=False).agg({"covered": "mean", "possible": "all"})


if __name__ == "__main__":
    for design in DESIGNS:
        tables = {size: measured(design, size, 2_000) for size in (20, 50, 200, 2_000)}
        print(
            design,
            (100 * pd.DataFrame({size: each.covered for size, each in tables.items()})).round(1),
            sep="\n",
        )
        print("Every interval was possible:", all(each.possible.all() for each in tables.values()))
