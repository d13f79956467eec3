"""`planner`. It learns far less here than it does for users, so its strength is left to the benchmark."""

import math
import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from uuid import uuid4

import numpy as np
import pandas as pd
import pytest

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.core.game.house_file import HouseFile
from simlib.core.game.strategy import Strategy
from simlib.core.planning import learning, planner, portable_math, self_play, stored
from tests import ideas
from tests.ideas import rules_with
from tests.typed_rules import rule_with


@pytest.fixture
def lessons(monkeypatch):
    """The rules of each lesson that is learnt from here on. These are very short, and none is known yet."""
    learnt, learn = [], learning.learn
    monkeypatch.setattr(learning, "SEED", uuid4().int % 2**62)  # So that it is not in the cache yet.
    monkeypatch.setattr(learning, "STEPS", 500)
    monkeypatch.setattr(
        learning, "learn", lambda seatings, report: learnt.append(seatings[0]) or learn(seatings, report)
    )
    return learnt


def typed(source, **names):
    """Rules with a class from a cell of a notebook."""
    exec(source, cell := {"simlib": simlib, "__name__": "__main__", **names})
    return summ.Rules(players=2, house=[cell["Gift"]()])


GIFT = """
class Gift(simlib.HouseRule):
    every = 900

    def after_turn(self, turn):
        is_due = turn.before.turn == self.every + LATER
        return turn.after.replace(drops=[1, 1]) if is_due else turn.after
"""


def play(rules):
    return simlib.simulate(rules, "planner", games=2, seed=1)


def test_it_learns_once_for_given_rules(lessons):
    first = play(typed(GIFT, LATER=0))
    stored._in_memory.clear()  # As in a new kernel.
    again = play(typed(GIFT, LATER=0))
    simlib.tournament(typed(GIFT, LATER=0), ["planner", "runner"], games=8, seed=1)
    assert len(lessons) == 1
    assert first.equals(again)


@pytest.mark.parametrize(
    "edited",
    [
        lambda: typed(GIFT.replace("[1, 1]", "[2, 1]"), LATER=0),
        lambda: typed(GIFT.replace("900", "901"), LATER=0),
        lambda: typed(GIFT, LATER=1),
        lambda: simlib.redesigned(typed(GIFT, LATER=0), every=901),
        lambda: simlib.redesigned(typed(GIFT, LATER=0), drops=2),
    ],
    ids=["code", "default", "global", "parameter", "built-in rule"],
)
def test_it_learns_again_after_an_edit_that_no_short_game_shows(lessons, edited):
    play(typed(GIFT, LATER=0))
    play(edited())
    assert len(lessons) == 2


HELPED = """
import simlib

class Helper:
    def drops(self):
        return [1, 1]

class Gift(simlib.HouseRule):
    def after_turn(self, turn):
        is_due = turn.before.turn == 900 and str(turn.face) in {"yellow", "pink", "blue", "black"}
        return turn.after.replace(drops=Helper().drops()) if is_due else turn.after
"""


def test_it_learns_again_after_an_edit_to_a_helper_class_in_a_file(lessons, tmp_path):
    for source in (HELPED, HELPED + "# A comment.", HELPED.replace("[1, 1]", "[2, 1]")):
        (tmp_path / "mine.py").write_text(source)
        play(summ.Rules(players=2, house=HouseFile(tmp_path / "mine.py").select_rules()))
    assert len(lessons) == 2


