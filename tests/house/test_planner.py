"""`planner`. It learns far less here than it does for users, so its strength is left to the benchmark."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from uuid import uuid4

import numpy as np
import pandas as pd
import pytest

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.core.game.strategy import Strategy
from simlib.core.planning import learning, planner
from tests import ideas
from tests.ideas import rules_with
from tests.typed_rules import rule_with


@pytest.fixture
def lessons(monkeypatch):
    """The rules of each lesson that is learnt from here on. These are very short, and none is known yet."""
    learnt, learn = [], learning.learn
    monkeypatch.setattr(learning, "SEED", uuid4().int)  # So that no earlier run has left it in the cache.
    monkeypatch.setattr(learning, "STEPS", 500)
    monkeypatch.setattr(learning, "learn", lambda kin: learnt.append(kin[0].rules) or learn(kin))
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
    planner._lessons.clear()  # As in a new kernel.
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


def test_an_interrupted_lesson_leaves_nothing_behind(lessons, monkeypatch):
    rules, whole = typed(GIFT, LATER=0), learning._Game.play

    def interrupt(game):
        raise KeyboardInterrupt

    monkeypatch.setattr(learning._Game, "play", interrupt)
    with pytest.raises(KeyboardInterrupt):
        play(rules)
    monkeypatch.setattr(learning._Game, "play", whole)
    assert len(play(rules)) == 2
    assert len(lessons) == 2


@pytest.mark.parametrize("idea", [ideas.Tokens, ideas.Bury])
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
    position, player = simlib.Match(rules, seed=1).position, planner.taught(rules)
    ranked = player.ranked(position, position.moves, key=1)
    assert {each.move.option: each.chances[0] for each in ranked} == pytest.approx(
        {"rain": 0.75, "sun": 0.25}
    )
    assert player.steps == 4


def test_a_question_in_every_turn_does_not_multiply_the_search_without_bound():
    def steps(rules):
        player = planner.taught(rules)
        simlib.simulate(rules, Strategy("counted", player), games=10, seed=1, workers=1)
        return player.steps

    assert 0 < steps(rules_with(ideas.Bury)) < 6 * steps(croc.Rules())


def test_it_beats_a_player_who_ignores_the_rule():
    planned, ignored = (
        simlib.simulate(rules_with(ideas.Wake), name, games=60, seed=1) for name in ("planner", "expert")
    )
    assert simlib.compare(ignored, planned).low["win"] > 0.3


def test_the_chances_of_two_teams_add_up_to_one(monkeypatch):
    monkeypatch.setattr(learning, "STEPS", 100_000)
    rules = rules_with(ideas.Teams)
    position = simlib.Match(rules, seed=1).position
    chances = planner.taught(rules).ranked(position, position.moves, key=1)[0].chances
    assert chances[0] == pytest.approx(chances[2], abs=0.01)
    assert chances[0] + chances[1] == pytest.approx(1, abs=0.03)


def test_a_game_that_nobody_can_win_has_no_chance(monkeypatch):
    monkeypatch.setattr(learning, "STEPS", 200_000)

    def stop(turn):
        return turn.after.replace(over=True) if turn.before.turn == 6 else turn.after

    match = simlib.replay(summ.Rules(players=2, house=[rule_with(after_turn=stop)]), "runner", seed=1)
    assert simlib.review(match).best_chance.max() < 0.02
