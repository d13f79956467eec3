"""A design and balance study of Crocodile Hop and Summ herum.

`simlib.charts`, `simlib.widgets` and `simlib.report` are imported on their own, since they load slowly.
"""

from simlib import crocodile_hop, playtests, study, summ_herum
from simlib.batch.simulate import simulate, trace
from simlib.batch.tables.files import load_table, save_table
from simlib.core.game.hooks import choose, roll
from simlib.core.game.rules_file import load_rules, save_rules
from simlib.core.game.strategy import StrategyError
from simlib.core.measures.measure import Measure
from simlib.core.rules.house_rule import HouseRule
from simlib.core.system.tracebacks import shorten_tracebacks as _shorten_tracebacks
from simlib.design.changes import redesigned
from simlib.design.results import Design, Search
from simlib.design.search import search
from simlib.design.sweep import sweep
from simlib.design.targets import Target
from simlib.play.advice import advise, review
from simlib.play.match import Match, Seat
from simlib.play.replay import replay
from simlib.play.saved import load_game, save_game
from simlib.playtests.check import check_playtests
from simlib.playtests.fit import fit_playtests
from simlib.playtests.loading import load_playtests
from simlib.playtests.power import playtests_needed
from simlib.printing.kit import print_kit
from simlib.study.batches import join
from simlib.study.summary import compare, summarize
from simlib.study.tournament import tournament
from simlib.version import VERSION as __version__

_shorten_tracebacks()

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
    "check_playtests",
    "choose",
    "compare",
    "crocodile_hop",
    "fit_playtests",
    "join",
    "load_game",
    "load_playtests",
    "load_rules",
    "load_table",
    "playtests",
    "playtests_needed",
    "print_kit",
    "redesigned",
    "replay",
    "review",
    "roll",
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
