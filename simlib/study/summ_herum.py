"""Tallies of Summ herum's games, and what only a `trace` can tell: where captures fall, and who leads."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from simlib.core.measures.columns import read_flags, win_matrix
from simlib.core.measures.intervals import UNKNOWN, Estimate, mean, proportion, ratio, share_ratio
from simlib.core.measures.measure import ENDED
from simlib.study.batches import reading_games
from simlib.study.measuring import apply_measures
from simlib.study.tallies import Batches, Rows, check_labelled, tally, tidy_row
from simlib.summ_herum import Board
from simlib.summ_herum.engine import NOBODY
from simlib.summ_herum.game import GAME
from simlib.summ_herum.measures import MEASURES, stopped_at_turn_limit

# A band is a range of values of a round width, like a bar of a histogram.
_MAX_CAPTURE_BANDS = 24
_MAX_TURN_BANDS = 80
_SHARE_IN_BANDS = 0.998  # The bands cover at least this share of each batch's games.
_ROUND_WIDTHS = [digit * 10**power for power in range(9) for digit in (1, 2, 5)]


# From tables of games


def capture_counts(batches: Batches) -> pd.DataFrame:
    """Return the share of Summ herum's games in each band of captures, and the rate for each waking roll."""
    width, bands = _choose_bands(batches, "captures", _MAX_CAPTURE_BANDS)
    overall_measures = {name: MEASURES[name] for name in ("captures", "capture_rate", "unfinished")}

    def rows_of(games: pd.DataFrame) -> Rows:
        yield from _capture_band_rows(games, width, bands)
        for name, values in apply_measures(overall_measures, games).items():
            yield tidy_row(values.estimate(), measure=name)

    return tally(batches, rows_of, GAME)


