"""How to win, on one card: six rules that a person can apply at the table, and that `coached` follows."""

from typing import NamedTuple

import numpy as np

from simlib.core.compiler.crossing import entry
from simlib.core.compiler.jit import Integers, Records, bit_count, compiled, inlined, int64
from simlib.core.game.strategy import Moves, best
from simlib.crocodile_hop.engine import (
    MAX_MOVES,
    MOVE,
    NOWHERE,
    RulesRecord,
    State,
    View,
    cell_of,
    landings,
    legal_moves,
    occupied,
    play,
    score,
)
from simlib.crocodile_hop.heuristics import took_taller
from simlib.crocodile_hop.packed import unpack_state
from simlib.crocodile_hop.positions import Position
from simlib.crocodile_hop.rules import Suit


class CardRule(NamedTuple):
    title: str
    words: str
    why: str
    bits: int  # That its mark takes in a rank.


HOW_TO_READ = (
    "Go down the list. Each rule only chooses among the moves that the rules above it leave. "
    "The other tile is the face-up tile that you do not play."
)
CARD = (
    CardRule(
        "Plan both tiles",
        "Lose as few points as you can in this turn and the next, as if you had to play the other tile next.",
        "Giving up a cheap frog now may save a dear one.",
        4,
    ),
    CardRule(
        "Put off a loss", "Lose as few points as you can in this turn.", "The next tile may be kind.", 4
    ),
    CardRule(
        "Keep the piles even",
        "Play from the taller pile.",
        "You then have a choice of tiles to the end, and see the last tile a turn before you must play it.",
        1,
    ),
    CardRule(
        "Keep two frogs ready",
        "Leave two frogs that could each play the other tile next, with no frog lost.",
        "If one of them has to hop first, and so rests, the other can still play it.",
        2,
    ),
    CardRule(
        "Leave a way off",
        "Keep suns, moons and crowns on pads that they could hop off if that pad's tile came up. "
        "The other tile's pad does not count as a landing.",
        "A frog with no way off needs a spare turn to escape, and near the end there is none.",
        2,
    ),
    CardRule(
        "Keep your options",
        "Leave as many safe hops with the other tile as you can.",
        "Some of them will be gone by the time that you play it.",
        7,
    ),
)
NO_RULE = -1

_BITS = tuple(rule.bits for rule in CARD)
_ARMS = int(Suit.ARMS)


@inlined
def _marks(rules: RulesRecord, after: State, replies: Moves) -> tuple[int, int, int, int, int, int]:
    """How well the position after a bite keeps each rule. More is better."""
    tile, ready, safe_hops, ways_off = min(after.face_up), 0, 0, 0
    for frog in range(4):
        cell = cell_of(after, frog)
        if frog != after.resting and (cell == tile or not occupied(after) >> tile & 1):
            hops = bit_count(landings(rules, after, frog, tile) & ~(1 << tile))
            ready, safe_hops = ready + (hops > 0), safe_hops + hops
        ways_off += frog != _ARMS and landings(rules, after, frog, cell) & ~(1 << cell | 1 << tile) != 0
    planned = score(after)
    if tile != NOWHERE and not ready:
        planned = 0
        for i in range(legal_moves(rules, after, replies)):
            planned = max(planned, score(play(rules, after, replies[i])))
    return planned, score(after), int64(took_taller(after)), min(ready, 2), ways_off, safe_hops


@compiled
def _rank_moves(rules: RulesRecord, state: State, moves: Moves, left_out: int) -> None:
    """Give each move a `worth` in which every rule outweighs all later ones together."""
    replies = np.empty(MAX_MOVES, MOVE)
    for move in moves:
        rank = 0
        for rule, mark in enumerate(_marks(rules, play(rules, state, move), replies)):
            rank = rank << _BITS[rule] | mark * (rule != left_out)
        move.worth = rank


@compiled
def follow_card(view: View, moves: Moves, left_out: int, rng: int) -> int:
    _rank_moves(view.rules, view.state, moves, left_out)
    return best(moves, rng)


def broken_rules(position: Position) -> list[int]:
    """For each legal move, the first rule that it breaks, from 0, or NO_RULE if the card allows it."""
    record, frame, moves = position.as_arrays()
    _rank_for_python(record, frame, moves)
    ranks = moves["worth"].astype(int).tolist()
    rule_of_bit = [NO_RULE, *(rule for rule in reversed(range(len(CARD))) for _ in range(_BITS[rule]))]
    return [rule_of_bit[(rank ^ max(ranks)).bit_length()] for rank in ranks]


@entry
def _rank_for_python(record: Records, frame: Integers, moves: Moves) -> None:
    _rank_moves(record[0], unpack_state(frame), moves, int64(NO_RULE))
