"""A game as a small JSON file. It holds no tiles or dice: the seed and the game's number decide those."""

import json
from enum import Enum
from typing import Any

from simlib.core.checks import brief, listed, one_of, whole
from simlib.core.files import PathLike, blaming, check_format, read_text, write_file
from simlib.core.game import find_strategy
from simlib.games import game_of, rules_from
from simlib.play.match import Match, Seat

FORMAT = 1
MAX_BYTES = 8_000_000
_KEYS = dict.fromkeys(("format", "game", "rules", "seats", "seed", "number", "played", "moves"))


def save_game(match: Match, path: PathLike) -> None:
    """Write a game, with any turns that can be redone."""
    if not isinstance(match, Match):
        raise ValueError(f"match must be a Match, not {brief(match)}")
    write_file(path, game_text(match))


def load_game(path: PathLike) -> Match:
    """Resume a saved game. A seat that a strategy of your own played comes back as a person's."""
    return parse_game(read_text(path, MAX_BYTES), str(path))


def game_text(match: Match) -> str:
    game, seats = game_of(match.rules), []
    for seat in match.seats:
        player = None if seat.strategy is None else find_strategy(game, seat.strategy)
        name = player.name if player and game.STRATEGIES.get(player.name) is player else None
        seats.append({"name": seat.name, "strategy": name})
    moves = [_plain(turn.move) for turn in match.reseated(None).go_to(match.length).turns]
    values = (
        FORMAT,
        game.NAME,
        match.rules.to_dict(),
        seats,
        match.seed,
        match.game,
        len(match.turns),
        moves,
    )

    def written(value: Any) -> str:
        if isinstance(value, list) and value:
            return "[\n" + ",\n".join(f"    {written(item)}" for item in value) + "\n  ]"
        return json.dumps(value, ensure_ascii=False)

    lines = [f'  "{key}": {written(value)}' for key, value in zip(_KEYS, values, strict=True)]
    if len((text := "{\n" + ",\n".join(lines) + "\n}\n").encode()) > MAX_BYTES:
        raise ValueError(f"a game of {match.length:,} turns is over the limit of {MAX_BYTES / 1e6:g} MB")
    return text


def _plain(move: Any) -> dict[str, Any]:
    fields = move._asdict().items()
    return {k: str(v) if isinstance(v, Enum) else list(v) if isinstance(v, tuple) else v for k, v in fields}


def parse_game(text: str, file_name: str) -> Match:
    with blaming(f"cannot load {file_name}"):
        try:
            saved = json.loads(text, object_pairs_hook=_without_repeats)
        except (json.JSONDecodeError, RecursionError) as error:
            raise ValueError(f"it is damaged, or is not JSON: {error}") from None
        if not isinstance(saved, dict) or "format" not in saved:
            raise ValueError("it is not a saved game, since it has no format")
        check_format(saved["format"], FORMAT)
        _check_keys(saved, _KEYS)
        rules, seats = rules_from(saved), []
        for seat in listed("seats", saved["seats"], rules.seats):
            with blaming("seats"):
                _check_keys(seat, dict.fromkeys(("name", "strategy")))
            seats.append(Seat(**seat))
        match = Match(rules, seats, seed=saved["seed"], game=saved["number"])
        for turn, given in enumerate(listed("moves", saved["moves"]), 1):
            if not (found := [move for move in match.moves if _plain(move) == given]):
                why = "comes after the end of the game" if match.over else "is not legal"
                raise ValueError(f"move {turn}, {brief(given)}, {why}")
            match.play(found[0])
        return match.go_to(whole("played", saved["played"], 0, match.length))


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
