"""The head start that makes a child and an adult even."""

from typing import NamedTuple

import pandas as pd

from simlib.charts.scales import Scale
from simlib.experiments import stack_tables
from simlib.report import older_studies
from simlib.report.figures import bar_chart
from simlib.report.rows import ESTIMATE_COLUMNS, NoAnswer, TableRow, usable_rows
from simlib.report.sections import SectionAnswer, section
from simlib.report.summ_herum.designs import (
    CHOSEN_DESIGN,
    STANDARD_DESIGN,
    race_handicap,
    race_least_change_boards,
)
from simlib.report.summ_herum.least_change import DESIGN_TITLES, WITH_THE_CHANGE, is_recommended
from simlib.report.tables import Tables
from simlib.report.words import capitalize, format_range, percent
from simlib.study.phrases import spell_count

_EVEN_MARGIN = 0.1  # A match is called about even if the child's wins are this close to a half.

_NO_HEAD_START = "no head start"
_AFTER_A_LOSS = "one drop if it lost the last game"


class _HeadStart(NamedTuple):
    label: str
    wins: float  # The child's share of games on the study's board.
    wins_elsewhere: str  # A clause on the child's wins on the plausible boards, or "".

    @property
    def is_even(self) -> bool:
        return abs(self.wins - 0.5) <= _EVEN_MARGIN


def _head_start_options(wins: pd.DataFrame) -> pd.DataFrame:
    """Return the child's wins with each head start, under a `label`, and add a row for `_AFTER_A_LOSS`.

    Suppose that it wins a share `level` of games with no drop, and `ahead` with one. In a long run of games
    with a drop after each loss, it wins a share x = x * level + (1 - x) * ahead. That rises with both
    chances, so the ends of their intervals give the ends of its own.
    """
    wins = usable_rows(wins)
    labels = [spell_count(int(drops), "drop") if drops else _NO_HEAD_START for drops in wins.drops]
    options = wins.assign(label=labels)
    level = options[options.drops == 0].reset_index(drop=True)
    ahead = options[options.drops == 1].reset_index(drop=True)
    if level.empty or ahead.empty:
        return options
    long_run = {column: ahead[column] / (1 - level[column] + ahead[column]) for column in ESTIMATE_COLUMNS}
    after_a_loss = ahead.assign(label=_AFTER_A_LOSS, **long_run)
    return stack_tables([level, after_a_loss, options[options.drops > 0]])


def _rank_option(option: TableRow) -> tuple[float, bool, float]:
    """Return a key that sorts the best head start first.

    Among those that make an even match, one that is the same in every game is preferred.
    """
    unevenness = abs(option.value - 0.5)
    return max(unevenness, _EVEN_MARGIN), option.label == _AFTER_A_LOSS, unevenness


def _find_fairest(tables: Tables, design: str) -> _HeadStart:
    options = _head_start_options(tables(race_handicap, series=design))
    if options.empty:
        raise NoAnswer("This has no answer on this board, where too many games did not end.")
    best = min(options.itertuples(), key=_rank_option)
    return _HeadStart(best.label, best.value, _describe_wins_elsewhere(tables, design, best.label))


def _describe_wins_elsewhere(tables: Tables, design: str, label: str) -> str:
    wins = tables(race_least_change_boards, series=design, measure="child_wins", in_family=True)
    shares = []
    for _, wins_on_board in wins.groupby("board"):
        options = _head_start_options(wins_on_board)
        shares += [option.value for option in options.itertuples() if option.label == label]
    if not shares:
        return ""
    return f", and {format_range(percent(min(shares)), percent(max(shares)))} on the plausible ones"


def _recommended_design(tables: Tables) -> str:
    return CHOSEN_DESIGN if is_recommended(tables) else STANDARD_DESIGN


@section("race_handicap", "What head start makes a child and an adult even?")
def fairest_head_start(tables: Tables) -> SectionAnswer:
    wins = tables(race_handicap)
    designs = [design for design in DESIGN_TITLES if design in set(wins.series)]

    sentences = [f"The adult is a careful player, and {older_studies.who_starts(wins)}."]
    for design in reversed(designs):
        fairest = _find_fairest(tables, design)
        opening = "By the rulebook" if design == STANDARD_DESIGN else WITH_THE_CHANGE
        sentences.append(
            f"{opening}, the fairest is {fairest.label}. The child then wins {percent(fairest.wins)} of games"
            f" on our board{fairest.wins_elsewhere}."
        )
    sentences.append("Real children differ, so adjust it at the table.")

    options = pd.concat(
        _head_start_options(tables(race_handicap, series=design)).assign(panel=DESIGN_TITLES[design])
        for design in designs
    )
    bars = options.assign(label=options.label.map(capitalize), series="child", mark=0.5)

    recommended = _find_fairest(tables, _recommended_design(tables))
    how_even = "about even" if recommended.is_even else "nearest to even"
    return SectionAnswer(
        f"A child is {how_even} with an adult, given {recommended.label}",
        " ".join(sentences),
        bar_chart(bars, Scale("The child's wins (%)", percent=True), mark="An even match"),
    )


def advice(tables: Tables) -> str:
    fairest = _find_fairest(tables, _recommended_design(tables))
    if fairest.label == _NO_HEAD_START or not fairest.is_even:
        raise NoAnswer("No head start makes an even match.")
    opening = "With that change" if is_recommended(tables) else "By the rulebook"
    return (
        f"**Against an adult, start a child with {fairest.label}.** {opening} it then wins"
        f" {percent(fairest.wins)} of games on our board{fairest.wins_elsewhere}."
    )
