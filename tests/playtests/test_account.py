"""What a check says that it understood, in Python, on the command line and in the notebook."""

import re

import pandas as pd
import pytest

import simlib
from simlib import charts
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.cli import main
from simlib.playtests import fit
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
        ("2,1,95,9", {"turn_limit": 90}, "row 4 goes on past these rules' turn_limit of 90"),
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
def test_no_verdict_hangs_on_one_far_row(old, new, measure, row):
    played = sample_with(old, new)
    check = simlib.check_playtests(played, summ.Rules(), seconds_a_turn=12, games=2_000)
    assert (check.verdict[measure], check.why[measure]) == ("cannot be told", f"it hangs on row {row}")
    assert check.fits.all()
    assert f"Far from all the others in {measure}, so left out of the figures: row {row}." in repr(check)
    fits = [
        simlib.fit_playtests(each, summ.Rules(), games=100, boards=False)
        for each in (played, played[played.row != str(row)])
    ]
    assert fits[0].value.equals(fits[1].value)


def test_a_misfit_that_does_not_need_the_far_row_stands():
    check = simlib.check_playtests(
        sample_with("179;36,6", "179;366"), summ.Rules(), seconds_a_turn=6, games=600
    )
    assert check.verdict["minutes"] == "does not fit"


def test_one_low_score_does_not_decide():
    check = simlib.check_playtests(pd.DataFrame({"score": [9, 8, 9, 0]}), croc.Rules(), "careful", games=500)
    assert "Far from all the others in score, so left out of the figures: game 4." in repr(check)
    assert check.fits["score"]


def test_the_command_prints_the_check_the_fit_and_the_playtests_needed(tmp_path, capsys):
    written("score,minutes\n" + "3,6\n4,9\n" * 10)
    assert main(["playtests", "crocodile-hop", "--strategy", "greedy", "n.csv", "--chart", "a.png"]) == 0
    out = capsys.readouterr().out
    for part in ("do not fit the model in score", "Seconds a turn: 25", "from thrill seeker"):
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
            ["taken to have 2", "unknown, since it needs the turns", "from players 2, drops 1"],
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
def test_the_notebooks_words_follow_its_first_cell(tmp_path, notes, settings, said):
    words = run("08", tmp_path, f"games = 200; notes = {written(notes)!r}; {settings}").words
    assert [part for part in said if part not in words] == []
    assert not re.search(r"<NA>|\bnan\b|wins_|_a_turn", words, re.IGNORECASE)
