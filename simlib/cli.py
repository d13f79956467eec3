"""The `simlib` command."""

import argparse
import sys
import warnings
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from simlib.batch.simulate import simulate
from simlib.batch.table_files import table_path, write_table
from simlib.core.files import written_whole
from simlib.core.folders import PACKAGE, in_checkout
from simlib.core.game import Game
from simlib.core.rules import rule_fields, typed_value
from simlib.crocodile_hop.learning import ROUNDS, SEED, learn
from simlib.games import GAMES
from simlib.lab import open_boards, open_lab
from simlib.study.measures import MEASURES
from simlib.study.summary import summarize, worded
from simlib.version import VERSION


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    options, others = parser.parse_known_args(arguments)
    if others and not options.passes_on:
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(f"simlib: warning: {message}", file=sys.stderr)
        try:
            return int(options.run(options, [other for other in others if other != "--"]) or 0)
        except ValueError as error:
            print(f"simlib: {error}", file=sys.stderr)
            return 2
        except KeyboardInterrupt:
            print("simlib: interrupted", file=sys.stderr)
            return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="simlib", description="A balance study of Crocodile Hop and Summ herum."
    )
    parser.add_argument("--version", action="version", version=VERSION)
    parser.set_defaults(passes_on=False)
    commands = parser.add_subparsers(required=True, metavar="command")

    lab = commands.add_parser(
        "lab", help="open the notebooks in JupyterLab", epilog="Other options go to JupyterLab."
    )
    lab.add_argument("--dir", type=Path, help="where to keep your copies (default: ~/simlib-notebooks)")
    lab.set_defaults(run=lambda options, others: open_lab(options.dir, others), passes_on=True)

    play = commands.add_parser("play", help="serve both boards as a page", epilog="Options go to Voila.")
    play.set_defaults(run=lambda _, others: open_boards(others), passes_on=True)

    batch = commands.add_parser("simulate", help="play a batch of games and summarize it")
    games = batch.add_subparsers(required=True, metavar="game")
    for game in GAMES.values():
        _add_game(games.add_parser(game.NAME.replace("_", "-"), aliases=[game.NAME], help=game.TITLE), game)

    report = commands.add_parser(
        "report", help="run the experiments, and write the tables, figures and report"
    )
    report.add_argument(
        "--out", type=Path, metavar="DIR", help="where data/ and docs/ go (default: the clone, or here)"
    )
    report.add_argument("--quick", action="store_true", help="fewer games, and stored exact values")
    report.add_argument("--board", metavar="BOARD", help="Summ herum's board: a built-in name or a TOML file")
    report.add_argument("--seconds-a-turn", metavar="N", help="Summ herum's pace (default: 10)")
    report.add_argument(
        "--redraw", action="store_true", help="play nothing, and use the tables already there"
    )
    report.add_argument("--figure", metavar="NAME", help="redraw only this figure")
    report.set_defaults(run=_report)

    learning = commands.add_parser("learn", help="rebuild the network of Crocodile Hop's expert and master")
    learning.add_argument("--out", required=True, metavar="FILE", help="the .npy file to write")
    learning.add_argument("--rounds", type=int, default=ROUNDS, help="of self-play (default: %(default)s)")
    learning.add_argument("--seed", type=int, default=SEED, help="(default: %(default)s)")
    learning.set_defaults(run=lambda options, _: learn(options.out, options.rounds, options.seed))
    return parser


def _add_game(parser: argparse.ArgumentParser, game: Game) -> None:
    parser.set_defaults(run=_simulate, game=game)
    names = ", ".join(game.STRATEGIES)
    parser.add_argument(
        "--strategy",
        nargs="+",
        default=[game.BASELINE],
        metavar="NAME",
        help=f"one, or one a seat: {names} (default: {game.BASELINE})",
    )
    parser.add_argument("--games", default="10000", metavar="N", help="games to play (default: 10000)")
    parser.add_argument("--seed", default="0", metavar="N", help="decides every deal and roll (default: 0)")
    parser.add_argument("--workers", metavar="N", help="threads (default: one a core)")
    parser.add_argument("--out", metavar="FILE", help="write a row for each game to a .csv or .parquet file")
    rules = parser.add_argument_group("rules")
    for name, field in rule_fields(game.Rules).items():
        how: dict[str, Any] = {"metavar": "N" if field.metadata["span"] else name.upper()}
        if isinstance(field.default, bool):
            how = {"action": argparse.BooleanOptionalAction}
        default = "" if field.default is None else f" (default: {field.default})"
        rules.add_argument(f"--{name.replace('_', '-')}", help=field.metadata["about"] + default, **how)


def _simulate(options: argparse.Namespace, _: list[str]) -> None:
    game = options.game
    given = {name: typed_value(name, getattr(options, name)) for name in rule_fields(game.Rules)}
    rules = game.Rules(**{name: value for name, value in given.items() if value is not None})
    names = " ".join(options.strategy).replace(",", " ").split()
    sizes = {name: typed_value(name, getattr(options, name)) for name in ("games", "seed", "workers")}
    with ExitStack() as stack:  # The file is opened first, so that a bad path wastes no games.
        draft = options.out is not None and stack.enter_context(written_whole(table_path(options.out)))
        table = simulate(rules, names[0] if len(names) == 1 else names, **sizes)
        if draft:
            write_table(table, draft, table_path(options.out).suffix)

    summary = summarize(table)
    seats = ", ".join(name + " (sees the piles)" * game.STRATEGIES[name].clairvoyant for name in names)
    print(f"{game.TITLE}: {'; '.join([seats, *rules.changes_in_words()])}")
    print(f"{len(table):,} games, seed {sizes['seed']}, 95% intervals in brackets")
    for name, estimate in summary.iterrows():
        print(f"  {MEASURES[name].label:<35}{worded(estimate, MEASURES[name].percent)}")
    if "note" in summary:
        print(f"{table.winner.isna().sum():,} games unfinished. {summary.note.iloc[0]}.")


def _report(options: argparse.Namespace, _: list[str]) -> None:
    from simlib import report  # matplotlib is slow to import, and only this command draws.

    out = options.out or (PACKAGE.parent if in_checkout() else Path())
    given = {
        "board": options.board,
        "quick": options.quick or None,
        "seconds_a_turn": typed_value("pace", options.seconds_a_turn),
    }
    given = {name: value for name, value in given.items() if value is not None}
    if options.redraw or options.figure:
        if given:
            raise ValueError(
                f"a redraw uses the stored study, so it takes no --{next(iter(given)).replace('_', '-')}"
            )
        print(f"Wrote {report.redraw_report(out, options.figure)}")
    elif "board" in given and options.out is None:
        raise ValueError("--board needs --out, so that the report on the reference board is kept")
    else:
        print(f"Wrote {report.write_report(out, **given)}")
