"""Many notes, many games and many workers either work quietly or are refused with the cause."""

import subprocess
import sys

import pytest
from pandas.testing import assert_frame_equal

import simlib
from simlib import summ_herum as summ


class Tallies(simlib.HouseRule):
    seat_notes = {f"tally{number}": 0 for number in range(30)}

    def set_up(self, position):
        return position


@pytest.mark.filterwarnings("error::pandas.errors.PerformanceWarning")
@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.slow
def test_thirty_notes_for_each_seat_give_no_warning(suffix, tmp_path):
    rules = summ.Rules(players=4, house=[Tallies()])
    games = simlib.simulate(rules, "runner", games=5)
    joined = simlib.join([games, simlib.simulate(rules, "runner", games=5, seed=1)])
    tables = [
        games,
        joined,
        games.filter(like="tally") / 3,
        games[1:].set_index("game"),
        simlib.trace(rules, "runner", games=1),
        simlib.summarize(games),
        simlib.compare(games, joined),
        simlib.sweep(rules, "runner", {"drops": [1]}, games=5),
        simlib.tournament(rules, ["runner"] * 4, games=5),
    ]
    for table in tables:
        simlib.save_table(table, tmp_path / f"t.{suffix}")
        loaded = simlib.load_table(tmp_path / f"t.{suffix}")
        assert_frame_equal(loaded, table)
        loaded["mine"] = table["mine"] = 1


UNDER_A_CAP = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (3 * 10**9,) * 2)
import simlib
from simlib import summ_herum as summ

class Tallies(simlib.HouseRule):
    notes = {f"tally{number}": 0 for number in range(60)}

    def set_up(self, position):
        return position

plain, noted = summ.Rules(players=2), summ.Rules(players=2, house=[Tallies()])
for play in (
    lambda: simlib.simulate(noted, "runner", games=6_000_000),
    lambda: simlib.trace(noted, "runner", games=6_000_000),
    lambda: simlib.trace(noted, "runner", games=100_000),
    lambda: simlib.tournament(noted, ["runner", "random"], games=6_000_000),
    lambda: simlib.sweep(noted, "runner", {"drops": [2, 3]}, games=6_000_000),
    lambda: simlib.simulate(plain, "runner", games=300_000, workers=4096),
):
    try:
        print(len(play()), "rows")
    except ValueError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.slow
def test_too_many_games_are_refused_and_too_many_workers_do_no_harm():
    *refusals, played = subprocess.check_output([sys.executable, "-c", UNDER_A_CAP], text=True).splitlines()
    assert ["GB of memory" in line and "fewer games" in line for line in refusals] == [True] * 5
    assert played == "300000 rows"
