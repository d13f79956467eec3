import pickle
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from numpy.random import default_rng
from pandas.testing import assert_frame_equal
from scipy import stats

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.core.game.game import game_of
from tests import ideas
from tests.ideas import POND_IDEAS, RACE_IDEAS, rules_with
from tests.support import croc_rules, seeds, summ_rules
from tests.typed_rules import ExtraTurn, Nothing, rule_with

ALL_RULES = [
    croc.Rules(),
    summ.Rules(turn_limit=60),
    *(rules_with(idea, turn_limit=60, experienced=i % 2 == 1) for i, idea in enumerate(RACE_IDEAS)),
    *map(rules_with, POND_IDEAS),
]


def any_move(position, moves, rng):
    return moves[rng.integers(len(moves))]


def rebuilt(position):
    game = croc if isinstance(position, croc.Position) else summ
    return game.position(rules=position.rules, **game_of(position.rules).position_to_dict(position))


def assert_even(counts, outcomes):
    assert set(counts) == set(outcomes)
    assert stats.chisquare(list(counts.values())).pvalue > 1e-3


@pytest.mark.parametrize("rules", ALL_RULES, ids=lambda rules: repr(rules.house))
def test_a_step_changes_nothing_and_depends_only_on_what_is_seen_and_on_its_generator(rules):
    match = simlib.replay(rules, any_move, seed=3)
    positions = [turn.before for turn in match.turns]
    assert len(set(positions)) == len(positions)
    for number, played in enumerate(match.turns):
        position, move = played.before, played.move
        twin, words = pickle.loads(pickle.dumps(position)), repr(position)
        turn = position.step(move, default_rng(number))
        assert (position, hash(position), repr(position)) == (twin, hash(twin), words)
        for same in (position, twin) if position.question else (position, twin, rebuilt(position)):
            assert same.step(move, default_rng(number)) == turn
    assert match.turns == simlib.replay(rules, any_move, seed=3).turns


@pytest.mark.parametrize("rules", [croc.Rules(), summ.Rules(drops=1), rules_with(ideas.Teams)])
def test_steps_alone_play_a_game_to_its_winners(rules):
    position, rng, game = simlib.Match(rules).position, default_rng(1), game_of(rules)
    while not position.over:
        assert position.winners == ()
        position = position.step(game.strategies["expert"](position, position.moves, rng), rng).after
    assert position.moves == ()
    if isinstance(rules, croc.Rules):
        assert position.winners == ((0,) if position.score >= 9 else ())
    else:
        assert position.winners in ([(0, 2), (1, 3)] if rules.house else [(position.drops.index(1),)])
    with pytest.raises(ValueError, match="the game is over"):
        position.step(simlib.Match(rules).moves[0], rng)


def test_a_step_rolls_fair_dice_and_applies_typed_rules():
    rules, rng = summ.Rules(players=2, house=[ExtraTurn()]), default_rng(1)
    board = rules.board
    position = summ.position(rules=rules, bees=[[board.blossoms[0], "hive"], ["hive"] * 2], tongue=3, pips=1)
    (drop,) = [move for move in position.moves if move.end == "blossom"]
    turns = [position.step(drop, rng) for _ in range(3_000)]
    assert {turn.after.seat for turn in turns} == {0}
    found = Counter((turn.face, turn.after.pips) for turn in turns)
    odds = Counter((face, pips) for face in board.frog_die for pips in board.pips)
    expected = [len(turns) * n / odds.total() for n in odds.values()]
    assert stats.chisquare([found[each] for each in odds], expected).pvalue > 1e-3


def skipping(turn):
    """The tile that comes up goes to the bottom of its pile, so that a turn turns up two."""
    piles, played = list(turn.after.piles), turn.move.pile
    piles[played] = [*piles[played][1:], piles[played][0]]
    return turn.after.replace(piles=piles)


@pytest.mark.parametrize("pile", [0, 1])
def test_tiles_come_up_evenly_among_the_unseen_even_two_in_a_step(pile):
    plain, rng = simlib.Match(croc.Rules(pile_size=3), seed=1).position, default_rng(1)
    move, unseen = (
        next(move for move in plain.moves if move.pile == pile),
        set(plain.pads) - set(plain.face_up),
    )
    assert set(plain.unseen) == unseen
    assert_even(Counter(plain.step(move, rng).after.face_up[pile] for _ in range(1_000)), unseen)

    ruled = simlib.Match(replace(plain.rules, house=[rule_with(after_turn=skipping)]), seed=1).position
    pairs = [(a, b) for a in unseen for b in unseen if a != b]
    assert_even(Counter(ruled.step(move, rng).after.piles[pile] for _ in range(6_000)), pairs)


