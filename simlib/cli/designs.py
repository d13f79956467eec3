"""The commands for one design: `simulate` and `print`."""

import argparse
from pathlib import Path

from simlib.batch.simulate import simulate
from simlib.batch.tables.files import save_table, table_path
from simlib.cli.options import (
    Commands,
    add_strategy,
    for_each_game,
    numbers_given,
    rules_of,
    strategies_of,
    title,
)
from simlib.core.game.game import AnyGame
from simlib.core.inputs.checks import plural
from simlib.core.inputs.files import check_writable, unused_path
from simlib.printing.kit import print_kit
from simlib.study.summary import measures_of, summarize, unfinished_share
from simlib.study.taken import take
from simlib.study.wording import worded


def add_commands(commands: Commands) -> None:
    batch = commands.add_parser("simulate", help="play a batch of games and summarize it")
    for parser, game in for_each_game(batch, _simulate):
        add_strategy(parser, game, game.baseline)
        parser.add_argument("--games", default="10000", metavar="N", help="games to play (default: 10000)")
        parser.add_argument(
            "--seed", default="0", metavar="N", help="decides every deal and roll (default: 0)"
        )
        parser.add_argument("--workers", metavar="N", help="threads (default: one a core)")
        parser.add_argument(
            "--out", metavar="FILE", help="write a row for each game to a .csv or .parquet file"
        )

    for parser, _ in for_each_game(commands.add_parser("print", help="make a PDF to print and play"), _print):
        parser.add_argument("--out", metavar="FILE", help="the PDF to write (default: a new one, here)")
        parser.add_argument("--paper", default="A4", metavar="A4|Letter", help="(default: A4)")


def _simulate(options: argparse.Namespace, _: list[str]) -> None:
    game: AnyGame = options.game
    rules = rules_of(options)
    if options.out is not None:
        check_writable(table_path(options.out))  # So that a bad path wastes no games.
    sizes = numbers_given(options, "games", "seed", "workers")
    table = simulate(rules, strategies_of(options), **sizes)
    if options.out is not None:
        save_table(table, options.out)

    summary, measures = summarize(table), measures_of(game, table)
    print(title(options, rules))
    print(f"{len(table):,} games, seed {table.attrs['seed']}, 95% intervals in brackets")
    for name, estimate in summary.iterrows():
        print(f"  {measures[name].label:<34} {worded(estimate, take(measures[name], table).percent)}")
    if (unfinished := unfinished_share(table)) is not None:
        print(f"{plural(round(unfinished * len(table)), 'game')} unfinished.")
    if "note" in summary:
        print(f"{summary.note.iloc[0]}.")


def _print(options: argparse.Namespace, _: list[str]) -> None:
    usual = Path(f"{options.game.name.replace('_', '-')}.pdf")
    out = unused_path(usual) if options.out is None else options.out
    print(f"Wrote {print_kit(rules_of(options), out, paper=options.paper)}")
