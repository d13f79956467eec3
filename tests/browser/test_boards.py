import inspect
import json
import re
from itertools import count

import pytest
from playwright.sync_api import expect

import simlib
from simlib import crocodile_hop as croc
from tests.browser.lab import act, command, played, press
from tests.ideas import Gamble
from tests.verb_rules import FlyAgain, SwimHome

IMPORTS = """from dataclasses import replace
from simlib import crocodile_hop as croc, summ_herum as summ
from simlib.widgets import GameBoard
"""


def play_by_clicks(board):
    status, alert = board.get_by_role("status"), board.get_by_role("alert")
    while True:
        expect(status).to_contain_text(re.compile("Pick|pass|New game"))
        if "New game" in status.inner_text():
            return status.inner_text()
        wanted = ".lit.aside" if "Pick the bee" in alert.inner_text() else '.lit[data-order="0"], .next'
        act(board, board.locator(wanted).first.click)


@pytest.mark.slow
def test_crocodile_hop_by_keyboard_and_clicks_with_undo_hint_save_and_load(lab, tmp_path):
    with lab.running(IMPORTS + "GameBoard(croc.Rules(), seed=1)") as page:
        board = page.locator(".simlib-board")
        expect(board.get_by_role("status")).to_contain_text("Pick a tile")
        act(board, board.locator('[data-act="cell:0:0"]').click)
        expect(board.get_by_role("alert")).to_contain_text("Pick one of the tiles")

        for key in ("x", "ArrowRight"):  # JupyterLab must not take the x as "cut this cell".
            page.keyboard.press(key)
        expect(board.locator('[data-act="tile:1"]')).to_be_focused()
        while not played(board):
            act(board, lambda: page.keyboard.press("Enter"))
        assert board.evaluate("board => board.getAnimations({subtree: true}).length")
        pond = board.locator("[data-region=stage] title").all_text_contents()
        act(board, lambda: page.keyboard.press("u"))
        assert played(board) == 0
        act(board, lambda: page.keyboard.press("r"))
        assert board.locator("[data-region=stage] title").all_text_contents() == pond

        press(board, "Hint")
        board.locator("[data-region=advice] button").first.dblclick(delay=150)
        expect(board.locator("[type=range]")).to_have_value("2")
        with page.expect_download() as download:
            board.get_by_role("button", name="Save").click()
        download.value.save_as(saved := tmp_path / "saved.json")
        assert len(json.loads(saved.read_text())["moves"]) == 2

        assert "of 10 points" in play_by_clicks(board)
        expect(board.get_by_text("Costliest moves", exact=True)).to_be_visible()
        expect(board.get_by_text("Chance of a perfect score", exact=True)).to_be_visible()

        (broken := tmp_path / "broken.json").write_text(saved.read_text()[:99])
        for file, turns in ((broken, 18), (saved, 2)):
            with page.expect_file_chooser() as chooser:
                board.get_by_role("button", name="Load").click()
            act(board, lambda: chooser.value.set_files(file))  # noqa: B023
            assert played(board) == turns
            assert ("damaged" in board.get_by_role("alert").inner_text()) == (file == broken)
        assert page.errors == []


@pytest.mark.slow
def test_summ_herum_by_clicks_on_a_narrow_page_without_motion(lab):
    rules = (
        "summ.Rules(players=2, drops=1, experienced=True, board=replace(summ.load_board(), pips=[2, 3, 4]))"
    )
    cell = f"match = simlib.Match({rules}, [simlib.Seat('<i>Ann</i>'), 'random'], seed=1)"
    with lab.running(
        f"import simlib\n{IMPORTS}{cell}", "GameBoard(match)", width=400, reduced_motion="reduce"
    ) as page:
        board = page.locator(".simlib-board")
        expect(board.get_by_role("status")).to_contain_text("<i>Ann</i> rolled")
        assert board.evaluate("board => board.scrollWidth <= board.clientWidth && board.clientWidth < 400")
        press(board, "Show danger")
        expect(board.locator("[data-region=stage]")).to_contain_text("%")

        board.locator('.lit[data-order="0"]').dblclick(delay=150)
        expect(board.locator("[type=range]")).to_have_value("2")  # Ann's one move, and the strategy's.
        assert not board.evaluate("board => board.getAnimations({subtree: true}).length")
        page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 1")
        command(page, "notebook:run-cell")
        expect(board.locator("[type=range]")).to_have_value("0")

        assert " wins after " in play_by_clicks(board)
        expect(board.get_by_text("With expert playing")).to_be_visible()
        assert page.errors == []


@pytest.mark.slow
def test_a_board_plays_under_a_rule_typed_in_a_cell(lab):
    rule = '''import simlib
class Short(simlib.HouseRule):
    """No bee may <b>hide</b>, and the game ends with your third flight."""
    notes = {"flights": 0}
    def allows(self, position, move):
        return move.end not in position.rules.board.hideouts
    def after_turn(self, turn):
        flights = turn.after.notes["flights"] + (turn.before.seat == 0)
        return turn.after.replace(notes={"flights": flights}, over=flights == 3)'''
    start = "summ.position(rules=summ.Rules(players=2, house=[Short()]), tongue=9, pips=3)"
    with lab.running(IMPORTS + rule, f"GameBoard({start}, [None, 'runner'], seed=1)") as page:
        board = page.locator(".simlib-board")
        board.get_by_text("How to play").click()
        expect(board.get_by_text("No bee may <b>hide</b>")).to_be_visible()
        expect(board.get_by_role("status")).to_contain_text("A house rule forbids every flight")
        board.locator('[data-act="place:2"]').click()
        expect(board.get_by_role("alert")).to_contain_text("A house rule forbids that flight")
        assert "A house rule ends the game after 5 turns" in play_by_clicks(board)
        expect(board.get_by_text("Flights: 3")).to_be_visible()
        expect(board.get_by_text("With planner playing")).to_be_visible()
        press(board, "Undo")
        expect(board.get_by_text("Flights: 2")).to_be_visible()
        assert page.errors == []


