import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.core.game.players import Player
from simlib.core.measures.intervals import proportion
from simlib.core.system.progress import watch_progress
from simlib.summ_herum.engine import View, compiled_rules
from simlib.summ_herum.packed import FACE
from simlib.summ_herum.players.rating import rate_moves
from simlib.summ_herum.solvers import two_players
from simlib.summ_herum.solvers.hands import all_hands, hand_count, hand_number
from tests.reference import summ_herum as reference
from tests.support import HOP_CHANGES, RACE_CHANGES, SMALL_BOARD, board, race, seeds, summ_rules

SMALL = summ.Rules(players=2, board=SMALL_BOARD)


@settings(max_examples=30)
@given(summ_rules().filter(lambda rules: rules.board.squares < 30))
def test_every_hand_has_its_own_number(rules):
    numbers = [hand_number(compiled_rules(rules)[0], *hand) for hand in all_hands(rules).tolist()]
    assert numbers == list(range(hand_count(rules)))


@settings(max_examples=25)
@given(summ_rules().filter(lambda rules: rules.board.squares < 20), seeds)
@pytest.mark.slow
def test_expert_gives_every_move_a_chance_on_any_board(rules, seed):
    for turn in simlib.replay(rules, "expert", seed=seed).turns[::10]:
        assert simlib.advise(turn.before).chance.between(0, 1 + 1e-6).all()


def reference_value(rules):
    """Value iteration over the reference, with one bee each. A state is (bees, tongue, drops, seat)."""
    dice = list(itertools.product(rules.board.pips, rules.board.frog_die))
    start = ((("hive",), ("hive",)), rules.tongue_start, rules.head_start or (0, 0), 0)
    choices, waiting = {}, [start]

    def after(state, move, face):
        bees, tongue, drops = reference.play(rules, *state, move, face)
        waiting.append((tuple(map(tuple, bees)), tongue, tuple(drops), 1 - state[3]))
        return waiting[-1]

    while waiting:
        bees, tongue, drops, seat = state = waiting.pop()
        if state not in choices and max(drops) < rules.drops:
            choices[state] = [
                [
                    [
                        after(state, move, each)
                        for each in ([face] if rules.experienced else rules.board.frog_die)
                    ]
                    for move in reference.moves(
                        rules, bees, tongue, seat, pips + reference.extra_steps(rules, drops, seat), face
                    )
                ]
                for pips, face in dice
            ]
    values = dict.fromkeys(choices, 0.5)
    for _ in range(70):
        for state, rolls in reversed(choices.items()):
            best = [
                max(1 - sum(values.get(s, 0) for s in move) / len(move) for move in roll) for roll in rolls
            ]
            values[state] = sum(best) / len(best)
    return values[start]


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"experienced": True},
        {"catch_up": 1, "head_start": (0, 1), "one_way": True, "captured_to": "hideout"},
    ],
    ids=str,
)
@pytest.mark.parametrize("pockets", [False, True])
def test_the_solver_matches_value_iteration_over_the_reference(changes, pockets):
    tiny = board(
        squares=5,
        hives=[0, 1, 2, 3],
        blossoms=[2, 0, 3, 1],
        hideouts=[1],
        pockets=pockets,
        pips=[1, 3],
        frog_die=["black", "pink", "black"],
        symbols={"pink": [1, 4]},
    )
    rules = summ.Rules(players=2, bees=1, drops=2, board=tiny, tongue_start=4, **changes)
    assert summ.solve(rules).first_player_wins == pytest.approx(reference_value(rules), abs=1e-4)


@pytest.mark.parametrize("changes", [{}, {"experienced": True}, {"bees": 3, "colours": (1, 0)}], ids=str)
@pytest.mark.slow
def test_sampled_best_play_agrees_with_the_solved_value(changes):
    rules = replace(SMALL, **changes)
    solution, games = summ.solve(rules), simlib.simulate(rules, "optimal", games=100_000)
    assert 0 < solution.residual < 1e-6
    assert abs((games.winner == 0).mean() - solution.first_player_wins) < 4 * 0.5 / len(games) ** 0.5
    assert simlib.advise(simlib.Match(rules).position).exact.all()


def test_hints_are_not_called_exact_where_the_turn_limit_could_end_the_game():
    summ.solve(SMALL)
    hopeless = simlib.advise(simlib.Match(replace(SMALL, turn_limit=2)).position)
    assert not hopeless.exact.any()
    assert (hopeless.chance < 0.001).all()
    early, late = (summ.position(rules=SMALL, tongue=1, pips=1, turn=turn) for turn in (101, 4_995))
    assert simlib.advise(early).exact.all()
    assert not simlib.advise(late).exact.any()


def test_a_turn_limit_that_could_cut_best_play_short_is_refused():
    longest = simlib.simulate(SMALL, "optimal", games=1_000).turns.max()
    for limit in (2, int(longest)):
        for refused in (summ.solve, lambda rules: simlib.simulate(rules, "optimal", games=1)):
            with pytest.raises(ValueError, match=f"turn_limit={limit} could cut games of best play short"):
                refused(replace(SMALL, turn_limit=limit))
    roomy = summ.solve(replace(SMALL, turn_limit=4 * int(longest)))
    assert roomy.first_player_wins == summ.solve(SMALL).first_player_wins


