"""Rules that roll, ask and score, on the boards."""

import re
import threading
from dataclasses import replace
from itertools import product
from uuid import uuid4
from xml.etree import ElementTree

import pytest

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.core.planning import learning
from simlib.core.system.progress import progress
from simlib.play.saved import game_text
from simlib.summ_herum.previews import dangers
from simlib.widgets import Explorer, GameBoard
from simlib.widgets.playing import game_board
from simlib.widgets.playing.controllers import PondController, RingController
from tests import ideas
from tests.typed_rules import rule_with
from tests.widgets.test_game_board import reachable, region, send, targets

MARKUP = "<b>&Co"


def words(board, name):
    return " ".join(ElementTree.fromstring(f"<p>{region(board, name)}</p>").itertext())


def hop_anywhere(position):
    frogs = [frog for frog in croc.Suit if position.frogs[frog]][:2]
    pads = [pad for pad in position.pads if pad not in position.frogs][::3]
    piles = [pile for pile in range(2) if position.face_up[pile]]
    hops = [croc.Move(*parts) for parts in product(piles[:1], frogs, [*pads, None])]
    return [*hops, croc.Move(piles[-1], None, None)]


def fly_anywhere(position):
    taken = {position.tongue, *(place for hand in position.bees for place in hand)}
    free = [square for square in range(0, 24, 5) if square not in taken]
    starts = position.bees[position.seat]
    flights = [summ.Move(False, start, end) for start in starts for end in (*free, start, "hive")]
    return [*flights, summ.Move(False, None, None)]


SET_UPS = {
    **{idea.__name__: ideas.rules_with(idea, turn_limit=40) for idea in ideas.RACE_IDEAS},
    **{idea.__name__: ideas.rules_with(idea) for idea in ideas.POND_IDEAS},
    "any hop": croc.Rules(house=[rule_with(extra_moves=hop_anywhere)]),
    "any flight": summ.Rules(experienced=True, turn_limit=16, house=[rule_with(extra_moves=fly_anywhere)]),
}


@pytest.mark.parametrize("rules", SET_UPS.values(), ids=SET_UPS)
@pytest.mark.slow
def test_every_step_is_drawn_and_told_and_exactly_the_legal_moves_can_be_picked(rules):
    kind = RingController if isinstance(rules, summ.Rules) else PondController
    match = simlib.replay(rules, "random", seed=2)
    for played, step in enumerate(match.turns):
        if played % 8 == 0 or (step.before.question and played % 3 == 0):
            assert reachable(kind(match.go_to(played))) == set(match.moves)
        controller = kind(match.go_to(played + 1))
        ElementTree.fromstring(controller.picture(step, False))
        told = [step.before.question or "", *(f" {roll.result}." for roll in step.rolls)]
        assert all(part in controller.last_story() for part in told)


def test_undo_and_load_return_to_the_question_and_give_no_second_roll():
    board = GameBoard(ideas.rules_with(ideas.Gamble, players=2), seed=1)
    asked, text = board.match.position, game_text(board.match)
    assert f"rolled {asked.pips}. Roll again?" in words(board, "status")
    outcomes = set()
    for back in [("undo",), ("load", text.encode())] * 2:
        send(board, "play:1")
        outcomes.add(board.match.position)
        assert f"answered: Yes. Gamble rolled {board.match.position.pips}." in words(board, "log")
        send(board, *back, value="game.json" if back[1:] else None)
        assert board.match.position == asked
    assert len(outcomes) == 1


def test_a_question_in_a_strategys_turn_waits_for_the_person_and_outlasts_a_reload():
    def ask(turn):
        return turn.after.replace(face=simlib.choose("Which colour?", ["pink", "blue"], seat=1))

    rules = summ.Rules(players=2, house=[rule_with(after_move=ask)])
    board = GameBoard(rules, ["careful", None], seed=1)
    for act in ("tick", "tick", "play:1", "undo"):
        send(board, act)
    assert (board.match.position.question, len(board.match.turns)) == ("Which colour?", 1)
    assert board._display.page["pause"] is None

    again = GameBoard(rules, seed=2)
    again._restore([], board._connection.latest)
    send(again, "undo")
    assert again.match.position == board.match.position
    send(again, "redo")
    assert "The frog woke on blue" in words(again, "log")


