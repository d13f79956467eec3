"""The short cut: playing and recording whole games of Crocodile Hop in one compiled call."""

from collections.abc import Sequence

import numpy as np

from simlib.core.compiler.crossing import ask, entry_with
from simlib.core.compiler.jit import Integers, Record, Records, compiled, inlined
from simlib.core.compiler.rng import CHANCE, CHOICES, draw, stream
from simlib.core.game.choosers import Chooser
from simlib.core.game.strategy import Moves
from simlib.crocodile_hop import frames
from simlib.crocodile_hop.engine import (
    NOBODY,
    NOWHERE,
    State,
    View,
    cell_of,
    deal,
    legal_moves,
    of_pile,
    score,
    take_turn,
    turns_left,
)
from simlib.crocodile_hop.positions import Position

# `lost_turn` is 0 for a frog that lives, and -1 for one that was missing from the start. `cause` is 0 for
# eaten, 1 for water, and -1 for a frog that a house rule took.
ROW = np.dtype([("score", "i2"), ("lost_turn", "i1", 4), ("cause", "i1", 4)])
_SMALL = ("turn", "choices", "pile", "tile", "suit", "frog", "start", "landing", "left", "right", "score")
TURN = np.dtype([("game", "i4"), *((name, "i2") for name in _SMALL)])


def play(
    choosers: Sequence[Chooser],
    seed: int,
    first: int,
    starts: Sequence[Position],
    rows: Records,
    turns: Records,
) -> int:
    (chooser,) = choosers
    given = np.array([start._frame for start in starts], np.int64).reshape(-1, frames.DEAL + 1)
    return _play_games(
        chooser.record, chooser.shown, chooser.seat, chooser.moves, seed, first, given, rows, turns
    )


@entry_with(_nrt=False)
def _play_games(
    record: Records,
    shown: Records,
    seats: Records,
    moves: Moves,
    seed: int,
    first: int,
    starts: Integers,
    rows: Records,
    turns: Records,
) -> int:
    rules, played = record[0], 0
    for i in range(len(rows)):
        game, row = first + i, rows[i]
        chance, choices = stream(seed, game, CHANCE), stream(seed, game, CHOICES)
        if len(starts):
            start = starts[i]
            state, suits, piles = (
                frames.state_in(start),
                start[frames.SUITS],
                frames.hidden_piles(start, chance),
            )
            turn, bonus = start[frames.TURN], start[frames.BONUS]
            for frog in range(4):
                row.lost_turn[frog] = row.cause[frog] = -1 if cell_of(state, frog) == NOWHERE else 0
        else:
            (state, suits, piles), turn, bonus = deal(rules, chance), 1, 0
        seen = piles if seats[0].clairvoyant else (0, 0)
        while turns_left(state):
            n = legal_moves(rules, state, moves)
            pick = ask(seats[0], View(shown[0], state, suits, seen), moves, n, draw(choices, turn))
            if not 0 <= pick < n:
                return -1
            after = take_turn(rules, state, moves[pick], piles)
            _record_losses(row, turn, state, moves[pick], after)
            if played < len(turns):
                _record_turn(turns[played], game, turn, n, suits, state, moves[pick], after)
                turns[played].score += bonus
            state, turn, played = after, turn + 1, played + 1
        row.score = score(state) + bonus
    return played


@inlined
def _record_losses(row: Record, turn: int, before: State, move: Record, after: State) -> None:
    for frog in range(4):
        lost = (cell_of(before, frog) != NOWHERE) & (cell_of(after, frog) == NOWHERE)
        row.lost_turn[frog] += lost * turn
        row.cause[frog] += lost & (frog == move.frog) & (move.landing == NOWHERE)


@compiled
def _record_turn(
    row: Record, game: int, turn: int, choices: int, suits: int, before: State, move: Record, after: State
) -> None:
    row.game, row.turn, row.choices, row.score = game, turn, choices, score(after)
    row.pile, row.frog, row.landing = move.pile, move.frog, move.landing
    row.tile = of_pile(before.face_up, move.pile)
    row.suit = suits >> 2 * row.tile & 3
    row.start = NOWHERE if move.frog == NOBODY else cell_of(before, move.frog)
    row.left = after.face_down[0] + (after.face_up[0] != NOWHERE)
    row.right = after.face_down[1] + (after.face_up[1] != NOWHERE)