@pytest.mark.slow
def test_a_rule_with_a_set_has_the_same_digest_in_every_process(tmp_path):
    (tmp_path / "mine.py").write_text(HELPED)
    program = (
        "from simlib.core.game.house_file import HouseFile\n"
        "from simlib.core.rules.contents import code_digest\n"
        f"print(code_digest(HouseFile({str(tmp_path / 'mine.py')!r}).select_rules()))"
    )
    runs = [
        subprocess.Popen(
            [sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": seed}, stdout=subprocess.PIPE
        )
        for seed in "12"
    ]
    first, second = (run.communicate()[0] for run in runs)
    assert first.strip()
    assert first == second


@pytest.mark.parametrize("in_a_new_kernel", [False, True])
def test_it_learns_again_if_its_own_games_go_differently(lessons, monkeypatch, in_a_new_kernel):
    """No digest of the code shows the edit, and it first matters after 200 turns."""
    monkeypatch.setattr(learning, "STEPS", 10_000)
    source = GIFT.replace("900", "200").replace("[1, 1]", "[int(environ('GIFT')), 1]")
    rules = simlib.redesigned(typed(source, LATER=0, environ=os.getenv), drops=30, turn_limit=250)
    for drops, expected in (("1", 1), ("1", 1), ("2", 2)):
        monkeypatch.setenv("GIFT", drops)
        if in_a_new_kernel:
            stored._in_memory.clear()
        planner.trained_planner(rules)
        assert len(lessons) == expected


def test_a_rule_that_keeps_a_log_is_learnt_once(lessons):
    rules = typed(GIFT.replace("        is_due", "        log.append(1)\n        is_due", 1), LATER=0, log=[])
    assert play(rules).equals(play(rules))
    assert len(lessons) == 1


def test_a_rule_with_dice_of_its_own_is_refused_before_it_is_learnt(lessons):
    source = GIFT.replace("turn.before.turn == self.every + LATER", "np.random.default_rng().random() < 0.5")
    source = source.replace("drops=[1, 1]", "pips=1")
    with pytest.raises(ValueError, match="went differently"):
        planner.trained_planner(typed(source, np=np))


def test_an_interrupted_lesson_leaves_nothing_behind(lessons, monkeypatch):
    rules, whole = typed(GIFT, LATER=0), self_play._SelfPlayGame.play

    def interrupt(game, max_steps):
        raise KeyboardInterrupt

    monkeypatch.setattr(self_play._SelfPlayGame, "play", interrupt)
    with pytest.raises(KeyboardInterrupt):
        play(rules)
    monkeypatch.setattr(self_play._SelfPlayGame, "play", whole)
    assert len(play(rules)) == 2
    assert len(lessons) == 2


@pytest.mark.parametrize("idea", [ideas.Tokens, ideas.Bury])
@pytest.mark.slow
def test_it_plays_the_same_games_anywhere(idea):
    rules = rules_with(idea)
    alone = simlib.simulate(rules, "planner", games=6, seed=3, workers=1)
    pd.testing.assert_frame_equal(simlib.simulate(rules, "planner", games=6, seed=3, workers=2), alone)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pd.testing.assert_frame_equal(
            simlib.simulate(rules, "planner", games=6, seed=3, executor=pool), alone
        )
    assert len(simlib.replay(alone, game=5, house=[idea]).turns) > 1  # It is checked against its row.


def test_a_row_that_it_no_longer_plays_is_refused(monkeypatch):
    games = simlib.simulate(rules_with(ideas.Consolation), "planner", games=1, seed=3)
    monkeypatch.setattr(learning, "STEPS", 500)
    with pytest.raises(ValueError, match="game 0"):
        simlib.replay(games, game=0, house=[ideas.Consolation])


@pytest.mark.parametrize("idea", [ideas.Flies, ideas.Gamble])
def test_it_cannot_see_the_future(idea):
    """A position gets the same move, whether it holds a match's dice and deal or was read from its parts."""
    rules, player = (
        rules_with(idea),
        croc.STRATEGIES["planner"] if idea is ideas.Flies else summ.STRATEGIES["planner"],
    )
    start = simlib.replay(rules, "random", seed=1).go_to(0).position
    if start.question:
        start = summ.position(rules=rules, bees=start.bees, tongue=start.tongue, pips=1)
    futures, moves = set(), set()
    for seed in range(8):
        match = simlib.Match(start, "random", seed=seed)
        moves.add(player(match.position, match.position.moves, np.random.default_rng(1)))
        futures.add(match.finish().position)
    assert len(futures) > 1
    assert len(moves) == 1


def test_it_answers_by_the_odds_of_a_roll_and_not_by_its_result():
    def bet(position):
        if position.turn > 1:
            return position
        is_right = simlib.choose("Which?", ["one", "other"]) == ("one" if simlib.roll(6) == 1 else "other")
        return position.replace(winners=[0 if is_right else 1])

    games = simlib.simulate(summ.Rules(players=2, house=[rule_with(before_move=bet)]), "planner", games=600)
    found = simlib.summarize(games).loc["wins_0"]
    assert found.low < 5 / 6 < found.high < 0.9


def test_a_face_that_is_on_a_die_twice_counts_twice_and_is_tried_once():
    def bet(position):
        if position.turn > 1:
            return position
        is_right = simlib.choose("Which?", ["sun", "rain"]) == simlib.roll(["sun", "rain", "rain", "rain"])
        return position.replace(winners=[0 if is_right else 1])

    rules = summ.Rules(players=2, house=[rule_with(before_move=bet)])
    position, player = simlib.Match(rules, seed=1).position, planner.trained_planner(rules)
    ranked = player.rank_moves(position, position.moves, key=1)
    assert {each.move.option: each.chances[0] for each in ranked} == pytest.approx(
        {"rain": 0.75, "sun": 0.25}
    )
    assert player.steps == 4


def double_or_nothing(hook, wins_on, faces):
    def stake(position):
        if not simlib.choose("Double or nothing?", [False, True], default=False):
            return position.replace(over=True)
        bonus = position.score if simlib.roll(faces) <= wins_on else -position.score
        return position.replace(bonus=bonus, over=True)

    return rule_with(**{hook: stake if hook == "before_move" else lambda turn: stake(turn.after)})


@pytest.mark.parametrize(
    ("hook", "to_win", "wins_on", "faces", "chances"),
    [
        ("after_turn", 9, 9, 10, {False: 1, True: 0.9}),
        ("before_move", 9, 9, 10, {False: 1, True: 0.9}),
        ("after_turn", 10, 79, 80, {False: 1, True: 79 / 80}),
        ("after_turn", 11, 1, 20, {True: 0.05, False: 0}),
    ],
)
def test_points_never_outweigh_a_chance_that_is_known(lessons, hook, to_win, wins_on, faces, chances):
    rules = croc.Rules(points_to_win=to_win, house=[double_or_nothing(hook, wins_on, faces)])
    match = simlib.Match(rules, seed=1)
    if not match.position.question:
        match.play(match.choice("expert"))
    assert match.position.score == 10
    advice = simlib.advise(match.position)
    assert [move.option for move in advice.move] == list(chances)
    assert list(advice.chance) == pytest.approx(list(chances.values()))
    assert match.choice("planner") == advice.move[0]


def test_hundreds_of_questions_running_still_get_a_hint(lessons):
    def ask(position):
        for _ in range(100 if position.turn == 1 else 0):
            simlib.choose("Which?", ["one", "other"])
        return position

    rules = summ.Rules(players=2, house=[rule_with(before_move=ask) for _ in range(4)])
    assert simlib.advise(simlib.Match(rules).position).chance.between(0.1, 0.9).all()


def test_a_question_in_every_turn_does_not_multiply_the_search_without_bound():
    def steps(rules):
        player = planner.trained_planner(rules)
        simlib.simulate(rules, Strategy("counted", player), games=10, seed=1, workers=1)
        return player.steps

    assert 0 < steps(rules_with(ideas.Bury)) < 6 * steps(croc.Rules())


def test_it_beats_a_player_who_ignores_the_rule():
    planned, ignored = (
        simlib.simulate(rules_with(ideas.Wake), name, games=60, seed=1) for name in ("planner", "expert")
    )
    assert simlib.compare(ignored, planned).low["win"] > 0.3


@pytest.mark.slow
def test_the_chances_of_two_teams_add_up_to_one(monkeypatch):
    monkeypatch.setattr(learning, "STEPS", 100_000)
    rules = rules_with(ideas.Teams)
    position = simlib.Match(rules, seed=1).position
    chances = planner.trained_planner(rules).rank_moves(position, position.moves, key=1)[0].chances
    assert chances[0] == pytest.approx(chances[2], abs=0.01)
    assert chances[0] + chances[1] == pytest.approx(1, abs=0.03)


@pytest.mark.slow
def test_a_game_that_nobody_can_win_has_no_chance(monkeypatch):
    monkeypatch.setattr(learning, "STEPS", 200_000)

    def stop(turn):
        return turn.after.replace(over=True) if turn.before.turn == 6 else turn.after

    match = simlib.replay(summ.Rules(players=2, house=[rule_with(after_turn=stop)]), "runner", seed=1)
    assert simlib.review(match).best_chance.max() < 0.02


def test_its_own_exp_and_log_are_right():
    for power in np.linspace(-40, 40, 1_001):
        assert portable_math.exp(power) == pytest.approx(math.exp(power), rel=1e-12)
        assert portable_math.log(math.exp(power)) == pytest.approx(power, abs=1e-12)


def test_it_keeps_its_frogs_among_moves_that_are_sure_to_win(lessons):
    """The rule pays for a frog, but the game is won without that."""

    def pay_for_frogs(turn):
        return turn.after.replace(bonus=6 * len(turn.lost), over=True)

    rules = croc.Rules(points_to_win=1, house=[rule_with(after_turn=pay_for_frogs)])
    assert simlib.simulate(rules, "random", games=200, seed=1).score.max() > 10
    assert simlib.summarize(simlib.simulate(rules, "planner", games=200, seed=1)).value["perfect"] == 1


@pytest.mark.slow
def test_it_learns_a_harm_that_comes_late(monkeypatch):
    monkeypatch.setattr(learning, "STEPS", 700_000)
    planned, ignored = (
        simlib.simulate(rules_with(ideas.Tired), name, games=200, seed=1) for name in ("planner", "expert")
    )
    assert simlib.compare(ignored, planned).low["win"] > 0.3
