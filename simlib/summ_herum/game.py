"""Summ herum as a `Game`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from simlib.core.compiler.jit import Records
from simlib.core.game.game import Advice, Game, register
from simlib.core.game.luck import Luck
from simlib.core.game.strategy import Strategy
from simlib.core.measures.measure import SHARED, Measure, marked
from simlib.core.measures.winners import winners
from simlib.core.planning import planner
from simlib.summ_herum import building, packed, records
from simlib.summ_herum.boards import layouts
from simlib.summ_herum.boards.board import RECONSTRUCTION, Board
from simlib.summ_herum.boards.board_file import load_board
from simlib.summ_herum.drawing import picture  # noqa: F401  It lets positions draw themselves.
from simlib.summ_herum.engine import rules_and_dice
from simlib.summ_herum.measures import measures_for
from simlib.summ_herum.moves import Move
from simlib.summ_herum.players.advice import advise
from simlib.summ_herum.players.judge import Judge
from simlib.summ_herum.players.slips import child_named
from simlib.summ_herum.players.strategies import STRATEGIES
from simlib.summ_herum.positions import Position, Turn
from simlib.summ_herum.presets import KEPT, PRESETS
from simlib.summ_herum.records import Recorder
from simlib.summ_herum.rules import Rules


class SummHerum(Game[Rules, Position, Move, Turn]):
    name = "summ_herum"
    title = "Summ herum"
    caveat = RECONSTRUCTION
    baseline = "runner"
    strategies = STRATEGIES
    rules_type = Rules
    presets = PRESETS
    recorder = Recorder
    ROW, TURN = records.GAME_RECORD, records.TURN_RECORD
    engine, judge = Position.mechanics.engine, Judge
    play_compiled = staticmethod(records.play_compiled)

    def set_up(self, rules: Rules, luck: Luck) -> Position:
        frame = packed.set_up(*rules_and_dice(rules), luck.key)
        return Position(rules, frame, rules.house.first_notes(rules.players))

    def most_turns(self, rules: Rules) -> int:
        return rules.turn_limit

    def games_table(self, rules: Rules, rows: Records) -> pd.DataFrame:
        return records.games_table(rules, rows)

    def turns_table(self, rules: Rules, turns: Records) -> pd.DataFrame:
        return records.turns_table(turns)

    def row_checks(self, rules: Rules, games: pd.DataFrame, standard: bool) -> dict[str, pd.Series]:
        drops, caught = (
            [f"{name}_{seat}" for seat in range(rules.players)] for name in ("drops", "captures")
        )
        counts = ["captures", "waking_rolls", "passes", "fresh_captures", *caught]
        most = {"winner": rules.players - 1, "turns": rules.turn_limit} | dict.fromkeys(
            drops, packed.MAX_DROPS if rules.house else rules.drops
        )
        checks = {
            f"{name} must be from 0 to {most[name]:,}": games[name].between(0, most[name]) for name in most
        }
        checks |= {f"{name} must be from 0 to turns": games[name].between(0, games.turns) for name in counts}
        checks["captures must be the sum of the seats'"] = games.captures == games[caught].sum(axis=1)
        checks["fresh_captures cannot be more than captures"] = games.fresh_captures <= games.captures
        if "won_0" in games:
            won = winners(games, rules.players)
            alone = np.where(won.sum(axis=1) == 1, won.argmax(axis=1), -1)
            checks["winner must be the seat that won alone"] = games.winner.fillna(-1) == alone
            checks[f"{SHARED} must say whether several won"] = pd.Series(
                marked(games, SHARED) == (won.sum(axis=1) > 1)
            )
        elif SHARED in games:
            checks["a shared win needs the columns won_0 and so on"] = pd.Series(~marked(games, SHARED))
        if standard:
            checks["captures cannot be more than waking_rolls"] = games.captures <= games.waking_rolls
            ended = games.winner.notna() | (games.turns == rules.turn_limit)
            checks["a game with no winner must reach the turn limit"] = ended
            for seat, name in enumerate(drops):
                won = games.winner.fillna(-1) == seat
                checks[f"the winner alone must have {rules.drops} drops, see {name}"] = won == (
                    games[name] == rules.drops
                )
        return checks

    def measures(self, seats: int | None = None) -> Mapping[str, Measure]:
        return measures_for(seats or 4)

    def strategy_named(self, name: str) -> Strategy:
        return child_named(name) or super().strategy_named(name)

    def advise(self, position: Position, goal: int | None) -> list[Advice]:
        return planner.advise(position, position.rules) if position.rules.house else advise(position)

    def position_to_dict(self, position: Position) -> dict[str, Any]:
        return building.parts_of(position)

    def position_from_dict(self, rules: Rules, parts: Mapping[str, Any]) -> Position:
        return building.position(rules=rules, **parts)

    def parameters(self) -> list[str]:
        return [*super().parameters(), *layouts.PARAMETERS]

    def changes_for(self, preset: Rules) -> dict[str, Any]:
        changes = {name: value for name, value in super().changes_for(preset).items() if name not in KEPT}
        return changes | {"pips": preset.board.pips}

    def redesigned(self, rules: Rules, changes: Mapping[str, Any]) -> Rules:
        of_rules = {name: value for name, value in changes.items() if name not in layouts.PARAMETERS}
        if of_board := {name: value for name, value in changes.items() if name in layouts.PARAMETERS}:
            board = of_rules.get("board", rules.board)
            of_rules["board"] = layouts.rebuilt(
                board if isinstance(board, Board) else load_board(board), of_board
            )
        return replace(rules, **of_rules)

    def rotations(self, rules: Rules) -> list[Rules]:
        """From every side of the board, unless the rules fix the colours."""
        return [
            replace(rules, colours=tuple((colour + quarter) % 4 for colour in rules.seat_colours))
            for quarter in range(1 if rules.colours else 4)
        ]

    def reseated(self, rules: Rules, order: Sequence[int]) -> Rules:
        if not rules.head_start:
            return rules
        return replace(rules, head_start=tuple(rules.head_start[seat] for seat in order))

    def caveat_for(self, rules: Sequence[Rules]) -> str:
        names = list(dict.fromkeys(each.board.name for each in rules))
        names = [name for name in names if name not in [f"{other}, changed" for other in names]]
        return f"{self.caveat}: here {' and '.join(names) if len(names) <= 3 else f'{len(names)} boards'}"


GAME = register(SummHerum())
