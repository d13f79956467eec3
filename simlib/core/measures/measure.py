"""Something to measure in a table of games."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import wraps
from numbers import Real
from typing import Literal, ParamSpec, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from simlib.core.inputs.checks import brief, listed, one_line, one_of
from simlib.core.measures.intervals import Span

P = ParamSpec("P")
Column = Callable[[pd.DataFrame], ArrayLike]
IfStopped = Literal["unknown", "at least", "at most", "settled"]

UNFINISHED = "unfinished"  # The name of the measure that a game must have if its games can fail to end.
ENDED = "ended"  # The column of a batch in which a house rule ended some game with no winner,
SHARED = "shared_win"  # and of one in which several players won some game together.


@dataclass(frozen=True)
class Measure:
    """`of` takes a table of games, and gives a value for each.

    True and false give a share of games, and numbers give a mean. With `per` it is a rate: one sum divided by
    the other. With `quantile`, such as 0.5, it is that quantile. Only the games `among` which it is measured
    count, and of those only the ones whose number is not missing. A missing truth counts as false.

    `if_stopped` says what the value of a game means if the turn limit stopped that game. By default it is
    "unknown", so the game might have come to anything. With "at least" the value could only have risen, and
    with "at most" it could only have fallen. With "settled" the game counts as it stands.
    """

    label: str
    of: Column
    _: KW_ONLY
    per: Column | None = None
    quantile: float | None = None
    among: Column | None = None
    percent: bool | None = None  # Whether it is shown as a percentage. By default only a share is.
    less: Callable[[pd.DataFrame], float] | None = None  # A fixed amount to take off, such as a fair share.
    span: Span | None = None  # The least and the most that it can be.
    if_stopped: IfStopped = "unknown"
    definition: str = ""
    recipe: str = field(default="", init=False, repr=False, compare=False)  # See `built_in`.

    def __post_init__(self) -> None:
        one_line("a measure's label", self.label)
        for name in ("of", "per", "among", "less"):
            if not callable(given := getattr(self, name)) and (given is not None or name == "of"):
                raise ValueError(f"{name} must be a function of the table of games, not {brief(given)}")
        if self.quantile is not None:
            if not isinstance(self.quantile, Real) or not 0 < self.quantile < 1:
                raise ValueError(f"quantile must lie between 0 and 1, not {brief(self.quantile)}")
            if self.per:
                raise ValueError("a measure is a rate or a quantile: give per or quantile, not both")
        if self.span is not None:
            least, most = listed("span", self.span, 2)
            if not (isinstance(least, Real) and isinstance(most, Real) and float(least) < float(most)):
                raise ValueError(f"span must be a number and a higher one, not {brief(self.span)}")
            object.__setattr__(self, "span", (least, most))
        one_of("if_stopped", self.if_stopped, dict.fromkeys(get_args(IfStopped)))
        if self.if_stopped in ("at least", "at most") and (self.per or self.among):
            raise ValueError(
                f"if_stopped={self.if_stopped!r} cannot go with per or among, since it does not say how "
                "those would have changed: give 'settled', or leave it out"
            )


def built_in(make: Callable[P, Measure]) -> Callable[P, Measure]:
    """For a function of ours that makes measures. Its arguments say all about one, so it can be cached."""

    @wraps(make)
    def with_recipe(*arguments: P.args, **named: P.kwargs) -> Measure:
        measure = make(*arguments, **named)
        object.__setattr__(measure, "recipe", repr((make.__name__, arguments, named)))
        return measure

    return with_recipe


Measures = Mapping[str, Measure]


def marked(games: pd.DataFrame, column: str) -> NDArray[np.bool_]:
    """A column of true and false that a table only has if some game needs it."""
    return games[column].to_numpy(bool, na_value=False) if column in games else np.zeros(len(games), bool)


# Ends that only a typed rule can give. Each is a measure wherever a table has its column.
RULED_ENDS = {
    ENDED: Measure(
        "Games that a house rule ended",
        lambda games: marked(games, ENDED),
        percent=True,
        if_stopped="settled",
    ),
    SHARED: Measure(
        "Games with a shared win", lambda games: marked(games, SHARED), percent=True, if_stopped="settled"
    ),
}


def own_measures(measures: Measures | None) -> dict[str, Measure]:
    """The checked form of a user's argument `measures`."""
    if measures is None:
        return {}
    if not isinstance(measures, Mapping) or not all(isinstance(each, Measure) for each in measures.values()):
        raise ValueError(f'measures must be a dict such as {{"quick": Measure(...)}}, not {brief(measures)}')
    return {one_line("a measure's name", name): measure for name, measure in measures.items()}
