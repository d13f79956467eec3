import pytest

import simlib
from simlib import summ_herum as summ
from simlib.study.wording import worded
from simlib.widgets import BoardEditor


def click(editor, *acts):
    for act in acts:
        editor._display._on_message(None, {"act": act}, [])
    editor.wait()
    return editor._display.page["regions"]


def test_clicks_change_the_board_and_its_figures():
    editor = BoardEditor(games=600)
    shown = click(
        editor, "place:2", "place:3", "tool:blue", "place:4", "tool:hive 1", "place:7", "place:8", "undo"
    )
    board = editor.board
    assert (board.hideouts[:2], board.symbols.blue[0], board.hives) == ((3, 4), 4, (0, 7, 12, 18))
    found = simlib.summarize(simlib.simulate(summ.Rules(board=board), "runner", games=600, seed=1))
    assert worded(found.loc["capture_rate"], True) in shown["advice"]
    assert "unequal length" in shown["alert"]


@pytest.mark.parametrize(
    ("field", "typed", "message"),
    [
        ("squares", "99", "Squares must be"),
        ("pips", "1 <b>", "&lt;b&gt;"),
        ("frog_die", "", "Frog die is empty"),
    ],
)
def test_an_invalid_board_is_explained_and_never_played(field, typed, message, monkeypatch):
    editor, played = BoardEditor(games=10), []
    editor.wait()
    monkeypatch.setattr("simlib.widgets.editing.editor.simulate", lambda *setup, **_: played.append(setup))
    editor._fields[field].value = typed
    assert message in click(editor)["alert"]
    editor._buttons["Play on it"].click()
    assert (played, editor.game) == ([], None)
    monkeypatch.undo()
    click(editor, "undo")
    assert editor.board == summ.load_board()


def test_a_colour_with_no_symbol_is_explained():
    shown = click(BoardEditor("hungry", games=10), "tool:yellow", "place:1", "place:13")
    assert "tongue would turn for ever" in shown["alert"]


def test_save_asks_before_replacing_and_load_and_play_use_the_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (file := tmp_path / "my-board.toml").write_text("my notes")
    editor = BoardEditor(games=10)
    editor._fields["squares"].value, editor._fields["frog_die"].value = "32", "Black, red"
    editor._buttons["Save"].click()
    assert file.read_text() == "my notes"
    editor._buttons["Replace it"].click()

    other = BoardEditor("hungry", games=10)
    for name in ("Load", "Play on it"):
        other._buttons[name].click()
    board = other.game.match.rules.board
    assert board == editor.board
    assert (board.hives, board.frog_die) == ((0, 8, 16, 24), ("black", "pink"))


@pytest.fixture
def editor(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return BoardEditor(games=10)


def press(editor, *names):
    for name in names:
        editor._buttons[name].click()
    return editor._files.note.value


def test_only_replace_it_replaces_a_file_that_is_not_the_editors_own_last_save(editor, tmp_path):
    (file := tmp_path / "my-board.toml").write_text("mine")
    assert "already there" in press(editor, "Save", "Save")
    press(editor, "Cancel", "Replace it", "Save")
    click(editor, "place:3")
    press(editor, "Replace it", "Save")
    file.write_text("mine, and newer")
    press(editor, "Replace it")
    assert file.read_text() == "mine, and newer"

    press(editor, "Replace it")
    click(editor, "place:5")
    assert str(file) in press(editor, "Save")
    assert summ.load_board(file) == (first := editor.board)

    editor._files.name_box.value = "hungry"
    press(editor, "Load")
    editor._files.name_box.value = file.name
    press(editor, "Save", "Keep both")
    assert (summ.load_board(file), summ.load_board("my-board-2.toml").name) == (first, "hungry")
    (tmp_path / "my-board-2.toml").write_text("edited outside")
    assert "has changed since you saved it" in press(editor, "Save")


def test_saved_shows_only_while_it_is_true(editor):
    assert "Saved" in press(editor, "Save")
    click(editor, "place:3")
    assert press(editor) == ""
    assert "Saved" in press(editor, "Save")
    editor._files.name_box.value = "board.txt"
    assert press(editor, "Save") == ""


def test_a_slip_in_the_number_of_squares_loses_no_layout(editor):
    for typed in ("3", "32"):
        editor._fields["squares"].value = typed
    assert editor.board == simlib.redesigned(summ.Rules(), squares=32).board


def test_the_board_can_be_cleared_and_says_which_tool_it_needs(editor):
    editor._fields["frog_die"].value = "black"
    assert "Pick Pink, and click a square" in click(editor, "clear")["alert"]
    click(editor, "tool:pink", "place:4")
    assert (editor.board.hideouts, editor.board.symbols) == ((), ((), (4,), ()))


def test_play_on_it_keeps_the_game_that_was_being_played(editor):
    press(editor, "Play on it")
    editor.game._handle_action("play:0")
    turns = editor.game.match.turns
    press(editor, "Play on it")
    editor.game._handle_action("undo")
    assert editor.game.match.turns == turns


def test_a_board_whose_games_hit_the_turn_limit_shows_bounds():
    editor = BoardEditor(games=20)
    editor._fields["frog_die"].value, editor._fields["pips"].value = "yellow pink blue", "1"
    editor._strategy_menu.value = "random"
    shown = click(editor, "clear", "tool:pink", "place:1", "tool:yellow", "place:1", "tool:blue", "place:1")
    assert "over 5,000" in shown["advice"]
    assert "nan" not in shown["advice"]
