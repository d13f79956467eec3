"""The `simlib` command.

Each of `servers`, `designs`, `playtests` and `studies` adds some commands. A command's parser sets `run` to
the function that carries it out. That takes the parsed options, and may return an exit status.
"""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Any

from simlib.cli import designs, playtests, servers, studies
from simlib.cli.options import join_strategy_names
from simlib.cli.rules_options import house_paths
from simlib.core.game.house_file import locate_error
from simlib.version import VERSION

# The last two exit statuses are those that a shell gives to a program that SIGINT or SIGPIPE has ended.
_FAILED = 2
_INTERRUPTED = 130
_BROKEN_PIPE = 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, by default the process's own, and return its exit status."""
    if arguments is None:
        arguments = sys.argv[1:]
    for stream in (sys.stdout, sys.stderr):  # A board's name may hold letters that the terminal lacks.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")

    try:
        try:
            return _run_command(_parse_arguments(arguments))
        finally:
            print(end="", flush=True)  # If the output cannot be written, that shows here and not at exit.
    except BrokenPipeError:  # The reader has seen enough, as `head` has.
        status = _BROKEN_PIPE
    except OSError as error:
        _print_error(f"{error.filename or 'cannot go on'}: {error.strerror or error}")
        status = _FAILED
    _discard_unwritten_output()
    return status


def _parse_arguments(arguments: Sequence[str]) -> argparse.Namespace:
    """Return the options. Any arguments that we do not know are the `server_options`, or else an error."""
    parser = _build_parser()
    options, unknown_arguments = parser.parse_known_args(join_strategy_names(arguments))
    if unknown_arguments and not options.starts_server:
        parser.error(f"unrecognized arguments: {' '.join(unknown_arguments)}")
    options.server_options = [argument for argument in unknown_arguments if argument != "--"]
    return options


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="simlib", description="A balance study of Crocodile Hop and Summ herum."
    )
    parser.add_argument("--version", action="version", version=VERSION)
    parser.set_defaults(starts_server=False, house=None)
    commands = parser.add_subparsers(required=True, metavar="command")
    servers.add_commands(commands)
    designs.add_commands(commands)
    playtests.add_commands(commands)
    studies.add_commands(commands)
    return parser


def _run_command(options: argparse.Namespace) -> int:
    """Run the command. Each warning, refusal or interrupt is shown as one line, with no traceback."""
    with warnings.catch_warnings():
        warnings.showwarning = _print_warning
        try:
            return int(options.run(options) or 0)
        except ValueError as error:
            _print_error(_describe_refusal(error, options))
            return _FAILED
        except MemoryError:
            _print_error("out of memory: ask for fewer games, or close other programs")
            return _FAILED
        except KeyboardInterrupt as interrupt:
            _print_error(f"interrupted. {interrupt}".strip())
            return _INTERRUPTED


def _describe_refusal(error: ValueError, options: argparse.Namespace) -> str:
    """Return an error's message. If it arose in a file of `--house`, the message begins with that line."""
    message = str(error)
    line = locate_error(error, house_paths(options))
    if line and not message.startswith(line):
        return f"{line}: {message}"
    return message


def _print_warning(message: Warning | str, *_arguments: Any, **_options: Any) -> None:
    _print_error(f"warning: {message}")


def _print_error(message: str) -> None:
    print(f"simlib: {message}", file=sys.stderr)


def _discard_unwritten_output() -> None:
    """Send the standard output nowhere. Python would otherwise try to write what is left as it exits."""
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
