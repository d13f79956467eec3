"""The tables that `simulate` and `trace` give, made from the loop's records."""

import numpy as np
import pandas as pd

from simlib.core.compiler.jit import Records
from simlib.core.measures.columns import named, optional
from simlib.summ_herum.boards.board import FACES
from simlib.summ_herum.engine import BLOSSOM, HIVE, POCKET
from simlib.summ_herum.loop import COUNTS
from simlib.summ_herum.rules import Rules


def games_table(rules: Rules, rows: Records) -> pd.DataFrame:
    seats = range(rules.players)
    return pd.DataFrame(
        {"winner": optional(rows["winner"]), "turns": rows["turns"]}
        | {"captures": rows["captures"].sum(axis=1, dtype="i4")}
        | {name: rows[name] for name in COUNTS}
        | {f"{name}_{seat}": rows[name][:, seat] for name in ("drops", "captures") for seat in seats}
    )


def turns_table(turns: Records) -> pd.DataFrame:
    def place(name: str) -> dict[str, pd.api.extensions.ExtensionArray]:
        at = turns[name]
        kind = np.select([at < POCKET, at < HIVE, at == HIVE, at == BLOSSOM], range(4), -1)
        return {
            name: named(kind, ("ring", "pocket", "hive", "blossom")),
            f"{name}_square": optional(np.where(at < HIVE, at % POCKET, -1)),
        }

    return pd.DataFrame(
        {name: turns[name] for name in ("game", "turn", "seat", "choices", "pips")}
        | {"face": named(turns["face"], FACES), "frog_first": turns["frog_first"]}
        | place("start")
        | place("end")
        | {"woke": turns["woke"], "tongue": turns["tongue"], "victim": optional(turns["victim"])}
        | {"fresh_capture": turns["fresh"], "drops": turns["drops"], "leader": optional(turns["leader"])}
    )
