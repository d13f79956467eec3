"""The study, one section at a time, for notebooks."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from simlib import summ_herum as summ
from simlib.batch.tables.files import load_table
from simlib.charts import Chart
from simlib.core.game.game import game_of
from simlib.core.inputs.checks import (
    MAX_SEED,
    check_bool,
    check_int,
    check_positive,
    check_probability,
    look_up_choice,
)
from simlib.core.inputs.files import PathLike
from simlib.core.rules.rules import BaseRules
from simlib.core.system import interrupts
from simlib.core.system.cache import RESUME_HINT
from simlib.core.system.folders import shipped_folder
from simlib.core.system.progress import progress
from simlib.experiments.plan import QUICK_SCALE, SECONDS_A_TURN, Plan
from simlib.games import SUMM_HERUM
from simlib.play.match import AnyMatch
from simlib.report.contents import EXPERIMENTS, sections_of, sections_with_figures
from simlib.report.markdown import escape
from simlib.report.rows import NoAnswer
from simlib.report.sections import Section
from simlib.report.tables import Tables
from simlib.report.variant.pair import board_and_rules, boards_played, describe_variant
from simlib.report.verdict.examples import replay_example
from simlib.report.verdict.experiment import variant_flaws
from simlib.report.verdict.text import Verdict, rows_of, verdict_of
from simlib.report.verdict.tuning import Tuning, offer_to_tune, tune
from simlib.study import bounds
from simlib.study.phrases import join_words
from simlib.summ_herum import Board, load_board
from simlib.summ_herum.players.slips import SLIP

SEED = 1


class Study:
    """The report's experiments for one Summ herum board, each run when first needed and then cached.

    `scale` is the share of the full report's games. Without `solve`, exact values come only from storage.
    `seconds_a_turn` and the model child's rate of `slip`s can come from `fit_playtests`.

    Given `rules`, it has other sections, which set that variant beside the same design without its typed
    rules or, if it has none, beside the standard game. Both are played on `board`, if one is given.
    """

    def __init__(
        self,
        board: Board | PathLike | None = None,
        *,
        scale: float = QUICK_SCALE,
        seed: int = SEED,
        seconds_a_turn: float = SECONDS_A_TURN,
        solve: bool = False,
        slip: float = SLIP,
        rules: BaseRules | None = None,
    ) -> None:
        if board is not None and not isinstance(board, Board):
            board = load_board(board)
        board, rules = board_and_rules(board, rules)
        plan = Plan(
            board=board,
            scale=check_positive("scale", scale),
            seed=check_int("seed", seed, 0, MAX_SEED),
            solve=check_bool("solve", solve),
            slip=check_probability("slip", slip),
            seconds_a_turn=check_positive("seconds_a_turn", seconds_a_turn),
            rules=rules,
        )
        variant = None if rules is None else describe_variant(plan, rules)
        self._plan = plan
        self._tables = Tables(self._fetch_table, plan.seconds_a_turn, board, plan.slip, variant)

    @property
    def board(self) -> Board:
        return self._plan.board

    @property
    def seconds_a_turn(self) -> float:
        return self._plan.seconds_a_turn

    @property
    def sections(self) -> dict[str, str]:
        """Each section's name, and its question."""
        return {name: section.question for name, section in sections_of(self._tables).items()}

    def table(self, experiment: str) -> pd.DataFrame:
        """Return an experiment's table."""
        look_up_choice("experiment", experiment, dict.fromkeys([*EXPERIMENTS, bounds.TABLE]))
        return self._tables(experiment).copy()

    def figure(self, section: str) -> Chart:
        """Return a section's chart."""
        answer = look_up_choice("figure", section, sections_with_figures(self._tables)).answer(self._tables)
        return answer.figure()

    def answer(self, section: str) -> str:
        """Return a section's answer, in Markdown."""
        return self._find_section(section).answer(self._tables).text

    def show(self, section: str) -> None:
        """Display a section's chart and answer in a notebook."""
        from IPython.display import SVG, Markdown, display

        shown_section = self._find_section(section)
        try:
            answer = shown_section.answer(self._tables)
        except NoAnswer as reason:
            display(Markdown(str(reason)))
            return
        caveat = self._board_caveat(shown_section)
        if answer.draw:  # The chart's title is the finding.
            display(answer.figure(), Markdown(answer.explanation + caveat))
        else:
            display(Markdown(answer.text + caveat))
        for picture in answer.pictures:
            display(Markdown(picture.caption), SVG(picture.svg))

    def verdict(self) -> Verdict:
        """Return a typed rule's flaws, the worst first, and what players do once they have learnt it.

        The verdict shows itself in a notebook, and can be printed.
        """
        return verdict_of(self._tables, offer_to_tune(self._typed_rules()))

    def replay(self) -> AnyMatch:
        """Return the verdict's game to replay, stopped before the move that it tells of.

        Its `redo()` makes that move.
        """
        rules = self._typed_rules()
        for example in rows_of(self._tables(variant_flaws), "example"):
            return replay_example(rules, example)
        raise ValueError("there is no case to show, since the verdict has no game that shows anything")

    def tune(self, **parameter: Iterable[Any]) -> Tuning:
        """Return the flaws at each value of one parameter, as in `tune(steps=[1, 2, 3])`.

        Each row also has the learners' use of the option, and their length or their wins.
        """
        self._typed_rules()
        return tune(self._plan, parameter)

    def _typed_rules(self) -> BaseRules:
        """Return the study's rules, and refuse a study that has no typed rule."""
        rules = self._plan.rules
        if not (rules and rules.house):
            raise ValueError("a verdict is on a typed rule: give it as Study(rules=Rules(house=[...]))")
        return rules

    def _find_section(self, name: str) -> Section:
        return look_up_choice("section", name, sections_of(self._tables))

    def _board_caveat(self, section: Section) -> str:
        """Return a last paragraph that names the boards of a section on Summ herum, or else ""."""
        rules = self._plan.rules
        if (section.game or game_of(rules)) is not SUMM_HERUM:
            return ""
        boards = boards_played(self._tables, rules) if isinstance(rules, summ.Rules) else [self.board.name]
        return f"\n\n*{SUMM_HERUM.caveat}: here {escape(join_words(boards))}.*"

    def _fetch_table(self, name: str) -> pd.DataFrame:
        if name == bounds.TABLE:  # The bounds on best play take too long to find, so they are shipped.
            return load_table(shipped_folder("data") / f"{name}.csv")
        # This progress bar takes the place of one for each batch.
        with interrupts.defer(RESUME_HINT), progress("Running an experiment", 1, "experiment"):
            return EXPERIMENTS[name](self._plan)
