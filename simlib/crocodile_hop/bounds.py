"""Bounds, from one deal, on the chance of a perfect game under best play.

docs/reference/method.md has the argument.

The *cut* comes after a bite, with a few turns left. From there on the game is solved exactly. The network
plays until the move before the cut, so the exact chance at that move is a lower bound on average. The best of
all positions at the cut that the same tiles could have led to is an upper bound.

After a bite, the face-up tile of the pile that was not played is the *waiting* tile.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simlib.core.compiler.crossing import Tables, entry_point
from simlib.core.compiler.jit import Integers, Records, inlined, int64
from simlib.core.compiler.rng import LUCK_STREAM, stream_key
from simlib.core.game.strategy import top_move
from simlib.crocodile_hop import engine
from simlib.crocodile_hop.changes import with_new_deal
from simlib.crocodile_hop.engine import MAX_MOVES, MOVE, NOWHERE, compiled_rules, hops, of_pile, turns_left
from simlib.crocodile_hop.packed import (
    FACE_DOWN,
    FACE_UP,
    KNOWN,
    PADS,
    hidden_piles,
    pack_state,
    unpack_state,
)
from simlib.crocodile_hop.players.network import estimate_prospects, learnt_weights, new_activations
from simlib.crocodile_hop.players.search import rate_moves
from simlib.crocodile_hop.positions import Position
from simlib.crocodile_hop.rules import CELLS, PERFECT, ROWS, Rules
from simlib.crocodile_hop.solvers.endgame import ALL_FOUR, solve_endgame
from simlib.crocodile_hop.solvers.layers import RESTING_CASES, Counts, look_up_count

_STATE_FIELDS = KNOWN  # The fields of a packed position before this one hold the engine's `State`.


class _Cuts(NamedTuple):
    """What came of playing some deals as far as the cut."""

    estimates: NDArray[np.float64]  # The network's chance of a perfect game, at each deal's cut.
    packed_states: Integers  # The positions at the last deal's cut, among which the player may choose.
    tiles_seen: list[int]  # The last deal's tiles, in the order in which they were turned up.


class Deals(NamedTuple):
    """The deals of a seed, from the start of the game or from a position, each cut with `turns` left."""

    rules: Rules
    start: Position | None
    turns: int
    seed: int

    def estimates_at_cut(self, first: int, count: int) -> NDArray[np.float64]:
        """Return the network's chance of a perfect game at the cut, for `count` deals from the `first`."""
        return self._play(first, count).estimates

    def bounds(self, game: int) -> tuple[float, float]:
        """Return the exact chance at the move before the cut, and the best that hindsight could make it."""
        cut = self._play(game, 1)
        ways = ways_to_wait(self.heights, self.turns)
        heights_by_tile = {cut.tiles_seen[number]: heights for number, heights in ways.items()}
        lowest_heights = {tile: min(heights) for tile, heights in heights_by_tile.items()}
        unseen = _unseen_pads(cut.packed_states[0])  # They are the same in every position at the cut.
        layer = solve_endgame(self.rules, unseen, lowest_heights, self.turns, ALL_FOUR)

        lower = _best_count(cut.packed_states, layer.ponds, layer.counts)

        # The last case is that nobody rests, which counts only if it can happen.
        resting_cases = RESTING_CASES if _can_all_be_awake(self.rules) else RESTING_CASES - 1
        upper = 0
        for tile, heights in heights_by_tile.items():
            counts = layer.counts_in(unseen | 1 << tile)
            lanes = [height - lowest_heights[tile] for height in heights]
            upper = max(upper, int(counts[:, :resting_cases, lanes].max()))
        return lower / layer.orders, upper / layer.orders

    @property
    def heights(self) -> list[int]:
        """The number of tiles at the start in each pile that is not empty, with its face-up tile."""
        if self.start is None:
            return [self.rules.pile_size] * 2
        piles = zip(self.start.face_up, self.start.face_down, strict=True)
        return [face_down + 1 for face_up, face_down in piles if face_up]

    def _play(self, first: int, count: int) -> _Cuts:
        start = np.array(with_new_deal(self.start.packed) if self.start else (), np.int64)
        estimates = np.zeros(count)
        packed_states = np.zeros((MAX_MOVES, _STATE_FIELDS), np.int64)
        tiles_seen = np.zeros(CELLS, np.int64)
        state_count = _play_to_cut(
            compiled_rules(self.rules),
            start,
            learnt_weights(),
            self.turns,
            self.seed,
            first,
            estimates,
            packed_states,
            tiles_seen,
        )
        return _Cuts(estimates, packed_states[:state_count], tiles_seen.tolist())


