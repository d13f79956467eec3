"""Summ herum as a `Game`."""

from simlib.core.game import Advice
from simlib.core.rng import CHANCE, stream
from simlib.core.strategy import Moves, tables_for
from simlib.summ_herum.board import FACES
from simlib.summ_herum.engine import (
    NOBODY,
    UNROLLED,
    State,
    View,
    dice_of,
    face_shown,
    has_won,
    laws_of,
    roll,
    set_up,
    take_turn,
)
from simlib.summ_herum.loop import ROW, TURN, games_table, loop, loop_arguments, turns_table  # noqa: F401
from simlib.summ_herum.positions import Move, Position, Turn
from simlib.summ_herum.rules import Rules
from simlib.summ_herum.solver import is_solved
from simlib.summ_herum.strategies import STRATEGIES

NAME = "summ_herum"
TITLE = "Summ herum"
AIM = "winning"
BASELINE = "runner"


def longest(rules: Rules) -> int:
    return rules.turn_limit


def start(rules: Rules, seed: int, game: int) -> Position:
    chance = stream(seed, game, CHANCE)
    return _rolled(rules, set_up(laws_of(rules), chance), chance, 1)


def advance(position: Position, move: Move, seed: int, game: int) -> Turn:
    rules, laws, chance = position.rules, laws_of(position.rules), stream(seed, game, CHANCE)
    face = roll(dice_of(rules), chance, position.turn)[1]
    state, woke, victim = take_turn(laws, position._state, position._moves[position.moves.index(move)], face)
    after = _rolled(rules, state, chance, position.turn + 1)
    frog_had_his_go = woke or not has_won(laws, state, position.seat)
    return Turn(
        position, move, after, FACES[face] if frog_had_his_go else None, None if victim == NOBODY else victim
    )


def _rolled(rules: Rules, state: State, chance: int, turn: int) -> Position:
    unrolled = Position(rules, state, turn, 0, UNROLLED)
    pips, face = roll(dice_of(rules), chance, turn)
    return unrolled if unrolled.over else Position(rules, state, turn, pips, face_shown(laws_of(rules), face))


def view_of(position: Position, seed: int, game: int, clairvoyant: bool) -> tuple[View, Moves]:
    view = View(laws_of(position.rules), position._state, position.turn, position.pips, position._face)
    return view, position._moves.copy()


def position_of(rules: Rules, view: View) -> Position:
    return Position(rules, view.state, view.turn, view.pips, view.face)


def advise(position: Position) -> list[Advice]:
    exact = is_solved(position.rules)
    adviser, (view, moves) = STRATEGIES["optimal" if exact else "expert"], view_of(position, 0, 0, False)
    adviser.choose(view, moves, tables_for(adviser, position.rules), 0)
    found = [
        Advice(move, float(worth), exact) for move, worth in zip(position.moves, moves["worth"], strict=True)
    ]
    return sorted(found, key=lambda advice: (-advice.chance, advice.move.end != "blossom"))
