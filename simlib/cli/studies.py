"""The commands that make the study: `report`, `best-play` and `learn`."""

import argparse
from math import ceil, floor
from pathlib import Path
from typing import Any

from simlib import summ_herum as summ
from simlib.batch.tables.files import save_table, table_path
from simlib.cli.given_rules import add_rules_options, rules_of_any_game
from simlib.cli.options import Commands, numbers_given
from simlib.core.game.rules_file import read_rules
from simlib.core.inputs.files import check_writable
from simlib.core.rules.house import named
from simlib.core.rules.rules import AnyRules
from simlib.core.system.folders import PACKAGE, in_checkout
from simlib.crocodile_hop.players.learning import ROUNDS, SEED, learn
from simlib.design.changes import redesigned
from simlib.study import bounds
from simlib.study.wording import worded

# Options of `report`.
_OF_OTHER_GAMES = ("board", "rules", "preset", "house", "game")
_OF_A_NEW_STUDY = (*_OF_OTHER_GAMES, "quick", "seconds_a_turn", "slip")


def add_commands(commands: Commands) -> None:
    report = commands.add_parser(
        "report", help="run the experiments, and write the tables, figures and report, with its PDF"
    )
    report.add_argument(
        "--out", type=Path, metavar="DIR", help="where data/ and docs/ go (default: the clone, or here)"
    )
    report.add_argument("--quick", action="store_true", help="fewer games, and stored exact values")
    report.add_argument("--board", metavar="BOARD", help="Summ herum's board: a built-in name or a TOML file")
    variant = "a variant to report on, beside the same without its typed rules, or else the standard game"
    add_rules_options(report.add_argument_group(variant))
    report.add_argument("--seconds-a-turn", metavar="N", help="Summ herum's pace (default: 10)")
    report.add_argument(
        "--slip", metavar="N", help="the share of its turns in which the model child slips (default: 0.2)"
    )
    report.add_argument(
        "--redraw", action="store_true", help="play nothing, and use the tables already there"
    )
    report.add_argument("--figure", metavar="NAME", help="redraw only this figure")
    report.add_argument(
        "--replace", action="store_true", help="even if that loses a larger study, or your edits"
    )
    report.set_defaults(run=_report)

    best = commands.add_parser("best-play", help="bound what best play achieves in Crocodile Hop")
    best.add_argument(
        "--out",
        metavar="FILE",
        help=f"the table to write (default: data/{bounds.TABLE}.csv in the clone, or here)",
    )
    best.add_argument(
        "--rules", metavar="FILE", help="a rules file, in place of the two variants. Needs --out"
    )
    best.add_argument(
        "--deals", metavar="N", help=f"deals to solve for each variant (default: {bounds.DEALS})"
    )
    best.add_argument("--turns", metavar="N", help=f"last turns to solve in each (default: {bounds.TURNS})")
    best.add_argument("--seed", metavar="N", help=f"decides the deals (default: {bounds.SEED})")
    best.add_argument("--workers", metavar="N", help="threads (default: one a core)")
    best.set_defaults(run=_best_play)

    learning = commands.add_parser("learn", help="rebuild the network of Crocodile Hop's expert and master")
    learning.add_argument("--out", required=True, metavar="FILE", help="the .npy file to write")
    learning.add_argument("--rounds", type=int, default=ROUNDS, help="of self-play (default: %(default)s)")
    learning.add_argument("--seed", type=int, default=SEED, help="(default: %(default)s)")
    learning.set_defaults(run=lambda options, _: learn(options.out, options.rounds, options.seed))


def _best_play(options: argparse.Namespace, _: list[str]) -> None:
    given = numbers_given(options, "deals", "turns", "seed", "workers")
    if options.out is None and (options.rules or given.keys() - {"workers"}):
        raise ValueError("other rules or sizes need --out, so that the table that the report reads is kept")
    out = table_path(options.out or _study_folder() / "data" / f"{bounds.TABLE}.csv")
    check_writable(out)  # So that a bad path wastes no hour.
    games: Any = {Path(options.rules).stem: _solvable_rules(options.rules)} if options.rules else None
    table = bounds.best_play(games, **given)
    save_table(table.round(6), out)
    print("Crocodile Hop: the chance of a perfect game under best play, 95% intervals in brackets")
    for label, rows in table.groupby("series", sort=False):
        lower, upper = rows.itertuples()
        least, most = worded(lower, True, rounding=floor), worded(upper, True, rounding=ceil)
        print(f"  {label}: at least {least}, at most {most}")
        print(f"    {lower.games:,} deals, the last {lower.turns} turns solved, seed {lower.seed}")
    print(f"Wrote {out}")


def _solvable_rules(path: str) -> AnyRules:
    if (rules := read_rules(path)).house:
        raise ValueError(f"{path} has {named(rules.house)}, and best play cannot be solved under typed rules")
    return rules


def _study_folder() -> Path:
    return PACKAGE.parent if in_checkout() else Path()


def _report(options: argparse.Namespace, _: list[str]) -> None:
    from simlib import report  # matplotlib is slow to import, and only this command draws.

    out = options.out or _study_folder()
    flags = [
        name.replace("_", "-") for name in _OF_A_NEW_STUDY if getattr(options, name) not in (None, False)
    ]
    if options.redraw or options.figure:
        if flags:
            raise ValueError(f"a redraw uses the stored study, so it takes no --{flags[0]}")
        print(f"Wrote {report.redraw_report(out, options.figure, replace=options.replace)}")
    elif options.out is None and (own := [name for name in flags if name in _OF_OTHER_GAMES]):
        raise ValueError(f"--{own[0]} needs --out, so that the report on the standard games is kept")
    else:
        print(f"Wrote {report.write_report(out, replace=options.replace, **_study_of(options))}")


def _study_of(options: argparse.Namespace) -> dict[str, Any]:
    from simlib.report.variant.pair import on_board  # matplotlib is slow to import.

    rules = rules_of_any_game(options)
    if options.preset and options.board and isinstance(rules, summ.Rules):
        placed = on_board(rules, summ.load_board(options.board))
        rules = redesigned(placed, preset=options.preset)  # The board takes the preset's die.
    given = {"board": options.board, "rules": rules, "quick": options.quick or None}
    given = {name: value for name, value in given.items() if value is not None}
    return given | numbers_given(options, "seconds_a_turn", "slip")
