"""`Measure`, which declares something to measure in a table of games."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import wraps
from numbers import Real
from typing import Literal, ParamSpec, get_args

import pandas as pd
from numpy.typing import ArrayLike

from simlib.core.inputs.checks import check_list, check_one_line, look_up_choice, short_repr
from simlib.core.measures.columns import read_flags
from simlib.core.measures.intervals import Span

P = ParamSpec("P")

Column = Callable[[pd.DataFrame], ArrayLike]  # A function that gives a value for each game of a table.
IfStopped = Literal["unknown", "at least", "at most", "settled"]

UNFINISHED = "unfinished"  # The name of the measure that a game must have if its games can fail to end.

# A table has each of these columns only if it is true for some game.
ENDED = "ended"  # A house rule ended the game with no winner.
SHARED = "shared_win"  # Several players won the game together.
LAPSED = "ban_lapsed"  # A rule banned every move in some turn, so that its ban could not be kept.

# A table of games has these two only if a rule offered a choice in some game.
OFFERS = "option_offers"
USES = "option_uses"


@dataclass(frozen=True)
class Measure:
    """Something to measure. `of` takes a table of games, and gives a value for each game.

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
    # The call that made it, as text, if a function with `@records_recipe` did.
    recipe: str = field(default="", init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        check_one_line("a measure's label", self.label)
        self._check_functions()
        self._check_quantile()
        if self.span is not None:
            object.__setattr__(self, "span", _parse_span(self.span))
        self._check_if_stopped()

    def _check_functions(self) -> None:
        for name in ("of", "per", "among", "less"):
            function = getattr(self, name)
            is_left_out = function is None and name != "of"
            if not is_left_out and not callable(function):
                raise ValueError(
                    f"{name} must be a function of the table of games, not {short_repr(function)}"
                )

    def _check_quantile(self) -> None:
        if self.quantile is None:
            return
        if not isinstance(self.quantile, Real) or not 0 < self.quantile < 1:
            raise ValueError(f"quantile must lie between 0 and 1, not {short_repr(self.quantile)}")
        if self.per:
            raise ValueError("a measure is a rate or a quantile: give per or quantile, not both")

    def _check_if_stopped(self) -> None:
        look_up_choice("if_stopped", self.if_stopped, dict.fromkeys(get_args(IfStopped)))
        if self.if_stopped in ("at least", "at most") and (self.per or self.among):
            raise ValueError(
                f"if_stopped={self.if_stopped!r} cannot go with per or among, since it does not say how "
                "those would have changed: give 'settled', or leave it out"
            )


Measures = Mapping[str, Measure]  # Measures by their names.


def _parse_span(span: Span) -> Span:
    """Check the span that a user gave, and return it as a tuple."""
    least, most = check_list("span", span, 2)
    are_numbers = isinstance(least, Real) and isinstance(most, Real)
    if not (are_numbers and float(least) < float(most)):
        raise ValueError(f"span must be a number and a higher one, not {short_repr(span)}")
    return least, most


def parse_user_measures(measures: Measures | None) -> dict[str, Measure]:
    """Check what a user gave as the argument `measures`, and return it as a dict."""
    if measures is None:
        return {}
    is_mapping = isinstance(measures, Mapping)
    if not is_mapping or not all(isinstance(measure, Measure) for measure in measures.values()):
        raise ValueError(
            f'measures must be a dict such as {{"quick": Measure(...)}}, not {short_repr(measures)}'
        )
    return {check_one_line("a measure's name", name): measure for name, measure in measures.items()}


def records_recipe(make_measure: Callable[P, Measure]) -> Callable[P, Measure]:
    """Decorate a built-in function that makes measures, so that each has that call as its `recipe`.

    The call's arguments say all about such a measure, so its results can be cached under its recipe.
    """

    @wraps(make_measure)
    def make_with_recipe(*arguments: P.args, **keywords: P.kwargs) -> Measure:
        measure = make_measure(*arguments, **keywords)
        object.__setattr__(measure, "recipe", repr((make_measure.__name__, arguments, keywords)))
        return measure

    return make_with_recipe


# What only a typed rule can bring about in a game. Each is measured wherever a table has its column.
HOUSE_FLAGS = {
    ENDED: Measure(
        "Games that a house rule ended",
        lambda games: read_flags(games, ENDED),
        percent=True,
        if_stopped="settled",
    ),
    SHARED: Measure(
        "Games with a shared win",
        lambda games: read_flags(games, SHARED),
        percent=True,
        if_stopped="settled",
    ),
    LAPSED: Measure(
        "Games in which a ban lapsed",
        lambda games: read_flags(games, LAPSED),
        percent=True,
        if_stopped="at least",
    ),
}
