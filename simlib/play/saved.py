"""A game as a small JSON file. It holds no tiles or dice: the seed and the game's number decide those."""

import json
import re
from copy import copy
from enum import Enum
from typing import Any

from simlib.core.game.game import AnyGame, find_strategy, game_of, rules_from, start_from
from simlib.core.game.hooks import MAX_OPTIONS
from simlib.core.game.positions import AnyPosition
from simlib.core.game.questions import Answer
from simlib.core.inputs.checks import brief, errors_about, listed, one_of, whole
from simlib.core.inputs.files import TOO_DEEP, PathLike, check_format, check_nesting, read_text, write_file
from simlib.core.rules.house import Offered
from simlib.play.match import AnyMatch, Match, Seat

# Format 2 adds "start", "house" to the rules and "by" to a move, and format 3 answers among the moves.
# A game is saved in the lowest that holds it.
FORMAT = 3
MAX_BYTES = 8_000_000
_KEYS = dict.fromkeys(("format", "game", "rules", "seats", "seed", "number", "played", "moves"))


def save_game(match: AnyMatch, path: PathLike) -> None:
    """Write a game, with any turns that can be redone."""
    if not isinstance(match, Match):
        raise ValueError(f"match must be a Match, not {brief(match)}")
    write_file(path, game_text(match))


def load_game(path: PathLike, *, house: Offered = ()) -> AnyMatch:
    """Resume a saved game. A seat that a strategy of your own played comes back as a person's.

    `house` gives the code of any typed house rules that the file names.
    """
    return parse_game(read_text(path, MAX_BYTES), str(path), house)


def game_text(match: AnyMatch) -> str:
    game, whole_game, moves = game_of(match.rules), copy(match).go_to(match.length), []
    seats = [_seat_entry(game, seat) for seat in match.seats]
    for turn, player in zip(whole_game.turns, whole_game.played_by, strict=True):
        by = _seat_entry(game, player)
        moves.append(_plain(turn.before, turn.move) | ({} if by == seats[turn.before.seat] else {"by": by}))
    start = {} if match.start is None else {"start": game.position_to_dict(match.start)}
    is_plain = not (start or match.rules.house or any("by" in move for move in moves))
    values = {
        "format": 1 if is_plain else 3 if any("answer" in move for move in moves) else 2,
        "game": game.name,
        "rules": match.rules.to_dict(),
        **start,
        "seats": seats,
        "seed": match.seed,
        "number": match.game,
        "played": len(match.turns),
        "moves": moves,
    }
    check_nesting(values)

    def written(value: Any) -> str:
        if isinstance(value, list) and value:
            return "[\n" + ",\n".join(f"    {written(item)}" for item in value) + "\n  ]"
        return json.dumps(value, ensure_ascii=False)

    lines = [f'  "{key}": {written(value)}' for key, value in values.items()]
    if len((text := "{\n" + ",\n".join(lines) + "\n}\n").encode()) > MAX_BYTES:
        raise ValueError(f"a game of {match.length:,} turns is over the limit of {MAX_BYTES / 1e6:g} MB")
    return text


def _seat_entry(game: AnyGame, seat: Seat) -> dict[str, Any]:
    strategy = None if seat.strategy is None else find_strategy(game, seat.strategy)
    return {"name": seat.name, "strategy": strategy.name if strategy and strategy.is_built_in else None}


def _read_seat(game: AnyGame, entry: Any) -> Seat:
    _check_keys(entry, dict.fromkeys(("name", "strategy")))
    if entry["strategy"] is not None:
        find_strategy(game, entry["strategy"])
    return Seat(**entry)


def _plain(position: AnyPosition, move: Any) -> dict[str, Any]:
    if isinstance(move, Answer):  # With its words, so that a rule which now offers others is noticed.
        words = position.mechanics.describe_saved_answer(position, move)
        return {"question": position.question, "option": move.number, "answer": words}
    fields = move._asdict().items()
    return {k: str(v) if isinstance(v, Enum) else list(v) if isinstance(v, tuple) else v for k, v in fields}


