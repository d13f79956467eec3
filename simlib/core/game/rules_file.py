"""A rules file: TOML that names the game, and gives the fields that differ from its standard rules."""

from pathlib import Path
from typing import Any

from simlib.core.game.game import AnyGame, game_named, game_of, known_games
from simlib.core.inputs.checks import check_list, prefix_errors, short_repr
from simlib.core.inputs.files import PathLike, as_path, check_format, read_text, write_file
from simlib.core.inputs.toml_text import (
    format_toml,
    normalize_key,
    normalize_keys,
    normalize_value,
    parse_toml,
)
from simlib.core.rules.house import House, OfferedRules
from simlib.core.rules.house_rule import OldRulesFileRule, RulesFileRule, name_of, parameters_of
from simlib.core.rules.rules import AnyRules, BaseRules
from simlib.core.rules.saved_parameters import encode_for_rules_file

# Format 2 tags each parameter that has another type than the rule's own value, so that a slip can be refused.
# Rules are saved in the lowest format that holds them.
FORMAT = 2


def save_rules(rules: BaseRules, path: PathLike) -> None:
    """Write a file that `load_rules` and `--rules` read. It names typed house rules, and holds no code."""
    has_parameters = any(map(parameters_of, rules.house))
    values = {"format": 2 if has_parameters else 1, "game": game_of(rules).name} | rules.to_rules_file()
    if rules.house:
        values["house"] = [
            {"name": name_of(rule), "parameters": encode_for_rules_file(rule)} for rule in rules.house
        ]
    write_file(path, format_toml(values))


def load_rules(path: PathLike, *, house: OfferedRules = ()) -> AnyRules:
    """Read a rules file. `house` gives the code of any typed house rules that the file names."""
    rules = read_rules(path)
    with prefix_errors(path):
        return rules.with_code(house)


def read_rules(path: PathLike) -> AnyRules:
    """Read a rules file. Any typed house rules are only named, so they cannot be played yet."""
    text = read_text(path)
    with prefix_errors(path):
        return _parse_rules(text, as_path(path).parent)


def _parse_rules(text: str, folder: Path) -> AnyRules:
    values = parse_toml(text)
    # A file that is laid out just as we write them was saved by `save_rules`, and not typed by a person.
    is_old_save = values.get("format") == 1 and format_toml(values).split() == text.split()

    values = normalize_keys(values)
    check_format(normalize_value(values.pop("format", FORMAT)), FORMAT)
    rules_type = _read_game(values.pop("game", None)).rules_type
    house = _read_house(values.pop("house", []), OldRulesFileRule if is_old_save else RulesFileRule)

    settings = {}
    for name, typed_value in values.items():
        value = rules_type.read_file_value(name, typed_value, folder)
        if value is not None:  # None stands for the default.
            settings[name] = value
    rules = rules_type.from_dict(settings)
    return rules.with_house(house) if house else rules


def _read_game(typed_name: Any) -> AnyGame:
    if typed_name is None:
        lines = " or ".join(f'game = "{game.name}"' for game in known_games())
        raise ValueError(f"game is missing: start the file with {lines}")
    name = normalize_value(typed_name)
    return game_named(normalize_key(name) if isinstance(name, str) else name)


def _read_house(typed_house: Any, stand_in: type[RulesFileRule]) -> House:
    """Read one rule or a list of them. A rule with no parameters may be given by its name alone."""
    typed_entries = (
        (typed_house,) if isinstance(typed_house, str | dict) else check_list("house", typed_house)
    )
    entries = []
    for typed_entry in typed_entries:
        if isinstance(typed_entry, str):
            entry = {"name": typed_entry}
        elif isinstance(typed_entry, dict):
            entry = normalize_keys(typed_entry)
        else:
            raise ValueError(f"each of house must be a rule's name, not {short_repr(typed_entry)}")
        entry["name"] = str(entry.get("name", "")).strip()
        entries.append(entry)
    return House(stand_in(name_of(rule), parameters_of(rule)) for rule in House.from_list(entries))
