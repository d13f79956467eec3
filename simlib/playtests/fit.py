"""`fit_playtests`, which estimates the pace and the rate of slips, and tests the plausible boards.

The methods are in `pace` and `slips`. This module applies them, and names any game that a result hangs on.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from simlib import summ_herum as summ
from simlib.core.game.game import game_of
from simlib.core.inputs.checks import check_bool, check_int, plural
from simlib.core.measures.intervals import UNKNOWN, Estimate
from simlib.core.rules.rules import BaseRules
from simlib.core.system import interrupts
from simlib.core.system.progress import progress
from simlib.playtests.account import TableWithAccount, ask_to_check
from simlib.playtests.model import MAX_SIMULATED_GAMES, default_player
from simlib.playtests.pace import game_that_moves_pace, pace_of_games
from simlib.playtests.real_games import prepare_games
from simlib.playtests.slips import (
    LENGTH,
    Discrepancies,
    estimate_slip,
    is_rejected_at_every_rate,
    measure_discrepancies,
    most_influential_game,
)
from simlib.study.summary import attach_setup
from simlib.study.wording import worded
from simlib.summ_herum.boards.board import Board
from simlib.summ_herum.boards.layouts import plausible_boards

_FEWER_GAMES_PER_BOARD = 8  # Each plausible board gets this many times fewer games.


class _Parameter(NamedTuple):
    """A fitted parameter, which is a row of the table."""

    estimate: Estimate
    games: int  # This is the number of real games that it rests on.
    why: str = ""
    hangs_on: str | None = None  # This is the name of a game that moves it a long way.


class _BoardTest(NamedTuple):
    attrs: dict[str, Any]  # They go into the table's own.
    hangs_on: str | None


@interrupts.defer()
def fit_playtests(
    played: pd.DataFrame, rules: BaseRules, *, boards: bool = True, games: int = 4_000, seed: int = 0
) -> pd.DataFrame:
    """Return the `seconds_a_turn`, and the model child's rate of `slip`s, each with its 95% interval.

    One that the notes cannot give is missing, and `why` says so. If one game moves it a long way, `why` names
    that game. `attrs["ruled_out"]` names the boards of the plausible family on which no rate of slips gives
    such games, and `attrs["not_ruled_out"]` the others. `boards=False` spares the time that those take. The
    table is displayed under its `attrs["account"]`.
    """
    games = check_int("games", games, 2 * _FEWER_GAMES_PER_BOARD, MAX_SIMULATED_GAMES)
    boards = check_bool("boards", boards)
    real, how_read, assumptions = prepare_games(played, rules, default_player(rules), seed)
    setup = {"game": game_of(rules).name, "rules": rules.to_dict(), "games": games, "seed": seed}

    pace = _fit_pace(real)
    board_test = _BoardTest({}, None)
    games_with_length = int((real.turns.notna() | (real.captures.notna() & ~real.given_up)).sum())
    if not isinstance(rules, summ.Rules):
        slip = _Parameter(UNKNOWN, 0, "only Summ herum has a model child")
    elif not games_with_length:
        slip = _Parameter(UNKNOWN, 0, "it needs the turns or the captures")
    else:
        # Under a low turn limit most games would be equally long. So the model plays on, and the real games
        # that the limit stopped are taken as given up there.
        rules = replace(rules, turn_limit=max(rules.turn_limit, summ.Rules().turn_limit))
        real["given_up"] |= real.stopped
        real["turns_reached"] = real.turns.fillna(60 * real.minutes / pace.estimate.value)

        discrepancies = measure_discrepancies(real, rules, games, seed)
        slip = _fit_slip(real, games_with_length, discrepancies, rules, games, seed)
        if boards:
            suspect = most_influential_game(discrepancies.influences)
            board_test = _test_boards(real, suspect, rules, games // _FEWER_GAMES_PER_BOARD, seed)

    rows = {
        "seconds_a_turn": (*pace.estimate, pace.games, pace.why),
        "slip": (*slip.estimate, slip.games, slip.why),
    }
    table = pd.DataFrame.from_dict(rows, "index", columns=[*Estimate._fields, "games", "why"])
    games_to_check = [name for name in (pace.hangs_on, slip.hangs_on, board_test.hangs_on) if name]
    setup |= board_test.attrs
    setup["account"] = [*how_read, *assumptions, *ask_to_check(games_to_check)]
    return attach_setup(TableWithAccount(table.rename_axis("measure").assign(seed=seed)), setup)


def _fit_pace(real: pd.DataFrame) -> _Parameter:
    timed = real.dropna(subset=["minutes", "turns"])
    if timed.empty:
        return _Parameter(UNKNOWN, 0, "it needs the minutes and the turns of the same games")
    pace = _Parameter(pace_of_games(timed), len(timed))
    game = game_that_moves_pace(timed)
    if game is None:
        return pace
    return _with_warning(pace, real.name[game], pace_of_games(timed.drop(index=game)))


def _fit_slip(
    real: pd.DataFrame,
    games_with_length: int,
    discrepancies: Discrepancies,
    rules: summ.Rules,
    games: int,
    seed: int,
) -> _Parameter:
    """Estimate the rate of slips, and again without any game that moves the games' length a long way."""
    estimate, why = estimate_slip(discrepancies)
    slip = _Parameter(estimate, games_with_length, why)
    game = most_influential_game(discrepancies.influences[[LENGTH]])
    if game is None:
        return slip
    estimate_without, _ = estimate_slip(measure_discrepancies(real.drop(index=game), rules, games, seed))
    if np.allclose(estimate_without, estimate, equal_nan=True):
        return slip
    return _with_warning(slip, real.name[game], estimate_without)


