"""What to change in Summ herum without a new board, and a head start for a child against an adult."""

from collections.abc import Iterator

import pandas as pd

from simlib.charts.estimates import bar_panels
from simlib.charts.marks import Scale
from simlib.core.measures.intervals import Estimate, newcombe
from simlib.experiments.least_change import LEAST, LESS_FAIR, MOST_CHANGES
from simlib.experiments.plan import PATIENCE
from simlib.games import SUMM_HERUM
from simlib.report.sections import APPENDIX, CHANGES, Answer, sections_on
from simlib.report.tables import Found, NoAnswer, Tables, rules_in, side, sound_rows
from simlib.report.words import cell, gap, grid, listing, percent, plain, sentence, source, span
from simlib.study.phrases import counted, differences, spelt
from simlib.summ_herum import Rules

section = sections_on(SUMM_HERUM, CHANGES)

_TABLE, _BOARDS = "race_least_change", "race_least_change_boards"
_AIMS = {
    "in_time": f"Four children done in {PATIENCE} minutes",
    "bite": "Waking rolls that capture",
    "care": "A careful player's wins among three racers",
}
_MISSES = {
    "in_time": "is too slow",
    "bite": "leaves the frog too little to catch",
    "care": "rewards care too little",
}
_RULEBOOK = "the rulebook's game"
EVEN = 0.1  # How far from a half a match may be, and still be called about even.


def _roles(t: Tables) -> list[str]:
    return list(t(_TABLE).series.unique())


def design(t: Tables, role: str) -> str:
    return listing(differences(rules_in(t.row(_TABLE, role, "in_time")), Rules(board=t.board)), _RULEBOOK)


def is_rulebook(t: Tables, role: str) -> bool:
    return design(t, role) == _RULEBOOK


def _growth(t: Tables, role: str) -> dict[int, Estimate]:
    """Of the largest edge, by the number of players."""
    new, old = (
        {row.measure: row for row in sound_rows(t(_TABLE, series=each)).itertuples()}
        for each in (role, "standard")
    )
    return {
        n: newcombe(new[f"edge_{n}"], old[f"edge_{n}"])
        for n in (2, 3, 4)
        if f"edge_{n}" in new.keys() & old.keys()
    }


def _faults(t: Tables, role: str) -> Iterator[str]:
    """The aims that it clearly misses, on games that played no part in the search."""
    found = {row.measure: row for row in sound_rows(t(_TABLE, series=role)).itertuples()}
    if not found:
        yield "leaves many games without an end"
    elif "bite" not in found:
        yield "never wakes the frog"
    yield from (words for aim, words in _MISSES.items() if aim in found and side(found[aim], LEAST[aim]) < 0)
    if worse := {
        n: each.value for n, each in _growth(t, role).items() if each.low > 0 and each.value > LESS_FAIR
    }:
        yield (
            f"is less fair with {listing(spelt(n) for n in worse)} players, by up to"
            f" {gap(max(worse.values()))}"
        )
    elif role == "sturdy":  # Or the search would have taken it.
        yield "may be less fair"


def recommended(t: Tables) -> str | None:
    """The role of the design to adopt."""
    return "least" if "least" in _roles(t) and not any(_faults(t, "least")) else None


def boards_in_time(t: Tables, role: str) -> tuple[int, int, float]:
    """On how many boards of the family it meets the aim, of how many, and its share of games on the worst."""
    shares = t(_BOARDS, series=role, measure="in_time", in_family=True).value
    return int((shares >= LEAST["in_time"]).sum()), len(shares), float(shares.min())


def sturdier(t: Tables, opening: str = "If your board proves slower, play") -> str:
    """The design that is in time on the most boards, if that is another."""
    if "sturdy" not in _roles(t) or (
        recommended(t) and boards_in_time(t, "sturdy")[0] <= boards_in_time(t, "least")[0]
    ):
        return ""
    met, boards, _ = boards_in_time(t, "sturdy")
    price = listing(_faults(t, "sturdy"), "")
    return (
        f"{opening} with {design(t, 'sturdy')}. That is in time on {met} of the {boards} "
        f"boards{f', but {price}' if price else ''}."
    )


@section("What is the least change that gets four children done in time?")
def race_least_change(t: Tables) -> Answer:
    aims = (
        "We tried other dice, fewer drops and house rules, fewest changes first, with four aims. Four"
        f" children must finish within {PATIENCE} minutes in nine games of ten. The frog must still capture"
        f" on at least {percent(LEAST['bite'])} of the rolls that wake him. A careful player among three"
        f" racers must still win at least {percent(LEAST['care'])}, where a fair share is 25%. And at no"
        f" table of two, three or four may the luckiest child's edge grow by over {gap(LESS_FAIR)}."
    )
    if not recommended(t):
        finding = (
            "We found no way to meet all four aims on this board with up to"
            f" {counted(MOST_CHANGES, 'change')}"
        )
    elif is_rulebook(t, "least"):
        finding = "On this board the rulebook's game is already short enough"
    else:
        finding = f"Play with {design(t, 'least')}"
    table, lines = t(_TABLE), []
    rows = [table.query("measure == 'in_time'"), sound_rows(table.query("measure in ('bite', 'care')"))]
    for role in _roles(t):
        in_time = t(_TABLE, series=role, measure="in_time")
        verdict = listing(
            _faults(t, role), "meets the aims" if role == "least" else "misses no aim by enough to show here"
        )
        lines.append(
            f"- **{sentence(design(t, role))}:** {percent(in_time.value.item())} of games end in time. It"
            f" {verdict}."
        )
        if not is_rulebook(t, role) and (growth := _growth(t, role)):
            rows.append(in_time.assign(measure="fair", **max(growth.values())._asdict()))
    drawn = pd.concat(rows, ignore_index=True)
    drawn = drawn.assign(
        label=[sentence(design(t, role)) for role in drawn.series],
        panel=drawn.measure,
        mark=drawn.measure.map(LEAST | {"fair": LESS_FAIR}),
    )
    scales = {aim: Scale(f"{label} (%)", True) for aim, label in _AIMS.items()}
    scales["fair"] = Scale("Most that an edge grows (percentage points)", True)
    scales = {aim: scale for aim, scale in scales.items() if aim in set(drawn.panel)}
    return Answer(
        finding,
        "\n".join([aims, "", *dict.fromkeys(lines)]),
        lambda title: bar_panels(drawn.drop_duplicates(["label", "panel"]), title, scales, mark="The aim"),
    )


