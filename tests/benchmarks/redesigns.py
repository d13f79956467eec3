"""The worked searches, of which one found the board `brisk`. Run this with an empty cache."""

import time
from dataclasses import replace
from functools import partial

from simlib import summ_herum as summ
from simlib.experiments.searches import LEVELS, find_brisk, find_level

if __name__ == "__main__":
    for name, find in {
        **{level: partial(find_level, level) for level in LEVELS},
        "brisk": find_brisk,
    }.items():
        start = time.perf_counter()
        found = find()
        print(f"{name}, in {time.perf_counter() - start:.0f} s. {found}\n")
    print(
        "The first is the built-in board:",
        replace(found.designs[0].rules.board, name="brisk") == summ.load_board("brisk"),
    )
