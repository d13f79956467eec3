"""The public names of `simlib`. Its `__init__.py` reads this file, and imports each when it is first used."""

from . import crocodile_hop, playtests, study, summ_herum
from .batch.simulate import simulate, trace
from .batch.tables.files import load_table, save_table
from .core.game.hooks import choose, roll
from .core.game.rules_file import load_rules, save_rules
from .core.game.strategy import StrategyError
from .core.measures.measure import Measure
from .core.rules.house_rule import HouseRule
from .design.changes import redesigned
from .design.results import Design, Search
from .design.search import search
from .design.sweep import sweep
from .design.targets import Target
from .play.advice import advise, review
from .play.dry_run.playing import dry_run
from .play.match import Match, Seat
from .play.replay import replay
from .play.saved import load_game, save_game
from .playtests.check import check_playtests
from .playtests.fit import fit_playtests
from .playtests.loading import load_playtests
from .playtests.power import playtests_needed
from .printing.kit import print_kit
from .study.batches import join
from .study.summary import compare, summarize
from .study.tournament import tournament

__version__: str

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
    "dry_run",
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
