"""What only a `trace` of Summ herum can tell: where bees are captured, and how the lead moves."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.core.measures.intervals import UNKNOWN, Estimate, mean, part, proportion, ratio
from simlib.core.measures.measure import ENDED, marked
from simlib.core.measures.winners import winners
from simlib.study.summary import Row, row
from simlib.summ_herum import Board


def _captures(turns: pd.DataFrame) -> NDArray[np.int64]:
    """By game and square."""
    captures = turns[turns.victim.notna()]
    counts = np.zeros((turns.attrs["games"], turns.attrs["rules"]["board"]["squares"]), int)
    np.add.at(counts, (captures.game.to_numpy(), captures.tongue.to_numpy()), 1)
    return counts


def capture_squares(turns: pd.DataFrame) -> Iterator[Row]:
    """Each square's share of all captures."""
    counts = _captures(turns)
    totals = counts.sum(axis=1)
    for square, here in enumerate(counts.T):
        yield row(part(here, totals), square=square)


def gate_excess(turns: pd.DataFrame, board: Board) -> Estimate:
    """How many more captures a hive's gate sees than another exposed square, as a share of the latter's."""
    counts, others = _captures(turns), set(range(board.squares)) - {*board.hives}
    if not (others := others - set(() if board.pockets else board.hideouts)):
        return UNKNOWN
    on_gates, elsewhere = (counts[:, sorted(squares)].mean(axis=1) for squares in ({*board.hives}, others))
    return ratio(on_gates - elsewhere, elsewhere)


def lead_changes(turns: pd.DataFrame) -> Iterator[Row]:
    """A tie leaves the lead where it was. Comebacks are counted among the games that somebody won.

    A player who shares the win has not lost.
    """
    game, games = turns.game.to_numpy(), turns.attrs["games"]
    leader = turns.leader.groupby(game).ffill().to_numpy(int, na_value=-1)
    changed = (game[1:] == game[:-1]) & (leader[1:] != leader[:-1]) & (leader[:-1] >= 0)
    changes = mean(np.bincount(game[1:][changed], minlength=games), (0, np.inf))

    rules, ends = turns.attrs["rules"], np.flatnonzero(np.diff(game, append=-1))
    last = turns.iloc[ends]
    won = winners(last.assign(winner=last.seat.where(last.drops == rules["drops"])), rules["players"])
    is_won = won.any(axis=1)
    is_cut_off = (~is_won & ~marked(last, ENDED) & (last.turn == rules["turn_limit"])).any()
    yield row(Estimate(np.nan, changes.low, np.inf) if is_cut_off else changes, measure="lead_changes")

    def loses(seats: NDArray[np.int64]) -> NDArray[np.bool_]:
        return (seats >= 0) & ~won[is_won][np.arange(len(seats)), seats]

    ends = ends[is_won]
    first_drop = turns.seat[turns.end == "blossom"].groupby(turns.game).first().reindex(game[ends])
    comebacks = {
        "comebacks": loses(leader[ends - turns.turn.to_numpy()[ends] // 2]),
        "first_drop_loses": loses(first_drop.fillna(-1).to_numpy(int)),
    }
    for name, happened in comebacks.items():
        yield row(proportion(happened.sum(), len(ends)) if len(ends) else UNKNOWN, measure=name)
