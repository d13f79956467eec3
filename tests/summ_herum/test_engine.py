from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings

import simlib
from simlib import summ_herum as summ
from tests.reference import summ_herum as reference
from tests.support import sample_lines, seeds, summ_rules
from tests.typed_rules import ExtraTurn


@settings(max_examples=300)
@given(summ_rules(), seeds)
def test_every_turn_agrees_with_the_reference_and_keeps_the_invariants(rules, seed):
    match = simlib.replay(rules, "random", seed=seed)
    assert match.turns[0].before.drops == (rules.head_start or (0,) * rules.players)
    for turn in match.turns:
        now, after = turn.before, turn.after
        assert now.pips - reference.extra_steps(rules, now.drops, now.seat) in rules.board.pips
        assert len(set(now.moves)) == len(now.moves)
        assert set(now.moves) == reference.moves(rules, now.bees, now.tongue, now.seat, now.pips, now.face)
        bees, tongue, drops = reference.play(
            rules, now.bees, now.tongue, now.drops, now.seat, turn.move, turn.face
        )
        assert [Counter(hand) for hand in after.bees] == [Counter(hand) for hand in bees]
        assert (after.tongue, list(after.drops), after.seat) == (
            tongue,
            drops,
            reference.next_seat(rules, now.seat, turn.move),
        )
        out = [place for hand in after.bees for place in hand if place != "hive"]
        assert len(set(out)) == len(out)
        assert tongue not in out or (tongue in rules.board.hideouts and not rules.board.pockets)
        assert (now.face is not None) == rules.experienced
    assert match.position.winner is not None or len(match.turns) == rules.turn_limit


@settings(max_examples=60)
@given(summ_rules(), seeds)
def test_rows_traces_and_replays_tell_one_story(rules, seed):
    games, turns = (run(rules, "runner", games=3, seed=seed) for run in (simlib.simulate, simlib.trace))
    for row in games.fillna({"winner": -1}).to_dict("records"):
        match, traced = simlib.replay(games, game=row["game"]), turns[turns.game == row["game"]]
        victims, just_out, fresh = [turn.victim for turn in match.turns], {}, 0
        for turn in match.turns:
            flown = just_out | {turn.before.seat: turn.move.end if turn.move.start == "hive" else None}
            fresh += (just_out if turn.move.frog_first else flown).get(turn.victim) == turn.after.tongue
            just_out = flown
        assert row["winner"] == (-1 if match.position.winner is None else match.position.winner)
        assert row["turns"] == len(match.turns) == len(traced)
        assert (
            row["waking_rolls"]
            == sum(t.face not in (None, "black") for t in match.turns)
            == traced.woke.sum()
        )
        assert row["passes"] == sum(turn.move.end is None for turn in match.turns) == traced.end.isna().sum()
        assert row["captures"] == len(victims) - victims.count(None) == traced.victim.count()
        assert row["fresh_captures"] == fresh == traced.fresh_capture.sum()
        assert traced.tongue.tolist() == [turn.after.tongue for turn in match.turns]
        assert traced.leader.fillna(-1).tolist() == [leader(turn.after) for turn in match.turns]
        for seat, drops in enumerate(match.position.drops):
            assert (row[f"drops_{seat}"], row[f"captures_{seat}"]) == (drops, victims.count(seat))


def leader(position):
    standings = [
        (drops, -min(reference.steps_left(position.rules, seat, place) for place in hand))
        for seat, (drops, hand) in enumerate(zip(position.drops, position.bees, strict=True))
    ]
    return standings.index(max(standings)) if standings.count(max(standings)) == 1 else -1


def test_the_dice_do_not_depend_on_the_strategy_or_the_variant():
    one = simlib.trace(summ.Rules(), "runner", games=20)
    other = simlib.trace(summ.Rules(experienced=True), "random", games=20)
    both = one.dropna(subset="face").merge(other, on=["game", "turn"])
    assert len(both) > 1_000
    assert (both.pips_x == both.pips_y).all()
    assert (both.face_x == both.face_y).all()


@pytest.mark.parametrize(
    "line",
    sample_lines("summ_herum.jsonl")
    + [line for line in sample_lines("house_rules.jsonl") if "board" in line],
    ids=lambda line: f"{line['board']}-{line['strategy']}-{line['rules']}",
)
def test_games_agree_with_an_independent_sample(line):
    changes = dict(line["rules"])
    house = [{"a drop earns a turn": ExtraTurn()}[changes.pop("own")]] if "own" in changes else []
    rules = summ.Rules(board=line["board"], house=house, **changes)
    games = simlib.simulate(rules, line["strategy"], games=3_000 if house else 20_000)
    spread = np.sqrt(1 / line["games"] + 1 / len(games))
    for column in ("turns", "captures", "waking_rolls"):
        assert abs(games[column].mean() - line[column]["mean"]) < 4 * line[column]["sd"] * spread
    for seat, wins in enumerate(line["wins_by_seat"]):
        share = wins / line["games"]
        assert abs((games.winner == seat).mean() - share) < 4 * np.sqrt(share * (1 - share)) * spread
    assert games.winner.isna().sum() == line["unfinished"]
