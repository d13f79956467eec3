"""Our advice on Summ herum's rules: what the search chose, where it holds, and what it costs.

The search, its aims and its experiments are in `designs`. Here a design is known by its name in their tables.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import cast

import pandas as pd

from simlib.charts.scales import Scale
from simlib.core.measures.intervals import Estimate, independent_difference
from simlib.design.changes import redesigned
from simlib.experiments import IN_TIME_AIM, PATIENCE, stack_tables
from simlib.experiments.summ_herum import PLAYER_COUNTS
from simlib.report import older_studies
from simlib.report.figures import RULEBOOK, DrawChart, bar_chart, in_time_chart, sort_highest_first
from simlib.report.markdown import bullet_list, bullets_by_group, escape, markdown_table
from simlib.report.rows import MOST_UNFINISHED, NoAnswer, TableRow, rules_in, side_of_line, usable_rows
from simlib.report.sections import SectionAnswer, section
from simlib.report.summ_herum.designs import (
    AIMS,
    CHOSEN_DESIGN,
    MOST_CHANGES,
    SLOW_BOARDS,
    STANDARD_DESIGN,
    race_least_change,
    race_least_change_boards,
    race_search,
    race_stalling,
)
from simlib.report.tables import Tables
from simlib.report.words import (
    capitalize,
    describe_sample,
    format_amount,
    format_range,
    percent,
    percent_figure,
    percent_or_bounds,
    percent_points,
)
from simlib.study.phrases import join_words, rule_differences, spell_count, spell_number
from simlib.summ_herum import Rules

WITH_THE_CHANGE = "With the change"
DESIGN_TITLES = {STANDARD_DESIGN: RULEBOOK, CHOSEN_DESIGN: WITH_THE_CHANGE}  # These head a figure's panels.

# This is what is said of a design that misses each aim.
_FAULTS = {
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


# What the tables say of a design


def _designs(tables: Tables) -> list[str]:
    """Return the designs that were measured. `CHOSEN_DESIGN` is missing if the search found none."""
    return list(tables(race_least_change).series.unique())


def _rules_of(tables: Tables, design: str) -> Rules:
    # The row for games in time would not do, since its rules have a lower turn limit.
    return cast(Rules, rules_in(tables.row(race_least_change, design, "bite", players=4)))


def _changes_of(tables: Tables, design: str) -> list[str]:
    return rule_differences(_rules_of(tables, design), Rules(board=tables.board))


def _describe_design(tables: Tables, design: str) -> str:
    return join_words(_changes_of(tables, design), RULEBOOK.lower())


def _in_time_by_board(tables: Tables, design: str) -> pd.DataFrame:
    """Return the share of games in time on each plausible board, slowest first."""
    shares = tables(race_least_change_boards, series=design, measure="in_time", in_family=True)
    return shares.sort_values("value", kind="stable")


def _count_boards_in_time(tables: Tables, design: str) -> int:
    return int((_in_time_by_board(tables, design).value >= IN_TIME_AIM).sum())


def _stalling(tables: Tables, design: str) -> tuple[TableRow, TableRow] | None:
    """Return how often best play stalls with the design and with its die alone, if both were measured."""
    if race_stalling not in tables:
        return None
    shares = usable_rows(tables(race_stalling, series=design))
    if len(shares) != 2:
        return None
    with_design, with_die_alone = shares.itertuples()
    return with_design, with_die_alone


def _faults_of(tables: Tables, design: str) -> list[str]:
    """Return a phrase for each aim that a design clearly misses, on games that had no part in the search."""
    results = {row.measure: row for row in tables(race_least_change, series=design, players=4).itertuples()}
    if results["bite"].unfinished > MOST_UNFINISHED:
        return ["leaves many games without an end"]
    if _changes_of(tables, design):
        boards = list(_in_time_by_board(tables, design).itertuples())
        results["slowest_board"] = boards[0]
        results["most_boards"] = boards[SLOW_BOARDS]
    if stalling := _stalling(tables, design):
        results["stalling"] = independent_difference(
            *(Estimate(row.value, row.low, row.high) for row in stalling)
        )

    faults = []
    for name, aim in AIMS.items():
        if name not in results:
            continue
        if side_of_line(results[name], aim.lowest) < 0 or side_of_line(results[name], aim.highest) > 0:
            faults.append(_FAULTS[name])
    if pd.isna(results["bite"].value):  # The frog never woke.
        faults.append(_FAULTS["bite"])
    return list(dict.fromkeys(faults))


def _has_chosen_change(tables: Tables) -> bool:
    """Return whether the search chose a design, and it is not the rulebook's game."""
    return CHOSEN_DESIGN in _designs(tables) and bool(_changes_of(tables, CHOSEN_DESIGN))


