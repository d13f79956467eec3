"""The worked search that found the board `brisk`. Run this with an empty cache."""

import time
from dataclasses import replace

from simlib import summ_herum as summ
from simlib.experiments.searches import find_brisk

if __name__ == "__main__":
    start = time.perf_counter()
    found = find_brisk()
    print(f"In {time.perf_counter() - start:.0f} s. {found}\n")
    first = replace(found.designs[0].rules.board, name="brisk")
    print("The first is the built-in board:", first == summ.load_board("brisk"))
