"""Whether checks, fits and counts of playtests keep their promises, over many sets of simulated notes."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.playtests import fit, model
from simlib.playtests.pace import estimate_pace
from tests.playtests.simulated import notes

RULES = summ.Rules(board="brisk")  # Its games are short.


@pytest.fixture(autouse=True, scope="module")
def _the_model_plays_once():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(model, "simulate", cache(simlib.simulate))
        yield


def sets(count, games, **how):
    table = notes(count * games, 1, **{"board": "brisk"} | how)
    return [table[start : start + games] for start in range(0, len(table), games)]


def is_about(hits, share):
    return stats.binomtest(sum(hits), len(hits), share).pvalue > 0.002


@pytest.mark.slow
def test_notes_from_the_model_are_called_a_misfit_one_time_in_twenty():
    misfits = [not simlib.check_playtests(each, RULES, games=4_000).fits.all() for each in sets(300, 12)]
    assert is_about(misfits, 0.05)


@pytest.mark.slow
def test_notes_from_another_board_are_caught():
    checks = [
        simlib.check_playtests(each, summ.Rules(), games=4_000) for each in sets(20, 10, board="hungry")
    ]
    assert sum(check.verdict["turns"] == "does not fit" for check in checks) >= 19


@pytest.mark.slow
def test_the_fitted_intervals_cover_the_truth_and_the_true_board_stands(monkeypatch):
    boards = [RULES.board, summ.load_board("reference")]
    monkeypatch.setattr(fit, "plausible_boards", lambda: boards)
    fits = [
        simlib.fit_playtests(each, RULES, games=2_000)
        for each in sets(60, 20, slip=0.35, pace=14, spread=0.1)
    ]
    for name, truth, widest in (("slip", 0.35, 0.3), ("seconds_a_turn", 14, 2)):
        assert is_about([each.low[name] <= truth <= each.high[name] for each in fits], 0.95)
        assert np.nanmedian([each.high[name] - each.low[name] for each in fits]) < widest
    assert sum("brisk" in each.attrs["ruled_out"] for each in fits) <= 6
    assert sum("reference" in each.attrs["ruled_out"] for each in fits) >= 54


def test_games_that_were_given_up_do_not_make_the_rest_look_short():
    played = notes(600, 2, board="brisk")
    long = played.turns > 75
    played = played.assign(
        given_up=long, turns=played.turns.clip(upper=75), captures=played.captures.mask(long)
    ).drop(columns="minutes")
    assert long.mean() > 0.2
    assert simlib.check_playtests(played, RULES).fits[["turns", "captures"]].all()
    assert not simlib.check_playtests(played[~long], RULES).fits["turns"]
    assert simlib.fit_playtests(played, RULES, boards=False).value["slip"] == pytest.approx(0.2, abs=0.04)


def test_each_game_is_set_against_its_own_number_of_players():
    pairs = simlib.simulate(replace(RULES, players=2), "child", games=40, seed=5)
    assert simlib.check_playtests(pairs, RULES).fits.all()
    assert not simlib.check_playtests(pairs.assign(players=4), RULES).fits["turns"]


def test_a_few_games_are_too_few_to_tell():
    few, many = (simlib.check_playtests(pd.DataFrame({"score": [9] * n}), croc.Rules()) for n in (3, 40))
    assert (few.verdict["score"], many.verdict["score"]) == ("too few games to tell", "fits")
    assert 3 < few.games_needed["score"] < 40


def test_so_many_playtests_tell_two_designs_apart_four_times_in_five():
    other = replace(RULES, experienced=True)
    games = int(simlib.playtests_needed(RULES, other).playtests["turns"])
    turns = [
        simlib.simulate(rules, "child", games=200 * games, seed=seed).turns.to_numpy().reshape(200, games)
        for seed, rules in enumerate((RULES, other), 1)
    ]
    assert is_about(list(stats.ttest_ind(*turns, axis=1, equal_var=False).pvalue < 0.05), 0.8)
    assert simlib.playtests_needed(RULES, RULES).playtests.isna().all()


def test_what_the_notes_cannot_give_is_missing_with_the_reason():
    found = simlib.fit_playtests(pd.DataFrame({"minutes": [6, 9]}), RULES)
    assert found.value.isna().all()
    assert found.why.tolist() == [
        "it needs the minutes and the turns of the same games",
        "it needs the turns or the captures",
    ]
    assert simlib.fit_playtests(pd.DataFrame({"minutes": [6, 9]}), croc.Rules()).value["seconds_a_turn"] == 25
    quick = pd.DataFrame({"turns": [20, 22, 21, 25]})
    assert "no rate of slips" in simlib.fit_playtests(quick, RULES, boards=False).why["slip"]


@pytest.mark.parametrize(
    ("played", "rules", "message"),
    [
        ("notes.csv", RULES, "must be a table from load_playtests"),
        (pd.DataFrame({"score": [9]}), RULES, "nothing to set against Summ herum"),
        (pd.DataFrame({"score": [9], "players": [2]}), croc.Rules(), "is a solitaire"),
        (pd.DataFrame({"turns": [50, "many"]}), RULES, "game 2, column 'turns': 'many' is not a number"),
        (pd.DataFrame({"winner": [3]}), replace(RULES, players=2), "won by player 4 of 2"),
        (pd.DataFrame({"colour": [1], "players": [2]}), RULES, "game 1 says that purple won a game of 2"),
    ],
)
def test_notes_that_do_not_suit_the_rules_are_refused(played, rules, message):
    with pytest.raises(ValueError, match=message):
        simlib.check_playtests(played, rules)


def given_up_with_no_length(played, long):
    return played.assign(
        given_up=long, **{name: played[name].mask(long) for name in played if name != "players"}
    )


def test_games_given_up_with_no_length_give_a_bound_and_no_false_verdict():
    played = notes(200, 3, board="brisk")
    for long in (played.turns > played.turns.median(), played.turns < played.turns.median()):
        halved = given_up_with_no_length(played, long)
        check = simlib.check_playtests(halved, RULES, games=4_000)
        assert check.fits.all()
        assert check.verdict["captures"] == "cannot be told"
        slip = simlib.fit_playtests(halved, RULES, boards=False, games=2_000).loc["slip"]
        assert np.isnan(slip.value)
        assert slip.low < 0.2 < slip.high
    one = given_up_with_no_length(played, played.turns == played.turns.max())
    assert simlib.check_playtests(one, RULES, games=4_000).verdict["turns"] == "fits"
    doubled = halved.assign(turns=2 * halved.turns)
    assert simlib.check_playtests(doubled, RULES, games=4_000).verdict["turns"] == "does not fit"


def test_hopeless_solitaires_that_were_given_up_do_not_raise_the_score():
    scores = simlib.simulate(croc.Rules(), "greedy", games=100, seed=4)[["score"]]
    played = given_up_with_no_length(scores, scores.score < scores.score.median())
    assert simlib.check_playtests(played, croc.Rules(), "greedy", games=2_000).fits.all()


def test_games_that_were_all_given_up_early_tell_nothing():
    played = pd.DataFrame({"turns": [5] * 100, "given_up": True})
    assert simlib.check_playtests(played, RULES, games=2_000).verdict["turns"] == "too few games to tell"


def test_a_game_that_was_given_up_weighs_as_much_as_any_with_its_players():
    played = pd.DataFrame(
        [(4, 3, 80, False)] * 10 + [(4, None, 1, True)] * 10 + [(2, 0, 40, False)] * 40,
        columns=["players", "winner", "turns", "given_up"],
    )
    wins = simlib.check_playtests(played, RULES, games=2_000).loc["wins_3"]
    assert wins.observed == pytest.approx((1 + wins.expected) / 2, abs=0.01)


class FrogWins(simlib.HouseRule):
    """The frog wins with his third bee."""

    notes = {"caught": 0}

    def after_turn(self, turn):
        caught = turn.after.notes["caught"] + (turn.victim is not None)
        return turn.after.replace(notes={"caught": caught}, over=caught >= 3)


def test_a_game_that_a_rule_ended_was_not_given_up(tmp_path):
    rules = replace(RULES, players=2, house=[FrogWins()])
    games = simlib.simulate(rules, "child", games=40, seed=7)
    winners = (games.winner + 1).astype("string").fillna("nobody")
    games[["turns", "captures"]].assign(winner=winners).to_csv(tmp_path / "n.csv", index=False)
    check = simlib.check_playtests(simlib.load_playtests(tmp_path / "n.csv"), rules, games=800)
    assert 0.2 < games.ended.mean() < 0.9
    measures = ["turns", "captures", "ended"]
    assert check.observed[measures].tolist() == pytest.approx(games[measures].mean().tolist())
    assert check.fits.all()


def test_games_that_the_turn_limit_stopped_give_no_false_verdict():
    rules = replace(RULES, turn_limit=50)
    games = simlib.simulate(rules, "child", games=200, seed=3)
    assert games.winner.isna().mean() > 0.5
    assert simlib.check_playtests(games, rules, games=4_000).fits.all()
    slip = simlib.fit_playtests(games, rules, boards=False, games=2_000).loc["slip"]
    assert slip.low < 0.2 < slip.high

    to_the_end = simlib.simulate(RULES, "child", games=200, seed=3).turns.to_frame("minutes") / 6
    check = simlib.check_playtests(to_the_end, rules, games=4_000)
    assert (check.verdict["minutes"], check.high["minutes"]) == ("cannot be told", np.inf)
    needed = simlib.playtests_needed(rules, replace(rules, drops=4), games=1_000).loc["turns"]
    assert needed[["first", "second", "playtests"]].isna().all()
    assert "the means are over" in needed.why


def test_two_games_in_whole_minutes_leave_the_pace_open():
    played = pd.DataFrame({"turns": [60, 120], "minutes": [10, 20]})
    pace = simlib.fit_playtests(played, RULES, boards=False, games=16).loc["seconds_a_turn"]
    assert 0 < pace.low < 9.5 < 10.5 < pace.high


@pytest.mark.parametrize("games", [2, 20, 100])
@pytest.mark.parametrize(("spread", "step"), [(0, 60), (0.03, 60), (0.25, 60), (0.25, 1), (0.1, 300)])
@pytest.mark.parametrize("solitaire", [False, True])
def test_the_paces_interval_covers_the_truth_when_minutes_are_rounded(games, spread, step, solitaire):
    rng, hits = np.random.default_rng(0), []
    for pace in rng.uniform(15, 30, 500):
        turns = np.full(games, 18) if solitaire else rng.lognormal(4.7, 0.4, games).round()
        seconds = turns * pace * rng.lognormal(-(spread**2) / 2, spread, games)
        found = estimate_pace(np.maximum((seconds / step).round(), 1) * step, turns)
        assert 0 <= found.low < found.value < found.high
        hits.append(found.low <= pace <= found.high)
    assert stats.binomtest(sum(hits), len(hits), 0.95, alternative="less").pvalue > 0.001
