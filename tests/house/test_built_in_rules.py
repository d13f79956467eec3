from dataclasses import replace

import pytest

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.crocodile_hop import engine
from tests.support import SMALL_BOARD, board


@pytest.mark.parametrize(
    ("game", "changes", "message"),
    [
        (summ, {"head_start": [0, 1]}, "head_start.*4 entries"),
        (summ, {"head_start": [0, 0, 0, 3]}, "head_start.*0 to 2, not 3"),
        (summ, {"captured_to": "pond"}, "captured_to 'pond': choose from hive, hideout"),
        (summ, {"catch_up": 4}, "catch_up.*0 to 3"),
        (croc, {"pads_removed": 3}, "only 3 pads would last"),
        (croc, {"pads_removed": 7, "pile_size": 1}, "pads_removed.*0 to 6"),
        (croc, {"pads_removed": 1, "thrill_seeker": True}, "cannot be 1"),
    ],
)
def test_bad_values_are_refused(game, changes, message):
    with pytest.raises(ValueError, match=message):
        game.Rules(**changes)


def test_two_pads_removed_are_thrill_seeker():
    one, other = (
        simlib.simulate(rules, "careful", games=99)
        for rules in (croc.Rules(pads_removed=2), croc.Rules(thrill_seeker=True))
    )
    assert one.equals(other)


def test_no_suit_loses_all_its_pads():
    """C7. One deal in 33,649 would show all six tiles of a suit, and its frog could never be placed."""
    five, six = (engine.compiled_rules(croc.Rules(pile_size=7, pads_removed=n))[0] for n in (5, 6))
    close_calls = 0
    for chance in range(30_000):
        state, suits, _ = engine.deal(five, chance)
        if len({suits >> 2 * cell & 3 for cell in range(24) if not state.pads >> cell & 1}) == 1:
            close_calls += 1
            assert engine.deal(six, chance)[0].pads.bit_count() == 18
    assert close_calls > 5
    assert len(simlib.simulate(croc.Rules(pile_size=1, pads_removed=6), "random", games=300_000)) == 300_000


@pytest.mark.parametrize(
    ("bees", "pockets", "goes_to"),
    [
        (
            [[7, "hive"], ["hive"] * 2],
            False,
            4,
        ),  # Not 8, which is nearer, since that is nearer the blossom too.
        ([[7, "hive"], [4, "hive"]], False, 2),
        ([[7, 2], [4, "hive"]], False, 22),  # As far from the blossom as 2 is, by the other way round.
        ([[7, "hive"], ["hive"] * 2], True, "pocket 4"),
    ],
)
def test_a_captured_bee_goes_to_the_nearest_empty_hideout_behind_it(bees, pockets, goes_to):
    rules = summ.Rules(players=2, experienced=True, captured_to="hideout", board=board(pockets=pockets))
    match = simlib.Match(summ.position(rules=rules, bees=bees, tongue=5, seat=1, pips=1, face="yellow"))
    turn = match.play(next(move for move in match.moves if move.frog_first and move.start == "hive"))
    assert (turn.victim, turn.captured_to) == (0, goes_to)
    assert goes_to in turn.after.bees[0]


def test_a_head_start_goes_with_its_player():
    seen = set()

    def spy(view, moves, rng):
        seen.add((view.seat, view.drops[view.seat]))
        return moves[0]

    rules = summ.Rules(players=3, head_start=[2, 0, 1], turn_limit=3)
    simlib.tournament(rules, [spy, "runner", "runner"], games=1)
    assert seen == {(seat, 2) for seat in range(3)}


@pytest.mark.parametrize(
    "changes",
    [
        {"head_start": (0, 1)},
        {"catch_up": 2, "experienced": True},
        {"captured_to": "hideout", "one_way": True},
    ],
    ids=str,
)
@pytest.mark.slow
def test_sampled_best_play_agrees_with_the_solved_value(changes):
    rules = replace(summ.Rules(players=2, board=SMALL_BOARD), **changes)
    games, chance = simlib.simulate(rules, "optimal", games=100_000), summ.solve(rules).first_player_wins
    assert abs((games.winner == 0).mean() - chance) < 4 * 0.5 / len(games) ** 0.5
    advice = simlib.advise(simlib.Match(rules).position)
    assert advice.exact.all()
    assert "note" not in advice


def test_each_rule_shows_in_the_picture():
    def picture(**changes):
        rules = summ.Rules(players=2, **changes)
        return simlib.Match(summ.position(rules=rules, tongue=3, drops=[0, 1])).position._repr_svg_()

    assert ">+2<" in picture(catch_up=2)
    assert "Captured to a hideout" in picture(captured_to="hideout")
    assert picture(one_way=True).count("<path") > picture().count("<path")
    assert ">2/3<" in simlib.Match(summ.Rules(players=2, head_start=[0, 2])).position._repr_svg_()
