import numpy as np
import pytest

import simlib
from simlib import summ_herum as summ
from simlib.summ_herum.players import calibration
from tests.support import calibration_gap

HUNGRY = summ.Rules(board="hungry", players=3, drops=2)


@pytest.mark.slow
def test_hints_come_true_about_as_often_as_they_say():
    said = calibration.self_play(HUNGRY, 3_000, seed=1)
    assert calibration_gap(calibration.calibrated_chances(HUNGRY, said), said["won"]) < 0.02
    assert calibration_gap(said["worth"], said["won"]) > 0.05  # Or this board would show nothing.


def test_what_is_calibrated_is_what_a_hint_shows_for_experts_own_move():
    said, match = calibration.self_play(HUNGRY, 1, seed=1), simlib.replay(HUNGRY, "expert", seed=1)
    assert said["won"].tolist() == [turn.before.seat == match.position.winner for turn in match.turns]
    hints = [simlib.advise(turn.before).set_index("move").chance for turn in match.turns]
    assert all(hint.is_monotonic_decreasing for hint in hints)
    shown = [hint[turn.move] for hint, turn in zip(hints, match.turns, strict=True)]
    assert shown == pytest.approx(calibration.calibrated_chances(HUNGRY, said))
    assert shown == [hint.iloc[0] for hint in hints]


def test_where_no_game_can_end_in_time_hints_give_no_hope():
    rules = summ.Rules(players=2, turn_limit=6)
    assert np.all(simlib.advise(simlib.Match(rules).position).chance < 0.001)
