"""A third game, in plain Python, which the library has never heard of. All of it is in this file."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest

import simlib
from simlib import charts
from simlib.core.game.game import Game, Recorder, register
from simlib.core.game.strategy import Strategy
from simlib.core.game.turns import Turn
from simlib.core.measures.measure import Measure
from simlib.core.rules.rules import RulesOf, rule


@dataclass(frozen=True, kw_only=True, repr=False)
class Rules(RulesOf):
    """Nim with one heap, of a random size. Whoever takes the last stick wins."""

    most: int = rule(3, "Sticks that a player may take", (1, 9))
    seats = 2


@dataclass(frozen=True)
class Position:
    rules: Rules
    sticks: int
    turn: int = 1
    seat = property(lambda self: (self.turn - 1) % 2)
    over = property(lambda self: self.sticks == 0)
    moves = property(lambda self: tuple(range(1, min(self.rules.most, self.sticks) + 1)))
    question = paused = None

    def step_with_luck(self, move, luck):
        return Turn(self, move, replace(self, sticks=self.sticks - move, turn=self.turn + 1))


class NimRecorder(Recorder):
    def add(self, turn):
        self.winner = turn.before.seat

    def game_record(self, last):
        return self.first.sticks, self.winner


class Nim(Game):
    name, title, baseline, rules_type, recorder = "nim", "Nim", "perfect", Rules, NimRecorder
    game_record_type = np.dtype([("sticks", "i4"), ("winner", "i1")])
    strategies = {
        "perfect": Strategy("perfect", lambda view, moves, rng: view.sticks % (view.rules.most + 1) or 1),
        "random": Strategy("random", lambda view, moves, rng: moves[rng.integers(len(moves))]),
    }

    def set_up(self, rules, luck):
        return Position(rules, 12 + luck.key % 12)

    def most_turns(self, rules):
        return 24

    def games_table(self, rules, rows):
        return pd.DataFrame(rows)

    def measures(self, seats=None):
        return {"first": Measure("Wins of the starter", lambda games: games.winner == 0, percent=True)}


register(Nim())


def test_batches_and_summaries():
    games = simlib.simulate(Rules(), "perfect", games=300, seed=1)
    assert ((games.winner == 0) == (games.sticks % 4 != 0)).all()
    assert simlib.summarize(games).value["first"] == (games.winner == 0).mean()
    assert simlib.tournament(Rules(), ["perfect", "random"], games=200).low["perfect"] > 0.8


def test_sweeps_and_searches():
    table = simlib.sweep(Rules(), "perfect", {"most": [1, 2, 3]}, games=600)
    assert table.value.tolist() == pytest.approx([1 / 2, 2 / 3, 3 / 4], abs=0.06)
    assert charts.sweep_lines(table, "first").title.startswith("Nim: wins of the starter by most")
    found = simlib.search(
        Rules(), {"most": range(1, 6)}, [simlib.Target("first", 0.42, 0.58)], games=200, confirm=400
    )
    assert found.designs[0].changes == {"most": 1}


def test_matches():
    games = simlib.simulate(Rules(), "random", games=5, seed=1)
    match = simlib.Match(Rules(), "random", seed=1, game=4).finish()
    assert (match.turns[0].before.sticks, match.turns[-1].before.seat) == (games.sticks[4], games.winner[4])
    assert match.undo().position.sticks == match.redo().turns[-1].move
