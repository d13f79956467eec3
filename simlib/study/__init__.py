"""Summaries with intervals, and the tables that charts draw."""

from simlib.study.bounds import best_play
from simlib.study.crocodile_hop import frog_fates, losses_by_turn, score_shares, verdict_shares
from simlib.study.summ_herum import capture_counts, lengths
from simlib.study.tallies import effects, measured
from simlib.study.wording import foremost, judged, named, on_target, worded

__all__ = [
    "best_play",
    "capture_counts",
    "effects",
    "foremost",
    "frog_fates",
    "judged",
    "lengths",
    "losses_by_turn",
    "measured",
    "named",
    "on_target",
    "score_shares",
    "verdict_shares",
    "worded",
]
