"""A design and balance study of Crocodile Hop and Summ herum.

`simlib.charts`, `simlib.widgets` and `simlib.report` are imported on their own, since they load slowly.
"""

from simlib import crocodile_hop, study, summ_herum
from simlib.batch.simulate import simulate, trace
from simlib.batch.tables.files import load_table, save_table
from simlib.core.house_rule import HouseRule
from simlib.core.measure import Measure
from simlib.core.rules_file import load_rules, save_rules
from simlib.core.strategy import StrategyError
from simlib.design.changes import redesigned
from simlib.design.results import Design, Search
from simlib.design.search import search
from simlib.design.sweep import sweep
from simlib.design.targets import Target
from simlib.play.advice import advise, review
from simlib.play.match import Match, Seat, replay
from simlib.play.saved import load_game, save_game
from simlib.study.summary import compare, summarize
from simlib.study.tournament import tournament
from simlib.version import VERSION as __version__

__all__ = [
    "Design",
    "HouseRule",
    "Match",
    "Measure",
    "Search",
    "Seat",
    "StrategyError",
    "Target",
    "__version__",
    "advise",
    "compare",
    "crocodile_hop",
    "load_game",
    "load_rules",
    "load_table",
    "redesigned",
    "replay",
    "review",
    "save_game",
    "save_rules",
    "save_table",
    "search",
    "simulate",
    "study",
    "summ_herum",
    "summarize",
    "sweep",
    "tournament",
    "trace",
]
