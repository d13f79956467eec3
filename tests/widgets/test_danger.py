"""Show danger against what real turns do."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import pytest

import simlib
from simlib import summ_herum as summ
from simlib.summ_herum.danger import dangers
from simlib.widgets import GameBoard
from simlib.widgets.playing.controllers import RingController
from tests.support import race
from tests.typed_rules import rule_with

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
                found, expected = dangers(position, moves), defaultdict(list)
                for move in moves:
                    for square, chance in real[move].items():
                        expected[square].append(chance)
                for square, chances in expected.items():
                    mark = found[square][:2] if square in found else (0, False)
                    assert mark == (pytest.approx(max(chances)), len(set(chances)) > 1), (position, square)
                    at_risk += square in found
    assert at_risk > 10


def test_the_bee_that_is_about_to_fly_is_no_shield():
    board = GameBoard(summ.Rules(players=2, experienced=True), [None, None], seed=61)
    for act in ("shade", "place:0", "place:13"):
        board._handle(act)
    assert (board.match.position.pips, board.match.position.face) == (3, "pink")
    assert marks(board._surface.page["regions"]["stage"])[3] == "100%"
    board._handle("place:3")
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
    board._handle("shade")
    assert "cannot be worked out" in board._surface.page["regions"]["choices"]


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
        controller.shaded = True
        svg = controller.picture(None, True)
        assert {square for square, mark in controller._dangers()[0].items() if mark.is_at_stake} <= set(
            marks(svg)
        )
        boxes = re.findall(r'translate\((\S+) (\S+)\)" data-danger="\d+"><rect [^>]*? width="(\S+)"', svg)
        assert len(boxes) == len(marks(svg))
        for (x, y, width), (x2, y2, width2) in combinations([[*map(float, box)] for box in boxes], 2):
            assert abs(x - x2) > (width + width2) / 2 - 0.2 or abs(y - y2) > 24.8