def parse_game(text: str, file_name: str, house: Offered = ()) -> AnyMatch:
    with errors_about(f"cannot load {file_name}"):
        try:
            saved = json.loads(text, object_pairs_hook=_without_repeats)
        except json.JSONDecodeError as error:
            raise ValueError(f"it is damaged, or is not JSON: {error}") from None
        except RecursionError:
            raise ValueError(f"it is damaged: {TOO_DEEP}") from None
        check_nesting(saved)
        if not isinstance(saved, dict) or "format" not in saved:
            raise ValueError("it is not a saved game, since it has no format")
        check_format(saved["format"], FORMAT)
        _check_keys(saved, _KEYS | {"start": None} if "start" in saved else _KEYS)
        rules = rules_from(saved).supplied(house)
        game, given_seats = game_of(rules), listed("seats", saved["seats"], rules.seats)
        with errors_about("seats"):
            seats = [_read_seat(game, seat) for seat in given_seats]
        match: AnyMatch = Match(start_from(saved, rules), seats, seed=saved["seed"], game=saved["number"])
        if not isinstance(saved["moves"], list):  # Only the file's size limits their number.
            raise ValueError(f"moves must be a list, not {brief(saved['moves'])}")
        for turn, given in enumerate(saved["moves"], 1):
            with errors_about(f"move {turn}"):
                by = _read_seat(game, given.pop("by")) if isinstance(given, dict) and "by" in given else None
            if not (found := [move for move in match.moves if _is_saved_as(match.position, move, given)]):
                raise ValueError(_why_unplayable(match.position, turn, given))
            match.play(found[0], by)
        return match.go_to(whole("played", saved["played"], 0, match.length))


def _is_saved_as(position: AnyPosition, move: Any, saved: Any) -> bool:
    entry = _plain(position, move)
    if not isinstance(saved, dict) or entry.keys() != saved.keys():
        return False
    return all(_settled(entry[key]) == _settled(saved[key]) for key in entry)


def _settled(words: object) -> object:
    """Take out of any text what differs between two processes: addresses, and the order within sets."""
    if not isinstance(words, str):
        return words
    words = re.sub(r" at 0x[0-9a-fA-F]+", "", words)
    return re.sub(r"(?<=\{)[^{}]*(?=\})", lambda members: ", ".join(sorted(members[0].split(", "))), words)


def _why_unplayable(position: AnyPosition, turn: int, saved: Any) -> str:
    """Say why a saved move is none of the position's moves."""
    if position.over:
        return f"move {turn}, {brief(saved)}, comes after the end of the game"
    old_question = saved.get("question") if isinstance(saved, dict) else None
    new_question = position.question
    if not old_question and not new_question:
        return f"move {turn}, {brief(saved)}, is not legal"
    if not old_question:
        change = f"a rule now asks {new_question!r}, where the saved game has no question"
    elif not new_question:
        change = f"the question {old_question!r} is no longer asked"
    elif _settled(old_question) != _settled(new_question):
        change = f"the question has changed from {old_question!r} to {new_question!r}"
    else:
        options = [position.describe(move) for move in position.moves]
        number = whole(f"the option of move {turn}", saved.get("option"), 0, MAX_OPTIONS - 1)
        now = f"is now {options[number]!r}" if number < len(options) else "is gone"
        change = (
            f"the options of {new_question!r} have changed to {brief(options)}. "
            f"The answer was option {number + 1}, {saved.get('answer')!r}, which {now}"
        )
    return f"at move {turn}, {change}. Give the rule as it was when the game was saved"


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"{brief(key)} is given twice")
        table[key] = value
    return table


def _check_keys(table: Any, keys: dict[str, None]) -> None:
    if not isinstance(table, dict):
        raise ValueError(f"expected a table of {', '.join(keys)}, not {brief(table)}")
    for key in table:
        one_of("key", key, keys)
    if missing := [key for key in keys if key not in table]:
        raise ValueError(f"{missing[0]} is missing")
