"""Our advice on Summ herum's rules: what the search chose, where it holds, and what it costs."""

from collections import defaultdict
from typing import cast

import pandas as pd

from simlib.charts.marks import Scale
from simlib.core.measures.intervals import Estimate, newcombe
from simlib.design.changes import redesigned
from simlib.experiments import MOSTLY, PATIENCE
from simlib.report.figures import RULEBOOK, bars, highest_first, in_time_by_board
from simlib.report.questions import Answer, question
from simlib.report.summ_herum.designs import (
    AIMS,
    LEAST,
    MOST_CHANGES,
    SLOW_BOARDS,
    STANDARD,
    race_least_change,
    race_least_change_boards,
    race_search,
    race_stalling,
)
from simlib.report.tables import MOST_UNFINISHED, Found, NoAnswer, Tables, rules_in, side, sound_rows
from simlib.report.words import (
    amount,
    gap,
    grid,
    grouped,
    percent,
    percentage,
    plain,
    portion,
    sentence,
    source,
    span,
)
from simlib.study.phrases import counted, differences, listing, spelt
from simlib.summ_herum import Rules

_MISSES = {
    "in_time": "is too slow on this board",
    "most_boards": "is too slow on other boards",
    "slowest_board": "is too slow on other boards",
    "bite": "leaves the frog too little to catch",
    "care": "rewards care too little",
    "edge": "favours one player too much",
    "stalling": "pays for putting off a drop",
}
_HIDEOUT_RULE = (
    "**The new rule:** a captured bee goes back to the nearest empty hideout behind it. It goes home to its"
    " hive only if there is none."
)
_EARLIER_AIMS = "The stored study searched by earlier aims. Run the report again to search by ours."
CHANGED = "With the change"


def _names(t: Tables) -> list[str]:
    return list(t(race_least_change).series.unique())


def _rules(t: Tables, design: str) -> Rules:
    return cast(Rules, rules_in(t.row(race_least_change, design, "bite", players=4)))


def _changes(t: Tables, design: str) -> list[str]:
    return differences(_rules(t, design), Rules(board=t.board))


def _in_words(t: Tables, design: str) -> str:
    return listing(_changes(t, design), RULEBOOK.lower())


def _by_board(t: Tables, design: str) -> pd.DataFrame:
    """The games in time on each plausible board, slowest first."""
    rows = t(race_least_change_boards, series=design, measure="in_time", in_family=True)
    return rows.sort_values("value", kind="stable")


def _boards_in_time(t: Tables, design: str) -> int:
    return int((_by_board(t, design).value >= MOSTLY).sum())


def _stalling(t: Tables, design: str) -> list[Found]:
    """With the design, and with its die alone. It is empty where that was not measured."""
    return list(sound_rows(t(race_stalling, series=design)).itertuples()) if race_stalling in t else []


def faults(t: Tables, design: str) -> list[str]:
    """The aims that it clearly misses, on games that played no part in the search."""
    found = {row.measure: row for row in t(race_least_change, series=design, players=4).itertuples()}
    if found["bite"].unfinished > MOST_UNFINISHED:
        return ["leaves many games without an end"]
    if _changes(t, design):
        boards = list(_by_board(t, design).itertuples())
        found |= {"slowest_board": boards[0], "most_boards": boards[SLOW_BOARDS]}
    if len(stalling := _stalling(t, design)) == 2:
        found["stalling"] = newcombe(*(Estimate(row.value, row.low, row.high) for row in stalling))
    missed = [
        _MISSES[aim]
        for aim, (least, most) in AIMS.items()
        if aim in found and (side(found[aim], least) < 0 or side(found[aim], most) > 0)
    ]
    return list(dict.fromkeys(missed + [_MISSES["bite"]] * pd.isna(found["bite"].value)))


def is_recommended(t: Tables) -> bool:
    """Whether the search found a change, and it held up."""
    return LEAST in _names(t) and bool(_changes(t, LEAST)) and not faults(t, LEAST)


def _verdict(t: Tables) -> str:
    if is_recommended(t):
        return f"Play Summ herum with {_in_words(t, LEAST)}"
    if LEAST not in _names(t):
        return (
            f"We found no way to mend Summ herum on this board with up to {counted(MOST_CHANGES, 'change')}"
        )
    if not faults(t, LEAST):
        return "Keep Summ herum's rules, which meet our aims on this board"
    return f"The search chose {_in_words(t, LEAST)}, but that {listing(faults(t, LEAST))}"


