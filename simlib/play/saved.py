"""A game as a small JSON file. It holds no tiles or dice: the seed and the game's number decide those."""

import json
import re
from collections.abc import Sequence
from copy import copy
from enum import Enum
from typing import Any

from simlib.core.game.game import AnyGame, find_strategy, game_of, rules_from_setup, start_from_setup
from simlib.core.game.hooks import MAX_OPTIONS
from simlib.core.game.positions import AnyPosition
from simlib.core.game.questions import Answer
from simlib.core.inputs.checks import check_int, check_list, look_up_choice, prefix_errors, short_repr
from simlib.core.inputs.files import TOO_DEEP, PathLike, check_format, check_nesting, read_text, write_file
from simlib.core.rules.house import OfferedRules
from simlib.play.match import AnyMatch, Match, Seat

# Format 2 adds "start", "house" among the rules, and "by" in a move. Format 3 adds answers among the moves.
# A game is saved in the lowest format that holds it.
FORMAT = 3
MAX_BYTES = 8_000_000
_GAME_KEYS = ("format", "game", "rules", "seats", "seed", "number", "played", "moves")
_SEAT_KEYS = ("name", "strategy")

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_MEMBERS_OF_SET = re.compile(r"(?<=\{)[^{}]*(?=\})")  # It matches what lies between a pair of braces.


def save_game(match: AnyMatch, path: PathLike) -> None:
    """Write a game, with any turns that can be redone."""
    if not isinstance(match, Match):
        raise ValueError(f"match must be a Match, not {short_repr(match)}")
    write_file(path, game_text(match))


def load_game(path: PathLike, *, house: OfferedRules = ()) -> AnyMatch:
    """Resume a saved game. A seat that a strategy of your own played comes back as a person's.

    `house` gives the code of any typed house rules that the file names.
    """
    return parse_game(read_text(path, MAX_BYTES), str(path), house)


def game_text(match: AnyMatch) -> str:
    """Return the text of a game's file."""
    game = game_of(match.rules)
    seats = [_seat_entry(game, seat) for seat in match.seats]
    moves = _move_entries(game, match, seats)
    values = {"format": _lowest_format(match, moves), "game": game.name, "rules": match.rules.to_dict()}
    if match.start is not None:
        values["start"] = game.position_to_dict(match.start)
    values |= {
        "seats": seats,
        "seed": match.seed,
        "number": match.game,
        "played": len(match.turns),
        "moves": moves,
    }
    check_nesting(values)

    lines = [f'  "{key}": {_format_json(value)}' for key, value in values.items()]
    text = "{\n" + ",\n".join(lines) + "\n}\n"
    if len(text.encode()) > MAX_BYTES:
        raise ValueError(f"a game of {match.length:,} turns is over the limit of {MAX_BYTES / 1e6:g} MB")
    return text


def _lowest_format(match: AnyMatch, moves: list[dict[str, Any]]) -> int:
    if any("answer" in move for move in moves):
        return 3
    if match.start is not None or match.rules.house or any("by" in move for move in moves):
        return 2
    return 1


def _format_json(value: Any) -> str:
    """Return a value as JSON, with each item of a list on a line of its own."""
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(f"    {_format_json(item)}" for item in value) + "\n  ]"
    return json.dumps(value, ensure_ascii=False)


def _seat_entry(game: AnyGame, seat: Seat) -> dict[str, Any]:
    """Return a seat as the file holds it. Only a built-in strategy can be saved, by its name."""
    strategy = None if seat.strategy is None else find_strategy(game, seat.strategy)
    return {"name": seat.name, "strategy": strategy.name if strategy and strategy.is_built_in else None}


