"""Notes from real games: reading them, and comparing them with the model, which is the simulated game."""

from simlib.core.system.folders import shipped_folder

SAMPLE = shipped_folder("data") / "simulated-playtests.csv"

__all__ = ["SAMPLE"]
