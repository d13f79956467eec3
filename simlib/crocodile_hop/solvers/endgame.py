"""Long endgames, solved in a table of every position that can follow, from the last turn upwards."""

from collections.abc import Mapping
from math import comb, perm
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simlib.core.compiler.crossing import entry
from simlib.core.compiler.jit import Integers
from simlib.core.game.strategy import Moves
from simlib.core.rules.shortcuts import Shortcut
from simlib.core.system.progress import progress
from simlib.crocodile_hop.engine import NOWHERE, compiled_rules, play
from simlib.crocodile_hop.packed import unpack_state
from simlib.crocodile_hop.positions import Position
from simlib.crocodile_hop.rules import CELLS, POINTS, Rules, Suit
from simlib.crocodile_hop.solvers.exact import EXACT_SEARCH
from simlib.crocodile_hop.solvers.lanes import LANES
from simlib.crocodile_hop.solvers.layers import MAX_PADS, PONDS, RESTS, Counts, count_of, fill

# It takes the engine's hops and its legal moves for a player who is stuck, but bites and rests frogs itself.
ENDGAME_TABLE = Shortcut("the endgame table", EXACT_SEARCH.understands, exact=True)

_STEP = 1 << 21  # Counts between two looks for an interrupt.


class Team(NamedTuple):
    """The frogs, as a goal sees them."""

    keepers: int  # None of them may be lost.
    spare: bool  # Whether the arms frog lives beside them, and may be.

    @property
    def most_pads(self) -> int:
        """Of a position that the table solves in 2 GB. A spare frog makes it five times as large."""
        return MAX_PADS + 1 - self.spare


ALL_FOUR = Team(4, False)


def team_for(position: Position, goal: int) -> Team | None:
    """None if the goal is out of reach, or can do without a frog other than arms."""
    living = [frog for frog in Suit if position.frogs[frog]]
    spares = [frog for frog in living if position.score - POINTS[frog] >= goal]
    if position.score < goal or spares not in ([], [Suit.ARMS]):
        return None
    return Team(len(living) - len(spares), bool(spares))


class Layer(NamedTuple):
    """The positions with some number of turns left, laid out as `layers` describes."""

    ponds: NDArray[np.void]
    counts: Counts
    orders: int  # In which the face-down tiles could come up. A count over this is a chance.

    def counts_in(self, pads: int) -> Counts:
        """[placing, resting, height], for a pond in which only one tile can be waiting."""
        starts = [*self.ponds["start"], len(self.counts)]
        i = int(np.searchsorted(self.ponds["pads"], pads))
        return self.counts[starts[i] : starts[i + 1]].reshape(-1, RESTS, LANES)


def solve(rules: Rules, unseen: int, waiting: Mapping[int, int], turns: int, team: Team) -> Layer:
    """The positions with `turns` left, whose pond holds the pads `unseen` and that of one waiting tile.

    `waiting` has each tile that might be that one, with the fewest tiles that its pile might hold. It is
    empty if only one pile is left. Solving for several at once costs little more, since all lead to the same
    ponds once their tile is played.
    """
    ENDGAME_TABLE.check(rules)
    subsets = np.zeros(1, np.int64)
    for cell in range(CELLS):
        if unseen >> cell & 1:
            subsets = np.append(subsets, subsets | 1 << cell)
    lasting = unseen.bit_count() + bool(waiting) - turns
    (smaller, size), *layers = [_lay_out(subsets, waiting, lasting, left, team) for left in range(turns + 1)]

    known, counts = np.empty((2, max([size, *(size for _, size in layers)])), np.uint32)
    known[:size] = 1  # With no turn left, there is one order, and every keeper has been kept.
    with progress("Solving the endgame", sum(size for _, size in layers), "counts") as step:
        for left, (ponds, size) in enumerate(layers, 1):
            parts = min(len(ponds), size // _STEP + 1)
            for part in np.array_split(ponds, parts):
                fill(compiled_rules(rules), part, counts, smaller, known, left)
                step(size // parts)
            smaller, known, counts = ponds, counts, known
    return Layer(smaller, known[:size], perm(unseen.bit_count(), turns - bool(waiting)))


def _lay_out(
    subsets: Integers, waiting: Mapping[int, int], lasting: int, left: int, team: Team
) -> tuple[NDArray[np.void], int]:
    """The ponds with so many turns left, and the number of their counts."""
    pads, sizes = lasting + left, np.bitwise_count(subsets)
    # A tile that is face up now waits until it is played. After that any tile might, if there are two piles.
    rows = [(each, each * bool(waiting) | 1 << NOWHERE, 1) for each in subsets[sizes == pads].tolist()]
    for tile, lowest in waiting.items():
        if lowest <= left:
            rows += [(each | 1 << tile, 1 << tile, lowest) for each in subsets[sizes == pads - 1].tolist()]
    ponds = np.zeros(len(rows), PONDS)
    ponds["pads"], ponds["waiting"], ponds["lowest"] = np.array(sorted(rows)).T
    ponds["keepers"], ponds["spare"] = team
    ponds["width"] = LANES * np.bitwise_count(ponds["waiting"]).astype(int)
    placings = comb(pads, team.keepers) * (pads - team.keepers + 1 if team.spare else 1)
    counts = placings * RESTS * ponds["width"]
    ponds["start"] = counts.cumsum() - counts
    return ponds, int(counts.sum())


def move_chances(position: Position, team: Team) -> NDArray[np.float64]:
    """For each legal move, the chance of losing no keeper under best play."""
    state = position.engine_state
    tiles = {
        tile: down + 1 for tile, down in zip(state.face_up, state.face_down, strict=True) if tile != NOWHERE
    }
    unseen = state.pads - sum(1 << tile for tile in tiles)
    layer = solve(position.rules, unseen, tiles if len(tiles) == 2 else {}, position.turns_left - 1, team)
    record, frame, moves = position.as_arrays()
    found = np.zeros(len(moves))
    _look_up(record, frame, moves, layer.ponds, layer.counts, found)
    return found / layer.orders


@entry
def _look_up(
    record: NDArray[np.void],
    frame: Integers,
    moves: Moves,
    ponds: NDArray[np.void],
    counts: Counts,
    found: NDArray[np.float64],
) -> None:
    for i, move in enumerate(moves):
        found[i] = count_of(ponds, counts, play(record[0], unpack_state(frame), move))
