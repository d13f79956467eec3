"""A position as a tuple of integers, and the pure compiled functions with which Python steps one."""

import numpy as np

from simlib.core.compiler.crossing import ask, entry_with, move_code
from simlib.core.compiler.jit import Integers, Records, compiled, inlined
from simlib.core.compiler.rng import draw
from simlib.core.game.luck import DRAWN
from simlib.core.game.positions import Frame
from simlib.core.game.strategy import Moves
from simlib.crocodile_hop import engine
from simlib.crocodile_hop.engine import NOBODY, NOWHERE, POND, RulesRecord, State, View
from simlib.crocodile_hop.rules import CELLS

PADS, FROGS, FACE_UP, FACE_DOWN, RESTING = 0, 1, 2, 4, 6  # As in `State`, with a word for each pile.
KNOWN = 7  # For each pile, 5 bits for each face-down tile from the bottom up: 0 if unseen, or else 1 + tile.
UNSEEN, TURN, PHASE = 9, 10, 11
SUITS, BONUS, ENDED = 12, 13, 14
DEAL = 15  # What was shuffled. The players cannot see it: see `deal_of`.

BUILT, TO_HOP, TO_BITE = range(3)
USUAL_DEAL = POND | 9 << CELLS
BLIND = -2  # In place of a tile: draw one with a key that did not deal this game.

_entry = entry_with(_nrt=False, nogil=False, check_types=False)  # Too short to gain by freeing the GIL.


def deal_of(unseen: int, in_first_pile: int) -> int:
    """The tiles that are shuffled, and how many of them go to the first pile."""
    return unseen | in_first_pile << CELLS


@inlined
def state_in(frame: Frame | Integers) -> State:
    face_up, face_down = (frame[FACE_UP], frame[FACE_UP + 1]), (frame[FACE_DOWN], frame[FACE_DOWN + 1])
    return State(frame[PADS], frame[FROGS], face_up, face_down, frame[RESTING])


@inlined
def words_of(state: State) -> tuple[int, ...]:
    """The start of a frame."""
    return (state.pads, state.frogs) + state.face_up + state.face_down + (state.resting,)  # noqa: RUF005


@inlined
def _next_tile(line: Integers, in_first_pile: int, unseen: int, pile: int) -> int:
    """Each pile meets its own part of the shuffled tiles first, and if a rule makes it longer, spare ones."""
    for i in range(len(line)):
        place = len(line) - 1 - i if pile else i
        tile = line[place if place < in_first_pile else len(line) - 1 + in_first_pile - place]
        if unseen >> tile & 1:
            return tile
    return NOWHERE


@compiled
def hidden_piles(frame: Frame | Integers, key: int) -> tuple[int, int]:
    """The face-down tiles of the game that this key dealt, as `View.piles`."""
    line, unseen, piles = engine.shuffled(frame[DEAL] & POND, key), frame[UNSEEN], np.zeros(2, np.int64)
    for pile in range(2):
        known = frame[KNOWN + 1] if pile else frame[KNOWN]
        for depth in range(engine.of_pile(state_in(frame).face_down, pile) - 1, -1, -1):
            tile = (known >> 5 * depth & 31) - 1
            tile = _next_tile(line, frame[DEAL] >> CELLS, unseen, pile) if tile < 0 else tile
            piles[pile], unseen = piles[pile] << 5 | tile, unseen & ~(1 << tile)
    return piles[0], piles[1]


@_entry
def set_up(record: Records, key: int) -> Frame:
    state, suits, _ = engine.deal(record[0], key)
    return words_of(state) + (0, 0, engine.unseen(state), 1, TO_HOP, suits, 0, 0, USUAL_DEAL)  # noqa: RUF005


@_entry
def turn_up(frame: Frame, key: int, tile: int) -> Frame:
    """With the top of each pile showing. `tile` is a supposed one, DRAWN or BLIND."""
    return _turn_up(state_in(frame), frame, frame[TURN], key, tile)


