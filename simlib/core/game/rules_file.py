"""Rules as a TOML file: the game, and the fields that differ from its standard rules."""

import re
from typing import Any

from simlib.core.game.game import game_named, game_of, known_games
from simlib.core.inputs.checks import brief, errors_about, listed
from simlib.core.inputs.files import PathLike, as_path, check_format, read_text, write_file
from simlib.core.inputs.toml_text import as_meant, parse_toml, tidy_keys, toml_text
from simlib.core.rules.house import House, Offered
from simlib.core.rules.house_rule import InOldRulesFile, InRulesFile, name_of, parameters
from simlib.core.rules.rules import AnyRules, BaseRules
from simlib.core.rules.saved_parameters import for_a_rules_file

# Format 2 tags each parameter that has another type than the rule's own value, so that a slip can be refused.
# Rules are saved in the lowest format that holds them.
FORMAT = 2


def save_rules(rules: BaseRules, path: PathLike) -> None:
    """Write a file that `load_rules` and `--rules` read. It names typed house rules, and holds no code."""
    has_parameters = any(map(parameters, rules.house))
    values = {"format": 2 if has_parameters else 1, "game": game_of(rules).name} | rules.to_typed()
    if rules.house:
        values["house"] = [
            {"name": name_of(rule), "parameters": for_a_rules_file(rule)} for rule in rules.house
        ]
    write_file(path, toml_text(values))


def load_rules(path: PathLike, *, house: Offered = ()) -> AnyRules:
    """`house` gives the code of any typed house rules that the file names."""
    rules = read_rules(path)
    with errors_about(path):
        return rules.supplied(house)


def read_rules(path: PathLike) -> AnyRules:
    """With any typed house rules only named, so that they cannot be played yet."""
    text = read_text(path)
    with errors_about(path):
        values = parse_toml(text)
        is_old_save = values.get("format") == 1 and toml_text(values).split() == text.split()
        values = tidy_keys(values)
        check_format(as_meant(values.pop("format", FORMAT)), FORMAT)
        if "game" not in values:
            lines = " or ".join(f'game = "{game.name}"' for game in known_games())
            raise ValueError(f"game is missing: start the file with {lines}")
        name = as_meant(values.pop("game"))
        kind = game_named(re.sub("[ -]+", "_", name) if isinstance(name, str) else name).rules_type
        house = _read_house(values.pop("house", []), InOldRulesFile if is_old_save else InRulesFile)
        read = {name: kind.read_typed(name, value, as_path(path).parent) for name, value in values.items()}
        given = {name: value for name, value in read.items() if value is not None}
        rules = kind.from_dict(given)
        return rules._under(house) if house else rules


def _read_house(typed: Any, stand_in: type[InRulesFile]) -> House:
    """A rule with no parameters may be given by its name alone."""
    entries = []
    for entry in [typed] if isinstance(typed, str | dict) else listed("house", typed):
        if not isinstance(entry, str | dict):
            raise ValueError(f"each of house must be a rule's name, not {brief(entry)}")
        entry = {"name": entry} if isinstance(entry, str) else tidy_keys(entry)
        entries.append(entry | {"name": str(entry.get("name", "")).strip()})
    return House(stand_in(name_of(rule), parameters(rule)) for rule in House.named_in(entries))
