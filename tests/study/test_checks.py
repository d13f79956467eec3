"""Every function that takes a table of games is tried on every table that is not quite one."""

from functools import partial

import pandas as pd
import pytest

import simlib
from simlib import charts, study
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.study.wording import worded

HOP, RACE = (croc.Rules(), "greedy"), (summ.Rules(players=2), "runner")


def tally(function, games):
    return function({"a": games})


TAKERS = {
    "summarize": (HOP, simlib.summarize),
    "compare": (HOP, lambda games: simlib.compare(games, games)),
    "effects": (RACE, lambda games: study.effects({"a": games, "b": games})),
    "measured": (RACE, partial(tally, study.measured)),
    **{
        name: (HOP, partial(tally, getattr(study, name)))
        for name in ("score_shares", "verdict_shares", "frog_fates", "losses_by_turn")
    },
    **{name: (RACE, partial(tally, getattr(study, name))) for name in ("capture_counts", "lengths")},
}


def test_every_public_function_is_tried():
    take_no_games = {"best_play", "worded", "judged", "foremost", "on_target", "named"}
    assert set(TAKERS) == {*study.__all__, "summarize", "compare"} - take_no_games


@pytest.mark.parametrize("name", TAKERS)
def test_a_table_that_is_not_of_games_is_refused(name):
    setup, take = TAKERS[name]
    games = simlib.simulate(*setup, games=40)
    for table, message in [
        (simlib.trace(*setup, games=4), "not a trace"),
        (simlib.summarize(games), "not a summary"),
        (pd.concat([games, simlib.simulate(*setup, games=40, seed=1)]), "use simlib.join"),
        (pd.concat([games, games]), "repeats 40 games of its 80"),
        (pd.concat([games, games]).drop(columns="game"), "repeats 40 games"),
        (games[:0], "no games"),
        (games[["game"]], "lacks columns"),
        (games.reindex(range(41)), "empty cells"),
        (games.game, "expected a table"),
    ]:
        with pytest.raises(ValueError, match=message):
            take(table)


@pytest.mark.filterwarnings("error")
def test_tables_that_pandas_has_reshaped_still_give_their_right_answers():
    games, turns = simlib.simulate(*HOP, games=40), simlib.trace(*HOP, games=40)
    expected = tally(study.score_shares, games)
    for table in (games[["score"]], games.set_index("game"), games[::-1], turns[turns.turn == 18]):
        pd.testing.assert_frame_equal(tally(study.score_shares, table), expected)
    assert not simlib.compare(games[games.suns_lived], games[~games.suns_lived]).paired.any()


def test_a_tally_or_chart_of_the_wrong_thing_says_what_it_wants():
    games = simlib.simulate(*HOP, games=40)
    for call, message in [
        (lambda: tally(study.lengths, games), "Summ herum's games, not of Crocodile Hop's"),
        (lambda: study.score_shares(games), "dict of labels"),
        (lambda: charts.scores(games), "from study.score_shares"),
        (lambda: charts.seats(tally(study.measured, games)), "for Summ herum only"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


def test_a_comparison_with_a_part_of_itself_counts_every_game():
    games = simlib.simulate(*RACE, games=2_000, seed=1)
    part = games[games.captures >= games.captures.median()]
    found = simlib.compare(games, part).loc["turns"]
    assert (found["first"], found.second) == pytest.approx((games.turns.mean(), part.turns.mean()))
    assert 0 < found.low < found.value == pytest.approx(part.turns.mean() - games.turns.mean())
    assert "from: all" in charts.changes(study.effects({"all": games, "part": part})).texts[1].get_text()


def test_batches_of_several_seeds_are_joined_with_each_game_once(tmp_path):
    small, one, two = (simlib.simulate(*RACE, games=n, seed=seed) for n, seed in ((30, 1), (50, 1), (70, 2)))
    joined = simlib.join([small, one, two])
    found = simlib.summarize(joined).loc["turns"]
    assert (found.games, found.seed) == (120, "1 and 2")
    assert found.value == pytest.approx((one.turns.sum() + two.turns.sum()) / 120)
    assert simlib.compare(two, joined).paired.all()
    assert "seed 1 and 2" in charts.seats(tally(study.measured, joined)).texts[1].get_text()
    for name in ("joined.csv", "joined.parquet"):
        simlib.save_table(joined, tmp_path / name)
        assert simlib.summarize(simlib.load_table(tmp_path / name)).equals(simlib.summarize(joined))
    with pytest.raises(ValueError, match="differ in their strategies"):
        simlib.join([one, simlib.simulate(RACE[0], "child", games=5)])
    with pytest.raises(ValueError, match="two results"):
        simlib.join([one, one.assign(turns=one.turns + 1)])


def test_a_median_that_lies_beyond_the_turn_limit_is_not_given_as_the_limit():
    table = simlib.sweep(RACE[0], "runner", {"turn_limit": [20, 70], "bees": [1, 2]}, games=500)
    medians = table.query("measure == 'median_turns' and bees == 2").set_index("turn_limit")
    uncut = simlib.simulate(*RACE, games=500).turns
    assert (worded(medians.loc[20]), medians.value[70]) == ("over 20", uncut.median())
    assert medians.unfinished[70] == (uncut > 70).mean()
    figure = charts.heat_map(table, "median_turns")
    assert "over 20" in [text.get_text() for text in figure.axes[0].texts]
    assert "did not end" in figure.texts[1].get_text()


def test_a_chart_names_its_board():
    games = simlib.simulate(summ.Rules(board="hungry"), "runner", games=20)
    assert "reconstruction: here hungry" in charts.length(tally(study.lengths, games)).texts[
        1
    ].get_text().replace("\n", " ")


def test_a_score_that_no_game_can_have_is_refused_in_memory_too():
    games = simlib.simulate(croc.Rules(), "random", games=20)
    games.loc[3, "score"] = 100
    with pytest.raises(ValueError, match="row 4 cannot be a game under its rules, since score must be"):
        simlib.summarize(games)
