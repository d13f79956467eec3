"""Each move's chance of winning, from `expert`'s estimates or from the solved game."""

from simlib.core.compiler.jit import inlined
from simlib.core.game.strategy import Moves, Tables
from simlib.summ_herum.engine import View, face_chance, has_won, take_turn
from simlib.summ_herum.players.estimates import estimated_chance
from simlib.summ_herum.solvers.two_players import solved_chance


@inlined
def rate_moves(view: View, moves: Moves, tables: Tables, solved: bool) -> None:
    """Give each move its chance of winning, over every face that the frog die could show."""
    rules, seat = view.rules, view.state.seat
    for move in moves:
        chance = 0.0
        for face in range(4):
            odds = face_chance(view, face)
            if odds:
                after = take_turn(rules, view.state, move, face)[0]
                if has_won(rules, after, seat):
                    chance += odds
                elif solved:
                    chance += odds * solved_chance(rules, tables, after)
                else:
                    chance += odds * estimated_chance(rules, tables, after, seat)
        move.worth = chance
