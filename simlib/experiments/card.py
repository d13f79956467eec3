"""Experiments on Crocodile Hop's card: what its rules are worth, and what goes wrong without them."""

import json
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.core.game.strategy import StrategyLike
from simlib.core.measures.intervals import mean
from simlib.core.system.progress import progress
from simlib.crocodile_hop import Position, Rules
from simlib.crocodile_hop.building import parts_of
from simlib.crocodile_hop.players.advice import SEARCHED_TURNS
from simlib.crocodile_hop.players.card import CARD, NO_RULE, broken_rules
from simlib.crocodile_hop.players.probes import coached_without
from simlib.crocodile_hop.rules import PERFECT, WIN
from simlib.crocodile_hop.solvers.exact import move_values
from simlib.experiments.crocodile_hop import GAMES
from simlib.experiments.plan import Plan, experiment, stacked
from simlib.play.match import replay
from simlib.study import tallies
from simlib.study.summary import Row, row, tidy

_EXAMPLE_TURNS = 3  # Left in an example. A reader can check so few.


@experiment()
def hop_card(plan: Plan) -> pd.DataFrame:
    """`coached` minus `careful`, and then minus itself without each `rule`, from 1."""
    others: list[StrategyLike] = ["careful", *map(coached_without, range(len(CARD)))]
    coached = plan.play(Rules(), "coached", 5 * GAMES)
    return stacked(
        tallies.effects({"other": plan.play(Rules(), other, 5 * GAMES), "coached": coached}).assign(rule=rule)
        for rule, other in enumerate(others)
    )


class _Choice(NamedTuple):
    game: int
    position: Position
    made: int  # The move's index.
    chances: NDArray[np.float64]  # Of a win after each move, exactly.
    broken: list[int]


def _choices(games: pd.DataFrame, strategy: StrategyLike, turns: int) -> Iterator[_Choice]:
    """In the last so many turns of each game."""
    with progress("Solving endgames", len(games), "games") as step:
        for game in range(len(games)):
            for turn in replay(games, strategy, game=game).turns[-turns:]:
                before = turn.before
                yield _Choice(
                    game,
                    before,
                    before.moves.index(turn.move),
                    move_values(before, WIN),
                    broken_rules(before),
                )
            step(1)


@experiment()
def hop_mistakes(plan: Plan) -> pd.DataFrame:
    """The exact chance of a win that a game's moves give away: in each late `turn`, and by the `rule` broken.

    Rule 0 stands for moves that the card allows.
    """
    tables = []
    for name in ("careful", "coached"):
        games = plan.play(Rules(), name, GAMES // 40)
        costs = pd.DataFrame(
            (game, position.turn, broken[made] + 1, chances.max() - chances[made])
            for game, position, made, chances, broken in _choices(games, name, SEARCHED_TURNS)
        ).set_axis(["game", "turn", "rule", "cost"], axis=1)
        rows = [row(mean(costs.groupby("game").cost.sum()), series=name, measure="all", which=0)]
        for by in ("turn", "rule"):
            by_game = costs.pivot_table("cost", "game", by, "sum", fill_value=0)
            rows += [row(mean(by_game[which]), series=name, measure=by, which=which) for which in by_game]
        tables.append(tidy(rows, games.attrs))
    return stacked(tables)


def _is_plain_hop(position: Position, index: int) -> bool:
    """To another pad, which is easy to see in a drawing."""
    return position.moves[index].landing not in (None, *position.frogs)


@experiment()
def hop_card_examples(plan: Plan) -> pd.DataFrame:
    """For each `rule`, the late position in which a player who forgot it lost most, with all four frogs."""
    tables = []
    for rule in range(len(CARD)):
        strategy, rows = coached_without(rule), []
        games = plan.play(Rules(), strategy, GAMES // 100)
        for _, position, made, chances, broken in _choices(games, strategy, _EXAMPLE_TURNS):
            card = min((i for i, each in enumerate(broken) if each == NO_RULE), key=chances.__getitem__)
            plain = _is_plain_hop(position, made) and _is_plain_hop(position, card)
            if broken[made] == rule and position.score == PERFECT and plain and chances[card] > chances[made]:
                found: Row = {
                    "rule": rule + 1,
                    "position": json.dumps(parts_of(position)),
                    "card_move": card,
                    "other_move": made,
                }
                rows.append(found | {"card_chance": chances[card], "other_chance": chances[made]})
        if rows:
            clearest = max(rows, key=lambda found: found["card_chance"] - found["other_chance"])
            tables.append(tidy([clearest], games.attrs))
    return stacked(tables)
