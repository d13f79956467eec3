import pytest

import simlib
from tests.support import BASELINES


@pytest.mark.parametrize(("rules", "player"), BASELINES)
def test_undo_and_redo_change_nothing_to_come(rules, player):
    match = simlib.replay(rules, player, seed=1, game=17)
    turns = match.turns
    assert match.go_to(5).undo().redo().position == turns[4].after
    match.play(next(move for move in match.moves if move != turns[5].move))
    assert match.length == 6
    assert match.undo().finish().turns == turns


@pytest.mark.parametrize(("rules", "player"), BASELINES)
def test_an_illegal_move_changes_nothing(rules, player):
    match = simlib.Match(rules)
    with pytest.raises(ValueError, match="not legal in turn 1"):
        match.play((0, 9, 9))
    with pytest.raises(ValueError, match="a person's"):
        match.choice()
    assert match.length == 0
    last = match.finish(player).turns[-1]
    with pytest.raises(ValueError, match="over"):
        match.play(last.move)
    assert last.before.describe(last.move) in str(last)