def is_recommended(tables: Tables) -> bool:
    """Return whether the search chose a change, and it held up on fresh games."""
    return _has_chosen_change(tables) and not _faults_of(tables, CHOSEN_DESIGN)


# The change that was chosen


def _recommendation(tables: Tables) -> str:
    if CHOSEN_DESIGN not in _designs(tables):
        most = spell_count(MOST_CHANGES, "change")
        return f"We found no way to mend Summ herum on this board with up to {most}"
    change = _describe_design(tables, CHOSEN_DESIGN)
    if faults := _faults_of(tables, CHOSEN_DESIGN):
        return f"The search chose {change}, but that {join_words(faults)}"
    if _has_chosen_change(tables):
        return f"Play Summ herum with {change}"
    return "Keep Summ herum's rules, which meet our aims on this board"


def _describe_search(tables: Tables) -> str:
    trials = tables(race_search)
    successes = int(trials.met.sum())
    outcome = f"{capitalize(spell_number(successes))} passed" if successes else "Not one passed"
    if successes > 1:
        outcome += ", and we took the one that rewards care most"
    return (
        f"We tried {spell_count(len(trials), 'design')} with other dice, fewer drops "
        "or house rules, the fewest"
        f" changes first. {outcome}. These figures are from fresh games."
    )


def _describe_aims(boards: int) -> str:
    in_time = (
        f"Four children finish nine games in ten within {PATIENCE} minutes, on our board and on"
        f" {boards - SLOW_BOARDS} of the {boards} plausible ones. On the slowest they finish"
        f" {percent(AIMS['slowest_board'].lowest)}."
    )
    bite = percent(AIMS["bite"].lowest)
    care = percent(AIMS["care"].lowest)
    edge = percent_points(AIMS["edge"].highest)
    stalling = percent_points(AIMS["stalling"].highest)
    return bullet_list(
        [
            in_time,
            f"The frog still catches a bee on at least {bite} of the rolls that wake him.",
            f"A careful player among three racers still wins at least {care} of games.",
            f"No child in a game of four wins more than {edge} over a fair share.",
            f"A house rule makes best play put off a drop at most {stalling} more often.",
        ]
    )


def _describe_how_to_play(tables: Tables) -> str:
    rules = _rules_of(tables, CHOSEN_DESIGN)
    sentences = []
    if rules.captured_to == "hideout":
        sentences.append(_HIDEOUT_RULE)
    if rules == redesigned(Rules(board=tables.board), preset="children"):
        sentences.append("To play this game or print it, pick the preset `children`.")
    return " ".join(sentences)


def _describe_rivals(tables: Tables) -> str:
    """Return a list of the figure's other designs, grouped by what is wrong with them."""
    groups = defaultdict(list)
    for design in _designs(tables):
        if design not in (STANDARD_DESIGN, CHOSEN_DESIGN):
            fault = join_words(_faults_of(tables, design), "changes more than it must")
            groups[f"It {fault}"].append(_describe_design(tables, design))
    return bullets_by_group(groups)


def _bars_of_design(tables: Tables, design: str, boards: int) -> list[pd.DataFrame]:
    """Return a design's row for each panel of the figure, with the aim as its `mark`."""
    by_board = _in_time_by_board(tables, design)
    slowest = by_board.head(1)
    count = _count_boards_in_time(tables, design)
    care = usable_rows(tables(race_least_change, series=design, players=4, measure="care"))
    panels = [
        slowest.assign(measure="boards", value=count, low=count, high=count, mark=boards - SLOW_BOARDS),
        slowest.assign(measure="slowest_board", mark=AIMS["slowest_board"].lowest),
        by_board,  # These rows are not drawn, but the footnote counts their boards.
        care.assign(mark=AIMS["care"].lowest),
    ]
    # A bar's colour follows its series, so the recommended design gets that of best play.
    series = "optimal" if design == CHOSEN_DESIGN and is_recommended(tables) else design
    label = capitalize(_describe_design(tables, design))
    return [rows.assign(label=label, panel=rows.measure, series=series) for rows in panels]


