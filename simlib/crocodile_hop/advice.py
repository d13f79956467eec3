"""What each move is worth, by `master`'s search."""

from simlib.core.game import Advice
from simlib.crocodile_hop.engine import View, laws_of, play
from simlib.crocodile_hop.exact import POINTS_GOAL, new_memo, new_stack, value
from simlib.crocodile_hop.network import learnt_weights
from simlib.crocodile_hop.positions import Position
from simlib.crocodile_hop.rules import PERFECT
from simlib.crocodile_hop.search import MASTER_BEAM, MASTER_MARGIN, master_depth, search

EXACT_TURNS = 5  # One fewer than `master` solves, since every move needs its value and none can be pruned.


def advise(position: Position) -> list[Advice]:
    laws, state, moves = laws_of(position.rules), position._state, position._moves.copy()
    if position.turns_left > EXACT_TURNS:
        view = View(laws, state, 0, (0, 0))
        found = search(
            view, moves, learnt_weights(), master_depth(state), MASTER_BEAM, MASTER_MARGIN
        ).tolist()
        order = (-moves["worth"]).argsort(kind="stable")
        return [Advice(position.moves[i], found[i][0], False, found[i][1]) for i in order]

    def values(goal: int) -> list[float]:
        stack, memo = new_stack(), new_memo(position.turns_left)
        return [
            value(laws, play(laws, state, move), int(move["pile"]), goal, -1.0, stack, memo) for move in moves
        ]

    exact = zip(position.moves, values(PERFECT), values(POINTS_GOAL), strict=True)
    ranked = sorted(exact, key=lambda each: (-round(each[1], 9), -each[2]))
    return [Advice(move, chance, True, points) for move, chance, points in ranked]