def test_a_seed_deals_evenly_from_piles_that_a_rule_has_rearranged():
    def after_turn(turn):
        left, right = turn.after.piles
        return turn.after.replace(piles=[[None, None, *left], right]) if turn.before.turn == 1 else turn.after

    rules = croc.Rules(pile_size=2, house=[rule_with(after_turn=after_turn)])
    start = simlib.Match(rules).position
    turns = simlib.trace(start, lambda position, moves, rng: moves[0], games=600, seed=1)
    assert (turns.groupby("game").size() == 6).all()
    assert not turns.duplicated(["game", "tile_row", "tile_column"]).any()
    tiles = Counter(zip(turns.tile_row, turns.tile_column, strict=True))
    assert [tiles.pop(tile) for tile in start.face_up] == [600, 600]
    assert_even(tiles, start.unseen)


def test_a_step_refuses_what_it_cannot_play():
    position, rng = summ.position(tongue=3), default_rng(1)
    with pytest.raises(ValueError, match=r"position\.roll\(rng\)"):
        position.step(summ.Move(False, None, None), rng)
    with pytest.raises(ValueError, match="not legal in turn 1"):
        (rolled := position.roll(rng)).step(summ.Move(False, "hive", "blossom"), rng)
    with pytest.raises(ValueError, match="rng must be a numpy Generator"):
        rolled.step(rolled.moves[0], 1)


@pytest.mark.parametrize(
    ("game", "name", "worth"),
    [
        (summ, "runner", lambda position, move: -position.steps_left(move.end)),
        (croc, "greedy", lambda position, move: position.step(move, default_rng(1)).after.score),
    ],
)
def test_a_built_in_strategy_can_be_called_with_all_of_the_moves_or_some(game, name, worth):
    strategy, rng = game.STRATEGIES[name], default_rng(1)
    for turn in simlib.replay(game.Rules(), "random", seed=1).turns[:18]:
        position = turn.before
        for moves in (position.moves, position.moves[::-2], position.moves[:1]):
            move = strategy(position, moves, rng)
            assert move in moves
            assert worth(position, move) == max(worth(position, each) for each in moves)
            assert game.STRATEGIES["expert"](position, moves, rng) in moves
    with pytest.raises(ValueError, match="no move to choose from"):
        strategy(position, [], rng)


@settings(max_examples=40)
@given(summ_rules() | croc_rules, seeds)
def test_from_a_given_start_the_compiled_loop_plays_what_the_step_plays(rules, seed):
    turns = simlib.replay(rules, "random", seed=seed).turns
    start = turns[seed % len(turns)].before
    game = croc if isinstance(rules, croc.Rules) else summ
    stepped = game.position(rules=replace(rules, house=[Nothing()]), **game_of(rules).position_to_dict(start))
    for run in (simlib.simulate, simlib.trace):
        assert_frame_equal(*(run(each, "careful", games=3, seed=seed) for each in (start, stepped)))


def stacked(position):
    left, right = position.piles
    shown = simlib.roll(position.unseen)
    return position.replace(piles=[[None, *left[:3], shown], [*right[1:], right[0]]], bonus=-200)


@pytest.mark.parametrize(
    ("game", "rule"),
    [
        (croc, rule_with(set_up=stacked)),
        (croc, ideas.ChooseStarts()),
        (summ, rule_with(set_up=lambda p: p.replace(seat=simlib.choose("Who starts?", range(4)), pips=9))),
        (summ, rule_with(set_up=lambda p: p.replace(drops=[3, 0, 0, 0], winners=[]))),
    ],
)
def test_after_a_set_up_that_rolls_and_asks_the_compiled_loop_plays_what_the_step_plays(game, rule):
    for run in (simlib.simulate, simlib.trace):
        sides = [run(game.Rules(house=house), "careful", games=8) for house in ([rule], [rule, Nothing()])]
        assert_frame_equal(*sides)


@pytest.mark.parametrize("field", ["before", "move", "after"])
def test_a_hook_that_changes_its_turn_is_refused(field):
    def meddle(turn):
        after = turn.after
        setattr(turn, field, None)
        return after

    with pytest.raises(ValueError, match="after_turn changed its turn"):
        simlib.simulate(summ.Rules(house=[rule_with(after_turn=meddle)]), "runner", games=1)
