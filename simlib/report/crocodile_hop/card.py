"""How a person can win Crocodile Hop: the rulebook's advice, the usual mistakes, and our card.

The card is a list of rules of thumb, which the strategy `coached` follows. The tables number them from 1.
"""

import json
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib import crocodile_hop as croc
from simlib.charts.scales import Scale
from simlib.core.game.strategy import StrategyLike
from simlib.core.measures.intervals import mean
from simlib.core.system.progress import progress
from simlib.crocodile_hop import Position, Rules
from simlib.crocodile_hop.building import parts_of
from simlib.crocodile_hop.drawing.picture import draw_moves
from simlib.crocodile_hop.players.advice import SEARCHED_TURNS
from simlib.crocodile_hop.players.card import CARD, HOW_TO_READ, NO_RULE, broken_rules
from simlib.crocodile_hop.players.probes import HABITS, coached_without, with_habit
from simlib.crocodile_hop.rules import PERFECT, WIN
from simlib.crocodile_hop.solvers.exact import move_values
from simlib.experiments import Plan, experiment, stack_tables
from simlib.experiments.crocodile_hop import GAMES, TURNS
from simlib.play.replay import replay
from simlib.report.figures import bar_chart
from simlib.report.rows import NoAnswer, TableRow, side_of_line, words_by_side
from simlib.report.sections import Picture, SectionAnswer, section
from simlib.report.tables import Tables
from simlib.report.words import capitalize, kind_labels, percent, percent_points
from simlib.study import tallies
from simlib.study.phrases import join_words, spell_count
from simlib.study.tallies import Row, tidy_row, tidy_table

_HABIT_GAMES = 5 * GAMES  # One habit or rule has a small effect, which takes many games to show.
_MISTAKE_GAMES = GAMES // 40  # These two are few, since the last moves of each game are solved.
_EXAMPLE_GAMES = GAMES // 100

_EXAMPLE_TURNS = 3  # An example has at most so many turns left, so that a reader can check it.
_PICTURED_RULES = 2  # So many of the most valuable rules get an example.


@experiment()
def hop_piles(plan: Plan) -> pd.DataFrame:
    """Measure the effect of each `habit` with the piles, against having none."""
    tables = []
    for strategy in ("greedy", "careful"):
        batches = {habit: plan.play(Rules(), with_habit(strategy, habit), _HABIT_GAMES) for habit in HABITS}
        tables.append(tallies.effects(batches).rename(columns={"series": "habit"}).assign(series=strategy))
    return stack_tables(tables)


@section("hop_piles", "Does the rulebook's advice to run the piles down evenly pay?", figure=False)
def even_piles(tables: Tables) -> SectionAnswer:
    even = tables.usable_row(hop_piles, "careful", "win", habit="keeps the piles even")
    lopsided = tables.usable_row(hop_piles, "careful", "win", habit="empties one pile first")
    return SectionAnswer(
        f"Keeping the piles even {words_by_side(even, 'pays', 'backfires', 'makes no clear difference')}",
        f"A careful player who ignores the piles wins {percent(even.first)} of games. Taking from the taller"
        f" pile, when nothing more pressing decides, gives {percent(even.second)}. Emptying one pile first"
        f" gives {percent(lopsided.second)}.",
    )


class _Decision(NamedTuple):
    """A late position of a game, and what each of its moves is worth. A move is an index of its `moves`."""

    game: int
    position: Position
    chosen_move: int
    chances: NDArray[np.float64]  # The exact chance of a win after each move.
    broken_rules: list[int]  # The index of the card's rule that each move breaks, or `NO_RULE`.


def _late_decisions(games: pd.DataFrame, strategy: StrategyLike, turns: int) -> Iterator[_Decision]:
    """Replay the games, and yield the decisions of the last so many turns of each."""
    with progress("Solving endgames", len(games), "games") as advance:
        for game in range(len(games)):
            for turn in replay(games, strategy, game=game).turns[-turns:]:
                position = turn.before
                chosen_move = position.moves.index(turn.move)
                yield _Decision(
                    game, position, chosen_move, move_values(position, WIN), broken_rules(position)
                )
            advance(1)


