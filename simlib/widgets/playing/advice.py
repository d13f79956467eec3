"""A board's hints, and its review of a finished game, as words and buttons."""

from typing import Any, NamedTuple

import pandas as pd

from simlib.core.game.game import Advice, game_of
from simlib.play.advice import review
from simlib.play.match import AnyMatch, Match
from simlib.svg import Content, Markup, tag
from simlib.widgets.parts.display import html_button
from simlib.widgets.playing.controllers import CONTROLLERS
from simlib.widgets.playing.controllers.controller import capitalise_first
from simlib.widgets.playing.review_chart import review_chart

_MOVES_SHOWN = 3  # A hint lists so many of the best moves, and a review so many of the costliest.

# A move is a mistake if it costs at least this much chance, or at least this many points.
_MISTAKE_IN_CHANCE = 0.005
_MISTAKE_IN_POINTS = 0.05
_CHANCE_PER_POINT = 0.1  # When mistakes are ranked, a point counts as this much chance.

_SMALLEST_CHANCE_SHOWN = 0.001
_ROUNDING = 1e-9


# Hints


def hint_content(match: AnyMatch, advice: list[Advice], goal: int | None) -> Content:
    """Return a heading, and a button for each of the best moves. `advice` has the best first."""
    position = match.position
    aim = game_of(match.rules).aim(match.rules, goal)
    best = advice[0]
    noun = "answers" if position.question else "moves"
    heading = tag("b", f"Best {noun}, with the {_exactness(best.exact)} chance of {aim}.")
    remarks = " A star marks the first."
    if best.points is not None and not best.chance:
        remarks += f" No move leads to {aim} now, so they go by points."
    if best.caveat:
        remarks += f" {best.caveat}."
    buttons = [_hint_button(position, move_advice) for move_advice in advice[:_MOVES_SHOWN]]
    return [tag("p", heading, remarks), buttons]


def _hint_button(position: Any, advice: Advice) -> Markup:
    """Return a button that plays a move, and says what the move is worth."""
    worth = _format_chance(advice.chance)
    if advice.points is not None:
        worth += f", {advice.points:.1f} points expected"
    description = position.describe(advice.move)
    if not position.question:  # An answer is in the rule's own words, which stay as they are.
        description = capitalise_first(description)
    return html_button(f"{worth}. {description}", f"play:{position.moves.index(advice.move)}")


def _format_chance(chance: float) -> str:
    """Return a chance in percent. Rounding never turns it into none, or into a certainty."""
    if _ROUNDING < chance < _SMALLEST_CHANCE_SHOWN:
        return "Under 0.1%"
    if 1 - _SMALLEST_CHANCE_SHOWN < chance < 1 - _ROUNDING:
        return "Over 99.9%"
    return f"{chance:.1%}"


def _exactness(is_exact: bool) -> str:
    return "exact" if is_exact else "estimated"


# The review


class Review(NamedTuple):
    """All that a board shows of a finished game's review."""

    words: Content
    chart: Content
    better_moves: dict[int, Any]  # The best move in place of each costly one, by the steps played before it.
    model_game: AnyMatch  # The game with the same luck, and a strong strategy in the reviewed seats.


def make_review(match: AnyMatch, goal: int | None) -> Review:
    """Review the moves that people made, or all the moves if only strategies played."""
    game = game_of(match.rules)
    # If the rules have to be learnt, this call does so and reports its progress, which `review` would hide.
    game.advise(match.turns[0].before, goal)
    table = review(match, goal)
    controller_type = CONTROLLERS[game.name]
    controller = controller_type(match)

    is_by_person = [seat.strategy is None for seat in match.played_by]
    reviewed_rows = table[is_by_person] if any(is_by_person) else table
    has_several_players = len(reviewed_rows.groupby(["seat", "player"])) > 1
    costliest = _costliest_moves(reviewed_rows)
    buttons = []
    better_moves = {}
    for row in costliest.itertuples():
        position = match.turns[row.Index].before
        player = controller.player_name(row.seat, row.player) if has_several_players else None
        buttons.append(_mistake_button(row, player, position.question))
        better_moves[row.Index] = next(
            move for move in position.moves if position.describe(move) == row.best_move
        )

    model = "planner" if match.rules.house else "expert"
    model_game = _play_model_game(match, model, set(reviewed_rows.seat))
    model_outcome = controller_type(model_game).outcome()
    words = [
        tag("p", tag("b", "Costliest moves" if buttons else "No move gave much away.")),
        buttons,
        tag("p", tag("b", f"With {model} playing, and the same luck: "), model_outcome),
        html_button(f"Watch {model}'s game", "swap"),
    ]
    names = [controller.player_name(seat) for seat in range(match.rules.seats)]
    return Review(words, review_chart(table, names, list(costliest.index)), better_moves, model_game)


def _costliest_moves(rows: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of the worst mistakes, worst first. In a game without points, `points_cost` is 0."""
    rows = rows.assign(points_cost=rows.get("points_cost", 0.0))
    mistakes = rows[(rows.cost >= _MISTAKE_IN_CHANCE) | (rows.points_cost >= _MISTAKE_IN_POINTS)]
    severity = mistakes.cost + _CHANCE_PER_POINT * mistakes.points_cost
    return mistakes.loc[severity.nlargest(_MOVES_SHOWN).index]


def _mistake_button(row: Any, player: str | None, question: str | None) -> Markup:
    """Return a button that goes back to a mistake. It names only the costs that are large enough to show."""
    costs = []
    if row.cost >= _SMALLEST_CHANCE_SHOWN:
        costs.append(f"{row.cost:.1%} ({_exactness(row.exact)})")
    if row.points_cost >= _MISTAKE_IN_POINTS:
        costs.append(f"about {row.points_cost:.1f} points")
    by_whom = "" if player is None else f", by {player},"
    label = f"Turn {row.turn}{by_whom} cost {' and '.join(costs)}."
    if question:
        label += f" {question}"
    return html_button(f"{label} Better was {row.best_move}.", f"go:{row.Index}")


def _play_model_game(match: AnyMatch, model: str, reviewed_seats: set[int]) -> AnyMatch:
    """Play the game again with the same luck, and with `model` in each reviewed seat and each person's."""
    seats = [
        model if number in reviewed_seats or seat.strategy is None else seat
        for number, seat in enumerate(match.seats)
    ]
    return Match(match.start or match.rules, seats, seed=match.seed, game=match.game).finish()
