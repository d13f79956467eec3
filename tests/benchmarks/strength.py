"""Strength and speed of the strategies, on a seed that played no part in tuning them.

Name the parts to run, or none for all: ladder, master, endgame, race, solver, rules. `master` takes longest.
"""

import resource
import sys
import time
from itertools import pairwise
from statistics import median

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.core.measures.intervals import Z
from simlib.study.wording import worded
from tests.support import HOP_CHANGES, RACE_CHANGES, with_turns_left

SEED = 20_261_225


def timed(rules, strategy, games):
    """The games, and how many one core plays a second."""
    simlib.simulate(rules, strategy, games=1)
    start = time.process_time()
    table = simlib.simulate(rules, strategy, games=games, seed=SEED)
    return table, games / (time.process_time() - start)


def report(rules, strategy, games):
    table, rate = timed(rules, strategy, games)
    found = simlib.summarize(table)
    print(
        f"{strategy} {rules}, {games:,} games: score {worded(found.loc['score'])}, "
        f"wins {worded(found.loc['win'], True)}, perfect {worded(found.loc['perfect'], True)}, "
        f"{rate:,.1f} games/s"
    )
    return table


def ladder():
    for strategy in ("random", "greedy", "careful", "coached", "expert", "clairvoyant"):
        report(croc.Rules(), strategy, 20_000)
    report(croc.Rules(thrill_seeker=True), "clairvoyant", 2_000)


def master():
    expert, found = (report(croc.Rules(), strategy, 6_000) for strategy in ("expert", "master"))
    for deals in (2_000, 6_000):
        perfect = simlib.summarize(found[:deals]).loc["perfect"]
        gain = simlib.compare(expert[:deals], found[:deals]).loc["perfect"]
        print(
            f"{deals:,} deals: master perfect {worded(perfect, True)}, {worded(gain, True, True)} over expert"
        )
    moves, solves = [], []
    for game in range(30):
        match = simlib.Match(croc.Rules(), "master", seed=SEED, game=game)
        while not match.over:
            start = time.process_time()
            position = match.play(match.choice()).after
            moves.append(time.process_time() - start)
            for goal in range(1, 11) if position.turns_left == 5 else []:
                start = time.process_time()
                croc.exact_chance(position, goal)
                solves.append(time.process_time() - start)
    print(f"In 30 games: slowest move {max(moves):.2f} s, slowest five-turn exact_chance {max(solves):.2f} s")


def endgame():
    """The smallest tables come first, so that each peak of memory is that of the latest."""
    croc.exact_chance(with_turns_left(croc.Rules(), SEED, 7).position, 10)
    for goal, turns in ((10, 8), (10, 9), (9, 8), (10, 10), (9, 9)):
        seconds = []
        for seed in range(SEED, SEED + 7):
            position, start = with_turns_left(croc.Rules(), seed, turns).position, time.process_time()
            croc.exact_chance(position, goal)
            seconds.append(time.process_time() - start)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
        print(
            f"Goal {goal}, {turns} turns: {median(seconds):.2f} s, at most {max(seconds):.2f}, {peak:.0f} MB"
        )


def race():
    rates = {name: timed(summ.Rules(), name, 50_000)[1] for name in ("runner", "child", "careful", "expert")}
    for name in ("child", "careful", "expert"):
        found = simlib.tournament(summ.Rules(), [name, *["runner"] * 3], games=1_000_000, seed=SEED)
        speed = rates[name] / rates["runner"]
        print(f"{name} against three runners: {worded(found.loc[name], True)}, at {speed:.2f} of their speed")
    for pair in (["expert", "optimal"], ["optimal", "runner"]):
        found = simlib.tournament(summ.Rules(players=2, colours=(0, 2)), pair, games=1_000_000, seed=SEED)
        print(f"{pair[0]} against {pair[1]}: {worded(found.iloc[0], True)}")


def solver():
    """Run this alone and with an empty cache."""
    for changes in ({}, {"drops": 2}, {"drops": 1}, {"experienced": True}):
        start = time.perf_counter()
        found = summ.solve(summ.Rules(players=2, **changes))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
        print(f"{found} in {time.perf_counter() - start:.0f} s, peak memory {peak:.0f} MB")


def rules():
    """How many standard errors each strategy is above the one below it, on mostly 5,000 games."""
    for changes in HOP_CHANGES:
        games = 40_000 if changes == {"pile_size": 4} else 5_000  # With so few turns, few frogs are lost.
        names = ("random", "greedy", "careful", "expert")
        tables = [simlib.simulate(croc.Rules(**changes), name, games=games, seed=SEED) for name in names]
        steps = [simlib.compare(*pair).loc["score"] for pair in pairwise(tables)]
        print(changes, *(f"{step.value / (step.high - step.value) * Z:+.1f}" for step in steps if step.value))
    for board in ("reference", "hungry"):
        for changes in RACE_CHANGES:
            setup = summ.Rules(**{"board": board} | changes)
            margins = []
            for better, worse in (("careful", "random"), ("careful", "runner"), ("expert", "careful")):
                seats = [better, *[worse] * (setup.players - 1)]
                found = simlib.tournament(setup, seats, games=5_000, seed=SEED)
                fair = (1 - found.unfinished.iloc[0] / found.games.iloc[0]) / setup.players
                error = (fair * (1 - fair) / found.games.iloc[0]) ** 0.5
                margins.append(f"{better} over {worse} {(found.value[better] - fair) / error:+.1f}")
            print(board, changes, *margins)


if __name__ == "__main__":
    for part in sys.argv[1:] or ["solver", "endgame", "ladder", "race", "rules", "master"]:
        globals()[part]()
