import pytest

from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.widgets import BoardEditor, Explorer, GameBoard
from simlib.widgets.exploring.estimates_table import readable


def test_optimal_is_offered_only_where_it_can_play():
    board, explorer = GameBoard(summ.Rules(), seed=1), Explorer(summ.Rules(), "careful", games=10)
    for form, seat in (
        (board._form.form, board._form.players[1]),
        (explorer._forms[0], explorer._forms[0].seats[0]),
    ):
        assert "optimal" not in seat.options
        form.fields["players"].value = 2
        assert ("optimal" in seat.options, seat.value) == (True, "careful")
    explorer.close()

    board._form.players[1].value, board._form.form.fields["players"].value = "optimal", 3
    board._form.start.click()
    assert "optimal cannot play" in board._banner.value
    with pytest.raises(ValueError, match="optimal cannot play"):
        GameBoard(summ.Rules(), [None, "optimal", None, None])


def test_an_error_goes_once_its_control_is_changed():
    board = GameBoard(summ.Rules(players=2), seed=1)
    head_start = board._form.form.fields["head_start"]
    head_start.value = "1"
    board._form.start.click()
    board._handle("new")
    assert "head_start" in board._banner.value
    assert "head_start" in board._surface.page["regions"]["alert"]
    head_start.value = "0 1"
    assert (board._banner.value, board._surface.page["regions"]["alert"]) == ("", "")

    editor = BoardEditor(games=10)
    editor._files.name.value = "nowhere"
    editor._buttons["Load"].click()
    assert "unknown board" in editor._banner.value
    editor._files.name.value = "hungry"
    assert editor._banner.value == ""


@pytest.mark.parametrize(
    ("rules", "charts"),
    [
        (croc.Rules(), ["scores", "verdicts", "fates", "losses", "changes"]),
        (summ.Rules(players=2, turn_limit=60), ["captures", "length", "seats", "changes"]),
    ],
)
def test_the_explorers_table_is_in_a_readers_words(rules, charts):
    explorer = Explorer(rules, versus_strategy="random", games=200)
    explorer._exports._table_pane.set_open(True)
    for chart in charts:
        explorer._chart.value = chart
        explorer.wait()
        shown, table = explorer._exports._table.value, readable(explorer.table)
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
