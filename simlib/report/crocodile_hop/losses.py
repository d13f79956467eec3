"""When and how frogs are lost, and which turns decide the game."""

from collections.abc import Iterator

import pandas as pd

from simlib import charts, study
from simlib.charts.page import Chart
from simlib.charts.panels import trend
from simlib.charts.scales import Scale
from simlib.core.measures.intervals import share_ratio
from simlib.crocodile_hop import Rules
from simlib.crocodile_hop.players.probes import expert_for
from simlib.crocodile_hop.records import SUIT_NAMES
from simlib.experiments import Plan, experiment, stack_tables
from simlib.experiments.crocodile_hop import GAMES, LATE_TURNS, PLAYERS, TURNS, play_ladder
from simlib.report.figures import WINS, bar_chart, with_prose_rounding
from simlib.report.rows import words_by_order, words_by_side
from simlib.report.sections import SectionAnswer, section
from simlib.report.tables import Tables
from simlib.report.words import capitalize, kind_labels, percent, with_kind_labels
from simlib.study import tallies
from simlib.study.tallies import Row, tidy_row

_EARLY_TURNS = TURNS - LATE_TURNS

# These are the two series of `hop_handover`.
_EXPERT_FIRST = "expert plays the first turns"
_EXPERT_LAST = "expert plays the last turns"


@experiment()
def hop_losses(plan: Plan) -> pd.DataFrame:
    """Measure the frogs that each kind of player loses in each turn."""
    return study.losses_by_turn(play_ladder(plan, PLAYERS))


@experiment()
def hop_loss_shares(plan: Plan) -> pd.DataFrame:
    """Measure the share of all lost frogs that go late, and the share that go in the water."""

    def rows_of(games: pd.DataFrame) -> Iterator[Row]:
        # This has a column for each frog, which holds 0 if that frog was never lost.
        lost_turns = games[[f"{suit}_lost_turn" for suit in SUIT_NAMES]].to_numpy(int, na_value=0)
        losses = (lost_turns > 0).sum(axis=1)
        late_losses = (lost_turns > _EARLY_TURNS).sum(axis=1)
        water_losses = sum(games[f"{suit}_cause"] == "water" for suit in SUIT_NAMES)
        yield tidy_row(share_ratio(late_losses, losses), measure="late")
        yield tidy_row(share_ratio(water_losses, losses), measure="water")

    return tallies.tally(play_ladder(plan, PLAYERS), rows_of)


@section("hop_losses", "In which turns are frogs lost?")
def turns_of_losses(tables: Tables) -> SectionAnswer:
    beginner, careful, _ = (tables.usable_row(hop_loss_shares, strategy, "late") for strategy in PLAYERS)
    finding = words_by_side(
        careful,
        above="Frogs are lost late in the game",
        below="Frogs are lost early",
        unclear="Frogs are lost all along",
        line=LATE_TURNS / TURNS,
    )
    return SectionAnswer(
        finding,
        f"The last {LATE_TURNS} turns of {TURNS} take {percent(beginner)} of the frogs that a beginner loses,"
        f" and {percent(careful)} of a careful player's.",
        lambda title: charts.losses(with_kind_labels(tables(hop_losses)), title=title),
    )


@experiment()
def hop_fates(plan: Plan) -> pd.DataFrame:
    """Measure how often each frog is lost, by each cause."""
    return study.frog_fates(play_ladder(plan, PLAYERS))


@section("hop_fates", "Which frogs are lost, and how?")
def causes_of_losses(tables: Tables) -> SectionAnswer:
    water = tables.usable_row(hop_loss_shares, "careful", "water")
    arms = tables.usable_row(hop_fates, "careful", frog="arms", cause="eaten")
    crowns = tables.usable_row(hop_fates, "careful", frog="crowns", cause="eaten")
    finding = words_by_side(
        water,
        above="The water takes more frogs than the crocodile",
        below="The crocodile takes more frogs than the water",
        unclear="The crocodile and the water take about as many frogs",
        line=0.5,
    )

    fates = tables(hop_fates).sort_values("cause", kind="stable")
    causes = fates.cause.map({"eaten": " is eaten", "water": " lands in the water"})
    bars = fates.assign(label=fates.frog.map(capitalize) + causes, panel=kind_labels(fates))
    return SectionAnswer(
        finding,
        f"The water takes {percent(water)} of the frogs that a careful player loses. The cheapest frog, arms,"
        f" is eaten in {percent(arms)} of that player's games, and the dearest, crowns, in"
        f" {percent(crowns)}.",
        bar_chart(bars, Scale("Share of games (%)", percent=True)),
    )


@experiment()
def hop_handover(plan: Plan) -> pd.DataFrame:
    """Measure the wins when `expert` plays only the first or the last few `turns`, and `greedy` the rest."""
    tables = []
    for turns in range(0, TURNS + 1, 3):
        batches = {
            _EXPERT_FIRST: plan.play(Rules(), expert_for(1, turns), GAMES // 4),
            _EXPERT_LAST: plan.play(Rules(), expert_for(TURNS - turns + 1, TURNS), GAMES // 4),
        }
        tables.append(tallies.measured(batches).query("measure == 'win'").assign(turns=turns))
    return stack_tables(tables)


@section("hop_handover", "Is the game decided only in its last turns?")
def deciding_turns(tables: Tables) -> SectionAnswer:
    # Each of these is named for when the expert plays.
    never = tables.usable_row(hop_handover, _EXPERT_LAST, turns=0)
    late = tables.usable_row(hop_handover, _EXPERT_LAST, turns=LATE_TURNS)
    early = tables.usable_row(hop_handover, _EXPERT_FIRST, turns=_EARLY_TURNS)
    always = tables.usable_row(hop_handover, _EXPERT_LAST, turns=TURNS)
    comparison = words_by_order(
        late, early, "count for more than", "count for less than", "count for about as much as"
    )
    on_earlier_turns = words_by_order(
        always, late, "Earlier turns matter too", "Earlier care does harm", "Earlier turns add little"
    )

    def draw(title: str) -> Chart:
        wins = tables(hop_handover)
        axis = "Turns that the expert plays. A beginner plays the rest."
        return trend(
            wins.assign(series="The " + wins.series), title, "turns", axis, with_prose_rounding(WINS)
        )

    return SectionAnswer(
        f"The last {LATE_TURNS} turns {comparison} the first {_EARLY_TURNS}",
        f"A beginner alone wins {percent(never)} of these games. If an expert plays the first {_EARLY_TURNS}"
        f" turns that becomes {percent(early)}, and if the last {LATE_TURNS}, {percent(late)}."
        f" {on_earlier_turns}: an expert throughout wins {percent(always)}.",
        draw,
    )