def _move_entries(game: AnyGame, match: AnyMatch, seats: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return all moves, undone ones too. One says whom it is "by" if its seat now has another player."""
    whole_match = copy(match).go_to(match.length)
    entries = []
    for turn, player in zip(whole_match.turns, whole_match.played_by, strict=True):
        player_entry = _seat_entry(game, player)
        entry = _move_entry(turn.before, turn.move)
        if player_entry != seats[turn.before.seat]:
            entry["by"] = player_entry
        entries.append(entry)
    return entries


def _move_entry(position: AnyPosition, move: Any) -> dict[str, Any]:
    """Return a move or an answer as the file holds it."""
    if isinstance(move, Answer):
        # An answer is saved with its words, so that a rule which now offers other options is noticed.
        words = position.mechanics.describe_saved_answer(position, move)
        return {"question": position.question, "option": move.number, "answer": words}
    return {name: _field_for_json(value) for name, value in move._asdict().items()}


def _field_for_json(value: object) -> object:
    if isinstance(value, Enum):
        return str(value)
    return list(value) if isinstance(value, tuple) else value


def parse_game(text: str, file_name: str, house: OfferedRules = ()) -> AnyMatch:
    """Return the game that a file's text holds, by playing its moves again."""
    with prefix_errors(f"cannot load {file_name}"):
        saved = _parse_json(text)
        if not isinstance(saved, dict) or "format" not in saved:
            raise ValueError("it is not a saved game, since it has no format")
        check_format(saved["format"], FORMAT)
        _check_keys(saved, (*_GAME_KEYS, "start") if "start" in saved else _GAME_KEYS)

        rules = rules_from_setup(saved).with_code(house)
        game = game_of(rules)
        seat_entries = check_list("seats", saved["seats"], rules.seats)
        with prefix_errors("seats"):
            seats = [_parse_seat(game, entry) for entry in seat_entries]
        match: AnyMatch = Match(
            start_from_setup(saved, rules), seats, seed=saved["seed"], game=saved["number"]
        )

        if not isinstance(saved["moves"], list):  # Only the file's size limits their number.
            raise ValueError(f"moves must be a list, not {short_repr(saved['moves'])}")
        for turn, entry in enumerate(saved["moves"], 1):
            _play_saved_move(game, match, turn, entry)
        return match.go_to(check_int("played", saved["played"], 0, match.length))


def _parse_json(text: str) -> Any:
    try:
        value = json.loads(text, object_pairs_hook=_dict_without_repeats)
    except json.JSONDecodeError as error:
        raise ValueError(f"it is damaged, or is not JSON: {error}") from None
    except RecursionError:
        raise ValueError(f"it is damaged: {TOO_DEEP}") from None
    check_nesting(value)
    return value


def _dict_without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Return a JSON object as a dict. Refuse a key that comes twice, of which `json` would keep the last."""
    values: dict[str, Any] = {}
    for key, value in pairs:
        if key in values:
            raise ValueError(f"{short_repr(key)} is given twice")
        values[key] = value
    return values


def _check_keys(values: Any, keys: Sequence[str]) -> None:
    """Refuse anything but a dict with exactly these keys."""
    if not isinstance(values, dict):
        raise ValueError(f"expected a table of {', '.join(keys)}, not {short_repr(values)}")
    choices = dict.fromkeys(keys)
    for key in values:
        look_up_choice("key", key, choices)
    for key in keys:
        if key not in values:
            raise ValueError(f"{key} is missing")


def _parse_seat(game: AnyGame, entry: Any) -> Seat:
    _check_keys(entry, _SEAT_KEYS)
    if entry["strategy"] is not None:
        find_strategy(game, entry["strategy"])  # This refuses an unknown one.
    return Seat(**entry)


def _play_saved_move(game: AnyGame, match: AnyMatch, turn: int, entry: Any) -> None:
    """Play the legal move that an entry of the file stands for, or refuse the entry."""
    player = None
    if isinstance(entry, dict) and "by" in entry:
        with prefix_errors(f"move {turn}"):
            player = _parse_seat(game, entry.pop("by"))
    position = match.position
    matching_moves = [move for move in match.moves if _is_saved_as(position, move, entry)]
    if not matching_moves and match.rules.house.hooks.allows:
        matching_moves = [
            move for move in position.moves_if_bans_lapse() if _is_saved_as(position, move, entry)
        ]
        if matching_moves:
            match.admit_lapsed_move(matching_moves[0])
    if not matching_moves:
        raise ValueError(_why_unplayable(position, turn, entry))
    match.play(matching_moves[0], player)


def _is_saved_as(position: AnyPosition, move: Any, saved: Any) -> bool:
    """Return whether this move would be saved as the entry `saved`."""
    entry = _move_entry(position, move)
    if not isinstance(saved, dict) or entry.keys() != saved.keys():
        return False
    return all(_normalize(entry[key]) == _normalize(saved[key]) for key in entry)


def _normalize(value: object) -> object:
    """Take out of any text what differs between two processes: addresses, and the order within sets."""
    if not isinstance(value, str):
        return value
    without_addresses = _ADDRESS.sub("", value)
    return _MEMBERS_OF_SET.sub(_sort_members, without_addresses)


def _sort_members(members: re.Match[str]) -> str:
    return ", ".join(sorted(members[0].split(", ")))


def _why_unplayable(position: AnyPosition, turn: int, saved: Any) -> str:
    """Say why a saved move is none of the position's moves."""
    if position.over:
        return f"move {turn}, {short_repr(saved)}, comes after the end of the game"
    old_question = saved.get("question") if isinstance(saved, dict) else None
    new_question = position.question
    if not old_question and not new_question:
        return f"move {turn}, {short_repr(saved)}, is not legal"
    if not old_question:
        change = f"a rule now asks {new_question!r}, where the saved game has no question"
    elif not new_question:
        change = f"the question {old_question!r} is no longer asked"
    elif _normalize(old_question) != _normalize(new_question):
        change = f"the question has changed from {old_question!r} to {new_question!r}"
    else:
        options = [position.describe(move) for move in position.moves]
        number = check_int(f"the option of move {turn}", saved.get("option"), 0, MAX_OPTIONS - 1)
        now = f"is now {options[number]!r}" if number < len(options) else "is gone"
        change = (
            f"the options of {new_question!r} have changed to {short_repr(options)}. "
            f"The answer was option {number + 1}, {saved.get('answer')!r}, which {now}"
        )
    return f"at move {turn}, {change}. Give the rule as it was when the game was saved"
