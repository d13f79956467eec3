"""The balance study: in a notebook with `Study`, or as files with `write_report`. See `contents`."""

from simlib.report.study import Study
from simlib.report.writer import redraw_report, write_report

__all__ = ["Study", "redraw_report", "write_report"]
