"""How a person can win Crocodile Hop: the rulebook's advice, the usual mistakes, and our card."""

import json
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib import crocodile_hop as croc
from simlib.charts.marks import Scale
from simlib.core.game.strategy import StrategyLike
from simlib.core.measures.intervals import mean
from simlib.core.system.progress import progress
from simlib.crocodile_hop import Position, Rules
from simlib.crocodile_hop.building import parts_of
from simlib.crocodile_hop.drawing.choices import side_by_side
from simlib.crocodile_hop.players.advice import SEARCHED_TURNS
from simlib.crocodile_hop.players.card import CARD, HOW_TO_READ, NO_RULE, broken_rules
from simlib.crocodile_hop.players.probes import HABITS, coached_without, with_habit
from simlib.crocodile_hop.rules import PERFECT, WIN
from simlib.crocodile_hop.solvers.exact import move_values
from simlib.experiments import Plan, experiment, stacked
from simlib.experiments.crocodile_hop import GAMES, TURNS
from simlib.play.match import replay
from simlib.report.figures import bars
from simlib.report.questions import Answer, Picture, question
from simlib.report.tables import Found, NoAnswer, Tables, by_side, side
from simlib.report.words import gap, kinds, percent, sentence
from simlib.study import tallies
from simlib.study.phrases import counted, listing
from simlib.study.summary import Row, row, tidy

_EXAMPLE_TURNS = 3  # Left in an example. A reader can check so few.
_DRAWN_RULES = 2


@experiment()
def hop_piles(plan: Plan) -> pd.DataFrame:
    """A habit with the piles, minus having none."""
    return stacked(
        tallies.effects({habit: plan.play(Rules(), with_habit(base, habit), 5 * GAMES) for habit in HABITS})
        .rename(columns={"series": "habit"})
        .assign(series=base)
        for base in ("greedy", "careful")
    )


@question("hop_piles", "Does the rulebook's advice to run the piles down evenly pay?", figure=False)
def even_piles(t: Tables) -> Answer:
    even, lopsided = (
        t.at(hop_piles, "careful", "win", habit=habit)
        for habit in ("keeps the piles even", "empties one pile first")
    )
    return Answer(
        f"Keeping the piles even {by_side(even, 'pays', 'backfires', 'makes no clear difference')}",
        f"A careful player who ignores the piles wins {percent(even.first)} of games. Taking from the taller "
        f"pile, when nothing more pressing decides, gives {percent(even.second)}. Emptying one pile first "
        f"gives {percent(lopsided.second)}.",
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
        in_all = mean(costs.groupby("game").cost.sum(), (0, SEARCHED_TURNS))
        rows = [row(in_all, series=name, measure="all", which=0)]
        for by, turns in (("turn", 1), ("rule", SEARCHED_TURNS)):
            by_game = costs.pivot_table("cost", "game", by, "sum", fill_value=0)
            rows += [
                row(mean(by_game[which], (0, turns)), series=name, measure=by, which=which)
                for which in by_game
            ]
        tables.append(tidy(rows, games.attrs))
    return stacked(tables)


@question("hop_mistakes", "What does a careful player get wrong?")
def mistakes(t: Tables) -> Answer:
    _, _, five_rules = croc.STRATEGIES["careful"].about.partition("\n\n")
    table = t(hop_mistakes, measure="turn")
    careful, coached = (t.at(hop_mistakes, name, "all") for name in ("careful", "coached"))
    last = t.at(hop_mistakes, "careful", "turn", which=TURNS)
    broken = (
        t(hop_mistakes, series="careful", measure="rule").query("which > 0 and low > 0").nlargest(2, "value")
    )
    causes = [f"*{CARD[row.which - 1].title.lower()}*, for {gap(row)}" for row in broken.itertuples()]
    return Answer(
        (
            "The mistakes come before the last turn, though the losses come in it"
            if last.value < careful.value / 10
            else "Mistakes are made up to the last turn"
        ),
        "Our careful player has five rules. Each only breaks the ties of those before"
        f" it.\n\n{five_rules}\n\nWe set each move from turn {table.which.min()} on against the best one, by"
        f" exact chances. Those moves give away {gap(careful)} of the chance of a win, and with our card"
        f" {gap(coached)}."
        + (f" Among the card's rules that a careful player breaks are {listing(causes)}." if causes else ""),
        bars(
            table.assign(label="Turn " + table.which.astype(str), panel=kinds(table)),
            Scale("Wins given away (percentage points)", True),
        ),
    )


@experiment()
def hop_card(plan: Plan) -> pd.DataFrame:
    """`coached` minus `careful`, and then minus itself without each `rule`, from 1."""
    others: list[StrategyLike] = ["careful", *map(coached_without, range(len(CARD)))]
    coached = plan.play(Rules(), "coached", 5 * GAMES)
    return stacked(
        tallies.effects({"other": plan.play(Rules(), other, 5 * GAMES), "coached": coached}).assign(rule=rule)
        for rule, other in enumerate(others)
    )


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


def _example(rule: int, row: Found) -> Picture:
    position = croc.position(**json.loads(row.position))
    moves = {
        f"By the card: wins {row.card_chance:.0%}": position.moves[row.card_move],
        f"Forgetting rule {rule}: wins {row.other_chance:.0%}": position.moves[row.other_move],
    }
    caption = (
        f"**Rule {rule}, {CARD[rule - 1].title.lower()}.** {CARD[rule - 1].why} Here is the clearest "
        f"case in {row.games:,} games. The chances are exact, with best play from there on."
    )
    return Picture(caption, side_by_side(position, moves), f"One pond, two moves. {'. '.join(moves)}")


@question("hop_card_rules", "How to win, on one card", figure=False)
def how_to_win(t: Tables) -> Answer:
    gain = t.at(hop_card, "coached", "win", rule=0)
    card = "\n".join(f"{number}. **{rule.title}.** {rule.words}" for number, rule in enumerate(CARD, 1))
    return Answer(
        f"{sentence(counted(len(CARD), 'rule'))} win {percent(gain.second)} of games,"
        f" {by_side(gain, 'up from', 'down from', 'about the same as')} a careful player's"
        f" {percent(gain.first)}",
        f"{HOW_TO_READ}\n\n{card}",
    )


@question("hop_card", "What is each rule of the card worth?")
def each_rule(t: Tables) -> Answer:
    worths = t(hop_card, measure="win").query("rule > 0")
    worths = worths.assign(label=[f"{rule}. {CARD[rule - 1].title}" for rule in worths.rule], panel="")
    most = [row.rule for row in worths.nlargest(_DRAWN_RULES, "value").itertuples() if side(row) > 0]
    return Answer(
        f"Forgetting one rule of the card costs up to {gap(worths.value.max())} of wins",
        "The rules lean on each other. So their worths do not add up, and the same habit may be worth less to"
        " another player.",
        bars(
            worths,
            Scale("Wins lost by a player who forgets only this rule (percentage points)", True),
            "On the same deals.",
        ),
        [_example(rule, row) for rule in most for row in t(hop_card_examples, rule=rule).itertuples()],
    )


def advice(t: Tables) -> str:
    gain = t.at(hop_card, "coached", "win", rule=0)
    if side(gain) <= 0:
        raise NoAnswer("The games are too few to say.")
    return f"**Put our card on how to win in the box.** Its six rules win {percent(gain.second)} of games."
