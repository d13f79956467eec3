"""A typed rule is played as it was written, or refused. A replay is the game that the table holds."""

import random

import numpy as np
import pandas as pd
import pytest

import simlib
from simlib import summ_herum as summ
from simlib.batch.playing import Simulator
from simlib.core.game.house_file import HouseFile
from tests.support import SMALL_BOARD
from tests.typed_rules import FrogWins, rule_with

TWO = summ.Rules(players=2, board=SMALL_BOARD, drops=2)
HEAD = "import enum, functools, itertools, random, numpy as np, simlib\nclass Mine(simlib.HouseRule):\n"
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
        NOTE.format("pass", "Dice().roll() if turn.before.turn == LONGEST else 0")
        + "class Dice:\n    def roll(self): return getattr(np.random, 'uniform')()",
    ],
    ids=["dice", "memory", "a helper's dice"],
)
def test_a_rule_that_misbehaves_in_one_game_of_many_is_refused(body):
    turns = simlib.simulate(TWO, "runner", games=45).turns
    assert turns.idxmax() >= 2
    with pytest.raises(ValueError, match=f"game {turns.idxmax()} went differently"):
        simlib.simulate(typed(f"{body}\nLONGEST = {turns.max()}"), "runner", games=45)


def test_dice_in_a_helper_class_of_a_house_file_are_refused(tmp_path):
    turns = simlib.simulate(TWO, "runner", games=45).turns
    body = NOTE.format("pass", f"Dice().roll() if turn.before.turn == {turns.max()} else 0")
    (tmp_path / "mine.py").write_text(HEAD + body + "class Dice:\n    def roll(self): return random.random()")
    rules = simlib.redesigned(TWO, house=HouseFile(tmp_path / "mine.py").select_rules())
    with pytest.raises(ValueError, match=f"game {turns.idxmax()} went differently"):
        simlib.simulate(rules, "runner", games=45)


def test_the_words_in_a_rule_do_not_decide_how_often_it_is_played(monkeypatch):
    played, play = [], Simulator.play
    monkeypatch.setattr(Simulator, "play", lambda *call: played.extend(call[1]) or play(*call))
    simlib.simulate(typed("    time = sample = 1\n" + NOTE.format("pass", "self.time")), "runner", games=60)
    assert sorted(played) == sorted([*range(60), 0, 1, 50])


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
        "    lit = enum.Flag('Lit', 'A B').A\n" + NOTE.format("~self.lit, self.lit | ~self.lit", "1"),
        "    other = simlib.summ_herum.Rules()\n" + NOTE.format("self.other.seat_colours", "1"),
    ],
    ids=["a log", "seeded by the position", "cached_property", "cache", "a flag", "a library's object"],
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


@pytest.mark.parametrize(
    "body",
    [
        NOTE.format("pass", "VALUE"),
        NOTE.format("pass", "table['n']") + "table = {'n': VALUE}",
        NOTE.format("pass", "Helper().n()") + "class Helper:\n    def n(self): return VALUE",
        NOTE.format("pass", "helper.n") + "def helper(): pass\nhelper.n = VALUE",
        NOTE.format("pass", "table.default_factory()")
        + "import collections\ntable = collections.defaultdict(lambda: VALUE)",
    ],
    ids=["code", "a variable", "a helper", "a function's attribute", "a default factory"],
)
def test_batches_are_not_joined_across_an_edit_to_a_rule(body, tmp_path):
    def batch(value, seed):
        return simlib.simulate(typed(body.replace("VALUE", value)), "runner", games=3, seed=seed)

    simlib.save_table(batch("1", 1), tmp_path / "first.csv")
    first = simlib.load_table(tmp_path / "first.csv")
    assert len(simlib.join([first, batch("1", 2)])) == 6
    with pytest.raises(ValueError, match="has changed between them"):
        simlib.join([first, batch("2", 2)])
    assert len(simlib.join([first, batch("int(True)", 2)], same_code=True)) == 6


def test_batches_are_not_joined_across_an_edit_to_a_strategy():
    def batch(index, seed):
        return simlib.simulate(TWO, lambda view, moves, rng: moves[index], games=3, seed=seed)

    assert len(simlib.join([batch(0, 1), batch(0, 2)])) == 6
    with pytest.raises(ValueError, match="has changed between them"):
        simlib.join([batch(0, 1), batch(-1, 2)])


def test_a_table_that_does_not_record_its_code_is_joined_only_on_the_users_word():
    rules = simlib.redesigned(TWO, house=[FrogWins(limit=99)])
    old, new = (simlib.simulate(rules, "runner", games=3, seed=seed) for seed in (1, 2))
    del old.attrs["code"]
    with pytest.raises(ValueError, match=r"does not record the code.*same_code=True"):
        simlib.join([old, new])
    assert len(simlib.join([old, new], same_code=True)) == 6
    assert len(simlib.join([old.head(1), old.tail(1)])) == 2


def test_planners_games_from_two_versions_are_not_joined():
    old, new = (simlib.simulate(TWO, "planner", games=1, seed=seed) for seed in (1, 2))
    assert len(simlib.join([old, new])) == 2
    old.attrs["version"] = "0.1.0"
    with pytest.raises(ValueError, match="planner may play differently"):
        simlib.join([old, new])


def test_a_stop_iteration_in_a_ban_is_the_rules_error():
    rules = simlib.redesigned(TWO, house=[rule_with(allows=lambda position, move: next(iter([])))])
    with pytest.raises(ValueError, match="allows raised StopIteration"):
        simlib.simulate(rules, "runner", games=1)


def test_random_answers_are_reported_when_a_strategy_hands_over():
    def hands_over(position, moves, rng):
        return summ.STRATEGIES["runner"](position, moves, rng)

    def decides(position, moves, rng):
        hands_over(position, moves, rng)  # It asks, and does not follow the advice.
        return moves[0]

    def ask(position):
        simlib.choose("Which?", ["one", "other"])
        return position

    rules = simlib.redesigned(TWO, turn_limit=20, house=[rule_with(before_move=ask)])
    assert "at random" in simlib.summarize(simlib.simulate(rules, hands_over, games=2)).note.iloc[0]
    assert "at random" in simlib.tournament(rules, [hands_over, decides], games=2).note.iloc[0]
    assert "caveats" not in simlib.simulate(rules, decides, games=2).attrs
