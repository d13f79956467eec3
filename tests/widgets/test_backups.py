"""No game or board is lost to a reload, and none appears unannounced."""

import pytest

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.play.saved import game_text
from simlib.widgets import BoardEditor, GameBoard
from simlib.widgets.play_page import play_page
from tests.typed_rules import FrogWins


def do(panel, *acts):
    for act in acts:
        panel._display._on_message(None, {"act": act}, [])
        panel.wait()
    return panel._display.page["regions"]


def reloaded(old, new):
    """Hand one panel's backup to another, as the browser does."""
    new._connection._on_message(None, {"backup": old._connection.earlier + old._connection.latest}, [])
    return new


def games_on(board):
    """The moves of every game that Previous game can reach."""
    return {do(board, "previous") and board.match.turns for _ in range(6)}


def notebook_board():
    return GameBoard(croc.Rules(), seed=1)


def page_board():
    return play_page().children[0].children[0]


@pytest.mark.parametrize("make", [notebook_board, page_board])
def test_replaced_games_outlast_two_reloads(make):
    board, games = make(), set()
    for _ in range(3):
        do(board, "play:0")
        games.add(board.match.turns)
        do(board, "new")
    for _ in range(2):
        board = reloaded(board, make())
    assert games_on(board) == games


def test_the_page_goes_on_with_a_new_game_and_undo_stays_in_it():
    do(board := page_board(), "play:0", "new", "play:0")
    again = reloaded(board, page_board())
    assert again.match.turns == board.match.turns
    do(again, "undo", "undo")
    assert (again.match.game, again.match.length) == (1, 1)


def test_the_reviewed_game_outlasts_taking_over_from_expert():
    match = simlib.Match(croc.Rules(pile_size=2), seed=1)
    while not match.over:
        match.play(match.moves[-1])
    (board := GameBoard(match)).wait()
    do(board, "swap", "take", "play:0")
    assert games_on(reloaded(board, notebook_board())) == {match.turns, board.match.turns}


def test_undo_stops_at_the_start_of_a_game_that_has_been_played_or_stepped_through():
    do(board := notebook_board(), "play:0", "new", "play:0", "undo", "undo", "undo")
    assert (board.match.game, board.match.length) == (1, 1)
    board.open_game(simlib.replay(croc.Rules(), "random", seed=5).go_to(0).reseated(None))
    do(board, "redo", "undo", "undo")
    assert board.match.seed == 5
    assert "This is an earlier game" in do(board, "previous")["alert"]
    assert "This is an earlier game" in do(board, "new", "undo")["alert"]


def test_a_backup_that_needs_a_missing_rule_says_so_and_is_kept():
    do(board := GameBoard(summ.Rules(house=[FrogWins()]), seed=1), "play:0")
    without = reloaded(board, GameBoard(summ.Rules(), seed=1))
    assert "needs the house rule FrogWins" in do(without, "undo")["alert"]
    do(without, "play:0")
    again = reloaded(without, GameBoard(summ.Rules(), house=[FrogWins]))
    assert board.match.turns in games_on(again)


def test_a_backup_that_is_one_saved_game_opens():
    match = simlib.replay(croc.Rules(), "random").go_to(3)
    (board := notebook_board())._connection._on_message(None, {"backup": game_text(match)}, [])
    do(board, "undo")
    assert board.match.turns == match.turns


def test_the_editors_boards_outlast_other_work_and_further_reloads():
    do(first := BoardEditor(games=10), "place:3")
    second = reloaded(first, BoardEditor(games=10))
    second._players_menu.value = 2
    assert "Undo brings back" in do(second)["alert"]
    do(second, "place:5")
    third = reloaded(second, BoardEditor(games=10))
    found = [do(third, "undo") and third.board for _ in range(3)]
    assert found == [second.board, first.board, second.board]
    assert "an earlier board" in third._files.note.value
