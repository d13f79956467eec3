"""The rules of tests/ideas.py play the games that their designers meant."""

import random
from dataclasses import replace

import numpy as np
import pytest
from pandas.testing import assert_frame_equal
from scipy import stats

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from tests import ideas
from tests.ideas import POND_IDEAS, RACE_IDEAS, rules_with
from tests.reference import crocodile_hop as reference_pond
from tests.reference import ideas as reference
from tests.support import SMALL_BOARD, board
from tests.typed_rules import rule_with

STILL = rule_with("Still", allows=lambda position, move: False)


def plain(option):
    """Without the types that only the library has."""
    if isinstance(option, tuple):
        return tuple(map(plain, option))
    return int(option) if isinstance(option, croc.Suit) else option


def pick(turn, options):
    return random.Random(turn).choice(sorted(options, key=lambda option: repr(plain(option))))


def picker(position, moves, rng):
    options = {move.option if position.question else move: move for move in moves}
    return options[pick(position.turn, options)]


def played(rules, game):
    """Its whole turns, its rule's rolls, and its last position."""
    match = simlib.replay(rules, picker, seed=1, game=game)
    rolls = iter([roll.result for step in match.turns for roll in step.rolls])
    return [step.whole for step in match.turns if step.whole], rolls, match.position


def dice_of(rules, game, house=()):
    """In a game in which nobody flies."""
    match = simlib.replay(replace(rules, house=[STILL, *house]), "random", seed=1, game=game)
    return match.turns[0].before.tongue, [(turn.before.pips, turn.face) for turn in match.turns]


def piles_of(rules, game):
    """The face-down tiles, from the top."""
    turns = simlib.replay(rules, "random", seed=1, game=game).turns
    return [[t.before.face_up[pile] for t in turns if t.move.pile == pile][1:] for pile in (0, 1)]


@pytest.mark.parametrize(
    "idea", [ideas.Tokens, ideas.MayPass, ideas.FinishTheRound, ideas.Teams, ideas.LastWakesTheFrog]
)
def test_a_race_is_that_of_the_reference_with_the_plain_games_dice(idea):
    easy = replace(SMALL_BOARD, frog_die=["yellow", "pink", "blue", *["black"] * 6], warn=False)
    rules, won, differs = summ.Rules(board=easy, drops=2, turn_limit=200), 0, False
    for game in range(12):
        turns, rolls, last = played(replace(rules, house=[idea()]), game)
        found = [(turn.after.tongue, turn.after.drops) for turn in turns], last.winners
        tongue, dice = dice_of(rules, game)
        assert found == reference.race_game(idea.__name__, rules, tongue, dice, rolls, pick)
        assert next(rolls, None) is None
        differs |= found != reference.race_game(None, rules, tongue, dice, rolls, pick)
        won += bool(last.winners)
    assert differs
    assert won


@pytest.mark.parametrize("idea", [ideas.Flies, ideas.SavingThrow, ideas.HopAgain, ideas.Bury])
def test_a_pond_is_that_of_the_reference_with_the_plain_games_deal(idea):
    rules, differs = croc.Rules(), False
    for game in range(12):
        turns, rolls, _ = played(rules_with(idea), game)
        found = [(turn.after.frogs, turn.after.score) for turn in turns]
        pond = reference_pond.read(simlib.Match(rules, seed=1, game=game).position)
        assert found == reference.pond_game(idea.__name__, rules, pond, piles_of(rules, game), rolls, pick)
        assert next(rolls, None) is None
        differs |= found != reference.pond_game(None, rules, pond, piles_of(rules, game), rolls, pick)
    assert differs


def test_a_second_die_that_is_always_taken_is_another_die():
    die = (1, 1, 4, 5)
    second = rule_with(before_move=lambda position: position.replace(pips=simlib.roll(die)))
    sides = [{"house": [second]}, {"board": board(pips=die)}, {}]
    typed, built_in, usual = (
        simlib.simulate(summ.Rules(players=2, drops=1, **side), "runner", games=1_500, seed=seed).turns
        for seed, side in enumerate(sides)
    )
    assert stats.ks_2samp(typed, built_in).pvalue > 1e-3 > stats.ks_2samp(typed, usual).pvalue


