"""Each notebook runs under rules unlike the standard ones, and its words must match games played here."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.charts import Chart
from simlib.widgets import Explorer, GameBoard
from tests.notebooks import run
from tests.support import ROOT
from tests.typed_rules import ExtraTurn

GAMES, FEW, SEED = 300, 40, 7
SETTINGS = f"""
from tests.typed_rules import ExtraTurn, FrogWins, ThreeFrogs
games, few_games, seed, seconds_a_turn, patience = {GAMES}, {FEW}, {SEED}, 12, 10
"""


@pytest.fixture
def notebook(tmp_path):
    def ran(number, *settings):
        found = run(number, tmp_path, "\n".join([SETTINGS, *settings]))
        assert not re.search(r"\b(nan|inf|None)\b|<NA>|<function|<strategy", found.words, re.IGNORECASE)
        return found

    return ran


def play(rules, strategy, games=GAMES, seed=SEED):
    return simlib.simulate(rules, strategy, games=games, seed=seed)


def assert_says(words, before, value):
    """The number after these words is this value, to the digits that it is given in."""
    (text,) = re.findall(rf"{re.escape(before)} ([+−]?\d[\d,]*(?:\.\d+)?)", words)
    said, digits = float(text.replace("−", "-").replace(",", "")), len(text.partition(".")[2])
    assert said == pytest.approx(value, abs=0.5001 * 10**-digits)


def verdict_of(hits, line, above, below, unclear):
    low, high = stats.binomtest(hits.sum(), len(hits)).proportion_ci()
    return above if low > line else below if high < line else unclear


def won(games):
    return (games.score >= 9).to_numpy(int)


@pytest.mark.slow
def test_the_first_look_plays_the_rules_and_strategies_given(notebook):
    ran = notebook(
        "01",
        "hop, hop_player = croc.Rules(pads_removed=0), 'coached'",
        "race, race_player = summ.Rules(players=2, head_start=(2, 0), experienced=True), 'runner'",
    )
    hop, race = ran.names["hop"], ran.names["race"]
    expected = [
        [(hop, "coached"), (hop, "greedy")],
        [(race, "runner"), (race, "careful")],
        [(hop, "coached"), (croc.Rules(thrill_seeker=True), "coached")],
        [(race, "runner"), (replace(race, experienced=False), "runner")],
    ]
    explorers = [thing for thing in ran.shown if isinstance(thing, Explorer)]
    for explorer, setups in zip(explorers, expected, strict=True):
        for games, setup in zip(explorer.batches.values(), setups, strict=True):
            assert games.equals(play(*setup, games=len(games)))


def test_play_replays_the_worst_game_of_a_function_under_a_typed_rule(notebook):
    ran = notebook(
        "02",
        "hop = croc.Rules(pile_size=6, house=[ThreeFrogs()])",
        "def player(view, moves, rng): return moves[0]",
    )
    lowest = play(ran.names["hop"], lambda view, moves, rng: moves[0]).score.min()
    assert f"in {GAMES} games by player is {lowest}." in ran.words
    board = [thing for thing in ran.shown if isinstance(thing, GameBoard)][-1]
    assert board.match.go_to(board.match.length).position.score == lowest


@pytest.mark.slow
def test_crocodile_hop_follows_its_rules_and_its_player(notebook):
    rules = croc.Rules(pads_removed=0, pile_size=7)
    words = notebook("03", f"rules, player, rivals = croc.{rules}, 'greedy', ['random', 'careful']").words
    games = play(rules, "greedy")
    assert_says(words, "greedy wins", 100 * won(games).mean())
    assert "The strongest is careful." in words
    lost = games.filter(like="_lost_turn").to_numpy(float, na_value=np.nan)
    assert_says(words, "greedy loses", (lost == 14).sum() / GAMES)
    assert_says(words, "in turn 14, the last,\nand", (lost < 14).sum() / GAMES)
    honest, seeing = ((play(rules, name).score == 10).mean() for name in ("careful", "clairvoyant"))
    assert_says(words, "Against careful, sight changes the perfect games by", 100 * (seeing - honest))
    assert "Nothing is stored for your rules" in words
    assert "expert" not in words


@pytest.mark.slow
def test_crocodile_hop_gives_no_exact_answer_under_a_typed_rule(notebook):
    words = notebook("03", "rules, rivals = croc.Rules(house=[ThreeFrogs()]), []").words
    assert words.count("takes no account of a typed rule") == 2
    assert "Best play" not in words


@pytest.mark.slow
def test_crocodile_hop_gives_the_stored_answer_for_thrill_seeker_alone(notebook):
    words = notebook(
        "03", "rules, rivals, games, few_games = croc.Rules(thrill_seeker=True), [], 20, 5"
    ).words
    stored = simlib.load_table(ROOT / "data" / "best_play.csv").query("rules.str.contains('thrill_seeker')")
    assert_says(words, "perfect in at least", 100 * stored.set_index("measure").value["lower"])


@pytest.mark.parametrize(
    "rules",
    [
        summ.Rules(players=2, head_start=(0, 1), colours=(3, 0)),
        summ.Rules(players=3, board="brisk", drops=2, house=[ExtraTurn()]),
    ],
    ids=["two", "three"],
)
@pytest.mark.slow
def test_summ_herum_follows_its_players(notebook, rules):
    typed = (
        f"rules = replace(rules, players={rules.players}, board={rules.board.name!r}, drops={rules.drops},"
    )
    typed += f" head_start={rules.head_start}, colours={rules.colours}, house={rules.house})"
    words = notebook("04", typed, "player = 'runner'").words
    games, players, colours = play(rules, "runner"), rules.players, rules.seat_colours
    assert f"player {games.winner[0] + 1}" in words.split("\n0 ")[1].splitlines()[0]
    assert_says(words, "With runner, the median game lasts", games.turns.median() * 12 / 60)
    assert_says(words, "within 10 minutes:", 100 * (games.turns <= 50).mean())
    assert_says(words, "he catches", games.captures.mean())

    turns = simlib.trace(rules, "runner", games=FEW, seed=SEED)
    assert_says(words, "and see", 100 * turns.tongue[turns.victim.notna()].isin(rules.board.hives).mean())
    leaders = [game.leader.iloc[len(game) // 2 - 1] for _, game in turns.groupby("game")]
    kept = [
        leader == winner for leader, winner in zip(leaders, games.winner, strict=False) if pd.notna(leader)
    ]
    assert_says(words, "the leader won", 100 * np.mean(kept))

    orders = [colours[i:] + colours[:i] for i in range(players)]
    winners = [
        play(replace(rules, colours=each), "runner", seed=SEED + i).winner for i, each in enumerate(orders)
    ]
    first = pd.concat(winners).eq(0).to_numpy(int)
    assert_says(
        words, "head starts of (0, 1), wins" if rules.head_start else "starts wins", 100 * first.mean()
    )
    fair = verdict_of(first, 1 / players, "more than", "less than", "not clearly more or less than")
    assert re.search(rf"whoever starts.* which is {fair} a fair {1 / players:.1%}", words)
    wins = [(seats == order.index(0)).mean() for order, seats in zip(orders, winners, strict=True)]
    assert_says(words, "Orange wins", 100 * np.mean(wins))
    assert set(re.findall(r"a fair (\S+)%", words)) == {f"{100 / players:.1f}"}
    assert "child" not in words


def test_summ_herum_does_not_count_a_stopped_game_as_finished(notebook):
    words = notebook("04", "rules, seconds_a_turn, patience = summ.Rules(turn_limit=90), 10, 15").words
    finished = play(summ.Rules(turn_limit=90), "child").winner.notna().mean()
    assert_says(words, "Most games do not end within 15 minutes:", 100 * finished)
    assert_says(words, "The turn limit of 90 stops", 100 * (1 - finished))
    assert "the median game lasts over 15" in words
    assert "he catches over" in words


def test_summ_herum_claims_nothing_where_no_game_is_won(notebook):
    words = notebook("04", "rules, rival = summ.Rules(turn_limit=5), player").words
    assert "No game here had both a leader at halfway and a winner." in words
    assert "a fair" not in words


@pytest.mark.slow
def test_variants_change_the_rules_given(notebook):
    hop = croc.Rules(pads_removed=6, pile_size=7, diagonals=False)
    race = summ.Rules(players=3, head_start=(2, 0, 0), tongue_start=23, catch_up=2)
    ran = notebook(
        "05", f"hop, race = croc.{hop}, summ.{race}", "hop_player, race_player = 'greedy', 'runner'"
    )
    words = ran.words
    change = won(play(replace(hop, thrill_seeker=True, pads_removed=None), "greedy")) - won(
        play(hop, "greedy")
    )
    assert stats.ttest_1samp(change, 0, alternative="greater").pvalue < 0.001
    assert_says(words, "With thrill seeker it is easier:", 100 * change.mean())
    assert "Left out: piles of eight, since" in words
    assert "Left out: two drops to win, since" in words
    assert "With no diagonal hops" not in words
    assert "With two extra steps" not in words
    assert_says(words, "With your rules the mean game lasts", play(race, "runner").turns.mean() * 12 / 60)

    boards = [board for board in summ.plausible_boards() if board.squares > 23]
    (drawn,) = (each.table for each in ran.shown if isinstance(each, Chart) and "waking" in each.title)
    assert set(drawn.series) == {board.name for board in boards}
    assert f"He does on {(drawn.low > 0.5).sum()} of {len(boards)} boards" in words
    hungry = play(replace(race, board="hungry"), "runner", games=FEW)
    assert drawn.set_index("series").value["hungry"] == pytest.approx(
        hungry.captures.sum() / hungry.waking_rolls.sum()
    )


@pytest.mark.slow
def test_the_design_lab_starts_from_the_rules_given(notebook):
    hop, race = croc.Rules(thrill_seeker=True), summ.Rules(players=2, head_start=(0, 2), colours=(1, 2))
    ran = notebook("06", f"hop, race, race_player, hop_players = croc.{hop}, summ.{race}, rival, ['coached']")
    change = won(play(croc.Rules(), "coached")) - won(play(hop, "coached"))
    assert_says(ran.words, "For coached, no thrill seeker is easier: wins change by", 100 * change.mean())
    for name, rules in {"your rules": race, "the design": ran.names["design"]}.items():
        first = play(rules, "careful").winner.eq(0).to_numpy(int)
        verdict = verdict_of(first, 0.5, "more than fair", "less than fair", "not clearly unfair")
        assert f"With {name}, the first player's share of the wins is {verdict}." in ran.words
    assert ran.names["design"].head_start == race.head_start


@pytest.mark.slow
def test_house_rules_go_round_the_loop_with_the_rules_given(notebook):
    ran = notebook("07", "race = summ.Rules(players=3, board='brisk', drops=2)")
    names, words = ran.names, ran.words
    assert names["rules"].built_in() == names["race"]
    assert "set beside the same design without the rule. Both have two drops to win" in words
    assert "at 12 seconds a turn" in words
    assert "before_roll" in words  # The dry run counts its hook.
    assert list(names["tuning"].steps) == names["tries"]
    replayed, tuned = (thing.match for thing in ran.shown if isinstance(thing, GameBoard))
    assert replayed.rules == names["rules"]
    assert replayed.length > len(replayed.turns)
    fewest_flaws = min(map(len, names["tuning"].flaws))
    chosen = names["tuning"].set_index("steps").flaws[tuned.rules.house[0].steps]
    assert len(chosen) == fewest_flaws


TWINS = """
def like(game, name):
    return lambda view, moves, rng: game.STRATEGIES[name](view, moves, rng)

