"""The tables to look a figure up in."""

import pandas as pd

from simlib.games import CROCODILE_HOP, MEASURES, SUMM_HERUM
from simlib.report.sections import APPENDIX, Answer, sections_on
from simlib.report.tables import Tables
from simlib.report.words import cell, grid, kinds, source


def _scorecard(table: pd.DataFrame) -> str:
    rows = [
        [f"**{MEASURES[name].label}.** {MEASURES[name].definition}"]
        + [cell(found, bool(MEASURES[name].percent)) for found in measured.itertuples()]
        for name, measured in table.groupby("measure", sort=False)
    ]
    return f"{grid(['Measure', *kinds(table).unique()], rows)}\n\n{source(table)}"


@sections_on(CROCODILE_HOP, APPENDIX)("Crocodile Hop's scorecard", figure=False)
def hop_scorecard(t: Tables) -> Answer:
    return Answer("", _scorecard(t("hop_measures")))


@sections_on(SUMM_HERUM, APPENDIX)("Summ herum's scorecard, for four players", figure=False)
def race_scorecard(t: Tables) -> Answer:
    return Answer("", _scorecard(t("race_measures", players=4)))
