"""Summaries with intervals, and the tables that charts draw."""

from simlib.study.summary import compare, summarize
from simlib.study.tallies import (
    capture_counts,
    effects,
    frog_fates,
    lengths,
    losses_by_turn,
    measured,
    score_shares,
    verdict_shares,
)

__all__ = [
    "capture_counts",
    "compare",
    "effects",
    "frog_fates",
    "lengths",
    "losses_by_turn",
    "measured",
    "score_shares",
    "summarize",
    "verdict_shares",
]
