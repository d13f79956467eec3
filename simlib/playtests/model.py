"""Simulated games in the form of notes, and what is measured in both."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.batch.chunks import Strategies
from simlib.batch.simulate import simulate
from simlib.core.game.game import game_of
from simlib.core.inputs.checks import ORDINALS
from simlib.core.measures.measure import ENDED, SHARED, marked
from simlib.core.rules.rules import BaseRules
from simlib.study.unfinished import cut_off

Floats = NDArray[np.float64]

WON = [f"won_{seat}" for seat in range(4)]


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

    def format(self, value: float) -> str:
        if np.isnan(value):
            return "unknown"
        return f"{value:.0%}" if self.percent else f"{value:,.{0 if value >= 100 else 1}f}"


def _wins(seat: int) -> Noted:
    return Noted(
        f"Wins of the {ORDINALS[seat]} player",
        lambda g: g[WON[seat]].where(g.players > seat),
        0.15,
        percent=True,
    )


def with_wins(notes: pd.DataFrame, source: pd.DataFrame) -> pd.DataFrame:
    """With `WON`: 1 for the `winner`, or for each who shares a win in `source`, and NaN if nobody won."""
    is_shared = marked(source, SHARED)
    wins = {name: (notes.winner == seat) | is_shared & marked(source, name) for seat, name in enumerate(WON)}
    return notes.assign(**pd.DataFrame(wins).astype(float).where(notes.winner.notna() | is_shared, axis=0))


NOTED = {
    "turns": Noted("Turns a game", lambda g: g.turns, 0.25, relative=True),
    "minutes": Noted("Minutes a game", lambda g: g.minutes, 0.25, relative=True),
    "captures": Noted("Captures a game", lambda g: g.captures, 0.25, relative=True),
    "captures_per_turn": Noted(
        "Turns with a capture", lambda g: g.captures, 0.25, True, True, lambda g: g.turns
    ),
    "score": Noted("Score", lambda g: g.score, 1),
    **{f"wins_{seat}": _wins(seat) for seat in range(4)},
    ENDED: Noted("Ended by a house rule", lambda g: g.ended, 0.15, percent=True),
}


def simulated(
    rules: BaseRules, strategy: Strategies, games: int, seed: int, seconds_a_turn: float = 1
) -> pd.DataFrame:
    table = simulate(rules, strategy, games=games, seed=seed)
    absent = {"winner": np.nan, "captures": np.nan, "score": np.nan, ENDED: 0}
    columns = {
        name: table[name].to_numpy(float, na_value=np.nan) if name in table else np.full(games, value, float)
        for name, value in (absent | {"turns": game_of(rules).most_turns(rules)}).items()
    }
    stopped = False if (cut := cut_off(table)) is None else cut
    minutes = columns["turns"] * seconds_a_turn / 60
    notes = pd.DataFrame(columns | {"players": rules.seats, "minutes": minutes, "stopped": stopped})
    notes = with_wins(notes, table)
    notes.attrs = table.attrs
    return notes


def default_player(rules: BaseRules) -> str:
    return "child" if "child" in game_of(rules).strategies else "careful"


def if_played_on(reached: Floats, turns: Floats, values: Floats) -> Floats:
    """For games given up when they had `reached` so many turns: the mean of the simulated ones that went on.

    Leaving them out would make real games look short, since it is the long ones that get given up. `turns`
    and `values` have a row for each simulated game.
    """
    if not len(reached):
        return values[:0]
    order = np.argsort(-turns, kind="stable")
    longer = np.searchsorted(-turns[order], -np.minimum(np.floor(reached) + 1, turns.max()), side="right")
    return np.cumsum(values[order], axis=0)[longer - 1] / longer[:, None]


def if_picked(top: Floats, bottom: Floats, share: float) -> Floats:
    """How far down and up a measure can move if only this share of the games is seen, picked at will."""
    order, count = np.argsort(top / bottom), max(round(share * len(top)), 1)
    ends = [top[picked].sum() / bottom[picked].sum() for picked in (order[:count], order[-count:])]
    return np.array(ends) - top.sum() / bottom.sum()
