"""The options that give a command its rules: `--rules`, `--preset`, `--house` and a flag for each rule.

A rules file names its typed rules, but holds no code. So a Python file of `--house` has one of two jobs. It
supplies the code of a rule that a rules file names, or else it adds its own rules to the game.
"""

import argparse
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from simlib import summ_herum as summ
from simlib.batch.simulate import simulate
from simlib.core.game.game import AnyGame, game_of
from simlib.core.game.hooks import RuleFailed
from simlib.core.game.house_file import HouseFile
from simlib.core.game.rules_file import read_rules
from simlib.core.inputs.checks import look_up_choice, prefix_errors
from simlib.core.inputs.files import as_path, read_text
from simlib.core.inputs.toml_text import normalize_keys, parse_toml
from simlib.core.rules.house import name_house_rules
from simlib.core.rules.house_rule import HouseRule, name_of
from simlib.core.rules.rules import AnyRules, describe_setting, rule_fields
from simlib.design.changes import redesigned
from simlib.design.labels import label_of_value
from simlib.games import GAMES
from simlib.study.phrases import join_words

GAME_BY_ARGUMENT = {game.name.replace("_", "-"): game for game in GAMES.values()}
_GAME_BY_PRESET = {preset: game for game in GAMES.values() for preset in game.presets}

_TRIAL_GAMES = 5  # So many games are played to see whether typed rules suit a game.


class _HouseArgument(NamedTuple):
    """One `--house FILE` or `--house FILE:Name,Name`."""

    path: Path
    rule_names: list[str]


# Declaring the options


def add_rules_options(parser: argparse._ActionsContainer, game: AnyGame | None = None) -> None:
    """Add `--rules`, `--preset` and `--house`. Without a `game`, the command finds it from these options."""
    parser.add_argument("--rules", metavar="FILE", help="a rules file to start from")
    presets = game.presets if game else _GAME_BY_PRESET
    preset_names = ", ".join(name.replace(" ", "-") for name in presets)
    parser.add_argument(
        "--preset",
        type=_parse_preset,
        metavar="NAME",
        help=f"{preset_names}. It sets the die and all rules but the board, the seats and typed rules",
    )
    parser.add_argument(
        "--house",
        action="append",
        type=_parse_house,
        metavar="FILE",
        help=(
            "run your Python file, for its house rule or those that --rules names. FILE:Name,Name picks some"
        ),
    )
    if not game:
        parser.add_argument(
            "--game", choices=GAME_BY_ARGUMENT, help="the game, for a --house rule that suits both"
        )


def add_rule_flags(parser: argparse.ArgumentParser, game: AnyGame) -> None:
    """Add a group with the options of `add_rules_options`, and a flag for each field of the game's rules."""
    group = parser.add_argument_group(
        "rules", "Each flag overrides --rules and --preset, which must not conflict."
    )
    add_rules_options(group, game)
    for name, field in rule_fields(game.rules_type).items():
        flag = f"--{name.replace('_', '-')}"
        help_text = field.about
        if field.default is not None:
            help_text += f" (default: {field.default})"

        if isinstance(field.default, bool):
            group.add_argument(flag, action=argparse.BooleanOptionalAction, help=help_text)
        elif field.span:
            group.add_argument(flag, metavar="N", help=help_text)
        else:
            group.add_argument(flag, metavar="|".join(field.choices) or name.upper(), help=help_text)


def _parse_preset(text: str) -> str:
    return re.sub("[-_]", " ", text.lower())


def _parse_house(text: str) -> _HouseArgument:
    match = re.fullmatch(r"(.*\.py):([^/\\]*)", text)  # A path may hold a colon of its own.
    if not match:
        return _HouseArgument(as_path(text), [])
    path, names = match.groups()
    return _HouseArgument(as_path(path), names.replace(",", " ").split())


# From the options to rules


def rules_of_game(options: argparse.Namespace, rival: AnyRules | None = None) -> AnyRules:
    """Return the rules for a command that is told its game. `rival` is the design of `--against`, if any."""
    game: AnyGame = options.game
    flags = {}
    for name, field in rule_fields(game.rules_type).items():
        value = getattr(options, name)
        if isinstance(value, str):
            value = field.parse(value)
        if value is not None:
            flags[name] = value
    return _build_rules(options, game, flags, rival)


def rules_of_any_game(options: argparse.Namespace) -> AnyRules | None:
    """Return the rules for a command that is not told its game, or None if the options give none."""
    if options.house or options.rules is not None or options.preset is not None:
        return _build_rules(options, GAME_BY_ARGUMENT.get(options.game), flags={})
    if options.game:
        raise ValueError("--game says which game a rule of --house is for, and there is none")
    return None


def _build_rules(
    options: argparse.Namespace, game: AnyGame | None, flags: Mapping[str, Any], rival: AnyRules | None = None
) -> AnyRules:
    """Start from the rules file, and apply the preset and then the flags. Typed rules outlast the preset."""
    rules = None if options.rules is None else load_rules_file(options, options.rules, game)
    house = _typed_rules(options, rules.house if rules else (), rival.house if rival else ())
    if game is None and options.preset is not None:
        game = look_up_choice("preset", options.preset, _GAME_BY_PRESET)
    if rules is None:
        game = game or _only_game_that_suits(house)
        rules = game.rules_type()

    changes = dict(flags)
    if options.preset is not None:
        _check_preset_undoes_nothing(options, rules, flags)
        changes["preset"] = options.preset
    return redesigned(rules, house=house, **changes)


