"""Notes of games with shared wins, or with a bonus."""

import pandas as pd
import pytest

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from tests.ideas import AgainstTheFrog, Teams
from tests.typed_rules import rule_with


def loaded(text, folder):
    (folder / "notes.csv").write_text(text)
    return simlib.load_playtests(folder / "notes.csv")


def test_shared_wins_count_in_full_in_the_notes_and_the_model(tmp_path):
    played = loaded("winner;turns\n1 and 3;20\n1 & 3;24\nfirst, third;30\n2+4;22\n", tmp_path)
    check = simlib.check_playtests(
        played, summ.Rules(board="brisk", house=[Teams(goal=2)]), "runner", games=100
    )
    wins = check.loc[[f"wins_{seat}" for seat in range(4)]]
    assert list(wins.observed) == [0.75, 0.25, 0.75, 0.25]
    assert wins.expected.sum() == pytest.approx(2)
    assert "turn limit" not in repr(check)
    with pytest.raises(ValueError, match="row 2 has a shared win, which takes a house rule"):
        simlib.check_playtests(played, summ.Rules(board="brisk"))


def test_all_may_win_or_lose_together(tmp_path):
    played = loaded("players,winner\n3,all\n3,nobody\n3,all\n3,all\n", tmp_path)
    rules = summ.Rules(board="brisk", players=3, house=[AgainstTheFrog(goal=3, limit=2)])
    check = simlib.check_playtests(played, rules, "runner", games=100)
    assert (check.observed["ended"], check.observed["wins_2"], "wins_3" in check.index) == (0.25, 1, False)


def test_a_score_beyond_the_frogs_points_needs_a_house_rule(tmp_path):
    fine = rule_with(set_up=lambda position: position.replace(bonus=-8))
    check = simlib.check_playtests(
        loaded("score\n-2\n−1\n0\n", tmp_path), croc.Rules(house=[fine]), games=100
    )
    assert check.observed["score"] == -1
    assert sum(check.attrs["spreads"]["score"]["shares"]) == pytest.approx(1)
    with pytest.raises(ValueError, match="game 2: the score 11 is not from 0 to 10"):
        simlib.check_playtests(pd.DataFrame({"score": [9, 11]}), croc.Rules())


def test_other_boards_are_tried_with_the_die_that_was_played(monkeypatch):
    monkeypatch.setattr("simlib.playtests.fit.plausible_boards", lambda: (summ.Rules().board,))
    rules = simlib.redesigned(summ.Rules(), pips=[4, 5, 6])
    played = simlib.simulate(rules, "child", games=20, seed=1)[["turns"]]
    assert simlib.fit_playtests(played, rules, games=400).attrs["not_ruled_out"] == ["reference"]
