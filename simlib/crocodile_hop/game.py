"""Crocodile Hop as a `Game`."""

from simlib.core.rng import CHANCE, stream
from simlib.core.strategy import Moves
from simlib.crocodile_hop.advice import advise  # noqa: F401
from simlib.crocodile_hop.engine import View, deal, laws_of, take_turn
from simlib.crocodile_hop.loop import ROW, TURN, games_table, loop, loop_arguments, turns_table  # noqa: F401
from simlib.crocodile_hop.positions import Move, Position, Turn
from simlib.crocodile_hop.rules import Rules
from simlib.crocodile_hop.strategies import STRATEGIES  # noqa: F401

NAME = "crocodile_hop"
TITLE = "Crocodile Hop"
AIM = "a perfect score"
BASELINE = "greedy"


def longest(rules: Rules) -> int:
    return 2 * rules.pile_size


def start(rules: Rules, seed: int, game: int) -> Position:
    state, suits, _ = deal(laws_of(rules), stream(seed, game, CHANCE))
    return Position(rules, state, suits)


def advance(position: Position, move: Move, seed: int, game: int) -> Turn:
    view, moves = view_of(position, seed, game, clairvoyant=True)
    state = take_turn(view.laws, view.state, moves[position.moves.index(move)], view.piles)
    return Turn(position, move, Position(position.rules, state, view.suits))


def view_of(position: Position, seed: int, game: int, clairvoyant: bool) -> tuple[View, Moves]:
    laws = laws_of(position.rules)
    piles = deal(laws, stream(seed, game, CHANCE))[2] if clairvoyant else (0, 0)
    return View(laws, position._state, position._suits, piles), position._moves.copy()


def position_of(rules: Rules, view: View) -> Position:
    return Position(rules, view.state, view.suits)