games, few_games = 40, 10
"""


def test_summ_herum_tells_a_player_from_a_rival_of_the_same_name(notebook):
    settings = "rules, patience = summ.Rules(players=2, drops=1, board='brisk'), 1"
    ran = notebook("04", TWINS, settings, "player, rival = like(summ, 'child'), like(summ, 'careful')")
    own, rivals = (
        play(ran.names["rules"], ran.names["like"](summ, name), 40) for name in ("child", "careful")
    )
    assert own.captures.mean() != rivals.captures.mean()
    assert_says(ran.words, "With <lambda>, he catches", own.captures.mean())
    assert "One <lambda> (2) meets 1 playing as <lambda>." in ran.words
    assert "within 1 minute:" in ran.words


def test_crocodile_hop_tells_players_of_one_name_apart_and_aims_at_the_rules_own_win(notebook):
    settings = "rules = croc.Rules(points_to_win=10, pile_size=6)"
    ran = notebook("03", TWINS, settings, "player, rivals = like(croc, 'greedy'), [like(croc, 'careful')]")
    for label, name in (("<lambda>", "greedy"), ("<lambda> (2)", "careful")):
        scores = play(ran.names["rules"], ran.names["like"](croc, name), 40).score
        assert_says(ran.words, f"{label} wins", 100 * (scores == 10).mean())


@pytest.mark.slow
def test_the_lab_tells_players_of_one_name_apart(notebook):
    ran = notebook(
        "06",
        TWINS,
        "hop, hop_players = croc.Rules(pile_size=4), [like(croc, 'random'), like(croc, 'careful')]",
        "race = summ.Rules(players=2, board='brisk')",
        "race_player, rival = like(summ, 'child'), like(summ, 'careful')",
    )
    assert {label.partition(",")[0] for label in ran.names["batches"]} == {"<lambda>", "<lambda> (2)"}
    assert ran.names["targets"][-1].measure == "wins"


@pytest.mark.slow
def test_the_first_look_takes_a_function_for_its_player(notebook):
    ran = notebook("01", TWINS, "hop_player, hop_rival = like(croc, 'greedy'), like(croc, 'careful')")
    explorer = next(thing for thing in ran.shown if isinstance(thing, Explorer))
    assert len(explorer.batches) == 2


@pytest.mark.slow
def test_variants_put_a_presets_die_on_every_board(notebook):
    ran = notebook("05", "race, race_player = summ.PRESETS['children'], 'runner'")
    assert "Every board is played with your pips: 1, 2, 3, 4, 5, 6." in ran.words
    assert "Your rules already have both changes" in ran.words
    rates = ran.names["rates"].set_index("series").value
    assert set(rates.index) == {board.name for board in summ.plausible_boards()}
    hungry = play(simlib.redesigned(summ.Rules(board="hungry"), preset="children"), "runner", games=FEW)
    assert rates["hungry"] == pytest.approx(hungry.captures.sum() / hungry.waking_rolls.sum())


@pytest.mark.slow
def test_variants_keep_a_plausible_board_beside_yours_of_the_same_name(notebook):
    edited = "simlib.redesigned(summ.Rules(), route=6, name='reference')"
    labels = notebook("05", f"race = {edited}").names["rates"].series
    assert set(labels) == {*(board.name for board in summ.plausible_boards()), "your board, reference"}
