"""The tables that `simulate` and `trace` give, made from the loop's records."""

import numpy as np
import pandas as pd

from simlib.core.compiler.jit import Records
from simlib.core.measures.columns import named, optional
from simlib.crocodile_hop.engine import NOBODY, NOWHERE
from simlib.crocodile_hop.rules import COLUMNS, RANKS, Suit

CAUSES = ("eaten", "water")
SUITS = [str(suit) for suit in Suit]


def games_table(rows: Records) -> pd.DataFrame:
    is_small = not len(rows) or abs(rows["score"]).max() < 128  # Only a rule's bonus needs more than a byte.
    columns = {"score": rows["score"].astype("i1" if is_small else "i2")}
    for frog, suit in enumerate(SUITS):
        lived = rows["lost_turn"][:, frog] == 0
        columns[f"{suit}_lived"] = lived
        columns[f"{suit}_lost_turn"] = optional(rows["lost_turn"][:, frog] - lived)
        columns[f"{suit}_cause"] = named(rows["cause"][:, frog] - lived, CAUSES)
    return pd.DataFrame(columns, copy=False)


def turns_table(turns: Records) -> pd.DataFrame:
    def cell(name: str) -> dict[str, pd.arrays.IntegerArray]:
        parts = np.where(turns[name] == NOWHERE, -1, np.divmod(turns[name], COLUMNS)).astype("i1")
        return {f"{name}_row": optional(parts[0]), f"{name}_column": optional(parts[1])}

    hopped = turns["frog"] != NOBODY
    return pd.DataFrame(
        {name: turns[name] for name in ("game", "turn", "choices", "pile")}
        | {"rank": named(turns["tile"] // COLUMNS, RANKS), "suit": named(turns["suit"], SUITS)}
        | cell("tile")
        | {"frog": named(np.where(hopped, turns["frog"], -1), SUITS)}
        | cell("start")
        | cell("landing")
        | {"water": hopped & (turns["landing"] == NOWHERE)}
        | {"tiles_0": turns["left"], "tiles_1": turns["right"], "score": turns["score"]}
    )
