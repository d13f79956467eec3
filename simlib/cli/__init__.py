"""The `simlib` command."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path

from simlib.cli import designs, playtests, studies
from simlib.cli.given_rules import add_rules_options, rules_of_any_game
from simlib.cli.options import with_strategies_joined
from simlib.core.game.house_file import line_of
from simlib.lab import open_boards, open_lab
from simlib.version import VERSION


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):  # A board's name may hold letters that the terminal lacks.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            return _run(sys.argv[1:] if arguments is None else arguments)
        finally:
            print(end="", flush=True)
    except BrokenPipeError:  # The reader has seen enough, as `head` has.
        status = 141
    except OSError as error:
        print(f"simlib: {error.filename or 'cannot go on'}: {error.strerror or error}", file=sys.stderr)
        status = 2
    if sys.stdout is sys.__stdout__:  # Or Python would try to write what is left as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    return status


def _run(arguments: Sequence[str]) -> int:
    parser = _parser()
    options, others = parser.parse_known_args(with_strategies_joined(arguments))
    if others and not options.passes_on:
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(f"simlib: warning: {message}", file=sys.stderr)
        try:
            return int(options.run(options, [other for other in others if other != "--"]) or 0)
        except ValueError as error:
            line = line_of(error, [pick.path for pick in options.house or ()])
            where = f"{line}: " if line and not str(error).startswith(line) else ""
            print(f"simlib: {where}{error}", file=sys.stderr)
            return 2
        except MemoryError:
            print("simlib: out of memory: ask for fewer games, or close other programs", file=sys.stderr)
            return 2
        except KeyboardInterrupt as interrupt:
            print(f"simlib: interrupted. {interrupt}".strip(), file=sys.stderr)
            return 130


def _play(options: argparse.Namespace, others: list[str]) -> int:
    return open_boards(others, rules_of_any_game(options), [pick.path for pick in options.house or ()])


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="simlib", description="A balance study of Crocodile Hop and Summ herum."
    )
    parser.add_argument("--version", action="version", version=VERSION)
    parser.set_defaults(passes_on=False, house=None)
    commands = parser.add_subparsers(required=True, metavar="command")

    lab = commands.add_parser(
        "lab", help="open the notebooks in JupyterLab", epilog="Other options go to JupyterLab."
    )
    lab.add_argument("--dir", type=Path, help="where to keep your copies (default: ~/simlib-notebooks)")
    lab.set_defaults(run=lambda options, others: open_lab(options.dir, others), passes_on=True)

    play = commands.add_parser("play", help="serve both boards as a page", epilog="Options go to Voila.")
    add_rules_options(play)
    play.set_defaults(run=_play, passes_on=True)

    designs.add_commands(commands)
    playtests.add_commands(commands)
    studies.add_commands(commands)
    return parser
