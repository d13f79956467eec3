"""What the rulebook's variant and other changes of rule do to Crocodile Hop."""

from typing import Any

import pandas as pd

from simlib.core.rules.rules import describe_setting, flag_defaults
from simlib.crocodile_hop import Rules
from simlib.experiments import Plan, experiment, stack_tables
from simlib.experiments.crocodile_hop import GAMES, LADDER, PLAYERS, thrill_games
from simlib.report.figures import PAIRED_NOTE, RULEBOOK, WINS, after_change, bar_chart, sort_highest_first
from simlib.report.markdown import bullets_by_group
from simlib.report.rows import TableRow, side_of_line, words_by_side
from simlib.report.sections import SectionAnswer, section
from simlib.report.tables import Tables
from simlib.report.words import (
    capitalize,
    change_labels,
    kind_labels,
    kind_with_article,
    percent,
    percent_points,
)
from simlib.study import tallies

_NOTICEABLE = 0.02  # A player could come to notice this much of a change in the share of wins.


def _measure_effect(plan: Plan, strategy: str, full_games: int, **changes: Any) -> pd.DataFrame:
    """Return what these changes of rule do to a strategy's results, on the same deals."""
    standard_games = plan.play(Rules(), strategy, full_games)
    changed_games = plan.play(Rules(**changes), strategy, full_games)
    return tallies.effects({"standard": standard_games, strategy: changed_games})


@experiment()
def hop_thrill(plan: Plan) -> pd.DataFrame:
    """Measure the effect of thrill seeker on each strategy."""
    return stack_tables(
        _measure_effect(plan, strategy, thrill_games(strategy), thrill_seeker=True) for strategy in LADDER
    )


@section("hop_thrill", "How much harder is thrill seeker at each level of skill?")
def thrill_seeker(tables: Tables) -> SectionAnswer:
    beginner, careful, expert = (tables.usable_row(hop_thrill, strategy, "win") for strategy in PLAYERS)
    difficulty = words_by_side(careful, "easier", "harder", "not clearly harder")
    finding = (
        f"Thrill seeker is {difficulty}: a careful player wins {percent(careful.second)} of games, against"
        f" {percent(careful.first)}"
    )
    sentences = ["This is the rulebook's variant, with a second pad taken out at the start."]
    for effect in (beginner, expert):
        player = capitalize(kind_with_article(effect.series))
        sentences.append(f"{player} goes from {percent(effect.first)} to {percent(effect.second)}.")

    wins = after_change(tables(hop_thrill, measure="win"))
    bars = wins.assign(label=kind_labels(wins), panel="")
    return SectionAnswer(
        finding, " ".join(sentences), bar_chart(bars, WINS, PAIRED_NOTE, "The standard game")
    )


@experiment()
def hop_rules(plan: Plan) -> pd.DataFrame:
    """Measure the effect of each `change`: every flag of the rules turned over, and smaller piles."""
    changes: list[tuple[str, Any]] = [(name, not is_on) for name, is_on in flag_defaults(Rules).items()]
    changes += [("pile_size", 8), ("pile_size", 7)]
    tables = []
    for name, value in changes:
        for strategy in PLAYERS:
            effect = _measure_effect(plan, strategy, GAMES // 2, **{name: value})
            tables.append(effect.assign(change=describe_setting(name, value)))
    return stack_tables(tables)


def _classify_change(effects: list[TableRow]) -> str:
    """Return the group that a change belongs in, given its effect on each kind of player's wins."""
    clear_effects = [
        effect
        for effect in effects
        if side_of_line(effect, _NOTICEABLE) > 0 or side_of_line(effect, -_NOTICEABLE) < 0
    ]
    if clear_effects:
        largest = max(clear_effects, key=lambda effect: abs(effect.value))
        return "Easier" if largest.value > 0 else "Harder"
    if all(effect.low > -_NOTICEABLE and effect.high < _NOTICEABLE for effect in effects):
        return "Hardly matters"
    return "Too close to call"


@section("hop_rules", "Which rulings and house rules matter in Crocodile Hop?")
def other_changes(tables: Tables) -> SectionAnswer:
    effects = tables(hop_rules, measure="win")
    effects = effects.assign(label=change_labels(effects, Rules()))
    groups: dict[str, list[str]] = {"Harder": [], "Easier": [], "Hardly matters": [], "Too close to call": []}
    for change, rows in effects.groupby("label", sort=False):
        groups[_classify_change(list(rows.itertuples()))].append(change)
    clear_changes = len(groups["Harder"]) + len(groups["Easier"])

    wins = after_change(sort_highest_first(effects, "label"))
    bars = wins.assign(label=wins.label.map(capitalize), panel=kind_labels(wins))
    return SectionAnswer(
        f"{clear_changes} of {effects.label.nunique()} changes of rule clearly move a player's chances",
        f"A change counts here if it moves some player's wins by over {percent_points(_NOTICEABLE)}.\n\n"
        f"{bullets_by_group(groups)}",
        bar_chart(bars, WINS, PAIRED_NOTE, RULEBOOK),
    )
