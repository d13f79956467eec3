import copy
import random
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context

import numpy as np
import pytest
from hypothesis import given, settings
from pandas.testing import assert_frame_equal

import simlib
from simlib import HouseRule
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.crocodile_hop.building import parts_of
from tests.support import SMALL_BOARD, assert_solvers_refuse, croc_rules, seeds, summ_rules
from tests.typed_rules import (
    CapturedToHideout,
    CatchUp,
    ExtraTurn,
    FrogWins,
    HeadStart,
    Nothing,
    ThreeFrogs,
    rule_with,
)


def any_move(view, moves, rng):
    return moves[rng.integers(len(moves))]


def assert_same_games(one, other, strategy, seed=1, games=3):
    for run in (simlib.simulate, simlib.trace):
        assert_frame_equal(*(run(rules, strategy, games=games, seed=seed) for rules in (one, other)))


@settings(max_examples=40)
@given(summ_rules() | croc_rules, seeds)
def test_a_rule_that_does_nothing_changes_no_row(rules, seed):
    rule = random.Random(seed).choice([Nothing(), rule_with(set_up=lambda position: position)])
    for strategy in ("careful", any_move):
        assert_same_games(rules, replace(rules, house=[rule]), strategy, seed)


@settings(max_examples=100)
@given(summ_rules(), seeds)
@pytest.mark.slow
def test_the_built_in_rules_can_be_typed(rules, seed):
    rules = replace(rules, experienced=False)
    house = [HeadStart(rules.head_start)] if rules.head_start else []
    house += [CapturedToHideout()] if rules.captured_to == "hideout" else []
    typed = replace(
        rules, head_start=None, captured_to="hive", catch_up=0, house=[*house, CatchUp(rules.catch_up)]
    )
    assert_same_games(rules, typed, "random", seed)


def test_catch_up_follows_a_seat_that_a_rule_changes():
    built_in = summ.Rules(players=2, catch_up=2, house=[ExtraTurn()])
    assert_same_games(built_in, summ.Rules(players=2, house=[ExtraTurn(), CatchUp(2)]), "runner", games=20)


def test_notes_become_columns_go_back_with_an_undo_and_can_end_a_game():
    rules = summ.Rules(players=2, house=[FrogWins(limit=7)])
    games, turns = (run(rules, "runner", games=200, seed=1) for run in (simlib.simulate, simlib.trace))
    assert (games.caught == games.captures).all()
    assert games.caught.dtype == int
    assert (games.ended == (games.caught == 7)).all()
    assert (games.ended == games.winner.isna()).all()
    assert 0 < games.ended.mean() < 1
    assert simlib.summarize(games).value[["unfinished", "ended"]].tolist() == [0, games.ended.mean()]
    assert simlib.tournament(rules, ["runner", "child"], games=80).unfinished["child"] == 0
    assert (turns.caught == turns.victim.notna().groupby(turns.game).cumsum()).all()

    match = simlib.replay(games, game=games.ended.idxmax(), house=[FrogWins])
    assert (match.position.notes["caught"], match.position.winner, match.moves) == (7, None, ())
    assert copy.deepcopy(match).undo().position.notes["caught"] == 6
    assert match.undo().finish().position.notes["caught"] == 7


def test_a_game_that_a_rule_ends_at_the_limit_is_not_unfinished_and_an_endless_one_is():
    timer = rule_with(after_turn=lambda turn: turn.after.replace(over=turn.before.turn == 9))
    no_drops = rule_with(after_turn=lambda turn: turn.after.replace(drops=[0, 0]))
    taken_back = rule_with(after_turn=lambda turn: turn.before)
    for rule, limit, share in ((timer, 9, 0), (no_drops, 90, 1), (taken_back, 90, 1)):
        games = simlib.simulate(
            summ.Rules(players=2, drops=1, turn_limit=limit, house=[rule]), "child", games=9
        )
        assert (games.turns == limit)[games.winner.isna()].all()
        assert simlib.summarize(games).value["unfinished"] == share


def test_one_rule_does_not_take_back_anothers_end():
    timer = rule_with(after_turn=lambda turn: turn.after.replace(over=turn.before.turn == 4))
    games = simlib.simulate(summ.Rules(house=[timer, FrogWins()]), "runner", games=5)
    assert (games.turns == 4).all()


def test_ending_a_game_never_erases_a_win():
    timer = rule_with(after_turn=lambda turn: turn.after.replace(over=turn.before.turn >= 20))
    rules = summ.Rules(players=2, board=SMALL_BOARD, drops=2)
    limited = simlib.simulate(replace(rules, turn_limit=20), "runner", games=300)
    games = simlib.simulate(replace(rules, house=[timer]), "runner", games=300)
    assert_frame_equal(games.drop(columns="ended"), limited)
    assert (games.ended == games.winner.isna()).all()
    last_gasp = games.query("turns == 20 and not ended").iloc[0]
    match = simlib.replay(replace(rules, house=[timer]), "runner", game=int(last_gasp.game))
    assert repr(match.position).startswith(f"The {['first', 'second'][last_gasp.winner]} player has won")


