"""Four `runner`s under typed rules, on one core, beside the tests' slow reading in the same run."""

import random
import time
from functools import partial

import numpy as np

from simlib import summ_herum as summ
from simlib.batch.chunks import Batch
from tests.slow import summ_herum as slow
from tests.typed_rules import CapturedToHideout, CatchUp, ExtraTurn, FrogWins, HeadStart, Nothing, rule_with

ROUNDS = 80  # Many short ones, so that a busy spell hits both sides.
HOUSES = {
    "set_up alone: a head start": HeadStart((0, 1, 0, 0)),
    "after_turn: an extra turn": ExtraTurn(),
    "after_turn: captured to a hideout": CapturedToHideout(),
    "allows: a ban that seldom bites": rule_with(allows=lambda position, move: move.end != position.tongue),
    "all three hooks": Nothing(),
    "a note written in every turn": FrogWins(limit=999),
    "pips changed in most turns": CatchUp(1),
}


def seconds(play):
    start = time.process_time()
    play()
    return time.process_time() - start


if __name__ == "__main__":
    rng = random.Random(1)
    for name, rule in HOUSES.items():
        batch = Batch.of(summ.Rules(house=[rule]), "runner", 1)
        batch.play(0, 1)
        jobs = [
            (partial(batch.play, 20 * i, 20), partial(slow.random_game, summ.Rules(), rng))
            for i in range(ROUNDS)
        ]
        typed, plain = np.sum([list(map(seconds, pair)) for pair in jobs], axis=0)
        print(f"{name:36}{20 * ROUNDS / typed:8,.0f} games/s, {20 * plain / typed:5.1f} times the slow one")
