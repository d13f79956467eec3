"""What every built-in strategy must do. A new one is picked up from its game's list."""

import pytest
from pandas.testing import assert_frame_equal

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.compiled import best, capture_chance, points_after, steps_left, strategy, tiles_left
from simlib.core.game.game import game_of
from tests.support import SMALL_BOARD, board

RULES = [
    croc.Rules(),
    croc.Rules(thrill_seeker=True, wrap=False, pile_size=3),
    summ.Rules(players=2, board=SMALL_BOARD),
    summ.Rules(players=2, board=SMALL_BOARD, experienced=True, bees=3, drops=2),
]
CASES = [
    pytest.param(r, name, id=f"{name}-{i}") for i, r in enumerate(RULES) for name in game_of(r).strategies
]


@pytest.mark.parametrize(("rules", "name"), CASES)
def test_legal_repeatable_and_with_no_memory_of_other_games(rules, name):
    assert game_of(rules).strategies[name].about
    turns = simlib.trace(rules, name, games=3, seed=5, workers=1)
    assert_frame_equal(simlib.trace(rules, name, games=3, seed=5, workers=2), turns)
    alone = simlib.replay(rules, name, seed=5, game=2)  # Which plays only moves that the position lists.
    assert [len(turn.before.moves) for turn in alone.turns] == turns.choices[turns.game == 2].tolist()


@pytest.mark.parametrize(("rules", "name"), CASES)
def test_other_secrets_never_change_a_fair_choice(rules, name):
    """The same position, with the same stream of choices, in games whose piles and dice to come differ."""
    match = simlib.replay(rules, name, seed=6)
    chosen, again = [turn.move for turn in match.turns], []
    for played in range(len(chosen)):
        match.go_to(played)._streams.luck.key = played
        again.append(match.choice())
    if not game_of(rules).strategies[name].clairvoyant:
        assert again == chosen
    elif rules == RULES[0]:
        assert again != chosen  # So the reshuffle does reach a strategy that looks.


@pytest.mark.parametrize("experienced", [False, True])
def test_a_match_shows_the_frog_die_only_in_the_experienced_variant(experienced):
    @strategy()
    def follows_the_die(view, moves, tables, rng):
        return view.face % len(moves)

    def choices(frog_die):
        rules = summ.Rules(experienced=experienced, board=board(frog_die=frog_die, pips=[2]), tongue_start=9)
        match = simlib.Match(rules, follows_the_die)
        return match.position.face, match.moves.index(match.choice())

    for yellow, pink in zip(choices(["yellow"]), choices(["pink"]), strict=True):
        assert (yellow != pink) == experienced


def test_the_loop_hands_a_fair_strategy_no_piles_and_no_unrolled_die():
    @strategy()
    def peeks_at_piles(view, moves, tables, rng):
        return -1 if view.piles[0] or view.piles[1] else 0

    @strategy()
    def peeks_at_die(view, moves, tables, rng):
        return 0 if view.face == summ.engine.UNROLLED else -1

    assert len(simlib.simulate(croc.Rules(), peeks_at_piles, games=20)) == 20
    assert len(simlib.simulate(summ.Rules(), peeks_at_die, games=20)) == 20
    for rules, peeks in ((croc.Rules(), peeks_at_piles), (summ.Rules(turn_limit=9), peeks_at_die)):
        assert len(simlib.simulate(simlib.Match(rules).position, peeks, games=20)) == 20
    with pytest.raises(simlib.StrategyError):
        simlib.simulate(summ.Rules(experienced=True), peeks_at_die, games=20)


def test_the_compiled_kit_reads_the_position():
    @strategy()
    def taller_greedy(view, moves, tables, rng):
        for move in moves:
            move.worth = 16 * points_after(view, move) + tiles_left(view, move.pile)
        return best(moves, rng)

    @strategy()
    def shy(view, moves, tables, rng):
        for move in moves:
            move.worth = -steps_left(view, move) - 1_000 * capture_chance(view, move)
        return best(moves, rng)

    def summary(rules, player):
        return simlib.summarize(simlib.simulate(rules, player, games=2_000))

    assert summary(croc.Rules(), taller_greedy).low["score"] > summary(croc.Rules(), "greedy").high["score"]
    assert (
        summary(summ.Rules(), shy).high["capture_rate"] < summary(summ.Rules(), "runner").low["capture_rate"]
    )
