"""Show danger against what real turns do."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.random import default_rng

import simlib
from simlib import summ_herum as summ
from simlib.play.saved import game_text
from simlib.summ_herum.previews import Danger, dangers
from simlib.widgets import GameBoard
from simlib.widgets.playing.controllers import RingController
from tests import ideas
from tests.support import race, seeds, summ_rules
from tests.typed_rules import rule_with
from tests.widgets.test_game_board import region, send

POCKETS = replace(summ.load_board(), pockets=True)
NO_HIDING = rule_with(allows=lambda position, move: move.end not in position.rules.board.hideouts)


def marks(svg):
    labels = [part for part in ElementTree.fromstring(svg).iter() if "data-danger" in part.attrib]
    return {int(part.get("data-danger")): "".join(part.itertext()) for part in labels}


def caught_on(position, move, face):
    """Play a real turn with a frog die that has only this face. Returns the square of the capture, if any."""
    rules = position.rules if move else position.rules.built_in()  # A ban could stop the frog going first.
    rules = replace(rules, board=replace(rules.board, frog_die=[face], warn=False))
    parts = {name: getattr(position, name) for name in ("bees", "drops", "tongue", "seat", "pips")}
    match = simlib.Match(summ.position(rules=rules, **parts))
    turn = match.play(move or next(move for move in match.moves if move.frog_first or face == "black"))
    return None if turn.victim is None else turn.after.tongue


def real_chances(position, move):
    die = position.rules.board.frog_die
    if move.frog_first:  # The frog's next move is then the next player's, who here lets him go first.
        match = simlib.Match(position)
        position = match.play(move).after
        squares = [] if position.over else [caught_on(position, None, face) for face in die]
        bees = [place for hand in position.bees for place in hand]
    else:
        squares = [caught_on(position, move, face) for face in ([position.face] if position.face else die)]
        bees = [place for hand in position.bees for place in hand if place != move.start] + [move.end]
    return {at: squares.count(at) / max(len(squares), 1) for at in bees if isinstance(at, int)}


@pytest.mark.parametrize("experienced", [False, True])
@pytest.mark.parametrize(
    "changes",
    [{}, {"board": POCKETS, "captured_to": "hideout", "bees": 3}, {"house": [NO_HIDING], "drops": 1}],
    ids=["standard", "pockets", "typed"],
)
def test_the_marks_are_the_chances_of_real_turns(experienced, changes):
    rules, at_risk = summ.Rules(players=3, experienced=experienced, **changes), 0
    turns = simlib.replay(rules, "runner", seed=1).turns
    for position in (turn.before for turn in (*turns[:-1][:60:2], turns[-1])):
        for order in {move.frog_first for move in position.moves}:
            of_order = [move for move in position.moves if move.frog_first == order]
            real = {move: real_chances(position, move) for move in of_order}
            for bee in {None, *(move.start for move in of_order)}:
                moves = [move for move in of_order if bee in (None, move.start)]
                found, expected = dangers(position, moves, in_next_turn=order), defaultdict(list)
                for move in moves:
                    for square, chance in real[move].items():
                        expected[square].append(chance)
                for square, chances in expected.items():
                    mark = found[square][:2] if square in found else (0, False)
                    assert mark == (pytest.approx(max(chances)), len(set(chances)) > 1), (position, square)
                    at_risk += square in found
    assert at_risk > 10


HOUSE_RULES = [NO_HIDING, ideas.MayPass(), ideas.Gamble(), ideas.LastWakesTheFrog(), ideas.FinishTheRound()]


def captures_after(position, moves, rng):
    """Play real turns with random dice and answers, and return the squares on which bees were caught."""
    squares = set()
    for move in moves * 8:
        step = position.step(move, rng)
        while not step.whole:
            step = step.after.step(step.after.moves[rng.integers(len(step.after.moves))], rng)
        if step.whole.victim is not None:
            squares.add(step.whole.after.tongue)
    return squares


@settings(max_examples=40)
@given(summ_rules(), st.lists(st.sampled_from(HOUSE_RULES), max_size=2, unique_by=id), st.booleans(), seeds)
def test_no_bee_is_caught_on_a_square_with_no_mark(rules, house, experienced, seed):
    rules = replace(rules, house=house, experienced=experienced or rules.experienced, turn_limit=30)
    match, rng = simlib.replay(rules, "random", seed=seed), default_rng(seed)
    for played in range(match.length):
        position = match.go_to(played).position
        controller = RingController(match)
        controller.shows_danger = True
        for is_person in (False, True):
            found, legend = controller._danger_marks(is_person)
            if "in this turn" in legend:
                moves = position.moves
                if is_person and not position.question:  # The picture is that of the bee going first.
                    moves = tuple(move for move in moves if not move.frog_first)
                assert captures_after(position, moves, rng) <= found.keys(), (position, legend)


def test_before_a_strategys_move_the_marks_cover_both_orders():
    rules = summ.Rules(experienced=True)
    match, uncovered = simlib.replay(rules, "random", seed=1), 0
    for played in range(match.length):
        position = match.go_to(played).position
        bee_first = [move for move in position.moves if not move.frog_first]
        missed = (
            captures_after(position, position.moves, default_rng(1)) - dangers(position, bee_first).keys()
        )
        if missed:
            board = GameBoard(match)
            send(board, "shade")
            assert missed <= marks(region(board, "stage")).keys()
            assert "whether the bee or the frog goes first" in region(board, "choices")
            uncovered += 1
    assert uncovered


def test_show_danger_stays_on_until_it_is_turned_off():
    board = GameBoard(summ.Rules(), seed=1)
    race_file = game_text(simlib.replay(summ.Rules(players=2), "runner").go_to(3)).encode()
    pond_file = game_text(simlib.Match(simlib.crocodile_hop.Rules())).encode()
    send(board, "shade")
    for change in (
        lambda: setattr(board._form.rules_form.preset.menu, "value", "children"),
        lambda: send(board, "new"),
        lambda: send(board, "load", race_file, value="race.json"),
        lambda: send(board, "take"),
        lambda: [send(board, "load", file, value="game.json") for file in (pond_file, race_file)],
    ):
        match = board.match
        change()
        assert board.match is not match
        assert marks(region(board, "stage"))
    for act in ("shade", "new"):
        send(board, act)
    assert marks(region(board, "stage")) == {}


def test_a_small_chance_is_not_rounded_to_none():
    assert str(Danger(1 / 216, False, True)) == "<1%"


def test_the_bee_that_is_about_to_fly_is_no_shield():
    board = GameBoard(summ.Rules(players=2, experienced=True), [None, None], seed=61)
    for act in ("shade", "place:0", "place:13"):
        board._handle_action(act)
    assert (board.match.position.pips, board.match.position.face) == (3, "pink")
    assert marks(board._display.page["regions"]["stage"])[3] == "100%"
    board._handle_action("place:3")
    assert board.match.turns[-1].victim == 0


def test_a_typed_rule_that_takes_or_spares_a_bee_is_counted():
    def nettle(turn):
        return turn.after.replace(bees=[["hive"] * 2] * 2) if turn.move.end == 13 else turn.after

    def mercy(turn):
        return turn.after if turn.victim is None else turn.before.replace(seat=turn.after.seat)

    def found(*rules):
        house = [rule_with(after_turn=rule) for rule in rules]
        bees = [[14, "hive"], [6, "hive"]]
        start = summ.position(rules=summ.Rules(players=2, house=house), bees=bees, tongue=3, pips=1)
        marked = dangers(start, [summ.Move(False, 14, 13)])
        return {square: mark.chance for square, mark in marked.items() if mark.is_at_stake}

    assert found() == {6: pytest.approx(2 / 6)}
    assert found(mercy) == {}
    assert found(nettle)[13] == pytest.approx(1)


def test_a_typed_rule_that_fails_in_a_supposed_turn_leaves_the_board_working():
    board = GameBoard(summ.Rules(house=[rule_with(after_turn=lambda turn: 1 / 0)]), seed=1)
    board._handle_action("shade")
    assert "cannot be worked out" in board._display.page["regions"]["choices"]


def test_squares_that_no_bee_can_reach_still_show_the_tongues_reach():
    position = race([[], []], tongue=3, pips=1)
    found = {square: str(mark) for square, mark in dangers(position, position.moves).items()}
    assert found == {5: "50%", 6: "33%", 7: "33%", 9: "17%"}


@pytest.mark.parametrize("squares", [24, 60])
def test_every_bee_at_stake_has_a_label_and_none_overlap(squares):
    match = simlib.replay(
        simlib.redesigned(summ.Rules(bees=3, turn_limit=120), squares=squares), "random", seed=1
    )
    for played in range(0, match.length, 4):
        controller = RingController(match.go_to(played))
        controller.shows_danger = True
        svg = controller.picture(None, True)
        assert {
            square for square, mark in controller._danger_marks(True)[0].items() if mark.is_at_stake
        } <= set(marks(svg))
        boxes = re.findall(r'translate\((\S+) (\S+)\)" data-danger="\d+"><rect [^>]*? width="(\S+)"', svg)
        assert len(boxes) == len(marks(svg))
        for (x, y, width), (x2, y2, width2) in combinations([[*map(float, box)] for box in boxes], 2):
            assert abs(x - x2) > (width + width2) / 2 - 0.2 or abs(y - y2) > 24.8
