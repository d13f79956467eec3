import datetime

import openpyxl
import pandas as pd
import pytest

import simlib
from simlib import charts
from simlib import summ_herum as summ
from simlib.cli import main
from tests.playtests import simulated


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8", **options):
        (tmp_path / "notes.csv").write_text(text, encoding)
        table = simlib.load_playtests(tmp_path / "notes.csv", **options)
        return table.astype(object).where(table.notna(), None).to_dict("list")

    return load


def test_untidy_notes_read_right(load):
    found = load(
        "Tuesday, at the kitchen table;;;\n\n"
        "No.;PLAYERS;Winner (1-4); Turns ;Minutes;Captures;Remark\n"
        "1;2;Green;87;12,5;14;=1+1\n"
        ";;;;;;\n"
        "2;4;3;1.204;12:30;;Zoë’s first\n"
        "3;3;gave up;60;20 min;-;\n"
        "4;;;;;;\n"
        "5;4;;70\n",
        "cp1252",
    )
    assert found == {
        "players": [2, 4, 3, 4],
        "winner": [1, 2, None, None],
        "colour": [2, None, None, None],
        "turns": [87, 1_204, 60, 70],
        "minutes": [12.5, 12.5, 20, None],
        "captures": [14, None, None, None],
        "given_up": [False, False, True, False],
        "No.": ["1", "2", "3", "5"],
        "Remark": ["=1+1", "Zoë’s first", None, None],
    }


def test_each_way_to_write_minutes(load):
    written = {
        "12": 12,
        "12,5": 12.5,
        "12.5 min": 12.5,
        "12min": 12,
        "ca. 12'": 12,
        "12:30": 12.5,
        "12:30:00": 12.5,
    }
    written |= {
        "0:12:30": 12.5,
        "0:25": 25,
        "1:05 h": 65,
        "1h05": 65,
        "12 min 30 s": 12.5,
        "90 s": 1.5,
        "1:30 min": 1.5,
    }
    assert load("\n".join(["minutes", *written]))["minutes"] == list(written.values())


def test_rounds_become_turns_and_the_last_round_ends_with_the_winner(load):
    assert load("players,rounds,winner\n4,10,1\n4,10,4\n3,10,\n,10,2")["turns"] == [37, 40, 29, None]
    assert load("players,turns,winner\n2,10 rounds,first\n2,15 turns,P1")["turns"] == [19, 15]


def test_a_colour_takes_its_seat_from_the_rules_that_it_is_checked_against(load, tmp_path):
    assert load("players,winner\n2,Rot", colours=["blau", "gelb", "Rot", "grün"])["winner"] == [1]
    load("winner\ngreen\ngreen\ngray")
    played = simlib.load_playtests(tmp_path / "notes.csv")
    check = simlib.check_playtests(played, summ.Rules(players=2, colours=[2, 3]), games=100)
    assert check.observed["wins_0"] == pytest.approx(2 / 3)


def test_each_way_to_say_that_a_game_was_given_up(load):
    assert load(
        "turns,winner,notes\n50 (gave up),,\n50,nobody,\n50,,Abandoned at dinner\n50,2,nearly gave up"
    ) == {
        "winner": [None, None, None, 1],
        "turns": [50] * 4,
        "given_up": [True, True, True, False],
        "notes": [None, None, "Abandoned at dinner", "nearly gave up"],
    }
    assert load("turns;Given up\n50;x\n60;")["given_up"] == [True, False]


