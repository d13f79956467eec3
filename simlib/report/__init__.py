"""The balance study: in a notebook with `Study`, or as files with `write_report`.

The report is made of sections. Each asks one question, and answers it from the tables of some experiments.
`contents` lists them all.
"""

from simlib.report.study import Study
from simlib.report.writer import redraw_report, write_report

__all__ = ["Study", "redraw_report", "write_report"]