def _search(t: Tables) -> str:
    if race_search not in t:
        return _EARLIER_AIMS
    tried = t(race_search)
    met = int(tried.met.sum())
    return (
        f"We tried {counted(len(tried), 'design')} with other dice, fewer drops or house rules, the fewest"
        f" changes first. {sentence(spelt(met)) if met else 'Not one'} passed"
        f"{', and we took the one that rewards care most' * (met > 1)}. These figures are from fresh games."
    )


def _aims(boards: int) -> str:
    return (
        f"- Four children finish nine games in ten within {PATIENCE} minutes, on our board and on"
        f" {boards - SLOW_BOARDS} of the {boards} plausible ones. On the slowest they finish"
        f" {percent(AIMS['slowest_board'][0])}.\n"
        f"- The frog still catches a bee on at least {percent(AIMS['bite'][0])} of the rolls that wake him.\n"
        f"- A careful player among three racers still wins at least {percent(AIMS['care'][0])} of games.\n"
        f"- No child in a game of four wins more than {gap(AIMS['edge'][1])} over a fair share.\n"
        f"- A house rule makes best play put off a drop at most {gap(AIMS['stalling'][1])} more often."
    )


def _how_to_play(t: Tables) -> str:
    if not is_recommended(t):
        return ""
    rules = _rules(t, LEAST)
    is_preset = rules == redesigned(Rules(board=t.board), preset="children")
    preset = " To play this game or print it, pick the preset `children`."
    return f"{_HIDEOUT_RULE * (rules.captured_to == 'hideout')}{preset * is_preset}"


def _rivals(t: Tables) -> str:
    """The figure's other designs, by what is wrong with them."""
    groups = defaultdict(list)
    for design in _names(t):
        if design not in (STANDARD, LEAST):
            fault = listing(faults(t, design), "changes more than it must")
            groups[f"It {fault}"].append(_in_words(t, design))
    return grouped(groups)


@question("race_least_change", "What is the least change that gets four children done in time?")
def which(t: Tables) -> Answer:
    boards, rows = len(_by_board(t, STANDARD)), []
    for design in _names(t):
        count, slowest = _boards_in_time(t, design), _by_board(t, design).head(1)
        care = t(race_least_change, series=design, players=4, measure="care")
        found = [
            slowest.assign(measure="boards", value=count, low=count, high=count, mark=boards - SLOW_BOARDS),
            slowest.assign(measure="slowest_board", mark=AIMS["slowest_board"][0]),
            _by_board(t, design),  # Not drawn, but the footnote counts their boards.
            sound_rows(care).assign(mark=AIMS["care"][0]),
        ]
        colour = "optimal" if design == LEAST and is_recommended(t) else design
        label = sentence(_in_words(t, design))
        rows += [each.assign(label=label, panel=each.measure, series=colour) for each in found]
    drawn = pd.concat(rows, ignore_index=True)
    scales = {
        "boards": Scale(f"Boards of {boards} on which nine games in ten finish in time"),
        "slowest_board": Scale("Games finished in time on the slowest board (%)", True),
        "care": Scale("A careful player's wins among three racers, on our board (%)", True),
    }
    parts = [_how_to_play(t), f"{_search(t)} Our aims were these.", _aims(boards)]
    parts += ["Why not one of the others?", _rivals(t)] if is_recommended(t) else []
    return Answer(
        _verdict(t),
        "\n\n".join(parts).strip(),
        bars(drawn, {name: scales[name] for name in scales if name in set(drawn.panel)}, mark="Our aim"),
    )


@question("race_least_change_boards", "Does that change work on the other plausible boards?")
def on_other_boards(t: Tables) -> Answer:
    panels = {name: _in_words(t, name) for name in (STANDARD, LEAST) if name in _names(t)}
    *_, design = panels
    new, old = _by_board(t, design), _by_board(t, STANDARD)
    table = t(race_least_change_boards, measure="in_time").query("series in @panels")
    return Answer(
        f"Four children finish nine games in ten in time on {_boards_in_time(t, design) or 'none'} of"
        f" {len(new)} boards, against {_boards_in_time(t, STANDARD) or 'none'} by the rulebook",
        f"That is with {panels[design]}. On the slowest board they finish {portion(new.iloc[0])} of games in"
        f" time, against {portion(old.iloc[0])}."
        + "".join(
            f" On *hungry*, which is closer to the published review, they finish {portion(row)}."
            for row in new.query("board == 'hungry'").itertuples()
        ),
        in_time_by_board(highest_first(table, "board"), {STANDARD: RULEBOOK, LEAST: CHANGED}),
    )


