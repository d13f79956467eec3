"""Small runs of the verdict on a typed rule. The benchmark has how often it finds something in nothing."""

import pytest

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.core.planning import learning
from simlib.core.planning.planner import Planner
from simlib.report import Study
from simlib.report.variant import watching
from tests import ideas
from tests.benchmarks.planner import Idle
from tests.typed_rules import rule_with


@pytest.fixture(autouse=True)
def _longer_lessons(monkeypatch):
    monkeypatch.setattr(learning, "STEPS", 200_000)


@pytest.mark.slow
def test_a_rule_that_does_nothing_has_no_finding():
    study = Study(rules=summ.Rules(house=[Idle()]))
    assert study.verdict().findings == []
    assert "not mastered" not in str(study.verdict())
    with pytest.raises(ValueError, match="no case to show"):
        study.replay()


@pytest.mark.slow
def test_under_consolation_players_fly_at_the_frog():
    study = Study(rules=ideas.rules_with(ideas.Consolation))
    verdict = study.verdict()
    assert "Players fly at the frog." in verdict.findings
    assert any(each.startswith("Players who have learnt it: Games are shorter") for each in verdict.findings)
    assert "“reference” only, which is a reconstruction" in str(verdict)
    match = study.replay()
    before = match.position
    assert f"turn {before.turn} of game" in str(verdict)
    assert f"chooses “{before.describe(match.redo().turns[-1].move)}”" in str(verdict)


@pytest.mark.slow
def test_under_spill_players_turn_drops_down():
    rules = summ.Rules(players=2, house=[ideas.Spill()])  # Four play games too long for so short a lesson.
    assert "Players turn drops down." in Study(rules=rules).verdict().findings


@pytest.mark.slow
def test_where_a_lost_frog_pays_players_give_frogs_up(monkeypatch):
    def reward(turn):
        is_lost = turn.before.frogs[3] is not None and turn.after.frogs[3] is None
        return turn.after.replace(bonus=turn.after.bonus + 5 * is_lost)

    monkeypatch.setattr(learning, "STEPS", 20_000)
    monkeypatch.setattr(watching, "FEWEST_GAMES", 60)
    rules = croc.Rules(points_to_win=13, house=[rule_with(after_turn=reward)])
    assert "Players give frogs up." in Study(rules=rules).verdict().findings


@pytest.mark.slow
def test_an_option_that_is_always_taken_is_named(monkeypatch):
    def offer(position):
        return position.replace(bonus=simlib.choose("How many points?", [0, 2]))

    monkeypatch.setattr(learning, "STEPS", 20_000)
    monkeypatch.setattr(watching, "FEWEST_GAMES", 150)
    verdict = Study(rules=croc.Rules(house=[rule_with(set_up=offer)])).verdict()
    assert "Players always answer “2” to “How many points?”." in verdict.findings


@pytest.mark.slow
def test_an_option_that_is_saved_for_its_moment_is_not_called_no_choice(monkeypatch):
    class Cash(simlib.HouseRule):
        notes = {"used": 0}

        def before_move(self, position):
            if position.notes["used"] or not simlib.choose("Cash it?", [False, True]):
                return position
            return position.replace(bonus=9 if position.turns_left == 1 else -9, notes={"used": 1})

    monkeypatch.setattr(learning, "STEPS", 20_000)
    monkeypatch.setattr(watching, "FEWEST_GAMES", 60)
    said = str(Study(rules=croc.Rules(points_to_win=11, house=[Cash()])).verdict())
    assert "Players wait for their moment with “Cash it?”" in said
    assert "hardly a choice" not in said


def test_a_verdict_needs_a_typed_rule():
    with pytest.raises(ValueError, match="a verdict is on a typed rule"):
        Study(rules=summ.Rules(drops=2)).verdict()


def test_a_learner_that_is_clearly_the_weaker_is_not_to_be_trusted(monkeypatch):
    monkeypatch.setattr(learning, "STEPS", 700)
    monkeypatch.setattr(watching, "_WATCHING", 0)  # The fewest games, though this learner tries no step.
    monkeypatch.setattr(Planner, "__call__", lambda self, position, moves, rng: moves[-1])
    verdict = Study(rules=croc.Rules(house=[Idle()])).verdict()
    assert "The learner has not mastered this rule" in str(verdict)