@compiled
def _turn_up(state: State, frame: Frame, turn: int, key: int, supposed: int) -> Frame:
    left, right, unseen = frame[KNOWN], frame[KNOWN + 1], frame[UNSEEN]
    for pile in range(2):
        depth = engine.of_pile(state.face_down, pile) - 1
        if engine.of_pile(state.face_up, pile) == NOWHERE and depth >= 0:
            tile = ((right if pile else left) >> 5 * depth) - 1
            if tile < 0 and supposed >= 0 and unseen >> supposed & 1:
                tile = supposed
            elif tile < 0 and supposed == DRAWN:
                line = engine.shuffled(frame[DEAL] & POND, key)
                tile = _next_tile(line, frame[DEAL] >> CELLS, unseen, pile)
            elif tile < 0:  # A step may turn up several tiles, and each needs numbers of its own.
                tile = engine.shuffled(unseen, draw(key, unseen))[0]
            state, unseen, below = (
                engine.turn_up(state, pile, tile),
                unseen & ~(1 << tile),
                (1 << 5 * depth) - 1,
            )
            left, right = (left, right & below) if pile else (left & below, right)
    return words_of(state) + (left, right, unseen, turn, TO_HOP) + frame[SUITS:]  # noqa: RUF005


@_entry
def take_turn(record: Records, frame: Frame, code: int, key: int, tile: int) -> tuple[Frame, int]:
    """`hop` and then `finish`."""
    return _finish(record[0], _hop(state_in(frame), code), frame, code & 0xFF, key, tile)


@_entry
def hop(frame: Frame, code: int) -> Frame:
    """The position once the frog has hopped. Its tile and that tile's pad are still there."""
    return words_of(_hop(state_in(frame), code)) + frame[KNOWN:PHASE] + (TO_BITE,) + frame[SUITS:]


@inlined
def _hop(state: State, code: int) -> State:
    frog, landing, frogs = code >> 8 & 0xFF, code >> 16, state.frogs
    if frog != NOBODY:
        frogs = frogs & ~(0xFF << 8 * frog) | landing << 8 * frog
    return State(state.pads, frogs, state.face_up, state.face_down, frog)


@_entry
def finish(record: Records, frame: Frame, pile: int, key: int, tile: int) -> tuple[Frame, int]:
    """The next turn's position, and the frog that was eaten or NOBODY."""
    return _finish(record[0], state_in(frame), frame, pile, key, tile)


@compiled
def _finish(
    rules: RulesRecord, state: State, frame: Frame, pile: int, key: int, tile: int
) -> tuple[Frame, int]:
    eaten, pads, frogs, bitten = engine.of_pile(state.face_up, pile), state.pads, state.frogs, NOBODY
    if not frame[ENDED]:
        pads ^= 1 << eaten
        for frog in range(4):
            if engine.cell_of(state, frog) == eaten:
                frogs, bitten = frogs ^ (eaten ^ NOWHERE) << 8 * frog, frog
    face_up = (state.face_up[0], NOWHERE) if pile else (NOWHERE, state.face_up[1])
    after = State(pads, frogs, face_up, state.face_down, state.resting)
    return _turn_up(_rested(rules, after), frame, frame[TURN] + 1, key, tile), bitten


@inlined
def _rested(rules: RulesRecord, state: State) -> State:
    resting = state.resting if engine.must_rest(rules, state, state.resting) else NOBODY
    return State(state.pads, state.frogs, state.face_up, state.face_down, resting)


@_entry
def resting(record: Records, frame: Frame) -> int:
    """The frame's resting frog, if the rules make it rest, or else NOBODY."""
    return _rested(record[0], state_in(frame)).resting


@_entry
def legal_moves(record: Records, frame: Frame, moves: Moves) -> int:
    """Returns their number. The upper half of each one's eight bytes is left as its index in `ALL_MOVES`."""
    n = engine.legal_moves(record[0], state_in(frame), moves)
    for i in range(n):
        move = moves[i]
        moves.view(np.int64)[i] = (move.pile * (NOBODY + 1) + move.frog) * (NOWHERE + 1) + move.landing << 32
    return n


@entry_with(_nrt=False, check_types=False)
def choose(shown: Records, frame: Frame, seats: Records, moves: Moves, n: int, choices: int, key: int) -> int:
    """The code of a strategy's pick of `n` moves, or of the usual ones if `n` is 0. -1 if illegal."""
    piles = hidden_piles(frame, key) if seats[0].clairvoyant else (0, 0)
    view = View(shown[0], state_in(frame), frame[SUITS], piles)
    n = n or engine.legal_moves(view.rules, view.state, moves)
    pick = ask(seats[0], view, moves, n, draw(choices, frame[TURN]))
    return move_code(moves, pick) if 0 <= pick < n else -1


@_entry
def splashes(record: Records, frame: Frame, frog: int, tile: int) -> int:
    return engine.splashes(record[0], state_in(frame), frog, tile)