def _capture_band_rows(games: pd.DataFrame, width: int, bands: int) -> Rows:
    """Yield the share of games in each band, and in one more band that holds all higher counts.

    A game that the turn limit stopped might have ended in its own band or in any higher one, so those bands
    have only bounds.
    """
    band_reached = np.minimum(games.captures.to_numpy() // width, bands)
    may_rise = stopped_at_turn_limit(games).to_numpy() & (band_reached < bands)
    sure_counts = np.bincount(band_reached[~may_rise], minlength=bands + 1)
    possible_counts = np.bincount(band_reached[may_rise], minlength=bands + 1).cumsum()
    for band, (sure, possible) in enumerate(zip(sure_counts, possible_counts, strict=True)):
        share = proportion(sure, len(games))
        if possible:
            share = Estimate(np.nan, share.low, proportion(sure + possible, len(games)).high)
        most = (band + 1) * width - 1 if band < bands else np.inf
        yield tidy_row(share, measure="band", fewest=band * width, most=most)


def lengths(batches: Batches) -> pd.DataFrame:
    """Return the share of Summ herum's games that are still going after each number of turns."""
    width, bands = _choose_bands(batches, "turns", _MAX_TURN_BANDS)

    def rows_of(games: pd.DataFrame) -> Rows:
        finished_lengths = np.sort(games.turns[~stopped_at_turn_limit(games)])
        last_turn = min(width * bands, games.attrs["rules"]["turn_limit"])
        for turns in range(0, last_turn + 1, width):
            games_over = int(finished_lengths.searchsorted(turns, "right"))
            yield tidy_row(proportion(len(games) - games_over, len(games)), turns=turns)

    return tally(batches, rows_of, GAME)


def _choose_bands(batches: Batches, column: str, max_bands: int) -> tuple[int, int]:
    """Return a round width, and how many bands of it cover a column in nearly every game of every batch."""
    check_labelled(batches)
    highest = 0.0
    for games in batches.values():
        with reading_games(games, GAME):
            highest = max(highest, np.quantile(games[column], _SHARE_IN_BANDS))
    width = next(width for width in _ROUND_WIDTHS if width * max_bands > highest)
    return width, int(highest // width) + 1


# From traces: where bees are captured


def capture_squares(turns: pd.DataFrame) -> Rows:
    """Yield each square's share of all captures."""
    counts = _count_captures(turns)
    totals = counts.sum(axis=1)
    for square, square_counts in enumerate(counts.T):
        yield tidy_row(share_ratio(square_counts, totals), square=square)


def gate_excess(turns: pd.DataFrame, board: Board) -> Estimate:
    """Estimate how many more captures a hive's gate sees than another exposed square, as a share of those."""
    counts = _count_captures(turns)
    gates = set(board.hives)
    other_squares = set(range(board.squares)) - gates
    if not board.pockets:
        other_squares -= set(board.hideouts)  # The hideouts are on the track, and are not exposed.
    if not other_squares:
        return UNKNOWN
    on_a_gate = counts[:, sorted(gates)].mean(axis=1)
    elsewhere = counts[:, sorted(other_squares)].mean(axis=1)
    return ratio(on_a_gate - elsewhere, elsewhere)


def _count_captures(turns: pd.DataFrame) -> NDArray[np.int64]:
    """Return the numbers of captures, indexed by [game, square]."""
    captures = turns[turns.victim.notna()]
    counts = np.zeros((turns.attrs["games"], turns.attrs["rules"]["board"]["squares"]), int)
    np.add.at(counts, (captures.game.to_numpy(), captures.tongue.to_numpy()), 1)
    return counts


# From traces: how the lead moves


def count_lead_changes(leaders: ArrayLike, game_of_turn: ArrayLike = 0, games: int = 1) -> NDArray[np.intp]:
    """Return how often the lead passes from one player to another, in each of so many `games`.

    `leaders` has the leading seat after each turn, or NOBODY for a tie, which leaves the lead where it was.
    `game_of_turn` has the number of each turn's game. By default all the turns are of one game.
    """
    leaders = np.asarray(leaders, int)
    has_leader = leaders != NOBODY
    seats = leaders[has_leader]
    numbers = np.broadcast_to(game_of_turn, leaders.shape)[has_leader]
    is_change = (numbers[1:] == numbers[:-1]) & (seats[1:] != seats[:-1])
    return np.bincount(numbers[1:][is_change], minlength=games)


def lead_changes(turns: pd.DataFrame) -> Rows:
    """Yield three measures of drama.

    `lead_changes` is the mean number in a game. The other two are shares of the games that somebody won:
    `comebacks` if whoever led halfway through lost, and `first_drop_loses` if whoever took the first drop
    lost. A player who shares the win has not lost.
    """
    rules = turns.attrs["rules"]
    game_of_turn = turns.game.to_numpy()
    leaders = turns.leader.groupby(game_of_turn).ffill().to_numpy(int, na_value=NOBODY)

    last_rows = np.flatnonzero(np.diff(game_of_turn, append=-1))
    last_turns = turns.iloc[last_rows]
    winner = last_turns.seat.where(last_turns.drops == rules["drops"])
    wins = win_matrix(last_turns.assign(winner=winner), rules["players"])
    is_won = wins.any(axis=1)
    is_stopped = ~is_won & ~read_flags(last_turns, ENDED) & (last_turns.turn == rules["turn_limit"])

    changes = mean(count_lead_changes(leaders, game_of_turn, turns.attrs["games"]), (0, np.inf))
    if is_stopped.any():
        changes = Estimate(np.nan, changes.low, np.inf)
    yield tidy_row(changes, measure="lead_changes")

    winning_rows = last_rows[is_won]
    halfway_rows = winning_rows - turns.turn.to_numpy()[winning_rows] // 2
    yield tidy_row(_share_lost(leaders[halfway_rows], wins[is_won]), measure="comebacks")

    first_to_drop = turns.seat[turns.end == "blossom"].groupby(turns.game).first()
    first_to_drop = first_to_drop.reindex(game_of_turn[winning_rows]).fillna(NOBODY).to_numpy(int)
    yield tidy_row(_share_lost(first_to_drop, wins[is_won]), measure="first_drop_loses")


def _share_lost(seats: NDArray[np.int64], wins: NDArray[np.bool_]) -> Estimate:
    """Estimate the share of games that a given seat lost. `seats` has one for each game, or NOBODY."""
    games = len(seats)
    if not games:
        return UNKNOWN
    has_lost = (seats != NOBODY) & ~wins[np.arange(games), seats]
    return proportion(has_lost.sum(), games)
