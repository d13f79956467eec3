"""`planner`'s play and its hints, on a seed that played no part in tuning it.

Name the parts to run, or none for all: strength, hints.
"""

import sys
import time

import numpy as np

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.study.wording import worded
from tests import ideas
from tests.support import calibration_gap

SEED = 20_270_101
DEALS, RACES, HINTED = 2_000, 4_000, 400

RULES = {
    "Summ herum, no rule": summ.Rules(),
    **{
        idea.__name__: ideas.rules_with(idea)
        for idea in (ideas.Consolation, ideas.Spill, ideas.Tokens, ideas.Teams)
    },
    "Crocodile Hop, no rule": croc.Rules(),
    **{idea.__name__: ideas.rules_with(idea) for idea in (ideas.Flies, ideas.Wake, ideas.Bury, ideas.Tired)},
}


def timed(job, *arguments, **options):
    start = time.perf_counter()
    return job(*arguments, **options), time.perf_counter() - start


def results(rules, name):
    """Alone, or among `careful`s. In teams it has its like for a partner."""
    if rules.seats == 1:
        games = simlib.simulate(rules, name, games=DEALS, seed=SEED)
        lost = simlib.Measure("Frogs lost", lambda games: 4 - games.filter(like="_lived").sum(axis=1))
        summary = simlib.summarize(games, measures={"lost": lost})
        return f"{worded(summary.loc['win'], True)}, losing {worded(summary.loc['lost'])} frogs"
    if rules != RULES["Teams"]:
        standings = simlib.tournament(rules, [name, *["careful"] * 3], games=RACES, seed=SEED)
        return worded(standings.loc[name], True)
    games = simlib.simulate(rules, ["careful", name] * 2, games=RACES, seed=SEED)
    return worded(simlib.summarize(games).loc["wins_1"], True)


def strength():
    for name, rules in RULES.items():
        print(f"{name}: expert {results(rules, 'expert')}; planner {results(rules, 'planner')}", flush=True)


def hints():
    """What the hint says of each move that a `planner` makes, against how often its seat then wins."""
    for name, rules in RULES.items():
        said, won, seconds = [], [], []
        for game in range(HINTED if rules.house else 0):
            match = simlib.replay(rules, "planner", seed=SEED, game=game)
            for turn in match.turns[game % 5 :: 5]:
                advice, took = timed(simlib.advise, turn.before)
                said.append(advice.chance[advice.move == turn.move].item())
                won.append(turn.before.seat in match.position.winners)
                seconds.append(took)
        if said:
            gap = 100 * calibration_gap(np.array(said), won)
            print(
                f"{name}: {len(said):,} hints are off by {gap:.1f} points. "
                f"A hint takes {1000 * np.median(seconds):.0f} ms, and at most {1000 * max(seconds):.0f}",
                flush=True,
            )


if __name__ == "__main__":
    for part in sys.argv[1:] or ["strength", "hints"]:
        globals()[part]()
