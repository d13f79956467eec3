"""The study, one section at a time, for notebooks."""

import html
from typing import NamedTuple

import pandas as pd

from simlib import summ_herum as summ
from simlib.batch.tables.files import load_table
from simlib.charts import Chart
from simlib.core.game.game import game_of
from simlib.core.inputs.checks import MAX_SEED, chance, flag, one_of, positive, whole
from simlib.core.inputs.files import PathLike
from simlib.core.rules.rules import BaseRules
from simlib.core.system import interrupts
from simlib.core.system.cache import RESUMES
from simlib.core.system.folders import shipped
from simlib.core.system.progress import progress
from simlib.experiments.plan import SECONDS_A_TURN, Plan
from simlib.games import SUMM_HERUM
from simlib.play.match import AnyMatch, replay
from simlib.report.contents import EXPERIMENTS, figures_of, questions_of
from simlib.report.questions import Question
from simlib.report.tables import NoAnswer, Tables
from simlib.report.variant import abuse, learners
from simlib.report.variant.pair import board_and_rules, boards_played, describe_variant
from simlib.report.words import plain
from simlib.study import bounds
from simlib.study.phrases import listing
from simlib.summ_herum import Board, load_board
from simlib.summ_herum.players.slips import SLIP

QUICK, SEED = 0.03, 1


class Verdict(NamedTuple):
    findings: list[str]  # Those that are beyond noise, in a sentence each.
    text: str  # All of it, in Markdown.

    def __str__(self) -> str:
        return html.unescape(self.text)

    def _repr_markdown_(self) -> str:
        return self.text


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
        scale: float = QUICK,
        seed: int = SEED,
        seconds_a_turn: float = SECONDS_A_TURN,
        solve: bool = False,
        slip: float = SLIP,
        rules: BaseRules | None = None,
    ) -> None:
        if board is not None and not isinstance(board, Board):
            board = load_board(board)
        board, rules = board_and_rules(board, rules)
        self._plan = plan = Plan(
            board,
            positive("scale", scale),
            whole("seed", seed, 0, MAX_SEED),
            flag("solve", solve),
            chance("slip", slip),
            positive("seconds_a_turn", seconds_a_turn),
            rules,
        )
        variant = None if rules is None else describe_variant(plan, rules)
        self._tables = Tables(self._run, plan.seconds_a_turn, board, plan.slip, variant)

    @property
    def board(self) -> Board:
        return self._plan.board

    @property
    def seconds_a_turn(self) -> float:
        return self._plan.seconds_a_turn

    @property
    def sections(self) -> dict[str, str]:
        """Each section's name, and its question."""
        return {name: question.text for name, question in questions_of(self._tables).items()}

    def table(self, experiment: str) -> pd.DataFrame:
        one_of("experiment", experiment, dict.fromkeys([*EXPERIMENTS, bounds.TABLE]))
        return self._tables(experiment).copy()

    def figure(self, section: str) -> Chart:
        return one_of("figure", section, figures_of(self._tables)).answer(self._tables).figure()

    def answer(self, section: str) -> str:
        """In Markdown."""
        return self._section(section).answer(self._tables).text

    def show(self, section: str) -> None:
        """Display a section's chart and answer in a notebook."""
        from IPython.display import SVG, Markdown, display

        found = self._section(section)
        try:
            answer = found.answer(self._tables)
        except NoAnswer as why:
            display(Markdown(str(why)))
            return
        rules = self._plan.rules
        is_race = (found.game or game_of(rules)) is SUMM_HERUM
        boards = boards_played(self._tables, rules) if isinstance(rules, summ.Rules) else [self.board.name]
        caveat = f"\n\n*{SUMM_HERUM.caveat}: here {plain(listing(boards))}.*" if is_race else ""
        display(
            *[answer.figure()] if answer.draw else [],
            Markdown((answer.words if answer.draw else answer.text) + caveat),
        )
        for picture in answer.pictures:
            display(Markdown(picture.caption), SVG(picture.svg))

    def verdict(self) -> Verdict:
        """What a typed rule does, and how it will be abused. It shows itself in a notebook, and prints."""
        if not (self._plan.rules and self._plan.rules.house):
            raise ValueError("a verdict is on a typed rule: give it as Study(rules=Rules(house=[...]))")
        t = self._tables
        headlines = [learners.advantage(t), *(each.headline for each in abuse.habits(t))]
        findings = [f"{each}." for each in headlines if each]
        for player, who in learners.WHO.items():
            findings += [f"{who}: {each}" for each in learners.findings(t, player)]
        sections = [
            f"### {each.text}\n\n{each.answer(t).text}" for each in (learners.verdict, abuse.how_abused)
        ]
        return Verdict(findings, "\n\n".join(sections))

    def replay(self) -> AnyMatch:
        """The verdict's plainest case: a game of `planner`s, stopped before the move. `redo()` makes it."""
        self.verdict()
        if not (case := abuse.plainest_case(self._tables)):
            raise ValueError(
                "there is no case to show, since the learner does nothing new that is beyond noise"
            )
        return replay(self._plan.rules, "planner", seed=self._plan.seed, game=int(case.game)).go_to(
            int(case.step)
        )

    def _section(self, name: str) -> Question:
        return one_of("section", name, questions_of(self._tables))

    def _run(self, name: str) -> pd.DataFrame:
        if name == bounds.TABLE:
            return load_table(shipped("data") / f"{name}.csv")
        # One bar, not one for each batch.
        with interrupts.deferred(RESUMES), progress("Running an experiment", 1, "experiment"):
            return EXPERIMENTS[name](self._plan)
