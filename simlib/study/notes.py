"""The notes of typed rules, as measures."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from simlib.core.game.game import SetUp, game_named
from simlib.core.inputs.checks import ORDINALS
from simlib.core.measures.measure import RULED_ENDS, Measure

NO_SUCH_NOTE = "A rule's note has no value in games without that rule, so no change in it is known"


def note_measures(*setups: SetUp) -> dict[str, Measure]:
    """Each note's last value, by its column's name, or as `note_eaten` if another measure has that."""
    taken = [*game_named(setups[0]["game"]).measures(), *RULED_ENDS, "wins"]
    return {
        f"note_{column}" if column in taken else column: _last_value(column, label)
        for setup in setups
        for column, label in _labels(setup).items()
    }


def _labels(setup: SetUp) -> dict[str, str]:
    notes: Mapping[str, Any] = setup.get("notes", {})
    labels: dict[str, str] = {}
    for name, first in notes.items():
        words = f"Note “{name.replace('_', ' ')}”"
        if isinstance(first, list):
            labels |= {f"{name}_{i}": f"{words} of the {ORDINALS[i]} player" for i in range(len(first))}
        else:
            labels[name] = words
    return labels


def _last_value(column: str, label: str) -> Measure:
    def values(games: pd.DataFrame) -> pd.Series:
        """A game without the rule has none. A count of captures would not have stayed at its first value."""
        is_kept = column in games and column in _labels(games.attrs)
        return games[column] if is_kept else pd.Series(np.nan, games.index)

    return Measure(label, values)
