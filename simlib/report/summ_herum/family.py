"""Which of Summ herum's findings survive a change of board.

The family is the set of plausible boards. A claim is a finding put as a measure and a line that it should
clear. A case is that measure on one board, for one kind of player.
"""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import pandas as pd

from simlib.charts.boards import family
from simlib.charts.scales import Scale
from simlib.core.measures.intervals import Estimate, Z, ratio
from simlib.experiments import PATIENCE, Plan, experiment, stack_tables
from simlib.experiments.summ_herum import (
    PLAYER_COUNTS,
    SIMPLE_STRATEGIES,
    estimate_share,
    run_on_each_board,
    winners_in_every_order,
    wins_against,
)
from simlib.report.figures import with_prose_rounding
from simlib.report.markdown import bullets_by_group
from simlib.report.rows import ESTIMATE_COLUMNS, NoAnswer, complement_shares, side_of_line, usable_rows
from simlib.report.sections import SectionAnswer, section
from simlib.report.tables import Tables
from simlib.report.words import format_number, format_range, percent, with_kind_labels
from simlib.study.batches import unfinished_share
from simlib.study.measuring import apply_measure
from simlib.study.summ_herum import gate_excess, lead_changes
from simlib.study.tallies import tidy_row, tidy_table
from simlib.summ_herum.measures import MEASURES

# These are smaller than other experiments' batches, since they are played on every board.
_MANY_GAMES = 12_000
_FEW_GAMES = 2_000

_ORANGE = 0  # This is the colour's number.

_FAMILY_IN_WORDS = (
    "The plausible boards have rings of 20, 24 or 28 squares. The tongue is short, with 12 symbols to stop"
    " at, or long, with 6. There is a hideout at every second or third square, on the track or beside it. Two"
    " boards are *reference* and *hungry*, which also appear with a sleepier frog and with lower rolls."
)

# These are the verdicts that a claim may get.
HOLDS = "Holds on every board"
NEVER_REVERSED = "Holds on some boards, and is reversed on none"
VARIES = "Depends on the board or the players"
NEVER_HOLDS = "Is reversed on some boards, and holds on none"
UNCLEAR = "Cannot be told from chance on any board"
_VERDICTS = (HOLDS, NEVER_REVERSED, VARIES, NEVER_HOLDS, UNCLEAR)

_ABOVE = 1
_BELOW = -1


class Claim(NamedTuple):
    """A statement that a measure lies on one side of a line."""

    words: str
    label: str  # It names the measure in the figure.
    line: float
    side: int = _ABOVE
    is_share: bool = True


CLAIMS = {
    "child_turns": Claim(
        f"four children usually need over {PATIENCE} minutes",
        "Minutes for four children",
        PATIENCE,
        is_share=False,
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
        "a child usually loses to a careful adult", "Wins of a child against a careful adult", 1 / 2, _BELOW
    ),
    "comebacks": Claim(
        "the halfway leader of four wins more than a fair share", "Wins of the halfway leader of four", 1 / 4
    ),
    "first_of_2": Claim("starting helps with two players", "Wins of the first of two", 1 / 2),
    "first_of_3": Claim("starting helps with three players", "Wins of the first of three", 1 / 3),
    "first_of_4": Claim("starting helps with four players", "Wins of the first of four", 1 / 4),
    "orange_of_3": Claim("orange has an edge with three players", "Wins of orange among three", 1 / 3),
    "shorter": Claim("the experienced variant is shorter", "Experienced variant: change in turns", 0, _BELOW),
    "safer": Claim(
        "the experienced variant has fewer captures", "Experienced variant: change in captures", 0, _BELOW
    ),
}


def _estimate_growth(before: pd.DataFrame, after: pd.DataFrame, column: str) -> Estimate:
    """Return the change in a count, as a share of what it was."""
    growth = ratio(after[column] - before[column], before[column], (-1, np.inf))
    # The turn limit may hide some of either count, which leaves only bounds.
    may_be_lower = bool(unfinished_share(before))
    may_be_higher = bool(unfinished_share(after))
    if may_be_lower or may_be_higher:
        return Estimate(np.nan, -1 if may_be_lower else growth.low, np.inf if may_be_higher else growth.high)
    return growth


def _estimate_from_games(plan: Plan, strategy: str, games: pd.DataFrame) -> dict[str, Estimate]:
    """Return the claims' measures that need no record of turns. `games` are those by the standard rules."""
    estimates = {"capture_rate": apply_measure(MEASURES["capture_rate"], games).estimate()}
    for players in PLAYER_COUNTS:
        winners = winners_in_every_order(plan, plan.race_rules(players=players), strategy, _MANY_GAMES)
        estimates[f"first_of_{players}"] = estimate_share(winners.seat == 0)
        if players == 3:
            estimates["orange_of_3"] = estimate_share(winners.colour == _ORANGE)

    experienced_games = plan.play(plan.race_rules(experienced=True), strategy, _MANY_GAMES)
    estimates["shorter"] = _estimate_growth(games, experienced_games, "turns")
    estimates["safer"] = _estimate_growth(games, experienced_games, "captures")

    if strategy == "careful":
        child_wins = wins_against(plan, plan.race_rules(players=2), "child", "careful", _MANY_GAMES)
        careful_wins = wins_against(plan, plan.race_rules(), "careful", "runner", _MANY_GAMES)
        estimates["child"] = estimate_share(child_wins)
        estimates["skill"] = estimate_share(careful_wins)
    return estimates