def _unseen_pads(packed: Integers) -> int:
    """Return the mask of all pads of a position at the cut, but that of its one face-up tile."""
    (tile,) = set(packed[FACE_UP:FACE_DOWN].tolist()) - {NOWHERE}
    return int(packed[PADS]) & ~(1 << tile)


def ways_to_wait(heights: Sequence[int], turns: int) -> dict[int, set[int]]:
    """Return each tile that could be waiting at the cut, with the heights that its pile could have.

    Tiles are numbered in the order in which they are seen. `heights` are those of the piles at the start.
    """
    # A way is a waiting tile and the height of its pile. After the first turn, either face-up tile may wait.
    # With only one pile, tile 0 has been played and tile 1 waits.
    ways = {(0, heights[0]), (1, heights[1])} if len(heights) == 2 else {(1, heights[0] - 1)}
    for new_tile, tiles_left in enumerate(range(sum(heights) - 1, turns, -1), start=2):
        next_ways = set()
        for old_tile, height in ways:
            other_height = tiles_left - height
            if other_height:  # The new tile tops the other pile, and either tile is played.
                next_ways.add((old_tile, height))
                next_ways.add((new_tile, other_height))
            else:  # The old tile is played, and the new one lies under it.
                next_ways.add((new_tile, height - 1))
        ways = next_ways

    heights_by_tile = defaultdict(set)
    for tile, height in ways:
        heights_by_tile[tile].add(height)
    return heights_by_tile


def _can_all_be_awake(rules: Rules) -> bool:
    """Return whether four frogs can end a turn with none resting, as after a turn with no hop (C5)."""
    for cell, rank in product(range(CELLS), range(ROWS)):
        reach = {landing for *_, landing in hops(rules, cell, rank)}
        if len(reach) <= 3 and cell not in reach:  # The other three frogs could block every landing.
            return True
    return not rules.frogs_rest


@entry_point
def _play_to_cut(
    record: Records,
    start: Integers,
    weights: Tables,
    turns: int,
    seed: int,
    first_game: int,
    estimates: NDArray[np.float64],
    packed_states: Integers,
    tiles_seen: Integers,
) -> int:
    """Let the network play each deal to its cut, and fill in the arrays of `_Cuts`.

    `start` is a packed position, or empty for the start of the game. Return the number of `packed_states`.
    """
    rules = record[0]
    activations = new_activations()
    move_buffer = np.zeros(MAX_MOVES, MOVE)
    for game in range(len(estimates)):
        luck_key = stream_key(seed, first_game + game, LUCK_STREAM)
        if len(start):
            state = unpack_state(start)
            piles = hidden_piles(start, luck_key)
        else:
            state, _, piles = engine.deal(rules, luck_key)
        seen_count = _add_tile(tiles_seen, 0, state.face_up[0])
        seen_count = _add_tile(tiles_seen, seen_count, state.face_up[1])

        while True:
            moves = move_buffer[: engine.legal_moves(rules, state, move_buffer)]
            rate_moves(rules, weights, state, moves, int64(PERFECT), activations)
            move = moves[top_move(moves)]
            if turns_left(state) == turns + 1:
                break
            state = engine.take_turn(rules, state, move, piles)
            seen_count = _add_tile(tiles_seen, seen_count, of_pile(state.face_up, move.pile))
        at_cut = engine.play(rules, state, move)
        estimates[game] = estimate_prospects(rules, weights, at_cut, int64(PERFECT), activations).chance

    if NOWHERE in state.face_up:
        # Only one pile is left, so the tile that waits at the cut is the next one. The player must move
        # before seeing it, and so is held to the network's move.
        after = engine.take_turn(rules, state, move, piles)
        _add_tile(tiles_seen, seen_count, of_pile(after.face_up, move.pile))
        packed_states[0] = pack_state(after)
        return 1
    for i in range(len(moves)):
        packed_states[i] = pack_state(engine.play(rules, state, moves[i]))
    return len(moves)


@inlined
def _add_tile(tiles: Integers, count: int, tile: int) -> int:
    """Put a tile after the first `count`, and return the new count. NOWHERE is not counted."""
    tiles[count] = tile
    return count + (tile != NOWHERE)


@entry_point
def _best_count(packed_states: Integers, ponds: Records, counts: Counts) -> int:
    """Return the highest count that the endgame table holds for any of these positions."""
    best = 0
    for packed in packed_states:
        best = max(best, look_up_count(ponds, counts, unpack_state(packed)))
    return best
