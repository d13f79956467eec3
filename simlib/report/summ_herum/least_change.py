"""Our advice on Summ herum's rules: what the search chose, where it holds, and what it costs."""

import pandas as pd

from simlib.charts.marks import Scale
from simlib.core.measures.intervals import newcombe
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
from simlib.report.words import amount, gap, grid, percent, percentage, portion, sentence, source, span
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
    "**At the table,** a captured bee does not go home. It goes back to the nearest empty hideout behind it,"
    " and to its hive only if there is none. "
)
_RULEBOOK = RULEBOOK.lower()


def _names(t: Tables) -> list[str]:
    return list(t(race_least_change).series.unique())


def _changes(t: Tables, design: str) -> list[str]:
    rules = rules_in(t.row(race_least_change, design, "bite", players=4))
    return differences(rules, Rules(board=t.board))


def in_words(t: Tables, design: str) -> str:
    return listing(_changes(t, design), _RULEBOOK)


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
        found["stalling"] = newcombe(*stalling)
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
        return f"Play Summ herum with {in_words(t, LEAST)}"
    if LEAST not in _names(t):
        return (
            f"We found no way to mend Summ herum on this board with up to {counted(MOST_CHANGES, 'change')}"
        )
    if not faults(t, LEAST):
        return "Keep Summ herum's rules, which meet our aims on this board"
    return f"The search chose {in_words(t, LEAST)}, but that {listing(faults(t, LEAST))}"


def _search(t: Tables) -> str:
    if race_search not in t:
        return "The stored study searched by earlier aims. Run the report again to search by these."
    tried = t(race_search)
    words = (
        f"We tried {counted(len(tried), 'design')} that need no new board, with other dice, fewer drops and"
        " house rules, and the fewest changes first."
    )
    if met := int(tried.met.sum()):
        words += (
            f" {sentence(spelt(met))} passed{', and we took the one that rewards care most' * (met > 1)}."
        )
    return f"{words} The figures here are from fresh games."


@question("race_least_change", "What is the least change that gets four children done in time?")
def which(t: Tables) -> Answer:
    boards, designs = len(_by_board(t, STANDARD)), {in_words(t, name): name for name in _names(t)}
    aims = (
        f"- Four children finish nine games in ten within {PATIENCE} minutes, on this board and on"
        f" {boards - SLOW_BOARDS} of the {boards} plausible ones. On the slowest they finish"
        f" {percent(AIMS['slowest_board'][0])}.\n"
        f"- The frog still catches a bee on {percent(AIMS['bite'][0])} of the rolls that wake him.\n"
        f"- A careful player among three racers still wins {percent(AIMS['care'][0])} of games.\n"
        f"- None of four children wins more than {gap(AIMS['edge'][1])} over a fair share.\n"
        f"- House rules make best play put off a drop at most {gap(AIMS['stalling'][1])} more often."
    )
    others = [
        f"{sentence(words)}: this {listing(faults(t, name), 'is not the least change')}."
        for words, name in designs.items()
        if name not in (STANDARD, LEAST)
    ]
    rows = []
    for words, name in designs.items():
        slowest, count = _by_board(t, name).head(1), _boards_in_time(t, name)
        found = [
            slowest.assign(measure="boards", value=count, low=count, high=count, mark=boards - SLOW_BOARDS),
            slowest.assign(measure="slowest_board", mark=AIMS["slowest_board"][0]),
            sound_rows(t(race_least_change, series=name, players=4, measure="care")).assign(
                mark=AIMS["care"][0]
            ),
        ]
        colour = "optimal" if name == LEAST and is_recommended(t) else name
        rows += [each.assign(label=sentence(words), panel=each.measure, series=colour) for each in found]
    drawn = pd.concat(rows, ignore_index=True)
    scales = {
        "boards": Scale(f"Boards of {boards} on which nine games in ten finish in time"),
        "slowest_board": Scale("Games finished in time on the slowest board (%)", True),
        "care": Scale("A careful player's wins among three racers (%)", True),
    }
    has_hideouts = is_recommended(t) and "hideout" in in_words(t, LEAST)
    return Answer(
        _verdict(t),
        f"{_HIDEOUT_RULE * has_hideouts}\n\n{_search(t)} Our aims were these.\n\n{aims}\n\nWhy not"
        f" something else? {' '.join(others)}".strip(),
        bars(
            drawn, {name: each for name, each in scales.items() if name in set(drawn.panel)}, mark="Our aim"
        ),
    )


@question("race_least_change_boards", "Does that change work on the other plausible boards?")
def on_other_boards(t: Tables) -> Answer:
    panels = {name: in_words(t, name) for name in (STANDARD, LEAST) if name in _names(t)}
    *_, design = panels
    new, old = _by_board(t, design), _by_board(t, STANDARD)
    table = t(race_least_change_boards, measure="in_time").query("series in @panels")
    return Answer(
        f"Four children finish nine games in ten in time on {_boards_in_time(t, design) or 'none'} of"
        f" {len(new)} boards, against {_boards_in_time(t, STANDARD) or 'none'} by the rulebook",
        f"That is with {panels[design]}. On the slowest board they finish {portion(new.iloc[0])} of games in"
        f" time, against {portion(old.iloc[0])}."
        + "".join(
            f" On hungry, which is closer to the published review, they finish {portion(row)}."
            for row in new.query("board == 'hungry'").itertuples()
        ),
        in_time_by_board(highest_first(table, "board"), {STANDARD: RULEBOOK, LEAST: "With the change"}),
    )


def _table_of_costs(t: Tables) -> str:
    measures = {
        "median_turns": ("Minutes of a typical children's game", lambda row: amount(row, t.minutes(1))),
        "in_time": (f"Children's games finished within {PATIENCE} minutes", portion),
        "bite": ("The frog wakes, and catches a child's bee", portion),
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
    return f"{grid(head, rows)}\n\n{source(t(race_least_change))}"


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
    (edges, is_the_starters), usual_edge = _edges(t), t.at(race_least_change, STANDARD, "edge", players=4)
    usual_care, care = (t.at(race_least_change, name, "care", players=4) for name in (STANDARD, LEAST))
    worst = max(edges, key=lambda row: row.value)
    fairness = (
        f"- **Fairness.** Among four children {'whoever starts' if is_the_starters else 'the best seat'} wins"
        f" {gap(edges[-1])} over a fair share. By the rulebook the best seat has {percentage(usual_edge.value)},"
        f" and with the change on other boards up to {percentage(_on_other_boards(t, 'edge')[1])}. The edge is"
        f" largest with {counted(int(worst.players), 'player')}, at {percentage(worst.value)}. So"
        f" {'let the youngest start, who needs it most' if is_the_starters else 'change seats after each game'}."
    )
    reward = (
        f"- **The reward for care.** A careful player among three racers wins {percent(care)} of games, against"
        f" {percent(usual_care)} by the rulebook and 25% by chance. On the plausible boards it is"
        f" {span(*map(percent, _on_other_boards(t, 'care')))}."
    )
    if care.high < usual_care.low:
        reward += " So luck decides more. Offer this as the game for small children, beside the rulebook's."
    stalling = [
        f"With {in_words(t, name)}, it turns down {percent(found[0])}, and with that die alone {percent(found[1])}."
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
        return f"**{_verdict(t)}.** {_search(t) if race_search not in t else ''}".strip()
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
        f" that change gives {'the first' if is_the_starters else 'one'} of four {gap(edges[-1])} over a fair"
        f" share. It also takes a careful player's wins among three racers from {usual} to {care}."
    )
