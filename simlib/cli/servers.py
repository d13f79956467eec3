"""The commands that start a server: `lab` and `play`. They pass it any options that they do not know."""

import argparse
from pathlib import Path

from simlib.cli.options import Commands
from simlib.cli.rules_options import add_rules_options, house_paths, rules_of_any_game
from simlib.lab import open_boards, open_lab


def add_commands(commands: Commands) -> None:
    lab = commands.add_parser(
        "lab", help="open the notebooks in JupyterLab", epilog="Other options go to JupyterLab."
    )
    lab.add_argument("--dir", type=Path, help="where to keep your copies (default: ~/simlib-notebooks)")
    lab.set_defaults(run=_run_lab, starts_server=True)

    play = commands.add_parser("play", help="serve both boards as a page", epilog="Options go to Voila.")
    add_rules_options(play)
    play.set_defaults(run=_run_play, starts_server=True)


def _run_lab(options: argparse.Namespace) -> int:
    return open_lab(options.dir, options.server_options)


def _run_play(options: argparse.Namespace) -> int:
    return open_boards(options.server_options, rules_of_any_game(options), house_paths(options))
