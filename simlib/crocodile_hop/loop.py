"""Playing and recording turns of Crocodile Hop: a whole batch in one call, or a turn at a time for Python."""

import numpy as np

from simlib.core.compiler.crossing import ask, entry, entry_with
from simlib.core.compiler.jit import Record, Records, compiled, compiled_with, inlined
from simlib.core.compiler.rng import CHANCE, CHOICES, draw, stream
from simlib.core.game.strategy import Moves
from simlib.crocodile_hop.engine import (
    NOBODY,
    NOWHERE,
    RulesRecord,
    State,
    View,
    cell_of,
    deal,
    deal_hidden,
    legal_moves,
    of_pile,
    score,
    take_turn,
    turns_left,
)
from simlib.crocodile_hop.frames import put_position, state_in

# `lost_turn` is 0 for a frog that lives, and -1 for one that was missing from the start. `cause` is 0 for
# eaten, 1 for water, and -1 for a frog that a house rule took.
ROW = np.dtype([("score", "i1"), ("lost_turn", "i1", 4), ("cause", "i1", 4)])
_SMALL = ("turn", "choices", "pile", "tile", "suit", "frog", "start", "landing", "left", "right", "score")
TURN = np.dtype([("game", "i4"), *((name, "i2") for name in _SMALL)])


@entry_with(_nrt=False)
def play_games(
    record: Records,
    shown: Records,
    seats: Records,
    moves: Moves,
    seed: int,
    first: int,
    rows: Records,
    turns: Records,
) -> int:
    rules, played = record[0], 0
    for i in range(len(rows)):
        game, row = first + i, rows[i]
        state, suits, piles = deal(rules, stream(seed, game, CHANCE))
        choices, seen = stream(seed, game, CHOICES), piles if seats[0].clairvoyant else (0, 0)
        turn = 0
        while turns_left(state):
            turn, n = turn + 1, legal_moves(rules, state, moves)
            pick = ask(seats[0], View(shown[0], state, suits, seen), moves, n, draw(choices, turn))
            if not 0 <= pick < n:
                return -1
            state = _play_turn(rules, state, suits, piles, moves[pick], n, game, turn, row, turns, played)
            played += 1
    return played


@entry
def set_up(record: Records, frames: Records, moves: Moves, seed: int, game: int) -> int:
    """Deal into the frame. Returns the number of legal moves."""
    frame = frames[0]
    state, frame.suits, (frame.piles[0], frame.piles[1]) = deal(record[0], stream(seed, game, CHANCE))
    frame.ended, frame.played = False, 0
    return put_position(record[0], frame, state, moves)


@entry
def deal_to_position(frames: Records, seed: int, game: int) -> None:
    frame = frames[0]
    frame.piles[0], frame.piles[1] = deal_hidden(state_in(frame), stream(seed, game, CHANCE))
    frame.played = 0


@entry_with(_nrt=False, check_types=False)
def take_up(record: Records, frames: Records, moves: Moves, rows: Records, turns: Records) -> int:
    """Record the frame's position as the outcome of the latest turn. Returns the number of legal moves."""
    frame, row, state = frames[0], rows[0], state_in(frames[0])
    n = put_position(record[0], frame, state, moves)
    for frog in range(4):
        if cell_of(state, frog) != NOWHERE:
            row.lost_turn[frog], row.cause[frog] = 0, 0
        elif not row.lost_turn[frog]:
            row.lost_turn[frog], row.cause[frog] = frame.turn - 1 if frame.played else -1, -1
    row.score = frame.score
    if 0 < frame.played <= len(turns):
        turns[frame.played - 1].score = frame.score
    return n


@entry_with(_nrt=False, check_types=False)
def advance(
    record: Records,
    frames: Records,
    moves: Moves,
    n: int,
    pick: int,
    game: int,
    rows: Records,
    turns: Records,
) -> int:
    """Play one of the frame's `n` moves. Returns the number of legal moves after it."""
    return _advance(record[0], frames[0], moves, n, pick, game, rows[0], turns)


@entry_with(_nrt=False, check_types=False)
def play_on(
    record: Records,
    frames: Records,
    moves: Moves,
    n: int,
    seats: Records,
    most: int,
    seed: int,
    game: int,
    rows: Records,
    turns: Records,
) -> int:
    """`advance`, for up to so many turns, with the moves of a strategy of our own."""
    rules, frame, choices = record[0], frames[0], stream(seed, game, CHOICES)
    while n and most:
        view = View(rules, state_in(frame), frame.suits, _piles_shown(frame, seats[0]))
        pick = ask(seats[0], view, moves, n, draw(choices, frame.turn))
        n = _advance(rules, frame, moves, n, pick, game, rows[0], turns)
        most -= 1
    return n


@compiled_with(_nrt=False)
def _advance(
    rules: RulesRecord, frame: Record, moves: Moves, n: int, pick: int, game: int, row: Record, turns: Records
) -> int:
    state, piles, move = state_in(frame), (frame.piles[0], frame.piles[1]), moves[pick]
    state = _play_turn(rules, state, frame.suits, piles, move, n, game, frame.turn, row, turns, frame.played)
    frame.played, frame.picked = frame.played + 1, pick
    return put_position(rules, frame, state, moves)


@entry_with(_nrt=False, check_types=False)
def choose(
    shown: Records, frames: Records, moves: Moves, n: int, seats: Records, seed: int, game: int
) -> int:
    frame = frames[0]
    view = View(shown[0], state_in(frame), frame.suits, _piles_shown(frame, seats[0]))
    return ask(seats[0], view, moves, n, draw(stream(seed, game, CHOICES), frame.turn))


@inlined
def _piles_shown(frame: Record, seat: Record) -> tuple[int, int]:
    return (frame.piles[0], frame.piles[1]) if seat.clairvoyant else (0, 0)


@inlined
def _play_turn(
    rules: RulesRecord,
    state: State,
    suits: int,
    piles: tuple[int, int],
    move: Record,
    choices: int,
    game: int,
    turn: int,
    row: Record,
    turns: Records,
    index: int,
) -> State:
    after = take_turn(rules, state, move, piles)
    _record_losses(row, turn, state, move, after)
    row.score = score(after)
    if index < len(turns):
        _record_turn(turns[index], game, turn, choices, suits, state, move, after)
    return after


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
