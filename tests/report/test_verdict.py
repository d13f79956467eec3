"""Small runs of the verdict on a typed rule. The benchmark has all fourteen rules, at full size."""

import re

import numpy as np
import pytest

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.core.measures.intervals import proportion
from simlib.core.planning import learning
from simlib.core.planning.planner import Planner
from simlib.core.system.progress import watch_progress
from simlib.report import Study, redraw_report
from simlib.report.verdict import stopping
from simlib.report.verdict.experiment import variant_flaws
from simlib.report.verdict.stopping import SIZES, Outcome, Thresholds
from simlib.report.verdict.tuning import offer_to_tune
from simlib.report.words import format_number, percent
from simlib.report.writer import write_study
from tests import flawed_rules, ideas
from tests.flawed_rules import DESIGNS
from tests.typed_rules import rule_with


@pytest.fixture
def longer_lessons(monkeypatch):
    monkeypatch.setattr(learning, "STEPS", 200_000)


def rows(study, series, **where):
    table = study.table("variant_flaws")
    for column, value in {"series": series, **where}.items():
        table = table[table[column] == value]
    return table


def learners_games(study, rules):
    """A plain batch of the games that the verdict's learners played."""
    games = rows(study, "overview", label="Learners").games.iloc[0]
    return simlib.simulate(rules, "planner", games=games, seed=1)


# Stopping early


@pytest.mark.parametrize(("truth", "wrong"), [(0.54, Outcome.FOUND), (0.72, Outcome.RULED_OUT)])
def test_all_the_looks_together_err_less_than_once_in_a_hundred(truth, wrong):
    thresholds, runs = Thresholds(0.54, 0.62, 0.72), 1_000
    outcomes = []
    for wins in (np.random.default_rng(0).random((runs, SIZES[-1])) < truth).cumsum(axis=1):
        looks = (thresholds.judge(proportion(wins[size - 1], size)) for size in SIZES)
        outcomes.append(next((each for each in looks if each is not Outcome.UNSETTLED), Outcome.UNSETTLED))
    assert outcomes.count(wrong) < runs / 100
    assert outcomes.count(Outcome.UNSETTLED) < runs / 20


# Options in tables