def test_a_strategy_says_where_it_cannot_play():
    optimal, expert = summ.STRATEGIES["optimal"], summ.STRATEGIES["expert"]
    assert "two-player" in optimal.refusal(summ.Rules())
    assert "positions needs about" in optimal.refusal(summ.Rules(players=2, bees=3, drops=100))
    assert optimal.refusal(SMALL) is expert.refusal(summ.Rules()) is None


@pytest.mark.slow
def test_the_reference_board_with_one_drop():
    assert summ.solve(summ.Rules(players=2, drops=1)).first_player_wins == pytest.approx(0.5606, abs=5e-5)


def test_a_solution_is_kept_and_a_damaged_one_is_solved_again(tmp_path, monkeypatch):
    def solved():
        two_players._in_memory.clear()
        steps = []
        with watch_progress(lambda label, done: steps.append(done)):
            return summ.solve(SMALL).first_player_wins, bool(steps)

    monkeypatch.setenv("SIMLIB_CACHE", str(tmp_path))
    two_players._in_memory.clear()
    assert not simlib.advise(simlib.Match(SMALL).position).exact.any()
    hints = set((tmp_path / "solved").glob("*"))  # Their calibration is kept there too.
    value, worked = solved()
    assert worked
    assert solved() == (value, False)
    (entry,) = set((tmp_path / "solved").iterdir()) - hints
    entry.write_bytes(b"\0" * 64 + entry.read_bytes()[64:])
    assert solved() == (value, True)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"players": 3}, "two-player.*3"),
        ({"bees": 3, "drops": 100}, "positions needs about"),
        ({"board": board(frog_die=["black"]), "tongue_start": 0}, "cannot end"),
        ({"board": board(frog_die=["pink"], symbols={"pink": [3]}, hideouts=[])}, "cannot end"),
    ],
)
def test_games_that_cannot_be_solved_are_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        summ.solve(summ.Rules(**{"players": 2} | changes))


def test_expert_uses_the_choice_of_order():
    def choice(position):
        return simlib.advise(position).move[0]

    assert choice(race([[7]], 5, 1, "yellow")) == (False, 7, 8)  # Hide before the sweep.
    assert choice(race([[10]], 11, 3, "yellow", drops=2)) == (True, 10, "blossom")  # He clears the way.


@pytest.mark.slow
def test_experts_second_look_gives_less_away_to_best_play():
    rules, lost = summ.Rules(players=2, drops=1), np.zeros(2)
    expert, optimal = (Player(summ.STRATEGIES[name], rules) for name in ("expert", "optimal"))
    for game in range(500):
        for turn in simlib.replay(rules, "expert", game=game).turns:
            now = turn.before
            record, _, moves = now.as_arrays()
            view = View(record[0], now.engine_state, now.turn, now.pips, now.packed[FACE])
            rate_moves(view, moves, expert.tables, False)
            choices = [moves["worth"].argmax(), now.moves.index(turn.move)]
            rate_moves(view, moves, optimal.tables, True)
            lost += moves["worth"].max() - moves["worth"][choices]
    at_a_glance, with_a_second_look = lost
    assert with_a_second_look < 0.9 * at_a_glance


def test_the_child_slips_one_turn_in_five():
    turns = [turn for game in range(25) for turn in simlib.replay(summ.Rules(), "child", game=game).turns]
    slips = chances = 0
    for turn in turns:
        steps = {move: turn.before.steps_left(move.end) for move in turn.before.moves}
        slips += steps[turn.move] > min(steps.values())
        chances += np.mean([each > min(steps.values()) for each in steps.values()])
    assert slips / chances == pytest.approx(0.2, abs=0.03)


ON_HUNGRY = [{}, {"players": 2}, {"captured_to": "hideout"}, {"catch_up": 1}]  # The benchmark tries them all.


@pytest.mark.parametrize(
    ("name", "changes"),
    [*(("reference", each) for each in RACE_CHANGES), *(("hungry", each) for each in ON_HUNGRY)],
    ids=str,
)
@pytest.mark.slow
def test_the_ladder_holds_under_each_change_of_rules(name, changes):
    rules = summ.Rules(**{"board": name} | changes)
    rules = replace(rules, colours=rules.seat_colours)
    for better, worse in (("careful", "runner"), ("expert", "careful")):
        found = simlib.tournament(rules, [better, *[worse] * (rules.players - 1)], games=4_000).loc[better]
        finished = found.games - found.unfinished
        assert proportion(round(found.value * found.games), finished).low > found.fair


def test_the_ladders_try_every_rule_that_the_strategies_plan_for():
    for game, tried in ((croc, HOP_CHANGES), (summ, RACE_CHANGES)):
        assert {name for changes in tried for name in changes} >= set(
            game.STRATEGIES["expert"].assumptions.understands
        )


def test_a_tournament_rotates_seats_and_colours():
    seen = set()

    def spy(view, moves, rng):
        seen.add((view.seat, view.rules.seat_colours[view.seat]))
        return moves[0]

    found = simlib.tournament(summ.Rules(players=3, turn_limit=3), [spy, "runner", "runner"], games=13)
    assert seen == set(itertools.product(range(3), range(4)))
    assert (found.games["spy"], found.unfinished["spy"], found.fair["runner"]) == (24, 24, 0)  # Nobody won.
    assert simlib.tournament(summ.Rules(), ["careful", *["runner"] * 3], games=4_000).low["careful"] > 0.6
