"""What best play achieves in Crocodile Hop, and how much is luck.

The whole game is too large to solve. `simlib best-play` stores a lower and an upper bound on the share of
perfect games, for each variant of the rules.
"""

import json
from math import ceil, floor
from typing import NamedTuple

import pandas as pd

from simlib.experiments import Plan, experiment, stack_tables
from simlib.experiments.crocodile_hop import GAMES, thrill_games
from simlib.report.markdown import markdown_table
from simlib.report.rows import NoAnswer, TableRow
from simlib.report.sections import SectionAnswer, section
from simlib.report.tables import Tables
from simlib.report.words import (
    capitalize,
    describe_sample,
    format_cell,
    format_number,
    format_range,
    kind_with_article,
    percent,
    percent_points,
)
from simlib.study import tallies
from simlib.study.bounds import TABLE, VARIANTS
from simlib.study.phrases import spell_count

_STRATEGIES = ("random", "greedy", "careful", "coached", "expert", "clairvoyant")


@experiment()
def hop_variants(plan: Plan) -> pd.DataFrame:
    """Measure each strategy's wins and perfect games in each `variant`, to set beside best play's."""
    tables = []
    for variant, rules in VARIANTS.items():
        for strategy in _STRATEGIES:
            games = plan.play(rules, strategy, thrill_games(strategy) if rules.thrill_seeker else GAMES)
            tables.append(tallies.measured({strategy: games}).assign(variant=variant))
    return stack_tables(tables).query("measure in ('win', 'perfect')").reset_index(drop=True)


class _Bounds(NamedTuple):
    lower: TableRow
    upper: TableRow


def _bounds(tables: Tables, variant: str) -> _Bounds:
    rows = tables(TABLE, series=variant)
    if len(rows) != 2 or json.loads(rows.rules.iloc[0]) != VARIANTS[variant].changes():
        raise NoAnswer(
            f"The stored bounds on best play are not for the {variant} game. `simlib best-play` finds them."
        )
    return _Bounds(tables.usable_row(TABLE, variant, "lower"), tables.usable_row(TABLE, variant, "upper"))


def _best_play_share(tables: Tables, variant: str) -> float:
    """Return best play's share of perfect games, taken as midway between its bounds."""
    lower, upper = _bounds(tables, variant)
    return (lower.value + upper.value) / 2


def _distance_from_best_play(tables: Tables, strategy: str, variant: str) -> str:
    """Return a range of percentage points, which runs between the far ends of the intervals."""
    lower, upper = _bounds(tables, variant)
    player = tables.usable_row(hop_variants, strategy, "perfect", variant=variant)
    distances = [lower.low - player.high, upper.high - player.low]
    if strategy == "clairvoyant":
        distances = [-distance for distance in distances]
    # No honest player beats best play, and the clairvoyant never trails it, so no distance is below 0.
    least, most = sorted(100 * max(distance, 0) for distance in distances)
    return format_range(format_number(least, floor), format_number(most, ceil))


def _worth_of_seeing_piles(tables: Tables, variant: str) -> float:
    clairvoyant = tables.usable_row(hop_variants, "clairvoyant", "perfect", variant=variant)
    return clairvoyant.value - _best_play_share(tables, variant)


def _table_of_perfect_games(tables: Tables, strategies: list[str]) -> str:
    bounds_by_variant = [_bounds(tables, variant) for variant in VARIANTS]
    rows = [
        ["Best play is perfect in at least", *(format_cell(lower) for lower, _ in bounds_by_variant)],
        ["Best play is perfect in at most", *(format_cell(upper) for _, upper in bounds_by_variant)],
    ]
    for strategy in strategies:
        relation = "is ahead of it" if strategy == "clairvoyant" else "falls short"
        label = f"{capitalize(kind_with_article(strategy))} {relation}, in percentage points"
        rows.append([label, *(_distance_from_best_play(tables, strategy, variant) for variant in VARIANTS)])
    return markdown_table(["Perfect games", *map(capitalize, VARIANTS)], rows)


@section("hop_best_play", "What does best play achieve, and how much is luck?", figure=False)
def best_play_and_luck(tables: Tables) -> SectionAnswer:
    standard, thrill = VARIANTS
    perfect_games = tables(hop_variants, measure="perfect")
    table = _table_of_perfect_games(tables, list(perfect_games.series.unique()))
    sight_in_standard = _worth_of_seeing_piles(tables, standard)
    sight_in_thrill = _worth_of_seeing_piles(tables, thrill)
    bound = _bounds(tables, standard).lower
    return SectionAnswer(
        f"Best play saves all four frogs in {percent(_best_play_share(tables, standard))} of games, and in"
        f" {percent(_best_play_share(tables, thrill))} of thrill seeker's",
        "The rest is luck that no skill can mend. Most of it lies in the hidden order of the tiles: seeing"
        f" the piles would add {percent_points(sight_in_standard)}, and {percent_points(sight_in_thrill)} in"
        " thrill seeker. The whole game is too large to solve, so best play is bounded from both sides, by"
        f" solving the last {spell_count(bound.turns, 'turn')} of {bound.games:,} deals.\n\n"
        f"{table}\n\n"
        f"Each kind of player: {describe_sample(perfect_games)}",
    )


def headline(tables: Tables) -> str:
    standard, thrill = (percent(_best_play_share(tables, variant)) for variant in VARIANTS)
    return (
        f"**Even best play needs luck.** It saves all four frogs in {standard} of games, and in {thrill} of"
        " the rulebook's thrill seeker variant."
    )
