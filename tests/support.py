"""Samples, random rules and built positions that several test files use."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.core.rules.rules import flag_defaults
from simlib.summ_herum import engine, packed
from simlib.summ_herum.boards.board import FACES
from simlib.summ_herum.moves import PLACE_CODES

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "tests" / "samples"
TINY = 0.0005  # A scale of the study at which every batch has its fewest games.
BASELINES = [(croc.Rules(), "greedy"), (summ.Rules(players=3, experienced=True), "runner")]


def sample_lines(name):
    return [json.loads(line) for line in (SAMPLES / name).read_text().splitlines()]


def long_endgame(line):
    return croc.position(rules=croc.Rules(thrill_seeker=line["thrill_seeker"]), **line["position"])


def with_turns_left(rules, seed, turns, strategy="careful"):
    match = simlib.replay(rules, strategy, seed=seed)
    return match.go_to(max(match.length - turns, 0))


def calibration_gap(said, won):
    """Said minus happened in each tenth of the scale, without its sign, averaged over all that was said."""
    return np.abs(np.bincount(np.minimum(10 * said, 9).astype(int), said - won)).sum() / len(said)


def board(**changes):
    return replace(summ.load_board("reference"), **{"name": "test"} | changes, warn=False)


SMALL_BOARD = board(
    squares=8,
    hives=[0, 2, 4, 6],
    blossoms=[4, 6, 0, 2],
    hideouts=[2, 6],
    symbols={"yellow": [1], "pink": [3, 7], "blue": [5]},
)

seeds = st.integers(0, 2**63 - 1)


@st.composite
def _croc_rules(draw):
    flags, piles = (
        {name: draw(st.booleans()) for name in flag_defaults(croc.Rules)},
        draw(st.sampled_from([9, 9, 8, 5, 1])),
    )
    removed = None if flags["thrill_seeker"] else draw(st.none() | st.integers(0, min(6, 20 - 2 * piles)))
    return croc.Rules(pile_size=piles, pads_removed=removed, **flags)


croc_rules = _croc_rules()


@st.composite
def summ_rules(draw):
    n = draw(st.sampled_from([2, 3, 5, 8, 13, 24, 60]))
    square = st.integers(0, n - 1)
    gates, some = st.lists(square, min_size=4, max_size=4), st.lists(square, min_size=1, max_size=6)
    made = board(
        squares=n,
        hives=draw(gates),
        blossoms=draw(gates),
        hideouts=draw(st.lists(square, max_size=n)),
        pockets=draw(st.booleans()),
        pips=draw(st.lists(st.sampled_from([1, 1, 2, 2, 3, 5, 12]), min_size=1, max_size=6)),
        frog_die=draw(st.lists(st.sampled_from([*FACES, "black"]), min_size=1, max_size=6)),
        symbols={colour: draw(some) for colour in FACES[:3]},
    )
    players, drops = draw(st.integers(2, 4)), draw(st.integers(1, 4))
    return summ.Rules(
        board=made,
        players=players,
        bees=draw(st.integers(1, 3)),
        drops=drops,
        colours=draw(st.none() | st.permutations(range(4)).map(lambda colours: colours[:players])),
        tongue_start=draw(st.none() | square),
        turn_limit=80,
        head_start=draw(st.none() | st.tuples(*[st.integers(0, drops - 1)] * players)),
        captured_to=draw(st.sampled_from(["hive", "hideout"])),
        catch_up=draw(st.sampled_from([0, 0, 1, 3])),
        **{name: draw(st.booleans()) for name in flag_defaults(summ.Rules)},
    )


def assert_solvers_refuse(race, hop, rule):
    for refused in (
        lambda: summ.solve(race),
        lambda: simlib.simulate(race, "optimal", games=1),
        lambda: simlib.simulate(hop, "clairvoyant", games=1),
        lambda: croc.exact_chance(simlib.Match(hop).position),
    ):
        with pytest.raises(ValueError, match=f"takes no account of {rule}"):
            refused()


def race(bees, tongue, pips, face=None, drops=0, **rules):
    """A Summ herum position with seat 0 to move. `bees` lists each seat's bees that are out of the hive."""
    codes = [[PLACE_CODES[place] for place in hand] for hand in [*bees, [], [], []][:4]]
    masks = [tuple(sum(map(bit, hand)) for hand in codes) for bit in (engine.square_bit, engine.pocket_bit)]
    shown = engine.UNROLLED if face is None else FACES.index(face)
    rules = summ.Rules(**{"players": 2, "experienced": face is not None} | rules)
    frame = (*masks[0], *masks[1], drops, tongue, 0, 1, pips, shown, 0, 0, 0, packed.TO_FLY)
    return summ.Position(rules, frame, rules.house.first_notes(rules.players))


# The standard game, and each variant, option and house rule changed alone.
HOP_CHANGES = [
    {},
    *({"pile_size": n} for n in (7, 4)),
    {"pads_removed": 0},
    {"pads_removed": 6, "pile_size": 7},
    {"points_to_win": 7},
    *({name: not on} for name, on in flag_defaults(croc.Rules).items()),
]
RACE_CHANGES = [
    {},
    {"experienced": True},
    *({"players": n} for n in (2, 3)),
    *({"bees": n} for n in (1, 3)),
    *({"drops": n} for n in (1, 2, 5)),
    {"colours": (0, 2, 1, 3)},
    {"tongue_start": 0},
    {"turn_limit": 300},
    {"board": "brisk"},
    {"head_start": (1, 1, 1, 1)},
    {"captured_to": "hideout"},
    {"one_way": True},
    *({"catch_up": n} for n in (1, 3)),
]
