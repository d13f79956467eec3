"""Which of Summ herum's findings survive a change of board."""

from collections.abc import Iterator
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import pandas as pd

from simlib.charts.boards import family
from simlib.charts.marks import Scale
from simlib.core.measures.intervals import Estimate, Z, ratio
from simlib.experiments import PATIENCE, Plan, experiment, stacked
from simlib.experiments.summ_herum import PLAIN, on_each_board, rotated_winners, share, wins_against
from simlib.report.figures import rounded
from simlib.report.questions import Answer, question
from simlib.report.tables import NoAnswer, Tables, opposite, side, sound_rows
from simlib.report.words import about, by_kind, grouped, percent, span
from simlib.study.summary import row, tidy, unfinished_share
from simlib.study.taken import take
from simlib.study.traces import gate_excess, lead_changes
from simlib.summ_herum.measures import MEASURES

GAMES, TRACED = 12_000, 2_000
DEFINITION = (
    "The plausible boards have rings of 20, 24 or 28 squares. The tongue is short, with 12 symbols to stop"
    " at, or long, with 6. There is a hideout at every second or third square, on the track or beside it. Two"
    " boards are *reference* and *hungry*, which also appear with a sleepier frog and with lower rolls."
)
HOLDS, NEVER_REVERSED, VARIES, FALSE, UNSHOWN = VERDICTS = (
    "Holds on every board",
    "Holds on some boards, and is reversed on none",
    "Depends on the board or the players",
    "Is reversed on some boards, and holds on none",
    "Cannot be told from chance on any board",
)


class Claim(NamedTuple):
    """That a measure lies above `line`, or below it if `side` is -1."""

    words: str
    label: str
    line: float
    side: int = 1
    percent: bool = True


CLAIMS = {
    "child_turns": Claim(
        f"four children usually need over {PATIENCE} minutes",
        "Minutes for four children",
        PATIENCE,
        percent=False,
    ),
    "capture_rate": Claim(
        "most rolls that wake the frog capture a bee", "The woken frog catches a bee", 1 / 2
    ),
    "gates": Claim(
        "the squares outside the hives see more captures than other open ones",
        "Extra captures next to a hive",
        0,
    ),
    "skill": Claim(
        "a careful player among three racers wins more than a fair share",
        "Wins of a careful player among racers",
        1 / 4,
    ),
    "child": Claim(
        "a child usually loses to a careful adult", "Wins of a child against a careful adult", 1 / 2, -1
    ),
    "comebacks": Claim(
        "the halfway leader of four wins more than a fair share", "Wins of the halfway leader of four", 1 / 4
    ),
    "first_of_2": Claim("starting helps with two players", "Wins of the first of two", 1 / 2),
    "first_of_3": Claim("starting helps with three players", "Wins of the first of three", 1 / 3),
    "first_of_4": Claim("starting helps with four players", "Wins of the first of four", 1 / 4),
    "orange_of_3": Claim("orange has an edge with three players", "Wins of orange among three", 1 / 3),
    "shorter": Claim("the experienced variant is shorter", "Experienced variant: change in turns", 0, -1),
    "safer": Claim(
        "the experienced variant has fewer captures", "Experienced variant: change in captures", 0, -1
    ),
}
_Claimed = Iterator[tuple[str, Estimate, int]]  # What is claimed, its estimate, and the games behind it.


def _growth(before: pd.DataFrame, after: pd.DataFrame, count: str) -> Estimate:
    """As a share of what it was. The turn limit may hide some of either count."""
    found = ratio(after[count] - before[count], before[count], (-1, np.inf))
    may_fall, may_rise = unfinished_share(before), unfinished_share(after)
    if may_fall or may_rise:
        return Estimate(np.nan, -1 if may_fall else found.low, np.inf if may_rise else found.high)
    return found


def _claims(plan: Plan, name: str) -> _Claimed:
    four = plan.race()
    usual, other = (plan.play(rules, name, GAMES) for rules in (four, plan.race(experienced=True)))
    found = {"capture_rate": take(MEASURES["capture_rate"], usual).estimate()}
    for players in (2, 3, 4):
        winners = rotated_winners(plan, plan.race(players=players), name, GAMES)
        found[f"first_of_{players}"] = share(winners.seat == 0)
        if players == 3:
            found["orange_of_3"] = share(winners.colour == 0)
    found["shorter"] = _growth(usual, other, "turns")
    found["safer"] = _growth(usual, other, "captures")
    if name == "careful":
        found["child"] = share(wins_against(plan, plan.race(players=2), "child", name, GAMES))
        found["skill"] = share(wins_against(plan, four, name, "runner", GAMES))
    yield from ((key, estimate, len(usual)) for key, estimate in found.items())
    turns = plan.trace(four, name, TRACED)
    (comebacks,) = (each for each in lead_changes(turns) if each["measure"] == "comebacks")
    yield "gates", gate_excess(turns, plan.board), turns.attrs["games"]
    yield "comebacks", Estimate(*(comebacks[part] for part in Estimate._fields)), turns.attrs["games"]


