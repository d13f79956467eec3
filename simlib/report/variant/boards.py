"""Whether a variant of Summ herum works on every plausible board."""

from dataclasses import replace

import pandas as pd

from simlib import study
from simlib import summ_herum as summ
from simlib.core.game.game import game_of
from simlib.core.measures.intervals import UNKNOWN
from simlib.design.changes import redesigned
from simlib.experiments import IN_TIME_AIM, PATIENCE, ExperimentSkipped, Plan, experiment
from simlib.experiments.summ_herum import run_on_each_board, table_of_rows
from simlib.report.figures import in_time_chart
from simlib.report.markdown import escape
from simlib.report.rows import NoAnswer
from simlib.report.sections import SectionAnswer, section
from simlib.report.tables import Tables
from simlib.report.variant.noise import clearly_apart
from simlib.report.variant.pair import GAMES, SIDES, USES, check_is_race, pair_of, side_names, timed_measures
from simlib.report.words import percent
from simlib.study.phrases import join_words, rule_differences, spell_count
from simlib.study.tallies import tidy_row
from simlib.summ_herum.boards.layouts import changed_dice, has_same_layout


@experiment(*USES)
def variant_boards(plan: Plan) -> pd.DataFrame:
    """Count the children's games that are over in time, on each plausible board, with the variant's dice.

    A board on which the variant cannot be played has one row, which gives the `fault`.
    """
    rules = plan.rules
    if not isinstance(rules, summ.Rules):
        raise ExperimentSkipped("the game has no board")
    if not has_same_layout(rules.board, plan.board) or rules.tongue_start is not None:
        raise ExperimentSkipped("the variant belongs to a board of its own")
    dice = changed_dice(rules.board, plan.board)
    measure = timed_measures(plan)["in_time"]

    def one_board(each: Plan) -> pd.DataFrame:
        try:
            pair = pair_of(replace(each, rules=replace(rules, board=replace(each.board, **dice, warn=False))))
            short = {
                name: redesigned(one, turn_limit=min(plan.first_late_turn, game_of(one).most_turns(one)))
                for name, one in pair.items()
            }
            batches = {name: each.play(one, "child", GAMES // 20) for name, one in short.items()}
        except ValueError as error:  # Such as of a typed rule that takes every place for a number.
            return table_of_rows(
                each, each.race_rules(), "child", 0, tidy_row(UNKNOWN, series="left out", fault=str(error))
            )
        return (
            study.measured(batches, measures={"in_time": measure})
            .query("measure == 'in_time'")
            .drop(columns="unfinished")
        )

    new_dice = rule_differences(plan.race_rules(board=rules.board), plan.race_rules())
    return run_on_each_board(plan, one_board).assign(dice=join_words(new_dice, "that board's own dice"))


@section("variant_boards", "Does it hold on other plausible boards?")
def on_other_boards(tables: Tables) -> SectionAnswer:
    check_is_race(tables)
    table = (
        tables(variant_boards)
        .query("series != 'left out'")
        .sort_values("value", ascending=False, kind="stable")
    )
    faults = tables(variant_boards, series="left out")
    left_out = "".join(
        f"\n\nThe variant cannot be played on {spell_count(len(faults), 'board')}, which we left out:"
        f" {escape('; '.join(faults.board))}. On the first, the fault is: {escape(first.fault)}"
        for first in faults.head(1).itertuples()
    )
    if not table.in_family.any():
        raise NoAnswer(f"This has no answer.{left_out}")
    old, new = (tables(variant_boards, series=name, in_family=True).value for name in SIDES)
    if new.isna().any() or old.isna().any():
        raise NoAnswer(f"This has no answer, since the turn limit stops games within {PATIENCE} minutes.")
    met = [(shares >= IN_TIME_AIM).sum() or "none" for shares in (new, old)]
    by_board = (
        tables(variant_boards, series=name, in_family=True).sort_values("board").itertuples()
        for name in SIDES
    )
    differs = any(clearly_apart(after, before) for before, after in zip(*by_board, strict=True))
    against = f"against {met[1]}" if differs else "which is no clear change"
    # A study up to release 0.3 did not record its dice in words.
    dice = f" On every board the variant has {escape(table.dice.iloc[0])}." if "dice" in table else ""
    return SectionAnswer(
        f"Children finish nine games in ten in time on {met[0]} of {len(new)} plausible boards, {against}"
        + (f", with {len(faults)} more left out" if len(faults) else ""),
        f"On the slowest board {percent(new.min())} of the variant's games end within {PATIENCE} minutes."
        f"{dice}{left_out}",
        in_time_chart(table, side_names(tables)),
    )
