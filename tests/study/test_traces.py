from itertools import groupby

import numpy as np
import pytest

import simlib
from simlib import summ_herum as summ
from simlib.core.measures.intervals import mean
from simlib.study.summ_herum import capture_squares, lead_changes

RULES = summ.Rules(players=3, drops=2, turn_limit=70)


def leader(position):
    def standing(seat):
        board, colour = RULES.board, RULES.seat_colours[seat]
        steps = [
            board.gap(board.hives[colour] if bee == "hive" else bee, board.blossoms[colour]) + (bee == "hive")
            for bee in position.bees[seat]
        ]
        return position.drops[seat], -min(steps)

    standings = [standing(seat) for seat in range(3)]
    return standings.index(max(standings)) if standings.count(max(standings)) == 1 else None


def test_the_traces_match_replays_of_the_same_games():
    matches = [simlib.replay(RULES, "runner", game=game) for game in range(60)]
    changes, comebacks, first_drops, squares = [], [], [], []
    for match in matches:
        leaders = [leader(turn.after) for turn in match.turns]
        changes.append(len(list(groupby(seat for seat in leaders if seat is not None))) - 1)
        squares += [turn.after.tongue for turn in match.turns if turn.victim is not None]
        if (winner := match.position.winner) is not None:
            known = [seat for seat in leaders[: -(-len(leaders) // 2)] if seat is not None]
            comebacks.append(known[-1] != winner)
            first_drops.append(next(t.before.seat for t in match.turns if t.move.end == "blossom") != winner)
    assert 0 < len(comebacks) < len(matches)

    turns = simlib.trace(RULES, "runner", games=60)
    cut_off, *shares = lead_changes(turns)
    assert [row["value"] for row in shares] == pytest.approx([np.mean(comebacks), np.mean(first_drops)])
    assert np.isnan(cut_off["value"])
    assert (cut_off["low"], cut_off["high"]) == pytest.approx((mean(changes, (0, np.inf)).low, np.inf))
    shares = [row["value"] for row in capture_squares(turns)]
    assert shares == pytest.approx(np.bincount(squares, minlength=24) / len(squares))