def test_a_replay_stops_at_a_strategys_question_and_a_person_can_take_it_over():
    rules = ideas.rules_with(ideas.Gamble, turn_limit=6)
    board = GameBoard(simlib.simulate(rules, "careful", games=2, seed=1), game=1, house=ideas.Gamble)
    assert region(board, "question").count('aria-disabled="true"') == 2
    for act in ("take", "play:0"):
        send(board, act)
    assert "Player 1 answered: No." in words(board, "log")


def test_options_that_are_places_can_be_picked_on_the_picture():
    board = GameBoard(ideas.rules_with(ideas.ChooseStarts), seed=1)
    starts = []
    while board.match.position.question:
        starts.append(targets(region(board, "stage"), lit=True)[-1])
        send(board, starts[-1])
    assert starts == [f"cell:{row}:{column}" for row, column in board.match.position.frogs]


def test_only_options_that_the_rule_calls_places_are_lit():
    def lit(game, options, **how):
        def ask(position):
            simlib.choose("Where, on which square?", options, **how)
            return position

        board = GameBoard(game.Rules(house=[rule_with(before_move=ask)]), seed=1)
        return set(targets(region(board, "stage"), lit=True))

    assert lit(summ, [False, 0, 2, "hive"]) == set()
    assert lit(summ, [False, 0, 2, "hive"], places=True) == {"place:0", "place:2", "place:hive:0"}
    position = simlib.Match(croc.Rules(), seed=1).position
    options = [False, position.face_up[1], croc.Suit.ARMS]
    assert lit(croc, options) == set()
    cells = {f"cell:{row}:{column}" for row, column in (position.face_up[1], position.frogs[croc.Suit.ARMS])}
    assert lit(croc, options, places=True) == {"tile:1", *cells}


@pytest.mark.parametrize("game", [summ, croc])
@pytest.mark.parametrize("asks", [False, True])
def test_each_roll_is_logged_in_its_own_turn_and_stands_beside_its_question(game, asks):
    def hook_named(name):
        def hook(given):
            turn = getattr(given, "before", given).turn
            simlib.roll([f"{name}@{turn}"])
            if asks:
                simlib.choose(f"{name}?", [False, True])
            return getattr(given, "after", given)

        return hook

    names = ["set_up", "before_move", "after_move", "after_turn"]
    rules = game.Rules(house=[rule_with(**{name: hook_named(name) for name in names})])
    board, logged = GameBoard(rules, [None] * rules.seats, seed=1), set()
    while True:
        position = board.match.position
        for line in ElementTree.fromstring(f"<p>{region(board, 'log')}</p>"):
            label, _, story = "".join(line.itertext()).partition(". ")
            for name, turn in re.findall(r"(\w+)@(\d+)", story):
                assert label == ("Set-up" if name == "set_up" else turn)
                logged.add((name, int(turn)))
        if asks and position.question:
            beside = re.findall(r"(\w+)@(\d+)", words(board, "question"))
            assert beside[-1][0] == position.question[:-1]
            assert {int(turn) for _, turn in beside} == {position.turn}
        if position.turn == 3:
            break
        send(board, "play:0")
    assert logged == {("set_up", 1), *product(names[1:], [1, 2]), ("before_move", 3)}


def test_the_first_roll_of_a_game_from_a_given_start_is_shown():
    def reroll(position):
        pips = simlib.roll(12)
        return position.replace(pips=pips) if simlib.choose("Take it?", [False, True]) else position

    start = summ.position(rules=summ.Rules(house=[rule_with(before_move=reroll)]), tongue=3)
    for seed in range(3):
        board = GameBoard(start, seed=seed)
        beside = words(board, "question")
        send(board, "play:1")
        assert beside.startswith(f"Odd rolled {board.match.position.pips}. Take it?")


