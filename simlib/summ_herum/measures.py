"""What the study measures in a table of Summ herum's games, and more measures for a designer to ask for."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.core.inputs.checks import ORDINALS, check_int, check_positive
from simlib.core.measures.columns import has_seat_won, read_flags, win_matrix
from simlib.core.measures.measure import ENDED, SHARED, UNFINISHED, Measure, records_recipe
from simlib.summ_herum.boards.board import COLOUR_NAMES
from simlib.summ_herum.rules import Rules


def stopped_at_turn_limit(games: pd.DataFrame) -> pd.Series:
    """Return whether each game was stopped at the turn limit.

    A missing `winner` does not show that, since a shared win and a game that all lose have none either.
    """
    return games.winner.isna() & ~read_flags(games, ENDED) & ~read_flags(games, SHARED)


def _turns_played(games: pd.DataFrame) -> pd.Series:
    """Return the turns that each game played itself.

    A game from a given start counts all else from there, but its turns keep their numbers.
    """
    first_turn = games.attrs.get("start", {}).get("turn", 1)
    return games.turns - (first_turn - 1)


def _fewest_turns(games: pd.DataFrame) -> pd.Series:
    """Return the fewest turns that each game could last.

    A stopped game needs another turn, unless there is a typed rule, which might end it before the next move.
    """
    if "house" in games.attrs["rules"]:
        return games.turns
    return games.turns + stopped_at_turn_limit(games)


def _wins_of_seat(seat: int) -> Measure:
    return Measure(
        f"Wins of the {ORDINALS[seat]} player",
        lambda games: has_seat_won(games, seat),
        percent=True,
        if_stopped="settled",
        definition="Of all games played. A shared win counts in full, and an unfinished game is nobody's.",
    )


MEASURES = {
    "turns": Measure(
        "Mean turns",
        lambda games: games.turns,
        if_stopped="at least",
        definition="Turns of all players together.",
    ),
    "median_turns": Measure(
        "Median turns",
        lambda games: games.turns,
        quantile=0.5,
        if_stopped="at least",
        definition="Half of all games are no longer.",
    ),
    "long_turns": Measure(
        "Turns of a long game",
        lambda games: games.turns,
        quantile=0.95,
        if_stopped="at least",
        definition="One game in twenty is longer.",
    ),
    "captures": Measure(
        "Captures a game",
        lambda games: games.captures,
        if_stopped="at least",
        definition="Bees that the frog caught.",
    ),
    "captures_per_turn": Measure(
        "Turns with a capture",
        lambda games: games.captures,
        per=_turns_played,
        percent=True,
        if_stopped="settled",
        definition="Captures divided by the turns played.",
    ),
    "capture_rate": Measure(
        "Waking rolls that capture",
        lambda games: games.captures,
        per=lambda games: games.waking_rolls,
        percent=True,
        if_stopped="settled",
        definition="Captures divided by the coloured rolls on which the frog moved.",
    ),
    "fresh_captures": Measure(
        "Captures straight out of the hive",
        lambda games: games.fresh_captures,
        per=lambda games: games.captures,
        percent=True,
        if_stopped="settled",
        definition="Captures of a bee that left the hive in its owner's latest move, of all captures.",
    ),
    "passes": Measure(
        "Passes a game",
        lambda games: games.passes,
        if_stopped="at least",
        definition="Turns in which no bee flew.",
    ),
    **{f"wins_{seat}": _wins_of_seat(seat) for seat in range(4)},
    UNFINISHED: Measure(
        "Unfinished games",
        stopped_at_turn_limit,
        percent=True,
        if_stopped="settled",
        definition="Games stopped at the turn limit.",
    ),
}


def measures_for(seats: int) -> dict[str, Measure]:
    """Return the measures for so many players, which leave out the wins of empty seats."""
    of_empty_seats = [f"wins_{seat}" for seat in range(seats, 4)]
    return {name: measure for name, measure in MEASURES.items() if name not in of_empty_seats}


def _describe_duration(amount: float, unit: str) -> str:
    """Return words such as "1 minute" or "2.5 minutes"."""
    number = f"{amount:g}"
    return f"1 {unit}" if number == "1" else f"{number} {unit}s"


@records_recipe
def minutes(*, seconds_a_turn: float = 10, quantile: float | None = None) -> Measure:
    """Return the measure of a game's length at this pace: the mean, or a quantile such as 0.5."""
    pace = check_positive("seconds_a_turn", seconds_a_turn)
    if quantile is None:
        label = "Mean minutes"
    else:
        label = f"Minutes within which {100 * check_positive('quantile', quantile):g}% of games end"
    return Measure(
        f"{label}, at {_describe_duration(pace, 'second')} a turn",
        lambda games: games.turns * pace / 60,
        quantile=quantile,
        if_stopped="at least",
    )


@records_recipe
def over_within(minutes: float, *, seconds_a_turn: float = 10) -> Measure:
    """Return the measure of the share of games that end within so many minutes at this pace."""
    limit = check_positive("minutes", minutes)
    pace = check_positive("seconds_a_turn", seconds_a_turn)
    limit_in_words = _describe_duration(limit, "minute")
    return Measure(
        f"Games finished within {limit_in_words}, at {_describe_duration(pace, 'second')} a turn",
        # Rounding keeps an error in the last digit from costing a whole turn.
        lambda games: _fewest_turns(games) <= round(60 * limit / pace, 9),
        percent=True,
        if_stopped="at most",
    )


@records_recipe
def seat_edge(seat: int) -> Measure:
    """Return the measure of a seat's share of the games that were won, less a fair share.

    A fair share is the mean of all the seats' shares. The measure is undefined if nobody sits there.
    """
    seat = check_int("seat", seat, 0, 3)
    return _edge(f"the {ORDINALS[seat]} player", lambda rules: seat if seat < rules.players else None)


@records_recipe
def colour_edge(colour: int) -> Measure:
    """Return `seat_edge` for whichever seat has this colour.

    To tell the colour's effect from the seat's, sweep over `colours`.
    """
    colour = check_int("colour", colour, 0, 3)
    return _edge(
        COLOUR_NAMES[colour],
        lambda rules: rules.seat_colours.index(colour) if colour in rules.seat_colours else None,
    )


def _edge(whose: str, seat_under: Callable[[Rules], int | None]) -> Measure:
    """Return the measure of one seat's edge. `seat_under` finds the seat under a table's rules, or None."""

    def seat_in(games: pd.DataFrame) -> int | None:
        return seat_under(Rules.from_dict(games.attrs["rules"]))

    def wins(games: pd.DataFrame) -> NDArray[np.bool_] | NDArray[np.float64]:
        has_won = has_seat_won(games, seat_in(games) or 0)
        players = games.attrs["rules"]["players"]
        if not read_flags(games, SHARED).any():
            return has_won
        # Each winner after the first raises the fair share of that game.
        further_winners = win_matrix(games, players).sum(axis=1) - 1
        return has_won - further_winners / players

    def is_counted(games: pd.DataFrame) -> pd.Series:
        has_winner = games.winner.notna() | read_flags(games, SHARED)
        return has_winner & (seat_in(games) is not None)

    return Measure(
        f"Wins of {whose} above a fair share",
        wins,
        among=is_counted,
        less=lambda games: 1 / games.attrs["rules"]["players"],
        percent=True,
        if_stopped="settled",
    )
