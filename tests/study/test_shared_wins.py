"""Shared wins, and games that all lose, in every measure."""

from functools import cache

import numpy as np
import pytest

import simlib
from simlib import charts, study
from simlib import summ_herum as summ
from simlib.study.summ_herum import lead_changes
from tests.ideas import AgainstTheFrog, FinishTheRound, Gamble, Teams
from tests.typed_rules import rule_with

WON = [f"won_{seat}" for seat in range(4)]
TEAMS = summ.Rules(board="brisk", house=[Teams(goal=2)])
TOGETHER = summ.Rules(board="brisk", house=[AgainstTheFrog(goal=3, limit=2)])
ROUND = summ.Rules(board="brisk", drops=1, house=[FinishTheRound()])


@cache
def played(rules, games=200, seed=0):
    return simlib.simulate(rules, "runner", games=games, seed=seed)


def test_a_shared_win_counts_in_full_and_is_not_unfinished():
    games = played(TEAMS)
    found = simlib.summarize(games).value
    assert games.winner.isna().all()
    assert found.wins_0 == found.wins_2 == games.won_0.mean() == pytest.approx(1 - found.wins_1)
    assert (found.unfinished, found.shared_win, found.turns) == (0, 1, games.turns.mean())


def test_a_game_that_all_lose_is_ended_and_nobodys_win():
    games = played(TOGETHER)
    found = simlib.summarize(games, measures={"edge": summ.seat_edge(1)}).value
    assert 0 < found.ended == (~games[WON].any(axis=1)).mean() < 1
    assert found.wins_3 == found.shared_win == pytest.approx(1 - found.ended)
    assert (found.unfinished, found.edge) == (0, 0)


@pytest.mark.parametrize("rules", [TEAMS, ROUND])
def test_an_edge_is_over_the_mean_of_all_seats(rules):
    wins = played(rules)[WON].mean()
    edges = {"seat": summ.seat_edge(0), "colour": summ.colour_edge(rules.seat_colours[3])}
    found = simlib.summarize(played(rules), measures=edges).value
    assert wins.sum() > 1
    assert [found.seat, found.colour] == pytest.approx([wins.won_0 - wins.mean(), wins.won_3 - wins.mean()])


def test_a_tournaments_fair_share_allows_for_partners():
    found = simlib.tournament(TEAMS, ["careful", "runner", "runner", "runner"], games=48)
    assert list(found.fair) == [0.5, 1]  # A runner sits in both teams.
    assert found.value["runner"] == 1
    assert 0 < found.value["careful"] < 1
    assert list(found.loc["careful", ["unfinished", "shared_win"]]) == [0, 48]
    together = simlib.tournament(TOGETHER, ["careful", "runner", "runner", "runner"], games=48)
    assert list(together.fair) == pytest.approx(list(together.value))


def test_only_games_at_the_turn_limit_are_bounds():
    games = played(simlib.redesigned(TEAMS, turn_limit=12))
    found, is_won = simlib.summarize(games), games[WON].any(axis=1)
    assert 0 < found.value.unfinished == (~is_won).mean() < 1
    assert np.isnan(found.value.turns)
    assert found.value.wins_0 == games.won_0.mean()


def test_a_partner_has_not_lost_the_lead():
    turns = simlib.trace(TEAMS, "runner", games=200)
    found = {each["measure"]: each["value"] for each in lead_changes(turns)}
    first = turns[turns.end == "blossom"].groupby("game").seat.first()
    lost = ~played(TEAMS)[WON].to_numpy()[first.index, first]
    assert 0 < found["first_drop_loses"] == lost.mean()
    together = {each["measure"]: each for each in lead_changes(simlib.trace(TOGETHER, "runner", games=50))}
    assert together["comebacks"]["value"] == together["first_drop_loses"]["value"] == 0


def test_batches_join_where_only_one_has_a_shared_win():
    def share(turn):
        is_late = turn.after.winners and turn.before.turn > 12
        return turn.after.replace(winners=[0, 1]) if is_late else turn.after

    rules = summ.Rules(board="brisk", drops=1, house=[rule_with(after_turn=share)])
    parts = [simlib.simulate(rules, "runner", games=1, seed=seed) for seed in range(40)]
    assert {"won_0" in part for part in parts} == {True, False}
    found = simlib.summarize(simlib.join(parts)).value
    assert found.wins_1 == pytest.approx(np.mean([simlib.summarize(part).value.wins_1 for part in parts]))
    assert found.unfinished == 0


def test_a_game_without_the_rule_shares_no_win():
    plain = simlib.redesigned(ROUND, house=[])
    change = simlib.compare(played(plain), played(ROUND)).loc["shared_win"]
    assert change["first"] == 0 < change.low < change.value == played(ROUND).shared_win.mean()
    table = simlib.sweep(plain, "runner", {"house": [[], [FinishTheRound()]]}, games=200)
    assert list(table.value[table.measure == "shared_win"]) == [0, change.value]
    chart = charts.seats(study.measured({"round": played(ROUND)}))
    assert "counts in full" in chart.texts[1].get_text()


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_a_file_keeps_shared_wins_and_checks_them(tmp_path, ending):
    games, path = played(TOGETHER), tmp_path / f"games.{ending}"
    simlib.save_table(games, path)
    assert simlib.summarize(simlib.load_table(path)).equals(simlib.summarize(games))
    with pytest.raises(ValueError, match="shared_win must say whether several won"):
        simlib.summarize(games.assign(shared_win=False))


def test_every_result_says_that_questions_were_answered_at_random():
    rules = summ.Rules(board="brisk", players=2, drops=1, house=[Gamble()])
    games, plain = played(rules, 8), played(simlib.redesigned(rules, house=[]), 8)
    results = [
        simlib.summarize(simlib.join([games, played(rules, 8, 1)])),
        simlib.compare(games, plain),
        study.effects({"gamble": games, "plain": plain}),
        simlib.tournament(rules, ["careful", "runner"], games=8),
        simlib.sweep(rules, "runner", {"drops": [1]}, games=8),
        simlib.playtests_needed(rules, simlib.redesigned(rules, house=[]), "runner", games=8),
    ]
    assert [each.note.str.contains("answered at random").all() for each in results] == [True] * len(results)
    assert "at random" not in simlib.summarize(plain).note.iloc[0]
