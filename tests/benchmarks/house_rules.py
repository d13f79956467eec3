"""Typed rules on one core: beside the reference implementation, and with and without a question a turn."""

import random
import time
from functools import partial

import numpy as np

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.batch.batch import Batch
from tests.reference import summ_herum as reference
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


def totals(pairs):
    """The time that each side of some pairs of jobs takes."""
    return np.sum([list(map(seconds, pair)) for pair in pairs], axis=0)


def ready(rules, strategy):
    """A job for each round."""
    batch = Batch.of(rules, strategy, 1)
    batch.play(0, 1)
    return [partial(batch.play, 20 * i, 20) for i in range(ROUNDS)]


def counting(hook, asks):
    """A rule that counts its calls in a note. Asked or not, it plays the same games."""

    def call(given):
        position = given if hook == "before_move" else given.after
        step = simlib.choose("Count it?", [0, 1], default=1) if asks else 1
        return position.replace(notes={"calls": position.notes["calls"] + step})

    return rule_with(notes={"calls": 0}, **{hook: call})


if __name__ == "__main__":
    slow_games = [partial(reference.random_game, summ.Rules(), random.Random(1))] * ROUNDS
    for name, rule in HOUSES.items():
        typed, plain = totals(zip(ready(summ.Rules(house=[rule]), "runner"), slow_games, strict=True))
        print(f"{name:36}{20 * ROUNDS / typed:8,.0f} games/s, {20 * plain / typed:5.1f} times the slow one")
    for game, strategy in ((summ, "runner"), (croc, "greedy")):
        for hook in ("before_move", "after_move", "after_turn"):
            sides = [ready(game.Rules(house=[counting(hook, asks)]), strategy) for asks in (True, False)]
            asking, silent = totals(zip(*sides, strict=True))
            print(f"{strategy}, a question in every {hook}: {asking / silent:.2f} times the time without it")
