"""What several commands share: a parser for each game, `--strategy`, and numbers that users type."""

import argparse
import os
import re
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from simlib.cli.rules_options import GAME_BY_ARGUMENT, add_rule_flags
from simlib.core.game.game import AnyGame
from simlib.core.inputs.typed_numbers import parse_typed_number
from simlib.core.rules.rules import AnyRules
from simlib.games import GAMES

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

_STRATEGY_OPTION = re.compile("--str[ategy]*(=|$)")  # argparse also takes abbreviations, such as --strat.
_OPTION_OR_PATH = re.compile(r"^-|\.[A-Za-z]|/")


def add_game_parsers(
    command: argparse.ArgumentParser,
    add_options: Callable[[argparse.ArgumentParser, AnyGame], None],
    run: Callable[[argparse.Namespace], None],
) -> None:
    """Give a command a parser for each game, with the command's own options and then the game's rules."""
    games = command.add_subparsers(required=True, metavar="game")
    for name, game in GAME_BY_ARGUMENT.items():
        parser = games.add_parser(name, help=game.title)
        parser.set_defaults(run=run, game=game)
        add_options(parser, game)
        add_rule_flags(parser, game)


def add_strategy_option(parser: argparse.ArgumentParser, game: AnyGame, default: str) -> None:
    parser.add_argument(
        "--strategy",
        nargs="+",
        default=[default],
        metavar="NAME",
        help=f"one, or one a seat: {', '.join(game.strategies)} (default: {default})",
    )


def join_strategy_names(arguments: Sequence[str]) -> list[str]:
    """Turn `--strategy a b notes.csv` into `--strategy=a,b notes.csv`, lest the file count as a name."""
    joined: list[str] = []
    for argument in arguments:
        if joined and _STRATEGY_OPTION.match(joined[-1]) and _may_be_strategy_name(argument):
            separator = "," if "=" in joined[-1] else "="
            joined[-1] += separator + argument
        else:
            joined.append(argument)
    return joined


def _may_be_strategy_name(argument: str) -> bool:
    """Return whether this is a strategy's name, or may be a misspelt one, since it is no option or file."""
    if any(argument in game.strategies for game in GAMES.values()):
        return True
    return not _OPTION_OR_PATH.search(argument) and not os.path.isfile(argument)


def strategies_of(options: argparse.Namespace) -> str | list[str]:
    """Return the name of the one strategy for all seats, or else a name for each seat."""
    names = _strategy_names(options)
    return names[0] if len(names) == 1 else names


def _strategy_names(options: argparse.Namespace) -> list[str]:
    return " ".join(options.strategy).replace(",", " ").split()


def parse_numbers(options: argparse.Namespace, *names: str) -> dict[str, Any]:
    """Return these options as keyword arguments, without those that have no value.

    Text that is no number is passed on, so that the function that takes it can say what is wrong.
    """
    numbers = {name: parse_typed_number(getattr(options, name)) for name in names}
    return {name: number for name, number in numbers.items() if number is not None}


def describe_setup(options: argparse.Namespace, rules: AnyRules) -> str:
    """Return a heading that names the game, who plays, and each rule that is not the standard one."""
    game: AnyGame = options.game
    players = ", ".join(game.strategy_named(name).label for name in _strategy_names(options))
    details = "; ".join([players, *rules.changes_in_words()])
    return f"{game.title}: {details}"
