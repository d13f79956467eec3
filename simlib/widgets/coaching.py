"""Hints, and the review after a game, in words."""

from typing import NamedTuple

from simlib.core.game import Advice, game_of
from simlib.core.rules import Value
from simlib.core.svg import Content, tag
from simlib.play.advice import review
from simlib.play.match import AnyMatch, Match
from simlib.widgets.controllers import CONTROLLERS
from simlib.widgets.review_chart import review_chart
from simlib.widgets.surface import html_button

SHOWN = 3
_POINT = 0.1  # In ranking mistakes, what a point counts for beside the goal.


def hint(match: AnyMatch, advice: list[Advice], goal: int | None) -> Content:
    position, aim = match.position, game_of(match.rules).aim(goal)
    how = "exact" if advice[0].exact else "estimated"
    buttons = []
    for each in advice[:SHOWN]:
        points = "" if each.points is None else f", {each.points:.1f} points expected"
        label = f"{each.chance:.1%}{points}. {position.describe(each.move).capitalize()}"
        buttons.append(html_button(label, f"play:{position.moves.index(each.move)}"))
    caveat = f" {advice[0].caveat}." if advice[0].caveat else ""
    heading = tag("b", f"Best moves, with the {how} chance of {aim}.")
    if advice[0].points is not None and not advice[0].chance:
        caveat = f" No move leads to {aim} now, so they go by points.{caveat}"
    return [tag("p", heading, " A star marks the first.", caveat), buttons]


class Review(NamedTuple):
    words: Content
    chart: Content
    better_moves: dict[int, Value]  # For the costliest turns, by the number of turns before them.
    experts_game: AnyMatch


def reviewed(match: AnyMatch, goal: int | None) -> Review:
    """Of the moves that people made, or of all if only strategies played."""
    table, controller = review(match, goal), CONTROLLERS[game_of(match.rules).name](match)
    by_people = [seat.strategy is None for seat in match.played_by]
    judged = table[by_people] if any(by_people) else table
    harm = judged.cost + _POINT * judged.get("points_cost", 0)
    costliest = judged.loc[harm[harm >= 0.005].nlargest(SHOWN).index]
    buttons, better_moves = [], {}
    for row in costliest.itertuples():
        points = f" and about {row.points_cost:.1f} points" if "points" in table else ""
        who = (
            f", by {controller.name(row.seat, row.player)},"
            if len(judged.groupby(["seat", "player"])) > 1
            else ""
        )
        label = f"Turn {row.turn}{who} cost {row.cost:.1%} ({'exact' if row.exact else 'estimated'}){points}."
        buttons.append(html_button(f"{label} Better was {row.best_move}.", f"go:{row.Index}"))
        before = match.turns[row.Index].before
        better_moves[row.Index] = next(
            move for move in before.moves if before.describe(move) == row.best_move
        )

    seats = [
        "expert" if number in set(judged.seat) or seat.strategy is None else seat
        for number, seat in enumerate(match.seats)
    ]
    experts: AnyMatch = Match(match.start or match.rules, seats, seed=match.seed, game=match.game).finish()
    words = [
        tag("p", tag("b", "Costliest moves" if buttons else "No move gave much away.")),
        buttons,
        tag("p", tag("b", "With expert playing, and the same luck: "), type(controller)(experts).outcome()),
        html_button("Watch expert's game", "swap"),
    ]
    names = [controller.name(number) for number in range(match.rules.seats)]
    return Review(words, review_chart(table, names, list(costliest.turn)), better_moves, experts)