@section("Does that change work on the other plausible boards?")
def race_least_change_boards(t: Tables) -> Answer:
    role = recommended(t) or ("sturdy" if "sturdy" in _roles(t) else "standard")
    (met, boards, worst), usual = boards_in_time(t, role), boards_in_time(t, "standard")
    counts = [
        f"- **{sentence(design(t, each))}:** {boards_in_time(t, each)[0] or 'none'}." for each in _roles(t)
    ]
    table = t(_BOARDS, measure="in_time")
    table = table[table.series.isin(["standard", role, "sturdy"])]
    table = table.loc[
        table.groupby("board").value.transform("mean").sort_values(ascending=False, kind="stable").index
    ]
    titles = {"standard": "The rulebook's game", "least": "The least change", "sturdy": "For a slow board"}
    drawn = table.assign(label=table.board, panel=table.series.map(titles), mark=LEAST["in_time"])
    return Answer(
        f"It gets four children done in time on {met} of {boards} boards, against {usual[0] or 'none'} now",
        f"This is the game with {design(t, role)}. On the slowest board {percent(worst)} of its games end in"
        f" time, against {percent(usual[2])} now. {sturdier(t) if role == 'least' else ''} Nine games in ten"
        " end in time on so many boards:\n\n" + "\n".join(dict.fromkeys(counts)),
        lambda title: bar_panels(
            drawn, title, Scale(f"Over in {PATIENCE} minutes (%)", True), mark="Nine games in ten"
        ),
    )


def handicap(t: Tables, role: str) -> Found:
    """The head start that comes nearest to an even match."""
    if (rows := sound_rows(t("race_handicap", series=role))).empty:
        raise NoAnswer("This has no answer on this board, where too many games did not end.")
    return min(rows.itertuples(), key=lambda row: abs(row.value - 0.5))


def is_even(found: Found) -> bool:
    return bool(found.low >= 0.5 - EVEN and found.high <= 0.5 + EVEN)


def handicap_spread(t: Tables, found: Found) -> str:
    shares = sound_rows(
        t(_BOARDS, series=found.series, measure="child_wins", drops=found.drops, in_family=True)
    ).value
    return span(percent(shares.min()), percent(shares.max()))


@section("What head start makes a child and an adult even?")
def race_handicap(t: Tables) -> Answer:
    roles = ["standard", *(["least"] if recommended(t) and not is_rulebook(t, "least") else [])]
    sentences = []
    for role in roles:
        found, level = handicap(t, role), t.at("race_handicap", role, drops=0)
        rules = "By the rulebook" if role == "standard" else f"With {design(t, role)}"
        sentences.append(f"{rules}, a child wins {percent(level)} of games against a careful adult.")
        if found.drops:
            sentences.append(
                f"With {counted(int(found.drops), 'drop')} to start with that becomes {percent(found)}, and"
                f" on the plausible boards {handicap_spread(t, found)}."
            )
    found = handicap(t, "standard")
    start = f"A head start of {counted(int(found.drops), 'drop')}" if found.drops else "A level start"
    table = sound_rows(t("race_handicap"))
    table = table[table.series.isin(roles)]
    drawn = table.assign(
        label=[sentence(counted(int(drops), "drop")) for drops in table.drops],
        panel=table.series.map({"standard": "The rulebook's game", "least": "With the least change"}),
        series="child",
        mark=0.5,
    )
    effect = (
        "makes a child and a careful adult about even" if is_even(found) else "comes nearest to an even match"
    )
    return Answer(
        f"{start} {effect} on this board",
        " ".join([*sentences, "So treat it as a starting point, and adjust it at the table."]),
        lambda title: bar_panels(drawn, title, Scale("Wins of the child (%)", True), mark="An even match"),
    )


@section("The least change to Summ herum, by each aim", APPENDIX, figure=False)
def race_least_change_table(t: Tables) -> Answer:
    head = [*_AIMS.values(), *(f"Largest edge with {spelt(n)}, in percentage points" for n in (2, 3, 4))]

    def cells(rows: pd.DataFrame) -> list[str]:
        return [
            cell(row, signed=row.measure.startswith("edge"))
            for row in rows.query("measure != 'child_wins'").itertuples()
        ]

    here = [[sentence(design(t, role)), *cells(t(_TABLE, series=role))] for role in _roles(t)]
    words = f"{grid(['On this board', *head], here)}\n\n{source(t(_TABLE))}"
    if "least" in _roles(t):
        boards = t(_BOARDS, series="least").query("measure != 'child_wins'")
        rows = [[plain(name), *cells(found)] for name, found in boards.groupby("board", sort=False)]
        words += f"\n\nWith {design(t, 'least')}:\n\n{grid(['Board', *head], rows)}\n\n{source(boards)}"
    return Answer("", words)
