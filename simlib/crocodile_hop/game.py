"""Crocodile Hop as a `Game`."""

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
from simlib.crocodile_hop.players.judge import Judge
from simlib.crocodile_hop.players.strategies import STRATEGIES
from simlib.crocodile_hop.positions import Position, Turn
from simlib.crocodile_hop.presets import PRESETS
from simlib.crocodile_hop.records import Recorder
from simlib.crocodile_hop.rules import CELLS, PERFECT, POINTS, Rules


class CrocodileHop(Game[Rules, Position, Move, Turn]):
    name = "crocodile_hop"
    title = "Crocodile Hop"
    has_points = True
    baseline = "greedy"
    strategies = STRATEGIES
    rules_type = Rules
    presets = PRESETS
    recorder = Recorder
    ROW, TURN = records.GAME_RECORD, records.TURN_RECORD
    engine, judge = Position.mechanics.engine, Judge
    play_compiled = staticmethod(records.play_compiled)

    def set_up(self, rules: Rules, luck: Luck) -> Position:
        return Position(rules, packed.set_up(compiled_rules(rules), luck.key), rules.house.first_notes(1))

    def most_turns(self, rules: Rules) -> int:
        return CELLS if rules.house else 2 * rules.pile_size  # A typed rule may add tiles.

    def games_table(self, rules: Rules, rows: Records) -> pd.DataFrame:
        return records.games_table(rows)

    def turns_table(self, rules: Rules, turns: Records) -> pd.DataFrame:
        return records.turns_table(turns)

    def row_checks(self, rules: Rules, games: pd.DataFrame, standard: bool) -> dict[str, pd.Series]:
        checks, bonus = {}, games.attrs.get("start", {}).get("bonus", 0)
        if not rules.house:
            checks[f"score must be from {bonus} to {PERFECT + bonus}"] = games.score.between(
                bonus, PERFECT + bonus
            )
        if standard:
            last, lived = self.most_turns(rules), games[[f"{suit}_lived" for suit in records.SUIT_NAMES]]
            checks["score must be the points of the frogs that lived"] = games.score == lived @ POINTS
            for suit in records.SUIT_NAMES:
                alive, turn, cause = (games[f"{suit}_{name}"] for name in ("lived", "lost_turn", "cause"))
                checks[f"{suit}_lost_turn must be from 1 to {last}"] = turn.between(1, last)
                told = (turn.isna() == alive) & (cause.isna() == alive)
                checks[f"{suit} must either live, or have a lost_turn and a cause"] = told
        return checks

    def measures(self, seats: int | None = None) -> Mapping[str, Measure]:
        return MEASURES

    def measures_in(self, games: pd.DataFrame) -> Mapping[str, Measure]:
        return measures_in(games)

    def goals(self, rules: Rules) -> Mapping[int, str]:
        win, has_room = {rules.points_to_win: "a win"}, rules.points_to_win < PERFECT
        if rules.house:  # `planner` plays to win, and a bonus can make up for a frog.
            return win | ({PERFECT: f"{PERFECT} points"} if has_room else {})
        return ({PERFECT: "a perfect score"} if has_room else {}) | win

    def advise(self, position: Position, goal: int | None) -> list[Advice]:
        rules, goal = position.rules, int(goal or next(iter(self.goals(position.rules))))
        return (
            planner.advise(position, replace(rules, points_to_win=goal))
            if rules.house
            else advise(position, goal)
        )

    def position_to_dict(self, position: Position) -> dict[str, Any]:
        return building.parts_of(position)

    def position_from_dict(self, rules: Rules, parts: Mapping[str, Any]) -> Position:
        return building.position(rules=rules, **parts)


GAME = register(CrocodileHop())
