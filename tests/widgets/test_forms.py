import html
import re

import ipywidgets as w
import pytest

from simlib import HouseRule
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.widgets import BoardEditor, Explorer, GameBoard
from simlib.widgets.exploring.estimates_table import readable_table

SILLY = ["", " ", ",", "abc", "-1", "0", "2.5", "nan", "0 0 9 9", "9" * 25]


class Bonus(HouseRule):
    def __init__(self, extra_steps=2):
        self.extra_steps = extra_steps

    def allows(self, position, move):
        return True


def text_boxes(widget):
    if isinstance(widget, w.Text):
        yield widget
    for child in getattr(widget, "children", ()):
        yield from text_boxes(child)


def errors_of(boxes, read_error):
    """Type each silly value in each box, check the wording of every error, and return them all."""
    errors = {}
    for box in boxes:
        before = box.value
        for box.value in SILLY:
            error = html.unescape(re.sub("<[^>]*>", "", read_error()))
            if error:
                assert not re.search(r"None|\[\]|''|_|Error", error), error
                assert box.description.lower() in error.lower(), error
                errors[box.description, box.value] = error
        box.value = before
    return errors


@pytest.mark.parametrize("game", [croc, summ])
def test_a_new_games_form_names_each_box_by_its_label(game):
    board = GameBoard(game.Rules(house=[Bonus()]), seed=1)

    def read_error():
        with board._banner.showing_errors():
            board._form.new_match()
        return board._banner.value

    errors = errors_of(list(text_boxes(board._form)), read_error)
    assert errors["Seed", ""] == "Seed is empty: type a whole number"
    assert errors["Game number", "abc"].startswith("Game number must be a whole number from 0 to")
    assert errors["Extra steps", "nan"] == "Extra steps must be a number, not 'nan'"


def test_the_editor_names_each_box_by_its_label():
    editor = BoardEditor(games=10)
    boxes = [box for box in editor._fields.values() if isinstance(box, w.Text)]
    errors = errors_of(boxes, lambda: editor._display.page["regions"]["alert"])
    assert errors["Pips", ","].startswith("Pips is empty")
    assert errors["Pips", "0"] == "Each number in Pips must be a whole number from 1 to 12, not 0"
    editor._fields["frog_die"].value = "black"
    assert "Frog die is all black" in editor._display.page["regions"]["alert"]
    editor._files.name_box.value = ""
    for name in ("Save", "Load", "Print"):
        editor._buttons[name].click()
        assert "File is empty" in editor._banner.value
    editor.close()


def test_the_explorer_names_each_box_by_its_label_and_says_which_set_up_is_wrong():
    explorer = Explorer(summ.Rules(), "random", chart="length", versus_strategy="runner", games=10)
    errors = errors_of(
        [explorer._games_box, explorer._seed_box, explorer._seconds_box], lambda: explorer._banner.value
    )
    assert errors["Seconds a turn", "0"] == "Seconds a turn must be a number above 0, not 0"
    explorer._forms[1].fields["turn_limit"].value = "0"
    assert "In the second set-up: Turn limit must be" in explorer._banner.value
    explorer.close()


def test_the_explorers_word_of_a_save_outlasts_a_redraw(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    explorer = Explorer(games=10)
    explorer._exports.save_buttons[".csv"].click()
    explorer._games_box.value = "20"
    explorer.wait()
    assert "scores.csv" in explorer._exports._save_note.value


def test_optimal_is_offered_only_where_it_can_play():
    board, explorer = GameBoard(summ.Rules(), seed=1), Explorer(summ.Rules(), "careful", games=10)
    for form, seat in (
        (board._form.rules_form, board._form.player_menus[1]),
        (explorer._forms[0], explorer._forms[0].seat_menus[0]),
    ):
        assert "optimal" not in seat.options
        form.fields["players"].value = 2
        assert ("optimal" in seat.options, seat.value) == (True, "careful")
    explorer.close()

    board._form.player_menus[1].value, board._form.rules_form.fields["players"].value = "optimal", 3
    board._form.start_button.click()
    assert "optimal cannot play" in board._banner.value
    with pytest.raises(ValueError, match="optimal cannot play"):
        GameBoard(summ.Rules(), [None, "optimal", None, None])


def test_an_error_goes_once_its_control_is_changed():
    board = GameBoard(summ.Rules(players=2), seed=1)
    head_start = board._form.rules_form.fields["head_start"]
    head_start.value = "1"
    board._form.start_button.click()
    board._handle_action("new")
    assert "Head start" in board._banner.value
    assert "Head start" in board._display.page["regions"]["alert"]
    head_start.value = "0 1"
    assert (board._banner.value, board._display.page["regions"]["alert"]) == ("", "")

    editor = BoardEditor(games=10)
    editor._files.name_box.value = "nowhere"
    editor._buttons["Load"].click()
    assert "unknown board" in editor._banner.value
    editor._files.name_box.value = "hungry"
    assert editor._banner.value == ""


@pytest.mark.parametrize(
    ("rules", "charts"),
    [
        (croc.Rules(), ["scores", "verdicts", "fates", "losses", "changes"]),
        (summ.Rules(players=2, turn_limit=60), ["captures", "length", "seats", "changes"]),
    ],
)
@pytest.mark.slow
def test_the_explorers_table_is_in_a_readers_words(rules, charts):
    explorer = Explorer(rules, versus_strategy="random", games=200)
    explorer._exports._table_pane.set_open(True)
    for chart in charts:
        explorer._chart_menu.value = chart
        explorer.wait()
        shown, table = explorer._exports._table_html.value, readable_table(explorer.table)
        assert explorer._banner.value == ""
        assert all(name[0].isupper() and name in shown for name in table)
        assert not any(raw in shown for raw in ("_", "NA", "NaN", "nan", "inf", "None")), chart
        if chart == "scores":
            share = (explorer.batches["random"].score == 0).mean()
            row = table[(table["Set-up"] == "random") & (table.Score == 0)]
            assert row["Share of games (95% interval)"].item().startswith(f"{share:.1%} (")
        if chart == "seats":
            medians = table[explorer.table.measure == "median_turns"]["Estimate (95% interval)"]
            assert medians.iloc[-1] == "over 60"
