"""The options that several commands share."""

import argparse
import os
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

from simlib.cli.given_rules import add_rules_options, given_rules
from simlib.core.game.game import AnyGame
from simlib.core.rules.rules import AnyRules, rule_fields, typed_number
from simlib.games import GAMES

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Run = Callable[[argparse.Namespace, list[str]], None]


def for_each_game(
    command: argparse.ArgumentParser, run: Run
) -> Iterator[tuple[argparse.ArgumentParser, AnyGame]]:
    """The parser of `command GAME`, for its own options. Those for the rules come after them."""
    games = command.add_subparsers(required=True, metavar="game")
    for game in GAMES.values():
        parser = games.add_parser(game.name.replace("_", "-"), help=game.title)
        parser.set_defaults(run=run, game=game)
        yield parser, game
        _add_rules(parser, game)


def _add_rules(parser: argparse.ArgumentParser, game: AnyGame) -> None:
    rules = parser.add_argument_group(
        "rules", "Each flag overrides --rules and --preset, which must not conflict."
    )
    add_rules_options(rules, game)
    for name, field in rule_fields(game.rules_type).items():
        how: dict[str, Any] = {"metavar": "N" if field.span else "|".join(field.choices) or name.upper()}
        if isinstance(field.default, bool):
            how = {"action": argparse.BooleanOptionalAction}
        default = "" if field.default is None else f" (default: {field.default})"
        rules.add_argument(f"--{name.replace('_', '-')}", help=field.about + default, **how)


def rules_of(options: argparse.Namespace, rival: AnyRules | None = None) -> AnyRules:
    """Return the rules that the options give. `rival` is a design that the command compares them with."""
    game: AnyGame = options.game
    flags = {}
    for name, field in rule_fields(game.rules_type).items():
        typed = getattr(options, name)
        flags[name] = field.parse(typed) if isinstance(typed, str) else typed
    given = {name: value for name, value in flags.items() if value is not None}
    return given_rules(options, game, rival, **given)


def add_strategy(parser: argparse.ArgumentParser, game: AnyGame, default: str) -> None:
    about = f"one, or one a seat: {', '.join(game.strategies)} (default: {default})"
    parser.add_argument("--strategy", nargs="+", default=[default], metavar="NAME", help=about)


def with_strategies_joined(arguments: Sequence[str]) -> list[str]:
    """`--strategy a b notes.csv` becomes `--strategy=a,b notes.csv`, or the file would count as a name."""
    known = {name for game in GAMES.values() for name in game.strategies}
    joined: list[str] = []
    for word in arguments:
        is_name = word in known or not (re.search(r"^-|\.[A-Za-z]|/", word) or os.path.isfile(word))
        if is_name and joined and re.match("--str[ategy]*(=|$)", joined[-1]):
            joined[-1] += f"{',' if '=' in joined[-1] else '='}{word}"
        else:
            joined.append(word)
    return joined


def strategies_of(options: argparse.Namespace) -> str | list[str]:
    names = " ".join(options.strategy).replace(",", " ").split()
    return names[0] if len(names) == 1 else names


def numbers_given(options: argparse.Namespace, *names: str) -> dict[str, Any]:
    typed = {name: typed_number(getattr(options, name)) for name in names}
    return {name: value for name, value in typed.items() if value is not None}


def title(options: argparse.Namespace, rules: AnyRules) -> str:
    game, names = options.game, strategies_of(options)
    seats = ", ".join(
        game.strategy_named(name).label for name in ([names] if isinstance(names, str) else names)
    )
    return f"{game.title}: {'; '.join([seats, *rules.changes_in_words()])}"
