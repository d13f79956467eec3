import pytest
from pandas.testing import assert_frame_equal

import simlib
from simlib import Target, charts
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.design.ranking import measure_targets
from simlib.experiments.searches import BRISK_TARGETS

VARY = {"pile_size": range(1, 10), "thrill_seeker": [False, True], "wrap": [True, False]}
SIZES = {"games": 300, "confirm": 3_000, "seed": 4}


def test_the_fewest_changes_win_and_are_measured_on_fresh_games():
    found = simlib.search(croc.Rules(), VARY, [Target("win", low=0.9, strategy="careful")], **SIZES)
    first = found.designs[0]
    assert (found.method, found.tried, first.meets, list(first.changes)) == ("grid", 36, True, ["pile_size"])
    fresh = simlib.simulate(first.rules, "careful", games=3_000, seed=6)
    assert found.table.value[0] == (fresh.score >= 9).mean()
    assert charts.trade_offs(found.table).render()


def test_an_impossible_target_gets_the_nearest_miss():
    found = simlib.search(croc.Rules(), VARY, [Target("score", high=0.1, strategy="careful")], **SIZES)
    assert repr(found).startswith("Nothing meets every target")
    assert found.designs[0].changes == {"thrill_seeker": True, "wrap": False}


@pytest.mark.slow
def test_a_large_space_goes_to_the_optimiser_which_repeats_and_skips_invalid_boards():
    vary = {"squares": range(8, 40), "route": range(2, 16), "pockets": [False, True], "drops": [1, 2]}
    targets = [Target("median_turns", 10, 30), Target("wins", low=0.3, strategy="runner", against="child")]
    one, other = (
        simlib.search(summ.Rules(players=2), vary, targets, trials=24, best=1, **SIZES) for _ in range(2)
    )
    assert (one.method, one.designs[0].meets) == ("Optuna", True)
    assert simlib.redesigned(summ.Rules(players=2), **one.designs[0].changes) == one.designs[0].rules
    assert_frame_equal(one.table, other.table)


def test_brisk_meets_its_brief():
    rules = summ.Rules(board="brisk")
    assert (max(rules.board.pips), rules.board.squares >= 20, rules.board.cautions) == (3, True, [])
    (rows,) = measure_targets([rules], BRISK_TARGETS, 100_000, seed=0)
    assert [row["target"] for row in rows if not row["met"]] == []


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Target("fun", 1).check_suits(croc.Rules()), "unknown measure of Crocodile Hop 'fun'"),
        (lambda: Target("win", 55, 65), "share from 0 to 1, not 55"),
        (lambda: Target("score", 9, 8), "low 9 above high 8"),
        (lambda: Target("score"), "needs a low or a high"),
        (lambda: Target("wins", 0.5), "against"),
        (lambda: simlib.search(croc.Rules(), VARY, [Target("turns", 1)]), "measure of Crocodile Hop"),
        (
            lambda: simlib.search(croc.Rules(), {"pile_size": [0]}, [Target("score", 1)]),
            "no design.*pile_size",
        ),
        (lambda: simlib.search(croc.Rules(), VARY, ["win"]), "list of Target"),
    ],
)
def test_bad_targets_are_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()


@pytest.mark.slow
def test_a_search_may_leave_any_parameter_alone():
    vary, target = {"pile_size": [5, 7], "wrap": [False]}, [Target("win", 0.7, 0.8, strategy="careful")]
    found = simlib.search(croc.Rules(), vary, target, max_changes=1, **SIZES)
    assert (found.tried, found.designs[0].changes, found.designs[0].meets) == (4, {}, True)
    forced = simlib.search(croc.Rules(), vary, target, always=["pile_size"], **SIZES)
    assert (forced.tried, {design.rules.pile_size for design in forced.designs} - {5, 7}) == (4, set())

    vary = {"squares": [12, 24], "route": [12], "drops": range(1, 60)}
    found = simlib.search(
        summ.Rules(players=2), vary, [Target("turns", high=30)], max_changes=1, trials=16, **SIZES
    )
    assert found.method == "Optuna"
    assert found.tried > 4
    assert max(len(design.changes) for design in found.designs) == 1


def test_a_search_counts_invalid_designs_and_says_by_how_much_it_missed():
    found = simlib.search(croc.Rules(), {"pile_size": [0, 7, 10]}, [Target("win", low=0.9)], best=1, **SIZES)
    assert (found.tried, found.invalid) == (2, 2)
    assert "2 invalid designs. In one, pile_size must be" in repr(found)
    assert f"which is {100 * (0.9 - found.table.value[0]):.3g} points under 90%" in repr(found)


def test_a_design_whose_games_do_not_end_meets_no_target():
    vary, targets = (
        {"pips": [[1], [1, 2, 3]], "black_faces": [0, 3]},
        [Target(f"wins_{n}", high=0.5) for n in (0, 1)],
    )
    found = simlib.search(
        summ.Rules(players=2, turn_limit=500), vary, targets, best=9, games=100, confirm=300
    )
    unfinished = found.table.groupby("design").unfinished.max().tolist()
    assert unfinished[0] < 0.5 < unfinished[-1]
    assert not any(
        design.meets for design, share in zip(found.designs, unfinished, strict=True) if share > 0.5
    )
    assert f"{100 * unfinished[-1]:.3g}% of its games did not end" in repr(found)