def test_three_frogs():
    games = simlib.simulate(croc.Rules(house=[ThreeFrogs()]), "careful", games=300, seed=1)
    assert games.score.max() == 9
    assert not games.arms_lived.any()
    assert games.arms_cause.isna().all()
    assert games.arms_lost_turn.isna().all()
    assert (games.score == 3 * games.suns_lived + 2 * games.moons_lived + 4 * games.crowns_lived).all()
    assert simlib.replay(games, game=7, house=[ThreeFrogs()]).position.score == games.score[7]


def test_frogs_that_a_rule_takes_or_brings_back_are_recorded():
    def swap(turn):
        after = turn.after
        if turn.before.turn != 3:
            return after
        free = [pad for pad in after.pads if pad not in after.frogs]
        return after.replace(frogs=[None, *after.frogs[1:3], free[0]])

    rules = croc.Rules(pile_size=2, house=[ThreeFrogs(), rule_with(after_turn=swap)])
    games, turns = (run(rules, "careful", games=20) for run in (simlib.simulate, simlib.trace))
    assert (games.suns_lost_turn == 3).all()
    assert games.suns_cause.isna().all()
    assert games.arms_lived.all()
    assert (turns.score[turns.turn == 3] == 7).all()
    assert simlib.replay(rules, "careful").turns[2].lost == {croc.Suit.SUNS: "rule"}


@pytest.mark.parametrize("strategy", ["random", "careful", "expert", any_move])
def test_every_strategy_keeps_to_a_ban(strategy):
    no_hideouts = rule_with(allows=lambda position, move: move.end not in position.rules.board.hideouts)
    turns = simlib.trace(summ.Rules(players=2, turn_limit=99, house=[no_hideouts]), strategy, games=5)
    assert not turns.end_square.isin(summ.load_board().hideouts).any()
    left_first = rule_with(allows=lambda position, move: move.pile == 0)
    rules = croc.Rules(house=[left_first])
    for turn in simlib.replay(rules, strategy).turns:
        unbanned = croc.position(**parts_of(turn.before)).moves
        assert turn.move.pile == min(move.pile for move in unbanned)  # The ban lapses if it leaves no move.


def test_with_every_flight_banned_a_player_passes():
    rules = summ.Rules(
        experienced=True, turn_limit=20, house=[rule_with(allows=lambda position, move: False)]
    )
    assert simlib.Match(rules).moves == (summ.Move(False, None, None),)
    assert (simlib.simulate(rules, "expert", games=2).passes == 20).all()


def test_rules_apply_in_their_order():
    def setting(pips):
        return rule_with(after_turn=lambda turn: turn.after.replace(pips=pips(turn.after.pips)))

    house = [setting(lambda _: 1), setting(lambda pips: 2 * pips)]
    for order, pips in ((house, 2), (house[::-1], 1)):
        assert set(simlib.trace(summ.Rules(turn_limit=9, house=order), "runner", games=1).pips[1:]) == {pips}


@pytest.mark.parametrize(
    ("game", "hooks", "message"),
    [
        (
            summ,
            {"after_turn": lambda turn: (turn.before.turn < 3 and turn.after) or 1 / 0},
            "turn 3: .*ZeroDivision",
        ),
        (summ, {"after_turn": lambda turn: None}, "turn 1: after_turn returned nothing"),
        (summ, {"after_turn": lambda turn: turn}, "turn 1: .*must return a position"),
        (
            summ,
            {"after_turn": lambda turn: turn.after.replace(bees=[[1, 1]] * 4)},
            "turn 1: .*two on square 1",
        ),
        (
            summ,
            {"after_turn": lambda turn: turn.after.replace(notes={"x": 1})},
            "turn 1: .*no rule has the note",
        ),
        (summ, {"after_turn": lambda turn: turn.after.notes.update(x=1)}, "turn 1: .*in place"),
        (summ, {"set_up": lambda position: summ.position(tongue=3)}, "turn 1: .*other rules"),
        (
            summ,
            {"allows": lambda position, move: position.turn < 4 or None},
            "turn 4: allows returned nothing",
        ),
        (croc, {"allows": lambda position, move: move.end}, "turn 1: allows raised AttributeError"),
        (croc, {"set_up": lambda position: None}, "turn 1: set_up returned nothing"),
        (croc, {"after_turn": lambda turn: turn.before}, "turn 1: .*other pads or tiles"),
        (
            croc,
            {"set_up": lambda position: position.replace(frogs=[position.pads[0]] * 4)},
            "turn 1: .*twice",
        ),
    ],
)
def test_a_rule_that_fails_is_named_with_the_game_and_the_turn(game, hooks, message):
    rules = game.Rules(house=[Nothing(), rule_with(**hooks)])
    with pytest.raises(ValueError, match=f"^house rule 'Odd' in game 0, {message}"):
        simlib.simulate(rules, "random", games=2)
    with pytest.raises(ValueError, match=f"^house rule 'Odd' in game 5, {message}"):
        simlib.Match(rules, "random", game=5).finish()


