import pytest
from pandas.testing import assert_frame_equal

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.core.game.strategy import strategy
from simlib.core.system.progress import Cancelled, watch_progress
from simlib.crocodile_hop.packed import DEAL, USUAL_DEAL
from tests.support import BASELINES


@pytest.mark.parametrize("run", [simlib.simulate, simlib.trace])
@pytest.mark.parametrize(("rules", "player"), BASELINES)
def test_rows_depend_on_neither_workers_nor_batch_size(run, rules, player):
    large = run(rules, player, games=4_000, seed=3, workers=1)
    for workers in (2, 7):
        assert run(rules, player, games=4_000, seed=3, workers=workers).equals(large)
    assert run(rules, player, games=1_000, seed=3).equals(large[large.game < 1_000])
    assert not run(rules, player, games=4_000, seed=4).equals(large)


def test_a_python_runner_plays_the_same_games_as_a_compiled_one():
    def last(view, moves, rng):
        return moves[-1]

    compiled = strategy()(lambda view, moves, tables, rng: len(moves) - 1)
    rules = summ.Rules(players=2)
    mixed, fast = (simlib.simulate(rules, [player, "runner"], games=15) for player in (last, compiled))
    assert_frame_equal(mixed, fast)
    assert mixed.attrs["strategies"] == ["last", "runner"]
    assert_frame_equal(*(simlib.trace(rules, [player, "runner"], games=3) for player in (last, compiled)))


def test_a_python_strategy_repeats_and_replays():
    def any_move(view, moves, rng):
        return moves[rng.integers(len(moves))]

    games = simlib.simulate(croc.Rules(), any_move, games=40)
    assert games.score.nunique() > 2
    assert [simlib.replay(games, any_move, game=k).position.score for k in range(40)] == games.score.tolist()
    with pytest.raises(ValueError, match="give the strategy too"):
        simlib.replay(games)


def test_a_python_strategy_is_handed_only_what_a_player_knows():
    views = []
    simlib.simulate(croc.Rules(), lambda view, moves, rng: views.append(view) or moves[0], games=2)
    for view in views:
        public = {
            name: getattr(view, name)
            for name in ("pads", "frogs", "face_up", "face_down", "resting", "suits")
        }
        rebuilt = croc.position(**public)
        assert (rebuilt, rebuilt.moves) == (view, view.moves)
        assert not hasattr(view, "__dict__")
        assert view.packed == (*rebuilt.packed[:DEAL], USUAL_DEAL)  # That word is the same in every game.


def test_a_failing_strategy_is_named_with_its_game_and_turn():
    calls = []

    def tires(view, moves, rng):
        calls.append(view)
        return moves[0] if len(calls) < 41 else 1 / 0

    def cheats(view, moves, rng):
        return "fly" if view.turn == 3 else moves[0]

    @strategy()
    def overruns(view, moves, tables, rng):
        return len(moves) if view.turn == 6 else 0

    with pytest.raises(simlib.StrategyError, match="'tires' in game 2, turn 5, raised ZeroDivisionError"):
        simlib.simulate(croc.Rules(), tires, games=5)
    with pytest.raises(simlib.StrategyError, match="'cheats' in game 0, turn 3, chose 'fly'"):
        simlib.simulate(summ.Rules(), cheats, games=5)
    with pytest.raises(simlib.StrategyError, match="'overruns' in game 0, turn 6"):
        simlib.simulate(summ.Rules(), overruns, games=5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"strategy": "gready"}, "'gready'.*random, greedy"),
        ({"strategy": ["greedy", "greedy"]}, "list of 1"),
        ({"strategy": 3}, "strategy.*3"),
        ({"games": 0}, "games.*not 0"),
        ({"games": 1.5}, r"games.*1\.5"),
        ({"games": 10**13}, "games=10,000,000,000,000 needs about .* GB"),
        ({"seed": -1}, "seed.*-1"),
        ({"workers": 0}, "workers.*0"),
        ({"rules": croc.Rules}, "rules must be"),
        ({"executor": 4}, "executor.*4"),
    ],
)
def test_bad_input_names_the_field_and_the_value(arguments, message):
    with pytest.raises(ValueError, match=message):
        simlib.simulate(**{"rules": croc.Rules(), "strategy": "greedy"} | arguments)


def test_a_watcher_sees_progress_and_can_cancel():
    def cancel(label, done):
        raise Cancelled

    seen = []
    with watch_progress(lambda label, done: seen.append(done)):
        simlib.simulate(croc.Rules(), "random", games=5_000)
    assert seen == sorted(seen)
    assert seen[-1] == 1
    with watch_progress(cancel), pytest.raises(Cancelled):
        simlib.simulate(croc.Rules(), "random", games=5_000)
