"""Digests of every strategy's games under a spread of rules, through public names alone.

`python -m tests.released_games` prints them. samples/released-games.json holds those of the first release.
"""

import hashlib
import json
from dataclasses import replace

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ

SMALL_BOARD = replace(
    summ.load_board(),
    name="small",
    squares=8,
    hives=[0, 2, 4, 6],
    blossoms=[4, 6, 0, 2],
    hideouts=[2, 6],
    symbols={"yellow": [1], "pink": [3, 7], "blue": [5]},
)
HOP_RULES = {
    "standard": croc.Rules(),
    "thrill seeker": croc.Rules(thrill_seeker=True, pile_size=8),
    "rulings": croc.Rules(lap=False, doomed_pad_is_water=True, water_per_tile=True, lone_frog_hops=True),
    "house rules": croc.Rules(pile_size=5, frogs_rest=False, diagonals=False, wrap=False),
}
RACE_RULES = {
    "standard": summ.Rules(),
    "hungry": summ.Rules(board="hungry", players=3, experienced=True, colours=[3, 0, 1], turn_limit=200),
    "small": summ.Rules(board=SMALL_BOARD, players=2, bees=3, drops=2, tongue_start=0),
    "small, experienced": summ.Rules(board=SMALL_BOARD, players=2, bees=1, drops=5, experienced=True),
}
HOP_GAMES = {"random": 200, "greedy": 200, "careful": 200, "expert": 60, "master": 2, "clairvoyant": 10}
RACE_GAMES = {"random": 20, "child": 50, "runner": 50, "careful": 50, "expert": 30, "optimal": 50}


def typed_in_a_cell(view, moves, rng):
    return moves[rng.integers(len(moves)) if rng.random() < 0.5 else -1]


def cases():
    for game, rule_sets, sizes in (("hop", HOP_RULES, HOP_GAMES), ("race", RACE_RULES, RACE_GAMES)):
        for label, rules in rule_sets.items():
            yield f"{game}, {label}, a Python function", rules, typed_in_a_cell, 4
            for name, games in sizes.items():
                if name != "optimal" or rules.seats == 2:
                    yield f"{game}, {label}, {name}", rules, name, games


def digest(rules, strategy, games):
    tables = [run(rules, strategy, games=games, seed=2003) for run in (simlib.simulate, simlib.trace)]
    text = "".join(table.to_csv(lineterminator="\n") for table in tables)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


if __name__ == "__main__":
    print(json.dumps({label: digest(*case) for label, *case in cases()}, indent=2))
