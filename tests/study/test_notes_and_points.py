"""A rule's notes as measures, and scores with a bonus or another number of points to win."""

import warnings
from functools import cache

import numpy as np
import pytest
from pandas.errors import PerformanceWarning

import simlib
from simlib import charts, study
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.core.measures.intervals import Estimate
from tests.ideas import Flies, Tokens, rules_with
from tests.support import with_turns_left
from tests.typed_rules import FrogWins, rule_with

LIVED = [f"{suit}_lived" for suit in croc.Suit]
RACE = summ.Rules(board="brisk", players=2, drops=2)
FINED = croc.Rules(house=[rule_with("Fine", set_up=lambda position: position.replace(bonus=-4))])


@cache
def played(rules, strategy="careful"):
    return simlib.simulate(rules, strategy, games=100)


def test_notes_are_measures():
    games = played(simlib.redesigned(RACE, house=[Tokens(), FrogWins()]))
    found = simlib.summarize(games).value
    assert (found.caught, found.tokens_1) == (games.captures.mean(), games.tokens_1.mean())


def test_a_note_with_a_measures_name_hides_nothing():
    rule = rule_with(notes={"eaten": 7}, set_up=lambda position: position)
    found = simlib.summarize(played(croc.Rules(house=[rule]))).value
    assert (found.note_eaten, found.eaten) == (7, simlib.summarize(played(croc.Rules())).value.eaten)


def test_a_note_that_one_side_lacks_has_no_change():
    plain, ruled = played(RACE), played(simlib.redesigned(RACE, house=[FrogWins(limit=1_000)]))
    change = simlib.compare(plain, ruled)
    assert change.second.caught == ruled.caught.mean() > 0
    assert change.loc["caught", ["first", "value", "low", "high"]].isna().all()
    assert "no value in games without that rule" in change.note.caught
    batches = {"plain": plain, "frog": ruled}
    assert len(charts.changes(study.effects(batches)).axes) == 3  # Still the game's own three.
    assert "caught" in charts.side_by_side(study.measured(batches), "caught").axes[0].get_xlabel()


def test_a_note_of_a_game_that_was_cut_off_is_not_known():
    rule = rule_with(notes={"late": False}, after_turn=lambda turn: turn.after)
    found = simlib.summarize(played(simlib.redesigned(RACE, turn_limit=20, house=[rule])))
    assert np.isnan(found.value.late)
    assert found.high.late > found.value.unfinished > 0


def test_sweeps_and_targets_take_a_note():
    rules = simlib.redesigned(RACE, house=[FrogWins()])
    table = simlib.sweep(rules, "runner", {"limit": [1, 3]}, games=50)
    low, high = table.value[table.measure == "caught"]
    assert low <= 1 < high
    assert "caught" in charts.sweep_lines(table, "caught").title
    found = simlib.search(rules, {"limit": [1, 3]}, [simlib.Target("caught", high=1)], games=20, confirm=20)
    assert (found.designs[0].changes, found.designs[0].meets) == ({"limit": 1}, True)
    with pytest.raises(ValueError, match="caugth"):
        simlib.search(rules, {"limit": [1]}, [simlib.Target("caugth", high=1)])


@pytest.mark.parametrize(
    ("to_win", "score", "bonus", "verdict"),
    [
        *((9, *each) for each in [(10, 0, "perfect"), (9, 0, "win"), (8, 0, "neither"), (7, 0, "loss")]),
        (9, 6, 0, "disaster"),
        (9, 10, 1, "win"),
        (9, 9, -1, "perfect"),
        (9, -3, -5, "disaster"),
        (10, 10, 0, "perfect"),
        (12, 10, 0, "loss"),
        (12, 12, 2, "perfect"),
        (5, 9, 0, "win"),
    ],
)
def test_a_perfect_verdict_is_a_win_with_all_four_frogs(to_win, score, bonus, verdict):
    assert croc.Rules(points_to_win=to_win).verdict(score, bonus) == verdict


@pytest.mark.parametrize("rules", [rules_with(Flies), FINED, croc.Rules(points_to_win=6)])
def test_measures_follow_the_bonus_and_the_points_to_win(rules):
    games = played(rules, "greedy")
    found, wins, whole = simlib.summarize(games), games.score >= rules.points_to_win, games[LIVED].all(axis=1)
    assert list(found.value[["score", "win", "perfect"]]) == [games.score.mean(), wins.mean(), whole.mean()]
    scores = study.score_shares({"": games, "plain": played(croc.Rules())}).query("series == ''")
    assert (scores.score * scores.value).sum() == pytest.approx(games.score.mean())
    verdicts = study.verdict_shares({"": games}).set_index("verdict").value
    assert (verdicts.perfect, verdicts.win) == ((wins & whole).mean(), (wins & ~whole).mean())


