"""How to win, on one card: six rules that a person can apply at the table, and that `coached` follows."""

from typing import NamedTuple

import numpy as np

from simlib.core.compiler.crossing import entry_point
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
    pads_under_frogs,
    play,
    score,
)
from simlib.crocodile_hop.heuristics import took_taller_pile
from simlib.crocodile_hop.packed import unpack_state
from simlib.crocodile_hop.positions import Position
from simlib.crocodile_hop.rules import Suit


class CardRule(NamedTuple):
    """One rule of the card. A move gets a *mark* for how well it keeps the rule, and more is better."""

    title: str
    words: str
    why: str
    bits: int  # The number of bits that its mark takes in a move's rank.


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
    """Return the mark for each rule of the card, for the position after a bite. `replies` is a buffer."""
    other_tile = min(after.face_up)
    is_frog_doomed = pads_under_frogs(after) >> other_tile & 1  # If so, only that frog can hop with no loss.
    ready_frogs = 0
    safe_hops = 0
    ways_off = 0
    for frog in range(4):
        cell = cell_of(after, frog)
        if frog != after.resting and (cell == other_tile or not is_frog_doomed):
            hops = bit_count(landings(rules, after, frog, other_tile) & ~(1 << other_tile))
            ready_frogs += hops > 0
            safe_hops += hops
        if frog != _ARMS:
            ways_off += landings(rules, after, frog, cell) & ~(1 << cell | 1 << other_tile) != 0

    score_after_both = score(after)
    if other_tile != NOWHERE and not ready_frogs:
        score_after_both = 0
        for i in range(legal_moves(rules, after, replies)):
            score_after_both = max(score_after_both, score(play(rules, after, replies[i])))

    even_piles = int64(took_taller_pile(after))
    return score_after_both, score(after), even_piles, min(ready_frogs, 2), ways_off, safe_hops


@compiled
def _rank_moves(rules: RulesRecord, state: State, moves: Moves, left_out: int) -> None:
    """Set each move's `worth` to its rank: its marks side by side, with the first rule's in the top bits.

    So every rule outweighs all later ones together. The rule `left_out` gives no marks.
    """
    replies = np.empty(MAX_MOVES, MOVE)
    for move in moves:
        rank = 0
        for rule, mark in enumerate(_marks(rules, play(rules, state, move), replies)):
            rank <<= _BITS[rule]
            if rule != left_out:
                rank |= mark
        move.worth = rank


@compiled
def follow_card(view: View, moves: Moves, left_out: int, rng: int) -> int:
    """Return the index of a move that the card allows. `left_out` is a rule to ignore, or NO_RULE."""
    _rank_moves(view.rules, view.state, moves, left_out)
    return best(moves, rng)


def broken_rules(position: Position) -> list[int]:
    """Return the first rule that each legal move breaks, from 0, or NO_RULE if the card allows the move."""
    record, packed, moves = position.as_arrays()
    _rank_by_whole_card(record, packed, moves)
    ranks = moves["worth"].astype(int).tolist()
    best_rank = max(ranks)

    # The highest bit in which a rank differs from the best belongs to the first rule that the move breaks.
    rule_by_bit_length = [NO_RULE]
    for rule in reversed(range(len(CARD))):
        rule_by_bit_length += [rule] * _BITS[rule]
    return [rule_by_bit_length[(rank ^ best_rank).bit_length()] for rank in ranks]


@entry_point
def _rank_by_whole_card(record: Records, packed: Integers, moves: Moves) -> None:
    _rank_moves(record[0], unpack_state(packed), moves, int64(NO_RULE))
