"""On the reference board, seat 0 leaves its hive on square 0 and enters its blossom from square 12."""

import numpy as np

import simlib
from simlib import summ_herum as summ
from tests.support import board, race

PASS = (False, None, None)
POCKETS = board(pockets=True)


def ends(position, start):
    return {move.end for move in position.moves if move.start == start}


def turn(bees, tongue, pips, move, face, shown=False, on=None, **more):
    die = board(**{"frog_die": [face]} | (on or {}))
    position = race(bees, tongue, pips, face if shown else None, board=die, **more)
    return position.step(move, np.random.default_rng(0))


def test_s1_the_first_step_is_onto_the_gate_and_the_direction_still_counts():
    assert ends(race([[]], 9, 1), "hive") == {0}
    assert ends(race([[], [0]], 9, 1), "hive") == {1, 23}
    assert ends(race([[23]], 9, 2), 23) == {1, 21}  # Past its own hive, and the other seat's blossom.


def test_s2_no_turning_round():
    assert ends(race([[5]], 15, 3), 5) == {2, 8}


def test_s3_a_step_left_on_the_gate_enters_the_blossom():
    assert ends(race([[11]], 3, 1), 11) == {10, 12}
    assert ends(race([[11]], 3, 3), 11) == {8, "blossom"}
    assert ends(race([[12]], 13, 1), 12) == {"blossom"}
    after = turn([[11]], 3, 3, (False, 11, "blossom"), "black").after
    assert (after.drops, after.bees[0]) == ((1, 0), ("hive", "hive"))


def test_s4_a_bee_in_the_way_gives_another_step():
    assert ends(race([[5, 6], [7, 4]], 15, 1), 5) == {8, 3}
    assert ends(race([[11], [12]], 3, 1), 11) == {10, "blossom"}
    assert ends(race([[5], [6]], 7, 1), 5) == {4}


def test_s5_the_tongue_bars_the_flight_but_a_bee_under_it_may_leave():
    assert ends(race([[5]], 6, 3), 5) == {2}
    assert ends(race([[5]], 8, 3), 5) == {2}
    assert ends(race([[8]], 8, 1), 8) == {7, 9}


def test_s6_a_pass_only_when_no_flight_is_legal_and_the_frog_still_moves():
    assert race([[]], 0, 2).moves == (PASS,)
    assert PASS not in race([[5]], 0, 2).moves
    assert turn([[]], 0, 2, PASS, "pink").after.tongue == 3
    assert set(race([[]], 0, 1, "pink").moves) == {PASS, (True, "hive", 0)}


def test_s7_hideouts_are_counted_and_safe():
    assert turn([[3]], 2, 1, (False, 3, 4), "blue").after.bees[0] == (4, "hive")


def test_s7_pockets():
    assert ends(race([[3]], 15, 2, board=POCKETS), 3) == {1, 5, "pocket 2", "pocket 4"}
    assert ends(race([[4]], 15, 1, board=POCKETS), 4) == {3, 5, "pocket 4"}
    assert ends(race([[4], ["pocket 4"]], 15, 1, board=POCKETS), 4) == {3, 5}
    assert ends(race([[3], [4]], 15, 1, board=POCKETS), 3) == {2, 5}  # Never with the extra step.
    assert ends(race([["pocket 4"]], 15, 2, board=POCKETS), "pocket 4") == {3, 5}
    assert ends(race([["pocket 4"]], 4, 2, board=POCKETS), "pocket 4") == set()
    assert ends(race([[12]], 3, 1, board=board(pockets=True, hideouts=[12])), 12) == {"blossom"}
    assert turn([[3]], 2, 1, (False, 3, 4), "blue", on={"pockets": True}).victim == 0
    assert turn([[4]], 2, 1, (False, 4, "pocket 4"), "blue", on={"pockets": True}).victim is None


def test_s8_the_tongue_moves_on_from_a_symbol_of_the_rolled_colour():
    assert turn([[]], 3, 1, (False, "hive", 0), "pink").after.tongue == 9
    only_one = {"symbols": {"pink": [3]}, "hideouts": [0]}
    assert turn([[]], 3, 1, (False, "hive", 0), "pink", on=only_one).after.tongue == 3
    lap = turn([[], [2]], 3, 1, (False, "hive", 0), "pink", on=only_one)
    assert (lap.after.tongue, lap.victim) == (2, 1)


def test_the_tongue_stops_at_the_first_exposed_bee():
    after = turn([[], [5, 7]], 3, 1, (False, "hive", 0), "pink").after
    assert (after.tongue, after.bees[1]) == (5, (7, "hive"))


def test_s9_the_experienced_variant():
    assert {move.start for move in race([[5]], 3, 1, "pink").moves if move.frog_first} == {"hive"}
    assert not any(move.frog_first for move in race([[5]], 3, 1, "black").moves)
    won = turn([[12], [5]], 3, 1, (False, 12, "blossom"), "pink", shown=True, drops=2)
    assert (won.after.winner, won.after.tongue, won.victim) == (0, 3, None)
    late = turn([[12], [5]], 3, 1, (True, 12, "blossom"), "pink", shown=True, drops=2)
    assert (late.after.winner, late.after.tongue, late.victim) == (0, 5, 1)


def test_s9_the_winning_turn_has_no_waking_roll():
    games = simlib.simulate(summ.Rules(board=board(frog_die=["pink"]), drops=1), "runner", games=50)
    assert (games.waking_rolls == games.turns - 1).all()


def test_s10_what_counts_as_one_move():
    assert race([[]], 9, 1).moves == ((False, "hive", 0),)
    assert race([[]], 9, 1, "pink").moves == ((False, "hive", 0), (True, "hive", 0))


def test_s11_an_endless_game_is_reported_as_unfinished():
    stuck = summ.Rules(players=2, board=board(frog_die=["black"]), tongue_start=0, turn_limit=40)
    games = simlib.simulate(stuck, "runner", games=10)
    assert games.winner.isna().all()
    assert games.turns.tolist() == [40] * 10
    assert simlib.summarize(games).value["unfinished"] == 1
    assert simlib.replay(games).position.winner is None


def test_set_up():
    assert {simlib.Match(summ.Rules(), game=game).position.tongue for game in range(60)} == {3, 9, 15, 21}
    assert simlib.Match(summ.Rules(tongue_start=4)).position.tongue == 4
    assert [summ.Rules(players=n).seat_colours for n in (2, 3)] == [(0, 2), (0, 1, 2)]
    assert ends(race([[]], 9, 1, colours=[3, 1]), "hive") == {18}
