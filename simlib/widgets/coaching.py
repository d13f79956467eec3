"""Hints, and the review after a game, in words."""

from typing import Any, NamedTuple

from simlib import charts
from simlib.core.game import Advice
from simlib.core.svg import tag
from simlib.games import game_of
from simlib.play.advice import review
from simlib.play.match import Match
from simlib.widgets.hosts import Host
from simlib.widgets.surface import key

SHOWN = 3
_POINT = 0.1  # In ranking mistakes, what a point counts for beside a perfect game.


def hint(match: Match, advice: list[Advice]) -> Any:
    position, aim = match.position, game_of(match.rules).AIM
    how = "exact" if advice[0].exact else "estimated"
    buttons = []
    for each in advice[:SHOWN]:
        points = "" if each.points is None else f", {each.points:.1f} points expected"
        label = f"{each.chance:.1%}{points}. {position.describe(each.move).capitalize()}"
        buttons.append(key(label, f"play:{position.moves.index(each.move)}"))
    return [
        tag("p", tag("b", f"Best moves, with the {how} chance of {aim}."), " A star marks the first."),
        buttons,
    ]


class Review(NamedTuple):
    words: Any
    image: bytes
    experts_game: Match


def reviewed(match: Match, host: Host) -> Review:
    """Of the people's moves, or of everyone's if only strategies played."""
    table = review(match)
    judged = [number for number, seat in enumerate(match.seats) if seat.strategy is None] or range(
        len(match.seats)
    )
    ours = table[table.seat.isin(judged)]
    harm = ours.cost + _POINT * ours.get("points_cost", 0)
    costliest = ours.loc[harm[harm >= 0.005].nlargest(SHOWN).index]
    buttons = []
    for row in costliest.itertuples():
        points = f" and {row.points_cost:.1f} points" if "points" in table else ""
        label = f"Turn {row.turn} cost {row.cost:.1%}{points} ({'exact' if row.exact else 'estimated'}). "
        buttons.append(key(f"{label}Better was {row.best_move}.", f"go:{row.turn - 1}"))

    seats = ["expert" if number in judged else seat for number, seat in enumerate(match.seats)]
    experts = Match(match.rules, seats, seed=match.seed, game=match.game).finish()
    words = [
        tag("p", tag("b", "Costliest moves" if buttons else "No move gave much away.")),
        buttons,
        tag("p", tag("b", "With expert playing, and the same luck: "), host.outcome(experts)),
        key("Watch expert's game", "swap"),
    ]
    return Review(words, charts.chances(table, tuple(costliest.turn)).render(dpi=100), experts)
