"""Several batches of one set-up as one."""

from collections.abc import Iterable

import pandas as pd

from simlib.core.game.game import SetUp, rules_from
from simlib.core.inputs.checks import flag, listed
from simlib.core.measures.measure import RULED_ENDS, marked
from simlib.core.measures.winners import won
from simlib.study.checks import reading
from simlib.study.summary import caveats_of

_MUST_AGREE = ("game", "rules", "strategies", "start")


def join(batches: Iterable[pd.DataFrame], *, same_code: bool = False) -> pd.DataFrame:
    """The games of batches that differ only in seed and size, each once, and with its `seed`.

    Batches are refused unless their tables show that the same code played them. With `same_code=True` you
    say that it did, as after an edit that changes no game.
    """
    if isinstance(batches, pd.DataFrame) or not (tables := listed("batches", batches)):
        raise ValueError("join takes a list of tables from simulate")
    for games in tables:
        with reading(games):
            if "game" not in games:
                raise ValueError("batches are joined by their column game, which one of these lacks")
        if differ := [key for key in _MUST_AGREE if _part(games, key) != _part(tables[0], key)]:
            raise ValueError(f"batches that differ in their {differ[0]} can be compared, but not joined")
    if not flag("same_code", same_code):
        _check_code([games.attrs for games in tables])
    seeded = [games if "seed" in games else games.assign(seed=games.attrs["seed"]) for games in tables]
    columns = {name for games in tables for name in games}  # Some are only there if a game needs them.
    ends, seats = (
        [name for name in RULED_ENDS if name in columns],
        [n for n in range(4) if f"won_{n}" in columns],
    )
    filled = [
        games.assign(
            **{f"won_{n}": won(games, n) for n in seats}, **{name: marked(games, name) for name in ends}
        )
        for games in seeded
    ]
    table = pd.concat(filled).drop_duplicates(ignore_index=True)
    if table.duplicated(["seed", "game"]).any():
        raise ValueError("one game has two results in these batches: a rule or a strategy has been edited")
    seeds = sorted(map(int, table.seed.unique()))
    table.attrs = tables[0].attrs | {"seed": seeds if seeds[1:] else seeds[0], "games": len(table)}
    table.attrs |= caveats_of(*(games.attrs for games in tables))
    return table


def _check_code(setups: list[SetUp]) -> None:
    """Refuse batches whose rules and strategies have the same names, but may not have played alike."""
    first = setups[0]
    if "planner" in first["strategies"] and any(each["version"] != first["version"] for each in setups):
        cause = "they come from different versions of simlib, in which planner may play differently"
    elif first.get("built_in") and not first["rules"].get("house"):
        return
    elif len({each["code"] for each in setups if "code" in each}) > 1:
        cause = "your rule or strategy, or a variable that it reads, has changed between them"
    elif any("code" not in each for each in setups) and any(each["seed"] != first["seed"] for each in setups):
        cause = "a table from before version 0.4 does not record the code of your rule or strategy"
    else:
        return
    raise ValueError(
        f"cannot join these batches, since {cause}. If you know that they play alike, pass same_code=True"
    )


def _part(games: pd.DataFrame, key: str) -> object:
    """A table from before some rule was added was played at that rule's default."""
    return rules_from(games.attrs).to_dict() if key == "rules" else games.attrs.get(key)
