"""When and how frogs are lost, and which turns decide the game."""

from collections.abc import Iterator

import pandas as pd

from simlib import charts, study
from simlib.charts.estimates import trend
from simlib.charts.marks import Scale
from simlib.core.measures.intervals import part
from simlib.crocodile_hop import Rules
from simlib.crocodile_hop.players.probes import expert_for
from simlib.crocodile_hop.records import SUIT_NAMES
from simlib.experiments import Plan, experiment, stacked
from simlib.experiments.crocodile_hop import GAMES, LATE, PLAYERS, TURNS, ladder
from simlib.report.figures import WINS, bars, rounded
from simlib.report.questions import Answer, question
from simlib.report.tables import Tables, by_order, by_side
from simlib.report.words import by_kind, kinds, percent, sentence
from simlib.study import tallies
from simlib.study.summary import Row, row


@experiment()
def hop_losses(plan: Plan) -> pd.DataFrame:
    return study.losses_by_turn(ladder(plan, PLAYERS))


@experiment()
def hop_loss_shares(plan: Plan) -> pd.DataFrame:
    """Of all frogs lost, the share that go late, and the share that go in the water."""

    def rows(games: pd.DataFrame) -> Iterator[Row]:
        turns = games[[f"{suit}_lost_turn" for suit in SUIT_NAMES]].to_numpy(int, na_value=0)
        water = sum(games[f"{suit}_cause"] == "water" for suit in SUIT_NAMES)
        for name, lost in (("late", (turns > TURNS - LATE).sum(axis=1)), ("water", water)):
            yield row(part(lost, (turns > 0).sum(axis=1)), measure=name)

    return tallies.tally(ladder(plan, PLAYERS), rows)


@question("hop_losses", "In which turns are frogs lost?")
def when(t: Tables) -> Answer:
    late = [t.at(hop_loss_shares, name, "late") for name in PLAYERS]
    return Answer(
        by_side(
            late[1],
            "Frogs are lost late in the game",
            "Frogs are lost early",
            "Frogs are lost all along",
            LATE / TURNS,
        ),
        f"The last {LATE} turns of {TURNS} take {percent(late[0])} of the frogs that a beginner loses, and "
        f"{percent(late[1])} of a careful player's.",
        lambda title: charts.losses(by_kind(t(hop_losses)), title=title),
    )


@experiment()
def hop_fates(plan: Plan) -> pd.DataFrame:
    return study.frog_fates(ladder(plan, PLAYERS))


@question("hop_fates", "Which frogs are lost, and how?")
def how(t: Tables) -> Answer:
    water = t.at(hop_loss_shares, "careful", "water")
    arms, crowns = (t.at(hop_fates, "careful", frog=frog, cause="eaten") for frog in ("arms", "crowns"))
    more = by_side(
        water,
        "The water takes more frogs than the crocodile",
        "The crocodile takes more frogs than the water",
        "The crocodile and the water take about as many frogs",
        0.5,
    )
    table = t(hop_fates).sort_values("cause", kind="stable")
    labels = table.frog.map(sentence) + table.cause.map(
        {"eaten": " is eaten", "water": " lands in the water"}
    )
    return Answer(
        more,
        f"The water takes {percent(water)} of the frogs that a careful player loses. The cheapest frog, arms,"
        f" is eaten in {percent(arms)} of that player's games, and the dearest, crowns, in"
        f" {percent(crowns)}.",
        bars(table.assign(label=labels, panel=kinds(table)), Scale("Share of games (%)", True)),
    )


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


@question("hop_handover", "Is the game decided only in its last turns?")
def deciding_turns(t: Tables) -> Answer:
    spans = (("last", 0), ("last", LATE), ("first", TURNS - LATE), ("last", TURNS))
    never, late, early, always = (
        t.at(hop_handover, f"expert plays the {end} turns", turns=n) for end, n in spans
    )
    count = by_order(late, early, "count for more than", "count for less than", "count for about as much as")
    earlier = by_order(
        always, late, "Earlier turns matter too", "Earlier care does harm", "Earlier turns add little"
    )
    table = t(hop_handover)
    return Answer(
        f"The last {LATE} turns {count} the first {TURNS - LATE}",
        f"A beginner alone wins {percent(never)} of these games. If an expert plays the first {TURNS - LATE}"
        f" turns that becomes {percent(early)}, and if the last {LATE}, {percent(late)}. {earlier}: an expert"
        f" throughout wins {percent(always)}.",
        lambda title: trend(
            table.assign(series="The " + table.series),
            title,
            "turns",
            "Turns that the expert plays. A beginner plays the rest.",
            rounded(WINS),
        ),
    )
