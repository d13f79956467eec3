import datetime
import re
import traceback
import zipfile

import openpyxl
import pandas as pd
import pytest

import simlib
from simlib import charts
from simlib import summ_herum as summ
from tests.playtests import simulated


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8", **options):
        (tmp_path / "notes.csv").write_text(text, encoding)
        table = simlib.load_playtests(tmp_path / "notes.csv", **options)
        table = table.drop(columns="row")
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
        "190:00": 190,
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
    assert load("turns,winner,notes\n50 (gave up),,\n50,nobody,\n50,,Abandoned at dinner\n50,2,") == {
        "winner": [None, None, None, 1],
        "turns": [50] * 4,
        "given_up": [True, True, True, False],
        "no_winner": [False, True, False, False],
        "notes": [None, None, "Abandoned at dinner", None],
    }
    assert load("turns;given up;notes\n50;no;nearly gave up\n60;yes;nearly gave up")["given_up"] == [
        False,
        True,
    ]
    assert load("turns;Given up\n50;x\n60;")["given_up"] == [True, False]


@pytest.mark.parametrize(
    "text",
    [
        "winner,turns,notes\n1,50,\n2,60,Gave up at dinner",
        "winner,turns\n1,50\n2,60 (gave up)",
        "winner,turns\n1,50\n2 (gave up),60",
        "winner,turns\n1,50\nAnna gave up,60",
        "winner,turns\n1,50\nnobody (gave up),60",
        "winner,turns,given up,notes\n1,50,,\n2,60,,we gave up",
        "winner,turns,given up\n1,50,no\n2,60,yes",
        "winner,notes\n1,\n1 and 3,given up",
        "score,notes\n9,\n4,gave up",
    ],
)
def test_gave_up_counts_in_any_column_whatever_the_result(load, text):
    assert load(text)["given_up"] == [False, True]


def test_the_account_asks_about_each_remark_with_no_winner(load, tmp_path):
    rows = [
        "1,50,1,,we stopped",
        "2,60,,,we stopped",
        "3,70,,,",
        "4,80,,no,fun",
        "5,90,,,gave up",
        "6,95,,,tears",
    ]
    found = load("\n".join(["game,turns,winner,given up,notes", *rows]))
    assert found["given_up"] == [False, False, False, False, True, False]
    assert simlib.load_playtests(tmp_path / "notes.csv").attrs["account"][-1] == (
        "Has a remark and no winner, and is counted as played to its end. Write yes or no for it in a column"
        ' "given up": rows 3 and 7.'
    )


@pytest.mark.parametrize(
    "last", ["Gesamt;;210;37;", "Total:;7;999;;3", "Average;2,3;70;12,33;2", ";Sum;210;;"]
)
def test_a_labelled_row_of_sums_or_means_is_left_out_and_named(load, tmp_path, last):
    text = f"game;players;turns;minutes;winner\n1;2;50;9;1\n2;2;60;10;1\n3;3;100;18;\n{last}"
    assert load(text)["turns"] == [50, 60, 100]
    account = simlib.load_playtests(tmp_path / "notes.csv").attrs["account"]
    assert re.fullmatch(r"Left out, as labelled '\w+': row 5\.", account[-1])


@pytest.mark.parametrize("turns", [[70, 80, 90, 240, 110, 95], [70, 80, 90, 240], [70, 80, 90, 80]])
def test_only_a_label_makes_a_total(load, turns):
    assert load("\n".join(["turns", *map(str, turns)]))["turns"] == turns


