import numpy as np
import pytest

import simlib
from simlib import crocodile_hop as croc
from simlib.core.rules.notes import Notes
from simlib.crocodile_hop import Move, engine, packed


def pond(frogs, face_up, free=(), resting=None, **rules):
    """A position with only the named pads, which is fewer than any real game leaves."""
    frogs = [*frogs, None, None, None][:4]
    number = {None: engine.NOWHERE} | {(r, c): 4 * r + c for r in range(6) for c in range(4)}
    pads = sum(1 << number[cell] for cell in {*frogs, *face_up, *free} if cell)
    frog_bytes = int.from_bytes(bytes(number[cell] for cell in frogs), "little")
    tiles, rests = [number[tile] for tile in face_up], 4 if resting is None else resting
    frame = (pads, frog_bytes, *tiles, 0, 0, rests, 0, 0, 0, 1, packed.TO_HOP, engine.NOWHERE, 0, 0, 0, 0, 0)
    return croc.Position(croc.Rules(**rules), frame, Notes()).replace(resting=resting)


def played(position, move):
    return position.step(move, np.random.default_rng(0))


def test_the_rulebooks_example():
    after = played(pond([(2, 0)], [(2, 1), None], [(5, 3)]), Move(0, 0, (5, 3))).after
    assert after.frogs[0] == (5, 3)
    assert (2, 1) not in after.pads


def test_c1_a_four_sideways_laps_to_the_frogs_own_pad():
    position = pond([(0, 0), (1, 1)], [(3, 1), None], resting=1)
    assert position.moves == (Move(0, 0, (0, 0)),)
    assert played(position, position.moves[0]).after.resting == 0


def test_c1_without_laps_that_landing_is_neither_pad_nor_water():
    hemmed_in = {"frogs": [(0, 0), (2, 0), (4, 0)], "face_up": [(3, 1), None], "lap": False}
    assert pond(**hemmed_in).moves == (Move(0, None, None),)


def test_c2_the_doomed_pad_is_legal_and_fatal():
    position = pond([(1, 0)], [(0, 0), None])
    assert position.moves == (Move(0, 0, (0, 0)),)
    assert played(position, position.moves[0]).lost == {0: "eaten"}


def test_c2_the_doomed_pad_as_water_unless_another_frog_holds_it():
    assert pond([(1, 0)], [(0, 0), None], doomed_pad_is_water=True).moves == (Move(0, 0, None),)
    corner = {"wrap": False, "diagonals": False, "doomed_pad_is_water": True}
    crowded = pond([(0, 0), (0, 1), (1, 0)], [(0, 1), None], **corner)
    assert 0 not in {move.frog for move in crowded.moves}


def test_c3_water_only_when_neither_tile_reaches_a_pad():
    tiles = [(0, 2), (1, 3)]
    assert pond([(3, 0)], tiles, [(4, 0)]).moves == (Move(0, 0, (4, 0)),)
    assert set(pond([(3, 0)], tiles, [(4, 0)], water_per_tile=True).moves) == {(0, 0, (4, 0)), (1, 0, None)}
    turn = played(pond([(3, 0)], tiles), Move(1, 0, None))
    assert turn.lost == {0: "water"}
    assert (1, 3) not in turn.after.pads


def test_c4_a_tile_with_no_hop_cannot_be_chosen():
    assert {move.pile for move in pond([(2, 1)], [(4, 3), (0, 3)], wrap=False).moves} == {1}


def test_c5_a_turn_with_no_hop_frees_the_resting_frog():
    position = pond([(3, 0)], [(0, 2), (1, 3)], resting=0)
    assert position.moves == (Move(0, None, None), Move(1, None, None))
    after = played(position, Move(0, None, None)).after
    assert after.resting is None
    assert (0, 2) not in after.pads


@pytest.mark.parametrize(
    ("rules", "resting"), [({}, 0), ({"lone_frog_hops": True}, None), ({"frogs_rest": False}, None)]
)
def test_c5_whether_a_lone_frog_rests(rules, resting):
    assert (
        played(pond([(3, 0)], [(0, 2), (1, 3)], [(4, 0)], **rules), Move(0, 0, (4, 0))).after.resting
        == resting
    )


def test_c6_hops_with_one_landing_are_one_move():
    assert pond([(3, 0)], [(1, 1), None], [(3, 2)]).moves == (Move(0, 0, (3, 2)),)  # Two left, or two right.
    assert pond([(3, 0)], [(1, 1), None]).moves == (Move(0, 0, None),)


@pytest.mark.parametrize(("thrill_seeker", "pads"), [(False, 23), (True, 22)])
def test_set_up(thrill_seeker, pads):
    for game in range(200):
        position = simlib.Match(croc.Rules(thrill_seeker=thrill_seeker), game=game).position
        assert len(position.pads) == pads
        assert position.face_down == (8, 8)
        assert all(sorted(row) == [0, 1, 2, 3] for row in position.suits)
        assert [position.suits[row][column] for row, column in position.frogs] == [0, 1, 2, 3]
        assert {*position.frogs, *position.face_up} <= set(position.pads)


def test_a_reroll_shifts_nothing_else_in_the_deal():
    rerolled = 0
    for game in range(200):
        usual, thrill = (
            simlib.Match(croc.Rules(thrill_seeker=on), game=game).position for on in (False, True)
        )
        assert (usual.suits, usual.face_up) == (thrill.suits, thrill.face_up)
        for here, there in zip(usual.frogs, thrill.frogs, strict=True):
            assert here == there or here not in thrill.pads
            rerolled += here != there
    assert rerolled


GOOD = {
    "pads": [(0, 2), (0, 3), (1, 2), (3, 0), (3, 1), (5, 0), (5, 2), (5, 3)],
    "frogs": [(5, 3), (5, 2), (0, 2), (5, 0)],
    "face_up": [(0, 3), None],
    "face_down": [2, 0],
    "resting": 3,
}


def test_a_position_reads_back():
    position = croc.position(**GOOD)
    assert all(
        list(getattr(position, name)) == GOOD[name] for name in ("pads", "frogs", "face_up", "face_down")
    )
    assert (position.resting, position.turn, position.score) == (3, 16, 10)
    assert "arms frog resting" in repr(position)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"pads": GOOD["pads"] + [(4, 0)]}, "pads has 9 cells.*leave 8"),
        ({"pads": GOOD["pads"] + [(6, 0)]}, "row of pads.*6"),
        ({"frogs": [(5, 3), (5, 3), None, None]}, r"frogs has \(5, 3\) twice"),
        ({"frogs": [(4, 3), None, None, None]}, "no pad"),
        ({"face_up": [(0, 3)]}, "face_up must have 2"),
        ({"face_down": [1, 1]}, "no face-up tile"),
        ({"resting": 4}, "resting.*4"),
        ({"suits": [[0, 0, 1, 2]] * 6}, "each suit once"),
        ({"rules": croc.Rules(thrill_seeker=True)}, "leave 7"),
    ],
)
def test_a_position_that_cannot_occur_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        croc.position(**GOOD | change)
