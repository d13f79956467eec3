"""What the study measures in a table of Summ herum's games, and more measures for a designer to ask for."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.core.inputs.checks import ORDINALS, positive, whole
from simlib.core.measures.measure import ENDED, SHARED, UNFINISHED, Measure, built_in, marked
from simlib.core.measures.winners import winners, won
from simlib.summ_herum.boards.board import COLOUR_NAMES
from simlib.summ_herum.rules import Rules


def unfinished(games: pd.DataFrame) -> pd.Series:
    """Games that reached the turn limit. A shared win, and a game that all lose, have no `winner` either."""
    return games.winner.isna() & ~marked(games, ENDED) & ~marked(games, SHARED)


def _turns_played(games: pd.DataFrame) -> pd.Series:
    """Other counts begin at a given start, but turns keep their numbers."""
    return games.turns - (games.attrs.get("start", {}).get("turn", 1) - 1)


def _fewest_turns(games: pd.DataFrame) -> pd.Series:
    """Return the least that each game could last.

    A stopped game needs another turn, unless there is a typed rule, which might end it before the next move.
    """
    return games.turns if "house" in games.attrs["rules"] else games.turns + unfinished(games)


def _wins(seat: int) -> Measure:
    return Measure(
        f"Wins of the {ORDINALS[seat]} player",
        lambda games: won(games, seat),
        percent=True,
        if_stopped="settled",
        definition="Of all games played. A shared win counts in full, and an unfinished game is nobody's.",
    )


MEASURES = {
    "turns": Measure(
        "Mean turns",
        lambda g: g.turns,
        if_stopped="at least",
        definition="Turns of all players together.",
    ),
    "median_turns": Measure(
        "Median turns",
        lambda g: g.turns,
        quantile=0.5,
        if_stopped="at least",
        definition="Half of all games are no longer.",
    ),
    "long_turns": Measure(
        "Turns of a long game",
        lambda g: g.turns,
        quantile=0.95,
        if_stopped="at least",
        definition="One game in twenty is longer.",
    ),
    "captures": Measure(
        "Captures a game",
        lambda g: g.captures,
        if_stopped="at least",
        definition="Bees that the frog caught.",
    ),
    "captures_per_turn": Measure(
        "Turns with a capture",
        lambda g: g.captures,
        per=_turns_played,
        percent=True,
        if_stopped="settled",
        definition="Captures divided by the turns played.",
    ),
    "capture_rate": Measure(
        "Waking rolls that capture",
        lambda g: g.captures,
        per=lambda g: g.waking_rolls,
        percent=True,
        if_stopped="settled",
        definition="Captures divided by the coloured rolls on which the frog moved.",
    ),
    "fresh_captures": Measure(
        "Captures straight out of the hive",
        lambda g: g.fresh_captures,
        per=lambda g: g.captures,
        percent=True,
        if_stopped="settled",
        definition="Captures of a bee that left the hive in its owner's latest move, of all captures.",
    ),
    "passes": Measure(
        "Passes a game", lambda g: g.passes, if_stopped="at least", definition="Turns in which no bee flew."
    ),
    **{f"wins_{seat}": _wins(seat) for seat in range(4)},
    UNFINISHED: Measure(
        "Unfinished games",
        unfinished,
        percent=True,
        if_stopped="settled",
        definition="Games stopped at the turn limit.",
    ),
}


def measures_for(seats: int) -> dict[str, Measure]:
    absent = [f"wins_{seat}" for seat in range(seats, 4)]
    return {name: measure for name, measure in MEASURES.items() if name not in absent}


def _duration(amount: float, unit: str) -> str:
    """Return words such as "1 minute" or "2.5 minutes"."""
    number = f"{amount:g}"
    return f"1 {unit}" if number == "1" else f"{number} {unit}s"


@built_in
def minutes(*, seconds_a_turn: float = 10, quantile: float | None = None) -> Measure:
    """A game's length at this pace: the mean, or a quantile such as 0.5 for the median."""
    pace = positive("seconds_a_turn", seconds_a_turn)
    if quantile is None:
        label = "Mean minutes"
    else:
        label = f"Minutes within which {100 * positive('quantile', quantile):g}% of games end"
    return Measure(
        f"{label}, at {_duration(pace, 'second')} a turn",
        lambda games: games.turns * pace / 60,
        quantile=quantile,
        if_stopped="at least",
    )


@built_in
def over_within(minutes: float, *, seconds_a_turn: float = 10) -> Measure:
    """The share of games that end within so many minutes at this pace."""
    limit, pace = positive("minutes", minutes), positive("seconds_a_turn", seconds_a_turn)
    return Measure(
        f"Games finished within {_duration(limit, 'minute')}, at {_duration(pace, 'second')} a turn",
        lambda games: _fewest_turns(games) <= round(60 * limit / pace, 9),
        percent=True,
        if_stopped="at most",
    )


@built_in
def seat_edge(seat: int) -> Measure:
    """A seat's share of the games that were won, less a fair share, which is the mean of all the seats'.

    It is undefined if nobody sits there.
    """
    seat = whole("seat", seat, 0, 3)
    return _edge(f"the {ORDINALS[seat]} player", lambda rules: seat if seat < rules.players else None)


@built_in
def colour_edge(colour: int) -> Measure:
    """`seat_edge` for whichever seat has this colour. To tell colour from seat, sweep over `colours`."""
    colour = whole("colour", colour, 0, 3)
    return _edge(
        COLOUR_NAMES[colour],
        lambda rules: rules.seat_colours.index(colour) if colour in rules.seat_colours else None,
    )


def _edge(whose: str, seat_under: Callable[[Rules], int | None]) -> Measure:
    def seat(games: pd.DataFrame) -> int | None:
        return seat_under(Rules.from_dict(games.attrs["rules"]))

    def wins(games: pd.DataFrame) -> NDArray[np.bool_] | NDArray[np.float64]:
        """Each winner after the first raises the fair share of that game."""
        own, players = won(games, seat(games) or 0), games.attrs["rules"]["players"]
        return (
            own - (winners(games, players).sum(axis=1) - 1) / players if marked(games, SHARED).any() else own
        )

    return Measure(
        f"Wins of {whose} above a fair share",
        wins,
        among=lambda games: (games.winner.notna() | marked(games, SHARED)) & (seat(games) is not None),
        less=lambda games: 1 / games.attrs["rules"]["players"],
        percent=True,
        if_stopped="settled",
    )