def test_a_match_goes_on_after_a_rule_has_failed():
    no_gate = rule_with(after_turn=lambda turn: None if turn.move == turn.before.moves[0] else turn.after)
    match, plain = (simlib.Match(croc.Rules(house=house)) for house in ([no_gate], []))
    with pytest.raises(ValueError, match="nothing"):
        match.play(match.moves[0])
    assert repr(match.play(match.moves[-1]).after) == repr(plain.play(plain.moves[-1]).after)


@pytest.mark.parametrize(
    ("house", "message"),
    [
        ([ExtraTurn], r"write ExtraTurn\(\)"),
        (["ExtraTurn"], "must be a HouseRule"),
        ([FrogWins(), FrogWins()], "already has a note 'caught'"),
        ([rule_with(allows=min, notes={"a": "none"})], "'Odd'.*must be a number"),
        (
            [rule_with(allows=min, notes={"captures": 0})],
            "'captures' has the name of one of the game's own columns",
        ),
    ],
)
def test_what_is_not_a_rule_is_refused(house, message):
    with pytest.raises(ValueError, match=message):
        simlib.simulate(summ.Rules(house=house), "runner", games=1)


def test_solvers_refuse_and_summaries_and_hints_say_what_is_not_known():
    race, hop = summ.Rules(players=2, board=SMALL_BOARD), croc.Rules(pile_size=2)
    summ.solve(race)
    race, hop = (replace(rules, house=[Nothing()]) for rules in (race, hop))
    assert_solvers_refuse(race, hop, "the house rule Nothing")
    for rules in (race, hop):
        advice = simlib.advise(simlib.Match(rules).position)
        assert not advice.exact.any()
        summary = simlib.summarize(simlib.simulate(rules, "random", games=2))
        assert "do not plan for the house rule Nothing" in summary.note.iloc[0]


def test_sweeps_and_searches_vary_a_rules_own_parameters():
    rules = summ.Rules(players=2, house=[FrogWins(), CatchUp(0)])
    table = simlib.sweep(rules, "runner", {"limit": [1, 2], "CatchUp.steps": [0, 3]}, games=50)
    captures = table.query("measure == 'captures'").set_index(["limit", "CatchUp.steps"]).value
    assert captures[1].max() <= 1 < captures[2].min()
    assert table.query("measure == 'turns'").value.nunique() == 4
    table = simlib.sweep(rules, "runner", {"house": [[], [FrogWins(limit=1)], [HeadStart((0, 1))]]}, games=5)
    assert list(table.house.unique()) == ["none", "FrogWins(limit=1)", "HeadStart(drops=(0, 1))"]
    found = simlib.search(
        rules, {"limit": [1, 2, 3, 5]}, [simlib.Target("captures", 1.8, 2)], games=20, confirm=40
    )
    assert (found.designs[0].changes, found.designs[0].rules.house[0].limit) == ({"limit": 2}, 2)


def test_a_parameter_is_changed_through_the_rules_own_init():
    class Doubled(HouseRule):
        def __init__(self, half=1):
            self._pips = 2 * half

        def set_up(self, position):
            return position.replace(pips=self._pips)

    rules = summ.Rules(house=[Doubled()])
    changed = simlib.redesigned(rules, half=3)
    assert [simlib.Match(each).position.pips for each in (rules, changed)] == [2, 6]
    assert rules != changed == summ.Rules(house=[Doubled(3)])
    (edited := Doubled(3))._pips = 5
    assert summ.Rules(house=[edited]) != changed


def test_the_cache_never_serves_one_rules_games_for_anothers():
    def turns(last):
        rule = rule_with(after_turn=lambda turn: turn.after.replace(over=turn.before.turn == last))
        return simlib.sweep(summ.Rules(house=[rule]), "runner", {"players": [2]}, games=5).value[0]

    assert [turns(3), turns(4)] == [3, 4]


@pytest.mark.slow
def test_a_rule_from_a_cell_reaches_a_spawned_worker():
    rule = rule_with(
        notes={"half": 0}, after_turn=lambda turn: turn.after.replace(notes={"half": np.float32(0.5)})
    )
    start = simlib.Match(croc.Rules(house=[rule, ThreeFrogs()])).position
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        far = simlib.simulate(start, "greedy", games=20, executor=pool)
        dice = rule_with(allows=lambda position, move: random.random() < 0.5)
        with pytest.raises(ValueError, match="went differently when it was played again"):
            simlib.simulate(summ.Rules(house=[dice]), "runner", games=5, executor=pool)
    assert_frame_equal(far, simlib.simulate(start, "greedy", games=20))
    assert (far.half == 0.5).all()
