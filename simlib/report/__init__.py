"""The balance study: in a notebook with `Study`, or as files with `write_report`."""

# The order of these imports is the order of the sections in each part.
from simlib.report import crocodile_hop, best_play, summ_herum, fairness, family  # noqa: F401, I001
from simlib.report import least_change, redesigns, scorecards, variant  # noqa: F401
from simlib.report.study import Study
from simlib.report.writer import redraw_report, write_report

__all__ = ["Study", "redraw_report", "write_report"]
