"""Simulated games in the form of notes, and what is measured in both."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.batch.chunks import Strategies
from simlib.batch.simulate import simulate
from simlib.core.checks import ORDINALS
from simlib.core.game import game_of
from simlib.core.rules import BaseRules

Floats = NDArray[np.float64]


class Noted(NamedTuple):
    """A measure of games as notes hold them: the sum of `of` over that of `per`, where both are there."""

    label: str
    of: Callable[[pd.DataFrame], pd.Series]
    matters: float  # The least difference that a check should be able to see,
    relative: bool = False  # as a share of what is expected, or as it stands.
    percent: bool = False
    per: Callable[[pd.DataFrame], pd.Series] | None = None

    def parts(self, games: pd.DataFrame) -> tuple[Floats, Floats]:
        top = self.of(games).to_numpy(float)
        return top, np.ones(len(games)) if self.per is None else self.per(games).to_numpy(float)


def _wins(seat: int) -> Noted:
    def won(games: pd.DataFrame) -> pd.Series:
        return games.winner.eq(seat).where(games.winner.notna() & (games.players > seat))

    return Noted(f"Wins of the {ORDINALS[seat]} player", won, 0.15, percent=True)


NOTED = {
    "turns": Noted("Turns a game", lambda g: g.turns, 0.25, relative=True),
    "minutes": Noted("Minutes a game", lambda g: g.minutes, 0.25, relative=True),
    "captures": Noted("Captures a game", lambda g: g.captures, 0.25, relative=True),
    "captures_per_turn": Noted(
        "Turns with a capture", lambda g: g.captures, 0.25, True, True, lambda g: g.turns
    ),
    "score": Noted("Score", lambda g: g.score, 1),
    **{f"wins_{seat}": _wins(seat) for seat in range(4)},
}


def simulated(
    rules: BaseRules, strategy: Strategies, games: int, seed: int, seconds_a_turn: float = 1
) -> pd.DataFrame:
    table = simulate(rules, strategy, games=games, seed=seed)
    notes = table.reindex(columns=["winner", "turns", "captures", "score"]).astype(float)
    if "turns" not in table:
        notes["turns"] = float(game_of(rules).most_turns(rules))
    notes = notes.assign(players=rules.seats, minutes=notes.turns * seconds_a_turn / 60)
    notes.attrs = table.attrs
    return notes


def if_played_on(turns: float, model: pd.DataFrame) -> NDArray[np.bool_]:
    """The simulated games that stand for one that was given up after so many turns: those that went on.

    Leaving it out would make real games look short, since it is the long ones that get given up.
    """
    return model.turns.to_numpy() >= min(turns + 1, model.turns.max())
