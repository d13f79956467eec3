"""What best play achieves in Crocodile Hop, and how a person can come near it."""

import json

import pandas as pd

from simlib import crocodile_hop as croc
from simlib.charts import Chart
from simlib.charts.marks import Scale
from simlib.charts.shortfalls import BEST, against_best_play, labelled_bars
from simlib.crocodile_hop.drawing.choices import side_by_side
from simlib.crocodile_hop.players.card import CARD, HOW_TO_READ
from simlib.experiments.crocodile_hop import TURNS
from simlib.games import CROCODILE_HOP
from simlib.report.sections import Picture, sections_on
from simlib.report.tables import Found, NoAnswer, Tables, by_side, grid, listing, points, share, side
from simlib.study.bounds import TABLE, VARIANTS
from simlib.study.wording import worded

section = sections_on(CROCODILE_HOP)

_DRAWN_RULES = 2


def bounds(t: Tables, variant: str) -> tuple[Found, Found]:
    rows = t(TABLE, series=variant)
    if len(rows) != 2 or json.loads(rows.rules.iloc[0]) != VARIANTS[variant].changes():
        raise NoAnswer(
            f"`data/{TABLE}.csv` has no bounds for the {variant} game. `simlib best-play` finds them."
        )
    return t.at(TABLE, variant, "lower"), t.at(TABLE, variant, "upper")


def best_range(t: Tables, variant: str) -> str:
    """From the low end of the lower bound's interval to the high end of the upper one's."""
    lower, upper = bounds(t, variant)
    return f"{lower.low:.1%} to {upper.high:.1%}"


def _perfect(t: Tables, strategy: str, variant: str) -> Found:
    return t.at("hop_variants", strategy, "perfect", variant=variant)


def _gap(t: Tables, strategy: str, variant: str) -> str:
    """Between a strategy and best play, which no player can beat and the clairvoyant cannot trail."""
    (lower, upper), found = bounds(t, variant), _perfect(t, strategy, variant)
    ends = (lower.low - found.high, upper.high - found.low)
    least, most = sorted(100 * max(-end if strategy == "clairvoyant" else end, 0) for end in ends)
    return f"{least:.1f} to {most:.1f}"


def _best_play_chart(t: Tables) -> Chart:
    played, best = t("hop_variants", measure="perfect"), t(TABLE).assign(variant=t(TABLE).series, series=BEST)
    sees = played.series == "clairvoyant"
    middles = [sum(each.value for each in bounds(t, variant)) / 2 for variant in VARIANTS]
    return against_best_play(
        pd.concat([played[~sees], best, played[sees]], ignore_index=True),
        "Crocodile Hop: best play is perfect in about {:.0%} of games, and {:.0%} in thrill seeker".format(
            *middles
        ),
        "The green band holds best play: both of its bounds, with their intervals.",
    )


@section("What does best play achieve, and how much is luck?", _best_play_chart)
def hop_best_play(t: Tables) -> str:
    standard, thrill = VARIANTS
    rows = [
        [f"Best play, {words}", *(share(bounds(t, variant)[i]) for variant in VARIANTS)]
        for i, words in enumerate(("at least", "at most"))
    ]
    for name in t("hop_variants", variant=standard, measure="perfect").series:
        if name != "clairvoyant":
            rows.append([f"`{name}` falls short by", *(f"{_gap(t, name, each)} points" for each in VARIANTS)])
    size = bounds(t, standard)[0]
    return (
        f"**Best play saves all four frogs in {best_range(t, standard)} of games**, and in "
        f"{best_range(t, thrill)} of thrill seeker's. The rest is luck that no skill can mend. Most of it "
        "lies in not knowing the order of the tiles: seeing the piles would add "
        f"{_gap(t, 'clairvoyant', standard)} percentage points, and {_gap(t, 'clairvoyant', thrill)} in "
        f"thrill seeker.\n\n{grid(['Perfect games', *map(str.capitalize, VARIANTS)], rows)}\n\n"
        f"The bounds come from solving the last {size.turns} turns of {size.games:,} deals exactly. "
        "Each range runs between the far ends of two intervals."
    )


