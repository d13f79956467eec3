"""Tallies of Crocodile Hop's games."""

import numpy as np
import pandas as pd

from simlib.core.game.game import start_from_setup
from simlib.core.measures.intervals import mean, proportion
from simlib.crocodile_hop.game import GAME
from simlib.crocodile_hop.measures import frogs_points
from simlib.crocodile_hop.records import CAUSES, SUIT_NAMES
from simlib.crocodile_hop.rules import PERFECT, VERDICTS, Rules
from simlib.study.tallies import Batches, Rows, tally, tidy_row


def score_shares(batches: Batches) -> pd.DataFrame:
    """Return the share of Crocodile Hop's games that end on each score, from 0 to 10 or as a bonus allows."""
    scores = _score_range(batches)

    def rows_of(games: pd.DataFrame) -> Rows:
        counts = np.bincount(games.score.to_numpy(int) - scores.start, minlength=len(scores))
        for score, count in zip(scores, counts, strict=True):
            yield tidy_row(proportion(count, len(games)), score=score)

    return tally(batches, rows_of, GAME)


def _score_range(batches: Batches) -> range:
    """Return the usual scores, extended to hold the score of every game of every batch."""

    def rows_of(games: pd.DataFrame) -> Rows:
        yield {"least": int(games.score.min()), "most": int(games.score.max())}

    extremes = tally(batches, rows_of, GAME)
    lowest = min(extremes.least.min(), 0)
    highest = max(extremes.most.max(), PERFECT)
    return range(lowest, highest + 1)


def verdict_shares(batches: Batches) -> pd.DataFrame:
    """Return the share of Crocodile Hop's games that earn each of the rulebook's verdicts."""

    def rows_of(games: pd.DataFrame) -> Rows:
        results = pd.DataFrame({"score": games.score, "bonus": games.score - frogs_points(games)})
        rules = Rules.from_dict(games.attrs["rules"])
        counts = results.value_counts().groupby(lambda result: rules.verdict(*result)).sum()
        for verdict in VERDICTS:
            yield tidy_row(proportion(counts.get(verdict, 0), len(games)), verdict=verdict)

    return tally(batches, rows_of, GAME)


def frog_fates(batches: Batches) -> pd.DataFrame:
    """Return the share of Crocodile Hop's games in which each frog is lost, by cause."""

    def rows_of(games: pd.DataFrame) -> Rows:
        for suit in SUIT_NAMES:
            for cause in CAUSES:
                losses = (games[f"{suit}_cause"] == cause).sum()
                yield tidy_row(proportion(losses, len(games)), frog=suit, cause=cause)

    return tally(batches, rows_of, GAME)


def losses_by_turn(batches: Batches) -> pd.DataFrame:
    """Return the mean number of frogs that a game of Crocodile Hop loses in each turn."""

    def rows_of(games: pd.DataFrame) -> Rows:
        # This is indexed by [frog, game], and is 0 for a frog that lived.
        lost_turns = np.array([games[f"{suit}_lost_turn"].to_numpy("i1", na_value=0) for suit in SUIT_NAMES])
        rules = Rules.from_dict(games.attrs["rules"])
        start = start_from_setup(games.attrs, rules)
        first_turn = 1 if start is rules else start.turn
        last_turn = max(2 * rules.pile_size, int(lost_turns.max()))  # A typed rule may add tiles.
        for turn in range(first_turn, last_turn + 1):
            losses = (lost_turns == turn).sum(axis=0)
            yield tidy_row(mean(losses, (0, len(SUIT_NAMES))), turn=turn)

    return tally(batches, rows_of, GAME)
