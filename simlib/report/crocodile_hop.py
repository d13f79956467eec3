"""What the study says about Crocodile Hop."""

from simlib import charts
from simlib.charts.estimates import panels, trend
from simlib.charts.marks import scale_of
from simlib.charts.style import series_name
from simlib.experiments.crocodile_hop import LADDER, LATE, PLAYERS, TURNS
from simlib.games import CROCODILE_HOP
from simlib.report.sections import scorecard, sections_on
from simlib.report.tables import Found, Tables, by_side, change, grid, listing, number, points, share, side

section = sections_on(CROCODILE_HOP)

MATTERS = 0.02  # A change in the share of wins that a player could come to notice.
_OUTCOMES = ("score", "win", "perfect")
_CHANGES = {name: scale_of(name, change=True) for name in _OUTCOMES}
_PAIRED = "Paired: the same deals."


@section("How are scores distributed?", lambda t: charts.scores(t("hop_scores")))
def hop_scores(t: Tables) -> str:
    means = [f"{number(t.at('hop_measures', name, 'score'))} for `{name}`" for name in LADDER[:4]]
    return f"The mean score, out of 10, is {listing(means)}."


@section("Which of the rulebook's verdicts do players earn?", lambda t: charts.verdicts(t("hop_verdicts")))
def hop_verdicts(t: Tables) -> str:
    usual = [max(t("hop_verdicts", series=name).itertuples(), key=lambda row: row.value) for name in PLAYERS]
    return (
        "The commonest verdict is "
        + listing(f"*{row.verdict}* for `{row.series}`, in {share(row)} of games" for row in usual)
        + "."
    )


@section(
    "How much is skill?",
    lambda t: panels(
        t("hop_measures"),
        "Crocodile Hop: results at each level of skill",
        "series",
        {name: scale_of(name) for name in _OUTCOMES},
    ),
)
def hop_skill(t: Tables) -> str:
    care, search, sight = (t.at("hop_skill", name, "win") for name in LADDER[2:])
    return (
        f"**{by_side(care, 'Skill pays', 'Thinking harder does not pay', 'Skill is inside the noise')}.** "
        f"On the same deals, `careful`'s five rules of thumb change the share of wins by {points(care)} "
        f"from `greedy`'s, and `expert` by a further {points(search)}. Seeing the piles "
        f"{by_side(sight, 'helps', 'hurts', 'makes no clear difference')}: `clairvoyant`, who does, is "
        f"perfect in {share(t.at('hop_measures', 'clairvoyant', 'perfect'))} of deals, which is "
        f"{points(t.at('hop_skill', 'clairvoyant', 'perfect'))} on `expert`."
    )


@section("Which frogs are lost, and how?", lambda t: charts.fates(t("hop_fates")))
def hop_fates(t: Tables) -> str:
    eaten = list(t("hop_fates", series="careful", cause="eaten").sort_values("value").itertuples())
    least, most = eaten[0], eaten[-1]
    water = [f"{share(t.at('hop_loss_shares', name, 'water'))} of `{name}`'s" for name in PLAYERS]
    gap = "more often than" if most.low > least.high else "inside the noise of"
    return (
        f"`careful` has the {most.frog} frog eaten in {share(most)} of games, {gap} the {least.frog} frog, "
        f"in {share(least)}. The water takes {listing(water)} lost frogs, and the crocodile the rest."
    )


@section("In which turns are frogs lost?", lambda t: charts.losses(t("hop_losses")))
def hop_losses(t: Tables) -> str:
    late = [t.at("hop_loss_shares", name, "late") for name in PLAYERS]
    when = by_side(late[1], "Losses come late", "Losses come early", "Losses are spread evenly", LATE / TURNS)
    return (
        f"**{when}.** The last {LATE} turns of {TURNS} take "
        + listing(f"{share(row)} of `{row.series}`'s" for row in late)
        + " lost frogs."
    )