def _mistakes_chart(t: Tables) -> Chart:
    table = t("hop_mistakes", measure="turn")
    return labelled_bars(
        table.assign(label="Turn " + table.which.astype(str)),
        "Crocodile Hop: careful's frogs go in the last turn, but its mistakes come before",
        Scale("Wins given away (percentage points)", True),
        "Each move is set against the best one, by exact chances.",
    )


@section("What does careful get wrong?", _mistakes_chart)
def hop_mistakes(t: Tables) -> str:
    _, _, five_rules = croc.STRATEGIES["careful"].about.partition("\n\n")
    turns = t("hop_mistakes", series="careful", measure="turn").which
    careful, coached = (
        worded(t.at("hop_mistakes", name, "all"), True, unit=" points") for name in ("careful", "coached")
    )
    broken = t("hop_mistakes", series="careful", measure="rule").query("which > 0").nlargest(2, "value")
    causes = [
        f"*{CARD[row.which - 1].title.lower()}*, {worded(row, True, unit=' points')}"
        for row in broken.itertuples()
    ]
    return (
        f"`careful` has five rules. Each only breaks the ties of those before it.\n\n{five_rules}\n\n"
        f"In turn {TURNS} it gives nothing away: a frog that goes then was already past saving. But from "
        f"turn {turns.min()} on, its moves give away {careful} of the chance of a win. Of the card's rules, "
        f"below, the costliest for it to break are {listing(causes)}. With the card, the same turns give "
        f"away {coached}."
    )


def _worths(t: Tables) -> pd.DataFrame:
    table = t("hop_card", measure="win").query("rule > 0")
    return table.assign(label=[f"{rule}. {CARD[rule - 1].title}" for rule in table.rule])


def _card_chart(t: Tables) -> Chart:
    table = _worths(t)
    first, second = table.nlargest(_DRAWN_RULES, "value").rule
    return labelled_bars(
        table,
        f"Crocodile Hop: rules {first} and {second} of the card matter most",
        Scale("Wins lost by a player who forgets only this rule (percentage points)", True),
        "Paired: the same deals.",
    )


def _card_pictures(t: Tables) -> list[Picture]:
    pictures = []
    for rule in _worths(t).nlargest(_DRAWN_RULES, "value").rule:
        for row in t("hop_card_examples", rule=rule).itertuples():
            position = croc.position(**json.loads(row.position))
            moves = {
                f"By the card: wins {row.card_chance:.0%}": position.moves[row.card_move],
                f"Forgetting rule {rule}: wins {row.other_chance:.0%}": position.moves[row.other_move],
            }
            caption = (
                f"**Rule {rule}, {CARD[rule - 1].title.lower()}.** {CARD[rule - 1].why} Here is the clearest "
                f"case in {row.games:,} games. The chances are exact, with best play from there on."
            )
            pictures.append(Picture(caption, side_by_side(position, moves)))
    return pictures


@section("How to win, on one card", _card_chart, _card_pictures)
def hop_card(t: Tables) -> str:
    gain, wins = (
        t.at("hop_card", "coached", "win", rule=0),
        t.at("hop_variants", "coached", "win", variant="standard"),
    )
    rows = [
        [f"**{row.label}.** {CARD[row.rule - 1].words}", points(row) if side(row) else "inside the noise"]
        for row in _worths(t).itertuples()
    ]
    return (
        f"**A player who follows these rules wins {share(wins)} of games.** That is "
        f"{by_side(gain, 'more than', 'fewer than', 'about as many as')} `careful`: {points(gain)} on the "
        f"same deals. The strategy `coached` follows them. {HOW_TO_READ}\n\n"
        + grid(["Rule", "Wins that it adds to the other rules"], rows)
        + "\n\nThe rules lean on each other. So their worths do not add up, and the same habit may be worth "
        "much less to another player."
    )