@pytest.mark.parametrize(
    ("options", "keys"), [("ab", ["1", "2"]), ([3, 1], ["3", "1"]), ([1, 12], [None, None])]
)
def test_a_digit_never_answers_with_another_number(options, keys):
    rule = rule_with(before_move=lambda position: simlib.choose("How far?", list(options)) and position)
    page = ElementTree.fromstring(f"<p>{region(GameBoard(croc.Rules(house=[rule]), seed=1), 'question')}</p>")
    assert [button.get("aria-keyshortcuts") for button in page.iter("button")] == keys


@pytest.mark.parametrize(("kind", "place"), [(croc.Rules, (0, 0)), (summ.Rules, 3)])
def test_a_rules_words_stay_text(kind, place):
    rule = rule_with(
        before_move=lambda position: simlib.choose(MARKUP, [MARKUP, "x"]) and position,
        marks=lambda position: {place: MARKUP},
    )
    board = GameBoard(kind(house=[rule]), seed=1)
    assert all(MARKUP in words(board, name) for name in ("status", "question", "stage"))
    assert MARKUP in ElementTree.fromstring(board.match._repr_svg_()).itertext()
    send(board, "play:0")
    assert words(board, "log").count(MARKUP) == 2


def test_notes_scores_known_tiles_and_shared_wins_are_shown():
    start = summ.position(rules=ideas.rules_with(ideas.Tokens, players=2), tongue=9, notes={"tokens": (0, 7)})
    rows = ElementTree.fromstring(f"<p>{region(GameBoard(start, seed=1), 'players')}</p>")
    assert [row[-1].text for row in rows] == ["Tokens: 0", "Tokens: 7"]

    two_points = rule_with(set_up=lambda position: position.replace(bonus=2))
    board = GameBoard(croc.Rules(house=[two_points, ideas.Bury()], points_to_win=12), seed=1)
    buried = board.match.position.name_of(board.match.position.face_up[0])
    send(board, "tile:0")
    assert "Score 12: frogs 10, bonus +2. It takes 12 to win." in words(board, "players")
    assert f"Under tile X, from the top: {'?, ' * 7}{buried}" in words(board, "players")
    assert board._form.rules_form.fields["points_to_win"].value == "12"

    tie = rule_with(after_turn=lambda turn: turn.after.replace(winners=[0, 2]))
    controller = RingController(simlib.replay(summ.Rules(house=[tie]), "careful"))
    assert controller.outcome().startswith("careful 1 and careful 3 share the win")
    assert ["aria-current" in row for row in controller.players()] == [True, False, True, False]


@pytest.mark.parametrize("seat", [None, "careful"])
def test_a_rule_that_fails_says_so_and_loses_nothing(seat):
    def ask(turn):
        return turn.after if simlib.choose("Well?", [0, 1], default=1) == 0 else 1 / 0

    marks = rule_with("Marks", marks=lambda position: {} if position.turn == 1 else {"nowhere": "x"})
    board = GameBoard(croc.Rules(house=[rule_with(after_turn=ask), marks]), [seat], seed=1)
    for act in ("tick", "tick") if seat else ("play:0", "play:1"):
        send(board, act)
    assert "ZeroDivisionError" in words(board, "alert")
    assert (len(board.match.turns), board.match.position.question) == (1, "Well?")
    for act in ("take", "play:0"):
        send(board, act)
    assert "bad mark" in words(board, "alert")
    assert targets(region(board, "stage"), lit=True)
    assert "text/plain" in board._repr_mimebundle_()


def test_a_hint_and_the_review_judge_answers():
    def offer(position):
        return position.replace(bonus=50 if simlib.choose("Take the points?", [False, True]) else -50)

    board = GameBoard(croc.Rules(pile_size=2, house=[rule_with(set_up=offer)]), seed=1)
    send(board, "hint")
    assert "Best answers" in words(board, "advice")
    assert 'class="answer best">Yes<' in region(board, "question")
    while not board.match.over:
        send(board, "play:0")
    assert "Take the points? Better was Yes." in words(board, "advice")
    assert "Chance of a win" in words(board, "chart")


