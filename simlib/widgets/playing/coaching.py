"""Hints, and the review after a game, in words."""

from typing import Any, NamedTuple

from simlib.core.game.game import Advice, game_of
from simlib.play.advice import review
from simlib.play.match import AnyMatch, Match
from simlib.svg import Content, tag
from simlib.widgets.parts.surface import html_button
from simlib.widgets.playing.controllers import CONTROLLERS
from simlib.widgets.playing.controllers.controller import capital
from simlib.widgets.playing.review_chart import review_chart

SHOWN = 3
_LEAST_CHANCE, _LEAST_POINTS = 0.005, 0.05  # A move that costs less of both is no mistake.
_POINT = 0.1  # In ranking mistakes, what a point counts for beside the goal.


def hint(match: AnyMatch, advice: list[Advice], goal: int | None) -> Content:
    position, aim = match.position, game_of(match.rules).aim(match.rules, goal)
    how = "exact" if advice[0].exact else "estimated"
    buttons = []
    for each in advice[:SHOWN]:
        points = "" if each.points is None else f", {each.points:.1f} points expected"
        words = position.describe(each.move)
        label = f"{_percent(each.chance)}{points}. {words if position.question else capital(words)}"
        buttons.append(html_button(label, f"play:{position.moves.index(each.move)}"))
    caveat = f" {advice[0].caveat}." if advice[0].caveat else ""
    heading = tag("b", f"Best {'answers' if position.question else 'moves'}, with the {how} chance of {aim}.")
    if advice[0].points is not None and not advice[0].chance:
        caveat = f" No move leads to {aim} now, so they go by points.{caveat}"
    return [tag("p", heading, " A star marks the first.", caveat), buttons]


def _percent(chance: float) -> str:
    """Rounding never turns a chance into none, or into a certainty."""
    if 1e-9 < chance < 0.001:
        return "Under 0.1%"
    return "Over 99.9%" if 0.999 < chance < 1 - 1e-9 else f"{chance:.1%}"


def _cost(chance: float, points: float, exact: bool) -> str:
    """Only what is large enough to show."""
    parts = [f"{chance:.1%} ({'exact' if exact else 'estimated'})"] if chance >= 0.001 else []
    return " and ".join(parts + ([f"about {points:.1f} points"] if points >= _LEAST_POINTS else []))


class Review(NamedTuple):
    words: Content
    chart: Content
    better_moves: dict[int, Any]  # For the costliest turns, by the number of turns before them.
    experts_game: AnyMatch


def reviewed(match: AnyMatch, goal: int | None) -> Review:
    """Of the moves that people made, or of all if only strategies played."""
    # Any learning of the rules then reports its own progress, which inside the review would be hidden.
    game_of(match.rules).advise(match.turns[0].before, goal)
    table, controller = review(match, goal), CONTROLLERS[game_of(match.rules).name](match)
    by_people = [seat.strategy is None for seat in match.played_by]
    judged = table[by_people] if any(by_people) else table
    judged = judged.assign(points_cost=judged.get("points_cost", 0.0))
    mistakes = judged[(judged.cost >= _LEAST_CHANCE) | (judged.points_cost >= _LEAST_POINTS)]
    costliest = mistakes.loc[(mistakes.cost + _POINT * mistakes.points_cost).nlargest(SHOWN).index]
    buttons, better_moves, of_several = [], {}, len(judged.groupby(["seat", "player"])) > 1
    for row in costliest.itertuples():
        who = f", by {controller.name(row.seat, row.player)}," if of_several else ""
        label = f"Turn {row.turn}{who} cost {_cost(row.cost, row.points_cost, row.exact)}."
        before = match.turns[row.Index].before
        asked = f" {before.question}" if before.question else ""
        buttons.append(html_button(f"{label}{asked} Better was {row.best_move}.", f"go:{row.Index}"))
        better_moves[row.Index] = next(
            move for move in before.moves if before.describe(move) == row.best_move
        )

    model = "planner" if match.rules.house else "expert"
    seats = [
        model if number in set(judged.seat) or seat.strategy is None else seat
        for number, seat in enumerate(match.seats)
    ]
    experts: AnyMatch = Match(match.start or match.rules, seats, seed=match.seed, game=match.game).finish()
    words = [
        tag("p", tag("b", "Costliest moves" if buttons else "No move gave much away.")),
        buttons,
        tag("p", tag("b", f"With {model} playing, and the same luck: "), type(controller)(experts).outcome()),
        html_button(f"Watch {model}'s game", "swap"),
    ]
    names = [controller.name(number) for number in range(match.rules.seats)]
    return Review(words, review_chart(table, names, list(costliest.index)), better_moves, experts)
