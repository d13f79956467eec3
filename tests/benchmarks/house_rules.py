"""Four `runner`s under typed rules, on one core, beside the tests' slow reading in the same run."""

import random
import time

import numpy as np

import simlib
from simlib import summ_herum as summ
from tests.slow import summ_herum as slow
from tests.typed_rules import CapturedToHideout, CatchUp, ExtraTurn, FrogWins, HeadStart, Nothing, rule_with

ROUNDS = 9
HOUSES = {
    "set_up alone: a head start": HeadStart((0, 1, 0, 0)),
    "after_turn: an extra turn": ExtraTurn(),
    "after_turn: captured to a hideout": CapturedToHideout(),
    "allows: a ban that seldom bites": rule_with(allows=lambda position, move: move.end != position.tongue),
    "all three hooks": Nothing(),
    "a note written in every turn": FrogWins(limit=999),
    "pips changed in most turns": CatchUp(1),
}


def rate(play, games):
    start = time.process_time()
    play(games)
    return games / (time.process_time() - start)


def slow_games(games):
    rng = random.Random(1)
    return [slow.random_game(summ.Rules(), rng) for _ in range(games)]


if __name__ == "__main__":
    for name, rule in HOUSES.items():

        def typed(games, rule=rule):
            return simlib.simulate(summ.Rules(house=[rule]), "runner", games=games, seed=1, workers=1)

        typed(1)
        rates = np.array([(rate(typed, 150), rate(slow_games, 15)) for _ in range(ROUNDS)])
        ratio = np.median(rates[:, 0] / rates[:, 1])
        print(f"{name:36}{np.median(rates[:, 0]):8,.0f} games/s, {ratio:5.1f} times the slow reading's")
