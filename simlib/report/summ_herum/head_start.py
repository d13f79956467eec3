"""The head start that makes a child and an adult even."""

from typing import NamedTuple

import pandas as pd

from simlib.charts.marks import Scale
from simlib.report.figures import RULEBOOK, bars
from simlib.report.questions import Answer, question
from simlib.report.summ_herum.designs import LEAST, STANDARD, race_handicap, race_least_change_boards
from simlib.report.summ_herum.least_change import CHANGED, is_recommended
from simlib.report.tables import NoAnswer, Tables, sound_rows
from simlib.report.words import percent, sentence, span
from simlib.study.phrases import counted

EVEN = 0.1  # How far from a half a match may be, and still be called about even.
_NONE, _AFTER_A_LOSS = "no head start", "one drop if it lost the last game"


class _HeadStart(NamedTuple):
    words: str
    wins: float
    elsewhere: str  # The child's wins on the plausible boards.


def _options(wins: pd.DataFrame) -> pd.DataFrame:
    """The child's wins with so many drops, each with a `label`, and in a long run of games `_AFTER_A_LOSS`.

    If it wins a share `x` of those, then x = x * level + (1 - x) * ahead. That rises with both chances, so
    the ends of their intervals give the ends of its own.
    """
    wins = sound_rows(wins)
    table = wins.assign(label=[counted(int(n), "drop") if n else _NONE for n in wins.drops])
    level, ahead = (table[table.drops == n].reset_index(drop=True) for n in (0, 1))
    if level.empty or ahead.empty:
        return table
    parts = {part: ahead[part] / (1 - level[part] + ahead[part]) for part in ("value", "low", "high")}
    return pd.concat(
        [level, ahead.assign(label=_AFTER_A_LOSS, **parts), table[table.drops > 0]], ignore_index=True
    )


def _fairest(t: Tables, design: str) -> _HeadStart:
    """A head start that is the same in every game, if that makes an even match."""
    if (options := _options(t(race_handicap, series=design))).empty:
        raise NoAnswer("This has no answer on this board, where too many games did not end.")
    best = min(
        options.itertuples(),
        key=lambda row: (max(abs(row.value - 0.5), EVEN), row.label == _AFTER_A_LOSS, abs(row.value - 0.5)),
    )
    boards = t(race_least_change_boards, series=design, measure="child_wins", in_family=True).groupby("board")
    shares = [
        row.value for _, rows in boards for row in _options(rows).itertuples() if row.label == best.label
    ]
    elsewhere = (
        f", and {span(percent(min(shares)), percent(max(shares)))} on the plausible ones" if shares else ""
    )
    return _HeadStart(best.label, best.value, elsewhere)


def _adopted(t: Tables) -> str:
    return LEAST if is_recommended(t) else STANDARD


@question("race_handicap", "What head start makes a child and an adult even?")
def which(t: Tables) -> Answer:
    panels = {STANDARD: RULEBOOK, LEAST: CHANGED}
    designs = [design for design in panels if design in set(t(race_handicap).series)]
    order = "the child goes first" if "child_starts" in t(race_handicap) else "they take turns to start"
    words = [f"The adult is a careful player, and {order}."]
    for design in reversed(designs):
        found = _fairest(t, design)
        words.append(
            f"{'By the rulebook' if design == STANDARD else CHANGED}, the fairest is {found.words}. The child"
            f" then wins {percent(found.wins)} of games on our board{found.elsewhere}."
        )
    drawn = pd.concat(_options(t(race_handicap, series=each)).assign(panel=panels[each]) for each in designs)
    found = _fairest(t, _adopted(t))
    how_even = "about even" if abs(found.wins - 0.5) <= EVEN else "nearest to even"
    return Answer(
        f"A child is {how_even} with an adult, given {found.words}",
        " ".join([*words, "Real children differ, so adjust it at the table."]),
        bars(
            drawn.assign(label=drawn.label.map(sentence), series="child", mark=0.5),
            Scale("The child's wins (%)", True),
            mark="An even match",
        ),
    )


def advice(t: Tables) -> str:
    found = _fairest(t, _adopted(t))
    if found.words == _NONE or abs(found.wins - 0.5) > EVEN:
        raise NoAnswer("No head start makes an even match.")
    return (
        f"**Against an adult, start a child with {found.words}.**"
        f" {'With that change' if is_recommended(t) else 'By the rulebook'} it then wins"
        f" {percent(found.wins)} of games on our board{found.elsewhere}."
    )
