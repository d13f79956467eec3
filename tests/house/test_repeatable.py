"""A typed rule is played as it was written, or refused. A replay is the game that the table holds."""

import random

import numpy as np
import pandas as pd
import pytest

import simlib
from simlib import summ_herum as summ
from tests.support import SMALL_BOARD
from tests.typed_rules import FrogWins, rule_with

TWO = summ.Rules(players=2, board=SMALL_BOARD, drops=2)
HEAD = "import functools, itertools, random, numpy as np, simlib\nclass Mine(simlib.HouseRule):\n"
NOTE = """
    notes = {{'n': 0}}
    def after_turn(self, turn):
        {}
        return turn.after.replace(notes={{'n': {}}})
"""
UNREPEATABLE = {
    "random": NOTE.format("pass", "random.random()"),
    "a new generator": NOTE.format("pass", "np.random.default_rng().random()"),
    "its own generator": "    _rng = np.random.default_rng(1)\n" + NOTE.format("pass", "self._rng.random()"),
    "itself": "    seen = 0\n" + NOTE.format("self.seen += 1", "0"),
    "its class": "    _seen = []\n" + NOTE.format("Mine._seen.append(1)", "0"),
    "a global": NOTE.format("global seen; seen += 1", "seen") + "seen = 0",
    "an iterator": NOTE.format("pass", "next(numbers)") + "numbers = itertools.count()",
}


def typed(body):
    exec(HEAD + body, names := {"__name__": "__main__"})
    return simlib.redesigned(TWO, house=[names["Mine"]()])


def play_a_move(rules):
    match = simlib.Match(rules)
    match.play(match.moves[0])


@pytest.mark.parametrize("body", UNREPEATABLE.values(), ids=UNREPEATABLE)
def test_a_rule_with_dice_or_a_memory_of_its_own_is_refused(body):
    for run in (
        lambda rules: simlib.simulate(rules, "runner", games=1),
        lambda rules: simlib.trace(rules, lambda view, moves, rng: moves[0], games=1),
        lambda rules: simlib.replay(rules, "runner"),
        play_a_move,
    ):
        with pytest.raises(ValueError, match=r"house rule '?Mine.*in notes"):
            run(typed(body))


@pytest.mark.parametrize(
    "body",
    [
        NOTE.format("pass", "roll() if turn.before.turn == LONGEST else 0")
        + "def roll(): return random.random()",
        NOTE.format(
            "late.extend([1] * (turn.before.turn == LONGEST))", "len(late) * (turn.before.turn >= LONGEST)"
        )
        + "late = []",
    ],
    ids=["dice", "memory"],
)
def test_a_rule_that_misbehaves_in_one_game_of_many_is_refused(body):
    turns = simlib.simulate(TWO, "runner", games=45).turns
    assert turns.idxmax() >= 2
    with pytest.raises(ValueError, match=f"game {turns.idxmax()} went differently"):
        simlib.simulate(typed(f"{body}\nLONGEST = {turns.max()}"), "runner", games=45)


def test_a_note_that_differs_only_within_a_game_is_refused_in_a_trace():
    with pytest.raises(ValueError, match="went differently"):
        simlib.trace(typed(NOTE.format("pass", "random.random() * (not turn.after.over)")), "runner", games=1)


@pytest.mark.parametrize(
    "body",
    [
        NOTE.format("log.append(turn)", "1") + "log = []",
        NOTE.format("pass", "1 + int(random.Random(turn.before.turn).random())"),
        NOTE.format("pass", "self.one") + "    @functools.cached_property\n    def one(self): return 1",
        NOTE.format("pass", "self.allowed(turn)")
        + "    @functools.cache\n    def allowed(self, turn): return 1",
    ],
    ids=["a log", "seeded by the position", "cached_property", "cache"],
)
def test_a_rule_whose_games_repeat_is_played(body):
    assert (simlib.simulate(typed(body), "runner", games=5).n == 1).all()
    assert simlib.replay(typed(body), "runner").position.notes["n"] == 1
    play_a_move(typed(body))


SET_UP = "    def set_up(self, position):\n        return position\n"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (
            "    'A rule.'\ndef after_turn(self, turn): return turn.after",
            "Mine would change nothing.*indented",
        ),
        (SET_UP + "\ndef after_turn(self, turn): return turn.after", "after_turn is never called: indent"),
        (SET_UP + "        def allows(self, position, move): return False", "allows is never called: indent"),
        (
            SET_UP + "    def afterTurn(self, t): return t.after",
            "afterTurn is never called.*defines after_turn",
        ),
        (SET_UP + "    def at_the_end(self, turn): return turn.after", "at_the_end is never called"),
        ("    def go(self): pass", "go is never called"),
    ],
)
def test_a_hook_that_would_never_be_called_is_refused(body, message):
    with pytest.raises(ValueError, match=message):
        typed(body)


def test_a_replay_that_is_not_the_tables_game_is_refused():
    def outside(view, moves, rng):
        return dice.choice(moves)

    def inside(view, moves, rng):
        return moves[rng.integers(len(moves))]

    def ending(last):
        return rule_with(after_turn=lambda turn: turn.after.replace(over=turn.before.turn == last))

    dice, rules = random.Random(1), simlib.redesigned(TWO, house=[FrogWins(limit=99)])
    for run in (simlib.simulate, simlib.trace):
        with pytest.raises(ValueError, match="outside its rng"):
            simlib.replay(run(rules, outside, games=4), outside, game=3, house=[FrogWins])
        assert simlib.replay(run(rules, inside, games=4), inside, game=3, house=[FrogWins]).over
        table = run(simlib.redesigned(TWO, house=[ending(3)]), "runner", games=2)
        assert len(simlib.replay(table, house=[ending(3)]).turns) == 3
        with pytest.raises(ValueError, match="comes out with other"):
            simlib.replay(table, house=[ending(2)])


def test_a_tournaments_games_are_replayed_as_they_were_seated():
    rules = summ.Rules(players=3, board=SMALL_BOARD, drops=2, head_start=[1, 0, 0])
    table = simlib.tournament(rules, ["runner", "random", "runner"], games=40, seed=1)
    games = table.attrs["games"]
    matches = [simlib.replay(table, game=game) for game in range(games)]
    wins = pd.Series([match.seats[match.position.winner].name for match in matches]).value_counts()
    assert np.allclose(wins[table.index], table.value * games)
    assert len({(match.rules, match.seats[0].name, match.seats[1].name) for match in matches}) == 24
    with pytest.raises(ValueError, match="game must be a whole number from 0 to 47"):
        simlib.replay(table, game=games)


def test_a_joined_table_is_replayed_by_its_seed_and_a_comparison_is_refused():
    rules = simlib.redesigned(TWO, house=[FrogWins(limit=99)])
    one, other = (simlib.simulate(rules, "runner", games=2 * seed, seed=seed) for seed in (1, 2))
    joined = simlib.join([one, other])
    assert len(simlib.replay(joined, game=3, house=[FrogWins]).turns) == other.turns[3]
    assert len(simlib.replay(joined, game=1, seed=1, house=[FrogWins]).turns) == one.turns[1]
    with pytest.raises(ValueError, match="give the seed too"):
        simlib.replay(joined, game=1, house=[FrogWins])
    with pytest.raises(ValueError, match="compares two batches"):
        simlib.replay(simlib.compare(one, other), house=[FrogWins])