@experiment()
def hop_mistakes(plan: Plan) -> pd.DataFrame:
    """Measure the exact chance of a win that a game's late moves give away.

    The measures are "all", "turn" and "rule", and `which` is the turn or the rule that was broken. Rule 0
    stands for the moves that the card allows.
    """
    tables = []
    for strategy in ("careful", "coached"):
        games = plan.play(Rules(), strategy, _MISTAKE_GAMES)
        costs = _costs_of_moves(games, strategy)
        total_cost = mean(costs.groupby("game").cost.sum(), (0, SEARCHED_TURNS))
        rows = [tidy_row(total_cost, series=strategy, measure="all", which=0)]
        # A move costs at most 1. A game has one move in each turn, but may break one rule in all of them.
        for measure, highest_cost in (("turn", 1), ("rule", SEARCHED_TURNS)):
            costs_by_game = costs.pivot_table("cost", "game", measure, "sum", fill_value=0)
            for which in costs_by_game:
                cost = mean(costs_by_game[which], (0, highest_cost))
                rows.append(tidy_row(cost, series=strategy, measure=measure, which=which))
        tables.append(tidy_table(rows, games.attrs))
    return stack_tables(tables)


def _costs_of_moves(games: pd.DataFrame, strategy: str) -> pd.DataFrame:
    """Return a row for each late move, whose `cost` is how much less it wins than the best move."""
    rows = []
    for decision in _late_decisions(games, strategy, SEARCHED_TURNS):
        rule = decision.broken_rules[decision.chosen_move] + 1
        cost = decision.chances.max() - decision.chances[decision.chosen_move]
        rows.append({"game": decision.game, "turn": decision.position.turn, "rule": rule, "cost": cost})
    return pd.DataFrame(rows)


@section("hop_mistakes", "What does a careful player get wrong?")
def mistakes(tables: Tables) -> SectionAnswer:
    by_turn = tables(hop_mistakes, measure="turn")
    careful = tables.usable_row(hop_mistakes, "careful", "all")
    coached = tables.usable_row(hop_mistakes, "coached", "all")
    last_turn = tables.usable_row(hop_mistakes, "careful", "turn", which=TURNS)
    if last_turn.value < careful.value / 10:
        finding = "The mistakes come before the last turn, though the losses come in it"
    else:
        finding = "Mistakes are made up to the last turn"

    _, _, five_rules = croc.STRATEGIES["careful"].about.partition("\n\n")
    explanation = (
        "Our careful player has five rules. Each only breaks the ties of those before it.\n\n"
        f"{five_rules}\n\n"
        f"We set each move from turn {by_turn.which.min()} on against the best one, by exact chances. Those"
        f" moves give away {percent_points(careful)} of the chance of a win, and with our card"
        f" {percent_points(coached)}."
    )
    costly_rules = _costliest_broken_rules(tables)
    if costly_rules:
        explanation += f" Among the card's rules that a careful player breaks are {join_words(costly_rules)}."

    bars = by_turn.assign(label="Turn " + by_turn.which.astype(str), panel=kind_labels(by_turn))
    scale = Scale("Wins given away (percentage points)", percent=True)
    return SectionAnswer(finding, explanation, bar_chart(bars, scale))


def _costliest_broken_rules(tables: Tables) -> list[str]:
    """Return a phrase for each of the two rules that clearly cost a careful player the most."""
    costs = tables(hop_mistakes, series="careful", measure="rule").query("which > 0 and low > 0")
    return [
        f"*{CARD[cost.which - 1].title.lower()}*, for {percent_points(cost)}"
        for cost in costs.nlargest(2, "value").itertuples()
    ]


@experiment()
def hop_card(plan: Plan) -> pd.DataFrame:
    """Measure what `coached` gains over itself without each `rule`. Rule 0 is its gain over `careful`."""
    rivals: list[StrategyLike] = ["careful", *map(coached_without, range(len(CARD)))]
    coached_games = plan.play(Rules(), "coached", _HABIT_GAMES)
    tables = []
    for rule, rival in enumerate(rivals):
        batches = {"other": plan.play(Rules(), rival, _HABIT_GAMES), "coached": coached_games}
        tables.append(tallies.effects(batches).assign(rule=rule))
    return stack_tables(tables)


@experiment()
def hop_card_examples(plan: Plan) -> pd.DataFrame:
    """Find, for each `rule`, the late position with all four frogs in which forgetting it cost the most."""
    tables = []
    for rule_index in range(len(CARD)):
        strategy = coached_without(rule_index)
        games = plan.play(Rules(), strategy, _EXAMPLE_GAMES)
        examples = []
        for decision in _late_decisions(games, strategy, _EXAMPLE_TURNS):
            if example := _example_of_rule(decision, rule_index):
                examples.append(example)
        if examples:
            clearest = max(examples, key=lambda example: example["card_chance"] - example["other_chance"])
            tables.append(tidy_table([clearest], games.attrs))
    return stack_tables(tables)


