"""In Crocodile Hop, a ban that leaves no hop gives the water, then a turn with no hop, and then lapses."""

import copy

import pytest

import simlib
from simlib import crocodile_hop as croc
from tests.support import SAMPLES
from tests.typed_rules import rule_with


class OnlySuns(simlib.HouseRule):
    """Only the suns frog may land on a pad."""

    def allows(self, position, move):
        return move.landing is None or move.frog == croc.Suit.SUNS


def moves_under(*bans):
    house = [rule_with(f"Ban{number}", allows=ban) for number, ban in enumerate(bans)]
    match = simlib.replay(croc.Rules(), "careful", seed=1).go_to(10)
    position = croc.Position(croc.Rules(house=house), match.position.packed, match.position.notes)
    return position.moves, position.has_ban_lapsed, match.moves


def no_pads(position, move):
    return move.landing is None


def no_water(position, move):
    return move.frog is None or move.landing is not None


def test_the_water_comes_first_then_no_hop_and_then_the_lapse():
    moves, has_lapsed, _ = moves_under(no_pads)
    assert all(move.frog is not None and move.landing is None for move in moves)
    assert not has_lapsed
    for bans in ((no_pads, no_water), (no_water, no_pads)):
        assert moves_under(*bans)[:2] == (((0, None, None), (1, None, None)), False)
    moves, has_lapsed, usual = moves_under(lambda position, move: False)
    assert has_lapsed
    assert moves == usual


def test_only_the_ban_that_leaves_nothing_lapses():
    moves, has_lapsed, usual = moves_under(
        lambda position, move: move.pile == 0, lambda position, move: False
    )
    assert has_lapsed
    assert moves == tuple(move for move in usual if move.pile == 0)


def test_no_forbidden_hop_is_played():
    turns = simlib.trace(croc.Rules(house=[OnlySuns()]), "careful", games=50, seed=1)
    assert set(turns.frog[turns.landing_row.notna()]) == {"suns"}
    assert "ban_lapsed" not in turns


def test_summaries_say_how_often_a_ban_lapsed(tmp_path):
    rule = rule_with(allows=lambda position, move: position.turn != 3 or position.suits[0][0] != 0)
    games, turns = (
        play(croc.Rules(house=[rule]), "greedy", games=400) for play in (simlib.simulate, simlib.trace)
    )
    share = simlib.summarize(games).loc["ban_lapsed"]
    assert share.low < 0.25 < share.high
    assert set(turns.turn[turns.ban_lapsed]) == {3}
    simlib.save_table(games, tmp_path / "games.csv")
    assert simlib.load_table(tmp_path / "games.csv").equals(games)


def test_a_game_that_was_saved_with_lapsed_moves_opens_whole(tmp_path):
    match = simlib.load_game(SAMPLES / "hop-game-with-lapsed-ban-format-2.json", house=[OnlySuns])
    assert match.over
    assert any(turn.move.landing and turn.move.frog != croc.Suit.SUNS for turn in match.turns)

    simlib.save_game(match, tmp_path / "again.json")
    assert simlib.load_game(tmp_path / "again.json", house=[OnlySuns]).position == match.position
    assert len(simlib.review(match)) == 18
    assert copy.deepcopy(match).go_to(9).finish("careful").over


def test_an_old_table_opens_and_a_row_that_no_longer_matches_is_refused():
    games = simlib.load_table(SAMPLES / "table-with-lapsed-ban-format-3.csv")
    assert len(games) == 5
    with pytest.raises(ValueError, match="comes out with other"):
        simlib.replay(games, game=0, house=[OnlySuns])