def test_a_table_from_before_points_to_win_is_won_with_nine():
    games = played(croc.Rules())
    old = games.copy()
    del old.attrs["rules"]["points_to_win"]
    assert simlib.summarize(old).value.win == (games.score >= 9).mean()
    assert len(simlib.join([old, games])) == len(games)


def test_solvers_and_advice_count_the_bonus():
    endings = (with_turns_left(croc.Rules(points_to_win=7), seed, 4).position for seed in range(50))
    # An open one, so that a goal that missed the bonus would show.
    position = next(each for each in endings if 0 < croc.exact_chance(each, 10) < 1)
    chances = [croc.exact_chance(position, goal) for goal in range(11)]
    assert croc.exact_chance(position) == chances[7]
    for bonus in (-2, 3, 8):
        richer = position.replace(bonus=bonus)
        assert [croc.exact_chance(richer, goal + bonus) for goal in range(11)] == chances
        advice = simlib.advise(richer, 7)
        assert advice.chance[0] == pytest.approx(chances[max(7 - bonus, 0)])
        assert advice.points.max() == pytest.approx(simlib.advise(position).points.max() + bonus)


def test_a_lower_winning_score_is_estimated_to_be_likelier():
    def chance(to_win):
        rules = croc.Rules(points_to_win=to_win, thrill_seeker=True)
        return simlib.advise(simlib.Match(rules, seed=1).position, to_win).chance.max()

    chances = [chance(to_win) for to_win in (12, 10, 9, 8, 6, 3)]
    assert chances[0] == 0
    assert np.all(np.diff(chances) > 0)
    with pytest.raises(ValueError, match="goal must be 12 for a win, not 9"):
        simlib.advise(simlib.Match(croc.Rules(points_to_win=12)).position, 9)


def test_solvers_refuse_rearranged_piles():
    position = simlib.Match(croc.Rules(pile_size=2), seed=1).position
    (top, _), other = position.piles
    buried = position.replace(piles=[[position.unseen[0], top], other])
    for solve in (croc.exact_chance, lambda start: study.best_play({"": start})):
        with pytest.raises(ValueError, match="piles that were rearranged"):
            solve(buried)
    assert simlib.advise(position).exact.all()
    assert not simlib.advise(buried).exact.any()


@pytest.mark.parametrize(
    ("estimate", "rounding", "words"),
    [
        ((np.nan, 16.97, np.inf), None, "over 16.9"),
        ((np.nan, -np.inf, 16.91), None, "under 17.0"),
        ((np.nan, 16.9, np.inf), None, "over 16.9"),
        ((np.nan, 16.97, 18.01), None, "between 16.9 and 18.1"),
        ((18.04, 16.97, np.inf), None, "18.0 (16.9 or more)"),
        ((17.58, 16.97, 18.01), np.floor, "17.5 (17.0 to 18.0)"),
        ((17.52, 16.97, 18.01), np.ceil, "17.6 (17.0 to 18.0)"),
    ],
)
def test_a_bound_is_rounded_outwards(estimate, rounding, words):
    assert study.worded(Estimate(*estimate), rounding=rounding) == words


@pytest.mark.filterwarnings("error::pandas.errors.PerformanceWarning")
def test_thirty_notes_for_each_seat_are_measured_with_no_warning():
    rule = rule_with(seat_notes={f"n{i}": i for i in range(30)}, set_up=lambda position: position)
    with warnings.catch_warnings(action="ignore", category=PerformanceWarning):  # Only measuring is on trial.
        games = simlib.simulate(summ.Rules(drops=1, house=[rule]), "runner", games=10)
    batches = {"plain": games, "indexed": games.set_index("game")}
    assert simlib.summarize(batches["indexed"]).value["n29_3"] == 29
    assert simlib.compare(*batches.values()).value["n29_3"] == 0
    assert study.measured(batches).is_note.sum() == 2 * 120
    assert study.effects(batches).is_note.sum() == 120
    assert len(study.lengths(batches)) > 0
    assert len(study.capture_counts(batches)) > 0


def test_a_change_in_a_note_of_true_or_false_is_a_percentage_even_if_games_were_stopped():
    rule = rule_with(notes={"late": False}, after_turn=lambda turn: turn.after)
    batches = {"plain": played(RACE), "ruled": played(simlib.redesigned(RACE, turn_limit=20, house=[rule]))}
    assert study.effects(batches).set_index("measure").percent["late"]
