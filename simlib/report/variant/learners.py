"""What a typed rule does for players who ignore it, and for players who have learnt it."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from simlib import summ_herum as summ
from simlib.charts.page import Chart
from simlib.charts.scales import Scale
from simlib.core.inputs.checks import ORDINALS
from simlib.experiments import Plan, experiment
from simlib.report.figures import bar_chart
from simlib.report.markdown import escape, markdown_table
from simlib.report.rows import TableRow, rules_in
from simlib.report.sections import SectionAnswer, section
from simlib.report.tables import Tables
from simlib.report.variant.noise import beyond_noise
from simlib.report.variant.pair import (
    SIDES,
    USES,
    boards_played,
    comparison,
    is_race,
    on_boards,
    other_side,
    random_answers,
    side_names,
)
from simlib.report.variant.watching import IGNORER, LEARNER, Pair, change_rows, table_of, watched_pair
from simlib.report.words import (
    describe_sample,
    format_amount,
    format_cell,
    format_number,
    percent,
    percent_points,
)
from simlib.study.tallies import Row

WHO = {IGNORER: "Players who ignore it", LEARNER: "Players who have learnt it"}

# Two lessons of the same game differ by chance too. Beyond sampling, a change in a learner's play must be
# more than this: of a share or a score, or for a count, of the other side's.
_LESSONS_DIFFER = {"share": 0.03, "score": 0.1, "count": 0.05}

_LABELS = {
    "turns": "Mean turns",
    "score": "Mean score",
    "win": "Wins",
    "nobody": "Games that nobody wins",
    "unfinished": "Unfinished games",
    **{f"won_{seat}": f"Wins of the {name} player" for seat, name in enumerate(ORDINALS)},
    "lead_changes": "Lead changes a game",
    "care": "Wins that care adds",
    "edge": "Wins that learning adds",
}
_NO_EFFECT = "The rule changes no measure of the game beyond noise, whether players learn it or ignore it"
_KINDS = {"turns": "count", "lead_changes": "count", "score": "score"}  # All others are shares.


@experiment(*USES)
def variant_learners(plan: Plan) -> pd.DataFrame:
    """For each `player`: both games' measures, and in the series "change" the variant minus the standard."""
    pair = watched_pair(plan)
    return table_of(plan, pair, [each | {"player": player} for player in WHO for each in _rows(pair, player)])


def _rows(pair: Pair, player: str) -> Iterator[Row]:
    tables = [side.alone[player].games.astype(float) for side in pair]
    if "score" in tables[0]:
        tables = [games[["won_0", "score"]].rename(columns={"won_0": "win"}) for games in tables]
    is_cut = [bool(games.get("unfinished", np.zeros(1)).any()) for games in tables]
    for measure in [name for name in _LABELS if name in tables[0]]:
        if measure not in ("nobody", "unfinished") or any(games[measure].any() for games in tables):
            span = (0, 1) if measure not in _KINDS else (-np.inf if measure == "score" else 0, np.inf)
            bounded = is_cut if _KINDS.get(measure) == "count" else (False, False)
            yield from change_rows(measure, [games[measure] for games in tables], span, bounded)
    for seat in range(pair.variant.rules.seats if "win" not in tables[0] else 0):  # Less a fair share.
        edges = [games[f"won_{seat}"] - games.filter(like="won_").mean(axis=1) for games in tables]
        yield from change_rows(f"seat_{seat}", edges, (-1, 1))
    yield from change_rows("care", [side.care[player] for side in pair], (-1, 1))
    if player == LEARNER:
        yield from change_rows("edge", [side.edge for side in pair], (-1, 1))


def _moved(t: Tables, player: str, measure: str) -> int:
    """1 or -1 if the rule clearly raises or lowers it."""
    if t(variant_learners, player=player, measure=measure).empty:
        return 0
    change, old = (t.row(variant_learners, name, measure, player=player) for name in ("change", "standard"))
    kind = _KINDS.get(measure, "share")
    return beyond_noise(
        change, (player == LEARNER) * _LESSONS_DIFFER[kind] * (old.low if kind == "count" else 1)
    )