@experiment("board", "slip")
def _one_board(plan: Plan) -> pd.DataFrame:
    children = plan.play(plan.race(), "child", TRACED)
    played = {name: (plan.play(plan.race(), name, GAMES), list(_claims(plan, name))) for name in PLAIN}
    turns = take(MEASURES["median_turns"], children).estimate()
    played["child"] = children, [("child_turns", turns, len(children))]
    tables = []
    for name, (games, claims) in played.items():
        rows = [
            row(found, series=name, board=plan.board.name, claim=key, games=n) for key, found, n in claims
        ]
        tables.append(tidy(rows, games.attrs, unfinished_share(games)))
    return stacked(tables)


@experiment("board", "slip")
def race_family(plan: Plan) -> pd.DataFrame:
    return on_each_board(plan, _one_board)


def cases(t: Tables, key: str, in_family: bool = True) -> pd.DataFrame:
    """A row for each board and kind of player, lowest first, in the units of the claim."""
    rows = sound_rows(t(race_family, claim=key))
    rows = rows[rows.in_family | (rows.studied & (not in_family))]
    if key == "child":
        rows = rows.query("series == 'careful'")
    elif key == "comebacks":
        rows = opposite(rows)
    elif key == "child_turns":
        rows = rows.assign(**{part: t.minutes(rows[part]) for part in ("value", "low", "high")})
    return rows.sort_values("value", kind="stable")


def _is_known_everywhere(t: Tables, key: str) -> bool:
    rows = t(race_family, claim=key, in_family=True)
    return len(sound_rows(rows)) == len(rows)


def verdict(t: Tables, key: str) -> str:
    """Each interval is widened so that chance reverses no case at all in nineteen studies of twenty."""
    stretch = NormalDist().inv_cdf(1 - 0.025 / len(t(race_family, in_family=True))) / Z
    votes = {CLAIMS[key].side * side(row, CLAIMS[key].line, stretch) for row in cases(t, key).itertuples()}
    votes |= set() if _is_known_everywhere(t, key) else {0}
    if -1 in votes:
        return VARIES if 1 in votes else FALSE
    return HOLDS if votes == {1} else NEVER_REVERSED if 1 in votes else UNSHOWN


def survives(t: Tables, key: str) -> bool:
    return verdict(t, key) in (HOLDS, NEVER_REVERSED)


def spread(t: Tables, key: str) -> str:
    """Over the family, for prose."""
    if (rows := cases(t, key)).empty:
        raise NoAnswer("This is missing, since the stored study did not measure it on other boards.")
    words = span(*map(percent if CLAIMS[key].percent else about, (rows.value.min(), rows.value.max())))
    return words if _is_known_everywhere(t, key) else f"{words}, where it could be measured,"


def _measured(t: Tables) -> list[str]:
    return [key for key in CLAIMS if len(cases(t, key))]


@question("race_family", "Does each finding hold on other plausible boards?")
def what_holds(t: Tables) -> Answer:
    verdicts = {key: verdict(t, key) for key in _measured(t)}
    boards = t(race_family, in_family=True).board.nunique()
    groups = {each: [CLAIMS[key].words for key in verdicts if verdicts[key] == each] for each in VERDICTS}
    scales = {
        key: rounded(Scale(CLAIMS[key].label, CLAIMS[key].percent, CLAIMS[key].line)) for key in verdicts
    }
    drawn = by_kind(pd.concat([cases(t, key, in_family=False) for key in verdicts], ignore_index=True))
    holding, varying = (len(groups[each]) for each in (HOLDS, VARIES))
    return Answer(
        f"Of {len(verdicts)} findings, {holding or 'none'} clearly {'hold' if holding > 1 else 'holds'} on"
        f" all {boards} plausible boards, and {varying or 'none'} can go either way",
        f"{DEFINITION} So many cases are tried that chance alone would reverse some, and we allow for that. A"
        " study with fewer games leaves more of them open.\n\n" + grouped(groups),
        lambda title: family(drawn, title, scales),
    )
