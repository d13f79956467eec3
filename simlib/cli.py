"""The `simlib` command."""

import argparse
import io
import sys
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from simlib.batch.simulate import simulate
from simlib.batch.tables.files import save_table, table_path
from simlib.core.files import check_writable
from simlib.core.folders import PACKAGE, in_checkout
from simlib.core.game import AnyGame, game_of
from simlib.core.rules import Value, rule_fields, typed_number
from simlib.core.rules_file import load_rules
from simlib.crocodile_hop.players.learning import ROUNDS, SEED, learn
from simlib.games import GAMES
from simlib.lab import open_boards, open_lab
from simlib.study import bounds
from simlib.study.summary import summarize, unfinished_share
from simlib.study.wording import worded
from simlib.version import VERSION


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):  # A board's name may hold letters that the terminal lacks.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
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
        except KeyboardInterrupt as interrupt:
            print(f"simlib: interrupted. {interrupt}".strip(), file=sys.stderr)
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
    play.add_argument("--rules", metavar="FILE", help="a rules file, for its game's board")
    play.set_defaults(run=lambda options, others: open_boards(others, options.rules), passes_on=True)

    batch = commands.add_parser("simulate", help="play a batch of games and summarize it")
    games = batch.add_subparsers(required=True, metavar="game")
    for game in GAMES.values():
        _add_game(games.add_parser(game.name.replace("_", "-"), aliases=[game.name], help=game.title), game)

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
    return parser


def _add_game(parser: argparse.ArgumentParser, game: AnyGame) -> None:
    parser.set_defaults(run=_simulate, game=game)
    names = ", ".join(game.strategies)
    parser.add_argument(
        "--strategy",
        nargs="+",
        default=[game.baseline],
        metavar="NAME",
        help=f"one, or one a seat: {names} (default: {game.baseline})",
    )
    parser.add_argument("--games", default="10000", metavar="N", help="games to play (default: 10000)")
    parser.add_argument("--seed", default="0", metavar="N", help="decides every deal and roll (default: 0)")
    parser.add_argument("--workers", metavar="N", help="threads (default: one a core)")
    parser.add_argument("--out", metavar="FILE", help="write a row for each game to a .csv or .parquet file")
    rules = parser.add_argument_group("rules")
    rules.add_argument("--rules", metavar="FILE", help="a rules file, which the flags below override")
    for name, field in rule_fields(game.rules_type).items():
        how: dict[str, Value] = {"metavar": "N" if field.span else "|".join(field.choices) or name.upper()}
        if isinstance(field.default, bool):
            how = {"action": argparse.BooleanOptionalAction}
        default = "" if field.default is None else f" (default: {field.default})"
        rules.add_argument(f"--{name.replace('_', '-')}", help=field.about + default, **how)


def _simulate(options: argparse.Namespace, _: list[str]) -> None:
    game: AnyGame = options.game
    given = {}
    for name, field in rule_fields(game.rules_type).items():
        typed = getattr(options, name)
        given[name] = field.parse(typed) if isinstance(typed, str) else typed
    rules = game.rules_type() if options.rules is None else load_rules(options.rules)
    if game_of(rules) is not game:
        raise ValueError(f"{options.rules} holds rules of {game_of(rules).title}, not of {game.title}")
    rules = replace(rules, **{name: value for name, value in given.items() if value is not None})
    names = " ".join(options.strategy).replace(",", " ").split()
    sizes = {name: typed_number(getattr(options, name)) for name in ("games", "seed", "workers")}
    if options.out is not None:
        check_writable(table_path(options.out))  # So that a bad path wastes no games.
    table = simulate(rules, names[0] if len(names) == 1 else names, **sizes)
    if options.out is not None:
        save_table(table, options.out)

    summary, measures = summarize(table), game.measures()
    seats = ", ".join(game.strategies[name].label for name in names)
    print(f"{game.title}: {'; '.join([seats, *rules.changes_in_words()])}")
    print(f"{len(table):,} games, seed {sizes['seed']}, 95% intervals in brackets")
    for name, estimate in summary.iterrows():
        print(f"  {measures[name].label:<35}{worded(estimate, bool(measures[name].percent))}")
    if (unfinished := unfinished_share(table)) is not None:
        print(f"{round(unfinished * len(table)):,} games unfinished.")
    if "note" in summary:
        print(f"{summary.note.iloc[0]}.")


def _best_play(options: argparse.Namespace, _: list[str]) -> None:
    typed = {name: typed_number(getattr(options, name)) for name in ("deals", "turns", "seed", "workers")}
    given = {name: value for name, value in typed.items() if value is not None}
    if options.out is None and (options.rules or given.keys() - {"workers"}):
        raise ValueError("other rules or sizes need --out, so that the table that the report reads is kept")
    out = table_path(options.out or _study_folder() / "data" / f"{bounds.TABLE}.csv")
    check_writable(out)  # So that a bad path wastes no hour.
    games = {Path(options.rules).stem: load_rules(options.rules)} if options.rules else None
    table = bounds.best_play(games, **given)  # type: ignore[arg-type]
    save_table(table.round(6), out)
    print("Crocodile Hop: the chance of a perfect game under best play, 95% intervals in brackets")
    for label, rows in table.groupby("series", sort=False):
        lower, upper = rows.itertuples()
        print(f"  {label}: at least {worded(lower, True)}, at most {worded(upper, True)}")
        print(f"    {lower.games:,} deals, the last {lower.turns} turns solved, seed {lower.seed}")
    print(f"Wrote {out}")


def _study_folder() -> Path:
    return PACKAGE.parent if in_checkout() else Path()


def _report(options: argparse.Namespace, _: list[str]) -> None:
    from simlib import report  # matplotlib is slow to import, and only this command draws.

    out = options.out or _study_folder()
    given = {
        "board": options.board,
        "quick": options.quick or None,
        "seconds_a_turn": typed_number(options.seconds_a_turn),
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