def test_long_work_tells_its_progress_and_can_be_cancelled(monkeypatch):
    halfway, cancelled, finished = threading.Event(), threading.Event(), []

    def learn(position, goal):
        with progress("Learning the rules", 2, "games") as step:
            step(1)
            halfway.set()
            cancelled.wait(30)
            step(1)
        finished.append(True)

    board = GameBoard(ideas.rules_with(ideas.Wake), seed=1)
    monkeypatch.setattr(game_board, "_SECONDS_BETWEEN_REPORTS", -1)
    monkeypatch.setattr(type(board._state.game), "advise", staticmethod(learn))
    board._handle_action("hint")
    assert halfway.wait(30)
    assert all(part in words(board, "alert") for part in ("planner has to learn", "Learning the rules: 50%"))
    assert "Cancel" in words(board, "buttons")
    board._handle_action("cancel")
    cancelled.set()
    board.wait()
    assert (finished, words(board, "alert")) == ([], "")


def test_danger_follows_a_rules_rolls_and_questions():
    def found(*house, answering=False):
        rules = summ.Rules(players=2, house=house)
        start = summ.position(rules=rules, bees=[[14, "hive"], [6, "hive"]], drops=[1, 0], tongue=3, pips=1)
        match, moves = simlib.Match(start), [summ.Move(False, 14, 13)]
        if answering:
            moves = match.play(moves[0]).after.moves
        return {square: str(mark) for square, mark in dangers(match.position, moves).items()}

    def wind(turn):
        return turn.after.replace(bees=[turn.after.bees[0], [simlib.roll([7, 20]), "hive"]])

    def pick(turn):
        return turn.after.replace(face=simlib.choose("Which?", ["yellow", "pink", "blue"]))

    # Two faces of six reach squares 6 and 7, and the frog sleeps on three.
    assert found(rule_with(after_move=wind)) == {6: "17%"}
    assert found(ideas.LastWakesTheFrog()) == {6: "≤83%"}
    assert found(rule_with(after_move=pick), answering=True) == {6: "≤100%"}
    with pytest.raises(ValueError, match="too many ways"):
        found(rule_with(after_move=lambda turn: simlib.roll(5_000) and turn.after))


@pytest.mark.parametrize("idea", [ideas.Teams, ideas.Flies])
@pytest.mark.slow
def test_the_explorer_draws_every_chart(idea):
    rules = ideas.rules_with(idea)
    explorer = Explorer(rules, versus=replace(rules, house=[]), games=20)
    for chart in explorer._chart_menu.options:
        explorer._chart_menu.value = chart
        explorer.wait()
        assert (explorer._banner.value, len(explorer.table) > 0) == ("", True), chart
    explorer.close()


@pytest.mark.parametrize(("action", "times_begun"), [("play:0", 1), ("cancel", 2)])
def test_learning_goes_on_after_a_move_and_ends_with_cancel(monkeypatch, action, times_begun):
    begun, has_begun, may_go_on, learn = [], threading.Event(), threading.Event(), learning.learn

    def held_up(seatings, report):
        begun.append(threading.current_thread())
        has_begun.set()
        may_go_on.wait()
        return learn(seatings, report)

    monkeypatch.setattr(learning, "SEED", uuid4().int % 2**62)  # So that it is not in the cache yet.
    monkeypatch.setattr(learning, "STEPS", 500)
    monkeypatch.setattr(learning, "learn", held_up)
    board = GameBoard(ideas.rules_with(ideas.Flies), seed=1)
    board._handle_action("hint")
    assert has_begun.wait(120)
    board._handle_action(action)
    may_go_on.set()
    begun[0].join()
    board._handle_action("hint")
    board.wait()
    assert "Best moves" in str(board._state.hint)
    assert len(begun) == times_begun
