"""What best play achieves in Crocodile Hop, and how much is luck."""

import json
from math import ceil, floor

import pandas as pd

from simlib.experiments import Plan, experiment, stacked
from simlib.experiments.crocodile_hop import GAMES, LADDER, thrill_games
from simlib.report.questions import Answer, question
from simlib.report.tables import Found, NoAnswer, Tables
from simlib.report.words import a, about, cell, gap, grid, percent, sentence, source, span
from simlib.study import tallies
from simlib.study.bounds import TABLE, VARIANTS
from simlib.study.phrases import counted


@experiment()
def hop_variants(plan: Plan) -> pd.DataFrame:
    """Each strategy's results in each `variant`, to set beside best play's."""
    tables = []
    for variant, rules in VARIANTS.items():
        for name in (*LADDER[:3], "coached", *LADDER[3:]):
            games = plan.play(rules, name, thrill_games(name) if rules.thrill_seeker else GAMES)
            tables.append(tallies.measured({name: games}).assign(variant=variant))
    return stacked(tables).query("measure in ('win', 'perfect')").reset_index(drop=True)


def _bounds(t: Tables, variant: str) -> tuple[Found, Found]:
    rows = t(TABLE, series=variant)
    if len(rows) != 2 or json.loads(rows.rules.iloc[0]) != VARIANTS[variant].changes():
        raise NoAnswer(
            f"The stored bounds on best play are not for the {variant} game. `simlib best-play` finds them."
        )
    return t.at(TABLE, variant, "lower"), t.at(TABLE, variant, "upper")


def _midway(t: Tables, variant: str) -> float:
    return sum(bound.value for bound in _bounds(t, variant)) / 2


def _shortfall(t: Tables, strategy: str, variant: str) -> str:
    """Between the intervals' far ends. No player beats best play, and the clairvoyant never trails it."""
    (lower, upper), found = _bounds(t, variant), t.at(hop_variants, strategy, "perfect", variant=variant)
    ends = (lower.low - found.high, upper.high - found.low)
    least, most = sorted(100 * max(-end if strategy == "clairvoyant" else end, 0) for end in ends)
    return span(about(least, floor), about(most, ceil))


@question("hop_best_play", "What does best play achieve, and how much is luck?", figure=False)
def how_good(t: Tables) -> Answer:
    standard, thrill = VARIANTS
    played, size = t(hop_variants, measure="perfect"), _bounds(t, standard)[0]
    rows = [
        [f"Best play is perfect in {words}", *(cell(_bounds(t, variant)[i]) for variant in VARIANTS)]
        for i, words in enumerate(("at least", "at most"))
    ]
    for name in played.series.unique():
        how = "is ahead of it" if name == "clairvoyant" else "falls short"
        rows.append(
            [
                f"{sentence(a(name))} {how}, in percentage points",
                *(_shortfall(t, name, each) for each in VARIANTS),
            ]
        )
    sight = [
        t.at(hop_variants, "clairvoyant", "perfect", variant=each).value - _midway(t, each)
        for each in VARIANTS
    ]
    return Answer(
        f"Best play saves all four frogs in {percent(_midway(t, standard))} of games, and in "
        f"{percent(_midway(t, thrill))} of thrill seeker's",
        "The rest is luck that no skill can mend. Most of it lies in the hidden order of the tiles: seeing"
        f" the piles would add {gap(sight[0])}, and {gap(sight[1])} in thrill seeker. The whole game is too"
        " large to solve, so best play is bounded from both sides, by solving the last"
        f" {counted(size.turns, 'turn')} of {size.games:,}"
        f" deals.\n\n{grid(['Perfect games', *map(sentence, VARIANTS)], rows)}\n\n"
        f"Each kind of player: {source(played)}",
    )


def headline(t: Tables) -> str:
    standard, thrill = (percent(_midway(t, variant)) for variant in VARIANTS)
    return (
        f"**Even best play needs luck.** It saves all four frogs in {standard} of games, and in {thrill} of"
        " the rulebook's thrill seeker variant."
    )