@pytest.mark.parametrize(
    "text",
    [
        "group,turns\nstrong,50\naverage,60\naverage,70\nweak,90",
        "group,score\nstrong,10\naverage,8\nweak,6\naverage,8",
        "score\n0\n3\n4\n7",
        "score,minutes\n8,5\n10,7\n9,6\n9,",
        "turns,winner\n50,1\n60,2\n70,1\n180,2",
    ],
)
def test_a_game_is_not_taken_for_a_row_of_totals(load, text):
    assert len(next(iter(load(text).values()))) == 4


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("Duration (in seconds)\n900\n12 min", [15, 12]),
        ("Duration (s)\n900", [15]),
        ("Spielzeit [Sek.]\n900", [15]),
        ("Time in hours\n0,5", [30]),
        ("Duration (h:mm)\n1:05", [65]),
        ("Time (mm:ss)\n1:05\n0:30", [65 / 60, 0.5]),
        ("Time (mm:ss)\n12:30:00\n25:00:00", [12.5, 25]),
        ("Time (h:mm)\n0:25:00\n3:10:00", [25, 190]),
        ("minutes\n0:25:00\n1:05:00\n3:10:30", [25, 65, 190.5]),
        ("minutes,turns\n9.75E+00,1.2E+02", [9.75]),
        ('minutes,notes\n12,"long, slow\nand fun"', [12]),
    ],
)
def test_a_length_is_read_in_the_unit_that_it_was_written_in(load, text, minutes):
    assert load(text)["minutes"] == pytest.approx(minutes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title\nminutes\n12\n1:05", "row 4, column 'minutes': '1:05' may be 65 minutes, or 1 min 5 s"),
        ("minutes\n12\n3:10:00", "row 3, column 'minutes': '3:10:00' may be 190 minutes, or 3 min 10 s"),
        ("Time (mm:ss)\n0:25:00\n3:10:00", "row 3.*may be 190 minutes, or 3 min 10 s"),
        ("minutes\n10-15", "row 2, column 'minutes': '10-15' is more than one number"),
        ("minutes\n1,250", "decimal comma or a thousands comma"),
        ("Winner\n0", "row 2, column 'Winner': '0' is no player"),
        ("winner\nred", "neither a player from 1 to 4 nor one of the colours orange, purple, green, grey"),
        ("players,winner\n2,3", "row 2, column 'winner': '3' is no player in a game for 2"),
        ("turns\n12.5\n-3", "row 2.*not a whole number\nrow 3.*below zero"),
        ("score\n11000", "'11000' is not from -10000 to 10,010"),
        ("winner\norange and green", "may be a shared win: give each player once, by number"),
        ("turns,minutes\n80,12,5", "row 2, column 3: it has more cells than the header"),
        ("turns,notes\n80,almost gave up", "row 2, column 'notes'.*may mean that the game was given up"),
        ("winner,notes\n2,almost gave up", "row 2, column 'notes'.*may mean that the game was given up"),
        ("winner,notes\n2,abandoned a bee", "row 2, column 'notes'.*may mean that the game was given up"),
        ("turns,given up\n80,not given up", "row 2, column 'given up'"),
        ("turns,given up,notes\n80,no,gave up", "row 2, column 'notes': 'gave up' contradicts the no"),
        ("minutes,Duration\n1,1", "'minutes' and 'Duration' both mean minutes"),
        ("Duration (ms)\n700", "no row names a column"),
        ("Minutes (per turn)\n1", "no row names a column"),
        ('turns,notes\n50,slow\n60,"\n70,\n80,fine', 'row 3: a cell that begins with "'),
        ('turns,notes\n50,slow\n60,"\n70,"\n80,fine', 'row 3: a cell that begins with "'),
        ('notes;turns\nslow;50\n";60\n";70\nfine;80', 'row 3: a cell that begins with "'),
        ('turns,notes\n50,"a big\n60,\n70,one of 5"', 'row 2: a cell that begins with "'),
        ("players,minutes\n2,30\n2,ditto", "row 3, column 'minutes': '30' is merged or dittoed"),
        pytest.param("turns\n" + "50\n" * 100_000, "over the limit of 100,000 rows", id="rows"),
        pytest.param("turns" + ",x" * 200, "or 200 columns", id="columns"),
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
        ["Players", "Minutes (mm:ss)", "Winner", "When"],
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
    with pytest.raises(ValueError, match=r"cannot be read as a workbook"):
        simlib.load_playtests(path)


def workbook(path, change=(b"", b""), **cells):
    """Three games, whose first two share a cell for the players. `change` replaces a piece of its XML."""
    book = openpyxl.Workbook()
    for row in (["Players", "Minutes", "Turns", "Notes"], [2, 12, 70], [None, 14, 80], [3, 20, 130]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.create_sheet("Other")["XFD1048576"].number_format = "0.0"
    for name, value in cells.items():
        book.active[name] = value
    book.active["B4"].number_format = "[mm]:ss" if "B4" in cells else "0"
    book.save(path)
    with zipfile.ZipFile(path) as old:
        parts = {name: old.read(name) for name in old.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name, content in parts.items():
            new.writestr(name, content.replace(*change))
    return path


def test_merged_cells_durations_formulas_and_line_breaks(tmp_path):
    path = workbook(tmp_path / "a.xlsx", B4=65 / 1440, C3="=60+45", D2="one_x000D_\ntwo")
    played = simlib.load_playtests(path)
    assert (played.players.tolist(), played.minutes.tolist()) == ([2, 2, 3], [12, 14, 65])
    assert played.Notes[0] == "one\ntwo"
    account = simlib.check_playtests(played, summ.Rules(), games=100).attrs["account"]
    assert "No turns, so left out of that measure: row 3." in account
    with pytest.raises(ValueError, match="row 3, column 'Minutes': '12' is merged"):
        simlib.load_playtests(workbook(path, (b"A2:A3", b"B2:B3")))


@pytest.mark.parametrize("heading", ["Minutes", "Time (mm:ss)"])
def test_a_long_duration_is_never_taken_for_a_short_one(tmp_path, heading):
    with pytest.raises(ValueError, match=r"row 4.*may be 190 minutes, or 3 min 10 s"):
        simlib.load_playtests(workbook(tmp_path / "a.xlsx", B1=heading, B4=190 / 1440))
    path = workbook(tmp_path / "a.xlsx", B1="Time (h:mm)", B4=190 / 1440)
    assert simlib.load_playtests(path).minutes[2] == 190


def test_a_mistyped_cell_gives_one_line_with_no_cause_behind_it(load):
    with pytest.raises(ValueError, match=r"^[^\n]*row 3, column 'turns': '8o' is not a number$") as caught:
        load("turns\n70\n8o")
    assert "During handling" not in "".join(traceback.format_exception(caught.value))
    assert caught.value.__cause__ is None


def test_an_ods_file_with_merged_cells_and_durations(tmp_path):
    def cell(kind, value, more=""):
        name = {"float": "value", "time": "time-value", "string": "string-value"}[kind]
        return f'<table:table-cell office:value-type="{kind}" office:{name}="{value}" {more}/>'

    rows = [
        cell("string", "Players") + cell("string", "Minutes"),
        cell("float", 3, 'table:number-rows-spanned="2"') + cell("time", "PT01H05M00S"),
        "<table:covered-table-cell/>" + cell("time", "PT00H25M30S"),
    ]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table")
    )
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest/>")
        file.writestr(
            "content.xml",
            f'<office:document-content {spaces}><table:table table:name="Notes">'
            '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
            + "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
            + "</table:table></office:document-content>",
        )
    played = simlib.load_playtests(tmp_path / "a.ods")
    assert played.to_dict("list") == {"row": ["4", "5"], "players": [3, 3], "minutes": [65, 25.5]}


@pytest.mark.parametrize(
    "how",
    [
        lambda: {"XFD1048576": 1},
        lambda: {"BZ1048576": 1},  # calamine would take 2.6 GB.
        lambda: {"C200000": 1},
        lambda: {"change": (b"A2:A3", b"A2:XFD1048576")},
        lambda: {"change": (b"<mergeCells", b" " * 101_000_000 + b"<mergeCells")},
    ],
)
@pytest.mark.slow
def test_a_workbook_past_the_limits_is_refused(tmp_path, how):
    with pytest.raises(ValueError, match="over the limit of 2,000,000 cells"):
        simlib.load_playtests(workbook(tmp_path / "a.xlsx", **how()))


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


def ods_of_times(path, time_format, times, styled="cell"):
    """Write a column "Time (mm:ss)" of (hours, minutes), with a format on each cell or on the column."""
    spaces = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for prefix, name in {"office": "office", "table": "table", "style": "style", "n": "datastyle"}.items()
    )
    units = {"h": "hours", "mm": "minutes", "ss": "seconds"}
    parts = "<n:text>:</n:text>".join(f"<n:{units[part.strip('[]')]}/>" for part in time_format.split(":"))
    overflow = 'n:truncate-on-overflow="false"' if "[" in time_format else ""
    styles = (
        f'<n:time-style style:name="N1" {overflow}>{parts}</n:time-style>'
        '<style:style style:name="Length" style:family="table-cell" style:data-style-name="N1"/>'
    )
    cell_style = 'table:style-name="ce1"' if styled == "cell" else ""
    column_style = 'table:default-cell-style-name="ce1"' if styled == "column" else ""
    cells = ['office:value-type="string" office:string-value="Time (mm:ss)"']
    for hours, minutes in times:
        value = f"PT{hours:02}H{minutes:02}M00S"
        cells.append(f'{cell_style} office:value-type="time" office:time-value="{value}"')
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest/>")
        file.writestr("styles.xml", f"<office:document-styles {spaces}>{styles}</office:document-styles>")
        file.writestr(
            "content.xml",
            f"<office:document-content {spaces}>"
            '<style:style style:name="ce1" style:family="table-cell" style:parent-style-name="Length"/>'
            f'<table:table table:name="Notes"><table:table-column {column_style}/>'
            + "".join(f"<table:table-row><table:table-cell {cell}/></table:table-row>" for cell in cells)
            + "</table:table></office:document-content>",
        )
    return path


@pytest.mark.parametrize(
    ("time_format", "styled", "times", "minutes"),
    [
        ("[mm]:ss", "cell", [(3, 10), (1, 5)], [190, 65]),
        ("[mm]:ss", "column", [(3, 10)], [190]),
        ("[h]:mm:ss", "cell", [(1, 5), (2, 0)], [65, 120]),
        # A spreadsheet makes these of a typed 12:30 or 25:30.
        ("h:mm:ss", "cell", [(12, 30)], [12.5]),
        ("[h]:mm:ss", "cell", [(25, 30)], [25.5]),
        ("[h]:mm", "column", [(12, 30), (25, 30)], [12.5, 25.5]),
    ],
)
def test_an_ods_cell_s_format_tells_hours_from_minutes(tmp_path, time_format, styled, times, minutes):
    path = ods_of_times(tmp_path / "a.ods", time_format, times, styled)
    assert simlib.load_playtests(path).minutes.tolist() == minutes


def test_a_long_duration_in_an_ods_file_is_never_taken_for_a_short_one(tmp_path):
    with pytest.raises(ValueError, match=r"row 2.*may be 190 minutes, or 3 min 10 s"):
        simlib.load_playtests(ods_of_times(tmp_path / "a.ods", "[h]:mm:ss", [(3, 10)]))
