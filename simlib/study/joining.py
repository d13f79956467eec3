"""Several batches of one set-up as one."""

from collections.abc import Iterable

import pandas as pd

from simlib.core.inputs.checks import listed
from simlib.core.measures.measure import ENDED
from simlib.study.checks import reading

_MUST_AGREE = ("game", "rules", "strategies", "start")


def join(batches: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """The games of batches that differ only in seed and size, each once, and with its `seed`."""
    if isinstance(batches, pd.DataFrame) or not (tables := listed("batches", batches)):
        raise ValueError("join takes a list of tables from simulate")
    for games in tables:
        with reading(games):
            if "game" not in games:
                raise ValueError("batches are joined by their column game, which one of these lacks")
        if differ := [key for key in _MUST_AGREE if games.attrs.get(key) != tables[0].attrs.get(key)]:
            raise ValueError(f"batches that differ in their {differ[0]} can be compared, but not joined")
    seeded = [games if "seed" in games else games.assign(seed=games.attrs["seed"]) for games in tables]
    if any(ENDED in games for games in tables):
        seeded = [games.assign(**{ENDED: games.get(ENDED, False)}) for games in seeded]
    table = pd.concat(seeded).drop_duplicates(ignore_index=True)
    if table.duplicated(["seed", "game"]).any():
        raise ValueError("one game has two results in these batches: a rule or a strategy has been edited")
    seeds = sorted(map(int, table.seed.unique()))
    table.attrs = tables[0].attrs | {"seed": seeds if seeds[1:] else seeds[0], "games": len(table)}
    return table
