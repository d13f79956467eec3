"""The endgame table, which solves long endgames by working back from the last turn.

It has a *layer* for each number of turns left, which holds every position that can follow. `layers` defines
the terms, and works out one layer from the next. This module lays the layers out, and goes through them.
"""

from collections.abc import Mapping
from math import comb, perm
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simlib.core.compiler.crossing import entry_point
from simlib.core.compiler.jit import Integers, Records
from simlib.core.game.strategy import Moves
from simlib.core.rules.assumptions import Assumptions
from simlib.core.system.progress import progress
from simlib.crocodile_hop.engine import NOWHERE, compiled_rules, play
from simlib.crocodile_hop.packed import unpack_state
from simlib.crocodile_hop.positions import Position
from simlib.crocodile_hop.rules import CELLS, POINTS, Rules, Suit
from simlib.crocodile_hop.solvers.exact import EXACT_SEARCH
from simlib.crocodile_hop.solvers.lanes import LANES
from simlib.crocodile_hop.solvers.layers import (
    MAX_PADS,
    POND_RECORD,
    RESTING_CASES,
    Counts,
    fill_ponds,
    look_up_count,
)

# The table takes the engine's hops, and its legal moves for a player who is stuck. It bites and rests the
# frogs itself.
ENDGAME_TABLE = Assumptions("the endgame table", EXACT_SEARCH.understands, exact=True)

_COUNTS_PER_CALL = 1 << 21  # Compiled code fills in about so many, and then an interrupt has its chance.


class Team(NamedTuple):
    """The living frogs, divided by whether a goal can do without them."""

    keepers: int  # The number of frogs that must all be kept.
    has_spare: bool  # Whether the arms frog lives beside them, and may be lost.

    @property
    def most_pads(self) -> int:
        """The most pads with which the table solves a position in 2 GB."""
        # A spare frog makes the table five times as large.
        return MAX_PADS if self.has_spare else MAX_PADS + 1


ALL_FOUR = Team(keepers=4, has_spare=False)


def team_for(position: Position, goal: int) -> Team | None:
    """Return the team for a goal, or None if the goal is out of reach or can spare a frog other than arms."""
    living = [frog for frog in Suit if position.frogs[frog]]
    spares = [frog for frog in living if position.score - POINTS[frog] >= goal]
    if position.score < goal or spares not in ([], [Suit.ARMS]):
        return None
    return Team(len(living) - len(spares), bool(spares))


class Layer(NamedTuple):
    """The positions with some number of turns left, laid out as `layers` describes."""

    ponds: Records
    counts: Counts
    # The number of orders in which the face-down tiles could come up. A count divided by this is a chance.
    orders: int

    def counts_in(self, pads: int) -> Counts:
        """Return the counts of a pond in which only one tile can be waiting, by placing, resting and lane."""
        starts = [*self.ponds["start"], len(self.counts)]
        i = int(np.searchsorted(self.ponds["pads"], pads))
        return self.counts[starts[i] : starts[i + 1]].reshape(-1, RESTING_CASES, LANES)


class _Layout(NamedTuple):
    """A layer's ponds, and the number of counts that they take."""

    ponds: Records
    size: int


