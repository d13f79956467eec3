"""Notes from real games: reading them, and setting them against the model."""

from simlib.core.system.folders import shipped

SAMPLE = shipped("data") / "simulated-playtests.csv"

__all__ = ["SAMPLE"]
