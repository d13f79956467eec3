"""What the study says about Summ herum on one board."""

import json

import pandas as pd

from simlib import charts
from simlib.charts import Chart
from simlib.charts.boards import squares
from simlib.charts.estimates import panels
from simlib.charts.marks import Scale, scale_of
from simlib.experiments.summ_herum import LADDER, PLAIN
from simlib.games import SUMM_HERUM
from simlib.report.sections import scorecard, sections_on
from simlib.report.tables import Found, Tables, by_side, change, grid, listing, number, points, share, side
from simlib.summ_herum import Rules

section = sections_on(SUMM_HERUM)

_PAIRED = "Paired: the same dice."
_EFFECTS = {name: scale_of(name, change=True) for name in ("turns", "captures", "wins_0")}


def of_four(t: Tables, strategy: str, measure: str) -> Found:
    return t.at("race_measures", strategy, measure, players=4)


def _by_players(table: pd.DataFrame, title: str, scales: dict[str, Scale]) -> Chart:
    return panels(
        table.assign(table_size=table.players.astype(str) + " players"),
        f"Summ herum: {title}",
        "table_size",
        scales,
    )


@section("How often does the frog capture a bee?", lambda t: charts.captures(t("race_captures")))
def race_captures(t: Tables) -> str:
    rate, careful = of_four(t, "runner", "capture_rate"), of_four(t, "careful", "capture_rate")
    return (
        f"Four `runner`s lose {number(of_four(t, 'runner', 'captures'))} bees a game. That is a capture in "
        f"{share(of_four(t, 'runner', 'captures_per_turn'))} of turns, and on {share(rate)} of the rolls "
        "that wake the frog: "
        f"{by_side(rate, 'most of them', 'fewer than half', 'not clearly more or fewer than half', 0.5)}. "
        f"Four `careful` players lose {number(of_four(t, 'careful', 'captures'))}, on {share(careful)} of "
        "waking rolls."
    )


@section(
    "How does that depend on skill and on the number of players?",
    lambda t: _by_players(
        t("race_measures"),
        "captures by strategy and number of players",
        {
            name: scale_of(name)
            for name in ("captures", "captures_per_turn", "capture_rate", "fresh_captures")
        },
    ),
)
def race_rates(t: Tables) -> str:
    rates = [
        f"{share(t.at('race_measures', 'runner', 'capture_rate', players=n))} with {n}" for n in (2, 3, 4)
    ]
    fresh = [f"{share(of_four(t, name, 'fresh_captures'))} for `{name}`" for name in LADDER]
    return (
        f"Among `runner`s, the share of waking rolls that capture is {listing(rates)} players. With four, "
        f"the share of captures that take a bee straight after it has left its hive is {listing(fresh)}."
    )


@section(
    "Does the frog pick on a seat?",
    lambda t: panels(
        t("race_victims").query("seat != 'first minus last'").assign(measure="lost"),
        "Summ herum: captures by seat, with four players",
        "seat",
        {"lost": Scale("Bees lost a game")},
    ),
)
def race_victims(t: Tables) -> str:
    gaps = [t.at("race_victims", name, seat="first minus last") for name in PLAIN]
    verdicts = (
        "The first seat loses more bees than the last",
        "The first seat loses fewer bees than the last",
        "The first and last seats are inside the noise",
    )
    return (
        f"**{by_side(gaps[0], *verdicts)}** among `runner`s, by {change(gaps[0])} a game. Among `careful` "
        f"players the gap is {change(gaps[1])}."
    )


@section("On which squares are bees captured?", lambda t: squares(t("race_squares")))
def race_squares(t: Tables) -> str:
    board, sentences = Rules.from_dict(json.loads(t("race_squares").rules.iloc[0])).board, []
    for name in PLAIN:
        if (found := t("race_squares", series=name).dropna(subset="value")).empty:
            sentences.append(f"`{name}` lost no bee.")
            continue
        worst = found.loc[found.value.idxmax()]
        level = [
            f"{n} (a hive's gate)" if n in board.hives else str(n)
            for n in found.square[(found.high >= worst.low) & (found.square != worst.square)]
        ]
        gate = ", a hive's gate," if worst.square in board.hives else ""
        sentences.append(
            f"For `{name}` the worst is square {worst.square}{gate} with {share(worst)} of captures."
        )
        if level:
            sentences.append(
                f"Within the noise of it: {'squares' if level[1:] else 'square'} {listing(level)}."
            )
    return " ".join(sentences)


