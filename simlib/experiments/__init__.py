"""What the study's experiments are made with. Each one stands beside its section, in `simlib.report`."""

from simlib.experiments.plan import IN_TIME_AIM, PATIENCE, ExperimentSkipped, Plan, stack_tables
from simlib.experiments.running import experiment

__all__ = ["IN_TIME_AIM", "PATIENCE", "ExperimentSkipped", "Plan", "experiment", "stack_tables"]
