"""What one deal says about the chance of a perfect game under best play. docs/method.md has the argument.

The *cut* comes after a bite, with a few turns left. The network plays until the move before it, and the exact
chance there is a lower bound on average. The best of all positions at the cut that the same tiles could have
led to is an upper one.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simlib.core.compiler.crossing import Tables, entry
from simlib.core.compiler.jit import Integers, inlined, int64
from simlib.core.compiler.rng import CHANCE, stream
from simlib.core.game.strategy import top_move
from simlib.crocodile_hop import engine
from simlib.crocodile_hop.changes import with_new_deal
from simlib.crocodile_hop.engine import (
    MAX_MOVES,
    MOVE,
    NOWHERE,
    compiled_rules,
    hops,
    of_pile,
    turns_left,
)
from simlib.crocodile_hop.packed import (
    FACE_DOWN,
    FACE_UP,
    KNOWN,
    PADS,
    hidden_piles,
    pack_state,
    unpack_state,
)
from simlib.crocodile_hop.players.network import learnt_weights, new_scratch, prospects
from simlib.crocodile_hop.players.search import rate_moves
from simlib.crocodile_hop.positions import Position
from simlib.crocodile_hop.rules import CELLS, PERFECT, ROWS, Rules
from simlib.crocodile_hop.solvers.endgame import ALL_FOUR, solve
from simlib.crocodile_hop.solvers.layers import RESTS, Counts, count_of


class Deals(NamedTuple):
    """The deals of a seed, from the start of the game or from a position, each cut with `turns` left."""

    rules: Rules
    start: Position | None
    turns: int
    seed: int

    def guesses(self, first: int, count: int) -> NDArray[np.float64]:
        """The network's estimate at each cut."""
        return self._play(first, count)[0]

    def bounds(self, game: int) -> tuple[float, float]:
        """The exact chance at the move before the cut, and the best that hindsight could have made it."""
        _, frames, seen = self._play(game, 1)
        ways = ways_to_wait(self.heights, self.turns)
        waiting = {seen[number]: heights for number, heights in ways.items()}
        lowest = {tile: min(heights) for tile, heights in waiting.items()}
        unseen = _unseen_pads(frames[0])  # They are the same in every frame.
        layer = solve(self.rules, unseen, lowest, self.turns, ALL_FOUR)

        lower = _best_count(frames, layer.ponds, layer.counts)
        rests = RESTS if _all_may_be_awake(self.rules) else RESTS - 1  # The last stands for nobody.
        upper = 0
        for tile, heights in waiting.items():
            counts = layer.counts_in(unseen | 1 << tile)
            lanes = [height - lowest[tile] for height in heights]
            upper = max(upper, int(counts[:, :rests, lanes].max()))
        return lower / layer.orders, upper / layer.orders

    @property
    def heights(self) -> list[int]:
        """Of the piles at the start, with their face-up tiles."""
        if self.start is None:
            return [self.rules.pile_size] * 2
        return [down + 1 for up, down in zip(self.start.face_up, self.start.face_down, strict=True) if up]

    def _play(self, first: int, count: int) -> tuple[NDArray[np.float64], Integers, list[int]]:
        """The guesses, and of the last game the positions on offer at the cut and the tiles as seen."""
        start = np.array(with_new_deal(self.start.packed) if self.start else (), np.int64)
        guesses, frames, seen = (
            np.zeros(count),
            np.zeros((MAX_MOVES, KNOWN), np.int64),
            np.zeros(CELLS, np.int64),
        )
        record, weights = compiled_rules(self.rules), learnt_weights()
        n = _play_to_cut(record, start, weights, self.turns, self.seed, first, guesses, frames, seen)
        return guesses, frames[:n], seen.tolist()


def _unseen_pads(frame: Integers) -> int:
    """Of a position at the cut: every pad but that of its one face-up tile."""
    (tile,) = set(frame[FACE_UP:FACE_DOWN].tolist()) - {NOWHERE}
    return int(frame[PADS]) & ~(1 << tile)


def ways_to_wait(heights: Sequence[int], turns: int) -> dict[int, set[int]]:
    """Each tile that could be waiting at the cut, numbered in the order seen, with its pile's heights."""
    # A way is a waiting tile and the height of its pile. After the first turn, either face-up tile may wait.
    # With only one pile, tile 0 has been played and tile 1 waits.
    ways = {(0, heights[0]), (1, heights[1])} if len(heights) == 2 else {(1, heights[0] - 1)}
    for new_tile, tiles_left in enumerate(range(sum(heights) - 1, turns, -1), start=2):
        earlier, ways = ways, set()
        for old_tile, height in earlier:
            if other_height := tiles_left - height:  # The new tile tops the other pile, and either is played.
                ways |= {(old_tile, height), (new_tile, other_height)}
            else:  # The old tile is played, and the new one lies under it.
                ways.add((new_tile, height - 1))
    found = defaultdict(set)
    for number, height in ways:
        found[number].add(height)
    return found


def _all_may_be_awake(rules: Rules) -> bool:
    """Whether four frogs can come out of a turn with none resting, as after a turn with no hop (C5)."""
    for cell, rank in product(range(CELLS), range(ROWS)):
        reach = {landing for *_, landing in hops(rules, cell, rank)}
        if len(reach) <= 3 and cell not in reach:
            return True
    return not rules.frogs_rest


@entry
def _play_to_cut(
    record: NDArray[np.void],
    start: Integers,
    weights: Tables,
    turns: int,
    seed: int,
    first: int,
    guesses: NDArray[np.float64],
    frames: Integers,
    seen: Integers,
) -> int:
    """Returns the number of frames."""
    rules, scratch = record[0], new_scratch()
    moves = np.zeros(MAX_MOVES, MOVE)
    for game in range(len(guesses)):
        chance = stream(seed, first + game, CHANCE)
        if len(start):
            state, piles = unpack_state(start), hidden_piles(start, chance)
        else:
            state, _, piles = engine.deal(rules, chance)
        n = _see(seen, _see(seen, 0, state.face_up[0]), state.face_up[1])
        while True:
            legal = moves[: engine.legal_moves(rules, state, moves)]
            rate_moves(rules, weights, state, legal, int64(PERFECT), scratch)
            move = legal[top_move(legal)]
            if turns_left(state) == turns + 1:
                break
            state = engine.take_turn(rules, state, move, piles)
            n = _see(seen, n, of_pile(state.face_up, move.pile))
        guesses[game] = prospects(rules, weights, engine.play(rules, state, move), int64(PERFECT), scratch)[0]

    if NOWHERE in state.face_up:  # At the cut a tile is face up. The player must move before seeing it.
        after = engine.take_turn(rules, state, move, piles)
        _see(seen, n, of_pile(after.face_up, move.pile))
        frames[0] = pack_state(after)
        return 1
    for i in range(len(legal)):
        frames[i] = pack_state(engine.play(rules, state, legal[i]))
    return len(legal)


@inlined
def _see(seen: Integers, n: int, tile: int) -> int:
    seen[n] = tile
    return n + (tile != NOWHERE)


@entry
def _best_count(frames: Integers, ponds: NDArray[np.void], counts: Counts) -> int:
    best = 0
    for frame in frames:
        best = max(best, count_of(ponds, counts, unpack_state(frame)))
    return best