def test_a_table_counts_offers_and_uses():
    rules = DESIGNS["beeline"].rules
    games = simlib.simulate(rules, [lambda view, moves, rng: moves[-1], "runner"], games=5, seed=1)
    assert (games.option_offers == games.turns).all()
    assert (games.option_uses == (games.turns + 1) // 2).all()
    assert "option_offers" not in simlib.trace(rules, "runner", games=1)
    assert "option_offers" not in simlib.simulate(DESIGNS["draught"].rules, "runner", games=1)


def test_an_added_move_is_one_use_whatever_is_asked_after_it():
    def pass_in_first_round(view, moves, rng):
        passes = [move for move in moves if not view.question and move.end is None]
        return passes[0] if passes and view.turn <= 3 else summ.STRATEGIES["runner"](view, moves, rng)

    rules = simlib.redesigned(DESIGNS["bed"].rules, turn_limit=3)
    games = simlib.simulate(rules, pass_in_first_round, games=2, seed=1)
    assert games[["option_offers", "option_uses"]].to_numpy().tolist() == [[3, 3]] * 2


def test_a_question_in_the_set_up_counts_in_the_compiled_loop_too():
    rule = rule_with(
        set_up=lambda position: position.replace(bonus=simlib.choose("Bonus?", [0, 1], default=0))
    )
    games = simlib.simulate(croc.Rules(house=[rule]), "greedy", games=3)
    assert (list(games.option_offers), list(games.option_uses)) == ([1] * 3, [0] * 3)
    assert "option_offers" not in simlib.trace(croc.Rules(house=[rule]), "greedy", games=3)


# Refusals


def test_a_verdict_needs_a_typed_rule():
    study = Study(rules=summ.Rules(drops=2))
    for ask in (study.verdict, study.replay, lambda: study.tune(drops=[1])):
        with pytest.raises(ValueError, match="a verdict is on a typed rule"):
            ask()


@pytest.mark.parametrize(
    ("parameter", "said"),
    [
        ({}, "one parameter"),
        ({"steps": [1], "drops": [1]}, "one parameter"),
        ({"step": [1]}, "steps"),
        ({"steps": 3}, "list"),
        ({"steps": []}, "steps"),
        ({"drops": [2, 0]}, "drops"),
    ],
)
def test_tune_refuses_a_slip_before_any_game(parameter, said, monkeypatch):
    monkeypatch.setattr(variant_flaws, "run", lambda plan: pytest.fail("it played"))
    with pytest.raises(ValueError, match=said):
        Study(rules=DESIGNS["beeline"].rules).tune(**parameter)


@pytest.mark.parametrize(
    ("rule", "call"),
    [
        (flawed_rules.Beeline(), "tune(steps=[1, 2, 3, 4, 5])"),
        (flawed_rules.Beeline(steps=8), "tune(steps=[2, 4, 6, 8, 12])"),
        (flawed_rules.Beeline(steps=10**6), "tune(steps=[1, 2, 3, 4, 5])"),
        (flawed_rules.Gamble(), ""),
    ],
)
def test_the_offer_to_tune_has_values_near_the_rules_own(rule, call):
    offer = offer_to_tune(summ.Rules(house=[rule]))
    assert call in offer
    assert bool(offer) == bool(call)


# Whole verdicts


def test_a_learner_that_is_clearly_the_weaker_is_not_to_be_trusted(monkeypatch):
    monkeypatch.setattr(learning, "STEPS", 5_000)
    monkeypatch.setattr(Planner, "__call__", lambda self, position, moves, rng: moves[-1])
    monkeypatch.setattr("simlib.core.system.pool.count_cores", lambda: 1)  # A worker would not be patched.
    verdict = Study(rules=croc.Rules(house=[ideas.Idle()])).verdict()
    assert "The learner has not mastered this rule" in str(verdict)


def test_a_slow_rule_gets_fewer_games_and_says_what_they_leave_open(monkeypatch):
    monkeypatch.setattr(stopping, "_MOST_SECONDS", 0)
    study = Study(rules=summ.Rules(players=2, house=[ideas.Idle()]))
    stages = set()
    with watch_progress(lambda label, share: stages.add(label)):
        variant_flaws(study._plan)
    verdict = study.verdict()
    assert set(rows(study, "flaw").games) == {SIZES[0]}
    assert (verdict.flaws, "unfair" in verdict.unsettled) == ({}, True)
    assert re.search(r"No flaw found.* too few to settle whether it has .*an unfair seat", str(verdict))
    assert "Looking for luck in place of skill, 12 games" in stages


@pytest.mark.slow
@pytest.mark.usefixtures("longer_lessons")
@pytest.mark.parametrize("game", [summ, croc], ids=["race", "pond"])
def test_a_rule_that_does_nothing_has_no_flaw_and_no_finding(game):
    study = Study(rules=game.Rules(house=[ideas.Idle()]))
    verdict = study.verdict()
    assert (verdict.flaws, verdict.findings) == ({}, [])
    assert "No flaw found" in str(verdict)
    with pytest.raises(ValueError, match="no case to show"):
        study.replay()


@pytest.mark.slow
@pytest.mark.usefixtures("longer_lessons")
@pytest.mark.parametrize("name", ["toll", "gift", "lottery", "storm"])
def test_known_flaws_are_named(name):
    assert DESIGNS[name].is_right(Study(rules=DESIGNS[name].rules).verdict().flaws)


@pytest.mark.slow
@pytest.mark.usefixtures("longer_lessons")
def test_under_consolation_the_figures_are_those_of_plain_batches():
    rules = DESIGNS["consolation"].rules
    study = Study(rules=rules)
    verdict = study.verdict()
    games = learners_games(study, rules)
    assert next(iter(verdict.flaws)) == "perverse"
    assert f"bee in {percent(games.captures.sum() / games.turns.sum())} of turns" in verdict.flaws["perverse"]
    assert "Players fly at the frog." in verdict.findings
    without = simlib.simulate(rules.built_in(), "expert", games=2_000, seed=1)
    minutes = [format_number(each.turns.mean() / 6) for each in (games, without)]
    assert f"a turn: {minutes[0]}, against {minutes[1]} without the rule." in " ".join(verdict.findings)
    assert str(verdict).endswith("tune(every=[1, 2, 3, 4, 5])` gives the flaws at each value.")

    match = study.replay()
    before = match.position
    turn = match.redo().turns[-1]
    assert turn.victim == before.seat
    assert f"In turn {before.turn}: {turn}" in str(verdict)
    assert (
        match.go_to(match.length).position
        == simlib.replay(rules, "planner", seed=1, game=match.game).position
    )


@pytest.mark.slow
@pytest.mark.usefixtures("longer_lessons")
def test_a_dominant_option_is_what_restricted_players_show_in_a_plain_batch():
    rules = DESIGNS["beeline"].rules
    study = Study(rules=rules)
    verdict = study.verdict()
    assert next(iter(verdict.flaws)) == "dominant"

    def never(view, moves, rng):
        return summ.STRATEGIES["planner"](view, moves[:1] if view.question else moves, rng)

    size = rows(study, "flaw", measure="dominant").games.item()
    first, second = (
        simlib.simulate(rules, seats, games=size, seed=1).winner
        for seats in ([never, "planner"], ["planner", never])
    )
    wins = (first[::2] == 0).sum() + (second[1::2] == 1).sum()
    assert verdict.flaws["dominant"].endswith(f"one who never uses it {percent(float(wins / size))}.")
    games = learners_games(study, rules)
    assert f"at {percent(games.option_uses.sum() / games.option_offers.sum())} of its offers" in str(verdict)


@pytest.mark.slow
@pytest.mark.usefixtures("longer_lessons")
def test_tuning_says_which_values_have_no_flaw():
    rules = summ.Rules(players=2, house=[Handicap()])
    tuning = Study(rules=rules).tune(extra=[0, 2])
    assert (list(tuning.extra), tuning.flaws[0], tuning.flaws[1][0]) == ([0, 2], [], "unfair")
    assert tuning.advice.startswith("No flaw was found with extra at 0.")
    assert "reconstruction" in tuning.advice
    games = simlib.simulate(simlib.redesigned(rules, extra=2), "planner", games=tuning.games[1], seed=1)
    assert tuning.minutes[1] == pytest.approx(games.turns.mean() / 6)
    assert tuning.figure().title == "No flaw was found with extra at 0"


class Handicap(simlib.HouseRule):
    extra = 2

    def before_move(self, position):
        return position.replace(pips=position.pips + self.extra * position.seat)


@pytest.mark.slow
@pytest.mark.usefixtures("longer_lessons")
def test_frogs_that_a_rule_removes_count_as_lost():
    class Sell(simlib.HouseRule):
        notes = {"sold": 0}

        def before_move(self, position):
            if position.frogs[3] and simlib.choose("Sell the arms frog?", [False, True], default=False):
                return position.replace(frogs=[*position.frogs[:3], None], bonus=4, notes={"sold": 1})
            return position

    verdict = Study(rules=croc.Rules(points_to_win=12, house=[Sell()])).verdict()
    assert "perverse" in verdict.flaws
    assert "Players give frogs up." in verdict.findings
    assert "The note “sold” at the end: 1, against 0 among players who ignore the rule." in verdict.findings
    assert "Mean bonus: 4, against 0 among players who ignore the rule." in verdict.findings


@pytest.mark.slow
@pytest.mark.usefixtures("longer_lessons")
def test_named_options_are_judged_apart_and_a_question_needs_no_default():
    def ask(position):
        simlib.choose("Wave?", [False, True], default=False, name="wave")
        return position.replace(bonus=simlib.choose("How many points?", [-5, 2], name="points"))

    flaws = Study(rules=croc.Rules(house=[rule_with(set_up=ask)])).verdict().flaws
    assert flaws["pointless"].startswith("The option “wave” gains next to nothing.")
    assert "“points”" not in flaws["pointless"]
    assert "One answer to the choice “points” is always right" in flaws["dominant"]
    assert "always answers “2”" in flaws["dominant"]


@pytest.mark.slow
@pytest.mark.parametrize("default", [False, None])
def test_an_endless_farm_is_a_flaw_and_no_traceback(default):
    def farm(position):
        while simlib.choose("Another point?", [False, True], default=default):
            position = position.replace(bonus=position.bonus + 1)
        return position

    study = Study(rules=croc.Rules(points_to_win=30, house=[rule_with(before_move=farm)]))
    assert list(study.verdict().flaws) == ["endless"]
    assert study.replay().position.question == "Another point?"


@pytest.mark.slow
def test_a_race_that_nobody_can_win_is_endless_and_nothing_else_is_claimed():
    rules = summ.Rules(
        players=2, turn_limit=900, house=[rule_with(allows=lambda position, move: move.end != "blossom")]
    )
    verdict = Study(rules=rules).verdict()
    assert list(verdict.flaws) == ["endless", "drags"]
    assert "until the limit of 900 turns stopped it" in verdict.flaws["endless"]
    assert "we could look for no other flaw" in str(verdict)


@pytest.mark.slow
def test_a_design_that_is_too_easy_without_the_rule_is_not_the_rules_fault():
    rules = croc.Rules(points_to_win=1, house=[ideas.Idle()])
    verdict = Study(rules=rules).verdict()
    assert (verdict.flaws, verdict.findings) == ({}, [])
    assert "nearly always won, but so is the design without the rule" in str(verdict)


def test_a_rule_that_fails_is_an_error_and_no_flaw():
    with pytest.raises(ValueError, match="after_turn raised ZeroDivisionError"):
        Study(rules=croc.Rules(house=[rule_with(after_turn=lambda turn: 1 / 0)])).verdict()


class Shout(flawed_rules.Storm):
    """<b>A *storm*</b> takes frogs."""

    def marks(self, position):
        return {(0, 0): "<storm>"}


@pytest.mark.slow
@pytest.mark.usefixtures("longer_lessons")
def test_a_report_leads_with_the_verdict_and_redraws_it_with_the_rules_marks(tmp_path):
    study = Study(rules=croc.Rules(house=[Shout()]), scale=0.03)
    text = write_study(tmp_path, study).read_text("utf-8")
    assert "## What we found\n\n- The game can hardly be won." in text
    assert study.verdict().flaws["hopeless"].partition(". ")[2] in text
    assert "<b>" not in text
    picture = tmp_path / "docs" / "figures" / "variant_verdict_1.svg"
    assert "&lt;storm&gt;" in picture.read_text("utf-8")
    picture.unlink()
    assert redraw_report(tmp_path).read_text("utf-8") == text
    assert picture.exists()


@pytest.mark.slow
@pytest.mark.usefixtures("longer_lessons")
def test_a_learner_whose_win_is_safe_still_keeps_its_frogs():
    rules = croc.Rules(points_to_win=1)
    learner, expert = (simlib.simulate(rules, name, games=200, seed=1) for name in ("planner", "expert"))
    lost = [4 - games.filter(like="_lived").sum(axis=1).mean() for games in (learner, expert)]
    assert lost[0] < lost[1] + 0.25
