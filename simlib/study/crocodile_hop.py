"""Tallies of Crocodile Hop's games."""

import numpy as np
import pandas as pd

from simlib.core.game.game import start_from
from simlib.core.measures.intervals import mean, proportion
from simlib.crocodile_hop.game import GAME
from simlib.crocodile_hop.measures import frogs_points
from simlib.crocodile_hop.records import CAUSES, SUIT_NAMES
from simlib.crocodile_hop.rules import PERFECT, VERDICTS, Rules
from simlib.study.summary import row
from simlib.study.tallies import Batches, Rows, tally


def score_shares(batches: Batches) -> pd.DataFrame:
    """Crocodile Hop: the share of games that end on each score, from 0 to 10 or as far as a bonus goes."""
    ends = tally(
        batches, lambda games: [{"least": int(games.score.min()), "most": int(games.score.max())}], GAME
    )
    scores = range(min(ends.least.min(), 0), max(ends.most.max(), PERFECT) + 1)

    def rows(games: pd.DataFrame) -> Rows:
        counts = np.bincount(games.score.to_numpy(int) - scores.start, minlength=len(scores))
        for score, count in zip(scores, counts, strict=True):
            yield row(proportion(count, len(games)), score=score)

    return tally(batches, rows, GAME)


def verdict_shares(batches: Batches) -> pd.DataFrame:
    """Crocodile Hop: the share of games that earn each of the rulebook's verdicts."""

    def rows(games: pd.DataFrame) -> Rows:
        ends = pd.DataFrame({"score": games.score, "bonus": games.score - frogs_points(games)}).value_counts()
        verdict = Rules.from_dict(games.attrs["rules"]).verdict
        counts = ends.groupby(lambda end: verdict(*end)).sum()
        for name in VERDICTS:
            yield row(proportion(counts.get(name, 0), len(games)), verdict=name)

    return tally(batches, rows, GAME)


def frog_fates(batches: Batches) -> pd.DataFrame:
    """Crocodile Hop: the share of games in which each frog is lost, by cause."""

    def rows(games: pd.DataFrame) -> Rows:
        for suit in SUIT_NAMES:
            for cause in CAUSES:
                yield row(
                    proportion((games[f"{suit}_cause"] == cause).sum(), len(games)), frog=suit, cause=cause
                )

    return tally(batches, rows, GAME)


def losses_by_turn(batches: Batches) -> pd.DataFrame:
    """Crocodile Hop: frogs lost a game in each turn."""

    def rows(games: pd.DataFrame) -> Rows:
        lost = np.array([games[f"{suit}_lost_turn"].to_numpy("i1", na_value=0) for suit in SUIT_NAMES])
        rules = Rules.from_dict(games.attrs["rules"])
        start = start_from(games.attrs, rules)
        last = max(2 * rules.pile_size, int(lost.max()))  # A typed rule may add tiles.
        for turn in range(1 if start is rules else start.turn, last + 1):
            yield row(mean((lost == turn).sum(axis=0), (0, len(SUIT_NAMES))), turn=turn)

    return tally(batches, rows, GAME)
