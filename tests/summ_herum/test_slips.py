import pickle

import pytest

import simlib
from simlib import summ_herum as summ
from simlib.report import Study
from tests.support import TINY


@pytest.mark.parametrize("slip", [0, 0.2, 0.35, 1])
def test_a_child_slips_as_often_as_it_is_told(slip):
    slips = expected = 0
    for game in range(20):
        for turn in simlib.replay(summ.Rules(turn_limit=150), summ.child(slip), seed=1, game=game).turns:
            steps = [
                turn.before.steps_left(move.end) for move in turn.before.moves if move.end is not None
            ] or [0]
            slips += turn.move.end is not None and turn.before.steps_left(turn.move.end) > min(steps)
            expected += slip * sum(each > min(steps) for each in steps) / len(steps)
    assert slips == pytest.approx(expected, abs=4 * expected**0.5)


def test_its_name_says_all_of_it(tmp_path):
    assert summ.child() is summ.STRATEGIES["child"]
    assert pickle.loads(pickle.dumps(summ.child(0.3))) is summ.child(0.3)
    games = simlib.simulate(summ.Rules(), "child(slip=0.3)", games=5)
    match = simlib.replay(games, game=4)
    assert match.length == games.turns[4]
    simlib.save_game(match, tmp_path / "game.json")
    assert simlib.load_game(tmp_path / "game.json").seats[0].strategy == "child(slip=0.3)"
    with pytest.raises(ValueError, match="slip must be a number from 0 to 1, not 30"):
        simlib.simulate(summ.Rules(), "child(slip=30)")


def test_the_study_runs_at_another_rate():
    usual, clumsy = (Study(scale=TINY, slip=slip).table("race_captures") for slip in (0.2, 0.8))
    assert set(clumsy.query("series == 'child'").strategies) == {"child(slip=0.8)"}
    assert set(usual.query("series == 'child'").strategies) == {"child"}