@pytest.mark.slow
def test_danger_and_the_form_can_be_read_on_a_phone(lab):
    cell = "GameBoard(summ.Rules(players=2, experienced=True), [None, None], seed=61)"
    with lab.running(IMPORTS + cell, width=400, reduced_motion="reduce") as page:
        board = page.locator(".simlib-board")
        press(board, "Show danger")
        for square in (0, 13):
            act(board, board.locator(f'[data-act="place:{square}"]').click)
        label = board.locator('[data-danger="3"] text')
        expect(label).to_have_text("100%")
        assert label.evaluate("text => text.getScreenCTM().a * text.getAttribute('font-size')") >= 9
        assert label.evaluate("text => text.ownerSVGElement.lastElementChild.contains(text)")  # So on top.

        page.get_by_role("button", name="Other rules").click()
        expect(page.get_by_text("each seat starts with")).to_contain_text("such as 0 1")
        players = page.get_by_label("Players", exact=True)
        assert players.evaluate("select => getComputedStyle(select).appearance") == "auto"
        expect(
            optimal := page.get_by_label("Second player").locator("option", has_text="optimal")
        ).to_have_count(1)
        players.select_option("4")
        expect(optimal).to_have_count(0)
        assert page.errors == []


@pytest.mark.slow
def test_a_question_is_answered_undone_saved_and_loaded(lab, tmp_path):
    code = "import simlib\nfrom simlib import HouseRule\n" + inspect.getsource(Gamble)
    code += "GameBoard(summ.Rules(players=2, house=[Gamble()]), seed=1)"
    with lab.running(IMPORTS + code, width=400, height=800) as page:
        board = page.locator(".simlib-board")
        answers = board.get_by_role("group", name="Roll again?").get_by_role("button")
        expect(answers).to_have_text(["No", "Yes"])
        press(board, "Yes")
        rolled = board.get_by_role("alert").inner_text()
        assert re.search(r"answered: Yes\. Gamble rolled \d", rolled)

        act(board, lambda: page.keyboard.press("u"))
        expect(answers.first).to_be_focused()
        expect(answers.first).to_be_in_viewport()
        with page.expect_download() as download:
            board.get_by_role("button", name="Save").click()
        download.value.save_as(saved := tmp_path / "saved.json")
        act(board, lambda: page.keyboard.press("1"))
        expect(board.get_by_role("alert")).to_contain_text("answered: No.")

        with page.expect_file_chooser() as chooser:
            board.get_by_role("button", name="Load").click()
        act(board, lambda: chooser.value.set_files(saved))
        answers.first.focus()
        page.keyboard.press("ArrowRight")
        act(board, lambda: page.keyboard.press("Enter"))
        expect(board.get_by_role("alert")).to_have_text(rolled)
        assert page.errors == []


def board_under(rule, rules, seed):
    imports = IMPORTS + "from simlib import HouseRule, choose, roll\n"
    return f"{imports}{inspect.getsource(rule)}GameBoard({rules}, seed={seed})"


@pytest.mark.slow
def test_a_second_flight_is_chosen_on_the_board_and_told_in_the_log(lab):
    with lab.running(
        board_under(FlyAgain, "summ.Rules(players=2, house=[FlyAgain()]), [None] * 2", 1)
    ) as page:
        board = page.locator(".simlib-board")
        alert = board.get_by_role("alert")
        stories = []
        while not any("flies from square" in story for story in stories) or "is captured" not in "".join(
            stories
        ):
            if board.get_by_role("group", name="Roll again?").count():
                press(board, "Yes")
            else:
                wanted = (
                    ".lit.aside" if "Pick the bee" in alert.inner_text() else '.lit[data-order="0"], .next'
                )
                act(board, board.locator(wanted).first.click)
            stories.append(alert.inner_text())
        assert any(
            re.search(r"rolled 1\. A bee of Player \d is captured on square", story) for story in stories
        )
        assert page.errors == []


@pytest.mark.slow
def test_saved_frogs_leave_the_pond_and_score(lab):
    rules = croc.Rules(house=[SwimHome()])
    for seed in count():
        match = simlib.replay(rules, "careful", seed=seed)
        if any(turn.before.question for turn in match.turns):
            break
    asked = next(number for number, turn in enumerate(match.turns) if turn.before.question)
    source = (
        f"simlib.replay(croc.Rules(house=[SwimHome()]), 'careful', seed={seed}).go_to({asked}).reseated(None)"
    )
    with lab.running("import simlib\n" + board_under(SwimHome, source, None)) as page:
        board = page.locator(".simlib-board")
        press(board, "Yes")
        expect(board.get_by_role("alert")).to_contain_text("leaves the pond, and is safe")
        expect(board).to_contain_text("Safe on the bank")
        expect(board).to_contain_text(f"Score {match.turns[asked].before.score}.")
        assert page.errors == []
