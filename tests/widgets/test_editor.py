import pytest

import simlib
from simlib import summ_herum as summ
from simlib.study.summary import worded
from simlib.widgets import BoardEditor


def click(editor, *acts):
    for act in acts:
        editor._surface._received(None, {"act": act}, [])
    editor.wait()
    return editor._surface.page["regions"]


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
        ("squares", "99", "squares must be"),
        ("pips", "1 <b>", "&lt;b&gt;"),
        ("frog_die", "", "at least one face"),
    ],
)
def test_an_invalid_board_is_explained_and_never_played(field, typed, message, monkeypatch):
    editor, played = BoardEditor(games=10), []
    editor.wait()
    monkeypatch.setattr("simlib.widgets.editor.simulate", lambda *setup, **_: played.append(setup))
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
    editor._buttons["Save"].click()

    other = BoardEditor("hungry", games=10)
    for name in ("Load", "Play on it"):
        other._buttons[name].click()
    board = other.game.match.rules.board
    assert board == editor.board
    assert (board.hives, board.frog_die) == ((0, 8, 16, 24), ("black", "pink"))
