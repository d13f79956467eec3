"""The least change to Summ herum that needs no new board, and gets four children done in time."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from simlib.charts.marks import Scale
from simlib.core.measures.intervals import Estimate, newcombe
from simlib.design.changes import redesigned
from simlib.experiments import MOSTLY, PATIENCE, Plan, experiment, stacked
from simlib.experiments.summ_herum import edge, on_each_board, share, table_for, wins_against
from simlib.report.figures import RULEBOOK, bars, highest_first, in_time_by_board
from simlib.report.questions import Answer, question
from simlib.report.tables import Found, NoAnswer, Tables, rules_in, side, sound_rows
from simlib.report.words import cell, gap, grid, listing, percent, plain, sentence, source, span
from simlib.study.phrases import ORDINARY_DIE, counted, differences, spelt
from simlib.study.summary import row, unfinished_share
from simlib.study.taken import take
from simlib.study.tournament import tournament
from simlib.summ_herum import Rules, over_within
from simlib.summ_herum.boards.family import plausible_boards
from simlib.summ_herum.measures import MEASURES, won

Changes = dict[str, Any]

# The aims. Games in time, waking rolls that capture, and the wins of a careful player among three racers.
AIMS = {"in_time": MOSTLY, "bite": 0.25, "care": 0.35}
LESS_FAIR = 0.005  # By how much the largest edge at a table may grow. Less would be lost in the noise.
MOST_CHANGES = 3

# The designs, as stored tables name them: no change, the least, and the one for a slow board.
_STANDARD, _LEAST, _FOR_SLOW = "standard", "least", "sturdy"
_STEPS: list[Changes] = [
    {"pips": ORDINARY_DIE},
    {"pips": (2, 2, 3, 3, 4, 4)},
    {"drops": 2},
    {"drops": 1},
    {"catch_up": 1},
    {"catch_up": 2},
    {"captured_to": "hideout"},
    {"one_way": True},
    {"bees": 3},
    {"experienced": True},
]
_OBVIOUS: list[Changes] = [{"pips": ORDINARY_DIE}, {"drops": 2, "captured_to": "hideout"}]
_GAMES, _FOR_FAIRNESS = 4_000, 60_000
_SEARCH_SEED = 500  # Added to the plan's, so that the result is measured on other games.
_FULL_SEARCH = 0.03  # A study of this scale searches as well as the full one, so that its advice is the same.

_LABELS = {
    "in_time": f"Four children done in {PATIENCE} minutes",
    "bite": "Waking rolls that capture",
    "care": "A careful player's wins among three racers",
}
_MISSES = {
    "in_time": "is too slow",
    "bite": "leaves the frog too little to catch",
    "care": "rewards care too little",
}
_RULEBOOK = RULEBOOK.lower()
EVEN = 0.1  # How far from a half a match may be, and still be called about even.


def _changed(plan: Plan, changes: Changes, **more: Any) -> Rules:
    return redesigned(plan.race(**more), **changes)


def _in_time(plan: Plan, changes: Changes, games: int = _GAMES) -> Estimate:
    """A game that is over time is stopped there, so that a slow board costs no more than another."""
    rules = _changed(plan, changes, turn_limit=min(plan.first_late_turn, 5_000))
    measure = over_within(PATIENCE, seconds_a_turn=plan.seconds_a_turn)
    return take(measure, plan.play(rules, "child", games)).estimate()


def _bite(plan: Plan, changes: Changes, games: int = _GAMES) -> Estimate:
    return take(MEASURES["capture_rate"], plan.play(_changed(plan, changes), "child", games)).estimate()


def _care(plan: Plan, changes: Changes, games: int = _GAMES) -> Estimate:
    return share(wins_against(plan, _changed(plan, changes), "careful", "runner", games))


_BY_AIM = {"in_time": _in_time, "bite": _bite, "care": _care}


def _largest_edge(plan: Plan, changes: Changes, players: int, games: int = _FOR_FAIRNESS) -> Estimate:
    """Of the child who wins most, as usually seated."""
    played = plan.play(_changed(plan, changes, players=players), "child", games)
    return max(edge(won(played, seat)[played.winner.notna()], players) for seat in range(players))


def _designs(size: int) -> Iterator[Changes]:
    for steps in combinations(_STEPS, size):
        if len(changes := {name: value for step in steps for name, value in step.items()}) == size:
            yield changes


@experiment("board", "slip", "seconds_a_turn")
def _search(plan: Plan) -> pd.DataFrame:
    """Fewest changes first. Of as many, the design that is in time on the most plausible boards is taken.

    The one for a slow board is in time on the most boards of all those tried, with fairness left aside.
    """

    def boards(changes: Changes) -> float:
        shares = np.array(
            [_in_time(replace(plan, board=each), changes, 400).value for each in plausible_boards()]
        )
        return (shares >= AIMS["in_time"]).sum() + shares.mean()

    usual_edge = cache(partial(_largest_edge, plan, {}))

    def stays_fair(changes: Changes) -> bool:
        return all(
            _largest_edge(plan, changes, n).value <= usual_edge(n).value + LESS_FAIR for n in (2, 3, 4)
        )

    def meets_aims(changes: Changes) -> bool:
        return all(measure(plan, changes).value >= AIMS[aim] for aim, measure in _BY_AIM.items())

    found, candidates = {}, []
    for size in range(MOST_CHANGES + 1):
        ranked = sorted(filter(meets_aims, _designs(size)), key=boards, reverse=True)
        candidates += ranked[:1]
        if (best := next(filter(stays_fair, ranked), None)) is not None:
            found[_LEAST] = best
            break
    if candidates:
        found[_FOR_SLOW] = max(candidates, key=boards)
    return pd.DataFrame({"design": list(found), "changes": list(map(json.dumps, found.values()))})


def _chosen(plan: Plan) -> dict[str, Changes]:
    """The designs to measure, by name. One that comes twice keeps its first name, and that of the least."""
    plan = replace(plan, scale=min(plan.scale / _FULL_SEARCH, 1), seed=(plan.seed + _SEARCH_SEED) % 2**63)
    found = {each.design: json.loads(each.changes) for each in _search(plan).itertuples()}
    designs = {_STANDARD: {}, **found, **{f"obvious {i}": each for i, each in enumerate(_OBVIOUS, 1)}}
    rules = [
        replace(each, board=replace(each.board, name="-", warn=False))
        for each in (_changed(plan, changes) for changes in designs.values())
    ]
    return {
        design: changes
        for i, (design, changes) in enumerate(designs.items())
        if design == _LEAST or rules.index(rules[i]) == i
    }


def _measured(plan: Plan, design: str, changes: Changes, games: int, every_aim: bool = True) -> pd.DataFrame:
    """By every aim, or only by the games that are in time."""
    found = {aim: _BY_AIM[aim](plan, changes, games) for aim in (AIMS if every_aim else ["in_time"])}
    if every_aim:
        found |= {f"edge_{n}": _largest_edge(plan, changes, n, games) for n in (2, 3, 4)}
    rows = [row(estimate, series=design, measure=name) for name, estimate in found.items()]
    return table_for(
        plan, _changed(plan, changes), plan.player("child"), plan.games(games, plan.race()), *rows
    )


@experiment("board", "slip", "seconds_a_turn")
def race_least_change(plan: Plan) -> pd.DataFrame:
    """The standard game, what the search found and two obvious ideas, by each aim."""
    sure = replace(plan, scale=min(plan.scale * 10, 1))  # The games are short, and the margins narrow.
    return stacked(
        _measured(sure, design, changes, _FOR_FAIRNESS).assign(
            unfinished=unfinished_share(sure.play(_changed(plan, changes), "child", _FOR_FAIRNESS))
        )
        for design, changes in _chosen(plan).items()
    )


def _child_wins(plan: Plan, changes: Changes, drops: int, games: int) -> pd.DataFrame:
    """Against one careful adult, with a head start, and each starting half of the games."""
    rules = replace(_changed(plan, changes, players=2), head_start=(drops, 0), colours=(0, 2))
    found = tournament(
        rules, [plan.player("child"), "careful"], games=plan.games(games, rules), seed=plan.seed
    ).iloc[0]
    wins = row(Estimate(found.value, found.low, found.high), measure="child_wins", drops=drops)
    table = table_for(plan, rules, [plan.player("child"), "careful"], int(found.games), wins)
    return table.assign(unfinished=found.unfinished / found.games)


def _for_handicaps(plan: Plan) -> Iterator[tuple[str, Changes, int]]:
    for design, changes in _chosen(plan).items():
        for drops in range(_changed(plan, changes).drops if design in (_STANDARD, _LEAST) else 0):
            yield design, changes, drops


@experiment("board", "slip", "seconds_a_turn")
def race_handicap(plan: Plan) -> pd.DataFrame:
    return stacked(
        _child_wins(plan, changes, drops, 40_000).assign(series=design)
        for design, changes, drops in _for_handicaps(plan)
    )


@experiment("board", "slip", "seconds_a_turn")
def race_least_change_boards(plan: Plan) -> pd.DataFrame:
    """The same designs and head starts on every board. The recommended one is measured by every aim."""
    designs, handicaps = _chosen(plan), list(_for_handicaps(plan))

    def one_board(plan: Plan) -> pd.DataFrame:
        tables = [
            _measured(plan, design, changes, _GAMES, design == _LEAST) for design, changes in designs.items()
        ]
        wins = [
            _child_wins(plan, changes, drops, 1_000).assign(series=design)
            for design, changes, drops in handicaps
            if drops
        ]
        return stacked([*tables, *wins])

    return on_each_board(plan, one_board)


def _names(t: Tables) -> list[str]:
    return list(t(race_least_change).series.unique())


def _in_words(t: Tables, design: str) -> str:
    return listing(
        differences(rules_in(t.row(race_least_change, design, "in_time")), Rules(board=t.board)), _RULEBOOK
    )


def _is_rulebook(t: Tables, design: str) -> bool:
    return _in_words(t, design) == _RULEBOOK


def _growth(t: Tables, design: str) -> dict[int, Estimate]:
    """Of the largest edge, by the number of players."""
    new, old = (
        {row.measure: row for row in sound_rows(t(race_least_change, series=each)).itertuples()}
        for each in (design, _STANDARD)
    )
    return {
        n: newcombe(new[f"edge_{n}"], old[f"edge_{n}"])
        for n in (2, 3, 4)
        if f"edge_{n}" in new.keys() & old.keys()
    }


def _faults(t: Tables, design: str) -> Iterator[str]:
    """The aims that it clearly misses, on games that played no part in the search."""
    found = {row.measure: row for row in sound_rows(t(race_least_change, series=design)).itertuples()}
    if not found:
        yield "leaves many games without an end"
    elif "bite" not in found:
        yield "never wakes the frog"
    yield from (words for aim, words in _MISSES.items() if aim in found and side(found[aim], AIMS[aim]) < 0)
    if worse := {
        n: each.value for n, each in _growth(t, design).items() if each.low > 0 and each.value > LESS_FAIR
    }:
        yield (
            f"is less fair with {listing(spelt(n) for n in worse)} players, by up to"
            f" {gap(max(worse.values()))}"
        )
    elif design == _FOR_SLOW:  # Or the search would have taken it.
        yield "may be less fair"


def recommended(t: Tables) -> str | None:
    """The name of the design to adopt."""
    return _LEAST if _LEAST in _names(t) and not any(_faults(t, _LEAST)) else None


def _boards_in_time(t: Tables, design: str) -> tuple[int, int, float]:
    """On how many boards of the family it meets the aim, of how many, and its share of games on the worst."""
    shares = t(race_least_change_boards, series=design, measure="in_time", in_family=True).value
    return int((shares >= AIMS["in_time"]).sum()), len(shares), float(shares.min())


def _for_slow_boards(t: Tables, opening: str = "If your board proves slower, play") -> str:
    """The design that is in time on the most boards, if that is another."""
    if _FOR_SLOW not in _names(t) or (
        recommended(t) and _boards_in_time(t, _FOR_SLOW)[0] <= _boards_in_time(t, _LEAST)[0]
    ):
        return ""
    met, boards, _ = _boards_in_time(t, _FOR_SLOW)
    price = listing(_faults(t, _FOR_SLOW), "")
    return (
        f"{opening} with {_in_words(t, _FOR_SLOW)}. That is in time on {met} of the {boards} "
        f"boards{f', but {price}' if price else ''}."
    )


@question("race_least_change", "What is the least change that gets four children done in time?")
def which(t: Tables) -> Answer:
    aims = (
        "We tried other dice, fewer drops and house rules, fewest changes first, with four aims. Four"
        f" children must finish within {PATIENCE} minutes in nine games of ten. The frog must still capture"
        f" on at least {percent(AIMS['bite'])} of the rolls that wake him. A careful player among three"
        f" racers must still win at least {percent(AIMS['care'])}, where a fair share is 25%. And at no"
        f" table of two, three or four may the luckiest child's edge grow by over {gap(LESS_FAIR)}."
    )
    if not recommended(t):
        finding = (
            "We found no way to meet all four aims on this board with up to"
            f" {counted(MOST_CHANGES, 'change')}"
        )
    elif _is_rulebook(t, _LEAST):
        finding = "On this board the rulebook's game is already short enough"
    else:
        finding = f"Play with {_in_words(t, _LEAST)}"
    table, lines = t(race_least_change), []
    rows = [table.query("measure == 'in_time'"), sound_rows(table.query("measure in ('bite', 'care')"))]
    for design in _names(t):
        in_time = t(race_least_change, series=design, measure="in_time")
        verdict = listing(
            _faults(t, design),
            "meets the aims" if design == _LEAST else "misses no aim by enough to show here",
        )
        lines.append(
            f"- **{sentence(_in_words(t, design))}:** {percent(in_time.value.item())} of games end in time."
            f" It {verdict}."
        )
        if not _is_rulebook(t, design) and (growth := _growth(t, design)):
            rows.append(in_time.assign(measure="fair", **max(growth.values())._asdict()))
    drawn = pd.concat(rows, ignore_index=True)
    drawn = drawn.assign(
        label=[sentence(_in_words(t, design)) for design in drawn.series],
        panel=drawn.measure,
        mark=drawn.measure.map(AIMS | {"fair": LESS_FAIR}),
    )
    scales = {aim: Scale(f"{label} (%)", True) for aim, label in _LABELS.items()}
    scales["fair"] = Scale("Most that an edge grows (percentage points)", True)
    scales = {aim: scale for aim, scale in scales.items() if aim in set(drawn.panel)}
    return Answer(
        finding,
        "\n".join([aims, "", *dict.fromkeys(lines)]),
        bars(drawn.drop_duplicates(["label", "panel"]), scales, mark="The aim"),
    )


@question("race_least_change_boards", "Does that change work on the other plausible boards?")
def on_other_boards(t: Tables) -> Answer:
    design = recommended(t) or (_FOR_SLOW if _FOR_SLOW in _names(t) else _STANDARD)
    (met, boards, worst), usual = _boards_in_time(t, design), _boards_in_time(t, _STANDARD)
    counts = [
        f"- **{sentence(_in_words(t, each))}:** {_boards_in_time(t, each)[0] or 'none'}."
        for each in _names(t)
    ]
    table = t(race_least_change_boards, measure="in_time")
    table = table[table.series.isin([_STANDARD, design, _FOR_SLOW])]
    table = highest_first(table, "board")
    titles = {_STANDARD: RULEBOOK, _LEAST: "The least change", _FOR_SLOW: "For a slow board"}
    fallback = _for_slow_boards(t) if design == _LEAST else ""
    return Answer(
        f"It gets four children done in time on {met} of {boards} boards, against {usual[0] or 'none'} now",
        f"This is the game with {_in_words(t, design)}. On the slowest board {percent(worst)} of its games"
        f" end in time, against {percent(usual[2])} now. {fallback} Nine games in ten end in time on so many"
        " boards:\n\n" + "\n".join(dict.fromkeys(counts)),
        in_time_by_board(table, titles),
    )


@question("race_least_change_table", "The least change to Summ herum, by each aim", figure=False)
def every_aim(t: Tables) -> Answer:
    head = [*_LABELS.values(), *(f"Largest edge with {spelt(n)}, in percentage points" for n in (2, 3, 4))]

    def cells(rows: pd.DataFrame) -> list[str]:
        return [
            cell(row, signed=row.measure.startswith("edge"))
            for row in rows.query("measure != 'child_wins'").itertuples()
        ]

    here = [
        [sentence(_in_words(t, design)), *cells(t(race_least_change, series=design))] for design in _names(t)
    ]
    words = f"{grid(['On this board', *head], here)}\n\n{source(t(race_least_change))}"
    if _LEAST in _names(t):
        boards = t(race_least_change_boards, series=_LEAST).query("measure != 'child_wins'")
        rows = [[plain(name), *cells(found)] for name, found in boards.groupby("board", sort=False)]
        words += f"\n\nWith {_in_words(t, _LEAST)}:\n\n{grid(['Board', *head], rows)}\n\n{source(boards)}"
    return Answer("", words)


def advice(t: Tables) -> str:
    if not recommended(t):
        fallback = _for_slow_boards(t, "The nearest is to play")
        return f"**No small change of rules mends Summ herum on this board.** {fallback}".strip()
    old, new = (float(t.row(race_least_change, design, "in_time").value) for design in (_STANDARD, _LEAST))
    if _is_rulebook(t, _LEAST):
        return (
            f"**Keep Summ herum's rules.** On this board four children finish {percent(new)} of games within"
            f" {PATIENCE} minutes."
        )
    met, boards, _ = _boards_in_time(t, _LEAST)
    return (
        f"**Play Summ herum with {_in_words(t, _LEAST)}.** On our board four children then finish"
        f" {percent(new)} of games within {PATIENCE} minutes, against {percent(old)} now, and no table gets"
        f" clearly less fair. It works on {met} of {boards} plausible boards. {_for_slow_boards(t)}"
    ).strip()


def _handicap(t: Tables, design: str) -> Found:
    """The head start that comes nearest to an even match."""
    if (rows := sound_rows(t(race_handicap, series=design))).empty:
        raise NoAnswer("This has no answer on this board, where too many games did not end.")
    return min(rows.itertuples(), key=lambda row: abs(row.value - 0.5))


def _handicap_spread(t: Tables, found: Found) -> str:
    boards = t(race_least_change_boards, series=found.series, drops=found.drops, in_family=True)
    shares = sound_rows(boards).value
    return span(percent(shares.min()), percent(shares.max()))


@question("race_handicap", "What head start makes a child and an adult even?")
def head_start(t: Tables) -> Answer:
    designs = [_STANDARD, *([_LEAST] if recommended(t) and not _is_rulebook(t, _LEAST) else [])]
    sentences = []
    for design in designs:
        found, level = _handicap(t, design), t.at(race_handicap, design, drops=0)
        rules = "By the rulebook" if design == _STANDARD else f"With {_in_words(t, design)}"
        sentences.append(f"{rules}, a child wins {percent(level)} of games against a careful adult.")
        if found.drops:
            sentences.append(
                f"With {counted(int(found.drops), 'drop')} to start with that becomes {percent(found)}, and"
                f" on the plausible boards {_handicap_spread(t, found)}."
            )
    found = _handicap(t, _STANDARD)
    start = f"A head start of {counted(int(found.drops), 'drop')}" if found.drops else "A level start"
    table = sound_rows(t(race_handicap))
    table = table[table.series.isin(designs)]
    drawn = table.assign(
        label=[sentence(counted(int(drops), "drop")) for drops in table.drops],
        panel=table.series.map({_STANDARD: RULEBOOK, _LEAST: "With the least change"}),
        series="child",
        mark=0.5,
    )
    is_even = found.low >= 0.5 - EVEN and found.high <= 0.5 + EVEN
    effect = "makes a child and a careful adult about even" if is_even else "comes nearest to an even match"
    return Answer(
        f"{start} {effect} on this board",
        " ".join([*sentences, "So treat it as a starting point, and adjust it at the table."]),
        bars(drawn, Scale("Wins of the child (%)", True), mark="An even match"),
    )


def head_start_advice(t: Tables) -> str:
    design = recommended(t) or _STANDARD
    if not (found := _handicap(t, design)).drops or abs(found.value - 0.5) > EVEN:
        raise NoAnswer("No head start makes an even match.")
    rules = (
        "With the rules that we recommend"
        if design == _LEAST and not _is_rulebook(t, design)
        else "By the rulebook"
    )
    return (
        f"**Give a child {counted(int(found.drops), 'drop')} to start with against an adult.** {rules}, the"
        f" child then wins {percent(found)} of games on our board, and"
        f" {_handicap_spread(t, found)} on the plausible ones."
    )
