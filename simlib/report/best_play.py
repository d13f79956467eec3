"""What best play achieves in Crocodile Hop, and how a person can come near it."""

import json

import pandas as pd

from simlib import crocodile_hop as croc
from simlib.charts.estimates import bar_panels
from simlib.charts.marks import Scale
from simlib.crocodile_hop.drawing.choices import side_by_side
from simlib.crocodile_hop.players.card import CARD, HOW_TO_READ
from simlib.experiments.crocodile_hop import TURNS
from simlib.games import CROCODILE_HOP
from simlib.report.sections import HOP, Answer, Picture, sections_on
from simlib.report.tables import Found, NoAnswer, Tables, by_side, side
from simlib.report.words import a, cell, gap, grid, kinds, listing, percent, sentence
from simlib.study.bounds import TABLE, VARIANTS
from simlib.study.phrases import counted

section = sections_on(CROCODILE_HOP, HOP)

_DRAWN_RULES = 2


def _bounds(t: Tables, variant: str) -> tuple[Found, Found]:
    rows = t(TABLE, series=variant)
    if len(rows) != 2 or json.loads(rows.rules.iloc[0]) != VARIANTS[variant].changes():
        raise NoAnswer(
            f"The stored bounds on best play are not for the {variant} game. `simlib best-play` finds them."
        )
    return t.at(TABLE, variant, "lower"), t.at(TABLE, variant, "upper")


def best_play(t: Tables, variant: str) -> float:
    """Midway between the bounds."""
    return sum(bound.value for bound in _bounds(t, variant)) / 2


def _shortfall(t: Tables, strategy: str, variant: str) -> str:
    """Between the intervals' far ends. No player beats best play, and the clairvoyant never trails it."""
    (lower, upper), found = _bounds(t, variant), t.at("hop_variants", strategy, "perfect", variant=variant)
    ends = (lower.low - found.high, upper.high - found.low)
    least, most = sorted(100 * max(-end if strategy == "clairvoyant" else end, 0) for end in ends)
    return f"{least:.1f} to {most:.1f}"


@section("What does best play achieve, and how much is luck?")
def hop_best_play(t: Tables) -> Answer:
    standard, thrill = VARIANTS
    played, size = t("hop_variants", measure="perfect"), _bounds(t, standard)[0]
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
        t.at("hop_variants", "clairvoyant", "perfect", variant=each).value - best_play(t, each)
        for each in VARIANTS
    ]

    best = t(TABLE, measure="upper").assign(variant=lambda table: table.series, series="optimal")
    best = best.assign(
        value=[best_play(t, each) for each in best.variant],
        low=[_bounds(t, each)[0].low for each in best.variant],
    )
    sees = played.series == "clairvoyant"
    drawn = pd.concat([played[~sees], best, played[sees]], ignore_index=True)
    return Answer(
        f"Best play saves all four frogs in {percent(best_play(t, standard))} of games, and in "
        f"{percent(best_play(t, thrill))} of thrill seeker's",
        "The rest is luck that no skill can mend. Most of it lies in the hidden order of the tiles: seeing"
        f" the piles would add {gap(sight[0])}, and {gap(sight[1])} in thrill seeker. The whole game is too"
        " large to solve, so best play is bounded from both sides, by solving the last"
        f" {counted(size.turns, 'turn')} of {size.games:,}"
        f" deals.\n\n{grid(['Perfect games', *map(sentence, VARIANTS)], rows)}",
        lambda title: bar_panels(
            drawn.assign(label=kinds(drawn), panel=drawn.variant.map(sentence)),
            title,
            Scale("Perfect games (%)", True),
            "Best play's line spans both of its bounds.",
        ),
    )


@section("What does a careful player get wrong?")
def hop_mistakes(t: Tables) -> Answer:
    _, _, five_rules = croc.STRATEGIES["careful"].about.partition("\n\n")
    table = t("hop_mistakes", measure="turn")
    careful, coached = (t.at("hop_mistakes", name, "all") for name in ("careful", "coached"))
    last = t.at("hop_mistakes", "careful", "turn", which=TURNS)
    broken = (
        t("hop_mistakes", series="careful", measure="rule")
        .query("which > 0 and low > 0")
        .nlargest(2, "value")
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
        f" exact chances. Those moves give away {gap(careful)} of the chance of a win, and with the card"
        f" below, {gap(coached)}."
        + (f" Among the card's rules that a careful player breaks are {listing(causes)}." if causes else ""),
        lambda title: bar_panels(
            table.assign(label="Turn " + table.which.astype(str), panel=kinds(table)),
            title,
            Scale("Wins given away (percentage points)", True),
        ),
    )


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


@section("How to win, on one card")
def hop_card(t: Tables) -> Answer:
    gain, worths = t.at("hop_card", "coached", "win", rule=0), t("hop_card", measure="win").query("rule > 0")
    worths = worths.assign(label=[f"{rule}. {CARD[rule - 1].title}" for rule in worths.rule], panel="")
    card = "\n".join(f"{number}. **{rule.title}.** {rule.words}" for number, rule in enumerate(CARD, 1))
    most = [row.rule for row in worths.nlargest(_DRAWN_RULES, "value").itertuples() if side(row) > 0]
    return Answer(
        f"{sentence(counted(len(CARD), 'rule'))} win {percent(gain.second)} of games,"
        f" {by_side(gain, 'up from', 'down from', 'about the same as')} a careful player's"
        f" {percent(gain.first)}",
        f"{HOW_TO_READ}\n\n{card}\n\nThe rules lean on each other. So their worths do not add up, and the"
        " same habit may be worth less to another player.",
        lambda title: bar_panels(
            worths,
            title,
            Scale("Wins lost by a player who forgets only this rule (percentage points)", True),
            "On the same deals.",
        ),
        [_example(rule, row) for rule in most for row in t("hop_card_examples", rule=rule).itertuples()],
    )