def _table_of_costs(t: Tables) -> str:
    measures = {
        "median_turns": ("Minutes of a typical children's game", lambda row: amount(row, t.minutes(1))),
        "in_time": (f"Children's games finished within {PATIENCE} minutes", portion),
        "bite": ("The woken frog catches a child's bee", portion),
        "edge": (
            "The best seat's wins over a fair share, in percentage points",
            lambda row: percentage(row.value),
        ),
        "care": ("A careful player's wins among racers", portion),
    }

    def change(measure: str, players: int) -> str:
        rows = t(race_least_change, measure=measure, players=players).query("series in (@STANDARD, @LEAST)")
        return " → ".join(map(measures[measure][1], rows.dropna(subset="low").itertuples())) or "not measured"

    head = ["By the rulebook → with the change", *(sentence(counted(n, "player")) for n in (2, 3, 4))]
    rows = [[label, *(change(name, n) for n in (2, 3, 4))] for name, (label, _) in measures.items()]
    board = f"On the board *{plain(t.board.name)}*, which is a reconstruction."
    return f"{grid(head, rows)}\n\n{board} {source(t(race_least_change))}"


def _on_other_boards(t: Tables, measure: str) -> tuple[float, float]:
    rows = t(race_least_change_boards, series=LEAST, measure=measure, players=4, in_family=True)
    return rows.value.min(), rows.value.max()


def _edges(t: Tables) -> tuple[list[Found], bool]:
    """The largest with two, three and four players, and whether those are all the first seat's."""
    edges = [t.at(race_least_change, LEAST, "edge", players=n) for n in (2, 3, 4)]
    return edges, all(getattr(row, "seat", None) == 0 for row in edges)


@question(
    "race_least_change_table", "What does that change cost, and what can be done about it?", figure=False
)
def costs(t: Tables) -> Answer:
    if LEAST not in _names(t) or not _changes(t, LEAST):
        raise NoAnswer("There is no change to count the cost of.")
    edges, is_the_starters = _edges(t)
    usual_care, care = (t.at(race_least_change, name, "care", players=4) for name in (STANDARD, LEAST))
    fairness = (
        f"- **Fairness.** Among four children {'whoever starts' if is_the_starters else 'the best seat'} wins"
        f" {gap(edges[-1])} over a fair share. That is {percentage(edges[0].value)} with two and"
        f" {percentage(edges[1].value)} with three. On other boards the best seat of four gains up to"
        f" {percentage(_on_other_boards(t, 'edge')[1])}. So"
        f" {'let the youngest start' if is_the_starters else 'change seats after each game'}."
    )
    reward = (
        f"- **The reward for care.** A careful player among three racers wins {percent(care)} of games, where"
        f" chance gives 25%, and {span(*map(percent, _on_other_boards(t, 'care')))} on the plausible boards."
    )
    if care.high < usual_care.low:
        reward += " Luck decides more, so print this as the game for small children, beside the rulebook's."
    stalling = [
        f"With {_in_words(t, name)}, it does so {percent(found[0])} of the time, against"
        f" {percent(found[1])} with that die alone."
        for name in _names(t)
        if len(found := _stalling(t, name)) == 2
    ]
    waiting = (
        "- **Putting off a drop.** Between two players, best play sometimes turns down a drop that would not"
        f" yet win. {' '.join(stalling) or 'This study did not measure how often.'}"
    )
    return Answer("", f"{_table_of_costs(t)}\n\n{fairness}\n{reward}\n{waiting}")


def advice(t: Tables) -> str:
    if not is_recommended(t):
        return f"**{_verdict(t)}.** {_EARLIER_AIMS * (race_search not in t)}".strip()
    return (
        f"**{_verdict(t)}.** Four children then finish nine games in ten within {PATIENCE} minutes on"
        f" {_boards_in_time(t, LEAST)} of {len(_by_board(t, LEAST))} plausible boards, against"
        f" {_boards_in_time(t, STANDARD) or 'none'} now."
    )


def advice_on_costs(t: Tables) -> str:
    if not is_recommended(t):
        raise NoAnswer("There is no change to count the cost of.")
    edges, is_the_starters = _edges(t)
    usual, care = (percent(t.at(race_least_change, name, "care", players=4)) for name in (STANDARD, LEAST))
    return (
        f"**{'Let the youngest start' if is_the_starters else 'Change seats after each game'}.** On our board"
        f" {'the first' if is_the_starters else 'one'} of four then has an edge of {gap(edges[-1])}. And luck"
        f" counts for more: a careful player among three racers wins {care}, not {usual}."
    )
