"""Row checks, which tell whether each row of a table is a game that its rules can give.

They are for rows that no digest vouches for: those of a file that has changed or has no digests, and those
of a table in memory. They cannot tell whether a table has changed, which is the job of `digests`.
"""

import numpy as np
import pandas as pd

from simlib.core.game.game import game_named, rules_from_setup


def check_rows_possible(games: pd.DataFrame, *, ranges_only: bool = False) -> None:
    """Refuse a table of games that has a row which its rules cannot give. Any other table passes.

    With `ranges_only`, the columns may have any types, and the checks that hold only for standard games
    are left out. A standard game has no typed rule and no given start.
    """
    has_setup = "game" in games.attrs and "rules" in games.attrs
    if not has_setup or not has_game_numbers(games):
        return
    game = game_named(games.attrs["game"])
    rules = rules_from_setup(games.attrs)
    template = game.games_table(rules, np.zeros(0, game.game_record_type))
    if not set(template) <= set(games):
        return
    if not ranges_only and not games.dtypes[template.columns].equals(template.dtypes):
        return  # It was saved with other types, as sums or means of games are.

    # A NaN would fail a check, where a missing value passes.
    nullable = {name: games[name].astype("Float64") for name in template if games[name].dtype.kind == "f"}
    is_standard = not (ranges_only or rules.house or "start" in games.attrs)
    for requirement, holds in game.row_checks(rules, games.assign(**nullable), is_standard).items():
        bad_rows = np.flatnonzero(~holds.to_numpy(bool, na_value=True))
        if len(bad_rows):
            raise ValueError(f"row {bad_rows[0] + 1:,} cannot be a game under its rules, since {requirement}")


def has_game_numbers(table: pd.DataFrame) -> bool:
    """Tell whether a table has the numbers of its games, as a column or in its index."""
    return "game" in (*table, *table.index.names)
