"""The commands for one design: `simulate` and `print`."""

import argparse
from pathlib import Path

import pandas as pd

from simlib.batch.simulate import simulate
from simlib.batch.tables.files import save_table, table_path
from simlib.cli.options import (
    Commands,
    add_game_parsers,
    add_strategy_option,
    describe_setup,
    parse_numbers,
    strategies_of,
)
from simlib.cli.rules_options import rules_of_game
from simlib.core.game.game import AnyGame
from simlib.core.inputs.checks import plural
from simlib.core.inputs.files import check_writable, unused_path
from simlib.printing.kit import print_kit
from simlib.study.batches import unfinished_share
from simlib.study.measuring import apply_measure, measures_of
from simlib.study.summary import summarize
from simlib.study.wording import worded


def add_commands(commands: Commands) -> None:
    simulate_command = commands.add_parser("simulate", help="play a batch of games and summarize it")
    add_game_parsers(simulate_command, _add_simulate_options, _run_simulate)
    print_command = commands.add_parser("print", help="make a PDF to print and play")
    add_game_parsers(print_command, _add_print_options, _run_print)


def _add_simulate_options(parser: argparse.ArgumentParser, game: AnyGame) -> None:
    add_strategy_option(parser, game, game.baseline)
    parser.add_argument("--games", default="10000", metavar="N", help="games to play (default: 10000)")
    parser.add_argument("--seed", default="0", metavar="N", help="decides every deal and roll (default: 0)")
    parser.add_argument("--workers", metavar="N", help="the number of cores to use")
    parser.add_argument("--out", metavar="FILE", help="write a row for each game to a .csv or .parquet file")


def _run_simulate(options: argparse.Namespace) -> None:
    rules = rules_of_game(options)
    if options.out is not None:
        check_writable(table_path(options.out))  # This comes first, so that a bad path wastes no games.
    numbers = parse_numbers(options, "games", "seed", "workers")
    table = simulate(rules, strategies_of(options), **numbers)
    if options.out is not None:
        save_table(table, options.out)
    _print_summary(describe_setup(options, rules), options.game, table)


def _print_summary(heading: str, game: AnyGame, table: pd.DataFrame) -> None:
    summary = summarize(table)
    measures = measures_of(game, table)
    print(heading)
    print(f"{len(table):,} games, seed {table.attrs['seed']}, 95% intervals in brackets")
    for name, estimate in summary.iterrows():
        measure = measures[name]
        percent = apply_measure(measure, table).percent
        print(f"  {measure.label:<34} {worded(estimate, percent)}")

    unfinished = unfinished_share(table)
    if unfinished is not None:
        print(f"{plural(round(unfinished * len(table)), 'game')} unfinished.")
    if "note" in summary:
        print(f"{summary.note.iloc[0]}.")


def _add_print_options(parser: argparse.ArgumentParser, _game: AnyGame) -> None:
    parser.add_argument("--out", metavar="FILE", help="the PDF to write (default: a new one, here)")
    parser.add_argument("--paper", default="A4", metavar="A4|Letter", help="(default: A4)")


def _run_print(options: argparse.Namespace) -> None:
    out = options.out
    if out is None:
        out = unused_path(Path(f"{options.game.name.replace('_', '-')}.pdf"))
    path = print_kit(rules_of_game(options), out, paper=options.paper)
    print(f"Wrote {path}")
