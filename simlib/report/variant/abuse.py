"""How a typed rule changes the play of those who have learnt it, and the plainest case of that."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from simlib.core.game.game import game_of
from simlib.core.measures.intervals import UNKNOWN, linearise_ratio, paired_mean, share_ratio
from simlib.core.planning.planner import trained_planner
from simlib.experiments import Plan, experiment
from simlib.report.markdown import escape
from simlib.report.rows import TableRow, rules_in
from simlib.report.sections import Picture, SectionAnswer, section
from simlib.report.tables import Tables
from simlib.report.variant.habits import Habit, Watched
from simlib.report.variant.noise import beyond_noise
from simlib.report.variant.pair import USES, other_side
from simlib.report.variant.watching import LEARNER, Pair, table_of, watched_pair
from simlib.report.words import describe_sample, percent
from simlib.study.tallies import Row, tidy_row
from simlib.svg import drawing_of

_LESSONS_DIFFER = 0.05  # Two lessons of the same game give habits that differ by about so much at the most.
_ALWAYS, _NEVER = 0.9, 0.1  # "Never" is a share of what a blind choice would give it.
_SAVED_UP = 0.25  # By so much the usual answer must be rarer as a player's last one.
_MOST_OPTIONS = 12

# For a habit of the standard game: the words for more of it and for less, and what its share is of.
_WORDS = {
    "sought": (
        "fly at the frog",
        "keep further from the frog",
        "take the move likeliest to lose a bee of their own",
    ),
    "turned_down": ("turn drops down", "take drops more readily", "leave a drop that they could take"),
    "given_up": (
        "give frogs up",
        "give fewer frogs up",
        "gain by losing a frog that they could have kept",
    ),
}
_OFFERED = {"passed": "pass", "added": "make a move that the rule adds"}


@experiment(*USES)
def variant_habits(plan: Plan) -> pd.DataFrame:
    """The share of its occasions on which the learner does each thing, with a row for the plainest `case`."""
    pair = watched_pair(plan)
    totals = sum(pair.variant.alone[LEARNER].could, Counter[Habit]())
    answers = [habit for habit, _ in totals.most_common() if habit.question][:_MOST_OPTIONS]
    habits = [habit for name in (*_WORDS, *_OFFERED) if (habit := Habit(name)) in totals] + answers
    rows = [
        each | {"measure": habit.name, "question": habit.question, "option": habit.option}
        for habit in habits
        for each in (*_shares(pair, habit), *_plainest(pair, habit))
    ]
    return table_of(
        plan, pair, rows or [tidy_row(UNKNOWN, series="none", measure="", question="", option="")]
    )


def _counts(watched: Watched, habit: Habit) -> tuple[np.ndarray, np.ndarray]:
    did, could = map(np.array, watched.counts(habit))
    # Most turns have some bad move on offer, so frogs are counted by the game.
    return (np.minimum(did, 1), np.ones_like(could)) if habit.name == "given_up" else (did, could)


def _shares(pair: Pair, habit: Habit) -> Iterator[Row]:
    old, new = (_counts(side.alone[LEARNER], habit) for side in pair)
    watched = pair.variant.alone[LEARNER]
    asked, offered = (
        sum(n for game in counts for other, n in game.items() if other.question == habit.question)
        for counts in (watched.did, watched.could)
    )
    # `even` is the share that each option would have, if all of its question's were taken alike.
    yield tidy_row(
        share_ratio(*new), series="variant", even=asked / offered, spent=_spent(watched, habit.question)
    )
    if habit.name in _WORDS and old[1].any():
        yield tidy_row(share_ratio(*old), series="standard")
        yield tidy_row(
            paired_mean(linearise_ratio(*new) - linearise_ratio(*old), 1).within((-1, 1)), series="change"
        )


def _spent(watched: Watched, asked: str) -> float:
    """For an option that players save up, how often they use it in the end. For any other it is 0.

    They decline it turn after turn, and once it is used they are asked no more.
    """
    if not asked:
        return 0
    every, last = (
        Counter({habit: n for habit, n in counts.items() if habit.question == asked})
        for counts in (sum(watched.did, Counter[Habit]()), watched.last)
    )
    usual = every.most_common(1)[0][0]
    overall, at_last = (counts[usual] / counts.total() for counts in (every, last))
    return 1 - at_last if overall - at_last > _SAVED_UP else 0


def _plainest(pair: Pair, habit: Habit) -> Iterator[Row]:
    """The occasion on which the learner saw most to gain by it."""
    rules = pair.variant.rules
    planner = trained_planner(rules)
    did, could = map(sum, pair.variant.alone[LEARNER].counts(habit))
    if habit.question and did < could / 2:  # It will be no finding, and answers are slow to weigh.
        return
    found = [(*case.weighed(planner), case) for case in pair.variant.alone[LEARNER].cases.get(habit, ())]
    if not found:
        return
    with_it, without, other_move, case = max(found, key=lambda each: each[0] - each[1])
    position = case.step.before
    parts = {} if position.is_mid_turn or position.question else game_of(rules).position_to_dict(position)
    yield tidy_row(
        UNKNOWN,
        series="case",
        game=case.game,
        step=case.number,
        turn=position.turn,
        move=position.describe(case.step.move),
        chance=with_it,
        other_move=position.describe(other_move),
        other_chance=without,
        position=json.dumps(parts),
    )


class Abuse(NamedTuple):
    size: float  # The larger comes first. It is below 0 for what they do less of.
    share: TableRow
    headline: str
    words: str


def habits(t: Tables) -> list[Abuse]:
    """Each habit that is beyond noise."""
    found = [_abuse(t, share) for share in t(variant_habits, series="variant").itertuples()]
    return sorted(filter(None, found), key=lambda each: -each.size)


def _abuse(t: Tables, new: TableRow) -> Abuse | None:
    name, share = new.measure, percent(float(new.value))
    if name in _OFFERED:
        how = _how_often(new, 1) or ("sometimes" if beyond_noise(new, line=_NEVER / 5) > 0 else "seldom")
        words = f"They do so in {share} of the turns in which they may."
        return Abuse(new.value, new, f"Players {how} {_OFFERED[name]}", words)
    if name == "answer":
        how, words = _how_often(new, new.even), f"They do so {share} of the time, so it is hardly a choice."
        headline = f"Players {how} answer “{new.option}” to “{new.question}”"
        return Abuse(new.value / 2, new, headline, words) if how and not new.spent else None
    if t(variant_habits, series="change", measure=name).empty:
        return None
    change, old = (t.row(variant_habits, series, name) for series in ("change", "standard"))
    if not (way := beyond_noise(change, _LESSONS_DIFFER)):
        return None
    more, less, doing = _WORDS[name]
    when = "of games" if name == "given_up" else "of the turns in which they have the choice"
    words = f"They {doing} in {share} {when}, against {percent(float(old.value))} in {other_side(t)}."
    return Abuse(change.value, new, f"Players {more if way > 0 else less}", words)


def _how_often(share: TableRow, even: float) -> str:
    if beyond_noise(share, line=_ALWAYS) > 0:
        return "always" if share.value == 1 else "nearly always"
    if beyond_noise(share, line=_NEVER * even) < 0:
        return "hardly ever" if share.value else "never"
    return ""


def plainest_case(t: Tables) -> TableRow | None:
    """Of the first habit that they do more of."""
    cases = {_habit_of(case): case for case in t(variant_habits, series="case").itertuples()}
    more = [_habit_of(each.share) for each in habits(t) if each.size > 0]
    return next((cases[habit] for habit in more if habit in cases), None)


def _habit_of(found: TableRow) -> Habit:
    """An empty cell comes back from a file as missing."""
    parts = found.measure, found.question, found.option
    return Habit(*("" if pd.isna(part) else str(part) for part in parts))


@section("variant_abuse", "How will players abuse it?", figure=False)
def how_abused(t: Tables) -> SectionAnswer:
    table, found = t(variant_habits), habits(t)
    bullets = [f"- **{escape(each.headline)}.** {each.words}" for each in found[1:]]
    answers, told = (
        t(variant_habits, series="variant", measure="answer"),
        {each.share.question for each in found},
    )
    for asked, options in answers[~answers.question.isin(told)].groupby("question", sort=False):
        top = options.loc[options.value.idxmax()]
        taken = f"“{escape(top.option)}” is taken {percent(float(top.value))} of the time that it is offered"
        bullets.append(
            f"- Players wait for their moment with “{escape(asked)}”. {taken}, but"
            f" {percent(float(top.spent))} of players choose otherwise in the end."
            if top.spent
            else f"- No answer to “{escape(asked)}” is always or never taken. {taken}."
        )
    nothing_new = f"Players who have learnt the rule play much as they do in {other_side(t)}"
    finding, words = (found[0].headline, found[0].words) if found else (nothing_new, "")
    parts, pictures = [words, "\n".join(bullets)], []
    if case := plainest_case(t):
        parts.append(_case_in_words(case))
        pictures = list(_picture_of(case))
    parts.append(f"Every seat is played by `{LEARNER}`. {describe_sample(table)}")
    return SectionAnswer(finding, "\n\n".join(filter(None, parts)), pictures=pictures)


def _case_in_words(case: TableRow) -> str:
    asked = f" To “{escape(case.question)}”, the" if _habit_of(case).question else " The"
    call = f'simlib.replay(rules, "{LEARNER}", seed={case.seed}, game={case.game:.0f}).go_to({case.step:.0f})'
    return (
        f"**The plainest case** is turn {case.turn:.0f} of game {case.game:.0f}.{asked} learner chooses"
        f" “{escape(case.move)}”, and puts its chance of winning at {percent(float(case.chance))}. After"
        f" “{escape(case.other_move)}” it would be {percent(float(case.other_chance))}. To see it, call the"
        f" study's `replay()`, or `{call}`."
    )


def _picture_of(case: TableRow) -> Iterator[Picture]:
    """Under the built-in rules, since a stored study has no code. Not every position can be drawn so."""
    rules = rules_in(case).built_in()
    parts = {
        name: part for name, part in json.loads(case.position).items() if name not in ("notes", "prepared")
    }
    with suppress(ValueError, TypeError):
        drawn = drawing_of(game_of(rules).position_from_dict(rules, parts))
        yield Picture("The position before that move:", str(drawn), "The position of the plainest case")