def findings(t: Tables, player: str) -> list[str]:
    """A sentence for each thing that the rule clearly changes for these players."""
    moved, found = partial(_moved, t, player), []
    old, new = (partial(t.row, variant_learners, name, player=player) for name in SIDES)

    def against(measure: str) -> str:
        words = format_amount if measure in _KINDS else _share
        return f"{words(new(measure))}, against {words(old(measure))}"

    if way := moved("turns"):
        found.append(
            f"Games are {'longer' if way > 0 else 'shorter'}: the mean number of turns is {against('turns')}."
        )
    if way := moved("win"):
        found.append(f"The game is {'easier' if way > 0 else 'harder'}: they win {against('win')}.")
    if way := moved("score"):
        found.append(f"The mean score {'rises' if way > 0 else 'falls'} to {against('score')}.")
    if way := moved("unfinished"):
        how = "stall" if way > 0 else "stall less"
        found.append(f"Games {how}: the turn limit stops {against('unfinished')}.")
    if moved("nobody"):
        found.append(f"Nobody wins {_share(new('nobody'))} of games.")
    found += _fairness(t, player)
    if way := moved("lead_changes"):
        found.append(
            f"The lead changes {'more' if way > 0 else 'less'} often in a game: {against('lead_changes')}."
        )
    if moved("care"):
        found.append(_care(t, player))
    return found


def _share(found: TableRow) -> str:
    return percent(float(found.value))


def _fairness(t: Tables, player: str) -> list[str]:
    """Of seats against each other, since a rule may let more of them win, or fewer."""
    seats = t(variant_learners, player=player).query("measure.str.startswith('seat_')", engine="python")
    moved = [name for name in seats.measure.unique() if _moved(t, player, name)]
    if not moved:
        return []
    wins = [
        t(variant_learners, player=player, series=name).set_index("measure").value.filter(like="won_")
        for name in SIDES
    ]
    seat = int(
        max(moved, key=lambda name: abs(t.row(variant_learners, "change", name, player=player).value))[-1]
    )
    how = "less fair" if np.ptp(wins[1]) > np.ptp(wins[0]) else "fairer"
    old, new, fair = (
        percent(float(each)) for each in (wins[0].iloc[seat], wins[1].iloc[seat], wins[1].mean())
    )
    return [
        f"It is {how}: the {ORDINALS[seat]} player wins {new} where a fair share is {fair}, against {old}"
        f" in {other_side(t)}."
    ]


def _care(t: Tables, player: str) -> str:
    """What a rule rewards need not be care, so the learner's kind of it has another name."""
    old, new = (t.row(variant_learners, name, "care", player=player) for name in SIDES)
    care, moved = "Care" if player == IGNORER else "Thinking ahead", _moved(t, player, "care")
    beside = "a racer in the same seat" if is_race(t) else "a beginner"
    gain, before = percent_points(float(new.value)), format_number(100 * float(old.value))
    if (way := beyond_noise(new)) > 0:
        how = ("still pays", "pays more", "still pays, but less")[moved]
        against = f", against {before}" if moved else ""
        return f"{care} {how}: one such player wins {gain} more often than {beside}{against}."
    if way < 0:
        return f"{care} backfires: one such player wins {gain} less often than {beside}."
    if moved < 0:
        lead = gain if new.value > 0 else "nothing"
        return f"{care} pays less: the lead of one such player over {beside} is {lead}, against {before}."
    return f"These games do not show whether {care.lower()} pays."


def _unchanged(t: Tables, player: str) -> str:
    topics = (
        {"length": ["turns"], "lead changes": ["lead_changes"]}
        if is_race(t)
        else {"wins": ["win"], "score": ["score"]}
    )
    topics |= {"fairness": [f"seat_{seat}" for seat in range(4)]} if is_race(t) else {}
    same = [topic for topic, names in topics.items() if not any(_moved(t, player, name) for name in names)]
    if not same:
        return ""
    return f"There is no clear change in {', '.join(same[:-1])}{' or ' if same[1:] else ''}{same[-1]}."


