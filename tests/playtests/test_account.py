"""What a check says that it understood, in Python, on the command line and in the notebook."""

import re
from dataclasses import replace

import pandas as pd
import pytest

import simlib
from simlib import charts
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.cli import main
from simlib.playtests import fit, words
from tests.notebooks import run

NOTES = """Tuesday
Player,Winner,Turns,Duration (in seconds),<b>Mood</b>
4,1,150,1500,
4,2,,1800,
4,gave up,90,900,

4,gave up,,,
4,3,170,1650,
Gesamt,,410,5850,
"""
ACCOUNT = [
    "The notes hold 5 games.",
    "The header is row 2, and nothing above it is read.",
    "Read: 'Winner' as the winner, where 1 started; 'Turns' as the turns of all players together;"
    " 'Duration (in seconds)' as the length in seconds.",
    "Not used: 'Player', '<b>Mood</b>'.",
    "Left out, as labelled 'gesamt': row 9.",
    "Empty: row 6.",
    "No number of players, so taken to have 4, as the rules do: every game.",
    "No turns, so left out of that measure: row 4.",
    "Given up, so counted as the simulated games that went on longer: row 5.",
    "Given up with no length, so allowed to be any of the model's games: row 7.",
]


@pytest.fixture(autouse=True)
def _in_a_folder_with_one_plausible_board(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(fit, "plausible_boards", lambda: [summ.load_board("brisk")])


def written(text):
    with open("n.csv", "w", encoding="utf-8") as file:
        file.write(text)
    return "n.csv"


def sample_with(old, new):
    text = simlib.playtests.SAMPLE.read_text(encoding="utf-8")
    assert text.count(old) == 1
    return simlib.load_playtests(written(text.replace(old, new)))


def test_the_account_heads_the_check_and_the_fit_wherever_they_are_shown(capsys):
    played = simlib.load_playtests(written(NOTES))
    check = simlib.check_playtests(played, summ.Rules(), games=500)
    for table in (check, check[["observed"]].round(1), simlib.fit_playtests(played, summ.Rules(), games=50)):
        assert repr(table).splitlines()[: len(ACCOUNT)] == ACCOUNT
    page = check._repr_html_()
    assert "<b>" not in page
    assert page.index("&lt;b&gt;Mood") < page.index("<table")
    assert ACCOUNT[-1] in " ".join(charts.playtests(check).texts[1].get_text().split())
    assert main(["playtests", "summ-herum", "n.csv", "--board", "brisk"]) == 0
    assert capsys.readouterr().out.splitlines()[2 : 2 + len(ACCOUNT)] == ACCOUNT


@pytest.mark.parametrize(
    ("row", "changes", "message"),
    [
        ("2,1,80,500", {}, "row 4 has 500 captures in 80 turns"),
        ("4,1,8,0", {}, "row 4 is over after 8 turns, before anybody can have 3 drops"),
        ("2,1,95,9", {"turn_limit": 90}, "row 4 goes on past these rules' turn limit of 90"),
        (",3,80,9", {}, "row 4 was won by player 3 of 2"),
        ("1,1,80,9", {}, "row 4: these rules cannot seat 1"),
        ("3,1,80,9", {"head_start": [0, 1]}, "row 4: these rules cannot seat 3"),
    ],
)
def test_a_row_that_cannot_be_a_game_stops_the_check_and_the_fit(row, changes, message):
    played = simlib.load_playtests(written(f"players,winner,turns,captures\n2,1,70,8\n\n{row}"))
    for function in (simlib.check_playtests, simlib.fit_playtests):
        with pytest.raises(ValueError, match=message):
            function(played[::-1].reset_index(drop=True), summ.Rules(players=2, **changes))


@pytest.mark.parametrize(
    ("old", "new", "measure", "row"),
    [("179;36,6", "179;366", "minutes", 17), ("3;2;116;24:35;25", "3;2;;24:35;500", "captures", 4)],
)
def test_the_game_that_decides_a_verdict_is_named(old, new, measure, row):
    played = sample_with(old, new)
    check, without = (
        simlib.check_playtests(each, summ.Rules(), seconds_a_turn=12, games=2_000)
        for each in (played, played[played.row != str(row)])
    )
    assert (check.verdict[measure], without.fits[measure]) == ("does not fit", True)
    figure = f"{without.observed[measure]:.1f}"
    assert check.why[measure] == f"it hangs on row {row}, without which it is {figure} and fits"
    assert f"look for a typing error or a row of totals: row {row}." in repr(check)
    assert charts.playtests(check).title.endswith(f"but check row {row}")


def test_a_game_that_moves_a_misfit_a_long_way_is_named():
    played = sample_with("179;36,6", "179;366")
    check = simlib.check_playtests(played, summ.Rules(), seconds_a_turn=6, games=600)
    assert check.verdict["minutes"] == "does not fit"
    assert re.fullmatch(r"it hangs on row 17, without which it is \S+ and does not fit", check.why["minutes"])


def test_a_game_that_hides_a_misfit_is_named():
    played = pd.DataFrame({"players": 2, "turns": [30, 32, 34, 31, 33, 35, 30, 330]})
    check = simlib.check_playtests(played, summ.Rules(), games=2_000)
    assert check.fits["turns"]
    assert check.why["turns"] == "it hangs on game 8, without which it is 32.1 and does not fit"


def test_one_wrong_digit_in_the_captures_is_named(monkeypatch):
    rules = summ.Rules(board="hungry")
    monkeypatch.setattr(fit, "plausible_boards", lambda: [rules.board])
    played = simlib.simulate(rules, "child", games=8, seed=1)[["turns", "captures"]].astype(int)
    game = played.turns.idxmax()
    played.loc[game, "captures"] += 100
    check = simlib.check_playtests(played, rules, games=2_000)
    assert check.why["captures_per_turn"].startswith(f"it hangs on game {game + 1},")
    found = simlib.fit_playtests(played, rules, games=2_000)
    assert found.attrs["ruled_out"] == ["hungry"]
    assert f"hangs on game {game + 1}, without which the notes rule out 0." in words.fit_in_words(found)[2]


def test_an_unlabelled_row_of_totals_is_named_by_the_check_and_the_fit():
    games = simlib.simulate(summ.Rules(), "child", games=8, seed=1).turns.tolist()
    played = simlib.load_playtests(written("\n".join(map(str, ["turns", *games, sum(games)]))))
    assert "it hangs on row 10" in simlib.check_playtests(played, summ.Rules(), games=1_000).why["turns"]
    found, without = (
        simlib.fit_playtests(each, summ.Rules(), games=500, boards=False) for each in (played, played[:-1])
    )
    assert (
        f"but it hangs on row 10, without which it is {without.value['slip']:.2f}"
        in words.fit_in_words(found)[1]
    )
    assert found.attrs["account"][-1].endswith("a row of totals: row 10.")


def test_the_game_that_moves_the_pace_is_named():
    found = simlib.fit_playtests(sample_with("179;36,6", "179;366"), summ.Rules(), games=100, boards=False)
    assert found.why["seconds_a_turn"].startswith("it hangs on row 17, without which it is 1")
    clean = simlib.load_playtests(simlib.playtests.SAMPLE)
    assert simlib.fit_playtests(clean, summ.Rules(), games=100, boards=False).why.tolist() == ["", ""]


def test_one_low_score_is_named():
    check = simlib.check_playtests(pd.DataFrame({"score": [9, 8, 9, 0]}), croc.Rules(), "careful", games=500)
    assert check.why["score"] == "it hangs on game 4, without which it is 8.7 and fits"


def test_a_game_that_was_given_up_counts_for_no_winner():
    played = simlib.load_playtests(written("players,winner,notes\n2,1,\n2,2,gave up\n2,1 and 2,gave up"))
    check = simlib.check_playtests(played, summ.Rules(), games=200)
    assert check.observed["wins_0"] == 1
    assert "Given up, so its winner or its score is not counted: rows 3 and 4." in check.attrs["account"]


def test_a_comparison_names_all_that_differs_even_under_one_name():
    first = summ.Rules(players=2, board=replace(summ.load_board("brisk"), name="mine"))
    second = summ.Rules(board=replace(summ.load_board("hungry"), name="mine"))
    assert words.needed_in_words(simlib.playtests_needed(first, second, games=20))[1:4] == [
        "These: players 2, board mine.",
        "Those: board mine.",
        "They differ in: players and board.",
    ]


def test_a_bad_pace_is_named_as_it_was_typed(capsys):
    assert main(["playtests", "summ-herum", written("turns\n70"), "--seconds-a-turn", "slow"]) == 2
    assert capsys.readouterr() == ("", "simlib: --seconds-a-turn must be a number above 0, not 'slow'\n")


def test_the_notebook_keeps_the_kit_of_another_design(tmp_path):
    only_the_kit = dict.fromkeys(["played =", "fitted =", "other ="], "")

    def files_after(drops):
        run("08", tmp_path, f"rules = summ.Rules(drops={drops})", only_the_kit)
        return {path.name: path.read_bytes() for path in tmp_path.glob("kit*")}

    first, both = files_after(2), files_after(4)
    assert sorted(both) == ["kit-2-rules.toml", "kit-2.pdf", "kit-rules.toml", "kit.pdf"]
    assert first.items() < both.items()
    assert files_after(4) == both


def test_the_command_prints_the_check_the_fit_and_the_playtests_needed(tmp_path, capsys):
    written("score,minutes\n" + "3,6\n4,9\n" * 10)
    assert main(["playtests", "crocodile-hop", "--strategy", "greedy", "n.csv", "--chart", "a.png"]) == 0
    out = capsys.readouterr().out
    for part in ("do not fit the model in score", "Seconds a turn: 25", "Those: thrill seeker"):
        assert part in out
    assert (tmp_path / "a.png").exists()


def test_a_chart_that_cannot_be_drawn_is_explained(tmp_path, capsys):
    command = ["playtests", "crocodile-hop", written("minutes\n6\n9"), "--strategy", "greedy", "--chart"]
    assert main([*command, "c.jpg"]) != 0
    out, error = capsys.readouterr()
    assert not out
    assert "'.jpg': choose from .png, .svg, .pdf" in error
    assert main([*command, "c.png"]) == 0
    assert "There is no check and no chart in c.png, since no game" in capsys.readouterr().out
    assert not (tmp_path / "c.png").exists()


@pytest.mark.parametrize(
    ("notes", "settings", "said"),
    [
        (
            "minutes\n9\n12\n10",
            "rules = summ.Rules(players=2, drops=2); change = {'drops': 1}",
            ["taken to have 2", "unknown, since it needs the turns", "Those: players 2, drops 1"],
        ),
        (
            "turns\n20\n22\n21\n25",
            "rules = summ.Rules(catch_up=2); strategy = 'runner'",
            ["do not fit the model in turns", "no rate of slips gives", "The two designs are the same"],
        ),
        (
            "players,turns\n2,70\n4,150",
            "rules = summ.Rules(head_start=[0, 0, 0, 1], turn_limit=90)",
            ["no check: row 2: these rules cannot seat 2", "There is no fit", "the means are over"],
        ),
    ],
)
@pytest.mark.slow
def test_the_notebooks_words_follow_its_first_cell(tmp_path, notes, settings, said):
    shown = run("08", tmp_path, f"games = 200; notes = {written(notes)!r}; {settings}").words
    assert [part for part in said if part not in shown] == []
    assert not re.search(r"<NA>|\bnan\b|wins_|_a_turn", shown, re.IGNORECASE)
