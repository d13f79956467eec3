"""`playtests_needed`."""

from statistics import NormalDist

import numpy as np
import pandas as pd

from simlib.batch.chunks import Strategies
from simlib.core.game.game import game_of
from simlib.core.inputs.checks import whole
from simlib.core.measures.intervals import Z, linearised
from simlib.core.rules.rules import BaseRules
from simlib.core.system import interrupts
from simlib.playtests.model import NOTED, Floats, Noted, default_player, simulated
from simlib.study.summary import annotated, caveats_of

POWER = 0.8


@interrupts.deferred()
def playtests_needed(
    first: BaseRules,
    second: BaseRules,
    strategy: Strategies | None = None,
    *,
    games: int = 20_000,
    seed: int = 0,
) -> pd.DataFrame:
    """For each measure, the `playtests` of each design that would tell them apart four times in five.

    That is by a two-sided test at 5%, on a measure chosen beforehand. `low` and `high` are the 95% interval
    that so many simulated `games` leave. Where those show no difference, only `low` is known. Where the
    turn limit stops games, a mean is only a bound: it is missing, and `why` gives the bound.
    """
    if game_of(first) is not game_of(second):
        raise ValueError(f"cannot compare {game_of(first).title} with {game_of(second).title}")
    strategy, games = default_player(first) if strategy is None else strategy, whole("games", games, 2, 10**7)
    models, rows = [simulated(rules, strategy, games, seed) for rules in (first, second)], {}
    stopped = [bool(model.stopped.any()) for model in models]
    for name, noted in NOTED.items():
        one, other = (_by_game(noted, model) for model in models)
        if name in ("turns", "captures") and any(stopped):
            means = [each.mean() for each in (one, other)]
            words = (
                f"over {np.floor(10 * each) / 10:,.1f}" if cut else f"{each:,.1f}"
                for cut, each in zip(stopped, means, strict=True)
            )
            why = f"the turn limit stops games, so the means are {' and '.join(words)}: raise the limit"
            rows[name] = (*np.where(stopped, np.nan, means), np.nan, np.nan, np.nan, why)
        elif name != "minutes" and (variance := one.var() + other.var()) > 0:
            gap, half = abs(other.mean() - one.mean()), Z * (variance / games) ** 0.5
            gaps = [gap, gap + half, gap - half] if gap > half else [np.nan, gap + half, np.nan]
            rows[name] = (one.mean(), other.mean(), *_games_for(np.array(gaps), variance), "")
    table = pd.DataFrame.from_dict(
        rows, "index", columns=["first", "second", "playtests", "low", "high", "why"]
    )
    table = table.rename_axis("measure").sort_values(["playtests", "low"], kind="stable")
    setup = models[1].attrs | {"against": models[0].attrs} | caveats_of(*(model.attrs for model in models))
    setup["differences"] = _differences(first, second)
    return annotated(table.assign(games=games, seed=seed), setup)


def _differences(first: BaseRules, second: BaseRules) -> list[str]:
    """Return the fields in which the two designs differ, since two boards or rules may share a name."""
    changed = first.changes() | second.changes()
    return [name for name in changed if getattr(first, name) != getattr(second, name)]


def _by_game(noted: Noted, games: pd.DataFrame) -> Floats:
    """A game that does not count, such as one that nobody won, still takes a playtest."""
    top, bottom = noted.parts(games)
    known = ~np.isnan(top + bottom)
    return linearised(np.where(known, top, 0), np.where(known, bottom, 0))


def _games_for(gaps: Floats, variance: float) -> Floats:
    """The normal formula, with Guenther's correction for a spread that the same games must estimate."""
    return np.maximum(np.ceil((Z + NormalDist().inv_cdf(POWER)) ** 2 * variance / gaps**2 + Z**2 / 4), 3)