def test_a_row_of_sums_is_left_out_with_a_warning(load):
    with pytest.warns(UserWarning, match="row 4 is left out"):
        assert load("game,turns\n1,50\n2,60\nTotal,110")["turns"] == [50, 60]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title\nminutes\n12\n1:05", "row 4, column 'minutes': '1:05' may be 65 minutes, or 1 min 5 s"),
        ("minutes\n10-15", "row 2, column 'minutes': '10-15' is more than one number"),
        ("minutes\n1,250", "decimal comma or a thousands comma"),
        ("Winner\n0", "row 2, column 'Winner': '0' is no player"),
        ("winner\nred", "neither a player from 1 to 4 nor one of the colours orange, purple, green, grey"),
        ("players,winner\n2,3", "row 2, column 'winner': '3' is not one of the 2 players"),
        ("turns\n12.5\n-3", "row 2.*not a whole number\nrow 3.*below zero"),
        ("score\n11", "'11' is not from 0 to 10"),
        ("turns,minutes\n80,12,5", "row 2, column 3: it has more cells than the header"),
        ("turns,notes\n80,almost gave up", "row 2, column 'notes'.*may mean that the game was given up"),
        ("minutes,Duration\n1,1", "'minutes' and 'Duration' both mean minutes"),
        ("Duration (s)\n700", "no row names a column"),
        ("turns\n\n", "no game under the header in row 1"),
        ("", "no row names a column"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(load, text, message):
    with pytest.raises(ValueError, match=message):
        load(text)


def test_a_workbook_reads_as_it_was_typed(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "notes.xlsx"
    rows = [
        ["Tuesday"],
        [],
        ["Players", "Minutes", "Winner", "When"],
        [2, datetime.time(12, 30), 2, datetime.datetime(2026, 1, 6)],
    ]
    for row in [*rows, [3, datetime.timedelta(hours=25, minutes=30), "Purple"], [4.0, 12.125]]:
        book.active.append(row)
    book.save(path)
    played = simlib.load_playtests(path)
    assert (played.minutes.tolist(), played.winner.tolist()) == ([12.5, 25.5, 12.125], [1, 1, pd.NA])
    assert played.When[0] == "2026-01-06"

    for row in (["minutes"], [datetime.datetime(2026, 5, 12)]):
        (book["More"] if "More" in book else book.create_sheet("More")).append(row)
    book.save(path)
    with pytest.raises(ValueError, match="'Sheet', 'More' all hold notes"):
        simlib.load_playtests(path)
    with pytest.raises(ValueError, match="row 2, column 'minutes': '2026-05-12' is a date"):
        simlib.load_playtests(path, sheet="More")
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(ValueError, match=r"cannot be read as an \.xlsx workbook"):
        simlib.load_playtests(path)


def test_a_table_of_our_own_keeps_its_seats(tmp_path):
    games = simlib.simulate(summ.Rules(), "child", games=9)
    simlib.save_table(games, tmp_path / "games.csv")
    assert simlib.load_playtests(tmp_path / "games.csv").winner.equals(games.winner)


def test_the_sample_is_simulated_and_says_so_and_the_chart_shows_each_game():
    assert simlib.playtests.SAMPLE.read_text(encoding="utf-8") == simulated.sample()
    assert simulated.sample().startswith("Simulated, not played")
    played = simlib.load_playtests(simlib.playtests.SAMPLE)
    figure = charts.playtests(simlib.check_playtests(played, summ.Rules(), games=1_000))
    dots = [sum(len(line.get_xdata()) for line in axes.lines) for axes in figure.axes]
    assert dots == played[["turns", "minutes", "captures", "winner"]].count().tolist()


def test_the_command_prints_the_check_the_fit_and_the_playtests_needed(tmp_path, capsys):
    (tmp_path / "notes.csv").write_text("score,minutes\n" + "3,6\n4,9\n" * 10)
    assert (
        main(
            [
                "playtests",
                "crocodile-hop",
                str(tmp_path / "notes.csv"),
                "--strategy",
                "greedy",
                "--chart",
                str(tmp_path / "a.png"),
            ]
        )
        == 0
    )
    out = capsys.readouterr().out
    assert all(
        part in out for part in ("do not fit the model in score", "Seconds a turn: 25", "from thrill seeker")
    )
    assert (tmp_path / "a.png").exists()
