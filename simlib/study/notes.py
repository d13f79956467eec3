"""The notes of typed rules, as measures."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from simlib.core.game.game import SetUp, game_named
from simlib.core.inputs.checks import ORDINALS
from simlib.core.measures.measure import RULED_ENDS, Measure

NO_SUCH_NOTE = "A rule's note has no value in games without that rule, so no change in it is known"


def note_measures(setup: SetUp, *beside: SetUp) -> dict[str, Measure]:
    """Return a measure of each note's last value, for games of this set-up.

    It has its column's name, or a name such as `note_eaten` if another measure has that. A note that only
    the set-ups `beside` it keep has no value: a count of captures would not have stayed at its first one.
    """
    taken = [*game_named(setup["game"]).measures(), *RULED_ENDS, "wins"]
    kept = _labels(setup)
    labels = kept | {column: label for other in beside for column, label in _labels(other).items()}
    measures = {}
    for column, label in labels.items():
        name = f"note_{column}" if column in taken else column
        if column in kept:
            measures[name] = Measure(label, partial(_last_values, column))
        else:
            measures[name] = Measure(label, _no_values, if_stopped="settled")
    return measures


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


def _last_values(column: str, games: pd.DataFrame) -> pd.Series:
    return games[column] if column in games else _no_values(games)


def _no_values(games: pd.DataFrame) -> pd.Series:
    return pd.Series(np.nan, games.index)
