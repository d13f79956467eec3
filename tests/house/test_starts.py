import numpy as np
import pytest
from hypothesis import given, settings
from pandas.testing import assert_frame_equal
from scipy import stats

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from tests.support import SMALL_BOARD, board, seeds, summ_rules
from tests.typed_rules import Nothing

ENDGAME = {
    "pads": [
        "ace of moons",
        "2 of suns",
        "3 of arms",
        "The 4 of Moons",
        "5 of crowns",
        (5, 0),
        (5, 3),
        (2, 0),
    ],
    "frogs": ["ace of moons", None, "4 of moons", "null of sun"],
    "face_up": ["3 of arms", "2 of suns"],
    "face_down": [1, 0],
    "resting": "crowns",
}


def test_pads_go_by_name():
    assert croc.position(**ENDGAME).frogs == ((0, 1), None, (3, 1), (5, 0))
    dealt = simlib.replay(croc.Rules(), "careful", seed=1).go_to(9).position
    named = {
        part: [dealt.name_of(cell) for cell in getattr(dealt, part)] for part in ("pads", "frogs", "face_up")
    }
    assert (
        croc.position(**named, face_down=dealt.face_down, resting=dealt.resting, suits=dealt.suits) == dealt
    )
    with pytest.raises(ValueError, match="'6 of moons', which is no pad"):
        croc.position(**ENDGAME | {"face_up": ["6 of moons", None]})


def test_the_hidden_tiles_are_dealt_evenly_and_best_play_gets_the_exact_chance():
    start = simlib.replay(croc.Rules(), "careful", seed=4).go_to(14).position
    turns = simlib.trace(start, "random", games=3_000, seed=1)
    assert set(turns.turn) == {15, 16, 17, 18}
    tiles = turns.groupby(["tile_row", "tile_column"]).size()
    assert set(tiles.index) == set(start.pads)
    assert stats.chisquare(tiles.drop(list(filter(None, start.face_up)))).pvalue > 1e-4

    chance, games = croc.exact_chance(start, 10), simlib.simulate(start, "expert", games=4_000, seed=1)
    assert 0 < chance < 1
    assert abs((games.score == 10).mean() - chance) < 4 * np.sqrt(chance * (1 - chance) / len(games))


def test_frogs_that_were_already_lost_are_not_counted_as_eaten():
    games = simlib.simulate(croc.position(**ENDGAME), "random", games=50)
    assert not games.moons_lived.any()
    assert games.moons_cause.isna().all()


@settings(max_examples=40)
@given(summ_rules(), seeds)
def test_a_race_that_is_taken_up_goes_on_as_it_would_have(rules, seed):
    whole = simlib.replay(rules, "random", seed=seed)
    now = whole.turns[len(whole.turns) // 2].before
    parts = {name: getattr(now, name) for name in ("bees", "drops", "tongue", "seat", "turn")}
    assert summ.position(rules=rules, **parts, pips=now.pips, face=now.face) == now
    unrolled = summ.position(rules=rules, **parts)
    assert simlib.replay(unrolled, "random", seed=seed).position == whole.position
    (row,) = simlib.simulate(unrolled, "random", games=1, seed=seed).itertuples()
    assert (row.turns, row.drops_0) == (len(whole.turns), whole.position.drops[0])


def test_the_solved_head_start_is_what_games_from_such_a_position_give():
    rules = summ.Rules(players=2, board=SMALL_BOARD, tongue_start=3)
    games = simlib.simulate(summ.position(rules=rules, tongue=3, drops=[0, 1]), "optimal", games=10_000)
    chance = summ.solve(simlib.redesigned(rules, head_start=[0, 1])).first_player_wins
    assert abs((games.winner == 0).mean() - chance) < 4 * 0.5 / len(games) ** 0.5
    assert "one given position" in simlib.summarize(games).note.iloc[0]


@pytest.mark.parametrize("house", [[], [Nothing()]])
def test_tables_and_saved_games_remember_where_they_started(house, tmp_path):
    race = summ.position(
        rules=summ.Rules(players=2, house=house), bees=[[4, 9], ["hive", 1]], tongue=7, pips=2
    )
    for start in (race, croc.position(**ENDGAME, rules=croc.Rules(house=house))):
        simlib.save_table(games := simlib.simulate(start, "random", games=4, seed=2), tmp_path / "games.csv")
        assert_frame_equal(table := simlib.load_table(tmp_path / "games.csv"), games)
        match = simlib.replay(table, game=3, house=house)
        assert match.turns[0].before == start
        simlib.save_game(match, tmp_path / "game.json")
        assert simlib.load_game(tmp_path / "game.json", house=house).turns == match.turns


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"bees": [[3, "hive"], ["hive"] * 2]}, "exposed on square 3, under the tongue"),
        ({"bees": [[4], [5]]}, "bees of seat 0 must have 2 entries"),
        ({"bees": [[4, 5], [5, 6]]}, "two on square 5"),
        ({"bees": [[24, 5], [1, 2]]}, "0 to 23, not 24"),
        ({"bees": [["pocket 4", 5], [1, 2]]}, "not 'pocket 4'"),
        (
            {"bees": [["blossom", 5], [1, 2]], "rules": summ.Rules(players=2, board=board(pockets=True))},
            "pocket 2",
        ),
        ({"drops": [3, 3]}, "only one seat"),
        ({"drops": [4, 0]}, "0 to 3, not 4"),
        ({"drops": [3, 0]}, "the game is over"),
        ({"seat": 4}, "seat.*0 to 3"),
        ({"pips": 0}, "pips.*1 to 15"),
        ({"face": "pink"}, "only in the experienced variant"),
    ],
)
def test_positions_that_cannot_occur_or_be_played_are_refused(parts, message):
    with pytest.raises(ValueError, match=message):
        simlib.Match(summ.position(tongue=3, **parts))
