"""Summ herum as a `Game`, through which batches, matches and studies play it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from simlib.core.compiler.jit import Records
from simlib.core.game.game import Advice, Game, register
from simlib.core.game.luck import Luck
from simlib.core.game.strategy import Strategy
from simlib.core.measures.columns import read_flags, win_matrix
from simlib.core.measures.measure import SHARED, Measure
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
from simlib.summ_herum.players.evaluator import SummHerumEvaluator
from simlib.summ_herum.players.slips import child_from_name
from simlib.summ_herum.players.strategies import STRATEGIES
from simlib.summ_herum.positions import Position, Turn
from simlib.summ_herum.records import Recorder
from simlib.summ_herum.rules import KEPT_BY_PRESETS, PRESETS, Rules

_MAX_BOARDS_NAMED = 3  # A caveat about more boards than this only counts them.


class SummHerum(Game[Rules, Position, Move, Turn]):
    """The base class says what each attribute and method is for."""

    name = "summ_herum"
    title = "Summ herum"
    caveat = RECONSTRUCTION
    baseline = "runner"
    strategies = STRATEGIES
    rules_type = Rules
    presets = PRESETS
    recorder = Recorder
    game_record_type = records.GAME_RECORD
    turn_record_type = records.TURN_RECORD
    engine = Position.mechanics.engine
    evaluator = SummHerumEvaluator
    play_compiled = staticmethod(records.play_compiled)

    def set_up(self, rules: Rules, luck: Luck) -> Position:
        first = packed.set_up(*rules_and_dice(rules), luck.key)
        return Position(rules, first, rules.house.first_notes(rules.players))

    def most_turns(self, rules: Rules) -> int:
        return rules.turn_limit

    def games_table(self, rules: Rules, rows: Records) -> pd.DataFrame:
        return records.games_table(rules, rows)

    def turns_table(self, rules: Rules, turns: Records) -> pd.DataFrame:
        return records.turns_table(turns)

    def row_checks(self, rules: Rules, games: pd.DataFrame, standard: bool) -> dict[str, pd.Series]:
        checks = _checks_of_counts(rules, games) | _checks_of_shared_wins(rules, games)
        if standard:
            checks |= _checks_of_standard_games(rules, games)
        return checks

    def measures(self, seats: int | None = None) -> Mapping[str, Measure]:
        return measures_for(seats or 4)

    def strategy_named(self, name: str) -> Strategy:
        return child_from_name(name) or super().strategy_named(name)

    def advise(self, position: Position, goal: int | None) -> list[Advice]:
        if position.rules.house:
            return planner.advise(position, position.rules)
        return advise(position)

    def position_to_dict(self, position: Position) -> dict[str, Any]:
        return building.parts_of(position)

    def position_from_dict(self, rules: Rules, parts: Mapping[str, Any]) -> Position:
        return building.position(rules=rules, **parts)

    def parameters(self) -> list[str]:
        return [*super().parameters(), *layouts.PARAMETERS]

    def changes_for(self, preset: Rules) -> dict[str, Any]:
        """Return the parameters that a preset sets. Of its board, it sets only the die with pips."""
        all_changes = super().changes_for(preset)
        changes = {name: value for name, value in all_changes.items() if name not in KEPT_BY_PRESETS}
        return changes | {"pips": preset.board.pips}

    def apply_changes(self, rules: Rules, changes: Mapping[str, Any]) -> Rules:
        """Return the rules with these changes, some of which may be to the board."""
        rule_changes = {name: value for name, value in changes.items() if name not in layouts.PARAMETERS}
        board_changes = {name: value for name, value in changes.items() if name in layouts.PARAMETERS}
        if board_changes:
            board = rule_changes.get("board", rules.board)
            if not isinstance(board, Board):
                board = load_board(board)
            rule_changes["board"] = layouts.rebuilt(board, board_changes)
        return replace(rules, **rule_changes)

    def rotations(self, rules: Rules) -> list[Rules]:
        """Return the rules with the players moved to each side of the board, unless they fix the colours."""
        quarter_turns = [0] if rules.colours else [0, 1, 2, 3]
        return [
            replace(rules, colours=tuple((colour + quarters) % 4 for colour in rules.seat_colours))
            for quarters in quarter_turns
        ]

    def reorder_seats(self, rules: Rules, order: Sequence[int]) -> Rules:
        if not rules.head_start:
            return rules
        return replace(rules, head_start=tuple(rules.head_start[seat] for seat in order))

    def caveat_for(self, rules: Sequence[Rules]) -> str:
        """Return the caveat with the boards' names. A changed board goes unnamed beside its original."""
        all_names = list(dict.fromkeys(variant.board.name for variant in rules))
        changed_names = {name + layouts.CHANGED_SUFFIX for name in all_names}
        names = [name for name in all_names if name not in changed_names]
        boards = " and ".join(names) if len(names) <= _MAX_BOARDS_NAMED else f"{len(names)} boards"
        return f"{self.caveat}: here {boards}"


def _checks_of_counts(rules: Rules, games: pd.DataFrame) -> dict[str, pd.Series]:
    """Return the checks that each number in a table of games is in range, and that the captures add up."""
    maxima = {"winner": rules.players - 1, "turns": rules.turn_limit}
    for seat in range(rules.players):
        maxima[f"drops_{seat}"] = packed.MAX_DROPS if rules.house else rules.drops
    captures_by_seat = [f"captures_{seat}" for seat in range(rules.players)]

    checks = {}
    for column, maximum in maxima.items():
        checks[f"{column} must be from 0 to {maximum:,}"] = games[column].between(0, maximum)
    for column in ["captures", "waking_rolls", "passes", "fresh_captures", *captures_by_seat]:
        if rules.house and column != "passes":  # With a rule's verbs, a turn may have several of each.
            checks[f"{column} must be 0 or more"] = games[column] >= 0
        else:
            checks[f"{column} must be from 0 to turns"] = games[column].between(0, games.turns)
    checks["captures must be the sum of the seats'"] = games.captures == games[captures_by_seat].sum(axis=1)
    checks["fresh_captures cannot be more than captures"] = games.fresh_captures <= games.captures
    return checks


def _checks_of_shared_wins(rules: Rules, games: pd.DataFrame) -> dict[str, pd.Series]:
    """Return the checks that the columns which say who won agree with each other."""
    checks = {}
    if "won_0" in games:
        has_won = win_matrix(games, rules.players)
        winner_count = has_won.sum(axis=1)
        sole_winner = np.where(winner_count == 1, has_won.argmax(axis=1), -1)
        checks["winner must be the seat that won alone"] = games.winner.fillna(-1) == sole_winner
        is_marked_rightly = read_flags(games, SHARED) == (winner_count > 1)
        checks[f"{SHARED} must say whether several won"] = pd.Series(is_marked_rightly)
    elif SHARED in games:
        checks["a shared win needs the columns won_0 and so on"] = pd.Series(~read_flags(games, SHARED))
    return checks


def _checks_of_standard_games(rules: Rules, games: pd.DataFrame) -> dict[str, pd.Series]:
    """Return what must also be true of games with no typed rule and no given start."""
    checks = {"captures cannot be more than waking_rolls": games.captures <= games.waking_rolls}
    has_ended = games.winner.notna() | (games.turns == rules.turn_limit)
    checks["a game with no winner must reach the turn limit"] = has_ended
    for seat in range(rules.players):
        column = f"drops_{seat}"
        has_won = games.winner.fillna(-1) == seat
        has_enough = games[column] == rules.drops
        checks[f"the winner alone must have {rules.drops} drops, see {column}"] = has_won == has_enough
    return checks


GAME = register(SummHerum())