def _example_of_rule(decision: _Decision, rule_index: int) -> Row | None:
    """Return a row for the decision if it broke this rule, lost by that, and is easy to see in a drawing."""
    position = decision.position
    chances = decision.chances
    chosen_move = decision.chosen_move
    if decision.broken_rules[chosen_move] != rule_index or position.score != PERFECT:
        return None

    # The card may allow several moves. The worst of them is shown, so that the example does not flatter it.
    allowed_moves = [move for move, broken in enumerate(decision.broken_rules) if broken == NO_RULE]
    card_move = min(allowed_moves, key=lambda move: chances[move])
    is_easy_to_see = _hops_to_free_pad(position, chosen_move) and _hops_to_free_pad(position, card_move)
    if not is_easy_to_see or chances[card_move] <= chances[chosen_move]:
        return None
    return {
        "rule": rule_index + 1,
        "position": json.dumps(parts_of(position)),
        "card_move": card_move,
        "other_move": chosen_move,
        "card_chance": chances[card_move],
        "other_chance": chances[chosen_move],
    }


def _hops_to_free_pad(position: Position, move: int) -> bool:
    return position.moves[move].landing not in (None, *position.frogs)


def _picture_of_example(rule: int, example: TableRow) -> Picture:
    position = croc.position(**json.loads(example.position))
    moves = {
        f"By the card: wins {example.card_chance:.0%}": position.moves[example.card_move],
        f"Forgetting rule {rule}: wins {example.other_chance:.0%}": position.moves[example.other_move],
    }
    card_rule = CARD[rule - 1]
    caption = (
        f"**Rule {rule}, {card_rule.title.lower()}.** {card_rule.why} Here is the clearest case in"
        f" {example.games:,} games. The chances are exact, with best play from there on."
    )
    return Picture(caption, draw_moves(position, moves), f"One pond, two moves. {'. '.join(moves)}")


def _gain_over_careful(tables: Tables) -> TableRow:
    """Return the card's effect on wins, whose `first` is a careful player's share and `second` its own."""
    return tables.usable_row(hop_card, "coached", "win", rule=0)


@section("hop_card_rules", "How to win, on one card", figure=False)
def how_to_win(tables: Tables) -> SectionAnswer:
    gain = _gain_over_careful(tables)
    compared_with = words_by_side(gain, "up from", "down from", "about the same as")
    card = "\n".join(f"{number}. **{rule.title}.** {rule.words}" for number, rule in enumerate(CARD, 1))
    return SectionAnswer(
        f"{capitalize(spell_count(len(CARD), 'rule'))} win {percent(gain.second)} of games, {compared_with} a"
        f" careful player's {percent(gain.first)}",
        f"{HOW_TO_READ}\n\n{card}",
    )


@section("hop_card", "What is each rule of the card worth?")
def worth_of_each_rule(tables: Tables) -> SectionAnswer:
    worths = tables(hop_card, measure="win").query("rule > 0")
    finding = f"Forgetting one rule of the card costs up to {percent_points(worths.value.max())} of wins"
    bars = worths.assign(label=[f"{rule}. {CARD[rule - 1].title}" for rule in worths.rule], panel="")
    scale = Scale("Wins lost by a player who forgets only this rule (percentage points)", percent=True)

    pictures = []
    for worth in worths.nlargest(_PICTURED_RULES, "value").itertuples():
        if side_of_line(worth) > 0:
            examples = tables(hop_card_examples, rule=worth.rule)
            pictures += [_picture_of_example(worth.rule, example) for example in examples.itertuples()]

    return SectionAnswer(
        finding,
        "The rules lean on each other. So their worths do not add up, and the same habit may be worth less to"
        " another player.",
        bar_chart(bars, scale, note="On the same deals."),
        pictures,
    )


def advice(tables: Tables) -> str:
    gain = _gain_over_careful(tables)
    if side_of_line(gain) <= 0:
        raise NoAnswer("The games are too few to say.")
    return f"**Put our card on how to win in the box.** Its six rules win {percent(gain.second)} of games."
