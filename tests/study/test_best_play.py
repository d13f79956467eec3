from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest
from pandas.testing import assert_frame_equal

import simlib
from simlib import crocodile_hop as croc
from simlib.cli import main
from simlib.core.system.progress import Cancelled, watch_progress
from simlib.crocodile_hop.bounds import Deals, ways_to_wait
from simlib.study import best_play
from tests.support import ROOT, long_endgame, sample_lines

LINES = sample_lines("long_endgames.jsonl")
SMALL = {"small": long_endgame(LINES[0])}


@pytest.mark.parametrize(("line", "turns"), [(LINES[0], 3), (LINES[1], 4), (LINES[5], 4)])
@pytest.mark.slow
def test_the_true_chance_of_a_small_game_lies_between_the_bounds(line, turns):
    lower, upper = best_play({"": long_endgame(line)}, deals=100, turns=turns).itertuples()
    assert (lower.measure, upper.measure, lower.turns) == ("lower", "upper", turns)
    assert lower.low < line["chance"] < upper.high
    assert line["chance"] - lower.low < 0.05
    assert upper.high < 0.99


def test_with_no_turn_before_the_cut_the_lower_bound_is_the_true_chance():
    lower, _ = best_play(SMALL, deals=5).itertuples()
    assert lower.low == lower.high == pytest.approx(croc.exact_chance(SMALL["small"], 10))


@pytest.mark.parametrize("changes", [{}, {"frogs_rest": False}, {"wrap": False}], ids=str)
def test_no_deal_gives_a_player_more_than_hindsight_does(changes):
    deals = Deals(croc.Rules(**changes), None, 4, seed=3)
    lowers, uppers = zip(*map(deals.bounds, range(40)), strict=True)
    assert all(lower <= upper for lower, upper in zip(lowers, uppers, strict=True))
    assert 0 < sum(lowers) < sum(uppers) < 40


@pytest.mark.parametrize("heights", [[4, 4], [5, 2], [6]], ids=str)
def test_hindsight_considers_just_the_tiles_that_some_choice_of_piles_leaves_waiting(heights):
    for played in range(1, sum(heights)):
        found = set()
        for picks in product(range(len(heights)), repeat=played):
            left, tops, seen = list(heights), list(range(len(heights))), len(heights)
            for turn, pile in enumerate(picks, 1):
                left[pile] -= 1
                tops[pile] = None
                if left[pile] > 0 and (turn < played or sum(left) == left[pile]):
                    tops[pile], seen = seen, seen + 1
            if min(left) >= 0:
                found |= {(top, height) for top, height in zip(tops, left, strict=True) if top is not None}
        ways = ways_to_wait(heights, sum(heights) - played)
        assert {(tile, height) for tile in ways for height in ways[tile]} == found


def test_a_run_that_was_stopped_resumes_and_an_executor_changes_nothing(tmp_path, monkeypatch):
    asked, solved, bounds = {"deals": 12, "turns": 3}, [], Deals.bounds
    whole = best_play(SMALL, **asked)
    monkeypatch.setenv("SIMLIB_CACHE", str(tmp_path))

    def stop(label, done):
        if done >= 0.5:
            raise Cancelled

    with watch_progress(stop), pytest.raises(Cancelled):
        best_play(SMALL, **asked)
    monkeypatch.setattr(Deals, "bounds", lambda deals, game: solved.append(game) or bounds(deals, game))
    with ThreadPoolExecutor(2) as pool:
        assert_frame_equal(best_play(SMALL, **asked, executor=pool), whole)
    assert sorted(solved) == list(range(6, 12))


@pytest.mark.parametrize(
    ("games", "message"),
    [
        (croc.Rules(), "expected a dict of labels and rules"),
        ({"": simlib.summ_herum.Rules()}, "only for Crocodile Hop"),
        ({"": croc.Rules(pile_size=4)}, "leave 15 pads to the end"),
        ({"": SMALL["small"].replace(frogs=[*SMALL["small"].frogs[:3], None])}, "all four frogs"),
    ],
)
def test_what_cannot_be_bounded_is_refused(games, message):
    with pytest.raises(ValueError, match=message):
        best_play(games)


def test_the_command_writes_its_table_and_keeps_the_reports(tmp_path, capsys):
    sizes = ["best-play", "--deals", "4", "--turns", "3"]
    assert main(sizes) == 2
    assert "need --out" in capsys.readouterr().err
    assert main([*sizes, "--out", str(tmp_path / "bounds.csv")]) == 0
    table = simlib.load_table(tmp_path / "bounds.csv")
    assert table.series.tolist() == ["standard"] * 2 + ["thrill seeker"] * 2
    assert f"thrill seeker: at least {int(1_000 * table.value[2]) / 10}%" in capsys.readouterr().out


def test_the_committed_bounds_are_as_close_as_stated():
    table = simlib.load_table(ROOT / "data" / "best_play.csv").set_index(["series", "measure"])
    for variant, width in (("standard", 0.02), ("thrill seeker", 0.05)):
        assert 0 < table.high[variant, "upper"] - table.low[variant, "lower"] < width