def load_rules_file(options: argparse.Namespace, path: str, game: AnyGame | None) -> AnyRules:
    """Read a rules file, and give the typed rules that it names their code from the files of `--house`."""
    rules = read_rules(path)
    if game and game_of(rules) is not game:
        raise ValueError(f"{path} holds rules of {game_of(rules).title}, not of {game.title}")

    files = _house_files(options)
    definitions = [definition for file in files for definition in file.offered_rules]
    defined_names = {rule_class.__name__.lower() for file in files for rule_class in file.rule_classes}
    missing_rules = [rule for rule in rules.house if name_of(rule).lower() not in defined_names]
    if missing_rules:
        reason = "No file of --house has that" if definitions else "A rules file holds no code"
        raise ValueError(
            f"{path} needs {name_house_rules(missing_rules)}. {reason}: give its Python file as --house FILE"
        )
    with prefix_errors(path):
        return rules.with_code(definitions)


def _only_game_that_suits(house: list[HouseRule]) -> AnyGame:
    """Return the one game that can be played under these typed rules."""
    games = [game for game in GAMES.values() if _can_be_played(game, house)]
    if len(games) != 1:
        problem = "can be played in both games" if games else "fails in both games"
        example = next(iter(GAME_BY_ARGUMENT))
        raise ValueError(f"{name_house_rules(house)} {problem}: say which is meant, as in --game {example}")
    return games[0]


def _can_be_played(game: AnyGame, house: list[HouseRule]) -> bool:
    try:
        simulate(game.rules_type(house=house), game.baseline, games=_TRIAL_GAMES)
    except RuleFailed:
        return False
    return True


def _check_preset_undoes_nothing(
    options: argparse.Namespace, rules: AnyRules, flags: Mapping[str, Any]
) -> None:
    """Refuse a preset that would undo what the user's files set. A rule's flag settles that rule."""
    game = game_of(rules)
    preset_values = game.changes_for(look_up_choice("preset", options.preset, game.presets))
    conflicts = []
    if options.rules is not None:
        # The file's keys count, and not its changes, since it may ask for a rule's standard value.
        for name in normalize_keys(parse_toml(read_text(options.rules))):
            if name in preset_values and name not in flags and getattr(rules, name) != preset_values[name]:
                rule_in_words = describe_setting(name, label_of_value(getattr(rules, name)))
                conflicts.append(f"{rule_in_words} in {options.rules}")

    if isinstance(rules, summ.Rules):
        board = summ.load_board(flags["board"]) if "board" in flags else rules.board
        # Every board has a die, so the standard one is no choice of the user's.
        harmless_dice = (sorted(preset_values["pips"]), sorted(summ.Rules().board.pips))
        if sorted(board.pips) not in harmless_dice:
            conflicts.append(f"the die {label_of_value(board.pips)} in {flags.get('board', options.rules)}")

    if conflicts:
        remedy = "leave out --preset, or change the file"
        raise ValueError(f"the preset {options.preset} would undo {join_words(conflicts)}: {remedy}")


# The files of --house


def house_paths(options: argparse.Namespace) -> list[Path]:
    return [argument.path for argument in options.house or ()]


def _house_files(options: argparse.Namespace) -> list[HouseFile]:
    """Return the files of `--house`. Each is run only once, so that a command's rules share their classes."""
    if "house_files" not in options:
        options.house_files = [HouseFile(path) for path in house_paths(options)]
    return list(options.house_files)


def _typed_rules(
    options: argparse.Namespace, from_rules_file: Sequence[HouseRule], from_rival: Sequence[HouseRule]
) -> list[HouseRule]:
    """Return the typed rules that the rules file names, and then those that the files of `--house` add."""
    house = list(from_rules_file)
    named_classes = {type(rule) for rule in from_rules_file}
    for argument, file in zip(options.house or (), _house_files(options), strict=True):
        if argument.rule_names:
            house += [
                rule for rule in file.select_rules(argument.rule_names) if type(rule) not in named_classes
            ]
        elif named_classes.isdisjoint(file.rule_classes):  # Otherwise the file is there only to supply code.
            house += _rules_unless_the_rivals(file, from_rival)
    return house


def _rules_unless_the_rivals(file: HouseFile, from_rival: Sequence[HouseRule]) -> list[HouseRule]:
    """Return the file's rules, or none if it holds only those of the design that `--against` names."""
    rival_classes = {type(rule) for rule in from_rival}
    rival_classes_and_bases = {base for rule_class in rival_classes for base in rule_class.__mro__}
    if file.rule_classes <= rival_classes_and_bases:
        return []

    file_rules = file.select_rules()
    rival_rules = [rule for rule in file_rules if type(rule) in rival_classes]
    other_rules = [rule for rule in file_rules if type(rule) not in rival_classes]
    if rival_rules and other_rules:
        raise ValueError(
            f"{file.path} lists {name_house_rules(rival_rules)} of --against beside "
            "others: pick those of your own"
            f" design, as in --house {file.path}:{name_of(other_rules[0])}"
        )
    return other_rules
