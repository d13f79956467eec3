"""Crocodile Hop as a `Game`, through which batches, matches and studies play it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from simlib.core.compiler.jit import Records
from simlib.core.game.game import Advice, Game, register
from simlib.core.game.luck import Luck
from simlib.core.measures.measure import Measure
from simlib.core.planning import planner
from simlib.crocodile_hop import building, packed, records
from simlib.crocodile_hop.drawing import picture  # noqa: F401  It lets positions draw themselves.
from simlib.crocodile_hop.engine import compiled_rules
from simlib.crocodile_hop.measures import MEASURES, measures_in
from simlib.crocodile_hop.moves import Move
from simlib.crocodile_hop.players.advice import advise
from simlib.crocodile_hop.players.evaluator import CrocodileHopEvaluator
from simlib.crocodile_hop.players.strategies import STRATEGIES
from simlib.crocodile_hop.positions import Position, Turn
from simlib.crocodile_hop.records import Recorder
from simlib.crocodile_hop.rules import CELLS, PERFECT, POINTS, PRESETS, Rules


class CrocodileHop(Game[Rules, Position, Move, Turn]):
    """The base class says what each attribute and method is for."""

    name = "crocodile_hop"
    title = "Crocodile Hop"
    has_points = True
    baseline = "greedy"
    strategies = STRATEGIES
    rules_type = Rules
    presets = PRESETS
    recorder = Recorder
    game_record_type = records.GAME_RECORD
    turn_record_type = records.TURN_RECORD
    engine = Position.mechanics.engine
    evaluator = CrocodileHopEvaluator
    play_compiled = staticmethod(records.play_compiled)

    def set_up(self, rules: Rules, luck: Luck) -> Position:
        first = packed.set_up(compiled_rules(rules), luck.key)
        return Position(rules, first, rules.house.first_notes(1))

    def most_turns(self, rules: Rules) -> int:
        return CELLS if rules.house else 2 * rules.pile_size  # A typed rule may add tiles.

    def games_table(self, rules: Rules, rows: Records) -> pd.DataFrame:
        return records.games_table(rows)

    def turns_table(self, rules: Rules, turns: Records) -> pd.DataFrame:
        return records.turns_table(turns)

    def row_checks(self, rules: Rules, games: pd.DataFrame, standard: bool) -> dict[str, pd.Series]:
        checks = {}
        if not rules.house:
            bonus = games.attrs.get("start", {}).get("bonus", 0)
            highest = PERFECT + bonus
            checks[f"score must be from {bonus} to {highest}"] = games.score.between(bonus, highest)
        if standard:
            checks |= _checks_of_frogs(games, self.most_turns(rules))
        return checks

    def measures(self, seats: int | None = None) -> Mapping[str, Measure]:
        return MEASURES

    def measures_in(self, games: pd.DataFrame) -> Mapping[str, Measure]:
        return measures_in(games)

    def goals(self, rules: Rules) -> Mapping[int, str]:
        win = {rules.points_to_win: "a win"}
        if rules.points_to_win >= PERFECT:
            return win
        if rules.house:  # `planner` plays to win, and a bonus can make up for a frog.
            return win | {PERFECT: f"{PERFECT} points"}
        return {PERFECT: "a perfect score"} | win

    def advise(self, position: Position, goal: int | None) -> list[Advice]:
        rules = position.rules
        usual_goal = next(iter(self.goals(rules)))
        goal = int(goal or usual_goal)
        if rules.house:
            return planner.advise(position, replace(rules, points_to_win=goal))
        return advise(position, goal)

    def position_to_dict(self, position: Position) -> dict[str, Any]:
        return building.parts_of(position)

    def position_from_dict(self, rules: Rules, parts: Mapping[str, Any]) -> Position:
        return building.position(rules=rules, **parts)


def _checks_of_frogs(games: pd.DataFrame, last_turn: int) -> dict[str, pd.Series]:
    """Return what must be true of the frogs' columns in games with no typed rule and no given start."""
    survivors = games[[f"{suit}_lived" for suit in records.SUIT_NAMES]]
    checks = {"score must be the points of the frogs that lived": games.score == survivors @ POINTS}
    for suit in records.SUIT_NAMES:
        lived = games[f"{suit}_lived"]
        lost_turn = games[f"{suit}_lost_turn"]
        cause = games[f"{suit}_cause"]
        checks[f"{suit}_lost_turn must be from 1 to {last_turn}"] = lost_turn.between(1, last_turn)
        has_one_fate = (lost_turn.isna() == lived) & (cause.isna() == lived)
        checks[f"{suit} must either live, or have a lost_turn and a cause"] = has_one_fate
    return checks


GAME = register(CrocodileHop())