def _chart_of_designs(tables: Tables, boards: int) -> DrawChart:
    pieces = []
    for design in _designs(tables):
        pieces += _bars_of_design(tables, design, boards)
    bars = stack_tables(pieces)
    scales = {
        "boards": Scale(f"Boards of {boards} on which nine games in ten finish in time"),
        "slowest_board": Scale("Games finished in time on the slowest board (%)", percent=True),
        "care": Scale("A careful player's wins among three racers, on our board (%)", percent=True),
    }
    scales = {panel: scale for panel, scale in scales.items() if panel in set(bars.panel)}
    return bar_chart(bars, scales, mark="Our aim")


@section("race_least_change", "What is the least change that gets four children done in time?")
def chosen_change(tables: Tables) -> SectionAnswer:
    boards = len(_in_time_by_board(tables, STANDARD_DESIGN))
    draw = _chart_of_designs(tables, boards)
    search = older_studies.note_on_earlier_aims(tables) or _describe_search(tables)
    paragraphs = [f"{search} Our aims were these.", _describe_aims(boards)]
    if is_recommended(tables):
        paragraphs.insert(0, _describe_how_to_play(tables))
        paragraphs += ["Why not one of the others?", _describe_rivals(tables)]
    return SectionAnswer(_recommendation(tables), "\n\n".join(paragraphs).strip(), draw)


def advice(tables: Tables) -> str:
    if not is_recommended(tables):
        return f"**{_recommendation(tables)}.** {older_studies.note_on_earlier_aims(tables)}".strip()
    boards = len(_in_time_by_board(tables, CHOSEN_DESIGN))
    return (
        f"**{_recommendation(tables)}.** Four children then finish nine games in ten within {PATIENCE}"
        f" minutes on {_count_boards_in_time(tables, CHOSEN_DESIGN)} of {boards} plausible boards, against"
        f" {_count_boards_in_time(tables, STANDARD_DESIGN) or 'none'} now."
    )


@section("race_least_change_boards", "Does that change work on the other plausible boards?")
def on_other_boards(tables: Tables) -> SectionAnswer:
    design = CHOSEN_DESIGN if CHOSEN_DESIGN in _designs(tables) else STANDARD_DESIGN
    with_change = _in_time_by_board(tables, design)
    by_rulebook = _in_time_by_board(tables, STANDARD_DESIGN)
    finding = (
        f"Four children finish nine games in ten in time on {_count_boards_in_time(tables, design) or 'none'}"
        f" of {len(with_change)} boards, against {_count_boards_in_time(tables, STANDARD_DESIGN) or 'none'}"
        " by the rulebook"
    )
    explanation = (
        f"That is with {_describe_design(tables, design)}. On the slowest board they finish"
        f" {percent_or_bounds(with_change.iloc[0])} of games in time, against"
        f" {percent_or_bounds(by_rulebook.iloc[0])}."
    )
    for hungry in with_change.query("board == 'hungry'").itertuples():  # There is one such row, or none.
        explanation += (
            f" On *hungry*, which is closer to the published review, they finish {percent_or_bounds(hungry)}."
        )

    shares = tables(race_least_change_boards, measure="in_time")
    shares = shares[shares.series.isin([STANDARD_DESIGN, design])]
    return SectionAnswer(
        finding, explanation, in_time_chart(sort_highest_first(shares, "board"), DESIGN_TITLES)
    )


# What the change costs


def _table_of_costs(tables: Tables) -> str:
    def cells(measure: str, format_value: Callable[[TableRow], str]) -> list[str]:
        """Return a measure before and after the change, for each number of players."""
        texts = []
        for players in PLAYER_COUNTS:
            results = tables(race_least_change, measure=measure, players=players).dropna(subset="low")
            results = results[results.series.isin([STANDARD_DESIGN, CHOSEN_DESIGN])]
            texts.append(" → ".join(map(format_value, results.itertuples())) or "not measured")
        return texts

    minutes = cells("median_turns", lambda turns: format_amount(turns, tables.minutes(1)))
    edges = cells("edge", lambda edge: percent_figure(edge.value))
    rows = [
        ["Minutes of a typical children's game", *minutes],
        [f"Children's games finished within {PATIENCE} minutes", *cells("in_time", percent_or_bounds)],
        ["The woken frog catches a child's bee", *cells("bite", percent_or_bounds)],
        ["The best seat's wins over a fair share, in percentage points", *edges],
        ["A careful player's wins among racers", *cells("care", percent_or_bounds)],
    ]
    player_counts = [capitalize(spell_count(players, "player")) for players in PLAYER_COUNTS]
    table = markdown_table(["By the rulebook → with the change", *player_counts], rows)
    board = f"On the board *{escape(tables.board.name)}*, which is a reconstruction."
    return f"{table}\n\n{board} {describe_sample(tables(race_least_change))}"


