"""Experiments on Crocodile Hop."""

from collections.abc import Iterator
from itertools import pairwise

import pandas as pd

from simlib import study
from simlib.core.measures.intervals import part
from simlib.core.rules.rules import Value, flags_of, in_words
from simlib.crocodile_hop import Rules
from simlib.crocodile_hop.players.probes import HABITS, expert_for, with_habit
from simlib.crocodile_hop.tables import SUITS
from simlib.experiments.plan import Plan, experiment, stacked
from simlib.study import tallies
from simlib.study.bounds import VARIANTS
from simlib.study.summary import Row, row

GAMES = 40_000
LADDER = ("random", "greedy", "careful", "expert", "clairvoyant")
PLAYERS = LADDER[1:4]
TURNS, LATE = 18, 6


def _ladder(plan: Plan, names: tuple[str, ...] = LADDER) -> dict[str, pd.DataFrame]:
    return {name: plan.play(Rules(), name, GAMES) for name in names}


@experiment()
def hop_scores(plan: Plan) -> pd.DataFrame:
    return study.score_shares(_ladder(plan))


@experiment()
def hop_verdicts(plan: Plan) -> pd.DataFrame:
    return study.verdict_shares(_ladder(plan))


@experiment()
def hop_measures(plan: Plan) -> pd.DataFrame:
    return tallies.measured(_ladder(plan))


@experiment()
def hop_skill(plan: Plan) -> pd.DataFrame:
    """Each rung of the ladder, minus the one below."""
    return stacked(tallies.effects(_ladder(plan, pair)).assign(over=pair[0]) for pair in pairwise(LADDER))


@experiment()
def hop_fates(plan: Plan) -> pd.DataFrame:
    return study.frog_fates(_ladder(plan, PLAYERS))


@experiment()
def hop_losses(plan: Plan) -> pd.DataFrame:
    return study.losses_by_turn(_ladder(plan, PLAYERS))


@experiment()
def hop_loss_shares(plan: Plan) -> pd.DataFrame:
    """Of all frogs lost, the share that go late, and the share that go in the water."""

    def rows(games: pd.DataFrame) -> Iterator[Row]:
        turns = games[[f"{suit}_lost_turn" for suit in SUITS]].to_numpy(int, na_value=0)
        water = sum(games[f"{suit}_cause"] == "water" for suit in SUITS)
        for name, lost in (("late", (turns > TURNS - LATE).sum(axis=1)), ("water", water)):
            yield row(part(lost, (turns > 0).sum(axis=1)), measure=name)

    return tallies.tally(_ladder(plan, PLAYERS), rows)


@experiment()
def hop_handover(plan: Plan) -> pd.DataFrame:
    """`expert` plays only the first turns or only the last, and `greedy` the rest."""
    tables = []
    for turns in range(0, TURNS + 1, 3):
        spans = {
            "expert plays the first turns": (1, turns),
            "expert plays the last turns": (TURNS - turns + 1, TURNS),
        }
        batches = {name: plan.play(Rules(), expert_for(*span), GAMES // 4) for name, span in spans.items()}
        tables.append(tallies.measured(batches).query("measure == 'win'").assign(turns=turns))
    return stacked(tables)


@experiment()
def hop_piles(plan: Plan) -> pd.DataFrame:
    """A habit with the piles, minus having none."""
    return stacked(
        tallies.effects({habit: plan.play(Rules(), with_habit(base, habit), 5 * GAMES) for habit in HABITS})
        .rename(columns={"series": "habit"})
        .assign(series=base)
        for base in ("greedy", "careful")
    )


def _effect(plan: Plan, strategy: str, games: int, **changes: Value) -> pd.DataFrame:
    pair = {"standard": Rules(), strategy: Rules(**changes)}
    return tallies.effects({name: plan.play(rules, strategy, games) for name, rules in pair.items()})


def _thrill_games(strategy: str) -> int:
    """The clairvoyant gets fewer deals, since proving one lost is slow."""
    return GAMES // 20 if strategy == "clairvoyant" else GAMES


@experiment()
def hop_thrill(plan: Plan) -> pd.DataFrame:
    return stacked(_effect(plan, name, _thrill_games(name), thrill_seeker=True) for name in LADDER)


@experiment()
def hop_variants(plan: Plan) -> pd.DataFrame:
    """Each strategy's results in each `variant`, to set beside best play's."""
    tables = []
    for variant, rules in VARIANTS.items():
        for name in (*LADDER[:3], "coached", *LADDER[3:]):
            games = plan.play(rules, name, _thrill_games(name) if rules.thrill_seeker else GAMES)
            tables.append(tallies.measured({name: games}).assign(variant=variant))
    return stacked(tables).query("measure in ('win', 'perfect')").reset_index(drop=True)


@experiment()
def hop_rules(plan: Plan) -> pd.DataFrame:
    changes = [*((name, not on) for name, on in flags_of(Rules).items()), ("pile_size", 8), ("pile_size", 7)]
    return stacked(
        _effect(plan, strategy, GAMES // 2, **{name: value}).assign(change=in_words(name, value))
        for name, value in changes
        for strategy in PLAYERS
    )
