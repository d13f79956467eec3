"""What the study's experiments are made with. Each stands beside its question, in `simlib.report`."""

from simlib.experiments.plan import MOSTLY, PATIENCE, Plan, Skipped, stacked
from simlib.experiments.running import experiment

__all__ = ["MOSTLY", "PATIENCE", "Plan", "Skipped", "experiment", "stacked"]