def test_hopping_again_for_nothing_is_the_game_in_which_no_frog_rests():
    free = rule_with(extra_moves=lambda position: position.replace(resting=None).moves)
    typed, built_in = (
        simlib.simulate(croc.Rules(**side), picker, games=40)
        for side in ({"house": [free]}, {"frogs_rest": False})
    )
    assert typed.pop("option_offers").sum() > typed.pop("option_uses").sum() > 0
    assert_frame_equal(typed, built_in)


def test_a_gamble_that_is_never_taken_is_the_plain_game():
    def never(position, moves, rng):
        return moves[0] if position.question else moves[rng.integers(len(moves))]

    typed, usual = (
        simlib.trace(summ.Rules(turn_limit=60, house=house), never, games=3)
        for house in ([ideas.Gamble()], [])
    )
    assert_frame_equal(typed, usual)


def test_rolls_are_even_and_shift_neither_the_dice_nor_another_rules_rolls():
    def rolling(name):
        def after_turn(turn):
            return turn.after.replace(notes={name: 10 * simlib.roll(3) + simlib.roll([7, 8])})

        return rule_with(name, notes={name: 0}, after_turn=after_turn)

    alone, both, neither = (
        simlib.trace(summ.Rules(house=list(map(rolling, names))), "runner", games=10)
        for names in ("a", "ba", "")
    )
    assert_frame_equal(both.drop(columns="b"), alone)
    assert_frame_equal(alone.drop(columns="a"), neither)
    assert set(alone.a) == {17, 18, 27, 28, 37, 38}
    pairs = both.groupby(["a", "b"]).size()
    assert len(pairs) == 36
    assert stats.chisquare(pairs).pvalue > 1e-3


def test_all_win_or_lose_together_against_the_frog():
    games = simlib.simulate(rules_with(ideas.AgainstTheFrog), "runner", games=60, seed=1)
    won, drops = games.filter(regex="^won_"), games.filter(regex="^drops_").sum(axis=1)
    assert won.eq(drops == 6, axis=0).all(axis=None)
    assert (games.ended == (games.caught == 25)).all()
    assert (games.ended != games.won_0).all()
    assert 0 < games.won_0.mean() < 1
    assert games.winner.isna().all()
    assert simlib.summarize(games).value[["wins_3", "unfinished"]].tolist() == [games.won_3.mean(), 0]


def test_chosen_starts_are_where_the_frogs_start():
    match = simlib.Match(rules_with(ideas.ChooseStarts), seed=1)
    chosen = [match.play(match.moves[-1]).move.option for _ in range(4)]
    assert (match.position.question, match.position.turn, match.position.frogs) == (None, 1, tuple(chosen))


@pytest.mark.parametrize("idea", [*RACE_IDEAS, *POND_IDEAS])
@pytest.mark.slow
def test_a_batch_its_trace_and_its_replays_are_the_same_games(idea, tmp_path):
    is_race = idea in RACE_IDEAS
    rules = rules_with(idea, **{"experienced": True, "catch_up": 1, "turn_limit": 150} if is_race else {})
    for strategy in ("random", "careful", "expert"):
        games, turns = (run(rules, strategy, games=3, seed=1) for run in (simlib.simulate, simlib.trace))
        simlib.save_table(games, tmp_path / "games.csv")
        match = simlib.replay(simlib.load_table(tmp_path / "games.csv"), game=2, house=[idea])
        assert simlib.replay(turns, game=2, house=[idea]).turns == match.turns
        whole = [step.whole for step in match.turns if step.whole]
        assert np.array_equal(turns.turn[turns.game == 2], [turn.before.turn for turn in whole])
        assert len(whole) == (games.turns[2] if is_race else 18)
        assert is_race or games.score[2] == match.position.score
        assert all(map(str, match.turns))
    simlib.save_game(match, tmp_path / "game.json")
    assert simlib.load_game(tmp_path / "game.json", house=[idea]).turns == match.turns