def _fairness(t: Tables) -> Chart:
    table = t("race_fairness")
    rows = [f"{row.players} players: seat {row.seat}, colour {row.colour}" for row in table.itertuples()]
    causes = {"both": "As usually seated", "order": "The seat alone", "colour": "The colour alone"}
    scales = {
        cause: Scale(f"{words}: wins over a fair share, in percentage points", True, 0)
        for cause, words in causes.items()
    }
    note = (
        "The colours play in every order, to tell the seat's effect from the colour's. Finished games only."
    )
    return panels(
        table.assign(row=rows),
        "Summ herum: the edge that turn order and colour give",
        "row",
        scales,
        note,
        shared=True,
    )


@section("Is it fair? Turn order and colour, each alone", _fairness)
def race_fairness(t: Tables) -> str:
    t.check_games_end()
    rows = []
    for players in (2, 3, 4):
        for name in PLAIN:
            order, usual = (
                t.at("race_fairness", name, cause, players=players, seat=0) for cause in ("order", "both")
            )
            colours = t("race_fairness", series=name, measure="colour", players=players).itertuples()
            most = max(colours, key=lambda row: row.value)
            # The best of several is picked after the fact, so it must clear a wider margin.
            clear = most.value > 1.3 * (most.value - most.low)
            rows.append(
                [
                    f"{players} `{name}`",
                    points(usual),
                    f"{by_side(order, 'helps', 'hurts', 'inside the noise')}: {points(order)}",
                    f"{f'colour {most.colour} helps' if clear else 'inside the noise'}: {points(most)}",
                ]
            )
    return "Wins over a fair share:\n\n" + grid(
        ["Table", "Seat 0, as usually seated", "Starting, alone", "The best colour, alone"], rows
    )


def _starter(t: Tables) -> Chart:
    table = pd.concat([t("race_starter"), t("race_exact") if "race_exact" in t else None]).replace(
        {"series": {"exact": "best play, exact"}}
    )
    return panels(
        table,
        "Summ herum: how often the first of two players wins",
        "variant",
        {"starter": Scale("Wins of seat 0 (% of finished games)", True, 0.5)},
    )


@section("What is starting worth with two players, exactly?", _starter)
def race_starter(t: Tables) -> str:
    t.check_games_end()
    sampled = listing(
        f"{share(t.at('race_starter', name, variant='standard'))} between `{name}`s"
        for name in ("runner", "expert")
    )
    if "race_exact" not in t:
        return (
            f"The first player wins {sampled}. The exact value is left out, since the experiment "
            "`race_exact` was skipped."
        )
    rows = []
    for variant in ("standard", "experienced"):
        exact, played = (t.at("race_exact", name, variant=variant) for name in ("exact", "optimal"))
        rows.append(
            [
                variant,
                f"{exact.value:.2%}",
                share(played),
                "outside" if side(played, exact.value) else "inside",
            ]
        )
    head = ["Game", "Best play, exact", "`optimal`, sampled", "The exact value, against that interval"]
    return (
        f"The first player wins {sampled}. Value iteration gives the chance under best play:\n\n"
        f"{grid(head, rows)}"
    )


@section("How long is a game?", lambda t: charts.length(t("race_lengths"), t.seconds_a_turn))
def race_length(t: Tables) -> str:
    rows = []
    for players, name in [*((4, name) for name in LADDER), (3, "child"), (2, "child")]:
        usual, long, stuck = (
            t.at("race_measures", name, key, players=players)
            for key in ("median_turns", "long_turns", "unfinished")
        )
        rows.append(
            [
                f"{players} `{name}`",
                number(usual),
                t.minutes(usual),
                number(long),
                t.minutes(long),
                share(stuck),
            ]
        )
    head = ["Table", "Median turns", "In minutes", "One game in 20 passes", "In minutes", "Unfinished"]
    return f"At an assumed {t.seconds_a_turn:g} seconds a turn:\n\n{grid(head, rows)}"