def late_skill(t: Tables) -> tuple[str, list[Found]]:
    """A headline, and the wins when `expert` plays no turn, the last few, all the others, and all."""
    spans = (("last", 0), ("last", LATE), ("first", TURNS - LATE), ("last", TURNS))
    rows = _, late, early, _ = [
        t.at("hop_handover", f"expert plays the {end} turns", turns=n) for end, n in spans
    ]
    verdicts = ("count for about as much as", "count for more than", "count for less than")
    order = int(late.low > early.high) - int(late.high < early.low)
    return f"The last {LATE} turns {verdicts[order]} the first {TURNS - LATE}", rows


@section(
    "Is the game decided only in its last turns?",
    lambda t: trend(
        t("hop_handover"),
        "Crocodile Hop: wins when expert plays part of the game and greedy the rest",
        "turns",
        "Turns that expert plays",
        scale_of("win"),
    ),
)
def hop_handover(t: Tables) -> str:
    headline, (never, late, early, always) = late_skill(t)
    half = t.at("hop_handover", "expert plays the last turns", turns=TURNS // 2)
    earlier = "matter too" if always.low > late.high else "make no clear difference"
    return (
        f"**{headline}.** `greedy` wins {share(never)} of games. With `expert` playing only the first "
        f"{TURNS - LATE} turns that becomes {share(early)}, and only the last {LATE}, {share(late)}. "
        f"Earlier turns {earlier}: the last {TURNS // 2} give {share(half)}, and all {TURNS} give "
        f"{share(always)}."
    )


@section(
    "Does the rulebook's advice to run the piles down evenly pay?",
    lambda t: panels(
        t("hop_piles"),
        "Crocodile Hop: what a habit with the piles changes, against having none",
        "habit",
        _CHANGES,
        _PAIRED,
    ),
)
def hop_piles(t: Tables) -> str:
    even, lopsided = (
        [t.at("hop_piles", name, "win", habit=habit) for name in PLAYERS[:2]]
        for habit in ("keeps the piles even", "empties one pile first")
    )
    verdict = by_side(even[1], "It pays", "It backfires", "Its effect is inside the noise")
    return (
        f"**{verdict}.** Taking from the taller pile, when nothing more pressing decides, changes the wins "
        f"of `greedy` by {points(even[0])} and of `careful` by {points(even[1])}. Emptying one pile first "
        f"changes them by {points(lopsided[0])} and {points(lopsided[1])}."
    )


@section(
    "How much harder is thrill seeker at each level of skill?",
    lambda t: panels(
        t("hop_thrill"), "Crocodile Hop: thrill seeker against the standard game", "series", _CHANGES, _PAIRED
    ),
)
def hop_thrill(t: Tables) -> str:
    rows = [
        [
            series_name(row.series),
            by_side(row, "easier", "harder", "inside the noise"),
            points(row),
            change(t.at("hop_thrill", row.series, "score")),
        ]
        for row in t("hop_thrill", measure="win").itertuples()
    ]
    return grid(["Strategy", "Thrill seeker is", "Change in wins", "Change in mean score"], rows)


@section(
    "Which rulings and house rules matter?",
    lambda t: panels(
        t("hop_rules"),
        "Crocodile Hop: one change of rule at a time, against the standard game",
        "change",
        _CHANGES,
        _PAIRED,
    ),
)
def hop_rules(t: Tables) -> str:
    kinds: dict[str, list[str]] = {"Harder": [], "Easier": [], "Does not matter": [], "Too close to call": []}
    for name, table in t("hop_rules", measure="win").groupby("change", sort=False):
        rows = list(table.itertuples())
        clear = [row for row in rows if side(row, MATTERS) > 0 or side(row, -MATTERS) < 0]
        if clear:
            most = max(clear, key=lambda row: abs(row.value))
            kinds["Easier" if most.value > 0 else "Harder"].append(
                f"*{name}*, by up to {points(most)} for `{most.series}`"
            )
        else:
            small = all(row.low > -MATTERS and row.high < MATTERS for row in rows)
            kinds["Does not matter" if small else "Too close to call"].append(f"*{name}*")
    found = "\n".join(f"- **{kind}:** {'; '.join(names)}." for kind, names in kinds.items() if names)
    return (
        f"A change matters here if it moves some strategy's wins by over {100 * MATTERS:g} points.\n\n{found}"
    )


@section("Crocodile Hop's scorecard")
def hop_scorecard(t: Tables) -> str:
    return scorecard(t("hop_measures"))