def _values_on_other_boards(tables: Tables, measure: str) -> pd.Series:
    """Return a measure of the chosen design on each plausible board."""
    return tables(
        race_least_change_boards, series=CHOSEN_DESIGN, measure=measure, players=4, in_family=True
    ).value


def _largest_edges(tables: Tables) -> list[TableRow]:
    """Return the edge of the best seat under the chosen design, with two, three and four players."""
    return [
        tables.usable_row(race_least_change, CHOSEN_DESIGN, "edge", players=players)
        for players in PLAYER_COUNTS
    ]


def _favours_starter(edges: list[TableRow]) -> bool:
    return all(older_studies.seat_of(edge) == 0 for edge in edges)


def _reward_for_care(tables: Tables, design: str) -> TableRow:
    return tables.usable_row(race_least_change, design, "care", players=4)


def _cost_in_fairness(tables: Tables) -> str:
    edges = _largest_edges(tables)
    of_two, of_three, of_four = edges
    if _favours_starter(edges):
        favourite = "whoever starts"
        remedy = "let the youngest start"
    else:
        favourite = "the best seat"
        remedy = "change seats after each game"
    largest_elsewhere = _values_on_other_boards(tables, "edge").max()
    return (
        f"**Fairness.** Among four children {favourite} wins {percent_points(of_four)} over a fair share."
        f" That is {percent_figure(of_two.value)} with two and {percent_figure(of_three.value)} with three."
        f" On other boards the best seat of four gains up to {percent_figure(largest_elsewhere)}. So"
        f" {remedy}."
    )


def _cost_in_care(tables: Tables) -> str:
    by_rulebook = _reward_for_care(tables, STANDARD_DESIGN)
    with_change = _reward_for_care(tables, CHOSEN_DESIGN)
    elsewhere = _values_on_other_boards(tables, "care")
    wins_elsewhere = format_range(percent(elsewhere.min()), percent(elsewhere.max()))
    text = (
        f"**The reward for care.** A careful player among three racers wins {percent(with_change)} of games,"
        f" where chance gives 25%, and {wins_elsewhere} on the plausible boards."
    )
    if with_change.high < by_rulebook.low:
        text += " Luck decides more, so print this as the game for small children, beside the rulebook's."
    return text


def _cost_in_stalling(tables: Tables) -> str:
    sentences = []
    for design in _designs(tables):
        if stalling := _stalling(tables, design):
            with_design, with_die_alone = stalling
            sentences.append(
                f"With {_describe_design(tables, design)}, it does so {percent(with_design)} of the time,"
                f" against {percent(with_die_alone)} with that die alone."
            )
    how_often = " ".join(sentences) or "This study did not measure how often."
    return (
        "**Putting off a drop.** Between two players, best play sometimes turns down a drop that would not"
        f" yet win. {how_often}"
    )


@section(
    "race_least_change_table", "What does that change cost, and what can be done about it?", figure=False
)
def costs(tables: Tables) -> SectionAnswer:
    if not _has_chosen_change(tables):
        raise NoAnswer("There is no change to count the cost of.")
    bullets = bullet_list([_cost_in_fairness(tables), _cost_in_care(tables), _cost_in_stalling(tables)])
    return SectionAnswer("", f"{_table_of_costs(tables)}\n\n{bullets}")


def advice_on_costs(tables: Tables) -> str:
    if not is_recommended(tables):
        raise NoAnswer("There is no change to count the cost of.")
    edges = _largest_edges(tables)
    *_, edge_of_four = edges
    if _favours_starter(edges):
        remedy = "Let the youngest start"
        favourite = "the first"
    else:
        remedy = "Change seats after each game"
        favourite = "one"
    by_rulebook = _reward_for_care(tables, STANDARD_DESIGN)
    with_change = _reward_for_care(tables, CHOSEN_DESIGN)
    return (
        f"**{remedy}.** On our board {favourite} of four then has an edge of {percent_points(edge_of_four)}."
        f" And luck counts for more: a careful player among three racers wins {percent(with_change)}, not"
        f" {percent(by_rulebook)}."
    )