def _estimate_from_turns(plan: Plan, turns: pd.DataFrame) -> dict[str, Estimate]:
    (comebacks,) = (result for result in lead_changes(turns) if result["measure"] == "comebacks")
    return {
        "gates": gate_excess(turns, plan.board),
        "comebacks": Estimate(comebacks["value"], comebacks["low"], comebacks["high"]),
    }


def _measure_claims(plan: Plan, strategy: str) -> pd.DataFrame:
    games = plan.play(plan.race_rules(), strategy, _MANY_GAMES)
    turns = plan.trace(plan.race_rules(), strategy, _FEW_GAMES)
    labels = {"series": strategy, "board": plan.board.name}
    rows = []
    for claim, estimate in _estimate_from_games(plan, strategy, games).items():
        rows.append(tidy_row(estimate, **labels, claim=claim, games=len(games)))
    for claim, estimate in _estimate_from_turns(plan, turns).items():
        rows.append(tidy_row(estimate, **labels, claim=claim, games=turns.attrs["games"]))
    return tidy_table(rows, games.attrs, unfinished_share(games))


def _measure_childrens_length(plan: Plan) -> pd.DataFrame:
    games = plan.play(plan.race_rules(), "child", _FEW_GAMES)
    turns = apply_measure(MEASURES["median_turns"], games).estimate()
    length = tidy_row(turns, series="child", board=plan.board.name, claim="child_turns", games=len(games))
    return tidy_table([length], games.attrs, unfinished_share(games))


@experiment("board", "slip")
def _one_board(plan: Plan) -> pd.DataFrame:
    """Measure every claim on one board. It is cached apart, so that studies of other boards share it."""
    tables = [_measure_claims(plan, strategy) for strategy in SIMPLE_STRATEGIES]
    return stack_tables([*tables, _measure_childrens_length(plan)])


@experiment("board", "slip")
def race_family(plan: Plan) -> pd.DataFrame:
    """Measure every `claim` on every plausible board, and on the study's own."""
    return run_on_each_board(plan, _one_board)


def cases_of(tables: Tables, claim: str, with_studied_board: bool = False) -> pd.DataFrame:
    """Return a claim's usable cases in the family, lowest first, in the units in which it is stated."""
    cases = usable_rows(tables(race_family, claim=claim))
    cases = cases[cases.in_family | (cases.studied & with_studied_board)]
    if claim == "child":
        cases = cases.query("series == 'careful'")
    elif claim == "comebacks":  # The table has the share of games that the leader loses.
        cases = complement_shares(cases)
    elif claim == "child_turns":
        cases = cases.assign(**{column: tables.minutes(cases[column]) for column in ESTIMATE_COLUMNS})
    return cases.sort_values("value", kind="stable")


def _is_known_everywhere(tables: Tables, claim: str) -> bool:
    cases = tables(race_family, claim=claim, in_family=True)
    return len(usable_rows(cases)) == len(cases)


def judge_claim(tables: Tables, claim: str) -> str:
    """Return how a claim fares over the family."""
    # Each interval is widened so that chance reverses no case at all in nineteen studies of twenty.
    comparisons = len(tables(race_family, in_family=True))
    stretch = NormalDist().inv_cdf(1 - 0.025 / comparisons) / Z

    claimed_side = CLAIMS[claim].side
    sides = {side_of_line(case, CLAIMS[claim].line, stretch) for case in cases_of(tables, claim).itertuples()}
    holds_somewhere = claimed_side in sides
    if -claimed_side in sides:
        return VARIES if holds_somewhere else NEVER_HOLDS
    if sides == {claimed_side} and _is_known_everywhere(tables, claim):
        return HOLDS
    return NEVER_REVERSED if holds_somewhere else UNCLEAR


def survives(tables: Tables, claim: str) -> bool:
    """Return whether a claim holds on some boards, and is reversed on none."""
    return judge_claim(tables, claim) in (HOLDS, NEVER_REVERSED)


def range_over_boards(tables: Tables, claim: str) -> str:
    """Return the lowest and the highest of a claim's cases, in words for the middle of a sentence."""
    cases = cases_of(tables, claim)
    if cases.empty:
        raise NoAnswer("This is missing, since the stored study did not measure it on other boards.")
    format_value = percent if CLAIMS[claim].is_share else format_number
    words = format_range(format_value(cases.value.min()), format_value(cases.value.max()))
    return words if _is_known_everywhere(tables, claim) else f"{words}, where it could be measured,"


@section("race_family", "Does each finding hold on other plausible boards?")
def findings_on_other_boards(tables: Tables) -> SectionAnswer:
    claims = {name: claim for name, claim in CLAIMS.items() if not cases_of(tables, name).empty}
    groups: dict[str, list[str]] = {heading: [] for heading in _VERDICTS}
    scales = {}
    for name, claim in claims.items():
        groups[judge_claim(tables, name)].append(claim.words)
        scales[name] = with_prose_rounding(Scale(claim.label, claim.is_share, claim.line))
    cases = with_kind_labels(stack_tables(cases_of(tables, name, with_studied_board=True) for name in claims))

    boards = tables(race_family, in_family=True).board.nunique()
    holding = len(groups[HOLDS])
    varying = len(groups[VARIES])
    verb = "hold" if holding > 1 else "holds"
    return SectionAnswer(
        f"Of {len(claims)} findings, {holding or 'none'} clearly {verb} on all {boards} plausible boards, and"
        f" {varying or 'none'} can go either way",
        f"{_FAMILY_IN_WORDS} So many cases are tried that chance alone would reverse some, and we allow for"
        " that. A study with fewer games leaves more of them open.\n\n"
        f"{bullets_by_group(groups)}",
        lambda title: family(cases, title, scales),
    )
