"""How the games that the turn limit cut off might have gone on.

A measure is any function of the table, so trying it on these is how we learn what the limit hides of it.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.core.game.game import game_named
from simlib.core.measures.measure import RULED_ENDS, UNFINISHED

# An unfinished game is never given a winner (S11).
_SETTLED = ("game", "seed", "winner", *(f"won_{seat}" for seat in range(4)), *RULED_ENDS)
_TOTALS = ("turns", "captures", "waking_rolls", "passes", "fresh_captures")  # They only grow.
_LONGER = (1.25, 1.6, 2, 3, 5, 10, np.inf)  # Not only the extremes, for a measure such as `turns.between`.


def cut_off(games: pd.DataFrame) -> NDArray[np.bool_] | None:
    """Which games reached the turn limit. None for a game that always ends, or if the table does not say."""
    measure = game_named(games.attrs["game"]).measures().get(UNFINISHED)
    return np.asarray(measure.of(games)) if measure and "winner" in games else None


def continuations(games: pd.DataFrame, cut: NDArray[np.bool_]) -> Iterator[pd.DataFrame]:
    """The table, with its unfinished games carried on in each of the ways that take a measure furthest."""
    rules = games.attrs["rules"]

    def carried_on(later: dict[str, float]) -> pd.DataFrame:
        changed = {
            name: np.where(cut, value > 0, games[name])
            if games[name].dtype == bool
            else np.where(cut, value, games[name].to_numpy(float, na_value=np.nan))
            for name, value in later.items()
            if name in games
        }
        table = pd.DataFrame(dict(games.items()) | changed, copy=False)
        table.attrs = games.attrs
        return table

    yield carried_on({"turns": rules["turn_limit"] + 1})
    for times in _LONGER:
        yield carried_on({"turns": np.ceil(times * rules["turn_limit"])})

    totals = dict.fromkeys(_TOTALS, np.inf)
    drops = np.inf if "won_0" in games else rules["drops"]  # A rule that names the winners lifts the limit.
    seats = [{f"drops_{n}": drops, f"captures_{n}": np.inf} for n in range(rules["players"])]
    for seat in seats:
        yield carried_on(totals | seat)

    # A rule's notes, and columns that the user added, might have gone either way.
    known = {*_SETTLED, *totals, *(name for seat in seats for name in seat)}
    if others := [name for name in games.select_dtypes(["number", "bool"]) if name not in known]:
        yield from (carried_on(totals | dict.fromkeys(others, end)) for end in (-np.inf, np.inf))