def _with_warning(parameter: _Parameter, game_name: str, estimate_without: Estimate) -> _Parameter:
    """Add to a parameter's `why` that it hangs on this game."""
    if np.isnan(estimate_without.value):
        outcome = "has no single value"
    else:
        outcome = f"is {worded(estimate_without, most=2)}"
    warning = f"it hangs on {game_name}, without which it {outcome}"
    why = f"{parameter.why}; {warning}" if parameter.why else warning
    return parameter._replace(why=why, hangs_on=game_name)


def _test_boards(
    real: pd.DataFrame, suspect: int | None, rules: summ.Rules, games: int, seed: int
) -> _BoardTest:
    """Test each plausible board, and again without the `suspect` game if there is one."""
    boards = list(plausible_boards())
    if sorted(rules.board.pips) in [sorted(board.pips) for board in boards]:
        about = "Each was played with its own die."
    else:
        boards = [replace(board, pips=rules.board.pips) for board in boards]
        about = "Each was played with the die of these rules."
    ruled_out = _boards_ruled_out(boards, real, rules, games, seed)

    hangs_on = None
    if suspect is not None:
        ruled_out_without = _boards_ruled_out(boards, real.drop(index=suspect), rules, games, seed)
        if changed_boards := set(ruled_out_without) ^ set(ruled_out):
            hangs_on = real.name[suspect]
            about += (
                f" For {plural(len(changed_boards), 'board')} this hangs on {hangs_on}, without which the"
                f" notes rule out {len(ruled_out_without)}."
            )
    not_ruled_out = [board.name for board in boards if board.name not in ruled_out]
    attrs = {"ruled_out": ruled_out, "not_ruled_out": not_ruled_out, "about_boards": about}
    return _BoardTest(attrs, hangs_on)


def _boards_ruled_out(
    boards: list[Board], real: pd.DataFrame, rules: summ.Rules, games: int, seed: int
) -> list[str]:
    """Return the names of the boards on which no rate of slips gives games like the real ones."""
    names = []
    with progress("Trying other boards", len(boards), "boards") as advance:
        for board in boards:
            rules_on_board = replace(rules, board=board, tongue_start=None)
            if is_rejected_at_every_rate(measure_discrepancies(real, rules_on_board, games, seed)):
                names.append(board.name)
            advance(1)
    return names
