"""The study, one section at a time, for notebooks."""

import pandas as pd

from simlib import experiments
from simlib.batch.tables.files import load_table
from simlib.charts import Chart
from simlib.core import interrupts
from simlib.core.cache import RESUMES
from simlib.core.checks import MAX_SEED, chance, flag, one_of, positive, whole
from simlib.core.files import PathLike
from simlib.core.folders import shipped
from simlib.core.progress import progress
from simlib.experiments import EXPERIMENTS, Plan
from simlib.report.sections import SECTIONS
from simlib.report.tables import NoAnswer, Tables, plain
from simlib.study import bounds
from simlib.summ_herum import Board, load_board
from simlib.summ_herum.players.slips import SLIP

QUICK, SEED, SECONDS_A_TURN = 0.03, 1, 10


class Study:
    """The report's experiments for one Summ herum board, each run when first needed and then cached.

    `scale` is the share of the full report's games. Without `solve`, exact values come only from storage.
    `seconds_a_turn` and the model child's rate of `slip`s can come from `fit_playtests`.
    """

    def __init__(
        self,
        board: Board | PathLike = "reference",
        *,
        scale: float = QUICK,
        seed: int = SEED,
        seconds_a_turn: float = SECONDS_A_TURN,
        solve: bool = False,
        slip: float = SLIP,
    ) -> None:
        board = board if isinstance(board, Board) else load_board(board)
        self._plan = Plan(
            board,
            positive("scale", scale),
            whole("seed", seed, 0, MAX_SEED),
            flag("solve", solve),
            chance("slip", slip),
        )
        self._tables = Tables(self._run, positive("seconds_a_turn", seconds_a_turn))

    @property
    def board(self) -> Board:
        return self._plan.board

    @property
    def seconds_a_turn(self) -> float:
        return self._tables.seconds_a_turn

    @property
    def sections(self) -> dict[str, str]:
        """Each section's name, and its question."""
        return {name: section.question for name, section in SECTIONS.items()}

    def table(self, experiment: str) -> pd.DataFrame:
        one_of("experiment", experiment, dict.fromkeys([*EXPERIMENTS, bounds.TABLE]))
        return self._tables(experiment).copy()

    def figure(self, section: str) -> Chart:
        drawn = {name: each.draw for name, each in SECTIONS.items() if each.draw}
        return one_of("figure", section, drawn)(self._tables)

    def answer(self, section: str) -> str:
        """In Markdown."""
        return one_of("section", section, SECTIONS).answer(self._tables)

    def show(self, section: str) -> None:
        """Display a section's chart and answer in a notebook."""
        from IPython.display import SVG, Markdown, display

        found = one_of("section", section, SECTIONS)
        try:
            answer, pictures = found.answer(self._tables), found.pictures(self._tables)
        except NoAnswer as why:
            display(Markdown(str(why)))
            return
        if found.game.caveat:
            answer += f"\n\n*{found.game.caveat}: here {plain(self.board.name)}.*"
        display(*[self.figure(section)] if found.draw else [], Markdown(answer))
        for picture in pictures:
            display(Markdown(picture.caption), SVG(picture.svg))

    def _run(self, name: str) -> pd.DataFrame:
        if name == bounds.TABLE:
            return load_table(shipped("data") / f"{name}.csv")
        with (
            interrupts.deferred(RESUMES),
            progress(name, 1, "experiment"),
        ):  # One bar, not one for each batch.
            return experiments.run(name, self._plan)
