"""The options `--rules`, `--preset` and `--house`, which together give a command its rules."""

import argparse
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from simlib import summ_herum as summ
from simlib.batch.simulate import simulate
from simlib.core.game.game import AnyGame, game_of
from simlib.core.game.hooks import RuleFailed
from simlib.core.game.house_file import HouseFile
from simlib.core.game.rules_file import read_rules
from simlib.core.inputs.checks import errors_about, one_of
from simlib.core.inputs.files import as_path, read_text
from simlib.core.inputs.toml_text import parse_toml, tidy_keys
from simlib.core.rules.house import named
from simlib.core.rules.house_rule import HouseRule, name_of
from simlib.core.rules.rules import AnyRules, in_words
from simlib.design.changes import label, redesigned
from simlib.games import GAMES
from simlib.study.phrases import listing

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


def _house_with(
    options: argparse.Namespace, named_rules: Sequence[HouseRule], rivals_rules: Sequence[HouseRule]
) -> list[HouseRule]:
    """A file of `--house` adds its rule, unless it is there for the code of one that a rules file names."""
    house, named_kinds = list(named_rules), set(map(type, named_rules))
    for pick, file in zip(options.house or (), house_files(options), strict=True):
        if pick.names:
            house += [rule for rule in file.chosen(pick.names) if type(rule) not in named_kinds]
        elif not named_kinds & file.kinds:
            house += _unless_the_rivals(file, rivals_rules)
    return house


def _unless_the_rivals(file: HouseFile, rivals_rules: Sequence[HouseRule]) -> list[HouseRule]:
    """Return the file's rules, or none if it holds only those of the design that `--against` names."""
    rivals_kinds = set(map(type, rivals_rules))
    if file.kinds <= {base for kind in rivals_kinds for base in kind.__mro__}:
        return []
    chosen = file.chosen()
    own = [rule for rule in chosen if type(rule) not in rivals_kinds]
    if 0 < len(own) < len(chosen):
        shared = [rule for rule in chosen if type(rule) in rivals_kinds]
        raise ValueError(
            f"{file.path} lists {named(shared)} of --against beside others: pick those of your own design,"
            f" as in --house {file.path}:{name_of(own[0])}"
        )
    return own


def given_rules(
    options: argparse.Namespace, game: AnyGame | None, rival: AnyRules | None = None, **flags: Any
) -> AnyRules:
    """The rules file, then the preset, and then the flags. Typed rules outlast the preset."""
    rules = None if options.rules is None else rules_file(options, options.rules, game)
    house = _house_with(options, rules.house if rules else (), rival.house if rival else ())
    if options.preset is not None:
        game = game or one_of("preset", options.preset, _BY_PRESET)
    rules = rules or (game or _game_for(house)).rules_type()
    if options.preset is not None:
        _refuse_conflicts(options, rules, flags)
        flags["preset"] = options.preset
    return redesigned(rules, house=house, **flags)


def _refuse_conflicts(options: argparse.Namespace, rules: AnyRules, flags: Mapping[str, Any]) -> None:
    """Refuse a preset that would undo what the user's files set. A rule's flag settles that rule."""
    game = game_of(rules)
    of_preset = game.changes_for(one_of("preset", options.preset, game.presets))
    # The file's keys count, and not its changes, since it may ask for a rule's standard value.
    keys = [] if options.rules is None else tidy_keys(parse_toml(read_text(options.rules)))
    conflicts = [
        f"{in_words(name, label(getattr(rules, name)))} in {options.rules}"
        for name in keys
        if name in of_preset and name not in flags and getattr(rules, name) != of_preset[name]
    ]
    if isinstance(rules, summ.Rules):
        board = summ.load_board(flags["board"]) if "board" in flags else rules.board
        # Every board has a die, so the standard one is no choice of the user's.
        if sorted(board.pips) not in (sorted(of_preset["pips"]), sorted(summ.Rules().board.pips)):
            conflicts.append(f"the die {label(board.pips)} in {flags.get('board', options.rules)}")
    if conflicts:
        remedy = "leave out --preset, or change the file"
        raise ValueError(f"the preset {options.preset} would undo {listing(conflicts)}: {remedy}")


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