def advantage(t: Tables) -> str:
    """Empty unless knowing the rule is clearly worth something."""
    if _moved(t, LEARNER, "edge") <= 0:
        return ""
    gain = percent_points(float(t.row(variant_learners, "variant", "edge", player=LEARNER).value))
    among = " among experts who ignore it" if is_race(t) else " than an expert who ignores it"
    return f"A player who has learnt the rule wins {gain} more often{among}"


def _doubt(t: Tables) -> str:
    """Empty unless the learner is clearly the weaker player."""
    edge = t.row(variant_learners, "variant", "edge", player=LEARNER)
    if beyond_noise(edge) >= 0:
        return ""
    return (
        "**The learner has not mastered this rule.** It wins "
        f"{percent_points(float(edge.value))} less often than an"
        " expert who ignores the rule, so go by those players."
    )


@section("variant_verdict", "What does the rule do once players have learnt it?")
def verdict(t: Tables) -> SectionAnswer:
    table, found = t(variant_learners), {player: findings(t, player) for player in WHO}
    if not (finding := advantage(t)):
        has_effect = any(found.values())
        finding = "Learning the rule gives no clear advantage" if has_effect else _NO_EFFECT
    bullets = [
        " ".join(filter(None, [f"- **{who}.**", *found[player], _unchanged(t, player)]))
        + ("" if _moved(t, player, "care") else f" {_care(t, player)}")
        for player, who in WHO.items()
    ]
    rules = rules_in(next(table.itertuples()))
    where = "under these rules only"
    if isinstance(rules, summ.Rules):
        where = f"on the board “{escape(boards_played(t, rules)[-1])}” only, which is a reconstruction"
    aim = "" if is_race(t) else " It plays only to win, so it may score less than the expert."
    method = (
        f"Every seat is played by `{IGNORER}`, who ignores the rule, or by `{LEARNER}`, who has learnt it."
        f"{aim} The learner is measured {where}. {describe_sample(table)}"
        " The sentences allow for the many things that we looked at, so they may pass over a change that"
        " the table hints at."
    )
    sides = f"{comparison(t)} {on_boards(t, table)}".strip()
    parts = [sides, "\n".join(bullets), random_answers(table), _doubt(t), _grid(t), method]
    return SectionAnswer(finding, "\n\n".join(filter(None, parts)), _figure(t))


def _grid(t: Tables) -> str:
    table = t(variant_learners)
    rows = []
    for measure in [name for name in _LABELS if name in set(table.measure) - {"edge"}]:
        found = {(each.player, each.series): each for each in table[table.measure == measure].itertuples()}
        cells = [found.get((player, name)) for player in WHO for name in SIDES]
        is_share, is_gain = measure not in _KINDS, measure == "care"
        label = _LABELS[measure] + (", in percentage points" if is_gain else "")
        rows.append([label, *(format_cell(each, is_share, is_gain) if each else "none" for each in cells)])
    other = "No rule" if t.variant and t.variant.shared else "Standard"
    return markdown_table(
        ["", f"{other}, ignoring", "Variant, ignoring", f"{other}, learnt", "Variant, learnt"], rows
    )


def _figure(t: Tables) -> Callable[[str], Chart]:
    table = t(variant_learners).set_index(["player", "measure"])
    drawn = (
        table[table.series == "variant"].assign(mark=table.value[table.series == "standard"]).reset_index()
    )
    measures = ("turns", "lead_changes", "care") if is_race(t) else ("win", "score", "care")
    scales = {
        name: Scale(_LABELS[name] + ("" if name in _KINDS else " (%)"), name not in _KINDS)
        for name in measures
    }
    drawn = drawn.assign(label=drawn.player.map(WHO), panel=drawn.measure)
    return bar_chart(drawn, scales, mark=side_names(t)["standard"])
