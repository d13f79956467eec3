"""What hints say against what happens, on seeds and boards that played no part in tuning them.

Name the parts to run, or none for both: race, hop.
"""

import sys
import time

import numpy as np
import pandas as pd

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.core.measures.intervals import mean
from simlib.crocodile_hop.players.advice import estimate_moves
from simlib.study.wording import worded
from simlib.summ_herum.players import calibration
from tests.benchmarks.strength import SEED
from tests.support import calibration_gap

GAMES = 20_000


def drawn_rules(rng):
    """A board and rules drawn at random."""
    squares = int(rng.choice([16, 20, 24, 28, 32]))
    changes = {
        "squares": squares,
        "route": int(rng.integers(4, squares // 2 + 1)),
        "pips": [(1, 1, 2, 2, 3, 3), (1, 2, 3, 4, 5, 6), (2, 2, 3, 3, 4, 4)][rng.integers(3)],
        "pockets": bool(rng.integers(2)),
        "hideout_every": int(rng.integers(2, 6)),
        "symbol_every": int(rng.integers(1, 5)),
        "players": int(rng.integers(2, 5)),
        "bees": int(rng.integers(1, 4)),
        "drops": int(rng.integers(1, 5)),
        "experienced": bool(rng.integers(2)),
        "captured_to": ["hive", "hideout"][rng.integers(2)],
        "catch_up": int(rng.choice([0, 0, 2])),
    }
    return simlib.redesigned(summ.Rules(), **changes)


def race():
    rng = np.random.default_rng(SEED)
    named = {name: summ.Rules(board=name) for name in ("reference", "hungry", "brisk")}
    for name, rules in (named | {f"drawn {n}": drawn_rules(rng) for n in range(1, 13)}).items():
        start = time.process_time()
        simlib.advise(simlib.Match(rules).position)
        seconds, said = time.process_time() - start, calibration.self_play(rules, GAMES, SEED)
        chances = np.concatenate(
            [calibration.calibrated_chances(rules, part) for part in np.array_split(said, 50)]
        )
        before, after = (100 * calibration_gap(each, said["won"]) for each in (said["worth"], chances))
        print(
            f"{name}, {rules.players} players, {(said['turn'] == 1).sum():,} games, {len(said):,} turns: "
            f"off by {before:.1f} points before and {after:.1f} after. First hint {seconds:.1f} s"
        )
        if name == "hungry":
            table = pd.DataFrame({"said": chances, "happened": said["won"]})
            print(table.groupby(np.minimum(10 * chances, 9).astype(int)).mean().round(3).T.to_string())


def hop():
    """The estimate at the last turn before hints are exact, against the exact chance."""
    for rules in (croc.Rules(), croc.Rules(thrill_seeker=True), croc.Rules(diagonals=False)):
        for goal, pads in ((10, 15), (9, 14)):
            errors, seconds = [], []
            for game in range(20):
                match = simlib.replay(rules, "expert", seed=SEED, game=game)
                position = match.go_to(24 - rules.pads_out - pads).position
                chances, _, order = estimate_moves(position, goal)
                errors.append(chances[order[0]] - croc.exact_chance(position, goal))
                start = time.process_time()
                simlib.advise(match.redo().position, goal)
                seconds.append(time.process_time() - start)
            print(
                f"{rules}, goal {goal}: the last estimate is off by {worded(mean(errors), True, True)}. "
                f"The first exact hint takes {np.median(seconds):.2f} s, and at most {max(seconds):.2f} s"
            )


if __name__ == "__main__":
    for part in sys.argv[1:] or ["race", "hop"]:
        globals()[part]()
