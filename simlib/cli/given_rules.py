"""The options `--rules`, `--preset` and `--house`, which together give a command its rules."""

import argparse
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from simlib.batch.simulate import simulate
from simlib.core.game.game import AnyGame, game_of
from simlib.core.game.house_file import HouseFile
from simlib.core.game.rules_file import read_rules
from simlib.core.game.step import RuleFailed
from simlib.core.inputs.checks import errors_about, one_of
from simlib.core.inputs.files import as_path
from simlib.core.rules.house import named
from simlib.core.rules.house_rule import HouseRule, name_of
from simlib.core.rules.rules import AnyRules
from simlib.design.changes import redesigned
from simlib.games import GAMES

_BY_COMMAND = {game.name.replace("_", "-"): game for game in GAMES.values()}
_BY_PRESET = {name: game for game in GAMES.values() for name in game.presets}
_TRIAL_GAMES = 5


class Pick(NamedTuple):
    """One `--house`: a file, and the names after its colon."""

    path: Path
    names: list[str]


def _pick(text: str) -> Pick:
    path, names = found.groups() if (found := re.fullmatch(r"(.*\.py):([^/\\]*)", text)) else (text, "")
    return Pick(as_path(path), names.replace(",", " ").split())


def add_rules_options(parser: argparse._ActionsContainer, game: AnyGame | None = None) -> None:
    """Without a `game`, the command finds it from these options."""
    parser.add_argument("--rules", metavar="FILE", help="a rules file to start from")
    names = ", ".join(name.replace(" ", "-") for name in (game.presets if game else _BY_PRESET))
    about = f"{names}. It sets the die and all rules but the board, the seats and typed rules"
    parser.add_argument(
        "--preset", type=lambda text: re.sub("[-_]", " ", text.lower()), metavar="NAME", help=about
    )
    about = "run your Python file, for its house rule or those that --rules names. FILE:Name,Name picks some"
    parser.add_argument("--house", action="append", type=_pick, metavar="FILE", help=about)
    if not game:
        parser.add_argument(
            "--game", choices=_BY_COMMAND, help="the game, for a --house rule that suits both"
        )


def house_files(options: argparse.Namespace) -> list[HouseFile]:
    """Each is run once, so that all the rules of a command are of the same classes."""
    if "house_files" not in options:
        options.house_files = [HouseFile(pick.path) for pick in options.house or ()]
    return list(options.house_files)


def rules_file(options: argparse.Namespace, path: str, game: AnyGame | None) -> AnyRules:
    """With the code that `--house` gives for the rules that it names."""
    rules = read_rules(path)
    if game and game_of(rules) is not game:
        raise ValueError(f"{path} holds rules of {game_of(rules).title}, not of {game.title}")
    offered = [each for file in house_files(options) for each in file.offered]
    known = {kind.__name__.lower() for file in house_files(options) for kind in file.kinds}
    if absent := [rule for rule in rules.house if name_of(rule).lower() not in known]:
        lack = "No file of --house has that" if offered else "A rules file holds no code"
        raise ValueError(f"{path} needs {named(absent)}. {lack}: give its Python file as --house FILE")
    with errors_about(path):
        return rules.supplied(offered)


def _house_with(options: argparse.Namespace, named_rules: Sequence[HouseRule]) -> list[HouseRule]:
    """A file of `--house` adds its rule, unless it is there for the code of one that `--rules` names."""
    house, named_kinds = list(named_rules), set(map(type, named_rules))
    for pick, file in zip(options.house or (), house_files(options), strict=True):
        if pick.names or not named_kinds & file.kinds:
            house += [rule for rule in file.chosen(pick.names) if type(rule) not in named_kinds]
    return house


def given_rules(options: argparse.Namespace, game: AnyGame | None, **flags: Any) -> AnyRules:
    """The rules file, then the preset, and then the flags. Typed rules outlast the preset."""
    rules = None if options.rules is None else rules_file(options, options.rules, game)
    house = _house_with(options, list(rules.house) if rules else [])
    if options.preset is not None:
        flags["preset"] = options.preset
        game = game or one_of("preset", options.preset, _BY_PRESET)
    return redesigned(rules or (game or _game_for(house)).rules_type(), house=house, **flags)


def rules_of_any_game(options: argparse.Namespace) -> AnyRules | None:
    """For a command that is not told its game."""
    if options.house or options.rules is not None or options.preset is not None:
        return given_rules(options, _BY_COMMAND.get(options.game))
    if options.game:
        raise ValueError("--game says which game a rule of --house is for, and there is none")
    return None


def _game_for(house: list[HouseRule]) -> AnyGame:
    """The one that can be played under these rules."""
    suited = []
    for game in GAMES.values():
        with suppress(RuleFailed):
            simulate(game.rules_type(house=house), game.baseline, games=_TRIAL_GAMES)
            suited.append(game)
    if len(suited) != 1:
        how = "can be played in both games" if suited else "fails in both games"
        raise ValueError(f"{named(house)} {how}: say which is meant, as in --game {next(iter(_BY_COMMAND))}")
    return suited[0]