@section(
    "How often can a child beat an adult?",
    lambda t: _by_players(
        t("race_child"),
        "a child's wins against adults who play each strategy",
        {"child_wins": Scale("Wins of the one child, seats rotated (%)", True, 0)},
    ),
)
def race_child(t: Tables) -> str:
    t.check_games_end()
    rows = [t.at("race_child", name, players=2) for name in LADDER[1:]]
    verdict = by_side(
        rows[1],
        "A child has the upper hand",
        "A child is at a disadvantage",
        "A child is inside the noise of an even match",
        0.5,
    )
    return (
        f"**{verdict}** against a `careful` adult. One against one, `child` wins "
        f"{listing(f'{share(row)} against `{row.series}`' for row in rows)}. `child` is a model that races "
        "and slips one turn in five. No children were measured."
    )


@section(
    "How often does the lead change, and does the player behind come back?",
    lambda t: _by_players(
        t("race_drama"),
        "changes of lead, and comebacks",
        {
            "lead_changes": Scale("Changes of lead a game"),
            "comebacks": Scale("The halfway leader loses (% of games)", True),
            "first_drop_loses": Scale("Whoever gets the first drop loses (%)", True),
        },
    ),
)
def race_drama(t: Tables) -> str:
    t.check_games_end()
    changes, comebacks, first = (
        t.at("race_drama", "runner", key, players=4)
        for key in ("lead_changes", "comebacks", "first_drop_loses")
    )
    verdict = by_side(
        comebacks,
        "The halfway leader usually loses",
        "The halfway leader usually wins",
        "The halfway leader is inside the noise of even odds",
        0.5,
    )
    return (
        "The leader has the most drops, then the fewest steps left, and a tie leaves the lead where it "
        f"was. Among four `runner`s it changes {number(changes)} times a game. **{verdict}:** someone else "
        f"wins {share(comebacks)} of finished games. Whoever collects the first drop goes on to lose "
        f"{share(first)}."
    )


@section(
    "What does the experienced variant change?",
    lambda t: panels(
        t("race_experienced"),
        "Summ herum: the experienced variant against the standard game, with four players",
        "series",
        _EFFECTS | {"skill": Scale("Wins against three runners: change in percentage points", True, 0)},
        _PAIRED,
    ),
)
def race_experienced(t: Tables) -> str:
    t.check_games_end()
    words = {
        "turns": ("Turns", change, "longer", "shorter"),
        "captures": ("Captures a game", change, "more", "fewer"),
        "wins_0": ("The starter's wins", points, "up", "down"),
        "skill": ("Wins against three `runner`s", points, "skill pays more", "skill pays less"),
    }
    rows = []
    for measure, (label, say, above, below) in words.items():
        found = {
            row.series: f"{by_side(row, above, below, 'inside the noise')}: {say(row)}"
            for row in t("race_experienced", measure=measure).itertuples()
        }
        rows.append([label, *(found.get(name, "") for name in LADDER[1:])])
    return grid(["", *(f"`{name}`" for name in LADDER[1:])], rows)


@section(
    "What do other changes of rule do?",
    lambda t: panels(
        t("race_rules"),
        "Summ herum: one change of rule at a time, against the standard game for four",
        "change",
        _EFFECTS,
        f"{_PAIRED} With fewer players, every seat wins more.",
    ),
)
def race_rules(t: Tables) -> str:
    t.check_games_end()
    rows = list(
        t("race_rules", series="runner", measure="turns").sort_values("value", kind="stable").itertuples()
    )
    kinds = {"Shorter": -1, "Longer": 1, "Inside the noise": 0}
    found = {
        kind: [f"*{row.change}*, {change(row)}" for row in rows if side(row) == way]
        for kind, way in kinds.items()
    }
    return "In mean turns, for `runner`s:\n\n" + "\n".join(
        f"- **{kind}:** {'; '.join(names)}." for kind, names in found.items() if names
    )


@section("Summ herum's scorecard, for four players")
def race_scorecard(t: Tables) -> str:
    return scorecard(t("race_measures", players=4))
