"""The two worked redesigns."""

import json
from math import isnan

from simlib import charts
from simlib.experiments.searches import LEVELS
from simlib.games import CROCODILE_HOP, SUMM_HERUM
from simlib.report.sections import sections_on
from simlib.report.tables import Found, Tables, grid, is_undefined, share
from simlib.study.wording import worded
from simlib.summ_herum import Rules

_PART = "Two redesigns"


def _band(row: Found, percent: bool) -> str:
    low, high = (
        f"{100 * bound:g}%" if percent else f"{bound:g}" for bound in (row.target_low, row.target_high)
    )
    return f"{low} or more" if isnan(row.target_high) else f"{low} to {high}"


def _levels(t: Tables) -> charts.Chart:
    table = t("hop_levels")
    table = table.assign(target=table.level.str.capitalize() + ": wins of careful")
    return charts.trade_offs(table, "the rulebook's game, and the rules found for three levels")


@sections_on(CROCODILE_HOP, _PART)("Which rules make Crocodile Hop easy, normal or hard?", _levels)
def hop_levels(t: Tables) -> str:
    rows = [t.at("hop_levels", "after", level=level) for level in LEVELS]
    cells = [
        [
            row.level,
            _band(row, True),
            row.changes,
            share(row),
            "met" if row.met else "missed: this is the nearest",
        ]
        for row in rows
    ]
    before = share(t.at("hop_levels", "before", level="easy"))
    return (
        f"`careful` wins {before} of the rulebook's games. A search of the rules, fewest changes first, "
        "gives:\n\n" + grid(["Level", "Target", "Changes", "`careful` wins", "Result"], cells)
    )


@sections_on(SUMM_HERUM, _PART)(
    "Is there a brisker Summ herum board?",
    lambda t: charts.trade_offs(t("race_brisk"), "this study's board, and the board brisk"),
)
def race_brisk(t: Tables) -> str:
    before, after = (list(t("race_brisk", series=name).itertuples()) for name in ("before", "brisk"))
    board, cells = Rules.from_dict(json.loads(after[0].rules)).board, []  # The one that was measured.
    for old, new in zip(before, after, strict=True):
        percent = new.measure != "median_turns"
        cells.append(
            [
                new.target,
                _band(new, percent),
                "nothing to count" if is_undefined(old) else worded(old, percent),
                worded(new, percent),
                "met" if new.met else "missed",
            ]
        )
    return (
        f"**`brisk` meets {sum(row.met for row in after)} of its {len(after)} targets**, on games that "
        f"played no part in the search for it. It keeps the rules, and has {board.squares} squares, "
        f"{board.gap(board.hives[0], board.blossoms[0])} steps from gate to gate, {len(board.hideouts)} "
        f"hideouts, {sum(map(len, board.symbols))} symbols, rolls of {', '.join(map(str, board.pips))}, and "
        f"{board.frog_die.count('black')} black of {len(board.frog_die)} faces on the frog die.\n\n"
        + grid(["Measure", "Target", "Before", "`brisk`", "Result"], cells)
    )
