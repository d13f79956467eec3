"""The commands that make the study: `report`, `best-play` and `learn`."""

import argparse
from collections.abc import Sequence
from math import ceil, floor
from pathlib import Path
from typing import Any

import pandas as pd

from simlib import summ_herum as summ
from simlib.batch.tables.files import save_table, table_path
from simlib.cli.options import Commands, parse_numbers
from simlib.cli.rules_options import add_rules_options, rules_of_any_game
from simlib.core.game.rules_file import read_rules
from simlib.core.inputs.files import check_writable
from simlib.core.rules.house import name_house_rules
from simlib.core.rules.rules import AnyRules
from simlib.core.system.folders import PACKAGE, is_checkout
from simlib.crocodile_hop.players.learning import ROUNDS, SEED, learn
from simlib.design.changes import redesigned
from simlib.study import bounds
from simlib.study.wording import worded

# These options of `report` make it study other games than the standard ones.
_VARIANT_OPTIONS = ("board", "rules", "preset", "house", "game")
# These options of `report` decide what is played, so a redraw cannot heed them.
_NEW_STUDY_OPTIONS = (*_VARIANT_OPTIONS, "quick", "seconds_a_turn", "slip")


def add_commands(commands: Commands) -> None:
    _add_report_command(commands)
    _add_best_play_command(commands)
    _add_learn_command(commands)


def _study_folder() -> Path:
    """Return the folder that holds the study's data/ and docs/ if the user names none."""
    return PACKAGE.parent if is_checkout() else Path()


# simlib report


def _add_report_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "report", help="run the experiments, and write the tables, figures and report, with its PDF"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="where data/ and docs/ go (default: the clone, or here)"
    )
    parser.add_argument("--quick", action="store_true", help="fewer games, and stored exact values")
    parser.add_argument("--board", metavar="BOARD", help="Summ herum's board: a built-in name or a TOML file")
    variant_group = parser.add_argument_group(
        "a variant to report on, beside the same without its typed rules, or else the standard game"
    )
    add_rules_options(variant_group)
    parser.add_argument("--seconds-a-turn", metavar="N", help="Summ herum's pace (default: 10)")
    parser.add_argument(
        "--slip", metavar="N", help="the share of its turns in which the model child slips (default: 0.2)"
    )
    parser.add_argument(
        "--redraw", action="store_true", help="play nothing, and use the tables already there"
    )
    parser.add_argument("--figure", metavar="NAME", help="redraw only this figure")
    parser.add_argument(
        "--replace", action="store_true", help="even if that loses a larger study, or your edits"
    )
    parser.set_defaults(run=_run_report)


def _run_report(options: argparse.Namespace) -> None:
    from simlib import report  # matplotlib is slow to import, so other commands do without it.

    folder = options.out or _study_folder()
    if options.redraw or options.figure:
        flag = _first_flag_given(options, _NEW_STUDY_OPTIONS)
        if flag:
            raise ValueError(f"a redraw uses the stored study, so it takes no {flag}")
        path = report.redraw_report(folder, options.figure, replace=options.replace)
    else:
        flag = _first_flag_given(options, _VARIANT_OPTIONS)
        if flag and options.out is None:
            raise ValueError(f"{flag} needs --out, so that the report on the standard games is kept")
        path = report.write_report(folder, replace=options.replace, **_study_arguments(options))
    print(f"Wrote {path}")


def _first_flag_given(options: argparse.Namespace, names: Sequence[str]) -> str | None:
    """Return the first of these options that the user gave, spelt as on the command line."""
    for name in names:
        if getattr(options, name) not in (None, False):
            return f"--{name.replace('_', '-')}"
    return None


def _study_arguments(options: argparse.Namespace) -> dict[str, Any]:
    """Return the keyword arguments for `write_report` that the options give."""
    from simlib.report.variant.pair import on_board  # matplotlib is slow to import.

    rules = rules_of_any_game(options)
    if options.preset and options.board and isinstance(rules, summ.Rules):
        rules_on_board = on_board(rules, summ.load_board(options.board))
        rules = redesigned(rules_on_board, preset=options.preset)  # The board takes the preset's die.

    arguments = parse_numbers(options, "seconds_a_turn", "slip")
    if options.board is not None:
        arguments["board"] = options.board
    if rules is not None:
        arguments["rules"] = rules
    if options.quick:
        arguments["quick"] = True
    return arguments


# simlib best-play


def _add_best_play_command(commands: Commands) -> None:
    parser = commands.add_parser("best-play", help="bound what best play achieves in Crocodile Hop")
    parser.add_argument(
        "--out",
        metavar="FILE",
        help=f"the table to write (default: data/{bounds.TABLE}.csv in the clone, or here)",
    )
    parser.add_argument(
        "--rules", metavar="FILE", help="a rules file, in place of the two variants. Needs --out"
    )
    parser.add_argument(
        "--deals", metavar="N", help=f"deals to solve for each variant (default: {bounds.DEALS})"
    )
    parser.add_argument("--turns", metavar="N", help=f"last turns to solve in each (default: {bounds.TURNS})")
    parser.add_argument("--seed", metavar="N", help=f"decides the deals (default: {bounds.SEED})")
    parser.add_argument("--workers", metavar="N", help="the number of cores to use (default: all)")
    parser.set_defaults(run=_run_best_play)


def _run_best_play(options: argparse.Namespace) -> None:
    numbers = parse_numbers(options, "deals", "turns", "seed", "workers")
    changes_the_table = options.rules or any(name != "workers" for name in numbers)
    if changes_the_table and options.out is None:
        raise ValueError("other rules or sizes need --out, so that the table that the report reads is kept")
    out = table_path(options.out or _study_folder() / "data" / f"{bounds.TABLE}.csv")
    check_writable(out)  # This comes first, so that a bad path does not waste an hour.

    rules_by_name: Any = None
    if options.rules:
        rules_by_name = {Path(options.rules).stem: _read_solvable_rules(options.rules)}
    table = bounds.best_play(rules_by_name, **numbers)
    save_table(table.round(6), out)
    _print_bounds(table)
    print(f"Wrote {out}")


def _read_solvable_rules(path: str) -> AnyRules:
    rules = read_rules(path)
    if rules.house:
        raise ValueError(
            f"{path} has {name_house_rules(rules.house)}, and best play cannot be solved under typed rules"
        )
    return rules


def _print_bounds(table: pd.DataFrame) -> None:
    print("Crocodile Hop: the chance of a perfect game under best play, 95% intervals in brackets")
    for name, rows in table.groupby("series", sort=False):
        lower, upper = rows.itertuples()
        least = worded(lower, percent=True, rounding=floor)
        most = worded(upper, percent=True, rounding=ceil)
        print(f"  {name}: at least {least}, at most {most}")
        print(f"    {lower.games:,} deals, the last {lower.turns} turns solved, seed {lower.seed}")


# simlib learn


def _add_learn_command(commands: Commands) -> None:
    parser = commands.add_parser("learn", help="rebuild the network of Crocodile Hop's expert and master")
    parser.add_argument("--out", required=True, metavar="FILE", help="the .npy file to write")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="of self-play (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=SEED, help="(default: %(default)s)")
    parser.set_defaults(run=_run_learn)


def _run_learn(options: argparse.Namespace) -> None:
    learn(options.out, options.rounds, options.seed)