def solve_endgame(rules: Rules, unseen: int, waiting: Mapping[int, int], turns: int, team: Team) -> Layer:
    """Solve the positions with `turns` left, whose pond holds the pads `unseen` and that of one waiting tile.

    `waiting` has each tile that might be that one, with the fewest tiles that its pile might hold. It is
    empty if only one pile is left. Solving for several at once costs little more, since all lead to the same
    ponds once their tile is played.
    """
    ENDGAME_TABLE.check(rules)
    subsets = _subsets_of(unseen)
    waiting_count = 1 if waiting else 0
    lasting_pads = unseen.bit_count() + waiting_count - turns
    layouts = [_lay_out(subsets, waiting, lasting_pads, turns_left, team) for turns_left in range(turns + 1)]

    # Only two layers are held at once: the one that is solved, and the one that is worked out from it.
    solved_counts, new_counts = np.empty((2, max(layout.size for layout in layouts)), np.uint32)
    solved_counts[: layouts[0].size] = 1  # With no turn left there is one order, and every keeper was kept.
    record = compiled_rules(rules)
    with progress("Solving the endgame", sum(layout.size for layout in layouts[1:]), "counts") as report:
        for turns_left in range(1, turns + 1):
            ponds, size = layouts[turns_left]
            solved_ponds = layouts[turns_left - 1].ponds
            calls = min(len(ponds), size // _COUNTS_PER_CALL + 1)
            for some_ponds in np.array_split(ponds, calls):
                fill_ponds(record, some_ponds, new_counts, solved_ponds, solved_counts, turns_left)
                report(size // calls)
            solved_counts, new_counts = new_counts, solved_counts

    ponds, size = layouts[turns]
    return Layer(ponds, solved_counts[:size], perm(unseen.bit_count(), turns - waiting_count))


def _subsets_of(cells: int) -> Integers:
    """Return every subset of a mask of cells."""
    subsets = np.zeros(1, np.int64)
    for cell in range(CELLS):
        if cells >> cell & 1:
            subsets = np.append(subsets, subsets | 1 << cell)
    return subsets


def _lay_out(
    unseen_subsets: Integers, waiting: Mapping[int, int], lasting_pads: int, turns_left: int, team: Team
) -> _Layout:
    """Return the layout of the layer with so many turns left."""
    pad_count = lasting_pads + turns_left
    subset_sizes = np.bitwise_count(unseen_subsets)
    rows = []  # Each is a pond's pads, the tiles that may wait in it, and its lowest height.

    # Once the tile that waits now has been played, any tile might wait, if there are two piles.
    for pads in unseen_subsets[subset_sizes == pad_count].tolist():
        may_wait = pads if waiting else 0
        rows.append((pads, may_wait | 1 << NOWHERE, 1))
    # Until then it is the only one that waits.
    for tile, lowest_height in waiting.items():
        if lowest_height <= turns_left:
            for other_pads in unseen_subsets[subset_sizes == pad_count - 1].tolist():
                rows.append((other_pads | 1 << tile, 1 << tile, lowest_height))

    ponds = np.zeros(len(rows), POND_RECORD)
    ponds["pads"], ponds["waiting"], ponds["lowest_height"] = np.array(sorted(rows)).T
    ponds["keepers"] = team.keepers
    ponds["has_spare"] = team.has_spare
    ponds["width"] = LANES * np.bitwise_count(ponds["waiting"]).astype(int)

    placings = comb(pad_count, team.keepers)
    if team.has_spare:
        placings *= pad_count - team.keepers + 1  # It is on any other pad, or lost.
    sizes = placings * RESTING_CASES * ponds["width"]
    ponds["start"] = sizes.cumsum() - sizes
    return _Layout(ponds, int(sizes.sum()))


def move_chances(position: Position, team: Team) -> NDArray[np.float64]:
    """Return, for each legal move, the chance of losing no keeper under best play."""
    state = position.engine_state
    heights = {}  # Each face-up tile, with the height of its pile.
    unseen = state.pads
    for tile, face_down in zip(state.face_up, state.face_down, strict=True):
        if tile != NOWHERE:
            heights[tile] = face_down + 1
            unseen -= 1 << tile
    waiting = heights if len(heights) == 2 else {}
    layer = solve_endgame(position.rules, unseen, waiting, position.turns_left - 1, team)

    record, packed, moves = position.as_arrays()
    move_counts = np.zeros(len(moves))
    _look_up_moves(record, packed, moves, layer.ponds, layer.counts, move_counts)
    return move_counts / layer.orders


@entry_point
def _look_up_moves(
    record: Records,
    packed: Integers,
    moves: Moves,
    ponds: Records,
    counts: Counts,
    move_counts: NDArray[np.float64],
) -> None:
    for i, move in enumerate(moves):
        move_counts[i] = look_up_count(ponds, counts, play(record[0], unpack_state(packed), move))
